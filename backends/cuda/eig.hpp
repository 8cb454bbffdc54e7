// CUDA's tuning constants for the eigensolvers, measured on an H100 80GB HBM3.
#pragma once

#include <gpu/eig.hpp>

namespace gabbro::detail::on_cuda {

struct EigTuning : GpuEigTuning {
  /// The rows and columns that a thread holds of a matrix that is reduced in registers.
  template <class T>
  static constexpr int held_rows = sizeof(T) == 4   ? 8
                                   : sizeof(T) == 8 ? 6
                                                    : 4;
  template <class T>
  static constexpr int held_cols = 2 * held_rows<T>;
};

}  // namespace gabbro::detail::on_cuda
