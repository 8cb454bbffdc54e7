// Running teams on Kokkos' threads, or inside the caller's parallel region on the calling thread.
#pragma once

#include <gabbro/detail/loops.hpp>
#include <gabbro/detail/parallel_region.hpp>
#include <memory>
#include <vector>

namespace gabbro::detail {
namespace on_host::backend {

/// The threads that a launch from here gets.
inline int threads_of(const Kokkos::DefaultHostExecutionSpace& exec) {
  return is_in_parallel_region() ? 1 : exec.concurrency();
}

/// A team of one thread. Unlike Kokkos' member, it can be made where Kokkos allows no launch.
class Member {
 public:
  Member(int rank, int teams, void* scratch) : rank_(rank), teams_(teams), scratch_(scratch) {}

  KOKKOS_FUNCTION static int team_rank() { return 0; }
  KOKKOS_FUNCTION static int team_size() { return 1; }
  KOKKOS_FUNCTION int league_rank() const { return rank_; }
  KOKKOS_FUNCTION int league_size() const { return teams_; }
  void* scratch() const { return scratch_; }

 private:
  int rank_, teams_;
  void* scratch_;
};

inline void* team_scratch(const Member& member, int alignment) {
  void* memory = member.scratch();
  std::size_t bytes = alignment;
  return std::align(alignment, 1, memory, bytes);
}

template <class N, class F>
KOKKOS_FUNCTION auto team_sum(const Member& /*member*/, N count, const F& term) {
  decltype(term(count)) sum = 0;
  for (N i = 0; i < count; ++i) sum += term(i);
  return sum;
}

template <class N, class F>
N team_find(const Member& /*member*/, N count, const F& holds) {
  N i = 0;
  while (i < count && !holds(i)) ++i;
  return i;
}

inline constexpr int scratch_level = 1;

/// The calling thread's, for the teams that it runs itself.
inline void* own_scratch(std::size_t bytes) {
  thread_local std::vector<char> memory;
  if (bytes > memory.size()) memory.resize(bytes);
  return memory.data();
}

template <class Kernel>
struct OnOneThread {
  Kernel kernel;
  bool has_scratch;

  void operator()(const Kokkos::TeamPolicy<Kokkos::DefaultHostExecutionSpace>::member_type& team) const {
    void* const scratch = has_scratch ? team.team_scratch(scratch_level).get_shmem(1) : nullptr;
    kernel(Member(team.league_rank(), team.league_size(), scratch));
  }
};

template <class PolicyFor, class Kernel>
void run_teams(const char* label, int teams, std::size_t scratch, const PolicyFor& policy_for,
               const Kernel& kernel) {
  // A single team is not worth waking the other threads for. Where there are none, the launch costs little
  // and lets Kokkos Tools see the kernel.
  if (!is_in_parallel_region() && (teams > 1 || Kokkos::DefaultHostExecutionSpace().concurrency() == 1))
    return Kokkos::parallel_for(label, policy_for(teams), OnOneThread<Kernel>{kernel, scratch > 0});
  void* const memory = own_scratch(scratch);
  for (int rank = 0; rank < teams; ++rank) kernel(Member(rank, teams, memory));
}

}  // namespace on_host::backend

/// It takes a team's blocked algorithms, which are the faster ones for one thread too.
template <>
struct Team<on_host::backend::Member> : Solo<0> {
  static constexpr bool is_team = true;
  static constexpr int rank = 0, size = 1;
  KOKKOS_FUNCTION explicit Team(const on_host::backend::Member& /*member*/) {}
};

}  // namespace gabbro::detail
