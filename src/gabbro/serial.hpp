// Routines that one thread calls on one matrix, inside the caller's own kernel or on the host.
//
// They are those of team.hpp without the team. If all extents are static and at most 12, as in
// View<double[4][4]>, the loops are unrolled, and a View of a local array can stay in registers.
#pragma once

#include <gabbro/detail/in_kernel_band.hpp>
#include <gabbro/detail/in_kernel_spectral.hpp>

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

/// The eigenvalues of a Hermitian A, given its `uplo` triangle, in ascending order in w. With Job::Vectors, A
/// becomes the eigenvectors; otherwise that triangle is destroyed. Info is 1, and w NaN, if A has an Inf or a
/// NaN.
template <class AView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int heevd(Job job, Uplo uplo, const AView& A, const ValueView& w) {
  return detail::in_kernel::heevd(detail::in_kernel::SoloFor<AView>(), job, uplo, A, w);
}

/// For a real matrix, heevd by its other name.
template <class AView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int syevd(Job job, Uplo uplo, const AView& A, const ValueView& w) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::serial::syevd: A must be real");
  return detail::in_kernel::heevd(detail::in_kernel::SoloFor<AView>(), job, uplo, A, w);
}

/// A = U diag(s) VH, where s descends. U and VH are thin or square, or empty if they are not wanted. A is
/// destroyed. Info is 1, and s NaN, if A has an Inf or a NaN.
template <class AView, class ValueView, class UView, class VView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gesvd(const AView& A, const ValueView& s, const UView& U,
                                                    const VView& VH) {
  return detail::in_kernel::gesvd(detail::in_kernel::SoloFor<AView>(), A, s, U, VH);
}

/// The singular values alone.
template <class AView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gesvd(const AView& A, const ValueView& s) {
  return detail::in_kernel::gesvd(detail::in_kernel::SoloFor<AView>(), A, s);
}

/// The polar decomposition F = R S of a square F, where R is unitary and S is Hermitian and positive
/// semidefinite. R is a rotation if det F > 0, and also if a real F of order 2 or 3 is singular. If det F <
/// 0, it is a reflection. Info is 1, and the results NaN, if F has an Inf or a NaN.
template <class FView, class RView, class SView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int polar(const FView& F, const RView& R, const SView& S) {
  return detail::in_kernel::polar(detail::in_kernel::SoloFor<FView>(), F, R, S);
}

/// A = Q R, stored as by gabbro::geqrf.
template <class AView, class TauView>
KOKKOS_FORCEINLINE_FUNCTION int geqrf(const AView& A, const TauView& tau) {
  return detail::in_kernel::geqrf(detail::in_kernel::SoloFor<AView>(), A, tau);
}

/// Solves op(A) X = B as gabbro::gels does, for an A of full rank. B has max(m, n) rows, and A is destroyed.
template <class AView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gels(Op op, const AView& A, const BView& B) {
  return detail::in_kernel::gels(detail::in_kernel::SoloFor<AView, BView>(), op, A, B);
}

/// The X of least norm that minimizes the norm of A X - B, and the rank: how many singular values s are above
/// rcond times the largest. A negative rcond stands for max(m, n) roundings. B has max(m, n) rows, and A is
/// destroyed.
template <class AView, class BView, class ValueView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Ranked gelsd(const AView& A, const BView& B, const ValueView& s,
                                                       double rcond = -1) {
  return detail::in_kernel::gelsd(detail::in_kernel::SoloFor<AView, BView>(), A, B, s, rcond);
}

/// Solves a tridiagonal system with partial pivoting, and overwrites the diagonals with U. Info is k if
/// U(k, k) is zero; B is then destroyed. band.hpp describes the storage here and below.
template <class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gtsv(const LowerView& dl, const MainView& d,
                                                   const UpperView& du, const BView& B) {
  return detail::in_kernel::gtsv(detail::in_kernel::SoloFor<MainView, BView>(), true, dl, d, du, B);
}

/// The same without pivoting, for a diagonally dominant matrix. It overwrites the diagonals too.
template <class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gtsv_nopiv(const LowerView& dl, const MainView& d,
                                                         const UpperView& du, const BView& B) {
  return detail::in_kernel::gtsv(detail::in_kernel::SoloFor<MainView, BView>(), false, dl, d, du, B);
}

