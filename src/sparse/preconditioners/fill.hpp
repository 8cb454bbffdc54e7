// The symbolic part of an incomplete factorization, on the host.
#pragma once

#include <cstddef>
#include <vector>

namespace gabbro::detail {

/// Compressed rows without values, each in order of column.
struct Graph {
  std::vector<std::size_t> offsets{0};
  std::vector<int> columns;

  int rows() const { return static_cast<int>(offsets.size() - 1); }
};

/// Both have the whole diagonal, last in a row of L and first in one of U.
struct Fill {
  Graph lower, upper;
};
Fill fill_of(const Graph& a, int level);

/// The rows of L in waves, as the `columns` of each row of the result. A row needs only those of earlier
/// waves.
Graph levels_of(const Graph& lower);

}  // namespace gabbro::detail
