// batched::potrf, potrs and posv.
#include "support/batches.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedCholesky, EveryScalar);

TYPED_TEST(BatchedCholesky, FactorsAndSolvesMatchTheReference) {
  GABBRO_CASE;
  for_each_plan(7, [&](const Plan& plan) {
    const Uplo uplo = triangles[plan.turn / 2 % 2];
    auto a = plan.make([&](int n, int seed) { return gram(tame<T>(n, n, seed)).poisoned(uplo); });
    auto b = plan.make([&](int n, int seed) { return random<T>(n, plan.right_hand_sides(), seed); });
    const Held<Exec, T> held_a(plan, a), held_b(plan, b, 1);
    const Infos<Exec> infos(plan.count());
    if (plan.turn % 5 < 3) {
      batched::posv(exec, uplo, held_a.form(), held_b.form(), infos.all());
    } else {
      batched::potrf(exec, uplo, held_a.form(), infos.all());
      ASSERT_EQ(infos.fetch(), std::vector<int>(plan.count(), 0));
      batched::potrs(exec, uplo, held_a.form(), held_b.form(), infos.all());
    }
    ASSERT_EQ(infos.fetch(), std::vector<int>(plan.count(), 0));
    const auto factors = held_a.fetch(), x = held_b.fetch();
    for (int e = 0; e < plan.count(); ++e) {
      ASSERT_EQ(lapack::potrf(uplo, a[e].raw()), 0);
      lapack::potrs(uplo, a[e].raw(), b[e].raw());
      ASSERT_TRUE(agrees(factors[e], a[e], plan.orders[e])) << "matrix " << e;
      ASSERT_TRUE(agrees(x[e], b[e], plan.orders[e])) << "matrix " << e;
    }
  });
}

TYPED_TEST(BatchedCholesky, ABadMatrixKeepsItsRightHandSideAndDisturbsNoOther) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {2, 7, 24, 32, 47, 64, 130}) {
    for (int choice = 0; choice < 6; ++choice) {
      const int k = std::array{0, n / 2, n - 1}[choice % 3];
      const Plan plan{std::vector<int>(5, n), turn++, false, choice >= 3};
      const auto good = positive_definite<T>(n);
      const auto with = [&](T pivot) {
        return good.map([&](int i, int j, T x) { return i == k && j == k ? pivot : x; });
      };
      const auto b = random<T>(n, plan.right_hand_sides());
      const Held<Exec, T> held_a(plan, {good, with(T(-1)), good, with(poison<T>()), good}),
          held_b(plan, Matrices<T>(5, b));
      const Infos<Exec> infos(5);
      batched::posv(exec, triangles[n % 2], held_a.form(), held_b.form(), infos.all());
      EXPECT_EQ(infos.fetch(), (std::vector<int>{0, k + 1, 0, k + 1, 0})) << "order " << n;
      const auto x = held_b.fetch();
      for (int e = 0; e < 5; ++e)
        EXPECT_TRUE(e % 2 == 0 ? is_solution(good, x[e], b) : equal(x[e], b))
            << "order " << n << ", matrix " << e;
    }
  }
}

TYPED_TEST(BatchedCholesky, ReportsASingularMatrixAndANanPivot) {
  GABBRO_CASE;
  const Stored<Exec, T> a({identity<T>(2), Dense<T>(2, 2, T(1)), identity<T>(2), Dense<T>(2, 2, poison<T>())},
                          Storage::RowMajor);
  const Infos<Exec> infos(4);
  batched::potrf(exec, Uplo::Lower, a.views(), infos.all());
  EXPECT_EQ(infos.fetch(), (std::vector<int>{0, 2, 0, 1}));
  EXPECT_TRUE(equal(a.fetch_all()[0], identity<T>(2)));
  EXPECT_TRUE(equal(a.fetch_all()[2], identity<T>(2)));
}

TYPED_TEST(BatchedCholesky, TakesMoreMatricesThanALaunchLimit) {
  GABBRO_CASE;
  for (const int count : {65536, 600000}) {
    const Stored<Exec, T> a(Matrices<T>(count, Dense<T>{{4, 2}, {2, 5}}), Storage::Interleaved);
    const Stored<Exec, T> b(Matrices<T>(count, Dense<T>{{6}, {7}}), Storage::ColumnMajor);
    const Infos<Exec> infos(count);
    batched::posv(exec, Uplo::Lower, a.views(), Kokkos::subview(b.views(), Kokkos::ALL, Kokkos::ALL, 0),
                  infos.all());
    EXPECT_EQ(infos.fetch(), std::vector<int>(count, 0));
    const auto x = b.fetch_all();
    EXPECT_TRUE(std::all_of(x.begin(), x.end(), [](const auto& one) {
      return agrees(one, Dense<T>{{1}, {1}});
    }));
  }
}

// Under a memory checker, this shows that nothing is read past the end.
TYPED_TEST(BatchedCholesky, FactorsBuffersOfExactlyTheirSize) {
  GABBRO_CASE;
  for (const int n : {31, 33, 513}) {
    const auto four = identity<T>(n).map([](int, int, T x) { return x * Real<T>(4); });
    const Stored<Exec, T> a(Matrices<T>(3, four), Storage::ColumnMajor);
    const Infos<Exec> infos(3);
    batched::potrf(exec, Uplo::Lower, a.views(), infos.all());
    EXPECT_EQ(infos.fetch(), std::vector<int>(3, 0));
    EXPECT_TRUE(agrees(a.fetch_all()[2], four.map([](int, int, T x) { return x / Real<T>(2); })));
  }
}

}  // namespace
}  // namespace gabbro::test
