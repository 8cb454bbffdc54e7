// What every caller of rocBLAS needs.
#pragma once

#include <rocblas/rocblas.h>

#include <gpu/precisions.hpp>
#include <hip/runtime.hpp>
#include <string>

namespace gabbro::blas {

class Handle {
 public:
  bool open(runtime::Stream stream) {
    rocblas_handle made = nullptr;
    if (rocblas_create_handle(&made) != rocblas_status_success) return false;
    handle_.reset(made, rocblas_destroy_handle);
    return rocblas_set_stream(get(), stream) == rocblas_status_success;
  }
  /// Makes its results repeatable, and keeps it to this workspace.
  bool confine(void* workspace, std::size_t bytes) const {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"  // ROCm 6.3 warns that the default will change.
    return rocblas_set_atomics_mode(get(), rocblas_atomics_not_allowed) == rocblas_status_success &&
           rocblas_set_workspace(get(), workspace, bytes) == rocblas_status_success;
#pragma clang diagnostic pop
  }
  static void allow_tensor_float(bool /*allows*/) {}  // gfx90a has no such products.
  rocblas_handle get() const { return handle_.get(); }

 private:
  std::shared_ptr<std::remove_pointer_t<rocblas_handle>> handle_;
};

template <class T>
auto* native(T* pointer) {
  return as_vendors<rocblas_float_complex, rocblas_double_complex>(pointer);
}

inline rocblas_operation operation(char op) {
  if (op == 'N') return rocblas_operation_none;
  return op == 'T' ? rocblas_operation_transpose : rocblas_operation_conjugate_transpose;
}
inline rocblas_fill option(Uplo uplo) {
  return uplo == Uplo::Lower ? rocblas_fill_lower : rocblas_fill_upper;
}
inline rocblas_side option(Side side) { return side == Side::Left ? rocblas_side_left : rocblas_side_right; }
inline rocblas_diagonal option(Diag diag) {
  return diag == Diag::Unit ? rocblas_diagonal_unit : rocblas_diagonal_non_unit;
}

// The routines whose arguments are the same in every vendor's library.
// clang-format off
template <class T> auto gemm() { return pick<T>(rocblas_sgemm, rocblas_dgemm, rocblas_cgemm, rocblas_zgemm); }
template <class T> auto herk() { return pick<T>(rocblas_ssyrk, rocblas_dsyrk, rocblas_cherk, rocblas_zherk); }
template <class T> auto syrk() { return pick<T>(rocblas_ssyrk, rocblas_dsyrk, rocblas_csyrk, rocblas_zsyrk); }
template <class T> auto trsm() { return pick<T>(rocblas_strsm, rocblas_dtrsm, rocblas_ctrsm, rocblas_ztrsm); }
template <class T> auto gemv() { return pick<T>(rocblas_sgemv, rocblas_dgemv, rocblas_cgemv, rocblas_zgemv); }
template <class T> auto trsv() { return pick<T>(rocblas_strsv, rocblas_dtrsv, rocblas_ctrsv, rocblas_ztrsv); }
// clang-format on
template <class T>
auto gemm_strided() {
  return pick<T>(rocblas_sgemm_strided_batched, rocblas_dgemm_strided_batched, rocblas_cgemm_strided_batched,
                 rocblas_zgemm_strided_batched);
}
template <class T>
auto trsm_batched() {
  return pick<T>(rocblas_strsm_batched, rocblas_dtrsm_batched, rocblas_ctrsm_batched, rocblas_ztrsm_batched);
}

inline void check(rocblas_status status, const char* routine) {
  // With too little workspace for its fastest kernel, rocBLAS gives the right result and this warning.
  if (status != rocblas_status_success && status != rocblas_status_perf_degraded) {
    throw DeviceFailure(std::string("gabbro::") + routine +
                        ": rocBLAS failed: " + rocblas_status_to_string(status));
  }
}

}  // namespace gabbro::blas
