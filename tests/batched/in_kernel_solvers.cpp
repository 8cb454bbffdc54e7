// The spectral, least-squares and band routines of gabbro::team and gabbro::serial.
#include "support/band_checks.hpp"
#include "support/solver_kernels.hpp"
#include "support/spectral_checks.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(InKernelSpectral, OnEachSpace<TwoCasesOn>);
GABBRO_SUITE(InKernelBand, OnEachSpace<TwoCasesOn>);

using Shapes = std::vector<std::pair<int, int>>;

template <class TypeParam, class T = typename TypeParam::T>
Solver<T> kernel_solver(const Threads& threads, int turn, Extents extents = Extents::Dynamic) {
  return {Level::InKernel, [=](const Request& request, const Problems<T>& problems) {
            return solve_in_kernel<typename TypeParam::Exec>(threads, extents, turn, request, problems);
          }};
}

/// Calls f(solver, m, n, turn) for one thread and for teams of many shapes, and then for static extents.
template <class TypeParam, class F>
void for_each_caller(const Shapes& shapes, std::initializer_list<Extents> statics, const F& f) {
  using Exec = typename TypeParam::Exec;
  std::vector<Threads> teams{{0, 0, false}, {1, 1, false}, {std::min(Exec().concurrency(), 2), 4, false}};
  if (!std::is_same_v<Exec, Host>)
    teams.insert(teams.end(),
                 {{1, 32, false}, {7, 1, false}, {3, 8, false}, {100, 1, false}, {16, 16, false}});
  int turn = 0;
  const auto run = [&](const Threads& threads, Extents extents, int m, int n) {
    SCOPED_TRACE(testing::Message() << threads.threads << " x " << threads.lanes << " threads, " << m << " x "
                                    << n << (extents == Extents::Dynamic ? "" : " static") << ", turn "
                                    << turn);
    if (!testing::Test::HasFailure()) f(kernel_solver<TypeParam>(threads, turn, extents), m, n, turn);
    ++turn;
  };
  for (const Threads& threads : teams) {
    for (const auto& [m, n] : shapes) run(threads, Extents::Dynamic, m, n);
  }
  for (const Extents extents : statics) {
    const auto [m, n] =
        std::array<std::pair<int, int>, 4>{{{0, 0}, {4, 4}, {5, 3}, {2, 3}}}[static_cast<int>(extents)];
    for (int repeat = 0; repeat < 9; ++repeat) run({0, 0, false}, extents, m, n);
  }
}

Shapes squares() { return {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}, {8, 8}, {17, 17}, {34, 34}}; }
Shapes rectangles() {
  auto shapes = squares();
  shapes.insert(shapes.end(),
                {{3, 0}, {0, 3}, {1, 3}, {3, 2}, {2, 3}, {7, 1}, {9, 4}, {4, 9}, {60, 5}, {3, 40}});
  return shapes;
}

/// Random ones, and the hard ones if there are any of this size.
template <class T>
Matrices<T> random_and_hard(int m, int n, bool is_hermitian, int turn) {
  auto matrices = m * n > 0 ? hard_matrices<T>(m, n, is_hermitian) : Matrices<T>();
  for (int e = 0; e < (m * n < 30 ? 100 : 2); ++e) {
    const auto a = random<T>(m, n, turn * 100 + e);
    matrices.push_back(is_hermitian ? hermitian_part(a) : a);
  }
  return matrices;
}

TYPED_TEST(InKernelSpectral, HeevdIsAsAccurateAsLapack) {
  using T = typename TypeParam::T;
  for_each_caller<TypeParam>(squares(), {Extents::FourByFour},
                             [](const Solver<T>& solver, int n, int /*n*/, int turn) {
                               for (const int triangle : {0, 1})
                                 expect_eigenpairs(solver, random_and_hard<T>(n, n, true, turn), triangle);
                             });
  // The error of Jacobi's methods grows with the order.
  const Threads team{std::is_same_v<typename TypeParam::Exec, Host> ? 1 : 64, 1, false};
  expect_eigenpairs(kernel_solver<TypeParam>(team, 0), hard_matrices<T>(70, 70, true), 0);
}

