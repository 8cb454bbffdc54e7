// The environment variables of the drop-ins, and those that Kokkos reads as it starts.
#pragma once

#include <gabbro/types.hpp>
#include <optional>

namespace gabbro::drop_in {

/// GABBRO_LAPACK_THRESHOLD, if it is set and valid.
std::optional<Index> given_threshold();

/// GABBRO_LAPACK_LOG, or null.
const char* log_path();

/// Whether a variable tells Kokkos which GPU to take.
bool is_gpu_chosen();

/// Throws Error for a variable on which Kokkos::initialize would abort. `gpus` is 0 in a build for the host.
/// Returns how many of them Kokkos may choose from.
int check_kokkos_variables(int gpus);

}  // namespace gabbro::drop_in
