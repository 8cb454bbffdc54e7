// The routines that gabbro::multi and gabbro::mpi share, beside the reference LAPACK, as seeded properties.
//
// The including file names its namespace `tested`. Its Site deals a matrix to its ranks in some random way,
// as a submatrix of a larger one that is poison. No check returns early, since other ranks would wait for it.
#pragma once

#include <support/cases.hpp>
#include <support/orthogonal.hpp>

#define GABBRO_ON(site, routine, ...) \
  (site).apply([&](const auto&... where) { return tested::routine(where..., __VA_ARGS__); })

namespace gabbro::test::on_grid {

/// The same numbers on every rank.
class Dice {
 public:
  explicit Dice(unsigned seed) : bits_(seed) {}
  int below(int count) { return static_cast<int>(bits_() % static_cast<unsigned>(count)); }
  template <class Value>
  Value among(std::initializer_list<Value> values) {
    return values.begin()[below(static_cast<int>(values.size()))];
  }

 private:
  std::mt19937 bits_;
};

/// How the operands of one call lie: as ScaLAPACK wants them, or each in its own way.
struct Framing {
  int row_block, col_block, top, left, shift;

  static Framing usual(int block) { return {block, block, 0, 0, 0}; }
  static Framing any(Dice& dice) {
    const auto block = [&] { return dice.among({1, 3, 4, 7, 16, 33, 200}); };
    return {block(), block(), dice.below(12), dice.below(12), dice.below(6)};
  }
};

template <class Site, class T>
class Trial {
 public:
  Trial(const Site& site, unsigned seed)
      : site_(site), dice_(seed), block_(dice_.among({0, 0, 2, 5, 8, 32})) {}

  void lu(int m, int n) {
    const auto given = random<T>(m, n, dice_.below(1000));
    const auto a = deal(given);
    const auto ipiv = a.pivots();
    EXPECT_EQ(GABBRO_ON(site_, getrf, a.matrix(), ipiv.view()), 0);
    const auto factors = a.fetch();
    const auto pivots = ipiv.fetch();
    const int steps = std::min(m, n);
    auto swapped = given, reference = given;
    for (int k = 0; k < steps; ++k) {
      for (int j = 0; j < n; ++j) std::swap(swapped(k, j), swapped(std::clamp(pivots[k], 1, m) - 1, j));
    }
    const auto l = factors.leading(m, steps).triangle(Uplo::Lower, T(0), Diag::Unit),
               u = factors.leading(steps, n).triangle(Uplo::Upper, T(0));
    EXPECT_TRUE(near(product(l, u), swapped, 30 * eps<T> * std::sqrt(steps) * u.largest()));
    EXPECT_LE(l.largest(), is_complex<T> ? 1.415 : 1.001);
    std::vector<int> expected(steps);
    lapack::getrf(reference.raw(), expected.data());
    EXPECT_TRUE(sizeof(Real<T>) == 4 ||
                pivots == expected);  // In single precision, rounding breaks near ties.
  }

  void lu_solves() {
    const int n = order();
    const auto given = random<T>(n, n, dice_.below(1000)), rhs = random<T>(n, width(), 2);
    const auto a = deal(given), b = deal(rhs), c = deal(rhs);
    const auto ipiv = a.pivots();
    EXPECT_EQ(GABBRO_ON(site_, gesv, a.matrix(), ipiv.view(), b.matrix()), 0);
    EXPECT_TRUE(solves(given, b.fetch(), rhs));
    const Op op = ops[dice_.below(3)];
    GABBRO_ON(site_, getrs, op, a.matrix(), ipiv.view(), c.matrix());
    EXPECT_TRUE(solves(given, c.fetch(), rhs, op));
  }

  /// Two columns are zero, or the matrix has a NaN.
  void lu_fails() {
    const int n = 2 + order(), k = dice_.below(n);
    const auto rhs = random<T>(n, 2);
    const auto a = deal(random<T>(n, n).map(
                   [&](int /*i*/, int j, T x) { return j == k || j == n - 1 ? T(0) : x; })),
               b = deal(rhs);
    EXPECT_EQ(GABBRO_ON(site_, gesv, a.matrix(), a.pivots().view(), b.matrix()), k + 1);
    EXPECT_TRUE(equal(b.fetch(), rhs));
    const auto spoilt =
        deal(random<T>(n, n).map([&](int i, int j, T x) { return i == k && j == n / 2 ? poison<T>() : x; }));
    EXPECT_EQ(GABBRO_ON(site_, gesv, spoilt.matrix(), spoilt.pivots().view(), b.matrix()), 0);
    EXPECT_TRUE(std::isnan(magnitude(b.fetch()(0, 0))));
  }

