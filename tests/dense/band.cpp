// One tridiagonal or band matrix: with few or many right-hand sides, along any axis, and at great length.
#include "support/band_checks.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(TridiagonalSolvers, EveryScalar);
GABBRO_SUITE(BandSolvers, EveryScalar);
GABBRO_SUITE(BandArguments, OneScalar);

/// Returns the info.
template <class Exec, class T, class B>
int call_single(const Request& r, const Placed<Exec, T, false>& p, const B& b) {
  const Exec exec;
  const auto a = p.a.view();
  const auto dl = p.dl.vector(), d = p.d.vector(), du = p.du.vector(), du2 = p.du2.vector();
  const auto real_d = p.values.vector();
  const auto ipiv = Kokkos::subview(p.pivots.views(), 0, Kokkos::ALL);
  // clang-format off
  switch (r.routine) {
    case Request::Gtsv: return gtsv(exec, dl, d, du, b);
    case Request::GtsvNopiv: return gtsv_nopiv(exec, dl, d, du, b);
    case Request::GtsvPeriodic: return gtsv_periodic(exec, dl, d, du, b);
    case Request::Gttrf: return gttrf(exec, dl, d, du, du2, ipiv);
    case Request::Gttrs: return gttrs(exec, r.op, dl, d, du, du2, ipiv, b), 0;
    case Request::Ptsv: return ptsv(exec, real_d, dl, b);
    case Request::Pttrf: return pttrf(exec, real_d, dl);
    case Request::Pttrs: return pttrs(exec, real_d, dl, b), 0;
    case Request::Gbsv: return gbsv(exec, r.kl, r.ku, a, ipiv, b);
    case Request::Gbtrf: return gbtrf(exec, r.kl, r.ku, a, ipiv);
    case Request::Gbtrs: return gbtrs(exec, r.op, r.kl, r.ku, a, ipiv, b), 0;
    case Request::GbsvNopiv: return gbsv_nopiv(exec, r.kl, r.ku, a, b);
    case Request::GbtrfNopiv: return gbtrf_nopiv(exec, r.kl, r.ku, a);
    case Request::GbtrsNopiv: return gbtrs_nopiv(exec, r.op, r.kl, r.ku, a, b), 0;
    case Request::Pbsv: return pbsv(exec, r.uplo, a, b);
    case Request::Pbtrf: return pbtrf(exec, r.uplo, a);
    default: return pbtrs(exec, r.uplo, a, b), 0;
  }
  // clang-format on
}

/// Takes the problems one by one, in changing layouts. call(request, placed) returns the info.
template <class Exec, class T, class F>
Solver<T> one_by_one(int turn, const F& call) {
  return {Level::Single, [=](const Request& request, const Problems<T>& problems) {
            Problems<T> results;
            for (const auto& problem : problems) {
              const Placed<Exec, T, false> placed({{}, turn + static_cast<int>(results.size())}, {problem});
              const int info = call(request, placed);
              results.push_back(placed.fetch()[0]);
              results.back().info = info;
            }
            return results;
          }};
}

template <class TypeParam, class T = typename TypeParam::T, class Exec = typename TypeParam::Exec>
Solver<T> single_solver(int turn) {
  return one_by_one<Exec, T>(turn, [](const Request& request, const Placed<Exec, T, false>& p) {
    return call_single(request, p, p.b.view());
  });
}

template <class T>
void expect_all_tridiagonal_solvers(const Solver<T>& solver, int n, int nrhs, int turn) {
  SCOPED_TRACE(testing::Message() << "turn " << turn);
  const Plan plan{std::vector<int>(5, n), turn};
  expect_tridiagonal_solvers(solver, plan, nrhs);
  expect_definite_tridiagonal_solvers(solver, plan, nrhs);
  expect_periodic_solver(solver, plan, nrhs);
}

