// A GPU's accumulator: a tile in the registers of a team.
#pragma once

#include <core/panel.hpp>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// Keeps four columns of a panel in different banks of scratch.
template <class T>
constexpr int pitch(int rows) {
  return rows + 32 / static_cast<int>(sizeof(T));
}

/// Each group of 32 threads holds one patch of the tile. In every 8 x 8 block of it, lane l holds row l / 4
/// of columns 2 (l % 4) and 2 (l % 4) + 1, which is how matrix instructions deal theirs.
template <class Shape>
class Accumulator {
  using T = typename Shape::Scalar;
  using Sum = typename PatchProduct<T>::Sum;
  static constexpr int height = Shape::patch_rows / 8, width = Shape::patch_cols / 4;
  static constexpr int patches_across = Shape::cols / Shape::patch_cols;

 public:
  struct Storage {};

  // Every fourth group shares a scheduler. The skew spreads each column of patches over all of them.
  GABBRO_KERNEL Accumulator(int rank, Storage& /*storage*/)
      : lane_(static_cast<int>(static_cast<unsigned>(rank) % 32)),
        row_(static_cast<int>(static_cast<unsigned>(rank) / 32 / patches_across) * Shape::patch_rows),
        col_(static_cast<int>(static_cast<unsigned>(rank / 32 + rank / 128) % patches_across) * Shape::patch_cols) {}

  GABBRO_KERNEL void clear(const Region& /*region*/) {
    GABBRO_UNROLL
    for (int e = 0; e < height * width; ++e) sum_[e / width][e % width] = Sum(0);
  }

  /// Calls f(i, j, value) on each element of the region.
  template <class F>
  GABBRO_KERNEL void visit(const Region& region, const F& f) {
    for_each(region, [&](int i, int j, const Sum& element) { f(i, j, static_cast<T>(element)); });
  }

  /// Replaces each element of the region by f(i, j, value).
  template <class F>
  GABBRO_KERNEL void update(const Region& region, const F& f) {
    for_each(region, [&](int i, int j, Sum& element) { element = static_cast<Sum>(f(i, j, static_cast<T>(element))); });
  }

  /// Adds a b^T to at least the region. The panels have Depth columns, and zeros in any beyond `depth`.
  template <int Depth, class Left, class Right>
  GABBRO_KERNEL void add_product(const Left& a, const Right& b, int /*depth*/, const Region& region) {
    if (meets(region)) PatchProduct<T>::template add<Depth>(sum_, lane_, a.from(row_, 0), b.from(col_, 0));
  }

 private:
  GABBRO_KERNEL bool meets(const Region& region) const {
    return region.meets(row_, col_, Shape::patch_rows, Shape::patch_cols);
  }

  template <class F>
  GABBRO_KERNEL void for_each(const Region& region, const F& f) {
    if (!meets(region)) return;
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      GABBRO_UNROLL
      for (int i = 0; i < height; ++i) {
        const int row = row_ + 8 * i + lane_ / 4;
        const int col = col_ + j / 2 * 8 + lane_ % 4 * 2 + j % 2;
        if (region.contains(row, col)) f(row, col, sum_[i][j]);
      }
    }
  }

  Sum sum_[height][width];
  int lane_, row_, col_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
