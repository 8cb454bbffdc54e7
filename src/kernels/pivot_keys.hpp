// Candidates for a pivot as integers, which lanes compare faster than they would the scalars.
#pragma once

#include <cstring>
#include <kernels/cyclic.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline constexpr unsigned last_row = 1023;

/// The bits of what LAPACK compares in its search for a pivot, from the top of 64 on. The first is arbitrary.
template <class T>
GABBRO_KERNEL std::uint64_t size_bits(const T& x) {
  const Real<T> size = is_complex<T> ? pivot_size(x) : real_part(x);
  std::conditional_t<sizeof(size) == 8, std::uint64_t, unsigned> bits;
  memcpy(&bits, &size, sizeof(size));
  return std::uint64_t{bits} << (64 - 8 * sizeof(size));
}
template <class T>
GABBRO_KERNEL unsigned leading_bits(const T& x) {
  return static_cast<unsigned>(size_bits(x) >> 32);
}

/// A candidate for a pivot as one number, so that the best is the largest: its size, and in the last ten bits
/// its row. In double, sizes that differ only in the last eleven bits may tie, but never with zero. The first
/// row wins a tie, and a NaN beats everything.
template <class T>
GABBRO_KERNEL std::uint64_t pivot_key(const T& x, int row) {
  const unsigned high = leading_bits(x) | 1U << 31;  // so that even a zero beats a row that is no candidate
  const auto low = static_cast<unsigned>(size_bits(x));
  return std::uint64_t{high} << 32 |
         ((low | ((low & last_row) + last_row) | last_row) ^ static_cast<unsigned>(row));
}

/// Whether the plain formula for the reciprocal is safe for a number with these leading bits, the first a 0.
template <class T>
GABBRO_KERNEL bool is_ordinary_size(unsigned bits) {
  using Limits = std::numeric_limits<Real<T>>;
  constexpr unsigned bias = Limits::max_exponent - 1, shift = Limits::digits - 1 - (8 * sizeof(Real<T>) - 32);
  constexpr unsigned reach = (bias - Limits::digits) / (is_complex<T> ? 2 : 1) - 1;
  return bits - ((bias - reach) << shift) < 2 * reach << shift;
}
template <class T>
GABBRO_KERNEL bool is_ordinary_key(std::uint64_t key) {
  return is_ordinary_size<T>(static_cast<unsigned>(key >> 32) - (1U << 31));
}

/// The least info that is not 0 in a group of lanes, if there is one.
template <int Lanes>
GABBRO_KERNEL int first_failure(int lane, int info) {
  const std::uint64_t own = 0U - static_cast<unsigned>(info);
  return static_cast<int>(0U - static_cast<unsigned>(backend::largest_among<Lanes>(own, lane)));
}

/// As many neighbouring elements of a row as one access of scratch moves.
template <class T>
struct alignas(16) RowPart {
  static constexpr int size = 16 / sizeof(T);
  T elements[size];

  GABBRO_KERNEL static RowPart at(const T* row, int c) {
    RowPart part;
    GABBRO_UNROLL
    for (int e = 0; e < size; ++e) part.elements[e] = row[c * size + e];
    return part;
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
