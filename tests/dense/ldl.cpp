// sytrf and hetrf, the solves with their factors, and inertia.
#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Ldl, EveryScalar);

struct Kind {
  bool is_hermitian;
  Uplo uplo;
};
constexpr Kind kinds[] = {
    {true, Uplo::Lower}, {true, Uplo::Upper}, {false, Uplo::Lower}, {false, Uplo::Upper}};

template <class Exec, class T>
Factors<T> factor(Kind kind, const Dense<T>& a, Storage storage = Storage::ColumnMajor) {
  const Stored<Exec, T> stored(a.poisoned(kind.uplo), storage);
  const Ipiv<Exec> ipiv(a.rows);
  const int info = kind.is_hermitian ? hetrf(Exec(), kind.uplo, stored.view(), ipiv.view())
                                     : sytrf(Exec(), kind.uplo, stored.view(), ipiv.view());
  return {stored.fetch(), ipiv.fetch(), info};
}

template <class T>
Factors<T> reference(Kind kind, const Dense<T>& a) {
  Factors<T> f{a.poisoned(kind.uplo), std::vector<int>(a.rows), 0};
  std::vector<T> work(1);
  f.info = lapack::sytrf(kind.is_hermitian, kind.uplo, f.a.raw(), f.pivots.data(), work);
  return f;
}

/// LAPACK can solve with these factors, and their other triangle is as it was.
template <class T>
testing::AssertionResult serve_lapack(Kind kind, const Factors<T>& f, const Dense<T>& a) {
  const auto b = random<T>(a.rows, 2, 7);
  const auto x = random<T>(a.rows, 2, 7);
  lapack::sytrs(kind.is_hermitian, kind.uplo, f.a.raw(), f.pivots.data(), x.raw());
  const auto untouched = equal(f.a, f.a.poisoned(kind.uplo));
  return untouched ? solves(a, x, b) : untouched;
}

TYPED_TEST(Ldl, FactorsAsLapackDoes) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n : panel_orders) {
    for (const Kind kind : kinds) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
      const auto a = mirrored(random<T>(n, n), kind.is_hermitian);
      const auto result = factor<typename TypeParam::Exec>(kind, a, storage_at(turn + turn / 4));
      ASSERT_EQ(result.info, 0);
      ASSERT_TRUE(serve_lapack(kind, result, a));
      if (sizeof(Real<T>) == 8) {  // In single precision, rounding decides some of the closest contests.
        ASSERT_EQ(result.pivots, reference(kind, a).pivots);
      }
    }
  }
}

// Every backend shares so many rows among several teams.
TYPED_TEST(Ldl, SeveralTeamsFindLapacksPivots) {
  using T = typename TypeParam::T;
  for (const Kind kind : {kinds[1], kinds[2]}) {
    const auto a = mirrored(random<T>(600, 600), kind.is_hermitian);
    const auto result = factor<typename TypeParam::Exec>(kind, a);
    ASSERT_TRUE(serve_lapack(kind, result, a));
    if (sizeof(Real<T>) == 8) {
      ASSERT_EQ(result.pivots, reference(kind, a).pivots);
    }
  }
}

// After `shift` blocks of order 1 come only blocks of order 2, so that they lie across every edge or across
// none. Nothing is rounded, and the searches are ties.
TYPED_TEST(Ldl, BlocksOfTwoMayLieAcrossPanels) {
  GABBRO_CASE;
  for (const int shift : {0, 1}) {
    const int half = splitting_order<Exec> / 2, n = 2 * half + 2 * shift;
    const auto a = Dense<T>(n, n).map([&](int i, int j, T) {
      const bool is_single = i < shift || i >= n - shift || j < shift || j >= n - shift;
      return T(is_single ? (i == j ? 1 : 0) : std::abs(i - j) == half ? 2 : 0);
    });
    for (const Kind kind : kinds) {
      const auto result = factor<Exec>(kind, a);
      ASSERT_EQ(result.pivots, reference(kind, a).pivots);
      ASSERT_TRUE(equal(result.a, reference(kind, a).a));
    }
    const auto dense =
        mirrored(random<T>(n, n).map([&](int i, int j, T x) { return a(i, j) + x / Real<T>(n); }), true);
    for (const Uplo uplo : triangles) {
      const Stored<Exec, T> x(random<T>(n, 3));
      ASSERT_EQ(
          hesv(exec, uplo, Stored<Exec, T>(dense.poisoned(uplo)).view(), Ipiv<Exec>(n).view(), x.view()), 0);
      ASSERT_TRUE(solves(dense, x.fetch(), random<T>(n, 3)));
    }
  }
}

