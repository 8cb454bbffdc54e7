// LAPACK's unblocked band solvers, which the library's kernels share with gabbro::team and gabbro::serial.
//
// They index a band as if it were a dense matrix. Their barriers do not depend on the data, so that several
// groups of threads, each with its own matrix, can share one.
#pragma once

#include <gabbro/detail/pivots.hpp>
#include <gabbro/detail/small_tridiagonal.hpp>

namespace gabbro::detail::small {

/// The shape of a band matrix and of its factors.
struct BandShape {
  int lower, upper;  ///< the diagonals of A under and above the main one
  bool pivots;
  bool is_upper_triangle = false;  ///< A is Hermitian, and `lower` describes the transpose of what is stored

  KOKKOS_FORCEINLINE_FUNCTION static BandShape hermitian(Uplo uplo, Index stored_rows) {
    return {static_cast<int>(stored_rows) - 1, 0, false, uplo == Uplo::Upper};
  }

  /// The diagonals of U above the main one.
  KOKKOS_FORCEINLINE_FUNCTION int filled() const { return pivots ? lower + upper : upper; }
  KOKKOS_FORCEINLINE_FUNCTION int stored_rows() const { return lower + filled() + 1; }

  /// The matrix of m rows whose columns AB holds.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> matrix(const Matrix<T>& ab, Index m) const {
    const Matrix<T> a{ab.address(is_upper_triangle ? lower : filled(), 0), m, ab.cols, ab.row_stride,
                      ab.col_stride - ab.row_stride};
    return is_upper_triangle ? a.transposed() : a;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_pivot(int pivot, int k, int n) const {
    return pivot > k && pivot <= n && pivot - 1 - k <= lower;
  }
};

/// The pivots of the part of a matrix that starts at row and column `origin`.
template <class Int>
struct Swaps {
  Matrix<Int> ipiv;
  int origin = 0;
};

/// Zeroes the diagonals of column j that row swaps will fill.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void clear_fill(const BandShape& shape, const Matrix<T>& a, int j) {
  for (int i = max(j - shape.filled(), 0); i < min(j - shape.upper, rows(a)); ++i) a(i, j) = T(0);
}

/// Row i -= x times y(j), in the columns begin <= j < end. Several are read before any is written, so that
/// the reads overlap.
template <class T, class Y>
KOKKOS_FORCEINLINE_FUNCTION void subtract_from_row(const Matrix<T>& a, int i, int begin, int end, const T x,
                                                   const Y& y) {
  constexpr int together = 4;
  int j = begin;
  for (; j + together <= end; j += together) {
    T row[together];
    Loop<together>::steps(0, together,
                          [&](int e) { row[e] = a(i, j + e), multiply_subtract(row[e], x, y(j + e)); });
    Loop<together>::steps(0, together, [&](int e) { a(i, j + e) = row[e]; });
  }
  for (; j < end; ++j) multiply_subtract(a(i, j), x, y(j));
}

/// The first steps of gbtf2. `reach` is the end of the columns that the rows so far have elements in. Returns
/// LAPACK's info.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int band_lu(const Threads& threads, const BandShape& shape, const Matrix<T>& a,
                                        int steps, int& reach, const Swaps<int>& swaps) {
  int info = 0;
  for (int k = 0; k < steps; ++k) {
    const int end = k + 1 + min(shape.lower, rows(a) - k - 1);
    const int p = shape.pivots ? threads.largest(k, end, [&](int i) { return pivot_size(a(i, k)); }) : k;
    const T pivot = a(p, k);
    reach = max(reach, p + 1 + min(shape.upper, cols(a) - p - 1));
    if (shape.pivots) {
      threads.barrier();
      if (k < rows(swaps.ipiv)) threads.once([&] { swaps.ipiv(k, 0) = swaps.origin + p + 1; });
      swap_rows(threads, a.from(0, k).first_cols(reach - k), k, p);
      threads.barrier();
    }
    if (info == 0 && pivot == T(0)) info = k + 1;
    const auto divide = Divisor<T>::of_pivot(pivot);
    if constexpr (Threads::is_team) {
      threads.each(k + 1, end, [&](int i) {
        subtract_from_row(a, i, k + 1, reach, a(i, k) = divide(a(i, k)), [&](int j) { return a(k, j); });
      });
    } else {
      for (int i = k + 1; i < end; ++i) a(i, k) = divide(a(i, k));
      for (int j = k + 1; j < reach; ++j)
        subtract_from_row(a.transposed(), j, k + 1, end, a(k, j), [&](int i) { return a(i, k); });
    }
    threads.barrier();
  }
  return info;
}

