// Small factorizations in the registers of a group of threads.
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

template <class T>
GABBRO_COLD Divisor<T> complex_divisor(T x) {
  return Divisor<T>::of(x);
}

/// For any x. Inlined at each step of an unrolled kernel, the complex formula would overflow the instruction
/// cache.
template <class T>
GABBRO_KERNEL Divisor<T> safe_divisor(const T& x) {
  if constexpr (is_complex<T>) {
    return complex_divisor(x);
  } else {
    return Divisor<T>::of(x);
  }
}

/// The same, in a few instructions if x is ordinary.
template <class T>
GABBRO_KERNEL Divisor<T> quick_divisor(const T& x) {
  return is_ordinary(x) ? Divisor<T>::from_reciprocal(invert(x)) : safe_divisor(x);
}

/// A Size x Size matrix distributed cyclically to a grid of RowLanes x ColLanes threads. Each lane
/// holds `height` x `width` slots. On the host the grid is 1 x 1.
template <class T, int Size, int RowLanes, int ColLanes>
struct CyclicMatrix {
  static_assert(Size % RowLanes == 0 && RowLanes % ColLanes == 0);
  static constexpr int size = Size, row_lanes = RowLanes, col_lanes = ColLanes, lanes = RowLanes * ColLanes;
  static constexpr int height = Size / RowLanes, width = Size / ColLanes;

  /// A step of elimination: its pivot is (k, k), in slot (i, j) of the lane at (r, c).
  struct Step {
    int k, i, j, r, c;
  };

  T slots[width][height];
  const int lane_row, lane_col;

  /// Neighbouring ranks go down a column, unless `by_columns` is false.
  GABBRO_KERNEL explicit CyclicMatrix(unsigned rank, bool by_columns = true)
      : lane_row(static_cast<int>(by_columns ? rank % RowLanes : rank / ColLanes % RowLanes)),
        lane_col(static_cast<int>(by_columns ? rank / RowLanes % ColLanes : rank % ColLanes)) {}

  GABBRO_KERNEL int row(int i) const { return i * RowLanes + lane_row; }
  GABBRO_KERNEL int col(int j) const { return j * ColLanes + lane_col; }

  /// Calls f(row, column, element) on this lane's elements. It may skip the columns before `first`.
  template <class F>
  GABBRO_KERNEL void for_each(const F& f, int first = 0) {
    GABBRO_UNROLL_ON_GPU
    for (int j = backend::first_unrolled(first); j < width; ++j) {
      GABBRO_UNROLL
      for (int i = 0; i < height; ++i) f(row(i), col(j), slots[j][i]);
    }
  }

  /// A = L U without pivoting, with the pivots first <= k < last. Calls on_divisor(k, divisor) at each
  /// step, and on_unusual(k, pivot) at least for each pivot that is zero. `exchange` is one of
  /// exchange.hpp's.
  template <class Exchange, class OnDivisor, class OnUnusual>
  GABBRO_KERNEL void factor_lu(int first, int last, const Exchange& exchange, const OnDivisor& on_divisor,
                               const OnUnusual& on_unusual) {
    for_steps(first, last, [&](const Step& step) {
      T l[height], u[width];
      const T pivot = exchange(*this, step, l, u);
      const auto divide_by = [&](const Divisor<T>& divide) {
        on_divisor(step.k, divide);
        for_rows_after(step.i, [&](int i) { l[i] = divide(l[i]); });
      };
      if (__builtin_expect(is_ordinary(pivot), true)) {
        divide_by(Divisor<T>::from_reciprocal(invert(pivot)));
      } else {
        on_unusual(step.k, pivot);
        divide_by(Divisor<T>::of_pivot(pivot));
      }
      eliminate<false>(step, l, u);
    });
  }

  /// Calls f(element) on this lane's elements of the diagonal. It may skip the columns before `first`.
  template <class F>
  GABBRO_KERNEL void for_diagonal(const F& f, int first) {
    GABBRO_UNROLL_ON_GPU
    for (int j = backend::first_unrolled(first); j < width; ++j) {
      if (row(j * ColLanes / RowLanes) == col(j)) f(slots[j][j * ColLanes / RowLanes]);
    }
  }

