// Launching teams within HIP's limit of 2^32 - 1 threads to a grid.
#pragma once

#include <cstdint>
#include <gabbro/detail/scalar.hpp>
#include <gabbro/types.hpp>
#include <gpu/team.hpp>
#include <hip/streams.hpp>
#include <string>

namespace gabbro::detail::on_hip::backend {

using GridMember = Kokkos::TeamPolicy<Kokkos::HIP>::member_type;

/// A team of a league that may span several grids.
class Member : public GridMember {
 public:
  KOKKOS_FUNCTION Member(const GridMember& member, int first, int teams)
      : GridMember(member), first_(first), teams_(teams) {}

  KOKKOS_FUNCTION int league_rank() const { return first_ + GridMember::league_rank(); }
  KOKKOS_FUNCTION int league_size() const { return teams_; }

 private:
  int first_, teams_;
};

template <class Kernel>
struct PartOfLeague {
  Kernel kernel;
  int first, teams;

  GABBRO_KERNEL void operator()(const GridMember& member) const { kernel(Member(member, first, teams)); }
};

template <class PolicyFor, class Kernel>
void run_teams(const char* label, int teams, std::size_t /*scratch*/, const PolicyFor& policy_for,
               const Kernel& kernel) {
  const Index max_teams = Index{UINT32_MAX} / policy_for(1).team_size();
  for (Index first = 0; first < teams; first += max_teams) {
    const bool was_clear = !runtime::has_error();
    launch_teams(label, policy_for(static_cast<int>(min(teams - first, max_teams))),
                 PartOfLeague<Kernel>{kernel, static_cast<int>(first), teams});
    // Kokkos does not look for an error, and before ROCm 7 the next call of the runtime would erase it.
    if (const char* failure = was_clear ? runtime::take_error() : nullptr)
      throw DeviceFailure(std::string(label) + ": the launch failed: " + failure);
  }
}

}  // namespace gabbro::detail::on_hip::backend
