// What every form of the tridiagonal and band solvers must get right.
#pragma once

#include <climits>

#include "problems.hpp"

namespace gabbro::test {

GABBRO_LAPACK(gttrf, gttrf)
GABBRO_LAPACK(pttrf, pttrf)
GABBRO_LAPACK(gbtrf, gbtrf)
GABBRO_LAPACK(pbtrf, pbtrf)

/// Orders around the tiles of 32 rows.
inline constexpr std::array band_orders{0, 1, 2, 3, 31, 32, 33, 34, 64, 65, 100, 257};
inline constexpr std::array<std::pair<int, int>, 11> bandwidths{
    {{0, 0}, {0, 3}, {3, 0}, {1, 1}, {2, 2}, {2, 5}, {8, 8}, {17, 9}, {32, 32}, {70, 50}, {150, 140}}};

template <class T>
struct BandEntry {
  int i, j;
  T x;
};
/// Entries in the same place add up.
template <class T>
using BandEntries = std::vector<BandEntry<T>>;

enum class Pattern {
  Dominant,  ///< on the diagonal
  Shuffled,  ///< elsewhere in the band, so that rows are swapped and yet no rounding can change the pivots
  Random,
  Definite,
};

template <class T>
BandEntries<T> band_entries(int m, int n, int kl, int ku, Pattern pattern, unsigned seed) {
  std::mt19937 bits(seed);
  std::vector<int> largest(n);
  for (int first = 0, size = 0; first < n; first += size) {  // Each block of rows is rotated.
    const bool rotates = pattern == Pattern::Shuffled && ku > 0;
    const int down = rotates ? static_cast<int>(bits() % (kl + 1)) : 0;
    size = std::min(down + 1 + (rotates ? static_cast<int>(bits() % ku) : 0), n - first);
    for (int j = 0; j < size; ++j) largest[first + j] = first + (j + (down < size ? down : 0)) % size;
  }
  const auto noise = random<T>(kl + ku + 1, n, seed);
  const auto shrink = static_cast<Real<T>>(0.5 / std::sqrt(std::min(kl + ku, n) + 1));
  BandEntries<T> entries;
  for (int j = 0; j < n; ++j) {
    for (int i = std::max(j - ku, 0); i < std::min(j + kl + 1, m); ++i) {
      T x = noise(ku + i - j, j);
      if (pattern == Pattern::Definite && i <= j)
        x = i == j ? scalar<T>(widen(x).real()) : detail::conjugate_if(true, noise(ku + j - i, i));
      if (pattern != Pattern::Random) x = i == largest[j] ? x * Real<T>(0.5) + T(2) : x * shrink;
      if (pattern == Pattern::Shuffled && ku == 0 && j == 0 && i == kl) x = T(4);
      entries.push_back({i, j, x});
    }
  }
  return entries;
}

/// Every fifth matrix of a batch gets a column of zeros, or if it is Hermitian a negative diagonal entry.
template <class T>
BandEntries<T> band_in_batch(const Plan& plan, int e, int kl, int ku, Pattern pattern) {
  const int n = plan.orders[e];
  auto entries = band_entries<T>(n, n, kl, ku, pattern, plan.turn * 1000 + e);
  const int spoilt = e % 5 != 3 || n == 0 ? -1 : std::array{n - 1, n / 2, 0}[(plan.turn + e) % 3];
  for (auto& entry : entries) {
    if (entry.j == spoilt && pattern != Pattern::Definite) entry.x = T(0);
    if (entry.j == spoilt && entry.i == spoilt && pattern == Pattern::Definite) entry.x = T(-1);
  }
  return entries;
}

/// The band storage that has the main diagonal in this row, with poison wherever A has no entry.
template <class T>
Dense<T> band_storage(const BandEntries<T>& entries, int rows, int n, int diagonal) {
  auto ab = unwritten<T>(rows, n);
  for (const auto& [i, j, x] : entries) {
    if (const int row = diagonal + i - j; row >= 0 && row < rows) ab(row, j) = x;
  }
  return ab;
}

/// The diagonals beside the main one have `spare` entries of poison.
template <class T>
Problem<T> tridiagonal_problem(const BandEntries<T>& entries, const Dense<T>& b, int spare = 0) {
  Problem<T> problem;
  problem.b = b, problem.d = unwritten<T>(b.rows), problem.dl = problem.du = unwritten<T>(b.rows - 1 + spare);
  for (const auto& [i, j, x] : entries)
    (i == j ? problem.d : i > j ? problem.dl : problem.du)(std::min(i, j), 0) = x;
  return problem;
}

template <class T>
BandEntries<T> diagonal_entries(const Problem<T>& problem, bool is_periodic) {
  const int n = problem.d.rows;
  BandEntries<T> entries;
  for (int k = 0; k < n; ++k) {
    entries.push_back({k, k, problem.d(k, 0)});
    if (k + 1 < n || is_periodic)
      entries.insert(entries.end(), {{(k + 1) % n, k, problem.dl(k, 0)}, {k, (k + 1) % n, problem.du(k, 0)}});
  }
  return entries;
}

/// LAPACK's test of each column: |op(A) x - b| is under 30 eps |op(A)| |x|, here in the maximum norm.
template <class T>
testing::AssertionResult solves_band(const BandEntries<T>& entries, const Dense<T>& x, const Dense<T>& b,
                                     Op op = Op::NoTrans) {
  if (!is_finite(x)) return testing::AssertionFailure() << "the solution is not finite";
  const bool turns = op != Op::NoTrans;
  std::vector<double> sums(b.rows + 1);
  for (const auto& entry : entries) sums[turns ? entry.j : entry.i] += magnitude(entry.x);
  const double norm = *std::max_element(sums.begin(), sums.end());
  for (int col = 0; col < b.cols; ++col) {
    std::vector<lapack::Z> image(b.rows);
    for (const auto& [i, j, a] : entries)
      image[turns ? j : i] +=
          widen(detail::conjugate_if(op == Op::ConjTrans, a)) * widen(x(turns ? i : j, col));
    const double bound = 30 * eps<T> * norm * placed(x, x.rows, 1, 0, -col).largest();
    for (int i = 0; i < b.rows; ++i) {
      if (const double error = magnitude(image[i] - widen(b(i, col))); !(error <= bound))
        return testing::AssertionFailure()
               << "the residual (" << i << ", " << col << ") is " << error << ", above " << bound;
    }
  }
  return testing::AssertionSuccess();
}

/// By the reference LAPACK's gttrf.
template <class T>
Problem<T> tridiagonal_factors(Problem<T> p) {
  const int n = p.d.rows;
  p.du2 = unwritten<T>(n - 2), p.pivots.resize(n);
  p.info = xgttrf<T>(n, p.dl.raw().data, p.d.raw().data, p.du.raw().data, p.du2.raw().data, p.pivots.data(),
                     lapack::info);
  return p;
}

/// Matrices, the problems that stand for them, and what the reference LAPACK factors those into.
template <class T>
struct BandBatch {
  std::vector<BandEntries<T>> matrices;
  Problems<T> given, factors;

