// Arithmetic that is spelled the same for real and complex scalars.
#pragma once

#include <cmath>
#include <gabbro/detail/matrix.hpp>
#include <limits>

namespace gabbro::detail {

template <class N>
KOKKOS_FORCEINLINE_FUNCTION constexpr N min(N a, N b) {
  return b < a ? b : a;
}
template <class N>
KOKKOS_FORCEINLINE_FUNCTION constexpr N max(N a, N b) {
  return a < b ? b : a;
}
/// How many pieces of `size` cover `n`.
template <class N>
KOKKOS_FORCEINLINE_FUNCTION constexpr N ceil_div(N n, int size) {
  return (n + size - 1) / size;
}
template <class N>
KOKKOS_FORCEINLINE_FUNCTION constexpr N round_up(N n, int size) {
  return ceil_div(n, size) * size;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Real<T> real_part(const T& x) {
  if constexpr (is_complex<T>) {
    return x.real();
  } else {
    return x;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T conjugate_if([[maybe_unused]] bool condition, const T& x) {
  if constexpr (is_complex<T>) {
    return {x.real(), condition ? -x.imag() : x.imag()};
  } else {
    return x;
  }
}

/// |x| for a real x and |x|^2 for a complex one: the real number that dividing by x comes down to.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Real<T> denominator(const T& x) {
  if constexpr (is_complex<T>) {
    return x.real() * x.real() + x.imag() * x.imag();
  } else {
    return std::fabs(x);
  }
}

/// What LAPACK compares when it looks for a pivot.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Real<T> pivot_size(const T& x) {
  if constexpr (is_complex<T>) {
    return std::fabs(x.real()) + std::fabs(x.imag());
  } else {
    return std::fabs(x);
  }
}

/// The range in which a number and its reciprocal are both far from overflow and underflow.
template <class R>
inline constexpr R min_ordinary = std::numeric_limits<R>::min() / std::numeric_limits<R>::epsilon();
template <class R>
inline constexpr R max_ordinary = 1 / min_ordinary<R>;

/// Whether the plain formula for 1 / x is safe.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_ordinary(const T& x) {
  return denominator(x) >= min_ordinary<Real<T>> && denominator(x) <= max_ordinary<Real<T>>;
}

// What a Cholesky factorization does with a pivot, which may fail to be positive.
template <class R>
KOKKOS_FORCEINLINE_FUNCTION bool is_positive(const R& pivot) {
  return pivot > 0;
}
template <class R>
KOKKOS_FORCEINLINE_FUNCTION R positive_or_one(const R& pivot) {
  return pivot > 0 ? pivot : 1;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T root_of_pivot(const T& pivot) {
  return T(real_part(pivot) > 0 ? std::sqrt(real_part(pivot)) : real_part(pivot));
}

/// c += a b, as fused multiply-adds alone.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void multiply_add(T& c, const T& a, const T& b) {
  if constexpr (is_complex<T>) {
    c = T(c.real() + a.real() * b.real() - a.imag() * b.imag(),
          c.imag() + a.real() * b.imag() + a.imag() * b.real());
  } else {
    c += a * b;
  }
}

/// c -= a b.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void multiply_subtract(T& c, const T& a, const T& b) {
  multiply_add(c, T(-a), b);
}

/// A Cell is what one thread computes on at once: a scalar, or on the host a SIMD register of them.
template <class Cell>
inline constexpr int cell_size = 1;
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void load(T& cell, const T* from) {
  cell = *from;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store(const T& cell, T* to) {
  *to = cell;
}

/// alpha x, but exactly x if alpha is 1: a complex product would turn an infinite part into a NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T scaled(const T& alpha, const T& x) {
  return is_complex<T> && alpha == T(1) ? x : alpha * x;
}

/// Divides many numbers by one, with multiplications. A subnormal divisor, whose reciprocal would
/// overflow, is first scaled up, and so is each dividend.
template <class T>
struct alignas(2 * sizeof(Real<T>)) Divisor {
  using R = Real<T>;
  static constexpr R smallest_normal = std::numeric_limits<R>::min(), largest = std::numeric_limits<R>::max();
  static constexpr R boost = 1 / std::numeric_limits<R>::epsilon();

  T reciprocal;
  R scale;

  KOKKOS_FORCEINLINE_FUNCTION static Divisor from_reciprocal(const T& inverse) { return {inverse, 1}; }

  KOKKOS_FORCEINLINE_FUNCTION static Divisor of(const T& d) {
    if constexpr (is_complex<T>) {
      const R size = max(std::fabs(d.real()), std::fabs(d.imag()));
      if (size > largest) return {T(0), 1};  // as for a real Inf
      const auto by_size = Divisor<R>::of(size);
      const R x = by_size(d.real());
      const R y = by_size(d.imag());
      const R shrink = by_size.reciprocal / (x * x + y * y);
      return {T(x * shrink, -y * shrink), by_size.scale};
    } else {
      const R factor = std::fabs(d) < smallest_normal ? boost : R(1);
      return {1 / (d * factor), factor};
    }
  }

  /// An LU factorization leaves the column under a zero pivot as it is.
  KOKKOS_FORCEINLINE_FUNCTION static Divisor of_pivot(const T& d) { return of(d == T(0) ? T(1) : d); }

  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& x) const { return x * scale * reciprocal; }
};

}  // namespace gabbro::detail
