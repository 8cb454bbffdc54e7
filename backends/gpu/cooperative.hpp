// A launch whose teams are all resident at once, and so may wait for each other. Kokkos has no such launch.
#pragma once

#include <gpu/device.hpp>
#include <string>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// What such a kernel gets in place of Kokkos' team member.
struct CooperativeMember {
  GABBRO_KERNEL int team_rank() const { return static_cast<int>(threadIdx.x); }
  GABBRO_KERNEL int league_rank() const { return static_cast<int>(blockIdx.x); }
  GABBRO_KERNEL int league_size() const { return static_cast<int>(gridDim.x); }
  GABBRO_KERNEL void team_barrier() const { __syncthreads(); }
};

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads, 1) run_cooperative(const Kernel kernel) {
  __shared__ __attribute__((aligned(16))) char scratch[sizeof(typename Kernel::Scratch)];
  kernel(CooperativeMember(), *reinterpret_cast<typename Kernel::Scratch*>(scratch));
}

inline void check_launch(const char* label, const char* failure) {
  if (failure != nullptr) throw DeviceFailure(std::string(label) + ": the launch failed: " + failure);
}

/// Queues kernel(member, its team's Kernel::Scratch) on no more teams than
/// Tuning::max_cooperative_teams. That is one where there is no cooperative launch, and one team needs none.
template <class Kernel>
void launch_cooperative(const char* label, const Exec& exec, int teams, Kernel kernel) {
  const runtime::OnDevice scope(stream_id(exec).device);
  check_launch(label, runtime::launch_cooperative(reinterpret_cast<const void*>(run_cooperative<Kernel>),
                                                  teams, Kernel::threads, &kernel, runtime::stream_of(exec)));
}

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
