// What the peers that call MAGMA share.
#pragma once

#include <magma_v2.h>

#include <peers/gpu.hpp>

namespace gabbro::tester::vendor {

inline void start_magma() {
  static const bool has_started = [] {
    if (magma_init() != MAGMA_SUCCESS) return false;
    Kokkos::push_finalize_hook([] { magma_finalize(); });
    return true;
  }();
  if (!has_started) throw Refusal("MAGMA did not start");
}

}  // namespace gabbro::tester::vendor
