// Factoring in single precision, and refining the solution to double.
#include <gabbro/detail/refinement.hpp>
#include <gabbro/detail/reflections.hpp>
#include <inverse/zeros.hpp>
#include <mixed/columns.hpp>

namespace gabbro::detail {
namespace {

using mixed::Fallback, mixed::Outcome, mixed::Products;

template <class Result, class Queue>
Result result_of(const Exec& exec, const Queue& queue) {
  Result result{};
  await_result(exec, &result, sizeof(result), [&](void* room) { queue(static_cast<Result*>(room)); });
  return result;
}

template <class T>
double norm_of(const Exec& exec, Norm norm, const Matrix<const T>& a) {
  return result_of<double>(exec, [&](double* result) { lange(exec, norm, whole(a), result); });
}

/// Converts A, and calls factor(info) on the copy.
template <class T, class Factor>
Fallback factor_copy(const Exec& exec, Products products, Uplo uplo, const Matrix<T>& a,
                     const Matrix<Twin<T>>& copy, const Factor& factor) {
  if (result_of<int>(exec, [&](int* info) { convert(exec, uplo, a.as_input(), copy, info); }) != 0)
    return Fallback::Overflow;
  Workspace workspace(exec);
  const auto reset = [](backend::VendorBlas* blas) {
    blas->allows_tensor_float = blas->splits_products = false;
  };
  const std::unique_ptr<backend::VendorBlas, decltype(reset)> vendor(&workspace.vendor_blas(), reset);
  vendor->allows_tensor_float = products == Products::TensorFloat;
  vendor->splits_products = products == Products::SplitTensorFloat;
  return result_of<int>(exec, factor) != 0 ? Fallback::Factorization : Fallback::None;
}

/// error / size, where no error is none whatever the size, and one that cannot be told is infinite.
double relative(double error, double size) {
  return error == 0 ? 0 : std::isfinite(size) && error / size >= 0 ? error / size : HUGE_VAL;
}

/// Calls correct() until measure() gives a backward error of a few roundings. One within LAPACK's bound for
/// sums of `terms` terms will do once it has stopped falling. The first correction is to a solution of zeros.
template <class Correct, class Measure>
Outcome refine(Index terms, const Correct& correct, const Measure& measure) {
  constexpr int most_iterations = 30;
  constexpr double eps = std::numeric_limits<double>::epsilon() / 2;
  const double bound = eps * std::sqrt(static_cast<double>(most<Index>(terms, 16)));
  double last = HUGE_VAL;
  for (int iterations = 0;; ++iterations) {
    correct();
    const double error = measure();
    if (error <= bound &&
        (error <= least(4 * eps, bound / 4) || 2 * error > last || iterations == most_iterations))
      return {0, iterations};
    if (error >= last || iterations == most_iterations) return {0, iterations, Fallback::NoConvergence};
    last = error;
  }
}

/// A power of two that brings a size near 1, as far as leaves room for a factor of single precision's range.
double unit_scaling(double size) {
  int exponent = 0;
  if (std::isfinite(size)) std::frexp(size, &exponent);
  return std::ldexp(1.0, -most(least(exponent, 800), -800));
}

/// Y -= alpha A X.
template <class T>
void subtract(const Exec& exec, T alpha, const Matrix<const T>& a, const Matrix<T>& x, const Matrix<T>& y) {
  x.cols == 1 ? gemv(exec, -alpha, a, x.as_input(), T(1), y) : gemm(exec, -alpha, a, x.as_input(), T(1), y);
}

/// Of A X = B, where `norm` is A's. solve(R) works in single precision, and less_product(R) is R -= A X.
template <class T, class Solve, class LessProduct>
Outcome refine_square(const Exec& exec, double norm, const Matrix<const T>& b, const Matrix<T>& x,
                      const Solve& solve, const LessProduct& less_product) {
  if (x.empty()) return {};
  Workspace workspace(exec);
  const auto r = workspace.matrix<T>(x.rows, x.cols);
  const auto correction = workspace.matrix<Twin<T>>(x.rows, x.cols);
  const Units<T> units(exec, workspace, x.cols);
  assign(exec, constant(x, T(0), T(0)), x);
  assign(exec, whole(b), r);
  Sizes residuals = column_sizes(exec, r);
  return refine(
      x.rows,
      [&] {
        units.choose(residuals);
        units.narrow(r, correction);
        solve(correction);
        units.add(correction, x);
      },
      [&] {
        assign(exec, whole(b), r);
        less_product(r);
        residuals = column_sizes(exec, r);
        const Sizes solutions = column_sizes(exec, x);
        double error = 0;
        for (Index j = 0; j < x.cols; ++j) error = most(error, relative(residuals[j], norm * solutions[j]));
        return error;
      });
}

/// Björck's refinement of both U + M V = C and M^H U = D, which stays accurate however large U is. For least
/// squares D = 0 and U is the residual; for the least norm C = 0 and U is the solution. M is divided by its
/// norm, so that U and V, and the two residuals F and G, are of like sizes. B is scaled too, since a residual
/// that underflows would pass for convergence.
template <class T>
class AugmentedSystem {
  using S = Twin<T>;

