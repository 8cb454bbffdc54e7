// gesvd, bdsdc and gesvd_randomized.
#include "support/spectra.hpp"

namespace gabbro::test::for_svd {
namespace {

GABBRO_SUITE(Svd, EveryScalar);

template <class T>
struct Triplets {
  Dense<T> u;
  Dense<Real<T>> s;
  Dense<T> vh;
  int info;
};

/// With so many left and right vectors.
template <class Exec, class T>
Triplets<T> decompose(const Dense<T>& given, int left, int right, int turn = 0) {
  const Stored<Exec, T> a(given, storage_at(turn)),
      u(Dense<T>(given.rows, left, poison<T>()), storage_at(turn, 1));
  const Stored<Exec, T> vh(Dense<T>(right, given.cols, poison<T>()), storage_at(turn + turn / 4));
  const Stored<Exec, Real<T>> s(Dense<Real<T>>(std::min(given.rows, given.cols), 1), storage_at(turn));
  const int info = left + right > 0 ? gesvd(Exec(), a.view(), s.vector(), u.view(), vh.view())
                                    : gesdd(Exec(), a.view(), s.vector());
  EXPECT_TRUE(equal(a.fetch(), given));
  return {u.fetch(), s.fetch(), vh.fetch(), info};
}

template <class Exec, class T>
void expect_decomposed(const Dense<T>& a, int turn = 0) {
  SCOPED_TRACE(testing::Message() << a.rows << " x " << a.cols << ", turn " << turn);
  const int k = std::min(a.rows, a.cols), left = turn % 2 == 0 ? k : a.rows,
            right = turn % 2 == 0 ? k : a.cols;
  const auto expected = singular_values_of(a);
  const auto all = decompose<Exec>(a, left, right, turn);
  EXPECT_EQ(all.info, 0);
  EXPECT_TRUE(is_svd_of(all.u, all.s, all.vh, a));
  EXPECT_TRUE(agrees(all.s, expected, k));
  EXPECT_TRUE(agrees(decompose<Exec>(a, 0, 0, turn + 1).s, expected, k));
  EXPECT_TRUE(equal(decompose<Exec>(a, left, 0, turn).u, all.u));
  EXPECT_TRUE(equal(decompose<Exec>(a, 0, right, turn).vh, all.vh));
}

TYPED_TEST(Svd, DecomposesEveryShapeInEveryLayout) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n : {0, 1, 2, 3, 4, 7, 31, 32, 33, 34, 64, 65, 66, 97, 130, 200})
    expect_decomposed<typename TypeParam::Exec>(random<T>(n, n, n), ++turn);
  for (const auto& [m, n] : {std::pair(3, 0), {2, 1}, {40, 1}, {5, 4}, {100, 33}, {300, 70}}) {
    for (int repeat = 0; repeat < 2; ++repeat, turn += 3) {
      expect_decomposed<typename TypeParam::Exec>(random<T>(m, n), turn);
      expect_decomposed<typename TypeParam::Exec>(random<T>(n, m), turn);
    }
  }
}

TYPED_TEST(Svd, DecomposesHardSpectra) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const std::function<double(int)> spectra[] = {[](int /*i*/) { return 1.0; },
                                                [](int i) { return i == 0 ? 1.0 : 0.0; },
                                                [](int i) { return i % 3; },
                                                [](int i) { return i == 0 ? 1.0 : eps<T>; },
                                                [](int i) { return 1 + i * 10 * eps<T>; },
                                                [](int i) { return std::pow(eps<T>, i / 40.0); }};
  for (const auto& spectrum : spectra) expect_decomposed<Exec>(with_singular_values<T>(75, 75, spectrum));
  expect_decomposed<Exec>(Dense<T>(40, 50));
  expect_decomposed<Exec>(Dense<T>(70, 70, T(1)));
  expect_decomposed<Exec>(identity<T>(70));
  const double ratio = std::pow(std::numeric_limits<Real<T>>::min(), 0.5 / 70);
  expect_decomposed<Exec>(random<T>(70, 70).map(
      [&](int i, int j, T x) { return x * static_cast<Real<T>>(std::pow(ratio, i + j)); }));
}

