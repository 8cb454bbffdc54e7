// Many small systems of one pattern, in one launch. A team draws a system, and restarts its method from the
// true residual until that passes the stopping test of krylov/stopping.hpp.
#include <sparse/batched/methods.hpp>
#include <sparse/checks.hpp>
#include <sparse/formats/magnitudes.hpp>
#include <sparse/formats/structure.hpp>
#include <sparse/krylov/stopping.hpp>

namespace gabbro::detail {
namespace {

using sparse::Outcome, sparse::Status;

template <class T, class Method>
struct SolveSystems {
  using R = Real<T>;
  using State = typename Method::State;
  using Team = TeamSystem<T, State>;
  using Scratch = TeamScratch<T, State>;
  static constexpr int threads = Plain::threads, resident = sizeof(T) <= 8 ? Tuning::krylov_residents : 1;
  /// The correction, the inverse of the diagonal and the sizes of the rows come after the method's vectors.
  static constexpr int own_vectors = 3;
  static constexpr double largest = std::numeric_limits<R>::max();

  BatchedSystems<T> systems;
  Method method;
  double rtol, atol;
  int max_iterations;
  Index method_vectors;
  int in_scratch;
  /// Each has a column for a team. There are no `values` where those of a system are contiguous already.
  Matrix<T> vectors, small, values;
  Index* drawn;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const TeamVectors<T> own{scratch.vectors, vectors.address(0, member.league_rank()), systems.pattern.rows,
                             in_scratch};
    Team team{member,
              scratch,
              {systems.pattern, nullptr},
              own,
              own[Method::residual],
              own[method_vectors],
              own[method_vectors + 1],
              0};
    for (;;) {
      backend::barrier(member);
      if (member.team_rank() == 0) scratch.system = count_up(drawn);
      backend::barrier(member);
      const Index system = scratch.system;
      if (system >= systems.b.rows) return;
      const Outcome outcome =
          load(team, system) ? solve(team, system) : Outcome{Status::Breakdown, 0, HUGE_VAL};
      if (member.team_rank() == 0) systems.outcomes(system, 0) = outcome;
    }
  }

  GABBRO_KERNEL T* row_sizes(const Team& team) const { return team.vectors[method_vectors + 2]; }

  /// Returns whether every index is inside the matrix.
  GABBRO_KERNEL bool load(Team& team, Index system) const {
    const Sparse<const T>& a = team.a;
    team.a.values = systems.values.address(system, 0);
    if (!values.empty()) {
      T* const copy = values.address(0, team.member.league_rank());
      for (Index k = team.member.team_rank(); k < a.size; k += team.member.team_size())
        copy[k] = systems.values(system, k);
      team.a.values = copy;
      backend::barrier(team.member);
    }
    return 0 == team.norm([&](int i) {
      if (!has_sound_row(a, i)) return R(1);
      T pivot(0);
      R size = 0;
      a.for_row(i, [&](Index k, Index j) {
        size += pivot_size(a.values[k]), pivot += j == i ? a.values[k] : T(0);
      });
      row_sizes(team)[i] = min(size, R(largest));
      const T inverse = Divisor<T>::of(pivot != T(0) ? pivot : T(size))(T(1));
      team.inverse_diagonal[i] = is_finite(inverse) ? inverse : T(1);
      return R(0);
    });
  }

  GABBRO_KERNEL Outcome solve(Team& team, Index system) const {
    const Matrix<const T> b = systems.b.from(system, 0);
    const Matrix<T> x = systems.x.from(system, 0);
    T *const r = team.r, *const spare = team.vectors[0];
    const T* const sizes = row_sizes(team);
    team.each([&](int i) { r[i] = b(0, i); });
    const double b_norm = team.norm([&](int i) { return modulus(r[i]); });
    const double tolerance = rtol * team.norm([&](int i) { return weighted(r[i], sizes[i]); });
    if (b_norm == 0) team.each([&](int i) { x(0, i) = 0; });

    Stalls stalls;
    Scalars::Phase phase = Scalars::Running;
    for (int iterations = 0, breakdowns = 0;; breakdowns += phase == Scalars::Broken ? 1 : 0) {
      team.each([&](int i) { spare[i] = x(0, i); });
      backend::barrier(team.member);
      team.each([&](int i) { r[i] = b(0, i) - team.product(spare, i); });
      const double residual = team.norm([&](int i) { return modulus(r[i]); });
      if (!is_finite(residual)) return {Status::Breakdown, iterations, residual};
      double size = residual, excess = excess_of(residual, max(atol, rtol * b_norm));
      if (excess <= 1 && residual > atol) excess = weigh_rows(team, tolerance, size);
      if (excess <= 1) return {Status::Converged, iterations, residual};
      stalls.note(size, phase);
      if (stalls.is_broken(phase, Method::has_shadow) || stalls.count == Stalls::max_count)
        return {Status::Breakdown, iterations, residual};
      if (iterations == max_iterations) return {Status::IterationLimit, iterations, residual};

      team.max_steps = max_iterations - iterations;
      phase = correct(team, x, static_cast<R>(size),
                      {(phase == Scalars::Converged ? 0.25 : 1) / excess, 1, 0, 0, breakdowns}, iterations);
    }
  }

