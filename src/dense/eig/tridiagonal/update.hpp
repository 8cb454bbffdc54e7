// The eigenvectors of a merge: those of its halves, times those of D + rho z z^T.
//
// How many there are after deflation is known only on the device. So each launch is sized for all of them,
// and the teams that have nothing to do end at once.
#pragma once

#include <dense/eig/tridiagonal/merge.hpp>
#include <kernels/product.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The two operands of a level's products, in a buffer of about n^2 elements.
template <class R>
struct Update {
  Level level;
  Merges all;
  Matrix<R> vectors;
  R* buffer;
  int first_wanted, last_wanted;  ///< among a merge's eigenvalues in ascending order
  bool is_left = false;           ///< whether these are the left vectors of an SVD
  int pass = 0;

  /// The roots of a merge that one pass takes. The last merge needs two passes to stay within the buffer.
  KOKKOS_FUNCTION int span() const {
    return round_up(min(level.longest(), max(ceil_div(level.n, 2), 1024)), 4);
  }
  KOKKOS_FUNCTION int height() const { return round_up(level.longest_half(), 4); }
  KOKKOS_FUNCTION Index half_size() const { return Index{height()} * level.longest_half(); }
  KOKKOS_FUNCTION Index merge_size() const { return 2 * half_size() + Index{span()} * level.longest(); }

  /// The columns that are not deflated, in the top (0) or bottom (1) half of a merge.
  GABBRO_KERNEL Matrix<R> old_vectors(const Merge& merge, int side) const {
    const Deflated left = all.of(merge);
    return {buffer + merge.number * merge_size() + side * half_size(), height(),
            side == 0 ? left.in_top : left.in_bottom, 1, height()};
  }
  GABBRO_KERNEL int first_place(const Merge& merge, int side) const {
    return side == 0 ? 0 : all.of(merge).poles - all.of(merge).in_bottom;
  }
  /// The transpose of this pass's eigenvectors of D + rho z z^T.
  GABBRO_KERNEL Matrix<R> new_vectors(const Merge& merge) const {
    R* const data = buffer + merge.number * merge_size() + 2 * half_size();
    const int poles = all.of(merge).poles;
    return EigTuning::merges_by_rows ? Matrix<R>{data, span(), poles, 1, span()}
                                     : Matrix<R>{data, span(), poles, level.longest(), 1};
  }

  /// A root's place among all eigenvalues is at most the deflated ones later, and a tie moves it by one.
  GABBRO_KERNEL int first_root(const Merge& merge) const {
    return max(first_wanted - (merge.size() - all.of(merge).poles) - 1, 0) + pass * span();
  }
  GABBRO_KERNEL int roots(const Merge& merge) const {
    return min(min(last_wanted + 1, all.of(merge).poles) - first_root(merge), span());
  }
};

/// Copies the old vectors, so that the new ones can take their columns. A group of lanes to a column of a
/// half.
template <class R>
struct GatherOldVectors {
  Update<R> update;

  KOKKOS_FUNCTION int items() const { return 2 * update.level.merges() * update.level.longest_half(); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, items(), [&](int item, int lane) {
      const int j = item % update.level.longest_half(), side = item / update.level.longest_half() % 2;
      const Merge merge = update.level[item / update.level.longest_half() / 2];
      const auto copy = update.old_vectors(merge, side);
      if (j >= copy.cols) return;
      const int rows = side == 0 ? merge.middle - merge.begin : merge.end - merge.middle;
      const R* __restrict__ from =
          update.vectors.address(side == 0 ? merge.begin : merge.middle,
                                 update.all.sources[merge.begin + update.first_place(merge, side) + j]);
      R* __restrict__ to = copy.address(0, j);
      GABBRO_UNROLL_BY_4
      for (int i = lane; i < copy.rows; i += group_size) to[i] = i < rows ? from[i] : R(0);
    });
  }
};

/// The z of which the computed roots are the exact eigenvalues, by Loewner's formula. With it, the vectors
/// are orthogonal however close the roots are (Gu and Eisenstat, 1995). A group of lanes to a pole.
struct ExactWeights {
  Level level;
  Merges all;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, level.n, [&](int i, int lane) {
      const Merge merge = level.holding(i);
      const int end = merge.begin + all.of(merge).poles;
      if (i >= end) return;
      const double pole = all.poles[i], rho = all.of(merge).rho;
      double product = 1;
      GABBRO_UNROLL_BY_4
      for (int j = merge.begin + lane; j < end; j += group_size)
        product *= all.roots[j].minus(all.is_svd, pole) *
                   backend::reciprocal(j == i ? rho : difference(all.is_svd, all.poles[j], pole));
      for (int distance = 1; distance < group_size; distance *= 2)
        product *= of_lane(product, lane ^ distance);
      if (lane == 0) all.exact_weights[i] = std::copysign(std::sqrt(product), all.weights[i]);
    });
  }
};

