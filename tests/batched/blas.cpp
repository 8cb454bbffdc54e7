// batched::gemm, herk and trsm.
#include "support/batches.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedBlas, EveryScalar);

/// The matrix A for which op(A) is m x n.
template <class T>
Dense<T> random_for(Op op, int m, int n, int seed) {
  return op == Op::NoTrans ? random<T>(m, n, seed) : random<T>(n, m, seed);
}

TYPED_TEST(BatchedBlas, GemmMatchesTheReference) {
  GABBRO_CASE;
  for_each_plan(9, [&](const Plan& plan) {
    const Op op_a = ops[plan.turn % 3], op_b = ops[plan.turn / 3 % 3];
    const T alpha = scalar<T>(0.75, -0.5), beta = plan.turn % 4 == 0 ? T(0) : scalar<T>(-1.25, 0.5);
    const auto cols = [&](int m) { return plan.turn % 5 == 0 ? (m + 2) / 3 : m; };
    const auto depth = [&](int m) { return plan.turn % 7 == 0 ? m / 2 : m; };
    const auto a = plan.make([&](int m, int seed) { return random_for<T>(op_a, m, depth(m), seed); });
    const auto b =
        plan.make([&](int m, int seed) { return random_for<T>(op_b, depth(m), cols(m), seed + 400); });
    auto c = plan.make([&](int m, int seed) {
      return beta == T(0) ? Dense<T>(m, cols(m), poison<T>()) : random<T>(m, cols(m), seed + 800);
    });
    const Held<Exec, T> held_a(plan, a, 1), held_b(plan, b, 2), held_c(plan, c);
    const Infos<Exec> infos(plan.count());
    batched::gemm(exec, op_a, op_b, alpha, held_a.form(), held_b.form(), beta, held_c.form(), infos.all());
    const auto result = held_c.fetch();
    ASSERT_EQ(infos.fetch(), std::vector<int>(plan.count(), 0));
    for (int e = 0; e < plan.count(); ++e) {
      lapack::gemm(op_a, op_b, alpha, a[e].raw(), b[e].raw(), beta, c[e].raw());
      ASSERT_TRUE(near(result[e], c[e], 30 * eps<T> * (plan.orders[e] + 2))) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedBlas, HerkMatchesTheReferenceAndKeepsToItsTriangle) {
  GABBRO_CASE;
  for_each_plan(5, [&](const Plan& plan) {
    const Uplo uplo = triangles[plan.turn % 2];
    const Op op = plan.turn % 4 < 2 ? Op::NoTrans : Op::ConjTrans;
    const Real<T> alpha = 0.75, beta = plan.turn % 5 == 0 ? 0 : -1.25;
    const auto a = plan.make(
        [&](int n, int seed) { return random_for<T>(op, n, plan.turn % 3 == 0 ? n / 2 : n, seed); });
    auto c = plan.make([&](int n, int seed) {
      return random<T>(n, n, seed + 400).poisoned(uplo).map([&](int i, int j, T x) {
        return beta == 0 ? poison<T>() : i == j ? scalar<T>(widen(x).real(), std::nan("")) : x;
      });
    });
    const Held<Exec, T> held_a(plan, a, 1), held_c(plan, c);
    const Infos<Exec> infos(plan.count());
    batched::herk(exec, uplo, op, alpha, held_a.form(), beta, held_c.form(), infos.all());
    const auto result = held_c.fetch();
    for (int e = 0; e < plan.count(); ++e) {
      lapack::herk(uplo, op, alpha, a[e].raw(), beta, c[e].raw());
      ASSERT_TRUE(near(result[e], c[e], 30 * eps<T> * (plan.orders[e] + 2))) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedBlas, TrsmMatchesTheReference) {
  GABBRO_CASE;
  for_each_plan(11, [&](const Plan& plan) {
    const int choice = plan.turn % 25;  // Its 24 cases, out of step with the forms.
    const Side side = choice % 2 == 0 ? Side::Left : Side::Right;
    const Uplo uplo = triangles[choice / 2 % 2];
    const Diag diag = choice / 4 % 2 == 0 ? Diag::NonUnit : Diag::Unit;
    const Op op = ops[choice / 8 % 3];
    const T alpha = plan.turn % 3 == 0 ? T(1) : scalar<T>(0.75, -0.5);
    const auto a = plan.make([&](int n, int seed) { return tame<T>(n, n, seed).poisoned(uplo, diag); });
    auto b = plan.make([&](int n, int seed) {
      return random_for<T>(side == Side::Left ? Op::NoTrans : Op::Trans, n, plan.right_hand_sides(),
                           seed + 400);
    });
    const Held<Exec, T> held_a(plan, a, 1), held_b(plan, b);
    const Infos<Exec> infos(plan.count());
    batched::trsm(exec, side, uplo, op, diag, alpha, held_a.form(), held_b.form(), infos.all());
    const auto x = held_b.fetch();
    for (int e = 0; e < plan.count(); ++e) {
      lapack::trsm(side, uplo, op, diag, alpha, a[e].raw(), b[e].raw());
      ASSERT_TRUE(agrees(x[e], b[e], plan.orders[e])) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedBlas, AnInterleavedOutputTakesInputsThatAllShare) {
  GABBRO_CASE;
  const int count = 19;
  for (const int n : {32, 52}) {
    const auto matrix = tame<T>(n, n);
    const Stored<Exec, T> one(matrix),
        c(Matrices<T>(count, Dense<T>(n, n, poison<T>())), Storage::Interleaved);
    const auto all = batched::strided<const T>(one.view().data(), n, n, n, 0, count);
    auto expected = product(matrix, matrix, Op::NoTrans, Op::Trans);
    batched::gemm(exec, Op::NoTrans, Op::Trans, 1, all, all, 0, c.views());
    batched::trsm(exec, Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1, all, c.views());
    lapack::trsm(Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, T(1), matrix.raw(), expected.raw());
    for (const auto& x : c.fetch_all()) ASSERT_TRUE(agrees(x, expected, n));
  }
}

TYPED_TEST(BatchedBlas, ZeroMultipliersReadNothingAndEmptySumsStillScale) {
  GABBRO_CASE;
  const Op n = Op::NoTrans;
  for (const int order : {3, 30, 70}) {
    const Stored<Exec, T> nans(Matrices<T>(3, Dense<T>(order, order, poison<T>())), Storage::ColumnMajor);
    const Stored<Exec, T> none(Matrices<T>(3, Dense<T>(order, 0)), Storage::ColumnMajor);
    const Stored<Exec, T> c(Matrices<T>(3, Dense<T>(order, order, T(1))), Storage::Interleaved);
    batched::gemm(exec, n, Op::Trans, poison<T>(), none.views(), none.views(), 3, c.views());
    EXPECT_TRUE(equal(c.fetch_all()[2], Dense<T>(order, order, T(3))));
    batched::gemm(exec, n, n, 0, nans.views(), nans.views(), 2, c.views());
    EXPECT_TRUE(equal(c.fetch_all()[2], Dense<T>(order, order, T(6))));
    const Stored<Exec, T> b(nans.fetch_all(), Storage::RowMajor);
    batched::trsm(exec, Side::Left, Uplo::Lower, n, Diag::NonUnit, 0, nans.views(), b.views());
    EXPECT_TRUE(equal(b.fetch_all()[2], Dense<T>(order, order)));
  }
}

TYPED_TEST(BatchedBlas, TrsmDividesByDiagonalsWhoseReciprocalsAreOutOfRange) {
  GABBRO_CASE;
  using Limits = std::numeric_limits<Real<T>>;
  for (const int n : {2, 30, 70}) {
    for (const double size : {Limits::min() / 64.0, Limits::max() / 8.0}) {
      const auto diagonal =
          identity<T>(n).map([&](int i, int j, T x) { return i == j ? scalar<T>(size) : x; });
      for (const Storage storage : {Storage::ColumnMajor, Storage::Interleaved}) {
        const Stored<Exec, T> a(Matrices<T>(2, diagonal), storage);
        for (const int nrhs : {1, n}) {
          const Stored<Exec, T> b(Matrices<T>(2, Dense<T>(n, nrhs, scalar<T>(size / 2))), storage);
          batched::trsm(exec, Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, a.views(), b.views());
          EXPECT_TRUE(agrees(b.fetch_all()[1], Dense<T>(n, nrhs, scalar<T>(0.5))));
        }
      }
    }
  }
}

}  // namespace
}  // namespace gabbro::test
