#include "meshes.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseMultigrid, EveryScalar);

template <class T>
constexpr bool is_double_precision = sizeof(Real<T>) == 8;

/// The steps to 1e-8, or in single precision to 1e-4, for a b that is consistent. The residual is checked
/// here.
template <class Exec, class T, class M>
int steps_with(const Exec& exec, const Triplets<T>& a, const M& m,
               sparse::Method method = sparse::Method::Cg) {
  const std::vector<T> b = a.times(random<T>(a.rows, 1).entries);
  const Vector<Exec, T> x("x", a.rows);
  sparse::Options options;
  options.rtol = is_double_precision<T> ? 1e-8 : 1e-4, options.max_iterations = 200;
  const auto report = sparse::solve(exec, method, a.csr(exec), on<Exec>(b), x, options, m);
  EXPECT_TRUE(report.converged()) << report.cause;
  EXPECT_LE(relative_gap(a.times(fetched(x)), b), 1.1 * *options.rtol);
  return report.iterations;
}
template <class Exec, class T>
int amg_steps(const Exec& exec, const Triplets<T>& a, const sparse::AmgOptions& options = {}) {
  return steps_with(exec, a, sparse::amg(exec, a.csr(exec), options));
}

template <class Exec, class T>
std::vector<T> applied(const Exec& exec, const sparse::Preconditioner<T, Exec>& m, const std::vector<T>& x) {
  const Vector<Exec, T> y("y", x.size());
  m(exec, on<Exec>(x), y);
  return fetched(y);
}

TYPED_TEST(SparseMultigrid, StepsHardlyGrowWithTheMesh) {
  GABBRO_CASE;
  const std::pair<Triplets<T>, Triplets<T>> meshes[] = {
      {poisson<T>({64, 64}), poisson<T>({256, 256})},
      {poisson<T>({14, 14, 14}), poisson<T>({36, 36, 34})},
      {unstructured_poisson<T>(50), unstructured_poisson<T>(200)}};
  for (const auto& [small, large] : meshes) {
    const auto m = sparse::amg(exec, large.csr(exec));
    const int steps = steps_with(exec, large, m);
    EXPECT_LE(steps, 16);
    EXPECT_LE(steps, 1.6 * amg_steps(exec, small));
    const sparse::AmgSummary summary = m.summary();
    ASSERT_GE(summary.levels.size(), 3U);
    EXPECT_EQ(summary.levels[0].rows, large.rows);
    EXPECT_EQ(summary.levels[0].entries, large.csr(exec).nnz());
    EXPECT_LE(summary.levels.back().rows, 200);
    EXPECT_GT(summary.operator_complexity, 1.1);
    EXPECT_LT(summary.operator_complexity, 1.6);
    EXPECT_LT(summary.grid_complexity, 1.2);
  }
}

TYPED_TEST(SparseMultigrid, CopesWithJumpsAndAnisotropy) {
  GABBRO_CASE;
  const double jump = is_double_precision<T> ? 1e6 : 1e2;
  const auto checkerboard = [&](int x, int y, int z, int /*axis*/) {
    return (x / 5 + y / 5 + z / 5) % 2 ? jump : 1;
  };
  const auto speckles = [&](int x, int y, int z, int /*axis*/) {
    return std::minstd_rand(x * 7919 + y * y * 104729 + z * x * 611953 + z + 1)() / 64 % 3 == 0 ? jump : 1;
  };
  const auto layered = [&](int /*x*/, int /*y*/, int /*z*/, int axis) { return axis == 1 ? 1e-3 : 1; };
  for (const Box& box : {Box{120, 120}, Box{24, 24, 24}}) {
    EXPECT_LE(amg_steps(exec, diffusion<T>(box, checkerboard)), 25);
    EXPECT_LE(amg_steps(exec, diffusion<T>(box, speckles)), 30);
    EXPECT_LE(amg_steps(exec, diffusion<T>(box, layered)), 25);
  }
}