  void qr(int m, int n, bool applies = true) {
    const int zero = dice_.below(3 * n + 1);
    const auto given =
        random<T>(m, n, dice_.below(1000)).map([&](int /*i*/, int j, T x) { return j == zero ? T(0) : x; });
    const auto a = deal(given);
    const auto tau = a.tau();
    GABBRO_ON(site_, geqrf, a.matrix(), tau.view());
    const auto factors = a.fetch();
    Dense<T> scalars(std::min(m, n), 1), expected = scalars;
    scalars.entries = tau.fetch();
    EXPECT_TRUE(is_qr_of(factors, scalars, given));
    lapack::factor(Factorization::QR, Dense<T>(given).raw(), expected.entries.data());
    EXPECT_TRUE(m < 2 * n || agrees(scalars, expected, m));
    if (!applies) return;

    auto q = placed(factors.leading(m, scalars.rows), m, m);
    lapack::generate(Factorization::QR, q.raw(), scalars.entries.data(), scalars.rows);
    const Side side = dice_.among({Side::Left, Side::Right});
    const Op op = ops[dice_.below(3)];
    const auto x = side == Side::Left ? random<T>(m, width()) : random<T>(width(), m);
    const auto c = deal(x);
    GABBRO_ON(site_, unmqr, side, op, a.matrix(), tau.view(), c.matrix());
    EXPECT_TRUE(
        agrees(c.fetch(), side == Side::Left ? product(q, x, op) : product(x, q, Op::NoTrans, op), m));
  }

  /// The plain routine is the reference for all of A and B, and has its own tests against LAPACK.
  void least_squares() {
    const int m = order(), n = order(), nrhs = width();
    const Op op = ops[dice_.below(3)];
    const double unit =
        std::ldexp(1.0, dice_.among({0, 0, 1, -1}) * (std::numeric_limits<Real<T>>::max_exponent - 12));
    const int zero = dice_.below(5 * std::min(m, n) + 1);
    const auto given = times(tame<T>(m, n), unit).map([&](int i, int j, T x) {
      return (m >= n ? j : i) == zero ? T(0) : x;
    });
    const auto rhs = placed(times(random<T>(op == Op::NoTrans ? m : n, nrhs), unit), std::max(m, n), nrhs, 0,
                            0, poison<T>());
    const auto a = deal(given), b = deal(rhs);
    const Stored<Host, T> plain_a(given), plain_b(rhs);
    const int info = gabbro::gels(Host(), op, plain_a.view(), plain_b.view());
    EXPECT_EQ(GABBRO_ON(site_, gels, op, a.matrix(), b.matrix()), info);
    const auto x = b.fetch(), expected = plain_b.fetch();
    const int solved = op == Op::NoTrans ? n : m;
    EXPECT_TRUE(agrees(x.leading(solved, nrhs), expected.leading(solved, nrhs), 4 * (m + n)));
    EXPECT_TRUE(agrees(placed(x, x.rows - solved, nrhs, -solved),
                       placed(expected, x.rows - solved, nrhs, -solved), 100 * (m + n)));
    EXPECT_TRUE(info != 0 || nrhs == 0 ||
                agrees(m >= n ? band(a.fetch(), -n, 0) : band(a.fetch(), 0, m),
                       m >= n ? band(plain_a.fetch(), -n, 0) : band(plain_a.fetch(), 0, m), m + n));
  }

  void cholesky_and_inverse() {
    const Uplo uplo = triangles[dice_.below(2)];
    DefiniteSystem<T> system(uplo, order(), width());
    const int n = system.a.rows;
    const auto a = deal(system.a), b = deal(system.b);
    EXPECT_EQ(GABBRO_ON(site_, posv, uplo, a.matrix(), b.matrix()), 0);
    EXPECT_TRUE(agrees(a.fetch(), system.factor, n));
    EXPECT_TRUE(agrees(b.fetch(), system.x, n));
    auto inverse = system.factor;
    lapack::potri(uplo, inverse.raw());
    EXPECT_EQ(GABBRO_ON(site_, potri, uplo, a.matrix()), 0);
    EXPECT_TRUE(agrees(a.fetch(), inverse, n));
    if (n == 0) return;
    const int k = dice_.below(n);
    system.factor(k, k) = system.factor(n - 1, n - 1) = T(0);
    const auto singular = deal(system.factor);
    EXPECT_EQ(GABBRO_ON(site_, potri, uplo, singular.matrix()), k + 1);
    EXPECT_TRUE(equal(singular.fetch(), system.factor));
  }

