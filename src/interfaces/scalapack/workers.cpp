#include "workers.hpp"

#include <gabbro/detail/distributed.hpp>
#include <interfaces/drop_in/process.hpp>

namespace gabbro::drop_in {
namespace {

using mpi::check_mpi;

int rank_in(MPI_Comm communicator) {
  int rank = 0;
  return check_mpi(MPI_Comm_rank(communicator, &rank)), rank;
}

/// The ranks of a node count on from the first one's rank in the world. So they differ however the launcher
/// has placed them, and so do those of several small grids side by side.
int turn_on(MPI_Comm node) {
  int first = rank_in(MPI_COMM_WORLD);
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, node));
  return first + rank_in(node);
}

bool is_first_on_its_gpu([[maybe_unused]] MPI_Comm node) {
#if GABBRO_HAS_GPU
  using Gpu = Kokkos::DefaultExecutionSpace;
  int size = 0;
  check_mpi(MPI_Comm_size(node, &size));
  const auto own = detail::device_identity<Gpu>(detail::devices_of(std::vector<Gpu>(1))[0]);
  std::vector<std::array<char, 16>> all(size);
  check_mpi(MPI_Allgather(own.data(), sizeof(own), MPI_CHAR, all.data(), sizeof(own), MPI_CHAR, node));
  return std::find(all.begin(), all.end(), own) - all.begin() == rank_in(node);
#else
  return true;
#endif
}

}  // namespace

std::optional<Workers> Workers::among(const mpi::Grid& all) {
  mpi::Ranks& ranks = all.ranks();
  mpi::Communicator node, working;
  check_mpi(MPI_Comm_split_type(ranks.communicator(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node.handle));
  if (ranks.min(start_kokkos(turn_on(node.handle)) ? 1 : 0) == 0) return {};

  std::vector<char> works(ranks.size());
  works[ranks.number()] = is_first_on_its_gpu(node.handle) ? 1 : 0;
  ranks.merge(works.data(), ranks.size());
  Workers workers{{}, squarest(static_cast<int>(std::count(works.begin(), works.end(), 1))), {}};
  const int cols = workers.shape[1];
  for (int p = 0, number = 0; p < ranks.size(); number += works[p++])
    workers.places.push_back(works[p] != 0 ? detail::Coordinates{number / cols, number % cols}
                                           : detail::Placement::outside);
  check_mpi(MPI_Comm_split(ranks.communicator(), works[ranks.number()] != 0 ? 0 : MPI_UNDEFINED,
                           ranks.number(), &working.handle));
  if (working.handle != MPI_COMM_NULL) workers.grid = mpi::Grid(working.handle, workers.shape[0], cols);
  return workers;
}

}  // namespace gabbro::drop_in
