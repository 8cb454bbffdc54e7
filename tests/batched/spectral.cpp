// The batched heevd, hegvd, gesvd and gelsd.
#include "support/spectral_checks.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedEig, EveryScalar);
GABBRO_SUITE(BatchedSvd, EveryScalar);
GABBRO_SUITE(BatchedSpectralArguments, OneScalar);

using Shapes = std::vector<std::pair<int, int>>;

template <class TypeParam, class T = typename TypeParam::T>
Solver<T> spectral_solver(int turn, bool varies = false) {
  return {Level::Batched, [=](const Request& r, const Problems<T>& problems) {
            const typename TypeParam::Exec exec;
            const Placed<typename TypeParam::Exec, T, true> p({{}, turn, varies}, problems);
            const auto a = p.a.form(), b = p.b.form();
            const auto values = p.values.form();
            const auto& infos = p.infos.all();
            if (r.routine == Request::Heevd) batched::heevd(exec, r.job, r.uplo, a, values, infos);
            if (r.routine == Request::Hegvd)
              batched::hegvd(exec, r.itype, r.job, r.uplo, a, b, values, infos);
            if (r.routine == Request::Gesvd) batched::gesvd(exec, a, values, p.u.form(), p.vh.form(), infos);
            if (r.routine == Request::GesvdValues) batched::gesvd(exec, a, values, infos);
            if (r.routine == Request::Gelsd)
              batched::gelsd(exec, a, b, values, r.rcond, p.ranks.all(), infos);
            return p.fetch();
          }};
}

/// Enough to fill a team and a part of the next, where a team takes several.
int count_at(int n) { return n < 5 ? 301 : n < 18 ? 37 : n < 50 ? 7 : 2; }

/// Calls f(plan) for orders around each number of lanes, the end of scratch and the blocks of reflectors,
/// and then for orders that vary.
template <class F>
void for_each_spectral_plan(const F& f) {
  int turn = 0;
  const auto run = [&](const std::vector<int>& sizes, bool varies, int repeats) {
    for (int repeat = 0; repeat < repeats && !testing::Test::HasFailure(); ++repeat) {
      const Plan plan{sizes, turn++, varies};
      SCOPED_TRACE(testing::Message()
                   << "turn " << plan.turn << (varies ? ", up to " : ", order ") << plan.largest());
      f(plan);
    }
  };
  for (const int n : {0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 48, 49, 64, 65, 76, 77, 100, 130, 200})
    run(std::vector<int>(count_at(n), n), false, n < 18 ? 6 : n < 100 ? 2 : 1);
  for (const int bound : {3, 7, 16, 33, 90}) {
    std::vector<int> sizes(bound < 17 ? 41 : 7);
    for (std::size_t b = 0; b < sizes.size(); ++b)
      sizes[b] = (bound + static_cast<int>(b * b * 5)) % (bound + 1);
    sizes[2] = 0;
    run(sizes, true, bound < 17 ? 6 : 2);
  }
  run({0, 1, 140, 7}, true, 1);
}

/// Calls f(shapes, turn, varies) for square, tall and wide matrices, and for batches that mix them.
template <class F>
void for_each_shape(const F& f) {
  for_each_spectral_plan([&](const Plan& plan) {
    f(plan.make([](int n, int /*seed*/) { return std::pair(n, n); }), plan.turn, plan.varies);
  });
  int turn = 0;
  const auto run = [&](const Shapes& shapes, bool varies, int repeats) {
    for (int repeat = 0; repeat < repeats && !testing::Test::HasFailure(); ++repeat, ++turn) {
      SCOPED_TRACE(testing::Message() << "turn " << turn << (varies ? ", mixed shapes" : ""));
      f(shapes, turn, varies);
    }
  };
  for (const auto& [m, n] :
       Shapes{{3, 0}, {0, 3}, {7, 1}, {1, 7}, {3, 2}, {2, 3}, {9, 4}, {17, 33}, {3, 40}, {40, 3}})
    run(Shapes(count_at(std::max(m, n)), {m, n}), false, 9);
  for (const auto& shape : Shapes{{300, 5}, {5, 300}, {130, 70}, {66, 131}}) run(Shapes(2, shape), false, 2);
  for (const auto& [m, n] : Shapes{{6, 4}, {4, 6}, {20, 20}, {90, 70}, {70, 90}}) {
    const int k = std::min(m, n);
    run({{k / 2, k}, {m, n}, {0, 2}, {k, k - 1}, {1, n}, {m, 1}, {3, 0}, {k - 1, k - 1}, {1, 1}}, true,
        k < 30 ? 6 : 2);
  }
}

