// getrf, getrf_nopiv, the solves with their factors, and laswp.
#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Lu, EveryScalar);

template <class Exec, class T>
Factors<T> factor(const Dense<T>& a, Storage storage = Storage::ColumnMajor) {
  const Stored<Exec, T> stored(a, storage);
  const Ipiv<Exec> ipiv(std::min(a.rows, a.cols));
  const Infos<Exec> info;
  getrf(Exec(), stored.view(), ipiv.view(), info.one());
  return {stored.fetch(), ipiv.fetch(), info.fetch()[0]};
}

template <class T>
Factors<T> reference(Dense<T> a) {
  std::vector<int> pivots(std::min(a.rows, a.cols));
  const int info = lapack::getrf(a.raw(), pivots.data());
  return {a, pivots, info};
}

template <class T>
Dense<T> swapped(Dense<T> a, const std::vector<int>& pivots) {
  for (std::size_t k = 0; k < pivots.size(); ++k) {
    for (int j = 0; j < a.cols; ++j) std::swap(a(static_cast<int>(k), j), a(pivots[k] - 1, j));
  }
  return a;
}

/// P A = L U, with no multiplier larger than partial pivoting allows.
template <class T>
testing::AssertionResult is_lu_of(const Factors<T>& f, const Dense<T>& a) {
  const int steps = std::min(a.rows, a.cols);
  for (int k = 0; k < steps; ++k) {
    if (f.pivots[k] <= k || f.pivots[k] > a.rows)
      return testing::AssertionFailure() << "pivot " << k << " is " << f.pivots[k];
  }
  const auto l = f.a.leading(a.rows, steps).triangle(Uplo::Lower, T(0), Diag::Unit);
  if (l.largest() > (is_complex<T> ? 1.4143 : 1.0001))
    return testing::AssertionFailure() << "a multiplier is " << l.largest();
  return near(product(l, f.a.leading(steps, a.cols).triangle(Uplo::Upper, T(0))), swapped(a, f.pivots),
              30 * eps<T> * std::max(steps, 1) * a.largest());
}

TYPED_TEST(Lu, FactorsEveryShapeInEveryLayout) {
  using T = typename TypeParam::T;
  std::vector<std::pair<int, int>> shapes{{0, 5},    {5, 0},    {1, 70},    {70, 1},   {33, 300},
                                          {300, 33}, {513, 40}, {1100, 70}, {600, 290}};
  for (const int n : panel_orders) shapes.emplace_back(n, n);
  for (const auto& [m, n] : shapes) {
    const auto a = random<T>(m, n);
    for (const Storage storage : matrix_storages) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << ", storage " << static_cast<int>(storage));
      const auto result = factor<typename TypeParam::Exec>(a, storage);
      ASSERT_EQ(result.info, 0);
      ASSERT_TRUE(is_lu_of(result, a));
      if (sizeof(Real<T>) == 8) {  // In single precision, rounding decides some of the closest contests.
        ASSERT_EQ(result.pivots, reference(a).pivots);
      }
    }
  }
}

// On a GPU, a thread holds two of these rows, then four, and then the teams are too many for a cluster.
TYPED_TEST(Lu, FindsLapacksPivotsInTallMatrices) {
  using T = typename TypeParam::T;
  for (const int m : {4200, 8300, 16500}) {
    const auto a = random<T>(m, 35);
    const auto result = factor<typename TypeParam::Exec>(a, storage_at(m / 100));
    EXPECT_TRUE(is_lu_of(result, a)) << m;
    EXPECT_TRUE(sizeof(Real<T>) < 8 || result.pivots == reference(a).pivots) << m;
  }
}

TYPED_TEST(Lu, TakesMoreRowsThanADeviceHasRegistersFor) {
  using T = typename TypeParam::T;
  const auto a = random<T>(150001, 5);
  EXPECT_TRUE(is_lu_of(factor<typename TypeParam::Exec>(a), a));
}

// The entries stay small whole numbers, so nothing is rounded and nearly every search is a tie.
TYPED_TEST(Lu, BreaksTiesAsLapackDoes) {
  using T = typename TypeParam::T;
  const auto a =
      Dense<T>(700, 40).map([](int i, int j, T) { return T(i % 41 == 40 - j || i % 41 == 39 - j ? 1 : 0); });
  const auto result = factor<typename TypeParam::Exec>(a);
  EXPECT_EQ(result.pivots, reference(a).pivots);
  EXPECT_TRUE(equal(result.a, reference(a).a));
}

