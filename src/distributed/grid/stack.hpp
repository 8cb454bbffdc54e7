// Factoring a panel on one rank of the grid column that holds it.
#pragma once

#include <distributed/grid/copies.hpp>
#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// How the rows of the ranks along an axis are stacked into one matrix.
struct Stack {
  std::vector<std::vector<Run>> runs;  ///< from each rank's rows to the stack's
  std::vector<Index> heights;
  Index height = 0;

  explicit Stack(const CyclicAxis& axis) : runs(axis.ranks), heights(axis.ranks) {}

  /// Puts the next rows of a rank under those that there are.
  void add(int coordinate, Index count) {
    if (count > 0) runs[coordinate].push_back({heights[coordinate], height, count});
    heights[coordinate] += count, height += count;
  }
};

/// The rank that factors the panel k of A. All take turns, and so receive equally much.
template <class T>
int stack_root(const Cyclic<T>& a, Range k) {
  return static_cast<int>(k.begin / a.cols.block / a.cols.ranks % a.rows.ranks);
}

/// Gathers the pieces of the ranks that hold A's columns k, calls factor(root, stack), and gives each its
/// rows back. They also get the root's `results`, which are dense.
template <class T>
void factor_stacked(RankGrid& grid, const Cyclic<T>& a, Range k, const Stack& stack,
                    const Each<Matrix<T>>& pieces, const Each<Bytes>& results,
                    const std::function<void(Rank&, const Matrix<T>&)>& factor);

/// What that takes of an arena for a stack of up to this height.
template <class T>
Index stack_bytes(const CyclicAxis& axis, Index height, Index width) {
  return axis.ranks == 1 ? 0 : 2 * Arena::bytes_for<T>(height, width) + axis.ranks * Arena::alignment;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
