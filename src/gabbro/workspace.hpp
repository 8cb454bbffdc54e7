// The memory that Gabbro keeps for each execution space instance between calls.
#pragma once

#include <gabbro/detail/describe.hpp>

namespace gabbro {

/// Waits for exec, then frees what Gabbro has cached for it. The next call allocates again.
///
/// This is never required: Kokkos::finalize frees everything. A graph that was captured on exec points
/// into the workspace, and must not be launched afterwards.
template <class Exec>
void release_workspace(const Exec& exec) {
  GABBRO_REQUIRE_SPACE("release_workspace", Exec);
  detail::release_workspace(exec);
}

}  // namespace gabbro
