// The iterative solvers, judged by the residual of the system as it was given.
#include <core/require.hpp>
#include <variant>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using detail::sentence;

/// The scaled matrix in its format, with its preconditioner.
template <class T>
class Iteration {
 public:
  Iteration(const Problem<T>& problem, Attempt& attempt)
      : scaled(problem, {attempt.plan.scaling}),
        problem_(problem),
        exec_(problem.exec),
        options_(problem.options),
        plan_(attempt.plan),
        a_(scaled.a) {
    if (options_.format == Format::Ell) a_ = sparse::to_ell(exec_, scaled.a);
    if (options_.format == Format::SlicedEll)
      a_ = sparse::to_sliced_ell(exec_, scaled.a, options_.slice_height);
    if (plan_.precond != Precond::Best) {
      // As in MAGMA, the methods for Hermitian matrices take ILU to mean its Hermitian form.
      if (plan_.precond == Precond::Ilu && is_hermitian_method() && problem.traits.is_hermitian)
        plan_.precond = Precond::Ic;
      m_ = make(plan_.precond);
      return;
    }
    for (const Precond candidate : candidates()) {
      m_ = make(plan_.precond = candidate);
      if (m_.info() == 0) break;
      attempt.notes.push_back(sentence(name_of(candidate), " has no usable pivot in row ", m_.info()));
    }
  }

  /// Calls run(A, M).
  template <class Run>
  sparse::Report with_operators(const Run& run) const {
    return std::visit(
        [&](const auto& a) {
          if (plan_.precond >= Precond::None) return run(a, m_);
          return run(a, [&](const Exec& exec, const auto& r, const auto& z) {
            sparse::Options inner;
            inner.rtol = options_.inner_rtol, inner.max_iterations = options_.inner_iterations;
            Kokkos::deep_copy(exec, z, T(0));
            // Whatever it reaches is of use.
            static_cast<void>(
                sparse::solve(exec, static_cast<sparse::Method>(plan_.precond), a, r, z, inner));
          });
        },
        a_);
  }

  const Scaled<T> scaled;

 private:
  bool is_hermitian_method() const {
    return plan_.solver == Solver::Cg || plan_.solver == Solver::Minres || plan_.solver == Solver::Lobpcg;
  }

  std::vector<Precond> candidates() const {
    if (!is_hermitian_method()) return {Precond::Ilu, Precond::Jacobi, Precond::None};
    if (!problem_.traits.has_positive_diagonal || options_.largest) return {Precond::None};
    // On a GPU, a triangular solve costs more steps of CG than it saves.
    if (GABBRO_HAS_GPU || plan_.solver == Solver::Minres) return {Precond::Jacobi, Precond::None};
    return {Precond::Ic, Precond::Jacobi, Precond::None};
  }

  sparse::Preconditioner<T> make(Precond kind) const {
    if (kind == Precond::Jacobi) return sparse::jacobi(exec_, scaled.a);
    if (kind == Precond::BlockJacobi) return sparse::block_jacobi(exec_, scaled.a, options_.block_size);
    if (kind == Precond::Ilu) return sparse::ilu(exec_, scaled.a, options_.levels);
    if (kind == Precond::Ic) return sparse::ic(exec_, scaled.a, options_.levels);
    return {};
  }

  const Problem<T>& problem_;
  const Exec& exec_;
  const Options& options_;
  Plan& plan_;
  std::variant<sparse::Csr<T>, sparse::Ell<T>, sparse::SlicedEll<T>> a_;
  sparse::Preconditioner<T> m_;
};

template <class T>
sparse::Options settings_for(const Problem<T>& problem, Solver solver) {
  const Options& options = problem.options;
  sparse::Options settings;
  settings.rtol = options.rtol.value_or(options.atol ? 0 : sizeof(detail::Real<T>) == 8 ? 1e-10 : 1e-5);
  settings.atol = options.atol.value_or(0);
  settings.max_iterations =
      options.max_iterations.value_or(std::max(10000, static_cast<int>(20 * std::sqrt(problem.traits.cols))));
  int& restart = solver == Solver::Idr ? settings.shadow_vectors : settings.restart;
  restart = options.restart.value_or(restart);
  return settings;
}

void take_status(const sparse::Report& report, Attempt& attempt) {
  if (report.status == sparse::Status::Breakdown) attempt.fail(Status::Breakdown, report.cause);
  if (report.status == sparse::Status::IterationLimit)
    attempt.fail(Status::IterationLimit, "the steps have run out; raise --maxiter, or try another --precond");
}

