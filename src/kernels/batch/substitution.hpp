// Solves with small factors that are in scratch.
#pragma once

#include <kernels/batch/kernels.hpp>
#include <kernels/batch/staging.hpp>
#include <kernels/cyclic.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A sweep's triangle and right-hand sides in scratch, as a lower triangle: an upper one is read backwards.
/// Rows and columns are numbered from `first`. A and B are the Stagings of the two.
template <class Shape, class A, class B>
class Triangle {
  using T = typename Shape::Scalar;
  using Cell = typename Shape::Cell;

 public:
  const bool is_unit;

  GABBRO_KERNEL Triangle(const Sweep& sweep, const T* a, T* x, int first, int order)
      : is_unit(sweep.is_unit),
        conjugated_(sweep.conjugated),
        down_((sweep.backward ? -1 : 1) * (sweep.transposed ? A::col_pitch : A::row_pitch)),
        across_((sweep.backward ? -1 : 1) * (sweep.transposed ? A::row_pitch : A::col_pitch)),
        step_(sweep.backward ? -B::row_pitch : B::row_pitch) {
    const int origin = sweep.backward ? 1 - first - order : -first;
    a_ = a + origin * (down_ + across_), x_ = x + origin * step_;
  }

  GABBRO_KERNEL Cell operator()(int i, int k) const {
    Cell value;
    load(value, a_ + (i * down_ + k * across_));
    return conjugate_if(conjugated_, value);
  }
  GABBRO_KERNEL T* side(int i, int j) const { return x_ + (i * step_ + j * B::col_pitch); }
  GABBRO_KERNEL Divisor<Cell> divisor(int i) const { return quick_divisor((*this)(i, i)); }

 private:
  bool conjugated_;
  int down_, across_, step_;
  const T* a_;
  T* x_;
};

/// On a GPU: column j in the registers of Lanes threads. It has the rows from `first` to Height * Lanes.
template <int Height, int Lanes, class L, class T>
GABBRO_KERNEL void sweep_column(int lane, const L& l, T alpha, int first, int j) {
  const auto row = [&](int slot) { return slot * Lanes + lane; };
  T own[Height] = {};
  GABBRO_UNROLL
  for (int i = 0; i < Height; ++i) {
    if (row(i) >= first) own[i] = scaled(alpha, *l.side(row(i), j));
  }
  GABBRO_UNROLL
  for (int i = 0; i < Height; ++i) {
    if ((i + 1) * Lanes <= first) continue;
    const auto subtract = [&](int k, const T& value) {
      GABBRO_UNROLL
      for (int later = i + 1; later < Height; ++later) multiply_subtract(own[later], l(row(later), k), value);
    };
    if constexpr (Lanes == 1) {
      if (!l.is_unit) own[i] = l.divisor(i)(own[i]);
      subtract(i, own[i]);
    } else {
      const auto divide = l.is_unit || row(i) < first ? Divisor<T>::from_reciprocal(T(1)) : l.divisor(row(i));
      GABBRO_UNROLL_BY_4
      for (int r = max(first - i * Lanes, 0); r < Lanes; ++r) {
        const T factor = lane > r ? l(row(i), i * Lanes + r) : T(0);
        const T value = backend::from_lane<Lanes>(divide(own[i]), r);
        if (lane > r) multiply_subtract(own[i], factor, value);
        subtract(i * Lanes + r, value);
      }
      own[i] = divide(own[i]);
    }
    if (row(i) >= first) *l.side(row(i), j) = own[i];
  }
}

/// On the host, whose registers hold no whole column: row by row, Width columns at a time, from column j to
/// before `cols`.
template <int Width, class Cell, class L, class T>
GABBRO_KERNEL void sweep_rows(const L& l, T alpha, int order, int j, int cols) {
  const int end = j + (cols - j) / Width * Width;
  for (int i = 0; i < order && j < end; ++i) {
    const auto divide = l.is_unit ? Divisor<Cell>() : l.divisor(i);
    for (int col = j; col < end; col += Width) {
      Cell sums[Width];
      GABBRO_UNROLL
      for (int c = 0; c < Width; ++c) {
        load(sums[c], l.side(i, col + c));
        if (alpha != T(1)) sums[c] = sums[c] * alpha;
      }
      for (int k = 0; k < i; ++k) {
        const Cell factor = l(i, k);
        GABBRO_UNROLL
        for (int c = 0; c < Width; ++c) {
          Cell solved;
          load(solved, l.side(k, col + c));
          multiply_subtract(sums[c], solved, factor);
        }
      }
      GABBRO_UNROLL
      for (int c = 0; c < Width; ++c) store(l.is_unit ? sums[c] : divide(sums[c]), l.side(i, col + c));
    }
  }
  if constexpr (Width > 1) sweep_rows<Width == 8 ? 4 : 1, Cell>(l, alpha, order, end, cols);
}

