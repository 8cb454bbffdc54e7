#include <support/faults.hpp>
#include <thread>

#include "solved.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseSolvers, EveryScalar);

TYPED_TEST(SparseSolvers, ConvergeFasterWithEachPreconditioner) {
  GABBRO_CASE;
  for (const Method method : krylov_methods) {
    const auto weight = [&](int i) { return static_cast<Real<T>>(method == Method::Lsqr ? 1 : 1 + i % 4); };
    const auto dense =
        matrix_for<T>(method, 17).map([&](int i, int j, T x) { return x * (weight(i) * weight(j)); });
    const auto a = csr_of<Exec>(dense);
    const auto b = random<T>(dense.rows, 1);
    const auto plain = solved(exec, method, dense, a, b);
    EXPECT_TRUE(plain.converged()) << static_cast<int>(method);
    EXPECT_LT(plain.iterations, dense.rows) << static_cast<int>(method);
    if (method == Method::Lsqr) continue;
    int before = plain.iterations;
    for (const auto& m : {sparse::jacobi(exec, a), sparse::block_jacobi(exec, a, 40),
                          (method <= Method::Minres ? sparse::ic(exec, a, 2) : sparse::ilu(exec, a, 2))}) {
      const auto result = solved(exec, method, dense, a, b, {}, m);
      EXPECT_TRUE(result.converged()) << static_cast<int>(method);
      EXPECT_LT(result.iterations, std::exchange(before, result.iterations)) << static_cast<int>(method);
      EXPECT_GT(result.setup_seconds, 0);
    }
  }
}

// A restart would hide a wrong recurrence, but not from these two.
TYPED_TEST(SparseSolvers, EstimateTheTrueResidualAtEachStep) {
  GABBRO_CASE;
  for (const Method method : krylov_methods) {
    const auto dense =
        matrix_for<T>(method, 9).map([](int i, int j, T x) { return i == j ? x + Real<T>(i % 3) : x; });
    const auto a = csr_of<Exec>(dense);
    const auto b = random<T>(dense.rows, 1);
    const auto m = method == Method::Lsqr ? sparse::Preconditioner<T, Exec>() : sparse::jacobi(exec, a);
    const auto whole = solved(exec, method, dense, a, b, {}, m);
    for (const int steps : {0, 1, 2, 5, 6}) {
      sparse::Options options;
      options.max_iterations = steps;
      const auto part = solved(exec, method, dense, a, b, options, m);
      EXPECT_EQ(part.status, Status::IterationLimit);
      EXPECT_EQ(part.iterations, steps);
      EXPECT_NEAR(whole.history[steps], part.residual, 1000 * eps<T> * frobenius(b))
          << static_cast<int>(method);
    }
  }
}

TYPED_TEST(SparseSolvers, EndOnceTheKrylovSpaceIsFull) {
  GABBRO_CASE;
  const auto a = identity<T>(300).map([](int i, int /*j*/, T x) { return x * Real<T>(i % 3 + 1); });
  sparse::Options options{std::sqrt(eps<T>)};
  options.shadow_vectors = 2;
  const std::array max_steps{3, 3, 3, 3, 5, 6, 3};
  for (const Method method : krylov_methods) {
    const auto result = solved(exec, method, a, random<T>(300, 1), options);
    EXPECT_TRUE(result.converged());
    EXPECT_LE(result.iterations, max_steps[static_cast<int>(method)]) << static_cast<int>(method);
    EXPECT_TRUE(equal(solved(exec, method, Dense<T>{{2}}, Dense<T>{{1}}).x, Dense<T>{{0.5}}) ||
                method == Method::Idr);
    EXPECT_TRUE(solved(exec, method, Dense<T>(0, 0), Dense<T>(0, 1)).converged());
  }
}

TYPED_TEST(SparseSolvers, MinresTakesAnIndefiniteMatrixAndGmresRestarts) {
  GABBRO_CASE;
  const auto indefinite = grid_matrix<T>(8, 0, -1.7), windy = grid_matrix<T>(8, 0.5);
  const auto b = random<T>(64, 1);
  const auto least = solved(exec, Method::Minres, indefinite, b);
  EXPECT_TRUE(least.converged());
  EXPECT_TRUE(std::is_sorted(least.history.begin(), least.history.begin() + 20, std::greater()));
  sparse::Options options;
  options.restart = 3;
  const auto restarted = solved(exec, Method::Gmres, windy, b, options);
  EXPECT_TRUE(restarted.converged());
  EXPECT_GT(restarted.iterations, solved(exec, Method::Gmres, windy, b).iterations);
  for (const int count : {1, 9, 100}) {
    options.shadow_vectors = count;
    EXPECT_TRUE(solved(exec, Method::Idr, windy, b, options).converged()) << count;
  }
}

