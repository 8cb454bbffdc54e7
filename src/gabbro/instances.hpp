// Execution space instances on all of a process' devices.
#pragma once

#include <gabbro/detail/distributed.hpp>

namespace gabbro {

/// Makes `count` instances, or with 0 one for each device. They go to the devices in turn, from the one that
/// Kokkos has chosen, and each has a stream of its own. On the host they are all the default instance.
///
/// Make them once and keep them, since that is slow. Drop them before Kokkos finalizes.
template <class Exec = Kokkos::DefaultExecutionSpace>
std::vector<Exec> instances(int count = 0) {
  GABBRO_REQUIRE_SPACE("instances", Exec);
  detail::check_instance_count(count);
  return detail::make_instances<Exec>(count);
}

}  // namespace gabbro
