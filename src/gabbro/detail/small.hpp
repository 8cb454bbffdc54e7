// The algorithms of gabbro::team and gabbro::serial, on one matrix wherever it lies.
//
// One thread runs the textbook loops. A team runs those, in registers, on blocks of `panel` columns, and
// shares the products that remain. Each function expects its operands to be ready, and ends with a barrier.
#pragma once

#include <gabbro/detail/loops.hpp>

namespace gabbro::detail::small {

inline constexpr int panel = 4;
using InRegisters = Solo<panel>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION int rows(const Matrix<T>& a) {
  return static_cast<int>(a.rows);
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION int cols(const Matrix<T>& a) {
  return static_cast<int>(a.cols);
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_const_t<T> value(const Matrix<T>& a, int i, int j) {
  return conjugate_if(a.conjugated, a(i, j));
}

/// The elements (i, j) that a routine touches: those with (i - j) * side >= skip.
struct Part {
  int side = 0, skip = 0;
  KOKKOS_FORCEINLINE_FUNCTION bool has(int i, int j) const { return (i - j) * side >= skip; }
};
KOKKOS_FORCEINLINE_FUNCTION Part lower(bool is_unit = false) { return {1, is_unit ? 1 : 0}; }

/// A thread's own copy of the leading block of a matrix, filled up with the identity.
template <class T, int Cols>
class Copy {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Copy(const Matrix<const T>& a, Part part) {
    for_each([&](int i, int j) {
      elements_[j][i] =
          i < rows(a) && j < cols(a) && part.has(i, j) ? value(a, i, j) : T(i == j && Cols > 1 ? 1 : 0);
    });
  }
  KOKKOS_FORCEINLINE_FUNCTION void write(const Matrix<T>& a, Part part) const {
    for_each([&](int i, int j) {
      if (i < rows(a) && j < cols(a) && part.has(i, j)) a(i, j) = elements_[j][i];
    });
  }
  /// The same by a team whose threads all have this Copy: an element to a thread.
  template <class Threads>
  KOKKOS_FORCEINLINE_FUNCTION void write(const Threads& threads, const Matrix<T>& a, Part part) const {
    threads.each(0, panel * Cols, [&](int e) {
      const int row = e & (panel - 1), col = e / panel;
      T own = elements_[0][0];
      for_each([&](int i, int j) { own = e == i + j * panel ? elements_[j][i] : own; });
      if (row < rows(a) && col < cols(a) && part.has(row, col)) a(row, col) = own;
    });
  }
  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> matrix() { return {&elements_[0][0], panel, Cols, 1, panel}; }

 private:
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each(const F& f) {
    Loop<Cols>::steps(0, Cols, [&](int j) { Loop<panel>::steps(0, panel, [&](int i) { f(i, j); }); });
  }
  T elements_[Cols][panel];
};

/// C := alpha A B + beta C in one part of C. A thread takes Height x Width elements at a time.
template <int Height, int Width, class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void multiply_in_patches(const Threads& threads, T alpha,
                                                     const Matrix<const T>& a, const Matrix<const T>& b,
                                                     T beta, const Matrix<T>& c, Part part) {
  const int down =
      ceil_div(rows(c), Height);  // Its rows are this far apart, so that neighbours read neighbours.
  const auto multiply_patch = [&](int row, int col) {
    const auto for_each = [](const auto& f) {
      Loop<Width>::steps(0, Width, [&](int j) { Loop<Height>::steps(0, Height, [&](int i) { f(i, j); }); });
    };
    // Beyond the edge, a patch reads the same row or column again, and writes nothing.
    const auto has_row = [&](int i) { return i == 0 || row + i * down < rows(c); };
    const auto has_col = [&](int j) { return j == 0 || col + j < cols(c); };
    const T* left[Height] = {a.address(row, 0)};
    const T* right[Width] = {b.address(0, col)};
    Loop<Height>::steps(1, Height,
                        [&](int i) { left[i] = left[i - 1] + (has_row(i) ? down * a.row_stride : 0); });
    Loop<Width>::steps(1, Width, [&](int j) { right[j] = right[j - 1] + (has_col(j) ? b.col_stride : 0); });
    T sums[Width][Height] = {};
    threads.steps(0, alpha == T(0) ? 0 : cols(a), [&](int k) {
      for_each([&](int i, int j) {
        multiply_add(sums[j][i], conjugate_if(a.conjugated, left[i][k * a.col_stride]),
                     conjugate_if(b.conjugated, right[j][k * b.row_stride]));
      });
    });
    T* const corner = c.address(row, col);
    const auto for_inside = [&](const auto& f) {
      for_each([&](int i, int j) {
        if (has_row(i) && has_col(j) && part.has(row + i * down, col + j))
          f(sums[j][i], corner[i * down * c.row_stride + j * c.col_stride]);
      });
    };
    // All are read before any is written, so that the reads overlap.
    for_inside([&](T& sum, const T& old) {
      sum = beta == T(0) ? scaled(alpha, sum) : scaled(alpha, sum) + scaled(beta, old);
    });
    for_inside([](const T& sum, T& element) { element = sum; });
  };
  if constexpr (Threads::is_team) {
    threads.each(0, down * ceil_div(cols(c), Width), [&](int e) {
      const auto across = static_cast<int>(static_cast<unsigned>(e) / static_cast<unsigned>(down));
      multiply_patch(e - across * down, across * Width);
    });
  } else {
    threads.each(0, cols(c), [&](int j) { threads.each(0, down, [&](int i) { multiply_patch(i, j); }); });
  }
  threads.barrier();
}

template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void multiply(const Threads& threads, T alpha, Matrix<const T> a,
                                          Matrix<const T> b, T beta, Matrix<T> c, Part part = {}) {
  // A View's layout makes one of its strides a constant, and so this test too.
  if (Threads::is_team && (c.col_stride == 1 || (c.row_stride != 1 && !c.by_columns()))) {
    const auto left = b.transposed().first_cols(a.cols);  // a depth that is known when compiling stays so
    b = a.transposed(), a = left, c = c.transposed(), part.side = -part.side;
  }
  constexpr int side = Threads::is_team ? 2 : 1;
  multiply_in_patches<side, side>(threads, alpha, a, b, beta, c, part);
}

/// B := L^-1 B by forward substitution, a column to a thread. LU's pivots are not divided by if they are
/// zero.
template <bool HasPivots = false, class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void substitute(const Threads& threads, const Matrix<const T>& l, bool is_unit,
                                            const Matrix<T>& b) {
  threads.steps(0, rows(b), [&](int k) {
    const T diagonal = is_unit ? T(1) : value(l, k, k);
    const auto divide = HasPivots ? Divisor<T>::of_pivot(diagonal) : Divisor<T>::of(diagonal);
    threads.steps(0, cols(b), [&](int j) {
      const T x = is_unit ? b(k, j) : b(k, j) = divide(b(k, j));
      threads.steps(k + 1, rows(b), [&](int i) { multiply_subtract(b(i, j), value(l, i, k), x); });
    });
  });
}

/// The same for at most `panel` rows of B, with a Copy of L.
template <bool HasPivots = false, class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void substitute_panel(const Threads& threads, const Matrix<T>& l, bool is_unit,
                                                  const Matrix<T>& b) {
  threads.each(0, cols(b), [&](int j) {
    const auto column = b.from(0, j).first_cols(1);
    Copy<T, 1> x(column.as_input(), Part());
    substitute<HasPivots>(InRegisters(), l.as_input(), is_unit, x.matrix());
    x.write(column, Part());
  });
}

/// B := L^-1 B.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve_lower(const Threads& threads, const Matrix<const T>& l, bool is_unit,
                                             const Matrix<T>& b) {
  if constexpr (!Threads::is_team) {
    substitute(threads, l, is_unit, b);
  } else {
    for (int k = 0; k < rows(b); k += panel) {
      const auto x = b.block(k, 0, panel, b.cols);
      const int next = k + rows(x);
      Copy<T, panel> l11(l.block(k, k, x.rows, x.rows), lower(is_unit));
      substitute_panel(threads, l11.matrix(), is_unit, x);
      threads.barrier();
      if (next < rows(b))
        multiply(threads, T(-1), l.from(next, k).first_cols(panel), x.as_input(), T(1), b.from(next, 0));
    }
  }
}

/// B := A^-1 B for either triangle. An upper one, read backwards, is a lower one.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve(const Threads& threads, const Matrix<const T>& a, bool is_lower,
                                       bool is_unit, const Matrix<T>& b) {
  if (b.empty()) return;
  solve_lower(threads, is_lower ? a : a.rows_reversed().cols_reversed(), is_unit,
              is_lower ? b : b.rows_reversed());
}

/// A = L L^H in the lower triangle. Returns LAPACK's info, and stops there.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int cholesky(const Threads& threads, const Matrix<T>& a) {
  const int n = rows(a);
  int info = 0;
  if constexpr (!Threads::is_team) {
    threads.steps(0, n, [&](int k) {
      const Real<T> pivot = real_part(a(k, k));
      if (info == 0 && !(pivot > 0)) info = k + 1;
      if (info != 0) return;
      const Real<T> root = std::sqrt(pivot);
      const Real<T> inverse = 1 / root;
      a(k, k) = T(root);
      threads.steps(k + 1, n, [&](int i) { a(i, k) *= inverse; });
      threads.steps(k + 1, n, [&](int j) {
        const T y = conjugate_if(true, a(j, k));
        threads.steps(j, n, [&](int i) { multiply_subtract(a(i, j), a(i, k), y); });
      });
    });
  } else {
    for (int k = 0; k < n && info == 0; k += panel) {
      const int next = min(k + panel, n);
      const auto l21 = a.from(next, k).first_cols(next - k);
      Copy<T, panel> l11(a.from(k, k).as_input(), lower());
      if (const int failed = cholesky(InRegisters(), l11.matrix())) info = k + failed;
      if (info == 0) substitute_panel(threads, l11.matrix().conjugate(), false, l21.transposed());
      threads.barrier();
      l11.write(threads, a.from(k, k), lower());
      multiply(threads, T(-1), l21.as_input(), l21.as_input().adjoint(), T(1),
               a.from(info == 0 ? next : n, next), lower());
    }
  }
  return info;
}

