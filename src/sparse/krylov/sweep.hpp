// The kernel that the iterative solvers are made of: one pass over some vectors, a sum along the way, and
// then the few scalar operations that follow from it.
//
// Up to max_columns right-hand sides go through it together, each with its own scalars. A vector holds the
// entries of one after those of another, so the code of a method is the same for any number.
#pragma once

#include <sparse/formats/walks.hpp>
#include <sparse/krylov/scalars.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline constexpr int max_lane_groups = ceil_div(Split::threads, 32);

/// The sum over a team, for its first thread. It is a barrier.
template <class Sum>
GABBRO_KERNEL Sum sum_in_team(const Member& member, [[maybe_unused]] Sum* scratch, Sum sum) {
  if constexpr (max_lane_groups > 1) {
    const int rank = member.team_rank();
    sum = sum_among<32>(sum, rank % 32);
    if (rank % 32 == 0) scratch[rank / 32] = sum;
    backend::barrier(member);
    for (int group = 1; rank == 0 && group < member.team_size() / 32; ++group) sum = sum + scratch[group];
  }
  return sum;
}

/// Where the scalars of the right-hand sides are.
struct States {
  static constexpr int bytes_each = 1024;

  char* memory;
  int count;

  template <class State>
  KOKKOS_FORCEINLINE_FUNCTION State& of(int column) const {
    static_assert(sizeof(State) <= bytes_each);
    return *reinterpret_cast<State*>(memory + Index{column} * bytes_each);
  }
};

/// Each team leaves its sum, and the last one to finish adds them up in a fixed order. So no team waits.
template <class State, class Sum, class Walk, class Body, class Then>
struct SweepKernel {
  static constexpr bool has_sum = !std::is_same_v<Sum, Nothing>;
  static constexpr int width = Walk::width;
  using Sums = Several<Sum, width>;
  struct Scratch {
    Sums sums[max_lane_groups];
    int is_last;
  };

  States states;
  Sums* partial_sums;
  int* finished;  ///< the teams that have, for each column; zero between launches
  int teams;      ///< for each `width` columns
  Walk walk;
  Body body;
  Then then;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int column = member.league_rank() / teams, team = member.league_rank() - column * teams;
    State scalars[width];
    bool runs[width], any_runs = false;
    GABBRO_UNROLL
    for (int c = 0; c < width; ++c) {
      scalars[c] = states.of<State>(min(column + c, states.count - 1));
      any_runs |= runs[c] = column + c < states.count && scalars[c].phase == Scalars::Running;
    }
    if (!any_runs) return;
    Sums sums{};
    walk(member, team, column, [&](int c, Index row, const auto&... product) {
      const State& own = scalars[c];
      [[maybe_unused]] const auto times_factor = [&](const auto& x) {
        return x * static_cast<Real<std::decay_t<decltype(x)>>>(own.factor);
      };
      if (width > 1 && !runs[c]) return;
      if constexpr (has_sum) {
        body(own, own.first + row, times_factor(product)..., sums[c]);
      } else {
        body(own, own.first + row, times_factor(product)...);
      }
    });
    if constexpr (!std::is_same_v<Then, Nothing>) conclude(member, team, column, sums);
  }

  GABBRO_KERNEL void conclude(const Member& member, int team, int column, Sums sums) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank();
    Sums* const partials = partial_sums + Index{column} * teams;
    if constexpr (has_sum) {
      sums = sum_in_team(member, scratch.sums, sums);
    } else {
      backend::barrier(member);
    }
    if (rank == 0) {
      if constexpr (has_sum) partials[team] = sums;
      backend::fence();
      scratch.is_last = Kokkos::atomic_fetch_add(finished + column, 1) == teams - 1;
      if (scratch.is_last) backend::fence();
    }
    backend::barrier(member);
    if (!scratch.is_last) return;

    if constexpr (has_sum) {
      sums = Sums{};
      for (int other = rank; other < teams; other += Split::threads) sums = sums + partials[other];
      sums = sum_in_team(member, scratch.sums, sums);
    }
    if (rank != 0) return;
    finished[column] = 0;
    scratch.sums[0] = sums;  // where a loop can index them
    GABBRO_KEEP_LOOP
    for (int c = 0; c < min(width, states.count - column); ++c) {
      auto& own = states.of<State>(column + c);
      if (own.phase != Scalars::Running) continue;
      if constexpr (has_sum) {
        then(own, scratch.sums[0][c]);
      } else {
        then(own);
      }
    }
  }
};

template <class State, class Then>
struct Once {
  States states;
  Then then;

  GABBRO_KERNEL void operator()(Index column) const {
    auto& own = states.of<State>(static_cast<int>(column));
    if (own.phase == Scalars::Running) then(own);
  }
};

/// Queues sweeps. A State is a Scalars, with what a method adds.
template <class T>
class Sweeps {
 public:
  static constexpr int max_sums = 8;

  /// The entries of a right-hand side start `ld` after those of the one before.
  Sweeps(Workspace& workspace, const std::vector<Goal>& goals, Index ld);

  const Context& context;

  /// body(const State&, i[, entry i of the walk's product][, Sum&]) for each entry, and then(State&[, Sum]).
  template <class State, class Sum, class Walk, class Body, class Then>
  void run(const Walk& walk, const Body& body, const Then& then) const {
    static_assert(sizeof(Sum) <= max_sums * sizeof(T));
    using Kernel = SweepKernel<State, Sum, Walk, Body, Then>;
    const auto teams = static_cast<int>(walk.split.teams());
    launch<WalkShape<Walk::width>, typename Kernel::Scratch>(
        "gabbro::sparse::sweep", context, Index{teams} * ceil_div(states_.count, Walk::width),
        Kernel{states_, reinterpret_cast<typename Kernel::Sums*>(partial_sums_), finished_, teams, walk, body,
               then});
  }

  /// Only then(State&).
  template <class State, class Then>
  void once(const Then& then) const {
    for_each("gabbro::sparse::once", context, states_.count, Once<State, Then>{states_, then});
  }

  /// Waits for the scalars of each right-hand side.
  std::vector<Scalars> look() const;

 private:
  States states_{};
  int* finished_;
  T* partial_sums_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
