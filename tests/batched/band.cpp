// Batches of tridiagonal and band systems, and pivots and taus that are given as pointers.
#include "support/band_checks.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedTridiagonal, EveryScalar);
GABBRO_SUITE(BatchedBand, EveryScalar);
GABBRO_SUITE(BatchedBandArguments, OneScalar);

template <class Exec, class T>
void call_batched(const Request& r, const Placed<Exec, T, true>& p) {
  const Exec exec;
  const auto a = p.a.form(), b = p.b.form(), dl = p.dl.form(), d = p.d.form(), du = p.du.form(),
             du2 = p.du2.form();
  const auto real_d = p.values.form();
  const auto ipivs = p.pivots.form();
  const auto& infos = p.infos.all();
  // clang-format off
  switch (r.routine) {
    case Request::Gtsv: return batched::gtsv(exec, dl, d, du, b, infos);
    case Request::GtsvNopiv: return batched::gtsv_nopiv(exec, dl, d, du, b, infos);
    case Request::GtsvPeriodic: return batched::gtsv_periodic(exec, dl, d, du, b, infos);
    case Request::Gttrf: return batched::gttrf(exec, dl, d, du, du2, ipivs, infos);
    case Request::Gttrs: return batched::gttrs(exec, r.op, dl, d, du, du2, ipivs, b, infos);
    case Request::Ptsv: return batched::ptsv(exec, real_d, dl, b, infos);
    case Request::Pttrf: return batched::pttrf(exec, real_d, dl, infos);
    case Request::Pttrs: return batched::pttrs(exec, real_d, dl, b, infos);
    case Request::Gbsv: return batched::gbsv(exec, r.kl, r.ku, a, ipivs, b, infos);
    case Request::Gbtrf: return batched::gbtrf(exec, r.kl, r.ku, a, ipivs, infos);
    case Request::Gbtrs: return batched::gbtrs(exec, r.op, r.kl, r.ku, a, ipivs, b, infos);
    case Request::GbsvNopiv: return batched::gbsv_nopiv(exec, r.kl, r.ku, a, b, infos);
    case Request::GbtrfNopiv: return batched::gbtrf_nopiv(exec, r.kl, r.ku, a, infos);
    case Request::GbtrsNopiv: return batched::gbtrs_nopiv(exec, r.op, r.kl, r.ku, a, b, infos);
    case Request::Pbsv: return batched::pbsv(exec, r.uplo, a, b, infos);
    case Request::Pbtrf: return batched::pbtrf(exec, r.uplo, a, infos);
    default: return batched::pbtrs(exec, r.uplo, a, b, infos);
  }
  // clang-format on
}

template <class TypeParam, class T = typename TypeParam::T>
Solver<T> batched_band_solver(const Plan& plan) {
  return {Level::Batched, [=](const Request& request, const Problems<T>& problems) {
            const Placed<typename TypeParam::Exec, T, true> placed(plan, problems);
            call_batched(request, placed);
            return placed.fetch();
          }};
}

template <class TypeParam, class F>
void run_plan(const Plan& plan, int nrhs, const F& f) {
  SCOPED_TRACE(testing::Message() << "turn " << plan.turn << ": " << plan.count()
                                  << (plan.varies ? " of up to " : " of ") << plan.largest());
  if (!testing::Test::HasFailure()) f(batched_band_solver<TypeParam>(plan), plan, nrhs);
}

std::vector<int> orders_up_to(int bound, int count) {
  std::vector<int> sizes(count);
  for (int e = 0; e < count; ++e) sizes[e] = e % 4 == 1 ? e / 4 % 3 : (bound + e * e * 5) % (bound + 1);
  return sizes;
}

