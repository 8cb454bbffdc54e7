// A pivot search needs every row, so the teams of a panel wait for each other in a cooperative launch.
//
// A thread holds a row of the panel in registers. For each column, every team publishes its best pivot
// candidate and that candidate's row, and reads the winner's. A panel with more rows than one team to a
// multiprocessor can hold (33,792 on an H100) is factored in memory.
#include <dense/lu/panel.hpp>
#include <kernels/factor.hpp>
#include <kernels/labelled.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct LuPanel {
  PivotedLu<T> lu;
  Matrix<T> a;
  int origin;

  GABBRO_KERNEL void note_swap(int k, Index row) const {
    lu.pivots(origin + k, 0) = origin + static_cast<int>(row) + 1;
  }
  GABBRO_KERNEL void note_zero(int k) const { Info{lu.info, origin}.fail_at(k); }
  /// A column takes at most three exchanges between the teams.
  GABBRO_KERNEL unsigned last_epoch() const { return 3U * origin; }
};

/// A row to each thread, in its registers. As in kernels/labelled.hpp, rows stay put and trade labels. Each
/// step shifts the row by one place as it updates it, so that all steps are the same code.
template <class T>
struct PanelInRegisters : LuPanel<T> {
  using LuPanel<T>::a;
  static constexpr int threads = Tuning::panel_threads, width = PivotedLu<T>::width, team_bits = 10;
  struct Scratch {
    alignas(16) T pivot_rows[width][width];  ///< each from its pivot on
    int pivot_labels[width];
    PivotCandidate candidates[32];
  };

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    const auto cols = static_cast<int>(a.cols);
    const int rank = member.team_rank();
    int label = member.league_rank() * threads + rank;
    if (label >= a.rows) label = -1;
    T row[width], multipliers[width];
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) row[j] = label >= 0 && j < cols ? a(label, j) : T(0);

    T l(0);
    GABBRO_KEEP_LOOP
    for (int k = 0; k < cols; ++k) {
      const unsigned mark = ~(static_cast<unsigned>(label) << team_bits | member.league_rank());
      const PivotCandidate own = label >= k ? PivotCandidate::of(pivot_size(row[0]), mark) : PivotCandidate();
      const PivotCandidate best = best_of_team<threads>(member, own, scratch.candidates);
      if (rank == 0 && member.league_size() > 1)
        this->lu.candidates.publish(member.league_rank(), best, this->last_epoch() + k + 1);

      // The rest of the last step, while the candidates travel.
      if (k > 0) {
        const T* const u = scratch.pivot_rows[k - 1];
        GABBRO_UNROLL
        for (int j = 2; j < width; ++j) multiply_subtract(row[j - 1] = row[j], l, u[j]);
      }
      share_pivot_row(member, scratch, label >= k && best.mark == mark, label, row, k);

      const T* const u = scratch.pivot_rows[k];
      const int p = scratch.pivot_labels[k];
      label = label == p ? k : label == k ? p : label;
      const T pivot = u[0];
      l = is_ordinary(pivot) ? row[0] * invert(pivot) : safe_divisor(pivot == T(0) ? T(1) : pivot)(row[0]);
      multiply_subtract(row[0] = row[1], l, u[1]);
      multipliers[k] = l;
    }
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      if (j < min(label, cols)) a(label, j) = multipliers[j];
    }
    if (member.league_rank() > 0) return;
    for (int e = rank; e < width * cols; e += threads) {
      const int i = e % width, j = e / width;
      if (i <= j) a(i, j) = scratch.pivot_rows[i][j - i];
    }
    if (rank >= 32) return;
    if (rank < cols) this->note_swap(rank, scratch.pivot_labels[rank]);
    const int failed =
        first_failure<32>(rank, rank < cols && scratch.pivot_rows[rank][0] == T(0) ? rank + 1 : 0);
    if (rank == 0 && failed > 0) this->note_zero(failed - 1);
  }

 private:
  /// Each team publishes its own best row before it knows whose is the best of all. Ends with a barrier.
  GABBRO_KERNEL void share_pivot_row(const backend::CooperativeMember& member, Scratch& scratch, bool is_best,
                                     int label, const T (&row)[width], int k) const {
    const unsigned epoch = this->last_epoch() + k + 1;
    T* const u = scratch.pivot_rows[k];
    const int rank = member.team_rank();
    if (is_best) {
      GABBRO_UNROLL
      for (int j = 0; j < width; ++j) u[j] = row[j];
      scratch.pivot_labels[k] = label;
    }
    backend::barrier(member);
    if (member.league_size() == 1) return;
    if (rank < 32) {
      if (rank < width) this->lu.rows.publish(member.league_rank() * width + rank, u[rank], epoch);
      const unsigned place = ~best_of_teams(member, this->lu.candidates, epoch).mark;
      if (rank < width) u[rank] = this->lu.rows.await(place % (1 << team_bits) * width + rank, epoch);
      if (rank == 0) scratch.pivot_labels[k] = static_cast<int>(place >> team_bits);
    }
    backend::barrier(member);
  }
};

