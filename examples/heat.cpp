// Steady heat in a square plate that is warmed evenly and held at zero on its edges, by preconditioned CG.
#include <cmath>
#include <cstdio>
#include <gabbro/norms.hpp>
#include <gabbro/sparse.hpp>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  namespace sparse = gabbro::sparse;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int side = 199;
  const double spacing = 1.0 / (side + 1);

  const auto A = sparse::laplace2d<sparse::Csr<double>>(exec, side, side);  // or any KokkosSparse::CrsMatrix
  const Kokkos::View<double*> heating("heating", A.numRows()), temperature("temperature", A.numRows());
  Kokkos::deep_copy(heating, spacing * spacing);

  sparse::Options options;
  options.rtol = 1e-8;
  const sparse::Report report = sparse::cg(exec, A, heating, temperature, options, sparse::ic(exec, A));

  const double peak = gabbro::lange(exec, gabbro::Norm::Max, temperature);
  std::printf("%d steps, residual %.1e, peak temperature %.5f\n", report.iterations, report.residual, peak);
  const double exact_peak = 0.073671;  // from the Fourier series
  return report.converged() && std::fabs(peak - exact_peak) < 1e-5 ? 0 : 1;
}