TYPED_TEST(Ldl, SolvesWithItsOwnFactorsAndWithLapacks) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {0, 1, 2, 33, 130, splitting_order<Exec>}) {
    for (const Kind kind : kinds) {
      const int nrhs = std::array{1, 5, 0, 70, 2}[++turn % 5];
      SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << turn);
      const auto a = mirrored(random<T>(n, n), kind.is_hermitian);
      const auto b = random<T>(n, nrhs, 2);
      const Stored<Exec, T> own(a.poisoned(kind.uplo), storage_at(turn + turn / 4));
      const Stored<Exec, T> first(b, storage_at(turn / 2));
      const Ipiv<Exec> ipiv(n);
      ASSERT_EQ(kind.is_hermitian ? hesv(exec, kind.uplo, own.view(), ipiv.view(), first.view())
                                  : sysv(exec, kind.uplo, own.view(), ipiv.view(), first.view()),
                0);
      ASSERT_TRUE(solves(a, first.fetch(), b));

      const auto given = reference(kind, a);
      const Stored<Exec, T> theirs(given.a, storage_at(turn / 3));
      const Stored<Exec, T> second(b, storage_at(turn));
      const Ipiv<Exec> their_ipiv(given.pivots);
      kind.is_hermitian ? hetrs(exec, kind.uplo, theirs.view(), their_ipiv.view(), second.view())
                        : sytrs(exec, kind.uplo, theirs.view(), their_ipiv.view(), second.view());
      ASSERT_TRUE(solves(a, second.fetch(), b));
      ASSERT_TRUE(equal(theirs.fetch(), given.a));
    }
  }
}

TYPED_TEST(Ldl, SolvesWithAZeroDiagonalInEachTriangle) {
  GABBRO_CASE;
  for (const Uplo uplo : triangles) {
    const Stored<Exec, T> b(Dense<T>{{2}, {3}});
    EXPECT_EQ(sysv(exec, uplo, Stored<Exec, T>(Dense<T>{{0, 1}, {1, 0}}.poisoned(uplo)).view(),
                   Ipiv<Exec>(2).view(), b.vector()),
              0);
    EXPECT_TRUE(equal(b.fetch(), Dense<T>{{3}, {2}}));
  }
}

TYPED_TEST(Ldl, ReportsTheZeroThatLapackDoesAndLeavesTheRightHandSide) {
  GABBRO_CASE;
  const auto is_zeroed = [](int k) { return k == 29 || k == 120; };
  const auto a = mirrored(random<T>(140, 140), true).map([&](int i, int j, T x) {
    return is_zeroed(i) || is_zeroed(j) ? T(0) : x;
  });
  for (const Uplo uplo : triangles) {
    const Stored<Exec, T> b(random<T>(140, 2));
    const int info = hesv(exec, uplo, Stored<Exec, T>(a).view(), Ipiv<Exec>(140).view(), b.view());
    EXPECT_GT(info, 0);
    EXPECT_EQ(info, reference({true, uplo}, a).info);
    EXPECT_TRUE(equal(b.fetch(), random<T>(140, 2)));
  }
}

TYPED_TEST(Ldl, ReturnsAmongNans) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 140;
  for (const Kind kind : kinds) {
    EXPECT_EQ(factor<Exec>(kind, Dense<T>(n, n, poison<T>())).info, kind.uplo == Uplo::Lower ? 1 : n);
    auto a = mirrored(random<T>(n, n), kind.is_hermitian);
    a(70, 60) = a(60, 70) = poison<T>();
    for (const int pivot : factor<Exec>(kind, a).pivots) ASSERT_TRUE(pivot != 0 && std::abs(pivot) <= n);
  }
}

TYPED_TEST(Ldl, TakesMatricesNearOverflowAndUnderflowAndIgnoresAnImaginaryDiagonal) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  const auto plain = mirrored(random<T>(50, 50), true);
  const auto expected = factor<typename TypeParam::Exec>(kinds[0], plain).pivots;
  for (const int exponent : {Limits::max_exponent - 12, Limits::min_exponent + 12}) {
    const auto a = plain.map([&](int i, int j, T x) {
      return scalar<T>(std::ldexp(widen(x).real(), exponent),
                       i == j ? std::nan("") : std::ldexp(widen(x).imag(), exponent));
    });
    const auto result = factor<typename TypeParam::Exec>(kinds[0], a);
    EXPECT_EQ(result.info, 0);
    EXPECT_EQ(result.pivots, expected);
  }
}

// By Sylvester's law, G S G^H has the signs of S.
TYPED_TEST(Ldl, CountsTheSignsOfTheEigenvalues) {
  GABBRO_CASE;
  const auto counted = [&](Uplo uplo, const Dense<T>& a) {
    const Stored<Exec, T> stored(a.poisoned(uplo));
    const Ipiv<Exec> ipiv(a.rows);
    std::ignore = hetrf(exec, uplo, stored.view(), ipiv.view());
    const Inertia counts = inertia(exec, uplo, stored.view(), ipiv.view());
    return std::vector{counts.positive, counts.negative, counts.zero};
  };
  const auto g = tame<T>(300, 300);
  const auto signs = Dense<T>(300, 300).map([](int i, int j, T) {
    return T(i < 200 ? (i + j == 199 ? 1 : 0) : i != j ? 0 : i < 270 ? -1 : 1);
  });
  const auto a = product(product(g, signs), g, Op::NoTrans, Op::ConjTrans);
  for (const Uplo uplo : triangles) {
    EXPECT_EQ(counted(uplo, a), (std::vector{130, 170, 0}));
    EXPECT_EQ(counted(uplo, {{0, 0, 1}, {0, 0, 0}, {1, 0, 0}}), (std::vector{1, 1, 1}));
    EXPECT_EQ(counted(uplo, Dense<T>(0, 0)), (std::vector{0, 0, 0}));
  }
}

}  // namespace
}  // namespace gabbro::test
