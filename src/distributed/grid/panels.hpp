// Bringing a panel of a distributed matrix to the ranks that need it.
#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A block of A whose columns lie in one of its blocks. Each rank gets the rows that it holds of A.
template <class T>
Each<Matrix<const T>> spread(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols);

/// From such a panel of A, each rank gets the rows whose numbers it holds along another axis.
template <class T>
Each<Matrix<const T>> realign(RankGrid& grid, const Cyclic<const T>& a, const Each<Matrix<const T>>& panel,
                              Range rows, const CyclicAxis& wanted);

/// The rows of a block of A, each at the ranks that hold the same number along another axis.
template <class T>
Each<Matrix<const T>> bring(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols,
                            const CyclicAxis& wanted) {
  return realign(grid, a, spread(grid, a, rows, cols), rows, wanted);
}

/// A buffer for some rows of a panel of A, read as A's are.
template <class T, class Value = std::remove_const_t<T>>
Matrix<Value> take_rows(Arena& arena, const Cyclic<T>& a, Index rows, Index cols) {
  auto buffer = arena.matrix<Value>(rows, cols, a.by_columns);
  buffer.conjugated = a.parts[0].conjugated;
  return buffer;
}

/// A message is one run of bytes, so its root clears the padding between the columns or rows of the buffer.
template <class T>
Message message_of(Rank& rank, const CyclicAxis& axis, int root, const Matrix<T>& buffer) {
  if (axis.ranks > 1 && rank.along(axis) == root && !buffer.empty()) {
    const auto lines = buffer.by_columns() ? buffer : buffer.transposed();
    const Matrix<T> padding{lines.data + lines.rows, lines.col_stride - lines.rows, lines.cols - 1, 1,
                            lines.col_stride};
    step::add(rank.device, T(0), padding.as_input(), T(0), padding);
  }
  const Index count = buffer.empty() ? 0 : buffer.address(buffer.rows - 1, buffer.cols - 1) + 1 - buffer.data;
  return {root, Bytes::run(Bytes(buffer).data, count * Index{sizeof(T)})};
}

inline bool are_aligned(const CyclicAxis& x, const CyclicAxis& y) {
  return (x.ranks == 1 && y.ranks == 1) ||
         (x.dimension == y.dimension && x.block == y.block && x.source == y.source);
}

/// What both take of an arena, at most.
template <class T>
Index panel_bytes(const CyclicAxis& rows, const CyclicAxis& cols, const CyclicAxis& wanted) {
  const Index width = min(cols.block, cols.extent);
  const auto bytes = [&](Index height) { return Arena::bytes_for<T>(height, width); };
  const Index spreading = cols.ranks == 1 ? 0 : bytes(rows.held(rows.source));
  if (are_aligned(rows, wanted)) return spreading;
  const Index max_wanted = wanted.held(wanted.source);
  const Index pieces = bytes(rows.dimension == wanted.dimension ? rows.extent : max_wanted) +
                       rows.ranks * (bytes(4) + Arena::alignment);
  return spreading + pieces + bytes(max_wanted);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
