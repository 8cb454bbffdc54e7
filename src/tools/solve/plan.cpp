// Picking a method.
#include <tools/memory.hpp>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

/// The order that a dense factorization takes a few seconds on, at most.
constexpr double quick_order = GABBRO_HAS_GPU ? 30000 : 6000;
/// The same for the dense eigensolver, which takes several times as long.
constexpr double quick_eigen_order = quick_order / 2;
/// The order from which multigrid repays its set-up, and on a GPU the loading of its kernels.
constexpr Index multigrid_order = GABBRO_HAS_GPU ? 500000 : 5000;

/// How many elements the SVD needs. Its vectors, and the workspace that they take, are squares of the short
/// side.
double svd_elements(const Options& options, const Traits& traits) {
  const auto rows = static_cast<double>(traits.rows), cols = static_cast<double>(traits.cols);
  const double side = std::min(rows, cols), vectors = std::min<double>(options.triplets.value_or(0), side);
  const double copies = options.triplets ? 3.25 : traits.is_tall() ? 2.25 : 4.25;
  return copies * rows * cols + 8 * side * side + 2 * vectors * (rows + cols);
}

/// How many elements any other dense method needs.
double dense_elements(const Options& options, const Traits& traits) {
  const auto rows = static_cast<double>(traits.rows), cols = static_cast<double>(traits.cols);
  // The workspace of QR may be as large as a narrow A.
  if (!options.wants_eigenpairs()) return (traits.is_square() ? 1.25 : 2.25) * rows * cols;
  // The workspace is up to three times A, and the residual takes X, A X and B X.
  const double vectors = std::min<double>(options.eigenpairs.value_or(1), rows);
  return rows * ((options.mass.empty() ? 4.25 : 5.25) * cols + 3 * vectors);
}

/// Why the dense copy does not fit, or nothing.
std::string shortage(double bytes) {
  try {
    memory::require<Exec>(bytes);
  } catch (const memory::Shortage& lack) {
    return std::string("a dense copy ") + lack.what();
  }
  return "";
}

std::vector<Plan> dense_plans(const Traits& traits, const std::string& size) {
  const std::string why = "A is " + traits.structure() + ", and " + size;
  if (!traits.is_square())
    return {{Solver::Qr, why + (traits.is_tall() ? "; x has the least residual" : "; x has the least norm")}};
  std::vector<Plan> plans;
  if (traits.is_hermitian && traits.has_positive_diagonal) plans.push_back({Solver::Cholesky, why});
  if (traits.is_hermitian || traits.is_symmetric)
    plans.push_back({Solver::Ldl, plans.empty() ? why : "Cholesky has failed"});
  plans.push_back(
      {Solver::Lu,
       plans.empty() ? why : "it can scale rows and columns apart, and so tell whether A is singular"});
  return plans;
}

/// The scaling that evens out the rows for a method, if they need it.
Scaling equilibration(Solver solver, const Traits& traits) {
  if (!traits.is_badly_scaled || traits.is_tall() || solver >= Solver::Lobpcg) return Scaling::None;
  return solver == Solver::Cg || solver == Solver::Minres ? Scaling::UnitDiagonal : Scaling::UnitRow;
}

std::vector<Plan> krylov_plans(const Traits& traits, const std::string& size) {
  const std::string why = "A is " + traits.structure() + ", and " + size;
  const Scaling rows = equilibration(Solver::Gmres, traits);
  if (traits.is_stiff())
    return {{Solver::Lsqr, why, Precond::None, Scaling::UnitColumn},
            {Solver::Lsqr, "unit columns do not suit its heavy rows"},
            {Solver::Lsqr, "if some x solves every row, their weights do not matter", Precond::None,
             Scaling::UnitRow}};
  if (!traits.is_square())
    return {{Solver::Lsqr, why, Precond::None, traits.is_tall() ? Scaling::UnitColumn : Scaling::UnitRow}};
  if (!traits.is_hermitian)
    return {{Solver::Gmres, why, Precond::Best, rows},
            {Solver::Idr, "GMRES has failed", Precond::Best, rows}};

  std::vector<Plan> plans{{Solver::Minres, why, Precond::None, Scaling::UnitDiagonal}};
  if (traits.has_positive_diagonal)
    plans = {{Solver::Cg, why, Precond::Best},
             {Solver::Minres, "CG has failed, and A may be indefinite", Precond::Best}};
  if (traits.is_badly_scaled)
    plans.push_back({Solver::Gmres, "it can scale the rows alone", Precond::Best, rows});
  return plans;
}

