// batched::getrf, and the solves and inverses that come from either LU.
#include "support/batches.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedPivoted, EveryScalar);

template <class Exec, class T>
void expect_factored(const Matrices<T>& a, int form, bool varies = false) {
  const auto count = static_cast<int>(a.size());
  const Held<Exec, T> held(a, form, varies);
  const Pivots<Exec> pivots(
      count, static_cast<int>(std::min(held.form().batch.first.rows, held.form().batch.first.cols)));
  const Infos<Exec> infos(count);
  batched::getrf(Exec(), held.form(), pivots.all(), infos.all());
  ASSERT_EQ(infos.fetch(), std::vector<int>(count, 0));
  const auto factors = held.fetch();
  const auto rows = pivots.fetch();
  for (int e = 0; e < count; ++e)
    ASSERT_TRUE(is_pivoted_lu(a[e], factors[e], rows[e]))
        << "matrix " << e << ", " << a[e].rows << " x " << a[e].cols;
}

TYPED_TEST(BatchedPivoted, GetrfTakesEveryShape) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const std::array extents{0, 1, 3, 8, 20, 32, 45, 60, 70, 90, 130};
  int turn = 0;
  for (const int m : extents) {
    for (const int n : extents)
      expect_factored<Exec, T>({random<T>(m, n, 1), random<T>(m, n, 2), random<T>(m, n, 3)}, turn++ % 6);
  }
  for (const int m : {512, 513, 1024, 1025})
    expect_factored<Exec, T>({random<T>(m, 40, 1), random<T>(m, 40, 2)}, turn++ % 6);
  expect_factored<Exec, T>({random<T>(40, 700)}, 0);
  for (const int bound : {20, 45, 70, 130}) {
    Matrices<T> mixed;
    for (const int m : extents) {
      for (const int n : extents) {
        if (m <= bound && n <= bound) mixed.push_back(random<T>(m, n, m + n));
      }
    }
    expect_factored<Exec, T>(mixed, turn++ % 6, true);
  }
}

// Where the entries of each row that are not 0 are a run of ones or minus ones, elimination makes only 0, 1
// and -1. So it is exact, and nearly every search is a tie. The other matrix has one entry just above the
// rest.
TYPED_TEST(BatchedPivoted, TakesLapacksPivotsWhereSizesTieOrNearly) {
  GABBRO_CASE;
  for (int n = 3; n < 110; n += n < 33 ? 1 : 7) {
    SCOPED_TRACE(n);
    auto runs = Dense<T>(n, n).map([&](int i, int j, T) {
      const int first = (i * 37 + 11) % n - i % 5;
      return T(j < first || j > first + 2 + i * 5 % 9 ? 0 : i % 3 == 0 ? -1 : 1);
    });
    auto close = random<T>(n, n).map([](int, int j, T x) { return j == 0 ? T(1) : x; });
    close(n / 2, 0) = scalar<T>(1 + 0x1p-20);
    const Held<Exec, T> held({runs, close}, n % 6, false);
    const Pivots<Exec> pivots(2, n);
    const Infos<Exec> infos(2);
    batched::getrf(exec, held.form(), pivots.all(), infos.all());
    std::vector<int> rows(n);
    EXPECT_EQ(infos.fetch(), (std::vector<int>{lapack::getrf(runs.raw(), rows.data()), 0}));
    EXPECT_EQ(pivots.fetch()[0], rows);
    EXPECT_TRUE(equal(held.fetch()[0], runs));
    EXPECT_EQ(pivots.fetch()[1][0], n / 2 + 1);
    EXPECT_TRUE(is_pivoted_lu(close, held.fetch()[1], pivots.fetch()[1]));
  }
}

// The matrices of 32 threads take their steps together, and a tie in one sends all to the exact search.
TYPED_TEST(BatchedPivoted, SolvesEverySmallOrderToTheSameBitsBesideTies) {
  GABBRO_CASE;
  for (int n = 1; n <= 33; ++n) {
    SCOPED_TRACE(n);
    const auto a = random<T>(n, n), b = random<T>(n, 1, 2);
    const auto solution_beside = [&](const Dense<T>& other) {
      const Held<Exec, T> held_a({other, a, other}, 0, false), held_b({b, b, b}, 0, false);
      batched::gesv(exec, held_a.form(), Pivots<Exec>(3, n).all(), held_b.form(), Infos<Exec>(3).all());
      return held_b.fetch()[1];
    };
    const auto x = solution_beside(random<T>(n, n, 3));
    ASSERT_TRUE(is_solution(a, x, b));
    ASSERT_TRUE(equal(solution_beside(Dense<T>(n, n, T(1))), x));
  }
}

