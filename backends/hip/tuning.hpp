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

  static int teams_together(const Kokkos::HIP& exec) { return exec.hip_device_prop().multiProcessorCount; }

  template <class T>
  static Index cholesky_teams(const Kokkos::HIP& exec, Index rows) {
    return cholesky_residents<SolveTile<T>>(rows) * exec.hip_device_prop().multiProcessorCount;
  }
};

}  // namespace gabbro::detail::on_hip
