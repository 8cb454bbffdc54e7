// What the tests of the pivoted factorizations share.
#pragma once

#include "suites.hpp"

namespace gabbro::test {

/// The pivots of one matrix: every other entry of a buffer, which starts out wrong.
template <class Exec>
class Ipiv {
 public:
  explicit Ipiv(const std::vector<int>& values) : table_("ipiv", values.size(), 2) {
    const auto mirror = Kokkos::create_mirror_view(table_);
    for (std::size_t k = 0; k < values.size(); ++k) mirror(k, 0) = values[k], mirror(k, 1) = unset;
    Kokkos::deep_copy(table_, mirror);
  }
  explicit Ipiv(int count) : Ipiv(std::vector<int>(count, unset)) {}

  auto view() const { return Kokkos::subview(table_, Kokkos::ALL, 0); }

  std::vector<int> fetch() const {
    Kokkos::fence();
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), table_);
    std::vector<int> values;
    for (std::size_t k = 0; k < table_.extent(0); ++k) {
      values.push_back(mirror(k, 0));
      EXPECT_EQ(mirror(k, 1), unset);
    }
    return values;
  }

 private:
  static constexpr int unset = -(1 << 30);
  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> table_;
};

template <class T>
struct Factors {
  Dense<T> a;
  std::vector<int> pivots;
  int info;
};

/// The largest sum of a column's moduli.
template <class T>
double one_norm(const Dense<T>& a) {
  double largest = 0;
  for (int j = 0; j < a.cols; ++j) {
    double sum = 0;
    for (int i = 0; i < a.rows; ++i) sum += magnitude(a(i, j));
    largest = std::max(largest, sum);
  }
  return largest;
}

/// LAPACK's test of a solution: |op(A) X - B| is under 30 eps |A| |X|.
template <class T>
testing::AssertionResult solves(const Dense<T>& a, const Dense<T>& x, const Dense<T>& b,
                                Op op = Op::NoTrans) {
  const double bound = 30 * eps<T> * one_norm(a) * x.largest() * std::sqrt(a.rows);
  if (!std::isfinite(bound)) return testing::AssertionFailure() << "the solution is not finite";
  return near(product(a, x, op), b, bound);
}

/// The whole matrix that one triangle stands for.
template <class T>
Dense<T> mirrored(const Dense<T>& a, bool is_hermitian, Uplo uplo = Uplo::Lower) {
  return a.map([&](int i, int j, T x) {
    if (i == j) return is_hermitian ? scalar<T>(widen(x).real()) : x;
    return in_triangle(uplo, i, j) ? x : detail::conjugate_if(is_hermitian, a(j, i));
  });
}

/// With poison for each Inf or NaN, so that two results can be compared in where they are finite.
template <class T>
Dense<T> finite_part(const Dense<T>& a) {
  return a.map([](int /*i*/, int /*j*/, T x) { return std::isfinite(magnitude(x)) ? x : poison<T>(); });
}

/// Orders on both sides of the panels (16, 24, 30, 32, 47) and of the blocks that are copied (96, 512).
inline constexpr std::array panel_orders{0,  1,  2,  3,  16, 17, 24, 25,  30,  31,
                                         32, 33, 47, 48, 49, 61, 97, 130, 257, 300};

/// An order at which the routines that work in halves or in blocks split.
template <class Exec>
inline constexpr int splitting_order = std::is_same_v<Exec, Host> ? 210 : 530;

}  // namespace gabbro::test