template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void swap_rows(const Threads& threads, const Matrix<T>& a, int k, int p) {
  const auto swap_with = [&](int i) {
    threads.each(0, cols(a), [&](int j) {
      const T x = a(k, j);
      a(k, j) = a(i, j), a(i, j) = x;
    });
  };
  if constexpr (Threads::is_unrolled) {  // Registers cannot be indexed.
    threads.steps(0, rows(a), [&](int i) { i == p&& i != k ? swap_with(i) : void(); });
  } else if (p != k) {
    swap_with(p);
  }
}

/// Gaussian elimination within the columns first <= k < last. Unless `on_pivot` is nullptr, it pivots, swaps
/// whole rows, and has one thread call on_pivot(k, row). Returns LAPACK's info.
template <class Threads, class T, class OnPivot>
KOKKOS_FORCEINLINE_FUNCTION int eliminate(const Threads& threads, const Matrix<T>& a, int first, int last,
                                          [[maybe_unused]] const OnPivot& on_pivot) {
  int info = 0;
  threads.steps(first, min(last, rows(a)), [&](int k) {
    if constexpr (!std::is_null_pointer_v<OnPivot>) {
      const int p = threads.largest(k, rows(a), [&](int i) { return pivot_size(a(i, k)); });
      threads.barrier();
      threads.once([&] { on_pivot(k, p); });
      swap_rows(threads, a, k, p);
      threads.barrier();
    }
    if (info == 0 && a(k, k) == T(0)) info = k + 1;
    const auto divide = Divisor<T>::of_pivot(a(k, k));
    threads.each(k + 1, rows(a), [&](int i) {
      const T l = a(i, k) = divide(a(i, k));
      threads.steps(k + 1, last, [&](int j) { multiply_subtract(a(i, j), l, a(k, j)); });
    });
    threads.barrier();
  });
  return info;
}