/// Above this order, a batch goes to the solver for one matrix.
template <class Exec>
constexpr int one_by_one_order = std::is_same_v<Exec, Host> ? 257 : 769;

TYPED_TEST(BatchedEig, SolvesEveryOrderInEveryForm) {
  using T = typename TypeParam::T;
  for_each_spectral_plan([](const Plan& plan) {
    const auto matrices = plan.make([](int n, int seed) { return hermitian_part(random<T>(n, n, seed)); });
    expect_eigenpairs(spectral_solver<TypeParam>(plan.turn, plan.varies), matrices,
                      plan.turn + plan.turn / 6);
  });
}

TYPED_TEST(BatchedEig, HardMatricesAreSolvedBesideOnesThatAreNotFinite) {
  for (const int n : {1, 2, 3, 4, 7, 16, 21, 40, 80})
    expect_eigenpairs(spectral_solver<TypeParam>(n), hard_matrices<typename TypeParam::T>(n, n, true), n);
}

TYPED_TEST(BatchedEig, WhatAnEarlierCallLeftInTheWorkspaceIsNotRead) {
  using T = typename TypeParam::T;
  const auto solver = spectral_solver<TypeParam>(0);
  const auto nans = Dense<T>(300, 250).map([](int /*i*/, int /*j*/, T /*zero*/) { return scalar<T>(NAN); });
  EXPECT_GT(solver.run({Request::Gesvd}, {svd_problem(nans, Wanted::Thin, Wanted::Thin)})[0].info, 0);
  expect_eigenpairs(solver, Matrices<T>{hermitian_part(random<T>(100, 100))}, 0);
}

/// Whether A Z = B Z W, A B Z = Z W or B A Z = Z W, and Z^H B Z or Z^H B^-1 Z is I.
template <class T>
testing::AssertionResult are_generalized_eigenpairs(int itype, const Dense<T>& z, const Dense<Real<T>>& w,
                                                    const Dense<T>& a, const Dense<T>& b) {
  if (!std::is_sorted(w.entries.begin(), w.entries.end()))
    return testing::AssertionFailure() << "w does not ascend";
  auto weighted = itype == 3 ? z : product(b, z);
  if (itype == 3) {
    const auto factor = b.triangle(Uplo::Lower, T(0));
    lapack::potrf(Uplo::Lower, factor.raw());
    lapack::potrs(Uplo::Lower, factor.raw(), weighted.raw());
  }
  if (auto result = agrees(product(z, weighted, Op::ConjTrans), identity<T>(z.rows), z.rows); !result)
    return result << " in the normalization";
  const auto left = itype == 1   ? product(a, z)
                    : itype == 2 ? product(a, weighted)
                                 : product(b, product(a, z));
  const auto& right = itype == 1 ? weighted : z;
  return near(left, times_values(right, w), 30 * eps<T> * std::sqrt(z.rows) * w.largest() * right.largest());
}

