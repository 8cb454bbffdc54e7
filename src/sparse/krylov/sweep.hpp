// The kernel that the iterative solvers are made of: one pass over some vectors, a sum along the way, and
// then the few scalar operations that follow from it. The scalars never leave the device.
#pragma once

#include <kernels/sums.hpp>
#include <sparse/formats/walks.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// What every method's scalars begin with. They start as zeros, but for the target.
struct Scalars {
  enum Phase { Running, Converged, Broken };
  static constexpr int remembered = 32;

  Phase phase;
  int steps;
  double target;
  double a_norm;                 ///< a lower bound, where a method has one
  double residuals[remembered];  ///< of the last steps, in a ring

  GABBRO_KERNEL void stop(Phase why) {
    if (phase == Running) phase = why;
  }

  /// Ends a step.
  GABBRO_KERNEL void record(double residual) {
    residuals[steps++ % remembered] = residual;
    if (residual <= target) stop(Converged);
    if (!is_finite(residual)) stop(Broken);
  }

  /// a / b, or a breakdown.
  template <class T>
  GABBRO_KERNEL T quotient(const T& a, const T& b) {
    const T result = Divisor<T>::of(b)(a);
    if (is_finite(result) && is_finite(b)) return result;
    stop(Broken);
    return T(0);
  }
};

/// Several sums at once.
template <class T, int Count>
struct Several {
  T of[Count];

  GABBRO_KERNEL T& operator[](int e) { return of[e]; }
  GABBRO_KERNEL const T& operator[](int e) const { return of[e]; }
  GABBRO_KERNEL Several operator+(Several x) const {
    add_each(x.of, [&](int e) { return of[e]; });
    return x;
  }
};

/// Stands for a sum, or for what follows it, where a sweep has none.
struct Nothing {
  GABBRO_KERNEL Nothing operator+(Nothing /*x*/) const { return {}; }
};

template <class T>
GABBRO_KERNEL T times_conjugate(const T& x, const T& conjugated) {
  return conjugate(conjugated) * x;
}
template <class T>
GABBRO_KERNEL Real<T> squared(const T& x) {
  return real_part(times_conjugate(x, x));
}

/// Each team leaves its sum, and the last one to finish adds them up in a fixed order. So no team waits.
template <class State, class Sum, class Walk, class Body, class Then>
struct SweepKernel {
  static constexpr bool has_sum = !std::is_same_v<Sum, Nothing>;
  static constexpr int groups = ceil_div(Split::threads, 32);
  struct Scratch {
    Sum sums[groups];
    int is_last;
  };

  State* state;
  Sum* partial_sums;
  int* finished;  ///< the teams that have; zero between launches
  Walk walk;
  Body body;
  Then then;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const State scalars = *state;
    if (scalars.phase != Scalars::Running) return;
    Sum sum{};
    walk(member, [&](const auto&... item) {
      if constexpr (has_sum) {
        body(scalars, item..., sum);
      } else {
        body(scalars, item...);
      }
    });
    if constexpr (!std::is_same_v<Then, Nothing>) conclude(member, sum);
  }

  GABBRO_KERNEL void conclude(const Member& member, Sum sum) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank(), teams = member.league_size();
    sum = in_team(member, scratch, sum);
    if (rank == 0) {
      if constexpr (has_sum) partial_sums[member.league_rank()] = sum;
      backend::fence();
      scratch.is_last = Kokkos::atomic_fetch_add(finished, 1) == teams - 1;
      if (scratch.is_last) backend::fence();
    }
    backend::barrier(member);
    if (!scratch.is_last) return;

    if constexpr (has_sum) {
      sum = Sum{};
      for (int team = rank; team < teams; team += Split::threads) sum = sum + partial_sums[team];
      sum = in_team(member, scratch, sum);
      if (rank == 0) then(*state, sum);
    } else if (rank == 0) {
      then(*state);
    }
    if (rank == 0) *finished = 0;
  }

  /// For the first thread. It is a barrier.
  GABBRO_KERNEL static Sum in_team(const Member& member, [[maybe_unused]] Scratch& scratch, Sum sum) {
    if constexpr (has_sum && groups > 1) {
      const int rank = member.team_rank();
      sum = sum_among<32>(sum, rank % 32);
      if (rank % 32 == 0) scratch.sums[rank / 32] = sum;
      backend::barrier(member);
      if (rank == 0) sum = sum_of<groups>([&](int group) { return scratch.sums[group]; });
    } else {
      backend::barrier(member);
    }
    return sum;
  }
};

template <class State, class Then>
struct Once {
  State* state;
  Then then;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() == 0 && state->phase == Scalars::Running) then(*state);
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