/// The iterations that solve a singular system, if it has a solution.
std::vector<Plan> singular_plans(const Traits& traits) {
  const std::string why = "a singular system may still have solutions";
  std::vector<Plan> plans{{Solver::Lsqr, why, Precond::None, Scaling::UnitRow, true}};
  if (traits.is_hermitian)
    plans.insert(plans.begin(), {traits.has_positive_diagonal ? Solver::Cg : Solver::Minres, why,
                                 Precond::None, Scaling::UnitDiagonal, true});
  return plans;
}

std::vector<Plan> svd_plans(const Options& options, const std::string& lack) {
  if (!lack.empty()) throw UsageError(options.triplets ? "--svd has only a dense method, and " + lack : lack);
  return {{Solver::Svd,
           options.triplets ? "singular values are wanted, and A fits in memory" : "it was asked for"}};
}

std::vector<Plan> eigen_plans(const Options& options, const Traits& traits, const std::string& lack) {
  const bool has_mass = !options.mass.empty();
  const Solver dense = has_mass ? Solver::Hegvdx : Solver::Heevdx;
  if (options.wants_iteration()) return {{Solver::Lobpcg, "the flags are those of an iterative method"}};
  if (!lack.empty()) return {{Solver::Lobpcg, lack}};

  const auto order = static_cast<double>(traits.rows);
  const bool is_quick = order <= quick_eigen_order;
  const bool wants_many = 50.0 * options.eigenpairs.value_or(1) >= order;
  const Plan dense_next{dense, "the iteration has failed"};
  if (!is_quick && !wants_many) {
    const Plan iteration{Solver::Lobpcg, "A is too large to reduce quickly"};
    if (order > 3 * quick_eigen_order) return {iteration};
    return {iteration, dense_next};
  }
  if (traits.is_graded)
    return {{Solver::Lobpcg, "the largest rows of A would hide small eigenvalues from the dense solver"},
            dense_next};
  return {{dense, has_mass   ? "there is a mass matrix, and the pair fits in memory"
                  : is_quick ? "A is small enough to reduce to tridiagonal form"
                             : "many eigenpairs are wanted, and A fits in memory"},
          {Solver::Lobpcg, "the dense solver has failed"}};
}

void check(const Plan& plan, const Options& options, const Traits& traits) {
  const auto need = [&](bool holds, const std::string& what) {
    if (!holds) throw UsageError(std::string(name_of(plan.solver)) + " " + what);
  };
  const Solver solver = plan.solver;
  const std::string but = ", but A is " + traits.structure();
  need(traits.is_square() || solver == Solver::Lsqr || solver == Solver::Qr || solver == Solver::Svd,
       "needs a square matrix" + but + "; LSQR, QR and SVD do not");
  const bool needs_hermitian =
      is_eigensolver(solver) || solver == Solver::Cholesky || (solver == Solver::Ldl && !traits.is_symmetric);
  need(!needs_hermitian || traits.is_hermitian, "needs a symmetric or Hermitian matrix" + but);
  need(solver != Solver::Lsqr || plan.precond == Precond::None, "takes no --precond; try --mscale");
  need(!is_eigensolver(solver) || options.eigenpairs.value_or(1) <= traits.rows,
       "cannot find more eigenpairs than A has rows");
  const Index side = std::min(traits.rows, traits.cols);
  need(options.triplets.value_or(0) <= side,
       "cannot find more singular values than the " + std::to_string(side) + " that A has");
  const Scaling harmless = traits.is_tall() ? Scaling::UnitColumn : Scaling::UnitRow;
  need(traits.is_square() || !options.scaling || plan.scaling == Scaling::None || plan.scaling == harmless,
       std::string("would solve another problem after that --mscale; a ") + traits.structure() +
           " matrix takes " + name_of(harmless));
}

