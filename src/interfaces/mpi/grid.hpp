// A C caller's grid, and the boundary at which its ranks share a failure.
#pragma once

#include <gabbro_mpi.h>

#include <gabbro/mpi/grid.hpp>
#include <interfaces/c/queue.hpp>

struct gabbro_grid_state {  // NOLINT(readability-identifier-naming): C's name
  gabbro::mpi::Grid grid;
};

namespace gabbro::c {

const mpi::Grid& grid_of(const char* name, gabbro_grid grid);

/// guard, for work that makes one call of gabbro::mpi. If it throws on this rank before that, as for a wrong
/// letter, the other ranks hear of it where they compare their arguments.
gabbro_status guard_together(const char* routine, gabbro_grid grid,
                             const std::function<void()>& work) noexcept;

/// Calls work(exec, the grid) behind that.
template <class Work>
gabbro_status run(const char* routine, gabbro_queue queue, gabbro_grid grid, const Work& work) {
  const auto visit = [&] {
    check(queue);
    std::visit([&](const auto& exec) { work(exec, grid->grid); }, queue->instance);
  };
  return guard_together(routine, grid, std::cref(visit));
}

}  // namespace gabbro::c
