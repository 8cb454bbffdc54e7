// What the peers that call MAGMA share.
#pragma once

#include <magma_v2.h>

#include <peers/gpu.hpp>
#include <queried.hpp>

namespace gabbro::tester::vendor {

inline void start_magma() {
  static const bool has_started = [] {
    if (magma_init() != MAGMA_SUCCESS) return false;
    Kokkos::push_finalize_hook([] { magma_finalize(); });
    return true;
  }();
  if (!has_started) throw Refusal("MAGMA did not start");
}

/// A queue on the tester's stream, so that its fence waits for MAGMA.
inline magma_queue_t queue() {
  start_magma();
  static const magma_queue_t kept = [] {
    magma_device_t device = 0;
    magma_getdevice(&device);
    magma_queue_t made = nullptr;
    magma_queue_create_from_cuda(device, Exec().cuda_stream(), nullptr, nullptr, &made);
    Kokkos::push_finalize_hook([made] { magma_queue_destroy(made); });
    return made;
  }();
  return kept;
}

/// A vector that MAGMA writes on the host, and the tester checks on the device.
template <class X>
struct FromHost {
  Buffer<X> on_device;
  Kokkos::View<X*, Kokkos::HostSpace> on_host{"on_host", on_device.size()};

  void operator()() const { Kokkos::deep_copy(on_device, on_host); }
};

/// MAGMA copies between its host workspace and the GPU, and so is faster if that is pinned.
inline HostMemory pinned_memory(std::size_t bytes) {
  void* memory = nullptr;
  if (magma_malloc_pinned(&memory, bytes) != MAGMA_SUCCESS) throw Refusal("MAGMA cannot pin its workspace");
  return {memory, [](void* pinned) { magma_free_pinned(pinned); }};
}

template <class Argument>
auto for_magma(Argument argument) {
  if constexpr (is_complex<std::remove_pointer_t<Argument>>) {
    return native(argument);
  } else {
    return argument;
  }
}

inline magma_uplo_t for_magma(Uplo uplo) { return uplo == Uplo::Lower ? MagmaLower : MagmaUpper; }
inline magma_trans_t for_magma(Op op) {
  return op == Op::NoTrans ? MagmaNoTrans : op == Op::Trans ? MagmaTrans : MagmaConjTrans;
}

}  // namespace gabbro::tester::vendor