TYPED_TEST(SparseSolvers, LsqrFindsTheLeastResidualAndTheLeastNorm) {
  GABBRO_CASE;
  const double tolerance = 100 * default_rtol<T>;
  EXPECT_TRUE(
      near(solved(exec, Method::Lsqr, Dense<T>{{1, 1}}, Dense<T>{{2}}).x, Dense<T>{{1}, {1}}, tolerance));
  const auto deficient =
      solved(exec, Method::Lsqr, Dense<T>{{1, 0}, {1, 0}, {1, 0}}, Dense<T>{{1}, {2}, {6}});
  EXPECT_TRUE(deficient.converged());
  EXPECT_TRUE(near(deficient.x, Dense<T>{{3}, {0}}, tolerance));
  const auto a = tame<T>(300, 70), b = random<T>(300, 1);
  const auto tall = solved(exec, Method::Lsqr, a, b);
  EXPECT_TRUE(tall.converged());
  EXPECT_GT(tall.residual, 1);
  EXPECT_LT(frobenius(product(a, residual_of(a, tall.x, b), Op::ConjTrans)),
            4 * default_rtol<T> * tall.residual);
  EXPECT_LT(tall.normal_residual, 4 * default_rtol<T> * tall.residual);

  const auto forward = csr_of<Exec>(a), back = csr_of<Exec>(adjoint(a));
  const Stored<Exec, T> bs(b), x(Dense<T>(70, 1));
  const auto by = [&](const auto& matrix) {
    return [&](const auto& from, const auto& to) { sparse::spmv(exec, 1, matrix, from, 0, to); };
  };
  EXPECT_TRUE(sparse::lsqr(exec, by(forward), by(back), bs.vector(), x.vector()).converged());
  EXPECT_TRUE(near(x.fetch(), tall.x, tolerance));
}

TYPED_TEST(SparseSolvers, TakeAnyFormatOrCallable) {
  GABBRO_CASE;
  const auto dense = grid_matrix<T>(9, 0, 0.5), b = random<T>(81, 1);
  const auto a = csr_of<Exec, T, std::int64_t, std::size_t>(dense);
  const auto multiply = [&](const Exec& on, const auto& x, const auto& y) {
    sparse::spmv(on, 1, a, x, 0, y);
  };
  for (const Method method : {Method::Cg, Method::Gmres}) {
    const int steps = solved(exec, method, dense, a, b).iterations;
    EXPECT_NEAR(solved(exec, method, dense, sparse::to_ell(exec, a), b).iterations, steps, 1);
    EXPECT_NEAR(solved(exec, method, dense, sparse::to_sliced_ell(exec, a), b).iterations, steps, 1);
    EXPECT_NEAR(solved(exec, method, dense, multiply, b).iterations, steps, 1);
  }
  const auto inner = [&](const Exec& on, const auto& r, const auto& z) {
    Kokkos::deep_copy(on, z, T(0));
    EXPECT_TRUE(sparse::cg(on, a, r, z, {1e-2}).converged());
  };
  for (const Method method : {Method::Gmres, Method::Refinement}) {
    const auto result = solved(exec, method, dense, multiply, b, {}, inner);
    EXPECT_TRUE(result.converged());
    EXPECT_LE(result.iterations, 5);
  }
  EXPECT_TRUE(solved(exec, Method::Refinement, dense, a, b, {}, sparse::ilu(exec, a)).converged());
}

// The callback's workspace comes on top of the solver's, and a second solve finds one block for both.
TYPED_TEST(SparseSolvers, TakeACallbackThatCallsADenseRoutine) {
  GABBRO_CASE;
  const auto dense = grid_matrix<T>(9, 0, 0.5), b = random<T>(81, 1);
  const Stored<Exec, T> a(dense);
  const auto multiply = [&](const Exec& on, const auto& x, const auto& y) {
    gemv(on, Op::NoTrans, 1, a.view(), x, 0, y);
  };
  release_workspace(exec);
  const auto first = solved(exec, Method::Cg, dense, multiply, b);
  EXPECT_TRUE(first.converged());
  const Allocations allocations("gabbro::workspace");
  EXPECT_TRUE(equal(solved(exec, Method::Cg, dense, multiply, b).x, first.x));
  EXPECT_EQ(allocations.count(), 0);
}

TYPED_TEST(SparseSolvers, StartFromTheGuessAndSayHowFarTheyAre) {
  GABBRO_CASE;
  const auto a = csr_of<Exec>(grid_matrix<T>(12, 0, 0.1));
  const auto b = on<Exec>(random<T>(144, 1).entries), x = on<Exec>(random<T>(144, 1, 5).entries);
  std::vector<int> seen;
  sparse::Options options{0.0, 1e-3};
  options.monitor = [&](int iteration, double /*residual*/) { seen.push_back(iteration); };
  const auto report = sparse::cg(exec, a, b, x, options);
  EXPECT_TRUE(report.converged());
  EXPECT_GT(report.history[report.iterations - 1], 1e-3);
  EXPECT_TRUE(seen.size() > 1 && std::is_sorted(seen.begin(), seen.end()) &&
              seen.back() == report.iterations);
  EXPECT_EQ(sparse::bicgstab(exec, a, b, x, options).iterations, 0);
}

