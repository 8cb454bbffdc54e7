// Whether an allocation would fit, asked beforehand: a host that overcommits grants any, and kills the job
// later.
#pragma once

#include <Kokkos_Core.hpp>
#include <stdexcept>

namespace gabbro::memory {

/// Its message, such as "needs 8.0 GiB of device memory, but 3.2 GiB are free", is what CTest skips on.
struct Shortage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws Shortage unless this much is free, within the job's limits and within GABBRO_TEST_MEMORY.
void require(double bytes, bool is_on_host);

double free_bytes(bool is_on_host);

template <class Space>
void require(double bytes) {
  require(bytes, Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible);
}
template <class Space>
double free_bytes() {
  return free_bytes(Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible);
}

}  // namespace gabbro::memory
