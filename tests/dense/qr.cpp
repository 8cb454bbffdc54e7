// QR, LQ and QL, and generating and applying their Q.
#include <thread>

#include "support/orthogonal.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Qr, EveryScalar);

constexpr auto qr = Factorization::QR, lq = Factorization::LQ, ql = Factorization::QL;

template <class Exec, class T>
std::pair<Dense<T>, Dense<T>> factor(Factorization kind, const Dense<T>& given, int turn = 0) {
  const Stored<Exec, T> a(given, storage_at(turn));
  const Stored<Exec, T> tau(Dense<T>(std::min(given.rows, given.cols), 1, poison<T>()), storage_at(turn, 1));
  if (kind == qr) geqrf(Exec(), a.view(), tau.vector());
  if (kind == lq) gelqf(Exec(), a.view(), tau.vector());
  if (kind == ql) geqlf(Exec(), a.view(), tau.vector());
  return {a.fetch(), tau.fetch()};
}

template <class Exec, class T>
testing::AssertionResult factors(const Dense<T>& a) {
  const auto [result, tau] = factor<Exec>(qr, a);
  return is_qr_of(result, tau, a);
}

template <class T>
std::pair<Dense<T>, Dense<T>> reference(Factorization kind, Dense<T> a) {
  Dense<T> tau(std::min(a.rows, a.cols), 1);
  lapack::factor(kind, a.raw(), tau.entries.data());
  return {a, tau};
}

// A well-conditioned matrix, with a weighty diagonal where each kind has its own, leaves no sign to rounding.
TYPED_TEST(Qr, StoresWhatLapackDoes) {
  using T = typename TypeParam::T;
  int turn = 0;
  const std::vector<std::pair<int, int>> shapes{{0, 0},    {0, 3},     {3, 0},     {1, 1},     {1, 40},
                                                {40, 1},   {8, 8},     {9, 9},     {16, 16},   {17, 17},
                                                {32, 32},  {33, 33},   {31, 70},   {70, 31},   {256, 65},
                                                {257, 64}, {140, 300}, {200, 200}, {1300, 70}, {70, 1300}};
  for (const auto& [m, n] : shapes) {
    for (const Factorization kind : {qr, lq, ql}) {
      auto a = tame<T>(m, n);
      if (kind == ql) std::reverse(a.entries.begin(), a.entries.end());
      const auto expected = reference(kind, a);
      for (int repeat = 0; repeat < 4; ++repeat, ++turn) {
        SCOPED_TRACE(testing::Message() << m << " x " << n << ", turn " << turn);
        const auto result = factor<typename TypeParam::Exec>(kind, a, turn);
        ASSERT_TRUE(agrees(result.first, expected.first, m + n));
        ASSERT_TRUE(agrees(result.second, expected.second, m + n));
      }
    }
  }
}

TYPED_TEST(Qr, TakesMoreRowsThanADeviceHasRegistersFor) {
  using T = typename TypeParam::T;
  EXPECT_TRUE(factors<typename TypeParam::Exec>(random<T>(70001, 21)));
  EXPECT_TRUE(factors<typename TypeParam::Exec>(random<T>(20001, 35)));
}

TYPED_TEST(Qr, NeitherOverflowsNorUnderflows) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  for (const double unit :
       {sizeof(Real<T>) == 8 ? 1e200 : 1e30, Limits::max() / 8.0, 64.0 * Limits::denorm_min()}) {
    const auto [result, tau] = factor<Exec>(qr, times(Dense<T>{{3}, {4}}, unit));
    EXPECT_NEAR(widen(result(0, 0)).real() / unit, -5, 20 * eps<T>);
    EXPECT_TRUE(agrees(Dense<T>(1, 1, result(1, 0)), Dense<T>{{0.5}}));
    EXPECT_TRUE(agrees(tau, Dense<T>{{1.6}}));
  }
  // Columns, and then rows, of wildly different sizes.
  const std::array<double, 4> sizes{1, Limits::max() / 4096, Limits::min() / eps<T>, 1e-10};
  for (const int m : {40, 500, 31000}) {
    const auto a = random<T>(m, m > 500 ? 5 : 40);
    EXPECT_TRUE(
        factors<Exec>(a.map([&](int, int j, T x) { return x * static_cast<Real<T>>(sizes[j % 4]); })));
    EXPECT_TRUE(factors<Exec>(
        a.map([&](int i, int, T x) { return x * static_cast<Real<T>>(sizes[i == 0 ? 1 : 2]); })));
  }
}

// What is left of equal columns shrinks with each step, down through the subnormal numbers.
TYPED_TEST(Qr, KeepsLapacksDigitsOfASubnormalMatrix) {
  using T = typename TypeParam::T;
  for (const int m : {16, 100, 300}) {
    const auto whole = random_whole<T>(m, m / 2), a = times(whole, std::ldexp(1.0, subnormal_exponent<T>));
    EXPECT_TRUE(has_lapacks_digits(factor<typename TypeParam::Exec>(qr, a).first, whole)) << m;
  }
}

TYPED_TEST(Qr, KeepsQOrthogonalWithoutFullRank) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  EXPECT_TRUE(factors<Exec>(Dense<T>(300, 70, T(0.1F))));
  EXPECT_TRUE(factors<Exec>(random<T>(300, 70).map([](int, int j, T x) { return j % 3 == 1 ? T(0) : x; })));
  const auto upper = band(random<T>(50, 50), -50, 0).map([](int i, int j, T x) { return i == j ? T(i) : x; });
  const auto [result, tau] = factor<Exec>(qr, upper);
  EXPECT_TRUE(equal(result, upper));
  EXPECT_TRUE(equal(tau, Dense<T>(50, 1)));
}