/// The first steps of pbtf2, in the lower triangle. It changes nothing once it has failed, or if it
/// `has_failed`. Returns LAPACK's info.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int band_cholesky(const Threads& threads, const BandShape& shape,
                                              const Matrix<T>& a, int steps, bool has_failed = false) {
  int info = 0;
  for (int k = 0; k < steps; ++k) {
    const Real<T> pivot = real_part(a(k, k));
    if (!has_failed && !(pivot > 0)) info = k + 1, has_failed = true;
    const int end = has_failed ? 0 : k + 1 + min(shape.lower, rows(a) - k - 1);
    const Real<T> root = std::sqrt(positive_or_one(pivot)), inverse = 1 / root;
    threads.barrier();
    threads.each(k, end, [&](int i) { a(i, k) = i == k ? T(root) : a(i, k) * inverse; });
    threads.barrier();
    threads.each(k + 1, end, [&](int e) {
      if constexpr (Threads::is_team) {
        subtract_from_row(a, e, k + 1, e + 1, a(e, k), [&](int j) { return conjugate_if(true, a(j, k)); });
      } else {
        subtract_from_row(a.transposed(), e, e, end, conjugate_if(true, a(e, k)),
                          [&](int i) { return a(i, k); });
      }
    });
    threads.barrier();
  }
  return info;
}

/// Right-hand sides whose rows may be taken in the order 0, n - 1, 1, n - 2 and so on. That order turns a
/// periodic tridiagonal matrix into a band with two diagonals on each side.
template <class T>
struct Sides {
  Matrix<T> b;
  bool is_folded = false, is_reversed = false;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int i, int j) const {
    if (is_reversed) i = rows(b) - 1 - i;
    return b(!is_folded ? i : i % 2 == 0 ? i / 2 : rows(b) - 1 - i / 2, j);
  }
};

KOKKOS_FORCEINLINE_FUNCTION BandShape folded_shape() { return {2, 2, true}; }

/// Writes one column of that band, given diagonals of n entries each.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void fold_column(const Diagonals<const T>& a, const Matrix<T>& ab, int col) {
  const int n = rows(a.d), j = col % 2 == 0 ? col / 2 : n - 1 - col / 2;
  const int above = j == 0 ? n - 1 : j - 1, below = j + 1 == n ? 0 : j + 1;
  const auto stored_row = [&](int i) {
    return folded_shape().filled() + (i < n - i ? 2 * i : 2 * (n - i) - 1) - col;
  };
  for (int r = 0; r < folded_shape().stored_rows(); ++r) {
    ab(r, col) = either(r == stored_row(j), a.d(j, 0), T(0)) +
                 either(r == stored_row(above), a.du(above, 0), T(0)) +
                 either(r == stored_row(below), a.dl(j, 0), T(0));
  }
}

/// Substitution with one factor. All but the transpose of a pivoted L become a lower triangle, taken
/// forwards.
struct BandSweep {
  int width;
  bool is_unit, pivots;
  bool is_transposed, is_reversed, is_conjugated;
  bool is_backward = false;  ///< This is that transpose, and goes through L's own columns from the last.

