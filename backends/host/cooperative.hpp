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

template <class Kernel>
void launch_cooperative(const char* label, const Exec& exec, int teams, const Kernel& kernel) {
  static_assert(Kernel::threads == 1);
  const OnEachThread<Kernel> on_each{kernel};
  teams == 1 ? on_each.run({})
             : Kokkos::parallel_for(label, Kokkos::TeamPolicy<Exec>(exec, 1, teams), on_each);
}

/// Only CUDA has shapes that need it.
template <class Kernel>
bool launch_with_large_scratch(const char* label, const Exec& exec, Index teams, Kernel kernel) = delete;

}  // namespace gabbro::detail::on_host::backend
