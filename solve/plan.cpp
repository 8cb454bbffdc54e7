// Picking a method.
#include <memory.hpp>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

/// The order that a dense factorization takes a few seconds on, at most.
constexpr double quick_order = GABBRO_HAS_GPU ? 30000 : 6000;

/// Why the dense copy does not fit, or nothing.
std::string shortage(const Traits& traits, std::size_t scalar_bytes) {
  try {
    // Least squares have a copy of R too.
    memory::require<Exec>((traits.is_square() ? 1.25 : 2.25) * static_cast<double>(traits.rows) *
                          static_cast<double>(traits.cols) * static_cast<double>(scalar_bytes));
  } catch (const memory::Shortage& lack) {
    return std::string("a dense copy ") + lack.what();
  }
  return "";
}

std::vector<Plan> dense_plans(const Traits& traits, const std::string& size) {
  const std::string why = "A is " + traits.structure() + ", and " + size;
  if (!traits.is_square())
    return {{Solver::Qr,
             why + (traits.rows > traits.cols ? "; x has the least residual" : "; x has the least norm")}};
  std::vector<Plan> plans;
  if (traits.is_hermitian && traits.has_positive_diagonal) plans.push_back({Solver::Cholesky, why});
  if (traits.is_hermitian || traits.is_symmetric)
    plans.push_back({Solver::Ldl, plans.empty() ? why : "Cholesky has failed"});
  plans.push_back(
      {Solver::Lu,
       plans.empty() ? why : "it can scale rows and columns apart, and so tell whether A is singular"});
  return plans;
}

std::vector<Plan> krylov_plans(const Traits& traits, const std::string& size) {
  const std::string why = "A is " + traits.structure() + ", and " + size;
  if (!traits.is_square())
    return {{Solver::Lsqr, why, Precond::None,
             traits.rows > traits.cols ? Scaling::UnitColumn : Scaling::UnitRow}};
  if (!traits.is_hermitian)
    return {{Solver::Gmres, why, Precond::Best}, {Solver::Idr, "GMRES has failed", Precond::Best}};
  if (!traits.has_positive_diagonal) return {{Solver::Minres, why, Precond::None, Scaling::UnitDiagonal}};
  return {{Solver::Cg, why, Precond::Best},
          {Solver::Minres, "CG has failed, and A may be indefinite", Precond::Best}};
}

void check(const Plan& plan, const Options& options, const Traits& traits) {
  const auto need = [&](bool holds, const std::string& what) {
    if (!holds) throw UsageError(std::string(name_of(plan.solver)) + " " + what);
  };
  const Solver solver = plan.solver;
  const std::string but = ", but A is " + traits.structure();
  need(traits.is_square() || solver == Solver::Lsqr || solver == Solver::Qr,
       "needs a square matrix" + but + "; LSQR and QR do not");
  const bool needs_hermitian = solver == Solver::Lobpcg || solver == Solver::Cholesky ||
                               (solver == Solver::Ldl && !traits.is_symmetric);
  need(!needs_hermitian || traits.is_hermitian, "needs a symmetric or Hermitian matrix" + but);
  need(solver != Solver::Lsqr || plan.precond == Precond::None, "takes no --precond; try --mscale");
  need(solver != Solver::Lobpcg || options.eigenpairs.value_or(1) <= traits.rows,
       "cannot find more eigenpairs than A has rows");
  const Scaling harmless = traits.rows > traits.cols ? Scaling::UnitColumn : Scaling::UnitRow;
  need(traits.is_square() || plan.scaling == Scaling::None || plan.scaling == harmless,
       std::string("would solve another problem after that --mscale; a ") + traits.structure() +
           " matrix takes " + name_of(harmless));
}

std::vector<Plan> choose(const Options& options, const Traits& traits, const std::string& lack) {
  if (options.solver) {
    if (is_dense(*options.solver) && !lack.empty()) throw UsageError(lack);
    return {{*options.solver, "it was asked for",
             options.solver == Solver::Iterref ? Precond::Gmres : Precond::None}};
  }
  if (options.wants_iteration())
    return {krylov_plans(traits, "the flags are those of an iterative method").front()};

  const auto rows = static_cast<double>(traits.rows), cols = static_cast<double>(traits.cols);
  const double order = std::cbrt(rows * cols * std::min(rows, cols));
  if (lack.empty() && order <= quick_order) return dense_plans(traits, "small enough to factor");
  auto plans = krylov_plans(traits, lack.empty() ? "too large to factor quickly" : lack);
  if (lack.empty() && order <= 3 * quick_order) {
    for (const Plan& plan : dense_plans(traits, "the iterations have failed")) plans.push_back(plan);
  }
  return plans;
}

}  // namespace

std::vector<Plan> plans_for(const Options& options, const Traits& traits, std::size_t scalar_bytes) {
  auto plans = choose(options, traits, shortage(traits, scalar_bytes));
  for (Plan& plan : plans) {
    plan.precond = options.precond.value_or(plan.precond),
    plan.scaling = options.scaling.value_or(plan.scaling);
    check(plan, options, traits);
  }
  return plans;
}

}  // namespace gabbro::solve
