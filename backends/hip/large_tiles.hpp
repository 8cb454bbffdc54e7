// The name of cuda/large_tiles.hpp. rocBLAS chooses its kernels itself.
#pragma once

#include <common/blas_call.hpp>
#include <hip/blas.hpp>

namespace gabbro::blas {

template <class T>
bool gemm_in_large_tiles(const Handle& /*handle*/, runtime::Stream /*stream*/,
                         const detail::BlasGemm<T>& /*call*/) {
  return false;
}

}  // namespace gabbro::blas
