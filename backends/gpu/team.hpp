// What a kernel asks of its Kokkos team, and what a launch of one needs.
#pragma once

#include <gabbro/detail/scalar.hpp>
#include <gpu/keywords.hpp>
#include <mutex>

namespace gabbro::detail::GABBRO_BACKEND::backend {

inline constexpr int scratch_level = 0;

template <class Member>
GABBRO_KERNEL void* team_scratch(const Member& member, int alignment) {
  const int level = scratch_level;
  return member.team_scratch(level).get_shmem_aligned(1, alignment);
}

/// The sum of term(i) for 0 <= i < count, for every thread.
template <class Member, class N, class F>
KOKKOS_FUNCTION auto team_sum(const Member& member, N count, const F& term) {
  using Sum = decltype(term(count));
  Sum sum = 0;
  Kokkos::parallel_reduce(
      Kokkos::TeamThreadRange(member, count), [&](N i, Sum& so_far) { so_far += term(i); }, sum);
  return sum;
}

/// The first i < count for which holds(i), or else count.
template <class Member, class N, class F>
GABBRO_KERNEL N team_find(const Member& member, N count, const F& holds) {
  N first = count;
  Kokkos::parallel_reduce(
      Kokkos::TeamThreadRange(member, count),
      [&](N i, N& so_far) { so_far = holds(i) ? min(so_far, i) : so_far; }, Kokkos::Min<N>(first));
  return min(first, count);
}

/// Kokkos fills a table of a kernel's attributes at its first launch, without a lock.
template <class Policy, class Kernel>
void launch_teams(const char* label, const Policy& policy, const Kernel& kernel) {
  static std::mutex attributes;
  const std::lock_guard lock(attributes);
  Kokkos::parallel_for(label, policy, kernel);
}

/// Whether Kokkos allows no launch from here.
inline bool must_run_inline() { return false; }

/// Where a loop of GABBRO_UNROLL_ON_GPU starts, if it need not visit the turns before `first`.
GABBRO_KERNEL constexpr int first_unrolled(int /*first*/) { return 0; }

inline void wait_for_all_streams() { Kokkos::fence(); }

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
