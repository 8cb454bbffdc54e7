// LU with partial pivoting in the registers of a team of threads, each of which holds whole rows.
//
// Rows never move. Each has a label that says where it belongs by now, a swap trades two labels, and only the
// final store puts the rows in order.
#pragma once

#include <kernels/pivot_keys.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// How a team of up to 1024 finds its largest key, through one key in scratch for each 32. Other work can go
/// between `start` and `finish`, and a barrier must come between searches.
struct TeamSearch {
  const Member& member;
  std::uint64_t* keys;
  int lane = static_cast<int>(static_cast<unsigned>(member.team_rank()) % 32);

  GABBRO_KERNEL std::uint64_t start(std::uint64_t own) const { return backend::largest_among<32>(own, lane); }
  GABBRO_KERNEL std::uint64_t finish(std::uint64_t started) const {
    if (lane == 0) keys[static_cast<unsigned>(member.team_rank()) / 32] = started;
    barrier();
    return start(32 * lane < member.team_size() ? keys[lane] : 0);
  }
  GABBRO_KERNEL void barrier() const { backend::barrier(member); }
};

/// A thread's Height rows. A narrower matrix lies in the last
/// columns, so that it skips the expensive first steps.
template <class T, int Height, int Width>
class LabelledRows {
  static constexpr int together = RowPart<T>::size;

 public:
  /// What the thread that has a pivot notes.
  struct alignas(16) Step {
    T inverse;  ///< the pivot's reciprocal if it is ordinary, and otherwise the pivot
    int note;   ///< the row that had it if it is ordinary, and otherwise that row's complement

    GABBRO_KERNEL int swapped() const { return note < 0 ? ~note : note; }
    GABBRO_KERNEL bool has_failed() const { return note < 0 && inverse == T(0); }
  };
  struct Scratch {
    RowPart<T> rows[2][Width / together];  ///< Steps use these in turn.
    Step steps[Width];                     ///< by column
  };

  /// Gets ready for the rows first_row + i * spacing of a matrix.
  GABBRO_KERNEL LabelledRows(int rows, int cols, int first_row, int spacing)
      : corner_(Width - cols),
        taken_(static_cast<unsigned>(((std::uint64_t{1} << min(rows, cols)) - 1) << corner_)) {
    for_rows([&](int i) {
      labels_[i] = first_row + i * spacing < rows ? first_row + i * spacing : -1;
      GABBRO_UNROLL
      for (int j = 0; j < Width; ++j) slots_[i][j] = T(0);
    });
  }

  GABBRO_KERNEL void load(const Matrix<T>& a) {
    for_rows([&](int i) { first_column_[i] = labels_[i] >= 0 ? a(labels_[i], 0) : T(0); });
    for_each(a, [](T& x, const T* element) { x = *element; });
  }
  GABBRO_KERNEL void store(const Matrix<T>& a) {
    for_each(a, [](const T& x, T* element) { *element = x; });
  }

  GABBRO_KERNEL const Step& step(const Scratch& scratch, int k) const { return scratch.steps[corner_ + k]; }

  GABBRO_KERNEL void factor(const TeamSearch& search, Scratch& scratch) {
    // A step starts the search for the next pivot as soon as it can. Meanwhile each thread inverts its own
    // candidate.
    std::uint64_t started = 0;
    T reciprocal;
    const auto start_search = [&](int k, const auto& entry) {
      std::uint64_t key = 0;
      T candidate = entry(0);
      for_rows([&](int i) {
        const std::uint64_t own = labels_[i] >= k ? pivot_key(entry(i), labels_[i]) : 0;
        if (i == 0 || own > key) key = own, candidate = entry(i);
      });
      started = search.start(key), reciprocal = invert(candidate);
    };
    start_search(0, [&](int i) { return first_column_[i]; });

    GABBRO_UNROLL
    for (int j = 0; j < Width; ++j) {
      if ((taken_ >> j & 1) == 0) continue;
      const int k = j - corner_;
      const std::uint64_t best = search.finish(started);
      const auto p = static_cast<int>(~best & last_row);
      const bool is_unusual = __builtin_expect(!is_ordinary_key<T>(best), false);
      for_rows([&](int i) {
        if (labels_[i] == p) {
          scratch.steps[j] = {is_unusual ? slots_[i][j] : reciprocal, is_unusual ? ~p : p};
          show(i, j, scratch.rows[j % 2]);
        }
        labels_[i] = labels_[i] == p ? k : labels_[i] == k ? p : labels_[i];
      });
      search.barrier();
      eliminate(j, k, is_unusual, scratch,
                [&] { start_search(k + 1, [&](int i) { return slots_[i][min(j + 1, Width - 1)]; }); });
    }
  }

 private:
  template <class F>
  GABBRO_KERNEL static void for_rows(const F& f) {
    GABBRO_UNROLL
    for (int i = 0; i < Height; ++i) f(i);
  }

  template <class F>
  GABBRO_KERNEL void for_each(const Matrix<T>& a, const F& f) {
    for_rows([&](int i) {
      if (labels_[i] < 0) return;
      T* element = a.address(labels_[i], -corner_);
      GABBRO_UNROLL
      for (int j = 0; j < Width; ++j, element += a.col_stride) {
        if (j >= corner_) f(slots_[i][j], element);
      }
    });
  }

  /// Writes what row i has after column j.
  GABBRO_KERNEL void show(int i, int j, RowPart<T>* row) const {
    GABBRO_UNROLL
    for (int c = (j + 1) / together; c < Width / together; ++c) row[c] = RowPart<T>::at(slots_[i], c);
  }

  /// Subtracts multiples of the pivot's row from the rows after it. Calls on_next() once the next column is
  /// done.
  template <class OnNext>
  GABBRO_KERNEL void eliminate(int j, int k, bool is_unusual, const Scratch& scratch, const OnNext& on_next) {
    T inverse = scratch.steps[j].inverse;
    if (is_unusual) {
      const auto safe = safe_divisor(inverse == T(0) ? T(1) : inverse);
      inverse = safe.reciprocal;
      for_rows([&](int i) { slots_[i][j] *= labels_[i] > k ? safe.scale : 1; });
    }
    T l[Height];  // Zeros keep the finished rows as they are.
    for_rows([&](int i) {
      l[i] = labels_[i] > k ? slots_[i][j] * inverse : T(0);
      slots_[i][j] = labels_[i] > k ? l[i] : slots_[i][j];
    });
    RowPart<T> part;
    GABBRO_UNROLL
    for (int col = j + 1; col < Width; ++col) {
      if (col == j + 1 || col % together == 0) part = scratch.rows[j % 2][col / together];
      for_rows([&](int i) { multiply_subtract(slots_[i][col], l[i], part.elements[col % together]); });
      if (col == j + 1) on_next();
    }
  }

  T slots_[Height][Width];
  T first_column_[Height];  ///< whose slot is not known when compiling
  int labels_[Height];      ///< negative where there is no row
  int corner_;
  unsigned taken_;  ///< a bit for each column that has a pivot
};

}  // namespace gabbro::detail::GABBRO_BACKEND
