// HIP's tuning constants for the batched eigensolvers and the band solvers. None has been measured on AMD
// hardware. cuda/small.hpp explains them.
#pragma once

#include <gpu/small.hpp>

namespace gabbro::detail::on_hip {

struct SmallTuning : GpuSmallTuning {
  static constexpr int iterating_residents = 1, column_residents = 1;
  /// With more, the rotations that the compiler loads ahead do not fit the registers.
  static constexpr int fused_sweeps = 8;
};

}  // namespace gabbro::detail::on_hip
