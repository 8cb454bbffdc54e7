// Moving a team's share of a batch between memory and scratch, in the order in which it lies in memory.
//
// On the host each element of a team's matrix is a SIMD register of that element from several matrices. A
// square of such registers is transposed at a time, on the way to scratch and back.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <gabbro/detail/batch.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Where a team's share starts in a batch, and the least i - j of the elements that it moves.
struct Share {
  Index matrix, row = 0, col = 0;
  int lowest = whole_matrix;
};

template <class T, int Elements, int Matrices>
struct StagingScratch {
  alignas(scratch_alignment) T staged[Elements];
  const T* pointers[Matrices];  ///< Each is needed many times, and would be waited for each time.
};

/// A share is a box with three axes: Rows, Cols and Shape::matrices, cut off at the edges of the batch.
/// Neighbouring threads take neighbours along whichever axis has the shortest stride, so that column-major,
/// row-major and interleaved batches are all read in whole cache lines.
template <class Shape, int Rows, int Cols, bool HasTriangles = true>
class Staging {
  using T = typename Shape::Scalar;
  static constexpr int threads = Shape::threads, matrices = Shape::matrices;

 public:
  // A single thread has its matrices side by side, for SIMD. Odd pitches keep a walk along any of the three
  // axes out of conflicts for banks and cache sets.
  static constexpr int row_pitch = threads == 1 ? matrices : 1;
  static constexpr int col_pitch = (threads == 1 ? matrices : 1) * (Rows | 1);
  static constexpr int matrix_pitch = threads == 1 ? 1 : (col_pitch * Cols) | 1;
  static constexpr int elements = threads == 1 ? col_pitch * Cols : matrix_pitch * matrices;

  using Scratch = StagingScratch<T, elements, matrices>;

  template <class U>
  explicit Staging(const Batch<U>& batch)
      : near_{Axis::Row, static_cast<int>(min<Index>(batch.first.rows, Rows)), row_pitch, 1,
              batch.first.row_stride},
        inner_{Axis::Col, static_cast<int>(min<Index>(batch.first.cols, Cols)), col_pitch, -1,
               batch.first.col_stride},
        outer_{Axis::Matrix, matrices, matrix_pitch, 0, batch.stride} {
    // An array of pointers has no stride from matrix to matrix, so that axis stays outermost.
    // So it does for a single thread, which goes through all its matrices side by side.
    const bool is_sortable = batch.pointers == nullptr && threads > 1;
    const auto order = [](Axis& x, Axis& y) {
      if (y.extent > 1 && (x.extent == 1 || std::abs(y.stride) < std::abs(x.stride))) std::swap(x, y);
    };
    order(near_, inner_);
    if (is_sortable) order(inner_, outer_), order(near_, inner_);

    int left = threads;
    for (Axis* axis : {&near_, &inner_, &outer_}) {
      axis->threads = std::clamp(axis->extent, 1, left);
      axis->by_threads = Divider(axis->threads);
      axis->by_ranks_apart = Divider(ranks_used_);
      left /= axis->threads;
      ranks_used_ *= axis->threads;
    }
    if (is_sortable && outer_.extent / outer_.threads > inner_.extent / inner_.threads) {
      std::swap(inner_, outer_);  // The longer loop goes inside.
    }
  }

  /// Must come first. Returns whether a barrier must follow.
  template <class U>
  GABBRO_KERNEL static bool prepare(int rank, const Batch<U>& batch, Index first, Scratch& scratch) {
    if (batch.pointers == nullptr) return false;
    for (int z = rank; z < matrices && first + z < batch.count; z += threads)
      scratch.pointers[z] = batch.pointers[first + z];
    return true;
  }

  /// Starts copying a share to scratch, from element `origin` on. Matrices that vary are filled up to the
  /// batch's bounds with zeros, and with `one` on the diagonal beyond both their extents.
  template <class U>
  GABBRO_KERNEL void load(int rank, const Batch<U>& batch, const Share& share, Scratch& scratch,
                          int origin = 0, T one = T(0)) const {
    if (batch.varies) {
      for_each_varying(rank, batch, share, scratch.staged + origin,
                       [=](T* near, const T* far, int /*distance*/, bool exists, bool is_one) {
                         !is_one ? backend::copy_async<1>(near, far, exists) : void(*near = one);
                       });
    } else {
      for_each<false>(rank, batch, share, scratch, origin, [](T* near, const T* far, int /*distance*/) {
        backend::copy_async<1>(near, far, true);
      });
    }
    backend::commit_copies();
  }

