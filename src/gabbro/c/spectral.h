/* The Hermitian eigensolvers, the SVD, pivoted factorizations and least squares of any rank. */
#ifndef GABBRO_C_SPECTRAL_H
#define GABBRO_C_SPECTRAL_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
/* The routines that end in x set *m to the number of eigenvalues in the range before they return, and so a range
 * of 'V' waits. With 'I', w and z need iu - il + 1 entries and columns, and otherwise n. They only read A.
 * Those that end in _factored take a B that potrf has factored with the same uplo. */
#define GABBRO_DECLARE_EIG(x, he, un, T, R) \
  gabbro_status he##evd(gabbro_queue queue, char jobz, char uplo, int64_t n, T* a, int64_t lda, R* w, int* info); \
  gabbro_status he##evdx(gabbro_queue queue, char jobz, char range, char uplo, int64_t n, const T* a, int64_t lda, \
      R vl, R vu, int64_t il, int64_t iu, int64_t* m, R* w, T* z, int64_t ldz, int* info); \
  gabbro_status he##gvd(gabbro_queue queue, int itype, char jobz, char uplo, int64_t n, T* a, int64_t lda, T* b, \
      int64_t ldb, R* w, int* info); \
  gabbro_status he##gvd_factored(gabbro_queue queue, int itype, char jobz, char uplo, int64_t n, T* a, \
      int64_t lda, const T* b, int64_t ldb, R* w, int* info); \
  gabbro_status he##gvdx(gabbro_queue queue, int itype, char jobz, char range, char uplo, int64_t n, const T* a, \
      int64_t lda, T* b, int64_t ldb, R vl, R vu, int64_t il, int64_t iu, int64_t* m, R* w, T* z, int64_t ldz, \
      int* info); \
  gabbro_status he##gvdx_factored(gabbro_queue queue, int itype, char jobz, char range, char uplo, int64_t n, \
      const T* a, int64_t lda, const T* b, int64_t ldb, R vl, R vu, int64_t il, int64_t iu, int64_t* m, R* w, \
      T* z, int64_t ldz, int* info); \
  gabbro_status he##trd(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, R* d, R* e, T* tau); \
  gabbro_status un##gtr(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, const T* tau); \
  gabbro_status un##mtr(gabbro_queue queue, char side, char uplo, char trans, int64_t m, int64_t n, const T* a, \
      int64_t lda, const T* tau, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##stedc(gabbro_queue queue, char compz, int64_t n, R* d, const R* e, T* z, int64_t ldz, \
      int* info)

/* jobu and jobvt are 'N', 'S' or, for gesvd, 'A'. compq is 'N' or 'I'. Vectors that are not wanted may be null.
 *
 * rank, error and trcon's rcond lie in the queue's memory. Unlike in LAPACK, jpvt is only written, a tolerance is
 * a share of the first pivot, and a negative rcond stands for max(m, n) times the machine epsilon. A negative
 * tolerance is none in geqp3_truncated, and n roundings in pstrf. */
#define GABBRO_DECLARE_SVD(x, he, un, T, R) \
  gabbro_status gabbro_##x##gesvd(gabbro_queue queue, char jobu, char jobvt, int64_t m, int64_t n, const T* a, \
      int64_t lda, R* s, T* u, int64_t ldu, T* vt, int64_t ldvt, int* info); \
  gabbro_status gabbro_##x##bdsdc(gabbro_queue queue, char uplo, char compq, int64_t n, R* d, const R* e, T* u, \
      int64_t ldu, T* vt, int64_t ldvt, int* info); \
  gabbro_status gabbro_##x##gesvd_randomized(gabbro_queue queue, char jobu, char jobvt, int64_t m, int64_t n, \
      int64_t k, const T* a, int64_t lda, R* s, T* u, int64_t ldu, T* vt, int64_t ldvt, int power_steps, \
      int oversampling, uint64_t seed, R* error, int* info); \
  gabbro_status gabbro_##x##geqp3(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, int* jpvt, T* tau); \
  gabbro_status gabbro_##x##geqp3_truncated(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, \
      int* jpvt, T* tau, int* rank, R tolerance, int64_t max_rank); \
  gabbro_status gabbro_##x##pstrf(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* piv, \
      int* rank, R tolerance, int64_t max_rank, int* info); \
  gabbro_status gabbro_##x##gelsd(gabbro_queue queue, int64_t m, int64_t n, int64_t nrhs, const T* a, int64_t lda, \
      T* b, int64_t ldb, R* s, R rcond, int* rank, int* info); \
  gabbro_status gabbro_##x##gelsy(gabbro_queue queue, int64_t m, int64_t n, int64_t nrhs, const T* a, int64_t lda, \
      T* b, int64_t ldb, int* jpvt, R rcond, int* rank, int* info); \
  gabbro_status gabbro_##x##trcon(gabbro_queue queue, char norm, char uplo, char diag, int64_t n, const T* a, \
      int64_t lda, R* rcond)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_EIG);
GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_SVD);
gabbro_status gabbro_ssterf(gabbro_queue queue, int64_t n, float* d, const float* e, int* info);
gabbro_status gabbro_dsterf(gabbro_queue queue, int64_t n, double* d, const double* e, int* info);
#undef GABBRO_DECLARE_EIG
#undef GABBRO_DECLARE_SVD

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
