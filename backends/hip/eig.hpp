// HIP's tuning constants for the eigensolvers. None has been measured on AMD hardware. cuda/eig.hpp explains
// them.
#pragma once

#include <gpu/eig.hpp>

namespace gabbro::detail::on_hip {

struct EigTuning : GpuEigTuning {
  template <class T>
  static constexpr int held_rows = sizeof(T) <= 8 ? 4 : 3;
  template <class T>
  static constexpr int held_cols = 8;
};

}  // namespace gabbro::detail::on_hip