  void standard_form() {
    const Uplo uplo = triangles[dice_.below(2)];
    const int n = order(), itype = 1 + dice_.below(3);
    const auto given = mirrored(random<T>(n, n), true), factor = DefiniteSystem<T>(uplo, n, 0).factor;
    const auto a = deal(given.poisoned(uplo)), b = deal(factor);
    GABBRO_ON(site_, hegst, itype, uplo, a.matrix(), b.matrix());
    auto l = turned(factor.triangle(uplo, T(0)), uplo == Uplo::Lower ? Op::NoTrans : Op::ConjTrans);
    if (itype == 1) lapack::trtri(Uplo::Lower, Diag::NonUnit, l.raw()), l = turned(l, Op::ConjTrans);
    EXPECT_TRUE(agrees(a.fetch(), product(l, product(given, l), Op::ConjTrans).poisoned(uplo), n));
    EXPECT_TRUE(equal(b.fetch(), factor));
  }

  void products() {
    const int m = order(), n = width(), k = order();
    const Op op = dice_.among({Op::NoTrans, Op::ConjTrans}), op_b = ops[dice_.below(3)];
    const Uplo uplo = triangles[dice_.below(2)];
    const auto alpha = dice_.among<Real<T>>({0.75, -1, 0}), beta = dice_.among<Real<T>>({-1.5, 1, 0});
    const auto x = turned(random<T>(m, k), op), y = turned(random<T>(k, n, 2), op_b);
    const auto start = [&](int cols) {
      return beta == 0 ? Dense<T>(m, cols, poison<T>()) : random<T>(m, cols, 3);
    };
    auto general = start(n), hermitian = start(m).poisoned(uplo);
    const auto a = deal(alpha == 0 ? Dense<T>(x.rows, x.cols, poison<T>()) : x), b = deal(y),
               c = deal(general), h = deal(hermitian);
    GABBRO_ON(site_, gemm, op, op_b, alpha, a.matrix(), b.matrix(), beta, c.matrix());
    GABBRO_ON(site_, herk, uplo, op, alpha, a.matrix(), beta, h.matrix());
    lapack::gemm(op, op_b, T(alpha), x.raw(), y.raw(), T(beta), general.raw());
    lapack::herk(uplo, op, alpha, x.raw(), beta, hermitian.raw());
    EXPECT_TRUE(agrees(c.fetch(), general, k + 1));
    EXPECT_TRUE(agrees(h.fetch(), hermitian, k + 1));
  }

  void triangular_solve() {
    const TriangularSystem<T> s(dice_.below(TriangularSystem<T>::cases), order(), width());
    const auto a = deal(s.a), b = deal(s.b);
    GABBRO_ON(site_, trsm, s.side, s.uplo, s.op, s.diag, s.alpha, a.matrix(), b.matrix());
    EXPECT_TRUE(agrees(b.fetch(), s.x, s.a.rows));
  }

  /// The plain routines are the reference, and have their own tests against LAPACK.
  void norms() {
    const Uplo uplo = triangles[dice_.below(2)];
    const Diag diag = dice_.among({Diag::Unit, Diag::NonUnit});
    const int m = order(), n = 3 * order();
    const double unit =
        std::ldexp(1.0, dice_.among({0, 1, -1}) * (std::numeric_limits<Real<T>>::max_exponent - 12));
    auto given = times(random<T>(m, n), unit);
    if (m * n > 0 && dice_.below(4) == 0)
      given(dice_.below(m), dice_.below(n)) = dice_.among({poison<T>(), scalar<T>(HUGE_VAL)});
    const auto trapezoid = given.poisoned(uplo, diag), half = placed(given, m, m).poisoned(uplo);
    const auto a = deal(given), t = deal(trapezoid), h = deal(half);
    const auto expect = [&](double actual, double expected) {
      EXPECT_TRUE(actual == expected || (std::isnan(actual) && std::isnan(expected)) ||
                  std::fabs(actual - expected) <= 30 * eps<T> * expected)
          << actual << " is not " << expected;
    };
    for (const Norm norm : {Norm::Max, Norm::One, Norm::Inf, Norm::Frobenius}) {
      SCOPED_TRACE(static_cast<int>(norm));
      expect(GABBRO_ON(site_, lange, norm, a.matrix()),
             gabbro::lange(Host(), norm, Stored<Host, T>(given).view()));
      expect(GABBRO_ON(site_, lantr, norm, uplo, diag, t.matrix()),
             gabbro::lantr(Host(), norm, uplo, diag, Stored<Host, T>(trapezoid).view()));
      expect(GABBRO_ON(site_, lanhe, norm, uplo, h.matrix()),
             gabbro::lanhe(Host(), norm, uplo, Stored<Host, T>(half).view()));
      expect(GABBRO_ON(site_, lansy, norm, uplo, h.matrix()),
             gabbro::lansy(Host(), norm, uplo, Stored<Host, T>(half).view()));
    }
  }

