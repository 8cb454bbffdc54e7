// gemm, herk and syrk.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Gemm, EveryScalar);
GABBRO_SUITE(RankUpdate, EveryScalar);

template <class T>
Dense<T> operand(Op op, int rows, int cols, unsigned seed) {
  return op == Op::NoTrans ? random<T>(rows, cols, seed) : random<T>(cols, rows, seed);
}

TYPED_TEST(Gemm, MatchesTheReferenceInEveryOpAndLayout) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.75, -0.5);
  const T beta = scalar<T>(-1.25, 0.25);
  const std::array<std::array<int, 3>, 9> sizes{{{1, 1, 1},
                                                 {0, 3, 2},
                                                 {3, 0, 2},
                                                 {5, 7, 3},
                                                 {64, 64, 16},
                                                 {130, 66, 25},
                                                 {31, 197, 100},
                                                 {200, 1, 77},
                                                 {2, 3, 700}}};
  int turn = 0;
  for (const auto& size : sizes) {
    for (int repeat = 0; repeat < 4 * 9; ++repeat, turn += 5) {
      SCOPED_TRACE(testing::Message()
                   << size[0] << " x " << size[1] << " x " << size[2] << ", turn " << turn);
      const Op op_a = ops[repeat % 3];
      const Op op_b = ops[repeat / 3 % 3];
      const auto a = operand<T>(op_a, size[0], size[2], 1);
      const auto b = operand<T>(op_b, size[2], size[1], 2);
      auto c = random<T>(size[0], size[1], 3);
      const Stored<Exec, T> stored_a(a, storage_at(turn, 0));
      const Stored<Exec, T> stored_b(b, storage_at(turn, 1));
      const Stored<Exec, T> stored_c(c, storage_at(turn, 2));
      gemm(exec, op_a, op_b, alpha, stored_a.view(), stored_b.view(), beta, stored_c.view());
      lapack::gemm(op_a, op_b, alpha, a.raw(), b.raw(), beta, c.raw());
      ASSERT_TRUE(agrees(stored_c.fetch(), c, size[2]));
    }
  }
}

TYPED_TEST(Gemm, CoversManyBandsOfTiles) {
  GABBRO_CASE;
  const auto a = random<T>(1300, 5);
  const auto b = random<T>(5, 210);
  const Stored<Exec, T> c(Dense<T>(1300, 210, poison<T>()), Storage::OddColumns);
  gemm(exec, Op::NoTrans, Op::NoTrans, 1, Stored<Exec, T>(a, Storage::Scattered).view(),
       Stored<Exec, T>(b).view(), 0, c.view());
  EXPECT_TRUE(agrees(c.fetch(), product(a, b)));
}

TYPED_TEST(Gemm, ZeroBetaDoesNotReadTheOutput) {
  GABBRO_CASE;
  for (const int n : {2, 100}) {
    const Stored<Exec, T> one(identity<T>(n));
    const Stored<Exec, T> c(Dense<T>(n, n, poison<T>()));
    gemm(exec, Op::NoTrans, Op::NoTrans, 1, one.view(), one.view(), 0, c.view());
    EXPECT_TRUE(equal(c.fetch(), identity<T>(n)));
  }
}

TYPED_TEST(Gemm, WithoutAProductStillAppliesBeta) {
  GABBRO_CASE;
  const int n = 100;
  const Stored<Exec, T> c(Dense<T>(n, n, T(1)));
  const Stored<Exec, T> empty(Dense<T>(n, 0));
  gemm(exec, Op::NoTrans, Op::Trans, poison<T>(), empty.view(), empty.view(), 3, c.view());
  EXPECT_TRUE(equal(c.fetch(), Dense<T>(n, n, T(3))));

  const Stored<Exec, T> unread(Dense<T>(n, n, poison<T>()));
  gemm(exec, Op::NoTrans, Op::NoTrans, 0, unread.view(), unread.view(), 2, c.view());
  EXPECT_TRUE(equal(c.fetch(), Dense<T>(n, n, T(6))));
}

/// Runs herk or syrk, and the reference's.
template <class Exec, class T>
void expect_update(bool is_hermitian, Uplo uplo, bool is_turned, int n, int k, double alpha, double beta,
                   int turn) {
  SCOPED_TRACE(testing::Message() << (is_hermitian ? "herk " : "syrk ") << n << " x " << k << ", turn "
                                  << turn);
  const Op op = !is_turned ? Op::NoTrans : is_hermitian ? Op::ConjTrans : Op::Trans;
  const auto a = alpha == 0 ? operand<T>(op, n, k, 1).map([](int, int, T) { return poison<T>(); })
                            : operand<T>(op, n, k, 1);
  auto c = beta == 0 ? Dense<T>(n, n, poison<T>()) : random<T>(n, n, 2).poisoned(uplo);
  const Stored<Exec, T> stored_a(a, storage_at(turn, 0));
  const Stored<Exec, T> stored_c(c, storage_at(turn, 1));
  if (is_hermitian) {
    herk(Exec(), uplo, op, Real<T>(alpha), stored_a.view(), Real<T>(beta), stored_c.view());
    lapack::herk(uplo, op, Real<T>(alpha), a.raw(), Real<T>(beta), c.raw());
  } else {
    syrk(Exec(), uplo, op, scalar<T>(alpha, -alpha), stored_a.view(), scalar<T>(beta, beta), stored_c.view());
    lapack::syrk(uplo, op, scalar<T>(alpha, -alpha), a.raw(), scalar<T>(beta, beta), c.raw());
  }
  const auto result = stored_c.fetch();
  ASSERT_TRUE(agrees(result, c, k));
  for (int i = 0; is_hermitian && i < n; ++i) ASSERT_EQ(widen(result(i, i)).imag(), widen(c(i, i)).imag());
}

TYPED_TEST(RankUpdate, MatchesTheReference) {
  int turn = 0;
  for (const int n : orders) {
    for (int variant = 0; variant < 8; ++variant, turn += 3) {
      expect_update<typename TypeParam::Exec, typename TypeParam::T>(
          variant % 2 == 0, triangles[variant / 2 % 2], variant >= 4, n, 1 + turn % 37, 0.75, -1.25,
          turn + turn / 16);
    }
  }
}

TYPED_TEST(RankUpdate, ReadsOnlyWhatAlphaAndBetaNeed) {
  const auto expect = expect_update<typename TypeParam::Exec, typename TypeParam::T>;
  for (int variant = 0; variant < 4; ++variant) {
    const bool is_hermitian = variant % 2 == 0;
    const Uplo uplo = triangles[variant / 2];
    expect(is_hermitian, uplo, false, 70, 9, 1, 0, variant);
    expect(is_hermitian, uplo, false, 70, 9, 0, 2, variant);
    expect(is_hermitian, uplo, false, 70, 9, 0, 1, variant);
    expect(is_hermitian, uplo, false, 70, 9, 0, 0, variant);
    expect(is_hermitian, uplo, false, 70, 0, 1, 3, variant);
  }
}

TYPED_TEST(RankUpdate, SplitsALargeTriangle) {
  expect_update<typename TypeParam::Exec, typename TypeParam::T>(true, Uplo::Upper, false, 4200, 2, 1, 2, 0);
}

}  // namespace
}  // namespace gabbro::test