/// Calls f(solver, plan, nrhs) for each order in each form, with systems for a team and a part of the next.
template <class TypeParam, class F>
void for_each_tridiagonal_plan(const F& f) {
  int turn = 0;
  const auto run = [&](std::vector<int> sizes, bool varies, bool interleaves) {
    const int nrhs = std::vector<int>{1, 2, 0, 1, 5, 1, 40}[turn % 7];
    if (nrhs == 40) sizes.resize(9);
    run_plan<TypeParam>({sizes, turn++, varies, interleaves}, nrhs, f);
  };
  for (const int n : band_orders) {
    for (int repeat = 0; repeat < 6; ++repeat) run(std::vector<int>(n < 4 ? 150 : 37, n), false, repeat == 5);
    ++turn;
  }
  for (const int bound : {3, 32, 70}) {
    for (int repeat = 0; repeat < 6; ++repeat) run(orders_up_to(bound, 41), true, false);
  }
}

/// Calls f(solver, plan, nrhs, kl, ku) for each width at orders below and above it, and at orders that vary.
template <class TypeParam, class F>
void for_each_band_plan(const F& f) {
  int turn = 0;
  for (const auto& widths : bandwidths) {
    const int kl = widths.first, ku = widths.second;
    const auto run = [&](const std::vector<int>& sizes, bool varies) {
      const int nrhs = std::vector<int>{1, 2, 0, 1, 5, 1, 40}[turn % 7];
      run_plan<TypeParam>(
          {sizes, turn++, varies}, nrhs,
          [&](const auto& solver, const Plan& plan, int columns) { f(solver, plan, columns, kl, ku); });
    };
    for (const int n : band_orders) {
      if (kl < 17 || n == 2 || n == 33 || n == 100 || n == 257)
        run(std::vector<int>(n > 100 && kl > 32 ? 1 : kl > 8 || n > 34 ? 4 : n < 4 ? 70 : 19, n), false);
    }
    run(orders_up_to(45, kl > 8 ? 6 : 19), true);
  }
}

TYPED_TEST(BatchedTridiagonal, GeneralSolversMatchTheReference) {
  for_each_tridiagonal_plan<TypeParam>(expect_tridiagonal_solvers<typename TypeParam::T>);
}

TYPED_TEST(BatchedTridiagonal, DefiniteSolversMatchTheReference) {
  for_each_tridiagonal_plan<TypeParam>(expect_definite_tridiagonal_solvers<typename TypeParam::T>);
}

TYPED_TEST(BatchedTridiagonal, PeriodicSystemsAreSolved) {
  for_each_tridiagonal_plan<TypeParam>(expect_periodic_solver<typename TypeParam::T>);
}

TYPED_TEST(BatchedBand, PivotedSolversMatchTheReference) {
  for_each_band_plan<TypeParam>([](const auto& solver, const Plan& plan, int nrhs, int kl, int ku) {
    expect_band_solvers(solver, plan, nrhs, kl, ku, true);
  });
}

TYPED_TEST(BatchedBand, UnpivotedSolversMatchTheReference) {
  for_each_band_plan<TypeParam>([](const auto& solver, const Plan& plan, int nrhs, int kl, int ku) {
    expect_band_solvers(solver, plan, nrhs, kl, ku, false);
  });
}

TYPED_TEST(BatchedBand, DefiniteSolversMatchTheReference) {
  for_each_band_plan<TypeParam>([](const auto& solver, const Plan& plan, int nrhs, int kl, int /*ku*/) {
    for (const Uplo uplo : triangles) expect_definite_band_solvers(solver, plan, nrhs, kl, uplo);
  });
}

/// Operands on which every routine succeeds. The band has its diagonal in the last of four rows.
template <class T>
Problem<T> universal_problem(int n) {
  Problem<T> p;
  p.a = random<T>(4, n).map([](int i, int /*j*/, T x) { return i == 3 ? T(9) : x; });
  p.b = random<T>(n, 2), p.dl = random<T>(n, 1, 2), p.du = random<T>(n, 1, 3), p.du2 = random<T>(n, 1, 4);
  p.d = Dense<T>(n, 1, T(4)), p.values = Dense<Real<T>>(n, 1, 4);
  for (int k = 0; k < n; ++k) p.pivots.push_back(k + 1);
  return p;
}

Request universal_request(int routine) {
  return {static_cast<Request::Routine>(routine), Op::NoTrans, 0, 3, Uplo::Upper};
}

