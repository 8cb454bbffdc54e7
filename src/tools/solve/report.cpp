#include "report.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace gabbro::solve {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(Status status) {
  return std::array{"solved", "singular", "iteration limit", "breakdown"}[static_cast<int>(status)];
}

Json json_of(const Attempt& attempt) {
  const auto number = [](const std::optional<double>& x) { return x ? Json(*x) : Json(); };
  return {{"status", name_of(attempt.status)},
          {"cause", attempt.cause},
          {"solver", name_of(attempt.plan.solver)},
          {"preconditioner", name_of(attempt.plan.precond)},
          {"scaling", name_of(attempt.plan.scaling)},
          {"why", attempt.plan.why},
          {"notes", attempt.notes},
          {"iterations", attempt.iterations},
          {"residual", number(attempt.residual)},
          {"relative_residual", number(attempt.relative_residual)},
          {"backward_error", number(attempt.backward_error)},
          {"rcond", number(attempt.rcond)},
          {"rank", attempt.rank ? Json(*attempt.rank) : Json()},
          {"eigenvalues", attempt.eigenvalues},
          {"singular_values", attempt.singular_values},
          {"setup_seconds", attempt.setup_seconds},
          {"solve_seconds", attempt.solve_seconds},
          {"history", attempt.history}};
}

}  // namespace

std::string Traits::structure() const {
  if (!is_square()) return rows > cols ? "tall" : "wide";
  if (!is_hermitian) return is_symmetric ? "complex symmetric" : "nonsymmetric";
  return std::string(is_complex ? "Hermitian" : "symmetric") +
         (has_positive_diagonal ? " with a positive diagonal" : "");
}

void Reporter::describe(const Traits& traits, const std::string& scalar, const std::string& backend,
                        double read_seconds) {
  traits_ = traits, scalar_ = scalar, backend_ = backend, read_seconds_ = read_seconds;
  if (options_.json) return;
  std::printf("matrix      %s: %lld x %lld, %lld entries, %s\n", options_.matrix.c_str(),
              static_cast<long long>(traits.rows), static_cast<long long>(traits.cols),
              static_cast<long long>(traits.entries), traits.structure().c_str());
  if (!options_.mass.empty()) std::printf("mass        %s\n", options_.mass.c_str());
  if (options_.has_rhs())
    std::printf("b           %s\n", options_.rhs.empty() ? "all ones" : options_.rhs.c_str());
  std::printf("on          %s, in %s\n", backend.c_str(), scalar.c_str());
}

void Reporter::begin(const Plan& plan) const {
  if (options_.json) return;
  std::printf("\nmethod      %s%s, because %s\n", is_dense(plan.solver) ? "dense " : "", name_of(plan.solver),
              plan.why.c_str());
  std::fflush(stdout);
}

void Reporter::show_progress(int iteration, double relative_residual) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < std::chrono::milliseconds(100) || isatty(STDERR_FILENO) == 0) return;
  last_shown_ = now;
  std::fprintf(stderr, "\rstep %d, residual %.2e\033[K", iteration, relative_residual);
}

void Reporter::end(const Attempt& attempt) {
  if (std::exchange(last_shown_, {}) != decltype(last_shown_)()) std::fputs("\r\033[K", stderr);
  attempts_.push_back(attempt);
  if (options_.json) return;
  const Plan& plan = attempt.plan;
  for (const auto& note : attempt.notes) std::printf("note        %s\n", note.c_str());
  if (!is_dense(plan.solver)) {
    std::printf("with        --precond %s --mscale %s --format %s\n", name_of(plan.precond),
                name_of(plan.scaling), name_of(options_.format.value_or(Format::Csr)));
    std::printf("steps       %d\n", attempt.iterations);
  }
  if (attempt.rank)
    std::printf("rank        %lld of %lld\n", static_cast<long long>(*attempt.rank),
                static_cast<long long>(std::min(traits_.rows, traits_.cols)));
  if (attempt.rcond)
    std::printf("condition   about %.1e%s\n", 1 / *attempt.rcond,
                plan.solver == Solver::Svd   ? ", within that rank"
                : plan.solver == Solver::Ldl ? ""
                                             : ", after scaling");
  for (const double value : attempt.eigenvalues) std::printf("eigenvalue  %.15g\n", value);
  for (const double value : attempt.singular_values) std::printf("sigma       %.15g\n", value);
  if (attempt.residual) {
    std::printf("residual    %.9e", *attempt.residual);
    if (attempt.relative_residual) std::printf(", which is %.2e of |b|", *attempt.relative_residual);
    std::putchar('\n');
  }
  if (attempt.backward_error) std::printf("backward    %.2e\n", *attempt.backward_error);
  std::printf("seconds     %.3g to read, %.3g to set up, %.3g to solve\n", read_seconds_,
              attempt.setup_seconds, attempt.solve_seconds);
  std::printf("status      %s%s%s\n", name_of(attempt.status), attempt.cause.empty() ? "" : ": ",
              attempt.cause.c_str());
  std::fflush(stdout);
}

void Reporter::finish() const {
  const Attempt& last = attempts_.back();
  const auto is_written = [&](const std::string& path) {
    return last.status == Status::Solved && !path.empty();
  };
  if (options_.json) {
    Json report{{"matrix", options_.matrix},
                {"mass", options_.mass.empty() ? Json() : Json(options_.mass)},
                {"rows", traits_.rows},
                {"cols", traits_.cols},
                {"entries", traits_.entries},
                {"structure", traits_.structure()},
                {"scalar", scalar_},
                {"backend", backend_},
                {"format", name_of(options_.format.value_or(Format::Csr))},
                {"read_seconds", read_seconds_},
                {"output", is_written(options_.output) ? Json(options_.output) : Json()},
                {"left", is_written(options_.left) ? Json(options_.left) : Json()}};
    report.update(json_of(last));
    report["earlier_attempts"] = Json::array();
    for (std::size_t k = 0; k + 1 < attempts_.size(); ++k)
      report["earlier_attempts"].push_back(json_of(attempts_[k]));
    std::puts(report.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  } else {
    for (const auto& path : {options_.output, options_.left}) {
      if (is_written(path)) std::printf("written     %s\n", path.c_str());
    }
  }
  std::fflush(stdout);
  if (last.status != Status::Solved) {
    std::fprintf(stderr, "gabbro-solve: not solved: %s%s\n", last.cause.c_str(),
                 options_.output.empty() ? "" : ("; " + options_.output + " was not written").c_str());
  }
}

}  // namespace gabbro::solve
