// The host's copy into scratch: the packing step of a BLAS.
#pragma once

#include <algorithm>
#include <common/panel.hpp>

namespace gabbro::detail::on_host::backend {

/// Copies a matrix of at most Rows rows into panels, from left to right, padded with zeros to the grain.
template <class Shape, int Rows>
class Loader {
  using T = typename Shape::Scalar;
  static constexpr int line = 64 / sizeof(T);

 public:
  explicit Loader(const Matrix<const T>& source) : source_(source) {}

  template <class Stage>
  void copy_next(const Stage& stage) {
    const auto from = source_;
    const int columns = min(static_cast<int>(from.cols), Shape::depth);
    const auto rows = static_cast<int>(from.rows);
    int done = 0;
    if (from.row_stride == 1) {
      for (int k = 0; k < columns; ++k) {
        if (k + 4 < columns) prefetch(from.address(0, k + 4), rows);
        std::memcpy(static_cast<void*>(&stage(0, k)), &from(0, k), rows * sizeof(T));
      }
      done = rows;
    } else if (from.row_stride == -1 && rows > 0) {
      for (int k = 0; k < columns; ++k) std::reverse_copy(&from(rows - 1, k), &from(0, k) + 1, &stage(0, k));
      done = rows;
    }
    // A cache line's worth of rows at a time: either they share a line, or each is a stream of its own.
    for (; done + line <= rows; done += line) {
      for (int i = done + line; from.col_stride == 1 && i < min(done + 2 * line, rows); ++i)
        prefetch(from.address(i, 0), columns);
      for (int k = 0; k < columns; ++k) {
        for (int i = 0; i < line; ++i) stage(done + i, k) = from(done + i, k);
      }
    }
    for (int i = done; i < min(round_up(rows, Shape::grain), Rows); ++i) {
      for (int k = 0; k < columns; ++k) stage(i, k) = i < rows ? from(i, k) : T(0);
    }
    source_ = from.from(0, columns);
  }

 private:
  /// Each run is short and on a page of its own, so the hardware would not foresee it.
  static void prefetch(const T* run, int length) {
    for (int e = 0; e < length; e += line) __builtin_prefetch(run + e, 0, 2);
  }

  Matrix<const T> source_;
};

template <class Shape, class T, class F>
void with_loaders(int /*rank*/, const Matrix<const T>& a, const Matrix<const T>& b, const F& f) {
  f(Loader<Shape, Shape::rows>(a), Loader<Shape, Shape::cols>(b));
}

}  // namespace gabbro::detail::on_host::backend