/// Scaled rows weigh the residual differently, so their system is solved for one correction after another.
template <class T>
void solve_column(Problem<T>& problem, const Iteration<T>& iteration, Index j, Attempt& attempt,
                  Reporter& reporter) {
  constexpr int most_passes = 20;
  const Exec& exec = problem.exec;
  const auto b = Kokkos::subview(problem.b, Kokkos::ALL, j), x = Kokkos::subview(problem.x, Kokkos::ALL, j);
  const Kokkos::View<T*, Exec::memory_space> r("r", b.size()), d("d", x.size());
  const bool is_weighted =
      attempt.plan.scaling == Scaling::UnitDiagonal || attempt.plan.scaling == Scaling::UnitRow;
  sparse::Options settings = settings_for(problem, attempt.plan.solver);
  const double b_norm = lange(exec, Norm::Frobenius, b);
  const double target = std::max(settings.atol, settings.rtol.value_or(0) * b_norm);

  attempt.history = {b_norm};
  sparse::Report report;
  for (int pass = 0;; ++pass) {
    lacpy(exec, Uplo::General, b, r);
    sparse::spmv(exec, -1, problem.a, x, 1, r);
    const double size = attempt.history.back() = lange(exec, Norm::Frobenius, r);
    if (size <= target) return;
    if (!report.converged()) return take_status(report, attempt);
    if (pass == 1 && !is_weighted && attempt.plan.solver == Solver::Lsqr) return;
    if (pass == most_passes) return attempt.fail(Status::Breakdown, "the true residual has stopped falling");

    iteration.scaled.apply(r);
    const double weight = size / lange(exec, Norm::Frobenius, r);
    const auto done = static_cast<int>(attempt.history.size()) - 1;
    if (is_weighted || pass > 0) settings.rtol = target / size / 2, settings.atol = 0;
    settings.monitor = [&](int step, double residual) {
      reporter.show_progress(done + step, residual * weight / b_norm);
    };
    Kokkos::deep_copy(exec, d, T(0));
    report = iteration.with_operators([&](const auto& a, const auto& m) {
      return sparse::solve(exec, static_cast<sparse::Method>(attempt.plan.solver), a, r, d, settings, m);
    });
    iteration.scaled.undo(d);
    geadd(exec, 1, d, 1, x);
    for (int step = 1; step <= report.iterations; ++step)
      attempt.history.push_back(report.history[step] * weight);
    attempt.iterations += report.iterations, settings.max_iterations -= report.iterations;
  }
}

/// The default tolerance is beyond the reach of some large systems, whose x is then as good as the precision
/// allows. LSQR, on the other hand, converges even where no x solves the system.
template <class T>
void judge(const Problem<T>& problem, Attempt& attempt) {
  problem.measure(attempt);
  const bool is_at_rounding = attempt.backward_error && attempt.backward_error <= eps<T> &&
                              attempt.relative_residual <= 10 * std::sqrt(eps<T>);
  if (attempt.status == Status::Breakdown && !problem.options.has_tolerance() && is_at_rounding &&
      problem.b.extent(1) == 1) {
    attempt.notes.emplace_back("rounding keeps the residual above the default tolerance");
    attempt.status = Status::Solved, attempt.cause.clear();
  }
  if (attempt.status == Status::Solved && attempt.plan.solver == Solver::Lsqr)
    attempt.notes.emplace_back("x has the least residual, which need not be small");
}

template <class T>
void find_eigenpairs(Problem<T>& problem, const Iteration<T>& iteration, Attempt& attempt,
                     Reporter& reporter) {
  const int count = problem.options.eigenpairs.value_or(1);
  const Kokkos::View<detail::Real<T>*, Exec::memory_space> values("eigenvalues", count);
  problem.x = Dense<T>("X", problem.traits.rows, count);
  sparse::Options settings = settings_for(problem, Solver::Lobpcg);
  settings.monitor = [&](int step, double residual) { reporter.show_progress(step, residual); };
  const sparse::Report report = iteration.with_operators([&](const auto& a, const auto& m) {
    return sparse::lobpcg(problem.exec,
                          problem.options.largest ? sparse::Which::Largest : sparse::Which::Smallest, a,
                          values, problem.x, settings, m);
  });
  take_status(report, attempt);
  attempt.iterations = report.iterations, attempt.residual = report.residual,
  attempt.history = report.history;
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), values);
  if (report.status != sparse::Status::Breakdown)
    attempt.eigenvalues.assign(found.data(), found.data() + count);
}

}  // namespace

template <class T>
void solve_iteratively(Problem<T>& problem, Attempt& attempt, Reporter& reporter) {
  Kokkos::Timer timer;
  const Iteration<T> iteration(problem, attempt);
  attempt.setup_seconds = timer.seconds();
  timer.reset();
  if (attempt.plan.solver == Solver::Lobpcg) {
    find_eigenpairs(problem, iteration, attempt, reporter);
  } else {
    for (Index j = 0; j < static_cast<Index>(problem.b.extent(1)) && attempt.status == Status::Solved; ++j)
      solve_column(problem, iteration, j, attempt, reporter);
    judge(problem, attempt);
  }
  attempt.solve_seconds = timer.seconds();
}

#define INSTANTIATE(T) template void solve_iteratively(Problem<T>&, Attempt&, Reporter&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)

}  // namespace gabbro::solve