TYPED_TEST(BatchedBandArguments, ANanStaysInItsMatrixAndTheOthersKeepTheirBits) {
  using T = typename TypeParam::T;
  for (const int n : {2, 40}) {
    const auto good = universal_problem<T>(n);
    auto bad = good;
    bad.a(3, 0) = bad.d(0, 0) = poison<T>(), bad.values(0, 0) = poison<Real<T>>();
    bad.b(n - 1, 0) = scalar<T>(INFINITY);
    for (int routine = Request::Gtsv; routine <= Request::Pbtrs; ++routine) {
      const auto solver = batched_band_solver<TypeParam>({{}, routine});
      const auto expected = solver.run(universal_request(routine), {good, good})[0];
      EXPECT_TRUE(expected.info == 0 && is_finite(expected.b)) << routine;
      Problems<T> problems(45, good);
      for (int e = 0; e < 45; e += 3) problems[e] = bad;
      for_each_result(solver, universal_request(routine), problems,
                      [&](const Problem<T>& /*given*/, const Problem<T>& result, int e) {
                        EXPECT_TRUE(e % 3 == 0 || (result.info == 0 && is_same_problem(result, expected)));
                        for (int k = 0; k < n; ++k)
                          EXPECT_TRUE(result.pivots[k] > k && result.pivots[k] <= n);
                      });
    }
  }
}

TYPED_TEST(BatchedBandArguments, WrongSizesOnTheDeviceAreReportedAndHarmless) {
  using T = typename TypeParam::T;
  for (const int n : {5, 40}) {
    // The second has a B, a subdiagonal and a band that are too short.
    Problems<T> problems(3, universal_problem<T>(n));
    problems[1].b = random<T>(n - 1, 2), problems[1].dl = random<T>(n - 2, 1),
    problems[1].a = random<T>(0, n);
    for (int routine = Request::Gtsv; routine <= Request::Pbtrs; ++routine) {
      for_each_result(batched_band_solver<TypeParam>({{}, routine, true}), universal_request(routine),
                      problems, [](const Problem<T>& given, const Problem<T>& result, int e) {
                        EXPECT_EQ(result.info, e == 1 ? wrong_extents : 0);
                        EXPECT_TRUE(e != 1 || is_same_problem(result, given));
                      });
    }
  }
}

TYPED_TEST(BatchedBandArguments, ViewsOfVectorsServeAnyCountOfTheShortestSystems) {
  GABBRO_CASE;
  for (const int count : {0, 512, 600000}) {
    for (const int n : {1, 2}) {
      const Storage storage = storage_at(n);
      const Stored<Exec, T> dl(Dense<T>(count, n - 1, T(1)), storage),
          du(Dense<T>(count, n - 1, T(1)), storage);
      const Stored<Exec, T> d(Dense<T>(count, n, T(2)), storage), b(Dense<T>(count, n, T(n + 1)), storage);
      const Infos<Exec> infos(count);
      batched::gtsv(exec, dl.view(), d.view(), du.view(), b.view(), infos.all());
      EXPECT_TRUE(infos.fetch() == std::vector<int>(count, 0));
      EXPECT_TRUE(agrees(b.fetch(), Dense<T>(count, n, T(1))));
    }
  }
}