TYPED_TEST(Svd, KnownAnswers) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto one = decompose<Exec>(Dense<T>{{-1.23}}, 1, 1);
  EXPECT_TRUE(agrees(one.s, {{1.23}}));
  EXPECT_TRUE(agrees(product(one.u, one.vh), {{-1}}));
  for (const int vectors : {0, 2}) {
    const auto singular = decompose<Exec>(Dense<T>{{0, 3}, {0, 4}}, vectors, vectors);
    EXPECT_TRUE(agrees(singular.s, {{5}, {0}}));
    EXPECT_EQ(singular.s(1, 0), 0);
  }
}

TYPED_TEST(Svd, AScaleChangesOnlyTheExponentsAndTheBitsRepeat) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto a = random_whole<T>(90, 70);
  const auto plain = decompose<Exec>(a, 70, 70);
  for (const int exponent : {std::numeric_limits<Real<T>>::max_exponent - 12, subnormal_exponent<T>, 0}) {
    const auto scaled = decompose<Exec>(times(a, std::ldexp(1.0, exponent)), 70, 70);
    EXPECT_TRUE(near(scaled.s, times(plain.s, std::ldexp(1.0, exponent)),
                     std::numeric_limits<Real<T>>::denorm_min()));
    EXPECT_TRUE(equal(scaled.u, plain.u) && equal(scaled.vh, plain.vh));
  }
}

TYPED_TEST(Svd, ReportsAnInfOrNan) {
  using T = typename TypeParam::T;
  for (const auto& [m, n] : {std::pair(1, 1), {3, 3}, {70, 40}, {2, 9}}) {
    for (const double bad : {HUGE_VAL, std::nan("")}) {
      Dense<T> a(m, n, T(1));
      a(m - 1, n / 2) = scalar<T>(bad);
      for (const int vectors : {0, std::min(m, n)}) {
        const auto result = decompose<typename TypeParam::Exec>(a, vectors, vectors);
        EXPECT_EQ(result.info, 1);
        EXPECT_TRUE(std::isnan(result.s(0, 0)));
      }
    }
  }
}

TYPED_TEST(Svd, DecomposesBidiagonalMatrices) {
  GABBRO_CASE;
  using R = Real<T>;
  int turn = 0;
  for (const int n : {0, 1, 2, 3, 10, 33, 120}) {
    const auto noise = random<double>(n, 2);
    const std::function<double(int, int)> kinds[] = {
        [&](int i, int j) { return noise(i, j); },
        [](int /*i*/, int /*j*/) { return 1.0; },
        [](int /*i*/, int j) { return j; },
        [&](int i, int j) { return (i + j) % 4 == 0 ? 0 : noise(i, j); },
        [&](int i, int j) { return j == 0 ? 1 : 20 * eps<T> * noise(i, j); },
        [](int i, int j) { return j == 0         ? std::abs(i % 11 - 5) + 1
                                  : i % 11 == 10 ? std::sqrt(eps<T>)
                                                 : 1; },
        [&](int i, int j) {
          return noise(i, j) * std::pow(std::numeric_limits<R>::denorm_min(), (i + 0.0) / n);
        }};
    for (const auto& kind : kinds) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
      const Uplo uplo = triangles[turn % 2];
      const auto column = [&](int rows, int j) {
        return Dense<R>(rows, 1).map([&](int i, int, R) { return static_cast<R>(kind(i, j)); });
      };
      const auto d = column(n, 0), e = column(std::max(n - 1, 0), 1);
      const auto b = tridiagonal<T>(d, e).triangle(uplo, T(0));
      const Stored<Exec, R> s(d, storage_at(turn)), values(d), beside(e, storage_at(turn + 1));
      const Stored<Exec, T> u(b, storage_at(turn)), vh(b, storage_at(turn / 2)), none(Dense<T>(0, 0));
      EXPECT_EQ(bdsdc(exec, uplo, s.vector(), beside.vector(), u.view(), vh.view()), 0);
      EXPECT_EQ(bdsdc(exec, uplo, values.vector(), beside.vector(), none.view(), none.view()), 0);
      EXPECT_TRUE(is_svd_of(u.fetch(), s.fetch(), vh.fetch(), b));
      EXPECT_TRUE(agrees(values.fetch(), s.fetch(), n));
    }
  }
}

