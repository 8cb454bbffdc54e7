// Routines that one thread calls on one matrix, inside the caller's own kernel or on the host.
//
// They are those of team.hpp without the team. If all extents are static and at most 12, as in
// View<double[4][4]>, the loops are unrolled, and a View of a local array can stay in registers.
#pragma once

#include <gabbro/detail/in_kernel.hpp>

namespace gabbro::serial {

/// C := alpha op_a(A) op_b(B) + beta C. If alpha is 0, A and B are not read. If beta is 0, C is not read.
template <class AView, class BView, class CView>
KOKKOS_FORCEINLINE_FUNCTION int gemm(Op op_a, Op op_b, detail::ScalarOf<CView> alpha, const AView& A,
                                     const BView& B, detail::ScalarOf<CView> beta, const CView& C) {
  return detail::in_kernel::gemm(detail::in_kernel::SoloFor<AView, BView, CView>(), op_a, op_b, alpha, A, B,
                                 beta, C);
}

/// Overwrites B with the X of op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int trsm(Side side, Uplo uplo, Op op, Diag diag, detail::ScalarOf<BView> alpha,
                                     const AView& A, const BView& B) {
  return detail::in_kernel::trsm(detail::in_kernel::SoloFor<AView, BView>(), side, uplo, op, diag, alpha, A,
                                 B);
}

/// A = L L^H or U^H U in the `uplo` triangle. Info is k if the leading minor of order k is not positive.
template <class AView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int potrf(Uplo uplo, const AView& A) {
  return detail::in_kernel::potrf(detail::in_kernel::SoloFor<AView>(), uplo, A);
}

/// Overwrites B with the X of A X = B, where A is as potrf left it.
template <class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int potrs(Uplo uplo, const AView& A, const BView& B) {
  return detail::in_kernel::potrs(detail::in_kernel::SoloFor<AView, BView>(), uplo, A, B);
}

/// potrf, then potrs unless that failed.
template <class AView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int posv(Uplo uplo, const AView& A, const BView& B) {
  return detail::in_kernel::posv(detail::in_kernel::SoloFor<AView, BView>(), uplo, A, B);
}

/// A = P L U with partial pivoting. `ipiv` has min(m, n) entries or more. Info is k if U(k, k) is zero.
template <class AView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int getrf(const AView& A, const PivotView& ipiv) {
  return detail::in_kernel::getrf(detail::in_kernel::SoloFor<AView>(), A, ipiv);
}

/// A = L U, for a matrix that needs no pivoting. Info is k if U(k, k) is zero.
template <class AView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int getrf_nopiv(const AView& A) {
  return detail::in_kernel::getrf_nopiv(detail::in_kernel::SoloFor<AView>(), A);
}

/// Overwrites B with the X of op(A) X = B, where A and `ipiv` are as getrf left them. If getrf could not
/// have made those pivots, B becomes NaN and this returns `wrong_pivots`.
template <class AView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int getrs(Op op, const AView& A, const PivotView& ipiv, const BView& B) {
  return detail::in_kernel::getrs(detail::in_kernel::SoloFor<AView, BView>(), op, A, ipiv, B);
}

/// getrf, then getrs unless that failed.
template <class AView, class PivotView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gesv(const AView& A, const PivotView& ipiv, const BView& B) {
  return detail::in_kernel::gesv(detail::in_kernel::SoloFor<AView, BView>(), A, ipiv, B);
}

}  // namespace gabbro::serial
