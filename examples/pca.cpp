// Principal component analysis: many noisy sensors record a mixture of a few waves, and the SVD of the
// centered data finds how many waves there are, how strong they are, and their shapes.
#include <Kokkos_Random.hpp>
#include <cmath>
#include <cstdio>
#include <gabbro/svd.hpp>

namespace {

using Matrix = Kokkos::View<double**>;
constexpr int samples = 20000, sensors = 48, waves = 3;
constexpr double noise = 0.1, pi = 3.141592653589793;

/// The waves are orthonormal over the sensors.
KOKKOS_INLINE_FUNCTION double wave(int k, int sensor) {
  return std::sqrt(2.0 / sensors) * std::cos(pi * (k + 1) * (sensor + 0.5) / sensors);
}

/// The standard deviation of a wave's amplitude.
KOKKOS_INLINE_FUNCTION double strength(int k) { return 4.0 / (1 << k); }

/// A row for each sample. Each sensor has an offset of its own.
Matrix record() {
  Matrix X("X", samples, sensors);
  const Kokkos::Random_XorShift64_Pool<> pool(1);
  Kokkos::parallel_for(
      samples, KOKKOS_LAMBDA(int i) {
        auto random = pool.get_state();
        for (int j = 0; j < sensors; ++j) X(i, j) = j + noise * random.normal();
        for (int k = 0; k < waves; ++k) {
          const double amplitude = strength(k) * random.normal();
          for (int j = 0; j < sensors; ++j) X(i, j) += amplitude * wave(k, j);
        }
        pool.free_state(random);
      });
  return X;
}

void center(const Matrix& X) {
  for (int j = 0; j < sensors; ++j) {
    double mean = 0;
    Kokkos::parallel_reduce(
        samples, KOKKOS_LAMBDA(int i, double& sum) { sum += X(i, j) / samples; }, mean);
    Kokkos::parallel_for(
        samples, KOKKOS_LAMBDA(int i) { X(i, j) -= mean; });
  }
}

bool run() {
  const Matrix X = record();
  center(X);

  // X = U diag(s) VH, and the rows of VH are the principal axes. An empty U is not computed.
  const Kokkos::View<double*> s("s", sensors);
  const Matrix VH("VH", sensors, sensors);
  if (gabbro::gesvd(Kokkos::DefaultExecutionSpace(), X, s, Matrix(), VH) != 0) return false;

  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), s);
  const auto axes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), VH);
  const auto deviation = [&](int k) { return values(k) / std::sqrt(samples - 1); };
  bool has_found_waves = true;
  for (int k = 0; k < waves; ++k) {
    double cosine = 0;
    for (int j = 0; j < sensors; ++j) cosine += axes(k, j) * wave(k, j);
    std::printf("component %d: deviation %.3f for a wave of %.3f, and a cosine of %.4f with its shape\n",
                k + 1, deviation(k), strength(k), std::fabs(cosine));
    if (!(std::fabs(cosine) > 0.999 && std::fabs(deviation(k) / strength(k) - 1) < 0.05))
      has_found_waves = false;
  }
  std::printf("the others:  deviations from %.3f to %.3f, for a noise of %.3f\n", deviation(sensors - 1),
              deviation(waves), noise);
  return has_found_waves && deviation(waves) < 1.2 * noise;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run() ? 0 : 1;
}
