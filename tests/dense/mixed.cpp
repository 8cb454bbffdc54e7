// The mixed-precision solvers.
#include "support/factors.hpp"
#include "support/orthogonal.hpp"

namespace gabbro::test {
namespace {

using mixed::Fallback, mixed::Products;

template <class Exec, class T>
using IfMixed = std::conditional_t<detail::is_built_scalar<detail::Twin<T>>, IfBuilt<Exec, T>, std::tuple<>>;
template <class Exec>
using MixedCasesOn = decltype(std::tuple_cat(IfMixed<Exec, double>(), IfMixed<Exec, lapack::Z>()));
GABBRO_SUITE(Mixed, OnEachSpace<MixedCasesOn>);

enum class Solver { Gesv, Lower, Upper, Gels };
constexpr std::array solvers{Solver::Gesv, Solver::Lower, Solver::Upper, Solver::Gels};

template <class T>
struct Solution {
  Dense<T> x;
  mixed::Outcome outcome;
};

template <class Exec, class T>
Solution<T> solve(Solver solver, const Dense<T>& full, const Dense<T>& given, int turn = 0,
                  Op op = Op::NoTrans, Products products = Products::Single) {
  const Uplo uplo = solver == Solver::Lower   ? Uplo::Lower
                    : solver == Solver::Upper ? Uplo::Upper
                                              : Uplo::General;
  const Stored<Exec, T> a(full.poisoned(uplo), storage_at(turn)), b(given, storage_at(turn, 1));
  const Stored<Exec, T> x(Dense<T>(op == Op::NoTrans ? full.cols : full.rows, given.cols, poison<T>()),
                          storage_at(turn + 1));
  const auto outcome =
      solver == Solver::Gesv
          ? mixed::gesv(Exec(), a.view(), Ipiv<Exec>(full.rows).view(), b.view(), x.view(), products)
      : solver == Solver::Gels ? mixed::gels(Exec(), op, a.view(), b.view(), x.view(), products)
                               : mixed::posv(Exec(), uplo, a.view(), b.view(), x.view(), products);
  EXPECT_TRUE(equal(b.fetch(), given));
  if (outcome.fallback == Fallback::None) {
    EXPECT_TRUE(equal(a.fetch(), full.poisoned(uplo)));
  }
  return {x.fetch(), outcome};
}

/// Q1 S Q2^H, with singular values that fall evenly from 1 to 1 / condition. It is Hermitian if it is square.
template <class T>
Dense<T> conditioned(int m, int n, double condition) {
  const auto orthogonal = [&](int rows) {
    auto q = random<T>(rows, n);
    std::vector<T> tau(n);
    lapack::factor(Factorization::QR, q.raw(), tau.data()),
        lapack::generate(Factorization::QR, q.raw(), tau.data(), n);
    return q;
  };
  const auto left =
      orthogonal(m).map([&](int, int j, T x) { return x * std::pow(condition, -j / (n - 1.0)); });
  const auto a = product(left, orthogonal(n), Op::NoTrans, Op::ConjTrans);
  return m == n ? mirrored(a, true) : a;
}

TYPED_TEST(Mixed, RefinesToDoublePrecision) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n : {0, 2, 70, 300}) {
    const auto a = conditioned<T>(n, n, 1e4);
    // The right-hand sides are beyond single precision's range at both ends, and one is zero.
    const double sizes[] = {1, 1e100, 1e-100, 0};
    const auto b = random<T>(n, 4).map([&](int, int j, T x) { return x * sizes[j]; });
    for (const Solver solver : solvers) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", solver " << static_cast<int>(solver));
      const auto [x, outcome] = solve<typename TypeParam::Exec>(solver, a, b, turn++);
      EXPECT_EQ(std::pair(outcome.info, outcome.fallback), std::pair(0, Fallback::None));
      EXPECT_EQ(outcome.iterations > 0, n > 0);
      for (int j = 0; j < b.cols; ++j) EXPECT_TRUE(solves(a, placed(x, n, 1, 0, -j), placed(b, n, 1, 0, -j)));
    }
  }
}

