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
  explicit Staging(const Batch<T>& batch)
      : near_{static_cast<int>(batch.first.rows), Shape::row_pitch, batch.first.row_stride},
        inner_{static_cast<int>(batch.first.cols), Shape::col_pitch, batch.first.col_stride},
        outer_{Shape::matrices, Shape::matrix_pitch, batch.stride, true} {
    // An array of pointers has no stride from matrix to matrix, so that axis stays outermost.
    // So it does for a single thread, which goes through all its matrices side by side.
    const bool is_sortable = batch.pointers == nullptr && Shape::threads > 1;
    const auto order = [](Axis& x, Axis& y) {
      if (std::abs(y.stride) < std::abs(x.stride)) std::swap(x, y);
    };
    order(near_, inner_);
    if (is_sortable) order(inner_, outer_), order(near_, inner_);

    int threads = Shape::threads;
    for (Axis* axis : {&near_, &inner_, &outer_}) {
      axis->threads = std::min(axis->extent, threads);
      axis->by_threads = Divider(axis->threads);
      axis->by_ranks_apart = Divider(ranks_used_);
      threads /= axis->threads;
      ranks_used_ *= axis->threads;
    }
    if (is_sortable && outer_.extent / outer_.threads > inner_.extent / inner_.threads) {
      std::swap(inner_, outer_);  // The longer loop goes inside.
    }
  }

  /// Calls f(element in scratch, element in memory) on each element of a share.
  template <class F>
  GABBRO_KERNEL void for_each(int rank, const Batch<T>& share, T* scratch, const F& f) const {
    const auto end = [&](const Axis& axis) {
      return axis.is_matrix ? static_cast<int>(share.count) : axis.extent;
    };
    const auto plane = [&](int z) {
      return share.pointers != nullptr ? backend::as_global(share.pointers[z])
                                       : share.first.data + z * outer_.stride;
    };
    if constexpr (Shape::threads == 1) {
      static_assert(Shape::matrix_pitch == 1);
      T* matrices[Shape::matrices];
      for (int z = 0; z < Shape::matrices; ++z) matrices[z] = plane(least(z, end(outer_) - 1));
      // A share that is not full takes its last matrix several times over, with the same result each time.
      const Axis near = near_, inner = inner_;
      for (int y = 0; y < inner.extent; ++y) {
        for (int x = 0; x < near.extent; x += 64 / sizeof(T)) {  // the same line of the next share
          for (T* matrix : matrices)
            __builtin_prefetch(matrix +
                               (x * near.stride + y * inner.stride + Shape::matrices * outer_.stride));
        }
        for (int x = 0; x < near.extent; ++x) {
          T* staged = scratch + (x * near.pitch + y * inner.pitch);
          T cell[Shape::matrices];  // in a register, and so one access to scratch instead of several
          for (int z = 0; z < Shape::matrices; ++z) cell[z] = staged[z];
          for (int z = 0; z < Shape::matrices; ++z)
            f(cell + z, matrices[z] + (x * near.stride + y * inner.stride));
          for (int z = 0; z < Shape::matrices; ++z) staged[z] = cell[z];
        }
      }
    } else {
      static_assert(Shape::threads >= Shape::size && Shape::threads >= Shape::matrices &&
                    Shape::threads <= 512);
      const auto first = [&](const Axis& axis) {
        const int place = axis.by_ranks_apart(rank);
        return place - axis.by_threads(place) * axis.threads;
      };
      const int x = first(near_);
      const int y = first(inner_);
      if (rank >= ranks_used_ || x >= end(near_)) return;
      const int count = inner_.by_threads(end(inner_) - y + inner_.threads - 1);
      T* staged = scratch + (x * near_.pitch + y * inner_.pitch);
      const Index offset = x * near_.stride + y * inner_.stride;
      for (int z = first(outer_); z < end(outer_); z += outer_.threads) {
        walk(inner_, count, staged + z * outer_.pitch, plane(z) + offset, f);
      }
    }
  }

 private:
  /// Divides numbers below 1024 in two instructions, where the hardware would take twenty.
  struct Divider {
    explicit Divider(int divisor) : factor((1 << 20) / divisor + 1) {}
    GABBRO_KERNEL int operator()(int n) const { return n * factor >> 20; }
    int factor;
  };

  struct Axis {
    int extent;
    int pitch;     ///< in scratch
    Index stride;  ///< in memory
    bool is_matrix = false;
    int threads = 1;  ///< that share the axis
    Divider by_threads{1};
    Divider by_ranks_apart{1};  ///< The ranks of two neighbours along the axis are this far apart.
  };

  /// This thread's `count` elements of one line, four at a time so that their loads overlap.
  template <class F>
  GABBRO_KERNEL static void walk(const Axis& axis, int count, T* staged, T* stored, const F& f) {
    const int staged_step = axis.threads * axis.pitch;
    const Index stored_step = axis.threads * axis.stride;
    GABBRO_KEEP_LOOP
    for (; count >= 4; count -= 4) {
      GABBRO_UNROLL
      for (int e = 0; e < 4; ++e, staged += staged_step, stored += stored_step) f(staged, stored);
    }
    GABBRO_KEEP_LOOP
    for (; count > 0; --count, staged += staged_step, stored += stored_step) f(staged, stored);
  }

  Axis near_, inner_, outer_;
  int ranks_used_ = 1;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
