// A launch whose teams have more scratch than the 48 KB that Kokkos allows.
#pragma once

#include <backend.hpp>
#include <climits>

namespace gabbro::detail::on_cuda::backend {

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads, Kernel::resident)
    run_with_large_scratch(const Kernel kernel) {
  extern __shared__ __align__(128) char large_scratch[];
  kernel(CooperativeMember(), *reinterpret_cast<typename Kernel::Scratch*>(large_scratch));
}

/// Queues kernel(member, its team's Kernel::Scratch). Its teams must not wait for each other. Returns false,
/// and does nothing, if the device has too little scratch.
template <class Kernel>
bool launch_with_large_scratch(const char* label, const Exec& exec, Index teams, Kernel kernel) {
  constexpr std::size_t bytes = sizeof(typename Kernel::Scratch);
  if (bytes > exec.cuda_device_prop().sharedMemPerBlockOptin) return false;
  if (teams > INT_MAX) check_launch(label, "it has too many teams");
  const runtime::OnDevice scope(stream_id(exec).device);
  const auto* const function = reinterpret_cast<const void*>(run_with_large_scratch<Kernel>);
  void* argument = &kernel;
  check_launch(label, runtime::failure(cudaFuncSetAttribute(
                          function, cudaFuncAttributeMaxDynamicSharedMemorySize, int{bytes})));
  check_launch(
      label, runtime::failure(cudaLaunchKernel(function, dim3(static_cast<unsigned>(teams)),
                                               dim3(Kernel::threads), &argument, bytes, exec.cuda_stream())));
  return true;
}

}  // namespace gabbro::detail::on_cuda::backend
