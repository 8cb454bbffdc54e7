// Householder's reflector H = I - tau v v^H, with H^H (alpha, x) = (beta, 0) and v = (1, ...).
//
// A column is scaled by a power of two before its squares and products are summed. That scale is guessed from
// the last column, and the rare sum that it does not suit is taken again.
#pragma once

#include <backend.hpp>
#include <cstring>

namespace gabbro::detail::GABBRO_BACKEND {

/// A power of two that brings the norm of x to a little under 1, so that neither its squares nor its products
/// with other columns overflow or are lost. The norm is known only after the sum, so a scale is a guess, and
/// a sum that it does not suit is taken again. One column's scale seldom fails to suit the next.
template <class R>
class Scale {
 public:
  GABBRO_KERNEL explicit Scale(int exponent = -9) : exponent_(max(min(exponent, bias - 1), 1 - bias)) {}

  /// That of a power of two: the least for a zero, and the greatest for Inf and NaN.
  GABBRO_KERNEL static unsigned biased_exponent(R x) {
    Bits bits;
    memcpy(&bits, &x, sizeof(bits));
    return static_cast<unsigned>(bits << 1 >> (fraction_bits + 1));
  }
  /// For up to 64 numbers, of which this is the largest biased exponent.
  GABBRO_KERNEL static Scale for_largest(unsigned exponent) {
    return Scale(bias - static_cast<int>(exponent) - 4);
  }

  GABBRO_KERNEL R factor() const {
    const Bits bits = static_cast<Bits>(exponent_ + bias) << fraction_bits;
    R value;
    memcpy(&value, &bits, sizeof(value));
    return value;
  }
  GABBRO_KERNEL Scale inverse() const { return Scale(-exponent_); }

  /// Whether this sum of scaled squares will do, or no scale would do better.
  GABBRO_KERNEL bool suits(R squares) const {
    return !(squares < R(0x1p-24) && exponent_ < bias - 1) && !(squares > 1 && exponent_ > 1 - bias);
  }
  /// The next guess, for the same column if this did not suit it.
  GABBRO_KERNEL Scale after(R squares) const {
    if (!is_ordinary(squares) && suits(squares)) return Scale();
    return Scale(exponent_ + (bias - static_cast<int>(biased_exponent(squares))) / 2 - 5);
  }

 private:
  using Bits = std::conditional_t<sizeof(R) == 8, std::uint64_t, std::uint32_t>;
  static constexpr int bias = std::numeric_limits<R>::max_exponent - 1;
  static constexpr int fraction_bits = std::numeric_limits<R>::digits - 1;
  int exponent_;
};

template <class T>
GABBRO_KERNEL T conjugate(const T& x) {
  return conjugate_if(true, x);
}

template <class T>
GABBRO_KERNEL Real<T> squared(const T& x) {
  return is_complex<T> ? denominator(x) : real_part(x) * real_part(x);
}

template <class T>
GABBRO_KERNEL Real<T> imaginary_part([[maybe_unused]] const T& x) {
  if constexpr (is_complex<T>) {
    return x.imag();
  } else {
    return 0;
  }
}

template <class T>
GABBRO_KERNEL Real<T> largest_part(const T& x) {
  return max(std::fabs(real_part(x)), std::fabs(imaginary_part(x)));
}

/// LAPACK's larfg, which every thread works out for itself.
template <class T>
class Reflector {
  using R = Real<T>;

 public:
  R beta = 0;
  T tau = T(0);

  Reflector() = default;
  /// `squares` is the sum of those of x, at a scale that suits it.
  GABBRO_KERNEL Reflector(const T& alpha, R squares, const Scale<R>& given) : beta(real_part(alpha)) {
    if (squares == 0 && imaginary_part(alpha) == 0) return;
    Scale<R> scale = given;
    if (largest_part(alpha) * given.factor() > R(0x1p40))
      scale = Scale<R>::for_largest(Scale<R>::biased_exponent(largest_part(alpha)));
    factor_ = scale.factor(), shrink_ = factor_ * given.inverse().factor();
    const T a = alpha * factor_;
    const R b = -std::copysign(std::sqrt(squared(a) + squares * shrink_ * shrink_), real_part(a));
    beta = b * scale.inverse().factor();
    tau = (b - a) * backend::reciprocal(b);
    inverse_ = is_complex<T> ? conjugate(a - b) * backend::reciprocal(squared(a - b))
                             : T(backend::reciprocal(real_part(a - b)));
  }

  /// The element of v that takes the place of one of x.
  GABBRO_KERNEL T element(const T& x) const { return x * factor_ * inverse_; }

  /// v^H c for a column c = (top, rest), given the scaled x^H times its rest.
  GABBRO_KERNEL T product(const T& top, const T& dot) const {
    return top + conjugate(inverse_) * (dot * shrink_);
  }

 private:
  R factor_ = 0, shrink_ = 0;
  T inverse_ = T(0);
};

}  // namespace gabbro::detail::GABBRO_BACKEND
