// Calls from inside the caller's OpenMP parallel region.
#pragma once

#include <Kokkos_Core.hpp>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace gabbro::detail {

/// Whether the calling thread must do the host's work itself. Kokkos 4 and 5 can launch from a region at the
/// first level if nesting is on. From any other, version 5 aborts, and version 4 runs one caller at a time.
inline bool is_in_parallel_region() {
#ifdef KOKKOS_ENABLE_OPENMP
#if _OPENMP >= 201811
  const bool nests = omp_get_max_active_levels() > 1;
#else
  const bool nests = omp_get_nested() != 0;
#endif
  return omp_get_level() > (nests && KOKKOS_VERSION >= 40000 ? 1 : 0);
#else
  return false;
#endif
}

}  // namespace gabbro::detail
