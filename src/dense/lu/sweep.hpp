// On a GPU: a pivoted LU factorization that goes from block to block.
#pragma once

#include <dense/lu/panel.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Whether sweep takes this many rows.
template <class T>
bool can_sweep(const Context& context, Index rows);

/// For a sweep over all columns of A.
template <class T>
Index sweep_workspace(const Matrix<T>& a);

/// Factors the columns from `first` to `last`, below the rows that are finished. Swaps rows within those
/// columns only.
template <class T>
void sweep(const Context& context, const PivotedLu<T>& lu, Index first, Index last);

}  // namespace gabbro::detail::GABBRO_BACKEND
