// CUDA's tuning constants for the eigensolvers, measured on an H100 80GB HBM3.
#pragma once

#include <gpu/eig.hpp>

namespace gabbro::detail::on_cuda {

struct EigTuning : GpuEigTuning {
  /// For the reduction in registers, in ascending order.
  template <class T>
  using HeldClasses = gpu::Joined<std::tuple<Held<1, 4>, Held<2, 4>, Held<4, 8>>,
                                  gpu::ByScalar<T, std::tuple<Held<8, 16>>, std::tuple<Held<6, 12>>,
                                                std::tuple<Held<6, 12>>, std::tuple<>>>;

  /// Brings a column of a Fragment to the last cache.
  GABBRO_KERNEL static void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
  }
};

}  // namespace gabbro::detail::on_cuda
