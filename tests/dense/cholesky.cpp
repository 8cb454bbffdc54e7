// potrf, potrs and posv.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Cholesky, EveryScalar);

template <class T>
struct Factored {
  Dense<T> factor;
  int info;
};

template <class Exec, class T>
Factored<T> factor(Uplo uplo, const Dense<T>& a, Storage storage = Storage::ColumnMajor) {
  const Stored<Exec, T> stored(a.poisoned(uplo), storage);
  const Infos<Exec> info;
  potrf(Exec(), uplo, stored.view(), info.one());
  return {stored.fetch(), info.fetch()[0]};
}

template <class T>
Factored<T> reference(Uplo uplo, const Dense<T>& a) {
  auto result = a.poisoned(uplo);
  const int info = lapack::potrf(uplo, result.raw());
  return {result, info};
}

TYPED_TEST(Cholesky, MatchesTheReference) {
  using T = typename TypeParam::T;
  for (const int n : orders) {
    const auto a = positive_definite<T>(n);
    for (const Uplo uplo : triangles) {
      const auto expected = reference(uplo, a);
      for (const Storage storage : matrix_storages) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", storage " << static_cast<int>(storage));
        const auto result = factor<typename TypeParam::Exec>(uplo, a, storage);
        ASSERT_EQ(result.info, 0);
        ASSERT_TRUE(agrees(result.factor, expected.factor, n));
      }
    }
  }
}

TYPED_TEST(Cholesky, SolvesMatchTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {0, 1, 17, 64, 130, 200}) {
    const auto a = positive_definite<T>(n);
    for (const int nrhs : {0, 1, 5, 140}) {
      for (const Uplo uplo : triangles) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", nrhs " << nrhs << ", turn " << (turn += 3));
        auto x = random<T>(n, nrhs);
        const Stored<Exec, T> stored_a(a.poisoned(uplo), storage_at(turn, 0));
        const Stored<Exec, T> first(x, storage_at(turn, 1));
        const Stored<Exec, T> second(x, storage_at(turn + 1, 0));
        const auto expected = reference(uplo, a).factor;
        lapack::potrs(uplo, expected.raw(), x.raw());
        ASSERT_EQ(posv(exec, uplo, stored_a.view(), first.view()), 0);
        potrs(exec, uplo, stored_a.view(), second.view());
        ASSERT_TRUE(agrees(stored_a.fetch(), expected, n));
        ASSERT_TRUE(agrees(first.fetch(), x, n));
        ASSERT_TRUE(agrees(second.fetch(), x, n));
      }
    }
  }
}

TYPED_TEST(Cholesky, ReportsTheFirstBadPivotAndKeepsWhatCameBefore) {
  using T = typename TypeParam::T;
  const int n = 210;
  const auto good = positive_definite<T>(n);
  int turn = 0;
  for (const int k : {0, 1, 15, 16, 63, 64, 128, 191, 192, 209}) {
    for (const T bad : {T(-1), T(0), poison<T>()}) {
      const Uplo uplo = triangles[++turn % 2];
      auto a = good;
      a(n - 1, n - 1) = T(-1);
      a(k, k) = bad;
      const auto result = factor<typename TypeParam::Exec>(uplo, a, storage_at(turn / 2));
      const auto expected = reference(uplo, a);
      ASSERT_EQ(expected.info, k + 1);
      EXPECT_EQ(result.info, k + 1);
      EXPECT_TRUE(agrees(result.factor.leading(k, k), expected.factor.leading(k, k), n));
      EXPECT_TRUE(
          equal(result.factor.triangle(uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower, T(0), Diag::Unit),
                expected.factor.triangle(uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower, T(0), Diag::Unit)));
    }
  }
}

TYPED_TEST(Cholesky, FailsWhereLapackDoesOnNansAndSingularMatrices) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for (const Uplo uplo : triangles) {
    EXPECT_EQ(factor<Exec>(uplo, Dense<T>(2, 2, poison<T>())).info, 1);
    EXPECT_EQ(factor<Exec>(uplo, Dense<T>(2, 2, T(1))).info, 2);
    EXPECT_EQ(factor<Exec>(uplo, Dense<T>(2, 2, T(4))).info, 2);
    for (const T bad : {poison<T>(), scalar<T>(HUGE_VAL)}) {
      auto a = positive_definite<T>(200);
      a(150, 3) = a(3, 150) = bad;
      EXPECT_EQ(factor<Exec>(uplo, a).info, reference(uplo, a).info);
    }
  }
}

