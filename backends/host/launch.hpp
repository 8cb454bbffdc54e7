// Running teams on Kokkos' threads, or inside the caller's parallel region on the calling thread.
#pragma once

#include <gabbro/detail/parallel_region.hpp>
#include <vector>

namespace gabbro::detail::on_host::backend {

/// The threads that a launch from here gets.
inline int threads_of(const Kokkos::DefaultHostExecutionSpace& exec) {
  return is_in_parallel_region() ? 1 : exec.concurrency();
}

using Member = Kokkos::TeamPolicy<Kokkos::DefaultHostExecutionSpace>::member_type;

#ifdef KOKKOS_ENABLE_OPENMP
/// The calling thread as a team of one, with this much scratch. Kokkos has no public way to make a member.
inline Kokkos::Impl::HostThreadTeamData& own_team(std::size_t scratch) {
  using Team = Kokkos::Impl::HostThreadTeamData;
  constexpr std::size_t reduction_bytes = 512;
  thread_local std::vector<std::int64_t> memory;
  thread_local Team team;
  const std::size_t bytes = Team::scratch_size(0, reduction_bytes, scratch, 0);
  if (bytes > memory.size() * sizeof(std::int64_t)) {
    memory.resize(bytes / sizeof(std::int64_t) + 1);
    team.disband_team(), team.disband_pool();
    team.scratch_assign(memory.data(), bytes, 0, reduction_bytes, scratch, 0);
    Team* pool[] = {&team};
    Team::organize_pool(pool, 1);
    team.organize_team(1);
  }
  return team;
}
#endif

template <class PolicyFor, class Kernel>
void run_teams(const char* label, int teams, [[maybe_unused]] std::size_t scratch,
               const PolicyFor& policy_for, const Kernel& kernel) {
#ifdef KOKKOS_ENABLE_OPENMP
  if (is_in_parallel_region()) {
    auto& team = own_team(scratch);
    for (int rank = 0; rank < teams; ++rank) kernel(Member(team, rank, teams));
    return;
  }
#endif
  Kokkos::parallel_for(label, policy_for(teams), kernel);
}

}  // namespace gabbro::detail::on_host::backend
