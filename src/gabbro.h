/* Gabbro for C99 and later: solvers, eigenvalues, the SVD and batches, on raw pointers and a stream.
 *
 * A routine is named as in LAPACK, with the letter of its scalar: gabbro_dpotrf. It does what the C++ routine
 * of that name does, and makes the same promises. Its arguments are a queue and then LAPACK's, without
 * workspace.
 *
 * - Options are LAPACK's letters, in either case. Matrices are column-major, and pivots count from 1.
 * - Matrices, pivots and infos lie in the queue's memory. Only alpha, beta and *m are on the host.
 * - A complex array must be aligned to the size of its elements, as malloc's and a device's are.
 * - A call queues its work and returns. Read an info after gabbro_download or gabbro_wait.
 * - Only the scalars that the library was built with can be linked.
 */
#ifndef GABBRO_H
#define GABBRO_H

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> gabbro_complex_float;
typedef std::complex<double> gabbro_complex_double;
extern "C" {
#else
typedef float _Complex gabbro_complex_float;
typedef double _Complex gabbro_complex_double;
#endif

/* Whether a call was accepted. A numerical failure is not among these: it is reported through info. */
typedef enum {
  GABBRO_SUCCESS = 0,
  GABBRO_WRONG_ARGUMENT = 1, /* Nothing has been written. */
  GABBRO_OUT_OF_MEMORY = 2,  /* No input has been changed. */
  GABBRO_NOT_RUNNING = 3,    /* Kokkos has not been started, or has been finalized. */
  GABBRO_FAILURE = 4         /* The device or its runtime failed. */
} gabbro_status;

/* A sentence on the calling thread's last status that was not GABBRO_SUCCESS. It lasts until the next one. */
const char* gabbro_last_error(void);

/* Starts Kokkos on the calling thread's current device, unless it runs already. It can be started only once.
 */
gabbro_status gabbro_initialize(void);

/* Finalizes Kokkos, if gabbro_initialize started it. All queues must have been destroyed. */
gabbro_status gabbro_finalize(void);

/* Where calls run, in order. Several threads may use one. */
typedef struct gabbro_queue_state* gabbro_queue;

/* On Kokkos' default instance: a stream of the GPU, or the host in a build without one. */
gabbro_status gabbro_queue_create(gabbro_queue* queue);
/* On the caller's CUDA or HIP stream, which must outlive the queue. A build without a GPU takes only NULL. */
gabbro_status gabbro_queue_create_on_stream(gabbro_queue* queue, void* stream);
/* On the host, with the host's memory. */
gabbro_status gabbro_queue_create_on_host(gabbro_queue* queue);
/* Waits for a queue, and frees it. One on the caller's stream frees that stream's workspace too. */
gabbro_status gabbro_queue_destroy(gabbro_queue queue);

gabbro_status gabbro_wait(gabbro_queue queue);

/* The queue's memory, for a program that has none of its own there. All four wait for the queue. */
gabbro_status gabbro_allocate(gabbro_queue queue, size_t bytes, void** memory);
gabbro_status gabbro_free(gabbro_queue queue, void* memory);
gabbro_status gabbro_upload(gabbro_queue queue, size_t bytes, const void* host, void* memory);
gabbro_status gabbro_download(gabbro_queue queue, size_t bytes, const void* memory, void* host);

/* clang-format off */
#define GABBRO_DECLARE_LDL(name, T) \
  gabbro_status name##trf(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* ipiv, int* info); \
  gabbro_status name##trs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const T* a, int64_t lda, \
      const int* ipiv, T* b, int64_t ldb); \
  gabbro_status name##sv(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* a, int64_t lda, int* ipiv, \
      T* b, int64_t ldb, int* info)

