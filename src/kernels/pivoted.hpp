// LU with partial pivoting of a matrix that is distributed to the registers of a whole team.
//
// The search compares only the leading bits of the sizes, and all of them just where those tie. A step is a
// chain of dependent instructions, so the speed is set by how many matrices a multiprocessor holds. Keeping
// some columns in scratch, so that one warp could hold a larger matrix, is slower than using two warps.
#pragma once

#include <kernels/pivot_keys.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The matrix is distributed so that each column lies within one group of 32 threads. That group finds the
/// column's pivot alone, and every group has its own part of the pivot's row, so a step needs only one
/// barrier. Rows stay in their places until the store, and a narrower matrix lies in the last columns.
template <class Shape>
class PivotedMatrix {
  using T = typename Shape::Scalar;
  using Block = CyclicMatrix<T, Shape::size, Shape::row_lanes, Shape::col_lanes>;
  static constexpr int searched = ceil_div(Shape::size, 32);  ///< the places that each lane searches
  static constexpr int places = 32 * searched;
  static constexpr unsigned place_mask = 127, size_mask = ~place_mask << 1 >> 1;
  static_assert(Shape::matrices == 1 && 32 % Shape::row_lanes == 0 && places <= place_mask + 1);

 public:
  struct Scratch {
    T columns[Shape::col_lanes][places + Shape::row_lanes];  ///< those of one slot
    T multipliers[2][places];                                ///< Steps use these in turn.
    int place_of[places];                                    ///< each row, after the swaps so far
    int row_at[places];                                      ///< each place, until that gives a pivot
    int pivots[2], info;
  };

  GABBRO_KERNEL PivotedMatrix(const Member& member, Scratch& scratch, const Matrix<T>& a)
      : member_(member),
        scratch_(scratch),
        rank_(static_cast<unsigned>(member.team_rank())),
        block_(rank_),
        corner_(Shape::size - static_cast<int>(a.cols)),
        end_(corner_ + static_cast<int>(min(a.rows, a.cols))) {
    for_each_element(a, [&](int i, int j, const T* element, bool exists) {
      block_.slots[j][i] = exists ? *element : T(0);
    });
    for_places([&](int e, int place) {
      competes_[e] = place < a.rows ? size_mask : 0;
      if (rank_ < 32) scratch.place_of[place] = scratch.row_at[place] = place;
    });
    if (rank_ == 0) scratch.info = 0;
    backend::barrier(member);
  }

  GABBRO_KERNEL void factor() {
    GABBRO_UNROLL
    for (int j = 0; j < Block::width; ++j) {
      const int first = j * Shape::col_lanes;
      GABBRO_KEEP_LOOP
      for (int col = max(first, corner_); col < min(first + Shape::col_lanes, end_); ++col)
        step(j, col - first, col - corner_);
      if (block_.col(j) < corner_ || block_.col(j) >= end_) continue;
      for_rows([&](int i) { block_.slots[j][i] = own_column()[block_.row(i)]; });
    }
    backend::barrier(member_);
  }

  GABBRO_KERNEL int info() const { return scratch_.info; }
  /// The row that step k swapped with row k.
  GABBRO_KERNEL int swapped(int k) const { return scratch_.row_at[scratch_.place_of[k]]; }

  /// The rows are put in order in scratch, so that the writes to memory are neighbours.
  GABBRO_KERNEL void store(const Matrix<T>& a) {
    const T* sources[Block::height];
    for_rows([&](int i) { sources[i] = own_column() + scratch_.place_of[block_.row(i)]; });
    for_each_element(a, [&](int i, int j, T* element, bool exists) {
      if (i == 0) {
        backend::group_barrier(member_);
        show_column(j);
        backend::group_barrier(member_);
      }
      const T x = *sources[i];
      if (exists) *element = x;
    });
  }

 private:
  template <class F>
  GABBRO_KERNEL static void for_rows(const F& f) {
    GABBRO_UNROLL
    for (int i = 0; i < Block::height; ++i) f(i);
  }
  template <class F>
  GABBRO_KERNEL void for_places(const F& f) const {
    GABBRO_UNROLL
    for (int e = 0; e < searched; ++e) f(e, 32 * e + lane());
  }
  template <class F>
  GABBRO_KERNEL void for_each_element(const Matrix<T>& a, const F& f) const {
    const auto rows = static_cast<int>(a.rows);
    T* column = backend::as_global(a.address(block_.row(0), block_.col(0) - corner_));
    GABBRO_UNROLL
    for (int j = 0; j < Block::width; ++j, column += Shape::col_lanes * a.col_stride) {
      T* element = column;
      GABBRO_UNROLL
      for (int i = 0; i < Block::height; ++i, element += Shape::row_lanes * a.row_stride)
        f(i, j, element, (block_.row(i) < rows) & (block_.col(j) >= corner_));
    }
  }
  GABBRO_KERNEL int lane() const { return static_cast<int>(Shape::threads == 32 ? rank_ : rank_ % 32); }
  GABBRO_KERNEL T* own_column() const { return scratch_.columns[block_.lane_col]; }
  GABBRO_KERNEL void show_column(int j) const {
    for_rows([&](int i) { own_column()[block_.row(i)] = block_.slots[j][i]; });
  }

