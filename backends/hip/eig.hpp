// HIP's tuning constants for the eigensolvers. None has been measured on AMD hardware. cuda/eig.hpp explains
// them.
#pragma once

#include <gpu/eig.hpp>

namespace gabbro::detail::on_hip {

struct EigTuning : GpuEigTuning {
  template <class T>
  using HeldClasses = std::tuple<Held<2, 8>, Held<sizeof(T) <= 8 ? 4 : 3, 8>>;

  /// A Fragment multiplies without matrix instructions, and with more sweeps its unrolled loads would spill.
  template <class T>
  static constexpr int fused_sweeps = 16;
  template <class T>
  static constexpr int staged_sweeps = 16;

  GABBRO_KERNEL static void prefetch(const void* /*address*/) {}
};

}  // namespace gabbro::detail::on_hip
