// A GPU's copy into scratch.
#pragma once

#include <core/panel.hpp>
#include <cstdint>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// Copies a matrix of at most Rows rows into panels, from left to right, padded with zeros. Neighbouring
/// threads read neighbours in memory whatever the layout, and the panel comes out the same.
template <class Shape, int Rows>
class Feeder {
  using T = typename Shape::Scalar;
  static constexpr int threads = Shape::threads, depth = Shape::depth;
  static constexpr int wide = least<int>(16 / sizeof(T), Rows * depth / threads);
  enum class Walk { DownInWideSteps, Down, Across };

 public:
  GABBRO_KERNEL Feeder(int rank, const Matrix<const T>& source)
      : walk_(walk_for(source)), row_stride_(source.row_stride), col_stride_(source.col_stride) {
    const auto place = static_cast<unsigned>(rank) * (walk_ == Walk::DownInWideSteps ? wide : 1);
    row_ = static_cast<int>(walk_ == Walk::Across ? place / depth : place % Rows);
    col_ = static_cast<int>(walk_ == Walk::Across ? place % depth : place / Rows);
    rows_left_ = static_cast<int>(source.rows) - row_;
    next_ = source.address(row_, col_);
  }

  template <class Stage>
  GABBRO_KERNEL void copy_next(const Stage& stage, int columns) {
    if (walk_ == Walk::Across) {
      copy<1, threads / depth, 0>(stage.from(row_, col_), columns - col_);
    } else if (wide > 1 && walk_ == Walk::DownInWideSteps) {
      copy<wide, 0, threads * wide / Rows>(stage.from(row_, col_), columns - col_);
    } else {
      copy<1, 0, threads / Rows>(stage.from(row_, col_), columns - col_);
    }
    next_ += depth * col_stride_;
  }

 private:
  GABBRO_KERNEL static Walk walk_for(const Matrix<const T>& source) {
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(source.data) % (wide * sizeof(T)) == 0;
#ifndef X_NOWIDE
    if (wide > 1 && is_aligned && source.row_stride == 1 && source.col_stride % wide == 0) return Walk::DownInWideSteps;
#endif
    return source.by_columns() ? Walk::Down : Walk::Across;
  }

  template <int Width, int RowStep, int ColStep, class Stage>
  GABBRO_KERNEL void copy(const Stage& to, int cols_left) const {
    const Index step = RowStep * row_stride_ + ColStep * col_stride_;
    GABBRO_UNROLL
    for (int e = 0; e < Rows * depth / (threads * Width); ++e) {
      const int valid = e * ColStep < cols_left ? most(0, least(rows_left_ - e * RowStep, Width)) : 0;
      copy_async<Width>(&to(e * RowStep, e * ColStep), next_ + e * step, valid);
    }
  }

  Walk walk_;
  Index row_stride_, col_stride_;
  int row_, col_, rows_left_;
  const T* next_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