TYPED_TEST(InKernelSpectral, GesvdIsAsAccurateAsLapack) {
  using T = typename TypeParam::T;
  for_each_caller<TypeParam>(rectangles(), {Extents::FiveByThree, Extents::TwoByThree},
                             [](const Solver<T>& solver, int m, int n, int turn) {
                               expect_svds(solver, random_and_hard<T>(m, n, false, turn), turn);
                             });
}

TYPED_TEST(InKernelSpectral, GelsdFindsTheRankAndTheLeastNorm) {
  using T = typename TypeParam::T;
  for_each_caller<TypeParam>(rectangles(), {Extents::FiveByThree, Extents::TwoByThree},
                             [](const Solver<T>& solver, int m, int n, int /*turn*/) {
                               expect_least_norm(solver, Shapes(15, {m, n}), 2);
                             });
}

TYPED_TEST(InKernelSpectral, KnownHardInputsAreSolved) {
  using T = typename TypeParam::T;
  for_each_caller<TypeParam>({{0, 0}}, {}, [](const Solver<T>& solver, int /*m*/, int /*n*/, int /*turn*/) {
    expect_known_spectra(solver);
    Problem<T> deficient;
    deficient.a = {{1, 0}, {1, 0}, {1, 0}}, deficient.b = random<T>(3, 1);
    EXPECT_EQ(solver.run({Request::Gels}, {deficient})[0].info, 2);
  });
}

TYPED_TEST(InKernelSpectral, GeqrfAndGelsMatchTheReference) {
  using T = typename TypeParam::T;
  const auto check = [](const Solver<T>& solver, int m, int n, int turn) {
    Problems<T> problems;
    for (const double scale : {1.0, huge_scale<T>, 1 / huge_scale<T>}) {
      problems.emplace_back();
      problems.back().a = times(tame<T>(m, n, turn), scale), problems.back().d = unwritten<T>(std::min(m, n));
      problems.back().b = times(random<T>(std::max(m, n), 2), scale);
    }
    for_each_result(solver, {Request::Geqrf}, problems,
                    [](const Problem<T>& given, const Problem<T>& result, int /*e*/) {
                      EXPECT_EQ(result.info, 0);
                      EXPECT_TRUE(given.a.entries.empty() || is_qr_of(result.a, result.d, given.a));
                    });
    for (const Op op : ops) {
      for_each_result(
          solver, {Request::Gels, op}, problems,
          [&](const Problem<T>& /*given*/, const Problem<T>& result, int /*e*/) {
            const auto b = problems[0].b.leading(op == Op::NoTrans ? m : n, 2);
            const auto x = least_squares(op, problems[0].a, b);
            EXPECT_EQ(result.info, 0);
            EXPECT_TRUE(near(result.b.leading(x.rows, 2), x, 30 * eps<T> * std::sqrt(m + n) * b.largest()));
          });
    }
  };
  for_each_caller<TypeParam>(rectangles(), {Extents::FiveByThree, Extents::TwoByThree}, check);
}

template <class T>
double determinant(Dense<T> a) {
  std::vector<int> pivots(a.rows);
  lapack::getrf(a.raw(), pivots.data());
  lapack::Z product = 1;
  for (int k = 0; k < a.rows; ++k) product *= widen(a(k, k)) * (pivots[k] == k + 1 ? 1.0 : -1.0);
  return product.real();
}

template <class T>
Problems<T> polar_problems(const Matrices<T>& matrices) {
  Problems<T> problems;
  for (const auto& f : matrices) problems.push_back(svd_problem(f, Wanted::Full, Wanted::Full));
  return problems;
}

TYPED_TEST(InKernelSpectral, PolarGivesAUnitaryAndASemidefiniteFactor) {
  using T = typename TypeParam::T;
  const auto check = [](const Problem<T>& given, const Problem<T>& result, int /*e*/) {
    const auto &f = given.a, &r = result.u, &s = result.vh;
    EXPECT_TRUE(equal(result.a, f));
    ASSERT_EQ(result.info, is_finite(f) ? 0 : 1);
    if (result.info != 0) {
      EXPECT_TRUE(is_all_nan(r) && is_all_nan(s));
      return;
    }
    EXPECT_TRUE(has_orthonormal_columns(r));
    EXPECT_TRUE(equal(s, hermitian_part(s)));
    EXPECT_TRUE(f.rows == 0 || is_rebuilt(product(r, s), f));
    auto values = singular_values_of(f);
    std::reverse(values.entries.begin(), values.entries.end());
    EXPECT_TRUE(are_eigenvalues(values, s));
  };
  for (const int n : {0, 1, 2, 3, 4, 7}) {
    const auto solver =
        kernel_solver<TypeParam>({0, 0, false}, n, n == 4 ? Extents::FourByFour : Extents::Dynamic);
    for_each_result(solver, {Request::Polar}, polar_problems(random_and_hard<T>(n, n, false, n)), check);
  }
}

