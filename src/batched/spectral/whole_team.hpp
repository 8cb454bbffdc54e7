// The loops and sums of a LaneGroup, for a whole team that has one matrix in global memory.
#pragma once

#include <dense/eig/lanes.hpp>
#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <int MaxThreads>
class ThreadsOfTeam {
 public:
  struct Scratch {
    double parts[MaxThreads / 32];
  };
  const int rank, size;
  const Member& member;

  GABBRO_KERNEL ThreadsOfTeam(const Member& given, Scratch& scratch)
      : rank(given.team_rank()), size(given.team_size()), member(given), scratch_(scratch) {}

  template <class F>
  GABBRO_KERNEL void each(int begin, int end, const F& f) const {
    for (int i = begin + rank; i < end; i += size) f(i);
  }
  template <class F>
  GABBRO_KERNEL void once(const F& f) const {
    if (rank == 0) f();
  }
  GABBRO_KERNEL void barrier() const { backend::barrier(member); }

  template <class R>
  GABBRO_KERNEL R sum(R own) const {
    return static_cast<R>(combine(sum_across<1, 32>(own, rank), [](double x, double y) { return x + y; }));
  }
  GABBRO_KERNEL unsigned maximum(unsigned own) const {
    const unsigned of_lanes = backend::largest_among<min(MaxThreads, 32)>(own, rank % 32);
    return static_cast<unsigned>(combine(of_lanes, [](double x, double y) { return max(x, y); }));
  }
  /// There are no other groups.
  GABBRO_KERNEL static int team_maximum(int own) { return own; }

 private:
  template <class F>
  GABBRO_KERNEL double combine(double of_lanes, const F& f) const {
    if (rank % 32 == 0) scratch_.parts[rank / 32] = of_lanes;
    barrier();
    double all = 0;
    for (int k = 0; k < size / 32; ++k) all = f(all, scratch_.parts[k]);
    barrier();
    return all;
  }

  Scratch& scratch_;
};

struct OneThread : OneLane {
  struct Scratch {};
  GABBRO_KERNEL OneThread(const Member& /*member*/, Scratch& /*scratch*/) {}
};

template <int MaxThreads>
using WholeTeam = std::conditional_t<MaxThreads == 1, OneThread, ThreadsOfTeam<MaxThreads>>;

/// Whether these are the threads of a GPU, on a matrix in global memory.
template <class Threads>
inline constexpr bool is_whole_team = false;
template <int MaxThreads>
inline constexpr bool is_whole_team<ThreadsOfTeam<MaxThreads>> = true;

}  // namespace gabbro::detail::GABBRO_BACKEND