  /// Calls f(element in scratch, element in memory, i - j) on each element, to write it. The batch's infos
  /// are heeded only if it varies or `may_skip`.
  template <class F>
  GABBRO_KERNEL void store_with(int rank, const Batch<T>& batch, const Share& share, Scratch& scratch,
                                int origin, bool may_skip, const F& f) const {
    if (batch.varies || may_skip) {
      for_each_varying(rank, batch, share, scratch.staged + origin,
                       [&](const T* near, T* far, int distance, bool exists, bool /*is_one*/) {
                         if (exists) f(near, far, distance);
                       });
    } else {
      for_each<true>(rank, batch, share, scratch, origin, f);
    }
  }
  GABBRO_KERNEL void store(int rank, const Batch<T>& batch, const Share& share, Scratch& scratch,
                           int origin = 0, bool may_skip = false) const {
    store_with(rank, batch, share, scratch, origin, may_skip,
               [](const T* near, T* far, int /*distance*/) { *far = *near; });
  }

 private:
  /// Divides numbers below 1024 in two instructions, where the hardware would take twenty.
  struct Divider {
    explicit Divider(int divisor) : factor((1 << 20) / divisor + 1) {}
    GABBRO_KERNEL int operator()(int n) const { return n * factor >> 20; }
    int factor;
  };

  struct Axis {
    enum Kind { Row, Col, Matrix } kind;
    int extent;
    int pitch;        ///< in scratch
    int slope;        ///< of i - j
    Index stride;     ///< in memory
    int threads = 1;  ///< that share the axis
    Divider by_threads{1};
    Divider by_ranks_apart{1};  ///< The ranks of two neighbours along the axis are this far apart.
  };

  /// A matrix to each group of lanes, which looks up its extents.
  template <class U, class F>
  GABBRO_KERNEL static void for_each_varying(int rank, const Batch<U>& batch, const Share& share, T* staged,
                                             const F& f) {
    const auto rows = static_cast<int>(min<Index>(batch.first.rows - share.row, Rows));
    const auto cols = static_cast<int>(min<Index>(batch.first.cols - share.col, Cols));
    GABBRO_KEEP_LOOP
    for (int z = rank / Shape::lanes; z < matrices; z += threads / Shape::lanes) {
      auto a = batch[min(share.matrix + z, batch.count - 1)].from(share.row, share.col);
      if (share.matrix + z >= batch.count) a.rows = 0;
      const bool goes_down = a.by_columns();
      GABBRO_KEEP_LOOP
      for (auto e = static_cast<unsigned>(rank % Shape::lanes);
           e < static_cast<unsigned>(goes_down ? Rows * cols : rows * Cols); e += Shape::lanes) {
        const auto i = static_cast<int>(goes_down ? e % Rows : e / Cols);
        const auto j = static_cast<int>(goes_down ? e / Rows : e % Cols);
        const int distance = i - j + static_cast<int>(share.row - share.col);
        if (i >= rows || j >= cols || (HasTriangles && distance < share.lowest)) continue;
        f(staged + (i * row_pitch + j * col_pitch + z * matrix_pitch), backend::as_global(a.address(i, j)),
          distance, i < a.rows && j < a.cols, distance == 0 && i >= a.rows && j >= a.cols);
      }
    }
  }

