// The right-looking Cholesky factorization of a distributed matrix, and the solves that use it.
#include <distributed/grid/triangle.hpp>
#include <distributed/grid/trsm.hpp>

namespace gabbro::detail {
namespace {

/// Factors the block of columns k.
template <class T>
void cholesky_panel(RankGrid& grid, const Cyclic<T>& a, Range k) {
  const Index n = a.rows.extent;
  // A rank that holds the whole panel does it in one launch.
  const Index end = a.rows.ranks == 1 ? n : k.end;
  for (Rank& rank : grid.ranks) {
    if (rank.holds(a.rows, k.begin) && rank.holds(a.cols, k.begin))
      step::cholesky_columns(rank.device, rank.part(a, {k.begin, end}, k), k.begin, rank.info);
  }
  if (end == n) return;
  const auto diagonal = spread(grid, a.as_input().transposed(), k, k);  // L11^T
  for (Rank& rank : grid.ranks) {                                       // L21 := A21 L11^-H, transposed
    step::solve(rank.device, Uplo::Lower, Diag::NonUnit, T(1), diagonal.at(rank).adjoint(),
                rank.part(a, {end, n}, k).transposed());
  }
}

template <class T>
Needs cholesky_needs(const Cyclic<T>& a) {
  const Index width = min(a.rows.width(), a.cols.width());
  return {a.rows.extent, Arena::bytes_for<T>(width, width) + bring_bytes<T>(a.rows, a.cols, a.cols)};
}

template <class T>
int cholesky(RankGrid& grid, const Cyclic<T>& a) {
  const Index n = a.rows.extent;
  for (const Range k : common_blocks(a.rows, a.cols)) {
    cholesky_panel(grid, a, k);
    if (k.end == n) break;
    const Range next = common_block(k.end, a.rows, a.cols);
    const auto l21 = spread(grid, a.as_input(), {k.end, n}, k);
    const TriangleUpdate<T> update{T(-1), l21, realign(grid, l21, a.cols), a};
    grid.catch_up();
    update.in(grid, next);
    grid.defer([=, &grid](double from, double to) { update.in(grid, {next.end, n}, from, to); });
    grid.next_step();
  }
  return grid.finish();
}

/// The forward solve with a Cholesky factor, and the backward one.
template <class T>
std::array<CyclicSolve<T>, 2> solves(Uplo uplo, const Cyclic<const T>& a, const Cyclic<T>& b) {
  const auto with = [&](bool is_adjoint) {
    return CyclicSolve<T>(Side::Left, uplo, is_adjoint ? Op::ConjTrans : Op::NoTrans, Diag::NonUnit, T(1), a,
                          b);
  };
  return {with(uplo == Uplo::Upper), with(uplo == Uplo::Lower)};
}

}  // namespace

template <class Space, class T>
void grid_potrs(const RankSet<Space>& ranks, Uplo uplo, const Cyclic<const T>& a, const Cyclic<T>& b) {
  const auto [forward, backward] = solves(uplo, a, b);
  RankGrid grid(ranks, forward.needs() | backward.needs());
  forward.run(grid);
  backward.run(grid);
}

template <class Space, class T>
int grid_posv(const RankSet<Space>& ranks, Uplo uplo, const Cyclic<T>& a, const Cyclic<T>& b) {
  if (a.rows.extent == 0) return 0;
  const auto lower = uplo == Uplo::Lower ? a : a.transposed();
  const auto [forward, backward] = solves(uplo, a.as_input(), b);
  RankGrid grid(ranks, cholesky_needs(lower) | forward.needs() | backward.needs());
  const int info = cholesky(grid, lower);
  if (info == 0) forward.run(grid), backward.run(grid);
  return info;
}

template void grid_potrs(const RankSet<Exec>&, Uplo, const Cyclic<const Scalar>&, const Cyclic<Scalar>&);
template int grid_posv(const RankSet<Exec>&, Uplo, const Cyclic<Scalar>&, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