std::vector<Plan> choose(const Options& options, const Traits& traits, std::size_t scalar_bytes) {
  const auto bytes = static_cast<double>(scalar_bytes);
  const std::string lack = shortage(dense_elements(options, traits) * bytes),
                    svd_lack = shortage(svd_elements(options, traits) * bytes);
  if (options.triplets || options.solver == Solver::Svd) return svd_plans(options, svd_lack);
  if (options.solver) {
    if (is_dense(*options.solver) && !lack.empty()) throw UsageError(lack);
    std::vector<Plan> plans{{*options.solver, "it was asked for",
                             options.solver == Solver::Iterref ? Precond::Gmres : Precond::None,
                             equilibration(*options.solver, traits)}};
    if (options.solver == Solver::Lsqr && !options.scaling && plans[0].scaling != Scaling::None)
      plans.push_back({Solver::Lsqr, "scaled rows change the least residual, if that is not zero"});
    return plans;
  }
  if (options.wants_eigenpairs()) return eigen_plans(options, traits, lack);
  if (options.wants_iteration())
    return {krylov_plans(traits, "the flags are those of an iterative method").front()};

  const auto rows = static_cast<double>(traits.rows), cols = static_cast<double>(traits.cols);
  const double order = std::cbrt(rows * cols * std::min(rows, cols));
  const bool is_mostly_empty = rows * cols > 1e6 && 4 * traits.entries < std::max(traits.rows, traits.cols);
  const bool is_quick = lack.empty() && order <= quick_order;
  std::vector<Plan> plans;
  const auto append = [&](const std::vector<Plan>& more) {
    plans.insert(plans.end(), more.begin(), more.end());
  };
  if (is_quick && !is_mostly_empty) {
    append(dense_plans(traits, "small enough to factor"));
  } else {
    append(krylov_plans(traits, is_quick       ? "mostly empty"
                                : lack.empty() ? "too large to factor quickly"
                                               : lack));
    if (lack.empty() && order <= 3 * quick_order) append(dense_plans(traits, "the iterations have failed"));
  }
  if (traits.is_square()) append(singular_plans(traits));
  if (plans.back().solver == Solver::Qr && svd_lack.empty())
    plans.push_back({Solver::Svd, "it finds the rank, and the shortest x with the least residual",
                     Precond::None, Scaling::None, true});
  return plans;
}

/// Whether multigrid is likely to beat the plan's preconditioner, where the program is free to pick one.
bool prefers_multigrid(const Plan& plan, const Options& options, const Traits& traits,
                       std::size_t scalar_bytes) {
  const bool is_free =
      plan.precond == Precond::Best || (plan.solver == Solver::Lobpcg && !options.precond && !options.solver);
  const double set_up_bytes =
      8.0 * static_cast<double>(traits.entries) * static_cast<double>(scalar_bytes + 4);
  return is_free && !options.largest && traits.is_like_diffusion && traits.rows >= multigrid_order &&
         shortage(set_up_bytes).empty();
}

}  // namespace

std::vector<Plan> plans_for(const Options& options, const Traits& traits, std::size_t scalar_bytes) {
  auto plans = choose(options, traits, scalar_bytes);
  for (Plan& plan : plans) {
    plan.precond = options.precond.value_or(plan.precond),
    plan.scaling = options.scaling.value_or(plan.scaling);
    check(plan, options, traits);
  }
  const bool has_picked_jacobi =
      GABBRO_HAS_GPU && options.solver == Solver::Cg && options.precond == Precond::Best;
  if (has_picked_jacobi && traits.has_positive_diagonal && !options.max_iterations)
    plans.push_back({Solver::Cg, "Jacobi is too weak for it", Precond::Ic, plans[0].scaling, false, true});
  if (prefers_multigrid(plans[0], options, traits, scalar_bytes)) {
    Plan guess = plans[0];
    guess.precond = Precond::Amg, guess.is_a_guess = true;
    guess.why += "; its rows are like those of a diffusion problem";
    plans[0].why = "multigrid has failed";
    plans.insert(plans.begin(), guess);
  }
  return plans;
}

}  // namespace gabbro::solve