TYPED_TEST(Mixed, ConvergesWithTensorFloatAndThenLeavesSinglePrecisionAlone) {
  GABBRO_CASE;
  using S = detail::Twin<T>;
  const auto a = mirrored(tame<T>(600, 600), true), b = random<T>(600, 1);
  for (const Solver solver : solvers) {
    const auto [x, outcome] = solve<Exec>(solver, a, b, 0, Op::NoTrans, Products::TensorFloat);
    EXPECT_EQ(outcome.fallback, Fallback::None);
    EXPECT_TRUE(solves(a, x, b));
  }
  const auto single = random<S>(256, 256);
  const Stored<Exec, S> factor(single), result(single);
  gemm(exec, Op::NoTrans, Op::NoTrans, 1, factor.view(), factor.view(), 0, result.view());
  EXPECT_TRUE(agrees(result.fetch(), product(single, single)));
}

// On a GPU the order gives a product that is split, and growth that plain TF32 cannot take.
TYPED_TEST(Mixed, SplitTensorFloatConvergesLikeSinglePrecision) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = std::is_same_v<Exec, Host> ? 150 : 7203;
  GABBRO_NEEDS_MEMORY(Host, 6.0 * n * n * sizeof(T));
  const auto a = random<T>(n, n), b = random<T>(n, 1);
  const auto single = solve<Exec>(Solver::Gesv, a, b).outcome;
  const auto [x, outcome] = solve<Exec>(Solver::Gesv, a, b, 0, Op::NoTrans, Products::SplitTensorFloat);
  EXPECT_EQ(outcome.fallback, Fallback::None);
  EXPECT_LE(outcome.iterations, single.iterations + 2);
  EXPECT_TRUE(solves(a, x, b));
}

// No device gains from single precision at this order. The matrix is beyond it, too.
TYPED_TEST(Mixed, TheFastestWayLeavesAAloneUnlessItIsSingular) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 70;
  const auto a = conditioned<T>(n, n, 1e10), b = random<T>(n, 3);
  const auto singular = a.map([](int i, int j, T x) { return i == 5 || j == 5 ? T(0) : x; });
  int turn = 0;
  for (const Solver solver : solvers) {
    const auto [x, outcome] = solve<Exec>(solver, a, b, turn++, Op::NoTrans, Products::Fastest);
    EXPECT_EQ(std::tuple(outcome.info, outcome.iterations, outcome.fallback),
              std::tuple(0, 0, Fallback::None));
    EXPECT_TRUE(solves(a, x, b));
    const auto failure = solve<Exec>(solver, singular, b, turn, Op::NoTrans, Products::Fastest).outcome;
    EXPECT_EQ(std::pair(failure.info, failure.fallback), std::pair(6, Fallback::Factorization));
  }
}

TYPED_TEST(Mixed, SaysWhyItFellBack) {
  using T = typename TypeParam::T;
  const Dense<T> b{{1}, {2}};
  const std::vector<std::pair<Dense<T>, Fallback>> cases{{{{1e60, 1}, {1, 3e60}}, Fallback::Overflow},
                                                         {{{1, 0}, {0, 1e-60}}, Fallback::Factorization}};
  for (const Solver solver : solvers) {
    for (const auto& [a, reason] : cases) {
      const auto [x, outcome] = solve<typename TypeParam::Exec>(solver, a, b);
      EXPECT_EQ(std::pair(outcome.info, outcome.fallback), std::pair(0, reason));
      EXPECT_TRUE(solves(a, x, b));
    }
    EXPECT_EQ(solve<typename TypeParam::Exec>(solver, Dense<T>{{1, 0}, {0, 0}}, b).outcome.info, 2);
    EXPECT_NE(
        solve<typename TypeParam::Exec>(solver, identity<T>(2), Dense<T>(2, 1, poison<T>())).outcome.fallback,
        Fallback::None);
  }
  const auto a = conditioned<T>(60, 60, 1e12), c = random<T>(60, 1);
  for (const Solver solver : {Solver::Gesv, Solver::Gels}) {
    const auto [x, outcome] = solve<typename TypeParam::Exec>(solver, a, c);
    EXPECT_EQ(std::pair(outcome.info, outcome.fallback), std::pair(0, Fallback::NoConvergence));
    EXPECT_TRUE(solves(a, x, c));
  }
}

