// Sums over all the threads of a team, or of the teams of backend::launch_cooperative.
#pragma once

#include <kernels/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Over the lanes of a group of 32 whose numbers differ only in the bits from From to under To.
template <int From, int To, class T>
GABBRO_KERNEL T sum_across(T own, [[maybe_unused]] int lane) {
  if constexpr (From < To) {
    return sum_across<2 * From, To>(own + backend::from_lane<32>(own, lane % 32 ^ From), lane);
  } else {
    return own;
  }
}

/// Between values. A choice between elements could become one between addresses, and so put them in memory.
template <class T>
GABBRO_KERNEL T choose(bool condition, const T x, const T y) {
  if constexpr (is_complex<T>) {
    return {condition ? x.real() : y.real(), condition ? x.imag() : y.imag()};
  } else {
    return condition ? x : y;
  }
}

/// The exchange buffer of a routine's launches, each of which takes epochs of its own.
template <class T>
struct Exchange {
  ExchangeBuffer<T> buffer{};
  unsigned epoch = 0;

  Exchange for_launch() { return {buffer, epoch += 1 << 12}; }
};

/// The most teams of a GridReduction. Those of the host exchange no sums.
inline int max_reducing_teams(const Context& context) {
  return backend::is_gpu ? Tuning::max_cooperative_teams(context.exec) : 1;
}

/// Width sums at a time. A thread brings a term of the one that its rank % Width names, and gets that sum,
/// with the same bits as in all other threads. Each call is a barrier for a team.
template <class T, int Threads, int Width, class AnyMember>
class GridReduction {
 public:
  struct Scratch {
    T parts[2][ceil_div(Threads, 32)][Width];
  };

  /// The teams of a launch.
  GABBRO_KERNEL GridReduction(const AnyMember& member, Scratch& scratch, const Exchange<T>& exchange)
      : member_(member), scratch_(scratch), exchange_(exchange) {}
  /// One team, which may have fewer threads.
  GABBRO_KERNEL GridReduction(const AnyMember& member, Scratch& scratch)
      : member_(member), scratch_(scratch), threads_(member.team_size()) {}

  GABBRO_KERNEL int rank() const { return team() * threads_ + member_.team_rank(); }
  GABBRO_KERNEL int size() const { return teams() * threads_; }

  /// If it Orders memory, all can read after it what any thread wrote before it.
  template <bool Orders = false>
  GABBRO_KERNEL T sum(T own) {
    if constexpr (Threads > 1) {
      if (Orders) backend::finish_stores();
      own = in_team(own);
      if (teams() == 1) return own;
      ++exchange_.epoch;
      if (member_.team_rank() < Width) {
        if (Orders) backend::fence();
        exchange_.buffer.publish(team() * Width + member_.team_rank(), own, exchange_.epoch);
      }
      own = collect();
      if (Orders && member_.team_rank() < teams() * Width) backend::fence();
      own = in_team(own);
    }
    return own;
  }

  /// A sum<true> of nothing, in fewer steps.
  GABBRO_KERNEL void barrier() {
    static_assert(Width == 1);
    if constexpr (Threads > 1) {
      backend::finish_stores();
      backend::barrier(member_);
      if (teams() == 1) return;
      ++exchange_.epoch;
      if (member_.team_rank() == 0) backend::fence(), exchange_.buffer.publish(team(), T(0), exchange_.epoch);
      if (member_.team_rank() < teams()) collect(), backend::fence();
      backend::barrier(member_);
    }
  }

  /// Sums where every thread brings a term of each sum, and gets them all.
  template <int Count>
  GABBRO_KERNEL void sum_each([[maybe_unused]] T (&x)[Count]) {
    if constexpr (Threads > 1) {
      const int lane = member_.team_rank() % Width;
      T own(0);
      GABBRO_UNROLL
      for (int e = 0; e < Count; ++e) {
        const T part = sum_across<1, Width>(x[e], member_.team_rank());
        if (lane == e) own = part;
      }
      own = sum(own);
      GABBRO_UNROLL
      for (int e = 0; e < Count; ++e) x[e] = backend::from_lane<Width>(own, e);
    }
  }

 private:
  static constexpr bool is_alone = !std::is_same_v<AnyMember, backend::CooperativeMember>;
  GABBRO_KERNEL int team() const { return is_alone ? 0 : member_.league_rank(); }
  GABBRO_KERNEL int teams() const { return is_alone ? 1 : member_.league_size(); }

  GABBRO_KERNEL T in_team(T own) {
    const int lane = member_.team_rank() % 32;
    auto& parts = scratch_.parts[turn_ ^= 1];
    own = sum_across<Width, 32>(own, lane);
    if (lane < Width) parts[member_.team_rank() / 32][lane] = own;
    backend::barrier(member_);
    own = T(0);
    GABBRO_UNROLL
    for (int e = 0; e < ceil_div(Threads / 32, 32 / Width); ++e) {
      const int group = e * (32 / Width) + lane / Width;
      if (group < threads_ / 32) own += parts[group][lane % Width];
    }
    return sum_across<Width, 32>(own, lane);
  }

  /// This thread's share of the slots, several of which it waits for at once.
  GABBRO_KERNEL T collect() const {
    constexpr int together = Width == 1 ? 1 : 4;
    const auto* const slots = exchange_.buffer.slots + exchange_.epoch % 2 * exchange_.buffer.count;
    const int count = teams() * Width;
    T total(0);
    for (int first = member_.team_rank(); first < count; first += together * Threads) {
      T values[together] = {};
      for (bool have_arrived = false; !have_arrived;) {
        have_arrived = true;
        GABBRO_UNROLL
        for (int e = 0; e < together; ++e) {
          const int place = first + e * Threads;
          have_arrived &= slots[place < count ? place : first].peek(values[e], exchange_.epoch);
        }
      }
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) total += first + e * Threads < count ? values[e] : T(0);
    }
    return total;
  }

  const AnyMember& member_;
  Scratch& scratch_;
  Exchange<T> exchange_{};
  int threads_ = Threads, turn_ = 0;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