/// A = P L U, or without `on_pivot` A = L U. Returns LAPACK's info.
template <class Threads, class T, class OnPivot>
KOKKOS_FORCEINLINE_FUNCTION int lu(const Threads& threads, const Matrix<T>& a, const OnPivot& on_pivot) {
  if constexpr (!Threads::is_team) {
    return eliminate(threads, a, 0, cols(a), on_pivot);
  } else {
    constexpr bool pivots = !std::is_null_pointer_v<OnPivot>;
    const int whole_panels = min(rows(a), cols(a)) / panel * panel;
    int info = 0;
    for (int k = 0; k < whole_panels; k += panel) {
      const int next = k + panel;
      const auto a11 = a.from(k, k).first_rows(panel).first_cols(panel);
      const auto a21 = a.from(next, k).first_cols(panel);
      const auto a12 = a.from(k, next).first_rows(panel);
      int failed = 0;
      if constexpr (pivots) failed = eliminate(threads, a, k, next, on_pivot);
      Copy<T, panel> lu11(a11.as_input(), Part());
      if constexpr (!pivots) {
        if (const int step = lu(InRegisters(), lu11.matrix(), nullptr)) failed = k + step;
        substitute_panel<true>(threads, lu11.matrix().transposed(), false, a21.transposed());
      }
      substitute_panel(threads, lu11.matrix(), true, a12);
      threads.barrier();
      if constexpr (!pivots) lu11.write(threads, a11, Part());
      multiply(threads, T(-1), a21.as_input(), a12.as_input(), T(1), a.from(next, next));
      if (info == 0) info = failed;
    }
    const int failed = eliminate(threads, a, whole_panels, cols(a), on_pivot);
    return info == 0 ? failed : info;
  }
}

}  // namespace gabbro::detail::small
