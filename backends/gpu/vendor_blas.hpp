// The large GEMM of the GPU's vendor, whose library the backend's blas.hpp names.
#pragma once

#include <core/blas_call.hpp>
#include <memory>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// One instance's handle to that library, made at its first product.
class VendorBlas {
 public:
  static constexpr bool exists = GABBRO_HAS_VENDOR_BLAS != 0;

  /// Returns whether it took the call. It does not if the device has no room for the library.
  template <class T>
  bool gemm(const Kokkos::DefaultExecutionSpace& exec, const BlasGemm<T>& call);

  /// Lets products in single precision round their operands to the fewer digits of the matrix units.
  bool allows_tensor_float = false;
  /// Asks gemm to make large ones out of three such products.
  bool splits_products = false;

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
