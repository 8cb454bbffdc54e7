// CUDA's tuning constants for the batched eigensolvers and the band solvers.
#pragma once

#include <gpu/small.hpp>

namespace gabbro::detail::on_cuda {

struct SmallTuning : GpuSmallTuning {
  /// The iterating teams whose registers must fit a multiprocessor. One thread of each does half of the work.
  static constexpr int iterating_residents = 4;
  /// Likewise for teams that hold whole right-hand sides: as many as the scratch allows.
  static constexpr int column_residents = 5;
};

}  // namespace gabbro::detail::on_cuda