  /// A = L L^H from pivot `first` on, except that the diagonal keeps the pivots, whose roots belong there.
  /// Calls on_pivot(k, pivot, the reciprocal of its root) at each step.
  /// If it `IsHasty`, it has neither loops nor branches, and is right only if all pivots are ordinary and
  /// positive.
  template <bool IsHasty = false, class Exchange, class OnPivot>
  GABBRO_KERNEL void factor_cholesky(int first, const Exchange& exchange, const OnPivot& on_pivot) {
    for_steps<IsHasty>(first, Size, [&](const Step& step) {
      T l[height], u[width];
      const auto pivot = real_part(exchange(*this, step, l, u));
      const auto inverse_root = [&] {
        if constexpr (IsHasty) {
          return backend::ordinary_inverse_root(pivot);
        } else {
          return backend::inverse_root(positive_or_one(pivot));
        }
      }();
      on_pivot(step.k, pivot, inverse_root);
      for_rows_after(step.i, [&](int i) { l[i] *= inverse_root; });
      for_cols_after(step.j, [&](int j) { u[j] *= inverse_root; });
      eliminate<true>(step, l, u);
    });
  }

  /// The slots that, in some lane, lie after a pivot in slot i or j.
  template <class F>
  GABBRO_KERNEL static void for_rows_after(int slot, const F& f) {
    GABBRO_UNROLL
    for (int i = RowLanes == 1 ? slot + 1 : slot; i < height; ++i) f(i);
  }
  template <class F>
  GABBRO_KERNEL static void for_cols_after(int slot, const F& f) {
    GABBRO_UNROLL_ON_GPU
    for (int j = ColLanes == 1 ? slot + 1 : slot; j < width; ++j) f(j);
  }

 private:
  /// Registers cannot be indexed, so each slot needs code of its own. Its lanes share that code, unless
  /// it `Unrolls`, which takes all the steps.
  template <bool Unrolls = false, class F>
  GABBRO_KERNEL static void for_steps([[maybe_unused]] int first, [[maybe_unused]] int last, const F& f) {
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) {
      const int i = j * ColLanes / RowLanes;
      if constexpr (ColLanes == 1 && !Unrolls) {
        if (j >= first && j < last) f(Step{j, i, j, j - i * RowLanes, 0});
      } else if constexpr (Unrolls) {
        GABBRO_UNROLL
        for (int k = j * ColLanes; k < (j + 1) * ColLanes; ++k)
          f(Step{k, i, j, k - i * RowLanes, k - j * ColLanes});
      } else {
        GABBRO_KEEP_LOOP
        for (int k = max(first, j * ColLanes); k < min(last, (j + 1) * ColLanes); ++k)
          f(Step{k, i, j, k - i * RowLanes, k - j * ColLanes});
      }
    }
  }

  /// Subtracts l u^T from everything after the pivot, and keeps l under it. Lower skips slots that lie above
  /// the diagonal in every lane.
  template <bool Lower>
  GABBRO_KERNEL void eliminate(const Step& step, T (&l)[height], T (&u)[width]) {
    // The pivot's row and column of slots are finished in some lanes only. Zeros keep those as they are.
    const bool is_below = RowLanes == 1 || lane_row > step.r;
    if (!is_below) l[step.i] = T();
    if (ColLanes > 1 && lane_col <= step.c) u[step.j] = T();
    for_cols_after(step.j, [&](int j) {
      const int first = !Lower ? step.i : RowLanes == 1 ? j - 1 : j * ColLanes / RowLanes;
      for_rows_after(first, [&](int i) { multiply_subtract(slots[j][i], l[i], u[j]); });
    });
    for_rows_after(step.i, [&](int i) {
      if ((ColLanes == 1 || lane_col == step.c) && (i > step.i || is_below)) slots[step.j][i] = l[i];
    });
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
