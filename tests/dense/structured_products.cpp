// gemv, trsv, trmm, symm and syr2k, against products of the matrices written out in full.
#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(StructuredProducts, EveryScalar);

template <class T>
Dense<T> sum(T alpha, const Dense<T>& x, T beta, const Dense<T>& y) {
  return x.map([&](int i, int j, T element) { return alpha * element + beta * y(i, j); });
}

TYPED_TEST(StructuredProducts, Gemv) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.75, -0.5), beta = scalar<T>(-1.25, 0.25);
  int turn = 0;
  for (const auto& [m, n] :
       {std::pair(0, 3), {3, 0}, {1, 1}, {1, 300}, {300, 1}, {33, 129}, {257, 130}, {3, 40000}}) {
    for (const Op op : ops) {
      for (const Storage storage : matrix_storages) {
        SCOPED_TRACE(testing::Message() << m << " x " << n << ", turn " << ++turn);
        const auto a = op == Op::NoTrans ? random<T>(m, n) : random<T>(n, m);
        const auto x = random<T>(n, 1, 2), y = random<T>(m, 1, 3);
        const Stored<Exec, T> out(y, storage_at(turn / 3));
        gemv(exec, op, alpha, Stored<Exec, T>(a, storage).view(),
             Stored<Exec, T>(x, storage_at(turn / 5)).vector(), beta, out.vector());
        ASSERT_TRUE(agrees(out.fetch(), sum(alpha, product(a, x, op), beta, y), n));
      }
    }
  }
}

TYPED_TEST(StructuredProducts, Trsv) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : orders) {
    for (const Uplo uplo : triangles) {
      for (const Op op : ops) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
        const Diag diag = turn % 5 < 2 ? Diag::Unit : Diag::NonUnit;
        const auto a = tame<T>(n, n).poisoned(uplo, diag);
        auto expected = random<T>(n, 1);
        const Stored<Exec, T> x(expected, storage_at(turn, 1));
        lapack::trsv(uplo, op, diag, a.raw(), expected.raw());
        trsv(exec, uplo, op, diag, Stored<Exec, T>(a, storage_at(turn)).view(), x.vector());
        ASSERT_TRUE(agrees(x.fetch(), expected, n));
      }
    }
  }
}

TYPED_TEST(StructuredProducts, Trmm) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.75, -0.5);
  int turn = 0;
  for (const auto& [order, others] :
       {std::pair(0, 3), {3, 0}, {1, 1}, {17, 70}, {splitting_order<Exec>, 9}}) {
    for (int choice = 0; choice < 24; ++choice) {
      SCOPED_TRACE(testing::Message()
                   << "order " << order << ", case " << choice << ", turn " << (turn += 3));
      const Side side = choice % 2 == 0 ? Side::Left : Side::Right;
      const Diag diag = choice / 4 % 2 == 0 ? Diag::NonUnit : Diag::Unit;
      const Uplo uplo = triangles[choice / 2 % 2];
      const auto a = random<T>(order, order).poisoned(uplo, diag);
      auto expected = side == Side::Left ? random<T>(order, others) : random<T>(others, order);
      const Stored<Exec, T> b(expected, storage_at(turn + turn / 16, 1));
      lapack::trmm(side, uplo, ops[choice / 8], diag, alpha, a.raw(), expected.raw());
      trmm(exec, side, uplo, ops[choice / 8], diag, alpha,
           Stored<Exec, T>(a, storage_at(turn + turn / 16)).view(), b.view());
      ASSERT_TRUE(agrees(b.fetch(), expected, order));
    }
  }
}

TYPED_TEST(StructuredProducts, AnInfOrNanReachesOnlyWhatDependsOnIt) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.75, -0.5);
  int turn = 0;
  for (const auto& [order, others] : {std::pair(3, 2), {70, 1}, {splitting_order<Exec>, 9}}) {
    for (int choice = 0; choice < 24; ++choice) {
      SCOPED_TRACE(testing::Message()
                   << "order " << order << ", case " << choice << ", turn " << (turn += 3));
      const Side side = choice % 2 == 0 ? Side::Left : Side::Right;
      const Diag diag = choice / 4 % 2 == 0 ? Diag::NonUnit : Diag::Unit;
      const Uplo uplo = triangles[choice / 2 % 2];
      const Op op = ops[choice / 8];
      auto a = tame<T>(order, order);
      if (choice % 3 == 0) a(order - 2, 1) = a(1, order - 2) = poison<T>();
      a = a.poisoned(uplo, diag);
      auto b = side == Side::Left ? random<T>(order, others) : random<T>(others, order);
      b(b.rows / 2, b.cols / 2) = scalar<T>(HUGE_VAL), b(b.rows / 5, b.cols / 5) = poison<T>();
      const Stored<Exec, T> stored(a, storage_at(turn + turn / 16)), product(b, storage_at(turn, 1)),
          solution(b, storage_at(turn, 1));
      trmm(exec, side, uplo, op, diag, alpha, stored.view(), product.view());
      trsm(exec, side, uplo, op, diag, alpha, stored.view(), solution.view());
      auto x = b;
      lapack::trmm(side, uplo, op, diag, alpha, a.raw(), b.raw());
      lapack::trsm(side, uplo, op, diag, alpha, a.raw(), x.raw());
      ASSERT_TRUE(agrees(finite_part(product.fetch()), finite_part(b), order));
      ASSERT_TRUE(agrees(finite_part(solution.fetch()), finite_part(x), order));
    }
  }
}

