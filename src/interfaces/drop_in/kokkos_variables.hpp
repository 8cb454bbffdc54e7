// The environment variables that Kokkos reads as it starts.
#pragma once

namespace gabbro::drop_in {

/// Whether a variable tells Kokkos which GPU to take.
bool is_gpu_chosen();

/// Throws Error for a variable on which Kokkos::initialize would abort. `gpus` is 0 in a build for the host.
/// Returns how many of them Kokkos may choose from.
int check_kokkos_variables(int gpus);

}  // namespace gabbro::drop_in