TYPED_TEST(SparseMultigrid, CopesWithStretchedBilinearElements) {
  GABBRO_CASE;
  const int side = 90;
  const double stiffness[] = {-1, 2, -1}, mass[] = {1, 4, 1};
  for (const double anisotropy : {1.0, 1e-2, 1e-4}) {
    Triplets<T> a{side * side};
    for (int k = 0; k < 9 * a.rows; ++k) {
      const int i = k / 9, u = k % 3, v = k / 3 % 3, x = i % side + u - 1, y = i / side + v - 1;
      if (std::min(x, y) >= 0 && std::max(x, y) < side)
        a.add(i, y * side + x, scalar<T>(stiffness[u] * mass[v] + anisotropy * mass[u] * stiffness[v], 0));
    }
    EXPECT_LE(amg_steps(exec, a), 22) << anisotropy;
  }
}

TYPED_TEST(SparseMultigrid, FindsTheNullSpaceBehindJumps) {
  GABBRO_CASE;
  sparse::AmgOptions options;
  for (const int side : {70, 100, 130}) {
    options.single_precision = side == 130;
    const double jump = is_double_precision<T> ? 1e6 : 1e2;
    const auto islands = [&](int x, int y, int /*z*/, int /*axis*/) {
      return x / 20 % 2 == 1 && y / 20 % 2 == 1 ? jump : 1;
    };
    const auto bubble = [&](int x, int y, int /*z*/, int /*axis*/) {
      return std::hypot(x - side / 2, y - side / 2) < side / 4.0 ? 10 * jump : 1;
    };
    EXPECT_LE(amg_steps(exec, diffusion<T>({side, side, 1, false}, islands), options), 14) << side;
    EXPECT_LE(amg_steps(exec, diffusion<T>({side, side, 1, false}, bubble), options), 14) << side;
  }
}

TYPED_TEST(SparseMultigrid, StaysSparseOnANetwork) {
  GABBRO_CASE;
  Triplets<T> a{20000};
  std::mt19937 bits(2);
  std::vector<int> ends{0};  // A node is drawn in proportion to its links.
  for (int i = 1; i < a.rows; ++i) {
    for (std::size_t link = 0, known = ends.size(); link < 3; ++link) {
      const int j = ends[bits() % known];
      a.connect(i, j, 1), ends.insert(ends.end(), {i, j});
    }
  }
  a.connect(0, -1, 1);
  const auto m = sparse::amg(exec, a.csr(exec));
  EXPECT_LT(m.summary().operator_complexity, 2.5);
  EXPECT_LE(steps_with(exec, a, m), 15);
}

TYPED_TEST(SparseMultigrid, CopesWithAnyBoundaryRowsAndScale) {
  GABBRO_CASE;
  const Triplets<T> free = poisson<T>({70, 70, 1, false});
  EXPECT_LE(amg_steps(exec, free), 16);
  EXPECT_LE(amg_steps(exec, poisson<T>({9, 9, 1, false})), 2);

  Triplets<T> pieces{4000};  // Each is singular, and shrinks to one node.
  for (int i = 0; i < pieces.rows; ++i) {
    if (i % 10 != 0) pieces.connect(i, i - 1, 1 + 0.1 * (i % 7));
  }
  EXPECT_LE(amg_steps(exec, pieces), 20);

  Triplets<T> penalized = free, replaced = free.map([](int i, int /*j*/, T x) { return i < 70 ? T(0) : x; });
  for (int i = 0; i < 70; ++i) penalized.connect(i, -1, 1e20), replaced.connect(i, -1, 1);
  EXPECT_LE(amg_steps(exec, penalized), 20);
  EXPECT_LE(steps_with(exec, replaced, sparse::amg(exec, replaced.csr(exec)), sparse::Method::Gmres), 16);

  sparse::AmgOptions compact;
  compact.single_precision = true;
  const Triplets<T> plain = poisson<T>({70, 70});
  const double huge = is_double_precision<T> ? 1e100 : 1e15;
  for (const double factor : {1.0, -1.0, huge, 1 / huge}) {
    const auto a = plain.map([&](int /*i*/, int /*j*/, T x) { return x * static_cast<Real<T>>(factor); });
    EXPECT_NEAR(amg_steps(exec, a, compact), amg_steps(exec, plain), 1) << factor;
  }
}

