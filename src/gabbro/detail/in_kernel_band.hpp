// The checks of the in-kernel tridiagonal and band solvers.
#pragma once

#include <gabbro/detail/in_kernel.hpp>
#include <gabbro/detail/small_band.hpp>

namespace gabbro::detail::in_kernel {

/// Cuts a vector to `length` entries, or to none if that is negative. Returns whether it has so many.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool cut(Matrix<T>& x, Index length) {
  const bool suffices = x.rows >= length;
  x.rows = max<Index>(length, 0);
  return suffices;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool cut(small::Diagonals<T>& a) {
  return cut(a.dl, a.d.rows - 1) && cut(a.du, a.d.rows - 1) && cut(a.du2, a.d.rows - 2);
}

/// Unless `shape` could have given these pivots, makes B NaN and returns false.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION bool accepts(const Threads& threads, const small::BandShape& shape,
                                         const Matrix<const int>& ipiv, const Matrix<T>& b) {
  const int n = small::rows(b);
  if (small::first_failure(threads, n, [&](int k) { return !shape.is_pivot(ipiv(k, 0), k, n); }) == 0)
    return true;
  small::assign(threads, b, [](int /*i*/, int /*j*/) { return not_a_number<T>(); });
  return false;
}

template <class Threads, class LowerView, class MainView, class UpperView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gtsv(const Threads& threads, bool pivots, const LowerView& dl,
                                     const MainView& d, const UpperView& du, const BView& B) {
  using T = ScalarOf<MainView>;
  small::Diagonals<T> a{output_vector<T>(dl), output_vector<T>(d), output_vector<T>(du),
                        output_vector<T>(dl)};
  const auto b = output<T, 1>(B);
  if (!cut(a) || b.rows != a.d.rows) return wrong_extents;
  threads.barrier();
  return small::tridiagonal_solve(threads, pivots, a, b);
}

template <class Threads, class LowerView, class MainView, class UpperView, class FillView, class PivotView>
KOKKOS_FORCEINLINE_FUNCTION int gttrf(const Threads& threads, const LowerView& dl, const MainView& d,
                                      const UpperView& du, const FillView& du2, const PivotView& ipiv) {
  using T = ScalarOf<MainView>;
  small::Diagonals<T> a{output_vector<T>(dl), output_vector<T>(d), output_vector<T>(du),
                        output_vector<T>(du2)};
  if (!cut(a) || pivots(ipiv).rows < a.d.rows) return wrong_extents;
  threads.barrier();
  return small::tridiagonal_lu(threads, a, pivots(ipiv));
}

template <class Threads, class LowerView, class MainView, class UpperView, class FillView, class PivotView,
          class BView>
KOKKOS_FORCEINLINE_FUNCTION int gttrs(const Threads& threads, Op op, const LowerView& dl, const MainView& d,
                                      const UpperView& du, const FillView& du2, const PivotView& ipiv,
                                      const BView& B) {
  using T = ScalarOf<BView>;
  const auto read = [&](const auto& x) {
    return op == Op::ConjTrans ? input_vector<T>(x).conjugate() : input_vector<T>(x);
  };
  small::Diagonals<const T> a{read(dl), read(d), read(du), read(du2)};
  const auto rows = pivots(ipiv).as_input();
  const auto b = output<T, 1>(B);
  if (!cut(a) || rows.rows < a.d.rows || b.rows != a.d.rows) return wrong_extents;
  if (!accepts(threads, {1, 1, true}, rows, b)) return wrong_pivots;
  small::solve_with_lu(threads, op != Op::NoTrans, a, rows, b);
  return 0;
}

template <class Threads, class MainView, class LowerView>
KOKKOS_FORCEINLINE_FUNCTION int pttrf(const Threads& threads, const MainView& d, const LowerView& e) {
  using T = ScalarOf<LowerView>;
  const auto diagonal = output_vector<Real<T>>(d);
  auto lower = output_vector<T>(e);
  if (!cut(lower, diagonal.rows - 1)) return wrong_extents;
  threads.barrier();
  return small::tridiagonal_ldl(threads, diagonal, lower);
}

template <class Threads, class MainView, class LowerView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pttrs(const Threads& threads, const MainView& d, const LowerView& e,
                                      const BView& B) {
  using T = ScalarOf<BView>;
  const auto diagonal = input_vector<Real<T>>(d);
  auto lower = input_vector<T>(e);
  const auto b = output<T, 1>(B);
  if (!cut(lower, diagonal.rows - 1) || b.rows != diagonal.rows) return wrong_extents;
  threads.barrier();
  small::solve_with_ldl(threads, diagonal, lower, b);
  return 0;
}

template <class Threads, class MainView, class LowerView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int ptsv(const Threads& threads, const MainView& d, const LowerView& e,
                                     const BView& B) {
  if (describe(B).rows != describe(d).rows) return wrong_extents;
  const int info = in_kernel::pttrf(threads, d, e);
  return info != 0 ? info : in_kernel::pttrs(threads, d, e, B);
}

template <class T, class Int>
KOKKOS_FORCEINLINE_FUNCTION bool holds_band(int kl, int ku, const Matrix<T>& ab, const Matrix<Int>& ipiv) {
  return kl >= 0 && ku >= 0 && ab.rows > 2 * Index{kl} + ku && ipiv.rows >= ab.cols;
}

