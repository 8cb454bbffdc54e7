// batched::geqrf and batched::gels.
#include "support/batches.hpp"
#include "support/orthogonal.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedQr, EveryScalar);

/// Square, tall or wide, as the turn has it.
std::pair<int, int> shape(const Plan& plan, int order) {
  return {plan.turn % 3 == 2 ? (order + 1) / 2 : order, plan.turn % 3 == 1 ? (order + 1) / 2 : order};
}

template <class Exec, class T>
void expect_factors(const Plan& plan, const Matrices<T>& given) {
  const Held<Exec, T> a(plan, given);
  const Stored<Exec, T> taus(Dense<T>(plan.count(), plan.largest(), poison<T>()), storage_at(plan.turn));
  const Infos<Exec> infos(plan.count());
  batched::geqrf(Exec(), a.form(), taus.view(), infos.all());
  EXPECT_EQ(infos.fetch(), std::vector(plan.count(), 0));
  const auto factors = a.fetch();
  const auto all = turned(taus.fetch(), Op::Trans);
  for (int b = 0; b < plan.count(); ++b) {
    const int k = std::min(given[b].rows, given[b].cols);
    const auto tau = placed(all, k, 1, 0, -b);
    ASSERT_TRUE(equal(placed(all, all.rows, 1, 0, -b), placed(tau, all.rows, 1, 0, 0, poison<T>())));
    ASSERT_TRUE(is_qr_of(factors[b], tau, given[b])) << "matrix " << b;
  }
}

TYPED_TEST(BatchedQr, FactorsEveryShapeInEveryForm) {
  using T = typename TypeParam::T;
  for_each_plan(6, [](const Plan& plan) {
    expect_factors<typename TypeParam::Exec>(plan, plan.make([&](int n, int seed) {
      return random<T>(shape(plan, n).first, shape(plan, n).second, seed);
    }));
  });
}

TYPED_TEST(BatchedQr, GivesEachMatrixItsOwnScale) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  for (const int m : {7, 30, 100, 400}) {
    const auto a = random<T>(m, std::min(m, 40));
    expect_factors<typename TypeParam::Exec, T>(
        {std::vector(5, m), 0}, {times(a, Limits::max() / 4096), times(a, Limits::min() / eps<T>),
                                 times(a, 0), Dense<T>(m, a.cols, T(0.1F)), a});
  }
}

TYPED_TEST(BatchedQr, KeepsLapacksDigitsOfASubnormalMatrix) {
  GABBRO_CASE;
  for (const int m : {16, 30, 100, 400}) {
    const auto whole = random_whole<T>(m, std::min(m / 2, 40));
    const Stored<Exec, T> a(times(whole, std::ldexp(1.0, subnormal_exponent<T>))),
        taus(Dense<T>(1, whole.cols));
    batched::geqrf(exec, a.views(), taus.view());
    EXPECT_TRUE(has_lapacks_digits(a.fetch(), whole)) << m;
  }
}

template <class Exec, class T>
std::pair<Matrices<T>, std::vector<int>> solve(const Plan& plan, Op op, const Matrices<T>& as,
                                               const Matrices<T>& bs) {
  const Held<Exec, T> a(plan, as), b(plan, bs, 1);
  const Infos<Exec> infos(plan.count());
  batched::gels(Exec(), op, a.form(), b.form(), infos.all());
  return {b.fetch(), infos.fetch()};
}

TYPED_TEST(BatchedQr, SolvesEveryShapeWithEveryOp) {
  using T = typename TypeParam::T;
  const auto check = [](const Plan& plan) {
    const Op op = ops[plan.turn / 3 % 3];
    const auto as = plan.make(
        [&](int n, int seed) { return tame<T>(shape(plan, n).first, shape(plan, n).second, seed); });
    const auto bs = plan.make([&](int n, int seed) { return random<T>(n, plan.right_hand_sides(), seed); });
    const auto [xs, infos] = solve<typename TypeParam::Exec>(plan, op, as, bs);
    EXPECT_EQ(infos, std::vector(plan.count(), 0));
    for (int b = 0; b < plan.count(); ++b) {
      const auto expected =
          least_squares(op, as[b], bs[b].leading(op == Op::NoTrans ? as[b].rows : as[b].cols, bs[b].cols));
      ASSERT_TRUE(agrees(xs[b].leading(expected.rows, expected.cols), expected, 4 * bs[b].rows))
          << "matrix " << b;
    }
  };
  for_each_plan(9, check);
  for (const int turn : {1, 2}) check({{390, 3}, turn, true});
}