  void add(const BandEntries<T>& entries, const Problem<T>& problem, const Problem<T>& factored) {
    matrices.push_back(entries), given.push_back(problem), factors.push_back(factored);
  }

  /// A driver gives LAPACK's info, and a solution or else the B that it was given. more(result, position)
  /// checks the rest.
  template <class F>
  void expect_driver(const Solver<T>& solver, const Request& request, const F& more) const {
    const bool destroys = solver.level == Level::InKernel &&
                          (request.routine == Request::Gtsv || request.routine == Request::GtsvNopiv);
    for_each_result(solver, request, given, [&](const Problem<T>& problem, const Problem<T>& result, int e) {
      ASSERT_EQ(result.info, factors[e].info);
      if (result.info == 0) {
        EXPECT_TRUE(solves_band(matrices[e], result.b, problem.b));
      } else if (!destroys) {
        EXPECT_TRUE(equal(result.b, problem.b));
      }
      more(result, e);
    });
  }

  /// The factors are LAPACK's, with the poison where that leaves it. A Cholesky factorization that has failed
  /// has none to compare.
  void expect_factors(const Request& request, const Problem<T>& result, int e) const {
    const auto& expected = factors[e];
    EXPECT_EQ(result.info, expected.info);
    const auto routine = request.routine;
    if (expected.info != 0 && (routine == Request::Pttrf || routine == Request::Pbtrf)) return;
    EXPECT_EQ(result.pivots, expected.pivots);
    EXPECT_TRUE(agrees(result.a, expected.a, expected.a.rows));
    EXPECT_TRUE(agrees(result.values, expected.values));
    const double tolerance = 30 * eps<T> * std::max({expected.d.largest(), expected.values.largest()});
    for (const auto diagonal : {&Problem<T>::dl, &Problem<T>::d, &Problem<T>::du, &Problem<T>::du2})
      EXPECT_TRUE(near(result.*diagonal, expected.*diagonal, tolerance));
  }
  void expect_factored(const Solver<T>& solver, const Request& request) const {
    for_each_result(solver, request, given,
                    [&](const Problem<T>& /*problem*/, const Problem<T>& result, int e) {
                      expect_factors(request, result, e);
                    });
  }

