// What every caller of cuBLAS needs.
#pragma once

#include <cublas_v2.h>

#include <cuda/runtime.hpp>
#include <gpu/precisions.hpp>
#include <string>

namespace gabbro::blas {

class Handle {
 public:
  bool open(runtime::Stream stream) {
    cublasHandle_t made = nullptr;
    if (cublasCreate(&made) != CUBLAS_STATUS_SUCCESS) return false;
    handle_.reset(made, cublasDestroy);
    return cublasSetStream(made, stream) == CUBLAS_STATUS_SUCCESS;
  }
  /// Makes its results repeatable, and keeps it to this workspace.
  bool confine(void* workspace, std::size_t bytes) const {
    return cublasSetWorkspace(get(), workspace, bytes) == CUBLAS_STATUS_SUCCESS;
  }
  void allow_tensor_float(bool allows) const {
    cublasSetMathMode(get(), allows ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
  }
  cublasHandle_t get() const { return handle_.get(); }

 private:
  std::shared_ptr<std::remove_pointer_t<cublasHandle_t>> handle_;
};

template <class T>
auto* native(T* pointer) {
  return as_vendors<cuComplex, cuDoubleComplex>(pointer);
}

inline cublasOperation_t operation(char op) {
  return op == 'N' ? CUBLAS_OP_N : op == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}
inline cublasFillMode_t option(Uplo uplo) {
  return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}
inline cublasSideMode_t option(Side side) {
  return side == Side::Left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
}
inline cublasDiagType_t option(Diag diag) {
  return diag == Diag::Unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

// The routines whose arguments are the same in every vendor's library.
// clang-format off
template <class T> auto gemm() { return pick<T>(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm); }
template <class T> auto herk() { return pick<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk); }
template <class T> auto syrk() { return pick<T>(cublasSsyrk, cublasDsyrk, cublasCsyrk, cublasZsyrk); }
template <class T> auto trsm() { return pick<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm); }
template <class T> auto gemv() { return pick<T>(cublasSgemv, cublasDgemv, cublasCgemv, cublasZgemv); }
template <class T> auto trsv() { return pick<T>(cublasStrsv, cublasDtrsv, cublasCtrsv, cublasZtrsv); }
// clang-format on
template <class T>
auto gemm_strided() {
  return pick<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched, cublasCgemmStridedBatched,
                 cublasZgemmStridedBatched);
}
template <class T>
auto trsm_batched() {
  return pick<T>(cublasStrsmBatched, cublasDtrsmBatched, cublasCtrsmBatched, cublasZtrsmBatched);
}

inline void check(cublasStatus_t status, const char* routine) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw DeviceFailure(std::string("gabbro::") + routine +
                        ": cuBLAS failed: " + cublasGetStatusString(status));
  }
}

}  // namespace gabbro::blas
