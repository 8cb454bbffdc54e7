#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// geqrf of the columns k of A, from the diagonal down. The ranks that hold them get the T of their block,
/// with tau as one more column, in a dense matrix. The others get a buffer for that.
template <class T>
Each<Matrix<T>> qr_panel(RankGrid& grid, const Cyclic<T>& a, Range k);

template <class T>
Needs qr_panel_needs(const Cyclic<T>& a);

}  // namespace gabbro::detail::GABBRO_BACKEND