  /// A solve takes LAPACK's factors, and only reads them. The third matrix of every seven has a wrong pivot.
  void expect_solved(const Solver<T>& solver, const Request& request, int turn) const {
    auto problems = factors;
    const auto is_wrong = [&](int e) {
      return e % 7 == 2 && !factors[e].pivots.empty() && factors[e].b.cols > 0;
    };
    for (int e = 0; e < static_cast<int>(problems.size()); ++e) {
      const int n = problems[e].b.rows, k = std::array{0, n / 2, n - 1}[turn % 3];
      if (is_wrong(e))
        problems[e].pivots[k] = std::array{k, n + 1, k + request.kl + 2, INT_MIN, INT_MAX}[turn % 5];
    }
    for_each_result(solver, request, problems, [&](const Problem<T>& problem, Problem<T> result, int e) {
      if (solver.level != Level::Single) {
        EXPECT_EQ(result.info, is_wrong(e) ? wrong_pivots : 0);
      }
      if (is_wrong(e)) {
        EXPECT_TRUE(is_all_nan(result.b));
      } else if (factors[e].info == 0) {
        EXPECT_TRUE(solves_band(matrices[e], result.b, problem.b, request.op));
      }
      result.b = problem.b;
      EXPECT_TRUE(is_same_problem(result, problem));
    });
  }
};

template <class T>
void expect_tridiagonal_solvers(const Solver<T>& solver, const Plan& plan, int nrhs) {
  const auto batch_of = [&](Pattern pattern) {
    BandBatch<T> batch;
    for (int e = 0; e < plan.count(); ++e) {
      const int n = plan.orders[e];
      const auto entries = band_in_batch<T>(plan, e, 1, 1, pattern);
      auto problem = tridiagonal_problem(entries, random<T>(n, nrhs, e), plan.turn % 2);
      problem.du2 = unwritten<T>(n - 2), problem.pivots = unset_pivots(n);
      batch.add(entries, problem, tridiagonal_factors(problem));
    }
    return batch;
  };
  const auto shuffled = batch_of(Pattern::Shuffled), dominant = batch_of(Pattern::Dominant);
  shuffled.expect_driver(solver, {Request::Gtsv}, [&](const Problem<T>& result, int e) {
    const auto& u = shuffled.factors[e];
    if (u.info != 0) return;
    const double tolerance = 30 * eps<T> * u.d.largest();
    EXPECT_TRUE(near(result.d, u.d, tolerance));
    EXPECT_TRUE(near(result.du, u.du, tolerance));
    EXPECT_TRUE(near(result.dl.leading(u.du2.rows, 1), u.du2, tolerance));
  });
  shuffled.expect_factored(solver, {Request::Gttrf});
  int turn = plan.turn;
  for (const Op op : ops) shuffled.expect_solved(solver, {Request::Gttrs, op, 1, 1}, turn++);
  batch_of(Pattern::Random)
      .expect_driver(solver, {Request::Gtsv}, [](const Problem<T>& /*result*/, int /*e*/) {});
  dominant.expect_driver(solver, {Request::GtsvNopiv}, [&](Problem<T> result, int e) {
    result.b = dominant.given[e].b;
    EXPECT_TRUE(solver.level == Level::InKernel || is_same_problem(result, dominant.given[e]));
  });
}

template <class T>
void expect_definite_tridiagonal_solvers(const Solver<T>& solver, const Plan& plan, int nrhs) {
  BandBatch<T> batch;
  for (int e = 0; e < plan.count(); ++e) {
    const int n = plan.orders[e];
    const auto entries = band_in_batch<T>(plan, e, 1, 1, Pattern::Definite);
    auto problem = tridiagonal_problem(entries, random<T>(n, nrhs, e), plan.turn % 2);
    problem.values = Dense<Real<T>>(n, 1).map([&](int i, int /*j*/, Real<T> /*zero*/) {
      return static_cast<Real<T>>(widen(problem.d(i, 0)).real());
    });
    auto factors = problem;
    factors.info = xpttrf<T>(n, factors.values.raw().data, factors.dl.raw().data, lapack::info);
    batch.add(entries, problem, factors);
  }
  batch.expect_driver(solver, {Request::Ptsv}, [&](const Problem<T>& result, int e) {
    batch.expect_factors({Request::Pttrf}, result, e);
  });
  batch.expect_factored(solver, {Request::Pttrf});
  batch.expect_solved(solver, {Request::Pttrs}, plan.turn);
}

/// Kind 3 is singular. Kinds 1 and 2 are not, but without their corners they are, at any or at odd orders.
template <class T>
Problem<T> periodic_problem(int n, int nrhs, int kind, unsigned seed) {
  Problem<T> p;
  p.dl = random<T>(n, 1, seed), p.d = random<T>(n, 1, seed + 1), p.du = random<T>(n, 1, seed + 2);
  p.b = random<T>(n, nrhs, seed + 3);
  if (kind == 1 || kind == 2)
    p.dl = Dense<T>(n, 1, T(2)), p.d = Dense<T>(n, 1), p.du = Dense<T>(n, 1, T(kind == 1 ? 0 : 1));
  if (const int k = static_cast<int>(seed) % std::max(n, 1); kind == 3 && n > 0)
    p.dl(k, 0) = p.d(k, 0) = p.du((k + n - 1) % n, 0) = T(0);
  if (kind == 4) p.d.update([](int /*i*/, int /*j*/, T x) { return x + T(4); });
  return p;
}

template <class T>
void expect_periodic_solver(const Solver<T>& solver, const Plan& plan, int nrhs) {
  Problems<T> problems;
  for (int e = 0; e < plan.count(); ++e) {
    problems.push_back(periodic_problem<T>(plan.orders[e], nrhs, e % 5, plan.turn * 1000 + 4 * e));
    if (solver.level == Level::InKernel)
      problems[e].u = unwritten<T>(7, plan.orders[e]), problems[e].pivots = unset_pivots(plan.orders[e]);
  }
  for_each_result(
      solver, {Request::GtsvPeriodic}, problems,
      [](const Problem<T>& given, const Problem<T>& result, int e) {
        const bool is_singular = e % 5 == 3 && given.d.rows > 0;
        ASSERT_TRUE(is_singular ? result.info > 0 : result.info == 0) << result.info;
        EXPECT_TRUE(is_singular ? equal(result.b, given.b)
                                : solves_band(diagonal_entries(given, true), result.b, given.b));
        EXPECT_TRUE(equal(result.dl, given.dl) && equal(result.d, given.d) && equal(result.du, given.du));
      });
}

/// Without pivots, the reference is LAPACK's factorization of a matrix for which it swaps no rows.
template <class T>
void expect_band_solvers(const Solver<T>& solver, const Plan& plan, int nrhs, int kl, int ku, bool pivots) {
  SCOPED_TRACE(testing::Message() << "kl " << kl << ", ku " << ku);
  const auto batch_of = [&](Pattern pattern) {
    BandBatch<T> batch;
    for (int e = 0; e < plan.count(); ++e) {
      const int n = plan.orders[e], rows = 2 * kl + ku + 1 + plan.turn % 2;
      const auto entries = band_in_batch<T>(plan, e, kl, ku, pattern);
      Problem<T> problem;
      problem.a = band_storage(entries, rows, n, kl + ku), problem.b = random<T>(n, nrhs, e);
      problem.pivots = unset_pivots(n);
      auto factors = problem;
      factors.info = xgbtrf<T>(n, n, kl, ku, factors.a.raw(), factors.pivots.data(), lapack::info);
      if (!pivots) {
        for (auto* p : {&problem, &factors}) p->a = placed(p->a, rows - kl, n, -kl), p->pivots.clear();
      }
      batch.add(entries, problem, factors);
    }
    return batch;
  };
  const auto request = [&](Request::Routine with, Request::Routine without, Op op = Op::NoTrans) {
    return Request{pivots ? with : without, op, kl, ku};
  };
  const auto batch = batch_of(pivots ? Pattern::Shuffled : Pattern::Dominant);
  const auto driver = request(Request::Gbsv, Request::GbsvNopiv),
             factor = request(Request::Gbtrf, Request::GbtrfNopiv);
  batch.expect_driver(solver, driver,
                      [&](const Problem<T>& result, int e) { batch.expect_factors(factor, result, e); });
  batch.expect_factored(solver, factor);
  int turn = plan.turn;
  for (const Op op : ops)
    batch.expect_solved(solver, request(Request::Gbtrs, Request::GbtrsNopiv, op), turn++);
  // With unequal widths, the inverse of a random band grows exponentially with the order.
  if (pivots && kl == ku)
    batch_of(Pattern::Random).expect_driver(solver, driver, [](const Problem<T>& /*result*/, int /*e*/) {});
}

template <class T>
void expect_definite_band_solvers(const Solver<T>& solver, const Plan& plan, int nrhs, int kd, Uplo uplo) {
  SCOPED_TRACE(testing::Message() << "kd " << kd);
  BandBatch<T> batch;
  for (int e = 0; e < plan.count(); ++e) {
    const int n = plan.orders[e];
    const auto entries = band_in_batch<T>(plan, e, kd, kd, Pattern::Definite);
    Problem<T> problem;
    problem.a = band_storage(entries, kd + 1, n, uplo == Uplo::Lower ? 0 : kd),
    problem.b = random<T>(n, nrhs, e);
    auto factors = problem;
    factors.info = xpbtrf<T>(uplo, n, kd, factors.a.raw(), lapack::info);
    batch.add(entries, problem, factors);
  }
  const auto factor = Request::on(uplo, Request::Pbtrf);
  batch.expect_driver(solver, Request::on(uplo, Request::Pbsv),
                      [&](const Problem<T>& result, int e) { batch.expect_factors(factor, result, e); });
  batch.expect_factored(solver, factor);
  batch.expect_solved(solver, Request::on(uplo, Request::Pbtrs), plan.turn);
}

}  // namespace gabbro::test
