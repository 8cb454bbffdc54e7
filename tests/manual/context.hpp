// What the snippets of each page of the manual take for granted. They are compiled, and never linked.
#pragma once

#include <gabbro.h>

#include <gabbro/gabbro.hpp>
#include <iostream>
#if GABBRO_HAS_SPARSE
#include <gabbro/sparse.hpp>
#endif
#if GABBRO_HAS_MPI
#include <gabbro/mpi.hpp>
#endif

using gabbro::Norm, gabbro::Uplo;
using Exec = Kokkos::DefaultExecutionSpace;

extern Exec exec;
extern int n, k, count;

namespace routines_page {
extern Kokkos::View<double**> A;
extern Kokkos::View<double*> b, x;
extern Kokkos::View<int*> ipiv;
extern Kokkos::View<int> info;
extern Kokkos::View<double> anorm, rcond;
}  // namespace routines_page

namespace eig_page {
extern Kokkos::View<double**> A, B, Z;
extern Kokkos::View<double*> w;
extern Kokkos::View<int> info;
}  // namespace eig_page

namespace svd_page {
extern Kokkos::View<double**> A, U, VH;
extern Kokkos::View<double*> s, tau, b;
extern Kokkos::View<int*> jpvt;
extern Kokkos::View<int> info;
}  // namespace svd_page

namespace batched_page {
using Member = Kokkos::TeamPolicy<>::member_type;
using Scratch = Exec::scratch_memory_space;
extern Kokkos::TeamPolicy<> policy;
extern Kokkos::View<double***> As;
extern Kokkos::View<double**> bs;
extern Kokkos::View<int*> ns, infos;
constexpr int n = 8;
}  // namespace batched_page

namespace band_page {
extern Kokkos::View<double*> d, e;
extern Kokkos::View<int> info;
}  // namespace band_page

namespace c_and_fortran_page {
extern void* stream;
extern gabbro_queue queue;
extern double *a, *b, *w, *z, *s, *u;
extern int64_t m, ldb, nnz;
extern int *info, *rank, *offsets, *columns;
extern double* values;
}  // namespace c_and_fortran_page

namespace distributed_page {
extern std::vector<Exec> devices;
extern Kokkos::View<double**, Kokkos::HostSpace> A, b, host_A;
#if GABBRO_HAS_MPI
extern Kokkos::View<int*> ipiv;
extern int context, ia, ja, desc_a[9], desc_b[9];
extern double *local_a, *local_b;
#endif
}  // namespace distributed_page

#if GABBRO_HAS_SPARSE
namespace sparse = gabbro::sparse;

namespace sparse_page {
extern sparse::Csr<double> A;
extern Kokkos::View<double*> b, x;
extern sparse::Options options;
extern decltype(sparse::ilu(exec, A, 0)) M;
extern sparse::Coo<double> entries;
}  // namespace sparse_page

namespace multigrid_page {
using sparse_page::A, sparse_page::b, sparse_page::x, sparse_page::options;
}  // namespace multigrid_page

namespace matrix_market_page {
extern Kokkos::View<double*> x;
}  // namespace matrix_market_page
#endif
