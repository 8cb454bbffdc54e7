// LU with partial pivoting of a small matrix, and its solve for one right-hand side, in the registers of at
// most 32 neighbouring threads. Each holds whole rows, which trade labels as in kernels/labelled.hpp.
//
// The speed is set by a step's comparisons and choices, not by its products. So the search compares only the
// leading bits of the sizes, and all of them just where those tie.
#pragma once

#include <kernels/pivot_keys.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A narrower matrix lies in the last of the Width columns, so that it skips the expensive first steps, and
/// labels count from the same corner. All threads of a team must make the same calls.
template <class T, int Lanes, int Width>
class RowsInLanes {
  using Part = RowPart<T>;
  static constexpr int height = ceil_div(Width, Lanes), parts = Width / Part::size;
  static constexpr unsigned label_mask = 63, size_mask = ~label_mask << 1 >> 1;
  static constexpr int no_row = label_mask;
  static_assert(Width <= 32 && Width % Part::size == 0);

 public:
  struct Scratch {
    Part rows[2][parts];  ///< Steps use these in turn.
    T sides[2], pivots[Width];
  };
  struct Trade {
    Part rows[2][Lanes * height];
  };

  /// The right-hand side may have fewer rows, or none.
  GABBRO_KERNEL RowsInLanes(const Member& member, Scratch& scratch, const Matrix<T>& a, const Matrix<T>& side)
      : member_(member),
        scratch_(scratch),
        corner_(Width - static_cast<int>(a.cols)),
        has_side_(side.cols > 0) {
    for_rows([&](int i) {
      const int row = lane() + i * Lanes;
      const bool exists = row < static_cast<int>(a.rows);
      labels_[i] = exists ? corner_ + row : no_row, competes_[i] = exists ? size_mask : 0;
      side_[i] = exists && row < static_cast<int>(side.rows) ? side(row, 0) : T(0);
      const T* element = a.address(row, -corner_);
      GABBRO_UNROLL
      for (int j = 0; j < Width; ++j, element += a.col_stride)
        slots_[i][j] = exists && j >= corner_ ? *element : T(0);
    });
  }

  /// Returns LAPACK's info.
  GABBRO_KERNEL int factor(int steps) {
    const auto taken = static_cast<unsigned>(((std::uint64_t{1} << steps) - 1) << corner_);
    int info = 0;
    GABBRO_UNROLL
    for (int j = 0; j < Width; ++j) {
      if ((taken >> j & 1) == 0) continue;
      bool is_unusual = false;
      share_row(j, find_pivot(j, is_unusual));
      const T pivot = scratch_.rows[j % 2][j / Part::size].elements[j % Part::size];
      T reciprocal = invert(pivot);
      if (__builtin_expect(is_unusual, false)) {
        if (info == 0 && pivot == T(0)) info = j - corner_ + 1;
        const auto divide = divisor_of(pivot);
        reciprocal = divide.reciprocal;
        for_open_rows([&](int i) { slots_[i][j] *= divide.scale; });
      }
      eliminate(j, reciprocal);
    }
    return info;
  }

  /// Back substitution.
  GABBRO_KERNEL void solve() {
    backend::group_barrier(member_);
    Divisor<T> divide[height];
    for_rows(
        [&](int i) { divide[i] = quick_divisor(labels_[i] < Width ? scratch_.pivots[labels_[i]] : T(1)); });
    GABBRO_UNROLL
    for (int j = Width - 1; j >= 0; --j) {
      if (j < corner_) continue;
      for_rows([&](int i) {
        if (labels_[i] == j) scratch_.sides[j % 2] = side_[i] = divide[i](side_[i]);
      });
      backend::group_barrier(member_);
      const T unknown = scratch_.sides[j % 2];
      for_rows([&](int i) {
        if (labels_[i] < j) multiply_subtract(side_[i], slots_[i][j], unknown);
      });
    }
  }

  /// Calls f(k, the row that was swapped with row k, unknown k) on the steps whose pivots this thread had.
  template <class F>
  GABBRO_KERNEL void for_steps(const F& f) const {
    for_rows([&](int i) {
      if (competes_[i] == 0 && labels_[i] != no_row) f(labels_[i] - corner_, swapped_[i] - corner_, side_[i]);
    });
  }

  GABBRO_KERNEL void store(const Matrix<T>& a) const {
    for_rows([&](int i) {
      T* element = a.address(labels_[i] - corner_, -corner_);
      GABBRO_UNROLL
      for (int j = 0; j < Width; ++j, element += a.col_stride) {
        if (labels_[i] != no_row && j >= corner_) *element = slots_[i][j];
      }
    });
  }

