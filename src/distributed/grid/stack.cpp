#include <distributed/grid/stack.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
void factor_stacked(RankGrid& grid, const Cyclic<T>& a, Range k, const Stack& stack,
                    const Each<Matrix<T>>& pieces, const Each<Bytes>& results,
                    const std::function<void(Rank&, const Matrix<T>&)>& factor) {
  const int root = stack_root(a, k), dimension = a.rows.dimension;
  Messages at_root(grid.ranks.size()), at_others(grid.ranks.size()), shared(grid.ranks.size());
  Each<std::vector<Matrix<T>>> buffers(
      grid.ranks.size());  // The root has one for each rank, and the others one.
  Rank* leader = nullptr;
  for (Rank& rank : grid.ranks) {
    if (!rank.holds(a.cols, k.begin)) continue;
    if (a.rows.ranks == 1) return factor(rank, pieces[rank.index]);
    shared[rank.index].push_back({root, results[rank.index]});
    auto& own = buffers[rank.index];
    if (rank.along(a.rows) != root) {
      own.push_back(rank.arena.dense<T>(pieces[rank.index].rows, k.size()));
      step::copy(rank.device, pieces[rank.index].as_input(), own[0]);
      at_others[rank.index].push_back({grid.neighbour(rank, dimension, root), bytes_of(own[0])});
      continue;
    }
    leader = &rank;
    for (int q = 0; q < a.rows.ranks; ++q) {
      own.push_back(q == root ? pieces[rank.index] : rank.arena.dense<T>(stack.heights[q], k.size()));
      if (q != root) at_root[rank.index].push_back({grid.neighbour(rank, dimension, q), bytes_of(own[q])});
    }
  }

  grid.exchange(at_others, at_root);
  if (leader != nullptr) {
    const auto whole = leader->arena.matrix<T>(stack.height, k.size());
    const auto& own = buffers[leader->index];
    for (int q = 0; q < a.rows.ranks; ++q) copy_runs(leader->device, own[q].as_input(), whole, stack.runs[q]);
    factor(*leader, whole);
    for (int q = 0; q < a.rows.ranks; ++q) {
      auto back = stack.runs[q];
      for (Run& run : back) std::swap(run.from, run.to);
      copy_runs(leader->device, whole.as_input(), own[q], back);
    }
  }
  grid.exchange(at_root, at_others);
  grid.broadcast_now(dimension, shared);
  for (Rank& rank : grid.ranks) {
    if (!at_others[rank.index].empty())
      step::copy(rank.device, buffers[rank.index][0].as_input(), pieces[rank.index]);
  }
}

template void factor_stacked(RankGrid&, const Cyclic<Scalar>&, Range, const Stack&,
                             const Each<Matrix<Scalar>>&, const Each<Bytes>&,
                             const std::function<void(Rank&, const Matrix<Scalar>&)>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
