// Who runs a routine inside the caller's kernel: a team, or one thread.
//
// `steps` is a loop that every thread runs, and `each` is one that the threads share.
#pragma once

#include <gabbro/detail/scalar.hpp>
#include <utility>

namespace gabbro::detail {

/// Unless Most is 0, no index reaches it. The loop is then unrolled, so that a matrix can stay in registers.
template <int Most>
struct Loop {
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION static void steps(int begin, int end, const F& f) {
    if constexpr (Most == 0) {
      for (int i = begin; i < end; ++i) f(i);
    } else {
      unroll(begin, end, f, std::make_integer_sequence<int, Most>());
    }
  }

 private:
  template <class F, int... I>
  KOKKOS_FORCEINLINE_FUNCTION static void unroll(int begin, int end, const F& f,
                                                 std::integer_sequence<int, I...> /*all*/) {
    ((I >= begin && I < end ? f(I) : void()), ...);
  }
};

template <int Most>
struct Solo : Loop<Most> {
  static constexpr bool is_team = false, is_unrolled = Most > 0;

  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void each(int begin, int end, const F& f) const {
    this->steps(begin, end, f);
  }
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void once(const F& f) const {
    f();
  }
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {}

  /// The first i at which size(i) is largest. As in the BLAS, a NaN counts only if it comes first.
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION int largest(int begin, int end, const F& size) const {
    int place = begin;
    auto best = size(begin);
    this->steps(begin + 1, end, [&](int i) {
      const auto candidate = size(i);
      if (candidate > best) best = candidate, place = i;
    });
    return place;
  }
};

/// All the threads of a team, and all their vector lanes.
template <class Member>
struct Team : Loop<0> {
  static constexpr bool is_team = true, is_unrolled = false;
  const Member& member;

  int rank, size;  ///< With these a shared loop costs a few instructions, where Kokkos' own costs dozens.

  /// Kokkos does not tell a vector lane its number, but a range shows it, and how far apart its turns are.
  KOKKOS_FORCEINLINE_FUNCTION explicit Team(const Member& given) : member(given) {
    int lane = 0, turns = 0, lanes = 1;
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 2), [&](int /*i*/) { ++turns; });
    if (turns != 2) {
      constexpr int max_lanes = 64;
      turns = 0;
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, max_lanes),
                           [&](int i) { lane = turns++ == 0 ? i : lane; });
      lanes = max_lanes / turns;
    }
    rank = member.team_rank() * lanes + lane, size = member.team_size() * lanes;
  }

  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void each(int begin, int end, const F& f) const {
    for (int i = begin + rank; i < end; i += size) f(i);
  }
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void once(const F& f) const {
    if (rank == 0) f();
  }
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const { member.team_barrier(); }

  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION int largest(int begin, int end, const F& measure) const {
    // A short column is searched sooner by every thread for itself.
    if (end - begin <= 96 || member.team_size() == 1) return Solo<0>().largest(begin, end, measure);
    using R = decltype(measure(begin));
    const auto range = Kokkos::TeamThreadRange(member, begin, end);
    R best = 0;
    Kokkos::parallel_reduce(
        range, [&](int i, R& so_far) { so_far = max(so_far, measure(i)); }, Kokkos::Max<R>(best));
    int place = end;
    Kokkos::parallel_reduce(
        range, [&](int i, int& so_far) { so_far = measure(i) == best ? min(so_far, i) : so_far; },
        Kokkos::Min<int>(place));
    return place < end ? place : begin;
  }
};

}  // namespace gabbro::detail
