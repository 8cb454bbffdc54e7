// Work that is shared among a group of lanes, which on the host is one thread.
#pragma once

#include <eig.hpp>
#include <kernels/grid_reduction.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline constexpr int group_size = EigTuning::lanes;

template <class T>
GABBRO_KERNEL T group_sum(const T& own, int lane) {
  return sum_across<1, group_size>(own, lane);
}

/// What another lane of the group holds.
template <class T>
GABBRO_KERNEL T of_lane(const T& own, [[maybe_unused]] int lane) {
  if constexpr (group_size > 1) {
    return backend::from_lane<group_size>(own, lane);
  } else {
    return own;
  }
}

/// Count sums over 32 lanes at once, of which a lane gets number lane % Count. Each exchange halves the
/// terms that a lane still holds, so this takes about Count exchanges in place of 5 Count.
template <int Count, int Distance = Count / 2, class T>
GABBRO_KERNEL T scattered_sum(T* terms, int lane) {
  if constexpr (Distance == 0) {
    return sum_across<Count, 32>(terms[0], lane);
  } else {
    const bool is_second = (lane & Distance) != 0;
    GABBRO_UNROLL
    for (int e = 0; e < Distance; ++e) {
      const T first = terms[e], second = terms[e + Distance];
      terms[e] = choose(is_second, second, first) +
                 backend::from_lane<32>(choose(is_second, first, second), lane ^ Distance);
    }
    return scattered_sum<Count, Distance / 2>(terms, lane);
  }
}

/// A launch with a group of lanes for each of `count` items. The kernel calls for_each_group_item.
struct Groups {
  static constexpr int threads = EigTuning::threads, resident = 3, per_team = 8;
};
template <class Kernel>
void launch_groups(const char* label, const Context& context, Index count, const Kernel& kernel) {
  launch<Groups, void, Kokkos::Dynamic>(label, context, ceil_div(count, Groups::per_team), kernel);
}
/// Calls f(item, lane).
template <class F>
GABBRO_KERNEL void for_each_group_item(const Member& member, int count, const F& f) {
  const int first = member.league_rank() * Groups::per_team;
  for (int i = first + member.team_rank() / group_size; i < min(first + Groups::per_team, count);
       i += Groups::threads / group_size)
    f(i, member.team_rank() % group_size);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
