/* Norms, copies and conversions. */
#ifndef GABBRO_C_HELPERS_H
#define GABBRO_C_HELPERS_H

#include <gabbro/c/queue.h>
#include <stdio.h> /* NOLINT(modernize-deprecated-headers) */

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
/* A norm is 'M', '1' or 'O', 'I', or 'F' or 'E', and its result lies in the queue's memory. In lacpy and laset,
 * an uplo of 'G', 'A' or 'F' is the whole matrix. transpose sets B to op(A), for an A of m x n. symmetrize fills the
 * other triangle with op(A).
 *
 * The a of setmatrix and the b of getmatrix are on the host. Those two wait, and so does print, whose notation is
 * 'M' for MATLAB or 'N' for NumPy. */
#define GABBRO_DECLARE_HELPERS(x, he, un, T, R) \
  gabbro_status gabbro_##x##lange(gabbro_queue queue, char norm, int64_t m, int64_t n, const T* a, int64_t lda, \
      R* result); \
  gabbro_status gabbro_##x##lantr(gabbro_queue queue, char norm, char uplo, char diag, int64_t m, int64_t n, \
      const T* a, int64_t lda, R* result); \
  gabbro_status gabbro_##x##lansy(gabbro_queue queue, char norm, char uplo, int64_t n, const T* a, int64_t lda, \
      R* result); \
  gabbro_status gabbro_##x##lacpy(gabbro_queue queue, char uplo, int64_t m, int64_t n, const T* a, int64_t lda, \
      T* b, int64_t ldb); \
  gabbro_status gabbro_##x##laset(gabbro_queue queue, char uplo, int64_t m, int64_t n, const T* alpha, \
      const T* beta, T* a, int64_t lda); \
  gabbro_status gabbro_##x##geadd(gabbro_queue queue, int64_t m, int64_t n, const T* alpha, const T* a, \
      int64_t lda, const T* beta, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##transpose(gabbro_queue queue, char trans, int64_t m, int64_t n, const T* a, \
      int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##symmetrize(gabbro_queue queue, char uplo, char trans, int64_t n, T* a, \
      int64_t lda); \
  gabbro_status gabbro_##x##setmatrix(gabbro_queue queue, int64_t m, int64_t n, const T* a, int64_t lda, T* b, \
      int64_t ldb); \
  gabbro_status gabbro_##x##getmatrix(gabbro_queue queue, int64_t m, int64_t n, const T* a, int64_t lda, T* b, \
      int64_t ldb); \
  gabbro_status gabbro_##x##print(gabbro_queue queue, FILE* file, char notation, int64_t m, int64_t n, \
      const T* a, int64_t lda)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_HELPERS);
gabbro_status gabbro_clanhe(gabbro_queue queue, char norm, char uplo, int64_t n,
                            const gabbro_complex_float* a, int64_t lda, float* result);
gabbro_status gabbro_zlanhe(gabbro_queue queue, char norm, char uplo, int64_t n,
                            const gabbro_complex_double* a, int64_t lda, double* result);

/* Between double and single precision. These come with the double one, and info is 1 on overflow. */
gabbro_status gabbro_dlag2s(gabbro_queue queue, int64_t m, int64_t n, const double* a, int64_t lda, float* b,
                            int64_t ldb, int* info);
gabbro_status gabbro_dlat2s(gabbro_queue queue, char uplo, int64_t n, const double* a, int64_t lda, float* b,
                            int64_t ldb, int* info);
gabbro_status gabbro_slag2d(gabbro_queue queue, int64_t m, int64_t n, const float* a, int64_t lda, double* b,
                            int64_t ldb);
gabbro_status gabbro_slat2d(gabbro_queue queue, char uplo, int64_t n, const float* a, int64_t lda, double* b,
                            int64_t ldb);
gabbro_status gabbro_zlag2c(gabbro_queue queue, int64_t m, int64_t n, const gabbro_complex_double* a,
                            int64_t lda, gabbro_complex_float* b, int64_t ldb, int* info);
gabbro_status gabbro_zlat2c(gabbro_queue queue, char uplo, int64_t n, const gabbro_complex_double* a,
                            int64_t lda, gabbro_complex_float* b, int64_t ldb, int* info);
gabbro_status gabbro_clag2z(gabbro_queue queue, int64_t m, int64_t n, const gabbro_complex_float* a,
                            int64_t lda, gabbro_complex_double* b, int64_t ldb);
gabbro_status gabbro_clat2z(gabbro_queue queue, char uplo, int64_t n, const gabbro_complex_float* a,
                            int64_t lda, gabbro_complex_double* b, int64_t ldb);
#undef GABBRO_DECLARE_HELPERS

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
