/* Batches: strided, as arrays of pointers, and of sizes that vary. */
#ifndef GABBRO_C_BATCHED_H
#define GABBRO_C_BATCHED_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
/* Matrix k of a batch starts k strides after the first, counted in elements. An input may have a stride of 0.
 * The pivots, taus or values of one matrix follow those of the last without a gap, and there is an info for each
 * matrix. Band matrices are square, and the e of pttrs is the subdiagonal.
 *
 * The tridiagonal routines can take interleaved batches: entry i of system k is at i * inc + k * stride in each
 * diagonal and in ipiv, and its B(i, j) is b[i * incb + j * ldb + k * stride_b]. */
#define GABBRO_DECLARE_STRIDED(x, he, un, T, R) \
  gabbro_status gabbro_##x##gemm_strided(gabbro_queue queue, char transa, char transb, int64_t m, int64_t n, \
      int64_t k, const T* alpha, const T* a, int64_t lda, int64_t stride_a, const T* b, int64_t ldb, \
      int64_t stride_b, const T* beta, T* c, int64_t ldc, int64_t stride_c, int64_t count); \
  gabbro_status he##rk_strided(gabbro_queue queue, char uplo, char trans, int64_t n, int64_t k, const R* alpha, \
      const T* a, int64_t lda, int64_t stride_a, const R* beta, T* c, int64_t ldc, int64_t stride_c, \
      int64_t count); \
  gabbro_status gabbro_##x##trsm_strided(gabbro_queue queue, char side, char uplo, char trans, char diag, \
      int64_t m, int64_t n, const T* alpha, const T* a, int64_t lda, int64_t stride_a, T* b, int64_t ldb, \
      int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##potrf_strided(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, \
      int64_t stride_a, int* infos, int64_t count); \
  gabbro_status gabbro_##x##potrs_strided(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##posv_strided(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* a, \
      int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrf_strided(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, \
      int64_t stride_a, int* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrs_strided(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, int64_t stride_a, const int* ipiv, T* b, int64_t ldb, int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##gesv_strided(gabbro_queue queue, int64_t n, int64_t nrhs, T* a, int64_t lda, \
      int64_t stride_a, int* ipiv, T* b, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getri_strided(gabbro_queue queue, int64_t n, T* a, int64_t lda, int64_t stride_a, \
      const int* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrf_nopiv_strided(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, \
      int64_t stride_a, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrs_nopiv_strided(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, \
      const T* a, int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##gesv_nopiv_strided(gabbro_queue queue, int64_t n, int64_t nrhs, T* a, int64_t lda, \
      int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status gabbro_##x##geqrf_strided(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, \
      int64_t stride_a, T* tau, int64_t count); \
  gabbro_status gabbro_##x##gels_strided(gabbro_queue queue, char trans, int64_t m, int64_t n, int64_t nrhs, \
      T* a, int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status he##evd_strided(gabbro_queue queue, char jobz, char uplo, int64_t n, T* a, int64_t lda, \
      int64_t stride_a, R* w, int* infos, int64_t count); \
  gabbro_status he##gvd_strided(gabbro_queue queue, int itype, char jobz, char uplo, int64_t n, T* a, \
      int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, R* w, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gesvd_strided(gabbro_queue queue, char jobu, char jobvt, int64_t m, int64_t n, \
      const T* a, int64_t lda, int64_t stride_a, R* s, T* u, int64_t ldu, int64_t stride_u, T* vt, int64_t ldvt, \
      int64_t stride_vt, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gelsd_strided(gabbro_queue queue, int64_t m, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, R* s, R rcond, int* ranks, int* infos, \
      int64_t count); \
  gabbro_status gabbro_##x##gtsv_strided(gabbro_queue queue, int64_t n, int64_t nrhs, T* dl, T* d, T* du, \
      int64_t inc, int64_t stride, T* b, int64_t incb, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gtsv_nopiv_strided(gabbro_queue queue, int64_t n, int64_t nrhs, const T* dl, \
      const T* d, const T* du, int64_t inc, int64_t stride, T* b, int64_t incb, int64_t ldb, int64_t stride_b, \
      int* infos, int64_t count); \
  gabbro_status gabbro_##x##gtsv_periodic_strided(gabbro_queue queue, int64_t n, int64_t nrhs, const T* dl, \
      const T* d, const T* du, int64_t inc, int64_t stride, T* b, int64_t incb, int64_t ldb, int64_t stride_b, \
      int* infos, int64_t count); \
  gabbro_status gabbro_##x##gttrf_strided(gabbro_queue queue, int64_t n, T* dl, T* d, T* du, T* du2, int* ipiv, \
      int64_t inc, int64_t stride, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gttrs_strided(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, const T* dl, \
      const T* d, const T* du, const T* du2, const int* ipiv, int64_t inc, int64_t stride, T* b, int64_t incb, \
      int64_t ldb, int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##ptsv_strided(gabbro_queue queue, int64_t n, int64_t nrhs, R* d, T* e, int64_t inc, \
      int64_t stride, T* b, int64_t incb, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pttrf_strided(gabbro_queue queue, int64_t n, R* d, T* e, int64_t inc, \
      int64_t stride, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pttrs_strided(gabbro_queue queue, int64_t n, int64_t nrhs, const R* d, const T* e, \
      int64_t inc, int64_t stride, T* b, int64_t incb, int64_t ldb, int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##gbsv_strided(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, \
      T* ab, int64_t ldab, int64_t stride_ab, int* ipiv, T* b, int64_t ldb, int64_t stride_b, int* infos, \
      int64_t count); \
  gabbro_status gabbro_##x##gbtrf_strided(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, T* ab, \
      int64_t ldab, int64_t stride_ab, int* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gbtrs_strided(gabbro_queue queue, char trans, int64_t n, int64_t kl, int64_t ku, \
      int64_t nrhs, const T* ab, int64_t ldab, int64_t stride_ab, const int* ipiv, T* b, int64_t ldb, \
      int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##gbsv_nopiv_strided(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, \
      int64_t nrhs, T* ab, int64_t ldab, int64_t stride_ab, T* b, int64_t ldb, int64_t stride_b, int* infos, \
      int64_t count); \
  gabbro_status gabbro_##x##gbtrf_nopiv_strided(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, T* ab, \
      int64_t ldab, int64_t stride_ab, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gbtrs_nopiv_strided(gabbro_queue queue, char trans, int64_t n, int64_t kl, \
      int64_t ku, int64_t nrhs, const T* ab, int64_t ldab, int64_t stride_ab, T* b, int64_t ldb, \
      int64_t stride_b, int64_t count); \
  gabbro_status gabbro_##x##pbsv_strided(gabbro_queue queue, char uplo, int64_t n, int64_t kd, int64_t nrhs, \
      T* ab, int64_t ldab, int64_t stride_ab, T* b, int64_t ldb, int64_t stride_b, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pbtrf_strided(gabbro_queue queue, char uplo, int64_t n, int64_t kd, T* ab, \
      int64_t ldab, int64_t stride_ab, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pbtrs_strided(gabbro_queue queue, char uplo, int64_t n, int64_t kd, int64_t nrhs, \
      const T* ab, int64_t ldab, int64_t stride_ab, T* b, int64_t ldb, int64_t stride_b, int64_t count)

/* The same on arrays of pointers, as in MAGMA. Those arrays lie in the queue's memory too. */
#define GABBRO_DECLARE_BATCHED(x, he, un, T, R) \
  gabbro_status gabbro_##x##gemm_batched(gabbro_queue queue, char transa, char transb, int64_t m, int64_t n, \
      int64_t k, const T* alpha, const T* const* a, int64_t lda, const T* const* b, int64_t ldb, const T* beta, \
      T* const* c, int64_t ldc, int64_t count); \
  gabbro_status he##rk_batched(gabbro_queue queue, char uplo, char trans, int64_t n, int64_t k, const R* alpha, \
      const T* const* a, int64_t lda, const R* beta, T* const* c, int64_t ldc, int64_t count); \
  gabbro_status gabbro_##x##trsm_batched(gabbro_queue queue, char side, char uplo, char trans, char diag, \
      int64_t m, int64_t n, const T* alpha, const T* const* a, int64_t lda, T* const* b, int64_t ldb, \
      int64_t count); \
  gabbro_status gabbro_##x##potrf_batched(gabbro_queue queue, char uplo, int64_t n, T* const* a, int64_t lda, \
      int* infos, int64_t count); \
  gabbro_status gabbro_##x##potrs_batched(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, \
      const T* const* a, int64_t lda, T* const* b, int64_t ldb, int64_t count); \
  gabbro_status gabbro_##x##posv_batched(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* const* a, \
      int64_t lda, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrf_batched(gabbro_queue queue, int64_t m, int64_t n, T* const* a, int64_t lda, \
      int* const* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrs_batched(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, \
      const T* const* a, int64_t lda, const int* const* ipiv, T* const* b, int64_t ldb, int64_t count); \
  gabbro_status gabbro_##x##gesv_batched(gabbro_queue queue, int64_t n, int64_t nrhs, T* const* a, int64_t lda, \
      int* const* ipiv, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getri_batched(gabbro_queue queue, int64_t n, T* const* a, int64_t lda, \
      const int* const* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrf_nopiv_batched(gabbro_queue queue, int64_t m, int64_t n, T* const* a, \
      int64_t lda, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrs_nopiv_batched(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, \
      const T* const* a, int64_t lda, T* const* b, int64_t ldb, int64_t count); \
  gabbro_status gabbro_##x##gesv_nopiv_batched(gabbro_queue queue, int64_t n, int64_t nrhs, T* const* a, \
      int64_t lda, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##geqrf_batched(gabbro_queue queue, int64_t m, int64_t n, T* const* a, int64_t lda, \
      T* const* tau, int64_t count); \
  gabbro_status gabbro_##x##gels_batched(gabbro_queue queue, char trans, int64_t m, int64_t n, int64_t nrhs, \
      T* const* a, int64_t lda, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status he##evd_batched(gabbro_queue queue, char jobz, char uplo, int64_t n, T* const* a, int64_t lda, \
      R* const* w, int* infos, int64_t count); \
  gabbro_status he##gvd_batched(gabbro_queue queue, int itype, char jobz, char uplo, int64_t n, T* const* a, \
      int64_t lda, T* const* b, int64_t ldb, R* const* w, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gesvd_batched(gabbro_queue queue, char jobu, char jobvt, int64_t m, int64_t n, \
      const T* const* a, int64_t lda, R* const* s, T* const* u, int64_t ldu, T* const* vt, int64_t ldvt, \
      int* infos, int64_t count); \
  gabbro_status gabbro_##x##gelsd_batched(gabbro_queue queue, int64_t m, int64_t n, int64_t nrhs, \
      const T* const* a, int64_t lda, T* const* b, int64_t ldb, R* const* s, R rcond, int* ranks, int* infos, \
      int64_t count); \
  gabbro_status gabbro_##x##gtsv_batched(gabbro_queue queue, int64_t n, int64_t nrhs, T* const* dl, T* const* d, \
      T* const* du, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gtsv_nopiv_batched(gabbro_queue queue, int64_t n, int64_t nrhs, const T* const* dl, \
      const T* const* d, const T* const* du, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gtsv_periodic_batched(gabbro_queue queue, int64_t n, int64_t nrhs, \
      const T* const* dl, const T* const* d, const T* const* du, T* const* b, int64_t ldb, int* infos, \
      int64_t count); \
  gabbro_status gabbro_##x##gttrf_batched(gabbro_queue queue, int64_t n, T* const* dl, T* const* d, \
      T* const* du, T* const* du2, int* const* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gttrs_batched(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, \
      const T* const* dl, const T* const* d, const T* const* du, const T* const* du2, const int* const* ipiv, \
      T* const* b, int64_t ldb, int64_t count); \
  gabbro_status gabbro_##x##ptsv_batched(gabbro_queue queue, int64_t n, int64_t nrhs, R* const* d, T* const* e, \
      T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pttrf_batched(gabbro_queue queue, int64_t n, R* const* d, T* const* e, int* infos, \
      int64_t count); \
  gabbro_status gabbro_##x##pttrs_batched(gabbro_queue queue, int64_t n, int64_t nrhs, const R* const* d, \
      const T* const* e, T* const* b, int64_t ldb, int64_t count); \
  gabbro_status gabbro_##x##gbsv_batched(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, \
      T* const* ab, int64_t ldab, int* const* ipiv, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gbtrf_batched(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, T* const* ab, \
      int64_t ldab, int* const* ipiv, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gbtrs_batched(gabbro_queue queue, char trans, int64_t n, int64_t kl, int64_t ku, \
      int64_t nrhs, const T* const* ab, int64_t ldab, const int* const* ipiv, T* const* b, int64_t ldb, \
      int64_t count); \
  gabbro_status gabbro_##x##gbsv_nopiv_batched(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, \
      int64_t nrhs, T* const* ab, int64_t ldab, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gbtrf_nopiv_batched(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, \
      T* const* ab, int64_t ldab, int* infos, int64_t count); \
  gabbro_status gabbro_##x##gbtrs_nopiv_batched(gabbro_queue queue, char trans, int64_t n, int64_t kl, \
      int64_t ku, int64_t nrhs, const T* const* ab, int64_t ldab, T* const* b, int64_t ldb, int64_t count); \
  gabbro_status gabbro_##x##pbsv_batched(gabbro_queue queue, char uplo, int64_t n, int64_t kd, int64_t nrhs, \
      T* const* ab, int64_t ldab, T* const* b, int64_t ldb, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pbtrf_batched(gabbro_queue queue, char uplo, int64_t n, int64_t kd, T* const* ab, \
      int64_t ldab, int* infos, int64_t count); \
  gabbro_status gabbro_##x##pbtrs_batched(gabbro_queue queue, char uplo, int64_t n, int64_t kd, int64_t nrhs, \
      const T* const* ab, int64_t ldab, T* const* b, int64_t ldb, int64_t count)

