// Solves a positive definite system that is dealt over all the ranks: mpiexec -n 4 distributed_solve
#include <cmath>
#include <cstdio>
#include <gabbro/mpi.hpp>

namespace mpi = gabbro::mpi;
using gabbro::Index;

/// This rank's share of the matrix whose entries are entry(i, j), on its device.
template <class Entry>
auto dealt(const mpi::Grid& grid, const mpi::Distribution& distribution, const Entry& entry) {
  const Index rows = distribution.local_rows(grid), cols = distribution.local_cols(grid);
  const Kokkos::View<double**, Kokkos::LayoutLeft> local("local", rows, cols);
  const auto on_host = Kokkos::create_mirror_view(local);
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i)
      on_host(i, j) = entry(distribution.global_row(grid, i), distribution.global_col(grid, j));
  }
  Kokkos::deep_copy(local, on_host);
  return mpi::Matrix{local, distribution};
}

/// Returns the largest error on this rank.
double solve(const mpi::Grid& grid) {
  const Kokkos::DefaultExecutionSpace exec;
  const Index n = 1500, block = 256;
  const auto A =
      dealt(grid, {n, n, block, block}, [](Index i, Index j) { return std::pow(0.5, std::abs(i - j)); });
  const auto ones = dealt(grid, {n, 1, block, block}, [](Index, Index) { return 1.0; });
  const auto x = dealt(grid, ones.distribution, [](Index, Index) { return 0.0; });

  mpi::gemm(exec, grid, gabbro::Op::NoTrans, gabbro::Op::NoTrans, 1, A, ones, 0, x);
  if (mpi::posv(exec, grid, gabbro::Uplo::Lower, A, x) != 0) return HUGE_VAL;

  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x.local);
  double error = 0;
  for (std::size_t e = 0; e < found.size(); ++e)
    error = std::isfinite(found.data()[e]) ? std::fmax(error, std::fabs(found.data()[e] - 1)) : HUGE_VAL;
  return error;
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  MPI_Init(&argc, &argv);
  int ranks = 0, shape[2] = {};
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, shape);
  double error = 0;
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    const mpi::Grid grid(MPI_COMM_WORLD, shape[0], shape[1]);
    error = solve(grid);
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (grid.row() == 0 && grid.col() == 0)
      std::printf("%d x %d ranks, largest error %.1e\n", shape[0], shape[1], error);
  }
  MPI_Finalize();
  return error < 1e-12 ? 0 : 1;
}
