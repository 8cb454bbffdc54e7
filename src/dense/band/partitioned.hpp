// One long tridiagonal system, split among threads.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <gabbro/detail/small_tridiagonal.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Index partitioned_workspace(Index n, Index columns);

/// Solves for every column of every matrix of B, and makes `status` -1. If A is singular to rounding, it
/// makes `status` 0 instead, and leaves B as it was.
template <class T>
void solve_partitioned(const Context& context, const small::Diagonals<const T>& a, bool is_periodic,
                       const Batch<T>& b, int* status);

}  // namespace gabbro::detail::GABBRO_BACKEND
