// The sizes of an operator's rows, by which a stopping test tells a small residual from a hidden one.
#pragma once

#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/arrays.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// y := |A| |x|, or without x the 1-norm of each row. A callable does not show its entries, so its result is
/// estimated from three products with random vectors.
template <class T>
void multiply_magnitudes(const Context& context, const Operator<Exec, T>& a, const T* x, T* y);

/// Waits for the smallest entry of a column of such sizes that is not zero, or for 0 if all are.
template <class T>
double smallest_size(const Context& context, const Matrix<T>& sizes);

/// Waits for the largest.
template <class T>
double largest_size(const Context& context, const Matrix<T>& sizes) {
  return result_of<Real<T>>(context,
                            [&](Real<T>* result) { lange(context, Norm::Max, whole(sizes), result); });
}

/// How many times its bound a size is. Zero is within any bound, and a NaN within none.
KOKKOS_INLINE_FUNCTION double excess_of(double size, double bound) {
  return size == 0 ? 0 : size / bound >= 0 ? size / bound : HUGE_VAL;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
