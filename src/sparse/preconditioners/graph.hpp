// The analysis of a sparse triangle, on the host.
#pragma once

#include <gabbro/types.hpp>
#include <vector>

namespace gabbro::detail {

/// Compressed rows without values, each in order of column.
struct Graph {
  std::vector<Index> offsets{0};
  std::vector<int> columns;

  int rows() const { return static_cast<int>(offsets.size() - 1); }
  void end_row() { offsets.push_back(static_cast<Index>(columns.size())); }
};

/// The rows of a triangle of A by levels (Anderson and Saad, 1989), as the `columns` of each row of the
/// result. A row needs only those of earlier levels.
Graph levels_of(const Graph& a, Uplo uplo);

/// A triangle without its diagonal, with its rows in an order in which they can be solved for.
struct OrderedTriangle {
  Graph rows;
  std::vector<int> order;       ///< the row of A at each position
  std::vector<Index> sources;   ///< the place in A of each row's first entry
  std::vector<Index> pivots;    ///< that of its diagonal entry, or -1
  std::vector<Index> levels{};  ///< the position at which each starts, and the end
};
/// If it goes `by_levels`, the columns are positions too. Otherwise the rows are only forwards or backwards.
OrderedTriangle ordered_triangle(const Graph& a, Uplo uplo, bool by_levels);

}  // namespace gabbro::detail
