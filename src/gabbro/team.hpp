// Routines that a team calls on one matrix, inside the caller's own kernel. They need nothing from the
// library.
//
// Every thread and vector lane of the team makes the same call, outside any nested parallel loop. It starts
// and ends with a team barrier. Matrices are rank-2 Views in scratch or global memory, and right-hand sides
// may have rank 1. Each returns LAPACK's info to all threads, or `wrong_extents` without having written
// anything.
#pragma once

#include <gabbro/detail/in_kernel_band.hpp>
#include <gabbro/detail/in_kernel_spectral.hpp>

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

/// The eigenvalues of a Hermitian A, given its `uplo` triangle, in ascending order in w. With Job::Vectors, A
/// becomes the eigenvectors; otherwise that triangle is destroyed. Info is 1, and w NaN, if A has an Inf or a
/// NaN.
template <class Member, class AView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int heevd(const Member& member, Job job, Uplo uplo, const AView& A,
                                                    const ValueView& w) {
  return detail::in_kernel::heevd(detail::Team<Member>(member), job, uplo, A, w);
}

/// For a real matrix, heevd by its other name.
template <class Member, class AView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int syevd(const Member& member, Job job, Uplo uplo, const AView& A,
                                                    const ValueView& w) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::team::syevd: A must be real");
  return detail::in_kernel::heevd(detail::Team<Member>(member), job, uplo, A, w);
}

/// A = U diag(s) VH, where s descends. U and VH are thin or square, or empty if they are not wanted. A is
/// destroyed. Info is 1, and s NaN, if A has an Inf or a NaN.
template <class Member, class AView, class ValueView, class UView, class VView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gesvd(const Member& member, const AView& A, const ValueView& s,
                                                    const UView& U, const VView& VH) {
  return detail::in_kernel::gesvd(detail::Team<Member>(member), A, s, U, VH);
}

/// The singular values alone.
template <class Member, class AView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gesvd(const Member& member, const AView& A,
                                                    const ValueView& s) {
  return detail::in_kernel::gesvd(detail::Team<Member>(member), A, s);
}

/// A = Q R, stored as by gabbro::geqrf.
template <class Member, class AView, class TauView>
KOKKOS_FORCEINLINE_FUNCTION int geqrf(const Member& member, const AView& A, const TauView& tau) {
  return detail::in_kernel::geqrf(detail::Team<Member>(member), A, tau);
}

/// Solves op(A) X = B as gabbro::gels does, for an A of full rank. B has max(m, n) rows, and A is destroyed.
template <class Member, class AView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gels(const Member& member, Op op, const AView& A,
                                                   const BView& B) {
  return detail::in_kernel::gels(detail::Team<Member>(member), op, A, B);
}

/// The X of least norm that minimizes the norm of A X - B, and the rank: how many singular values s are above
/// rcond times the largest. A negative rcond stands for max(m, n) roundings. B has max(m, n) rows, and A is
/// destroyed.
template <class Member, class AView, class BView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Ranked gelsd(const Member& member, const AView& A, const BView& B,
                                                       const ValueView& s, double rcond = -1) {
  return detail::in_kernel::gelsd(detail::Team<Member>(member), A, B, s, rcond);
}

/// Solves a tridiagonal system with partial pivoting, and overwrites the diagonals with U. Info is k if
/// U(k, k) is zero; B is then destroyed. band.hpp describes the storage here and below.
template <class Member, class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gtsv(const Member& member, const LowerView& dl,
                                                   const MainView& d, const UpperView& du, const BView& B) {
  return detail::in_kernel::gtsv(detail::Team<Member>(member), true, dl, d, du, B);
}

/// The same without pivoting, for a diagonally dominant matrix. It overwrites the diagonals too.
template <class Member, class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gtsv_nopiv(const Member& member, const LowerView& dl,
                                                         const MainView& d, const UpperView& du,
                                                         const BView& B) {
  return detail::in_kernel::gtsv(detail::Team<Member>(member), false, dl, d, du, B);
}

