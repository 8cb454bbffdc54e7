// Twists a rubber rod, and finds the largest principal stress and the local rotation at each point of it.
// One thread does a point, and its 3 x 3 tensors never leave the registers.
#include <cmath>
#include <cstdio>
#include <gabbro/serial.hpp>

namespace {

using Tensor = Kokkos::View<double[3][3], Kokkos::MemoryUnmanaged>;
using Vector = Kokkos::View<double[3], Kokkos::MemoryUnmanaged>;

struct Point {
  double tension, rotation;
  bool failed;
};

/// Twisting shears the rod along its circumference, by the twist per length times the radius.
KOKKOS_FUNCTION Point analyze(double shear, double angle) {
  double storage[4][9] = {}, values[3];
  const Tensor F(storage[0]), R(storage[1]), S(storage[2]), stress(storage[3]);
  const Vector principal(values);

  F(0, 0) = F(1, 1) = F(2, 2) = 1;  // the deformation gradient
  F(0, 2) = -shear * std::sin(angle), F(1, 2) = shear * std::cos(angle);

  // Cauchy's stress in a neo-Hookean solid with a shear modulus of 1 is F F^T - I.
  stress(0, 0) = stress(1, 1) = stress(2, 2) = 1;
  gabbro::serial::gemm(gabbro::Op::NoTrans, gabbro::Op::Trans, 1, F, F, -1, stress);
  const int eig_info = gabbro::serial::heevd(gabbro::Job::Values, gabbro::Uplo::Lower, stress, principal);

  const int polar_info = gabbro::serial::polar(F, R, S);  // F = R S: a stretch, and then a rotation
  const double sine = std::hypot(R(0, 2), R(1, 2)), cosine = R(2, 2);  // of the turn of the rod's axis
  return {principal(2), std::atan2(sine, cosine), eig_info != 0 || polar_info != 0};
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int rings = 500, sectors = 200;
  const double twist = 1.5;

  double peak = 0;
  int wrong = 0;
  const Kokkos::View<double*> tension("tension", rings * sectors);
  Kokkos::parallel_reduce(
      rings * sectors,
      KOKKOS_LAMBDA(int p, int& count) {
        // On the axis, all three principal stresses are equal.
        const int ring = p % rings, sector = p / rings;
        const double shear = twist * ring / (rings - 1);
        const Point point = analyze(shear, 2 * M_PI * sector / sectors);
        tension(p) = point.tension;

        // Simple shear has answers in closed form.
        const double error = std::fabs(point.tension - shear * (shear + std::sqrt(4 + shear * shear)) / 2) +
                             std::fabs(point.rotation - std::atan(shear / 2));
        count += !point.failed && error < 1e-13 ? 0 : 1;
      },
      wrong);
  Kokkos::deep_copy(peak, Kokkos::subview(tension, rings - 1));

  std::printf("tension %.4f at the surface; %d of %d points are wrong\n", peak, wrong, rings * sectors);
  return wrong == 0 ? 0 : 1;
}
