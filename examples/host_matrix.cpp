// Solves a system that lies in host memory in two ways: passed through the devices, and kept on them.
#include <cmath>
#include <cstdio>
#include <gabbro/gabbro.hpp>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  namespace multi = gabbro::multi;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto devices = gabbro::instances();
  const int n = 1500;
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> A("A", n, n);
  const Kokkos::View<double*, Kokkos::HostSpace> x("x", n), y("y", n);
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i)
      x(i) += A(i, j) = std::pow(0.5, std::abs(i - j));  // so that the solution is all ones
  }

  const multi::Matrix<double> dealt_A(devices, n, n, multi::Deal::Columns),
      dealt_x(devices, n, 1, multi::Deal::Rows);
  multi::scatter(devices, A, dealt_A);
  multi::scatter(devices, x, dealt_x);
  if (multi::posv(devices, gabbro::Uplo::Lower, dealt_A, dealt_x) != 0) return 1;
  multi::gather(devices, dealt_x, y);

  gabbro::offload::Options options;
  options.memory_budget = A.size() * sizeof(double) / 4;
  const auto result = gabbro::offload::posv(devices, gabbro::Uplo::Lower, A, x, options);
  if (result.info != 0) return 1;

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += std::fabs(x(i) - 1) < 1e-12 && std::fabs(y(i) - 1) < 1e-12 ? 0 : 1;
  std::printf("%zu devices, %.1f MB uploaded, %d wrong entries\n", devices.size(),
              static_cast<double>(result.uploaded_bytes) / 1e6, wrong);
  return wrong == 0 ? 0 : 1;
}
