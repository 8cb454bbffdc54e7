// gabbro::team and gabbro::serial.
#include "support/kernels.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(InKernel, OnEachSpace<TwoCasesOn>);

/// Calls f(threads, order, turn) for teams of many shapes, and orders around the width of a panel.
template <class Exec, class F>
void for_each_crew(const F& f) {
  std::vector<Threads> crews{{0, 0, false}, {1, 1, true}, {std::min(Exec().concurrency(), 2), 4, false}};
  if (!std::is_same_v<Exec, Host>)
    crews.insert(
        crews.end(),
        {{1, 32, false}, {7, 1, true}, {3, 8, false}, {32, 1, false}, {100, 1, true}, {16, 16, true}});
  int turn = 0;
  for (const Threads& threads : crews) {
    for (const int n : {0, 1, 2, 3, 4, 5, 8, 11, 18, 37, 110}) {
      SCOPED_TRACE(testing::Message() << threads.threads << " x " << threads.lanes << " threads, order " << n
                                      << ", turn " << turn);
      f(Threads{threads.threads, threads.lanes, threads.uses_scratch && n < 50}, n, turn++);
    }
  }
}

TYPED_TEST(InKernel, GemmMatchesTheReference) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for_each_crew<Exec>([&](const Threads& threads, int n, int turn) {
    Call call{Call::Gemm, Uplo::Lower, ops[turn % 3], ops[turn / 3 % 3]};
    call.alpha = turn % 7 == 0 ? 0 : 0.75, call.beta = turn % 4 == 0 ? 0 : -2;
    const auto a = call.alpha == 0 ? Dense<T>(n, n, poison<T>()) : random<T>(n, n);
    const auto b = call.op_b == Op::NoTrans ? random<T>(n, 6, 2) : random<T>(6, n, 2);
    auto c = call.beta == 0 ? Dense<T>(n, 6, poison<T>()) : random<T>(n, 6, 3);
    const auto result = run_in_kernel<Exec>(threads, call, turn, a, b, c);
    lapack::gemm(call.op, call.op_b, scalar<T>(call.alpha), a.raw(), b.raw(), scalar<T>(call.beta), c.raw());
    EXPECT_TRUE(agrees(result.c, c, n));
  });
}

TYPED_TEST(InKernel, TrsmMatchesTheReference) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for_each_crew<Exec>([&](const Threads& threads, int n, int first_turn) {
    for (int turn = 8 * first_turn; turn < 8 * first_turn + 8; ++turn) {
      const Call call{Call::Trsm,
                      triangles[turn % 2],
                      ops[turn % 3],
                      Op::NoTrans,
                      turn / 2 % 2 == 0 ? Side::Left : Side::Right,
                      turn / 4 % 2 == 0 ? Diag::Unit : Diag::NonUnit,
                      std::array{1.0, 0.75, 1.0, -2.0, 0.0}[turn % 5]};
      const auto a = tame<T>(n, n).poisoned(call.uplo, call.diag);
      auto b = call.side == Side::Left ? random<T>(n, 3) : random<T>(3, n);
      const auto result = run_in_kernel<Exec>(threads, call, turn / 5, a, b);
      lapack::trsm(call.side, call.uplo, call.op, call.diag, scalar<T>(call.alpha), a.raw(), b.raw());
      EXPECT_TRUE(agrees(result.b, b, n));
    }
  });
}

TYPED_TEST(InKernel, CholeskyMatchesTheReferenceAndReportsFailure) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for_each_crew<Exec>([&](const Threads& threads, int n, int turn) {
    const Uplo uplo = triangles[turn % 2];
    const auto whole = positive_definite<T>(n), b = random<T>(n, 2);
    auto a = whole.poisoned(uplo), factor = a;
    ASSERT_EQ(lapack::potrf(uplo, factor.raw()), 0);
    EXPECT_TRUE(agrees(run_in_kernel<Exec>(threads, {Call::Potrf, uplo}, turn, a).a, factor, n));
    EXPECT_TRUE(is_solution(whole, run_in_kernel<Exec>(threads, {Call::Potrs, uplo}, turn, factor, b).b, b));
    EXPECT_TRUE(is_solution(whole, run_in_kernel<Exec>(threads, {Call::Posv, uplo}, turn, a, b).b, b));
    if (n == 0) return;
    a(n / 2, n / 2) = turn % 3 == 0 ? poison<T>() : T(-1);
    const auto failed = run_in_kernel<Exec>(threads, {Call::Posv, uplo}, turn, a, b);
    EXPECT_EQ(failed.info, n / 2 + 1);
    EXPECT_TRUE(equal(failed.b, b) &&
                agrees(failed.a.leading(n / 2, n / 2), factor.leading(n / 2, n / 2), n));
  });
}