TYPED_TEST(TridiagonalSolvers, MatchTheReference) {
  int turn = 0;
  for (const int n : band_orders) {
    for (const int nrhs : {0, 1, 2, 5, 40})
      expect_all_tridiagonal_solvers(single_solver<TypeParam>(turn), n, nrhs, turn), ++turn;
    ++turn;
  }
}

TYPED_TEST(TridiagonalSolvers, TakeManyRightHandSides) {
  int turn = 0;
  for (const auto& [n, nrhs] :
       {std::pair(1, 300), {2, 16}, {7, 1031}, {33, 15}, {33, 257}, {256, 70}, {400, 33}, {700, 33}})
    expect_all_tridiagonal_solvers(single_solver<TypeParam>(turn), n, nrhs, turn), ++turn;
}

/// A solver that lays the 24 columns of B along one axis of a contiguous View.
template <class Exec, class T, class Data, class Layout>
Solver<T> solver_along(int axis) {
  using View = Kokkos::View<Data, Layout, typename Exec::memory_space>;
  return {Level::Single, [=](const Request& request, Problems<T> problems) {
            for (auto& problem : problems) {
              const int n = problem.b.rows;
              std::vector<int> extents = View::rank == 3 ? std::vector{6, 4} : std::vector{2, 4, 3};
              extents.insert(extents.begin() + axis, n);
              Layout layout;
              std::copy(extents.begin(), extents.end(), layout.dimension);
              const Stored<Exec, T> buffer(Dense<T>(n * 24, 1));
              const View view(buffer.vector().data(), layout);
              const auto step = static_cast<int>(view.stride(axis));
              const auto offset = [&](int i, int j) { return j % step + (i + j / step * n) * step; };
              Dense<T> flat(n * 24, 1);
              problem.b.update([&](int i, int j, T x) { return flat(offset(i, j), 0) = x; });
              Kokkos::deep_copy(Kokkos::View<T*, typename Exec::memory_space>(view.data(), flat.rows),
                                to_device<Exec>(flat.entries));
              const Placed<Exec, T, false> placed({{}, axis}, {problem});
              const int info = call_single(request, placed, along(view, axis));
              problem = placed.fetch()[0], problem.info = info, flat = buffer.fetch();
              problem.b.update([&](int i, int j, T /*old*/) { return flat(offset(i, j), 0); });
            }
            return problems;
          }};
}

TYPED_TEST(BandArguments, RightHandSidesRunAlongAnyAxis) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  int turn = 0;
  const auto check = [&](const Solver<T>& solver) {
    const int n = std::vector<int>{5, 37, 1, 70, 450}[turn % 5];
    expect_all_tridiagonal_solvers(solver, n, 24, turn);
    const Plan plan{std::vector<int>(4, n), turn++};
    for (const bool pivots : {true, false}) expect_band_solvers(solver, plan, 24, 2, 3, pivots);
    expect_definite_band_solvers(solver, plan, 24, 2, triangles[turn % 2]);
  };
  for (int axis = 0; axis < 4; ++axis) {
    SCOPED_TRACE(testing::Message() << "axis " << axis);
    check(solver_along<Exec, T, T****, Kokkos::LayoutLeft>(axis));
    check(solver_along<Exec, T, T****, Kokkos::LayoutRight>(axis));
    if (axis == 3) break;
    check(solver_along<Exec, T, T***, Kokkos::LayoutLeft>(axis));
    check(solver_along<Exec, T, T***, Kokkos::LayoutRight>(axis));
  }
}

TYPED_TEST(BandArguments, LinesOfAPaddedViewAreSolved) {
  GABBRO_CASE;
  const int n = 35;
  const auto entries = band_entries<T>(n, n, 1, 1, Pattern::Shuffled, 1);
  const Matrices<T> given{random<T>(n, n, 1), random<T>(n, n, 2), random<T>(n, n, 3)};
  for (const Storage storage : batch_storages) {
    for (const int axis : {1, 2}) {
      const Placed<Exec, T, false> p({{}, axis}, {tridiagonal_problem(entries, given[0])});
      const Stored<Exec, T> b(given, storage);
      EXPECT_EQ(gtsv(exec, p.dl.vector(), p.d.vector(), p.du.vector(), along(b.views(), axis)), 0);
      const Op op = axis == 1 ? Op::NoTrans : Op::Trans;
      for (int e = 0; e < 3; ++e)
        EXPECT_TRUE(solves_band(entries, turned(b.fetch_all()[e], op), turned(given[e], op)));
    }
  }
}

