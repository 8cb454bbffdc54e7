// Between the tests' dense host matrices and sparse ones.
#pragma once

#include <gabbro/sparse.hpp>

#include "support/suites.hpp"

namespace gabbro::test {

template <class Exec, class T>
using Vector = Kokkos::View<T*, typename Exec::memory_space>;

template <class Exec, class T>
Vector<Exec, T> on(const std::vector<T>& values) {
  Vector<Exec, T> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class View>
auto fetched(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::non_const_value_type>(host.data(), host.data() + host.size());
}

/// Made on the host, without the library. Each row is backwards, and has each entry as two halves.
template <class Exec, class T, class Ordinal = int, class Offset = int>
auto csr_of(const Dense<T>& a) {
  std::vector<Offset> offsets{0};
  std::vector<Ordinal> columns;
  std::vector<T> values;
  for (int i = 0; i < a.rows; ++i) {
    for (int k = 2 * a.cols - 1; k >= 0; --k) {
      if (a(i, k % a.cols) != T(0))
        columns.push_back(k % a.cols), values.push_back(a(i, k % a.cols) / Real<T>(2));
    }
    offsets.push_back(static_cast<Offset>(values.size()));
  }
  using Place = Kokkos::Device<Exec, typename Exec::memory_space>;
  return KokkosSparse::CrsMatrix<T, Ordinal, Place, void, Offset>(
      "A", a.rows, a.cols, values.size(), on<Exec>(values), on<Exec>(offsets), on<Exec>(columns));
}

template <class Exec, class A>
auto dense_of(const Exec& exec, const A& a) {
  using T = detail::SparseScalar<A>;
  const auto shape = detail::describe_sparse("test", a);
  const Stored<Exec, T> dense(
      Dense<T>(static_cast<int>(shape.rows), static_cast<int>(shape.cols), poison<T>()), Storage::Scattered);
  sparse::to_dense(exec, a, dense.view());
  return dense.fetch();
}

/// About `per_row` entries to a row, and some rows with none.
template <class T>
Dense<T> scattered(int m, int n, int per_row, unsigned seed = 1) {
  std::mt19937 bits(seed);
  return random<T>(m, n, seed).map([&](int i, int /*j*/, T x) {
    return static_cast<int>(bits() % n) < per_row && i % 11 != 3 ? x : T(0);
  });
}

/// The 5-point stencil, with `wind` making it nonsymmetric, and phases that keep its eigenvalues.
template <class T>
Dense<T> grid_matrix(int side, double wind = 0, double shift = 0) {
  return Dense<T>(side * side, side * side).map([&](int i, int j, T /*zero*/) {
    if (i == j) return scalar<T>(4 + shift);
    if (std::abs(i % side - j % side) + std::abs(i / side - j / side) != 1) return T(0);
    const double size = -1 + (i < j ? wind : -wind), angle = is_complex<T> ? 0.3 * (i - j) : 0;
    return scalar<T>(size * std::cos(angle), size * std::sin(angle));
  });
}

/// Constant along each of its three diagonals.
template <class T>
Dense<T> tridiagonal(int n, double below, double on, double above) {
  return Dense<T>(n, n).map([&](int i, int j, T /*zero*/) {
    return scalar<T>(i == j ? on : i == j + 1 ? below : j == i + 1 ? above : 0);
  });
}

template <class T>
double frobenius(const Dense<T>& a) {
  double size = 0;
  for (const T& x : a.entries) size = std::hypot(size, magnitude(x));
  return size;
}

template <class T>
Dense<T> residual_of(const Dense<T>& a, const Dense<T>& x, const Dense<T>& b) {
  return product(a, x).map([&](int i, int j, T ax) { return b(i, j) - ax; });
}

template <class T>
Dense<T> times(double factor, const Dense<T>& a) {
  return a.map([&](int /*i*/, int /*j*/, T x) { return x * static_cast<Real<T>>(factor); });
}

template <class T>
Dense<T> adjoint(const Dense<T>& a, bool conjugates = true) {
  return Dense<T>(a.cols, a.rows).map([&](int i, int j, T /*zero*/) {
    return detail::conjugate_if(conjugates, a(j, i));
  });
}

template <class T>
inline constexpr double default_rtol = sizeof(Real<T>) == 8 ? 1e-10 : 1e-5;

}  // namespace gabbro::test
