/* The BLAS. An increment must be positive. */
#ifndef GABBRO_C_BLAS_H
#define GABBRO_C_BLAS_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
#define GABBRO_DECLARE_BLAS(x, he, un, T, R) \
  gabbro_status gabbro_##x##gemm(gabbro_queue queue, char transa, char transb, int64_t m, int64_t n, int64_t k, \
      const T* alpha, const T* a, int64_t lda, const T* b, int64_t ldb, const T* beta, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##trsm(gabbro_queue queue, char side, char uplo, char trans, char diag, int64_t m, \
      int64_t n, const T* alpha, const T* a, int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##trmm(gabbro_queue queue, char side, char uplo, char trans, char diag, int64_t m, \
      int64_t n, const T* alpha, const T* a, int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##syrk(gabbro_queue queue, char uplo, char trans, int64_t n, int64_t k, \
      const T* alpha, const T* a, int64_t lda, const T* beta, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##syr2k(gabbro_queue queue, char uplo, char trans, int64_t n, int64_t k, \
      const T* alpha, const T* a, int64_t lda, const T* b, int64_t ldb, const T* beta, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##gemv(gabbro_queue queue, char trans, int64_t m, int64_t n, const T* alpha, \
      const T* a, int64_t lda, const T* u, int64_t incu, const T* beta, T* v, int64_t incv); \
  gabbro_status gabbro_##x##trsv(gabbro_queue queue, char uplo, char trans, char diag, int64_t n, const T* a, \
      int64_t lda, T* v, int64_t incv)

#define GABBRO_DECLARE_SYMMETRIC(name, T) \
  gabbro_status name##mm(gabbro_queue queue, char side, char uplo, int64_t m, int64_t n, const T* alpha, \
      const T* a, int64_t lda, const T* b, int64_t ldb, const T* beta, T* c, int64_t ldc)

#define GABBRO_DECLARE_HERMITIAN(complex_he, T, R) \
  gabbro_status complex_he##rk(gabbro_queue queue, char uplo, char trans, int64_t n, int64_t k, const R* alpha, \
      const T* a, int64_t lda, const R* beta, T* c, int64_t ldc); \
  gabbro_status complex_he##r2k(gabbro_queue queue, char uplo, char trans, int64_t n, int64_t k, \
      const T* alpha, const T* a, int64_t lda, const T* b, int64_t ldb, const R* beta, T* c, int64_t ldc)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_BLAS);
GABBRO_FOR_EACH_SYMMETRY(GABBRO_DECLARE_SYMMETRIC);
GABBRO_DECLARE_HERMITIAN(gabbro_che, gabbro_complex_float, float);
GABBRO_DECLARE_HERMITIAN(gabbro_zhe, gabbro_complex_double, double);
#undef GABBRO_DECLARE_BLAS
#undef GABBRO_DECLARE_SYMMETRIC
#undef GABBRO_DECLARE_HERMITIAN

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
