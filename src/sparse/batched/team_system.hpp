// One small sparse system as a team works on it. The sweeps are those of krylov/, with barriers for launches.
#pragma once

#include <sparse/krylov/sweep.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T, class State>
struct TeamScratch {
  static constexpr int max_sums = 4;

  State scalars;
  Several<T, max_sums> sums[max_lane_groups];
  T result;
  Index system;
  T vectors[Tuning::krylov_scratch_bytes / sizeof(T)];
};

/// The vectors of a team. The first ones are in its scratch, and those that do not fit in its workspace.
template <class T>
struct TeamVectors {
  T *scratch, *workspace;
  Index n;
  int in_scratch;

  GABBRO_KERNEL T* operator[](Index k) const {
    return k < in_scratch ? scratch + k * n : workspace + (k - in_scratch) * n;
  }
};

/// A thread has the same entries of each vector in every sweep. So only what a product reads needs a barrier.
template <class T, class State>
struct TeamSystem {
  using R = Real<T>;

  const Member& member;
  TeamScratch<T, State>& scratch;
  Sparse<const T> a;
  TeamVectors<T> vectors;
  T *r, *d;
  T* inverse_diagonal;
  int max_steps;

  GABBRO_KERNEL const State& scalars() const { return scratch.scalars; }
  GABBRO_KERNEL bool continues() const {
    return scalars().phase == Scalars::Running && scalars().steps < max_steps;
  }

  /// Calls f(i) for the thread's entries.
  template <class F>
  GABBRO_KERNEL void each(const F& f) const {
    for (int i = member.team_rank(); i < a.rows; i += member.team_size()) f(i);
  }

  /// Entry i of A x.
  GABBRO_KERNEL T product(const T* x, int i) const {
    const Matrix<const T> column{x, a.rows, 1, 1, 0};
    T sum[1] = {};
    a.columns.is_wide ? add_share_of_row<Index>(a, column, i, 0, 1, sum)
                      : add_share_of_row<int>(a, column, i, 0, 1, sum);
    return sum[0];
  }

  /// body(i, Sum&) for each entry, and then(State&, Sum) on one thread. It is a barrier.
  template <class Sum, class Body, class Then>
  GABBRO_KERNEL void sweep(const Body& body, const Then& then) const {
    static_assert(sizeof(Sum) <= sizeof(scratch.sums[0]));
    Sum sum{};
    each([&](int i) { body(i, sum); });
    sum = sum_in_team(member, reinterpret_cast<Sum*>(scratch.sums), sum);
    if (member.team_rank() == 0) then(scratch.scalars, sum);
    backend::barrier(member);
  }

  /// The 2-norm of the magnitudes size(i), for every thread. It does not overflow or underflow on the way.
  template <class Size>
  GABBRO_KERNEL R norm(const Size& size) const {
    T& result = scratch.result;
    sweep<Greatest<R>>([&](int i, Greatest<R>& so_far) { so_far = so_far + Greatest<R>{size(i)}; },
                       [&](State& /*s*/, const Greatest<R>& all) { result = all.size; });
    const R unit = real_part(result);
    if (!(unit > 0 && is_finite(unit))) return unit;
    sweep<R>([&](int i, R& sum) { sum += squared(size(i) / unit); },
             [&](State& /*s*/, R sum) { result = unit * std::sqrt(sum); });
    return real_part(result);
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