TYPED_TEST(InKernel, LuMatchesTheReferenceAndReportsFailure) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for_each_crew<Exec>([&](const Threads& threads, int n, int turn) {
    const int m = std::array{n, n + 3, n / 2}[turn % 3];
    const auto any = random<T>(m, n), a = random<T>(n, n), b = random<T>(n, 2, 2);
    const auto factored = run_in_kernel<Exec>(threads, {Call::Getrf}, turn, any);
    EXPECT_TRUE(is_pivoted_lu(any, factored.a, factored.pivots));

    auto expected = tame<T>(m, n);
    const auto unpivoted = run_in_kernel<Exec>(threads, {Call::GetrfNopiv}, turn, expected);
    lapack::getrf(expected.raw(), std::vector<int>(n + 1).data());
    EXPECT_TRUE(unpivoted.info == 0 && agrees(unpivoted.a, expected, n));

    const auto solved = run_in_kernel<Exec>(threads, {Call::Gesv}, turn, a, b);
    EXPECT_TRUE(solved.info == 0 && is_solution(a, solved.b, b));
    for (const Op op : ops)
      EXPECT_TRUE(is_solution(a,
                              run_in_kernel<Exec>(threads, {Call::Getrs, Uplo::Lower, op}, turn, solved.a, b,
                                                  {0, 0}, solved.pivots)
                                  .b,
                              b, op));

    for (const auto routine : {Call::Gesv, Call::GetrfNopiv}) {
      if (n < 2) return;
      const auto singular = run_in_kernel<Exec>(threads, {routine}, turn, Dense<T>(n, n, T(1)), b);
      EXPECT_EQ(singular.info, 2);
      EXPECT_TRUE(equal(singular.b, b) &&
                  equal(singular.a, a.map([](int i, int j, T) { return T(i == 0 || j == 0 ? 1 : 0); })));
    }
    const auto nans = run_in_kernel<Exec>(threads, {Call::Getrf}, turn, Dense<T>(n, n, poison<T>()));
    for (int k = 0; k < n; ++k) EXPECT_TRUE(nans.pivots.at(k) > k && nans.pivots.at(k) <= n);
  });
}

TYPED_TEST(InKernel, WrongExtentsAreReturnedAndNothingIsWritten) {
  using T = typename TypeParam::T;
  const auto a = positive_definite<T>(4), b = random<T>(5, 2);
  for (const auto routine : {Call::Gemm, Call::Trsm, Call::Potrs, Call::Posv, Call::Getrs, Call::Gesv}) {
    for (const int threads : {0, 1}) {
      const auto result = run_in_kernel<typename TypeParam::Exec>({threads, 1, false}, {routine}, 0, a, b, b);
      EXPECT_EQ(result.info, wrong_extents);
      EXPECT_TRUE(equal(result.a, a) && equal(result.b, b) && equal(result.c, b));
    }
  }
}

TYPED_TEST(InKernel, PivotsThatCountFromZeroGiveNan) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  for_each_crew<Exec>([&](const Threads& threads, int n, int turn) {
    const auto result = run_in_kernel<Exec>(threads, {Call::Getrs}, turn, identity<T>(n), random<T>(n, 2),
                                            {0, 0}, std::vector<int>(n, n - 1));
    EXPECT_EQ(result.info, n == 0 ? 0 : wrong_pivots);
    for (const T& x : result.b.entries) EXPECT_TRUE(std::isnan(magnitude(x)));
  });
}

/// Solves A x = b by each route, on a thread's own arrays of static extents.
template <class T, class Inputs, class Outputs>
struct StaticSolves {
  static constexpr int n = 5;
  Inputs system;  ///< [A b]
  Outputs x;

  KOKKOS_FUNCTION void operator()(int route) const {
    T a_elements[n * n], b_elements[n];
    int rows[n];
    const Kokkos::View<T[n][n], Kokkos::AnonymousSpace> a(a_elements);
    const Kokkos::View<T[n], Kokkos::AnonymousSpace> b(b_elements);
    const Kokkos::View<int[n], Kokkos::AnonymousSpace> ipiv(rows);
    for (int e = 0; e < n * n; ++e) a(e % n, e / n) = system(e % n, e / n), b(e % n) = system(e % n, n);
    const int info = route == 0 ? serial::gesv(a, ipiv, b) : serial::posv(Uplo::Upper, a, b);
    for (int i = 0; i < n; ++i) x(i, route) = info == 0 ? b(i) : T(0);
  }
};

TYPED_TEST(InKernel, StaticExtentsWorkOnLocalArrays) {
  GABBRO_CASE;
  const auto a = gram(random<T>(5, 5)), b = random<T>(5, 1);
  const Stored<Exec, T> system(
      Dense<T>(5, 6).map([&](int i, int j, T) { return j < 5 ? a(i, j) : b(i, 0); })),
      x(Dense<T>(5, 2));
  using View = decltype(x.view());
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(exec, 0, 2),
                       StaticSolves<T, View, View>{system.view(), x.view()});
  EXPECT_TRUE(is_solution(a, x.fetch(), Dense<T>(5, 2).map([&](int i, int, T) { return b(i, 0); })));
}

}  // namespace
}  // namespace gabbro::test
