// LU with partial pivoting in the registers of a group of threads, each of which holds whole rows.
//
// Rows never move. Each has a label that says where it belongs by now, a swap trades two labels, and only the
// final store puts the rows in order.
#pragma once

#include <cstring>
#include <kernels/cyclic.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline constexpr unsigned last_row = 1023;

/// The bits of what LAPACK compares in its search for a pivot, from the top of 64 on. The first is arbitrary.
template <class T>
GABBRO_KERNEL std::uint64_t size_bits(const T& x) {
  const Real<T> size = is_complex<T> ? pivot_size(x) : real_part(x);
  std::conditional_t<sizeof(size) == 8, std::uint64_t, unsigned> bits;
  memcpy(&bits, &size, sizeof(size));
  return std::uint64_t{bits} << (64 - 8 * sizeof(size));
}
template <class T>
GABBRO_KERNEL unsigned leading_bits(const T& x) {
  return static_cast<unsigned>(size_bits(x) >> 32);
}

/// A candidate for a pivot as one number, so that the best is the largest: its size, and in the last ten bits
/// its row. In double, sizes that differ only in the last eleven bits may tie, but never with zero. The first
/// row wins a tie, and a NaN beats everything.
template <class T>
GABBRO_KERNEL std::uint64_t pivot_key(const T& x, int row) {
  const unsigned high = leading_bits(x) | 1U << 31;  // so that even a zero beats a row that is no candidate
  const auto low = static_cast<unsigned>(size_bits(x));
  return std::uint64_t{high} << 32 |
         ((low | ((low & last_row) + last_row) | last_row) ^ static_cast<unsigned>(row));
}

/// Whether the plain formula for the reciprocal is safe for a number with these leading bits, the first a 0.
template <class T>
GABBRO_KERNEL bool is_ordinary_size(unsigned bits) {
  using Limits = std::numeric_limits<Real<T>>;
  constexpr unsigned bias = Limits::max_exponent - 1, shift = Limits::digits - 1 - (8 * sizeof(Real<T>) - 32);
  constexpr unsigned reach = (bias - Limits::digits) / (is_complex<T> ? 2 : 1) - 1;
  return bits - ((bias - reach) << shift) < 2 * reach << shift;
}
template <class T>
GABBRO_KERNEL bool is_ordinary_key(std::uint64_t key) {
  return is_ordinary_size<T>(static_cast<unsigned>(key >> 32) - (1U << 31));
}

/// How at most 32 neighbouring threads find their largest key. Other work can go between `start` and
/// `finish`.
template <int Lanes>
struct LaneSearch {
  const Member& member;
  int lane;

  GABBRO_KERNEL std::uint64_t start(std::uint64_t own) const {
    return backend::largest_among<Lanes>(own, lane);
  }
  GABBRO_KERNEL std::uint64_t finish(std::uint64_t started) const { return started; }
  GABBRO_KERNEL void barrier() const { backend::group_barrier(member); }
};

/// How a team of up to 1024 does, through one key in scratch for each 32. A barrier must come between
/// searches.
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

/// The least info that is not 0 in a group of lanes, if there is one.
template <int Lanes>
GABBRO_KERNEL int first_failure(int lane, int info) {
  const std::uint64_t own = 0U - static_cast<unsigned>(info);
  return static_cast<int>(0U - static_cast<unsigned>(backend::largest_among<Lanes>(own, lane)));
}

/// A thread's Height rows, and their entries of one right-hand side. A narrower matrix lies in the last
/// columns, so that it skips the expensive first steps.
template <class T, int Height, int Width>
class LabelledRows {
  static constexpr int together = 16 / sizeof(T);
  struct alignas(16) OneAccess {
    T elements[together];
  };

 public:
  /// What the thread that has a pivot notes.
  struct alignas(16) Step {
    T inverse;  ///< the pivot's reciprocal if it is ordinary, and otherwise the pivot
    T side;
    int note;  ///< the row that had it if it is ordinary, and otherwise that row's complement

    GABBRO_KERNEL int swapped() const { return note < 0 ? ~note : note; }
    GABBRO_KERNEL bool has_failed() const { return note < 0 && inverse == T(0); }
    GABBRO_KERNEL Divisor<T> divisor() const {
      return note < 0 ? Divisor<T>::of_pivot(inverse) : Divisor<T>::from_reciprocal(inverse);
    }
  };
  struct Scratch {
    OneAccess rows[2][Width / together];  ///< Steps use these in turn.
    Step steps[Width];                    ///< by column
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

