// The tile factorizations. Each strip of a diagonal tile takes three steps: one group of lanes factors
// its diagonal block, the team solves the rest of it against that block, and the accumulator subtracts
// it from the strips to come.
#pragma once

#include <kernels/cyclic.hpp>
#include <kernels/exchange.hpp>
#include <kernels/solve.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// LAPACK's info, seen from a block that starts `origin` places down the diagonal. It starts as zero.
struct Info {
  int* value;
  Index origin = 0;

  KOKKOS_FORCEINLINE_FUNCTION Info from(Index k) const { return {value, origin + k}; }

  /// Pivots depend on each other and so come in order: the first failure to be reported is the first.
  GABBRO_KERNEL void fail_at(int k) const {
    if (*value == 0) *value = static_cast<int>(origin + k + 1);
  }
};

template <class Shape>
using DiagonalBlock =
    CyclicMatrix<typename Shape::Scalar, Shape::strip, Shape::block_row_lanes, Shape::block_col_lanes>;

/// Cholesky of the block at row s of the left panel, which has `count` pivots and then padding. A hasty
/// attempt returns false, and leaves the block as it was, unless every pivot is ordinary and positive.
template <bool IsHasty, class Shape>
GABBRO_KERNEL bool factor_diagonal_block(Tile<Shape>& tile, int s, int count, const Info& info) {
  using T = typename Shape::Scalar;
  const auto l = tile.left().from(s, 0);
  DiagonalBlock<Shape> block(tile.rank);
  block.for_each([&](int i, int k, T& x) { x = l(i, k); });
  int failed = Shape::strip;
  const auto on_pivot = [&](int k, Real<T> pivot, Real<T> inverse_root) {
    constexpr Real<T> lowest = min_ordinary<Real<T>>, highest = max_ordinary<Real<T>>;
    const bool is_fine = IsHasty ? (pivot >= lowest) & (pivot <= highest) : pivot > 0;
    failed = is_fine ? failed : min(failed, k);
    if (tile.rank == 0) tile.scratch.divisors[k] = Divisor<T>::from_reciprocal(T(inverse_root));
  };
  block.template factor_cholesky<IsHasty>(0, LaneExchange<true>(), on_pivot);
  if (IsHasty && failed < Shape::strip) return false;
  block.for_each([&](int i, int k, const T& x) { l(i, k) = x; });
  if (tile.rank == 0 && failed < count) info.fail_at(s + failed);
  return true;
}

/// Finishes a tile that holds minus the top of a lower trapezoid A, by writing the L of A = L L1^H to
/// `out`, where L1 is the leading square of L. Publishes each strip.
template <class Shape, class T>
GABBRO_KERNEL void cholesky_tile(Tile<Shape>& tile, const Matrix<T>& out, const Progress& progress,
                                 const Info& info) {
  constexpr int strip = Shape::strip;
  const auto order = static_cast<int>(out.cols);
  const auto l = tile.left();

  for (int s = 0; s < order; s += strip) {
    tile.take_columns(s);
    tile.barrier();

    if (s > 0) publish(tile, progress, s);  // late, where its delay hides behind the diagonal block
    if (tile.rank < DiagonalBlock<Shape>::lanes) {
      const int count = min(strip, order - s);
      const bool is_done = Tuning::speculates && count == strip &&
                           factor_diagonal_block<Tuning::speculates>(tile, s, count, info);
      if (!is_done) factor_diagonal_block<false>(tile, s, count, info);
    }
    tile.barrier();

    substitute_rows(tile, s + strip, tile.left(true).from(s, 0));
    // The roots are off the chain of pivots: nothing in this tile needs them.
    for_each_index<Shape::threads>(tile.rank_from_end(), s, min(s + strip, order),
                                   [&](int k) { out(k, k) = root_of_pivot(l(k, k - s)); });
    tile.barrier();

    tile.store_strip(l, out.from(0, s), s + 1, 1);
    tile.eliminate_strip(tile.left(true), s + strip, s + strip);
    tile.barrier();
  }
  publish(tile, progress, order);
}

/// Finishes a square tile that holds -A by writing the L and U of A = L U to `out`. Publishes each strip,
/// as columns of L and as rows of U.
template <class Shape, class T>
GABBRO_KERNEL void lu_tile(Tile<Shape>& tile, const Matrix<T>& out, const Progress& l_progress,
                           const Progress& u_progress, const Info& info) {
  static_assert(Shape::rows == Shape::cols);
  constexpr int strip = Shape::strip;
  const auto order = static_cast<int>(min(out.rows, out.cols));
  const auto l = tile.left();
  const auto ut = tile.right();  // U^T

  for (int s = 0; s < order; s += strip) {
    tile.take_columns(s);
    tile.take_rows(s);
    tile.barrier();

    if (s > 0) publish(tile, l_progress, s), publish(tile, u_progress, s);
    // Groups take turns, or the same one of a multiprocessor's schedulers would get every team's blocks.
    constexpr int lanes = DiagonalBlock<Shape>::lanes;
    const int lane = tile.rank - s / strip * lanes % max(Shape::threads - lanes, 1);
    if (lane >= 0 && lane < lanes) {
      DiagonalBlock<Shape> block(tile.rank);
      block.for_each([&](int i, int k, T& x) { x = l(s + i, k); });
      int failed = strip;
      block.factor_lu(
          0, strip, LaneExchange<false>(),
          [&](int k, const Divisor<T>& divisor) {
            if (lane == 0) tile.scratch.divisors[k] = divisor;
          },
          [&](int k, const T& pivot) { failed = pivot == T(0) ? min(failed, k) : failed; });
      block.for_each([&](int i, int k, const T& x) { l(s + i, k) = ut(s + k, i) = x; });
      if (lane == 0 && failed < min(strip, order - s)) info.fail_at(s + failed);
    }
    tile.barrier();

    // The rows of L go to the first threads of the team, and the columns of U to the last.
    substitute_rows(tile, s + strip, ut.from(s, 0));
    substitute<Shape>(tile.rank_from_end(), ut, s + strip, tile.region.col_end, l.from(s, 0), nullptr);
    tile.barrier();

    tile.store_strip(l, out.from(0, s), s);
    tile.store_strip(ut, out.transposed().from(0, s), s + strip);
    tile.eliminate_strip(ut, s + strip, s + strip);
    tile.barrier();
  }
  publish(tile, l_progress, order), publish(tile, u_progress, order);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
