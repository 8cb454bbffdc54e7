// The triangular solve of distributed matrices. Whichever of A and B is the smaller to move goes to the
// other.
#include <dense/blas/cases.hpp>
#include <distributed/grid/panels.hpp>
#include <distributed/grid/trsm.hpp>

namespace gabbro::detail {
namespace {

/// One step of substitution, in rows of the system.
struct Step {
  Range solved, next, later;

  Range unsolved() const {
    return {min(min(solved.begin, next.begin), later.begin), max(max(solved.end, next.end), later.end)};
  }
};

/// From the top if A is lower, and otherwise from the bottom.
std::vector<Step> steps_of(Uplo uplo, const CyclicAxis& x, const CyclicAxis& y) {
  const bool is_lower = uplo == Uplo::Lower;
  auto blocks = common_blocks(x, y);
  if (!is_lower) std::reverse(blocks.begin(), blocks.end());
  blocks.push_back(is_lower ? Range{x.extent, x.extent} : Range{0, 0});
  std::vector<Step> steps;
  for (std::size_t s = 0; s + 1 < blocks.size(); ++s) {
    const Range next = blocks[s + 1];
    const Range later{is_lower ? next.end : 0, is_lower ? x.extent : next.begin};
    steps.push_back({blocks[s], next, later});
  }
  return steps;
}

/// Ends a step, whose update(rows, from, to) takes the solved rows out of a slice of some others.
template <class Update>
void look_ahead(RankGrid& grid, const Step& step, const Update& update) {
  grid.catch_up();
  update(step.next, 0, 1);
  grid.defer([update, later = step.later](double from, double to) { update(later, from, to); });
  grid.next_step();
}

/// B := alpha A^-1 B, where A's panels go to B's rows.
template <class T>
void solve_at_b(RankGrid& grid, Uplo uplo, Diag diag, T alpha, const Cyclic<const T>& a, const Cyclic<T>& b) {
  scale(grid, alpha, b);
  const auto x_columns = b.as_input().transposed();
  for (const Step& s : alpha == T(0) ? std::vector<Step>() : steps_of(uplo, a.cols, b.rows)) {
    const Range k = s.solved;
    const auto panel = bring(grid, a, s.unsolved(), k, b.rows);
    for (Rank& rank : grid.ranks)
      step::solve(rank.device, uplo, diag, T(1), panel.at(rank, k), rank.part(b, k, all_of(b.cols)));
    if (s.next.size() == 0) break;

    const auto x = spread(grid, x_columns, all_of(b.cols), k);
    look_ahead(grid, s, [=, &grid, &b](Range some, double from, double to) {
      for (Rank& rank : grid.ranks)
        add_product(rank, T(-1), panel.at(rank, some), x.at(rank), rank.part(b, some, all_of(b.cols)), from,
                    to);
    });
  }
  grid.finish();
}

/// Each rank's own copy of the rows of a narrow matrix that it holds along an axis.
template <class T>
GridPanel<T> kept_along(RankGrid& grid, const CyclicAxis& rows, const Cyclic<T>& like) {
  GridPanel<T> result{rows, all_of(rows), {}, like.by_columns};
  for (Rank& rank : grid.ranks)
    result.parts.push_back(
        rank.kept.matrix<T>(rows.held(rank.along(rows)), like.cols.extent, like.by_columns));
  return result;
}

/// The sum of some rows of `terms` over a grid row or column, at the one that holds those rows and columns of
/// A. The others get a buffer for it. Broadcasts do this in a fixed order, which a reduction need not keep.
template <class T>
Each<Matrix<T>> sum_at_diagonal(RankGrid& grid, const Cyclic<const T>& a, const GridPanel<T>& terms,
                                Range k) {
  Messages messages(grid.ranks.size());
  Each<std::vector<Matrix<T>>> buffers(grid.ranks.size());
  for (Rank& rank : grid.ranks) {
    const auto own = terms.at(rank, k);
    for (int q = 0; q < a.cols.ranks; ++q) {
      const auto buffer =
          buffers[rank.index].emplace_back(rank.arena.matrix<T>(own.rows, own.cols, terms.by_columns));
      if (q == rank.along(a.cols)) step::copy(rank.device, own.as_input(), buffer);
      if (q != a.cols.owner(k.begin)) messages[rank.index].push_back(message_of(rank, a.cols, q, buffer));
    }
  }
  if (a.cols.ranks > 1) grid.broadcast(a.cols.dimension, messages);
  Each<Matrix<T>> sums;
  for (Rank& rank : grid.ranks) {
    const auto sum = sums.emplace_back(
        rank.arena.matrix<T>(rank.local(a.cols, k).size(), terms.at(rank).cols, terms.by_columns));
    for (int q = 0; q < a.cols.ranks && rank.holds(a.rows, k.begin); ++q)
      step::add(rank.device, T(1), buffers[rank.index][q].as_input(), T(q == 0 ? 0 : 1), sum);
  }
  return sums;
}

/// The same for a B within one block of columns, which goes to A. Each rank keeps what its own columns of A
/// take from the right-hand side, and those terms are added up when their rows are solved.
template <class T>
void solve_at_a(RankGrid& grid, Uplo uplo, Diag diag, T alpha, const Cyclic<const T>& a, const Cyclic<T>& b) {
  const auto terms = kept_along(grid, a.rows, b), x = kept_along(grid, a.cols, b);
  const auto given = bring(grid, b.as_input(), all_of(b.rows), all_of(b.cols), a.rows);
  for (Rank& rank : grid.ranks)
    step::add(rank.device, rank.along(a.cols) == 0 ? alpha : T(0), given.at(rank), T(0), terms.at(rank));

  for (const Step& s : steps_of(uplo, a.rows, a.cols)) {
    const Range k = s.solved;
    const auto xk = sum_at_diagonal(grid, a, terms, k);
    Messages messages;
    for (Rank& rank : grid.ranks) {
      if (rank.holds(a.rows, k.begin))
        step::solve(rank.device, uplo, diag, T(1), rank.part(a, k, k), xk[rank.index]);
      messages.push_back({message_of(rank, a.rows, a.rows.owner(k.begin), xk[rank.index])});
    }
    if (a.rows.ranks > 1) grid.broadcast(a.rows.dimension, messages);
    for (Rank& rank : grid.ranks) step::copy(rank.device, xk[rank.index].as_input(), x.at(rank, k));
    look_ahead(grid, s, [=, &grid, &a, &terms](Range some, double from, double to) {
      for (Rank& rank : grid.ranks)
        add_product(rank, T(-1), rank.part(a, some, k), xk[rank.index].as_input().transposed(),
                    terms.at(rank, some), from, to);
    });
  }
  const auto back = realign(grid, x.as_input(), b.rows);
  for (Rank& rank : grid.ranks) {
    if (rank.holds(b.cols, 0)) step::copy(rank.device, back.at(rank), b.parts[rank.index]);
  }
  grid.finish();  // here, since the deferred work refers to `terms`
}

}  // namespace

namespace GABBRO_BACKEND {

template <class T>
CyclicSolve<T>::CyclicSolve(Side side, Uplo uplo, Op op, Diag diag, T alpha, Cyclic<const T> a, Cyclic<T> b)
    : a_(std::move(a)),
      b_(std::move(b)),
      uplo_(move_to_left(side, uplo, op, a_, b_)),
      diag_(diag),
      alpha_(alpha) {}

template <class T>
bool CyclicSolve<T>::moves_b() const {
  const Index width = b_.cols.extent;
  const bool a_would_move = a_.cols.ranks > 1 || !are_aligned(a_.rows, b_.rows);
  const bool is_narrow =
      width <= min(b_.cols.end_of_block(0), a_.cols.block) && 2 * width * a_.cols.ranks <= b_.rows.extent;
  return a_would_move && is_narrow && alpha_ != T(0);
}

template <class T>
Needs CyclicSolve<T>::needs() const {
  if (b_.empty()) return {};
  const Index width = b_.cols.extent, order = max(b_.rows.extent, width);
  if (!moves_b())
    return {order, bring_bytes<T>(a_.rows, a_.cols, b_.rows) + spread_bytes<T>(b_.cols, b_.rows)};
  const auto bytes = [&](Index rows) { return Arena::bytes_for<T>(rows, width); };
  const Index moving = bring_bytes<T>(b_.rows, b_.cols, a_.rows) + realign_bytes<T>(a_.cols, width, b_.rows);
  return {order, moving + (a_.cols.ranks + 1) * bytes(a_.cols.width()),
          bytes(a_.rows.most_held()) + bytes(a_.cols.most_held())};
}

template <class T>
void CyclicSolve<T>::run(RankGrid& grid) const {
  if (b_.empty()) return;
  (moves_b() ? solve_at_a<T> : solve_at_b<T>)(grid, uplo_, diag_, alpha_, a_, b_);
}

template class CyclicSolve<Scalar>;

}  // namespace GABBRO_BACKEND

template <class Space, class T>
void grid_trsm(const RankSet<Space>& ranks, Side side, Uplo uplo, Op op, Diag diag, T alpha,
               Cyclic<const T> a, Cyclic<T> b) {
  const CyclicSolve<T> solve(side, uplo, op, diag, alpha, std::move(a), std::move(b));
  RankGrid grid(ranks, solve.needs());
  solve.run(grid);
}

template void grid_trsm(const RankSet<Exec>&, Side, Uplo, Op, Diag, Scalar, Cyclic<const Scalar>,
                        Cyclic<Scalar>);

}  // namespace gabbro::detail
