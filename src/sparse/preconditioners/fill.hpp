// The symbolic part of an incomplete factorization, on the host.
#pragma once

#include <sparse/preconditioners/graph.hpp>

namespace gabbro::detail {

/// Both have the whole diagonal, last in a row of L and first in one of U.
struct Fill {
  Graph lower, upper;
};
Fill fill_of(const Graph& a, int level);

}  // namespace gabbro::detail
