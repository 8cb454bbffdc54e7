// LAPACK's storage of a Bunch-Kaufman factorization, seen as that of a lower triangle.
#pragma once

#include <backend.hpp>
#include <gabbro/detail/source.hpp>
#include <kernels/cyclic.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// An upper triangle is factored from its far end, and read backwards it is a lower one.
template <class T>
Matrix<T> forwards(Uplo uplo, const Matrix<T>& a) {
  return uplo == Uplo::Lower ? a : a.rows_reversed().cols_reversed();
}

/// Turns a row of that lower triangle, counted from 0, into LAPACK's number for it, and back.
struct Numbering {
  bool is_reversed;
  Index order;

  KOKKOS_FORCEINLINE_FUNCTION int number(Index row) const {
    return static_cast<int>(is_reversed ? order - row : row + 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION Index row(Index number) const {
    return is_reversed ? order - number : number - 1;
  }
};

/// Solves (x, y) D = (u, v) for a block D of order 2, whose element under the diagonal is its largest but for
/// the second on it. Dividing by that element first keeps the determinant in range.
template <class T>
class BlockOfTwo {
 public:
  GABBRO_KERNEL BlockOfTwo(bool is_hermitian, const T& d11, const T& d21, const T& d22)
      : by_lower_(quick_divisor(d21)),
        by_upper_(quick_divisor(conjugate_if(is_hermitian, d21))),
        first_(by_upper_(d11)),
        second_(by_lower_(d22)),
        by_rest_(quick_divisor(is_hermitian ? T(real_part(first_ * second_) - 1) : first_ * second_ - T(1))) {
  }

  GABBRO_KERNEL T x(const T& u, const T& v) const { return by_upper_(by_rest_(second_ * u - v)); }
  GABBRO_KERNEL T y(const T& u, const T& v) const { return by_lower_(by_rest_(first_ * v - u)); }

 private:
  Divisor<T> by_lower_, by_upper_;
  T first_, second_;
  Divisor<T> by_rest_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
