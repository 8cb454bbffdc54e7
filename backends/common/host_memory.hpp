#pragma once

#include <unistd.h>

namespace gabbro::detail {

/// The host's physical memory. A host that overcommits grants a larger allocation, and kills the job later.
inline double host_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace gabbro::detail