// Refining X alone would leave an error of the size of single precision times the residual.
TYPED_TEST(Mixed, IsAccurateWhateverTheResidual) {
  using T = typename TypeParam::T;
  constexpr double condition = 100;
  const auto tall = conditioned<T>(300, 40, condition), fit = product(tall, random<T>(40, 2));
  int turn = 0;
  for (const Op op : ops) {
    for (const double noise : {0.0, 1e-12, 1e-6, 1.0, 1e6}) {
      const auto b = random<T>(300, 2, 2).map([&](int i, int j, T x) { return fit(i, j) + x * noise; });
      const auto a = times(turned(tall, op), turn % 2 == 0 ? 1 : 1e-20);
      const auto [x, outcome] = solve<typename TypeParam::Exec>(Solver::Gels, a, b, turn++, op);
      EXPECT_EQ(outcome.fallback, Fallback::None) << noise;
      EXPECT_TRUE(agrees(x, least_squares(op, a, b), 4 * condition * condition)) << noise;
    }
    const auto a = turned(turned(tall, Op::Trans), op), b = random<T>(40, 1);
    const auto [x, outcome] = solve<typename TypeParam::Exec>(Solver::Gels, a, b, turn++, op);
    EXPECT_EQ(outcome.fallback, Fallback::None);
    EXPECT_TRUE(agrees(x, least_squares(op, a, b), 4 * condition * condition));
  }
}

TYPED_TEST(Mixed, RefusesWrongExtents) {
  GABBRO_CASE;
  const Stored<Exec, T> a(random<T>(4, 3)), b(random<T>(4, 2));
  EXPECT_TRUE(refuses([&] { std::ignore = mixed::gels(exec, Op::NoTrans, a.view(), b.view(), b.view()); },
                      "gabbro::mixed::gels: X is 4 x 2 but must be 3 x 2, as A is 4 x 3 and B is 4 x 2"));
  EXPECT_TRUE(refuses([&] { std::ignore = mixed::posv(exec, Uplo::Lower, a.view(), b.view(), b.view()); },
                      "gabbro::mixed::posv: A is 4 x 3 but must be square"));
}

TYPED_TEST(Mixed, GelsKeepsTheDigitsOfATinyOrHugeB) {
  using T = typename TypeParam::T;
  for (const auto& [m, n] : {std::pair(1, 1), {1, 2}, {2, 1}, {9, 4}, {4, 9}}) {
    const auto a = random_whole<T>(m, n), b = random_whole<T>(m, 1, 2);
    for (const auto& [a_unit, b_unit] :
         {std::pair(0x1p-100, 0x1p-1074), {0x1p-100, 0x1p-1040}, {0x1p40, 0x1p1017}}) {
      const auto solution = solve<typename TypeParam::Exec>(Solver::Gels, times(a, a_unit), times(b, b_unit));
      EXPECT_TRUE(agrees(solution.x, times(least_squares(Op::NoTrans, a, b), b_unit / a_unit), 4 * (m + n)))
          << m << " x " << n << ", " << b_unit;
    }
  }
}

TYPED_TEST(Mixed, RefusesAnXThatIsB) {
  GABBRO_CASE;
  const Stored<Exec, T> a(identity<T>(4)), b(random<T>(4, 2));
  const Ipiv<Exec> ipiv(4);
  const std::string reason = ": X is written, so it must not share elements with B";
  EXPECT_TRUE(refuses([&] { return mixed::gesv(exec, a.view(), ipiv.view(), b.view(), b.view()); },
                      "gabbro::mixed::gesv" + reason));
  EXPECT_TRUE(refuses([&] { return mixed::posv(exec, Uplo::Lower, a.view(), b.view(), b.view()); },
                      "gabbro::mixed::posv" + reason));
  EXPECT_TRUE(refuses([&] { return mixed::gels(exec, Op::NoTrans, a.view(), b.view(), b.view()); },
                      "gabbro::mixed::gels" + reason));
  EXPECT_TRUE(equal(b.fetch(), random<T>(4, 2)));
}

}  // namespace
}  // namespace gabbro::test
