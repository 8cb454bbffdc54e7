// A large GEMM in double precision by cuBLASLt, which lets its caller choose among cuBLAS' kernels.
//
// cuBLAS often takes smaller tiles than it could. Larger ones move less data for each product, and run up to
// a sixth faster once the card is at its power limit.
#pragma once

#include <cublasLt.h>

#include <cmath>
#include <common/blas_call.hpp>
#include <cuda/blas.hpp>

namespace gabbro::blas {

/// Returns false, and does nothing, unless cuBLAS itself offers such a kernel for the call, with enough tiles
/// that the last of them leave the device idle only briefly.
template <class T>
bool gemm_in_large_tiles(const Handle& handle, runtime::Stream stream, const detail::BlasGemm<T>& call) {
  const auto& [m, n, k, alpha, a, b, beta, c, ldc, count, c_stride] = call;
  const auto is_aligned = [](const T* data) { return reinterpret_cast<std::uintptr_t>(data) % 16 == 0; };
  if (sizeof(detail::Real<T>) < 8 || count > 1 || k < 512 || Index{m} * n < Index{1} << 22 ||
      !is_aligned(a.data) || !is_aligned(b.data) || !is_aligned(c))
    return false;

  constexpr cudaDataType type = detail::is_complex<T> ? CUDA_C_64F : CUDA_R_64F;
  cublasLtMatmulDescOpaque_t product;
  cublasLtMatrixLayoutOpaque_t left, right, result;
  cublasLtMatmulPreferenceOpaque_t preference;
  const auto describe = [&](cublasLtMatrixLayoutOpaque_t& layout, char op, int rows, int cols, int ld) {
    check(cublasLtMatrixLayoutInit(&layout, type, op == 'N' ? rows : cols, op == 'N' ? cols : rows, ld),
          "gemm");
  };
  describe(left, a.op, m, k, a.ld), describe(right, b.op, k, n, b.ld), describe(result, 'N', m, n, ldc);
  const cublasOperation_t ops[] = {operation(a.op), operation(b.op)};
  check(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_64F, type), "gemm");
  check(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSA, ops, sizeof(*ops)), "gemm");
  check(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSB, ops + 1, sizeof(*ops)), "gemm");
  check(cublasLtMatmulPreferenceInit(&preference), "gemm");
  const std::uint32_t alignment = 16;
  for (const auto operand :
       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES})
    check(cublasLtMatmulPreferenceSetAttribute(&preference, operand, &alignment, sizeof(alignment)), "gemm");

  // By cuBLAS' documentation, its handle serves cuBLASLt too.
  const auto library = reinterpret_cast<cublasLtHandle_t>(handle.get());
  constexpr int most = 8;
  cublasLtMatmulHeuristicResult_t offers[most];
  int offered = 0;
  if (cublasLtMatmulAlgoGetHeuristic(library, &product, &left, &right, &result, &result, &preference, most,
                                     offers, &offered) != CUBLAS_STATUS_SUCCESS)
    return false;
  const auto setting = [&](int offer, cublasLtMatmulAlgoConfigAttributes_t which) {
    std::uint32_t value = 0;
    std::size_t written = 0;
    check(cublasLtMatmulAlgoConfigGetAttribute(&offers[offer].algo, which, &value, sizeof(value), &written),
          "gemm");
    return value;
  };
  for (const auto tile : {CUBLASLT_MATMUL_TILE_128x128, CUBLASLT_MATMUL_TILE_128x64,
                          CUBLASLT_MATMUL_TILE_64x128, CUBLASLT_MATMUL_TILE_64x64}) {
    for (int offer = 0; offer < offered; ++offer) {
      const float waves = offers[offer].wavesCount;
      // A family of kernels other than that of the first offer is one for an older card.
      if (offers[offer].state != CUBLAS_STATUS_SUCCESS ||
          setting(offer, CUBLASLT_ALGO_CONFIG_ID) != setting(0, CUBLASLT_ALGO_CONFIG_ID) ||
          setting(offer, CUBLASLT_ALGO_CONFIG_TILE_ID) != tile || waves < 0.85F * std::ceil(waves))
        continue;
      alignas(16) const T scalars[] = {alpha, beta};
      check(cublasLtMatmul(library, &product, scalars, a.data, &left, b.data, &right, scalars + 1, c, &result,
                           c, &result, &offers[offer].algo, nullptr, 0, stream),
            "gemm");
      return true;
    }
  }
  return false;
}

}  // namespace gabbro::blas
