// The least-squares solution of least norm, where A may lack full rank: by the SVD, or by a complete
// orthogonal factorization.
//
// The rank stays on the device. Every step has the size that full rank would need, and what lies beyond the
// rank is set to zero. A and B are scaled copies, so B is written only if all goes well.
#include <dense/eig/copies.hpp>
#include <dense/svd/bounds.hpp>
#include <dense/svd/rank_estimate.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <gabbro/detail/entries/svd.hpp>

namespace gabbro::detail {
namespace {

/// Calls f(i, j) on each element.
template <class F>
struct EachIndex {
  Index rows, cols;
  F f;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, rows * cols, [&](Index e) { f(e % rows, e / rows); });
  }
};
template <class T, class F>
void for_each_of(const char* label, const Context& context, const Matrix<T>& a, const F& f) {
  launch_plain(label, context, a.rows * a.cols, EachIndex<F>{a.rows, a.cols, f});
}

template <class R>
struct CheckSizes {
  const R* sizes;
  int* info;

  GABBRO_KERNEL void operator()(Index /*i*/, Index /*j*/) const {
    if (!std::isfinite(sizes[0]) || !std::isfinite(sizes[1])) *info = 1;
  }
};

/// From the scaled solution, with its rows in pivoted order, and the residual's coordinates under it.
template <class T>
struct WriteSolution {
  using R = Real<T>;
  Matrix<T> x, b;
  Index n;
  Matrix<int> jpvt;
  const R* sizes;
  const int* info;

  GABBRO_KERNEL void operator()(Index i, Index j) const {
    if (*info != 0) return;
    const T unscaled = (i < n ? unit_scale(sizes[0]) : Scale<R>(0)).over(unit_scale(sizes[1]), x(i, j));
    b(i < n && jpvt.data != nullptr ? jpvt(i, 0) - 1 : i, j) = unscaled;
  }
};

/// The copies of a problem, each times the unit_scale of its largest element.
template <class T>
struct ScaledSystem {
  using R = Real<T>;
  R* sizes;
  Matrix<T> a, b;

  ScaledSystem(Workspace& workspace, const Matrix<const T>& given_a, const Matrix<T>& given_b)
      : sizes(workspace.matrix<R>(2, 1).data),
        a(workspace.matrix<T>(given_a.rows, given_a.cols)),
        b(workspace.matrix<T>(given_b.rows, given_b.cols)) {
    measure_and_copy_scaled(workspace.context, given_a, sizes, a);
    measure_and_copy_scaled(workspace.context, given_b.first_rows(a.rows).as_input(), sizes + 1,
                            b.first_rows(a.rows));
  }

  static Index bytes_for(const Matrix<const T>& given_a, const Matrix<T>& given_b, Index to_solve) {
    return matrix_bytes<R>(2) + matrix_bytes<T>(given_a.rows, given_a.cols) +
           matrix_bytes<T>(given_b.rows, given_b.cols) +
           std::max({norm_workspace(Norm::Max, given_a),
                     norm_workspace(Norm::Max, given_b.first_rows(given_a.rows).as_input()), to_solve});
  }

  void check(const Context& context, int* info) const {  // NOLINT(readability-non-const-parameter)
    for_each_of("gabbro::least_norm::check", context, shape<T>(1, 1), CheckSizes<R>{sizes, info});
  }
  void write(const Context& context, const Matrix<T>& result, const Matrix<int>& jpvt,
             const int* info) const {
    for_each_of("gabbro::least_norm::solution", context, b,
                WriteSolution<T>{b, result, a.cols, jpvt, sizes, info});
  }
};

template <class R>
double threshold_of(double rcond, Index m, Index n) {
  return rcond < 0 ? static_cast<double>(max(m, n)) * std::numeric_limits<R>::epsilon() : rcond;
}

/// C := S^+ C.
template <class T>
struct DivideByValues {
  Matrix<Real<T>> values;
  double rcond;
  Matrix<T> c;

  GABBRO_KERNEL void operator()(Index i, Index j) const {
    const auto value = values(i, 0);
    c(i, j) = value > rcond * values(0, 0) ? Divisor<T>::of(T(value))(c(i, j)) : T(0);
  }
};

template <class R>
struct WriteValues {
  Matrix<R> values, s;
  double rcond;
  const R* size;
  int* rank;
  const int* info;

  GABBRO_KERNEL void operator()(Index i, Index /*j*/) const {
    const auto counts = [&](Index k) {
      return *info == 0 && k < s.rows && values(k, 0) > rcond * values(0, 0);
    };
    s(i, 0) = *info == 0 ? unit_scale(*size).undo(values(i, 0)) : not_a_number<R>();
    if (counts(i) ? !counts(i + 1) : i == 0) *rank = counts(i) ? static_cast<int>(i + 1) : 0;
  }
};

/// The transpose of the first `rank` rows of R, and zeros for the others.
template <class T>
struct TakeTrapezoid {
  Matrix<T> r, transposed;
  const int* rank;

  GABBRO_KERNEL void operator()(Index i, Index j) const {
    transposed(i, j) = j < *rank && i >= j ? r(j, i) : T(0);
  }
};

/// Beyond the rank, makes a triangular system the identity with zeros on its right.
template <class T>
struct PadSystem {
  Matrix<T> triangle, b;
  const int* rank;

