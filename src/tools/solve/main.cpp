// gabbro-solve: solves the system, the eigenproblem or the SVD of a Matrix Market file.
#include <cstdio>
#include <filesystem>
#include <gabbro/detail/require.hpp>

#include "problem.hpp"
#include "uninterrupted.hpp"

namespace gabbro::solve {
namespace {

using detail::market::Output;

/// Why a row or a column of zeros rules out a plan, or nothing.
std::string emptiness(const Traits& traits, const Plan& plan) {
  const std::string row = traits.empty_row ? detail::sentence("row ", *traits.empty_row + 1) : "";
  const std::string column = traits.empty_column ? detail::sentence("column ", *traits.empty_column + 1) : "";
  if (traits.is_square())
    return (row + column).empty() ? "" : "A is singular: " + (row.empty() ? column : row) + " is zero";
  return plan.solver != Solver::Qr || (traits.is_tall() ? column : row).empty() ? "" : rank_deficiency;
}

template <class T>
Attempt attempt_each(Problem<T>& problem, Reporter& reporter) {
  const Traits& traits = problem.traits;
  Attempt attempt{};
  const bool is_unbalanced = problem.has_impossible_sum();
  const bool has_no_solution = traits.is_square() && (is_unbalanced || problem.has_impossible_row());
  bool is_surely_singular = false;
  const std::vector<Plan> plans = plans_for(problem.options, traits, sizeof(T));
  for (const Plan& plan : plans) {
    if (plan.is_for_singular && (attempt.status != Status::Singular || has_no_solution)) break;
    if (plan.is_for_slow && attempt.status != Status::IterationLimit) break;
    if (is_surely_singular && !plan.is_for_singular) continue;
    reporter.begin(plan);
    attempt = {plan};
    problem.x = Dense<T>("x", traits.cols, problem.b.extent(1));
    const bool is_system = problem.options.has_rhs();
    const bool may_skip =
        is_system && !plan.is_for_singular && (!problem.options.solver || is_dense(plan.solver));
    if (plan.solver == Solver::Svd) {
      problem.options.triplets ? find_singular_triplets(problem, attempt) : solve_by_svd(problem, attempt);
    } else if (const std::string cause = may_skip ? emptiness(traits, plan) : ""; !cause.empty()) {
      attempt.fail(Status::Singular, cause), is_surely_singular = true;
    } else if (is_system && plan.solver != Solver::Lsqr && is_unbalanced) {
      attempt.fail(Status::Singular, "A is singular: its columns sum to zero, but b does not");
      is_surely_singular = true;
    } else if (is_dense(plan.solver)) {
      is_system ? solve_directly(problem, attempt) : find_dense_eigenpairs(problem, attempt);
    } else {
      solve_iteratively(problem, attempt, reporter);
    }
    if (attempt.cause == rank_deficiency && &plan == &plans.back()) {
      attempt.cause += problem.options.solver
                           ? "; --solver SVD or LSQR finds the shortest x"
                           : ", and its SVD does not fit; --solver LSQR finds the shortest x";
    }
    const bool is_singular = attempt.rank
                                 ? *attempt.rank < traits.cols
                                 : plan.is_for_singular || traits.has_zero_row_sums || traits.empty_column;
    if (attempt.status == Status::Solved && traits.is_square() && is_system && is_singular)
      attempt.notes.emplace_back("A is singular, so the solution is not unique");
    reporter.end(attempt);
    if (attempt.status == Status::Solved) break;
  }
  return attempt;
}

template <class T>
int run(const Options& options, Inputs& inputs) {
  const Kokkos::Timer timer;
  Problem<T> problem(options, inputs);
  Reporter reporter(options);
  reporter.describe(problem.traits,
                    std::string(detail::is_complex<T> ? "complex " : "") +
                        (sizeof(detail::Real<T>) == 8 ? "double" : "float"),
                    Exec::name(), timer.seconds());
  const Attempt attempt = attempt_each(problem, reporter);

  const bool is_solved = attempt.status == Status::Solved;
  const auto write = [&](const std::string& path, const Dense<T>& columns) {
    if (!is_solved || path.empty()) return;
    const Uninterrupted until_written(path);
    sparse::write_matrix_market(problem.exec, path, columns);
  };
  write(options.output, problem.x), write(options.left, problem.left);
  if (!options.plot.empty()) {
    const Uninterrupted until_written(options.plot);
    Output image(options.plot);
    image.write(plot(std::string(name_of(attempt.plan.solver)) + " on " +
                         std::filesystem::path(options.matrix).filename().string(),
                     attempt.history));
    image.commit();
  }
  reporter.finish();
  return is_solved ? 0 : 1;
}

int run(const Options& options) {
  if (!options.help.empty()) return std::fputs(options.help.c_str(), stdout), 0;
  if (options.version) return std::fputs(build_summary().c_str(), stdout), 0;
  Inputs inputs(options);
  // Better to learn now than after the solve.
  for (const auto& path : {options.output, options.left, options.plot}) {
    if (path.empty() || std::filesystem::is_fifo(path)) continue;
    const Uninterrupted until_removed(path);
    const Output trial(path);
  }

  int no_arguments = 0;
  char* none[] = {nullptr};
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  const Kokkos::ScopeGuard kokkos(no_arguments, none);
#define RUN_IF_IT_HOLDS(T) \
  if (detail::is_complex<T> || !inputs.is_complex()) return run<T>(options, inputs);
  GABBRO_FOR_REAL(RUN_IF_IT_HOLDS)
  GABBRO_FOR_COMPLEX(RUN_IF_IT_HOLDS)
  throw UsageError("the system is complex, but no complex scalar is among this build's GABBRO_PRECISIONS");
}

}  // namespace
}  // namespace gabbro::solve

int main(int argc, char** argv) {
  try {
    std::signal(SIGXFSZ, SIG_IGN);  // A quota is then an error like any other.
    const int status = gabbro::solve::run(gabbro::solve::parse({argv + 1, argv + argc}));
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw gabbro::Error("the report cannot be written to the standard output");
    return status;
  } catch (const std::exception& error) {
    const std::string message = error.what();
    std::fflush(stdout);
    std::fprintf(stderr, "gabbro-solve: %s\n", message.substr(0, message.find('\n')).c_str());
    const bool is_input = dynamic_cast<const gabbro::solve::UsageError*>(&error) != nullptr ||
                          dynamic_cast<const gabbro::Error*>(&error) != nullptr;
    return is_input ? 2 : 1;
  }
}
