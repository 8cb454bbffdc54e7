// One tile of a matrix in the hands of one team.
#pragma once

#include <algorithm>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A tile stays in the accumulator from its first update to its last. Operands pass through two panels
/// in scratch: `left` has a row for each row of the tile, and `right` a row for each of its columns.
template <class Shape>
class Tile {
 public:
  using T = typename Shape::Scalar;
  using Left = Panel<T, backend::pitch<T>(Shape::rows)>;
  using Right = Panel<T, backend::pitch<T>(Shape::cols)>;

  static_assert(Shape::threads == 1 || Shape::threads >= Shape::rows);

  struct Scratch {
    alignas(scratch_alignment) T left[Left::pitch * max(Shape::stages * Shape::depth, Shape::strip)];
    alignas(scratch_alignment) T right[Right::pitch * max(Shape::stages * Shape::depth, 2 * Shape::strip)];
    alignas(scratch_alignment) typename backend::Accumulator<Shape>::Storage sum;
    Divisor<T> divisors[Shape::strip];
    T diagonal[Shape::strip];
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

  GABBRO_KERNEL void barrier() const { backend::barrier(member); }
  GABBRO_KERNEL int rank_from_end() const { return Shape::threads - 1 - rank; }
  GABBRO_KERNEL Left left(bool conjugated = false) const { return {scratch.left, conjugated}; }
  GABBRO_KERNEL Right right(bool conjugated = false) const { return {scratch.right, conjugated}; }

  /// Makes the tile as large as `block`, up to a diagonal, and all zero.
  GABBRO_KERNEL void start_at_zero(const Matrix<T>& block, int last_diagonal) {
    cover(block, last_diagonal);
    sum.clear(region);
  }

  /// Starts the sum at -alpha * block. Solves and factorizations subtract products from their tile, and
  /// the hardware only adds them, so they hold its negative.
  GABBRO_KERNEL void start_negated(const Matrix<T>& block, T alpha = T(1),
                                   int last_diagonal = Region::all_diagonals) {
    cover(block, last_diagonal);
    sum.load(block, region, [=](const T& x) { return -scaled(alpha, x); });
  }

  /// Puts the strip of columns from `first` on into the left panel, with its true sign.
  GABBRO_KERNEL void take_columns(int first) {
    sum.visit_columns(first, region.row_end,
                      [strip = left()](int i, int k, T x) { strip(i, k) = T(0) - x; });  // -x makes -0
  }

  /// Puts the strip of rows from `first` on into the right panel, transposed, with its true sign.
  GABBRO_KERNEL void take_rows(int first) {
    sum.visit_rows(first, region.col_end, [strip = right()](int j, int k, T x) { strip(j, k) = T(0) - x; });
  }

  /// Writes a finished strip to the first columns of `out`: column k from row first + slope * k on.
  /// After a barrier, this and all that the team wrote before it can be published.
  template <class Strip>
  GABBRO_KERNEL void store_strip(const Strip strip, const Matrix<T> out, int first = 0, int slope = 0) const {
    const auto rows = static_cast<int>(out.rows);
    const int cols = min(static_cast<int>(out.cols), Shape::strip);
    if constexpr (Shape::threads == 1) {  // Whole lines, without a test for each element.
      if (out.row_stride == 1) {
        for (int k = 0; k < cols; ++k) {
          const int i = min(first + slope * k, rows);
          std::copy(&strip(i, k), &strip(rows, k), out.address(i, k));
        }
        return;
      }
      if (cols == Shape::strip && slope == 0) {
        for (int i = first; i < rows; ++i) {
          GABBRO_UNROLL
          for (int k = 0; k < Shape::strip; ++k) out(i, k) = strip(i, k);
        }
        return;
      }
    }
    for_each_address<Shape::threads, Shape::rows, Shape::strip>(
        rank, out, rows, cols, [=](int i, int k, T* element) {
          const T x = strip(i, k);
          if ((i < rows) & (k < cols) & (i >= first + slope * k)) *element = x;
        });
    backend::finish_stores();
  }

  /// Subtracts the product of two finished strips from the tile, from element (row, col) on.
  template <class Factor>
  GABBRO_KERNEL void eliminate_strip(const Factor& factor, int row, int col) {
    if (col >= region.col_end) return;
    sum.template add_product<Shape::strip>(left(), factor, Shape::strip,
                                           {row, region.row_end, col, region.col_end, region.last_diagonal});
  }

 private:
  GABBRO_KERNEL void cover(const Matrix<T>& block, int last_diagonal) {
    region = {0, round_up(static_cast<int>(block.rows), Shape::grain), 0,
              round_up(static_cast<int>(block.cols), Shape::strip), last_diagonal};
  }
};

/// Queues a kernel whose teams each work on one Tile<Shape>.
template <class Shape, class Kernel>
void launch_tiles(const char* label, const Context& context, Index tiles, const Kernel& kernel) {
  launch<Shape, typename Tile<Shape>::Scratch, Kokkos::Dynamic>(label, context, tiles, kernel);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
