// The reduction to a band (Bischof, Lang and Sun, 2000), which is the first of two stages.
//
// A panel is a QR factorization, and the rest is GEMMs. The updates of several panels are gathered as L R^H,
// with L = [V1 W1 V2 W2 ...] and R = [W1 V1 W2 V2 ...], so that they are applied at the GEMM's full rate. R
// lies beside A, so that one product multiplies by both.
#include <dense/eig/stages.hpp>
#include <dense/qr/panel.hpp>
#include <eig.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Index spare_columns(Index n) {
  return 2 * min(EigTuning::delayed_columns(n), round_up(n, bandwidth));
}

template <class T>
Index band_workspace(const Context& context, Index n) {
  const Index spare = spare_columns<T>(n);
  Index to_factor = 0;
  for (Index m = n - bandwidth; m > 0; m -= bandwidth)
    to_factor = max(to_factor, BlockFactorizer<T>::bytes_for(context, m, bandwidth, true));
  return matrix_bytes<T>(n + spare, spare) + matrix_bytes<T>(n, bandwidth) +
         matrix_bytes<T>(bandwidth, bandwidth) + to_factor;
}

template <class T>
void reduce_to_band(const Context& context, const Matrix<T>& a, const Matrix<T>& tau) {
  const Index n = a.rows, spare = a.cols - n;
  if (n <= bandwidth) return;
  Workspace workspace(context);
  const auto left = workspace.matrix<T>(n + spare, spare), right = a.from(0, n);
  const auto all_z = workspace.matrix<T>(n, bandwidth), all_t = workspace.matrix<T>(bandwidth, bandwidth);
  BlockFactorizer<T> factor(workspace);

  Index pending = 0;  // The trailing matrix stands for A - L R^H, with so many columns of each.
  const auto l = [&](Index row) { return left.block(row, 0, n - row, pending).as_input(); };
  const auto r = [&](Index row, Index rows) { return right.block(row, 0, rows, pending).as_input(); };
  for (Index k = 0, next = bandwidth; next < n; k = next, next += bandwidth) {
    const Index m = n - next, count = min<Index>(bandwidth, m);
    const auto v = left.block(next, pending, m, count), w = left.block(next, pending + count, m, count);
    const auto z = all_z.block(0, 0, m, count), t = all_t.block(0, 0, count, count);

    // Q = I - Z V^H.
    gemm(context, T(-1), l(k), r(k, bandwidth).adjoint(), T(1), a.block(k, k, n, bandwidth));
    factor(a.block(next, k, m, bandwidth), tau.block(k, 0, count, 1), Block<T>{v, t});
    gemm(context, T(1), v.as_input(), t.as_input(), T(0), z);

    // Q^H A Q = A - V W^H - W V^H, with X = A Z and W = X - V (Z^H X) / 2. R^H Z lands under X.
    const auto products = left.block(next, pending + count, m + pending, count);
    gemm(context, T(1), a.block(next, next, m, m + pending).as_input().adjoint(), z.as_input(), T(0),
         products);
    gemm(context, T(-1), l(next), products.from(m, 0).as_input(), T(1), w);
    gemm(context, T(1), z.as_input().adjoint(), w.as_input(), T(0), t);
    gemm(context, T(-0.5), v.as_input(), t.as_input(), T(1), w);
    assign(context, whole(w), right.block(next, pending, m, count));
    assign(context, whole(v), right.block(next, pending + count, m, count));

    pending += 2 * count;
    if (pending < spare && m > bandwidth) continue;
    const auto trailing = a.block(next, next, m, m);
    gemm_triangle(context, Symmetry::Hermitian, Uplo::Lower, T(-1), l(next), r(next, m).adjoint(), T(1),
                  trailing);
    symmetrize(context, Symmetry::Hermitian, Uplo::Lower, trailing);
    pending = 0;
  }
}

template Index spare_columns<Scalar>(Index);
template Index band_workspace<Scalar>(const Context&, Index);
template void reduce_to_band(const Context&, const Matrix<Scalar>&, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
