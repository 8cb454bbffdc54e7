// The triangular solve.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Trsm, EveryScalar);

struct Variant {
  Side side;
  Uplo uplo;
  Op op;
  Diag diag;

  static constexpr int count = 24;
  explicit Variant(int number)
      : side(number % 2 == 0 ? Side::Left : Side::Right),
        uplo(triangles[number / 2 % 2]),
        op(ops[number / 4 % 3]),
        diag(number / 12 % 2 == 0 ? Diag::NonUnit : Diag::Unit) {}

  template <class T>
  Dense<T> right_hand_side(int order, int nrhs) const {
    return side == Side::Left ? random<T>(order, nrhs, 2) : random<T>(nrhs, order, 2);
  }

  template <class Exec, class T>
  Dense<T> solve(T alpha, const Dense<T>& a, const Dense<T>& b, int turn = 0) const {
    const Stored<Exec, T> stored_a(a.poisoned(uplo, diag), storage_at(turn, 0));
    const Stored<Exec, T> stored_b(b, storage_at(turn, 1));
    trsm(Exec(), side, uplo, op, diag, alpha, stored_a.view(), stored_b.view());
    EXPECT_TRUE(equal(stored_a.fetch(), a.poisoned(uplo, diag)));
    return stored_b.fetch();
  }

  template <class T>
  Dense<T> reference(T alpha, const Dense<T>& a, Dense<T> b) const {
    lapack::trsm(side, uplo, op, diag, alpha, a.raw(), b.raw());
    return b;
  }
};

template <class Exec, class T>
void expect_solve(int number, int order, int nrhs, int turn) {
  SCOPED_TRACE(testing::Message() << "variant " << number << ", order " << order << ", nrhs " << nrhs
                                  << ", turn " << turn);
  const Variant variant(number);
  const T alpha = turn % 3 == 0 ? T(1) : scalar<T>(0.75, -0.5);
  const auto a = tame<T>(order, order);
  const auto b = variant.right_hand_side<T>(order, nrhs);
  ASSERT_TRUE(agrees(variant.solve<Exec>(alpha, a, b, turn), variant.reference(alpha, a, b), order));
}

TYPED_TEST(Trsm, MatchesTheReferenceInEveryCaseAndLayout) {
  for (int number = 0; number < Variant::count; ++number) {
    for (int turn = 0; turn < 16; ++turn)
      expect_solve<typename TypeParam::Exec, typename TypeParam::T>(number, 70, 10, turn);
  }
}

TYPED_TEST(Trsm, MatchesTheReferenceAroundEachTileBoundary) {
  const std::array counts{1, 0, 64, 3, 129, 200, 17};
  int turn = 0;
  for (const int order : orders) {
    for (int repeat = 0; repeat < 7; ++repeat, ++turn) {
      expect_solve<typename TypeParam::Exec, typename TypeParam::T>(turn % Variant::count, order,
                                                                    counts[repeat], turn + turn / 24);
    }
  }
}

// A GPU has other tiles for these than for a narrow B.
TYPED_TEST(Trsm, MatchesTheReferenceWithManyRightHandSides) {
  using T = typename TypeParam::T;
  const int elements = is_complex<T> ? 1 << 18 : 1 << 20;
  int turn = 0;
  for (const int order : {2, 17, 127, 128, 129, 260}) {
    expect_solve<typename TypeParam::Exec, T>(turn % Variant::count, order, elements / order + 1, turn);
    turn += 7;
  }
}

TYPED_TEST(Trsm, ZeroAlphaReadsNeitherMatrix) {
  using T = typename TypeParam::T;
  const Dense<T> unread(70, 70, poison<T>());
  for (int number = 0; number < Variant::count; ++number) {
    EXPECT_TRUE(equal(Variant(number).solve<typename TypeParam::Exec>(T(0), unread, unread, number),
                      Dense<T>(70, 70)));
  }
}

TYPED_TEST(Trsm, InvertsAKnownTriangle) {
  using T = typename TypeParam::T;
  const Dense<T> a{{1, 0.4, 0.2}, {0, 1, 0.3}, {0, 0, 1}};
  const Dense<T> inverse{{1, -0.4, -0.08}, {0, 1, -0.3}, {0, 0, 1}};
  for (int turn = 0; turn < 16; ++turn) {
    EXPECT_TRUE(agrees(Variant(2).solve<typename TypeParam::Exec>(T(1), a, identity<T>(3), turn), inverse));
  }
}

TYPED_TEST(Trsm, TakesAVectorOnEitherSide) {
  GABBRO_CASE;
  const Stored<Exec, T> a(Dense<T>{{2, 0}, {1, 4}});
  const Stored<Exec, T> column(Dense<T>{{2}, {9}}, Storage::Scattered);
  const Stored<Exec, T> row(Dense<T>{{4}, {8}});
  trsm(exec, Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1, a.view(), column.vector());
  trsm(exec, Side::Right, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1, a.view(), row.vector());
  EXPECT_TRUE(equal(column.fetch(), Dense<T>{{1}, {2}}));
  EXPECT_TRUE(equal(row.fetch(), Dense<T>{{1}, {2}}));
}

// Multiplying by inverses of diagonal blocks, as some libraries do, fails this by many digits.
TYPED_TEST(Trsm, HasASmallResidualWhenIllConditioned) {
  using T = typename TypeParam::T;
  const int n = 80;
  const auto a = random<T>(n, n).map([](int i, int j, T x) { return i == j ? scalar<T>(0.8) : x; });
  for (const int number : {0, 2, 4, 10}) {
    const Variant variant(number);
    const auto t = a.triangle(variant.uplo, T(0));
    const auto b = product(t, random<T>(n, 20, 2), variant.op);
    const auto x = variant.solve<typename TypeParam::Exec>(T(1), a, b);
    EXPECT_TRUE(near(product(t, x, variant.op), b, 30 * eps<T> * std::sqrt(n) * t.largest() * x.largest()));
  }
}

TYPED_TEST(Trsm, DividesByNumbersWhoseReciprocalsAreOutOfRange) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  for (const double size : {Limits::min() / 64.0, Limits::min() * 1.0, Limits::max() / 8.0}) {
    const T d = scalar<T>(size, size / 2);
    const auto a = identity<T>(20).map([&](int, int, T x) { return x == T(0) ? x : d; });
    const auto x = Variant(0).solve<typename TypeParam::Exec>(T(1), a, Dense<T>(20, 3, d * Real<T>(3)));
    EXPECT_TRUE(agrees(x, Dense<T>(20, 3, T(3)))) << size;
  }
}

TYPED_TEST(Trsm, KeepsANanWithinItsRightHandSide) {
  using T = typename TypeParam::T;
  const int n = 200;
  const auto a = tame<T>(n, n);
  auto b = random<T>(n, 5);
  const auto expected = Variant(0).reference(T(1), a, b);
  b(70, 4) = poison<T>();
  const auto x = Variant(0).solve<typename TypeParam::Exec>(T(1), a, b);
  EXPECT_TRUE(agrees(x.leading(n, 4), expected.leading(n, 4), n));
  EXPECT_TRUE(agrees(x.leading(70, 5), expected.leading(70, 5), n));
  EXPECT_TRUE(std::isnan(magnitude(x(n - 1, 4))));
}

}  // namespace
}  // namespace gabbro::test
