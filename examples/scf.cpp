// Self-consistent charges in a tight-binding chain of two kinds of atom, whose orbitals overlap.
// Each step solves H c = w S c for the occupied states alone. S never changes, so it is factored once.
#include <cmath>
#include <cstdio>
#include <gabbro/blas.hpp>
#include <gabbro/cholesky.hpp>
#include <gabbro/eig.hpp>
#include <gabbro/helpers.hpp>

namespace {

using gabbro::Job, gabbro::Op, gabbro::Range, gabbro::Uplo;
using Vector = Kokkos::View<double*>;
using Matrix = Kokkos::View<double**>;

// Each atom brings one orbital and one electron, and each state holds two electrons.
constexpr int atoms = 200, occupied = atoms / 2;

KOKKOS_INLINE_FUNCTION double level(int i) { return i % 2 == 0 ? -0.6 : -0.3; }
KOKKOS_INLINE_FUNCTION double apart(int i, int j) { return i < j ? j - i : i - j; }
KOKKOS_INLINE_FUNCTION double overlap(int i, int j) { return std::exp(-1.5 * apart(i, j)); }
KOKKOS_INLINE_FUNCTION double repulsion(int i, int j) { return 0.3 * std::exp(-apart(i, j)); }

Matrix overlap_matrix() {
  Matrix S("S", atoms, atoms);
  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        for (int j = 0; j <= i; ++j) S(i, j) = overlap(i, j);
      });
  return S;
}

/// The lower triangle of an extended Hueckel Hamiltonian, in the potential V of the excess electrons.
void set_hamiltonian(const Vector& excess, const Vector& V, const Matrix& H) {
  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        V(i) = 0;
        for (int j = 0; j < atoms; ++j) V(i) += repulsion(i, j) * excess(j);
      });
  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        for (int j = 0; j <= i; ++j)
          H(i, j) = overlap(i, j) * ((i == j ? 1 : 1.75) * (level(i) + level(j)) + V(i) + V(j)) / 2;
      });
}

/// Moves each atom's electrons halfway to its Mulliken population, (P S)_ii. Returns how far off they were.
double mix(const Matrix& P, const Vector& excess) {
  double squares = 0;
  Kokkos::parallel_reduce(
      atoms,
      KOKKOS_LAMBDA(int i, double& sum) {
        double change = -1 - excess(i);
        for (int j = 0; j < atoms; ++j) change += P(i, j) * overlap(j, i);
        excess(i) += 0.5 * change;
        sum += change * change;
      },
      squares);
  return std::sqrt(squares);
}

bool run() {
  const Kokkos::DefaultExecutionSpace exec;
  const Matrix S = overlap_matrix();
  if (gabbro::potrf(exec, Uplo::Lower, S) != 0) return false;

  const Matrix H("H", atoms, atoms), C("C", atoms, occupied), P("P", atoms, atoms);
  const Vector w("w", occupied), V("V", atoms), excess("excess", atoms);
  const double tolerance = 1e-8;
  double change = HUGE_VAL;
  for (int step = 1; step <= 100 && change > tolerance; ++step) {
    set_hamiltonian(excess, V, H);
    const gabbro::Found states = gabbro::hegvdx(exec, 1, Job::Vectors, Range::indices(1, occupied),
                                                Uplo::Lower, H, gabbro::factored(S), w, C);
    if (states.info != 0) return false;
    gabbro::herk(exec, Uplo::Lower, Op::NoTrans, 2, C, 0, P);  // the density matrix, 2 C C^T
    gabbro::symmetrize(exec, Uplo::Lower, P);
    change = mix(P, excess);
    std::printf("step %2d: the charges are off by %.1e\n", step, change);
  }

  // The populations add up to the electrons only if the states are orthonormal under S.
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), excess);
  double electrons = 0;
  for (int i = 0; i < atoms; ++i) electrons += 1 + result(i);
  std::printf("%.10f electrons; the first atom has gained %.4f, and the middle one %.4f\n", electrons,
              result(0), result(atoms / 2));
  return change <= tolerance && std::fabs(electrons - atoms) < 1e-9;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run() ? 0 : 1;
}
