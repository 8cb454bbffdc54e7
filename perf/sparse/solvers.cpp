// Whole sparse solves. The residual of a trial is the true one over the tolerance, and infinite if that is
// missed.
#include "stencils.hpp"

namespace gabbro::tester::for_solvers {
namespace {

template <class T>
sparse::Options to_tolerance() {
  sparse::Options options;
  options.rtol = sizeof(Real<T>) == 8 ? 1e-8 : 1e-4, options.max_iterations = 100000;
  return options;
}

template <class T>
double excess(const Csr<T>& a, const T* x, const T* b) {
  const double share = relative_residual(a, x, b) / to_tolerance<T>().rtol.value_or(0);
  return share <= 1.1 ? share : HUGE_VAL;
}

template <class T>
struct PoissonProblem {
  Trial<T>& trial;
  Csr<T> a;
  SparseVector<T> b = random_vector<T>(a.numRows()), x{"x", b.size()};

  PoissonProblem(Trial<T>& given, int dimensions)
      : trial(given),
        a(matrix_of<T>(given.exec, {static_cast<int>(given.size.n), dimensions}, Poisson{dimensions})) {
    trial.describe({{"n", trial.size.n}, {"rows", a.numRows()}}, a.nnz());
  }

  template <class M>
  sparse::Report solve(const M& m) const {
    Kokkos::deep_copy(trial.exec, x, T(0));
    return sparse::cg(trial.exec, a, b, x, to_tolerance<T>(), m);
  }
  double check() const { return excess(a, x.data(), b.data()); }
};

template <class T>
void run_amg(Trial<T>& trial, int dimensions) {
  const PoissonProblem<T> problem(trial, dimensions);
  sparse::Report report;
  sparse::AmgSummary summary;
  trial.time(
      [&] {
        const auto m = sparse::amg(trial.exec, problem.a);
        report = problem.solve(m), summary = m.summary();
      },
      [&] { return problem.check(); });
  trial.row.figures = {{"steps", report.iterations},
                       {"levels", static_cast<double>(summary.levels.size())},
                       {"complexity", summary.operator_complexity},
                       {"setup", report.setup_seconds}};

  if constexpr (vendor::has_hypre && std::is_same_v<T, double>) {
    if (trial.options.hypre) {
      double best = HUGE_VAL;
      for (const int aggressive_levels : {0, 1}) {
        const double time = trial.checked_time("hypre", Operand<T>::Copy::Host, [&] {
          return vendor::boomer_amg(for_vendor(problem.a), problem.b.data(), 1e-8, aggressive_levels);
        });
        best = std::fmin(best, time);
        if (aggressive_levels == 0) trial.row.peers.emplace_back("hypre_defaults", time);
      }
      trial.row.peers.emplace_back("hypre", std::isfinite(best) ? best : std::nan(""));
    }
  }
  if (!trial.options.jacobi) return;
  // It takes hundreds of steps, so one run is enough.
  const double time =
      trial.seconds([] {}, [&] { report = problem.solve(sparse::jacobi(trial.exec, problem.a)); });
  trial.row.peers.emplace_back("jacobi", report.converged() ? time : std::nan(""));
}

template <class T>
void run_update(Trial<T>& trial, int dimensions) {
  const PoissonProblem<T> problem(trial, dimensions);
  // The hierarchy starts from other values, so the check fails unless the update has replaced them.
  auto m = sparse::amg(trial.exec, sparse::add(trial.exec, -3, problem.a, 0, problem.a));
  trial.time([&] { m.update(trial.exec, problem.a); },
             [&] { return problem.solve(m).iterations <= 25 ? problem.check() : HUGE_VAL; });
  const double first = trial.median_time([&] { m = sparse::Multigrid<T>({}); },
                                         [&] { m = sparse::amg(trial.exec, problem.a); });
  trial.row.peers.emplace_back("first", first);
}

template <class T>
void run_columns(Trial<T>& trial, const Csr<T>& a) {
  using Columns = Kokkos::View<T**, Kokkos::LayoutLeft, Exec::memory_space>;
  const Index n = a.numRows(), count = trial.options.nrhs.value_or(8);
  const auto entries = random_vector<T>(n * count);
  const Columns b(entries.data(), n, count), x("X", n, count);
  const auto zero = [&] { Kokkos::deep_copy(trial.exec, x, T(0)); };
  trial.describe({{"n", trial.size.n}, {"rows", n}, {"nrhs", count}}, a.nnz());
  trial.restore_vectors = zero;
  trial.time([&] { static_cast<void>(sparse::cg(trial.exec, a, b, x, to_tolerance<T>())); },
             [&] {
               double worst = 0;
               for (Index j = 0; j < count; ++j)
                 worst = std::max(worst, excess(a, x.data() + j * n, b.data() + j * n));
               return worst;
             });
  trial.time_peer("separate", [&] {
    for (Index j = 0; j < count; ++j) {
      static_cast<void>(sparse::cg(trial.exec, a, Kokkos::subview(b, Kokkos::ALL, j),
                                   Kokkos::subview(x, Kokkos::ALL, j), to_tolerance<T>()));
    }
  });
}

/// A step in time of convection and diffusion, with another wind and another length of step on each grid.
struct Transport {
  Index order;