TYPED_TEST(BatchedQr, ScalesEachSystemThatIsNearOverflowOrUnderflow) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  const double huge = std::ldexp(1.0, Limits::max_exponent - 7), tiny = Limits::denorm_min();
  const std::vector<std::pair<double, double>> units{
      {huge, huge},          {1, 1},         {tiny, tiny},         {huge, huge / 0x1p40},
      {tiny * 0x1p60, tiny}, {0x1p10, huge}, {tiny, tiny * 0x1p60}};
  for (int turn = 0; turn < 18; ++turn) {
    SCOPED_TRACE(testing::Message() << "turn " << turn);
    Plan plan{std::vector<int>(units.size(), std::array{7, 40, 400}[turn / 6]), turn, turn % 4 == 3};
    if (plan.varies) plan.orders[0] -= 2;
    const Op op = ops[turn / 2 % 3];
    Matrices<T> as, bs, xs;
    for (int e = 0; e < plan.count(); ++e) {
      const int n = plan.orders[e], width = 2 + n / 50;
      const auto a = turn % 2 == 0 ? random_whole<T>(n, width) : random_whole<T>(width, n),
                 b = random_whole<T>(n, 2, 2);
      const int given = op == Op::NoTrans ? a.rows : a.cols;
      xs.push_back(times(least_squares(op, a, b.leading(given, 2)), units[e].second / units[e].first));
      as.push_back(times(a, units[e].first));
      bs.push_back(placed(times(b, units[e].second), given, 2));
      bs.back() = placed(bs.back(), n, 2, 0, 0, scalar<T>(Limits::max()));  // which is not part of B
    }
    const auto [solved, infos] = solve<typename TypeParam::Exec>(plan, op, as, bs);
    EXPECT_EQ(infos, std::vector(plan.count(), 0));
    for (int e = 0; e < plan.count(); ++e)
      ASSERT_TRUE(agrees(solved[e].leading(xs[e].rows, 2), xs[e], 4 * plan.orders[e])) << "matrix " << e;
  }
}

TYPED_TEST(BatchedQr, ScalesNoFurtherThanItMust) {
  using T = typename TypeParam::T;
  const auto [a, b] = widely_spread_system<T>();
  const double huge = std::numeric_limits<Real<T>>::max() / 2;
  const Dense<T> singular{{huge, 0}, {0, 0}};
  const auto [xs, infos] = solve<typename TypeParam::Exec, T>(
      {{2, 2, 2}, 0, true}, Op::NoTrans, {a, singular, {{huge}, {0}}}, {b, b, {{huge}, {huge}}});
  EXPECT_EQ(infos, (std::vector{0, 2, 0}));
  EXPECT_TRUE(agrees(xs[0], Dense<T>(2, 1, T(1))));
  EXPECT_TRUE(equal(xs[1], b));
  EXPECT_TRUE(agrees(xs[2].leading(1, 1), Dense<T>{{1}}));
  EXPECT_EQ(xs[2](1, 0), scalar<T>(huge)) << "the residual";
}

TYPED_TEST(BatchedQr, ReportsEachMatrixApart) {
  using T = typename TypeParam::T;
  const Dense<T> b{{1}, {2}, {3}};
  const Matrices<T> as{
      {{1, 0}, {1, 0}, {1, 0}}, {{1, 0}, {0, 1}, {0, 0}}, Dense<T>(3, 2), {{0, 1}, {0, 1}, {0, 1}}, {{1, 1}}};
  const auto [xs, infos] = solve<typename TypeParam::Exec, T>({{3, 3, 3, 3, 1}, 0, true}, Op::NoTrans, as,
                                                              {b, b, b, b, Dense<T>{{2}}});
  EXPECT_EQ(infos, (std::vector{2, 0, 0, 1, wrong_extents}));
  for (const int e : {0, 1, 3}) EXPECT_TRUE(equal(xs[e], b));
  EXPECT_TRUE(equal(xs[2], Dense<T>(3, 1)));
  EXPECT_TRUE(equal(xs[4], Dense<T>{{2}}));
}

}  // namespace
}  // namespace gabbro::test
