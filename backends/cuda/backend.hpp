// The CUDA backend.
#pragma once

#define GABBRO_BACKEND on_cuda

#include <core/build.hpp>
#include <core/queue.hpp>
#include <cuda/tuning.hpp>
#include <gpu/keywords.hpp>
#include <gpu/portable.hpp>
#include <gpu/vendor_blas.hpp>

#if GABBRO_CUDA_NATIVE
#include <cuda/native.hpp>
#else
namespace gabbro::detail::on_cuda::backend {
using namespace portable;
}
#endif

// These build on whichever of the two was chosen.
#include <gpu/accumulator.hpp>
#include <gpu/feeder.hpp>

namespace gabbro::detail::on_cuda {

using Exec = Kokkos::Cuda;

namespace backend {

inline constexpr bool is_gpu = true;
inline constexpr int scratch_level = 0;

#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
inline constexpr std::size_t multiprocessor_scratch = 228 * 1024;
#elif defined(KOKKOS_ARCH_AMPERE80)
inline constexpr std::size_t multiprocessor_scratch = 164 * 1024;
#else
inline constexpr std::size_t multiprocessor_scratch = 64 * 1024;
#endif

/// Kokkos refuses a launch unless the scratch of this many teams fits. It and the driver add to each team's.
template <class Shape, std::size_t Scratch>
using Bounds =
    Kokkos::LaunchBounds<Shape::threads,
                         least<std::size_t>(Shape::resident,
                                            multiprocessor_scratch / (Scratch + 8 * Shape::threads + 1280))>;

/// Whole warps, and no more scratch than Kokkos allows. It adds a double for each thread.
template <class Shape>
constexpr bool suits(std::size_t scratch) {
  return Shape::threads % 32 == 0 && scratch + 8 * (Shape::threads + 2) <= 48 * 1024;
}

inline Queue queue_of(const Exec& exec) {
  const bool is_per_thread = exec.cuda_stream() == cudaStreamPerThread;
  return {exec.cuda_device(), exec.cuda_stream(),
          is_per_thread ? std::this_thread::get_id() : std::thread::id()};
}

/// The object that all copies of an instance share, for as long as they exist.
inline const auto* state_of(const Exec& exec) { return exec.impl_internal_space_instance(); }

inline bool is_capturing(const Exec& exec) {
  auto status = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(exec.cuda_stream(), &status) != cudaSuccess)
    static_cast<void>(cudaGetLastError());
  return status != cudaStreamCaptureStatusNone;
}

inline std::string kernels() { return GABBRO_CUDA_NATIVE != 0 ? "FP64 matrix instructions" : "portable"; }

}  // namespace backend
}  // namespace gabbro::detail::on_cuda

#include <gpu/together.hpp>