TYPED_TEST(BatchedEig, SolvesPairsOfEachTypeOrNamesTheMinorThatIsNotPositive) {
  using T = typename TypeParam::T;
  for_each_spectral_plan([](const Plan& plan) {
    const Uplo uplo = triangles[(plan.turn + plan.turn / 6) % 2];
    const int itype = plan.turn % 3 + 1;
    const auto solver = spectral_solver<TypeParam>(plan.turn + plan.turn / 6, plan.varies);
    const auto as = plan.make([](int n, int seed) { return hermitian_part(random<T>(n, n, seed)); });
    auto bs = plan.make([](int n, int seed) { return gram(tame<T>(n, n, seed + 500)); });
    Problems<T> problems;
    for (int e = 0; e < plan.count(); ++e) {
      const int n = plan.orders[e];
      if (e % 5 == 3 && n > 0) bs[e](n / 2, n / 2) = T(-1);
      problems.push_back(eigenproblem(as[e], uplo));
      problems[e].b = bs[e].poisoned(uplo);
    }
    const auto alone = solver.run(Request::on(uplo, Request::Hegvd, Job::Values, itype), problems);
    const auto check = [&](const Problem<T>& given, const Problem<T>& result, int e) {
      const int n = plan.orders[e];
      const auto factor = given.b;
      const int failure = lapack::potrf(uplo, factor.raw());
      ASSERT_EQ(result.info, failure == 0 ? 0 : n + failure);
      ASSERT_EQ(alone[e].info, result.info);
      if (failure != 0) return;
      EXPECT_TRUE(agrees(result.b, factor, n));
      EXPECT_TRUE(are_generalized_eigenpairs(itype, result.a, result.values, as[e], bs[e]))
          << "itype " << itype;
      EXPECT_TRUE(agrees(alone[e].values, result.values, n));
      EXPECT_TRUE(equal(alone[e].a, alone[e].a.poisoned(uplo)));
    };
    for_each_result(solver, Request::on(uplo, Request::Hegvd, Job::Vectors, itype), problems, check);
  });
}

TYPED_TEST(BatchedEig, APairThatFailsLeavesItsNeighboursRight) {
  using T = typename TypeParam::T;
  const Dense<T> a{{2, 1}, {1, 2}};
  Problems<T> problems(4, eigenproblem(a, Uplo::Lower));
  for (auto& problem : problems) problem.b = identity<T>(2);
  problems[0].b(1, 1) = T(-1), problems[2].a(1, 0) = scalar<T>(INFINITY);
  for (const int itype : {1, 2, 3}) {
    const auto results = spectral_solver<TypeParam>(itype).run(
        Request::on(Uplo::Lower, Request::Hegvd, Job::Vectors, itype), problems);
    EXPECT_EQ(results[0].info, 4);
    EXPECT_TRUE(results[2].info > 0 && is_all_nan(results[2].values) && equal(results[2].a, problems[2].a));
    for (const int e : {1, 3}) {
      EXPECT_EQ(results[e].info, 0);
      EXPECT_TRUE(are_eigenvectors(results[e].a, results[e].values, a));
    }
  }
}

/// That a problem gives the same bits alone, and anywhere among others that take more or fewer iterations.
template <class TypeParam, class T, class Make>
void expect_same_bits_anywhere(const Request& request, int m, int n, const Make& make) {
  const bool is_hermitian = request.routine == Request::Heevd;
  const auto own = make(is_hermitian ? hermitian_part(random<T>(n, n)) : random<T>(m, n));
  const auto others = hard_matrices<T>(m, n, is_hermitian);
  const auto solver = spectral_solver<TypeParam>(n);
  const auto alone = solver.run(request, {own})[0];
  const bool is_host = std::is_same_v<typename TypeParam::Exec, Host>;
  for (const int count : {7, n < 20 ? 700 : n > 40 || is_host ? 20 : 512}) {
    Problems<T> problems;
    for (int e = 0; e < count; ++e)
      problems.push_back(e % 3 == 0 ? own : make(others[e / 2 % others.size()]));
    for_each_result(solver, request, problems,
                    [&](const Problem<T>& /*given*/, const Problem<T>& result, int e) {
                      EXPECT_TRUE(e % 3 != 0 || is_same_problem(result, alone)) << "of " << count;
                    });
  }
}

TYPED_TEST(BatchedEig, TheBitsDependOnNeitherPlaceNorNeighbours) {
  using T = typename TypeParam::T;
  for (const int n : {2, 3, 4, 9, 17, 40, 80}) {
    for (const Job job : {Job::Vectors, Job::Values})
      expect_same_bits_anywhere<TypeParam, T>(Request::on(Uplo::Upper, Request::Heevd, job), n, n,
                                              [](const Dense<T>& a) { return eigenproblem(a, Uplo::Upper); });
  }
}