/// Through the inner entries, which can be told to split a system among threads on any backend.
template <class TypeParam, class T = typename TypeParam::T, class Exec = typename TypeParam::Exec>
Solver<T> partitioned_solver(int turn) {
  return one_by_one<Exec, T>(turn, [](const Request& request, const Placed<Exec, T, false>& p) {
    using Entries = detail::Tridiagonals<Exec, T>;
    const auto one = [](const Stored<Exec, T>& x) { return detail::batch_of_one(x.shape().first); };
    const detail::DiagonalBatches<T> a{one(p.dl), one(p.d), one(p.du)};
    const auto info = detail::as_infos(p.infos.one());
    const auto always = detail::Partition::Always;
    if (request.routine == Request::Gtsv) {
      Entries::gtsv({"gtsv", false}, detail::ContextFor(Exec()), a, one(p.b), info, always);
    } else {
      Entries::gtsv_periodic({"gtsv_periodic", false}, detail::ContextFor(Exec()), a.as_input(), one(p.b),
                             info, always);
    }
    return p.infos.fetch()[0];
  });
}

std::vector<int> long_orders() {
  std::vector<int> sizes{1000, 1001, 70001};
  for (int n = 20; n > 0; --n) sizes.insert(sizes.begin(), n);
  return sizes;
}

/// Rows scaled by powers of two that span half of the digits.
template <class T>
BandEntries<T> badly_scaled(BandEntries<T> entries) {
  for (auto& entry : entries)
    entry.x *= std::ldexp(Real<T>(1), static_cast<int>(entry.i * 2654435761U >> 8) %
                                          (std::numeric_limits<Real<T>>::digits / 2));
  return entries;
}

TYPED_TEST(TridiagonalSolvers, ManyRightHandSidesNeedNoRowOfUDividedByItsPivot) {
  GABBRO_CASE;
  const Real<T> huge = std::numeric_limits<Real<T>>::max() / 8;
  const auto column = [](Real<T> first, Real<T> second) {
    return Dense<T>(2, 1).map([&](int i, int /*j*/, T /*zero*/) { return T(i == 0 ? first : second); });
  };
  const auto x = Dense<T>(2, 40).map([](int i, int /*j*/, T /*zero*/) { return T(i == 0 ? 1 : 0); });
  const Stored<Exec, T> dl(column(0, 0)), d(column(0x1p-20F, 1)), du(column(huge, 0)),
      b(x.map([](int /*i*/, int /*j*/, T one) { return one * Real<T>(0x1p-20F); }));
  EXPECT_EQ(gtsv(exec, dl.vector(), d.vector(), du.vector(), b.view()), 0);
  EXPECT_TRUE(equal(b.fetch(), x));
}

TYPED_TEST(TridiagonalSolvers, OneLongSystemIsSplitAmongThreads) {
  using T = typename TypeParam::T;
  for (const int n : long_orders()) {
    auto hollow = band_entries<T>(n, n, 1, 1, Pattern::Dominant, n), neumann = hollow;
    for (auto& [i, j, x] : hollow) x = T(i == j ? 0 : 1);  // This is singular at odd orders.
    for (auto& [i, j, x] : neumann) x = T(i != j ? -1 : (i > 0 ? 1 : 0) + (i < n - 1 ? 1 : 0));
    const auto shuffled = band_entries<T>(n, n, 1, 1, Pattern::Shuffled, n);
    BandBatch<T> batch;
    for (const auto& entries :
         {shuffled, band_entries<T>(n, n, 1, 1, Pattern::Random, n), hollow, neumann, badly_scaled(shuffled),
          band_in_batch<T>({std::vector<int>(4, n), n}, 3, 1, 1, Pattern::Shuffled)}) {
      const auto problem = tridiagonal_problem(entries, random<T>(n, 1 + n % 3));
      batch.add(entries, problem, tridiagonal_factors(problem));
    }
    const auto nothing_more = [](const Problem<T>& /*result*/, int /*e*/) {};
    batch.expect_driver(partitioned_solver<TypeParam>(n), {Request::Gtsv}, nothing_more);
    if (n > 2048) batch.expect_driver(single_solver<TypeParam>(n), {Request::Gtsv}, nothing_more);
  }
}

