// A launch with a group of lanes for each row of a sparse matrix.
#pragma once

#include <sparse/arrays.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The power of two of lanes that takes so many items at once, up to the most that a group can have.
inline int lanes_for(double items) {
  int lanes = 1;
  while (lanes < Tuning::summing_lanes && lanes < items) lanes *= 2;
  return lanes;
}

/// A thread's part in its group. All the threads of a launch get one, so that they can exchange and meet.
struct Lane {
  Index item;
  bool has_item;
  int rank, count;  ///< in the group, and of its lanes
  int leader;       ///< the rank in the team of the group's first lane

  /// The largest among the groups that meet at backend::lane_barrier, for the length of a loop around that.
  GABBRO_KERNEL Index longest(Index length) const {
    return backend::largest_among<32>(static_cast<unsigned>(length), (leader + rank) % 32);
  }

  /// Over the group, for each of its lanes.
  template <class T>
  GABBRO_KERNEL T sum(T own) const {
    if constexpr (Tuning::summing_lanes > 1) {
      for (int distance = 1; distance < count; distance *= 2)
        own += backend::from_lane<32>(own, (leader + rank) % 32 ^ distance);
    }
    return own;
  }

  GABBRO_KERNEL static Lane of(const Member& member, int lanes, Index item, bool has_item) {
    const int count = Plain::threads == 1 ? 1 : lanes, rank = member.team_rank() & (count - 1);
    return {item, has_item, rank, count, member.team_rank() - rank};
  }
};

template <class Work>
struct EachGroup {
  Index items;
  int lanes;
  Work work;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<typename Work::Scratch>(member);
    const int per_team = Plain::per_team / lanes;
    for (int thread = member.team_rank(); thread < Plain::per_team; thread += Plain::threads) {
      const Index item = Index{member.league_rank()} * per_team + thread / lanes;
      work(Lane::of(member, lanes, item, item < items), scratch);
    }
  }
};

/// Queues work(Lane, Work::Scratch&).
template <class Work>
void for_each_group(const char* label, const Context& context, Index items, int lanes, const Work& work) {
  launch<Plain, typename Work::Scratch>(label, context, ceil_div(items * lanes, Plain::per_team),
                                        EachGroup<Work>{items, lanes, work});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
