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
