// A team of 32 threads that is divided into groups of lanes, each with a small problem in its own part of the
// scratch. A group has the loops of gabbro/detail/loops.hpp. On the host it is the team's one thread.
//
// All groups of a team must reach the same barriers and sums, so loops that hold any go by the largest
// problem.
#pragma once

#include <gabbro/detail/loops.hpp>
#include <runtime/launch.hpp>
#include <small.hpp>

#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#define GABBRO_INDEPENDENT _Pragma("GCC ivdep")
#else
#define GABBRO_INDEPENDENT
#endif

namespace gabbro::detail::GABBRO_BACKEND {

/// The host's group.
struct OneLane : Solo<0> {
  static constexpr int rank = 0, size = 1, number = 0;

  OneLane() = default;
  GABBRO_KERNEL OneLane(const Member& /*member*/, int /*lanes*/) {}

  /// The calls must not depend on each other.
  template <class F>
  GABBRO_KERNEL void each(int begin, int end, const F& f) const {
    GABBRO_INDEPENDENT
    for (int i = begin; i < end; ++i) f(i);
  }
  template <class F>
  GABBRO_KERNEL void once(const F& f) const {
    f();
  }
  template <class T>
  GABBRO_KERNEL T sum(const T& own) const {
    return own;
  }
  GABBRO_KERNEL static unsigned maximum(unsigned own) { return own; }
  GABBRO_KERNEL static int team_maximum(int own) { return own; }
};

template <int Lanes>
class LanesOfTeam : public Loop<0> {
 public:
  static constexpr bool is_team = true, is_unrolled = false;
  const int rank, size, number;

  /// `lanes` is a power of two.
  GABBRO_KERNEL LanesOfTeam(const Member& member, int lanes)
      : rank(member.team_rank() & (lanes - 1)),
        size(lanes),
        number(member.team_rank() % Lanes / lanes),
        member_(member) {}

  template <class F>
  GABBRO_KERNEL void each(int begin, int end, const F& f) const {
    GABBRO_KEEP_LOOP
    for (int i = begin + rank; i < end; i += size) f(i);
  }
  template <class F>
  GABBRO_KERNEL void once(const F& f) const {
    if (rank == 0) f();
  }
  GABBRO_KERNEL void barrier() const { backend::group_barrier(member_); }

  template <class T>
  GABBRO_KERNEL T sum(T own) const {
    for (int distance = 1; distance < size; distance *= 2)
      own += backend::from_lane<Lanes>(own, lane() ^ distance);
    return own;
  }
  GABBRO_KERNEL unsigned maximum(unsigned own) const {
    for (int distance = 1; distance < size; distance *= 2)
      own = max(own,
                static_cast<unsigned>(backend::from_lane<Lanes>(static_cast<int>(own), lane() ^ distance)));
    return own;
  }
  /// Over all groups, of a number that is not negative.
  GABBRO_KERNEL int team_maximum(int own) const {
    return static_cast<int>(backend::largest_among<Lanes>(static_cast<unsigned>(own), lane()));
  }

  /// The first i at which measure(i), which is not negative, is largest. A short group searches sooner with
  /// each lane for itself.
  template <class F>
  GABBRO_KERNEL int largest(int begin, int end, const F& measure) const {
    if (size < Lanes) return Solo<0>().largest(begin, end, measure);
    double best = 0;
    int place = begin;
    each(begin, end, [&](int i) {
      const double candidate = measure(i);
      if (candidate > best) best = candidate, place = i;
    });
    std::uint64_t bits;
    memcpy(&bits, &best, sizeof(bits));
    const bool holds_it = backend::largest_among<Lanes>(bits, lane()) == bits;
    return end - team_maximum(holds_it ? end - place : 0);
  }

 private:
  GABBRO_KERNEL int lane() const { return member_.team_rank() % Lanes; }

  const Member& member_;
};

using LaneGroup = std::conditional_t<SmallTuning::lanes == 1, OneLane, LanesOfTeam<SmallTuning::lanes>>;

/// A LaneGroup as the algorithms of gabbro::team take it. They are compiled for the GPU too, and so must call
/// nothing that only the host has.
using SharedLoops = std::conditional_t<SmallTuning::lanes == 1, Solo<0>, LaneGroup>;

/// A launch is declared with a whole wavefront of 64, and leaves half of it out.
struct GroupTeam {
  static constexpr int threads = SmallTuning::lanes == 1 ? 1 : 64, resident = 1;
  static constexpr int spare_threads = threads - SmallTuning::lanes;
};

/// How a team's lanes and scratch are divided, for problems that take some elements of T each.
template <class T>
struct Grouping {
  struct Scratch {
    T elements[SmallTuning::scratch_bytes / sizeof(T)];
  };
  int lanes = 1;
  Index stride = 0;  ///< from one group's part of the scratch to the next

  /// With at least so many lanes to a group, if a team has them.
  explicit Grouping(Index elements, Index min_lanes = 1) {
    for (;; lanes *= 2) {
      // Each group starts in the bank after those of the one before.
      stride = lanes >= SmallTuning::lanes ? elements : (ceil_div(elements, lanes) | 1) * lanes;
      if (lanes >= SmallTuning::lanes || (lanes >= min_lanes && bytes() <= SmallTuning::preferred_bytes))
        break;
    }
  }

  KOKKOS_FUNCTION int groups() const { return SmallTuning::lanes / lanes; }
  Index bytes() const { return groups() * stride * static_cast<Index>(sizeof(T)); }
  bool fits() const { return bytes() <= static_cast<Index>(sizeof(Scratch)); }

  template <class Kernel>
  void launch_for(const char* label, const Context& context, Index problems, const Kernel& kernel) const {
    launch<GroupTeam, Scratch>(
        label, context, ceil_div(problems, groups()), kernel,
        {GroupTeam::spare_threads, sizeof(Scratch) - static_cast<std::size_t>(bytes())});
  }

  /// It may be beyond the last.
  GABBRO_KERNEL Index problem_of(const Member& member, const LaneGroup& group) const {
    return Index{member.league_rank()} * groups() + group.number;
  }
  GABBRO_KERNEL T* memory_of(const Member& member, const LaneGroup& group) const {
    return scratch_of<Scratch>(member).elements + group.number * static_cast<int>(stride);
  }
};

/// Calls f(i, j) for top <= i < bottom and left <= j < right. Up to `run` neighbouring threads, a power of
/// two, go down a column.
template <class Threads, class F>
GABBRO_KERNEL void for_each_in(const Threads& threads, int top, int bottom, int left, int right, int run,
                               const F& f) {
  const int down = min<int>(threads.size, run), across = threads.size / down;
  GABBRO_KEEP_LOOP
  for (int j = left + threads.rank / down; j < right; j += across) {
    GABBRO_KEEP_LOOP
    for (int i = top + (threads.rank & (down - 1)); i < bottom; i += down) f(i, j);
  }
}

/// The thread's rank, counted from 32 lanes that differ from team to team. Where only the first ranks have
/// work, the teams of a multiprocessor would otherwise all give it to the same one of its schedulers.
GABBRO_KERNEL int scattered_rank(const Member& member, int threads) {
  const unsigned hash = static_cast<unsigned>(member.league_rank()) * 0x9E3779B9U >> 24;
  return (member.team_rank() + static_cast<int>(hash) * (threads / 32) / 256 * 32) % threads;
}

/// Waits for the group's asynchronous copies.
template <class Threads>
GABBRO_KERNEL void finish_copies(const Threads& threads) {
  backend::commit_copies();
  backend::await_copies<0>();
  threads.barrier();
}

}  // namespace gabbro::detail::GABBRO_BACKEND