  GABBRO_KERNEL void operator()(Index i, Index j) const {
    if (i < *rank) return;
    b(i, j) = T(0);
    if (j == 0 && i < triangle.cols) triangle(i, i) = T(1);
  }
};

}  // namespace

template <class Space, class T>
void gelsd(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b, Matrix<Real<T>> s, double rcond,
           Matrix<T> vh, int* rank, int* info) {
  using R = Real<T>;
  const Index m = a.rows, n = a.cols, k = min(m, n);
  if (k == 0)
    return set_to_zero(context, rank), set_to_zero(context, info),
           assign(context, constant(b, T(0), T(0)), b.first_rows(n));
  const Index to_work =
      max(gesvd_workspace(context, shape<const T>(k, n), k, k),
          m > n ? max(geqrf_workspace<T>(context, m, n), ormqr_workspace<T>(context, m, b.cols, n)) : 0);
  context.reserve(ScaledSystem<T>::bytes_for(a, b,
                                             matrix_bytes<T>(k, k) + matrix_bytes<T>(k, n) +
                                                 matrix_bytes<T>(k, b.cols) + matrix_bytes<T>(k) +
                                                 matrix_bytes<R>(k) + to_work));
  Workspace workspace(context);
  const ScaledSystem<T> system(workspace, a, b);
  const auto u = workspace.matrix<T>(k, k), right = workspace.matrix<T>(k, n),
             c = workspace.matrix<T>(k, b.cols);
  const auto tau = workspace.matrix<T>(k, 1), top = system.a.first_rows(k);
  const auto values = workspace.matrix<R>(k, 1);
  if (m > n) {
    geqrf(context, system.a, tau);
    ormqr(context, Side::Left, Op::ConjTrans, system.a.as_input(), tau.as_input(), system.b);
    assign(context, constant(top, T(0), T(0)), top, Band::of(Uplo::Lower, Diag::Unit));
  }
  gesvd(context, top.as_input(), values, u, right, info);
  system.check(context, info);

  rcond = threshold_of<R>(rcond, m, n);
  gemm(context, T(1), u.as_input().adjoint(), system.b.first_rows(k).as_input(), T(0), c);
  for_each_of("gabbro::gelsd::divide", context, c, DivideByValues<T>{values, rcond, c});
  gemm(context, T(1), right.as_input().adjoint(), c.as_input(), T(0), system.b.first_rows(n));
  for_each_of("gabbro::gelsd::values", context, values,
              WriteValues<R>{values, s.first_rows(k), rcond, system.sizes, rank, info});
  system.write(context, b, {}, info);
  assign(context, whole(right), vh, {}, info);
}

// A P = Q R, and the first `rank` rows of R are T^T Z^T by a QR factorization of their transpose.
template <class Space, class T>
void gelsy(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b, Matrix<int> jpvt,
           bool has_leading, double rcond, int* rank, int* info) {
  const Index m = a.rows, n = a.cols, k = min(m, n);
  const Index to_work =
      std::max({geqp3_workspace<T>(context, m, n), ormqr_workspace<T>(context, m, b.cols, k),
                geqrf_workspace<T>(context, n, k), trsm_workspace<T>(k, b.cols),
                ormqr_workspace<T>(context, n, b.cols, k)});
  context.reserve(ScaledSystem<T>::bytes_for(
      a, b, matrix_bytes<T>(n, k) + matrix_bytes<T>(k) + matrix_bytes<T>(k, 2) + to_work));
  set_to_zero(context, info);
  Workspace workspace(context);
  const ScaledSystem<T> system(workspace, a, b);
  const auto z = workspace.matrix<T>(n, k), tau = workspace.matrix<T>(k, 1), x = system.b.first_rows(n);
  system.check(context, info);

  // No column after a pivot under the threshold can count, so the factorization may stop there.
  rcond = threshold_of<Real<T>>(rcond, m, n);
  geqp3(context, system.a, jpvt, has_leading, tau, Truncation{min(rcond, 0.5)}, rank);
  launch<EstimateRank<T>, typename EstimateRank<T>::Scratch>(
      "gabbro::gelsy::rank", context, 1,
      EstimateRank<T>{system.a, rcond, workspace.matrix<T>(k, 2), rank, info});
  ormqr(context, Side::Left, Op::ConjTrans, system.a.first_cols(k).as_input(), tau.as_input(),
        system.b.first_rows(m));

  for_each_of("gabbro::gelsy::trapezoid", context, z, TakeTrapezoid<T>{system.a, z, rank});
  geqrf(context, z, tau);
  for_each_of("gabbro::gelsy::pad", context, x, PadSystem<T>{z, x, rank});
  trsm(context, Side::Left, Uplo::Upper, Op::Trans, Diag::NonUnit, T(1), z.first_rows(k).as_input(),
       x.first_rows(k));
  ormqr(context, Side::Left, Op::NoTrans, z.as_input().conjugate(), tau.as_input().conjugate(), x);
  system.write(context, b, jpvt, info);
}

template void gelsd(const Context&, Matrix<const Scalar>, Matrix<Scalar>, Matrix<Real<Scalar>>, double,
                    Matrix<Scalar>, int*, int*);
template void gelsy(const Context&, Matrix<const Scalar>, Matrix<Scalar>, Matrix<int>, bool, double, int*,
                    int*);

}  // namespace gabbro::detail