TYPED_TEST(Svd, RandomizedFindsTheLeadingTripletsAndKnowsItsError) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& [m, n, k] : {std::tuple(200, 90, 12), {60, 150, 5}, {20, 14, 14}, {9, 9, 0}}) {
    SCOPED_TRACE(testing::Message() << m << " x " << n);
    const auto value = [](int i) { return 1e10 * std::pow(0.7, i); };
    const auto given = with_singular_values<T>(m, n, value);
    const Stored<Exec, T> a(given, storage_at(++turn)), u(Dense<T>(m, k), storage_at(turn + 1)),
        vh(Dense<T>(k, n), storage_at(turn + 2));
    const Stored<Exec, Real<T>> s(Dense<Real<T>>(k, 1));
    const auto run = [&](const Randomized& options) {
      return gesvd_randomized(exec, a.view(), s.vector(), u.view(), vh.view(), options);
    };
    const auto [error, info] = run({});
    EXPECT_EQ(info, 0);
    const auto left = u.fetch(), rebuilt = product(times_values(left, s.fetch()), vh.fetch());
    EXPECT_TRUE(is_svd_of(left, s.fetch(), vh.fetch(), rebuilt));
    for (int i = 0; i < k; ++i) EXPECT_NEAR(s.fetch()(i, 0), value(i), 1e-5 * value(0));
    double missed = 0, best = 0;
    for (std::size_t e = 0; e < given.entries.size(); ++e)
      missed = std::hypot(missed, magnitude(given.entries[e] - rebuilt.entries[e]));
    for (int i = k; i < std::min(m, n); ++i) best = std::hypot(best, value(i));
    const double rounding = 300 * eps<T> * value(0);
    EXPECT_LE(missed, 1.01 * best + rounding);
    EXPECT_TRUE(error < 2 * missed + rounding && missed < 2 * error + rounding) << error << " for " << missed;

    EXPECT_EQ(run({}).error, error);
    EXPECT_TRUE(equal(u.fetch(), left));
    EXPECT_EQ(run({2, 10, 7}).error == error, k == 0);
  }
  const Stored<Exec, T> bad(Dense<T>(5, 5, poison<T>())), none(Dense<T>(0, 0));
  EXPECT_EQ(gesvd_randomized(exec, bad.view(), Stored<Exec, Real<T>>(Dense<Real<T>>(2, 1)).vector(),
                             none.view(), none.view())
                .info,
            1);
}

TYPED_TEST(Svd, RefusesWrongArgumentsByName) {
  GABBRO_CASE;
  const Stored<Exec, T> a(Dense<T>(5, 3)), square(Dense<T>(4, 4)), none(Dense<T>(0, 0));
  const Stored<Exec, Real<T>> s(Dense<Real<T>>(3, 1)), many(Dense<Real<T>>(4, 1));
  const Infos<Exec> info;
  const auto sample = [&](const auto& values, const Randomized& options) {
    return [&, values, options] {
      static_cast<void>(gesvd_randomized(exec, a.view(), values, none.view(), none.view(), options));
    };
  };
  const std::pair<std::function<void()>, std::string> cases[] = {
      {[&] { gesvd(exec, square.view(), s.vector(), info.one()); },
       "gesvd: s has 3 entries but needs 4, as A is 4 x 4"},
      {[&] { gesvd(exec, a.view(), s.vector(), square.view(), none.view(), info.one()); },
       "gesvd: U is 4 x 4 but must be 5 x 3, square or empty, as A is 5 x 3"},
      {[&] { gesvd(exec, a.view(), s.vector(), a.view(), none.view(), info.one()); },
       "gesvd: U is written, so it must not share elements with A"},
      {sample(many.vector(), {}), "gesvd_randomized: s has 4 entries but may have at most 3, as A is 5 x 3"},
      {sample(s.vector(), {-1}), "gesvd_randomized: power_steps is -1 but must not be negative"}};
  for (const auto& [call, message] : cases) EXPECT_TRUE(refuses(call, "gabbro::" + message));
}

}  // namespace
}  // namespace gabbro::test::for_svd
