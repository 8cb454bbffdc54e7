// hetrd and its Q, stedc and sterf.
#include "support/spectra.hpp"

namespace gabbro::test::for_tridiagonal {
namespace {

GABBRO_SUITE(Tridiagonal, EveryScalar);

TYPED_TEST(Tridiagonal, ReducesAsLapackStoresItAndAppliesQ) {
  GABBRO_CASE;
  using R = Real<T>;
  int turn = 0;
  for (const int n : {0, 1, 2, 3, 13, 32, 33, 34, 65, 130, 270}) {
    for (const Uplo uplo : triangles) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
      const int rest = std::max(n - 1, 0);
      const auto given = times(hermitian_part(random<T>(n, n)), turn % 3 == 0 ? 1e30 : 1);
      const Stored<Exec, T> a(given.poisoned(uplo), storage_at(turn / 2)),
          tau(Dense<T>(rest, 1), storage_at(turn));
      const Stored<Exec, R> d(Dense<R>(n, 1), storage_at(turn)), e(Dense<R>(rest, 1), storage_at(turn + 1));
      hetrd(exec, uplo, a.view(), d.vector(), e.vector(), tau.vector());

      auto q = a.fetch();
      const auto t = tridiagonal<T>(d.fetch(), e.fetch());
      ASSERT_TRUE(equal(q, q.poisoned(uplo)));
      ASSERT_TRUE(equal(band(q, -1, 1).triangle(uplo, T(0)), t.triangle(uplo, T(0))));
      xungtr<T>(uplo, n, q.raw(), tau.fetch().entries.data(), lapack::work<T>(n), lapack::info);
      ASSERT_TRUE(has_orthonormal_columns(q));
      ASSERT_TRUE(is_rebuilt(product(product(q, t), q, Op::NoTrans, Op::ConjTrans), given));

      expect_applies<Exec>(q, 1 + turn % 3 * 20, turn, [&](Side side, Op op, const auto& c) {
        unmtr(exec, side, uplo, op, a.view(), tau.vector(), c);
      });
      orgtr(exec, uplo, a.view(), tau.vector());
      EXPECT_TRUE(agrees(a.fetch(), q, n));
    }
  }
}

template <class Exec, class T, class Diagonal, class Beside>
void expect_solved(const char* name, int n, const Diagonal& diagonal, const Beside& beside) {
  using R = Real<T>;
  SCOPED_TRACE(testing::Message() << name << " of order " << n);
  const auto d = Dense<R>(n, 1).map([&](int i, int, R) { return static_cast<R>(diagonal(i)); });
  const auto e =
      Dense<R>(std::max(n - 1, 0), 1).map([&](int i, int, R) { return static_cast<R>(beside(i)); });
  const Stored<Exec, R> w(d, storage_at(n)), values(d), stored_e(e, storage_at(n + 1));
  const Stored<Exec, T> z(Dense<T>(n, n, poison<T>()), storage_at(n / 2));
  EXPECT_EQ(stedc(Exec(), w.vector(), stored_e.vector(), z.view()), 0);
  EXPECT_EQ(sterf(Exec(), values.vector(), stored_e.vector()), 0);
  const auto t = tridiagonal<T>(d, e);
  EXPECT_TRUE(are_eigenvalues(w.fetch(), t));
  EXPECT_TRUE(are_eigenvalues(values.fetch(), t));
  EXPECT_TRUE(are_eigenvectors(z.fetch(), w.fetch(), t));
  EXPECT_TRUE(equal(stored_e.fetch(), e));
}

TYPED_TEST(Tridiagonal, SolvesTheClassicalHardMatrices) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto constant = [](double x) { return [x](int /*i*/) { return x; }; };
  for (const int n : {0, 1, 2, 3, 6, 21, 100, 211}) {
    const auto noise = random<double>(n, 2);
    expect_solved<Exec, T>(
        "random", n, [&](int i) { return noise(i, 0); }, [&](int i) { return noise(i, 1); });
    expect_solved<Exec, T>("Laplacian", n, constant(2), constant(-1));
    expect_solved<Exec, T>("Clement", n, constant(0),
                           [&](int i) { return std::sqrt((i + 1.0) * (n - 1 - i)); });
    expect_solved<Exec, T>(
        "Wilkinson", n, [&](int i) { return std::abs(i - n / 2); }, constant(1));
    expect_solved<Exec, T>(
        "glued Wilkinson", n, [](int i) { return std::abs(i % 21 - 10); },
        [](int i) { return i % 21 == 20 ? std::sqrt(eps<T>) : 1; });
    expect_solved<Exec, T>("split", n, constant(1), [](int i) { return i % 5 == 4 ? 0 : 1; });
    expect_solved<Exec, T>("nearly diagonal", n, constant(1),
                           [&](int i) { return 50 * eps<T> * noise(i, 1); });
    const auto fading = [&](int i) {
      return std::pow(std::numeric_limits<Real<T>>::denorm_min(), (i + 0.0) / n);
    };
    expect_solved<Exec, T>("graded", n, fading, fading);
  }
}

TYPED_TEST(Tridiagonal, ReportsAnInfOrNan) {
  GABBRO_CASE;
  for (const double bad : {HUGE_VAL, std::nan("")}) {
    const Stored<Exec, Real<T>> d(Dense<Real<T>>(3, 1)), e(Dense<Real<T>>{{1}, {bad}});
    const Stored<Exec, T> z(identity<T>(3));
    EXPECT_EQ(stedc(exec, d.vector(), e.vector(), z.view()), 1);
    EXPECT_TRUE(equal(z.fetch(), identity<T>(3)));
    EXPECT_EQ(sterf(exec, d.vector(), e.vector()), 1);
    EXPECT_TRUE(refuses(
        [&] { static_cast<void>(sterf(exec, e.vector(), Kokkos::subview(d.vector(), std::pair(0, 0)))); },
        "gabbro::sterf: e has 0 entries but needs 1, as d has 2"));
  }
}

}  // namespace
}  // namespace gabbro::test::for_tridiagonal
