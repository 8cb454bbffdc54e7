// lange, lantr, lansy and lanhe.
#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Norms, EveryScalar);

constexpr std::array norms{Norm::Max, Norm::One, Norm::Inf, Norm::Frobenius};

template <class T>
double by_definition(Norm norm, const Dense<T>& a) {
  std::vector<long double> rows(a.rows + 1), cols(a.cols + 1);
  long double squares = 0;
  a.map([&](int i, int j, T x) {
    const long double size = magnitude(x);
    return rows[i] += size, cols[j] += size, squares += size * size, x;
  });
  if (norm == Norm::Max) return a.largest();
  const auto& sums = norm == Norm::One ? cols : rows;
  return static_cast<double>(norm == Norm::Frobenius ? std::sqrt(squares)
                                                     : *std::max_element(sums.begin(), sums.end()));
}

template <class T>
testing::AssertionResult is_norm(double found, Norm norm, const Dense<T>& a) {
  const double expected = by_definition(norm, a);
  if (std::fabs(found - expected) <= 30 * eps<T> * expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "norm " << static_cast<int>(norm) << " is " << found
                                     << " but should be " << expected;
}

TYPED_TEST(Norms, MatchTheirDefinitions) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& [m, n] : {std::pair(0, 0),
                             {0, 3},
                             {3, 0},
                             {1, 1},
                             {1, 300},
                             {300, 1},
                             {33, 33},
                             {129, 257},
                             {257, 129},
                             {300, 300}}) {
    const auto a = random<T>(m, n);
    for (const Storage storage : matrix_storages) {
      for (const Uplo uplo : triangles) {
        SCOPED_TRACE(testing::Message() << m << " x " << n << ", turn " << ++turn);
        const Diag diag = turn % 3 == 0 ? Diag::Unit : Diag::NonUnit;
        const Stored<Exec, T> general(a, storage), part(a.poisoned(uplo, diag), storage),
            half(a.poisoned(uplo), storage);
        for (const Norm norm : norms) {
          ASSERT_TRUE(is_norm(lange(exec, norm, general.view()), norm, a));
          ASSERT_TRUE(
              is_norm(lantr(exec, norm, uplo, diag, part.view()), norm, a.triangle(uplo, T(0), diag)));
          if (m != n) continue;
          ASSERT_TRUE(is_norm(lansy(exec, norm, uplo, half.view()), norm, mirrored(a, false, uplo)));
          ASSERT_TRUE(is_norm(lanhe(exec, norm, uplo, half.view()), norm, mirrored(a, true, uplo)));
        }
      }
    }
  }
}

TYPED_TEST(Norms, NeitherOverflowNorUnderflow) {
  GABBRO_CASE;
  const bool is_double = sizeof(Real<T>) == 8;
  for (const double unit : {is_double ? 1e200 : 1e30, is_double ? 1e-200 : 1e-30, is_double ? 4.5e-155 : 1,
                            is_double ? 6e145 : 1}) {
    const Stored<Exec, T> column(Dense<T>{{3 * unit}, {4 * unit}});
    EXPECT_NEAR(lange(exec, Norm::Frobenius, column.vector()) / unit, 5, 30 * eps<T>);
    const Stored<Exec, T> one(Dense<T>(1, 1, scalar<T>(3 * unit, 4 * unit)));
    for (const Norm norm : norms)
      EXPECT_NEAR(lansy(exec, norm, Uplo::Lower, one.view()) / unit, is_complex<T> ? 5 : 3, 30 * eps<T>);
  }
}

TYPED_TEST(Norms, KeepTheirDigitsInLongSums) {
  GABBRO_CASE;
  const int n = 1 << 21;
  const Real<T> tenth = Real<T>(1) / 10;
  for (const auto& [m, cols] : {std::pair(n, 1), {2, n}}) {
    const Stored<Exec, T> a(Dense<T>(m, cols, T(tenth)));
    EXPECT_NEAR(lange(exec, m == n ? Norm::One : Norm::Inf, a.view()) / n / tenth, 1, 30 * eps<T>);
    EXPECT_NEAR(lange(exec, Norm::Frobenius, a.view()) / std::sqrt(1.0 * m * cols) / tenth, 1, 30 * eps<T>);
  }
}

TYPED_TEST(Norms, PropagateNanAndInf) {
  GABBRO_CASE;
  for (const auto& [i, j] : {std::pair(1, 0), {150, 140}, {299, 298}}) {
    auto a = random<T>(300, 300);
    a(200, 7) = scalar<T>(-HUGE_VAL), a(201, 7) = scalar<T>(HUGE_VAL);
    const Stored<Exec, T> infinite(a);
    a(i, j) = is_complex<T> ? scalar<T>(HUGE_VAL, std::nan("")) : poison<T>();
    const Stored<Exec, T> spoiled(a);
    for (const Norm norm : norms) {
      EXPECT_EQ(lange(exec, norm, infinite.view()), HUGE_VAL);
      EXPECT_EQ(lanhe(exec, norm, Uplo::Lower, infinite.view()), HUGE_VAL);
      EXPECT_TRUE(std::isnan(lange(exec, norm, spoiled.view())));
      EXPECT_TRUE(std::isnan(lansy(exec, norm, Uplo::Lower, spoiled.view())));
      EXPECT_TRUE(std::isnan(lantr(exec, norm, Uplo::Lower, Diag::Unit, spoiled.view())));
    }
  }
}

}  // namespace
}  // namespace gabbro::test
