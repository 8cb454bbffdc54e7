// The row swaps of a distributed matrix. The hosts know the pivots, and so each row travels once, straight to
// where all the swaps would leave it.
#pragma once

#include <distributed/grid/copies.hpp>
#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

struct Move {
  Index from, to;
};

/// Rows that take each other's places, as lists on the devices. They last as long as their arena does.
template <class T>
class RowMoves {
 public:
  RowMoves(RankGrid& grid, const CyclicAxis& axis, const std::vector<Move>& moves,
           Arena Rank::*arena = &Rank::arena);

  /// In some columns of each rank. The ranks along the axis must have equally many.
  void apply(const Each<Matrix<T>>& columns) const;

  /// Of an arena, where a rank holds up to this many of the rows: for the lists, and for `apply`.
  static Index list_bytes(Index rows) { return 2 * Groups::bytes_for(rows); }
  static Index buffer_bytes(const CyclicAxis& axis, Index rows, Index cols) {
    return min(axis.ranks, 2) * (Arena::column_bytes<T>(rows * cols) + axis.ranks * Arena::alignment);
  }

 private:
  RankGrid& grid_;
  CyclicAxis axis_;
  Each<Groups> leaving_, arriving_;  ///< by the rank at the other end
};

/// The swaps of one panel, in the columns to its right. The pivots' rows go to every rank of a grid column,
/// which needs them all for the update, and the rows that they displace go where they were.
template <class T>
class PanelSwaps {
 public:
  /// The pivots are rows of the matrix, counted from 0.
  PanelSwaps(RankGrid& grid, const CyclicAxis& axis, Range k, const std::vector<int>& pivots);

  /// Returns the pivots' rows. The rows k of A are left for the caller to overwrite.
  Each<Matrix<T>> apply(const Cyclic<T>& a, Range cols) const;

  /// Of an arena, for a panel of this width and so many columns of a rank, in up to two calls of `apply`.
  static Index bytes_for(const CyclicAxis& axis, Index width, Index cols) {
    const Index pieces = axis.ranks == 1 ? 0 : Arena::column_bytes<T>(width * cols);
    const Index buffers =
        Arena::bytes_for<T>(width, cols + 8) + pieces + RowMoves<T>::buffer_bytes(axis, width, cols);
    return 2 * RowMoves<T>::list_bytes(width) + buffers + 8 * axis.ranks * Arena::alignment;
  }

 private:
  struct Outcome;
  PanelSwaps(RankGrid& grid, const CyclicAxis& axis, const Outcome& outcome);

  RankGrid& grid_;
  CyclicAxis axis_;
  Index count_;
  RowMoves<T> displaced_;
  Each<Groups> sources_, places_;  ///< of the pivots' rows, by the rank that holds them
};

/// Makes in each panel of L the swaps of the later panels. It waits.
template <class T>
void swap_rows_of_l(RankGrid& grid, const Cyclic<T>& a, const std::vector<int>& pivots);

/// laswp with all the pivots, or its inverse. It waits.
template <class T>
void swap_rows(RankGrid& grid, const Cyclic<T>& b, const std::vector<int>& pivots, bool undoes);

/// For either of those, if panels have up to this width.
template <class T>
Needs swap_needs(const Cyclic<T>& a, Index width) {
  const Index lists = RowMoves<T>::list_bytes(a.rows.most_held());
  return {0, lists + RowMoves<T>::buffer_bytes(a.rows, a.rows.most_held(), width), lists};
}

/// The columns of a rank's B that swap_rows takes at a time.
inline Index swapped_width(const CyclicAxis& cols) {
  return min(cols.most_held(), max<Index>(cols.block, 64));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
