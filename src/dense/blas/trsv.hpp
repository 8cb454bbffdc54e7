// The triangular solve with one right-hand side, which trsm hands over once it has folded its cases.
#pragma once

#include <kernels/flagged.hpp>
#include <runtime/context.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The integers of workspace that it takes: a ticket, and the solution as the teams pass it on.
template <class T>
Index solve_vector_counters(Index n) {
  return backend::is_gpu ? 2 + n * static_cast<Index>(sizeof(FlaggedValue<T>) / sizeof(int)) : 0;
}

/// x := alpha L^-1 x.
template <class T>
void solve_vector(const Context& context, T alpha, Matrix<const T> l, bool is_unit, Matrix<T> x,
                  const int* skip);

}  // namespace gabbro::detail::GABBRO_BACKEND
