// Small factorizations in the registers of a group of lanes.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// 1 / x, for an x that is_ordinary.
template <class T>
GABBRO_KERNEL T invert(const T& x) {
  if constexpr (is_complex<T>) {
    return conjugate_if(true, x) * backend::reciprocal(denominator(x));
  } else {
    return backend::reciprocal(x);
  }
}

/// A Size x Size matrix dealt cyclically, like cards, to a grid of RowLanes x ColLanes neighbouring
/// threads. Each lane holds `height` x `width` slots. On the host the grid is 1 x 1.
template <class T, int Size, int RowLanes, int ColLanes>
struct Dealt {
  static_assert(Size % RowLanes == 0 && Size % ColLanes == 0 && RowLanes % ColLanes == 0);
  static constexpr int lanes = RowLanes * ColLanes, height = Size / RowLanes, width = Size / ColLanes;

  T slots[width][height];
  const int lane_row, lane_col;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): for_each fills the slots that are used
  GABBRO_KERNEL explicit Dealt(int rank)
      : lane_row(static_cast<int>(static_cast<unsigned>(rank) % RowLanes)),
        lane_col(static_cast<int>(static_cast<unsigned>(rank) / RowLanes % ColLanes)) {}

  GABBRO_KERNEL int row(int i) const { return i * RowLanes + lane_row; }
  GABBRO_KERNEL int col(int j) const { return j * ColLanes + lane_col; }

  /// Calls f(row, column, element) on this lane's elements. It may skip those before (first, first).
  template <class F>
  GABBRO_KERNEL void for_each(const F& f, int first = 0) {
    const int begin = backend::is_gpu ? 0 : first;
    GABBRO_UNROLL
    for (int j = begin; j < width; ++j) {
      GABBRO_UNROLL
      for (int i = begin; i < height; ++i) f(row(i), col(j), slots[j][i]);
    }
  }

  /// What the lane at (r, c) of the grid holds in slot (i, j). All lanes must ask together.
  GABBRO_KERNEL T from_lane(int r, int c, int i, int j) const {
    if constexpr (lanes == 1) {
      return slots[j][i];
    } else {
      return backend::from_lane<lanes>(slots[j][i], r + c * RowLanes);
    }
  }
  /// Elements (k, k), (row(i), k), (k, col(j)) and (col(j), k).
  GABBRO_KERNEL T diagonal(int k) const { return from_lane(k % RowLanes, k % ColLanes, k / RowLanes, k / ColLanes); }
  GABBRO_KERNEL T in_column(int i, int k) const {
    return ColLanes == 1 ? slots[k][i] : from_lane(lane_row, k % ColLanes, i, k / ColLanes);
  }
  GABBRO_KERNEL T in_row(int k, int j) const { return from_lane(k % RowLanes, lane_col, k / RowLanes, j); }
  GABBRO_KERNEL T in_column_mirrored(int j, int k) const {
    return from_lane(col(j) % RowLanes, k % ColLanes, j * ColLanes / RowLanes, k / ColLanes);
  }

  /// A = L U without pivoting, with the pivots first <= k < last. Calls on_divisor(k, divisor) at each
  /// step, and on_unusual(k, pivot) at least for each pivot that is zero.
  template <class OnDivisor, class OnUnusual>
  GABBRO_KERNEL void factor_lu(int first, int last, const OnDivisor& on_divisor, const OnUnusual& on_unusual) {
    GABBRO_UNROLL
    for (int k = 0; k < Size; ++k) {
      if (k < first || k >= last) {
        on_divisor(k, Divisor<T>::from_reciprocal(T{}));
        continue;
      }
      const T pivot = diagonal(k);
      T l[height], u[width];
      for_rows_after(k, [&](int i) { l[i] = in_column(i, k); });
      for_cols_after(k, [&](int j) { u[j] = in_row(k, j); });
      const auto divide_by = [&](const Divisor<T>& divide) {
        on_divisor(k, divide);
        for_rows_after(k, [&](int i) { l[i] = divide(l[i]); });
      };
      if (__builtin_expect(is_ordinary(pivot), true)) {
        divide_by(Divisor<T>::from_reciprocal(invert(pivot)));
      } else {
        on_unusual(k, pivot);
        divide_by(Divisor<T>::of_pivot(pivot));
      }
      eliminate<false>(k, l, u);
    }
  }

  /// A = L L^H, except that the diagonal keeps the pivots, whose roots belong there. Calls
  /// on_divisor(k, divisor) at each step. Returns the first k whose pivot is not positive, or else Size.
  template <class OnDivisor>
  GABBRO_KERNEL int factor_cholesky(const OnDivisor& on_divisor) {
    using R = Real<T>;
    int failed = Size;
    GABBRO_UNROLL
    for (int k = 0; k < Size; ++k) {
      const R pivot = real_part(diagonal(k));
      T l[height], u[width];
      for_rows_after(k, [&](int i) { l[i] = in_column(i, k); });
      for_cols_after(k, [&](int j) { u[j] = conjugate_if(true, in_column_mirrored(j, k)); });
      const R inverse_root = backend::inverse_root(pivot > 0 ? pivot : 1);
      failed = pivot > 0 ? failed : least(failed, k);
      on_divisor(k, Divisor<T>::from_reciprocal(T(inverse_root)));
      for_rows_after(k, [&](int i) { l[i] *= inverse_root; });
      for_cols_after(k, [&](int j) { u[j] *= inverse_root; });
      eliminate<true>(k, l, u);
    }
    return failed;
  }

 private:
  /// The slots that lie after row or column k in at least one lane.
  template <class F>
  GABBRO_KERNEL static void for_rows_after(int k, const F& f) {
    GABBRO_UNROLL
    for (int i = (k + 1) / RowLanes; i < height; ++i) f(i);
  }
  template <class F>
  GABBRO_KERNEL static void for_cols_after(int k, const F& f) {
    GABBRO_UNROLL
    for (int j = (k + 1) / ColLanes; j < width; ++j) f(j);
  }

  /// Subtracts l u^T from everything after (k, k), and keeps l under it. Lower skips slots that lie above
  /// the diagonal in every lane.
  template <bool Lower>
  GABBRO_KERNEL void eliminate(int k, T (&l)[height], T (&u)[width]) {
    // One row and one column of slots are finished in some lanes only. Zeros keep those as they are.
    const bool is_below = RowLanes == 1 || lane_row > k % RowLanes;
    if constexpr (lanes > 1) {
      if ((k + 1) % RowLanes != 0 && !is_below) l[k / RowLanes] = T(0);
      if ((k + 1) % ColLanes != 0 && lane_col <= k % ColLanes) u[k / ColLanes] = T(0);
    }
    for_cols_after(k, [&](int j) {
      for_rows_after(Lower ? most(k, j * ColLanes - 1) : k, [&](int i) { multiply_subtract(slots[j][i], l[i], u[j]); });
    });
    for_rows_after(k, [&](int i) {
      if (lane_col == k % ColLanes && (i > k / RowLanes || is_below)) slots[k / ColLanes][i] = l[i];
    });
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
