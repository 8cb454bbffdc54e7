// The dense eigensolvers, judged by the residual of the matrices as they were given.
#include <algorithm>
#include <gabbro/detail/require.hpp>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using detail::sentence;

/// X becomes the wanted vectors and the attempt gets their values, with the most extreme first, as from
/// LOBPCG.
template <class T>
void solve_dense_pair(Problem<T>& problem, Attempt& attempt) {
  const Exec& exec = problem.exec;
  const Options& options = problem.options;
  const Index n = problem.traits.rows, count = options.eigenpairs.value_or(1);
  const Kokkos::Timer timer;
  const Dense<T> a("A", n, n), b("B", n, problem.mass ? n : 0);
  sparse::to_dense(exec, problem.a, a);
  if (problem.mass) sparse::to_dense(exec, *problem.mass, b);
  attempt.setup_seconds = timer.seconds();

  const Kokkos::View<detail::Real<T>*, Exec::memory_space> w("eigenvalues", count);
  problem.x = Dense<T>("X", n, count);
  const Range range = options.largest ? Range::indices(n - count + 1, n) : Range::indices(1, count);
  const Found found = problem.mass ? hegvdx(exec, 1, Job::Vectors, range, Uplo::Lower, a, b, w, problem.x)
                                   : heevdx(exec, Job::Vectors, range, Uplo::Lower, a, w, problem.x);
  if (found.info > n) {
    throw UsageError(sentence("the mass matrix must be positive definite, but ", options.mass,
                              " is not, as row ", found.info - n, " shows"));
  }
  if (found.info != 0) return attempt.fail(Status::Breakdown, "the eigenvalues overflow");

  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), w);
  attempt.eigenvalues.assign(values.data(), values.data() + count);
  if (!options.largest) return;
  std::reverse(attempt.eigenvalues.begin(), attempt.eigenvalues.end());
  const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), problem.x);
  for (Index j = 0; j < count / 2; ++j) std::swap_ranges(&x(0, j), &x(0, j) + n, &x(0, count - 1 - j));
  Kokkos::deep_copy(problem.x, x);
}

/// Each eigenvalue becomes its vector's Rayleigh quotient, whose error goes with the square of the residual.
template <class T>
void refine_values(const Problem<T>& problem, const Dense<T>& ax, const Dense<T>& bx,
                   std::vector<double>& w) {
  const auto on_host = [](const Dense<T>& view) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  };
  const auto x = on_host(problem.x), left = on_host(ax), right = on_host(bx);
  for (std::size_t j = 0; j < w.size(); ++j) {
    const auto value = static_cast<detail::Real<T>>(w[j]);
    double correction = 0;
    for (Index i = 0; i < problem.traits.rows; ++i)
      correction +=
          detail::real_part(detail::conjugate_if(true, x(i, j)) * (left(i, j) - value * right(i, j)));
    if (std::isfinite(correction)) w[j] += correction;
  }
  // Only values that are equal to within their errors can have changed places.
  problem.options.largest ? std::sort(w.rbegin(), w.rend()) : std::sort(w.begin(), w.end());
}

/// The solvers are accurate relative to the norms of A and B^-1, so each pair must also pass by itself: its
/// residual is small beside its own eigenvalue, or as small as the rounding in each row allows. A X becomes
/// the residuals, and B X is overwritten.
template <class T>
void judge_pairs(const Problem<T>& problem, const Dense<T>& ax, const Dense<T>& bx, Attempt& attempt) {
  const Exec& exec = problem.exec;
  const auto norm = [&](const auto& view) -> double { return lange(exec, Norm::Frobenius, view); };
  const double a_norm = norm(problem.a.values), b_norm = problem.mass ? norm(problem.mass->values) : 1;
  double residual = 0, backward_error = 0;
  for (std::size_t j = 0; j < attempt.eigenvalues.size(); ++j) {
    const auto column = [&](const Dense<T>& view) -> Dense<T> {
      return Kokkos::subview(view, Kokkos::ALL, std::make_pair(j, j + 1));
    };
    const double w = attempt.eigenvalues[j];
    const Dense<T> x = column(problem.x), r = column(ax), right = column(bx);
    geadd(exec, 0, right, static_cast<detail::Real<T>>(w), right);
    geadd(exec, -1, right, 1, r);
    const double size = norm(r);
    if (!std::isfinite(size)) return attempt.fail(Status::Breakdown, "the residual is not finite");
    if (size == 0) continue;
    residual = std::hypot(residual, size);
    backward_error = std::max(backward_error, size / norm(x) / (a_norm + std::fabs(w) * b_norm));
    if (attempt.status == Status::Solved && size > std::cbrt(eps<T>) * norm(right) &&
        !(problem.by_unit_rows(r, x, right).backward_error <= worst_backward_error<T>)) {
      attempt.fail(Status::Breakdown,
                   sentence("eigenvalue ", j + 1, " is lost in the rounding of larger ones"));
    }
  }
  attempt.residual = residual, attempt.backward_error = backward_error, attempt.history = {residual};

  const Options& options = problem.options;
  if (attempt.status == Status::Solved && options.has_tolerance() &&
      !(residual <= options.atol || backward_error <= options.rtol))
    attempt.fail(Status::Breakdown, "rounding keeps the residual above the tolerance");
}

}  // namespace

template <class T>
void find_dense_eigenpairs(Problem<T>& problem, Attempt& attempt) {
  const Kokkos::Timer timer;
  solve_dense_pair(problem, attempt);
  if (attempt.status == Status::Solved) {
    const Exec& exec = problem.exec;
    const Dense<T>& x = problem.x;
    const Dense<T> ax("A X", x.extent(0), x.extent(1)), bx("B X", x.extent(0), x.extent(1));
    sparse::spmv(exec, 1, problem.a, x, 0, ax);
    problem.mass ? sparse::spmv(exec, 1, *problem.mass, x, 0, bx) : lacpy(exec, Uplo::General, x, bx);
    refine_values(problem, ax, bx, attempt.eigenvalues);
    judge_pairs(problem, ax, bx, attempt);
  }
  if (problem.traits.is_graded)
    attempt.notes.emplace_back("the largest rows of A may hide a small eigenvalue from the dense solver");
  if (attempt.status != Status::Solved) attempt.eigenvalues.clear();
  attempt.solve_seconds = timer.seconds() - attempt.setup_seconds;
}

#define INSTANTIATE(T) template void find_dense_eigenpairs(Problem<T>&, Attempt&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
