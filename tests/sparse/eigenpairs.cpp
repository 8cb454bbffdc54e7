#include <numeric>

#include "support.hpp"

namespace gabbro::test {
namespace {

using sparse::Which;

GABBRO_SUITE(SparseEigenpairs, EveryScalar);

std::vector<double> grid_spectrum(int side) {
  const double angle = std::acos(-1.0) / (side + 1);
  std::vector<double> values;
  for (int i = 1; i <= side; ++i) {
    for (int j = 1; j <= side; ++j) values.push_back(4 - 2 * std::cos(i * angle) - 2 * std::cos(j * angle));
  }
  return values;
}

/// Returns the steps that it took.
template <class Exec, class T, class... M>
int check(const Exec& exec, Which which, const Dense<T>& a, std::vector<double> spectrum,
          const Dense<T>& guess, const M&... m) {
  const int k = guess.cols;
  SCOPED_TRACE(testing::Message() << "n " << a.rows << ", k " << k);
  std::sort(spectrum.begin(), spectrum.end());
  const double norm = std::max(-spectrum.front(), spectrum.back()), tolerance = default_rtol<T> * norm;
  if (which == Which::Largest) std::reverse(spectrum.begin(), spectrum.end());
  const Stored<Exec, T> x(guess, storage_at(k));
  const Vector<Exec, Real<T>> values("values", k);
  const auto report = sparse::lobpcg(exec, which, csr_of<Exec>(a), values, x.view(), {}, m...);
  EXPECT_TRUE(report.converged());
  EXPECT_EQ(report.history.size(), report.iterations + 1U);

  const auto found = fetched(values);
  const auto vectors = x.fetch();
  for (int j = 0; j < k; ++j) EXPECT_NEAR(found[j], spectrum[j], tolerance);
  EXPECT_TRUE(agrees(product(vectors, vectors, Op::ConjTrans), identity<T>(k), a.rows));
  const double size = frobenius(
      residual_of(a, vectors, vectors.map([&](int /*i*/, int j, T entry) { return entry * found[j]; })));
  EXPECT_LE(report.residual, tolerance * 1.001);
  EXPECT_NEAR(report.residual, size, 30 * eps<T> * norm);
  return report.iterations;
}

TYPED_TEST(SparseEigenpairs, FindsEitherEndOfTheSpectrum) {
  GABBRO_CASE;
  const auto a = grid_matrix<T>(12);
  for (const int k : {1, 3, 6}) {
    check(exec, Which::Largest, a, grid_spectrum(12), random<T>(144, k));
    const int plain = check(exec, Which::Smallest, a, grid_spectrum(12), Dense<T>(144, k));
    EXPECT_LT(plain, 150);
    EXPECT_LT(check(exec, Which::Smallest, a, grid_spectrum(12), Dense<T>(144, k),
                    sparse::ic(exec, csr_of<Exec>(a), 1)),
              plain);
  }
}

TYPED_TEST(SparseEigenpairs, SolvesAPencilWithAMassMatrix) {
  GABBRO_CASE;
  // Linear elements on a string, with the unknowns scaled at random, which changes no eigenvalue.
  for (const auto& [n, k] : {std::pair{5, 2}, {12, 3}, {150, 1}, {150, 10}}) {
    const auto scales = random<T>(n, 1).map([](int /*i*/, int /*j*/, T x) { return x + T(2); });
    const auto scaled = [&](const Dense<T>& m) {
      return m.map(
          [&](int i, int j, T x) { return detail::conjugate_if(true, scales(i, 0)) * x * scales(j, 0); });
    };
    const auto a = scaled(tridiagonal<T>(n, -1, 2.01, -1)), b = scaled(tridiagonal<T>(n, 1e-4, 4e-4, 1e-4));
    const auto mass = csr_of<Exec>(b);
    const Stored<Exec, T> x(Dense<T>(n, k), storage_at(k));
    const Vector<Exec, Real<T>> values("values", k);
    const auto times_mass = [&](const auto& v, const auto& y) { sparse::spmv(exec, 1, mass, v, 0, y); };
    const auto m = sparse::ic(exec, csr_of<Exec>(a));
    const auto report =
        k == 1 ? sparse::lobpcg(exec, Which::Smallest, csr_of<Exec>(a), times_mass, values, x.view(), {}, m)
               : sparse::lobpcg(exec, Which::Smallest, csr_of<Exec>(a), mass, values, x.view(), {}, m);
    EXPECT_TRUE(report.converged()) << n;
    const auto found = fetched(values);
    for (int j = 0; j < k; ++j) {
      const double c = std::cos(std::acos(-1.0) * (j + 1) / (n + 1)),
                   expected = (2.01 - 2 * c) / (4e-4 + 2e-4 * c);
      EXPECT_NEAR(found[j], expected, 100 * default_rtol<T> * expected);
    }
    const auto vectors = x.fetch(), bx = product(b, vectors);
    EXPECT_TRUE(agrees(product(vectors, bx, Op::ConjTrans), identity<T>(k), n));
    EXPECT_NEAR(report.residual, frobenius(residual_of(a, vectors, bx.map([&](int /*i*/, int j, T entry) {
                  return entry * found[j];
                }))),
                30 * eps<T> * a.largest() * frobenius(vectors));
  }

  const auto a = csr_of<Exec>(tridiagonal<T>(50, -1, 2, -1)),
             negative = csr_of<Exec>(tridiagonal<T>(50, 0, -1, 0));
  const Vector<Exec, T> x("x", 50);
  const Vector<Exec, Real<T>> value("value", 1);
  EXPECT_EQ(sparse::lobpcg(exec, Which::Largest, a, negative, value, x).cause, "B is not positive definite");
  EXPECT_EQ(fetched(x), std::vector<T>(50));
  EXPECT_TRUE(
      refuses([&] { return sparse::lobpcg(exec, Which::Largest, a, csr_of<Exec>(identity<T>(2)), value, x); },
              "gabbro::sparse::lobpcg: B is 2 x 2 but X is 50 x 1"));
}

TYPED_TEST(SparseEigenpairs, StopsWorkingOnPairsThatHaveConverged) {
  GABBRO_CASE;
  const int n = 300, k = 6;  // The first five stand well apart, and the sixth has close neighbours.
  const auto entry = [](int i) { return i < 5 ? i + 1.0 : 100 + 0.5 * i; };
  const auto a =
      Dense<T>(n, n).map([&](int i, int j, T /*zero*/) { return scalar<T>(i == j ? entry(i) : 0, 0); });
  std::vector<double> spectrum(n);
  for (int i = 0; i < n; ++i) spectrum[i] = entry(i);
  int calls = 0;
  const auto counting = [&](const auto& x, const auto& y) { ++calls, Kokkos::deep_copy(exec, y, x); };
  const int steps = check(exec, Which::Smallest, a, spectrum, Dense<T>(n, k), counting);
  EXPECT_LT(calls, k * steps / 2);
}

TYPED_TEST(SparseEigenpairs, DoesNotLockEveryPairBeforeOneToleranceIsMet) {
  GABBRO_CASE;
  const auto a = csr_of<Exec>(grid_matrix<T>(16, 0, 1e-7 - grid_spectrum(16)[0]));
  sparse::Options options;
  for (const double share : {0.1, 0.01}) {
    options.rtol = sizeof(Real<T>) == 8 ? 1e-5 : 1e-2, options.atol = share * *options.rtol;
    const Stored<Exec, T> x(Dense<T>(256, 4), Storage::ColumnMajor);
    const Vector<Exec, Real<T>> values("values", 4);
    EXPECT_TRUE(sparse::lobpcg(exec, Which::Smallest, a, values, x.view(), options).converged()) << share;
  }
}

TYPED_TEST(SparseEigenpairs, SurvivesABasisThatLosesItsRank) {
  GABBRO_CASE;
  for (const int k : {1, 2, 3, 4, 5, 9})
    check(exec, Which::Smallest, grid_matrix<T>(3), grid_spectrum(3), Dense<T>(9, k));
  check(exec, Which::Smallest, grid_matrix<T>(6), grid_spectrum(6),
        Dense<T>(36, 3, T(1)).map([](int i, int /*j*/, T one) { return one * Real<T>(i * i % 7); }));
  EXPECT_EQ(check(exec, Which::Largest, identity<T>(20), std::vector(20, 1.0), Dense<T>(20, 2)), 0);
  EXPECT_EQ(check(exec, Which::Largest, Dense<T>(20, 20), std::vector(20, 0.0), Dense<T>(20, 2)), 0);

  // One column of the guess is exact, so its residual is zero from the start.
  std::vector<double> spectrum(40);
  std::iota(spectrum.begin(), spectrum.end(), -1.0);
  const auto diagonal =
      identity<T>(40).map([&](int i, int /*j*/, T x) { return x * static_cast<Real<T>>(spectrum[i]); });
  check(exec, Which::Smallest, diagonal, spectrum,
        random<T>(40, 3).map([](int i, int j, T x) { return j == 0 ? T(i == 0 ? 1 : 0) : x; }));
}

TYPED_TEST(SparseEigenpairs, AHugeEntryHidesNoSmallEigenvalue) {
  GABBRO_CASE;
  const int n = sizeof(Real<T>) == 8 ? 100 : 20;
  auto dense = tridiagonal<T>(n, -1, 2, -1);
  dense(0, 0) = scalar<T>(1e15);
  const auto a = csr_of<Exec>(dense);
  for (const bool is_preconditioned : {false, true}) {
    const Vector<Exec, Real<T>> values("values", 2);
    const Stored<Exec, T> x(Dense<T>(n, 2));
    const auto m = is_preconditioned ? sparse::ic(exec, a) : sparse::Preconditioner<T, Exec>();
    const auto report = sparse::lobpcg(exec, Which::Smallest, a, values, x.view(), {}, m);
    // It may say that it has no answer, unless it has both a preconditioner and double precision.
    EXPECT_TRUE(report.converged() || !is_preconditioned || sizeof(Real<T>) < 8) << report.cause;
    for (int j = 0; j < 2 && report.converged(); ++j) {
      const double expected = 2 - 2 * std::cos((j + 1) * std::acos(-1.0) / n);
      EXPECT_NEAR(fetched(values)[j], expected, 100 * default_rtol<T> * expected) << is_preconditioned;
    }
  }
}

TYPED_TEST(SparseEigenpairs, ReportsWhyItStopped) {
  GABBRO_CASE;
  const Vector<Exec, Real<T>> value("value", 1);
  const Vector<Exec, T> x("x", 144);
  sparse::Options options;
  options.max_iterations = 5;
  const auto report =
      sparse::lobpcg(exec, Which::Smallest, csr_of<Exec>(grid_matrix<T>(12)), value, x, options);
  EXPECT_EQ(report.status, sparse::Status::IterationLimit);
  EXPECT_EQ(report.iterations, 5);
  const auto before = fetched(x);
  const auto poisoned = [&](const auto& /*from*/, const auto& to) {
    Kokkos::deep_copy(exec, to, poison<T>());
  };
  EXPECT_EQ(sparse::lobpcg(exec, Which::Smallest, poisoned, value, x).status, sparse::Status::Breakdown);
  EXPECT_EQ(fetched(x), before);
}

}  // namespace
}  // namespace gabbro::test
