// One tile of a matrix in the hands of one team.
#pragma once

#include <tile/team.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A tile stays in the accumulator from its first update to its last. Operands pass through two panels
/// in scratch: `left` has a row for each row of the tile, and `right` a row for each of its columns.
template <class Shape>
class Tile {
 public:
  using T = typename Shape::Scalar;
  using Left = Panel<T, backend::pitch<T>(Shape::rows)>;
  using Right = Panel<T, backend::pitch<T>(Shape::cols)>;
  static constexpr int panel_width = most(Shape::stages * Shape::depth, Shape::strip);

  struct Scratch {
    alignas(scratch_alignment) T left[Left::pitch * panel_width];
    alignas(scratch_alignment) T right[Right::pitch * panel_width];
    alignas(scratch_alignment) typename backend::Accumulator<Shape>::Storage sum;
    Divisor<T> divisors[Shape::strip];
    int progress[2];
    int ticket;
  };

  const Member& member;
  const int rank;
  Scratch& scratch;
  backend::Accumulator<Shape> sum;
  Region region{};  ///< The tile, padded with zeros to whole strips.

  GABBRO_KERNEL explicit Tile(const Member& team)
      : member(team), rank(team.team_rank()), scratch(scratch_of<Scratch>(team)), sum(rank, scratch.sum) {}

  GABBRO_KERNEL void barrier() const { member.team_barrier(); }
  GABBRO_KERNEL Left left(bool conjugated = false) const { return {scratch.left, conjugated}; }
  GABBRO_KERNEL Right right(bool conjugated = false) const { return {scratch.right, conjugated}; }

  /// The elements of a block of at most Shape::rows x Shape::cols, up to a diagonal.
  GABBRO_KERNEL static Region elements(const Matrix<T>& block, int last_diagonal = Region::all_diagonals) {
    return {0, static_cast<int>(block.rows), 0, static_cast<int>(block.cols), last_diagonal};
  }

  GABBRO_KERNEL void start_at_zero(const Region& used) {
    region = {0, round_up(used.row_end, Shape::grain), 0, round_up(used.col_end, Shape::strip), used.last_diagonal};
    sum.clear(region);
  }

  /// Starts the sum at -alpha * block. Solves and factorizations subtract products from their tile, and
  /// the hardware only adds them, so they hold its negative.
  GABBRO_KERNEL void start_negated(const Matrix<T>& block, const Region& used, T alpha = T(1)) {
    start_at_zero(used);
    sum.update(used, [&](int i, int j, T /*zero*/) { return -scaled(alpha, block(i, j)); });
  }

  /// Puts the strip of columns from `first` on into the left panel, with its true sign.
  GABBRO_KERNEL void take_columns(int first) {
    const auto strip = left();
    sum.visit({0, region.row_end, first, first + Shape::strip},
              [&](int i, int j, T value) { strip(i, j - first) = T(0) - value; });  // -value would make -0
  }

  /// Puts the strip of rows from `first` on into the right panel, transposed, with its true sign.
  GABBRO_KERNEL void take_rows(int first) {
    const auto strip = right();
    sum.visit({first, first + Shape::strip, 0, region.col_end},
              [&](int i, int j, T value) { strip(j, i - first) = T(0) - value; });
  }

  /// Writes a finished strip to the first columns of `out`, where keep(i, k) holds.
  template <class Strip, class Keep>
  GABBRO_KERNEL void store_strip(const Strip& strip, const Matrix<T>& out, const Keep& keep) const {
    for_each_element<Shape::threads, Shape::rows, Shape::strip>(
        rank, static_cast<int>(out.rows), least(static_cast<int>(out.cols), Shape::strip), out.by_columns(),
        [&](int i, int k) {
          if (keep(i, k)) out(i, k) = strip(i, k);
        });
  }

  /// Subtracts the product of two finished strips from the tile, from element (row, col) on.
  template <class Factor>
  GABBRO_KERNEL void eliminate_strip(const Factor& factor, int row, int col) {
    if (col >= region.col_end) return;
    sum.template add_product<Shape::strip>(left(), factor, Shape::strip,
                                           {row, region.row_end, col, region.col_end, region.last_diagonal});
  }
};

/// Queues a kernel whose teams each work on one Tile<Shape>.
template <class Shape, class Kernel>
void launch_tiles(const char* label, const Exec& exec, Index tiles, const Kernel& kernel) {
  launch<Shape, typename Tile<Shape>::Scratch, Kokkos::Dynamic>(label, exec, tiles, kernel);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
