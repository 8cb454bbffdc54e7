/* Sparse solvers on CSR arrays. These are in libgabbro_sparse, and wait unless they say otherwise. */
#ifndef GABBRO_C_ITERATIVE_H
#define GABBRO_C_ITERATIVE_H

#include <gabbro/c/queue.h>

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
GABBRO_BEGIN_C

/* clang-format off */
/* A matrix and a preconditioner belong to one scalar, and to queues with the same memory as the one that made them. */
typedef struct gabbro_csr_state* gabbro_csr;
typedef struct gabbro_preconditioner_state* gabbro_preconditioner;

/* Destroy both kinds before gabbro_finalize. NULL is passed over. */
gabbro_status gabbro_csr_destroy(gabbro_csr a);
gabbro_status gabbro_preconditioner_destroy(gabbro_preconditioner p);

/* Options and reports are on the host. NULL for options stands for the defaults. */
typedef struct {
  double rtol;        /* A negative one stands for 1e-10, or 1e-5 in single precision. */
  double atol;
  int max_iterations;
  int restart;        /* of GMRES */
  int shadow_vectors; /* the s of IDR(s) */
  char scale;         /* 'N', or to iterate on a copy with a unit diagonal, rows or columns: 'D', 'R' or 'C' */
} gabbro_options;

typedef struct {
  double threshold;
  int degree;
  int block_size;
  int coarsest_order;
  int single_precision;
  char smoother; /* 'C' for Chebyshev, 'J' for l1-Jacobi, or 'D' for whichever suits each level */
} gabbro_amg_options;

gabbro_status gabbro_default_options(gabbro_options* options);
gabbro_status gabbro_default_amg_options(gabbro_amg_options* options);

typedef enum {
  GABBRO_CONVERGED = 0,
  GABBRO_ITERATION_LIMIT = 1,
  GABBRO_BREAKDOWN = 2
} gabbro_ending;

typedef struct {
  int status;      /* a gabbro_ending */
  int iterations;
  double residual; /* the 2-norm of b - A x, computed afresh */
  char cause[200]; /* of a breakdown, as a string */
} gabbro_report;

/* The same for one system of a batch. These lie in the queue's memory. */
typedef struct {
  int status;
  int iterations;
  double residual;
} gabbro_outcome;

/* csr_create checks the indices, which count from `base`, 0 or 1. The matrix then refers to the three arrays, which
 * lie in the queue's memory and must outlive it. Its values may change between calls, but its indices may not.
 *
 * A preconditioner keeps no reference to A. Its *info, on the host, is 0 or the first row whose pivot fails. The
 * modes of amg may be NULL, with an nmodes of 0. `precondition`, which is queued as spmv is, sets v to M^-1 u, and so
 * solves with a `triangle`.
 *
 * A solver takes the first guess in v, and leaves the solution there and a report for each column. p may be NULL.
 * lobpcg finds the k 'S'mallest or 'L'argest eigenpairs of A, or if b is not NULL of A v = w B v.
 *
 * The routines that end in _strided are queued, and solve `count` systems that have the pattern of A. Column s of
 * values, b and v belongs to system s. */
#define GABBRO_DECLARE_ITERATIVE(x, he, un, T, R) \
  gabbro_status gabbro_##x##csr_create(gabbro_queue queue, int64_t m, int64_t n, int64_t nnz, \
      const int* offsets, const int* columns, const T* values, int base, gabbro_csr* a); \
  gabbro_status gabbro_##x##csr_create_64(gabbro_queue queue, int64_t m, int64_t n, int64_t nnz, \
      const int64_t* offsets, const int64_t* columns, const T* values, int base, gabbro_csr* a); \
  gabbro_status gabbro_##x##spmv(gabbro_queue queue, const T* alpha, gabbro_csr a, int64_t nrhs, const T* u, \
      int64_t ldu, const T* beta, T* v, int64_t ldv); \
  gabbro_status gabbro_##x##jacobi(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner* p, int64_t* info); \
  gabbro_status gabbro_##x##block_jacobi(gabbro_queue queue, gabbro_csr a, int64_t block_size, \
      gabbro_preconditioner* p, int64_t* info); \
  gabbro_status gabbro_##x##ilu(gabbro_queue queue, gabbro_csr a, int level, double shift, \
      gabbro_preconditioner* p, int64_t* info); \
  gabbro_status gabbro_##x##ic(gabbro_queue queue, gabbro_csr a, int level, double shift, \
      gabbro_preconditioner* p, int64_t* info); \
  gabbro_status gabbro_##x##amg(gabbro_queue queue, gabbro_csr a, const gabbro_amg_options* options, \
      int64_t nmodes, const T* modes, int64_t ldmodes, gabbro_preconditioner* p, int64_t* info); \
  gabbro_status gabbro_##x##triangle(gabbro_queue queue, char uplo, char trans, char diag, gabbro_csr a, \
      gabbro_preconditioner* p, int64_t* info); \
  gabbro_status gabbro_##x##preconditioner_update(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, \
      int64_t* info); \
  gabbro_status gabbro_##x##precondition(gabbro_queue queue, gabbro_preconditioner p, int64_t n, const T* u, \
      T* v); \
  gabbro_status gabbro_##x##cg(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##minres(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##bicgstab(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##gmres(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##idr(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##tfqmr(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##refine(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, int64_t nrhs, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##lsqr(gabbro_queue queue, gabbro_csr a, int64_t nrhs, const T* b, int64_t ldb, T* v, \
      int64_t ldv, const gabbro_options* options, gabbro_report* reports); \
  gabbro_status gabbro_##x##lobpcg(gabbro_queue queue, char which, gabbro_csr a, gabbro_csr b, \
      gabbro_preconditioner p, int64_t k, R* w, T* v, int64_t ldv, const gabbro_options* options, \
      gabbro_report* report); \
  gabbro_status gabbro_##x##cg_strided(gabbro_queue queue, gabbro_csr a, const T* values, int64_t ldvalues, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_outcome* outcomes, \
      int64_t count); \
  gabbro_status gabbro_##x##bicgstab_strided(gabbro_queue queue, gabbro_csr a, const T* values, \
      int64_t ldvalues, const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, \
      gabbro_outcome* outcomes, int64_t count); \
  gabbro_status gabbro_##x##gmres_strided(gabbro_queue queue, gabbro_csr a, const T* values, int64_t ldvalues, \
      const T* b, int64_t ldb, T* v, int64_t ldv, const gabbro_options* options, gabbro_outcome* outcomes, \
      int64_t count)
/* clang-format on */

GABBRO_FOR_EACH_SCALAR(GABBRO_DECLARE_ITERATIVE);
#undef GABBRO_DECLARE_ITERATIVE

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