template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve_band(const Threads& threads, const small::BandShape& shape, Op op,
                                            const Matrix<const T>& ab, const Matrix<const int>& ipiv,
                                            const small::Sides<T>& b) {
  for (int turn = 0; turn < 2; ++turn)
    small::BandSweep::of_lu(shape, op, turn == 1).in_place(threads, shape.matrix(ab, ab.cols), ipiv, b);
}

template <class Threads, class BandView, class PivotView>
KOKKOS_FORCEINLINE_FUNCTION int gbtrf(const Threads& threads, int kl, int ku, const BandView& AB,
                                      const PivotView& ipiv) {
  const auto ab = output<ScalarOf<BandView>, 2>(AB);
  const Matrix<int> rows = pivots(ipiv);
  if (!holds_band(kl, ku, ab, rows)) return wrong_extents;
  const small::BandShape shape{kl, ku, true};
  threads.barrier();
  return small::band_lu(threads, shape, shape.matrix(ab, ab.cols), {rows});
}

template <class Threads, class BandView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gbtrs(const Threads& threads, Op op, int kl, int ku, const BandView& AB,
                                      const PivotView& ipiv, const BView& B) {
  using T = ScalarOf<BView>;
  const auto ab = input<T, 2>(AB);
  const auto rows = pivots(ipiv).as_input();
  const auto b = output<T, 1>(B);
  if (!holds_band(kl, ku, ab, rows) || b.rows != ab.cols) return wrong_extents;
  if (!accepts(threads, {kl, ku, true}, rows, b)) return wrong_pivots;
  solve_band(threads, {kl, ku, true}, op, ab, rows, {b});
  return 0;
}

template <class Threads, class BandView, class PivotView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gbsv(const Threads& threads, int kl, int ku, const BandView& AB,
                                     const PivotView& ipiv, const BView& B) {
  if (describe(B).rows != describe(AB).cols) return wrong_extents;
  const int info = in_kernel::gbtrf(threads, kl, ku, AB, ipiv);
  return info != 0 ? info : in_kernel::gbtrs(threads, Op::NoTrans, kl, ku, AB, ipiv, B);
}

template <class Threads, class LowerView, class MainView, class UpperView, class BView, class WorkView,
          class PivotView>
KOKKOS_FORCEINLINE_FUNCTION int gtsv_periodic(const Threads& threads, const LowerView& dl, const MainView& d,
                                              const UpperView& du, const BView& B, const WorkView& work,
                                              const PivotView& ipiv) {
  using T = ScalarOf<BView>;
  const small::Diagonals<const T> a{input_vector<T>(dl), input_vector<T>(d), input_vector<T>(du), {}};
  const auto b = output<T, 1>(B), ab = output<T, 2>(work);
  const auto shape = small::folded_shape();
  const Index n = a.d.rows;
  if (a.dl.rows < n || a.du.rows < n || b.rows != n || ab.cols != n ||
      !holds_band(shape.lower, shape.upper, ab, pivots(ipiv)))
    return wrong_extents;
  threads.barrier();
  threads.each(0, small::cols(ab), [&](int j) { small::fold_column(a, ab, j); });
  const int info = in_kernel::gbtrf(threads, shape.lower, shape.upper, work, ipiv);
  if (info == 0) solve_band(threads, shape, Op::NoTrans, ab.as_input(), pivots(ipiv).as_input(), {b, true});
  return info;
}

template <class Threads, class BandView>
KOKKOS_FORCEINLINE_FUNCTION int pbtrf(const Threads& threads, Uplo uplo, const BandView& AB) {
  const auto ab = output<ScalarOf<BandView>, 2>(AB);
  if (uplo == Uplo::General || ab.rows < 1) return wrong_extents;
  const auto shape = small::BandShape::hermitian(uplo, ab.rows);
  threads.barrier();
  return small::band_cholesky(threads, shape, shape.matrix(ab, ab.cols), small::cols(ab));
}

template <class Threads, class BandView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pbtrs(const Threads& threads, Uplo uplo, const BandView& AB, const BView& B) {
  using T = ScalarOf<BView>;
  const auto ab = input<T, 2>(AB);
  const auto b = output<T, 1>(B);
  if (uplo == Uplo::General || ab.rows < 1 || b.rows != ab.cols) return wrong_extents;
  const auto shape = small::BandShape::hermitian(uplo, ab.rows);
  threads.barrier();
  for (int turn = 0; turn < 2; ++turn)
    small::BandSweep::of_cholesky(shape, turn == 1)
        .in_place(threads, shape.matrix(ab, ab.cols), {}, small::Sides<T>{b});
  return 0;
}

template <class Threads, class BandView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int pbsv(const Threads& threads, Uplo uplo, const BandView& AB, const BView& B) {
  if (describe(B).rows != describe(AB).cols) return wrong_extents;
  const int info = in_kernel::pbtrf(threads, uplo, AB);
  return info != 0 ? info : in_kernel::pbtrs(threads, uplo, AB, B);
}

}  // namespace gabbro::detail::in_kernel
