// How the teams of a block agree on a pivot. Each proposes its best row before it knows whose is the best of
// all, so a column takes one exchange.
#pragma once

#include <cluster.hpp>
#include <dense/lu/panel.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A row of a panel, as a candidate for the pivot. The mark names the row's label, and then its team.
template <class T>
struct alignas(16) Proposal {
  static constexpr int team_bits = 10;
  T row[PivotedLu<T>::width];
  PivotCandidate candidate;

  GABBRO_KERNEL static unsigned mark(int label, int team) {
    return ~(static_cast<unsigned>(label) << team_bits | team);
  }
  GABBRO_KERNEL static int team_of(const PivotCandidate& x) {
    return static_cast<int>(~x.mark % (1 << team_bits));
  }
  GABBRO_KERNEL int label() const { return static_cast<int>(~candidate.mark >> team_bits); }
};

/// Which of 32 neighbouring threads has the best candidate. Its leading bits nearly always decide.
GABBRO_KERNEL int best_lane(const PivotCandidate& own, int lane) {
  const unsigned bits = own.high & ~31U;
  const unsigned last = backend::largest_among<32>(bits | lane, lane);
  const unsigned first = backend::largest_among<32>(bits | (31 - lane), lane) ^ 31;
  if (first == last || last < 32) return static_cast<int>(first % 32);
  const bool is_best = own.among_lanes(lane).mark == own.mark;
  return static_cast<int>(backend::largest_among<32>(is_best ? static_cast<unsigned>(lane) : 0U, lane));
}

/// The best of at most 32 in scratch.
template <class T>
GABBRO_KERNEL const Proposal<T>& best_of(const Proposal<T>* proposals, int count, int lane) {
  return proposals[best_lane(lane < count ? proposals[lane].candidate : PivotCandidate(), lane)];
}

/// Among the teams of backend::launch_cluster.
template <class T>
class InCluster {
  using Cluster = backend::Cluster<Proposal<T>>;

 public:
  using Scratch = typename Cluster::Scratch;

  GABBRO_KERNEL InCluster(const backend::CooperativeMember& member, Scratch& scratch,
                          const PivotedLu<T>& /*lu*/, int /*origin*/)
      : member_(member), cluster_(member, scratch) {}

  GABBRO_KERNEL void barrier() { cluster_.barrier(); }

  /// The best of the teams' proposals. It lasts until the team's next barrier.
  GABBRO_KERNEL const Proposal<T>& agree(const Proposal<T>& own, int lane) {
    cluster_.template send<Tuning::panel_threads>(own);
    return best_of(cluster_.receive(), member_.league_size(), lane);
  }

 private:
  const backend::CooperativeMember& member_;
  Cluster cluster_;
};

/// The same among those of backend::launch_cooperative.
template <class T>
class ThroughMemory {
  static constexpr int width = PivotedLu<T>::width;

 public:
  struct Scratch {
    Proposal<T> best;
    typename Grid<Tuning::panel_threads>::Scratch grid;
  };

  GABBRO_KERNEL ThroughMemory(const backend::CooperativeMember& member, Scratch& scratch,
                              const PivotedLu<T>& lu, int origin)
      : member_(member),
        best_(scratch.best),
        lu_(lu),
        grid_(member, scratch.grid, lu.candidates, lu.epoch_before(origin)) {}

  GABBRO_KERNEL void barrier() { grid_.barrier(); }

  GABBRO_KERNEL const Proposal<T>& agree(const Proposal<T>& own, int lane) {
    const unsigned epoch = grid_.next_epoch();
    if (member_.team_rank() < 32) {
      if (lane == 0) lu_.candidates.publish(member_.league_rank(), own.candidate, epoch);
      if (lane < width) lu_.rows.publish(member_.league_rank() * width + lane, own.row[lane], epoch);
      const PivotCandidate best = best_of_teams(member_, lu_.candidates, epoch);
      if (lane < width) best_.row[lane] = lu_.rows.await(Proposal<T>::team_of(best) * width + lane, epoch);
      if (lane == 0) best_.candidate = best;
    }
    backend::barrier(member_);
    return best_;
  }

 private:
  const backend::CooperativeMember& member_;
  Proposal<T>& best_;
  const PivotedLu<T>& lu_;
  Grid<Tuning::panel_threads> grid_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
