// What the host can still give. One that overcommits grants any allocation, and kills the job later.
#pragma once

namespace gabbro::detail {

/// Within the job's limits. Infinite where the system does not say.
double free_host_bytes();

}  // namespace gabbro::detail