TYPED_TEST(Lu, CompletesASingularMatrixAndReportsItsFirstZero) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto ones = factor<Exec>(Dense<T>(3, 3, T(1)));
  EXPECT_EQ(ones.info, 2);
  EXPECT_EQ(ones.pivots, (std::vector{1, 2, 3}));
  EXPECT_TRUE(equal(ones.a, Dense<T>{{1, 1, 1}, {1, 0, 0}, {1, 0, 0}}));
  for (const int k : {0, 31, 32, 270}) {
    const auto a = random<T>(300, 300).map([&](int, int j, T x) { return j == k || j == 290 ? T(0) : x; });
    const auto result = factor<Exec>(a, storage_at(k));
    EXPECT_EQ(result.info, k + 1);
    EXPECT_TRUE(is_lu_of(result, a));
  }
}

TYPED_TEST(Lu, KeepsItsPivotsInRangeAmongNans) {
  using T = typename TypeParam::T;
  for (const int n : {8, 300}) {
    const auto pivots = factor<typename TypeParam::Exec>(Dense<T>(n, n, poison<T>())).pivots;
    for (int k = 0; k < n; ++k) ASSERT_TRUE(pivots[k] > k && pivots[k] <= n);
  }
}

TYPED_TEST(Lu, ANanLeavesTheMultipliersOfEarlierColumns) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  constexpr int n = 40, spoiled = 9;
  const auto a = random<T>(n, n).map([](int i, int j, T x) { return i == j ? T(n) : x; });
  const auto clean = factor<Exec>(a).a;
  const auto result = factor<Exec>(a.map([](int, int j, T x) { return j == spoiled ? poison<T>() : x; }));
  for (int j = 0; j < spoiled; ++j) {
    auto column = clean.entries;
    for (int k = spoiled; k < n; ++k) std::swap(column[j * n + k], column[j * n + result.pivots[k] - 1]);
    for (int i = 0; i < n; ++i) ASSERT_EQ(result.a(i, j), column[j * n + i]) << i << ", " << j;
  }
}

TYPED_TEST(Lu, TakesMatricesNearOverflowAndUnderflow) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  for (const Real<T> scale : {Limits::max() / 1000, Limits::min()}) {
    const auto a = random<T>(40, 40).map([&](int, int, T x) { return x * scale; });
    EXPECT_TRUE(is_lu_of(factor<typename TypeParam::Exec>(a), a));
  }
}

TYPED_TEST(Lu, FactorsWithoutPivoting) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& [m, n] : {std::pair(0, 0), {1, 1}, {65, 65}, {97, 400}, {400, 97}, {410, 410}}) {
    const auto a = tame<T>(m, n);
    const Stored<Exec, T> stored(a, storage_at(++turn));
    ASSERT_EQ(getrf_nopiv(exec, stored.view()), 0);
    ASSERT_TRUE(agrees(stored.fetch(), reference(a).a, std::min(m, n)));  // which finds nothing to swap
    if (m != n) continue;
    const Stored<Exec, T> x(random<T>(n, 2));
    getrs_nopiv(exec, Op::ConjTrans, stored.view(), x.view());
    ASSERT_TRUE(solves(a, x.fetch(), random<T>(n, 2), Op::ConjTrans));
  }
  auto singular = identity<T>(410);
  singular(300, 300) = singular(400, 400) = T(0);
  EXPECT_EQ(getrf_nopiv(exec, Stored<Exec, T>(singular).view()), 301);
}

TYPED_TEST(Lu, SolvesWithEveryOp) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {0, 1, 33, 130, 300}) {
    const auto a = random<T>(n, n);
    for (const int nrhs : {0, 1, 5, 70}) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", nrhs " << nrhs << ", turn " << (turn += 3));
      const auto b = random<T>(n, nrhs, 2);
      const Stored<Exec, T> factors(a, storage_at(turn, 0));
      const Stored<Exec, T> first(b, storage_at(turn, 1));
      const Ipiv<Exec> ipiv(n);
      ASSERT_EQ(gesv(exec, factors.view(), ipiv.view(), first.view()), 0);
      ASSERT_TRUE(solves(a, first.fetch(), b));
      for (const Op op : ops) {
        const Stored<Exec, T> x(b, storage_at(++turn));
        getrs(exec, op, factors.view(), ipiv.view(), x.view());
        ASSERT_TRUE(solves(a, x.fetch(), b, op));
      }
    }
  }
}

