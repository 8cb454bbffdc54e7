// The HIP backend: the portable kernels, with AMD's own acquire and release, and its matrix instructions.
#pragma once

#define GABBRO_BACKEND on_hip

#include <common/build.hpp>
#include <common/stream_id.hpp>
#include <gpu/keywords.hpp>
#include <gpu/portable.hpp>
#include <gpu/vendor_blas.hpp>
#include <hip/launch.hpp>
#include <hip/tuning.hpp>

#if !GABBRO_PORTABLE_KERNELS && (defined(KOKKOS_ARCH_AMD_GFX90A) || defined(KOKKOS_ARCH_AMD_GFX942) || \
                                 defined(KOKKOS_ARCH_AMD_GFX942_APU))
#define GABBRO_HIP_NATIVE 1
#include <hip/native.hpp>
#else
#define GABBRO_HIP_NATIVE 0
#endif

static_assert(KOKKOS_VERSION >= 40700, "Gabbro's HIP backend needs Kokkos 4.7 or later");

namespace gabbro::detail::on_hip::backend {

using namespace portable;

// Qualified lookup finds these before the portable ones. Those mean the same, but load and store with a
// compare-and-swap, and fence in both directions.
#if !GABBRO_PORTABLE_KERNELS
GABBRO_KERNEL int load_acquire(const int* flag) {
  return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
}
GABBRO_KERNEL void store_release(int* flag, int value) {
  __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}
GABBRO_KERNEL std::uint64_t load_relaxed(const std::uint64_t* word) {
  return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
GABBRO_KERNEL void store_relaxed(std::uint64_t* word, std::uint64_t value) {
  __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
GABBRO_KERNEL void finish_stores() { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent"); }

GABBRO_KERNEL int afresh(int value) {
  asm volatile("" : "+v"(value));
  return value;
}

/// Leaves the SIMD to the wavefronts that are being waited for.
GABBRO_KERNEL void pause() { __builtin_amdgcn_s_sleep(1); }
#endif

template <class T>
#if GABBRO_HIP_NATIVE
using TileProduct = WavefrontProduct<T>;
#else
using TileProduct = PatchProduct<T>;
#endif

}  // namespace gabbro::detail::on_hip::backend

// These build on the above.
#include <gpu/accumulator.hpp>
#include <gpu/loader.hpp>

namespace gabbro::detail::on_hip {

using Exec = Kokkos::HIP;

/// Hides HIP's own, a loop over bytes, which turns a kernel's reinterpretation of a word into shifts and
/// masks.
KOKKOS_FORCEINLINE_FUNCTION void memcpy(void* to, const void* from, std::size_t bytes) {
  __builtin_memcpy(to, from, bytes);
}

namespace backend {

inline constexpr bool is_gpu = true;

/// HIP's second bound counts the wavefronts on each of a compute unit's four SIMDs, not teams.
template <class Shape, std::size_t /*Scratch*/>
using Bounds =
    Kokkos::LaunchBounds<Shape::threads, ceil_div(Shape::resident* ceil_div(Shape::threads, 64), 4)>;

/// Whole wavefronts, and scratch for all resident teams. Kokkos adds a double for each thread.
template <class Shape>
constexpr bool suits(std::size_t scratch) {
  return Shape::threads % 64 == 0 && Shape::resident * (scratch + 8 * (Shape::threads + 2)) <= 64 * 1024;
}

inline StreamId stream_id(const Exec& exec) {
  const bool is_per_thread = exec.hip_stream() == hipStreamPerThread;
  return {exec.hip_device(), exec.hip_stream(),
          is_per_thread ? std::this_thread::get_id() : std::thread::id()};
}

inline bool is_capturing(const Exec& exec) { return runtime::is_capturing(exec.hip_stream()); }

inline std::string kernels() { return GABBRO_HIP_NATIVE != 0 ? "matrix instructions" : "portable"; }

}  // namespace backend
}  // namespace gabbro::detail::on_hip

#include <gpu/cooperative.hpp>

namespace gabbro::detail::on_hip::backend {

/// Only CUDA has shapes that need it.
template <class Kernel>
bool launch_with_large_scratch(const char* label, const Exec& exec, Index teams, Kernel kernel) = delete;

}  // namespace gabbro::detail::on_hip::backend
