// What all the iterative solvers share: restarts from the true residual, which alone decides convergence.
#include <sparse/checks.hpp>
#include <sparse/cycle.hpp>
#include <sparse/structure.hpp>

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
void check_system(const char* routine, const Exec& exec, bool is_lsqr, const System<Exec, T>& system) {
  const Argument x("x", system.x), b("b", system.b);
  check_vectors(routine, system.a.matrix, x, b);
  check_apart(routine, b, system.b.data, x, system.x.data);
  if (!is_lsqr) check_square(routine, system.a.matrix);
  if (!system.a.apply) check_pattern(routine, "A", exec, system.a.matrix);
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
    check_pattern(routine, "AH", exec, adjoint);
  }
}

/// The power of two near `size`, whose reciprocal is a number too.
template <class R>
double unit_near(double size) {
  constexpr int widest = std::numeric_limits<R>::max_exponent - 2;
  return size > 0 && std::isfinite(size) ? std::ldexp(1.0, std::clamp(std::ilogb(size), -widest, widest)) : 1;
}

template <class T>
class Restarts {
 public:
  Restarts(const Exec& exec, const System<Exec, T>& system, const sparse::Options& options,
           sparse::Report& report)
      : exec_(exec),
        system_(system),
        report_(report),
        workspace_(exec),
        r_(workspace_.matrix<T>(system.b.rows, 1)),
        d_(workspace_.matrix<T>(system.x.rows, 1)),
        task_{exec, system, options, report, r_.data, d_.data} {
    task_.rtol = rtol_of<T>(options);
    const double b_norm = norm_of(exec, system.b);
    target_ = most(options.atol, task_.rtol * b_norm);
    if (b_norm == 0 && system.inverse.failed_row == 0) set_to(exec, system.x, T(0));
  }

  void run(Method method) {
    // Cycles that ended by themselves with the true residual no better, as where rounding allows no less.
    constexpr int most_stalls = 3;
    double best = HUGE_VAL;
    int stalls = 0;
    for (Scalars::Phase phase = Scalars::Running;;) {
      const double gap = measure();
      const bool has_gained = gap < 0.9 * best;
      if (phase == Scalars::Converged && !has_gained) ++stalls;
      if (system_.inverse.failed_row != 0) return give_up(system_.inverse.failure);
      if (!std::isfinite(report_.residual)) return give_up("the residual is not finite");
      if (is_solved_) return;
      if (phase == Scalars::Broken && !has_gained)
        return give_up("the recurrence divided by zero or overflowed");
      if (stalls == most_stalls) return give_up("the true residual has stopped falling");
      if (report_.iterations == task_.options.max_iterations)
        return void(report_.status = Status::IterationLimit);
      if (best == HUGE_VAL && method != Method::Refinement) choose_factor();
      best = least(best, gap);
      // If the recurrence has been too hopeful once, it gets a margin.
      phase = correct(method, phase == Scalars::Converged ? 0.25 : 1);
    }
  }

 private:
  /// Sets r to the true residual, in a new unit. Returns a size that falls as the solve gains.
  double measure() {
    assign(exec_, whole(system_.x), d_);
    multiply(exec_, system_.a, d_.data, r_.data);
    add(exec_, T(1), whole(system_.b), T(-1), r_);
    const double size = report_.residual = norm_of(exec_, r_);
    report_.history.resize(report_.iterations), report_.history.push_back(size);
    task_.unit = unit_near<Real<T>>(size);
    add(exec_, T(0), whole(r_), T(static_cast<Real<T>>(1 / task_.unit)), r_);
    is_solved_ = size <= target_;
    if (!system_.adjoint) return size;

    multiply(exec_, *system_.adjoint, r_.data, d_.data);
    const double normal = norm_of(exec_, d_);
    report_.normal_residual = normal * task_.unit;
    is_solved_ = is_solved_ || normal <= task_.rtol * a_norm_ * (size / task_.unit);
    return std::sqrt(normal) * std::sqrt(task_.unit);
  }

  /// A preconditioner brings products near 1 by itself.
  void choose_factor() {
    if (system_.inverse.apply) return;
    if (!system_.adjoint) multiply(exec_, system_.a, r_.data, d_.data);
    task_.factor = static_cast<Real<T>>(1 / unit_near<Real<T>>(norm_of(exec_, d_)));
  }

  Scalars::Phase correct(Method method, double margin) {
    task_.target = margin * target_ / task_.unit, task_.margin = margin;
    set_to(exec_, d_, T(0));
    Cycle<T> cycle(task_);
    methods<T>[static_cast<int>(method)].run(cycle);
    a_norm_ = most(a_norm_, cycle.seen().a_norm / task_.factor);

    const double scale = task_.unit * task_.factor;
    if (!(most(norm_of(exec_, d_), 1.0) * scale < std::numeric_limits<Real<T>>::max() / 2))
      return Scalars::Broken;
    add(exec_, T(static_cast<Real<T>>(scale)), whole(d_), T(1), system_.x);
    return cycle.seen().phase;
  }

  void give_up(const std::string& cause) { report_.status = Status::Breakdown, report_.cause = cause; }

  const Exec& exec_;
  const System<Exec, T>& system_;
  sparse::Report& report_;
  Workspace workspace_;
  Matrix<T> r_, d_;
  Task<T> task_;
  double target_, a_norm_ = 0;
  bool is_solved_ = false;
};

}  // namespace

template <class Space, class T>
sparse::Report solve(const Space& exec, Method method, System<Space, T> system,
                     const sparse::Options& options) {
  check_option("sparse::solve", "method", static_cast<int>(method), static_cast<int>(Method::Refinement));
  const char* const routine = methods<T>[static_cast<int>(method)].routine;
  check_options(routine, options);
  exec.fence();
  const Kokkos::Timer timer;
  check_system(routine, exec, method == Method::Lsqr, system);
  Held<T> adjoint;
  if (method == Method::Lsqr && !system.adjoint) {
    adjoint = Held<T>::of(routine, exec, Op::ConjTrans, system.a.matrix);
    system.adjoint = Operator<Space, T>{adjoint.described().as_input(), {}};
  }

  sparse::Report report;
  Restarts<T>(exec, system, options, report).run(method);
  exec.fence();
  report.setup_seconds = system.inverse.seconds, report.solve_seconds = timer.seconds();
  return report;
}

template sparse::Report solve(const Exec&, Method, System<Exec, Scalar>, const sparse::Options&);

}  // namespace gabbro::detail
