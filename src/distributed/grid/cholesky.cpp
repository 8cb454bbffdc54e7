// The right-looking Cholesky factorization of a distributed matrix with square blocks, and the solves that
// use it.
#include <distributed/grid/panels.hpp>
#include <distributed/grid/trsm.hpp>
#include <kernels/batch/kernels.hpp>
#include <numeric>

namespace gabbro::detail {
namespace {

/// A rank's share of A -= L L^H in the lower triangle. The diagonal crosses its part as a staircase.
template <class T>
class Update {
 public:
  /// `down` and `across` are the rows of L, from `first` on, that go with the rank's rows and its columns.
  Update(Rank& rank, const Cyclic<T>& a, Index first, const Matrix<const T>& down,
         const Matrix<const T>& across)
      : rank_(rank),
        rows_(a.rows),
        cols_(a.cols),
        part_(a.parts[rank.index]),
        down_(down),
        across_(across),
        top_(rows_.held(rank.along(rows_), first)),
        left_(cols_.held(rank.along(cols_), first)) {}

  /// In the rank's columns of a range of whole blocks.
  void in(Range columns) const {
    const Range local = rank_.local(cols_, columns);
    if (local.size() == 0) return;
    on_stairs(local);
    under_stairs(local, part_.rows);
  }

 private:
  Index global(Index j) const { return cols_.global(rank_.along(cols_), j); }
  Index first_row_from(Index i) const { return rows_.held(rank_.along(rows_), i); }
  Matrix<const T> left_factor(Index i, Index count) const {
    return down_.block(i - top_, 0, count, down_.cols);
  }
  Matrix<const T> right_factor(Index j, Index count) const {
    return across_.block(j - left_, 0, count, across_.cols).adjoint();
  }

  /// Halving leaves products that are as large as can be.
  void under_stairs(Range cols, Index bottom) const {
    const Index top = first_row_from(cols_.end_of_block(global(cols.end - 1)));
    step::gemm(rank_.device, T(-1), left_factor(top, bottom - top), right_factor(cols.begin, cols.size()),
               T(1), part_.block(top, cols.begin, bottom - top, cols.size()));
    const Index half = cols.begin + (cols.size() + cols_.block - 1) / cols_.block / 2 * cols_.block;
    if (half == cols.begin) return;
    under_stairs({cols.begin, half}, top);
    under_stairs({half, cols.end}, top);
  }

  /// The diagonal blocks that a rank holds are evenly spaced, so all the full ones are a batch.
  void on_stairs(Range cols) const {
    const Index size = cols_.block, period = std::lcm<Index>(rows_.ranks, cols_.ranks);
    const Index down = period / rows_.ranks * size, across = period / cols_.ranks * size;
    Index j = cols.begin;
    while (j < cols.end && !rank_.holds(rows_, global(j))) j += size;
    for (Index count = 0; j < cols.end; j += count * across) {
      const Index order = min(size, cols.end - j), i = first_row_from(global(j));
      count = (cols.end - j - order) / across + 1;
      const auto l = left_factor(i, order), r = right_factor(j, order);
      const auto c = part_.block(i, j, order, order);
      rank_.device.compute(
          {reads(down_), reads(across_), writes(part_.block(i, j, part_.rows, cols.end - j))},
          [&](const Context& context) {
            multiply(context, Part::LowerWithRealDiagonal, T(-1),
                     Batch<const T>{l, count, down * l.row_stride},
                     Batch<const T>{r, count, across * r.col_stride}, T(1),
                     Batch<T>{c, count, down * c.row_stride + across * c.col_stride});
          });
    }
  }

  Rank& rank_;
  CyclicAxis rows_, cols_;
  Matrix<T> part_;
  Matrix<const T> down_, across_;
  Index top_, left_;
};

/// Factors the block of columns k.
template <class T>
void factor_panel(RankGrid& grid, const Cyclic<T>& a, Range k) {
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
    step::solve(rank.device, Uplo::Lower, Diag::NonUnit, T(1), diagonal[rank.index].adjoint(),
                rank.part(a, {end, n}, k).transposed());
  }
}

template <class T>
Needs cholesky_needs(const Cyclic<T>& a) {
  const Index n = a.rows.extent, size = min(a.cols.block, n);
  return {n, Arena::bytes_for<T>(size, size) + panel_bytes<T>(a.rows, a.cols, a.cols)};
}

template <class T>
int cholesky(RankGrid& grid, const Cyclic<T>& a) {
  const Index n = a.rows.extent, size = min(a.cols.block, n);
  const auto factors = a.as_input();
  for (Range k{0, size}; k.size() > 0; k = {k.end, a.cols.end_of_block(k.end)}) {
    factor_panel(grid, a, k);
    if (k.end == n) break;
    const Range under{k.end, n};
    const auto down = spread(grid, factors, under, k), across = realign(grid, factors, down, under, a.cols);
    const auto update = [=, &grid, &a](Range columns) {
      for (Rank& rank : grid.ranks)
        Update<T>(rank, a, k.end, down[rank.index], across[rank.index]).in(columns);
    };
    const Index next = a.cols.end_of_block(k.end);
    grid.catch_up();
    update({k.end, next});
    grid.defer([=](double from, double to) {
      // Slices of a triangle, with equal areas.
      const auto column = [&](double area) {
        const double blocks =
            (1 - std::sqrt(1 - area)) * static_cast<double>(n - next) / static_cast<double>(size);
        return area == 1 ? n : min<Index>(next + std::llround(blocks) * size, n);
      };
      update({column(from), column(to)});
    });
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
