// geqp3, pstrf, gelsd, gelsy and trcon.
#include <numeric>

#include "support/spectra.hpp"

namespace gabbro::test::for_rank {
namespace {

GABBRO_SUITE(Rank, EveryScalar);

/// Counted from 0. Fails the test unless they are a permutation.
template <class Exec>
std::vector<int> order_of(const Infos<Exec>& pivots) {
  std::vector<int> order = pivots.fetch(), all(order.size());
  for (int& place : order) --place;
  std::iota(all.begin(), all.end(), 0);
  EXPECT_TRUE(std::is_permutation(order.begin(), order.end(), all.begin()));
  return testing::Test::HasFailure() ? all : order;
}

template <class T>
Dense<T> of_rank(int m, int n, int rank) {
  return with_singular_values<T>(m, n, [&](int i) { return i < rank ? 2 - (i + 0.0) / rank : 0; });
}

/// Returns the rank. Each pivot must be the longest of the columns that were left.
template <class Exec, class T>
int expect_pivoted_qr(const Dense<T>& given, int turn = 0, const Truncation& stop = {}) {
  SCOPED_TRACE(testing::Message() << given.rows << " x " << given.cols << ", turn " << turn);
  const int m = given.rows, n = given.cols, k = std::min(m, n);
  const Stored<Exec, T> a(given, storage_at(turn)), tau(Dense<T>(k, 1, poison<T>()), storage_at(turn + 1));
  const Infos<Exec> jpvt(n);
  const int rank = geqp3(Exec(), a.view(), jpvt.all(), tau.vector(), stop);
  const auto order = order_of(jpvt);
  const auto permuted = given.map([&](int i, int j, T /*x*/) { return given(i, order[j]); });
  const auto r = a.fetch().map([&](int i, int j, T x) { return i > j && j < rank ? T(0) : x; });
  auto q = placed(a.fetch(), m, m);
  lapack::generate(Factorization::QR, q.raw(), tau.fetch().entries.data(), rank);
  EXPECT_TRUE(has_orthonormal_columns(q));
  EXPECT_TRUE(is_rebuilt(product(q, r), permuted));
  EXPECT_TRUE(equal(placed(tau.fetch(), k - rank, 1, -rank), Dense<T>(k - rank, 1)));
  for (int j = 0; j < n; ++j) {
    double length = 0, whole = 0;
    for (int i = 0; i < m; ++i) whole = std::hypot(whole, magnitude(r(i, j)));
    for (int i = m - 1; i >= 0; --i) {
      length = std::hypot(length, magnitude(r(i, j)));
      if (i >= std::min(j, rank)) continue;
      const double pivot = magnitude(r(i, i));
      if (length <= pivot * (1 + 30 * std::sqrt(eps<T>)) + 30 * eps<T> * whole) continue;
      return ADD_FAILURE() << "column " << j << " had " << length << " left when pivot " << i << " was "
                           << pivot,
             rank;
    }
  }
  return rank;
}

TYPED_TEST(Rank, PivotedQrTakesEveryShape) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& [m, n] : {std::pair(0, 0),
                             {0, 3},
                             {3, 0},
                             {1, 1},
                             {1, 9},
                             {9, 1},
                             {5, 5},
                             {32, 32},
                             {33, 33},
                             {70, 31},
                             {31, 70},
                             {130, 130},
                             {400, 70},
                             {70, 400}}) {
    for (int repeat = 0; repeat < 2; ++repeat)
      EXPECT_EQ(expect_pivoted_qr<typename TypeParam::Exec>(random<T>(m, n), ++turn), std::min(m, n));
  }
}