TYPED_TEST(SparseSolvers, BreakDownWithoutHarm) {
  GABBRO_CASE;
  const Dense<T> swap{{0, 1}, {1, 0}}, first{{1}, {0}}, singular{{1, 1}, {1, 1}};
  const auto broken = solved(exec, Method::Cg, swap, first);
  EXPECT_EQ(broken.status, Status::Breakdown);
  EXPECT_TRUE(equal(broken.x, Dense<T>(2, 1)));
  for (const Method method : {Method::Minres, Method::Gmres, Method::Lsqr})
    EXPECT_TRUE(solved(exec, method, swap, first).converged());

  for (int k = 0; k <= static_cast<int>(Method::Refinement); ++k) {
    const auto method = static_cast<Method>(k);
    const auto b = on<Exec, T>({0, 0}), x = on<Exec, T>({3, 4});
    const auto at_once = sparse::solve(exec, method, csr_of<Exec>(times(2, identity<T>(2))), b, x);
    EXPECT_TRUE(at_once.converged() && at_once.iterations == 0);
    EXPECT_EQ(fetched(x), (std::vector<T>{0, 0}));

    for (const auto& a : {singular, Dense<T>(2, 2)}) {
      EXPECT_EQ(sparse::solve(exec, method, csr_of<Exec>(a), on<Exec>(first.entries), x).converged(),
                method == Method::Lsqr)
          << k;
      EXPECT_TRUE(std::isfinite(magnitude(fetched(x)[0]) + magnitude(fetched(x)[1]))) << k;
      Kokkos::deep_copy(x, T(0));
    }
    EXPECT_EQ(
        sparse::solve(exec, method, csr_of<Exec>(Dense<T>(2, 2, poison<T>())), on<Exec>(first.entries), x)
            .status,
        Status::Breakdown);
    EXPECT_EQ(sparse::solve(exec, method, csr_of<Exec>(swap), on<Exec, T>({poison<T>(), 1}), x).status,
              Status::Breakdown);
    EXPECT_EQ(sparse::solve(exec, method, csr_of<Exec>(swap), on<Exec, T>({T(HUGE_VALF), 1}), x).status,
              Status::Breakdown);
    EXPECT_EQ(fetched(x), (std::vector<T>{0, 0}));
  }
}

TYPED_TEST(SparseSolvers, NeverClaimWhatRoundingDenies) {
  GABBRO_CASE;
  for (const Method method : krylov_methods) {
    const auto result = solved(exec, method, matrix_for<T>(method, 8), random<T>(64, 1), {eps<T> / 1000});
    EXPECT_FALSE(result.converged()) << static_cast<int>(method);
    EXPECT_LT(result.residual, 1000 * eps<T>) << static_cast<int>(method);
  }
}

TYPED_TEST(SparseSolvers, DoNotDependOnTheScale) {
  GABBRO_CASE;
  const double huge = std::ldexp(1.0, std::numeric_limits<Real<T>>::max_exponent * 2 / 3);
  for (const Method method : krylov_methods) {
    const auto a = matrix_for<T>(method, 6), b = random<T>(36, 1);
    const auto plain = solved(exec, method, a, b);
    for (const double scale : {huge, 1 / huge}) {
      const auto result = solved(exec, method, times(scale, a), times(scale, b));
      EXPECT_TRUE(result.converged()) << static_cast<int>(method);
      EXPECT_TRUE(near(result.x, plain.x, 100 * default_rtol<T>)) << static_cast<int>(method);
    }
  }
}

// Long enough for many teams, with several passes each.
TYPED_TEST(SparseSolvers, GiveTheSameBitsOnAnyInstance) {
  GABBRO_CASE;
  const int side = std::is_same_v<Exec, Host> ? 100 : 800;
  const auto a = sparse::laplace2d<sparse::Csr<T, Exec>>(exec, side, side);
  const auto b = on<Exec>(random<T>(side * side, 1).entries);
  const auto instances = two_instances<Exec>();
  sparse::Options options;
  options.max_iterations = 12;
  for (const Method method : krylov_methods) {
    const Vector<Exec, T> x("x", b.size()), y("y", b.size());
    Kokkos::fence();
    std::thread other([&] { void(sparse::solve(instances[0], method, a, b, x, options)); });
    const auto report = sparse::solve(instances[1], method, a, b, y, options);
    other.join();
    EXPECT_TRUE(fetched(x) == fetched(y));
    EXPECT_LT(*std::min_element(report.history.begin(), report.history.end()), report.history[0])
        << static_cast<int>(method);
  }
}

}  // namespace
}  // namespace gabbro::test
