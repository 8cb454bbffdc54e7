// What differs between the versions of Kokkos.
#pragma once

#include <Kokkos_Core.hpp>

namespace gabbro::detail {

/// Before version 4, all launches on a host execution space share one scratch buffer without a lock.
inline constexpr bool host_launches_may_overlap = KOKKOS_VERSION >= 40000;

/// Whether Kokkos has been finalized, and would refuse to start again. Before version 3.7 it does not refuse.
inline bool kokkos_has_finished() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

}  // namespace gabbro::detail
