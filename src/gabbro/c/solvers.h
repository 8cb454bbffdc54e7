/* Cholesky, LU and Bunch-Kaufman, their inverses and condition estimates, and the solvers in mixed precision.
 */
#ifndef GABBRO_C_SOLVERS_H
#define GABBRO_C_SOLVERS_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
/* rcond lies in the queue's memory, and so do the three counts of inertia: of the positive, negative and zero
 * eigenvalues of a matrix that hetrf has factored. laswp takes the number of rows, to check its pivots. trtri_diag puts
 * the inverses of the diagonal blocks of order nb side by side in the nb x n matrix inva. */
#define GABBRO_DECLARE_SOLVERS(x, he, un, T, R) \
  gabbro_status gabbro_##x##potrf(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* info); \
  gabbro_status gabbro_##x##potrs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##posv(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* a, int64_t lda, \
      T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##potri(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* info); \
  gabbro_status gabbro_##x##pocon(gabbro_queue queue, char uplo, int64_t n, const T* a, int64_t lda, R anorm, \
      R* rcond); \
  gabbro_status he##gst(gabbro_queue queue, int itype, char uplo, int64_t n, T* a, int64_t lda, const T* b, \
      int64_t ldb); \
  gabbro_status gabbro_##x##getrf(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, int* ipiv, \
      int* info); \
  gabbro_status gabbro_##x##getrs(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, const int* ipiv, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##getrf_nopiv(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, \
      int* info); \
  gabbro_status gabbro_##x##getrs_nopiv(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##gesv(gabbro_queue queue, int64_t n, int64_t nrhs, T* a, int64_t lda, int* ipiv, \
      T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##getri(gabbro_queue queue, int64_t n, T* a, int64_t lda, const int* ipiv, \
      int* info); \
  gabbro_status gabbro_##x##gecon(gabbro_queue queue, char norm, int64_t n, const T* a, int64_t lda, R anorm, \
      R* rcond); \
  gabbro_status gabbro_##x##laswp(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, int64_t k1, \
      int64_t k2, const int* ipiv, int incx); \
  gabbro_status gabbro_##x##inertia(gabbro_queue queue, char uplo, int64_t n, const T* a, int64_t lda, \
      const int* ipiv, int* counts); \
  gabbro_status gabbro_##x##trtri(gabbro_queue queue, char uplo, char diag, int64_t n, T* a, int64_t lda, \
      int* info); \
  gabbro_status gabbro_##x##trtri_diag(gabbro_queue queue, char uplo, char diag, int64_t n, int64_t nb, \
      const T* a, int64_t lda, T* inva, int64_t ldinva)

#define GABBRO_DECLARE_LDL(name, T) \
  gabbro_status name##trf(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* ipiv, int* info); \
  gabbro_status name##trs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const T* a, int64_t lda, \
      const int* ipiv, T* b, int64_t ldb); \
  gabbro_status name##sv(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* a, int64_t lda, int* ipiv, \
      T* b, int64_t ldb, int* info)

typedef enum {
  GABBRO_NO_FALLBACK = 0,
  GABBRO_FALLBACK_OVERFLOW = 1,
  GABBRO_FALLBACK_FACTORIZATION = 2,
  GABBRO_FALLBACK_NO_CONVERGENCE = 3
} gabbro_fallback;

typedef struct {
  int info;       /* that of the solver in double precision, if it came to that */
  int iterations; /* the corrections that were made to the first solution */
  int fallback;   /* a gabbro_fallback */
} gabbro_refinement;

/* `mixed` is gabbro_ds or gabbro_zc. These wait, and `outcome` is on the host. `products` is 'S' for single
 * precision, 'T' for TF32, '3' for split TF32, or 'F' for whatever is fastest. */
#define GABBRO_DECLARE_MIXED(mixed, T) \
  gabbro_status mixed##gesv(gabbro_queue queue, int64_t n, int64_t nrhs, T* a, int64_t lda, int* ipiv, \
      const T* b, int64_t ldb, T* x, int64_t ldx, char products, gabbro_refinement* outcome); \
  gabbro_status mixed##posv(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* a, int64_t lda, \
      const T* b, int64_t ldb, T* x, int64_t ldx, char products, gabbro_refinement* outcome); \
  gabbro_status mixed##gels(gabbro_queue queue, char trans, int64_t m, int64_t n, int64_t nrhs, T* a, \
      int64_t lda, const T* b, int64_t ldb, T* x, int64_t ldx, char products, gabbro_refinement* outcome)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_SOLVERS);
GABBRO_FOR_EACH_SYMMETRY(GABBRO_DECLARE_LDL);
GABBRO_DECLARE_MIXED(gabbro_ds, double);
GABBRO_DECLARE_MIXED(gabbro_zc, gabbro_complex_double);
#undef GABBRO_DECLARE_SOLVERS
#undef GABBRO_DECLARE_LDL
#undef GABBRO_DECLARE_MIXED

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
