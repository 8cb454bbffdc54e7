// What NumPy's conventions need beside LAPACK's routines: copies, fills, determinants, tiny inverses
// and searches.
#pragma once

#include <gabbro/detail/pivots.hpp>
#include <gabbro/serial.hpp>

#include "operations.hpp"

namespace gabbro::python {

template <class T>
struct Typed {
  detail::Matrix<T> first;
  Index count, stride;

  explicit Typed(const Stack& a)
      : first{static_cast<T*>(a.data), a.rows, a.cols, a.row_stride, a.col_stride},
        count(a.count),
        stride(a.stride) {}
  KOKKOS_FUNCTION T& operator()(Index b, Index i, Index j) const { return first.address(i, j)[b * stride]; }
};

template <class Exec>
inline constexpr bool is_host = std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

template <class Exec>
using Indices = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

/// Under so many elements, a launch on the host would cost more than its work.
inline constexpr Index least_launched = 1 << 13;

/// Calls f(i) for i < count, where each call handles `size` elements.
template <class Exec, class F>
void for_each(const Exec& exec, Index count, Index size, const F& f) {
  if constexpr (is_host<Exec>) {
    if (count * size < least_launched) {
      for (Index i = 0; i < count; ++i) f(i);
      return;
    }
  }
  Kokkos::parallel_for("gabbro::python", Indices<Exec>(exec, 0, count), f);
}

/// Calls f(matrix, i, j) in the order of A's memory. A GPU's thread takes one element, and the host's a line.
template <class Exec, class F>
void for_each_element(const Exec& exec, const Stack& a, const F& f) {
  if (a.empty()) return;
  const bool by_columns = a.cols == 1 || (a.rows > 1 && a.row_stride < a.col_stride);
  const Index length = by_columns ? a.rows : a.cols, lines = by_columns ? a.cols : a.rows,
              total = a.count * lines * length;
  const bool is_short = total <= UINT_MAX;  // Dividing 64 bits would take longer than the memory does.
  if constexpr (is_host<Exec>) {
    for_each(exec, a.count * lines, length, [&](Index line) {
      const Index b = line / lines, k = line % lines;
      for (Index e = 0; e < length; ++e) f(b, by_columns ? e : k, by_columns ? k : e);
    });
    return;
  }
  for_each(
      exec, total, 1, KOKKOS_LAMBDA(Index item) {
        const Index line =
            is_short ? static_cast<unsigned>(item) / static_cast<unsigned>(length) : item / length;
        const Index b = is_short ? static_cast<unsigned>(line) / static_cast<unsigned>(lines) : line / lines;
        const Index e = item - line * length, k = line - b * lines;
        f(b, by_columns ? e : k, by_columns ? k : e);
      });
}

template <class T, class Exec>
void copy_part(const Exec& exec, const Stack& from, const Stack& to, Uplo part) {
  const Typed<T> a(from), b(to);
  for_each_element(
      exec, to, KOKKOS_LAMBDA(Index m, Index i, Index j) {
        b(m, i, j) = part == Uplo::General || (part == Uplo::Lower ? i >= j : i <= j) ? a(m, i, j) : T(0);
      });
}

template <class T, class Exec>
void set_diagonal(const Exec& exec, const Stack& stack, T diagonal) {
  const Typed<T> a(stack);
  for_each_element(
      exec, stack, KOKKOS_LAMBDA(Index m, Index i, Index j) { a(m, i, j) = i == j ? diagonal : T(0); });
}

template <class Exec>
void shift_pivots(const Exec& exec, const Stack& from, int shift, const Stack& to) {
  const Typed<int> a(from), b(to);
  for_each_element(
      exec, to, KOKKOS_LAMBDA(Index m, Index i, Index j) {
        b(m, i, j) = detail::min(a(m, i, j), INT_MAX - 1) + shift;
      });
}

template <class T, class Exec>
void spoil_failed(const Exec& exec, const Stack& stack, const int* infos, Index count) {
  const Typed<T> a(stack);
  for_each_element(
      exec, stack, KOKKOS_LAMBDA(Index m, Index i, Index j) {
        if (infos[count == 1 ? 0 : m] != 0) a(m, i, j) = detail::not_a_number<T>();
      });
}

template <class T, class Exec>
void find_zero_diagonals(const Exec& exec, const Stack& stack, int* infos) {
  const Typed<T> a(stack);
  for_each(
      exec, a.count, stack.rows, KOKKOS_LAMBDA(Index m) {
        int first = 0;
        for (auto k = static_cast<int>(a.first.rows); k > 0; --k)
          first = a(m, k - 1, k - 1) == T(0) ? k : first;
        infos[m] = first;
      });
}

template <class T>
KOKKOS_FUNCTION double modulus(const T& x) {
  if constexpr (detail::is_complex<T>) {
    return std::hypot(double{x.real()}, double{x.imag()});
  } else {
    return std::fabs(x);
  }
}

/// The product of the moduli is kept as a fraction and a power of two, and so overflows only if the result
/// does.
template <class T, class Exec>
void find_determinants(const Exec& exec, const Stack& factors, const Stack& swaps, T* values,
                       detail::Real<T>* logarithms) {
  using R = detail::Real<T>;
  const Typed<T> lu(factors);
  const Typed<int> pivots(swaps);
  for_each(
      exec, lu.count, factors.rows, KOKKOS_LAMBDA(Index m) {
        T sign(1);
        double fraction = 1;
        int power = 0;
        for (int k = 0; k < lu.first.rows; ++k) {
          const double size = modulus(lu(m, k, k));
          sign *= size == 0          ? T(0)
                  : std::isinf(size) ? T(detail::real_part(lu(m, k, k)) < 0 ? -1 : 1)
                                     : lu(m, k, k) / static_cast<R>(size);
          if (pivots(m, k, 0) != k + 1) sign = -sign;
          int of_size = 0, of_product = 0;
          fraction = std::frexp(fraction * std::frexp(size, &of_size), &of_product);
          power += of_size + of_product;
        }
        if (logarithms != nullptr)
          logarithms[m] = static_cast<R>(std::log(2 * fraction) + (power - 1) * 0.6931471805599453);
        values[m] = fraction == 0           ? T(0)
                    : logarithms != nullptr ? sign
                                            : sign * static_cast<R>(std::ldexp(fraction, power));
      });
}

/// One pass over the memory, where a copy, getrf and getri would make three.
template <class T, int N, class Exec>
void invert_in_registers(const Exec& exec, const Stack& from, const Stack& to, int* infos) {
  using Square = Kokkos::View<T[N][N], Kokkos::LayoutRight, Exec, Kokkos::MemoryUnmanaged>;
  using Pivots = Kokkos::View<int[N], Kokkos::LayoutRight, Exec, Kokkos::MemoryUnmanaged>;
  const Typed<T> a(from), x(to);
  for_each(
      exec, x.count, Index{N} * N * N, KOKKOS_LAMBDA(Index m) {
        T factors[N * N], inverse[N * N];
        int pivots[N];
        for (int e = 0; e < N * N; ++e)
          factors[e] = a(m, e / N, e % N), inverse[e] = T(e / N == e % N ? 1 : 0);
        infos[m] = serial::gesv(Square(factors), Pivots(pivots), Square(inverse));
        for (int e = 0; e < N * N; ++e) x(m, e / N, e % N) = inverse[e];
      });
}

/// The least of key(i) for i < count, or the largest Index. It waits.
template <class Exec, class F>
Index least_key(const Exec& exec, Index count, const F& key) {
  Index least = std::numeric_limits<Index>::max();
  if constexpr (is_host<Exec>) {
    if (count < least_launched) {
      for (Index i = 0; i < count; ++i) least = std::min(least, key(i));
      return least;
    }
  }
  Kokkos::parallel_reduce(
      "gabbro::python::search", Indices<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(Index i, Index & so_far) { so_far = detail::min(so_far, key(i)); },
      Kokkos::Min<Index>(least));
  return least;
}

inline constexpr Index no_key = std::numeric_limits<Index>::max();

/// A key has the matrix above 24 bits of its info.
template <class Exec>
std::optional<Failure> find_failure(const Exec& exec, const int* infos, Index count) {
  constexpr int limit = (1 << 24) - 1;
  const Index key = least_key(
      exec, count,
      KOKKOS_LAMBDA(Index m) { return infos[m] == 0 ? Index{no_key} : m << 24 | (infos[m] & limit); });
  return key == no_key ? std::nullopt : std::optional(Failure{key >> 24, static_cast<int>(key & limit)});
}

template <class T, class Exec>
bool is_all_finite(const Exec& exec, Stack stack) {
  if (stack.row_stride > stack.col_stride) stack = stack.transposed();
  const Typed<T> a(stack);
  const Index rows = stack.rows, cols = stack.cols;
  return no_key == least_key(
                       exec, stack.count * rows * cols, KOKKOS_LAMBDA(Index e) {
                         const T x = a(e / rows / cols, e % rows, e / rows % cols);
                         // NOLINTNEXTLINE(misc-redundant-expression): false for Inf and NaN
                         return x - x == T(0) ? Index{no_key} : 0;
                       });
}

}  // namespace gabbro::python