TYPED_TEST(Rank, PivotedQrKeepsItsNormsFresh) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  const int n = 100;
  for (const double c : {0.285, 0.653}) {
    const double s = std::sqrt(1 - c * c);
    expect_pivoted_qr<Exec>(Dense<T>(n, n).map(
        [&](int i, int j, T zero) { return i > j ? zero : scalar<T>(std::pow(s, i) * (i == j ? 1 : -c)); }));
  }
  expect_pivoted_qr<Exec>(random<T>(n, n).map([&](int /*i*/, int j, T x) {
    return x * static_cast<Real<T>>(std::pow(Limits::min(), (j * 37 % n - 50) / 60.0));
  }));
  // The steeper ones fall to the level of rounding within one panel.
  for (const double steps : {70, 40, 31, 25, 20, 12}) {
    expect_pivoted_qr<Exec>(
        with_singular_values<T>(n, n, [&](int i) { return std::pow(eps<T>, i / steps); }));
  }
  expect_pivoted_qr<Exec>(of_rank<T>(n, 80, 10));
  expect_pivoted_qr<Exec>(Dense<T>(40, 40));
}

// LAPACK's jpvt can name such columns, and the drop-in passes that on.
TYPED_TEST(Rank, PivotedQrPutsLeadingColumnsFirstEvenBeyondItsSteps) {
  GABBRO_CASE;
  const Stored<Exec, T> a(Dense<T>{{5, 2, 3}}), tau(Dense<T>(1, 1));
  const Infos<Exec> jpvt(3);
  Kokkos::deep_copy(jpvt.one(0), 0);
  detail::geqp3(detail::ContextFor(exec), a.shape().first, detail::describe(jpvt.all()), true,
                tau.shape().first, {}, nullptr);
  EXPECT_EQ(jpvt.fetch(), (std::vector<int>{2, 3, 1}));
  EXPECT_TRUE(equal(a.fetch(), {{2, 3, 5}}));
}

TYPED_TEST(Rank, PivotedQrStopsAtAToleranceOrARank) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for (const int rank : {0, 1, 31, 32, 33, 70}) {
    EXPECT_EQ(expect_pivoted_qr<Exec>(of_rank<T>(120, 100, rank), rank, {1e-4}), rank);
    EXPECT_EQ(expect_pivoted_qr<Exec>(random<T>(100, 120), rank, {-1, rank}), rank);
  }
}

template <class Exec, class T>
int expect_pivoted_cholesky(const Dense<T>& given, int turn, const Truncation& stop = {}) {
  SCOPED_TRACE(testing::Message() << "order " << given.rows << ", turn " << turn);
  const Uplo uplo = triangles[turn % 2];
  const int n = given.rows;
  const Stored<Exec, T> a(given.poisoned(uplo), storage_at(turn / 2));
  const Infos<Exec> piv(n);
  const Ranked found = pstrf(Exec(), uplo, a.view(), piv.all(), stop);
  EXPECT_EQ(found.info, found.rank < n ? 1 : 0);
  EXPECT_TRUE(equal(a.fetch(), a.fetch().poisoned(uplo)));
  const auto order = order_of(piv);
  const auto lower =
      turned(a.fetch().triangle(uplo, T(0)), uplo == Uplo::Lower ? Op::NoTrans : Op::ConjTrans);
  const auto l = lower.leading(n, found.rank), schur = hermitian_part(lower);
  const auto rebuilt =
      gram(l).map([&](int i, int j, T x) { return std::min(i, j) < found.rank ? x : x + schur(i, j); });
  EXPECT_TRUE(
      agrees(rebuilt, given.map([&](int i, int j, T /*x*/) { return given(order[i], order[j]); }), n));
  for (int k = 1; k < found.rank; ++k) EXPECT_LE(magnitude(l(k, k)), magnitude(l(k - 1, k - 1)));
  return found.rank;
}

TYPED_TEST(Rank, PivotedCholeskyFindsTheRankAndLeavesTheSchurComplement) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n : {0, 1, 2, 5, 64, 65, 200}) {
    for (const int rank : {0, n / 3, std::min(n, 64), n}) {
      const auto a = gram(of_rank<T>(n, n, rank));
      EXPECT_EQ(expect_pivoted_cholesky<Exec>(a, ++turn, {rank == n ? -1 : 1e-4}), rank);
      EXPECT_EQ(expect_pivoted_cholesky<Exec>(a, turn += 2, {-1, rank / 2}), rank / 2);
    }
  }
  EXPECT_EQ(expect_pivoted_cholesky<Exec>(Dense<T>{{-5, 0, 0}, {0, 1, 0}, {0, 0, 4}}, 0), 2);
  const Stored<Exec, T> bad(Dense<T>(70, 70, poison<T>()));
  EXPECT_EQ(pstrf(Exec(), Uplo::Lower, bad.view(), Infos<Exec>(70).all()).rank, 0);
}