  void redistribution() {
    const auto given = random<T>(order(), width());
    const auto a = site_.deal(given, Framing::any(dice_), dice_), b = deal(Dense<T>(given.rows, given.cols));
    GABBRO_ON(site_, redistribute, a.matrix(), b.matrix());
    EXPECT_TRUE(equal(b.fetch(), given));
  }

  /// Panels that are too tall for one rank to factor: in blocks of 40, and with a last one that is not.
  void tall_panels() {
    block_ = 40;
    const int m = (std::is_same_v<typename Site::Exec, Host> ? 8192 : 65536) + 60;
    lu(m, 90), qr(m, 90, false);
  }

  int order() { return dice_.among({0, 1, 2, 5, 9, 17, 40, 61, 90}) + dice_.below(2); }

 private:
  int width() { return dice_.among({0, 1, 1, 3, 8, 30, 70}); }
  auto deal(const Dense<T>& a) {
    return site_.deal(a, block_ > 0 ? Framing::usual(block_) : Framing::any(dice_), dice_);
  }

  const Site& site_;
  Dice dice_;
  int block_;
};

/// Calls f(a Trial) for some seeds.
template <class T, class Site, class F>
void for_seeds(const Site& site, int count, const F& f) {
  static unsigned seed = 0;
  for (int turn = 0; turn < count; ++turn) {
    SCOPED_TRACE(testing::Message() << "seed " << ++seed);
    Trial<Site, T> trial(site, seed);
    f(trial);
  }
}

}  // namespace gabbro::test::on_grid

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_GRID_TEST(Suite, Name, count, ...)                                                        \
  TYPED_TEST(Suite, Name) {                                                                              \
    using T = typename TypeParam::T;                                                                     \
    for_each_site<typename TypeParam::Exec, T>(                                                          \
        [](const auto& site) { on_grid::for_seeds<T>(site, count, [](auto& trial) { __VA_ARGS__; }); }); \
  }

/// The tests of a suite, given for_each_site<Exec, T>(f).
#define GABBRO_GRID_TESTS(Suite)                                                                           \
  GABBRO_GRID_TEST(Suite, LuHasLapacksPivots, 12, const int m = trial.order(); trial.lu(m, trial.order())) \
  GABBRO_GRID_TEST(Suite, LuSolves, 8, trial.lu_solves())                                                  \
  GABBRO_GRID_TEST(Suite, LuReportsAZeroPivotAndSurvivesANan, 3, trial.lu_fails())                         \
  GABBRO_GRID_TEST(Suite, QrHasLapacksReflectors, 12, const int m = trial.order();                         \
                   trial.qr(m, trial.order()))                                                             \
  GABBRO_GRID_TEST(Suite, TallPanelsAreShared, 1, trial.tall_panels())                                     \
  GABBRO_GRID_TEST(Suite, LeastSquares, 12, trial.least_squares())                                         \
  GABBRO_GRID_TEST(Suite, CholeskyAndInverse, 8, trial.cholesky_and_inverse())                             \
  GABBRO_GRID_TEST(Suite, StandardForm, 8, trial.standard_form())                                          \
  GABBRO_GRID_TEST(Suite, Products, 10, trial.products())                                                  \
  GABBRO_GRID_TEST(Suite, TriangularSolves, 16, trial.triangular_solve())                                  \
  GABBRO_GRID_TEST(Suite, Norms, 5, trial.norms())                                                         \
  GABBRO_GRID_TEST(Suite, Redistribution, 8, trial.redistribution())
// NOLINTEND(bugprone-macro-parentheses)
