// Small factorizations in the registers of a group of lanes.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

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

  /// One step of elimination. Replaces each element x under (k, k) by divide(x), and subtracts from each
  /// element (i, j) after (k, k) its row's new value times partner(j). Lower leaves out most of the upper triangle.
  template <bool Lower, class Divide, class Partner>
  GABBRO_KERNEL void eliminate(int k, const Divide& divide, const Partner& partner) {
    const int first_i = (k + 1) / RowLanes;
    const auto is_below = [&](int i) { return RowLanes == 1 || i > k / RowLanes || lane_row > k % RowLanes; };
    const auto is_right = [&](int j) { return ColLanes == 1 || j > k / ColLanes || lane_col > k % ColLanes; };
    T multipliers[height];
    GABBRO_UNROLL
    for (int i = first_i; i < height; ++i) multipliers[i] = divide(in_column(i, k));
    GABBRO_UNROLL
    for (int j = (k + 1) / ColLanes; j < width; ++j) {
      const T u = partner(j);
      GABBRO_UNROLL
      for (int i = Lower ? most(first_i, j * ColLanes / RowLanes) : first_i; i < height; ++i) {
        if (is_below(i) && is_right(j)) multiply_subtract(slots[j][i], multipliers[i], u);
      }
    }
    GABBRO_UNROLL
    for (int i = first_i; i < height; ++i) {
      if (lane_col == k % ColLanes && is_below(i)) slots[k / ColLanes][i] = multipliers[i];
    }
  }

  /// A = L U without pivoting, for the block from (first, first) on. Calls on_pivot(k, pivot, divisor).
  template <class OnPivot>
  GABBRO_KERNEL void factor_lu(int first, const OnPivot& on_pivot) {
    GABBRO_UNROLL
    for (int k = 0; k < Size; ++k) {
      if (k < first) continue;
      const T pivot = diagonal(k);
      const auto divisor = Divisor<T>::of_pivot(pivot);
      on_pivot(k, pivot, divisor);
      eliminate<false>(k, divisor, [&](int j) { return in_row(k, j); });
    }
  }

  /// A = L L^H, except that the diagonal keeps the pivots, whose roots belong there. Calls
  /// on_pivot(k, pivot, divisor). A pivot that is not positive is not divided by.
  template <class OnPivot>
  GABBRO_KERNEL void factor_cholesky(const OnPivot& on_pivot) {
    GABBRO_UNROLL
    for (int k = 0; k < Size; ++k) {
      const Real<T> pivot = real_part(diagonal(k));
      const Real<T> inverse_root = backend::inverse_root(pivot > 0 ? pivot : 1);
      on_pivot(k, pivot, Divisor<T>{T(inverse_root), 1});
      const auto divide = [&](const T& x) { return x * inverse_root; };
      eliminate<true>(k, divide, [&](int j) { return conjugate_if(true, divide(in_column_mirrored(j, k))); });
    }
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