  /// The first or the second of a solve with op(A).
  KOKKOS_FORCEINLINE_FUNCTION static BandSweep of_lu(const BandShape& shape, Op op, bool is_second) {
    const bool turns = op != Op::NoTrans, conjugates = op == Op::ConjTrans;
    if (turns != is_second) return {shape.filled(), false, false, turns, is_second, conjugates};
    if (turns && shape.pivots) return {shape.lower, true, true, false, false, conjugates, true};
    return {shape.lower, true, shape.pivots, turns, is_second, conjugates};
  }
  KOKKOS_FORCEINLINE_FUNCTION static BandSweep of_cholesky(const BandShape& shape, bool is_second) {
    return {shape.lower, false, false, is_second, is_second, is_second != shape.is_upper_triangle};
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<const T> triangle(Matrix<const T> a) const {
    if (is_transposed) a = a.transposed();
    if (is_conjugated) a = a.conjugate();
    return is_reversed ? a.rows_reversed().cols_reversed() : a;
  }

  /// Applies the first columns of L to column j of B. A wrong pivot swaps with the nearest row that it could.
  template <class Threads, class T, class B>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Threads& threads, const Matrix<const T>& l, int steps,
                                              const Swaps<const int>& swaps, const B& b, int j) const {
    const auto end_of = [&](int k) { return k + 1 + min(width, rows(l) - k - 1); };
    const auto swap = [&](int k) {
      const int p = max(k, min(max(swaps.ipiv(k, 0), 1) - 1 - swaps.origin, end_of(k) - 1));
      const T x = b(p, j);
      b(p, j) = b(k, j), b(k, j) = x;
    };
    for (int k = 0; !is_backward && k < steps; ++k) {
      if (pivots) threads.once([&] { swap(k); }), threads.barrier();
      const T x = is_unit ? b(k, j) : quotient(b(k, j), value(l, k, k));
      threads.each(k + 1, end_of(k), [&](int i) { multiply_subtract(b(i, j), value(l, i, k), x); });
      threads.barrier();
      if (!is_unit) threads.once([&] { b(k, j) = x; });
    }
    threads.once([&] {
      for (int k = steps - 1; is_backward && k >= 0; --k) {
        T x = b(k, j);
        for (int i = k + 1; i < end_of(k); ++i) multiply_subtract(x, value(l, i, k), b(i, j));
        b(k, j) = x, swap(k);
      }
    });
    threads.barrier();
  }

  /// The same on all columns of B. Threads take one each if there are enough, and otherwise share each.
  template <class Threads, class T, class B>
  KOKKOS_FORCEINLINE_FUNCTION void on_columns(const Threads& threads, const Matrix<const T>& l, int steps,
                                              const Swaps<const int>& swaps, const B& b, int columns) const {
    if (Threads::is_team && 2 * columns <= width && !is_backward) {
      for (int j = 0; j < columns; ++j) (*this)(threads, l, steps, swaps, b, j);
    } else {
      threads.each(0, columns, [&](int j) { (*this)(Solo<0>(), l, steps, swaps, b, j); });
      threads.barrier();
    }
  }

  /// All of the sweep, where the factors and B lie.
  template <class Threads, class T>
  KOKKOS_FORCEINLINE_FUNCTION void in_place(const Threads& threads, const Matrix<const T>& factors,
                                            const Matrix<const int>& ipiv, Sides<T> sides) const {
    sides.is_reversed = is_reversed;
    on_columns(threads, triangle(factors), rows(factors), {ipiv}, sides, cols(sides.b));
  }
};

/// All of gbtf2, where the matrix lies.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int band_lu(const Threads& threads, const BandShape& shape, const Matrix<T>& a,
                                        const Swaps<int>& swaps) {
  threads.each(0, cols(a), [&](int j) { clear_fill(shape, a, j); });
  threads.barrier();
  int reach = 0;
  return band_lu(threads, shape, a, min(rows(a), cols(a)), reach, swaps);
}

}  // namespace gabbro::detail::small
