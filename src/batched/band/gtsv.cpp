// Tridiagonal systems, factored and solved in one kernel.
//
// The way down stores only the row at which each tile starts. The way up eliminates in each tile again, and
// then substitutes. That moves fewer bytes than storing U and reading it back, and the matrix can stay as it
// is.
#include <batched/band/tiles.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct EliminateAndSolve {
  using Team = SystemTeam<T>;
  struct Scratch {
    typename Team::template Tile<T> l, d, u, b;
  };
  struct Row {
    T d, u, b;
  };

  SystemOrder order;
  Elimination how;
  DiagonalBatches<T> a;
  Batch<T> b;
  Matrix<int> infos;
  Matrix<T> checkpoints;  ///< For each system, a Row for each tile but the first.

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& t = scratch_of<Scratch>(member);
    Team team(member, order);
    const int rank = team.lanes.rank;
    typename Team::template Own<int> n{}, info{};
    team.start(a.d, [&](int s, const auto& one) {
      n[s] = one.n;
      t.l.point(s, a.dl[one.matrix], one.n - 1), t.d.point(s, a.d[one.matrix], one.n),
          t.u.point(s, a.du[one.matrix], one.n - 1);
      Team::point_at_column(t.b, s, b, one);
    });

    const auto load = [&](int begin) {
      t.l.load(rank, order.a_is_across, begin), t.d.load(rank, order.a_is_across, begin, T(1));
      t.u.load(rank, order.a_is_across, begin), t.b.load(rank, order.b_is_across, begin);
    };
    const auto row = [&](int s, int k) { return Row{t.d(s, k), t.u(s, k), t.b(s, k)}; };
    const auto set_row = [&](int s, int k, const Row& x) {
      t.d(s, k) = x.d, t.u(s, k) = x.u, t.b(s, k) = x.b;
    };
    const auto checkpoint = [&](int s, int begin, int part) -> T& {
      return checkpoints(team.id(s), begin / tile_rows * 3 - 3 + part);
    };
    const bool pivots = how.pivots;
    const auto eliminate = [&](int begin) {
      team.template steps<false>(begin, [&](int s, int k) {
        T multiplier = t.l(s, k);
        const bool swaps = small::eliminate_row(pivots, multiplier, t.d(s, k), t.u(s, k), t.l(s, k),
                                                t.d(s, k + 1), t.u(s, k + 1));
        small::lower_step(multiplier, swaps, t.b(s, k), t.b(s, k + 1));
        info[s] = first_zero(info[s], t.d(s, k), begin + k, n[s]);
      });
    };

    // `given` is a tile's first row as it was given, which the tile above needs after it has been
    // overwritten.
    typename Team::template Own<Row> given{}, reached{};
    team.tiles(false, [&](int begin) {
      team.lanes.barrier();
      load(begin);
      team.own([&](int s) {
        t.d.load_halo(s, begin, 1, T(1)), t.u.load_halo(s, begin, 1), t.b.load_halo(s, begin, 1);
      });
      finish_copies(team.lanes);
      team.own([&](int s) {
        given[s] = row(s, 0);
        if (begin == 0 || n[s] == 0) return;
        set_row(s, 0, reached[s]);
        checkpoint(s, begin, 0) = reached[s].d, checkpoint(s, begin, 1) = reached[s].u,
                             checkpoint(s, begin, 2) = reached[s].b;
      });
      eliminate(begin);
      team.own([&](int s) { reached[s] = row(s, tile_rows); });
    });

    typename Team::template Own<T> x1{}, x2{};
    team.own([&](int s) {
      const auto one = team.system(a.d, s);
      if (one.exists && one.column == 0 && one.matrix == one.batch) infos(one.matrix, 0) = info[s];
      if (info[s] != 0) t.b.forget(s);
    });
    team.tiles(true, [&](int begin) {
      if (begin + tile_rows < team.n) {
        team.lanes.barrier();
        load(begin);
        team.own([&](int s) {
          if (begin > 0 && n[s] > 0)
            reached[s] = {checkpoint(s, begin, 0), checkpoint(s, begin, 1), checkpoint(s, begin, 2)};
        });
        finish_copies(team.lanes);
        team.own([&](int s) {
          set_row(s, tile_rows, given[s]), given[s] = row(s, 0);
          if (begin > 0) set_row(s, 0, reached[s]);
        });
        eliminate(begin);
      }
      team.template steps<true>(begin, [&](int s, int k) {
        small::upper_step(t.d(s, k), t.u(s, k), t.l(s, k), t.b(s, k), x1[s], x2[s]);
        x2[s] = x1[s], x1[s] = t.b(s, k);
      });
      team.lanes.barrier();
      t.b.store(rank, order.b_is_across, begin);
      if (!how.stores_u) return;
      t.l.store(rank, order.a_is_across, begin), t.d.store(rank, order.a_is_across, begin),
          t.u.store(rank, order.a_is_across, begin);
    });
  }
};

Index checkpoints_of(Index n) { return 3 * (max<Index>(n - 1, 0) / tile_rows); }

}  // namespace

template <class T>
Index eliminate_and_solve_workspace(Index n, const Batch<T>& b) {
  return matrix_bytes<T>(b.count * max<Index>(b.first.cols, 1), checkpoints_of(n));
}

template <class T>
void eliminate_and_solve(const Context& context, Elimination how, const DiagonalBatches<T>& a,
                         const Batch<T>& b, const Matrix<int>& infos) {
  const SystemOrder order(a.d, b);
  Workspace workspace(context);
  const auto checkpoints = workspace.matrix<T>(order.systems(), checkpoints_of(a.d.first.rows));
  SystemTeam<T>::launch_for("gabbro::gtsv", context,
                            EliminateAndSolve<T>{order, how, a, b, infos, checkpoints});
}

template Index eliminate_and_solve_workspace(Index, const Batch<Scalar>&);
template void eliminate_and_solve(const Context&, Elimination, const DiagonalBatches<Scalar>&,
                                  const Batch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
