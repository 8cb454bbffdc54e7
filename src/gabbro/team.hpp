// Routines that a team calls on one matrix, inside the caller's own kernel. They need nothing from the
// library.
//
// Every thread and vector lane of the team makes the same call, outside any nested parallel loop. It starts
// and ends with a team barrier. Matrices are rank-2 Views in scratch or global memory, and right-hand sides
// may have rank 1. Each returns LAPACK's info to all threads, or `wrong_extents` without having written
// anything.
#pragma once

#include <gabbro/detail/in_kernel.hpp>

namespace gabbro::team {

/// C := alpha op_a(A) op_b(B) + beta C. If alpha is 0, A and B are not read. If beta is 0, C is not read.
template <class Member, class AView, class BView, class CView>
KOKKOS_FORCEINLINE_FUNCTION int gemm(const Member& member, Op op_a, Op op_b, detail::ScalarOf<CView> alpha,
                                     const AView& A, const BView& B, detail::ScalarOf<CView> beta,
                                     const CView& C) {
  return detail::in_kernel::gemm(detail::Team<Member>(member), op_a, op_b, alpha, A, B, beta, C);
}

/// Overwrites B with the X of op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class Member, class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int trsm(const Member& member, Side side, Uplo uplo, Op op, Diag diag,
                                     detail::ScalarOf<BView> alpha, const AView& A, const BView& B) {
  return detail::in_kernel::trsm(detail::Team<Member>(member), side, uplo, op, diag, alpha, A, B);
}

/// A = L L^H or U^H U in the `uplo` triangle. Info is k if the leading minor of order k is not positive.
template <class Member, class AView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int potrf(const Member& member, Uplo uplo, const AView& A) {
  return detail::in_kernel::potrf(detail::Team<Member>(member), uplo, A);
}

/// Overwrites B with the X of A X = B, where A is as potrf left it.
template <class Member, class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int potrs(const Member& member, Uplo uplo, const AView& A, const BView& B) {
  return detail::in_kernel::potrs(detail::Team<Member>(member), uplo, A, B);
}

/// potrf, then potrs unless that failed.
template <class Member, class AView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int posv(const Member& member, Uplo uplo, const AView& A,
                                                   const BView& B) {
  return detail::in_kernel::posv(detail::Team<Member>(member), uplo, A, B);
}

/// A = P L U with partial pivoting. `ipiv` has min(m, n) entries or more. Info is k if U(k, k) is zero.
template <class Member, class AView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int getrf(const Member& member, const AView& A,
                                                    const PivotView& ipiv) {
  return detail::in_kernel::getrf(detail::Team<Member>(member), A, ipiv);
}

/// A = L U, for a matrix that needs no pivoting. Info is k if U(k, k) is zero.
template <class Member, class AView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int getrf_nopiv(const Member& member, const AView& A) {
  return detail::in_kernel::getrf_nopiv(detail::Team<Member>(member), A);
}

/// Overwrites B with the X of op(A) X = B, where A and `ipiv` are as getrf left them. If getrf could not
/// have made those pivots, B becomes NaN and this returns `wrong_pivots`.
template <class Member, class AView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int getrs(const Member& member, Op op, const AView& A, const PivotView& ipiv,
                                      const BView& B) {
  return detail::in_kernel::getrs(detail::Team<Member>(member), op, A, ipiv, B);
}

/// getrf, then getrs unless that failed.
template <class Member, class AView, class PivotView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gesv(const Member& member, const AView& A,
                                                   const PivotView& ipiv, const BView& B) {
  return detail::in_kernel::gesv(detail::Team<Member>(member), A, ipiv, B);
}

}  // namespace gabbro::team
