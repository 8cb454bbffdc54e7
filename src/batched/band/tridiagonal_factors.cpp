// The factorizations of tridiagonal matrices, and the solves with them, as passes of tiles through scratch.
// The rows that a tile's last steps change reach the next tile by way of memory.
#include <batched/band/tiles.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct FactorGeneral {
  using Team = SystemTeam<T>;
  struct Scratch {
    typename Team::template Tile<T> l, d, u, fill;
    typename Team::template Tile<int> ipiv;
  };
  SystemOrder order;
  bool pivots;
  DiagonalBatches<T> a;
  Batch<int> ipiv;
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& t = scratch_of<Scratch>(member);
    Team team(member, order);
    const bool across = order.a_is_across;
    typename Team::template Own<int> n{}, info{};
    team.start(a.d, [&](int s, const auto& one) {
      n[s] = one.n;
      t.l.point(s, a.dl.uniform(one.matrix), one.n - 1), t.d.point(s, a.d.uniform(one.matrix), one.n),
          t.u.point(s, a.du.uniform(one.matrix), one.n - 1);
      t.fill.point(s, a.du2.uniform(one.matrix), one.n - 2), t.ipiv.point(s, ipiv.uniform(one.matrix), one.n);
    });
    team.tiles(false, 1, [&](const TilePlace& at) {
      t.l.load(at, across), t.d.load(at, across), t.u.load(at, across);
      team.own([&](int s) { t.d.load_halo(s, at, 1), t.u.load_halo(s, at, 1); });
      finish_copies(team.lanes);
      team.template steps<false>(at, [&](int s, int k) {
        const bool swaps = small::eliminate_row(pivots, t.l(s, k), t.d(s, k), t.u(s, k), t.fill(s, k),
                                                t.d(s, k + 1), t.u(s, k + 1));
        t.ipiv(s, k) = at.begin + k + (swaps ? 2 : 1),
                  info[s] = first_zero(info[s], t.d(s, k), at.begin + k, n[s]);
      });
      team.own([&](int s) { t.d.store_halo(s, at, 1), t.u.store_halo(s, at, 1); });
      team.lanes.barrier();
      t.l.store(at, across), t.d.store(at, across), t.u.store(at, across);
      t.fill.store(at, across);
      t.ipiv.store(at, across);
      team.lanes.barrier();
    });
    team.own([&](int s) {
      if (team.system(a.d, s).exists) infos(team.id(s), 0) = info[s];
    });
  }
};

template <class T>
struct FactorDefinite {
  using Team = SystemTeam<T>;
  struct Scratch {
    typename Team::template Tile<T> e;
    typename Team::template Tile<Real<T>> d;
  };
  SystemOrder order;
  Batch<Real<T>> d;
  Batch<T> e;
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& t = scratch_of<Scratch>(member);
    Team team(member, order);
    const bool across = order.a_is_across;
    typename Team::template Own<int> n{}, info{};
    team.start(d, [&](int s, const auto& one) {
      n[s] = one.n, t.d.point(s, d.uniform(one.matrix), one.n),
      t.e.point(s, e.uniform(one.matrix), one.n - 1);
    });
    team.tiles(false, 1, [&](const TilePlace& at) {
      t.d.load(at, across), t.e.load(at, across);
      team.own([&](int s) { t.d.load_halo(s, at, 1); });
      finish_copies(team.lanes);
      team.template steps<false>(at, [&](int s, int k) {
        small::definite_step(at.begin + k, t.d(s, k), t.e(s, k), t.d(s, k + 1), info[s]);
      });
      team.own([&](int s) { t.d.store_halo(s, at, 1); });
      team.lanes.barrier();
      t.d.store(at, across), t.e.store(at, across);
      team.lanes.barrier();
    });
    team.own([&](int s) {
      if (team.system(d, s).exists) infos(team.id(s), 0) = info[s] <= n[s] ? info[s] : 0;
    });
  }
};

/// One pass over B. load(place) brings the tiles of the factors that step(s, k, first row) needs.
template <bool IsBackward, class Team, class Tile, class Diagonal, class Load, class Step>
GABBRO_KERNEL void pass(const Team& team, Tile& b, bool across, Diagonal& d, const Load& load,
                        const Step& step) {
  team.tiles(IsBackward, 2, [&](const TilePlace& at) {
    load(at), b.load(at, across);
    team.own([&](int s) { b.load_halo(s, at, 2); });
    finish_copies(team.lanes);
    team.own([&](int s) { d.pad_with_ones(s, at); });
    team.template steps<IsBackward>(at, [&](int s, int k) { step(s, k, at.begin); });
    team.own([&](int s) { b.store_halo(s, at, 2); });
    team.lanes.barrier();
    b.store(at, across);
    team.lanes.barrier();
  });
}

