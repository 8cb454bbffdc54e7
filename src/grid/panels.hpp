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

/// The rows of a block of A, each at the places that hold the same number along another axis.
template <class T>
Each<Matrix<const T>> bring(PlaceGrid& grid, const Cyclic<const T>& a, Range rows, Range cols,
                            const Dealing& wanted) {
  return realign(grid, a, spread(grid, a, rows, cols), rows, wanted);
}

/// Room for some rows of a panel of A, read as A's are.
template <class T, class Value = std::remove_const_t<T>>
Matrix<Value> take_rows(Arena& arena, const Cyclic<T>& a, Index rows, Index cols) {
  auto room = arena.matrix<Value>(rows, cols, a.by_columns);
  room.conjugated = a.parts[0].conjugated;
  return room;
}

/// A message is one run of bytes, so its root clears the padding between the columns or rows of the room.
template <class T>
Message message_of(Place& place, const Dealing& axis, int root, const Matrix<T>& room) {
  if (axis.places > 1 && place.along(axis) == root && !room.empty()) {
    const auto lines = room.by_columns() ? room : room.transposed();
    const Matrix<T> padding{lines.data + lines.rows, lines.col_stride - lines.rows, lines.cols - 1, 1,
                            lines.col_stride};
    step::add(place.station, T(0), padding.as_input(), T(0), padding);
  }
  const Index count = room.empty() ? 0 : room.address(room.rows - 1, room.cols - 1) + 1 - room.data;
  return {root, Bytes::run(Bytes(room).data, count * Index{sizeof(T)})};
}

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
