// Tridiagonal systems, factored and solved in one kernel.
//
// The way down stores only the row at which each tile starts. The way up eliminates in each tile again, and
// then substitutes. That moves fewer bytes than storing U and reading it back, and the matrix can stay as it
// is.
#include <batched/band/tiles.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T, bool Pivots>
struct EliminateAndSolve {
  using Team = SystemTeam<T>;
  template <class U>
  using Own = typename Team::template Own<U>;
  struct Scratch {
    typename Team::template Tile<T> l, d, u, b;
  };
  /// A row of each system, from the diagonal on.
  struct Rows {
    Own<T> d, u, b;

    GABBRO_KERNEL void read(Scratch& t, int s, int k) {
      d[s] = t.d(s, k), u[s] = t.u(s, k), b[s] = t.b(s, k);
    }
    GABBRO_KERNEL void write(Scratch& t, int s, int k) {
      t.d(s, k) = d[s], t.u(s, k) = u[s], t.b(s, k) = b[s];
    }
  };

  SystemOrder order;
  bool stores_u;
  DiagonalBatches<T> a;
  Batch<T> b;
  Matrix<int> infos;
  Matrix<T> checkpoints;  ///< For each system, the row that reaches each tile but the first and the last.

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& t = scratch_of<Scratch>(member);
    Team team(member, order);
    Own<int> n{}, info{}, is_plain{};
    Own<int*> report{};
    team.start(a.d, [&](int s, const auto& one) {
      n[s] = one.n, report[s] = one.exists && one.column == 0 && one.matrix == one.batch
                                    ? infos.address(one.matrix, 0)
                                    : nullptr;
      t.l.point(s, a.dl.uniform(one.matrix), one.n - 1), t.d.point(s, a.d.uniform(one.matrix), one.n),
          t.u.point(s, a.du.uniform(one.matrix), one.n - 1);
      Team::point_at_column(t.b, s, b, one);
    });

    // `reached` is what elimination has left of the next row. `below` is the first row of the tile below as
    // it was given, since that tile has been overwritten by the time that it is needed.
    Rows reached{}, below{};
    const auto load = [&](const TilePlace& at) {
      team.lanes.barrier();
      t.l.load(at, order.a_is_across), t.d.load(at, order.a_is_across), t.u.load(at, order.a_is_across),
          t.b.load(at, order.b_is_across);
    };
    const auto with_checkpoint = [&](int s, const TilePlace& at, const auto& f) {
      if (at.begin == 0 || at.begin >= n[s]) return;
      const auto row = checkpoints.from(team.id(s), at.begin / tile_rows * 3 - 3);
      f(reached.d[s], row(0, 0)), f(reached.u[s], row(0, 1)), f(reached.b[s], row(0, 2));
    };
    const auto eliminate = [&](const TilePlace& at, bool keeps) {
      team.template steps<false>(at, [&](int s, int k) {
        T l = t.l(s, k), d = reached.d[s], u = reached.u[s], fill, y = reached.b[s];
        reached.read(t, s, k + 1);
        const bool swaps = small::eliminate_row(Pivots, l, d, u, fill, reached.d[s], reached.u[s]);
        small::lower_step(l, swaps, y, reached.b[s]);
        info[s] = first_zero(info[s], d, at.begin + k, n[s]);
        if (!keeps) return;
        t.b(s, k) = y, t.d(s, k) = d = small::either(at.begin + k < n[s], d, T(1));
        if (Pivots) t.u(s, k) = u, t.l(s, k) = fill;
        if (backend::is_gpu) is_plain[s] &= is_ordinary(d);
      });
    };
    const auto is_last = [&](const TilePlace& at) { return at.begin + tile_rows >= team.n; };

    team.tiles(false, 1, [&](const TilePlace& at) {
      if (is_last(at)) return;
      load(at);
      team.own([&](int s) { t.d.load_halo(s, at, 1), t.u.load_halo(s, at, 1), t.b.load_halo(s, at, 1); });
      team.own([&](int s) { with_checkpoint(s, at, [](const T& x, T& kept) { kept = x; }); });
      finish_copies(team.lanes);
      if (at.begin == 0) team.own([&](int s) { reached.read(t, s, 0); });
      eliminate(at, false);
    });

    Own<T> x1{}, x2{};
    team.tiles(true, 1, [&](const TilePlace& at) {
      load(at);
      if (!is_last(at))
        team.own([&](int s) { with_checkpoint(s, at, [](T& x, const T& kept) { x = kept; }); });
      finish_copies(team.lanes);
      team.own([&](int s) {
        if (at.begin == 0 || at.begin >= n[s]) reached.read(t, s, 0);
        below.write(t, s, tile_rows), below.read(t, s, 0), is_plain[s] = 1;
      });
      eliminate(at, true);
      substitute(team, t, at, backend::is_gpu && is_plain[0] != 0, x1, x2);
      team.own([&](int s) { info[s] != 0 ? t.b.forget(s) : void(); });
      team.lanes.barrier();
      t.b.store(at, order.b_is_across);
      if (Pivots && stores_u)
        t.l.store(at, order.a_is_across), t.d.store(at, order.a_is_across), t.u.store(at, order.a_is_across);
    });
    team.own([&](int s) { report[s] != nullptr ? void(*report[s] = info[s]) : void(); });
  }

 private:
  /// x1 and x2 are the two unknowns below. Where no pivot is near overflow or underflow, a GPU multiplies by
  /// their reciprocals, which need not wait for the unknowns as a division would.
  GABBRO_KERNEL static void substitute(const Team& team, Scratch& t, const TilePlace& at,
                                       bool has_ordinary_pivots, Own<T>& x1, Own<T>& x2) {
    const auto with = [&](const auto& divide) {
      team.template steps<true>(at, [&](int s, int k) {
        const T rest = t.b(s, k), fill = t.l(s, k), next = x1[s];
        const T x = divide((Pivots ? rest - fill * x2[s] : rest) - t.u(s, k) * next, T(t.d(s, k)));
        x2[s] = next, x1[s] = x, t.b(s, k) = x;
      });
    };
    if (!has_ordinary_pivots) return with([](const T& x, const T& d) { return small::quotient(x, d); });
    with([](const T& x, const T& d) {
      return x * (is_complex<T> ? conjugate_if(true, d) * backend::reciprocal(denominator(d))
                                : T(backend::reciprocal(real_part(d))));
    });
  }
};

Index checkpoints_of(Index n) { return 3 * max<Index>(ceil_div(n, tile_rows) - 2, 0); }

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
  const char* label = "gabbro::gtsv";
  how.pivots ? SystemTeam<T>::launch_for(
                   label, context, EliminateAndSolve<T, true>{order, how.stores_u, a, b, infos, checkpoints})
             : SystemTeam<T>::launch_for(label, context,
                                         EliminateAndSolve<T, false>{order, false, a, b, infos, checkpoints});
}

template Index eliminate_and_solve_workspace(Index, const Batch<Scalar>&);
template void eliminate_and_solve(const Context&, Elimination, const DiagonalBatches<Scalar>&,
                                  const Batch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
