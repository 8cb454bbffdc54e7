// The host backend. A team is one thread, and its lanes are those of the SIMD unit.
#pragma once

#define GABBRO_BACKEND on_host
#define GABBRO_KERNEL inline
#define GABBRO_LAMBDA [=]
#define GABBRO_UNROLL _Pragma("GCC unroll 32")
#define GABBRO_UNROLL_ON_GPU _Pragma("GCC unroll 1")
#define GABBRO_UNROLL_BY_4
#define GABBRO_COLD inline
#define GABBRO_KEEP_LOOP
#ifdef __NVCC__
#pragma nv_diag_suppress 1675  // nvcc does not know that pragma, but passes it on to the compiler that does.
#endif

#include <common/build.hpp>
#include <common/stream_id.hpp>
#include <host/accumulator.hpp>
#include <host/launch.hpp>
#include <host/loader.hpp>
#include <host/pivots.hpp>
#include <host/tuning.hpp>
#include <host/vectors.hpp>
#include <host/vendor_blas.hpp>

namespace gabbro::detail::on_host {

using Exec = Kokkos::DefaultHostExecutionSpace;

namespace backend {

inline constexpr bool is_gpu = false;

template <class Shape, std::size_t /*Scratch*/>
using Bounds = Kokkos::LaunchBounds<Shape::threads, Shape::resident>;

template <class Shape>
constexpr bool suits(std::size_t /*scratch*/) {
  return Shape::threads == 1;
}

inline std::string kernels() { return std::to_string(8 * vector_bytes) + "-bit SIMD"; }

/// A host kernel has finished when its launch returns, so each calling thread is a stream of its own.
inline StreamId stream_id(const Exec& /*exec*/) {
  return {0, nullptr, host_launches_may_overlap ? std::this_thread::get_id() : std::thread::id()};
}
inline bool is_capturing(const Exec& /*exec*/) { return false; }
inline bool must_run_inline() { return is_in_parallel_region(); }
constexpr int first_unrolled(int first) { return first; }
inline void wait_for_all_streams() {}

template <class T>
T* as_scratch(T* pointer) {
  return pointer;
}

template <class T>
T* as_global(T* pointer) {
  return pointer;
}

template <class Member>
void barrier(const Member& /*member*/) {}

template <class Member>
void group_barrier(const Member& /*member*/) {}
inline void lane_barrier() {}

template <int Width, class T>
void copy_async(T* to, const T* from, bool is_valid) {
  for (int e = 0; e < Width; ++e) to[e] = is_valid ? from[e] : T(0);
}
inline void commit_copies() {}
template <int Pending>
void await_copies() {}

/// Lane groups have one lane here, and never exchange anything.
template <int Lanes, class T>
T from_lane(const T& value, int lane) = delete;

template <int Lanes, class Key>
Key largest_among(Key value, int /*lane*/) {
  return value;
}

inline int load_acquire(const int* flag) { return __atomic_load_n(flag, __ATOMIC_ACQUIRE); }
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
inline void store_release(int* flag, int value) { __atomic_store_n(flag, value, __ATOMIC_RELEASE); }
inline std::uint64_t load_relaxed(const std::uint64_t* word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}
// NOLINTNEXTLINE(readability-non-const-parameter): likewise
inline void store_relaxed(std::uint64_t* word, std::uint64_t value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
inline void fence() { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
inline void finish_stores() {}
inline void pause() { std::this_thread::yield(); }

template <class R>
R reciprocal(R x) {
  return 1 / x;
}
template <class R>
R ordinary_inverse_root(R x) = delete;  // A host's branches cost too little to need it.
template <class R>
R inverse_root(R x) {
  return 1 / std::sqrt(x);
}

}  // namespace backend
}  // namespace gabbro::detail::on_host

#include <host/cooperative.hpp>
