// Plain host matrices: the inputs and expected values of the tests.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <gabbro/gabbro.hpp>
#include <lapack.hpp>
#include <limits>
#include <random>
#include <vector>

namespace gabbro::test {

using detail::is_complex;
using detail::Real;

template <class T>
constexpr double eps = std::numeric_limits<Real<T>>::epsilon() / 2;

template <class T>
T scalar(double real, [[maybe_unused]] double imaginary = 0) {
  if constexpr (is_complex<T>) {
    return {static_cast<Real<T>>(real), static_cast<Real<T>>(imaginary)};
  } else {
    return static_cast<T>(real);
  }
}

/// What stands wherever a routine must neither read nor write.
template <class T>
T poison() {
  return scalar<T>(std::nan(""), std::nan(""));
}

template <class T>
Kokkos::complex<double> widen(const T& x) {
  if constexpr (is_complex<T>) {
    return {x.real(), x.imag()};
  } else {
    return {x, 0};
  }
}

template <class T>
double magnitude(const T& x) {
  return std::hypot(widen(x).real(), widen(x).imag());
}

template <class T>
bool same_bits(const T& x, const T& y) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point
  return std::memcmp(&x, &y, sizeof(T)) == 0;
}

inline bool in_triangle(Uplo uplo, int i, int j) {
  return uplo == Uplo::General || (uplo == Uplo::Lower ? i >= j : i <= j);
}

template <class T>
struct Dense {
  int rows = 0, cols = 0;
  std::vector<T> entries;

  Dense(int m, int n, T value = T(0)) : rows(m), cols(n), entries(static_cast<std::size_t>(m) * n, value) {}

  /// Row by row, as a matrix is written.
  Dense(std::initializer_list<std::initializer_list<double>> values)
      : Dense(static_cast<int>(values.size()), static_cast<int>(values.begin()->size())) {
    update([&](int i, int j, T /*old*/) { return scalar<T>(values.begin()[i].begin()[j]); });
  }

  T& operator()(int i, int j) { return entries[i + static_cast<std::size_t>(j) * rows]; }
  const T& operator()(int i, int j) const { return entries[i + static_cast<std::size_t>(j) * rows]; }

  /// For LAPACK, which takes its inputs through the same kind of pointer as its outputs.
  lapack::ColumnMajor<T> raw() const {
    return {const_cast<T*>(entries.data()), rows, cols, std::max(rows, 1)};
  }

  /// Replaces each entry by f(i, j, entry).
  template <class F>
  void update(const F& f) {
    for (int j = 0; j < cols; ++j) {
      for (int i = 0; i < rows; ++i) (*this)(i, j) = f(i, j, (*this)(i, j));
    }
  }
  template <class F>
  Dense map(const F& f) const {
    Dense result = *this;
    result.update(f);
    return result;
  }

  /// With `outside` beyond one triangle, and `one` on the diagonal if that is Diag::Unit.
  Dense triangle(Uplo uplo, T outside, Diag diag = Diag::NonUnit, T one = T(1)) const {
    return map([&](int i, int j, T x) {
      return !in_triangle(uplo, i, j) ? outside : i == j && diag == Diag::Unit ? one : x;
    });
  }
  Dense poisoned(Uplo uplo, Diag diag = Diag::NonUnit) const {
    return triangle(uplo, poison<T>(), diag, poison<T>());
  }

  Dense leading(int m, int n) const {
    return Dense(m, n).map([&](int i, int j, T /*zero*/) { return (*this)(i, j); });
  }

  /// The largest magnitude. Poison does not count.
  double largest() const {
    double result = 0;
    for (const T& x : entries) result = std::fmax(result, magnitude(x));
    return result;
  }
};

template <class T>
Dense<T> identity(int n) {
  return Dense<T>(n, n).map([](int i, int j, T /*zero*/) { return T(i == j ? 1 : 0); });
}

template <class T>
Dense<T> random(int m, int n, unsigned seed = 1) {
  std::mt19937 bits(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  return Dense<T>(m, n).map([&](int /*i*/, int /*j*/, T /*zero*/) {
    const double real = uniform(bits);
    return scalar<T>(real, uniform(bits));
  });
}

/// Well conditioned, as are its triangles with either diagonal, yet with a weighty rest.
template <class T>
Dense<T> tame(int m, int n, unsigned seed = 1) {
  const auto shrink = static_cast<Real<T>>(0.5 / std::sqrt(std::max(m, n) + 1));
  return random<T>(m, n, seed).map([&](int i, int j, T x) {
    return i == j ? x * Real<T>(0.5) + T(2) : x * shrink;
  });
}

template <class T>
Dense<T> product(const Dense<T>& a, const Dense<T>& b, Op op_a = Op::NoTrans, Op op_b = Op::NoTrans) {
  Dense<T> c(op_a == Op::NoTrans ? a.rows : a.cols, op_b == Op::NoTrans ? b.cols : b.rows);
  lapack::gemm(op_a, op_b, T(1), a.raw(), b.raw(), T(0), c.raw());
  return c;
}

/// G G^H, with a diagonal that is exactly real.
template <class T>
Dense<T> gram(const Dense<T>& g) {
  return product(g, g, Op::NoTrans, Op::ConjTrans).map([](int i, int j, T x) {
    return i == j ? scalar<T>(widen(x).real()) : x;
  });
}

template <class T>
Dense<T> positive_definite(int n) {
  return gram(tame<T>(n, n));
}

/// Whether each entry is within `tolerance` of the expected one, and poison is exactly where expected.
template <class T>
testing::AssertionResult near(const Dense<T>& actual, const Dense<T>& expected, double tolerance) {
  if (actual.rows != expected.rows || actual.cols != expected.cols)
    return testing::AssertionFailure() << "shapes differ";
  for (int j = 0; j < actual.cols; ++j) {
    for (int i = 0; i < actual.rows; ++i) {
      if (same_bits(actual(i, j), expected(i, j)) || magnitude(actual(i, j) - expected(i, j)) <= tolerance)
        continue;
      const auto x = widen(actual(i, j));
      const auto y = widen(expected(i, j));
      return testing::AssertionFailure()
             << "entry (" << i << ", " << j << ") is (" << x.real() << ", " << x.imag()
             << ") but should be within " << tolerance << " of (" << y.real() << ", " << y.imag() << ")";
    }
  }
  return testing::AssertionSuccess();
}

/// Within 30 eps of the largest expected entry, with allowance for sums of `terms` terms.
template <class T>
testing::AssertionResult agrees(const Dense<T>& actual, const Dense<T>& expected, int terms = 1) {
  return near(actual, expected, 30 * eps<T> * std::sqrt(std::max(terms, 1)) * expected.largest());
}

template <class T>
testing::AssertionResult equal(const Dense<T>& actual, const Dense<T>& expected) {
  return near(actual, expected, 0);
}

}  // namespace gabbro::test
