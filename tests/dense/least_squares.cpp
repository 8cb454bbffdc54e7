// gels.
#include "support/orthogonal.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(LeastSquares, EveryScalar);

/// Returns all of B, whose rows beyond those given start as poison.
template <class Exec, class T>
Dense<T> solve(Op op, const Dense<T>& a, const Dense<T>& b, int expected_info = 0, int turn = 0) {
  const Stored<Exec, T> matrix(a, storage_at(turn));
  const Stored<Exec, T> x(placed(b, std::max(a.rows, a.cols), b.cols, 0, 0, poison<T>()),
                          storage_at(turn, 1));
  EXPECT_EQ(gels(Exec(), op, matrix.view(), x.view()), expected_info);
  return x.fetch();
}

template <class T>
double column_norm(const Dense<T>& a, int first_row, double unit = 1) {
  double norm = 0;
  for (int i = first_row; i < a.rows; ++i)
    norm = std::hypot(norm, widen(a(i, 0)).real() / unit, widen(a(i, 0)).imag() / unit);
  return norm;
}

TYPED_TEST(LeastSquares, SolvesEveryShapeWithEveryOp) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& [m, n] : std::vector<std::pair<int, int>>{
           {0, 3}, {3, 0}, {1, 1}, {33, 33}, {70, 20}, {20, 70}, {400, 270}, {270, 400}}) {
    for (const Op op : ops) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << ", " << lapack::letter(op));
      const auto a = tame<T>(m, n), b = random<T>(op == Op::NoTrans ? m : n, 1 + turn % 4);
      const auto expected = least_squares(op, a, b), x = solve<typename TypeParam::Exec>(op, a, b, 0, turn++);
      EXPECT_TRUE(agrees(x.leading(expected.rows, b.cols), expected, m + n));
    }
  }
}

TYPED_TEST(LeastSquares, KnowsItsEdgeCases) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  EXPECT_TRUE(agrees(solve<Exec>(Op::NoTrans, Dense<T>{{1, 1}}, Dense<T>{{2}}), Dense<T>{{1}, {1}}));
  const Dense<T> deficient{{1, 0}, {1, 0}, {1, 0}}, b{{1}, {2}, {3}};
  EXPECT_TRUE(equal(solve<Exec>(Op::NoTrans, deficient, b, 2), b));
  EXPECT_TRUE(equal(solve<Exec>(Op::Trans, deficient, b, 2), b));
  EXPECT_TRUE(equal(solve<Exec>(Op::NoTrans, Dense<T>(3, 2), b), Dense<T>(3, 1)));
}

TYPED_TEST(LeastSquares, ScalesWhatIsNearOverflowOrUnderflow) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  const auto a = random_whole<T>(60, 5), b = random_whole<T>(60, 1, 2);
  const auto expected = least_squares(Op::NoTrans, a, b), fit = product(a, expected);
  const double residual = column_norm(b.map([&](int i, int, T x) { return x - fit(i, 0); }), 0);
  for (const double unit : {1.0, std::ldexp(1.0, Limits::max_exponent - 9), double{Limits::denorm_min()}}) {
    const auto x = solve<typename TypeParam::Exec>(Op::NoTrans, times(a, unit), times(b, unit));
    EXPECT_TRUE(agrees(x.leading(5, 1), expected, 600)) << unit;
    EXPECT_NEAR(column_norm(x, 5, unit), residual, 2);
  }
}

TYPED_TEST(LeastSquares, ScalesNoFurtherThanItMust) {
  using T = typename TypeParam::T;
  const auto [a, b] = widely_spread_system<T>();
  for (const Op op : ops)
    EXPECT_TRUE(agrees(solve<typename TypeParam::Exec>(op, a, b), Dense<T>(2, 1, T(1))));
}

}  // namespace
}  // namespace gabbro::test
