// The tile product.
#pragma once

#include <tile/order.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// tile.sum += A B^T. The operands go through the panels as through a ring, Shape::depth columns to a
/// stage, so that later stages are being copied while one is multiplied.
template <class Shape, class T>
GABBRO_KERNEL void add_product(Tile<Shape>& tile, const Matrix<const T>& a, const Matrix<const T>& b) {
  constexpr int depth = Shape::depth;
  constexpr int ahead = (Shape::stages - 1) * depth;
  const auto left = tile.left(a.conjugated);
  const auto right = tile.right(b.conjugated);
  backend::Feeder<Shape, Shape::rows> feed_left(tile.rank, a);
  backend::Feeder<Shape, Shape::cols> feed_right(tile.rank, b);

  const auto feed = [&](int stage, Index remaining) {
    if (remaining > 0) {
      const auto columns = static_cast<int>(least<Index>(remaining, depth));
      feed_left.copy_next(left.from(0, stage), columns);
      feed_right.copy_next(right.from(0, stage), columns);
    }
    backend::commit_copies();
  };

  GABBRO_UNROLL
  for (int stage = 0; stage < ahead; stage += depth) feed(stage, a.cols - stage);
  int stage = 0;
  int vacant = ahead;
  for (Index remaining = a.cols; remaining > 0; remaining -= depth) {
    backend::await_copies<Shape::stages - 2>();
    tile.barrier();
    const auto columns = static_cast<int>(least<Index>(remaining, depth));
#ifdef X_MID
    if constexpr (ahead > 0 && depth >= 8) {
    tile.sum.template add_product<depth / 2>(left.from(0, stage), right.from(0, stage), columns, tile.region);
    feed(vacant, remaining - ahead);
    tile.sum.template add_product<depth / 2>(left.from(0, stage + depth / 2), right.from(0, stage + depth / 2), columns, tile.region);
    }
#elif defined(X_LATE)
    tile.sum.template add_product<depth>(left.from(0, stage), right.from(0, stage), columns, tile.region);
    feed(vacant, remaining - ahead);
#else
    feed(vacant, remaining - ahead);
    tile.sum.template add_product<depth>(left.from(0, stage), right.from(0, stage), columns, tile.region);
#endif
    vacant = stage;
    stage = stage == ahead ? 0 : stage + depth;
  }
  tile.barrier();
}

/// The same while other teams are still finishing the columns of A and B: takes them as they come,
/// but in whole stages, so that the rounding does not depend on the timing.
template <class Shape, class T>
GABBRO_KERNEL void add_product(Tile<Shape>& tile, const Matrix<const T>& a, const Progress& a_progress,
                               const Matrix<const T>& b, const Progress& b_progress) {
  const auto columns = static_cast<int>(a.cols);
  for (int k = 0; k < columns;) {
    const int finished = wait_for(tile, a_progress, b_progress, least(k + Shape::depth, columns));
    const int ready = finished >= columns ? columns : finished / Shape::depth * Shape::depth;
    add_product(tile, a.first_cols(ready).from(0, k), b.first_cols(ready).from(0, k));
    k = ready;
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
