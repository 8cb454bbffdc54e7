// The tile product.
#pragma once

#include <kernels/order.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The most columns that one tile product takes.
inline constexpr Index longest_product = Index{1} << 30;

/// tile.sum += A B^T. The operands go through the panels as through a ring, Shape::depth columns to a
/// stage, so that later stages are being copied while one is multiplied.
template <template <class> class TileOf, class Shape, class T>
GABBRO_KERNEL void add_product(TileOf<Shape>& tile, const Matrix<const T>& a, const Matrix<const T>& b) {
  constexpr int depth = Shape::depth;
  constexpr int last_stage = (Shape::stages - 1) * depth;
  const auto left = tile.left(a.conjugated);
  const auto right = tile.right(b.conjugated);
  backend::with_loaders<Shape>(tile.rank, a, b, [&](auto feed_left, auto feed_right) {
    const auto feed = [&](int stage) {
      feed_left.copy_next(left.from(0, stage));
      feed_right.copy_next(right.from(0, stage));
      backend::commit_copies();
    };
    GABBRO_UNROLL
    for (int stage = 0; stage < last_stage; stage += depth) feed(stage);
    int stage = 0;
    int vacant = last_stage;
    for (auto remaining = static_cast<int>(a.cols); remaining > 0; remaining -= depth) {
      backend::await_copies<Shape::stages - 2>();
      tile.barrier();
      // With a stage to spare, the copy can wait until the products are under way.
      if constexpr (Shape::stages <= 2) feed(vacant);
      tile.sum.template add_product<depth>(left.from(0, stage), right.from(0, stage), min(remaining, depth),
                                           tile.region);
      if constexpr (Shape::stages > 2) feed(vacant);
      vacant = stage;
      stage = stage == last_stage ? 0 : stage + depth;
    }
  });
  backend::await_copies<0>();
  tile.barrier();
}

/// The same while other teams are still finishing the columns of A and B: takes them as they come,
/// but in whole stages, so that the rounding does not depend on the timing.
template <class Shape, class T>
GABBRO_KERNEL void add_product(Tile<Shape>& tile, const Matrix<const T>& a, const Progress& a_progress,
                               const Matrix<const T>& b, const Progress& b_progress) {
  const auto columns = static_cast<int>(a.cols);
  for (int k = 0; k < columns;) {
    const int finished = wait_for(tile, a_progress, b_progress, min(k + Shape::depth, columns));
    const int ready = finished >= columns ? columns : finished / Shape::depth * Shape::depth;
    add_product(tile, a.first_cols(ready).from(0, k), b.first_cols(ready).from(0, k));
    k = ready;
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
