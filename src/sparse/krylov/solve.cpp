// What all the iterative solvers share: restarts from the true residual, which alone decides convergence.
#include <deque>
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/krylov/equilibrated.hpp>
#include <sparse/krylov/stopping.hpp>
#include <utility>

namespace gabbro::detail {
namespace {

using sparse::Method, sparse::Status;

template <class T>
struct Named {
  const char* routine;
  void (*run)(Cycle<T>&);
};
template <class T>
const Named<T> methods[] = {
    {"sparse::cg", cg<T>},       {"sparse::minres", minres<T>}, {"sparse::bicgstab", bicgstab<T>},
    {"sparse::gmres", gmres<T>}, {"sparse::idr", idr<T>},       {"sparse::tfqmr", tfqmr<T>},
    {"sparse::lsqr", lsqr<T>},   {"sparse::refine", refine<T>}};

template <class T>
void check_system(const char* routine, const Context& context, bool is_lsqr, const System<Exec, T>& system) {
  const Argument x("x", system.x), b("b", system.b);
  check_vectors(routine, system.a.matrix, x, b);
  check_overlap(routine, {values_of(system.a.matrix), {"b", system.b}, {"x", system.x}});
  if (!is_lsqr) check_square(routine, system.a.matrix);
  if (!system.a.apply) check_pattern(routine, "A", context, system.a.matrix);
  if (system.inverse.apply) {
    require(!is_lsqr, routine, "it takes no preconditioner; scale the columns of A instead");
    require(system.inverse.order == x.rows, routine, "M has order ", system.inverse.order, " but ", x);
  }
  require(!is_lsqr || system.adjoint || !system.a.apply, routine,
          "a callable A must be followed by one for A^H");
  if (system.adjoint && !system.adjoint->apply) {
    const Pattern& adjoint = system.adjoint->matrix;
    require(adjoint.rows == x.rows && adjoint.cols == b.rows, routine, "AH is ", adjoint.rows, " x ",
            adjoint.cols, " but must be ", x.rows, " x ", b.rows);
    check_pattern(routine, "AH", context, adjoint);
  }
}

/// CG and MINRES take the same steps on a scaled system if they have a preconditioner.
template <class T>
std::optional<sparse::Scale> scaling_for(Method method, const System<Exec, T>& system,
                                         const sparse::Options& options) {
  const bool is_hermitian = method == Method::Cg || method == Method::Minres;
  return is_hermitian && system.inverse.apply ? std::nullopt : options.scale;
}

/// What the right-hand sides of a solve have in common.
template <class T>
struct Setting {
  const Context& context;
  Method method;
  const System<Exec, T>& system;
  const Equilibrated<T>& scaled;
  const sparse::Options& options;
};

/// The restarts of one right-hand side.
template <class T>
class Restarts {
 public:
  Restarts(const Setting<T>& setting, Index column, Workspace& workspace)
      : context_(setting.context),
        method_(setting.method),
        options_(setting.options),
        scaled_(setting.scaled),
        system_(with_column(setting.system, column)),
        test_(context_, system_, options_, workspace) {
    if (test_.has_zero_b() && system_.inverse.failed_row == 0) set_to(context_, system_.x, T(0));
  }

  Progress progress;

  /// Judges x. If a cycle is to follow, this sets its goal, r to what it is to solve for, and d to zero.
  bool prepare(const Matrix<T>& r, const Matrix<T>& d) {
    const bool has_shadow = method_ == Method::Bicgstab || method_ == Method::Idr || method_ == Method::Tfqmr;
    const Verdict verdict = measure(r, d);
    if (system_.inverse.failed_row != 0) return end_with(Status::Breakdown, system_.inverse.failure);
    if (!std::isfinite(verdict.residual)) return end_with(Status::Breakdown, "the residual is not finite");
    if (verdict.is_solved()) return end_with(Status::Converged);

    const bool is_first = stalls_.best == HUGE_VAL;
    const double size = normalize(verdict, r);
    stalls_.note(system_.adjoint ? verdict.gradient : size, phase_);
    if (stalls_.is_broken(phase_, has_shadow))
      return end_with(Status::Breakdown, "the recurrence divided by zero or overflowed");
    if (stalls_.count == Stalls::max_count)
      return end_with(Status::Breakdown, "the true residual has stopped falling");
    if (progress.report.iterations == options_.max_iterations) return end_with(Status::IterationLimit);
    if (is_first && method_ != Method::Refinement) choose_factor(r, d);

    // If the recurrence has been too hopeful once, or weighs the rows in its own way, it gets a margin.
    const double margin = phase_ == Scalars::Converged || scaled_.is_scaled() ? 0.25 : 1;
    Goal& goal = progress.goal;
    goal.target = margin * size / unit_ / verdict.excess;
    goal.rtol = is_first ? margin * rtol_of<T>(options_) : 0;
    goal.normal_reduction = is_first ? 0 : margin / verdict.normal_excess;
    goal.breakdowns += phase_ == Scalars::Broken ? 1 : 0;
    set_to(context_, d, T(0));
    return true;
  }

  /// Adds what the cycle has found to x, unless that would do harm.
  void correct(const Matrix<T>& d) {
    const sparse::Report& report = progress.report;
    phase_ = progress.seen.phase;
    if (phase_ == Scalars::Broken && !(report.history.back() <= report.residual)) return;

    scaled_.undo(d);
    const double scale = unit_ * progress.goal.factor;
    if (!(max(norm_of(context_, d), 1.0) * scale < std::numeric_limits<Real<T>>::max() / 2))
      return void(phase_ = Scalars::Broken);
    add(context_, T(static_cast<Real<T>>(scale)), whole(d), T(1), system_.x);
    if (system_.adjoint) {
      assign_multiple(context_, scale, d, d);
      test_.note_correction(d, scaled_.is_scaled() ? 0 : progress.seen.a_norm / progress.goal.factor);
    }
  }

