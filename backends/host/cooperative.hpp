// The host's side of gpu/cooperative.hpp: one team, which is the calling thread.
#pragma once

namespace gabbro::detail::on_host::backend {

struct CooperativeMember {
  static int team_rank() { return 0; }
  static int league_rank() { return 0; }
  static int league_size() { return 1; }
};

template <class Kernel>
void launch_cooperative(const char* /*label*/, const Exec& /*exec*/, int /*teams*/, const Kernel& kernel) {
  static_assert(Kernel::threads == 1);
  typename Kernel::Scratch scratch;
  kernel(CooperativeMember(), scratch);
}

}  // namespace gabbro::detail::on_host::backend
