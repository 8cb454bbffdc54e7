// The working copies of the in-kernel routines that iterate or reflect, and their scaling.
#pragma once

#include <gabbro/detail/small.hpp>

namespace gabbro::detail::small {

template <class R>
inline constexpr R roundoff = std::numeric_limits<R>::epsilon() / 2;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Real<T> abs_squared(const T& x) {
  return is_complex<T> ? denominator(x) : real_part(x) * real_part(x);
}

/// The loops of one of these threads, on its own.
template <class Threads>
KOKKOS_FORCEINLINE_FUNCTION auto alone([[maybe_unused]] const Threads& threads) {
  if constexpr (Threads::is_team) {
    return Solo<0>();
  } else {
    return threads;
  }
}

/// Whether something holds for any of the threads.
template <class Threads>
KOKKOS_FORCEINLINE_FUNCTION bool any([[maybe_unused]] const Threads& threads, bool holds) {
  int count = holds ? 1 : 0;
  if constexpr (Threads::is_team) {
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorRange(threads.member, threads.size),
        [&](int /*rank*/, int& so_far) { so_far += holds ? 1 : 0; }, count);
  }
  return count > 0;
}

/// A(i, j) := f(i, j) in one part of A, and then a barrier.
template <class Threads, class T, class F>
KOKKOS_FORCEINLINE_FUNCTION void assign(const Threads& threads, const Matrix<T>& a, const F& f,
                                        Part part = {}) {
  threads.each(0, rows(a), [&](int i) {
    threads.steps(0, cols(a), [&](int j) {
      if (part.has(i, j)) a(i, j) = f(i, j);
    });
  });
  threads.barrier();
}

/// Where a matrix is worked on: in its own place, or in registers if the loops are unrolled.
template <class Threads, class T, bool = Threads::is_unrolled>
class Working {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Working(const Matrix<T>& home) : home_(home) {}
  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> matrix() const { return home_; }
  KOKKOS_FORCEINLINE_FUNCTION void write() const {}

 private:
  Matrix<T> home_;
};

template <int Most, class T>
class Working<Solo<Most>, T, true> {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Working(const Matrix<T>& home) : home_(home) {}
  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> matrix() { return {elements_, home_.rows, home_.cols, 1, Most}; }
  KOKKOS_FORCEINLINE_FUNCTION void write() {
    assign(Solo<Most>(), home_, [&](int i, int j) { return elements_[i + j * Most]; });
  }

 private:
  Matrix<T> home_;
  T elements_[Most * Most] = {};
};

/// The power of two that brings a matrix's largest element to a few hundred. Even in float, the product of
/// two sums of squares then neither overflows nor, unless one is negligible, underflows.
template <class R>
struct Normalizer {
  bool is_finite;
  R factor, inverse;
  R size;  ///< of the largest element, once it is scaled

  /// Each thread finds it for itself. It ends with a barrier.
  template <class Threads, class F>
  KOKKOS_FORCEINLINE_FUNCTION static Normalizer of(const Threads& threads, int m, int n, const F& element,
                                                   Part part = {}) {
    R largest = 0, zero = 0;  // The latter becomes NaN at an Inf or a NaN.
    threads.steps(0, n, [&](int j) {
      threads.steps(0, m, [&](int i) {
        if (!part.has(i, j)) return;
        const R halved = pivot_size(R(0.5) * element(i, j));
        largest = max(largest, halved), zero += 0 * halved;
      });
    });
    threads.barrier();
    int exponent = 0;
    std::frexp(largest, &exponent);
    exponent = max(exponent - 8, 2 - max_exponent);
    const R factor = std::ldexp(R(1), -exponent);
    return {zero == 0, factor, std::ldexp(R(1), exponent), largest * factor * 2};
  }
  template <class Threads, class T>
  KOKKOS_FORCEINLINE_FUNCTION static Normalizer of(const Threads& threads, const Matrix<T>& a) {
    return of(threads, rows(a), cols(a), [&](int i, int j) { return a(i, j); });
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& x) const {
    return x * factor;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T undo(const T& x) const {
    return x * inverse;
  }

 private:
  static constexpr int max_exponent = std::numeric_limits<R>::max_exponent;
};

}  // namespace gabbro::detail::small
