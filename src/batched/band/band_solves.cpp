// Solves with the factors of band matrices, a launch for each sweep. If the band is narrow, a group of lanes
// takes a few of its columns at a time to scratch, with the rows of B that they reach.
#include <batched/band/solvers.hpp>
#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

using small::BandSweep;

/// What a group or a team solves: some columns of one B.
template <class T>
struct SweptColumns {
  BandBatch<const T> all;
  Batch<T> b;
  BandSweep sweep;
  bool is_folded;
  int columns;
  Index blocks = ceil_div(b.first.cols, columns);

  struct Task {
    Matrix<const T> factors;
    Matrix<const int> ipiv;
    small::Sides<T> sides;
  };

  KOKKOS_FUNCTION Index count() const { return b.count * blocks; }

  GABBRO_KERNEL Task operator[](Index id) const {
    if (id >= count()) return {};
    const Index e = id / blocks, matrix = matrix_for(all.ab, e);
    const auto factors = all[matrix];
    const auto sides = b[e].block(0, (id - e * blocks) * columns, b.first.rows, columns);
    return {factors, all.pivots(matrix), {sides.first_rows(factors.rows), is_folded, sweep.is_reversed}};
  }
};

template <class T>
struct SweepInWindows {
  static constexpr int steps = 16;
  SweptColumns<T> tasks;
  int width = tasks.sweep.width, rows = width + steps;
  /// The pivots, the columns of the band, and the rows of B.
  Grouping<T> grouping{steps + Index{steps} * (width + 1) + Index{rows | 1} * tasks.columns,
                       max(width, tasks.columns)};

  GABBRO_KERNEL void operator()(const Member& member) const {
    const LaneGroup group(member, grouping.lanes);
    const auto task = tasks[grouping.problem_of(member, group)];
    const BandSweep sweep = tasks.sweep;
    const auto l = sweep.triangle(task.factors);
    T* const memory = grouping.memory_of(member, group);
    auto* const pivots = reinterpret_cast<int*>(memory);
    const Matrix<T> band{memory + steps, rows, steps, 1, width, l.conjugated};
    const Matrix<T> x{band.data + steps * (width + 1), rows, tasks.columns, 1, rows | 1};
    const bool by_columns = task.sides.b.by_columns() || tasks.columns == 1;
    const int n = small::rows(l), blocks = ceil_div(group.team_maximum(n), steps);

    GABBRO_KEEP_LOOP
    for (int turn = 0; turn < blocks; ++turn) {
      const int base = (sweep.is_backward ? blocks - 1 - turn : turn) * steps;
      const auto for_each_side = [&](const auto& f) {
        for_each_in(group, 0, by_columns ? rows : tasks.columns, 0, by_columns ? tasks.columns : rows,
                    tasks.columns == 1 || !by_columns ? 32 : steps, [&](int p, int q) {
                      const int i = by_columns ? p : q, j = by_columns ? q : p;
                      f(x.address(i, j), &task.sides(base + i, j), base + i < n && j < task.sides.b.cols);
                    });
      };
      for_each_in(group, sweep.is_unit ? 1 : 0, width + 1, 0, steps, 8, [&](int below, int j) {
        backend::copy_async<1>(band.address(j + below, j), l.address(base + j + below, base + j),
                               base + j + below < n);
      });
      group.each(0, sweep.pivots ? steps : 0, [&](int k) {
        backend::copy_async<1>(pivots + k, task.ipiv.address(base + k, 0), base + k < n);
      });
      for_each_side([](T* near, const T* far, bool exists) { backend::copy_async<1>(near, far, exists); });
      finish_copies(group);
      sweep.on_columns<SharedLoops>(group, band.as_input(), steps, {{pivots, steps, 1, 1, steps}, base}, x,
                                    tasks.columns);
      for_each_side([](const T* near, T* far, bool exists) {
        if (exists) *backend::as_global(far) = *near;
      });
      group.barrier();
    }
  }
};

/// A team to each column, where it lies.
template <class T>
struct SweepInPlace {
  static constexpr int threads = SmallTuning::substituting_threads, resident = 1;
  SweptColumns<T> tasks;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto task = tasks[member.league_rank()];
    tasks.sweep.in_place(Team<Member>(member), task.factors, task.ipiv, task.sides);
  }
};

/// A team to each B.
template <class T>
struct ScreenPivots {
  static constexpr int threads = GroupTeam::threads, resident = 1;
  BandShape shape;
  Batch<const int> ipiv;
  Batch<T> b;
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index e = member.league_rank();
    if (b.skips(e)) return;
    const auto rows = ipiv[matrix_for(ipiv, e)];
    const auto sides = b[e];
    const int n = small::rows(sides);
    if (backend::team_find(member, n, [&](int k) { return !shape.is_pivot(rows(k, 0), k, n); }) == n) return;
    fill_with_nan(sides, member.team_rank(), threads);
    if (infos.data != nullptr && member.team_rank() == 0) infos(e, 0) = wrong_pivots;
  }
};

}  // namespace

template <class T>
void solve_with_bands(const Context& context, Op op, const BandBatch<const T>& a, const Batch<T>& b,
                      bool is_folded) {
  if (b.empty()) return;
  for (const bool is_second : {false, true}) {
    auto sweep = a.is_hermitian ? BandSweep::of_cholesky(a.shape, is_second)
                                : BandSweep::of_lu(a.shape, op, is_second);
    sweep.width = static_cast<int>(min<Index>(sweep.width, b.first.rows - 1));
    const SweepInWindows<T> kernel{
        {a, b, sweep, is_folded, static_cast<int>(min<Index>(b.first.cols, SmallTuning::lanes))}};
    if (SmallTuning::prefers_windows(a.ab.is_interleaved()) && kernel.grouping.fits()) {
      kernel.grouping.launch_for("gabbro::band::solve", context, kernel.tasks.count(), kernel);
    } else {
      launch<SweepInPlace<T>, void>("gabbro::band::solve", context, b.count * b.first.cols,
                                    SweepInPlace<T>{{a, b, sweep, is_folded, 1}});
    }
  }
}

template <class T>
void screen_pivots(const Context& context, const BandShape& shape, const Batch<const int>& ipiv,
                   const Batch<T>& b, const Infos& infos) {
  launch<ScreenPivots<T>, void>("gabbro::band::pivots", context, b.count,
                                ScreenPivots<T>{shape, ipiv, b, infos.value_or(Matrix<int>())});
}

template void solve_with_bands(const Context&, Op, const BandBatch<const Scalar>&, const Batch<Scalar>&,
                               bool);
template void screen_pivots(const Context&, const BandShape&, const Batch<const int>&, const Batch<Scalar>&,
                            const Infos&);

}  // namespace gabbro::detail::GABBRO_BACKEND