  /// The right-hand side may have fewer rows, or none.
  GABBRO_KERNEL void load(const Matrix<T>& a, const Matrix<T>& side) {
    for_rows([&](int i) {
      first_column_[i] = labels_[i] >= 0 ? a(labels_[i], 0) : T(0);
      side_[i] =
          static_cast<unsigned>(labels_[i]) < static_cast<unsigned>(side.rows) ? side(labels_[i], 0) : T(0);
    });
    for_each(a, [](T& x, const T* element) { x = *element; });
  }
  GABBRO_KERNEL void store(const Matrix<T>& a) {
    for_each(a, [](const T& x, T* element) { *element = x; });
  }

  GABBRO_KERNEL const Step& step(const Scratch& scratch, int k) const { return scratch.steps[corner_ + k]; }

  template <class Search>
  GABBRO_KERNEL void factor(const Search& search, Scratch& scratch) {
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
          scratch.steps[j] = {is_unusual ? slots_[i][j] : reciprocal, side_[i], is_unusual ? ~p : p};
          show(i, j, scratch.rows[j % 2]);
        }
        labels_[i] = labels_[i] == p ? k : labels_[i] == k ? p : labels_[i];
      });
      search.barrier();
      eliminate(j, k, is_unusual, scratch,
                [&] { start_search(k + 1, [&](int i) { return slots_[i][min(j + 1, Width - 1)]; }); });
    }
  }

  /// Back substitution, after which unknown k is step k's side.
  template <class Search>
  GABBRO_KERNEL void solve(const Search& search, Scratch& scratch) {
    Divisor<T> divide[Height];
    for_rows([&](int i) { divide[i] = step(scratch, max(labels_[i], 0)).divisor(); });
    search.barrier();
    GABBRO_UNROLL
    for (int j = Width - 1; j >= 0; --j) {
      if (j < corner_) continue;
      for_rows([&](int i) {
        if (labels_[i] == j - corner_) scratch.steps[j].side = divide[i](side_[i]);
      });
      search.barrier();
      const T x = scratch.steps[j].side;
      for_rows([&](int i) {
        multiply_subtract(side_[i], slots_[i][j], x);
      });  // Rows that are solved no longer matter.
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
  GABBRO_KERNEL void show(int i, int j, OneAccess* row) const {
    GABBRO_UNROLL
    for (int c = (j + 1) / together; c < Width / together; ++c) {
      OneAccess part;
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) part.elements[e] = slots_[i][c * together + e];
      row[c] = part;
    }
  }

  /// Subtracts multiples of the pivot's row from the rows after it. Calls on_next() once the next column is
  /// done.
  template <class OnNext>
  GABBRO_KERNEL void eliminate(int j, int k, bool is_unusual, const Scratch& scratch, const OnNext& on_next) {
    T inverse = scratch.steps[j].inverse;
    const T side = scratch.steps[j].side;
    if (is_unusual) {
      const auto safe = safe_divisor(inverse == T(0) ? T(1) : inverse);
      inverse = safe.reciprocal;
      for_rows([&](int i) { slots_[i][j] *= labels_[i] > k ? safe.scale : 1; });
    }
    T l[Height];  // Zeros keep the finished rows as they are.
    for_rows([&](int i) {
      l[i] = labels_[i] > k ? slots_[i][j] * inverse : T(0);
      slots_[i][j] = labels_[i] > k ? l[i] : slots_[i][j];
      multiply_subtract(side_[i], l[i], side);
    });
    OneAccess part;
    GABBRO_UNROLL
    for (int col = j + 1; col < Width; ++col) {
      if (col == j + 1 || col % together == 0) part = scratch.rows[j % 2][col / together];
      for_rows([&](int i) { multiply_subtract(slots_[i][col], l[i], part.elements[col % together]); });
      if (col == j + 1) on_next();
    }
  }

  T slots_[Height][Width], side_[Height];
  T first_column_[Height];  ///< whose slot is not known when compiling
  int labels_[Height];      ///< negative where there is no row
  int corner_;
  unsigned taken_;  ///< a bit for each column that has a pivot
};

}  // namespace gabbro::detail::GABBRO_BACKEND