/// (root I - D)^-1 z, or a left singular vector from that, normalized. A group of lanes to a root.
template <class R>
struct FormNewVectors {
  Update<R> update;

  KOKKOS_FUNCTION int items() const { return update.level.merges() * update.span(); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, items(), [&](int item, int lane) {
      const Merge merge = update.level[item / update.span()];
      const int j = item % update.span(), roots = update.roots(merge);
      if (roots <= 0 || j >= round_up(roots, 4))
        return;  // The last is repeated, for loads of several at once.
      const auto u = update.new_vectors(merge);
      const auto count = static_cast<int>(u.cols);
      const Root root = update.all.roots[merge.begin + update.first_root(merge) + min(j, roots - 1)];
      const double* __restrict__ poles = update.all.poles + merge.begin;
      const double* __restrict__ z = update.all.exact_weights + merge.begin;
      const int* __restrict__ places = update.all.places + merge.begin;
      const double in_new_row = update.is_left ? 1 / std::sqrt(update.all.of(merge).rho) : 0;
      const auto element = [&](int i) {
        const double right = z[i] * backend::reciprocal(root.minus(update.all.is_svd, poles[i]));
        return !update.is_left ? right : i == 0 ? in_new_row : poles[i] * right;
      };
      double squares = 0;
      GABBRO_UNROLL_BY_4
      for (int i = lane; i < count; i += group_size) squares += squared(element(i));
      const double scale = 1 / std::sqrt(group_sum(squares, lane));
      R* __restrict__ to = u.address(j, 0);
      GABBRO_UNROLL_BY_4
      for (int i = lane; i < count; i += group_size)
        to[places[i] * u.col_stride] = static_cast<R>(scale * element(i));
    });
  }
};

/// A team to a tile of a half of a merge.
template <class R>
struct MultiplyVectors {
  using Shape = Tuning::ProductTile<R>;
  Update<R> update;
  int tile_rows = ceil_div(update.level.longest_half(), Shape::rows),
      tile_cols = ceil_div(update.span(), Shape::cols);

  Index teams() const { return Index{2} * update.level.merges() * tile_rows * tile_cols; }

  GABBRO_KERNEL void operator()(const Member& member) const {
    // As in gemm, teams go through bands of a few tile rows.
    const int tiles = tile_rows * tile_cols, place = member.league_rank() % tiles,
              side = member.league_rank() / tiles % 2;
    const int band_start = place / (Tuning::band * tile_cols) * Tuning::band;
    const int band_rows = min(int{Tuning::band}, tile_rows - band_start),
              in_band = place - band_start * tile_cols;
    const int row = (band_start + in_band % band_rows) * Shape::rows, col = in_band / band_rows * Shape::cols;

    const Merge merge = update.level[member.league_rank() / tiles / 2];
    const int top = (side == 0 ? merge.begin : merge.middle) + row;
    const int rows = min((side == 0 ? merge.middle : merge.end) - top, int{Shape::rows});
    const int cols = min(update.roots(merge) - col, int{Shape::cols});
    if (rows <= 0 || cols <= 0) return;
    const auto a = update.old_vectors(merge, side).from(row, 0).first_rows(round_up(rows, 4));
    const auto b =
        update.new_vectors(merge).block(col, update.first_place(merge, side), round_up(cols, 4), a.cols);

    Tile<Shape> tile(member);
    tile.start_at_zero({nullptr, rows, cols, 0, 0}, Region::all_diagonals);
    add_product(tile, a.as_input(), b.as_input());
    const int* const columns = update.all.columns + merge.begin + update.first_root(merge) + col;
    for (int first = 0; first < cols; first += Shape::strip) {
      tile.sum.visit_columns(first, rows, [&](int i, int k, R x) {
        if (i < rows && first + k < cols)
          update.vectors.data[top + i + columns[first + k] * update.vectors.col_stride] = x;
      });
    }
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