TYPED_TEST(StructuredProducts, TrmmKeepsAnInfInfinite) {
  GABBRO_CASE;
  const Stored<Exec, T> b(Dense<T>{{1}, {HUGE_VAL}, {-HUGE_VAL}});
  trmm(exec, Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1,
       Stored<Exec, T>(Dense<T>(3, 3, T(2))).view(), b.view());
  EXPECT_EQ(b.fetch()(0, 0), T(2));
  EXPECT_EQ(widen(b.fetch()(1, 0)).real(), HUGE_VAL);
}

TYPED_TEST(StructuredProducts, SymmAndHemm) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.75, -0.5), beta = scalar<T>(-1.25, 0.25);
  int turn = 0;
  for (const auto& [order, others] : {std::pair(0, 3), {3, 0}, {1, 1}, {17, 70}, {400, 9}}) {
    for (int choice = 0; choice < 8; ++choice) {
      SCOPED_TRACE(testing::Message()
                   << "order " << order << ", case " << choice << ", turn " << (turn += 3));
      const bool is_left = choice % 2 == 0, is_hermitian = choice >= 4;
      const Uplo uplo = triangles[choice / 2 % 2];
      const auto a = random<T>(order, order), full = mirrored(a, is_hermitian, uplo);
      const auto b = is_left ? random<T>(order, others, 2) : random<T>(others, order, 2),
                 c = random<T>(b.rows, b.cols, 3);
      const Stored<Exec, T> x(a.poisoned(uplo), storage_at(turn + turn / 8)), y(b, storage_at(turn, 1)),
          z(c, storage_at(turn / 2));
      const Side side = is_left ? Side::Left : Side::Right;
      is_hermitian ? hemm(exec, side, uplo, alpha, x.view(), y.view(), beta, z.view())
                   : symm(exec, side, uplo, alpha, x.view(), y.view(), beta, z.view());
      ASSERT_TRUE(
          agrees(z.fetch(), sum(alpha, is_left ? product(full, b) : product(b, full), beta, c), order));
    }
  }
}

TYPED_TEST(StructuredProducts, Syr2kAndHer2k) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.75, -0.5);
  int turn = 0;
  for (const auto& [n, k] : {std::pair(0, 3), {3, 0}, {1, 1}, {17, 70}, {210, 9}}) {
    for (int choice = 0; choice < 8; ++choice) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", case " << choice << ", turn " << (turn += 3));
      const bool is_turned = choice % 2 == 1, is_hermitian = choice >= 4;
      const Uplo uplo = triangles[choice / 2 % 2];
      const Op mirror = is_hermitian ? Op::ConjTrans : Op::Trans, op = is_turned ? mirror : Op::NoTrans;
      const auto a = is_turned ? random<T>(k, n) : random<T>(n, k), b = random<T>(a.rows, a.cols, 2),
                 c = random<T>(n, n, 3);
      const Stored<Exec, T> x(a, storage_at(turn + turn / 8)), y(b, storage_at(turn, 1)),
          z(c.poisoned(uplo), storage_at(turn / 2));
      is_hermitian ? her2k(exec, uplo, op, alpha, x.view(), y.view(), 2, z.view())
                   : syr2k(exec, uplo, op, alpha, x.view(), y.view(), 2, z.view());
      const Op second = is_turned ? Op::NoTrans : mirror;
      const auto update = sum(alpha, product(a, b, op, second), detail::conjugate_if(is_hermitian, alpha),
                              product(b, a, op, second));
      ASSERT_TRUE(
          agrees(z.fetch(), sum(T(1), update, T(2), mirrored(c, is_hermitian, uplo)).poisoned(uplo), 2 * k));
    }
  }
}

TYPED_TEST(StructuredProducts, AZeroFactorReadsNothing) {
  GABBRO_CASE;
  const Dense<T> nans(3, 3, poison<T>()), ones(3, 3, T(1));
  const Stored<Exec, T> bad(nans), one(identity<T>(3));
  const auto after = [&](const Dense<T>& start, const auto& call) {
    const Stored<Exec, T> c(start);
    call(c);
    return c.fetch();
  };
  EXPECT_TRUE(
      equal(after(nans, [&](auto& c) { gemv(exec, Op::Trans, 1, one.view(), one.vector(), 0, c.vector()); })
                .leading(3, 1),
            Dense<T>{{1}, {0}, {0}}));
  EXPECT_TRUE(
      equal(after(ones, [&](auto& c) { gemv(exec, Op::Trans, 0, bad.view(), bad.vector(), 1, c.vector()); }),
            ones));
  EXPECT_TRUE(equal(
      after(nans,
            [&](auto& c) { hemm(exec, Side::Left, Uplo::Upper, 1, one.view(), one.view(), 0, c.view()); }),
      identity<T>(3)));
  EXPECT_TRUE(equal(
      after(ones,
            [&](auto& c) { symm(exec, Side::Left, Uplo::Upper, 0, bad.view(), bad.view(), 3, c.view()); }),
      Dense<T>(3, 3, T(3))));
  EXPECT_TRUE(equal(
      after(nans,
            [&](auto& c) { her2k(exec, Uplo::Lower, Op::NoTrans, 0, bad.view(), bad.view(), 0, c.view()); }),
      Dense<T>(3, 3).poisoned(Uplo::Lower)));
  EXPECT_TRUE(equal(after(nans,
                          [&](auto& c) {
                            trmm(exec, Side::Right, Uplo::Lower, Op::Trans, Diag::Unit, 0, bad.view(),
                                 c.view());
                          }),
                    Dense<T>(3, 3)));
  EXPECT_TRUE(equal(after(nans, [&](auto& c) { geadd(exec, 1, one.view(), 0, c.view()); }), identity<T>(3)));
  EXPECT_TRUE(
      equal(after(ones, [&](auto& c) { geadd(exec, 0, bad.view(), 3, c.view()); }), Dense<T>(3, 3, T(3))));
}

}  // namespace
}  // namespace gabbro::test