TYPED_TEST(SparseMultigrid, FactorsNothingLargeWhereThereIsNothingToCoarsen) {
  GABBRO_CASE;
  Triplets<T> unit{100000}, shifted = poisson<T>({100, 100});
  for (int i = 0; i < unit.rows; ++i) unit.connect(i, -1, 1);
  for (int i = 0; i < shifted.rows; ++i) shifted.connect(i, -1, 24);
  const Triplets<T> mass = poisson<T>({100, 100}).map([](int i, int j, T x) { return i == j ? x + x : -x; });
  for (const auto& [a, limit] : {std::pair{unit, 1}, {shifted, 6}, {mass, 8}}) {
    const auto m = sparse::amg(exec, a.csr(exec));
    EXPECT_EQ(m.summary().levels.size(), 1U);
    EXPECT_LE(steps_with(exec, a, m), limit);
  }
  EXPECT_EQ(applied(exec, sparse::amg(exec, Triplets<T>().csr(exec)), std::vector<T>()).size(), 0U);
  EXPECT_EQ(amg_steps(exec, poisson<T>({1, 1})), 1);
}

TYPED_TEST(SparseMultigrid, StaysSparseAroundANodeThatTouchesAllOthers) {
  GABBRO_CASE;
  Triplets<T> a = poisson<T>({150, 150});
  for (int i = 1; i < a.rows; ++i) a.connect(0, i, 1e-3);
  const auto m = sparse::amg(exec, a.csr(exec));
  EXPECT_LT(m.summary().operator_complexity, 1.6);
  EXPECT_LE(steps_with(exec, a, m), 20);
}

TYPED_TEST(SparseMultigrid, GainsFromRigidBodyModes) {
  GABBRO_CASE;
  const int nx = is_double_precision<T> ? 160 : 40, ny = 20, origin = is_double_precision<T> ? 5000000 : 100;
  const Triplets<T> a = truss<T>(nx, ny);
  // The origin is far away, and the last mode repeats the first.
  const auto modes = Dense<T>(a.rows, 4).map([&](int i, int j, T /*zero*/) {
    const int x = i / 2 % nx + origin, y = i / 2 / nx - 3 * origin;
    return scalar<T>(j == 2 ? (i % 2 == 0 ? -y : x) : i % 2 == j % 3 ? 1 : 0, 0);
  });
  sparse::AmgOptions options;
  options.block_size = 2, options.coarsest_order = 40;
  const Stored<Exec, T> stored(modes, Storage::RowMajor);
  const int steps = steps_with(exec, a, sparse::amg(exec, a.csr(exec), options, stored.view()));
  EXPECT_LE(steps, 22);
  EXPECT_LE(steps, amg_steps(exec, a, options) - (is_double_precision<T> ? 5 : 0));
}

TYPED_TEST(SparseMultigrid, FollowsANearNullVectorOfAnyPhaseAndSize) {
  GABBRO_CASE;
  const Triplets<T> plain = poisson<T>({60, 60});
  auto mode = random<T>(plain.rows, 1).entries;
  for (T& entry : mode) entry = entry / static_cast<Real<T>>(std::sqrt(magnitude(entry)));
  const auto a =
      plain.map([&](int i, int j, T x) { return x / (detail::conjugate_if(true, mode[i]) * mode[j]); });
  EXPECT_LE(steps_with(exec, a, sparse::amg(exec, a.csr(exec), {}, on<Exec>(mode))), 16);
}

TYPED_TEST(SparseMultigrid, ServesGmresWhereThereIsConvection) {
  GABBRO_CASE;
  for (const double wind : {0.02, 0.3, 3.0, 1000.0}) {
    Triplets<T> a = poisson<T>({90, 90});
    for (int i = 0; i < a.rows; ++i) {
      a.add(i, i, scalar<T>(1.75 * wind, 0.01 * wind));
      if (i % 90 > 0) a.add(i, i - 1, scalar<T>(-wind, 0));
      if (i >= 90) a.add(i, i - 90, scalar<T>(-0.75 * wind, 0));
    }
    EXPECT_LE(steps_with(exec, a, sparse::amg(exec, a.csr(exec)), sparse::Method::Gmres), 35) << wind;
  }
}

