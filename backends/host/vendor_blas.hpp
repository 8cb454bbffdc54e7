// The large GEMM of the system's BLAS.
#pragma once

#include <common/blas_call.hpp>

namespace gabbro::detail::on_host::backend {

struct VendorBlas {
  static constexpr bool exists = GABBRO_HAS_VENDOR_BLAS != 0;

  /// Returns whether it took the call.
  template <class T>
  bool gemm(const Kokkos::DefaultHostExecutionSpace& exec, const BlasGemm<T>& call,
            bool in_tensor_float = false);
};

}  // namespace gabbro::detail::on_host::backend