TYPED_TEST(TridiagonalSolvers, OneLongPeriodicSystemIsSplitAmongThreads) {
  using T = typename TypeParam::T;
  for (const int n : long_orders()) {
    const auto solver = partitioned_solver<TypeParam>(n);
    expect_periodic_solver(solver, {std::vector<int>(5, n), n}, 1 + n % 3);
    if (n > 2048) expect_periodic_solver(single_solver<TypeParam>(n), {std::vector<int>(5, n), n}, 1);

    auto problem = periodic_problem<T>(n, 1, 4, n);
    const auto entries = badly_scaled(diagonal_entries(problem, true));
    for (int k = 0; k < n; ++k)
      problem.d(k, 0) = entries[3 * k].x, problem.dl(k, 0) = entries[3 * k + 1].x,
                   problem.du(k, 0) = entries[3 * k + 2].x;
    const auto result = solver.run({Request::GtsvPeriodic}, {problem})[0];
    EXPECT_EQ(result.info, 0) << n;
    EXPECT_TRUE(solves_band(entries, result.b, problem.b)) << n;
  }
}

/// Calls f(solver, plan, nrhs, kl, ku) for each width, at orders below and above it.
template <class TypeParam, class F>
void for_each_single_band(const F& f) {
  int turn = 0;
  for (const auto& [kl, ku] : bandwidths) {
    for (const int n : {0, 1, 3, 33, 100, kl > 32 ? 330 : 257}) {
      const Plan plan{std::vector<int>(n > 100 && kl > 100 ? 1 : 4, n), turn++};
      SCOPED_TRACE(testing::Message() << "turn " << plan.turn);
      f(single_solver<TypeParam>(plan.turn), plan, std::vector<int>{1, 40, 2, 0, 5}[plan.turn % 5], kl, ku);
    }
  }
}

TYPED_TEST(BandSolvers, GeneralOnesMatchTheReference) {
  for_each_single_band<TypeParam>([](const auto& solver, const Plan& plan, int nrhs, int kl, int ku) {
    for (const bool pivots : {true, false}) expect_band_solvers(solver, plan, nrhs, kl, ku, pivots);
  });
}

TYPED_TEST(BandSolvers, DefiniteOnesMatchTheReference) {
  for_each_single_band<TypeParam>([](const auto& solver, const Plan& plan, int nrhs, int kl, int /*ku*/) {
    for (const Uplo uplo : triangles) expect_definite_band_solvers(solver, plan, nrhs, kl, uplo);
  });
}

