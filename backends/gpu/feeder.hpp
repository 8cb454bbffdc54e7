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
  static constexpr int pitch = backend::pitch<T>(Rows);

 public:
  GABBRO_KERNEL Feeder(int rank, const Matrix<const T>& source) : advance_(depth * source.col_stride) {
    const auto rows = static_cast<int>(source.rows);
    is_wide_ = wide > 1 && source.row_stride == 1 && (source.col_stride | rows) % wide == 0 &&
               reinterpret_cast<std::uintptr_t>(source.data) % (wide * sizeof(T)) == 0;
    const bool goes_down = is_wide_ || source.by_columns();
    const auto place = static_cast<unsigned>(rank) * (is_wide_ ? wide : 1);
    const auto row = static_cast<int>(goes_down ? place % Rows : place / depth);
    const int row_step = goes_down ? 0 : threads / depth;
    col_ = static_cast<int>(goes_down ? place / Rows : place % depth);
    col_step_ = goes_down ? threads * (is_wide_ ? wide : 1) / Rows : 0;
    steps_ = row >= rows ? 0 : goes_down ? depth : pieces(rows - row, threads / depth);
    next_ = source.address(row, col_);
    step_ = row_step * source.row_stride + col_step_ * source.col_stride;
    offset_ = row + col_ * pitch;
    offset_step_ = row_step + col_step_ * pitch;
  }

  template <class Stage>
  GABBRO_KERNEL void copy_next(const Stage& stage, int columns) {
    if (columns < depth) {  // only the last stage
      steps_ = col_ >= columns ? 0 : col_step_ == 0 ? steps_ : least(steps_, (columns - col_ - 1) / col_step_ + 1);
    }
    if (wide > 1 && is_wide_) {
      copy<wide>(stage.data + offset_, threads * wide / Rows * pitch);
    } else {
      copy<1>(stage.data + offset_, offset_step_);
    }
    next_ += advance_;
  }

 private:
  template <int Width>
  GABBRO_KERNEL void copy(T* to, int to_step) const {
    const T* from = next_;
    GABBRO_UNROLL
    for (int e = 0; e < Rows * depth / (threads * Width); ++e, to += to_step, from += step_) {
      copy_async<Width>(to, from, e < steps_);
    }
  }

  // This thread's elements of a stage lie at equal steps, in memory and in scratch. The first steps_ exist.
  const T* next_;
  Index step_, advance_;
  int offset_, offset_step_, steps_;
  int col_, col_step_;
  bool is_wide_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
