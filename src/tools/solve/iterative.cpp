// The iterative solvers, judged by the residual of the system as it was given.
#include <gabbro/detail/require.hpp>
#include <variant>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using detail::sentence;

std::optional<sparse::Scale> scale_of(const Plan& plan) {
  return plan.scaling == Scaling::None ? std::optional<sparse::Scale>()
                                       : static_cast<sparse::Scale>(plan.scaling);
}

/// The matrix in its format, with its preconditioner.
template <class T>
class Iteration {
 public:
  Iteration(const Problem<T>& problem, Attempt& attempt)
      : problem_(problem),
        exec_(problem.exec),
        options_(problem.options),
        plan_(attempt.plan),
        notes_(attempt.notes),
        a_(problem.a) {
    if (options_.format == Format::Ell) a_ = sparse::to_ell(exec_, problem.a);
    if (options_.format == Format::SlicedEll)
      a_ = sparse::to_sliced_ell(exec_, problem.a, options_.slice_height);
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
      notes_.push_back(sentence(name_of(candidate), " has no usable pivot in row ", m_.info()));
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
            inner.scale = scale_of(plan_);
            Kokkos::deep_copy(exec, z, T(0));
            // Whatever it reaches is of use.
            static_cast<void>(
                sparse::solve(exec, static_cast<sparse::Method>(plan_.precond), a, r, z, inner));
          });
        },
        a_);
  }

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
    if (kind == Precond::Jacobi) return sparse::jacobi(exec_, problem_.a);
    if (kind == Precond::BlockJacobi)
      return sparse::block_jacobi(exec_, problem_.a, options_.block_size.value_or(16));
    if (kind == Precond::Ilu) return sparse::ilu(exec_, problem_.a, options_.levels);
    if (kind == Precond::Ic) return sparse::ic(exec_, problem_.a, options_.levels);
    if (kind != Precond::Amg) return {};
    sparse::AmgOptions amg;
    amg.block_size = options_.block_size.value_or(1);
    if (problem_.traits.rows % amg.block_size != 0)
      throw UsageError(sentence("--pblocksize must divide the order of A, which is ", problem_.traits.rows));
    const auto m = sparse::amg(exec_, problem_.a, amg);
    if (const auto summary = m.summary(); m.info() == 0) {
      notes_.push_back(
          sentence("AMG has ", summary.levels.size(), summary.levels.size() == 1 ? " level" : " levels",
                   ", and an operator complexity of ", std::round(100 * summary.operator_complexity) / 100));
    }
    return m;
  }

  const Problem<T>& problem_;
  const Exec& exec_;
  const Options& options_;
  Plan& plan_;
  std::vector<std::string>& notes_;
  std::variant<sparse::Csr<T>, sparse::Ell<T>, sparse::SlicedEll<T>> a_;
  sparse::Preconditioner<T> m_;
};

template <class T>
sparse::Options settings_for(const Problem<T>& problem, const Plan& plan) {
  const Options& options = problem.options;
  sparse::Options settings;
  settings.rtol = problem.rtol();
  settings.atol = options.atol.value_or(0);
  const int patience = std::max(10000, static_cast<int>(20 * std::sqrt(problem.traits.cols)));
  settings.max_iterations = options.max_iterations.value_or(plan.is_a_guess ? 300 : patience);
  settings.scale = scale_of(plan);
  int& restart = plan.solver == Solver::Idr ? settings.shadow_vectors : settings.restart;
  restart = options.restart.value_or(restart);
  return settings;
}

void take_status(const sparse::Report& report, Attempt& attempt) {
  if (report.status == sparse::Status::Breakdown) attempt.fail(Status::Breakdown, report.cause);
  if (report.status == sparse::Status::IterationLimit)
    attempt.fail(Status::IterationLimit, "the steps have run out; raise --maxiter, or try another --precond");
}

template <class T>
auto first_column(const Dense<T>& a) {
  return Kokkos::subview(a, Kokkos::ALL, 0);
}

template <class T>
sparse::Report iterate(const Iteration<T>& iteration, Solver solver, const Dense<T>& b, const Dense<T>& x,
                       const sparse::Options& settings) {
  return iteration.with_operators([&](const auto& a, const auto& m) {
    return sparse::solve(Exec(), static_cast<sparse::Method>(solver), a, first_column(b), first_column(x),
                         settings, m);
  });
}