  KOKKOS_FUNCTION double operator()(Index i, Index j) const {
    const Index grid = i / order;
    const double wind = 0.05 * static_cast<double>(grid % 11);
    return i == j ? 6.1 + 0.1 * static_cast<double>(grid % 7) : j < i ? -1 - wind : -1 + wind;
  }
};

template <class T>
void run_batch(Trial<T>& trial) {
  using Rows = Kokkos::View<T**, Kokkos::LayoutRight, Exec::memory_space>;
  if (trial.options.batch_is_bytes)
    throw UsageError("bicgstab_batched takes a number of systems for --batch");
  const Star one{static_cast<int>(trial.size.n), 3};
  const Index count = trial.options.batch, n = one.order();
  const auto pattern = matrix_of<T>(trial.exec, one, Transport{n});
  const auto all = matrix_of<T>(trial.exec, {one.side, 3, count}, Transport{n});
  const SparseVector<T> b = random_vector<T>(n * count), x("x", n * count);
  const Kokkos::View<sparse::Outcome*, Exec::memory_space> outcomes("outcomes", count);
  trial.describe({{"n", one.side}, {"rows", n}, {"batch", count}}, all.nnz());
  trial.restore_vectors = [&] { Kokkos::deep_copy(trial.exec, x, T(0)); };
  trial.time(
      [&] {
        sparse::batched::bicgstab(trial.exec, pattern, Rows(all.values.data(), count, pattern.nnz()),
                                  Rows(b.data(), count, n), Rows(x.data(), count, n), outcomes,
                                  to_tolerance<T>());
      },
      [&] { return excess(all, x.data(), b.data()); });

  const auto m = sparse::jacobi(trial.exec, all);
  int steps = 0;
  trial.time_peer("block_diagonal",
                  [&] { steps = sparse::bicgstab(trial.exec, all, b, x, to_tolerance<T>(), m).iterations; });
  const auto ended = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), outcomes);
  double mean = 0;
  for (Index s = 0; s < count; ++s) mean += ended(s).iterations / static_cast<double>(count);
  trial.row.figures = {{"steps", mean}, {"block_diagonal_steps", steps}};
}

template <class T>
void run_star_columns(Trial<T>& trial, int dimensions) {
  run_columns(trial,
              matrix_of<T>(trial.exec, {static_cast<int>(trial.size.n), dimensions}, Poisson{dimensions}));
}

constexpr auto grid = Routine::Shape::Grid;
const bool added =
    add_routine("amg", "Set-up and CG with multigrid, to 1e-8, on the 5-point Laplacian of an n x n grid",
                grid, [](auto& trial) { run_amg(trial, 2); }) &&
    add_routine("amg3d", "The same with 7 points, on n x n x n", grid,
                [](auto& trial) { run_amg(trial, 3); }) &&
    add_routine("amg_update", "Multigrid's set-up with new values, on n x n", grid,
                [](auto& trial) { run_update(trial, 2); }) &&
    add_routine("amg3d_update", "The same on n x n x n", grid, [](auto& trial) { run_update(trial, 3); }) &&
    add_routine("cg_columns", "CG to 1e-8 for --nrhs (8) right-hand sides at once, on n x n", grid,
                [](auto& trial) { run_star_columns(trial, 2); }) &&
    add_routine("cg3d_columns", "The same on n x n x n", grid,
                [](auto& trial) { run_star_columns(trial, 3); }) &&
    add_routine("bicgstab_batched", "BiCGSTAB to 1e-8 for --batch systems, each on n x n x n", grid,
                [](auto& trial) { run_batch(trial); });

}  // namespace
}  // namespace gabbro::tester::for_solvers