/// Solves a periodic system, whose diagonals it only reads. `work` is 7 x n, and `ipiv` has n entries.
template <class LowerView, class MainView, class UpperView, class BView, class WorkView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gtsv_periodic(const LowerView& dl, const MainView& d,
                                                            const UpperView& du, const BView& B,
                                                            const WorkView& work, const PivotView& ipiv) {
  return detail::in_kernel::gtsv_periodic(detail::Solo<0>(), dl, d, du, B, work, ipiv);
}

/// A = P L U for a tridiagonal A. Info is k if U(k, k) is zero.
template <class LowerView, class MainView, class UpperView, class FillView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gttrf(const LowerView& dl, const MainView& d,
                                                    const UpperView& du, const FillView& du2,
                                                    const PivotView& ipiv) {
  return detail::in_kernel::gttrf(detail::in_kernel::SoloFor<MainView>(), dl, d, du, du2, ipiv);
}

/// Overwrites B with the X of op(A) X = B, given what gttrf made. Wrong pivots are treated as in getrs.
template <class LowerView, class MainView, class UpperView, class FillView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gttrs(Op op, const LowerView& dl, const MainView& d, const UpperView& du,
                                      const FillView& du2, const PivotView& ipiv, const BView& B) {
  return detail::in_kernel::gttrs(detail::in_kernel::SoloFor<MainView, BView>(), op, dl, d, du, du2, ipiv, B);
}

/// pttrf, then pttrs unless that failed.
template <class MainView, class LowerView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int ptsv(const MainView& d, const LowerView& e, const BView& B) {
  return detail::in_kernel::ptsv(detail::in_kernel::SoloFor<MainView, BView>(), d, e, B);
}

/// A = L D L^H for a tridiagonal A. Info is k if the leading minor of order k is not positive.
template <class MainView, class LowerView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pttrf(const MainView& d, const LowerView& e) {
  return detail::in_kernel::pttrf(detail::in_kernel::SoloFor<MainView>(), d, e);
}

/// Overwrites B with the X of A X = B, given what pttrf made.
template <class MainView, class LowerView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pttrs(const MainView& d, const LowerView& e, const BView& B) {
  return detail::in_kernel::pttrs(detail::in_kernel::SoloFor<MainView, BView>(), d, e, B);
}

/// gbtrf, then gbtrs unless that failed.
template <class BandView, class PivotView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gbsv(int kl, int ku, const BandView& AB, const PivotView& ipiv,
                                                   const BView& B) {
  return detail::in_kernel::gbsv(detail::Solo<0>(), kl, ku, AB, ipiv, B);
}

/// A = P L U for a square band matrix. Info is k if U(k, k) is zero.
template <class BandView, class PivotView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int gbtrf(int kl, int ku, const BandView& AB,
                                                    const PivotView& ipiv) {
  return detail::in_kernel::gbtrf(detail::Solo<0>(), kl, ku, AB, ipiv);
}

/// Overwrites B with the X of op(A) X = B, given what gbtrf made. Wrong pivots are treated as in getrs.
template <class BandView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gbtrs(Op op, int kl, int ku, const BandView& AB, const PivotView& ipiv,
                                      const BView& B) {
  return detail::in_kernel::gbtrs(detail::Solo<0>(), op, kl, ku, AB, ipiv, B);
}

/// pbtrf, then pbtrs unless that failed.
template <class BandView, class BView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pbsv(Uplo uplo, const BandView& AB, const BView& B) {
  return detail::in_kernel::pbsv(detail::Solo<0>(), uplo, AB, B);
}

/// A = L L^H or U^H U for a band matrix. Info is k if the leading minor of order k is not positive.
template <class BandView>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pbtrf(Uplo uplo, const BandView& AB) {
  return detail::in_kernel::pbtrf(detail::Solo<0>(), uplo, AB);
}

/// Overwrites B with the X of A X = B, given what pbtrf made.
template <class BandView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pbtrs(Uplo uplo, const BandView& AB, const BView& B) {
  return detail::in_kernel::pbtrs(detail::Solo<0>(), uplo, AB, B);
}

}  // namespace gabbro::serial
