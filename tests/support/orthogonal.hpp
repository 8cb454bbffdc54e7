// What the tests of reflectors share.
#pragma once

#include <lapack_reflections.hpp>

#include "suites.hpp"

namespace gabbro::test {

using detail::Factorization;

template <class T>
Dense<T> turned(const Dense<T>& a, Op op) {
  if (op == Op::NoTrans) return a;
  return Dense<T>(a.cols, a.rows).map([&](int i, int j, T /*zero*/) {
    return detail::conjugate_if(op == Op::ConjTrans, a(j, i));
  });
}

/// The elements with lowest <= i - j <= highest.
template <class T>
Dense<T> band(const Dense<T>& a, int lowest, int highest) {
  return a.map([&](int i, int j, T x) { return i - j >= lowest && i - j <= highest ? x : T(0); });
}

/// A, cut off or filled up to m x n, with its first element at (row, col).
template <class T>
Dense<T> placed(const Dense<T>& a, int m, int n, int row = 0, int col = 0, T fill = T(0)) {
  return Dense<T>(m, n).map([&](int i, int j, T /*zero*/) {
    return i >= row && j >= col && i - row < a.rows && j - col < a.cols ? a(i - row, j - col) : fill;
  });
}

template <class T>
Dense<T> times(const Dense<T>& a, double factor) {
  return a.map([&](int /*i*/, int /*j*/, T x) { return x * static_cast<Real<T>>(factor); });
}

/// Reflections err by roundings of the 2-norm, however evenly the entries share that. It is at least the
/// length of each row and column, and what the matrix makes of a unit vector of equal entries.
template <class T>
testing::AssertionResult is_rebuilt(const Dense<T>& actual, const Dense<T>& given) {
  std::vector<double> lengths(given.rows + given.cols + 1);
  const double share = 1 / std::sqrt(static_cast<double>(given.entries.size()));
  Kokkos::complex<double> total = 0;
  for (const T& x : given.entries) total += widen(x) * share;
  lengths.back() = magnitude(total);
  for (int j = 0; j < given.cols; ++j) {
    for (int i = 0; i < given.rows; ++i) {
      for (const int line : {i, given.rows + j})
        lengths[line] = std::hypot(lengths[line], magnitude(given(i, j)));
    }
  }
  const double longest = *std::max_element(lengths.begin(), lengths.end());
  return near(actual, given, 30 * eps<T> * std::sqrt(std::max(given.rows, given.cols)) * longest);
}

template <class T>
testing::AssertionResult has_orthonormal_columns(const Dense<T>& q) {
  return agrees(product(q, q, Op::ConjTrans), identity<T>(q.cols), q.rows);
}

/// Whether `factors` and `tau`, as LAPACK reads them, are an orthogonal Q and an R with Q R = A, column by
/// column.
template <class T>
testing::AssertionResult is_qr_of(const Dense<T>& factors, const Dense<T>& tau, const Dense<T>& a) {
  const int k = std::min(a.rows, a.cols);
  auto q = factors.leading(a.rows, k);
  lapack::generate(Factorization::QR, q.raw(), tau.entries.data(), k);
  if (auto result = has_orthonormal_columns(q); !result) return result << " in Q^H Q";
  const auto r = band(factors.leading(k, a.cols), -a.cols, 0), made = product(q, r);
  for (int j = 0; j < a.cols; ++j) {
    if (j < k && widen(r(j, j)).imag() != 0) return testing::AssertionFailure() << "R's diagonal is not real";
    if (auto result = is_rebuilt(placed(made, a.rows, 1, 0, -j), placed(a, a.rows, 1, 0, -j)); !result)
      return result << " in column " << j;
  }
  return testing::AssertionSuccess();
}

/// The X of op(A) X = B by the reference LAPACK, where B has the rows of op(A).
template <class T>
Dense<T> least_squares(Op op, const Dense<T>& a, const Dense<T>& b) {
  const auto m = turned(a, op);
  auto x = placed(b, std::max(m.rows, m.cols), b.cols);
  EXPECT_EQ(lapack::gels(Op::NoTrans, Dense<T>(m).raw(), x.raw()), 0);
  return x.leading(m.cols, b.cols);
}

/// Whole numbers of up to 100, which a subnormal unit does not round.
template <class T>
Dense<T> random_whole(int m, int n, unsigned seed = 1) {
  return random<T>(m, n, seed).map([](int /*i*/, int /*j*/, T x) {
    return scalar<T>(std::round(widen(x).real() * 100), std::round(widen(x).imag() * 100));
  });
}

/// The exponent of a unit in which random_whole is subnormal throughout, with half of its digits left.
template <class T>
inline constexpr int subnormal_exponent =
    std::numeric_limits<Real<T>>::min_exponent - std::numeric_limits<Real<T>>::digits * 2 / 3;

/// Whether the R of a subnormal matrix is within a few times LAPACK's error. `whole` is that matrix in its
/// unit.
template <class T>
testing::AssertionResult has_lapacks_digits(const Dense<T>& factors, const Dense<T>& whole) {
  const double unit = std::ldexp(1.0, subnormal_exponent<T>);
  const auto r_of = [](Dense<T> a) {
    lapack::factor(Factorization::QR, a.raw(), Dense<T>(a.cols, 1).entries.data());
    return band(a, -a.cols, 0);
  };
  const auto exact = times(r_of(whole), unit), reference = r_of(times(whole, unit));
  const auto errors = reference.map([&](int i, int j, T x) { return x - exact(i, j); });
  return near(band(factors, -factors.cols, 0), exact, 8 * errors.largest());
}

/// A diagonal matrix with one element just too large to go unscaled and one tiny, and the B for an X of ones.
template <class T>
std::pair<Dense<T>, Dense<T>> widely_spread_system() {
  const double large = sizeof(Real<T>) == 4 ? 1e32 : 1e300;
  return {{{large, 0}, {0, 1 / large}}, {{large}, {1 / large}}};
}

/// That apply(side, op, View of C) multiplies by this Q, on both sides and with each op.
template <class Exec, class T, class Apply>
void expect_applies(const Dense<T>& q, int others, int turn, const Apply& apply) {
  for (const Side side : {Side::Left, Side::Right}) {
    for (const Op op : ops) {
      const auto c = side == Side::Left ? random<T>(q.rows, others) : random<T>(others, q.rows);
      const Stored<Exec, T> stored(c, storage_at(turn++));
      apply(side, op, stored.view());
      const auto expected = side == Side::Left ? product(q, c, op) : product(c, q, Op::NoTrans, op);
      EXPECT_TRUE(agrees(stored.fetch(), expected, q.rows)) << lapack::letter(side) << lapack::letter(op);
    }
  }
}

}  // namespace gabbro::test