#define GABBRO_DECLARE_DENSE(x, T) \
  gabbro_status gabbro_##x##gemm(gabbro_queue queue, char transa, char transb, int64_t m, int64_t n, int64_t k, \
      const T* alpha, const T* a, int64_t lda, const T* b, int64_t ldb, const T* beta, T* c, int64_t ldc); \
  gabbro_status gabbro_##x##trsm(gabbro_queue queue, char side, char uplo, char trans, char diag, int64_t m, \
      int64_t n, const T* alpha, const T* a, int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##potrf(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* info); \
  gabbro_status gabbro_##x##potrs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##posv(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, T* a, int64_t lda, \
      T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##potri(gabbro_queue queue, char uplo, int64_t n, T* a, int64_t lda, int* info); \
  gabbro_status gabbro_##x##getrf(gabbro_queue queue, int64_t m, int64_t n, T* a, int64_t lda, int* ipiv, \
      int* info); \
  gabbro_status gabbro_##x##getrs(gabbro_queue queue, char trans, int64_t n, int64_t nrhs, const T* a, \
      int64_t lda, const int* ipiv, T* b, int64_t ldb); \
  gabbro_status gabbro_##x##gesv(gabbro_queue queue, int64_t n, int64_t nrhs, T* a, int64_t lda, int* ipiv, \
      T* b, int64_t ldb, int* info); \
  gabbro_status gabbro_##x##getri(gabbro_queue queue, int64_t n, T* a, int64_t lda, const int* ipiv, int* info); \
  gabbro_status gabbro_##x##gels(gabbro_queue queue, char trans, int64_t m, int64_t n, int64_t nrhs, T* a, \
      int64_t lda, T* b, int64_t ldb, int* info); \
  GABBRO_DECLARE_LDL(gabbro_##x##sy, T)

/* `he` and `un` stand for sy and or if T is real. R is T's real type.
 *
 * The routines that end in x set *m to the number of eigenvalues in the range before they return, and so a range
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
#define GABBRO_DECLARE_SVD(x, T, R) \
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

/* The routines that end in _nopiv do not pivot, and their ab has no rows for fill-in: A(i, j) is in row ku + i - j.
 * In gtsv_periodic, dl and du have n entries, and the last of each is a corner: A(1, n) and A(n, 1).
 * pttrs is declared below, since it has an uplo only if it is complex. */
#define GABBRO_DECLARE_BAND(x, T, R) \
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

/* Matrix k of a batch starts k strides after the first, counted in elements. An input may have a stride of 0.
 * The pivots, taus or values of one matrix follow those of the last without a gap, and there is an info for each
 * matrix. Band matrices are square, and the e of pttrs is the subdiagonal.
 *
 * The tridiagonal routines can take interleaved batches: entry i of system k is at i * inc + k * stride in each
 * diagonal and in ipiv, and its B(i, j) is b[i * incb + j * ldb + k * stride_b]. */
#define GABBRO_DECLARE_STRIDED(x, he, T, R) \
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
#define GABBRO_DECLARE_BATCHED(x, he, T, R) \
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
/* clang-format on */

GABBRO_DECLARE_DENSE(s, float);
GABBRO_DECLARE_DENSE(d, double);
GABBRO_DECLARE_DENSE(c, gabbro_complex_float);
GABBRO_DECLARE_DENSE(z, gabbro_complex_double);
GABBRO_DECLARE_LDL(gabbro_che, gabbro_complex_float);
GABBRO_DECLARE_LDL(gabbro_zhe, gabbro_complex_double);
GABBRO_DECLARE_EIG(s, gabbro_ssy, gabbro_sor, float, float);
GABBRO_DECLARE_EIG(d, gabbro_dsy, gabbro_dor, double, double);
GABBRO_DECLARE_EIG(c, gabbro_che, gabbro_cun, gabbro_complex_float, float);
GABBRO_DECLARE_EIG(z, gabbro_zhe, gabbro_zun, gabbro_complex_double, double);
gabbro_status gabbro_ssterf(gabbro_queue queue, int64_t n, float* d, const float* e, int* info);
gabbro_status gabbro_dsterf(gabbro_queue queue, int64_t n, double* d, const double* e, int* info);
GABBRO_DECLARE_SVD(s, float, float);
GABBRO_DECLARE_SVD(d, double, double);
GABBRO_DECLARE_SVD(c, gabbro_complex_float, float);
GABBRO_DECLARE_SVD(z, gabbro_complex_double, double);
GABBRO_DECLARE_BAND(s, float, float);
GABBRO_DECLARE_BAND(d, double, double);
GABBRO_DECLARE_BAND(c, gabbro_complex_float, float);
GABBRO_DECLARE_BAND(z, gabbro_complex_double, double);
gabbro_status gabbro_spttrs(gabbro_queue queue, int64_t n, int64_t nrhs, const float* d, const float* e,
                            float* b, int64_t ldb);
gabbro_status gabbro_dpttrs(gabbro_queue queue, int64_t n, int64_t nrhs, const double* d, const double* e,
                            double* b, int64_t ldb);
gabbro_status gabbro_cpttrs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const float* d,
                            const gabbro_complex_float* e, gabbro_complex_float* b, int64_t ldb);
gabbro_status gabbro_zpttrs(gabbro_queue queue, char uplo, int64_t n, int64_t nrhs, const double* d,
                            const gabbro_complex_double* e, gabbro_complex_double* b, int64_t ldb);
GABBRO_DECLARE_STRIDED(s, gabbro_ssy, float, float);
GABBRO_DECLARE_STRIDED(d, gabbro_dsy, double, double);
GABBRO_DECLARE_STRIDED(c, gabbro_che, gabbro_complex_float, float);
GABBRO_DECLARE_STRIDED(z, gabbro_zhe, gabbro_complex_double, double);
GABBRO_DECLARE_BATCHED(s, gabbro_ssy, float, float);
GABBRO_DECLARE_BATCHED(d, gabbro_dsy, double, double);
GABBRO_DECLARE_BATCHED(c, gabbro_che, gabbro_complex_float, float);
GABBRO_DECLARE_BATCHED(z, gabbro_zhe, gabbro_complex_double, double);

#undef GABBRO_DECLARE_LDL
#undef GABBRO_DECLARE_DENSE
#undef GABBRO_DECLARE_EIG
#undef GABBRO_DECLARE_SVD
#undef GABBRO_DECLARE_BAND
#undef GABBRO_DECLARE_STRIDED
#undef GABBRO_DECLARE_BATCHED

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