// Only some vectors are multiplied out, since the reference BLAS would take long over all.
TYPED_TEST(BatchedEig, LargeMatricesAreSolvedOneByOne) {
  using T = typename TypeParam::T;
  const int n = one_by_one_order<typename TypeParam::Exec>;
  const auto a = hermitian_part(random<T>(n, n));
  const auto good = eigenproblem(a, Uplo::Upper),
             bad = eigenproblem(hermitian_part(ones_but_for<T>(n, n, NAN)), Uplo::Upper);
  const auto results =
      spectral_solver<TypeParam>(2).run(Request::on(Uplo::Upper, Request::Heevd), {bad, good});
  expect_given_up(Level::Batched, bad, results[0]);
  EXPECT_EQ(results[1].info, 0);
  EXPECT_TRUE(are_eigenvalues(results[1].values, a));
  EXPECT_TRUE(are_eigenvectors(results[1].a.leading(n, 20), results[1].values.leading(20, 1), a));
}

TYPED_TEST(BatchedSvd, SolvesEveryShapeInEveryForm) {
  using T = typename TypeParam::T;
  for_each_shape([](const Shapes& shapes, int turn, bool varies) {
    Matrices<T> matrices;
    for (const auto& [m, n] : shapes) matrices.push_back(random<T>(m, n, turn * 1000 + matrices.size()));
    expect_svds(spectral_solver<TypeParam>(turn + turn / 6, varies), matrices, turn);
  });
}

TYPED_TEST(BatchedSvd, HardMatricesAreSolvedBesideOnesThatAreNotFinite) {
  int turn = 0;
  for (const auto& [m, n] : Shapes{{1, 1},
                                   {2, 2},
                                   {3, 3},
                                   {4, 4},
                                   {5, 3},
                                   {3, 5},
                                   {7, 7},
                                   {16, 16},
                                   {3, 40},
                                   {40, 21},
                                   {33, 33},
                                   {70, 80}}) {
    expect_svds(spectral_solver<TypeParam>(turn), hard_matrices<typename TypeParam::T>(m, n, false), turn);
    ++turn;
  }
}

TYPED_TEST(BatchedSvd, GelsdFindsTheRankAndTheLeastNorm) {
  for_each_shape([](Shapes shapes, int turn, bool varies) {
    shapes.resize(std::min<std::size_t>(shapes.size(), 41));
    expect_least_norm(spectral_solver<TypeParam>(turn, varies), shapes,
                      std::vector<int>{1, 2, 5, 1, 40}[turn % 5]);
  });
}

TYPED_TEST(BatchedSvd, KnownHardInputsAreSolved) { expect_known_spectra(spectral_solver<TypeParam>(0)); }

TYPED_TEST(BatchedSvd, TheBitsDependOnNeitherPlaceNorNeighbours) {
  using T = typename TypeParam::T;
  for (const auto& [m, n] : Shapes{{2, 2}, {3, 3}, {9, 4}, {11, 17}, {33, 33}, {80, 70}}) {
    expect_same_bits_anywhere<TypeParam, T>(
        {Request::Gesvd}, m, n, [](const Dense<T>& a) { return svd_problem(a, Wanted::Full, Wanted::Full); });
    expect_same_bits_anywhere<TypeParam, T>({Request::Gelsd}, m, n, [](const Dense<T>& a) {
      return least_norm_problem(a, random<T>(a.rows, 2));
    });
  }
}

TYPED_TEST(BatchedSvd, LargeMatricesAreSolvedOneByOne) {
  using T = typename TypeParam::T;
  const int n = one_by_one_order<typename TypeParam::Exec>;
  const auto a = random<T>(n + 1, n), b = random<T>(n + 1, 1);
  const auto bad = svd_problem(ones_but_for<T>(n + 1, n, NAN), Wanted::Thin, Wanted::Thin);
  const auto solver = spectral_solver<TypeParam>(2);
  const auto results = solver.run({Request::Gesvd}, {bad, svd_problem(a, Wanted::Thin, Wanted::Thin)});
  EXPECT_GT(results[0].info, 0);
  EXPECT_TRUE(std::isnan(results[0].values(n - 1, 0)));
  const auto& svd = results[1];
  EXPECT_EQ(svd.info, 0);
  EXPECT_TRUE(equal(svd.a, a));
  EXPECT_TRUE(has_orthonormal_columns(svd.u.leading(n + 1, 20)));
  const auto some_columns = product(times_values(svd.u, svd.values), svd.vh.leading(n, 20));
  EXPECT_TRUE(near(some_columns, a.leading(n + 1, 20), 30 * eps<T> * std::sqrt(n) * svd.values.largest()));

  const auto tall = tame<T>(n + 1, n);
  const auto fit = solver.run({Request::Gelsd}, {least_norm_problem(tall, b)})[0];
  EXPECT_TRUE(fit.info == 0 && fit.rank == n && equal(fit.a, tall));
  EXPECT_TRUE(agrees(product(tall, product(tall, fit.b.leading(n, 1)), Op::ConjTrans),
                     product(tall, b, Op::ConjTrans), n));
}

