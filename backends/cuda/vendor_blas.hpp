// The large GEMM of cuBLAS.
#pragma once

#include <core/blas_call.hpp>
#include <memory>

namespace gabbro::detail::on_cuda::backend {

/// One instance's cuBLAS handle, made at its first product.
class VendorBlas {
 public:
  static constexpr bool exists = GABBRO_HAS_VENDOR_BLAS != 0;

  /// Returns whether it took the call. It does not if the device has no room for cuBLAS.
  template <class T>
  bool gemm(const Kokkos::Cuda& exec, const BlasGemm<T>& call);

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

}  // namespace gabbro::detail::on_cuda::backend
