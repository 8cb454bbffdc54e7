// The CUDA backend.
#pragma once

#define GABBRO_BACKEND on_cuda

#include <common/build.hpp>
#include <common/stream_id.hpp>
#include <cuda/capabilities.hpp>
#include <cuda/tuning.hpp>
#include <gpu/keywords.hpp>
#include <gpu/portable.hpp>
#include <gpu/team.hpp>
#include <gpu/vendor_blas.hpp>

#if GABBRO_CUDA_NATIVE
#include <cuda/native.hpp>
#else
namespace gabbro::detail::on_cuda::backend {
using namespace portable;
}
#endif

namespace gabbro::detail::on_cuda::backend {
template <class T>
using TileProduct = PatchProduct<T>;
}

// These build on whichever of the two was chosen.
#include <gpu/accumulator.hpp>
#include <gpu/loader.hpp>

namespace gabbro::detail::on_cuda {

using Exec = Kokkos::Cuda;

namespace backend {

inline constexpr bool is_gpu = true;

template <class Shape, std::size_t Scratch>
struct Residents {
  static_assert(fits_every_capability(Shape::threads, Scratch),
                "some compute capability cannot hold this team");
  static constexpr int value =
      min<int>(Shape::resident, capability(compiled_capability).residents(Shape::threads, Scratch));
};

/// Kokkos refuses a launch unless this many teams fit a multiprocessor.
template <class Shape, std::size_t Scratch>
using Bounds = Kokkos::LaunchBounds<Shape::threads, Residents<Shape, Scratch>::value>;

/// Whole warps, and no more scratch than Kokkos allows. It adds a double for each thread.
template <class Shape>
constexpr bool suits(std::size_t scratch) {
  return Shape::threads % 32 == 0 && scratch + 8 * (Shape::threads + 2) <= 48 * 1024;
}

using Member = Kokkos::TeamPolicy<Exec>::member_type;

template <class PolicyFor, class Kernel>
void run_teams(const char* label, int teams, std::size_t /*scratch*/, const PolicyFor& policy_for,
               const Kernel& kernel) {
  launch_teams(label, policy_for(teams), kernel);
}

inline StreamId stream_id(const Exec& exec) {
  const bool is_per_thread = exec.cuda_stream() == cudaStreamPerThread;
  return {exec.cuda_device(), exec.cuda_stream(),
          is_per_thread ? std::this_thread::get_id() : std::thread::id()};
}

inline bool is_capturing(const Exec& exec) {
  auto status = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(exec.cuda_stream(), &status) != cudaSuccess)
    static_cast<void>(cudaGetLastError());
  return status != cudaStreamCaptureStatusNone;
}

inline std::string kernels() { return GABBRO_CUDA_NATIVE != 0 ? "FP64 matrix instructions" : "portable"; }

}  // namespace backend
}  // namespace gabbro::detail::on_cuda

#include <gpu/cooperative.hpp>
// This builds on that.
#include <cuda/large_scratch.hpp>