TYPED_TEST(BatchedBandArguments, DenseRoutinesTakePivotsAndTausAsPointers) {
  GABBRO_CASE;
  for (const int n : {1, 4, 20, 70, 200}) {
    const Plan plan{std::vector<int>(n < 70 ? 19 : 2, n), n, n == 20};
    const auto as = plan.make([](int order, int seed) { return random<T>(order, order, seed); });
    const auto bs = plan.make([](int order, int seed) { return random<T>(order, 3, seed + 500); });
    const Held<Exec, T> a(plan, as), again(as, 5, false), reflectors(plan, as), b(plan, bs, 1),
        x(plan, bs, 2);
    const Held<Exec, T> taus(Matrices<T>(as.size(), unwritten<T>(n)), 5, false);
    const std::vector<std::vector<int>> unset(as.size(), unset_pivots(n));
    const HeldPivots<Exec> pivots(unset, 2), same(unset, 2);
    const Infos<Exec> infos(as.size());
    batched::getrf(exec, a.form(), pivots.form(), infos.all());
    const auto factors = a.fetch();
    batched::getrs(exec, Op::Trans, a.form(), pivots.form(), b.form(), infos.all());
    batched::getri(exec, a.form(), pivots.form(), infos.all());
    batched::gesv(exec, again.form(), same.form(), x.form(), infos.all());
    batched::geqrf(exec, reflectors.form(), taus.form(), infos.all());
    EXPECT_EQ(infos.fetch(), std::vector<int>(as.size(), 0));
    for (int e = 0; e < plan.count(); ++e) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", matrix " << e);
      EXPECT_TRUE(is_pivoted_lu(as[e], factors[e], pivots.fetch()[e]));
      EXPECT_TRUE(is_pivoted_lu(as[e], again.fetch()[e], same.fetch()[e]));
      EXPECT_TRUE(is_solution(as[e], b.fetch()[e], bs[e], Op::Trans));
      EXPECT_TRUE(is_solution(as[e], x.fetch()[e], bs[e]));
      EXPECT_TRUE(is_solution(a.fetch()[e], as[e], identity<T>(n)));
      EXPECT_TRUE(is_qr_of(reflectors.fetch()[e], taus.fetch()[e], as[e]));
    }
  }
}

TYPED_TEST(BatchedBandArguments, WrongArgumentsAreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  auto problem = universal_problem<T>(5);
  problem.u = random<T>(3, 1);
  const Placed<Exec, T, false> p({{}, 0}, Problems<T>(2, problem));
  const auto ab = p.a.views(), b = p.b.views(), dl = p.dl.views(), d = p.d.views(), du = p.du.views(),
             few = p.u.views();
  const Stored<Exec, T> lone(problem.b);
  const auto ipivs = p.pivots.views();
  const auto& infos = p.infos.all();
  const auto says = [](const std::string& message, const auto& call) {
    EXPECT_TRUE(refuses(call, "gabbro::batched::" + message));
  };
  says("gtsv: dls is 3 x 1 but must have at least 4 rows, as ds is 5 x 1",
       [&] { batched::gtsv(exec, few, d, du, b, infos); });
  says("gtsv: Bs is 3 x 1 but must have 5 rows, as ds is 5 x 1",
       [&] { batched::gtsv(exec, dl, d, du, few, infos); });
  says("gtsv: dus is written, so it must not share elements with dls",
       [&] { batched::gtsv(exec, dl, d, dl, b, infos); });
  says("gtsv_nopiv: Bs has 1 matrices but ds has 2",
       [&] { batched::gtsv_nopiv(exec, dl, d, du, lone.views(), infos); });
  says("gtsv_periodic: Bs is written, so it must not share elements with ds",
       [&] { batched::gtsv_periodic(exec, dl, d, du, d, infos); });
  says("pttrf: es is 5 x 2 but must have 1 column",
       [&] { batched::pttrf(exec, p.values.views(), b, infos); });
  says("gbsv: ABs is 4 x 5 but must have at least 5 rows",
       [&] { batched::gbsv(exec, 2, 0, ab, ipivs, b, infos); });
  says("gbtrf: kl is -1 and ku is 0, but both must be from 0 to 268435455",
       [&] { batched::gbtrf(exec, -1, 0, ab, ipivs, infos); });
  says("gbtrf: ipivs is 4 x 1 but must have at least 5 rows, as ABs is 4 x 5",
       [&] { batched::gbtrf(exec, 1, 1, ab, Pivots<Exec>(2, 3).all(), infos); });
  says("pbtrs: uplo is General but must be Lower or Upper",
       [&] { batched::pbtrs(exec, Uplo::General, ab, b); });
  for (const auto& result : p.fetch()) EXPECT_TRUE(is_same_problem(result, problem));
  EXPECT_EQ(p.infos.fetch(), Infos<Exec>(2).fetch());
}

}  // namespace
}  // namespace gabbro::test
