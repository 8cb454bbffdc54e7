// The large GEMM of the GPU's vendor, whose library the backend's blas.hpp names.
#pragma once

#include <common/blas_call.hpp>
#include <memory>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// One stream's handle to that library, made at its first GEMM.
class VendorBlas {
 public:
  static constexpr bool exists = GABBRO_HAS_VENDOR_BLAS != 0;

  /// Returns whether it took the call. It does not if the device has too little memory for the library.
  /// `in_tensor_float` lets a GEMM in single precision round its operands to TF32.
  template <class T>
  bool gemm(const Kokkos::DefaultExecutionSpace& exec, const BlasGemm<T>& call, bool in_tensor_float = false);

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
