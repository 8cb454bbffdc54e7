// Which ranks of a BLACS context compute when a matrix is redistributed: one for each GPU.
#pragma once

#include <distributed/mpi/blacs.hpp>

namespace gabbro::drop_in {

struct Workers {
  mpi::Grid grid;  ///< which the other ranks are outside of
  detail::Coordinates shape;
  std::vector<detail::Coordinates> places;  ///< of all the ranks in that grid

  bool are_all() const { return shape[0] * shape[1] == static_cast<int>(places.size()); }

  /// Starts Kokkos on all the ranks, with different GPUs on a node as far as there are any. There are no
  /// workers if one rank cannot.
  static std::optional<Workers> among(const mpi::Grid& all);
};

/// The grid for so many ranks that is nearest to a square, and no taller than wide.
inline detail::Coordinates squarest(int count) {
  int rows = 1;
  for (int p = 2; p * p <= count; ++p) rows = count % p == 0 ? p : rows;
  return {rows, count / rows};
}

}  // namespace gabbro::drop_in
