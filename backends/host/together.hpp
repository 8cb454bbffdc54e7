// The host's side of gpu/together.hpp: one team, which is the calling thread.
#pragma once

namespace gabbro::detail::on_host::backend {

struct Teammate {
  static int team_rank() { return 0; }
  static int league_rank() { return 0; }
  static int league_size() { return 1; }
};

template <class Kernel>
void launch_together(const char* /*label*/, const Exec& /*exec*/, int /*teams*/, const Kernel& kernel) {
  static_assert(Kernel::threads == 1);
  if (is_rehearsing) return;
  typename Kernel::Scratch scratch;
  kernel(Teammate(), scratch);
}

}  // namespace gabbro::detail::on_host::backend
