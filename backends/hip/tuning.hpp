// HIP's tuning constants. None has been measured on AMD hardware.
#pragma once

#include <common/blas_call.hpp>
#include <gpu/portable_shapes.hpp>
#include <gpu/splitting.hpp>
#include <hip/runtime.hpp>

namespace gabbro::detail::on_hip {

struct Tuning : gpu::PortableShapes, gpu::Splitting {
  template <class T>
  static bool suits_vendor(const Kokkos::HIP& /*exec*/, const BlasGemm<T>& /*call*/) {
    return true;
  }

  static constexpr Index split_depth = 0;
  /// The order from which a mixed-precision solver is the faster. CDNA2 and CDNA3 are as fast in double.
#if defined(KOKKOS_ARCH_AMD_GFX90A) || defined(KOKKOS_ARCH_AMD_GFX942) || defined(KOKKOS_ARCH_AMD_GFX942_APU)
  static constexpr Index min_mixed_order = INT64_MAX;
#else
  static constexpr Index min_mixed_order = 1024;
#endif
  static constexpr int krylov_scratch_bytes = 28 * 1024, krylov_residents = 2;

  static Index processors(const Kokkos::HIP& exec) { return exec.hip_device_prop().multiProcessorCount; }
  static int max_cooperative_teams(const Kokkos::HIP& exec) {
    return runtime::can_launch_cooperatively(exec) ? static_cast<int>(processors(exec)) : 1;
  }
};

}  // namespace gabbro::detail::on_hip
