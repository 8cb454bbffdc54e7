// The CUDA backend.
#pragma once

#define GABBRO_BACKEND on_cuda
#define GABBRO_KERNEL __device__ __forceinline__
#define GABBRO_UNROLL _Pragma("unroll")
#define GABBRO_UNROLL_ON_GPU _Pragma("unroll")
#define GABBRO_KEEP_LOOP _Pragma("unroll 1")

#include <core/build.hpp>
#include <core/queue.hpp>
#include <cuda/tuning.hpp>
#include <cuda/vendor_blas.hpp>
#include <gpu/portable.hpp>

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

inline Queue queue_of(const Exec& exec) {
  const bool is_per_thread = exec.cuda_stream() == cudaStreamPerThread;
  return {exec.cuda_device(), exec.cuda_stream(),
          is_per_thread ? std::this_thread::get_id() : std::thread::id()};
}

}  // namespace backend
}  // namespace gabbro::detail::on_cuda
