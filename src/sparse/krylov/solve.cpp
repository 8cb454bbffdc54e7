// What all the iterative solvers share: restarts from the true residual, which alone decides convergence.
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/krylov/equilibrated.hpp>
#include <sparse/krylov/stopping.hpp>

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

template <class T>
class Restarts {
 public:
  Restarts(const Context& context, Method method, const System<Exec, T>& system,
           const sparse::Options& options, sparse::Report& report)
      : context_(context),
        method_(method),
        system_(system),
        report_(report),
        workspace_(context),
        r_(workspace_.matrix<T>(system.b.rows, 1)),
        d_(workspace_.matrix<T>(system.x.rows, 1)),
        test_(context, system, options, workspace_),
        scaled_(named().routine, context, system, scaling_for(method, system, options), workspace_),
        task_{context, scaled_.system, options, report, r_.data, d_.data} {
    if (test_.has_zero_b() && system.inverse.failed_row == 0) set_to(context, system.x, T(0));
  }

  void run() {
    // Cycles in a row that ended by themselves with no gain, as where rounding allows none.
    constexpr int max_stalls = 3;
    const bool has_shadow = method_ == Method::Bicgstab || method_ == Method::Idr || method_ == Method::Tfqmr;
    double best = HUGE_VAL;
    int stalls = 0;
    for (Scalars::Phase phase = Scalars::Running;;) {
      const Verdict verdict = measure();
      if (system_.inverse.failed_row != 0) return give_up(system_.inverse.failure);
      if (!std::isfinite(report_.residual)) return give_up("the residual is not finite");
      if (verdict.is_solved()) return;

      const double size = normalize(verdict), gap = system_.adjoint ? verdict.gradient : size;
      stalls = gap < 0.9 * best ? 0 : phase == Scalars::Running ? stalls : stalls + 1;
      if (phase == Scalars::Broken && stalls >= (has_shadow ? max_stalls : 1))
        return give_up("the recurrence divided by zero or overflowed");
      if (stalls == max_stalls) return give_up("the true residual has stopped falling");
      if (report_.iterations == task_.options.max_iterations)
        return void(report_.status = Status::IterationLimit);
      const bool is_first = std::exchange(best, min(best, gap)) == HUGE_VAL;
      if (is_first && method_ != Method::Refinement) choose_factor();

      // If the recurrence has been too hopeful once, or weighs the rows in its own way, it gets a margin.
      const double margin = phase == Scalars::Converged || scaled_.is_scaled() ? 0.25 : 1;
      task_.target = margin * size / unit_ / verdict.excess;
      task_.rtol = is_first ? margin * rtol_of<T>(task_.options) : 0;
      task_.normal_reduction = is_first ? 0 : margin / verdict.normal_excess;
      task_.breakdowns += phase == Scalars::Broken ? 1 : 0;
      phase = correct();
    }
  }

 private:
  const Named<T>& named() const { return methods<T>[static_cast<int>(method_)]; }

  Verdict measure() {
    const Verdict verdict = test_.judge(r_, d_);
    report_.residual = verdict.residual, report_.normal_residual = verdict.normal_residual;
    report_.history.resize(report_.iterations), report_.history.push_back(verdict.residual);
    return verdict;
  }

  /// Takes r to the scaled system, and to a norm near 1. Returns the norm that it had there.
  double normalize(const Verdict& verdict) {
    scaled_.apply(r_);
    const double size = scaled_.is_scaled() ? norm_of(context_, r_) : verdict.remainder;
    unit_ = unit_near<Real<T>>(size);
    assign_multiple(context_, 1 / unit_, r_, r_);
    task_.unit = unit_ * (verdict.residual / size);
    return size;
  }

  /// A preconditioner brings products near 1 by itself.
  void choose_factor() {
    if (system_.inverse.apply) return;
    multiply(context_, scaled_.system.adjoint.value_or(scaled_.system.a), r_.data, d_.data);
    task_.factor = static_cast<Real<T>>(1 / unit_near<Real<T>>(norm_of(context_, d_)));
  }

  Scalars::Phase correct() {
    set_to(context_, d_, T(0));
    Cycle<T> cycle(task_);
    named().run(cycle);
    const Scalars& end = cycle.seen();
    if (end.phase == Scalars::Broken && !(report_.history.back() <= report_.residual)) return end.phase;

    scaled_.undo(d_);
    const double scale = unit_ * task_.factor;
    if (!(max(norm_of(context_, d_), 1.0) * scale < std::numeric_limits<Real<T>>::max() / 2))
      return Scalars::Broken;
    add(context_, T(static_cast<Real<T>>(scale)), whole(d_), T(1), system_.x);
    if (system_.adjoint) {
      assign_multiple(context_, scale, d_, d_);
      test_.note_correction(d_, scaled_.is_scaled() ? 0 : end.a_norm / task_.factor);
    }
    return end.phase;
  }

  void give_up(const std::string& cause) { report_.status = Status::Breakdown, report_.cause = cause; }

  const Context& context_;
  Method method_;
  const System<Exec, T>& system_;
  sparse::Report& report_;
  Workspace workspace_;
  Matrix<T> r_, d_;
  StoppingTest<T> test_;
  Equilibrated<T> scaled_;
  Task<T> task_;
  double unit_ = 1;  ///< of r
};

}  // namespace

template <class Space, class T>
sparse::Report solve(const Space& exec, Method method, System<Space, T> system,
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

  sparse::Report report;
  Restarts<T>(context, method, system, options, report).run();
  context.exec.fence();
  report.setup_seconds = system.inverse.seconds, report.solve_seconds = timer.seconds();
  return report;
}

template sparse::Report solve(const Exec&, Method, System<Exec, Scalar>, const sparse::Options&);

}  // namespace gabbro::detail
