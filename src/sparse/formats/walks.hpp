// How the teams of a launch share the entries of a vector, or the rows of a product.
#pragma once

#include <algorithm>
#include <sparse/arrays.hpp>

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

  GABBRO_KERNEL Index first(const Member& member) const { return member.league_rank() * per_team; }
  GABBRO_KERNEL Index end(const Member& member) const { return min(first(member) + per_team, count); }
};

/// Calls f(i).
struct EntryWalk {
  Split split;

  template <class F>
  GABBRO_KERNEL void operator()(const Member& member, const F& f) const {
    const Index end = split.end(member);
    for (Index i = split.first(member) + member.team_rank(); i < end; i += Split::threads) f(i);
  }
};

/// Calls f(i, entry i of A x). Without a matrix, x is that product already.
template <class T>
struct ProductWalk {
  /// The entries that a thread asks for before it waits for any.
  static constexpr int depth = Tuning::spmv_depth<T>;

  Sparse<const T> a;
  bool has_matrix;
  const T* x;
  Index stride;
  int lanes;
  Split split;

  static ProductWalk of(const Sparse<const T>& a, const T* x, Index stride = 1) {
    int lanes = 1;
    while (a.height == 1 && lanes < Tuning::summing_lanes && a.size > Index{8} * lanes * a.rows) lanes *= 2;
    return {a, true, x, stride, lanes, Split::of(a.rows, lanes)};
  }
  static ProductWalk done(const T* product, Index rows) {
    return {{}, false, product, 1, 1, Split::of(rows)};
  }

  template <class Int>
  GABBRO_KERNEL T share_of_row(Index i, int lane) const {
    const auto* const columns = static_cast<const Int*>(a.columns.data);
    const Pattern::Row row = a.row(i);
    const Index step = a.height * lanes;
    T sum(0);
    GABBRO_KEEP_LOOP
    for (Index k = row.first + lane; k < row.end; k += depth * step) {
      Int j[depth];
      T entries[depth], factors[depth];
      GABBRO_UNROLL
      for (int e = 0; e < depth; ++e) {
        const bool is_inside = k + e * step < row.end;
        j[e] = is_inside ? columns[k + e * step] : -1;
        entries[e] = is_inside ? a.values[k + e * step] : T(0);
      }
      GABBRO_UNROLL
      for (int e = 0; e < depth; ++e) factors[e] = j[e] >= 0 ? x[j[e] * stride] : T(0);
      GABBRO_UNROLL
      for (int e = 0; e < depth; ++e) multiply_add(sum, j[e] >= 0 ? entries[e] : T(0), factors[e]);
    }
    return sum;
  }

  template <class F>
  GABBRO_KERNEL void operator()(const Member& member, const F& f) const {
    const int rank = member.team_rank(), lane = rank & (lanes - 1), per_pass = Split::threads / lanes;
    const Index end = split.end(member), own = rank / lanes;
    for (Index first = split.first(member); first < end; first += per_pass) {
      const Index i = first + own;
      T sum(0);
      if (i < end)
        sum = !has_matrix         ? x[i]
              : a.columns.is_wide ? share_of_row<Index>(i, lane)
                                  : share_of_row<int>(i, lane);
      if constexpr (Tuning::summing_lanes > 1) {
        for (int distance = 1; distance < lanes; distance *= 2)
          sum += backend::from_lane<32>(sum, rank % 32 ^ distance);
      }
      if (i < end && lane == 0) f(i, sum);
    }
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
