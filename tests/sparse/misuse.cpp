// Calls that must not compile. expect_errors.cmake looks for each sentence in the compiler's output.
#include <gabbro/sparse.hpp>

namespace sparse = gabbro::sparse;

void misuse(const sparse::Csr<double>& a, const Kokkos::View<double*>& x) {
  const Kokkos::DefaultExecutionSpace exec;

  // expect: gabbro::sparse::spmv: A is a Coo, which must go through to_csr first
  sparse::spmv(exec, 1, sparse::Coo<double>(), x, 0, x);
  // expect: gabbro::sparse::spmv: A has the wrong value type
  sparse::spmv(exec, 1, sparse::Csr<float>(), x, 0, x);
  // expect: gabbro::sparse::jacobi: A must be a KokkosSparse::CrsMatrix, Coo, Ell or SlicedEll
  (void)sparse::jacobi(exec, x);
  // expect: gabbro::sparse's solvers: x is written, so it must not be a View of const
  (void)sparse::cg(exec, a, x, Kokkos::View<const double*>(x));
  // expect: or else be callable as f(exec, x, y) or f(x, y)
  (void)sparse::gmres(exec, a, x, x, {}, 3);
  // expect: gabbro::sparse::lsqr: a callable A must be followed by one for A^H
  (void)sparse::lsqr(exec, sparse::Preconditioner<double>(), x, x);
  // expect with a GPU: gabbro::sparse::ilu: A is in a memory space that exec cannot reach
  (void)sparse::ilu(exec, sparse::Csr<double, Kokkos::DefaultHostExecutionSpace>());
}