 public:
  /// `factors` and `tau` are the QR of M in single precision.
  AugmentedSystem(const Exec& exec, bool has_least_norm, const Matrix<const T>& m,
                  const Matrix<const S>& factors, const Matrix<const S>& tau, const Matrix<const T>& b)
      : exec_(exec), has_least_norm_(has_least_norm), m_(m), b_(b), factors_(factors), tau_(tau) {}

  Outcome solve(const Matrix<T>& x) {
    assign(exec_, constant(unknowns_, T(0), T(0)), unknowns_);
    find_residuals();
    const Outcome outcome = refine(
        m_.rows + m_.cols, [&] { correct(); }, [&] { return find_residuals(), error(); });
    add(exec_, T((has_least_norm_ ? 1 : 1 / norm_) / b_scaling_), whole(has_least_norm_ ? u_ : v_), T(0), x);
    return outcome;
  }

 private:
  /// F, G, and H = R^-H G.
  void find_residuals() {
    add(exec_, T(-1), whole(u_), T(0), f_);
    assign(exec_, constant(g_, T(0), T(0)), g_);
    add(exec_, T((has_least_norm_ ? 1 / norm_ : 1) * b_scaling_), whole(b_), T(1), has_least_norm_ ? g_ : f_);
    subtract(exec_, T(1 / norm_), m_, v_, f_);
    subtract(exec_, T(1 / norm_), m_.adjoint(), u_, g_);
    units_.choose(column_sizes(exec_, residuals_));
    units_.narrow(residuals_, steps_);
    substitute(Op::ConjTrans, dv_);
  }

  /// With Q^H F = (F1, F2): U += Q (H, F2) and V += R^-1 (F1 - H).
  void correct() {
    const auto top = du_.first_rows(m_.cols);
    ormqr(exec_, Side::Left, Op::ConjTrans, factors_, tau_, du_);
    add(exec_, S(1), whole(top), S(-1), dv_);
    add(exec_, S(-1), whole(dv_), S(1), top);
    substitute(Op::NoTrans, dv_);
    ormqr(exec_, Side::Left, Op::NoTrans, factors_, tau_, du_);
    units_.add(steps_, unknowns_);
  }

  /// G can be put down to a change of M, or in least squares to one of B by as much as H.
  double error() {
    const Sizes f = column_sizes(exec_, f_), g = column_sizes(exec_, g_);
    assign(exec_, constant(g_, T(0), T(0)), g_);
    units_.add(dv_, g_);
    const Sizes h = column_sizes(exec_, g_), u = column_sizes(exec_, u_), v = column_sizes(exec_, v_);
    double error = 0;
    for (Index j = 0; j < b_.cols; ++j) {
      const double of_g = least(relative(g[j], adjoint_norm_ * u[j]),
                                has_least_norm_ ? HUGE_VAL : relative(h[j], u[j] + v[j]));
      error = most(error, most(relative(f[j], u[j] + v[j]), of_g));
    }
    return error;
  }

  void substitute(Op op, const Matrix<S>& y) {
    trsm(exec_, Side::Left, Uplo::Upper, op, Diag::NonUnit, S(static_cast<float>(norm_)),
         factors_.first_rows(m_.cols), y);
  }