/// A team's right-hand sides, which pass through scratch Columns at a time. If those are few, a matrix's
/// lanes share each column. Otherwise each lane takes columns of its own.
template <class Shape, class A, int Columns, bool AreFew>
struct RightHandSides {
  using T = typename Shape::Scalar;
  using B = Staging<Shape, Shape::size, Columns, false>;
  using Swaps = unsigned char[Shape::matrices][Shape::size];

  Solve<T> how;
  Batch<T> batch;
  B staging{batch};

  /// The first Columns must be in scratch, and so must the factors at `a` and their swaps, if they have any.
  GABBRO_KERNEL void solve(const Member& member, Index first, const T* a, const Swaps& swaps,
                           typename B::Scratch& scratch, const int& has_failure) const {
    const int rank = member.team_rank();
    const auto order = static_cast<int>(batch.first.rows);
    const bool has_swaps = how.pivots.data != nullptr;
    GABBRO_KEEP_LOOP
    for (Share share{first}; share.col < batch.first.cols; share.col += Columns) {
      const auto cols = static_cast<int>(min<Index>(batch.first.cols - share.col, Columns));
      if (share.col > 0) {
        backend::barrier(member);
        staging.load(rank, batch, share, scratch);
        backend::await_copies<0>();
        backend::barrier(member);
      }
      if (has_swaps && !how.first.transposed) swap_rows(member, swaps, order, cols, scratch);
      sweep(member, a, order, cols, scratch);
      backend::barrier(member);
      if (has_swaps && how.first.transposed) swap_rows(member, swaps, order, cols, scratch);
      staging.store(rank, batch, share, scratch, 0, has_failure != 0);
    }
  }

 private:
  GABBRO_KERNEL void sweep(const Member& member, const T* a, int order, int cols,
                           typename B::Scratch& scratch) const {
    constexpr int sharers = AreFew ? Shape::lanes : 1, height = ceil_div(Shape::size, sharers);
    const int group = member.team_rank() / Shape::lanes, lane = member.team_rank() % Shape::lanes;
    const int first =
        Shape::threads == 1 ? 0 : height * sharers - order;  // so that a smaller one skips the long steps
    // One loop goes over columns and sweeps. Given two, a compiler keeps every address of a sweep for the
    // next column.
    GABBRO_KEEP_LOOP
    for (int j = AreFew ? 0 : lane, turn = 0; j < cols;) {
      const Triangle<Shape, A, B> l(turn == 0 ? how.first : how.second, a + group * A::matrix_pitch,
                                    scratch.staged + group * B::matrix_pitch, first, order);
      const T alpha = turn == 0 ? how.alpha : T(1);
      if constexpr (Shape::threads == 1) {
        sweep_rows<8, typename Shape::Cell>(l, alpha, order, 0, cols);
      } else {
        sweep_column<height, sharers>(AreFew ? lane : 0, l, alpha, first, j);
      }
      if (AreFew) backend::group_barrier(member);
      if (++turn == how.sweeps) turn = 0, j += Shape::threads == 1 ? cols : AreFew ? 1 : Shape::lanes;
    }
  }

  /// A column to a thread.
  GABBRO_KERNEL void swap_rows(const Member& member, const Swaps& swaps, int order, int cols,
                               typename B::Scratch& scratch) const {
    for (auto e = static_cast<unsigned>(member.team_rank());
         e < static_cast<unsigned>(Shape::matrices * cols); e += Shape::threads) {
      T* column =
          scratch.staged + (e % Shape::matrices * B::matrix_pitch + e / Shape::matrices * B::col_pitch);
      for (int turn = 0; turn < order; ++turn) {
        const int k = how.first.transposed ? order - 1 - turn : turn;
        T& other = column[swaps[e % Shape::matrices][k] * B::row_pitch];
        const T x = other;
        other = column[k * B::row_pitch], column[k * B::row_pitch] = x;
      }
    }
    backend::barrier(member);
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