TYPED_TEST(BandSolvers, GbtrfFactorsTallAndWideMatrices) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& widths : bandwidths) {
    for (const auto& shape :
         {std::pair(0, 4), {4, 0}, {1, 9}, {9, 1}, {40, 33}, {33, 40}, {300, 170}, {170, 300}}) {
      const int kl = widths.first, ku = widths.second, m = shape.first, n = shape.second,
                count = std::min(m, n);
      SCOPED_TRACE(testing::Message() << m << " x " << n << ", kl " << kl << ", ku " << ku);
      // The leading square is shuffled on its own, so that it is well conditioned.
      auto entries = band_entries<T>(m, n, kl, ku, Pattern::Dominant, turn);
      const auto square = band_entries<T>(count, count, kl, ku, Pattern::Shuffled, turn);
      entries.insert(entries.end(), square.begin(), square.end());
      Problem<T> problem;
      problem.a = band_storage(entries, 2 * kl + ku + 1, n, kl + ku), problem.pivots = unset_pivots(count);
      const Placed<Exec, T, false> p({{}, turn++}, {problem});
      const int info = gbtrf(exec, m, kl, ku, p.a.view(), Kokkos::subview(p.pivots.views(), 0, Kokkos::ALL));
      EXPECT_EQ(info, xgbtrf<T>(m, n, kl, ku, problem.a.raw(), problem.pivots.data(), lapack::info));
      // LAPACK clears the fill-in of rows beyond the last, too.
      const auto within = [&](int row, int j, T x) { return row < kl && row - kl - ku + j >= m ? T(0) : x; };
      const auto result = p.fetch()[0];
      EXPECT_EQ(result.pivots, problem.pivots);
      EXPECT_TRUE(agrees(result.a.map(within), problem.a.map(within), problem.a.rows));
    }
  }
}

TYPED_TEST(BandArguments, WrongOnesAreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  auto problem = periodic_problem<T>(5, 2, 0, 1);
  problem.a = random<T>(4, 5), problem.du2 = random<T>(2, 1), problem.pivots = unset_pivots(5);
  const Placed<Exec, T, false> p({{}, 0}, {problem});
  const auto ab = p.a.view(), b = p.b.view();
  const auto dl = p.dl.vector(), d = p.d.vector(), du = p.du.vector(), few = p.du2.vector();
  const auto ipiv = Kokkos::subview(p.pivots.views(), 0, Kokkos::ALL);
  const auto info = p.infos.one();
  const Kokkos::View<T****, Kokkos::LayoutLeft, typename Exec::memory_space> grid("grid", 5, 3, 3, 3);
  const auto inner = Kokkos::subview(grid, Kokkos::ALL, std::pair(0, 2), std::pair(0, 2), std::pair(0, 2));
  const auto says = [](const std::string& message, const auto& call) {
    EXPECT_TRUE(refuses(call, "gabbro::" + message));
  };
  says("gtsv: du is 2 x 1 but must have at least 4 rows, as d is 5 x 1",
       [&] { gtsv(exec, dl, d, few, b, info); });
  says("gtsv: B is written, so it must not share elements with d", [&] { gtsv(exec, dl, d, du, d, info); });
  says("gtsv_nopiv: B is 3 x 5 but must have 5 rows, as d is 5 x 1",
       [&] { gtsv_nopiv(exec, dl, d, du, along(grid, 1), info); });
  says("gttrf: du2 is 2 x 1 but must have at least 3 rows, as d is 5 x 1",
       [&] { gttrf(exec, dl, d, du, few, ipiv, info); });
  says("gbsv: AB is 4 x 5 but must have at least 5 rows", [&] { gbsv(exec, 1, 2, ab, ipiv, b, info); });
  says("gbtrf: m is -1 but must be from 0 to 1073741823", [&] { gbtrf(exec, -1, 1, 1, ab, ipiv, info); });
  says("gbtrs: op is 7, which is not one of its enumerators",
       [&] { gbtrs(exec, static_cast<Op>(7), 1, 1, ab, ipiv, b); });
  says("pbsv: B is 2 x 1 but must have 5 rows, as AB is 4 x 5",
       [&] { pbsv(exec, Uplo::Lower, ab, few, info); });
  says("along: axis is 4 but must be from 0 to 3", [&] { along(grid, 4); });
  says("along: axis is -1 but must be from 0 to 3", [&] { along(grid, -1); });
  says("along: the axes other than 0 merge into 3 evenly spaced ones, but at most 2 are possible",
       [&] { along(inner, 0); });
  EXPECT_TRUE(is_same_problem(p.fetch()[0], problem));
  EXPECT_EQ(p.infos.fetch(), Infos<Exec>().fetch());
}

}  // namespace
}  // namespace gabbro::test
