// Teams that share the rows of a panel, and agree on each pivot. They need backend::launch_cooperative.
#pragma once

#include <cstring>
#include <kernels/flagged.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A candidate for a pivot. The largest size wins, a NaN above all, and then the largest mark.
/// PivotCandidate() is no candidate.
struct PivotCandidate {
  unsigned high, low;  ///< the bits of the size, with its sign set
  unsigned mark;

  GABBRO_KERNEL static PivotCandidate of(double size, unsigned mark) {
    std::uint64_t bits;
    memcpy(&bits, &size, sizeof(bits));
    return {static_cast<unsigned>(bits >> 32) | 1U << 31, static_cast<unsigned>(bits), mark};
  }
  GABBRO_KERNEL std::uint64_t key() const { return std::uint64_t{high} << 32 | low; }
  GABBRO_KERNEL double size() const {
    const std::uint64_t bits = key() << 1 >> 1;
    double value;
    memcpy(&value, &bits, sizeof(value));
    return value;
  }
  GABBRO_KERNEL void raise_to(const PivotCandidate& x) {
    if (x.key() > key() || (x.key() == key() && x.mark > mark)) *this = x;
  }
  /// The best of 32 neighbouring threads.
  GABBRO_KERNEL PivotCandidate among_lanes(int lane) const {
    const std::uint64_t best = backend::largest_among<32>(key(), lane);
    return {static_cast<unsigned>(best >> 32), static_cast<unsigned>(best),
            backend::largest_among<32>(key() == best ? mark : 0U, lane)};
  }
};

/// Where each team publishes a Value for the others, epoch after epoch. A team can be at most one epoch ahead
/// of another, so two sets of slots are enough.
template <class Value>
struct ExchangeBuffer {
  FlaggedValue<Value>* slots;
  int count;

  /// What one with `count` slots to an epoch takes.
  static Index bytes_for(int count) { return matrix_bytes<int>(words_for(count)); }
  static Index words_for(int count) { return Index{2} * count * sizeof(FlaggedValue<Value>) / sizeof(int); }

  /// Queues its emptying.
  static ExchangeBuffer in(Workspace& workspace, int count) {
    return {reinterpret_cast<FlaggedValue<Value>*>(workspace.zeroed_counters(words_for(count))), count};
  }
  GABBRO_KERNEL void publish(int place, const Value& value, unsigned epoch) const {
    slots[epoch % 2 * count + place].publish(value, epoch);
  }
  GABBRO_KERNEL Value await(int place, unsigned epoch) const {
    return slots[epoch % 2 * count + place].await(epoch);
  }
};

/// The best candidate of a team, for all its threads. A barrier must come between two calls.
template <int Threads>
GABBRO_KERNEL PivotCandidate best_of_team(const backend::CooperativeMember& member, const PivotCandidate& own,
                                          PivotCandidate (&scratch)[32]) {
  const int lane = member.team_rank() % 32;
  const PivotCandidate best = own.among_lanes(lane);
  if (lane == 0) scratch[member.team_rank() / 32] = best;
  backend::barrier(member);
  return (lane < Threads / 32 ? scratch[lane] : PivotCandidate()).among_lanes(lane);
}

/// The best that the teams have published, for the first 32 threads of a team.
GABBRO_KERNEL PivotCandidate best_of_teams(const backend::CooperativeMember& member,
                                           const ExchangeBuffer<PivotCandidate>& candidates, unsigned epoch) {
  PivotCandidate best{};
  for (int team = member.team_rank(); team < member.league_size(); team += 32)
    best.raise_to(candidates.await(team, epoch));
  return best.among_lanes(member.team_rank());
}

/// start - x^T y for one row of a panel. The loads of Bytes of each are under way at once, since the time is
/// all in waiting for them.
template <int Bytes = 128, class T>
GABBRO_KERNEL T less_product(T start, const Matrix<const T>& x, const Matrix<const T>& y) {
  constexpr int together = Bytes / max<int>(sizeof(T), 8);
  const T *left = x.data, *right = y.data;
  for (auto count = static_cast<int>(x.cols); count > 0; count -= together) {
    T factors[together][2] = {};
    GABBRO_UNROLL
    for (int e = 0; e < together; ++e, left += x.col_stride, right += y.row_stride) {
      if (e < count) factors[e][0] = *left, factors[e][1] = *right;
    }
    GABBRO_UNROLL
    for (int e = 0; e < together; ++e) multiply_subtract(start, factors[e][0], factors[e][1]);
  }
  return start;
}

/// All the threads of a launch, working on a panel in memory. Sharers neighbours have the same rows.
template <int Threads, int Sharers = 1>
class Grid {
 public:
  struct Scratch {
    PivotCandidate candidates[2][32], best;
  };
  struct Pivot {
    double size;  ///< 0 if there was no row to choose
    Index row;
  };
  /// The rows that a thread takes. On the host they are neighbours, so that cores share few cache lines.
  struct Rows {
    Index first, end, step;
  };

  static int teams_for(const Context& context, Index rows) {
    return static_cast<int>(
        min<Index>(ceil_div(rows, Tuning::grid_rows), Tuning::max_cooperative_teams(context.exec)));
  }

