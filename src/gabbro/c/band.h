/* Tridiagonal and band systems. */
#ifndef GABBRO_C_BAND_H
#define GABBRO_C_BAND_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
/* The routines that end in _nopiv do not pivot, and their ab has no rows for fill-in: A(i, j) is in row ku + i - j.
 * In gtsv_periodic, dl and du have n entries, and the last of each is a corner: A(1, n) and A(n, 1).
 * pttrs is declared below, since it has an uplo only if it is complex. */
#define GABBRO_DECLARE_BAND(x, he, un, T, R) \
  gabbro_status gabbro_##x##gtsv(gabbro_queue queue, int64_t n, int64_t nrhs, T* dl, T* d, T* du, T* b, \
      int64_t ldb, int* info); \
  gabbro_status gabbro_##x##gtsv_nopiv(gabbro_queue queue, int64_t n, int64_t nrhs, const T* dl, const T* d, \
      const T* du, T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##gtsv_periodic(gabbro_queue queue, int64_t n, int64_t nrhs, const T* dl, const T* d, \
      const T* du, T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##gttrf(gabbro_queue queue, int64_t n, T* dl, T* d, T* du, T* du2, int* ipiv, \
      int* info); \
  gabbro_status gabbro_##x##gttrs(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, const T* dl, \
      const T* d, const T* du, const T* du2, const int* ipiv, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##ptsv(gabbro_queue queue, int64_t n, int64_t nrhs, R* d, T* e, T* b, int64_t ldb, \
      int* info); \
  gabbro_status gabbro_##x##pttrf(gabbro_queue queue, int64_t n, R* d, T* e, int* info); \
  gabbro_status gabbro_##x##gbsv(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, T* ab, \
      int64_t ldab, int* ipiv, T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##gbtrf(gabbro_queue queue, int64_t m, int64_t n, int64_t kl, int64_t ku, T* ab, \
      int64_t ldab, int* ipiv, int* info); \
  gabbro_status gabbro_##x##gbtrs(gabbro_queue queue, char trans, int64_t n, int64_t kl, int64_t ku, \
      int64_t nrhs, const T* ab, int64_t ldab, const int* ipiv, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##gbsv_nopiv(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, \
      T* ab, int64_t ldab, T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##gbtrf_nopiv(gabbro_queue queue, int64_t n, int64_t kl, int64_t ku, T* ab, \
      int64_t ldab, int* info); \
  gabbro_status gabbro_##x##gbtrs_nopiv(gabbro_queue queue, char trans, int64_t n, int64_t kl, int64_t ku, \
      int64_t nrhs, const T* ab, int64_t ldab, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##pbsv(gabbro_queue queue, char uplo, int64_t n, int64_t kd, int64_t nrhs, T* ab, \
      int64_t ldab, T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##pbtrf(gabbro_queue queue, char uplo, int64_t n, int64_t kd, T* ab, int64_t ldab, \
      int* info); \
  gabbro_status gabbro_##x##pbtrs(gabbro_queue queue, char uplo, int64_t n, int64_t kd, int64_t nrhs, \
      const T* ab, int64_t ldab, T* b, int64_t ldb)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_BAND);
gabbro_status gabbro_spttrs(gabbro_queue queue, int64_t n, int64_t nrhs, const float* d, const float* e,
                            float* b, int64_t ldb);
gabbro_status gabbro_dpttrs(gabbro_queue queue, int64_t n, int64_t nrhs, const double* d, const double* e,
                            double* b, int64_t ldb);
gabbro_status gabbro_cpttrs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const float* d,
                            const gabbro_complex_float* e, gabbro_complex_float* b, int64_t ldb);
gabbro_status gabbro_zpttrs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const double* d,
                            const gabbro_complex_double* e, gabbro_complex_double* b, int64_t ldb);
#undef GABBRO_DECLARE_BAND

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
