/* Gabbro over MPI for C99 and later, for programs whose ScaLAPACK arrays are in a queue's memory already.
 *
 * A routine is named as in ScaLAPACK: gabbro_pdgetrf. It does what gabbro::mpi's routine of that name does,
 * and makes the same promises. Its arguments are a queue, a grid, and then ScaLAPACK's, without workspace.
 *
 * - The local arrays, ipiv and tau lie in the queue's memory. Descriptors, alpha, beta, info and a norm's
 * result are on the host.
 * - Every rank of the grid makes each call. It waits, and gives all ranks the same status and info.
 * - ia and ja count from 1, and a submatrix may start anywhere.
 */
#ifndef GABBRO_MPI_H
#define GABBRO_MPI_H

#include <gabbro/c/queue.h>
#include <mpi.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

typedef struct gabbro_grid_state* gabbro_grid;

/* All the ranks of a communicator make a grid together, in the order 'R' or 'C' as in BLACS_GRIDINIT. */
gabbro_status gabbro_grid_create(gabbro_grid* grid, MPI_Comm communicator, char order, int rows, int cols);
/* The same with Fortran's integer for the communicator. */
gabbro_status gabbro_grid_create_fortran(gabbro_grid* grid, int communicator, char order, int rows, int cols);
/* The grid of a BLACS context, which its ranks ask for together. A rank that is outside the context gets a
 * grid on which calls do nothing. */
gabbro_status gabbro_grid_from_blacs(gabbro_grid* grid, int context);
/* As BLACS_GRIDINFO. */
gabbro_status gabbro_grid_info(gabbro_grid grid, int* rows, int* cols, int* row, int* col);
/* All its ranks free it together. */
gabbro_status gabbro_grid_destroy(gabbro_grid grid);

/* clang-format off */
/* gemr2d copies A on one grid to B on another. Both lie within the grid of the call, and a rank that is outside one of
 * them may give a null descriptor for it. */
#define GABBRO_DECLARE_MPI(x, p_he, p_un, T, R) \
  gabbro_status gabbro_p##x##gemm(gabbro_queue queue, gabbro_grid grid, char transa, char transb, int m, int n, int k, \
      const T* alpha, const T* a, int ia, int ja, const int* desca, const T* b, int ib, int jb, const int* descb, \
      const T* beta, T* c, int ic, int jc, const int* descc); \
  gabbro_status p_he##rk(gabbro_queue queue, gabbro_grid grid, char uplo, char trans, int n, int k, const R* alpha, \
      const T* a, int ia, int ja, const int* desca, const R* beta, T* c, int ic, int jc, const int* descc); \
  gabbro_status gabbro_p##x##trsm(gabbro_queue queue, gabbro_grid grid, char side, char uplo, char trans, char diag, int m, \
      int n, const T* alpha, const T* a, int ia, int ja, const int* desca, T* b, int ib, int jb, const int* descb); \
  gabbro_status gabbro_p##x##potrf(gabbro_queue queue, gabbro_grid grid, char uplo, int n, T* a, int ia, int ja, \
      const int* desca, int* info); \
  gabbro_status gabbro_p##x##potrs(gabbro_queue queue, gabbro_grid grid, char uplo, int n, int nrhs, const T* a, int ia, \
      int ja, const int* desca, T* b, int ib, int jb, const int* descb); \
  gabbro_status gabbro_p##x##posv(gabbro_queue queue, gabbro_grid grid, char uplo, int n, int nrhs, T* a, int ia, int ja, \
      const int* desca, T* b, int ib, int jb, const int* descb, int* info); \
  gabbro_status gabbro_p##x##potri(gabbro_queue queue, gabbro_grid grid, char uplo, int n, T* a, int ia, int ja, \
      const int* desca, int* info); \
  gabbro_status p_he##gst(gabbro_queue queue, gabbro_grid grid, int itype, char uplo, int n, T* a, int ia, int ja, \
      const int* desca, const T* b, int ib, int jb, const int* descb); \
  gabbro_status gabbro_p##x##getrf(gabbro_queue queue, gabbro_grid grid, int m, int n, T* a, int ia, int ja, \
      const int* desca, int* ipiv, int* info); \
  gabbro_status gabbro_p##x##getrs(gabbro_queue queue, gabbro_grid grid, char trans, int n, int nrhs, const T* a, int ia, \
      int ja, const int* desca, const int* ipiv, T* b, int ib, int jb, const int* descb); \
  gabbro_status gabbro_p##x##gesv(gabbro_queue queue, gabbro_grid grid, int n, int nrhs, T* a, int ia, int ja, \
      const int* desca, int* ipiv, T* b, int ib, int jb, const int* descb, int* info); \
  gabbro_status gabbro_p##x##geqrf(gabbro_queue queue, gabbro_grid grid, int m, int n, T* a, int ia, int ja, \
      const int* desca, T* tau); \
  gabbro_status p_un##mqr(gabbro_queue queue, gabbro_grid grid, char side, char trans, int m, int n, int k, const T* a, \
      int ia, int ja, const int* desca, const T* tau, T* c, int ic, int jc, const int* descc); \
  gabbro_status gabbro_p##x##gels(gabbro_queue queue, gabbro_grid grid, char trans, int m, int n, int nrhs, T* a, int ia, \
      int ja, const int* desca, T* b, int ib, int jb, const int* descb, int* info); \
  gabbro_status gabbro_p##x##lange(gabbro_queue queue, gabbro_grid grid, char norm, int m, int n, const T* a, int ia, \
      int ja, const int* desca, R* result); \
  gabbro_status gabbro_p##x##lantr(gabbro_queue queue, gabbro_grid grid, char norm, char uplo, char diag, int m, int n, \
      const T* a, int ia, int ja, const int* desca, R* result); \
  gabbro_status gabbro_p##x##lansy(gabbro_queue queue, gabbro_grid grid, char norm, char uplo, int n, const T* a, int ia, \
      int ja, const int* desca, R* result); \
  gabbro_status gabbro_p##x##gemr2d(gabbro_queue queue, gabbro_grid grid, int m, int n, gabbro_grid grid_a, const T* a, \
      int ia, int ja, const int* desca, gabbro_grid grid_b, T* b, int ib, int jb, const int* descb)

#define GABBRO_DECLARE_COMPLEX_MPI(p_lan, T, R) \
  gabbro_status p_lan##he(gabbro_queue queue, gabbro_grid grid, char norm, char uplo, int n, const T* a, int ia, int ja, \
      const int* desca, R* result)
/* clang-format on */

GABBRO_DECLARE_MPI(s, gabbro_pssy, gabbro_psor, float, float);
GABBRO_DECLARE_MPI(d, gabbro_pdsy, gabbro_pdor, double, double);
GABBRO_DECLARE_MPI(c, gabbro_pche, gabbro_pcun, gabbro_complex_float, float);
GABBRO_DECLARE_MPI(z, gabbro_pzhe, gabbro_pzun, gabbro_complex_double, double);
GABBRO_DECLARE_COMPLEX_MPI(gabbro_pclan, gabbro_complex_float, float);
GABBRO_DECLARE_COMPLEX_MPI(gabbro_pzlan, gabbro_complex_double, double);
#undef GABBRO_DECLARE_MPI
#undef GABBRO_DECLARE_COMPLEX_MPI

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