/// The default tolerance is beyond the reach of some systems, whose x is then as good as the precision
/// allows. But a huge x makes the backward error small too where there is no solution. So unless the residual
/// is small, there must be a small correction that would meet the tolerance.
template <class T>
bool is_at_rounding(const Problem<T>& problem, const Iteration<T>& iteration, const Plan& plan,
                    const Dense<T>& b, const Dense<T>& x) {
  const Exec& exec = problem.exec;
  const Dense<T> r("r", b.extent(0), 1), d("d", x.extent(0), 1);
  lacpy(exec, Uplo::General, b, r);
  sparse::spmv(exec, -1, problem.a, x, 1, r);
  const auto errors = problem.by_unit_rows(r, x, b);
  if (!(errors.backward_error <= eps<T>)) return false;
  if (errors.relative_residual <= 10 * std::sqrt(eps<T>)) return true;

  sparse::Options settings = settings_for(problem, plan);
  const double share_of_one_direction = 1 / std::sqrt(problem.traits.rows);
  settings.rtol = std::min(0.01 * share_of_one_direction, problem.rtol() / errors.relative_residual);
  return iterate(iteration, plan.solver, r, d, settings).converged() &&
         lange(exec, Norm::Frobenius, d) <= 1e-3 * lange(exec, Norm::Frobenius, x);
}

template <class T>
void solve_column(Problem<T>& problem, const Iteration<T>& iteration, Index j, Attempt& attempt,
                  Reporter& reporter) {
  const Plan& plan = attempt.plan;
  const std::pair<Index, Index> column(j, j + 1);
  const Dense<T> b = Kokkos::subview(problem.b, Kokkos::ALL, column);
  const Dense<T> x = Kokkos::subview(problem.x, Kokkos::ALL, column);
  const double b_norm = lange(problem.exec, Norm::Frobenius, b);
  sparse::Options settings = settings_for(problem, plan);
  settings.monitor = [&](int step, double residual) { reporter.show_progress(step, residual / b_norm); };
  const sparse::Report report = iterate(iteration, plan.solver, b, x, settings);
  attempt.iterations += report.iterations, attempt.history = report.history;
  take_status(report, attempt);

  if (plan.is_for_singular) {  // LSQR converges even where no x solves the system, so another method judges.
    settings.max_iterations = 0, settings.scale = {};
    if (!sparse::gmres(problem.exec, problem.a, first_column(b), first_column(x), settings).converged())
      attempt.fail(Status::Singular, "A is singular, and no x was found that solves the system");
  } else if (!report.converged() && !problem.options.has_tolerance() &&
             is_at_rounding(problem, iteration, plan, b, x)) {
    const std::string note = "rounding keeps the residual above the default tolerance";
    if (attempt.notes.empty() || attempt.notes.back() != note) attempt.notes.push_back(note);
    attempt.status = Status::Solved, attempt.cause.clear();
  }
}

template <class T>
void find_eigenpairs(Problem<T>& problem, const Iteration<T>& iteration, Attempt& attempt,
                     Reporter& reporter) {
  const int count = problem.options.eigenpairs.value_or(1);
  const Kokkos::View<detail::Real<T>*, Exec::memory_space> values("eigenvalues", count);
  problem.x = Dense<T>("X", problem.traits.rows, count);
  sparse::Options settings = settings_for(problem, attempt.plan);
  settings.monitor = [&](int step, double residual) { reporter.show_progress(step, residual); };
  const sparse::Report report = iteration.with_operators([&](const auto& a, const auto& m) {
    const auto which = problem.options.largest ? sparse::Which::Largest : sparse::Which::Smallest;
    return problem.mass
               ? sparse::lobpcg(problem.exec, which, a, *problem.mass, values, problem.x, settings, m)
               : sparse::lobpcg(problem.exec, which, a, values, problem.x, settings, m);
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
  if (attempt.plan.solver == Solver::Lobpcg) {  // The residuals could not fall below a rounding's asymmetry.
    const auto symmetrize = [&](sparse::Csr<T>& a) {
      a = sparse::add(problem.exec, 0.5, a, 0.5, sparse::transpose(problem.exec, a, Op::ConjTrans));
    };
    if (problem.options.grid == 0) symmetrize(problem.a);
    if (problem.mass) symmetrize(*problem.mass);
  }
  const Iteration<T> iteration(problem, attempt);
  attempt.setup_seconds = timer.seconds();
  timer.reset();
  if (attempt.plan.solver == Solver::Lobpcg) {
    find_eigenpairs(problem, iteration, attempt, reporter);
  } else {
    for (Index j = 0; j < static_cast<Index>(problem.b.extent(1)) && attempt.status == Status::Solved; ++j)
      solve_column(problem, iteration, j, attempt, reporter);
    problem.measure(attempt);
    if (attempt.status == Status::Solved && attempt.plan.solver == Solver::Lsqr &&
        !attempt.plan.is_for_singular)
      attempt.notes.emplace_back("x has the least residual, which need not be small");
  }
  attempt.solve_seconds = timer.seconds();
}

#define INSTANTIATE(T) template void solve_iteratively(Problem<T>&, Attempt&, Reporter&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