  template <bool Stores, class U, class F>
  GABBRO_KERNEL void for_each(int rank, const Batch<U>& batch, const Share& share, Scratch& scratch,
                              int origin, const F& f) const {
    const auto rows = static_cast<int>(min<Index>(batch.first.rows - share.row, Rows));
    const auto cols = static_cast<int>(min<Index>(batch.first.cols - share.col, Cols));
    const auto count = static_cast<int>(min<Index>(batch.count - share.matrix, matrices));
    const auto end = [&](const Axis& axis) {
      return axis.kind == Axis::Row ? rows : axis.kind == Axis::Col ? cols : count;
    };
    const Index start =
        batch.offset + share.row * batch.first.row_stride + share.col * batch.first.col_stride;
    const auto plane = [&, pointers = &scratch.pointers[0]](int z) {
      return backend::as_global(start +
                                (batch.pointers != nullptr
                                     ? const_cast<U*>(pointers[z])
                                     : batch.first.data + share.matrix * batch.stride + z * outer_.stride));
    };
    const auto diagonal = static_cast<int>(share.row - share.col);
    const auto move = [&, lowest = share.lowest](T* near, U* far, int distance) {
      if (!HasTriangles || distance >= lowest) f(near, far, distance);
    };
    if constexpr (threads == 1) {
      U* planes[matrices];
      // A share that is not full takes its last matrix several times over, with the same result each time.
      for (int z = 0; z < matrices; ++z) planes[z] = plane(min(z, count - 1));
      side_by_side<Stores>(planes, end(near_), end(inner_), scratch.staged + origin, diagonal, share.lowest,
                           f);
    } else {
      static_assert(threads >= max(Rows, Cols) && threads >= matrices && threads <= 512);
      const auto first = [&](const Axis& axis) {
        const int place = axis.by_ranks_apart(rank);
        return place - axis.by_threads(place) * axis.threads;
      };
      const int x = first(near_);
      const int y = first(inner_);
      if (rank >= ranks_used_ || x >= end(near_)) return;
      const int length = inner_.by_threads(end(inner_) - y + inner_.threads - 1);
      T* staged = scratch.staged + (origin + x * near_.pitch + y * inner_.pitch);
      const Index offset = x * near_.stride + y * inner_.stride;
      const int distance = diagonal + x * near_.slope + y * inner_.slope;
      if (batch.pointers != nullptr && length * outer_.threads < count) {  // The longer loop goes inside.
        GABBRO_KEEP_LOOP
        for (int e = 0; e < length * inner_.threads; e += inner_.threads) {
          GABBRO_UNROLL_BY_4
          for (int z = first(outer_); z < count; z += outer_.threads) {
            move(staged + (e * inner_.pitch + z * matrix_pitch), plane(z) + (offset + e * inner_.stride),
                 distance + e * inner_.slope);
          }
        }
        return;
      }
      for (int z = first(outer_); z < end(outer_); z += outer_.threads) {
        walk(inner_, length, staged + z * outer_.pitch, plane(z) + offset, distance + z * outer_.slope, move);
      }
    }
  }

  /// This thread's `length` elements of one line, four at a time so that their loads overlap.
  template <class U, class F>
  GABBRO_KERNEL static void walk(const Axis& axis, int length, T* staged, U* stored, int distance,
                                 const F& f) {
    const int staged_step = axis.threads * axis.pitch;
    const Index stored_step = axis.threads * axis.stride;
    const int slope = axis.threads * axis.slope;
    const auto next = [&] {
      f(staged, stored, distance), staged += staged_step, stored += stored_step, distance += slope;
    };
    GABBRO_KEEP_LOOP
    for (; length >= 4; length -= 4) next(), next(), next(), next();
    GABBRO_KEEP_LOOP
    for (; length > 0; --length) next();
  }

  /// A single thread's walk: the same element of each matrix, and then the next.
  template <bool Stores, class U, class F>
  GABBRO_KERNEL void side_by_side(U* const (&planes)[matrices], int length, int lines, T* staged,
                                  int diagonal, int lowest, [[maybe_unused]] const F& f) const {
    using Cell = typename Shape::Cell;
    constexpr int shares_ahead = ceil_div(Shape::prefetched_bytes, sizeof(Cell) * Rows * Cols);
    const Axis near = near_, inner = inner_;
    const Index ahead = shares_ahead * matrices * outer_.stride;
    const bool is_whole = !HasTriangles || lowest == whole_matrix;
    // Whole lines that follow each other in memory make one run.
    const int lines_in_run = is_whole && inner.stride == length * near.stride ? lines : 1;
    for (int y = 0; y < lines; y += lines_in_run) {
      int distance = diagonal + y * inner.slope;  // at x = 0
      int x = !is_whole && near.slope > 0 ? max(lowest - distance, 0) : 0;
      const int end = is_whole || near.slope > 0 ? length : min(distance - lowest + 1, length);
      const typename Shape::template Runs<U> runs{planes, x * near.stride + y * inner.stride, near.stride,
                                                  (end - x) * lines_in_run, ahead};
      T* cell = staged + (x * near.pitch + y * inner.pitch);
      distance += x * near.slope;
      const auto next = [&] {
        cell += near.pitch, distance += near.slope;
        if (++x < length) return;
        x = 0, cell += inner.pitch - length * near.pitch, distance += inner.slope - length * near.slope;
      };
      if constexpr (Stores) {
        runs.write([&] {
          T values[matrices];
          Cell::load(cell).store(values);
          for (T& value : values) f(&value, &value, distance);
          return next(), Cell::load(values);
        });
      } else {
        runs.read([&](const Cell& values) { values.store(cell), next(); });
      }
    }
  }

  Axis near_, inner_, outer_;
  int ranks_used_ = 1;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