/// Solves a periodic system, whose diagonals it only reads. `work` is 7 x n, and `ipiv` has n entries.
template <class Member, class LowerView, class MainView, class UpperView, class BView, class WorkView,
          class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gtsv_periodic(const Member& member, const LowerView& dl,
                                                            const MainView& d, const UpperView& du,
                                                            const BView& B, const WorkView& work,
                                                            const PivotView& ipiv) {
  return detail::in_kernel::gtsv_periodic(detail::Team<Member>(member), dl, d, du, B, work, ipiv);
}

/// A = P L U for a tridiagonal A. Info is k if U(k, k) is zero.
template <class Member, class LowerView, class MainView, class UpperView, class FillView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gttrf(const Member& member, const LowerView& dl,
                                                    const MainView& d, const UpperView& du,
                                                    const FillView& du2, const PivotView& ipiv) {
  return detail::in_kernel::gttrf(detail::Team<Member>(member), dl, d, du, du2, ipiv);
}

/// Overwrites B with the X of op(A) X = B, given what gttrf made. Wrong pivots are treated as in getrs.
template <class Member, class LowerView, class MainView, class UpperView, class FillView, class PivotView,
          class BView>
KOKKOS_FORCEINLINE_FUNCTION int gttrs(const Member& member, Op op, const LowerView& dl, const MainView& d,
                                      const UpperView& du, const FillView& du2, const PivotView& ipiv,
                                      const BView& B) {
  return detail::in_kernel::gttrs(detail::Team<Member>(member), op, dl, d, du, du2, ipiv, B);
}

/// pttrf, then pttrs unless that failed.
template <class Member, class MainView, class LowerView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int ptsv(const Member& member, const MainView& d,
                                                   const LowerView& e, const BView& B) {
  return detail::in_kernel::ptsv(detail::Team<Member>(member), d, e, B);
}

/// A = L D L^H for a tridiagonal A. Info is k if the leading minor of order k is not positive.
template <class Member, class MainView, class LowerView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pttrf(const Member& member, const MainView& d,
                                                    const LowerView& e) {
  return detail::in_kernel::pttrf(detail::Team<Member>(member), d, e);
}

/// Overwrites B with the X of A X = B, given what pttrf made.
template <class Member, class MainView, class LowerView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pttrs(const Member& member, const MainView& d, const LowerView& e,
                                      const BView& B) {
  return detail::in_kernel::pttrs(detail::Team<Member>(member), d, e, B);
}

/// gbtrf, then gbtrs unless that failed.
template <class Member, class BandView, class PivotView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gbsv(const Member& member, int kl, int ku, const BandView& AB,
                                                   const PivotView& ipiv, const BView& B) {
  return detail::in_kernel::gbsv(detail::Team<Member>(member), kl, ku, AB, ipiv, B);
}

/// A = P L U for a square band matrix. Info is k if U(k, k) is zero.
template <class Member, class BandView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gbtrf(const Member& member, int kl, int ku, const BandView& AB,
                                                    const PivotView& ipiv) {
  return detail::in_kernel::gbtrf(detail::Team<Member>(member), kl, ku, AB, ipiv);
}

/// Overwrites B with the X of op(A) X = B, given what gbtrf made. Wrong pivots are treated as in getrs.
template <class Member, class BandView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gbtrs(const Member& member, Op op, int kl, int ku, const BandView& AB,
                                      const PivotView& ipiv, const BView& B) {
  return detail::in_kernel::gbtrs(detail::Team<Member>(member), op, kl, ku, AB, ipiv, B);
}

/// pbtrf, then pbtrs unless that failed.
template <class Member, class BandView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pbsv(const Member& member, Uplo uplo, const BandView& AB,
                                                   const BView& B) {
  return detail::in_kernel::pbsv(detail::Team<Member>(member), uplo, AB, B);
}

/// A = L L^H or U^H U for a band matrix. Info is k if the leading minor of order k is not positive.
template <class Member, class BandView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pbtrf(const Member& member, Uplo uplo, const BandView& AB) {
  return detail::in_kernel::pbtrf(detail::Team<Member>(member), uplo, AB);
}

/// Overwrites B with the X of A X = B, given what pbtrf made.
template <class Member, class BandView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pbtrs(const Member& member, Uplo uplo, const BandView& AB, const BView& B) {
  return detail::in_kernel::pbtrs(detail::Team<Member>(member), uplo, AB, B);
}

}  // namespace gabbro::team