TYPED_TEST(Cholesky, FailedSolveLeavesTheRightHandSide) {
  GABBRO_CASE;
  auto a = positive_definite<T>(100);
  a(70, 70) = T(-1);
  const auto b = random<T>(100, 3);
  const Stored<Exec, T> stored_b(b);
  EXPECT_EQ(posv(exec, Uplo::Lower, Stored<Exec, T>(a).view(), stored_b.view()), 71);
  EXPECT_TRUE(equal(stored_b.fetch(), b));
}

TYPED_TEST(Cholesky, IgnoresTheImaginaryPartOfTheDiagonal) {
  using T = typename TypeParam::T;
  const auto a = positive_definite<T>(70);
  const auto spoiled =
      a.map([](int i, int j, T x) { return i == j ? scalar<T>(widen(x).real(), std::nan("")) : x; });
  EXPECT_TRUE(equal(factor<typename TypeParam::Exec>(Uplo::Lower, spoiled).factor,
                    factor<typename TypeParam::Exec>(Uplo::Lower, a).factor));
}

TYPED_TEST(Cholesky, FactorsSmallWholeNumbersExactly) {
  GABBRO_CASE;
  const Stored<Exec, T> a(Dense<T>{{4, 2}, {2, 5}});
  const Stored<Exec, T> b(Dense<T>{{6}, {7}}, Storage::Scattered);
  EXPECT_EQ(potf2(exec, Uplo::Lower, a.view()), 0);
  potrs(exec, Uplo::Lower, a.view(), b.vector());
  EXPECT_TRUE(equal(a.fetch(), Dense<T>{{2, 2}, {1, 2}}));
  EXPECT_TRUE(equal(b.fetch(), Dense<T>{{1}, {1}}));
}

// A Gaussian kernel matrix, whose condition is near 1 / (50 eps), with rows and columns scaled so that its
// entries span most of the exponent range. Each entry must be right relative to its own scale.
TYPED_TEST(Cholesky, HasASmallResidualWhenIllConditionedAndBadlyScaled) {
  using T = typename TypeParam::T;
  const int n = 200;
  const int range = std::numeric_limits<Real<T>>::max_exponent * 2 / 5;
  const auto scale = [&](int i) { return static_cast<Real<T>>(std::ldexp(1, i * 37 % (2 * range) - range)); };
  const auto a = Dense<T>(n, n).map([](int i, int j, T) {
    return scalar<T>(std::exp(-(i - j) * (i - j) / 50.0) + (i == j ? 600 * eps<T> : 0));
  });
  const auto result = factor<typename TypeParam::Exec>(
      Uplo::Lower, a.map([&](int i, int j, T x) { return x * scale(i) * scale(j); }));
  ASSERT_EQ(result.info, 0);
  const auto l = result.factor.triangle(Uplo::Lower, T(0)).map([&](int i, int, T x) { return x / scale(i); });
  EXPECT_TRUE(near(gram(l), a, 30 * eps<T>));
}

TYPED_TEST(Cholesky, TakesTheRootOfASubnormalPivot) {
  using T = typename TypeParam::T;
  const double tiny = std::numeric_limits<Real<T>>::min() / 16;
  const auto result = factor<typename TypeParam::Exec>(Uplo::Lower, Dense<T>{{tiny, tiny}, {tiny, 5 * tiny}});
  EXPECT_EQ(result.info, 0);
  const double root = std::sqrt(tiny);
  EXPECT_TRUE(agrees(result.factor, Dense<T>{{root, 0}, {root, 2 * root}}.poisoned(Uplo::Lower)));
}

TYPED_TEST(Cholesky, TakesTheRootsOfExtremePivotsAmongOrdinaryOnes) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  for (const Real<T> extreme : {Limits::min() / 16, Limits::min(), Limits::max() / 2}) {
    // The factor is the identity, except that column 21 has the root and then ones.
    const auto root = static_cast<Real<T>>(std::sqrt(extreme));
    auto a = identity<T>(48);
    a(21, 21) = extreme;
    for (int i = 22; i < 48; ++i) {
      for (int j = 21; j <= i; ++j) a(i, j) += j == 21 ? root : 1;
    }
    const auto result = factor<typename TypeParam::Exec>(Uplo::Lower, a);
    EXPECT_EQ(result.info, 0);
    auto l = result.factor.triangle(Uplo::Lower, T(0));
    l(21, 21) /= root;
    EXPECT_TRUE(
        agrees(l, identity<T>(48).map([](int i, int j, T x) { return j == 21 && i > j ? T(1) : x; }), 48));
  }
}

}  // namespace
}  // namespace gabbro::test
