// A GPU's accumulator: a tile in the registers of a team.
#pragma once

#include <common/panel.hpp>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// Puts eight neighbouring columns of a panel in different banks of scratch.
template <class T>
constexpr int pitch(int rows) {
  return rows + 16 / static_cast<int>(sizeof(T));
}

/// Each group of lanes holds one patch of the tile, laid out as the backend's TileProduct has it. A group of
/// 64 takes two of the shape's patches, side by side.
template <class Shape>
class Accumulator {
  using T = typename Shape::Scalar;
  using Product = TileProduct<T>;
  using Sum = typename Product::Sum;
  static constexpr int lanes = Product::lanes, row_lanes = lanes / 4;
  static constexpr int patch_rows = Shape::patch_rows, patch_cols = Shape::patch_cols * lanes / 32;
  static constexpr int height = patch_rows / row_lanes, width = patch_cols / 4;
  static constexpr int patches_across = Shape::cols / patch_cols;
  static_assert(patch_rows % row_lanes == 0 && Shape::cols % patch_cols == 0);

 public:
  struct Storage {};

  // Every fourth group shares a scheduler. The skew spreads each column of patches over all of them.
  GABBRO_KERNEL Accumulator(int rank, Storage& /*storage*/)
      : lane_(static_cast<int>(static_cast<unsigned>(rank) % lanes)),
        row_(Product::in_every_lane(static_cast<int>(static_cast<unsigned>(rank) / lanes / patches_across)) *
             patch_rows),
        col_(Product::in_every_lane(static_cast<int>(
                 static_cast<unsigned>(rank / lanes + rank / (lanes * max(4, patches_across))) %
                 patches_across)) *
             patch_cols) {}

  GABBRO_KERNEL void clear(const Region& /*region*/) {
    GABBRO_UNROLL
    for (int e = 0; e < height * width; ++e) sum_[e / width][e % width] = Sum(0);
  }

  /// Lays the tile over `block`, and sets each sum to f(element of the block), or beyond the block or
  /// a diagonal to f(0).
  template <class F>
  GABBRO_KERNEL void load(const Matrix<T>& block, const Region& region, const F& f) {
    T elements[height][width];  // All are read before any is used, so that the reads overlap.
    lay_over(block, region, [&](int i, int j, T* element, bool is_inside, bool /*is_diagonal*/) {
      elements[i][j] = is_inside ? *element : T(0);
    });
    GABBRO_UNROLL
    for (int e = 0; e < height * width; ++e)
      sum_[e / width][e % width] = static_cast<Sum>(f(elements[e / width][e % width]));
  }

  /// Replaces each sum over the block and up to the region's last diagonal by
  /// f(element of the block, sum, whether it is on that diagonal).
  template <class F>
  GABBRO_KERNEL void combine(const Matrix<T>& block, const Region& region, const F& f) {
    lay_over(block, region, [&](int i, int j, T* element, bool is_inside, bool is_diagonal) {
      if (is_inside) sum_[i][j] = static_cast<Sum>(f(*element, static_cast<T>(sum_[i][j]), is_diagonal));
    });
  }

  /// Calls f(i, k, sum) on at least the first `rows` rows of column first + k, for each k of a strip.
  template <class F>
  GABBRO_KERNEL void visit_columns(int first, int /*rows*/, const F& f) const {
    GABBRO_UNROLL
    for (int start = 0; start < patch_cols; start += Shape::strip) {
      if (col_ + start != first) continue;
      GABBRO_UNROLL
      for (int e = 0; e < height * Shape::strip / 4; ++e) {
        const int i = e % height, j = e / height;
        f(own_row() + row_lanes * i, Product::col_of(lane_) + col_offset(j),
          static_cast<T>(sum_[i][start / 4 + j]));
      }
    }
  }

  /// Calls f(j, k, sum) on at least the first `cols` columns of row first + k, for each k of a strip.
  template <class F>
  GABBRO_KERNEL void visit_rows(int first, int /*cols*/, const F& f) const {
    GABBRO_UNROLL
    for (int start = 0; start < patch_rows; start += Shape::strip) {
      if (row_ + start != first) continue;
      GABBRO_UNROLL
      for (int e = 0; e < width * ceil_div(Shape::strip, row_lanes); ++e) {
        const int i = e / width, j = e % width;
        const int k = Product::row_of(lane_) + row_lanes * i - start % row_lanes;
        if (Shape::strip >= row_lanes || (k >= 0 && k < Shape::strip))
          f(own_col() + col_offset(j), k, static_cast<T>(sum_[start / row_lanes + i][j]));
      }
    }
  }

  /// Adds a b^T to at least the region. The panels have Depth columns, and zeros in any beyond `depth`.
  template <int Depth, class Left, class Right>
  GABBRO_KERNEL void add_product(const Left& a, const Right& b, int /*depth*/, const Region& region) {
    if (!region.meets(row_, col_, patch_rows, patch_cols)) return;
    Product::template add<Depth>(sum_, lane_, a.from(row_, 0), b.from(col_, 0));
  }

 private:
  GABBRO_KERNEL int own_row() const { return row_ + Product::row_of(lane_); }
  GABBRO_KERNEL int own_col() const { return col_ + Product::col_of(lane_); }
  GABBRO_KERNEL static constexpr int col_offset(int j) { return Product::col_offset(j); }

  template <class F>
  GABBRO_KERNEL void lay_over(const Matrix<T>& block, const Region& region, const F& f) const {
    const int rows_left = static_cast<int>(block.rows) - own_row();
    const int cols_left = static_cast<int>(block.cols) - own_col();
    const int diagonal = region.last_diagonal + own_row() - own_col();
    T* corner = block.address(own_row(), own_col());
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      T* element = corner + col_offset(j) * block.col_stride;
      GABBRO_UNROLL
      for (int i = 0; i < height; ++i, element += row_lanes * block.row_stride) {
        const int distance = col_offset(j) - row_lanes * i;
        f(i, j, element, row_lanes * i < rows_left && col_offset(j) < cols_left && distance <= diagonal,
          distance == diagonal);
      }
    }
  }

  Sum sum_[height][width];
  int lane_, row_, col_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