// A GPU factors some of these from their Gram matrix, and must refuse to for the others.
TYPED_TEST(Qr, IsAsAccurateOnEveryConditionOfAPanel) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int m = 500, n = 32;
  const auto a = random<T>(m, n);
  for (double gap = 1; gap > eps<T>; gap *= gap > 0.05 ? 0.7 : 0.01) {
    SCOPED_TRACE(gap);
    const auto near = [&](const T& x, const T& other) {
      return other + (x - other) * static_cast<Real<T>>(gap);
    };
    EXPECT_TRUE(factors<Exec>(a.map([&](int i, int j, T x) { return j == 13 ? near(x, a(i, 2)) : x; })));
    EXPECT_TRUE(factors<Exec>(a.map([&](int i, int j, T x) { return j > 0 ? near(x, a(i, j - 1)) : x; })));
    EXPECT_TRUE(factors<Exec>(a.map([&](int i, int j, T x) { return near(x, T(i == j ? 1 : 0)); })));
  }
  // No pivot of this triangle is small, but its inverse doubles from column to column.
  const auto triangle =
      Dense<T>(n, n).map([](int i, int j, T zero) { return i > j ? zero : T(i == j ? 1 : -1); });
  EXPECT_TRUE(factors<Exec>(product(a, triangle)));

  const auto identity = Dense<T>(m, n).map([](int i, int j, T zero) { return i == j ? T(1) : zero; });
  const auto [result, tau] = factor<Exec>(qr, identity);
  EXPECT_TRUE(equal(result, identity));
  EXPECT_TRUE(equal(tau, Dense<T>(n, 1)));
}

TYPED_TEST(Qr, ReturnsFromNaNAndInf) {
  using T = typename TypeParam::T;
  for (const T bad : {poison<T>(), scalar<T>(HUGE_VAL)}) {
    auto a = random<T>(300, 40);
    a(299, 0) = bad;
    EXPECT_FALSE(std::isfinite(magnitude(factor<typename TypeParam::Exec>(qr, a).first(0, 0))));
  }
}

/// Reflectors of an order in as many columns or rows, and all of their Q. The rest of `a` is poison.
template <class T>
struct Reflectors {
  Dense<T> a, tau, q;

  Reflectors(Factorization kind, int order, int k) : a(0, 0), tau(0, 0), q(0, 0) {
    std::tie(a, tau) = reference(kind, kind == lq ? random<T>(k, order) : random<T>(order, k));
    q = placed(a, order, order, 0, kind == ql ? order - k : 0);
    lapack::generate(kind, q.raw(), tau.entries.data(), k);
    a.update([&](int i, int j, T x) {
      return (kind == qr ? i > j : kind == lq ? j > i : i - j < order - k) ? x : poison<T>();
    });
  }
};

TYPED_TEST(Qr, GeneratesAndAppliesQ) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& sizes : std::vector<std::array<int, 3>>{
           {0, 0, 0}, {5, 3, 0}, {1, 1, 1}, {40, 40, 40}, {70, 35, 17}, {300, 290, 270}}) {
    const int order = sizes[0], count = sizes[1], k = sizes[2];
    for (const Factorization kind : {qr, lq, ql}) {
      SCOPED_TRACE(testing::Message() << "order " << order << ", kind " << static_cast<int>(kind));
      const Reflectors<T> given(kind, order, k);
      const int rows = kind == lq ? count : order, cols = kind == lq ? order : count;
      const auto padded = placed(given.a, rows, cols, 0, kind == ql ? count - k : 0, poison<T>());
      const Stored<Exec, T> a(padded, storage_at(turn++)), tau(given.tau, storage_at(turn));
      expect_applies<Exec>(given.q, 1 + turn % 2 * 40, turn, [&](Side side, Op op, const auto& c) {
        if (kind == qr) ormqr(exec, side, op, a.view(), tau.vector(), c);
        if (kind == lq) unmlq(exec, side, op, a.view(), tau.vector(), c);
        if (kind == ql) ormql(exec, side, op, a.view(), tau.vector(), c);
      });
      EXPECT_TRUE(equal(a.fetch(), padded));
      if (kind == qr) ungqr(exec, a.view(), tau.vector());
      if (kind == lq) orglq(exec, a.view(), tau.vector());
      if (kind == ql) orgql(exec, a.view(), tau.vector());
      EXPECT_TRUE(agrees(a.fetch(), placed(given.q, rows, cols, 0, kind == ql ? count - order : 0), order));
    }
  }
}

TYPED_TEST(Qr, SharesAFactorBetweenConcurrentCalls) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const Reflectors<T> given(qr, 200, 150);
  const Stored<Exec, T> a(given.a), tau(given.tau);
  const auto instances = two_instances<Exec>();
  const auto run = [&](int e, const Stored<Exec, T>& c) {
    for (int turn = 0; turn < 5; ++turn)
      ormqr(instances[e], Side::Left, Op::ConjTrans, a.view(), tau.vector(), c.view());
  };
  const auto c = random<T>(200, 9);
  const Stored<Exec, T> alone(c), first(c), second(c);
  run(0, alone);
  std::thread other([&] { run(1, second); });
  run(0, first);
  other.join();
  EXPECT_TRUE(equal(first.fetch(), alone.fetch()));
  EXPECT_TRUE(equal(second.fetch(), alone.fetch()));
  for (const Exec& instance : instances) release_workspace(instance);
}

}  // namespace
}  // namespace gabbro::test