TYPED_TEST(BatchedSpectralArguments, ViewsOfVectorsServeMoreMatricesThanOneLaunchHas) {
  GABBRO_CASE;
  using R = Real<T>;
  const int count = 70000;
  const Stored<Exec, T> a(Matrices<T>(count, Dense<T>{{2, 1}, {1, 2}}), Storage::Interleaved),
      b(Dense<T>(count, 2, T(3)));
  const Stored<Exec, R> w(unwritten<R>(count, 2), Storage::RowMajor), s(unwritten<R>(count, 2));
  const Infos<Exec> infos(count), ranks(count);
  batched::gelsd(exec, a.views(), b.view(), s.view(), -1, ranks.all(), infos.all());
  batched::heevd(exec, Job::Values, Uplo::Lower, a.views(), w.view(), infos.all());
  EXPECT_TRUE(infos.fetch() == std::vector<int>(count, 0) && ranks.fetch() == std::vector<int>(count, 2));
  EXPECT_TRUE(agrees(b.fetch(), Dense<T>(count, 2, T(1))));
  EXPECT_TRUE(
      agrees(w.fetch(), Dense<R>(count, 2).map([](int /*i*/, int j, R /*zero*/) { return R(1 + 2 * j); })));
  EXPECT_TRUE(
      agrees(s.fetch(), Dense<R>(count, 2).map([](int /*i*/, int j, R /*zero*/) { return R(3 - 2 * j); })));
}

TYPED_TEST(BatchedSpectralArguments, EmptyBatchesAreValid) {
  GABBRO_CASE;
  const Kokkos::View<T***, typename Exec::memory_space> a("As", 0, 5, 5), b("Bs", 0, 5, 5), c("Cs", 0, 5, 5);
  const Kokkos::View<Real<T>**, typename Exec::memory_space> w("ws", 0, 5);
  const Infos<Exec> infos(0), ranks(0);
  batched::heevd(exec, Job::Vectors, Uplo::Lower, a, w, infos.all());
  batched::hegvd(exec, 1, Job::Vectors, Uplo::Lower, a, b, w, infos.all());
  batched::gesvd(exec, a, w, b, c, infos.all());
  batched::gelsd(exec, a, b, w, -1, ranks.all(), infos.all());
  exec.fence();
}

TYPED_TEST(BatchedSpectralArguments, WrongSizesOnTheDeviceAreReportedAndHarmless) {
  GABBRO_CASE;
  for (const int n : {3, 20, 90}) {
    auto problem = svd_problem(positive_definite<T>(n), Wanted::Full, Wanted::Full);
    problem.b = problem.a;
    // Matrix 3 has a column too many, and matrix 4 a value too few.
    const auto ms = to_device<Exec>(std::vector{n, -1, n + 1, n, n, INT_MAX, n});
    const auto ns = to_device<Exec>(std::vector{n, -1, n + 1, n + 1, n, INT_MAX, n});
    const auto counts = to_device<Exec>(std::vector{n, n, n, n, n - 1, n, n});
    for (int routine = 0; routine < 4; ++routine) {
      const Placed<Exec, T, false> p({{}, routine}, Problems<T>(7, problem));
      const auto a = batched::variable(p.a.views(), ms, ns);
      const auto w = batched::variable(p.values.views(), counts);
      const auto& infos = p.infos.all();
      if (routine == 0) batched::heevd(exec, Job::Vectors, Uplo::Lower, a, w, infos);
      if (routine == 1) batched::hegvd(exec, 2, Job::Vectors, Uplo::Upper, a, p.b.views(), w, infos);
      if (routine == 2) batched::gesvd(exec, a, w, p.u.views(), p.vh.views(), infos);
      if (routine == 3) batched::gelsd(exec, a, p.b.views(), w, -1, p.ranks.all(), infos);
      const auto results = p.fetch();
      for (int e = 0; e < 7; ++e) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", routine " << routine << ", matrix " << e);
        EXPECT_EQ(results[e].info, e % 6 == 0 ? 0 : wrong_extents);
        EXPECT_TRUE(is_same_problem(results[e], e % 6 == 0 ? results[0] : problem));
      }
      EXPECT_TRUE(is_finite(results[0].values));
    }
    const auto results = spectral_solver<TypeParam>(n, true).run(
        {Request::Heevd},
        {eigenproblem(problem.a, Uplo::Lower), svd_problem(random<T>(n, n - 1), Wanted::None, Wanted::None)});
    EXPECT_TRUE(results[0].info == 0 && results[1].info == wrong_extents &&
                equal(results[1].a, random<T>(n, n - 1)));
  }
}

