/* QR, LQ and QL, least squares, and the reductions to Hessenberg and bidiagonal form, each with its Q. */
#ifndef GABBRO_C_ORTHOGONAL_H
#define GABBRO_C_ORTHOGONAL_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
#define GABBRO_DECLARE_ORTHOGONAL(x, he, un, T, R) \
  gabbro_status gabbro_##x##geqrf(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, T* tau); \
  gabbro_status un##gqr(gabbro_queue queue, int64_t m, int64_t n, int64_t k, T* a, int64_t lda, const T* tau); \
  gabbro_status un##mqr(gabbro_queue queue, char side, char trans, int64_t m, int64_t n, int64_t k, const T* a, \
      int64_t lda, const T* tau, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##gelqf(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, T* tau); \
  gabbro_status un##glq(gabbro_queue queue, int64_t m, int64_t n, int64_t k, T* a, int64_t lda, const T* tau); \
  gabbro_status un##mlq(gabbro_queue queue, char side, char trans, int64_t m, int64_t n, int64_t k, const T* a, \
      int64_t lda, const T* tau, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##geqlf(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, T* tau); \
  gabbro_status un##gql(gabbro_queue queue, int64_t m, int64_t n, int64_t k, T* a, int64_t lda, const T* tau); \
  gabbro_status un##mql(gabbro_queue queue, char side, char trans, int64_t m, int64_t n, int64_t k, const T* a, \
      int64_t lda, const T* tau, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##gels(gabbro_queue queue, char trans, int64_t m, int64_t n, int64_t nrhs, T* a, \
      int64_t lda, T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##gehrd(gabbro_queue queue, int64_t n, int64_t ilo, int64_t ihi, T* a, int64_t lda, \
      T* tau); \
  gabbro_status un##ghr(gabbro_queue queue, int64_t n, int64_t ilo, int64_t ihi, T* a, int64_t lda, \
      const T* tau); \
  gabbro_status un##mhr(gabbro_queue queue, char side, char trans, int64_t m, int64_t n, int64_t ilo, \
      int64_t ihi, const T* a, int64_t lda, const T* tau, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##gebrd(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, R* d, R* e, \
      T* tauq, T* taup); \
  gabbro_status un##gbr(gabbro_queue queue, char vect, int64_t m, int64_t n, int64_t k, T* a, int64_t lda, \
      const T* tau); \
  gabbro_status un##mbr(gabbro_queue queue, char vect, char side, char trans, int64_t m, int64_t n, int64_t k, \
      const T* a, int64_t lda, const T* tau, T* c, int64_t ldc)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_ORTHOGONAL);
#undef GABBRO_DECLARE_ORTHOGONAL

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
