// The order of tiles within one launch.
//
// A team draws a ticket, which names its tile, and tickets are numbered so that a tile depends only on
// earlier ones. Every earlier ticket is held by a team that has already started, so waiting cannot
// deadlock however few teams are resident, and a single host thread never waits at all.
//
// A team keeps its tile in its accumulator, adds the updates from the left as other teams publish them, and
// finishes it in strips, publishing each. Sums are always taken in the same order, whatever the timing.
#pragma once

#include <climits>
#include <kernels/tile.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class Shape>
GABBRO_KERNEL int draw_ticket(Tile<Shape>& tile, int* counter) {
  if (tile.rank == 0) tile.scratch.ticket = Kokkos::atomic_fetch_add(counter, 1);
  tile.barrier();
  return tile.scratch.ticket;
}

/// Counts the columns that are finished in one row of tiles, from column `origin` on.
/// Without a counter, everything is finished and nobody is waiting.
struct Progress {
  int* counter = nullptr;
  int origin = 0;

  GABBRO_KERNEL Progress from(Index column) const { return {counter, origin + static_cast<int>(column)}; }
};

/// Tells other teams that `columns` are finished. A barrier must come between their writes and this.
template <class Shape>
GABBRO_KERNEL void publish(const Tile<Shape>& tile, const Progress& progress, int columns) {
  if (progress.counter != nullptr && tile.rank_from_end() == 0) {
    backend::store_release(progress.counter, progress.origin + columns);
  }
}

/// Waits until both rows have finished `columns`, and returns how many both have by then.
/// A barrier must come between two waits.
template <class Shape>
GABBRO_KERNEL int wait_for(Tile<Shape>& tile, const Progress& first, const Progress& second, int columns) {
  for_each_index<Shape::threads>(tile.rank, 0, 2, [&](int watcher) {
    const int* counter = watcher == 0 ? first.counter : second.counter;
    const int origin = watcher == 0 ? first.origin : second.origin;
    int finished = INT_MAX;
    while (counter != nullptr && (finished = backend::load_acquire(counter) - origin) < columns)
      backend::pause();
    tile.scratch.progress[watcher] = finished;
  });
  tile.barrier();
  return min(tile.scratch.progress[0], tile.scratch.progress[1]);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
