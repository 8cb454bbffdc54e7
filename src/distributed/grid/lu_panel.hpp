#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Factors the columns k of A from the diagonal down, with partial pivoting, and swaps rows within those
/// only. The ranks that hold them get the pivots, which count from the panel's first row. The others get a
/// buffer.
template <class T>
Each<Matrix<int>> lu_panel(RankGrid& grid, const Cyclic<T>& a, Range k);

template <class T>
Needs lu_panel_needs(const Cyclic<T>& a);

}  // namespace gabbro::detail::GABBRO_BACKEND
