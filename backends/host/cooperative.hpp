// The host's side of gpu/cooperative.hpp. A single team is the calling thread, and several are the threads of
// one Kokkos team, which run at the same time.
#pragma once

namespace gabbro::detail::on_host::backend {

struct CooperativeMember {
  int rank = 0, teams = 1;

  static int team_rank() { return 0; }
  int league_rank() const { return rank; }
  int league_size() const { return teams; }
};

template <class Kernel>
struct OnEachThread {
  Kernel kernel;

  void run(const CooperativeMember& member) const {
    typename Kernel::Scratch scratch;
    kernel(member, scratch);
  }
  void operator()(const Kokkos::TeamPolicy<Exec>::member_type& team) const {
    run({team.team_rank(), team.team_size()});
  }
};

/// The largest team of this instance. Its concurrency() will not do: in Kokkos 4 that is the default
/// instance's, which has more threads than a part of it.
inline int max_concurrent_teams(const Exec& exec) {
  if (is_in_parallel_region()) return 1;
  const auto any_kernel = [](const Kokkos::TeamPolicy<Exec>::member_type& /*team*/) {};
  return Kokkos::TeamPolicy<Exec>(exec, 1, 1).team_size_max(any_kernel, Kokkos::ParallelForTag());
}

template <class Kernel>
void launch_cooperative(const char* label, const Exec& exec, int teams, const Kernel& kernel) {
  static_assert(Kernel::threads == 1);
  const OnEachThread<Kernel> on_each{kernel};
  teams == 1 ? on_each.run({})
             : Kokkos::parallel_for(label, Kokkos::TeamPolicy<Exec>(exec, 1, teams), on_each);
}

}  // namespace gabbro::detail::on_host::backend