/// Crout's order, where the panel lies: for the host, and for more rows than a device has registers for.
template <class T>
struct PanelInMemory : LuPanel<T> {
  using LuPanel<T>::a;
  static constexpr int threads = Tuning::grid_threads;
  using Scratch = typename Grid<threads>::Scratch;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    Grid<threads> grid(member, scratch, this->lu.candidates, this->last_epoch());
    for (int k = 0; k < a.cols; ++k) {
      const auto column = a.block(0, k, a.rows, 1);
      const Index p = grid.update_and_search(
                              column, k, [&](Index i) { return column(i, 0); }, a.first_cols(k).as_input(),
                              column.first_rows(k).as_input())
                          .row;
      grid.each(0, a.cols, [&](Index j) {
        const T x = a(p, j);
        a(p, j) = a(k, j), a(k, j) = x;
      });
      grid.barrier();
      const auto divide = Divisor<T>::of_pivot(a(k, k));
      grid.each(k + 1, a.rows, [&](Index i) { a(i, k) = divide(a(i, k)); });
      grid.each(k + 1, a.cols, [&](Index j) {
        for (int s = 0; s < k; ++s) multiply_subtract(a(k, j), a(k, s), a(s, j));
      });
      grid.once([&] {
        this->note_swap(k, p);
        if (a(k, k) == T(0)) this->note_zero(k);
      });
      grid.barrier();
    }
  }
};

/// A group of lanes takes a few columns. Lane k moves the two rows of swap k, and then solves for row k.
template <class T, int Lanes = 32>
struct SwapAndSolve {
  static constexpr int threads = 128, resident = 1, each = 2, columns = threads / Lanes * each;
  static constexpr int width = PivotedLu<T>::width;
  Matrix<T> a;  ///< from the panel's first row down
  Matrix<int> pivots;
  int origin, steps;
  Index panel;  ///< its first column

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int lane = member.team_rank() % Lanes;
    const int pivot = lane < steps ? pivots(origin + lane, 0) - 1 - origin : lane;
    T l[width];
    GABBRO_UNROLL
    for (int k = 0; k < width; ++k) l[k] = k < lane && lane < steps ? a(lane, panel + k) : T(0);

    int from[2] = {lane, pivot};
    GABBRO_UNROLL
    for (int k = width - 1; k >= 0; --k) {
      const int row = backend::from_lane<Lanes>(pivot, k);
      for (int& i : from) i = i == k ? row : i == row ? k : i;
    }

    T top[each] = {}, below[each] = {};
    const auto for_each = [&](const auto& f) {
      GABBRO_UNROLL
      for (int e = 0; e < each; ++e) {
        const Index j =
            static_cast<Index>(member.league_rank()) * columns + member.team_rank() / Lanes * each + e;
        f(e, j < panel ? j : j + steps);
      }
    };
    for_each([&](int e, Index j) {
      if (lane < steps && j < a.cols) top[e] = a(from[0], j), below[e] = a(from[1], j);
    });
    backend::group_barrier(member);
    GABBRO_UNROLL
    for (int k = 0; k < width - 1; ++k) {
      for_each([&](int e, Index j) {
        const T solved = backend::from_lane<Lanes>(top[e], k);
        if (lane > k && j > panel) multiply_subtract(top[e], l[k], solved);
      });
    }
    for_each([&](int e, Index j) {
      if (lane < steps && j < a.cols) a(lane, j) = top[e];
      if (lane < steps && j < a.cols && pivot >= steps) a(pivot, j) = below[e];
    });
  }
};

}  // namespace

template <class T>
void factor_panel(const Context& context, const PivotedLu<T>& lu, Index first, Index last) {
  const LuPanel<T> panel{lu, lu.a.block(first, first, lu.a.rows, last - first), static_cast<int>(first)};
  if constexpr (Tuning::has_register_panels) {
    const Index teams = ceil_div(panel.a.rows, PanelInRegisters<T>::threads);
    if (teams <= min(Tuning::max_cooperative_teams(context.exec), 1 << PanelInRegisters<T>::team_bits))
      return backend::launch_cooperative("gabbro::lu::panel", context.exec, static_cast<int>(teams),
                                         PanelInRegisters<T>{panel});
  }
  backend::launch_cooperative("gabbro::lu::tall_panel", context.exec,
                              Grid<Tuning::grid_threads>::teams_for(context, panel.a.rows),
                              PanelInMemory<T>{panel});
}

template <class T>
void swap_and_solve(const Context& context, const PivotedLu<T>& lu, Index first, Index last, Index begin,
                    Index end) {
  const auto a = lu.a.block(first, begin, lu.a.rows, end - begin);
  if constexpr (Tuning::has_register_panels) {
    using Kernel = SwapAndSolve<T>;
    launch<Kernel, void>(
        "gabbro::lu::swap_and_solve", context, ceil_div(a.cols - (last - first), Kernel::columns),
        Kernel{a, lu.pivots, static_cast<int>(first), static_cast<int>(last - first), first - begin});
  }
}

template void factor_panel(const Context&, const PivotedLu<Scalar>&, Index, Index);
template void swap_and_solve(const Context&, const PivotedLu<Scalar>&, Index, Index, Index, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
