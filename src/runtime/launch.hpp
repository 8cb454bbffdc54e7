// Launching a team kernel, and sharing a loop among its threads.
#pragma once

#include <climits>
#include <runtime/context.hpp>
#include <string>

namespace gabbro::detail::GABBRO_BACKEND {

using backend::Member;

inline constexpr int scratch_alignment = 64;

/// What a launch does without, of the most that its kernel can use.
struct Spare {
  int threads = 0;
  std::size_t scratch = 0;  ///< the bytes at its end
};

/// Queues `teams` teams of Shape::threads threads, each with a Scratch (or void). Teams that differ in
/// their amount of work want the Kokkos::Dynamic schedule.
template <class Shape, class Scratch, class Schedule = Kokkos::Static, class Kernel>
void launch(const char* label, const Context& context, Index teams, const Kernel& kernel, Spare spare = {}) {
  if (teams == 0) return;
  if (teams >= INT_MAX)
    throw Error(std::string(label) + ": " + std::to_string(teams) + " teams are more than Kokkos can launch");
  constexpr std::size_t bytes =
      sizeof(std::conditional_t<std::is_void_v<Scratch>, char, Scratch>) + scratch_alignment;
  static_assert(std::is_void_v<Scratch> || backend::suits<Shape>(bytes),
                "this shape does not suit the hardware");
  const std::size_t scratch = std::is_void_v<Scratch> ? 0 : bytes - spare.scratch;
  // A light-weight kernel travels as a launch argument. Others go through a buffer that all instances share.
  using Policy = Kokkos::TeamPolicy<Exec, backend::Bounds<Shape, bytes>, Kokkos::Schedule<Schedule>,
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  const auto policy_for = [&](int league) {
    Policy policy(context.exec, league, Shape::threads - spare.threads);
    policy.set_chunk_size(1);
    if (scratch > 0) policy.set_scratch_size(backend::scratch_level, Kokkos::PerTeam(scratch));
    return policy;
  };
  backend::run_teams(label, static_cast<int>(teams), scratch, policy_for, kernel);
}

/// The team's Scratch, or as much of it as the launch gave. Call it once.
template <class Scratch>
GABBRO_KERNEL Scratch& scratch_of(const Member& member) {
  return *backend::as_scratch(static_cast<Scratch*>(backend::team_scratch(member, scratch_alignment)));
}

/// A launch with a thread for each of `count` items. The kernel calls for_each_item.
struct Plain {
  static constexpr int threads = Tuning::plain_threads, resident = 1, per_team = threads == 1 ? 256 : threads;
};
template <class Kernel>
void launch_plain(const char* label, const Context& context, Index count, const Kernel& kernel) {
  launch<Plain, void>(label, context, ceil_div(count, Plain::per_team), kernel);
}
template <class F>
GABBRO_KERNEL void for_each_item(const Member& member, Index count, const F& f) {
  const Index first = static_cast<Index>(member.league_rank()) * Plain::per_team;
  for (Index i = first + member.team_rank(); i < min(first + Plain::per_team, count); i += Plain::threads)
    f(i);
}

/// Calls f(i) for begin <= i < end, a call to a thread. A GPU team must have enough threads for that.
template <int Threads, class F>
GABBRO_KERNEL void for_each_index([[maybe_unused]] int rank, int begin, int end, const F f) {
  if constexpr (Threads == 1) {
    for (int i = begin; i < end; ++i) f(i);
  } else if (begin + rank < end) {
    f(begin + rank);
  }
}

/// Calls f(i, j, address of a(i, j)) for each i < rows <= Rows and j < cols <= Cols, and on a GPU for the
/// rest of Rows x Cols too: testing in f is cheaper than branching around it. The calls are shared among
/// the team so that neighbours follow each other in memory.
template <int Threads, int Rows, int Cols, class T, class F>
GABBRO_KERNEL void for_each_address([[maybe_unused]] int rank, const Matrix<T> a, [[maybe_unused]] int rows,
                                    [[maybe_unused]] int cols, const F& f) {
  if constexpr (Threads == 1) {
    for (int j = 0; a.by_columns() && j < cols; ++j) {
      T* address = a.address(0, j);
      for (int i = 0; i < rows; ++i, address += a.row_stride) f(i, j, address);
    }
    for (int i = 0; !a.by_columns() && i < rows; ++i) {
      T* address = a.address(i, 0);
      for (int j = 0; j < cols; ++j, address += a.col_stride) f(i, j, address);
    }
  } else {
    static_assert(Threads % Rows == 0 && Threads % Cols == 0 && Rows * Cols % Threads == 0);
    const auto walk = [&](int i, int j, int down, int across) {
      T* address = a.address(i, j);
      const Index stride = down * a.row_stride + across * a.col_stride;
      GABBRO_UNROLL
      for (int step = 0; step < Rows * Cols / Threads; ++step, address += stride)
        f(i + step * down, j + step * across, address);
    };
    const auto place = static_cast<unsigned>(rank);
    if (a.by_columns()) {
      walk(place % Rows, place / Rows, 0, Threads / Rows);
    } else {
      walk(place / Cols, place % Cols, Threads / Cols, 0);
    }
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
