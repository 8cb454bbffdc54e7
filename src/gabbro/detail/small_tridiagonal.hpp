// The steps of LAPACK's tridiagonal solvers, which the library's kernels share with gabbro::team and
// gabbro::serial. They have no branches, so that threads which pivot differently stay together.
#pragma once

#include <gabbro/detail/small_working.hpp>

namespace gabbro::detail::small {

/// By value, so that it never becomes a choice between addresses.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T either(bool condition, const T x, const T y) {
  if constexpr (is_complex<T>) {
    return {condition ? x.real() : y.real(), condition ? x.imag() : y.imag()};
  } else {
    return condition ? x : y;
  }
}

/// A true division, so that a matrix which is singular for LAPACK is so here. A complex one is Smith's.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T quotient(const T& x, const T& divisor) {
  if constexpr (is_complex<T>) {
    const bool turns = std::fabs(divisor.imag()) > std::fabs(divisor.real());
    const T y = either(turns, T(x.imag(), -x.real()), x);
    const T d = either(turns, T(divisor.imag(), -divisor.real()), divisor);
    const Real<T> ratio = d.imag() / d.real(), size = d.real() + d.imag() * ratio;
    return {(y.real() + y.imag() * ratio) / size, (y.imag() - y.real() * ratio) / size};
  } else {
    return x / divisor;
  }
}

/// Eliminates with rows (d0, u0, 0) and (l, d1, u1). Afterwards (d0, u0, fill) is a row of U, and l is the
/// multiplier. Returns whether it swapped the rows.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool eliminate_row(bool pivots, T& l, T& d0, T& u0, T& fill, T& d1, T& u1) {
  const bool swaps = pivots & (pivot_size(l) > pivot_size(d0));
  const T pivot = either(swaps, l, d0), upper = either(swaps, d1, u0), farthest = either(swaps, u1, T(0));
  const T multiplier = quotient(either(swaps, d0, l), either(pivot == T(0), T(1), pivot));
  const T diagonal = either(swaps, u0, d1) - multiplier * upper;
  u1 = either(swaps, T(0), u1) - multiplier * farthest, d1 = diagonal;
  l = multiplier, d0 = pivot, u0 = upper, fill = farthest;
  return swaps;
}

/// The same step on two entries of a right-hand side.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void lower_step(const T l, bool swaps, T& b0, T& b1) {
  const T first = either(swaps, b1, b0), second = either(swaps, b0, b1);
  b0 = first, b1 = second - l * first;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void transposed_lower_step(const T l, bool swaps, T& b0, T& b1) {
  const T first = b0 - l * b1, second = b1;
  b0 = either(swaps, second, first), b1 = either(swaps, first, second);
}

/// Substitution with a row of U, or with that column of U^T.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void upper_step(const T d, const T u, const T fill, T& b0, const T b1,
                                            const T b2) {
  b0 = quotient(b0 - fill * b2 - u * b1, d);
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void transposed_upper_step(const T d, const T u, const T fill, T& b0, T& b1,
                                                       T& b2) {
  const T x = quotient(b0, d);
  b0 = x, b1 -= u * x, b2 -= fill * x;
}

/// A step of A = L D L^H, unless `info` or this pivot says that A is not positive definite.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void definite_step(int k, const Real<T> d0, T& e, Real<T>& d1, int& info) {
  info = ((info == 0) & !(d0 > 0)) ? k + 1 : info;
  const T l = e / (info == 0 ? d0 : 1);
  d1 -= info == 0 ? real_part(l * conjugate_if(true, e)) : 0, e = l;
}
/// Substitution with a row of D L^H.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void definite_upper_step(const Real<T> d, const T l, T& b0, const T b1) {
  b0 = b0 / d - conjugate_if(true, l) * b1;
}

/// The diagonals of a matrix or of its factors, each as a column of its exact length.
template <class T>
struct Diagonals {
  Matrix<T> dl, d, du, du2;
};

/// Entry k of a column, or 0 beyond its end.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION std::remove_const_t<T> entry(const Matrix<T>& x, int k, int j = 0) {
  return k < rows(x) ? value(x, k, j) : std::remove_const_t<T>(0);
}

