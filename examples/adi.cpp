// A brick cools with its faces held at zero. Each step of the heat equation is implicit along one axis at a
// time (Douglas and Gunn, 1964), so it takes three tridiagonal solves, and no transposes.
#include <cmath>
#include <cstdio>
#include <gabbro/band.hpp>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int nx = 63, ny = 47, nz = 31, steps = 20;
  const double h = 1.0 / (nx + 1), dt = 1e-3;  // 25 times the longest step that an explicit method could take
  const double r = dt / (h * h);

  // Factor I - dt/2 d^2/dx^2 once. The factors of a shorter axis are the leading part of these.
  const Kokkos::View<double*> d("d", nx), e("e", nx - 1);
  Kokkos::deep_copy(d, 1 + r);
  Kokkos::deep_copy(e, -r / 2);
  if (gabbro::pttrf(exec, d, e) != 0) return 1;

  // u includes the faces. It starts as the mode that decays most slowly.
  const Kokkos::View<double***> u("u", nx + 2, ny + 2, nz + 2), change("change", nx, ny, nz);
  const Kokkos::MDRangePolicy<Kokkos::Rank<3>> inside({1, 1, 1}, {nx + 1, ny + 1, nz + 1});
  const double kx = M_PI / (nx + 1), ky = M_PI / (ny + 1), kz = M_PI / (nz + 1);
  Kokkos::parallel_for(
      inside, KOKKOS_LAMBDA(int i, int j, int k) {
        u(i, j, k) = std::sin(kx * i) * std::sin(ky * j) * std::sin(kz * k);
      });

  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        inside, KOKKOS_LAMBDA(int i, int j, int k) {
          change(i - 1, j - 1, k - 1) =
              r * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) +
                   u(i, j, k + 1) - 6 * u(i, j, k));
        });
    for (int axis = 0; axis < 3; ++axis) {
      const auto pivots = Kokkos::subview(d, std::pair(0, change.extent_int(axis)));
      gabbro::pttrs(exec, pivots, e, gabbro::along(change, axis));
    }
    Kokkos::parallel_for(
        inside, KOKKOS_LAMBDA(int i, int j, int k) { u(i, j, k) += change(i - 1, j - 1, k - 1); });
  }

  double center = 0;
  Kokkos::deep_copy(center, Kokkos::subview(u, (nx + 1) / 2, (ny + 1) / 2, (nz + 1) / 2));
  const double exact = std::exp(-(kx * kx + ky * ky + kz * kz) * r * steps);
  std::printf("the center has cooled from 1 to %.5f; exactly, to %.5f\n", center, exact);
  return std::fabs(center - exact) < 5e-4 ? 0 : 1;
}
