// Bringing a panel of a distributed matrix to the ranks that need it.
#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Some rows of a few columns. Every rank has those of the rows that it holds along an axis.
template <class T>
struct GridPanel {
  CyclicAxis axis;
  Range rows;
  Each<Matrix<T>> parts;
  bool by_columns;  ///< the order of its elements in a message

  const Matrix<T>& at(const Rank& rank) const { return parts[rank.index]; }
  Matrix<T> at(const Rank& rank, Range some) const {
    const Range local = rank.local(axis, some);
    return at(rank).block(local.begin - rank.local(axis, rows).begin, 0, local.size(), at(rank).cols);
  }

  GridPanel<const T> as_input() const {
    GridPanel<const T> result{axis, rows, {}, by_columns};
    for (const auto& part : parts) result.parts.push_back(part.as_input());
    return result;
  }
  GridPanel conjugate() const {
    GridPanel result = *this;
    for (auto& part : result.parts) part = part.conjugate();
    return result;
  }
};

/// Buffers for a block of A whose columns lie in one of its blocks. The ranks that hold those fill theirs.
template <class T>
GridPanel<T> pack(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols);

/// Gives the other ranks along `across` the packed panel at index k of that, and some bytes that go with it.
template <class T>
void broadcast(RankGrid& grid, const GridPanel<T>& panel, const CyclicAxis& across, Index k,
               const Each<Bytes>& attached = {});

/// Both of those. Where A's columns are not distributed, nothing is copied.
template <class T>
GridPanel<const T> spread(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols,
                          const Each<Bytes>& attached = {});

/// From such a panel, each rank gets the rows whose numbers it holds along another axis.
template <class T>
GridPanel<const T> realign(RankGrid& grid, const GridPanel<const T>& panel, const CyclicAxis& wanted);

/// The rows of a block of A, each at the ranks that hold the same number along another axis.
template <class T>
GridPanel<const T> bring(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols,
                         const CyclicAxis& wanted) {
  return realign(grid, spread(grid, a, rows, cols), wanted);
}

/// Every rank gets the rows k of a panel, which lie in one block.
template <class T>
Each<Matrix<const T>> share_rows(RankGrid& grid, const GridPanel<const T>& panel, Range k);

/// A dense matrix with room for sum_along.
template <class T>
Matrix<T> take_terms(Arena& arena, const CyclicAxis& axis, Index rows, Index cols) {
  return {arena.dense<T>(round_up(rows * cols, axis.ranks)).data, rows, cols, 1, rows};
}

/// Gives the ranks along an axis the sum of their terms. Each adds up one slice, in a fixed order.
template <class T>
void sum_along(RankGrid& grid, const CyclicAxis& axis, const Each<Matrix<T>>& terms);

/// A buffer for some rows of a panel, in the order of a message and read as another matrix is.
template <class T, class Value = std::remove_const_t<T>>
Matrix<Value> take_rows(Arena& arena, const Matrix<T>& like, bool by_columns, Index rows, Index cols) {
  auto buffer = arena.matrix<Value>(rows, cols, by_columns);
  buffer.conjugated = like.conjugated;
  return buffer;
}

/// A message is one run of bytes, so its root clears the padding between the columns or rows of the buffer.
template <class T>
Message message_of(Rank& rank, const CyclicAxis& axis, int root, const Matrix<T>& buffer) {
  if (axis.ranks > 1 && rank.along(axis) == root && !buffer.empty()) {
    const auto lines = buffer.by_columns() ? buffer : buffer.transposed();
    step::fill(rank.device, Matrix<T>{lines.data + lines.rows, lines.col_stride - lines.rows, lines.cols - 1,
                                      1, lines.col_stride});
  }
  return {root, bytes_of(buffer)};
}

inline bool are_aligned(const CyclicAxis& x, const CyclicAxis& y) {
  return (x.ranks == 1 && y.ranks == 1) ||
         (x.dimension == y.dimension && x.block == y.block && x.source == y.source && x.offset == y.offset);
}

// What these take of an arena, at most.

template <class T>
Index pack_bytes(const CyclicAxis& rows, Index width) {
  return Arena::bytes_for<T>(rows.most_held(), width);
}
template <class T>
Index spread_bytes(const CyclicAxis& rows, const CyclicAxis& cols) {
  return cols.ranks == 1 ? 0 : pack_bytes<T>(rows, cols.width());
}
template <class T>
Index realign_bytes(const CyclicAxis& rows, Index width, const CyclicAxis& wanted) {
  if (are_aligned(rows, wanted)) return 0;
  const auto bytes = [&](Index height) { return Arena::bytes_for<T>(height, width); };
  const Index pieces = bytes(rows.dimension == wanted.dimension ? rows.extent : wanted.most_held()) +
                       rows.ranks * (bytes(4) + Arena::alignment);
  return pieces + bytes(wanted.most_held());
}
template <class T>
Index bring_bytes(const CyclicAxis& rows, const CyclicAxis& cols, const CyclicAxis& wanted) {
  return spread_bytes<T>(rows, cols) + realign_bytes<T>(rows, cols.width(), wanted);
}
/// Of take_terms and sum_along.
template <class T>
Index sum_bytes(const CyclicAxis& axis, Index count) {
  return (axis.ranks == 1 ? 1 : 2) * Arena::column_bytes<T>(round_up(count, axis.ranks));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