/// Calls f(k, multiplier, swaps, row k of U) for each k. It has read that row of A by then.
template <class Thread, class T, class F>
KOKKOS_FORCEINLINE_FUNCTION void eliminate_rows(const Thread& thread, bool pivots, const Diagonals<T>& a,
                                                const F& f) {
  T d0 = entry(a.d, 0), u0 = entry(a.du, 0);
  thread.steps(0, rows(a.d), [&](int k) {
    T l = entry(a.dl, k), d1 = entry(a.d, k + 1), u1 = entry(a.du, k + 1), fill;
    const bool swaps = eliminate_row(pivots, l, d0, u0, fill, d1, u1);
    f(k, l, swaps, d0, u0, fill);
    d0 = d1, u0 = u1;
  });
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_row(const Diagonals<T>& a, int k, const T& d, const T& u,
                                           const T& fill) {
  a.d(k, 0) = d;
  if (k < rows(a.du)) a.du(k, 0) = u;
  if (k < rows(a.du2)) a.du2(k, 0) = fill;
}

/// Calls f(k) for n > k >= 0.
template <class Thread, class F>
KOKKOS_FORCEINLINE_FUNCTION void descend(const Thread& thread, int n, const F& f) {
  thread.steps(0, n, [&](int turn) { f(n - 1 - turn); });
}

template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve_upper(const Threads& threads, const Diagonals<T>& a,
                                             const Matrix<std::remove_const_t<T>>& b, int j) {
  descend(threads, rows(b), [&](int k) {
    upper_step(entry(a.d, k), entry(a.du, k), entry(a.du2, k), b(k, j), entry(b, k + 1, j),
               entry(b, k + 2, j));
  });
}

/// Between two barriers, 1 + the first k that fails a test, or 0.
template <class Threads, class F>
KOKKOS_FORCEINLINE_FUNCTION int first_failure(const Threads& threads, int n, const F& fails) {
  int info = 0;
  threads.barrier();
  threads.steps(0, n, [&](int k) { info = info == 0 && fails(k) ? k + 1 : info; });
  threads.barrier();
  return info;
}

/// gttrf.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int tridiagonal_lu(const Threads& threads, const Diagonals<T>& a,
                                               const Matrix<int>& ipiv) {
  threads.once([&] {
    eliminate_rows(threads, true, a,
                   [&](int k, const T& l, bool swaps, const T& d, const T& u, const T& fill) {
                     store_row(a, k, d, u, fill), ipiv(k, 0) = k + (swaps ? 2 : 1);
                     if (k < rows(a.dl)) a.dl(k, 0) = l;
                   });
  });
  return first_failure(threads, rows(a.d), [&](int k) { return a.d(k, 0) == T(0); });
}

/// gtsv, where du2 lies in dl. There is no room for L, so each column of B has its own elimination, and only
/// the last of those stores U.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int tridiagonal_solve(const Threads& threads, bool pivots, const Diagonals<T>& a,
                                                  const Matrix<T>& b) {
  const auto eliminate_column = [&](int j, bool stores) {
    eliminate_rows(threads, pivots, a,
                   [&](int k, const T& l, bool swaps, const T& d, const T& u, const T& fill) {
                     if (j < cols(b) && k + 1 < rows(b)) lower_step(l, swaps, b(k, j), b(k + 1, j));
                     if (stores) store_row(a, k, d, u, fill);
                   });
  };
  threads.each(1, cols(b), [&](int j) { eliminate_column(j, false); });
  threads.barrier();
  threads.once([&] { eliminate_column(0, true); });
  const int info = first_failure(threads, rows(a.d), [&](int k) { return a.d(k, 0) == T(0); });
  threads.each(0, info == 0 ? cols(b) : 0, [&](int j) { solve_upper(threads, a, b, j); });
  threads.barrier();
  return info;
}

/// gttrs, with factors that are described as conjugated if they are to be.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve_with_lu(const Threads& threads, bool is_transposed,
                                               const Diagonals<const T>& a, const Matrix<const int>& ipiv,
                                               const Matrix<T>& b) {
  const int n = rows(b);
  threads.each(0, cols(b), [&](int j) {
    if (!is_transposed) {
      threads.steps(0, n - 1,
                    [&](int k) { lower_step(entry(a.dl, k), ipiv(k, 0) != k + 1, b(k, j), b(k + 1, j)); });
      return solve_upper(threads, a, b, j);
    }
    T b0 = entry(b, 0, j), b1 = entry(b, 1, j);
    threads.steps(0, n, [&](int k) {
      T b2 = entry(b, k + 2, j);
      transposed_upper_step(entry(a.d, k), entry(a.du, k), entry(a.du2, k), b0, b1, b2);
      b(k, j) = b0, b0 = b1, b1 = b2;
    });
    descend(threads, n - 1,
            [&](int k) { transposed_lower_step(entry(a.dl, k), ipiv(k, 0) != k + 1, b(k, j), b(k + 1, j)); });
  });
  threads.barrier();
}

/// pttrf.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int tridiagonal_ldl(const Threads& threads, const Matrix<Real<T>>& d,
                                                const Matrix<T>& e) {
  threads.once([&] {
    int info = 0;
    threads.steps(0, rows(e), [&](int k) { definite_step(k, d(k, 0), e(k, 0), d(k + 1, 0), info); });
  });
  return first_failure(threads, rows(d), [&](int k) { return !(d(k, 0) > 0); });
}

/// pttrs.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void solve_with_ldl(const Threads& threads, const Matrix<const Real<T>>& d,
                                                const Matrix<const T>& e, const Matrix<T>& b) {
  threads.each(0, cols(b), [&](int j) {
    threads.steps(0, rows(e), [&](int k) { lower_step(e(k, 0), false, b(k, j), b(k + 1, j)); });
    descend(threads, rows(b),
            [&](int k) { definite_upper_step(d(k, 0), entry(e, k), b(k, j), entry(b, k + 1, j)); });
  });
  threads.barrier();
}

}  // namespace gabbro::detail::small
