// A GPU's copy into scratch.
#pragma once

#include <common/panel.hpp>
#include <cstdint>

namespace gabbro::detail::GABBRO_BACKEND::backend {

/// Copies a matrix of at most Rows rows into panels, a stage at a time from left to right, and then zeros.
/// Neighbouring threads read neighbours in memory whatever the layout, and the panel comes out the same.
/// Each copy is Width elements of a column. No stage takes a branch, which would leave the matrix unit idle.
template <class Shape, int Rows, int Width>
class Loader {
  using T = typename Shape::Scalar;
  static constexpr int threads = Shape::threads, depth = Shape::depth;
  static constexpr int pitch = backend::pitch<T>(Rows);

 public:
  GABBRO_KERNEL Loader(int rank, const Matrix<const T>& source) : advance_(depth * source.col_stride) {
    const auto rows = static_cast<int>(source.rows);
    const bool goes_down = Width > 1 || source.by_columns();
    const auto place = static_cast<unsigned>(backend::afresh(rank)) * Width;
    const auto row = static_cast<int>(goes_down ? place % Rows : place / depth);
    const auto col = static_cast<int>(goes_down ? place / Rows : place % depth);
    const int row_step = goes_down ? 0 : threads / depth;
    col_step_ = goes_down ? threads * Width / Rows : 0;
    steps_ = goes_down ? depth : ceil_div(rows - row, threads / depth);
    cols_left_ = row < rows ? static_cast<int>(source.cols) - col : 0;
    next_ = source.address(row, col);
    step_ = row_step * source.row_stride + col_step_ * source.col_stride;
    offset_ = row + col * pitch;
    offset_step_ = row_step + col_step_ * pitch;
  }

  template <class Stage>
  GABBRO_KERNEL void copy_next(const Stage& stage) {
    T* to = stage.data + offset_;
    const T* from = next_;
    GABBRO_UNROLL
    for (int e = 0; e < Rows * depth / (threads * Width); ++e, to += offset_step_, from += step_) {
      copy_async<Width>(to, from, (e == 0 || e < steps_) & (e * col_step_ < cols_left_));
    }
    next_ += advance_;
    cols_left_ -= depth;
  }

 private:
  // This thread's elements of a stage lie at equal steps, in memory and in scratch.
  const T* next_;
  Index step_, advance_;
  int offset_, offset_step_;
  int steps_;  ///< that stay within the rows
  int col_step_, cols_left_;
};

/// Calls f with loaders for the left and the right panel: of 16 bytes a copy if both matrices allow it.
template <class Shape, class T, class F>
GABBRO_KERNEL void with_loaders(int rank, const Matrix<const T>& a, const Matrix<const T>& b, const F& f) {
  constexpr int wide =
      min<int>(16 / sizeof(T), min(Shape::rows, Shape::cols) * Shape::depth / Shape::threads);
  const auto allows_wide = [](const Matrix<const T>& x) {
    return x.row_stride == 1 && (x.col_stride | x.rows) % wide == 0 &&
           reinterpret_cast<std::uintptr_t>(x.data) % (wide * sizeof(T)) == 0;
  };
  if (wide > 1 && allows_wide(a) && allows_wide(b)) {
    f(Loader<Shape, Shape::rows, wide>(rank, a), Loader<Shape, Shape::cols, wide>(rank, b));
  } else {
    f(Loader<Shape, Shape::rows, 1>(rank, a), Loader<Shape, Shape::cols, 1>(rank, b));
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