TYPED_TEST(BatchedSpectralArguments, WrongArgumentsAreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  Problem<T> problem;
  problem.a = random<T>(4, 4), problem.b = random<T>(5, 4), problem.u = random<T>(4, 3),
  problem.vh = random<T>(4, 4);
  problem.values = random<Real<T>>(4, 1);
  const Placed<Exec, T, false> p({{}, 0}, Problems<T>(2, problem));
  const auto square = p.a.views(), tall = p.b.views(), narrow = p.u.views(), other = p.vh.views();
  const auto w = p.values.views();
  const Stored<Exec, Real<T>> few(random<Real<T>>(2, 3)), lone(random<Real<T>>(1, 4));
  const auto &infos = p.infos.all(), &ranks = p.ranks.all();
  const Job job = Job::Vectors;
  const Uplo uplo = Uplo::Lower;
  const auto says = [](const std::string& message, const auto& call) {
    EXPECT_TRUE(refuses(call, "gabbro::batched::" + message));
  };
  says("heevd: As is 5 x 4 but must be square", [&] { batched::heevd(exec, job, uplo, tall, w, infos); });
  says("heevd: uplo is General but must be Lower or Upper",
       [&] { batched::heevd(exec, job, Uplo::General, square, w, infos); });
  says("heevd: ws is 3 x 1 but must have at least 4 rows, as As is 4 x 4",
       [&] { batched::heevd(exec, job, uplo, square, few.view(), infos); });
  says("heevd: ws has 1 matrices but As has 2",
       [&] { batched::heevd(exec, job, uplo, square, lone.view(), infos); });
  says("hegvd: itype is 4 but must be 1, 2 or 3",
       [&] { batched::hegvd(exec, 4, job, uplo, square, other, w, infos); });
  says("hegvd: Bs is 5 x 4 but must have 4 rows, as As is 4 x 4",
       [&] { batched::hegvd(exec, 1, job, uplo, square, tall, w, infos); });
  says("hegvd: Bs is written, so it must not share elements with As",
       [&] { batched::hegvd(exec, 1, job, uplo, square, square, w, infos); });
  says("gesvd: Us is 4 x 3 but must be 4 x 4, square or empty, as As is 4 x 4",
       [&] { batched::gesvd(exec, square, w, narrow, other, infos); });
  says("gesvd: Us is written, so it must not share elements with As",
       [&] { batched::gesvd(exec, square, w, square, other, infos); });
  says("gelsd: Bs is 4 x 4 but must have at least 5 rows, as As is 5 x 4",
       [&] { batched::gelsd(exec, tall, square, w, -1, ranks, infos); });
  says("gelsd: infos is written, so it must not share elements with ranks",
       [&] { batched::gelsd(exec, square, other, w, -1, infos, infos); });
  for (const auto& result : p.fetch()) EXPECT_TRUE(is_same_problem(result, problem));
  EXPECT_EQ(p.infos.fetch(), Infos<Exec>(2).fetch());
}

}  // namespace
}  // namespace gabbro::test