/// Returns B as it comes back.
template <class Exec, class T>
std::pair<Dense<T>, Ranked> solve(bool by_svd, const Dense<T>& given, const Dense<T>& sides, int turn = 0,
                                  double rcond = -1) {
  const int m = given.rows, n = given.cols;
  const Stored<Exec, T> a(given, storage_at(turn)),
      b(placed(sides, std::max(m, n), sides.cols, 0, 0, poison<T>()), storage_at(turn, 1));
  const Stored<Exec, Real<T>> s(Dense<Real<T>>(std::min(m, n), 1));
  const Infos<Exec> jpvt(n);
  const Ranked found = by_svd ? gelsd(Exec(), a.view(), b.view(), s.vector(), rcond)
                              : gelsy(Exec(), a.view(), b.view(), jpvt.all(), rcond);
  EXPECT_TRUE(equal(a.fetch(), given));
  if (by_svd && found.info == 0) {
    EXPECT_TRUE(near(s.fetch(), singular_values_of(given),
                     300 * eps<T> * s.fetch().largest() + std::numeric_limits<Real<T>>::denorm_min()));
  }
  return {b.fetch(), found};
}

TYPED_TEST(Rank, LeastSquaresOfAnyRankHaveTheLeastNorm) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& [m, n] :
       {std::pair(0, 0), {0, 2}, {2, 0}, {1, 1}, {6, 6}, {70, 70}, {110, 45}, {45, 110}}) {
    const int k = std::min(m, n);
    for (const int rank : {0, k / 2, k}) {
      const auto a = of_rank<T>(m, n, rank), b = random<T>(m, 1 + turn % 3 * 4, 5);
      const auto inverse = turned(
          with_singular_values<T>(m, n, [&](int i) { return i < rank ? 1 / (2 - (i + 0.0) / rank) : 0; }),
          Op::ConjTrans);
      const auto expected = product(inverse, b), fitted = product(a, expected);
      for (const bool by_svd : {true, false}) {
        SCOPED_TRACE(testing::Message() << m << " x " << n << " of rank " << rank << ", turn " << ++turn);
        const auto [x, found] = solve<typename TypeParam::Exec>(by_svd, a, b, turn, rank == k ? -1 : 1e-4);
        EXPECT_EQ(std::pair(found.rank, found.info), std::pair(rank, 0));
        EXPECT_TRUE(near(x.leading(n, b.cols), expected, 30 * eps<T> * std::sqrt(m + n)));
        double residual = 0, reported = 0;
        for (int i = 0; i < m && rank == n; ++i) {
          residual = std::hypot(residual, magnitude(b(i, 0) - fitted(i, 0)));
          if (i >= n) reported = std::hypot(reported, magnitude(x(i, 0)));
        }
        EXPECT_NEAR(reported, residual, 30 * eps<T> * (m + n));
      }
    }
  }
}

TYPED_TEST(Rank, LeastSquaresWithKnownAnswersAtAnyScale) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const double huge = std::numeric_limits<Real<T>>::max() / 16, tiny = std::ldexp(1.0, subnormal_exponent<T>);
  for (const bool by_svd : {true, false}) {
    for (const double scale : {1.0, huge, tiny}) {
      const auto first = solve<Exec>(by_svd, times(Dense<T>{{0, 1}, {0, 2}, {0, 3}}, scale),
                                     times(Dense<T>{{2}, {4}, {6}}, scale));
      EXPECT_EQ(first.second.rank, 1);
      EXPECT_TRUE(agrees(first.first.leading(2, 1), {{0}, {2}}));
    }
    const auto collinear =
        solve<Exec>(by_svd, Dense<T>{{1, 0, 0}, {1, 1, 1}, {1, 2, 2}}, Dense<T>{{1}, {3}, {5}});
    EXPECT_EQ(collinear.second.rank, 2);
    EXPECT_TRUE(agrees(collinear.first, {{1}, {1}, {1}}));

    for (const double bad : {HUGE_VAL, std::nan("")}) {
      Dense<T> ones(3, 3, T(1)), spoiled = ones;
      spoiled(1, 2) = scalar<T>(bad);
      for (const auto& [a, b] : {std::pair(spoiled, ones), {ones, spoiled}}) {
        const auto [x, found] = solve<Exec>(by_svd, a, b);
        EXPECT_EQ(std::pair(found.rank, found.info), std::pair(0, 1));
        EXPECT_TRUE(equal(x, b));
      }
    }
  }
}

