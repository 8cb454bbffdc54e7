// A C caller's queue, and the boundary that no exception crosses.
#pragma once

#include <gabbro.h>

#include <Kokkos_Core.hpp>
#include <functional>
#include <gabbro/types.hpp>
#include <variant>

struct gabbro_queue_state {  // NOLINT(readability-identifier-naming): C's name
  /// The two are one type in a build without a GPU.
  std::variant<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace> instance;
  bool frees_workspace = false;
};

namespace gabbro::c {

/// Runs `work`, and turns what it throws into a status and a message that starts with the routine's name.
gabbro_status guard(const char* routine, const std::function<void()>& work) noexcept;

/// Throw unless Kokkos runs, and unless there is also a queue.
void check_running();
void check(gabbro_queue queue);

/// Calls work(exec) behind the guard.
template <class Work>
gabbro_status run(const char* routine, gabbro_queue queue, const Work& work) {
  const auto visit = [&] { check(queue), std::visit(work, queue->instance); };
  return guard(routine, std::cref(visit));
}

}  // namespace gabbro::c
