// What gabbro::team and gabbro::serial share: the checks of their Views, and LAPACK's cases folded into
// small.hpp's.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/pivots.hpp>
#include <gabbro/detail/small.hpp>

namespace gabbro::detail::in_kernel {

/// std::complex will not do here: a kernel cannot refuse its alignment, and inlined code must not read it as
/// another type.
template <class View, class T>
inline constexpr bool holds =
    std::is_floating_point_v<Real<T>>&& std::is_same_v<typename ViewTraits<View>::Stored, T>;

template <class T, int LeastRank, class View>
KOKKOS_FORCEINLINE_FUNCTION Matrix<const T> input(const View& view) {
  static_assert(ViewTraits<View>::rank >= LeastRank && ViewTraits<View>::rank <= 2,
                "gabbro::team and gabbro::serial: a matrix must be a Kokkos::View of rank 2, and a "
                "right-hand side of rank 1 or 2");
  static_assert(holds<View, T>,
                "gabbro::team and gabbro::serial: all matrices must share one scalar: float, double or "
                "Kokkos::complex of either, and not std::complex");
  return describe(view).as_input();
}

template <class T, int LeastRank, class View>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> output(const View& view) {
  static_assert(ViewTraits<View>::writable,
                "gabbro::team and gabbro::serial: a matrix that is written must not be a View of const");
  input<T, LeastRank>(view);
  return describe(view);
}

template <class T, class View>
KOKKOS_FORCEINLINE_FUNCTION Matrix<const T> input_vector(const View& view) {
  static_assert(ViewTraits<View>::rank == 1 && holds<View, T>,
                "gabbro::team and gabbro::serial: a vector must be a Kokkos::View of rank 1. Values, and the "
                "d of a positive definite matrix, are real, and the others have the matrix's scalar");
  return describe(view).as_input();
}

template <class T, class View>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> output_vector(const View& view) {
  input_vector<T>(view);
  return output<T, 1>(view);
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION auto pivots(const View& ipiv) {
  static_assert(ViewTraits<View>::rank == 1 && std::is_same_v<ScalarOf<View>, int>,
                "gabbro::team and gabbro::serial: ipiv must be a Kokkos::View of int of rank 1");
  return describe(ipiv);
}

template <class A, class B>
KOKKOS_FORCEINLINE_FUNCTION bool is_system(const Matrix<A>& a, const Matrix<B>& b) {
  return a.rows == a.cols && b.rows == a.rows;
}

template <class Threads, class AView, class BView, class CView, class T>
KOKKOS_FORCEINLINE_FUNCTION int gemm(const Threads& threads, Op op_a, Op op_b, T alpha, const AView& A,
                                     const BView& B, T beta, const CView& C) {
  const auto a = input<T, 2>(A).with(op_a);
  const auto b = input<T, 1>(B).with(op_b);
  const auto c = output<T, 1>(C);
  if (a.cols != b.rows || c.rows != a.rows || c.cols != b.cols) return wrong_extents;
  threads.barrier();
  small::multiply(threads, a.cols == 0 ? T(0) : alpha, a, b, beta, c);
  return 0;
}

template <class Threads, class AView, class BView, class T>
KOKKOS_FORCEINLINE_FUNCTION int trsm(const Threads& threads, Side side, Uplo uplo, Op op, Diag diag, T alpha,
                                     const AView& A, const BView& B) {
  // X op(A) = B is op(A)^T X^T = B^T.
  const bool is_left = side == Side::Left;
  const auto a = input<T, 2>(A).with(op).with(is_left ? Op::NoTrans : Op::Trans);
  const auto b = output<T, 1>(B).with(is_left || ViewTraits<BView>::rank == 1 ? Op::NoTrans : Op::Trans);
  if (uplo == Uplo::General || !is_system(a, b)) return wrong_extents;
  threads.barrier();
  if (alpha != T(1)) small::multiply(threads, T(0), a, b.as_input(), alpha, b);
  const bool is_lower = (uplo == Uplo::Lower) == ((op == Op::NoTrans) == is_left);
  if (alpha != T(0)) small::solve(threads, a, is_lower, diag == Diag::Unit, b);
  return 0;
}

template <class Threads, class AView>
KOKKOS_FORCEINLINE_FUNCTION int potrf(const Threads& threads, Uplo uplo, const AView& A) {
  const auto a = output<ScalarOf<AView>, 2>(A);
  if (uplo == Uplo::General || a.rows != a.cols) return wrong_extents;
  threads.barrier();
  return small::cholesky(threads,
                         uplo == Uplo::Lower ? a : a.transposed());  // If A = U^H U, then A^T = U^T (U^T)^H.
}

template <class Threads, class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int potrs(const Threads& threads, Uplo uplo, const AView& A, const BView& B) {
  using T = ScalarOf<BView>;
  const auto l = input<T, 2>(A).with(uplo == Uplo::Lower ? Op::NoTrans : Op::ConjTrans);
  const auto b = output<T, 1>(B);
  if (uplo == Uplo::General || !is_system(l, b)) return wrong_extents;
  threads.barrier();
  small::solve(threads, l, true, false, b);
  small::solve(threads, l.adjoint(), false, false, b);
  return 0;
}

template <class Threads, class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int posv(const Threads& threads, Uplo uplo, const AView& A, const BView& B) {
  if (!is_system(describe(A), describe(B))) return wrong_extents;
  const int info = in_kernel::potrf(threads, uplo, A);
  return info != 0 ? info : in_kernel::potrs(threads, uplo, A, B);
}

template <class Threads, class AView>
KOKKOS_FORCEINLINE_FUNCTION int getrf_nopiv(const Threads& threads, const AView& A) {
  threads.barrier();
  return small::lu(threads, output<ScalarOf<AView>, 2>(A), nullptr);
}

template <class Threads, class AView, class PivotView>
KOKKOS_FORCEINLINE_FUNCTION int getrf(const Threads& threads, const AView& A, const PivotView& ipiv) {
  const auto a = output<ScalarOf<AView>, 2>(A);
  const Matrix<int> rows = pivots(ipiv);
  if (rows.rows < min(a.rows, a.cols)) return wrong_extents;
  threads.barrier();
  return small::lu(threads, a, [&](int k, int row) { rows(k, 0) = row + 1; });
}

/// Solves with op(A), given as `a`, and valid pivots.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve_factored(const Threads& threads, bool is_plain,
                                                const Matrix<const T>& a, const Matrix<const int>& rows,
                                                const Matrix<T>& b) {
  const int n = small::rows(a);
  const auto permute = [&] {  // A column stays with one thread through all the swaps.
    threads.steps(0, n, [&](int step) {
      const int k = is_plain ? step : n - 1 - step;
      small::swap_rows(threads, b, k, rows(k, 0) - 1);
    });
    threads.barrier();
  };
  if (is_plain) permute();
  small::solve(threads, a, true, is_plain, b);
  small::solve(threads, a, false, !is_plain, b);
  if (!is_plain) permute();
}

template <class Threads, class AView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int getrs(const Threads& threads, Op op, const AView& A, const PivotView& ipiv,
                                      const BView& B) {
  using T = ScalarOf<BView>;
  const auto a = input<T, 2>(A).with(op);
  const auto b = output<T, 1>(B);
  const auto rows = pivots(ipiv).as_input();
  if (!is_system(a, b) || rows.rows < a.rows) return wrong_extents;
  threads.barrier();
  bool are_valid = true;
  threads.steps(0, small::rows(a), [&](int k) { are_valid &= is_pivot(rows(k, 0), k, a.rows); });
  if (are_valid) {
    solve_factored(threads, op == Op::NoTrans, a, rows, b);
    return 0;
  }
  threads.each(0, small::rows(b),
               [&](int i) { threads.steps(0, small::cols(b), [&](int j) { b(i, j) = not_a_number<T>(); }); });
  threads.barrier();
  return wrong_pivots;
}

template <class Threads, class AView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gesv(const Threads& threads, const AView& A, const PivotView& ipiv,
                                     const BView& B) {
  using T = ScalarOf<BView>;
  if (!is_system(describe(A), describe(B))) return wrong_extents;
  const int info = in_kernel::getrf(threads, A, ipiv);
  if (info != 0) return info;
  threads.barrier();
  solve_factored(threads, true, input<T, 2>(A), pivots(ipiv).as_input(), output<T, 1>(B));
  return 0;
}

/// The largest extent of a View if all of them are static, and otherwise more than is ever unrolled.
template <class Data>
inline constexpr int static_bound = std::is_pointer_v<Data> ? 1 << 20 : 0;
template <class Data, std::size_t N>
inline constexpr int static_bound<Data[N]> = max(static_cast<int>(N), static_bound<Data>);

template <class... Bounds>
KOKKOS_FORCEINLINE_FUNCTION constexpr int unrolling(Bounds... bounds) {
  int largest = 0;
  ((largest = max(largest, bounds)), ...);
  return largest <= 12 ? largest : 0;
}

/// One thread, whose loops are unrolled if these Views are static and small.
template <class... Views>
using SoloFor = Solo<unrolling(static_bound<typename Views::data_type>...)>;

}  // namespace gabbro::detail::in_kernel