// Pivoting leaves Kahan's matrix as it is, and its diagonal does not show how nearly singular it is.
TYPED_TEST(Rank, GelsyEstimatesTheConditionAndDoesNotTrustTheDiagonal) {
  using T = typename TypeParam::T;
  const int n = 60;
  const auto kahan = Dense<T>(n, n).map([](int i, int j, T zero) {
    return i > j ? zero : scalar<T>(std::pow(0.96, i) * (i == j ? 1 : -0.28) * std::pow(0.999, j));
  });
  const int rank = solve<typename TypeParam::Exec>(false, kahan, Dense<T>(n, 1), 0, 1e-4).second.rank;
  const auto s = singular_values_of(kahan.leading(rank, rank));
  EXPECT_TRUE(s(rank - 1, 0) > 2e-5 * s(0, 0) && s(rank - 1, 0) < 2e-4 * s(0, 0)) << rank;
}

TYPED_TEST(Rank, TrconEstimatesTheConditionOfATriangle) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {1, 7, 90}) {
    for (const Uplo uplo : triangles) {
      for (const Norm norm : {Norm::One, Norm::Inf}) {
        const Diag diag = ++turn % 3 == 0 ? Diag::Unit : Diag::NonUnit;
        const auto given =
            tame<T>(n, n)
                .map([&](int i, int /*j*/, T x) { return x * static_cast<Real<T>>(std::pow(0.95, i)); })
                .poisoned(uplo, diag);
        const Stored<Exec, T> a(given, storage_at(turn)), inverse(given);
        ASSERT_EQ(trtri(exec, uplo, diag, inverse.view()), 0);
        const double ratio = trcon(exec, norm, uplo, diag, a.view()) *
                             lantr(exec, norm, uplo, diag, a.view()) *
                             lantr(exec, norm, uplo, diag, inverse.view());
        EXPECT_TRUE(ratio > 0.99 && ratio < 3) << ratio;
      }
    }
  }
  EXPECT_EQ(
      trcon(exec, Norm::One, Uplo::Upper, Diag::NonUnit, Stored<Exec, T>(Dense<T>{{1, 1}, {0, 0}}).view()),
      0);
}

TYPED_TEST(Rank, RefusesWrongArgumentsByName) {
  GABBRO_CASE;
  const Stored<Exec, T> a(Dense<T>(2, 3)), b(Dense<T>(2, 1)), square(Dense<T>(3, 3));
  const Infos<Exec> three(3), two(2), out(2);
  const std::pair<std::function<void()>, std::string> cases[] = {
      {[&] { geqp3(exec, a.view(), two.all(), b.vector()); },
       "geqp3: jpvt has 2 entries but needs 3, as A is 2 x 3"},
      {[&] {
         pstrf(exec, Uplo::Lower, square.view(), three.all(), {0, -1}, out.one(0), out.one(1));
       },
       "pstrf: max_rank is -1 but must not be negative"},
      {[&] { gelsy(exec, a.view(), b.view(), three.all(), -1, out.one(0), out.one(1)); },
       "gelsy: B is 2 x 1 but must have 3 rows, as A is 2 x 3"},
      {[&] { gelsy(exec, a.view(), square.view(), three.all(), std::nan(""), out.one(0), out.one(1)); },
       "gelsy: rcond is NaN"}};
  for (const auto& [call, message] : cases) EXPECT_TRUE(refuses(call, "gabbro::" + message));
}

}  // namespace
}  // namespace gabbro::test::for_rank
