// Which pivots are valid, and what a result becomes if one is not.
#pragma once

#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail {

/// The rows that step k may swap with. getrf never goes back above row k, so its last pivot in a square
/// matrix is n. That tells its pivots from any that count from 0, even if none of those is 0.
enum class PivotRange { FromDiagonal, AnyRow };

/// The step k is counted from 0, and the pivot from 1.
KOKKOS_FORCEINLINE_FUNCTION bool is_pivot(int pivot, int k, Index rows,
                                          PivotRange range = PivotRange::FromDiagonal) {
  return pivot > (range == PivotRange::AnyRow ? 0 : k) && pivot <= rows;
}

template <class R>
inline constexpr R quiet_nan = std::numeric_limits<R>::quiet_NaN();

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T not_a_number() {
  const Real<T> part = quiet_nan<Real<T>>;
  if constexpr (is_complex<T>) {
    return T(part, part);
  } else {
    return part;
  }
}

/// The share of one of `threads` threads.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void fill_with_nan(const Matrix<T>& a, int rank = 0, int threads = 1) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = rank; i < a.rows; i += threads) a(i, j) = not_a_number<T>();
  }
}

}  // namespace gabbro::detail
