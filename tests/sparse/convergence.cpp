// "Converged" means that x is right, however the rows are scaled.
#include "solved.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseConvergence, EveryScalar);

template <class T>
struct Known {
  Dense<T> a, x, b = product(a, x);

  testing::AssertionResult is_solved_by(const Solved<T>& result) const {
    if (!result.converged()) return testing::AssertionFailure() << "it has not converged: " << result.cause;
    return near(result.x, x, 300 * default_rtol<T>);
  }
};

/// A grid whose first line of points is held by a penalty on the diagonal.
template <class T>
Known<T> with_penalty(double penalty) {
  constexpr int side = 10;
  const auto a = grid_matrix<T>(side, 0, 0.1).map([&](int i, int j, T entry) {
    return i == j && i < side ? entry + scalar<T>(penalty) : entry;
  });
  return {a, random<T>(a.rows, 1)};
}

TYPED_TEST(SparseConvergence, APenaltyHidesNoRow) {
  GABBRO_CASE;
  for (const double penalty : {1e6, 1e12, 1e20}) {
    SCOPED_TRACE(penalty);
    const auto system = with_penalty<T>(penalty);
    const auto a = csr_of<Exec>(system.a);
    const auto callable = [&](const auto& x, const auto& y) { sparse::spmv(exec, 1, a, x, 0, y); };
    for (const Method method : krylov_methods) {
      SCOPED_TRACE(static_cast<int>(method));
      const auto plain = solved(exec, method, system.a, a, system.b);
      EXPECT_TRUE(!plain.converged() || system.is_solved_by(plain));
      if (method == Method::Lsqr) continue;
      const auto hidden = solved(exec, method, system.a, callable, system.b);
      EXPECT_TRUE(!hidden.converged() || system.is_solved_by(hidden));
    }
    const auto m = sparse::jacobi(exec, a);
    EXPECT_TRUE(system.is_solved_by(solved(exec, Method::Cg, system.a, a, system.b, {}, m)));
    EXPECT_TRUE(system.is_solved_by(solved(exec, Method::Cg, system.a, callable, system.b, {}, m)));
  }
}

TYPED_TEST(SparseConvergence, EveryMethodSolvesAPenaltyOnceItMayScale) {
  GABBRO_CASE;
  const auto system = with_penalty<T>(1e20);
  for (const Method method : krylov_methods) {
    sparse::Options options;
    options.scale = method <= Method::Minres ? sparse::Scale::UnitDiagonal : sparse::Scale::UnitRow;
    EXPECT_TRUE(system.is_solved_by(solved(exec, method, system.a, system.b, options)))
        << static_cast<int>(method);
  }
}

TYPED_TEST(SparseConvergence, AHeavyRowHidesNoOtherFromLeastSquares) {
  GABBRO_CASE;
  // The first row says that x0 = 1. The others then give x1 = 3, their mean, and x2 = 5.
  for (const double weight : {1e3, 1e6, 1e12}) {
    const Dense<T> a{{weight, 0, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 1, 0}, {0, 1, 1}};
    const Dense<T> b{{weight}, {5}, {3}, {1}, {8}};
    const auto result = solved(exec, Method::Lsqr, a, b);
    EXPECT_TRUE(result.converged() || weight * eps<T> > 1e-3) << weight;
    EXPECT_TRUE(!result.converged() || near(result.x, Dense<T>{{1}, {3}, {5}}, 300 * default_rtol<T>))
        << weight;
  }
}

TYPED_TEST(SparseConvergence, RowsThatAreAlikeCostNoFurtherStep) {
  GABBRO_CASE;
  const auto b = random<T>(225, 1);
  for (const Method method : {Method::Cg, Method::Minres, Method::Gmres}) {
    const auto result = solved(exec, method, matrix_for<T>(method, 15), b);
    ASSERT_TRUE(result.converged());
    EXPECT_GT(result.history[result.iterations - 1], 0.9 * default_rtol<T> * frobenius(b));
  }
}

// A bidiagonal matrix and a b of ones make the residual orthogonal to the first shadow vector.
TYPED_TEST(SparseConvergence, TfqmrChangesAShadowVectorThatFails) {
  GABBRO_CASE;
  const auto small = solved(exec, Method::Tfqmr, tridiagonal<T>(4, -1, 2, 0), Dense<T>(4, 1, T(1)));
  EXPECT_TRUE(near(small.x, Dense<T>{{0.5}, {0.75}, {0.875}, {0.9375}}, 10 * default_rtol<T>));
  EXPECT_LT(small.iterations, 30);
  for (const double below : {-1.0, 1.0, -1.5}) {
    for (const int n : {10, 20, 50, 100}) {
      const auto result = solved(exec, Method::Tfqmr, tridiagonal<T>(n, below, 2, 0), Dense<T>(n, 1, T(1)));
      EXPECT_TRUE(result.converged()) << below << ", n " << n;
      EXPECT_LT(result.iterations, 400) << below << ", n " << n;
    }
  }
}

TYPED_TEST(SparseConvergence, ScalingNeedsTheEntries) {
  GABBRO_CASE;
  const auto b = on<Exec, T>({1}), x = on<Exec, T>({0});
  const auto copy = [&](const auto& from, const auto& to) { Kokkos::deep_copy(exec, to, from); };
  sparse::Options options;
  options.scale = sparse::Scale::UnitRow;
  EXPECT_TRUE(refuses([&] { void(sparse::gmres(exec, copy, b, x, options)); },
                      "gabbro::sparse::gmres: options.scale needs a matrix, but A is a callable"));
}

}  // namespace
}  // namespace gabbro::test
