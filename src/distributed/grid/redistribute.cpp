// Copying a matrix from one block-cyclic distribution to another.
//
// What one rank has for another is the product of a list of rows and a list of columns. It travels a few of
// those columns at a time, so that the buffers stay small.
#include <distributed/grid/copies.hpp>
#include <distributed/grid/grid.hpp>
#include <map>

namespace gabbro::detail {
namespace {

/// What a rank sends in one round, and what it receives, where a column is shorter than that. On four ranks
/// of one node, rounds of 8 MiB stayed in the cache and were a third faster than rounds of 32.
Index round_bytes(int ranks) { return Index{min(ranks, 128)} << 21; }

/// The local indices of a rank along one axis, by the rank that holds them along another.
Groups by_owner(Rank& rank, const CyclicAxis& own, int coordinate, const CyclicAxis& other) {
  std::vector<std::vector<Index>> groups(other.ranks);
  for (Index i = 0; coordinate >= 0 && i < own.held(coordinate);) {
    const Range run = common_block(own.global(coordinate, i), own, other);
    auto& group = groups[other.owner(run.begin)];
    for (const Index end = i + run.size(); i < end; ++i) group.push_back(i);
  }
  return {groups, rank.device, rank.kept};
}

/// The most indices that one rank along an axis shares with one along another.
Index longest_list(const CyclicAxis& x, const CyclicAxis& y) {
  std::map<std::pair<int, int>, Index> lengths;
  Index longest = 0;
  for (const Range run : common_blocks(x, y))
    longest = max(longest, lengths[{x.owner(run.begin), y.owner(run.begin)}] += run.size());
  return longest;
}

/// A rank's part of one of the matrices, sorted by the other's distribution.
template <class T>
class SortedPart {
 public:
  template <class U>
  SortedPart(Rank& rank, const Cyclic<T>& own, Coordinates place, const Cyclic<U>& other)
      : part_(own.parts[rank.index]),
        rows_(by_owner(rank, own.rows, place[own.rows.dimension], other.rows)),
        cols_(by_owner(rank, own.cols, place[own.cols.dimension], other.cols)),
        dimension_(other.rows.dimension) {}

  /// Some columns of what it shares with a rank of the other grid.
  Listed<T> shared_with(Coordinates place, Range some) const {
    if (place == Placement::outside) return {part_.block(0, 0, 0, 0)};
    const List all = cols_[place[1 - dimension_]];
    return {part_, rows_[place[dimension_]], all.block(min(some.begin, all.rows), 0, some.size(), 1)};
  }

 private:
  Matrix<T> part_;
  Groups rows_, cols_;
  int dimension_;
};

}  // namespace

template <class Space, class T>
void grid_redistribute(const RankSet<Space>& ranks, const Cyclic<const T>& a, const Cyclic<T>& b,
                       std::vector<Placement> placements) {
  if (a.empty()) return;
  const Coordinates shape = ranks.network != nullptr
                                ? ranks.network->shape
                                : Coordinates{static_cast<int>(ranks.instances.size()), 1};
  const int count = shape[0] * shape[1];
  for (auto p = static_cast<int>(placements.size()); p < count; ++p)
    placements.push_back({{p / shape[1], p % shape[1]}, {p / shape[1], p % shape[1]}});

  const Index sent_rows = a.rows.most_held() * b.cols.ranks,
              received_rows = b.rows.most_held() * a.cols.ranks;
  const Index longest = longest_list(a.cols, b.cols);
  const Index width =
      std::clamp<Index>(round_bytes(count) / Index{sizeof(T)} / max(sent_rows, received_rows), 1, longest);
  Needs needs{0, Arena::column_bytes<T>((sent_rows + received_rows) * width) + 2 * Arena::alignment * count};
  for (const CyclicAxis& axis : std::array{a.rows, a.cols, b.rows, b.cols})
    needs.kept_bytes += Groups::bytes_for(axis.most_held());
  RankGrid grid(ranks, needs);

  Each<SortedPart<const T>> sources;
  Each<SortedPart<T>> targets;
  for (Rank& rank : grid.ranks) {
    sources.emplace_back(rank, a, placements[grid.number(rank)].of_a, b);
    targets.emplace_back(rank, b, placements[grid.number(rank)].of_b, a);
  }
  for (Range some{0, width}; some.begin < longest; some = {some.end, some.end + width}) {
    Messages sent(grid.ranks.size()), received(grid.ranks.size());
    Each<std::vector<std::pair<Matrix<const T>, Listed<T>>>> arrivals(grid.ranks.size());
    for (Rank& rank : grid.ranks) {
      for (int other = 0; other < count; ++other) {
        const auto from = sources[rank.index].shared_with(placements[other].of_b, some);
        const auto to = targets[rank.index].shared_with(placements[other].of_a, some);
        if (other == grid.number(rank)) {
          copy_listed(rank.device, from, to);
          continue;
        }
        const auto out = rank.arena.dense<T>(from.height(), from.width()),
                   in = rank.arena.dense<T>(to.height(), to.width());
        copy_listed<T>(rank.device, from, {out});
        if (!out.empty()) sent[rank.index].push_back({other, bytes_of(out)});
        if (!in.empty()) received[rank.index].push_back({other, bytes_of(in)});
        arrivals[rank.index].emplace_back(in.as_input(), to);
      }
    }
    grid.exchange(sent, received);
    for (Rank& rank : grid.ranks) {
      for (const auto& [in, to] : arrivals[rank.index]) copy_listed<T>(rank.device, {in}, to);
    }
    grid.next_step();
  }
  grid.finish();
}

template void grid_redistribute(const RankSet<Exec>&, const Cyclic<const Scalar>&, const Cyclic<Scalar>&,
                                std::vector<Placement>);

}  // namespace gabbro::detail