TYPED_TEST(InKernelSpectral, PolarReflectsOnlyIfTheDeterminantIsNegative) {
  using T = typename TypeParam::T;
  if (is_complex<T>) GTEST_SKIP() << "A complex factor has no orientation.";
  for (const int n : {2, 3}) {
    Matrices<T> matrices;
    for (int e = 0; e < 20000; ++e) {  // Products of small whole numbers are singular exactly.
      const int rank = e % (n + 1);
      matrices.push_back(product(random_whole<T>(n, rank, e), random_whole<T>(rank, n, e + 1000)));
    }
    for_each_result(kernel_solver<TypeParam>({0, 0, false}, n), {Request::Polar}, polar_problems(matrices),
                    [&](const Problem<T>& given, const Problem<T>& result, int e) {
                      const bool reflects = e % (n + 1) == n && determinant(given.a) < 0;
                      EXPECT_NEAR(determinant(result.u), reflects ? -1 : 1, 30 * eps<T>);
                    });
  }
}

TYPED_TEST(InKernelSpectral, WrongExtentsAreReturnedAndNothingIsWritten) {
  using T = typename TypeParam::T;
  auto problem = svd_problem(random<T>(4, 5), Wanted::Thin, Wanted::Thin);
  problem.b = random<T>(6, 2), problem.d = random<T>(3, 1), problem.values = random<Real<T>>(3, 1);
  for (int routine = Request::Heevd; routine <= Request::Pbtrs; ++routine) {
    const Request request{static_cast<Request::Routine>(routine), Op::NoTrans, 1, 1, Uplo::General};
    const bool is_absent =
        routine == Request::Hegvd || (routine >= Request::GbsvNopiv && routine <= Request::GbtrsNopiv);
    for (int threads = 0; !is_absent && threads < (routine == Request::Polar ? 1 : 2); ++threads) {
      const auto result = kernel_solver<TypeParam>({threads, 1, false}, routine).run(request, {problem})[0];
      EXPECT_EQ(result.info, wrong_extents) << routine;
      EXPECT_TRUE(is_same_problem(result, problem)) << routine;
    }
  }
}

TYPED_TEST(InKernelBand, TridiagonalSolversMatchTheReference) {
  using T = typename TypeParam::T;
  for_each_caller<TypeParam>(squares(), {Extents::FourByFour},
                             [](const Solver<T>& solver, int n, int /*n*/, int turn) {
                               const Plan plan{std::vector<int>(9, n), turn};
                               const int nrhs = n == 4 ? 2 : std::vector<int>{1, 0, 5, 40}[turn % 4];
                               expect_tridiagonal_solvers(solver, plan, nrhs);
                               expect_definite_tridiagonal_solvers(solver, plan, nrhs);
                             });
}

TYPED_TEST(InKernelBand, PeriodicSystemsAreSolved) {
  using T = typename TypeParam::T;
  for_each_caller<TypeParam>(squares(), {}, [](const Solver<T>& solver, int n, int /*n*/, int turn) {
    expect_periodic_solver(solver, {std::vector<int>(10, n), turn}, std::vector<int>{1, 2, 5, 40}[turn % 4]);
  });
}

TYPED_TEST(InKernelBand, BandSolversMatchTheReference) {
  using T = typename TypeParam::T;
  const Shapes widths(bandwidths.begin(), bandwidths.end() - 2);
  for_each_caller<TypeParam>(widths, {}, [](const Solver<T>& solver, int kl, int ku, int turn) {
    for (const int n : {turn % 4, 50}) {
      const Plan plan{std::vector<int>(4, n), turn + n};
      const int nrhs = std::vector<int>{1, 2, 0, 5, 40}[plan.turn % 5];
      expect_band_solvers(solver, plan, nrhs, kl, ku, true);
      for (const Uplo uplo : triangles) expect_definite_band_solvers(solver, plan, nrhs, kl, uplo);
    }
  });
}

}  // namespace
}  // namespace gabbro::test