TYPED_TEST(SparseMultigrid, IsHermitianAndDefiniteWithEverySmoother) {
  GABBRO_CASE;
  const Triplets<T> a = unstructured_poisson<T>(12);
  for (const auto smoother : {sparse::Smoother::Chebyshev, sparse::Smoother::L1Jacobi}) {
    for (const int degree : {1, 2, 5}) {
      const auto m = sparse::amg(exec, a.csr(exec), {smoother, degree, 1, 0.25, 1});
      ASSERT_GE(m.summary().levels.size(), 3U);
      const auto x = random<T>(a.rows, 4);
      Dense<T> y(a.rows, 0);
      for (; y.cols < x.cols; ++y.cols) {
        const auto column = applied(exec, m, std::vector<T>(&x(0, y.cols), &x(0, y.cols) + a.rows));
        y.entries.insert(y.entries.end(), column.begin(), column.end());
      }
      const auto gram = product(x, y, Op::ConjTrans);
      EXPECT_TRUE(agrees(gram, adjoint(gram), a.rows));
      EXPECT_LE(steps_with(exec, a, m), 35);
    }
  }
}

TYPED_TEST(SparseMultigrid, GivesTheSameBitsInAnyFormatAndAfterAnUpdate) {
  GABBRO_CASE;
  const Triplets<T> a = unstructured_poisson<T>(80);
  const auto x = random<T>(a.rows, 1).entries;
  auto m = sparse::amg(exec, a.csr(exec));
  const auto first = applied(exec, m, x);
  EXPECT_TRUE(applied(exec, sparse::amg(exec, sparse::to_sliced_ell(exec, a.csr(exec))), x) == first);

  // The old hierarchy would take hundreds of steps.
  const auto stiffer = a.map([](int i, int j, T value) { return i == j ? value * Real<T>(1.5) : value; });
  m.update(exec, stiffer.csr(exec));
  EXPECT_LE(steps_with(exec, stiffer, m), 8);
  m.update(exec, a.csr(exec));
  EXPECT_TRUE(applied(exec, m, x) == first);
}

TYPED_TEST(SparseMultigrid, NamesABadRowAndRecoversWithNewValues) {
  GABBRO_CASE;
  const Triplets<T> a = poisson<T>({30, 30});
  auto m = sparse::amg(exec, a.map([](int i, int j, T x) { return i == 41 && j == i ? T(0) : x; }).csr(exec));
  EXPECT_EQ(m.info(), 42);
  m.update(exec, a.csr(exec));
  EXPECT_LE(steps_with(exec, a, m), 14);
  m.update(exec, a.map([](int i, int j, T x) { return i == 7 && j == 8 ? poison<T>() : x; }).csr(exec));
  EXPECT_EQ(m.info(), 8);

  const auto csr = a.csr(exec);
  const auto with = [&](const sparse::AmgOptions& options, const auto&... modes) {
    return [=] { static_cast<void>(sparse::amg(exec, csr, options, modes...)); };
  };
  const std::string name = "gabbro::sparse::amg: ";
  EXPECT_TRUE(refuses(with({{}, 0}), name + "degree is 0 but must be 1 or more"));
  EXPECT_TRUE(
      refuses(with({{}, 2, 7}),
              name + "block_size is 7 but must be 1 or more, and divide the order of A, which is 900"));
  EXPECT_TRUE(refuses(with({{}, 2, 1, 1.5}), name + "threshold is 1.5 but must be from 0 to under 1"));
  EXPECT_TRUE(refuses(with({{}, 2, 1, 0, 5000}), name + "coarsest_order is 5000 but must be from 1 to 4096"));
  EXPECT_TRUE(refuses(with({}, Vector<Exec, T>("modes", 5)),
                      name + "modes is 5 x 1 but must have 900 rows, and 1 column or more"));
  EXPECT_TRUE(refuses(with({}, Vector<Exec, T>("modes", 900)),
                      name + "column 0 of modes (counted from 0) is zero or not finite"));
}

}  // namespace
}  // namespace gabbro::test
