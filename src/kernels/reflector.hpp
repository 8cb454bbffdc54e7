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
  GABBRO_KERNEL explicit Scale(int exponent = -9) : exponent_(max(min(exponent, highest), lowest)) {}

  /// Grows by one with each power of two, subnormal ones too. It is least for 0, and greatest for Inf and
  /// NaN.
  GABBRO_KERNEL static unsigned magnitude(R x) {
    return biased_exponent(x) > 0 ? biased_exponent(x) + fraction_bits
                                  : biased_exponent(x * power_of_two(fraction_bits));
  }
  /// For up to 64 numbers, of which this is the largest magnitude.
  GABBRO_KERNEL static Scale for_largest(unsigned size) {
    return Scale(bias + fraction_bits - static_cast<int>(size) - 4);
  }

  template <class T>
  GABBRO_KERNEL T operator()(const T& x) const {
    return times_power(x, exponent_);
  }
  GABBRO_KERNEL R undo(R x) const { return times_power(x, -exponent_); }
  /// x times the ratio of this scale to another.
  template <class T>
  GABBRO_KERNEL T over(const Scale& other, const T& x) const {
    return times_power(x, max(min(exponent_ - other.exponent_, 2 * bias), 2 * lowest));
  }

  /// Whether this sum of scaled squares will do, or no scale would do better.
  GABBRO_KERNEL bool suits(R squares) const {
    const R least = exponent_ > near_underflow ? R(0x1p-4) : R(0x1p-24);
    return !(squares < least && exponent_ < highest) && !(squares > 1 && exponent_ > lowest);
  }
  /// The next guess, for the same column if this did not suit it.
  GABBRO_KERNEL Scale after(R squares) const {
    if (!is_ordinary(squares) && suits(squares)) return Scale();
    // This one brings the squares to between 1/4 and 1. Elsewhere there is room left for the next column.
    const int closest = exponent_ + (3 * bias - 1 - static_cast<int>(biased_exponent(squares))) / 2 - bias;
    return Scale(closest > near_underflow ? closest : closest - 4);
  }

 private:
  using Bits = std::conditional_t<sizeof(R) == 8, std::uint64_t, std::uint32_t>;
  static constexpr int bias = std::numeric_limits<R>::max_exponent - 1;
  static constexpr int fraction_bits = std::numeric_limits<R>::digits - 1;
  static constexpr int lowest = 1 - bias, highest = bias - 1 + fraction_bits;
  /// Beyond this, the products with other columns may be subnormal, and each halving would cost them a digit.
  static constexpr int near_underflow = bias - 2 * fraction_bits;

  GABBRO_KERNEL static unsigned biased_exponent(R x) {
    Bits bits;
    memcpy(&bits, &x, sizeof(bits));
    return static_cast<unsigned>(bits << 1 >> (fraction_bits + 1));
  }
  GABBRO_KERNEL static R power_of_two(int exponent) {
    const Bits bits = static_cast<Bits>(exponent + bias) << fraction_bits;
    R value;
    memcpy(&value, &bits, sizeof(value));
    return value;
  }
  /// In two steps, since the power that lifts a subnormal number would itself overflow.
  template <class T>
  GABBRO_KERNEL static T times_power(const T& x, int exponent) {
    return x * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
  }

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
    const bool is_dwarfed = given(largest_part(alpha)) > R(0x1p40);
    scale_ = is_dwarfed ? Scale<R>::for_largest(Scale<R>::magnitude(largest_part(alpha))) : given;
    shrink_ = scale_.over(given, R(1));
    const T a = scale_(alpha);
    const R b = -std::copysign(std::sqrt(squared(a) + squares * shrink_ * shrink_), real_part(a));
    beta = scale_.undo(b);
    tau = (b - a) * backend::reciprocal(b);
    inverse_ = is_complex<T> ? conjugate(a - b) * backend::reciprocal(squared(a - b))
                             : T(backend::reciprocal(real_part(a - b)));
  }

  /// The element of v that takes the place of one of x.
  GABBRO_KERNEL T element(const T& x) const { return scale_(x) * inverse_; }

  /// v^H c for a column c = (top, rest), given the scaled x^H times its rest.
  GABBRO_KERNEL T product(const T& top, const T& dot) const {
    return top + conjugate(inverse_) * (dot * shrink_);
  }

 private:
  Scale<R> scale_;
  R shrink_ = 0;
  T inverse_ = T(0);
};

}  // namespace gabbro::detail::GABBRO_BACKEND
