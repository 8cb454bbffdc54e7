// How the teams of a launch share the entries of vectors, or the rows of a product.
//
// walk(member, team, column, f) calls f(c, row, ...) for the team's rows of the vectors column + c, where
// 0 <= c < width.
#pragma once

#include <algorithm>
#include <sparse/formats/row_groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Each team takes a run of `count` items, with `lanes` threads to an item. The split depends only on those
/// two numbers, and so do the bits of a sum over the items.
struct Split {
  static constexpr int threads = Plain::threads, resident = 4;
  static constexpr int max_teams = Tuning::max_sparse_teams;

  Index count, per_team;

  static Split of(Index count, int lanes = 1) {
    const int per_pass = threads / lanes;
    const Index passes = ceil_div(count, per_pass);
    return {count, per_pass * max(Tuning::sparse_passes(passes), ceil_div(passes, max_teams))};
  }
  Index teams() const { return max<Index>((count + per_team - 1) / per_team, 1); }

  GABBRO_KERNEL Index first(int team) const { return team * per_team; }
  GABBRO_KERNEL Index end(int team) const { return min(first(team) + per_team, count); }
};

/// The teams of a walk over `Width` vectors at once, which needs more registers.
template <int Width>
struct WalkShape {
  static constexpr int threads = Split::threads, resident = Width == 1 ? Split::resident : 2;
};

struct EntryWalk {
  static constexpr int width = 1;

  Split split;

  template <class F>
  GABBRO_KERNEL void operator()(const Member& member, int team, int /*column*/, const F& f) const {
    const Index end = split.end(team);
    for (Index i = split.first(team) + member.team_rank(); i < end; i += Split::threads) f(0, i);
  }
};

/// Adds a lane's share of row i of A X to the first x.cols of `sums`. A may be in a lower precision.
template <class Int, int Width, class T, class Stored>
GABBRO_KERNEL void add_share_of_row(const Sparse<const Stored>& a, const Matrix<const T>& x, Index i,
                                    int lane, int lanes, T (&sums)[Width]) {
  // The entries that a thread asks for before it waits for any.
  constexpr int depth = ceil_div(Tuning::spmv_depth<T>, Width == 1 ? 1 : 2);
  const auto* const columns = static_cast<const Int*>(a.columns.data);
  const Pattern::Row row = a.row(i);
  const Index step = a.height * lanes;
  GABBRO_KEEP_LOOP
  for (Index k = row.first + lane; k < row.end; k += depth * step) {
    Int j[depth];
    Stored entries[depth];
    GABBRO_UNROLL
    for (int e = 0; e < depth; ++e) {
      const bool is_inside = k + e * step < row.end;
      j[e] = is_inside ? columns[k + e * step] : -1;
      entries[e] = is_inside ? a.values[k + e * step] : Stored(0);
    }
    GABBRO_UNROLL
    for (int c = 0; c < Width; ++c) {
      T factors[depth];
      GABBRO_UNROLL
      for (int e = 0; e < depth; ++e) factors[e] = j[e] >= 0 && (c == 0 || c < x.cols) ? x(j[e], c) : T(0);
      GABBRO_UNROLL
      for (int e = 0; e < depth; ++e)
        multiply_add(sums[c], j[e] >= 0 ? rounded_to<T>(entries[e]) : T(0), factors[e]);
    }
  }
}

/// Calls f(c, i, that entry of A X). Without a matrix, X is that product already.
template <class T, int Width = 1, class Stored = T>
struct ProductWalk {
  static constexpr int width = Width;

  Sparse<const Stored> a;
  bool has_matrix;
  Matrix<const T> x;
  int lanes;
  Split split;

  static ProductWalk of(const Sparse<const Stored>& a, const Matrix<const T>& x) {
    int lanes = 1;
    while (a.height == 1 && lanes < Tuning::summing_lanes && a.size > Index{8} * lanes * a.rows) lanes *= 2;
    return {a, true, x, lanes, Split::of(a.rows, lanes)};
  }
  static ProductWalk done(const Matrix<const T>& product) {
    return {{}, false, product, 1, Split::of(product.rows)};
  }

  template <class F>
  GABBRO_KERNEL void operator()(const Member& member, int team, int column, const F& f) const {
    const Matrix<const T> own = x.from(0, column);
    const int per_pass = Split::threads / lanes, group = member.team_rank() / lanes;
    const Index end = split.end(team);
    for (Index first = split.first(team); first < end; first += per_pass) {
      const Index i = first + group;
      const Lane lane = Lane::of(member, lanes, i, i < end);
      T sums[Width] = {};
      if (lane.has_item && Width == 1 && !has_matrix) {
        sums[0] = own(i, 0);
      } else if (lane.has_item) {
        a.columns.is_wide ? add_share_of_row<Index>(a, own, i, lane.rank, lane.count, sums)
                          : add_share_of_row<int>(a, own, i, lane.rank, lane.count, sums);
      }
      GABBRO_UNROLL
      for (int c = 0; c < Width; ++c) sums[c] = lane.sum(sums[c]);
      GABBRO_UNROLL
      for (int c = 0; c < Width; ++c) {
        if (lane.has_item && lane.rank == 0 && (c == 0 || c < own.cols)) f(c, i, sums[c]);
      }
    }
  }
};

template <class Walk, class Store>
struct EachProduct {
  Walk walk;
  Store store;

  GABBRO_KERNEL void operator()(const Member& member) const { walk(member, member.league_rank(), 0, store); }
};

/// Queues store(j, i, entry (i, j) of A X), in one pass over A, for an X of up to max_columns columns.
template <class T, class Stored, class Store>
void for_each_product(const char* label, const Context& context, const Sparse<const Stored>& a,
                      const Matrix<const T>& x, const Store& store) {
  const auto run = [&](const auto& walk) {
    using Walk = std::decay_t<decltype(walk)>;
    launch<WalkShape<Walk::width>, void>(label, context, walk.split.teams(),
                                         EachProduct<Walk, Store>{walk, store});
  };
  x.cols == 1 ? run(ProductWalk<T, 1, Stored>::of(a, x)) : run(ProductWalk<T, max_columns, Stored>::of(a, x));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