  /// Pivot k, whose column is slot j of the lanes in column c.
  GABBRO_KERNEL void step(int j, int c, int k) {
    if (block_.lane_col == c) show_column(j);
    backend::group_barrier(member_);
    int pivot = 0;
    if constexpr (Shape::threads == 32) {
      pivot = finish_column(k, scratch_.columns[c]);
      backend::group_barrier(member_);
    } else {
      if (rank_ / 32 == static_cast<unsigned>(c) * Shape::row_lanes / 32) {
        pivot = finish_column(k, scratch_.columns[c]);
        if (lane() == 0) scratch_.pivots[k & 1] = pivot;
      }
      backend::barrier(member_);
      pivot = scratch_.pivots[k & 1];
    }
    for_places([&](int e, int place) { competes_[e] = place == pivot ? 0 : competes_[e]; });

    T l[Block::height], u[Block::width];
    for_rows([&](int i) { l[i] = scratch_.multipliers[k & 1][block_.row(i)]; });
    // The group that searches next notes the swap, since only a search looks at the swaps.
    const bool notes = rank_ == (Shape::threads == 32 ? 0 : (c + 1U) % Shape::col_lanes * Shape::row_lanes);
    const int row = notes ? scratch_.row_at[pivot] : 0, displaced = notes ? scratch_.place_of[k] : 0;
    take_row<0, Block::height>(pivot, j, u);
    if (notes)
      scratch_.row_at[displaced] = row, scratch_.place_of[row] = displaced, scratch_.place_of[k] = pivot;
    // This spoils the slot's finished columns, which are safe in scratch.
    Block::for_cols_after(
        j, [&](int col) { for_rows([&](int i) { multiply_subtract(block_.slots[col][i], l[i], u[col]); }); });
  }

  /// Finds the pivot, and divides the rows that are left. Returns the pivot's place.
  GABBRO_KERNEL int finish_column(int k, T* column) const {
    // The leading bits of the sizes nearly always decide. They do if the last best place is also the first.
    T x[searched];
    unsigned last = 0, first = 0;
    for_places([&](int e, int place) {
      x[e] = column[place];
      const unsigned key = (leading_bits(x[e]) & competes_[e]) | place;
      last = max(last, key), first = max(first, key ^ place_mask);
    });
    last = backend::largest_among<32>(last, lane()), first = backend::largest_among<32>(first, lane());
    auto pivot = static_cast<int>(last & place_mask);
    T reciprocal;
    if (__builtin_expect((last ^ first) == place_mask && is_ordinary_size<T>(last), true)) {
      reciprocal = invert(column[pivot]);
    } else {
      pivot = search_exactly(column);
      const bool is_zero = column[pivot] == T(0);
      if (is_zero && lane() == 0 && scratch_.info == 0) scratch_.info = k + 1;
      const auto divide = safe_divisor(is_zero ? T(1) : column[pivot]);
      for_places([&](int e, int /*place*/) { x[e] *= divide.scale; });
      reciprocal = divide.reciprocal;
    }
    for_places([&](int e, int place) {
      const bool is_left = competes_[e] != 0 && place != pivot;
      const T l = is_left ? x[e] * reciprocal : T(0);  // Zeros keep the finished rows as they are.
      scratch_.multipliers[k & 1][place] = l;
      if (is_left) column[place] = l;
    });
    return pivot;
  }

  GABBRO_KERNEL int search_exactly(const T* column) const {
    std::uint64_t key = 0;
    for_places([&](int e, int place) {
      if (competes_[e] != 0) key = max(key, pivot_key(column[place], scratch_.row_at[place]));
    });
    return scratch_.place_of[~backend::largest_among<32>(key, lane()) & last_row];
  }

  /// Takes the row in a place, from slot j on. Registers cannot be indexed, so this searches the slots from
  /// First to Last by halves.
  template <int First, int Last>
  GABBRO_KERNEL void take_row(int place, int j, T* u) const {
    if constexpr (Last - First > 1) {
      constexpr int middle = (First + Last) / 2, boundary = middle * Shape::row_lanes;
      place < boundary ? take_row<First, middle>(place, j, u) : take_row<middle, Last>(place, j, u);
    } else {
      Block::for_cols_after(j, [&](int col) {
        u[col] =
            backend::from_lane<Shape::row_lanes>(block_.slots[col][First], place - First * Shape::row_lanes);
      });
    }
  }

  const Member& member_;
  Scratch& scratch_;
  unsigned rank_;
  Block block_;
  unsigned competes_[searched];  ///< size_mask, or 0 if the place has no row or has given a pivot
  int corner_, end_;             ///< the columns that have a pivot
};

}  // namespace gabbro::detail::GABBRO_BACKEND