  /// The excess of the residual in rows of unit norm. If there is one, the rows that are solved leave r.
  GABBRO_KERNEL double weigh_rows(const Team& team, double tolerance, double& size) const {
    const auto entry = [&](int i) { return weighted(team.r[i], row_sizes(team)[i]); };
    const double excess = excess_of(team.norm(entry), slack * tolerance);
    if (excess <= 1) return excess;
    const double solved = tolerance / std::sqrt(static_cast<double>(team.a.rows));
    team.each([&](int i) { team.r[i] = entry(i) <= solved ? T(0) : team.r[i]; });
    size = team.norm([&](int i) { return modulus(team.r[i]); });
    return excess;
  }

  /// One cycle, on r over its norm. What it finds is added to x, unless that would do harm.
  GABBRO_KERNEL Scalars::Phase correct(const Team& team, const Matrix<T>& x, R size, const Goal& goal,
                                       int& iterations) const {
    team.each([&](int i) { team.r[i] /= size, team.d[i] = 0; });
    if (team.member.team_rank() == 0) static_cast<Goal&>(team.scratch.scalars = State{}) = goal;
    backend::barrier(team.member);
    method.run(team, small.address(0, team.member.league_rank()));
    const State& end = team.scalars();
    const Scalars::Phase phase = end.phase;
    const bool has_gained = end.steps > 0 && end.residuals[(end.steps - 1) % Scalars::remembered] <= 1;
    iterations += end.steps;
    const bool fits = double{team.norm([&](int i) { return modulus(team.d[i]); })} * size < largest / 2;
    if (fits && (has_gained || phase != Scalars::Broken))
      team.each([&](int i) { x(0, i) += size * team.d[i]; });
    return fits ? phase : Scalars::Broken;
  }
};

template <class T, class Method>
void launch_method(const Context& context, const BatchedSystems<T>& systems, const sparse::Options& options,
                   const Method& method) {
  using Kernel = SolveSystems<T, Method>;
  const Index n = systems.pattern.rows, count = method.vectors() + Kernel::own_vectors;
  constexpr Index element = sizeof(T), room = Tuning::krylov_scratch_bytes / element;
  const Index in_scratch = min(count, room / max<Index>(n, 1)), outside = (count - in_scratch) * n;
  const Index copied = systems.values.col_stride == 1 ? 0 : systems.pattern.size;
  const auto threads = static_cast<int>(min<Index>(round_up(max<Index>(n, 1), 32), Plain::threads));
  const Index concurrent = max(context.exec.concurrency() / threads, 1);
  const Index affordable = max_copy_bytes / (element * (outside + method.small() + copied + 1));
  const Index teams = min(systems.b.rows, std::clamp(affordable, ceil_div(concurrent, 8), concurrent));

  context.reserve(matrix_bytes<T>(outside, teams) + matrix_bytes<T>(method.small(), teams) +
                  matrix_bytes<T>(copied, teams) + matrix_bytes<Index>(1));
  Workspace workspace(context);
  const Kernel kernel{systems,
                      method,
                      rtol_of<T>(options),
                      options.atol,
                      options.max_iterations,
                      method.vectors(),
                      static_cast<int>(in_scratch),
                      workspace.matrix<T>(outside, teams),
                      workspace.matrix<T>(method.small(), teams),
                      workspace.matrix<T>(copied, teams),
                      reinterpret_cast<Index*>(workspace.zeroed_counters(2))};
  const Spare spare{Plain::threads - threads, static_cast<std::size_t>((room - in_scratch * n) * element)};
  launch<Kernel, typename Kernel::Scratch>("gabbro::sparse::batched", context, teams, kernel, spare);
}

template <class T>
void check_systems(const char* routine, const BatchedSystems<T>& systems) {
  const Pattern& a = systems.pattern;
  const Argument values("values", systems.values), b("B", systems.b), x("X", systems.x);
  check_square(routine, a);
  check_fits(routine, "rows", a.rows + Plain::threads, sizeof(int));
  require(values.cols == a.size, routine, values, " but must have a column for each of the ", a.size,
          " entries of A");
  require(b.rows == values.rows && b.cols == a.rows, routine, b, " but must be ", values.rows, " x ", a.rows,
          ": a row for each system");
  check_alike(routine, b, x);
  check_entries(routine, Argument("outcomes", systems.outcomes), b.rows);
  check_data(routine, values), check_data(routine, b), check_data(routine, x);
  check_overlap(
      routine,
      {{"values", systems.values}, {"B", systems.b}, {"X", systems.x}, {"outcomes", systems.outcomes}});
}

}  // namespace

template <class Space, class T>
void solve_batch(const char* routine, const ContextFor<Space>& context, sparse::Method method,
                 const BatchedSystems<T>& systems, const sparse::Options& options) {
  check_options(routine, options);
  require(!options.scale && !options.monitor, routine,
          "a batch takes no options.scale and no options.monitor");
  check_systems(routine, systems);
  if (systems.b.rows == 0) return;
  if (method == sparse::Method::Cg) return launch_method(context, systems, options, TeamCg<T>());
  if (method == sparse::Method::Bicgstab) return launch_method(context, systems, options, TeamBicgstab<T>());
  const auto width = min<Index>(min(options.restart, options.max_iterations), systems.pattern.rows);
  launch_method(context, systems, options, TeamGmres<T>{static_cast<int>(width)});
}

template void solve_batch(const char*, const Context&, sparse::Method, const BatchedSystems<Scalar>&,
                          const sparse::Options&);

}  // namespace gabbro::detail
