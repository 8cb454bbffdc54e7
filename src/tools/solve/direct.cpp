// The dense factorizations of a scaled copy of A, with refinement against A itself.
#include <gabbro/detail/require.hpp>
#include <random>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using detail::sentence;

template <class T>
struct Factors {
  int info = 0;
  double rcond = 0;
  std::function<void(const Dense<T>&)> solve{};  ///< in place
};

/// For a symmetric matrix, a few steps of inverse iteration come near the norm of the inverse.
template <class T>
double inverse_norm(const Exec& exec, Index n, const Factors<T>& factors) {
  const Dense<T> x("x", n, 1);
  const auto start = Kokkos::create_mirror_view(x);
  std::mt19937 bits;
  for (Index i = 0; i < n; ++i) start(i, 0) = std::uniform_real_distribution<detail::Real<T>>(-1, 1)(bits);
  Kokkos::deep_copy(x, start);
  double largest = 0;
  for (int step = 0; step < 4; ++step) {
    geadd(exec, 0, x, 1 / lange(exec, Norm::Frobenius, x), x);
    factors.solve(x);
    const double size = lange(exec, Norm::Frobenius, x);
    largest = size <= largest ? largest : size;
  }
  return largest;
}

template <class T>
Factors<T> factor(const Exec& exec, Solver solver, bool is_hermitian, const Dense<T>& a) {
  const Kokkos::View<int*, Exec::memory_space> pivots("pivots", a.extent(0));
  const auto norm = lange(exec, Norm::One, a);
  Factors<T> factors;
  if (solver == Solver::Cholesky) {
    factors.info = potrf(exec, Uplo::Lower, a);
    factors.solve = [=](const Dense<T>& b) { potrs(exec, Uplo::Lower, a, b); };
    if (factors.info == 0) factors.rcond = pocon(exec, Uplo::Lower, a, norm);
  } else if (solver == Solver::Ldl) {
    factors.info = is_hermitian ? hetrf(exec, Uplo::Lower, a, pivots) : sytrf(exec, Uplo::Lower, a, pivots);
    factors.solve = [=](const Dense<T>& b) {
      is_hermitian ? hetrs(exec, Uplo::Lower, a, pivots, b) : sytrs(exec, Uplo::Lower, a, pivots, b);
    };
    if (factors.info == 0) factors.rcond = 1 / (norm * inverse_norm(exec, a.extent(0), factors));
  } else {
    factors.info = getrf(exec, a, pivots);
    factors.solve = [=](const Dense<T>& b) { getrs(exec, Op::NoTrans, a, pivots, b); };
    if (factors.info == 0) factors.rcond = gecon(exec, Norm::One, a, norm);
  }
  return factors;
}

template <class T>
void solve_square(Problem<T>& problem, const Scaled<T>& scaled, const Dense<T>& a, Attempt& attempt) {
  constexpr int max_passes = 6;
  const Factors<T> factors = factor(problem.exec, attempt.plan.solver, problem.traits.is_hermitian, a);
  if (factors.info != 0 && attempt.plan.solver == Solver::Cholesky)
    return attempt.fail(Status::Breakdown,
                        sentence("A is not positive definite, as row ", factors.info, " shows"));
  if (factors.info != 0)
    return attempt.fail(Status::Singular, sentence("A is singular: pivot ", factors.info, " is zero"));
  attempt.rcond = factors.rcond;
  if (!(factors.rcond >= eps<T>)) return attempt.fail(Status::Singular, "A is singular to working precision");

  problem.measure(attempt);
  auto& history = attempt.history = {attempt.residual.value_or(0)};
  for (int pass = 0; pass < max_passes && (pass < 2 || history[pass] < history[pass - 1] / 2); ++pass) {
    const Dense<T> correction = problem.residual();
    scaled.apply(correction), factors.solve(correction), scaled.undo(correction);
    geadd(problem.exec, 1, correction, 1, problem.x);
    problem.measure(attempt);
    history.push_back(attempt.residual.value_or(0)), ++attempt.iterations;
  }

  const Options& options = problem.options;
  if (!(attempt.backward_error <= worst_backward_error<T> &&
        problem.by_unit_rows(problem.residual(), problem.x, problem.b).backward_error <=
            worst_backward_error<T>))
    return attempt.fail(Status::Breakdown, "the backward error stays large");
  if (options.has_tolerance() &&
      !(attempt.residual <= options.atol || attempt.relative_residual <= options.rtol))
    attempt.fail(Status::Breakdown, "rounding keeps the residual above the tolerance");
}

/// They keep the symmetry, the least residual or the least norm. Those of a stiff problem serve to find its
/// rank.
std::vector<Scaling> scalings_for(Solver solver, const Traits& traits) {
  if (solver == Solver::Cholesky) return {Scaling::UnitDiagonal};
  if (solver == Solver::Ldl) return {};
  if (traits.is_square() || traits.is_stiff()) return {Scaling::UnitRow, Scaling::UnitColumn};
  return {traits.is_tall() ? Scaling::UnitColumn : Scaling::UnitRow};
}

}  // namespace

template <class T>
void solve_directly(Problem<T>& problem, Attempt& attempt) {
  Kokkos::Timer timer;
  const Scaled<T> scaled(problem, scalings_for(attempt.plan.solver, problem.traits));
  const Dense<T> a("A", problem.traits.rows, problem.traits.cols);
  sparse::to_dense(problem.exec, scaled.a, a);
  attempt.setup_seconds = timer.seconds();
  timer.reset();
  (attempt.plan.solver == Solver::Qr ? solve_least_squares<T> : solve_square<T>)(problem, scaled, a, attempt);
  attempt.solve_seconds = timer.seconds();
}

#define INSTANTIATE(T) template void solve_directly(Problem<T>&, Attempt&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
