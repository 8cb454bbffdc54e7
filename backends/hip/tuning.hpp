// HIP's tuning constants. None has been measured on AMD hardware. docs/design.md explains each.
#pragma once

#include <core/blas_call.hpp>
#include <gpu/portable_shapes.hpp>
#include <gpu/splitting.hpp>

namespace gabbro::detail::on_hip {

struct Tuning : gpu::PortableShapes, gpu::Splitting {
  template <class T>
  static bool suits_vendor(const BlasGemm<T>& /*call*/) {
    return true;
  }

  static constexpr Index split_depth = 0;

  static int teams_together(const Kokkos::HIP& exec) { return exec.hip_device_prop().multiProcessorCount; }
  static Index processors(const Kokkos::HIP& exec) { return teams_together(exec); }
};

}  // namespace gabbro::detail::on_hip