template <class T>
struct SolveGeneral {
  using Team = SystemTeam<T>;
  struct Scratch {
    typename Team::template Tile<T> l, d, u, fill, b;
    typename Team::template Tile<int> ipiv;
  };
  SystemOrder order;
  Op op;
  DiagonalBatches<const T> a;
  Batch<const int> ipiv;
  Batch<T> b;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& t = scratch_of<Scratch>(member);
    Team team(member, order);
    const bool across = order.a_is_across;
    team.start(a.d, [&](int s, const auto& one) {
      t.l.point(s, a.dl.uniform(one.matrix), one.n - 1), t.d.point(s, a.d.uniform(one.matrix), one.n),
          t.u.point(s, a.du.uniform(one.matrix), one.n - 1);
      t.fill.point(s, a.du2.uniform(one.matrix), one.n - 2),
          t.ipiv.point(s, ipiv.uniform(one.matrix), one.n - 1);
      Team::point_at_column(t.b, s, b, one);
    });
    const auto load_l = [&](const TilePlace& at) { t.l.load(at, across), t.ipiv.load(at, across); };
    const auto load_u = [&](const TilePlace& at) {
      t.d.load(at, across), t.u.load(at, across), t.fill.load(at, across);
    };
    const auto swaps = [&](int s, int k, int begin) { return t.ipiv(s, k) > begin + k + 1; };
    const auto turned = [&](const T& x) { return conjugate_if(op == Op::ConjTrans, x); };
    if (op == Op::NoTrans) {
      pass<false>(team, t.b, order.b_is_across, t.d, load_l, [&](int s, int k, int begin) {
        small::lower_step(t.l(s, k), swaps(s, k, begin), t.b(s, k), t.b(s, k + 1));
      });
      pass<true>(team, t.b, order.b_is_across, t.d, load_u, [&](int s, int k, int /*begin*/) {
        small::upper_step(t.d(s, k), t.u(s, k), t.fill(s, k), t.b(s, k), t.b(s, k + 1), t.b(s, k + 2));
      });
    } else {
      pass<false>(team, t.b, order.b_is_across, t.d, load_u, [&](int s, int k, int /*begin*/) {
        small::transposed_upper_step(turned(t.d(s, k)), turned(t.u(s, k)), turned(t.fill(s, k)), t.b(s, k),
                                     t.b(s, k + 1), t.b(s, k + 2));
      });
      pass<true>(team, t.b, order.b_is_across, t.d, load_l, [&](int s, int k, int begin) {
        small::transposed_lower_step(turned(t.l(s, k)), swaps(s, k, begin), t.b(s, k), t.b(s, k + 1));
      });
    }
  }
};

template <class T>
struct SolveDefinite {
  using Team = SystemTeam<T>;
  struct Scratch {
    typename Team::template Tile<T> e, b;
    typename Team::template Tile<Real<T>> d;
  };
  SystemOrder order;
  Batch<const Real<T>> d;
  Batch<const T> e;
  Batch<T> b;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& t = scratch_of<Scratch>(member);
    Team team(member, order);
    team.start(d, [&](int s, const auto& one) {
      t.d.point(s, d.uniform(one.matrix), one.n), t.e.point(s, e.uniform(one.matrix), one.n - 1),
          Team::point_at_column(t.b, s, b, one);
    });
    const auto load_l = [&](const TilePlace& at) { t.e.load(at, order.a_is_across); };
    const auto load_both = [&](const TilePlace& at) { load_l(at), t.d.load(at, order.a_is_across); };
    const auto l = [&](int s, int k) { return conjugate_if(e.first.conjugated, t.e(s, k)); };
    pass<false>(team, t.b, order.b_is_across, t.d, load_l, [&](int s, int k, int /*begin*/) {
      small::lower_step(l(s, k), false, t.b(s, k), t.b(s, k + 1));
    });
    pass<true>(team, t.b, order.b_is_across, t.d, load_both, [&](int s, int k, int /*begin*/) {
      small::definite_upper_step(t.d(s, k), l(s, k), t.b(s, k), t.b(s, k + 1));
    });
  }
};

}  // namespace

template <class T>
void tridiagonal_lu(const Context& context, bool pivots, const DiagonalBatches<T>& a, const Batch<int>& ipiv,
                    const Matrix<int>& infos) {
  SystemTeam<T>::launch_for("gabbro::gttrf", context, FactorGeneral<T>{{a.d, a.d}, pivots, a, ipiv, infos});
}

template <class T>
void tridiagonal_ldl(const Context& context, const Batch<Real<T>>& d, const Batch<T>& e,
                     const Matrix<int>& infos) {
  SystemTeam<T>::launch_for("gabbro::pttrf", context, FactorDefinite<T>{{d, d}, d, e, infos});
}

template <class T>
void solve_with_lu(const Context& context, Op op, const DiagonalBatches<const T>& a,
                   const Batch<const int>& ipiv, const Batch<T>& b) {
  if (b.empty()) return;
  if (op == Op::NoTrans && suits_whole_columns(a.d.count, b)) return solve_whole_columns(context, a, ipiv, b);
  SystemTeam<T>::launch_for("gabbro::gttrs", context, SolveGeneral<T>{{a.d, b}, op, a, ipiv, b});
}

template <class T>
void solve_with_ldl(const Context& context, const Batch<const Real<T>>& d, const Batch<const T>& e,
                    const Batch<T>& b) {
  if (b.empty()) return;
  if (suits_whole_columns(d.count, b)) return solve_whole_columns(context, d, e, b);
  SystemTeam<T>::launch_for("gabbro::pttrs", context, SolveDefinite<T>{{d, b}, d, e, b});
}

template void tridiagonal_lu(const Context&, bool, const DiagonalBatches<Scalar>&, const Batch<int>&,
                             const Matrix<int>&);
template void tridiagonal_ldl(const Context&, const Batch<Real<Scalar>>&, const Batch<Scalar>&,
                              const Matrix<int>&);
template void solve_with_lu(const Context&, Op, const DiagonalBatches<const Scalar>&, const Batch<const int>&,
                            const Batch<Scalar>&);
template void solve_with_ldl(const Context&, const Batch<const Real<Scalar>>&, const Batch<const Scalar>&,
                             const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