 private:
  static System<Exec, T> with_column(System<Exec, T> system, Index j) {
    system.b = system.b.block(0, j, system.b.rows, 1), system.x = system.x.block(0, j, system.x.rows, 1);
    return system;
  }

  Verdict measure(const Matrix<T>& r, const Matrix<T>& d) {
    const Verdict verdict = test_.judge(r, d);
    sparse::Report& report = progress.report;
    report.residual = verdict.residual, report.normal_residual = verdict.normal_residual;
    report.history.resize(report.iterations), report.history.push_back(verdict.residual);
    return verdict;
  }

  /// Takes r to the scaled system, and to a norm near 1. Returns the norm that it had there.
  double normalize(const Verdict& verdict, const Matrix<T>& r) {
    scaled_.apply(r);
    const double size = scaled_.is_scaled() ? norm_of(context_, r) : verdict.remainder;
    unit_ = unit_near<Real<T>>(size);
    assign_multiple(context_, 1 / unit_, r, r);
    progress.unit = unit_ * (verdict.residual / size);
    return size;
  }

  /// A preconditioner brings products near 1 by itself.
  void choose_factor(const Matrix<T>& r, const Matrix<T>& d) {
    if (system_.inverse.apply) return;
    multiply(context_, scaled_.system.adjoint.value_or(scaled_.system.a), r, d);
    progress.goal.factor = 1 / unit_near<Real<T>>(norm_of(context_, d));
  }

  bool end_with(Status status, const std::string& cause = {}) {
    progress.report.status = status, progress.report.cause = cause;
    return false;
  }

  const Context& context_;
  Method method_;
  const sparse::Options& options_;
  const Equilibrated<T>& scaled_;
  System<Exec, T> system_;
  StoppingTest<T> test_;
  Stalls stalls_;
  Scalars::Phase phase_ = Scalars::Running;  ///< in which the last cycle ended
  double unit_ = 1;                          ///< of r
};

/// Solves for up to max_columns right-hand sides from `first` on. Each cycle takes those that are not done.
template <class T>
void solve_together(const Setting<T>& setting, Index first, std::vector<sparse::Report>& reports) {
  const System<Exec, T>& system = setting.system;
  const Index m = system.b.rows, n = system.x.rows, count = min<Index>(max_columns, system.b.cols - first);
  const Index ld = round_up(max(m, n), 32) | 32;  // A large power of two would crowd a few sets of a cache.
  Workspace workspace(setting.context);
  T* const r = workspace.matrix<T>((count - 1) * ld + m, 1).data;
  T* const d = workspace.matrix<T>((count - 1) * ld + n, 1).data;
  std::deque<Restarts<T>> columns;
  std::vector<Restarts<T>*> open;
  for (Index j = first; j < first + count; ++j) open.push_back(&columns.emplace_back(setting, j, workspace));

  Task<T> task{setting.context, setting.scaled.system, setting.options, {}, ld, r, d};
  for (;; task.columns.clear()) {
    for (Restarts<T>* const column : std::exchange(open, {})) {
      const Index place = static_cast<Index>(open.size()) * ld;
      if (column->prepare(as_column(r + place, m), as_column(d + place, n)))
        open.push_back(column), task.columns.push_back(&column->progress);
    }
    if (open.empty()) break;
    Cycle<T> cycle(task);
    methods<T>[static_cast<int>(setting.method)].run(cycle);
    for (Restarts<T>* const column : open) column->correct(as_column(d + column->progress.seen.first, n));
  }
  for (Restarts<T>& column : columns) reports.push_back(std::move(column.progress.report));
}

}  // namespace

template <class Space, class T>
std::vector<sparse::Report> solve(const Space& exec, Method method, System<Space, T> system,
                                  const sparse::Options& options) {
  check_option("sparse::solve", "method", static_cast<int>(method), static_cast<int>(Method::Refinement));
  const char* const routine = methods<T>[static_cast<int>(method)].routine;
  const Context context(exec, routine);
  check_options(routine, options);
  context.exec.fence();
  const Kokkos::Timer timer;
  check_system(routine, context, method == Method::Lsqr, system);
  require(!options.scale || !system.a.apply, routine, "options.scale needs a matrix, but A is a callable");
  Held<T> adjoint;
  if (method == Method::Lsqr && !system.adjoint) {
    adjoint = Held<T>::of(routine, context, Op::ConjTrans, system.a.matrix);
    system.adjoint = Operator<Space, T>{adjoint.described().as_input(), {}};
  }

  Workspace workspace(context);
  const Equilibrated<T> scaled(routine, context, system, scaling_for(method, system, options), workspace);
  std::vector<sparse::Report> reports;
  for (Index j = 0; j < system.b.cols; j += max_columns)
    solve_together<T>({context, method, system, scaled, options}, j, reports);
  context.exec.fence();
  const double seconds = timer.seconds();
  for (sparse::Report& report : reports)
    report.setup_seconds = system.inverse.seconds, report.solve_seconds = seconds;
  return reports;
}

template std::vector<sparse::Report> solve(const Exec&, Method, System<Exec, Scalar>, const sparse::Options&);

}  // namespace gabbro::detail
