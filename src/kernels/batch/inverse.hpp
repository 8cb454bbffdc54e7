// Keeping an Inf or NaN in LU factors from the rows of their inverse that do not depend on it.
//
// Solving with the identity multiplies U by that matrix's zeros, which makes a NaN of an Inf or NaN there.
// The second sweep spreads it over the whole row, so any one element tells which rows to solve again.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Solves A^T x = e_j by one thread, without using the zeros of e_j. `pivots` is a row.
template <class T>
GABBRO_KERNEL void solve_for_unit_vector(const Matrix<const T>& lu, const Matrix<const int>& pivots, int j,
                                         const Matrix<T>& x) {
  const auto n = static_cast<int>(lu.rows);
  const auto less_product = [&](T sum, int i, int begin, int end) {
    GABBRO_KEEP_LOOP
    for (int k = begin; k < end; ++k) multiply_subtract(sum, lu(k, i), x(k, 0));
    return sum;
  };
  GABBRO_KEEP_LOOP
  for (int i = 0; i < n; ++i)
    x(i, 0) = i < j ? T(0) : Divisor<T>::of(lu(i, i))(less_product(T(i == j ? 1 : 0), i, j, i));
  GABBRO_KEEP_LOOP
  for (int i = n - 1; i >= 0; --i) x(i, 0) = less_product(x(i, 0), i, i + 1, n);
  GABBRO_KEEP_LOOP
  for (int i = n - 1; i >= 0; --i) {
    const T own = x(i, 0);
    x(i, 0) = x(pivots(0, i) - 1, 0), x(pivots(0, i) - 1, 0) = own;
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
