// Sizes that vary, and pivots.
#pragma once

#include "probe.hpp"

namespace gabbro::tester {

using Sizes = Kokkos::View<int*, Exec::memory_space>;
using PivotRows = Kokkos::View<int**, Kokkos::LayoutRight, Exec::memory_space>;

/// Uniform from 1 to `largest`.
Sizes random_sizes(Index count, Index largest);

/// Beyond each matrix's size, on the axes that vary, puts `one` on the diagonal and zeros elsewhere. The
/// padded problem, which the peers and the checks get, then has the same answer.
template <class T>
void pad(const Batch<T>& batch, const Sizes& sizes, bool cols_vary, double one);

/// Pivots that swap nothing, or that swap at random within each matrix's size, if it has one.
PivotRows make_pivots(Index count, Index steps, bool swaps, const Sizes& sizes);

/// The vectors with their entries swapped as the pivots say, or with that undone.
Vectors swapped(const Vectors& x, const PivotRows& pivots, bool undoes = false);

}  // namespace gabbro::tester
