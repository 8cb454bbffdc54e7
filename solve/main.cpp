// gabbro-solve: solves the system in a Matrix Market file.
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <market/output.hpp>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using detail::market::Output;

/// An interrupt waits while this exists, so that it leaves no draft of a file behind.
class Uninterrupted {
 public:
  Uninterrupted() {
    for (const int signal : signals) std::signal(signal, [](int number) { pending = number; });
  }
  ~Uninterrupted() {
    for (const int signal : signals) std::signal(signal, SIG_DFL);
    if (pending != 0) std::raise(pending);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;

 private:
  static constexpr std::array signals{SIGINT, SIGTERM};
  static inline volatile std::sig_atomic_t pending = 0;
};

template <class T>
Attempt attempt_each(Problem<T>& problem, Reporter& reporter) {
  const Traits& traits = problem.traits;
  const bool is_free_to_choose = !problem.options.solver;
  Attempt attempt{};
  for (const Plan& plan : plans_for(problem.options, traits, sizeof(T))) {
    reporter.begin(plan);
    attempt = {plan};
    problem.x = Dense<T>("x", traits.cols, problem.b.extent(1));
    const bool is_hopeless = is_free_to_choose && traits.is_square() && !traits.empty_line.empty();
    if (is_hopeless) {
      attempt.fail(Status::Singular, "A is singular: " + traits.empty_line + " is zero");
    } else {
      is_dense(plan.solver) ? solve_directly(problem, attempt)
                            : solve_iteratively(problem, attempt, reporter);
    }
    reporter.end(attempt);
    if (attempt.status == Status::Solved || is_hopeless) break;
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

  const Uninterrupted until_written;
  const bool is_solved = attempt.status == Status::Solved, writes = is_solved && !options.output.empty();
  if (writes) sparse::write_matrix_market(problem.exec, options.output, problem.x);
  if (!options.plot.empty()) {
    Output image(options.plot);
    image.write(plot(std::string(name_of(attempt.plan.solver)) + " on " +
                         std::filesystem::path(options.matrix).filename().string(),
                     attempt.history));
    image.commit();
  }
  reporter.finish(writes);
  return is_solved ? 0 : 1;
}

int run(const Options& options) {
  if (!options.help.empty()) return std::fputs(options.help.c_str(), stdout), 0;
  if (options.version) return std::fputs(build_summary().c_str(), stdout), 0;
  Inputs inputs(options);
  for (const auto& path : {options.output, options.plot}) {  // Better to learn now than after the solve.
    if (!path.empty() && !std::filesystem::is_fifo(path)) const Output trial(path);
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
    return gabbro::solve::run(gabbro::solve::parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    const std::string message = error.what();
    std::fflush(stdout);
    std::fprintf(stderr, "gabbro-solve: %s\n", message.substr(0, message.find('\n')).c_str());
    const bool is_input = dynamic_cast<const gabbro::solve::UsageError*>(&error) != nullptr ||
                          dynamic_cast<const gabbro::Error*>(&error) != nullptr;
    return is_input ? 2 : 1;
  }
}
