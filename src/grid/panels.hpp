// Bringing a panel of a dealt matrix to the places that need it.
#pragma once

#include <grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A block of A whose columns lie in one of its blocks. Each place gets the rows that it holds of A.
template <class T>
Each<Matrix<const T>> spread(PlaceGrid& grid, const Cyclic<const T>& a, Range rows, Range cols);

/// From such a panel of A, each place gets the rows whose numbers it holds along another axis.
template <class T>
Each<Matrix<const T>> realign(PlaceGrid& grid, const Cyclic<const T>& a, const Each<Matrix<const T>>& panel,
                              Range rows, const Dealing& wanted);

inline bool are_aligned(const Dealing& x, const Dealing& y) {
  return (x.places == 1 && y.places == 1) ||
         (x.dimension == y.dimension && x.block == y.block && x.source == y.source);
}

/// What both take of an arena, at most.
template <class T>
Index panel_bytes(const Dealing& rows, const Dealing& cols, const Dealing& wanted) {
  const Index width = least(cols.block, cols.extent);
  const auto bytes = [&](Index height) { return Arena::bytes_for<T>(height, width); };
  const Index spreading = cols.places == 1 ? 0 : bytes(rows.held(rows.source));
  if (are_aligned(rows, wanted)) return spreading;
  const Index most_wanted = wanted.held(wanted.source);
  const Index pieces = bytes(rows.dimension == wanted.dimension ? rows.extent : most_wanted) +
                       rows.places * (bytes(4) + Arena::alignment);
  return spreading + pieces + bytes(most_wanted);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
