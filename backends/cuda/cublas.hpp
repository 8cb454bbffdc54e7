// The few translations that every caller of cuBLAS needs.
#pragma once

#include <cublas_v2.h>

#include <gabbro/detail/matrix.hpp>
#include <string>
#include <tuple>

namespace gabbro::cublas {

/// The one of a routine's four precisions that belongs to T.
template <class T, class S, class D, class C, class Z>
auto pick(S s, D d, C c, Z z) {
  return std::get<(detail::is_complex<T> ? 2 : 0) + (sizeof(detail::Real<T>) == 8 ? 1 : 0)>(
      std::tuple(s, d, c, z));
}

template <class T>
using Native = decltype(pick<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

template <class T>
auto* native(T* pointer) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Native<T>, Native<T>>*>(pointer);
}

inline cublasOperation_t operation(char op) {
  return op == 'N' ? CUBLAS_OP_N : op == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

inline void check(cublasStatus_t status, const char* routine) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw Error(std::string("gabbro::") + routine + ": cuBLAS failed: " + cublasGetStatusString(status));
  }
}

}  // namespace gabbro::cublas
