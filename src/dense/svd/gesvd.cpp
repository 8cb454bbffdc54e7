// The singular value decomposition: a QR factorization if A is tall (Chan, 1982), a reduction to a band and
// then to a bidiagonal matrix (Grosser and Lang, 1999), divide and conquer, and the back-transformations.
//
// It is written as A = U S W^T with W = VH^T. Transposing A then trades U and W, which turns a wide matrix
// into a tall one, and the reflectors on the right are those of a QR factorization of the transpose.
#include <dense/eig/copies.hpp>
#include <dense/qr/panel.hpp>
#include <dense/svd/bounds.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <gabbro/detail/entries/svd.hpp>
#include <optional>

namespace gabbro::detail {
namespace {

/// Factors the first columns of A, and applies that to the others.
template <class T>
void clear_columns(const Context& context, BlockFactorizer<T>& factor, const Matrix<T>& a,
                   const Matrix<T>& tau) {
  if (a.empty()) return;
  Workspace workspace(context);
  const auto count = min<Index>(bandwidth, a.rows);
  const bool is_last = a.cols <= bandwidth;
  const auto block = is_last ? Block<T>() : Block<T>::in(workspace, count, a);
  factor(a.block(0, 0, a.rows, bandwidth), tau.first_rows(count), block);
  if (!is_last) block.apply(context, Op::ConjTrans, a.from(0, bandwidth));
}

/// A = Q B P^T for a square A, where B is upper triangular with `bandwidth` superdiagonals.
template <class T>
void reduce_to_upper_band(const Context& context, const Matrix<T>& a, const Matrix<T>& tau_q,
                          const Matrix<T>& tau_p) {
  Workspace workspace(context);
  BlockFactorizer<T> factor(workspace);
  for (Index k = 0; k < a.rows; k += bandwidth) {
    clear_columns(context, factor, a.from(k, k), tau_q.from(k, 0));
    if (k + bandwidth < a.cols)
      clear_columns(context, factor, a.from(k, k + bandwidth).transposed(), tau_p.from(k, 0));
  }
}

template <class T>
Index upper_band_workspace(const Context& context, Index n) {
  Index bytes = 0;
  for (Index m = n; m > 0; m -= bandwidth) {
    bytes = max(bytes, BlockFactorizer<T>::bytes_for(context, m, bandwidth, true) +
                           Block<T>::bytes_for(m, bandwidth) +
                           Block<T>::apply_workspace(context, m, bandwidth, m));
  }
  return bytes;
}

/// Holds one side's vectors, and before that the operands of divide and conquer's products.
template <class T>
Index svd_buffer_bytes(Index n) {
  return max(matrix_bytes<T>(n, n), DivideAndConquer<Real<T>>::buffer_bytes(n, true));
}

template <class T>
Index square_svd_workspace(const Context& context, Index n, bool has_u, bool has_w) {
  using R = Real<T>;
  Index for_vectors = 0;
  if (has_u || has_w) {
    const auto rest = max<Index>(n - bandwidth, 0);
    for_vectors = svd_buffer_bytes<T>(n) + DivideAndConquer<R>::bytes_for(n, true, has_u) +
                  std::max({sweeps_workspace<T>(n, n), ormqr_workspace<T>(context, n, n, n),
                            ormqr_workspace<T>(context, rest, n, rest)});
  }
  return 2 * matrix_bytes<T>(n) + 2 * matrix_bytes<R>(n) + (has_u || has_w ? matrix_bytes<T>(n, n) : 0) +
         std::max({upper_band_workspace<T>(context, n), chase_workspace<T>(context, n, false),
                   Normalized<R>::bytes_for(2 * n) + for_vectors});
}

/// Of a square A that has been multiplied by the unit_scale of `size`. It overwrites A.
template <class T>
void square_svd(const Context& context, const Matrix<T>& a, const Real<T>* size, const Matrix<Real<T>>& s,
                const Matrix<T>& u, const Matrix<T>& w, int* info) {
  using R = Real<T>;
  const Index n = a.rows, rest = max<Index>(n - bandwidth, 0);
  const bool has_vectors = !u.empty() || !w.empty();
  Workspace workspace(context);
  const auto tau_q = workspace.matrix<T>(n, 1), tau_p = workspace.matrix<T>(n, 1);
  const Tridiagonal<R> bidiagonal{workspace.matrix<R>(n, 1), workspace.matrix<R>(n, 1), size};
  // The two sides' sweeps share a square.
  const auto sweeps = has_vectors ? workspace.matrix<T>(n, n) : Matrix<T>();
  const Sweeps<T> of_w{w.empty() ? Matrix<T>() : sweeps},
      of_u{u.empty() ? Matrix<T>() : sweeps.rows_reversed().cols_reversed()};

  std::optional<ProfilingRegion> stage(std::in_place, "stage::reduce");
  reduce_to_upper_band(context, a, tau_q, tau_p);
  stage.emplace("stage::chase");
  chase_bulges(context, a.as_input().transposed(), bidiagonal, of_w,
               of_u);  // B^T = Q L P^H, so B = conj(P) L^T Q^T.
  stage.emplace("stage::tridiagonal");
  const auto t = Normalized<R>::of(workspace, bidiagonal.as_input(), info, true);
  if (!has_vectors) return bisect_singular_values(context, t, s);
  void* const buffer = workspace.take(svd_buffer_bytes<T>(n));
  const auto found =
      DivideAndConquer<R>::solve(workspace, t, {0, static_cast<int>(n)}, s, buffer, !u.empty());

  const Matrix<T> z{static_cast<T*>(buffer), n, n, padded(n), 1};
  const auto transform_back = [&](const SortedVectors<R>& vectors, const Sweeps<T>& chased,
                                  const Matrix<T>& reflectors, const Matrix<T>& tau,
                                  const Matrix<T>& result) {
    if (result.empty()) return;
    stage.emplace("stage::back_chase");
    gather(context, vectors, z, nullptr);
    apply_sweeps(context, chased, z);
    stage.emplace("stage::back_reduce");
    ormqr(context, Side::Left, Op::NoTrans, reflectors.as_input(), tau.first_rows(reflectors.cols).as_input(),
          z.from(n - reflectors.rows, 0));
    assign(context, whole(z), result);
  };
  transform_back(found.left, Sweeps<T>{of_u.square.conjugate()}, a, tau_q, u);
  transform_back(found.right, of_w, a.block(0, n - rest, rest, rest).transposed(), tau_p, w);
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::gesvd_workspace(const Context& context, const Matrix<const T>& a, Index left,
                                      Index right) {
  if (a.empty()) return 0;
  if (a.rows < a.cols) return gesvd_workspace(context, a.transposed(), right, left);
  const Index m = a.rows, n = a.cols, for_square = square_svd_workspace<T>(context, n, left > 0, right > 0);
  const Index for_rest = m == n ? for_square
                                : matrix_bytes<T>(n) + matrix_bytes<T>(n, n) +
                                      std::max({geqrf_workspace<T>(context, m, n), for_square,
                                                left > 0 ? ormqr_workspace<T>(context, m, left, n) : 0});
  return matrix_bytes<T>(m, n) + matrix_bytes<Real<T>>(1) + max(norm_workspace(Norm::Max, a), for_rest);
}

template <class Space, class T>
void gesvd(const ContextFor<Space>& context, Matrix<const T> a, Matrix<Real<T>> s, Matrix<T> u, Matrix<T> vh,
           int* info) {
  if (a.rows < a.cols) return gesvd(context, a.transposed(), s, vh.transposed(), u.transposed(), info);
  const Index m = a.rows, n = a.cols;
  context.reserve(gesvd_workspace(context, a, u.empty() ? 0 : u.cols, vh.empty() ? 0 : n));
  set_to_zero(context, info);
  if (n == 0) return assign(context, constant(u, T(0), T(1)), u);
  Workspace workspace(context);
  const auto copy = workspace.matrix<T>(m, n);
  auto* const size = workspace.matrix<Real<T>>(1, 1).data;
  measure_and_copy_scaled(context, a, size, copy);
  if (m == n) return square_svd(context, copy, size, s, u, vh.transposed(), info);

  // U = Q diag(the U of R, I).
  const auto tau = workspace.matrix<T>(n, 1), r = workspace.matrix<T>(n, n);
  {
    const ProfilingRegion stage("stage::qr");
    geqrf(context, copy, tau);
    assign(context, triangle(copy.first_rows(n), Uplo::Upper), r);
    assign(context, constant(u, T(0), T(1)), u);
  }
  square_svd(context, r, size, s, u.block(0, 0, n, n), vh.transposed(), info);
  const ProfilingRegion stage("stage::back_qr");
  ormqr(context, Side::Left, Op::NoTrans, copy.as_input(), tau.as_input(), u);
}

template <class Space, class T>
void bdsdc(const ContextFor<Space>& context, Uplo uplo, Matrix<Real<T>> d, Matrix<const Real<T>> e,
           Matrix<T> u, Matrix<T> vh, int* info) {
  using R = Real<T>;
  if (uplo == Uplo::Lower) return bdsdc(context, Uplo::Upper, d, e, vh.transposed(), u.transposed(), info);
  const Index n = d.rows;
  if (n == 0) return set_to_zero(context, info);
  const bool has_vectors = !u.empty() || !vh.empty();
  const Index buffer_bytes = DivideAndConquer<R>::buffer_bytes(n, true);
  context.reserve(Normalized<R>::bytes_for(2 * n) +
                  (has_vectors ? buffer_bytes + DivideAndConquer<R>::bytes_for(n, true, !u.empty()) : 0));
  set_to_zero(context, info);
  Workspace workspace(context);
  const auto t = Normalized<R>::of(workspace, {d.as_input(), e}, info, true);
  if (!has_vectors) return bisect_singular_values(context, t, d);
  void* const buffer = workspace.take(buffer_bytes);
  const auto found =
      DivideAndConquer<R>::solve(workspace, t, {0, static_cast<int>(n)}, d, buffer, !u.empty());
  gather(context, found.left, u, info), gather(context, found.right, vh.transposed(), info);
}

template Index GABBRO_BACKEND::gesvd_workspace(const Context&, const Matrix<const Scalar>&, Index, Index);
template void gesvd(const Context&, Matrix<const Scalar>, Matrix<Real<Scalar>>, Matrix<Scalar>,
                    Matrix<Scalar>, int*);
template void bdsdc(const Context&, Uplo, Matrix<Real<Scalar>>, Matrix<const Real<Scalar>>, Matrix<Scalar>,
                    Matrix<Scalar>, int*);

}  // namespace gabbro::detail
