// Moving a team's share of a batch between memory and scratch, in the order in which it lies in memory.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <tile/team.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A team's share is a box with three axes: row, column and matrix. Neighbouring threads take neighbours
/// along whichever axis has the shortest stride, so that column-major, row-major and interleaved batches
/// are all read in whole cache lines.
template <class Shape>
class Staging {
  using T = typename Shape::Scalar;

 public:
  explicit Staging(const Batch<T>& batch) {
    const auto& a = batch.first;
    const Axis matrix{Shape::matrices, Shape::matrix_pitch, batch.stride, true};
    Axis axes[] = {{static_cast<int>(a.rows), Shape::row_pitch, a.row_stride},
                   {static_cast<int>(a.cols), Shape::col_pitch, a.col_stride},
                   matrix};
    const auto order = [](Axis& x, Axis& y) {
      if (std::abs(y.stride) < std::abs(x.stride)) std::swap(x, y);
    };
    order(axes[0], axes[1]);
    if (batch.pointers == nullptr) order(axes[1], axes[2]), order(axes[0], axes[1]);
    int threads = Shape::threads;
    for (Axis& axis : axes) {
      axis.threads = std::min(axis.extent, threads);
      threads /= axis.threads;
    }
    near_ = axes[0], middle_ = axes[1], far_ = axes[2];
  }

  /// Calls f(element in scratch, element in memory) on each element of a share.
  template <class F>
  GABBRO_KERNEL void for_each(int rank, const Batch<T>& share, T* scratch, const F& f) const {
    const auto end = [&](const Axis& axis) { return axis.is_matrix ? static_cast<int>(share.count) : axis.extent; };
    const auto plane = [&](int z) { return share.pointers != nullptr ? share.pointers[z] : share.first.data + z * far_.stride; };
    if constexpr (Shape::threads == 1) {
      for (int z = 0; z < end(far_); ++z) {
        for (int y = 0; y < end(middle_); ++y) {
          T* near = scratch + (y * middle_.pitch + z * far_.pitch);
          T* far = plane(z) + y * middle_.stride;
          for (int x = end(near_); x > 0; --x, near += near_.pitch, far += near_.stride) f(near, far);
        }
      }
    } else {
      static_assert(Shape::threads >= Shape::size && Shape::threads >= Shape::matrices);
      const int x = rank % near_.threads;
      const int line = rank / near_.threads;
      const int first_z = line / middle_.threads;
      if (x >= end(near_) || first_z >= far_.threads) return;
      for (int y = line % middle_.threads; y < end(middle_); y += middle_.threads) {
        T* staged = scratch + (x * near_.pitch + y * middle_.pitch);
        const Index offset = x * near_.stride + y * middle_.stride;
        if (share.pointers != nullptr) {
          for (int z = first_z; z < end(far_); z += far_.threads) f(staged + z * far_.pitch, share.pointers[z] + offset);
        } else {
          T* stored = share.first.data + offset;
          for (int z = first_z; z < end(far_); z += far_.threads) f(staged + z * far_.pitch, stored + z * far_.stride);
        }
      }
    }
  }

 private:
  struct Axis {
    int extent = 0;
    int pitch = 0;     ///< in scratch
    Index stride = 0;  ///< in memory
    bool is_matrix = false;
    int threads = 1;
  };
  Axis near_, middle_, far_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