TYPED_TEST(BatchedPivoted, GesvFactorsAndSolves) {
  GABBRO_CASE;
  for_each_plan(7, [&](const Plan& plan) {
    const auto a = plan.make([&](int n, int seed) { return random<T>(n, n, seed); });
    const auto b =
        plan.make([&](int n, int seed) { return random<T>(n, plan.right_hand_sides(), seed + 400); });
    const Held<Exec, T> held_a(plan, a), held_b(plan, b, 1);
    const Pivots<Exec> pivots(plan.count(), plan.largest());
    const Infos<Exec> infos(plan.count());
    batched::gesv(exec, held_a.form(), pivots.all(), held_b.form(), infos.all());
    ASSERT_EQ(infos.fetch(), std::vector<int>(plan.count(), 0));
    const auto factors = held_a.fetch(), x = held_b.fetch();
    const auto rows = pivots.fetch();
    for (int e = 0; e < plan.count(); ++e) {
      ASSERT_TRUE(is_pivoted_lu(a[e], factors[e], rows[e])) << "matrix " << e;
      ASSERT_TRUE(is_solution(a[e], x[e], b[e])) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedPivoted, GetrsAndGetriUseLapacksFactors) {
  GABBRO_CASE;
  for_each_plan(5, [&](const Plan& plan) {
    const Op op = ops[plan.turn / 2 % 3];
    const auto a = plan.make([&](int n, int seed) { return random<T>(n, n, seed); });
    const auto b =
        plan.make([&](int n, int seed) { return random<T>(n, plan.right_hand_sides(), seed + 400); });
    auto factors = a;
    auto rows = plan.make([](int n, int /*seed*/) { return std::vector<int>(n); });
    for (int e = 0; e < plan.count(); ++e) lapack::getrf(factors[e].raw(), rows[e].data());
    const Held<Exec, T> held_a(plan, factors), held_b(plan, b, 1);
    const Pivots<Exec> pivots(rows, plan.largest());
    const Infos<Exec> infos(plan.count()), inverse_infos(plan.count());
    batched::getrs(exec, op, held_a.form(), pivots.all(), held_b.form(), infos.all());
    batched::getri(exec, held_a.form(), pivots.all(), inverse_infos.all());
    ASSERT_EQ(inverse_infos.fetch(), std::vector<int>(plan.count(), 0));
    const auto inverses = held_a.fetch(), x = held_b.fetch();
    for (int e = 0; e < plan.count(); ++e) {
      ASSERT_TRUE(is_solution(a[e], x[e], b[e], op)) << "matrix " << e;
      ASSERT_TRUE(is_solution(inverses[e], a[e], identity<T>(plan.orders[e]))) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedPivoted, SolvesWithoutPivotingWhereNoneIsNeeded) {
  GABBRO_CASE;
  for_each_plan(4, [&](const Plan& plan) {
    const Op op = ops[plan.turn % 3];
    const auto a = plan.make([&](int n, int seed) { return tame<T>(n, n, seed); });
    const auto b =
        plan.make([&](int n, int seed) { return random<T>(n, plan.right_hand_sides(), seed + 400); });
    const Held<Exec, T> held_a(plan, a), first(plan, b, 1), second(plan, b, 2);
    const Infos<Exec> infos(plan.count());
    batched::gesv_nopiv(exec, held_a.form(), first.form(), infos.all());
    ASSERT_EQ(infos.fetch(), std::vector<int>(plan.count(), 0));
    batched::getrs_nopiv(exec, op, held_a.form(), second.form(), infos.all());
    const auto x = first.fetch(), y = second.fetch();
    for (int e = 0; e < plan.count(); ++e) {
      ASSERT_TRUE(is_solution(a[e], x[e], b[e])) << "matrix " << e;
      ASSERT_TRUE(is_solution(a[e], y[e], b[e], op)) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedPivoted, SingularAndNanMatricesAreReportedAndDisturbNoOther) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {3, 8, 20, 32, 40, 70, 130}) {
    for (const bool varies : {false, true}) {
      SCOPED_TRACE(n);
      const Plan plan{std::vector<int>(4, n), turn++, varies};
      const auto good = random<T>(n, n), b = random<T>(n, plan.right_hand_sides(), 2);
      const int nans = varies ? n - 1 : n;
      const Held<Exec, T> held_a(plan, {good, Dense<T>(n, n, T(1)), Dense<T>(nans, nans, poison<T>()), good});
      const Held<Exec, T> held_b(plan, {b, b, b.leading(nans, b.cols), b});
      const Pivots<Exec> pivots(4, n);
      const Infos<Exec> infos(4);
      batched::gesv(exec, held_a.form(), pivots.all(), held_b.form(), infos.all());
      EXPECT_EQ(infos.fetch(), (std::vector<int>{0, 2, 0, 0}));
      const auto singular = Dense<T>(n, n).map([](int i, int j, T) { return T(i == 0 || j == 0 ? 1 : 0); });
      EXPECT_TRUE(equal(held_a.fetch()[1], singular));
      const auto rows = pivots.fetch();
      for (int k = 0; k < n; ++k) EXPECT_EQ(rows[1].at(k), k + 1);
      for (int k = 0; k < nans; ++k) EXPECT_TRUE(rows[2].at(k) > k && rows[2].at(k) <= nans);
      const auto x = held_b.fetch();
      EXPECT_TRUE(is_solution(good, x[0], b) && is_solution(good, x[3], b));
      EXPECT_TRUE(equal(x[1], b));

      batched::getri(exec, held_a.form(), pivots.all(), infos.all());
      EXPECT_EQ(infos.fetch(), (std::vector<int>{0, 2, 0, 0}));
      EXPECT_TRUE(equal(held_a.fetch()[1], singular));
      EXPECT_TRUE(is_solution(held_a.fetch()[3], good, identity<T>(n)));
    }
  }
}

TYPED_TEST(BatchedPivoted, AnInfOrNanReachesOnlyTheRowsOfAnInverseThatDependOnIt) {
  GABBRO_CASE;
  for (const int n : {3, 14, 30, 70}) {
    for (const T bad : {poison<T>(), scalar<T>(HUGE_VAL)}) {
      const Stored<Exec, T> clean(random<T>(n, n));
      const Pivots<Exec> pivots(1, n);
      const Infos<Exec> infos;
      batched::getrf(exec, clean.views(), pivots.all(), infos.all());
      auto factors = clean.fetch();
      const int row = n / 3;
      factors(row, n - 1) = bad;
      const Stored<Exec, T> spoiled(factors, Storage::RowMajor);
      batched::getri(exec, clean.views(), pivots.all(), infos.all());
      batched::getri(exec, spoiled.views(), pivots.all(), infos.all());
      const auto later_rows = [&](const Dense<T>& a) {
        return a.map([&](int i, int /*j*/, T x) { return i > row ? x : T(0); });
      };
      EXPECT_TRUE(agrees(later_rows(spoiled.fetch()), later_rows(clean.fetch()), n * n)) << n;
      EXPECT_FALSE(std::isfinite(magnitude(spoiled.fetch()(row, 0))));
    }
  }
}

TYPED_TEST(BatchedPivoted, FindsTheLeastSubnormalAndTheLastZeroPivot) {
  GABBRO_CASE;
  for (const int n : {2, 30, 70}) {
    const auto tiny = identity<T>(n).map([&](int i, int j, T x) {
      return j > 0        ? (i == 0 && j == n - 1 ? T(1) : x)
             : i == n - 1 ? T(std::numeric_limits<Real<T>>::denorm_min())
                          : T(0);
    });
    const auto singular = identity<T>(n).map([&](int i, int, T x) { return i == n - 1 ? T(0) : x; });
    const Stored<Exec, T> a({tiny, singular}, Storage::ColumnMajor);
    const Pivots<Exec> pivots(2, n);
    const Infos<Exec> infos(2);
    batched::getrf(exec, a.views(), pivots.all(), infos.all());
    EXPECT_EQ(infos.fetch(), (std::vector<int>{0, n}));
    EXPECT_EQ(pivots.fetch()[0][0], n);
  }
}

TYPED_TEST(BatchedPivoted, KnownAnswersHoldInEveryMixOfLayouts) {
  GABBRO_CASE;
  for (int turn = 0; turn < 25; ++turn) {
    const auto batch = [&](const Matrices<T>& x, int operand) {
      return Stored<Exec, T>(x, batch_storages[operand == 0 ? turn % 5 : turn / 5]);
    };
    const Matrices<T> given{Dense<T>{{0, 2}, {-3, 0}}, Dense<T>{{1, 2}, {3, 4}}};
    const Matrices<T> sides{Dense<T>{{1}, {-4}}, Dense<T>{{3}, {7}}};
    const auto a = batch(given, 0), b = batch(sides, 1), c = batch({sides[0], Dense<T>{{4}, {6}}}, 1);
    const Pivots<Exec> pivots(2, 2);
    const Infos<Exec> infos(2);
    batched::gesv(exec, a.views(), pivots.all(), b.views(), infos.all());
    EXPECT_TRUE(agrees(b.fetch_all()[0], Dense<T>{{4.0 / 3}, {0.5}}));
    EXPECT_TRUE(agrees(b.fetch_all()[1], Dense<T>{{1}, {1}}));
    batched::getrs(exec, Op::Trans, a.views(), pivots.all(), c.views());
    EXPECT_TRUE(agrees(c.fetch_all()[1], Dense<T>{{1}, {1}}));

    const auto unpivoted = batch(given, 0), kept = batch(sides, 1);
    batched::gesv_nopiv(exec, unpivoted.views(), kept.views(), infos.all());
    EXPECT_EQ(infos.fetch(), (std::vector<int>{1, 0}));
    EXPECT_TRUE(equal(kept.fetch_all()[0], sides[0]));
  }
}

}  // namespace
}  // namespace gabbro::test
