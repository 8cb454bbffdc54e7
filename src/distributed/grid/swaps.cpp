#include <distributed/grid/swaps.hpp>
#include <map>
#include <numeric>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The moves of the rows from `top` on, where row i goes to targets[i].
std::vector<Move> moves_to(const std::vector<Index>& targets, Index top) {
  std::vector<Move> moves;
  for (Index i = top; i < static_cast<Index>(targets.size()); ++i) {
    if (targets[i] != i) moves.push_back({i, targets[i]});
  }
  return moves;
}

/// Given where the later swaps take each row, finds where those take it together with the swaps k.
void prepend_swaps(std::vector<Index>& targets, const std::vector<int>& pivots, Range k) {
  for (Index i = k.end - 1; i >= k.begin; --i) std::swap(targets[i], targets[pivots[i]]);
}

std::vector<Index> unmoved(Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace

template <class T>
RowMoves<T>::RowMoves(RankGrid& grid, const CyclicAxis& axis, const std::vector<Move>& moves,
                      Arena Rank::*arena)
    : grid_(grid), axis_(axis) {
  for (Rank& rank : grid.ranks) {
    const int own = rank.along(axis);
    std::vector<std::vector<Index>> leaving(axis.ranks), arriving(axis.ranks);
    for (const auto& [from, to] : moves) {
      const int sender = axis.owner(from), receiver = axis.owner(to);
      if (sender == own) leaving[receiver].push_back(axis.held(own, from));
      if (receiver == own) arriving[sender].push_back(axis.held(own, to));
    }
    leaving_.emplace_back(leaving, rank.device, rank.*arena);
    arriving_.emplace_back(arriving, rank.device, rank.*arena);
  }
}

template <class T>
void RowMoves<T>::apply(const Each<Matrix<T>>& columns) const {
  Messages sent(grid_.ranks.size()), received(grid_.ranks.size());
  Each<std::vector<Matrix<T>>> arrivals(grid_.ranks.size());
  for (Rank& rank : grid_.ranks) {
    const auto& a = columns[rank.index];
    for (int q = 0; q < axis_.ranks; ++q) {
      const List leaving = leaving_[rank.index][q];
      const auto out = rank.arena.dense<T>(leaving.rows, a.cols);
      copy_listed<T>(rank.device, {a.as_input(), leaving}, {out});
      const bool stays = q == rank.along(axis_);
      const auto in = arrivals[rank.index].emplace_back(
          stays ? out : rank.arena.dense<T>(arriving_[rank.index][q].rows, a.cols));
      const int other = grid_.neighbour(rank, axis_.dimension, q);
      if (!stays && !out.empty()) sent[rank.index].push_back({other, bytes_of(out)});
      if (!stays && !in.empty()) received[rank.index].push_back({other, bytes_of(in)});
    }
  }
  grid_.exchange(sent, received);
  for (Rank& rank : grid_.ranks) {
    for (int q = 0; q < axis_.ranks; ++q)
      copy_listed<T>(rank.device, {arrivals[rank.index][q].as_input()},
                     {columns[rank.index], arriving_[rank.index][q]});
  }
}

template <class T>
struct PanelSwaps<T>::Outcome {
  std::vector<Index> sources;  ///< of the rows k
  std::vector<Move> displaced;

  Outcome(Range k, const std::vector<int>& pivots) : sources(k.size()) {
    std::iota(sources.begin(), sources.end(), k.begin);
    std::map<Index, Index> under;  // the sources of the other rows that change
    for (Index i = k.begin; i < k.end; ++i) {
      const Index p = pivots[i];
      std::swap(sources[i - k.begin],
                p < k.end ? sources[p - k.begin] : under.try_emplace(p, p).first->second);
    }
    for (const auto& [to, from] : under) displaced.push_back({from, to});
  }
};

template <class T>
PanelSwaps<T>::PanelSwaps(RankGrid& grid, const CyclicAxis& axis, Range k, const std::vector<int>& pivots)
    : PanelSwaps(grid, axis, Outcome(k, pivots)) {}

template <class T>
PanelSwaps<T>::PanelSwaps(RankGrid& grid, const CyclicAxis& axis, const Outcome& outcome)
    : grid_(grid),
      axis_(axis),
      count_(static_cast<Index>(outcome.sources.size())),
      displaced_(grid, axis, outcome.displaced) {
  std::vector<std::vector<Index>> sources(axis.ranks), places(axis.ranks);
  for (Index i = 0; i < count_; ++i) {
    const int q = axis.owner(outcome.sources[i]);
    sources[q].push_back(axis.held(q, outcome.sources[i])), places[q].push_back(i);
  }
  for (Rank& rank : grid.ranks) {
    sources_.emplace_back(sources, rank.device, rank.arena);
    places_.emplace_back(places, rank.device, rank.arena);
  }
}

template <class T>
Each<Matrix<T>> PanelSwaps<T>::apply(const Cyclic<T>& a, Range cols) const {
  Each<Matrix<T>> columns, rows;
  Each<std::vector<Matrix<T>>> pieces(grid_.ranks.size());
  Messages messages(grid_.ranks.size());
  for (Rank& rank : grid_.ranks) {
    const auto own = columns.emplace_back(rank.part(a, all_of(axis_), cols));
    rows.push_back(rank.arena.matrix<T>(count_, own.cols));
    for (int q = 0; q < axis_.ranks; ++q) {
      const List sources = sources_[rank.index][q];
      const auto piece = pieces[rank.index].emplace_back(
          axis_.ranks == 1 ? rows.back() : rank.arena.dense<T>(sources.rows, own.cols));
      if (q == rank.along(axis_)) copy_listed<T>(rank.device, {own.as_input(), sources}, {piece});
      messages[rank.index].push_back({q, bytes_of(piece)});
    }
  }
  if (axis_.ranks > 1) {
    grid_.broadcast_now(axis_.dimension, messages);
    for (Rank& rank : grid_.ranks) {
      for (int q = 0; q < axis_.ranks; ++q)
        copy_listed<T>(rank.device, {pieces[rank.index][q].as_input()},
                       {rows[rank.index], places_[rank.index][q]});
    }
  }
  displaced_.apply(columns);
  return rows;
}

template <class T>
void swap_rows_of_l(RankGrid& grid, const Cyclic<T>& a, const std::vector<int>& pivots) {
  auto targets = unmoved(a.rows.extent);
  const auto panels = common_blocks(a.rows, a.cols);
  grid.catch_up();
  for (auto k = panels.rbegin(); k != panels.rend(); ++k) {
    Each<Matrix<T>> columns;
    for (Rank& rank : grid.ranks) columns.push_back(rank.part(a, all_of(a.rows), *k));
    if (std::any_of(columns.begin(), columns.end(), [](const Matrix<T>& own) { return own.cols > 0; })) {
      RowMoves<T>(grid, a.rows, moves_to(targets, k->end)).apply(columns);
      grid.next_step();
    }
    prepend_swaps(targets, pivots, *k);
  }
  grid.finish();
}

template <class T>
void swap_rows(RankGrid& grid, const Cyclic<T>& b, const std::vector<int>& pivots, bool undoes) {
  auto targets = unmoved(b.rows.extent);
  prepend_swaps(targets, pivots, all_of(b.rows));
  auto moves = moves_to(targets, 0);
  for (Move& move : moves) move = undoes ? Move{move.to, move.from} : move;
  const RowMoves<T> all(grid, b.rows, moves, &Rank::kept);
  for (Index j = 0; j < b.cols.most_held(); j += swapped_width(b.cols)) {
    Each<Matrix<T>> columns;
    for (const auto& part : b.parts)
      columns.push_back(part.block(0, min(j, part.cols), part.rows, swapped_width(b.cols)));
    all.apply(columns);
    grid.next_step();
  }
  grid.finish();
}

template class PanelSwaps<Scalar>;
template void swap_rows_of_l(RankGrid&, const Cyclic<Scalar>&, const std::vector<int>&);
template void swap_rows(RankGrid&, const Cyclic<Scalar>&, const std::vector<int>&, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
