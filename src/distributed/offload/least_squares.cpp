// geqrf and gels for host matrices. A tall one is shortened for as long as that pays.
#include <distributed/offload/qr.hpp>
#include <distributed/offload/tall.hpp>
#include <kernels/scaling.hpp>

namespace gabbro::detail {
namespace {

/// Factors F, and solves with it as `how` says. Returns info.
template <class T>
int factor_and_solve(Job& job, const LeastSquares& how, const Matrix<T>& f, const Matrix<T>& tau,
                     const Matrix<T>& b) {
  job.set_aside = matrix_bytes<T>(
      f.rows, min(f.cols, 3 * Tuning::qr_block(f.rows, f.cols) + 64));  // for copies of reflectors
  if (TallMatrix<T> tall(job, f, b, how.conjugates); tall.is_worthwhile()) {
    return tall.reduce(!how.has_least_norm, [&](const Matrix<T>& short_f, const Matrix<T>& short_b) {
      return factor_and_solve(job, how, short_f, tau, short_b);
    });
  }
  factor_in_slabs(job, f, tau);
  if (b.empty()) return 0;
  for (Index k = 0; k < f.cols; ++k) {
    if (f(k, k) == T(0)) return static_cast<int>(k + 1);
  }
  const auto m = how.meant(f.as_input()), r = m.first_rows(f.cols), factors = how.meant(tau.as_input());
  const auto top = b.first_rows(f.cols), rest = b.from(f.cols, 0);
  if (how.has_least_norm) {  // X = Q (R^-H B, 0)
    solve(job, Side::Left, Uplo::Upper, Op::ConjTrans, Diag::NonUnit, T(1), r, top);
    assign(host_context(), constant(rest, T(0), T(0)), rest);
    stream_q(job, Op::NoTrans, m, factors, b);
  } else {  // (R X, the residual) = Q^H B
    stream_q(job, Op::ConjTrans, m, factors, b);
    solve(job, Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, T(1), r, top);
  }
  return 0;
}

template <class T>
Real<T> largest_on_host(const Matrix<T>& a) {
  Real<T> size = 0;
  lange(host_context(), Norm::Max, whole(a), &size);
  return size;
}

template <class T>
void scale_on_host(Real<T> factor, const Matrix<T>& a) {
  if (factor != 1) add(host_context(), T(0), whole(a), T(factor), a);
}

}  // namespace

template <class Space, class T>
offload::Result offload_geqrf(const std::vector<Space>& instances, const offload::Options& options,
                              Matrix<T> a, Matrix<T> tau) {
  if (a.empty()) return {};
  Job job(instances, options, min(a.rows, a.cols));
  return job.result(
      factor_and_solve(job, {Op::NoTrans, 1, 1}, a, tau.first_rows(min(a.rows, a.cols)), a.first_cols(0)));
}

// As in LAPACK, a matrix whose largest element is near overflow or underflow is scaled first.
template <class Space, class T>
offload::Result offload_gels(const std::vector<Space>& instances, const offload::Options& options, Op op,
                             Matrix<T> a, Matrix<T> b) {
  const Real<T> a_size = b.empty() ? 0 : largest_on_host(a);
  if (a_size == 0) return scale_on_host(0, b), offload::Result();
  const LeastSquares how(op, a.rows, a.cols);
  const auto f = how.factored(a), top = b.first_rows(f.cols), given = how.has_least_norm ? top : b;
  Job job(instances, options, max(f.cols, b.cols));
  std::vector<T> tau(f.cols);
  const Real<T> a_factor = scaling_for(a_size), b_factor = scaling_for(largest_on_host(given));
  // Scaling may round, and B must be left as it was if A has not full rank.
  std::vector<T> unscaled(b_factor == 1 ? 0 : given.rows * given.cols);
  const Matrix<T> original{unscaled.data(), given.rows, b_factor == 1 ? 0 : given.cols, 1, given.rows};
  assign(host_context(), whole(given.first_cols(original.cols)), original);
  scale_on_host(a_factor, a), scale_on_host(b_factor, given);

  if (const int info = factor_and_solve(job, how, f, {tau.data(), f.cols, 1, 1, f.cols}, b)) {
    assign(host_context(), whole(original), given.first_cols(original.cols));
    return job.result(info);
  }
  if (!how.has_least_norm) scale_on_host(1 / b_factor, b.from(f.cols, 0));
  scale_on_host(a_factor / b_factor, how.has_least_norm ? b : top);
  return job.result(0);
}

template offload::Result offload_geqrf(const std::vector<Exec>&, const offload::Options&, Matrix<Scalar>,
                                       Matrix<Scalar>);
template offload::Result offload_gels(const std::vector<Exec>&, const offload::Options&, Op, Matrix<Scalar>,
                                      Matrix<Scalar>);

}  // namespace gabbro::detail
