// What a pivoted factorization needs in order to stop at a rank that only the device knows.
//
// The host queues every panel. Those after the last see that it has stopped and end at once, and so do their
// updates.
#pragma once

#include <kernels/steps.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class R>
struct Advance {
  int rank;  ///< the columns that are finished
  R threshold;
};

/// A -= L R^H beyond the columns that the panel at `origin` has finished. All three start at its corner.
template <class T>
struct UpdateTrailing {
  using Shape = Tuning::ProductTile<T>;
  Part part;
  Matrix<T> a;
  Matrix<const T> l, r;
  int origin;
  const int* rank;
  int tile_rows = static_cast<int>(ceil_div(a.rows, Shape::rows));

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int count = *rank - origin;
    if (count <= 0) return;
    const auto c = a.from(count, count);
    const Index row = member.league_rank() % tile_rows * Index{Shape::rows},
                col = member.league_rank() / tile_rows * Index{Shape::cols};
    if (row >= c.rows || col >= c.cols || (part != Part::All && col >= row + Shape::rows)) return;
    product_step<Shape>(member, part, T(-1), l.from(count, 0).first_cols(count),
                        r.from(count, 0).first_cols(count).adjoint(), T(1), c, row, col);
  }

  void launch_on(const Context& context) const {
    launch_tiles<Shape>("gabbro::pivoted::update", context, tile_rows * ceil_div(a.cols, Shape::cols), *this);
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