TYPED_TEST(Lu, KnownAnswers) {
  GABBRO_CASE;
  const auto solution = [&](const Dense<T>& a, Op op, const Dense<T>& b, int turn) {
    const Stored<Exec, T> factors(a, storage_at(turn, 0));
    const Stored<Exec, T> x(b, storage_at(turn, 1));
    const Ipiv<Exec> ipiv(2);
    EXPECT_EQ(getrf(exec, factors.view(), ipiv.view()), 0);
    getrs(exec, op, factors.view(), ipiv.view(), x.vector());
    return x.fetch();
  };
  const Dense<T> needs_pivot{{0, 2}, {-3, 0}};
  EXPECT_EQ(getrf_nopiv(exec, Stored<Exec, T>(needs_pivot).view()), 1);
  EXPECT_TRUE(agrees(solution(needs_pivot, Op::NoTrans, {{1}, {-4}}, 0), Dense<T>{{4.0 / 3}, {0.5}}));
  for (int turn = 0; turn < 16; ++turn) {
    EXPECT_TRUE(agrees(solution({{1, 2}, {3, 4}}, Op::NoTrans, {{3}, {7}}, turn), Dense<T>{{1}, {1}}));
    EXPECT_TRUE(agrees(solution({{1, 2}, {3, 4}}, Op::Trans, {{4}, {6}}, turn), Dense<T>{{1}, {1}}));
  }
}

TYPED_TEST(Lu, FailedSolveLeavesTheRightHandSide) {
  GABBRO_CASE;
  const auto a = random<T>(100, 100).map([](int, int j, T x) { return j == 70 ? T(0) : x; });
  for (const int nrhs : {1, 3}) {
    const Stored<Exec, T> b(random<T>(100, nrhs));
    EXPECT_EQ(gesv(exec, Stored<Exec, T>(a).view(), Ipiv<Exec>(100).view(), b.view()), 71);
    EXPECT_TRUE(equal(b.fetch(), random<T>(100, nrhs)));
  }
}

template <class Exec, class T>
void expect_swaps(int m, int n) {
  SCOPED_TRACE(testing::Message() << m << " x " << n);
  const Exec exec;
  const int last = m - 10;
  const auto a = random<T>(m, n);
  std::vector<int> pivots(m), in_range(m);
  // Some lie above their row, many repeat, and one that is not used names no row.
  for (int k = 0; k < m; ++k) {
    pivots[k] = k == last ? m + 1 : k * k % m + 1;
    in_range[k] = k >= 2 && k < last ? pivots[k] : k + 1;
  }
  const Ipiv<Exec> ipiv(pivots);
  for (const Storage storage : matrix_storages) {
    const Stored<Exec, T> stored(a, storage);
    laswp(exec, stored.view(), 3, last, ipiv.view());
    EXPECT_TRUE(equal(stored.fetch(), swapped(a, in_range)));
    laswp(exec, stored.view(), 3, last, ipiv.view(), -1);
    laswp(exec, stored.view(), 9, 8, ipiv.view());
    EXPECT_TRUE(equal(stored.fetch(), a));
    laswp(exec, stored.view(), 3, m, ipiv.view());
    const auto spoiled = stored.fetch().entries;
    EXPECT_TRUE(
        std::all_of(spoiled.begin(), spoiled.end(), [](const T& x) { return std::isnan(magnitude(x)); }));
  }
}

// On a GPU these are made run by run, all at once in three sizes, and as a permutation.
TYPED_TEST(Lu, SwapsARangeOfRowsForwardsAndBack) {
  for (const auto& [m, n] : {std::pair(400, 19), {100, 131}, {400, 131}, {700, 131}, {1100, 513}, {2100, 1}})
    expect_swaps<typename TypeParam::Exec, typename TypeParam::T>(m, n);
}

}  // namespace
}  // namespace gabbro::test