  const Exec& exec_;
  bool has_least_norm_;
  Matrix<const T> m_, b_;
  Matrix<const S> factors_, tau_;
  Workspace workspace_{exec_};
  double norm_ = norm_of(exec_, Norm::Inf, m_), adjoint_norm_ = norm_of(exec_, Norm::One, m_) / norm_;
  double b_scaling_ = unit_scaling(norm_of(exec_, Norm::Max, b_));
  Units<T> units_{exec_, workspace_, b_.cols};
  Matrix<T> unknowns_ = workspace_.matrix<T>(m_.rows + m_.cols, b_.cols);
  Matrix<T> residuals_ = workspace_.matrix_like(unknowns_);
  Matrix<S> steps_ = workspace_.matrix<S>(unknowns_.rows, b_.cols);
  Matrix<T> u_ = unknowns_.first_rows(m_.rows), v_ = unknowns_.from(m_.rows, 0);
  Matrix<T> f_ = residuals_.first_rows(m_.rows), g_ = residuals_.from(m_.rows, 0);
  Matrix<S> du_ = steps_.first_rows(m_.rows), dv_ = steps_.from(m_.rows, 0);
};

/// Calls solve(copy of B, info) if refinement has failed. X gets the first rows of that copy unless this does
/// too.
template <class T, class Solve>
Outcome or_in_double(const Exec& exec, Outcome outcome, const Matrix<const T>& b, const Matrix<T>& x,
                     const Solve& solve) {
  if (outcome.fallback != Fallback::None) {
    Workspace workspace(exec);
    const auto copy = workspace.matrix<T>(most(b.rows, x.rows), b.cols);
    assign(exec, whole(b), copy.first_rows(b.rows));
    outcome.info = result_of<int>(exec, [&](int* info) { all_or_none(exec, [&] { solve(copy, info); }); });
    if (outcome.info == 0) assign(exec, whole(copy.first_rows(x.rows)), x);
  }
  exec.fence();
  return outcome;
}

}  // namespace

template <class Space, class T>
Outcome Mixed<Space, T>::gesv(const Space& exec, Matrix<T> a, Matrix<int> pivots, Input b, Matrix<T> x,
                              Products products) {
  Workspace workspace(exec);
  const auto lu = workspace.matrix<Twin<T>>(a.rows, a.cols);
  Outcome outcome{0, 0, factor_copy(exec, products, Uplo::General, a, lu, [&](int* info) {
                    getrf(exec, lu, pivots, info);
                  })};
  if (outcome.fallback == Fallback::None) {
    outcome = refine_square(
        exec, norm_of(exec, Norm::Inf, a.as_input()), b, x,
        [&](const auto& r) { getrs(exec, Op::NoTrans, lu.as_input(), pivots.as_input(), r); },
        [&](const auto& r) { subtract(exec, T(1), a.as_input(), x, r); });
  }
  return or_in_double(exec, outcome, b, x, [&](const auto& y, int* info) {
    getrf(exec, a, pivots, info);
    getrs(exec, Op::NoTrans, a.as_input(), pivots.as_input(), y, info);
  });
}

template <class Space, class T>
Outcome Mixed<Space, T>::posv(const Space& exec, Uplo uplo, Matrix<T> a, Input b, Matrix<T> x,
                              Products products) {
  Workspace workspace(exec);
  const auto room = workspace.matrix<Twin<T>>(a.rows, a.cols),
             l = uplo == Uplo::Lower ? room : room.transposed();
  Outcome outcome{0, 0, factor_copy(exec, products, uplo, a, l, [&](int* info) {
                    detail::posv(exec, uplo, l, l.first_cols(0), info);
                  })};
  if (outcome.fallback == Fallback::None) {
    const auto norm_of_a = [&](double* norm) {
      lansy(exec, Symmetry::Hermitian, Norm::Inf, uplo, a.as_input(), norm);
    };
    outcome = refine_square(
        exec, result_of<double>(exec, norm_of_a), b, x,
        [&](const auto& r) { potrs(exec, uplo, l.as_input(), r); },
        [&](const auto& r) {
          symm(exec, Symmetry::Hermitian, Side::Left, uplo, T(-1), a.as_input(), x.as_input(), T(1), r);
        });
  }
  return or_in_double(exec, outcome, b, x,
                      [&](const auto& y, int* info) { detail::posv(exec, uplo, a, y, info); });
}

template <class Space, class T>
Outcome Mixed<Space, T>::gels(const Space& exec, Op op, Matrix<T> a, Input b, Matrix<T> x,
                              Products products) {
  using S = Twin<T>;
  Workspace workspace(exec);
  if (a.empty() || x.empty()) return assign(exec, constant(x, T(0), T(0)), x), exec.fence(), Outcome();
  const LeastSquares how(op, a.rows, a.cols);
  const auto f = how.factored(a);
  const auto qr = workspace.matrix<S>(f.rows, f.cols), tau = workspace.matrix<S>(f.cols, 1);
  Outcome outcome{0, 0, factor_copy(exec, products, Uplo::General, f, qr, [&](int* info) {
                    geqrf(exec, qr, tau);
                    find_zero(exec, qr.first_rows(qr.cols), info);
                  })};
  if (outcome.fallback == Fallback::None) {
    outcome = AugmentedSystem<T>(exec, how.has_least_norm, how.meant(f.as_input()), how.meant(qr.as_input()),
                                 how.meant(tau.as_input()), b)
                  .solve(x);
  }
  return or_in_double(exec, outcome, b, x,
                      [&](const auto& y, int* info) { detail::gels(exec, op, a, y, info); });
}

template struct Mixed<Exec, Scalar>;

}  // namespace gabbro::detail