  /// Its epochs are those after `epoch`, which no other launch on this buffer may use.
  GABBRO_KERNEL Grid(const backend::CooperativeMember& member, Scratch& scratch,
                     const ExchangeBuffer<PivotCandidate>& candidates, unsigned epoch)
      : member_(member), scratch_(scratch), candidates_(candidates), epoch_(epoch) {}

  GABBRO_KERNEL Rows own(Index begin, Index end) const {
    const int run = run_of(begin, end);
    const Index first = begin + Index{member_.league_rank()} * run + member_.team_rank() / Sharers;
    if constexpr (Threads == 1) {
      return {min(first, end), min(first + run, end), 1};
    } else {
      return {first, end, Index{member_.league_size()} * run};
    }
  }
  /// The team that has row i of these.
  GABBRO_KERNEL int team_of(Index begin, Index end, Index i) const {
    int team = static_cast<int>(i - begin) / run_of(begin, end);
    GABBRO_KEEP_LOOP
    while (team >= member_.league_size()) team -= member_.league_size();  // which is quicker than a remainder
    return team;
  }
  template <class F>
  GABBRO_KERNEL void each(Index begin, Index end, const F& f) const {
    const Rows rows = own(begin, end);
    for (Index i = rows.first; i < rows.end; i += rows.step) f(i);
  }
  template <class F>
  GABBRO_KERNEL void once(const F& f) const {
    if (member_.league_rank() == 0 && member_.team_rank() == 0) f();
  }
  GABBRO_KERNEL void barrier() { agree(PivotCandidate()); }
  /// For an exchange of the caller's own, in which all teams take part.
  GABBRO_KERNEL unsigned next_epoch() { return ++epoch_; }

  /// out(i) -= A(i, :) x on the rows of a host's thread.
  template <class T>
  static void subtract_product(const Rows& rows, const Matrix<const T>& a, const Matrix<const T>& x,
                               const Matrix<T>& out) {
    const auto own_rows = [&](const auto& m) { return m.first_rows(rows.end).from(rows.first, 0); };
    backend::subtract_product(own_rows(a), x, own_rows(out));
  }

  /// out(i) := start(i) - A(i, :) x from row `begin` on, then a barrier. Returns the first of the largest.
  template <class T, class Start>
  GABBRO_KERNEL Pivot update_and_search(const Matrix<T>& out, Index begin, const Start& start,
                                        const Matrix<const T>& a, const Matrix<const T>& x) {
    PivotCandidate best{};
    const auto candidate = [&](Index i, const T& value) {
      best.raise_to(PivotCandidate::of(pivot_size(value), ~static_cast<unsigned>(i)));
    };
    if constexpr (Threads == 1) {
      each(begin, out.rows, [&](Index i) { out(i, 0) = start(i); });
      subtract_product(own(begin, out.rows), a, x, out);
      each(begin, out.rows, [&](Index i) { candidate(i, out(i, 0)); });
    } else {
      each(begin, out.rows,
           [&](Index i) { candidate(i, out(i, 0) = less_product(start(i), a.from(i, 0), x)); });
    }
    best = agree(best);
    return {best.size(), ~best.mark};
  }

  /// The best candidate of all, in an epoch of the caller's. It has no fences, which would cost more than the
  /// rest, and so orders only the scratch of a team. meanwhile(the team's best) runs while the candidates
  /// travel.
  template <class F>
  GABBRO_KERNEL PivotCandidate best_of_all(PivotCandidate own, unsigned epoch, const F& meanwhile) const {
    if constexpr (Threads > 1) own = best_of_team<Threads>(member_, own, scratch_.candidates[0]);
    if (member_.team_rank() == 0) candidates_.publish(member_.league_rank(), own, epoch);
    meanwhile(own);
    for (int team = member_.team_rank(); team < member_.league_size(); team += Threads)
      own.raise_to(candidates_.await(team, epoch));
    if constexpr (Threads > 1) own = best_of_team<Threads>(member_, own, scratch_.candidates[1]);
    return own;
  }

 private:
  /// The neighbouring rows that go to a team.
  GABBRO_KERNEL int run_of(Index begin, Index end) const {
    return Threads > 1
               ? Threads / Sharers
               : static_cast<int>(round_up(ceil_div(max<Index>(end - begin, 1), member_.league_size()), 64));
  }

  /// The best candidate of all. What any thread wrote before this, all can read after it.
  GABBRO_KERNEL PivotCandidate agree(PivotCandidate own) {
    ++epoch_;
    if constexpr (Threads > 1) {
      backend::finish_stores();
      own = best_of_team<Threads>(member_, own, scratch_.candidates[0]);
      if (member_.team_rank() < 32 && member_.league_size() > 1) {
        if (member_.team_rank() == 0)
          backend::fence(), candidates_.publish(member_.league_rank(), own, epoch_);
        own = best_of_teams(member_, candidates_, epoch_);
        backend::fence();
      }
      if (member_.team_rank() == 0) scratch_.best = own;
      backend::barrier(member_);
      own = scratch_.best;
    } else if (member_.league_size() > 1) {
      backend::fence();
      own = best_of_all(own, epoch_, [](const PivotCandidate& /*own*/) {});
      backend::fence();
    }
    return own;
  }

  const backend::CooperativeMember& member_;
  Scratch& scratch_;
  const ExchangeBuffer<PivotCandidate>& candidates_;
  unsigned epoch_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
