// The checks of the in-kernel eigensolver, SVD and least squares.
#pragma once

#include <gabbro/detail/in_kernel.hpp>
#include <gabbro/detail/small_qr.hpp>

namespace gabbro::detail::in_kernel {

/// Calls f(threads). One thread takes a matrix of up to 3 x 3 into registers, even if its extents are
/// dynamic.
template <class Threads, class T, class F>
KOKKOS_FORCEINLINE_FUNCTION int unrolled_if_tiny(const Threads& threads, [[maybe_unused]] const Matrix<T>& a,
                                                 const F& f) {
  if constexpr (!Threads::is_team && !Threads::is_unrolled) {
    if (a.rows <= 3 && a.cols <= 3) return f(Solo<3>());
  }
  threads.barrier();
  return f(threads);
}

template <class Threads, class AView, class ValueView>
KOKKOS_FORCEINLINE_FUNCTION int heevd(const Threads& threads, Job job, Uplo uplo, const AView& A,
                                      const ValueView& w) {
  using T = ScalarOf<AView>;
  const auto a = output<T, 2>(A);
  const auto values = output_vector<Real<T>>(w);
  if (uplo == Uplo::General || a.rows != a.cols || values.rows < a.rows) return wrong_extents;
  return unrolled_if_tiny(threads, a, [&](const auto& own) {
    return small::hermitian_eigenpairs(own, job == Job::Vectors, uplo, a, values.first_rows(a.rows));
  });
}

/// A = U diag(s) W^T, so transposing a wide A trades U and W.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int svd(const Threads& threads, const Matrix<T>& a, const Matrix<Real<T>>& s,
                                    const Matrix<T>& u, const Matrix<T>& w) {
  const Index count = min(a.rows, a.cols);
  const auto fits = [&](const Matrix<T>& x, Index rows) {
    return x.empty() || (x.rows == rows && (x.cols == count || x.cols == rows));
  };
  if (s.rows < count || !fits(u, a.rows) || !fits(w, a.cols)) return wrong_extents;
  const bool is_wide = a.rows < a.cols;
  const auto left = is_wide ? w : u, right = is_wide ? u : w;
  return unrolled_if_tiny(threads, a, [&](const auto& own) {
    return small::svd(own, is_wide ? a.transposed() : a, s.first_rows(count), left,
                      right.first_rows(right.empty() ? 0 : count).first_cols(count));
  });
}

template <class Threads, class AView, class ValueView, class UView, class VView>
KOKKOS_FORCEINLINE_FUNCTION int gesvd(const Threads& threads, const AView& A, const ValueView& s,
                                      const UView& U, const VView& VH) {
  using T = ScalarOf<AView>;
  return in_kernel::svd(threads, output<T, 2>(A), output_vector<Real<T>>(s), output<T, 2>(U),
                        output<T, 2>(VH).transposed());
}

template <class Threads, class AView, class ValueView>
KOKKOS_FORCEINLINE_FUNCTION int gesvd(const Threads& threads, const AView& A, const ValueView& s) {
  using T = ScalarOf<AView>;
  return in_kernel::svd(threads, output<T, 2>(A), output_vector<Real<T>>(s), Matrix<T>(), Matrix<T>());
}

template <class Thread, class FView, class RView, class SView>
KOKKOS_FORCEINLINE_FUNCTION int polar(const Thread& thread, const FView& F, const RView& R, const SView& S) {
  using T = ScalarOf<RView>;
  const auto f = input<T, 2>(F);
  const auto r = output<T, 2>(R), s = output<T, 2>(S);
  if (!is_system(f, r) || !is_system(r, s) || !is_system(s, f)) return wrong_extents;
  const auto like_f = [&](const Matrix<T>& x) { return x.first_rows(f.rows).first_cols(f.rows); };
  return unrolled_if_tiny(thread, f,
                          [&](const auto& own) { return small::polar(own, f, like_f(r), like_f(s)); });
}

template <class Threads, class AView, class TauView>
KOKKOS_FORCEINLINE_FUNCTION int geqrf(const Threads& threads, const AView& A, const TauView& tau) {
  using T = ScalarOf<AView>;
  const auto a = output<T, 2>(A), taus = output_vector<T>(tau);
  if (taus.rows < min(a.rows, a.cols)) return wrong_extents;
  threads.barrier();
  small::qr(threads, a, taus);
  return 0;
}

template <class Threads, class AView, class BView>
KOKKOS_FORCEINLINE_FUNCTION int gels(const Threads& threads, Op op, const AView& A, const BView& B) {
  using T = ScalarOf<AView>;
  const auto a = output<T, 2>(A), b = output<T, 1>(B);
  if (b.rows != max(a.rows, a.cols)) return wrong_extents;
  threads.barrier();
  return small::least_squares(threads, a.with(op), b);
}

template <class Threads, class AView, class BView, class ValueView>
KOKKOS_FORCEINLINE_FUNCTION Ranked gelsd(const Threads& threads, const AView& A, const BView& B,
                                         const ValueView& s, double rcond) {
  using T = ScalarOf<AView>;
  using R = Real<T>;
  const auto a = output<T, 2>(A), b = output<T, 1>(B);
  const auto values = output_vector<R>(s);
  const Index count = min(a.rows, a.cols);
  if (b.rows != max(a.rows, a.cols) || values.rows < count) return {0, wrong_extents};
  threads.barrier();
  const R share = rcond >= 0 ? static_cast<R>(rcond) : static_cast<R>(b.rows) * 2 * small::roundoff<R>;
  return small::truncated_least_squares(threads, a, b, values.first_rows(count), share);
}

}  // namespace gabbro::detail::in_kernel