/* Arrays of pointers again, with an array of int in the queue's memory for each size and leading dimension. The
 * arguments that start with max_ bound the sizes. A matrix whose sizes are wrong is left alone, and its info is -1. */
#define GABBRO_DECLARE_VARIABLE(x, he, un, T, R) \
  gabbro_status gabbro_##x##gemm_vbatched(gabbro_queue queue, char transa, char transb, const int* m, \
      const int* n, const int* k, const T* alpha, const T* const* a, const int* lda, const T* const* b, \
      const int* ldb, const T* beta, T* const* c, const int* ldc, int64_t max_m, int64_t max_n, int64_t max_k, \
      int* infos, int64_t count); \
  gabbro_status he##rk_vbatched(gabbro_queue queue, char uplo, char trans, const int* n, const int* k, \
      const R* alpha, const T* const* a, const int* lda, const R* beta, T* const* c, const int* ldc, \
      int64_t max_n, int64_t max_k, int* infos, int64_t count); \
  gabbro_status gabbro_##x##trsm_vbatched(gabbro_queue queue, char side, char uplo, char trans, char diag, \
      const int* m, const int* n, const T* alpha, const T* const* a, const int* lda, T* const* b, \
      const int* ldb, int64_t max_m, int64_t max_n, int* infos, int64_t count); \
  gabbro_status gabbro_##x##potrf_vbatched(gabbro_queue queue, char uplo, const int* n, T* const* a, \
      const int* lda, int64_t max_n, int* infos, int64_t count); \
  gabbro_status gabbro_##x##potrs_vbatched(gabbro_queue queue, char uplo, const int* n, const int* nrhs, \
      const T* const* a, const int* lda, T* const* b, const int* ldb, int64_t max_n, int64_t max_nrhs, \
      int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrf_vbatched(gabbro_queue queue, const int* m, const int* n, T* const* a, \
      const int* lda, int* const* ipiv, int64_t max_m, int64_t max_n, int* infos, int64_t count); \
  gabbro_status gabbro_##x##getrs_vbatched(gabbro_queue queue, char trans, const int* n, const int* nrhs, \
      const T* const* a, const int* lda, const int* const* ipiv, T* const* b, const int* ldb, int64_t max_n, \
      int64_t max_nrhs, int* infos, int64_t count)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_STRIDED);
GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_BATCHED);
GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_VARIABLE);
#undef GABBRO_DECLARE_STRIDED
#undef GABBRO_DECLARE_BATCHED
#undef GABBRO_DECLARE_VARIABLE

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