  /// The same, after the lanes have traded rows until each has those that it loaded. A store then fills whole
  /// sectors of memory, which is worth the trip through scratch.
  GABBRO_KERNEL void store_in_order(const Matrix<T>& a, Trade& trade) const {
    if (height == 1) return store(a);
    // From a corner that it cannot know, the compiler works the addresses out again instead of holding them
    // all.
    T* column = a.address(lane(), -backend::from_lane<Lanes>(corner_, 0));
    GABBRO_UNROLL
    for (int c = 0; c < parts; ++c, column += Part::size * a.col_stride) {
      if ((c + 1) * Part::size <= corner_) continue;
      for_rows([&](int i) {
        if (labels_[i] != no_row) trade.rows[c % 2][labels_[i] - corner_] = Part::at(slots_[i], c);
      });
      backend::group_barrier(member_);
      for_rows([&](int i) {
        const Part part = trade.rows[c % 2][lane() + i * Lanes];
        GABBRO_UNROLL
        for (int e = 0; e < Part::size; ++e) {
          if (labels_[i] != no_row && c * Part::size + e >= corner_)
            column[i * Lanes * a.row_stride + e * a.col_stride] = part.elements[e];
        }
      });
    }
  }

 private:
  template <class F>
  GABBRO_KERNEL static void for_rows(const F& f) {
    GABBRO_UNROLL
    for (int i = 0; i < height; ++i) f(i);
  }
  template <class F>
  GABBRO_KERNEL void for_open_rows(const F& f) const {
    for_rows([&](int i) {
      if (competes_[i] != 0) f(i);
    });
  }
  GABBRO_KERNEL int lane() const {
    return static_cast<int>(static_cast<unsigned>(member_.team_rank()) % Lanes);
  }

  /// Returns its label. A step is unusual if, in any matrix of these 32 threads, leading bits tie or the
  /// pivot is not ordinary.
  GABBRO_KERNEL int find_pivot(int j, bool& is_unusual) const {
    unsigned keys[height], best = 0;
    for_rows(
        [&](int i) { best = max(best, keys[i] = (leading_bits(slots_[i][j]) & competes_[i]) | labels_[i]); });
    best = backend::largest_among<Lanes>(best, lane());
    bool is_in_doubt = !is_ordinary_size<T>(best);
    for_rows([&](int i) { is_in_doubt |= (keys[i] ^ best) - 1 < label_mask; });
    is_unusual = backend::largest_among<32>(is_in_doubt ? 1U : 0U, member_.team_rank() % 32) != 0;
    if (__builtin_expect(!is_unusual, true)) return static_cast<int>(best & label_mask);
    std::uint64_t key = 0;
    for_open_rows([&](int i) { key = max(key, pivot_key(slots_[i][j], labels_[i])); });
    return row_of_largest(key, lane());
  }

  GABBRO_COLD static int row_of_largest(std::uint64_t key, int lane) {
    return static_cast<int>(~backend::largest_among<Lanes>(key, lane) & last_row);
  }
  GABBRO_COLD static Divisor<T> divisor_of(T pivot) { return quick_divisor(pivot == T(0) ? T(1) : pivot); }

  GABBRO_KERNEL void share_row(int j, int pivot) {
    for_rows([&](int i) {
      const bool has_pivot = labels_[i] == pivot;
      if (labels_[i] == j) labels_[i] = pivot;
      if (!has_pivot) return;
      labels_[i] = j, swapped_[i] = pivot, competes_[i] = 0;
      if (has_side_) scratch_.sides[j % 2] = side_[i], scratch_.pivots[j] = slots_[i][j];
      GABBRO_UNROLL
      for (int c = j / Part::size; c < parts; ++c) scratch_.rows[j % 2][c] = Part::at(slots_[i], c);
    });
    backend::group_barrier(member_);
  }

  GABBRO_KERNEL void eliminate(int j, const T& reciprocal) {
    const T side = has_side_ ? scratch_.sides[j % 2] : T(0);
    T l[height];  // Zeros keep the finished rows as they are.
    for_rows([&](int i) {
      l[i] = competes_[i] != 0 ? slots_[i][j] * reciprocal : T(0);
      if (competes_[i] != 0) slots_[i][j] = l[i];
      multiply_subtract(side_[i], l[i], side);
    });
    GABBRO_UNROLL
    for (int c = (j + 1) / Part::size; c < parts; ++c) {
      const Part u = scratch_.rows[j % 2][c];
      GABBRO_UNROLL
      for (int e = 0; e < Part::size; ++e) {
        const int col = c * Part::size + e;
        if (col > j) for_rows([&](int i) { multiply_subtract(slots_[i][col], l[i], u.elements[e]); });
      }
    }
  }

  const Member& member_;
  Scratch& scratch_;
  const int corner_;
  const bool has_side_;
  T slots_[height][Width], side_[height];
  int labels_[height], swapped_[height] = {};
  unsigned competes_[height];  ///< size_mask, or 0 if there is no row or it has given a pivot
};

}  // namespace gabbro::detail::GABBRO_BACKEND
