#include "support.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseMatrices, EveryScalar);

constexpr std::array<std::array<int, 3>, 8> shapes{
    {{0, 0, 1}, {0, 5, 1}, {5, 0, 1}, {1, 1, 1}, {9, 7, 0}, {33, 70, 3}, {300, 257, 10}, {70, 400, 300}}};

/// Calls f with A in each format that has rows.
template <class Exec, class T, class F>
void in_each_format(const Exec& exec, const Dense<T>& a, const F& f) {
  const auto csr = csr_of<Exec>(a);
  f(csr), f(csr_of<Exec, T, std::int64_t, std::size_t>(a)), f(sparse::to_ell(exec, csr));
  for (const int height : {1, 7, 32}) f(sparse::to_sliced_ell(exec, csr, height));
}

TYPED_TEST(SparseMatrices, MultipliesInEachFormat) {
  GABBRO_CASE;
  const T alpha = scalar<T>(0.5, 2), beta = scalar<T>(-1.5, 1);
  int turn = 0;
  for (const auto& shape : shapes) {
    const int m = shape[0], n = shape[1];
    const auto a = scattered<T>(m, n, shape[2]), x = random<T>(n, 2, 2), y = random<T>(m, 2, 3);
    const auto expected = product(a, x).map([&](int i, int j, T ax) { return alpha * ax + beta * y(i, j); });
    in_each_format(exec, a, [&](const auto& matrix) {
      const Stored<Exec, T> xs(x, storage_at(++turn)), ys(y, storage_at(turn, 1));
      sparse::spmv(exec, alpha, matrix, xs.view(), beta, ys.view());
      EXPECT_TRUE(agrees(ys.fetch(), expected, n)) << m << " x " << n;
    });
  }
}

TYPED_TEST(SparseMatrices, ReadsNoTermWhoseFactorIsZero) {
  GABBRO_CASE;
  const Stored<Exec, T> x(identity<T>(3)), y(Dense<T>(3, 3, poison<T>()));
  const auto ones = csr_of<Exec>(identity<T>(3)), nans = csr_of<Exec>(Dense<T>(3, 3, poison<T>()));
  sparse::spmv(exec, 1, ones, x.view(), 0, y.view());
  EXPECT_TRUE(equal(y.fetch(), identity<T>(3)));
  sparse::spmv(exec, 0, nans, x.view(), 3, y.view());
  EXPECT_TRUE(equal(y.fetch(), times(3, identity<T>(3))));
  EXPECT_TRUE(equal(dense_of(exec, sparse::add(exec, 0, nans, 1, ones)), identity<T>(3)));
}

TYPED_TEST(SparseMatrices, ConvertsAndTransposes) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& shape : shapes) {
    const auto a = scattered<T>(shape[0], shape[1], shape[2]);
    const auto reference = sparse::to_csr(exec, Stored<Exec, T>(a, storage_at(turn++)).view());
    EXPECT_EQ(2 * reference.nnz(), csr_of<Exec>(a).nnz());
    const auto check = [&](const auto& matrix) {
      const auto sorted = sparse::to_csr(exec, matrix);
      EXPECT_EQ(fetched(sorted.graph.row_map), fetched(reference.graph.row_map));
      EXPECT_EQ(fetched(sorted.graph.entries), fetched(reference.graph.entries));
      EXPECT_TRUE(equal(dense_of(exec, matrix), a));
      EXPECT_TRUE(equal(dense_of(exec, sparse::transpose(exec, matrix)), adjoint(a, false)));
      EXPECT_TRUE(equal(dense_of(exec, sparse::transpose(exec, matrix, Op::ConjTrans)), adjoint(a)));
    };
    in_each_format(exec, a, check);
    check(sparse::to_coo(exec, sparse::to_ell(exec, reference)));
  }
}

TYPED_TEST(SparseMatrices, StoresAsDocumented) {
  GABBRO_CASE;
  const sparse::Coo<T, Exec> coo{3, 3, on<Exec, int>({2, 0, 0, 2}), on<Exec, int>({1, 2, 0, 1}),
                                 on<Exec, T>({1, 2, 3, 4})};
  const auto ell = sparse::to_ell(exec, coo);
  EXPECT_EQ(fetched(ell.columns), (std::vector{0, -1, 1, 2, -1, -1}));
  EXPECT_EQ(fetched(ell.values), (std::vector<T>{3, 0, 5, 2, 0, 0}));
  const auto sliced = sparse::to_sliced_ell(exec, coo, 2);
  EXPECT_EQ(fetched(sliced.offsets), (std::vector<Index>{0, 4, 6}));
  EXPECT_EQ(fetched(sliced.columns), (std::vector{0, -1, 2, -1, 1, -1}));
  EXPECT_EQ(fetched(sparse::to_coo(exec, sliced).row), (std::vector{0, 0, 2}));
}

TYPED_TEST(SparseMatrices, CopiesBetweenSpaces) {
  GABBRO_CASE;
  for (const int m : {0, 40}) {
    const auto a = scattered<T>(m, 30, 4);
    const auto csr = sparse::to_csr(exec, csr_of<Exec>(a));
    const auto on_host = sparse::copy<sparse::Csr<T, Host>>(exec, csr);
    EXPECT_NE(on_host.graph.row_map.data(), csr.graph.row_map.data());
    EXPECT_TRUE(equal(dense_of(Host(), on_host), a));
    EXPECT_TRUE(equal(dense_of(exec, sparse::copy<sparse::Csr<T, Exec>>(exec, on_host)), a));
    EXPECT_TRUE(
        equal(dense_of(Host(), sparse::copy<sparse::Coo<T, Host>>(exec, sparse::to_coo(exec, csr))), a));
    EXPECT_TRUE(
        equal(dense_of(Host(), sparse::copy<sparse::Ell<T, Host>>(exec, sparse::to_ell(exec, csr))), a));
    EXPECT_TRUE(equal(
        dense_of(Host(), sparse::copy<sparse::SlicedEll<T, Host>>(exec, sparse::to_sliced_ell(exec, csr, 3))),
        a));
  }
}

TYPED_TEST(SparseMatrices, AddsAndMeasures) {
  GABBRO_CASE;
  const T alpha = scalar<T>(2, -1), beta = scalar<T>(-0.5, 3);
  for (const auto& shape : shapes) {
    for (const int per_row : {0, 5}) {
      const auto a = scattered<T>(shape[0], shape[1], shape[2]),
                 b = scattered<T>(shape[0], shape[1], per_row, 7);
      const auto first = csr_of<Exec>(a);
      const auto second = sparse::to_ell(exec, csr_of<Exec>(b));
      EXPECT_TRUE(agrees(dense_of(exec, sparse::add(exec, alpha, first, beta, second)),
                         a.map([&](int i, int j, T x) { return alpha * x + beta * b(i, j); })));
      const double expected = frobenius(a.map([&](int i, int j, T x) { return x - b(i, j); }));
      EXPECT_NEAR(sparse::distance(exec, first, second), expected, 300 * eps<T> * expected);
    }
  }
  const double huge = std::numeric_limits<Real<T>>::max() / 16;
  EXPECT_NEAR(
      sparse::distance(exec, csr_of<Exec>(Dense<T>{{3 * huge, 0}}), csr_of<Exec>(Dense<T>{{0, 4 * huge}})) /
          huge,
      5, 30 * eps<T>);
}

TYPED_TEST(SparseMatrices, MakesLaplacians) {
  GABBRO_CASE;
  using Csr = sparse::Csr<T, Exec>;
  const auto stencil = [](int nx, int ny, int nz, bool is_box) {
    return Dense<T>(nx * ny * nz, nx * ny * nz).map([&](int i, int j, T /*zero*/) {
      const int dx = std::abs(i % nx - j % nx), dy = std::abs(i / nx % ny - j / nx % ny),
                dz = std::abs(i / nx / ny - j / nx / ny);
      return T(i == j ? (is_box ? 26 : 4) : (is_box ? std::max({dx, dy, dz}) : dx + dy) == 1 ? -1 : 0);
    });
  };
  for (const int nx : {0, 1, 2, 5}) {
    EXPECT_TRUE(equal(dense_of(exec, sparse::laplace2d<Csr>(exec, nx, 3)), stencil(nx, 3, 1, false)));
    EXPECT_TRUE(equal(dense_of(exec, sparse::laplace3d<Csr>(exec, nx, 4, 3)), stencil(nx, 4, 3, true)));
  }
  EXPECT_EQ(sparse::laplace2d<Csr>(exec, 100, 100).nnz(), 5 * 100 * 100 - 4 * 100);
}

TYPED_TEST(SparseMatrices, ScalesAndUndoes) {
  GABBRO_CASE;
  using sparse::Scale;
  const auto weight = [](int i) { return static_cast<Real<T>>(std::pow(3.0, i % 7)); };
  const auto a = grid_matrix<T>(5).map([&](int i, int j, T x) { return x * (weight(i) * weight(j)); });
  const auto expected = random<T>(25, 1);
  for (const Scale how : {Scale::UnitDiagonal, Scale::UnitRow, Scale::UnitColumn}) {
    const auto matrix = csr_of<Exec>(a);
    const auto scaling = sparse::scale(exec, how, matrix);
    const auto scaled = dense_of(exec, matrix), lines = how == Scale::UnitColumn ? scaled : adjoint(scaled);
    for (int j = 0; j < 25; ++j) {
      const auto line = Dense<T>(25, 1).map([&](int i, int /*j*/, T /*zero*/) { return lines(i, j); });
      EXPECT_NEAR(how == Scale::UnitDiagonal ? magnitude(scaled(j, j)) : frobenius(line), 1, 30 * eps<T>);
    }
    EXPECT_EQ(how == Scale::UnitDiagonal, equal(scaled, adjoint(scaled)));

    // Whatever solves the scaled system solves the original, once it is undone.
    const Stored<Exec, T> x(expected, Storage::Scattered);
    scaling.undo(exec, x.vector());
    const Stored<Exec, T> b(product(a, x.fetch()));
    scaling.apply(exec, b.view());
    EXPECT_TRUE(agrees(b.fetch(), product(scaled, expected), 25));
  }
  EXPECT_EQ(fetched(sparse::scale(exec, Scale::UnitDiagonal, csr_of<Exec>(Dense<T>{{0, 1}, {1, -4}})).left),
            (std::vector<Real<T>>{1, 0.5}));
}

GABBRO_SUITE(SparseArguments, OneScalar);

TYPED_TEST(SparseArguments, RefusesWrongMatrices) {
  GABBRO_CASE;
  const auto wide = csr_of<Exec>(Dense<T>{{1, 2, 3}, {4, 0, 6}}), square = csr_of<Exec>(identity<T>(2));
  const Vector<Exec, T> two("two", 2), three("three", 3);
  EXPECT_TRUE(refuses([&] { sparse::spmv(exec, 1, wide, two, 0, three); },
                      "gabbro::sparse::spmv: x is 2 x 1 but must have 3 rows, as A is 2 x 3"));
  EXPECT_TRUE(refuses([&] { sparse::spmv(exec, 1, square, two, 0, two); },
                      "gabbro::sparse::spmv: y is written, so it must not share elements with x"));
  EXPECT_TRUE(refuses([&] { void(sparse::add(exec, 1, wide, 1, square)); },
                      "gabbro::sparse::add: A is 2 x 3 and B is 2 x 2, but they must have the same extents"));
  EXPECT_TRUE(refuses([&] { void(sparse::to_sliced_ell(exec, wide, 0)); },
                      "gabbro::sparse::to_sliced_ell: height is 0 but must be from 1 to 2147483647"));
  EXPECT_TRUE(refuses([&] { void(sparse::scale(exec, sparse::Scale::UnitDiagonal, wide)); },
                      "gabbro::sparse::scale: A is 2 x 3 but must be square"));
  EXPECT_TRUE(refuses([&] { void(sparse::laplace2d<sparse::Csr<T, Exec>>(exec, -1, 2)); },
                      "gabbro::sparse::laplace2d: the grid is -1 x 2 but must have from 0 to 2^48 points"));
  EXPECT_TRUE(refuses([&] { void(sparse::laplace2d<sparse::Csr<T, Exec>>(exec, 1 << 20, 1 << 20)); },
                      "gabbro::sparse::laplace2d: the matrix has 1099511627776 rows or columns, which is "
                      "more than 32-bit indices can count"));

  sparse::Coo<T, Exec> coo{2, 2, on<Exec, int>({0, 2}), on<Exec, int>({0, 1}), on<Exec, T>({1, 1})};
  EXPECT_TRUE(refuses([&] { void(sparse::to_csr(exec, coo)); },
                      "gabbro::sparse::to_csr: A is 2 x 2 with 2 entries, but its entry 1 (counted from 0) "
                      "has an index or offset outside that"));
  coo.row = on<Exec, int>({0});
  EXPECT_TRUE(refuses([&] { void(sparse::to_csr(exec, coo)); },
                      "gabbro::sparse::to_csr: row has 1 entries but must have 2"));
  for (const int column : {-1, 2}) {
    Kokkos::deep_copy(Kokkos::subview(square.graph.entries, 3), column);
    EXPECT_TRUE(refuses([&] { void(sparse::cg(exec, square, Vector<Exec, T>("b", 2), two)); },
                        "gabbro::sparse::cg: A is 2 x 2 with 4 entries, but its row 1 (counted from 0) has "
                        "an index or offset outside that"));
  }
}

TYPED_TEST(SparseArguments, RefusesWrongSystems) {
  GABBRO_CASE;
  const auto wide = csr_of<Exec>(Dense<T>(2, 3)), square = csr_of<Exec>(identity<T>(2));
  const Vector<Exec, T> b("b", 2), x("x", 2), three("three", 3);
  const auto with = [&](const auto& change) {
    sparse::Options options;
    change(options);
    return [&, options] { void(sparse::gmres(exec, square, b, x, options)); };
  };
  EXPECT_TRUE(refuses([&] { void(sparse::cg(exec, wide, b, three)); },
                      "gabbro::sparse::cg: A is 2 x 3 but must be square"));
  EXPECT_TRUE(refuses([&] { void(sparse::idr(exec, square, three, x)); },
                      "gabbro::sparse::idr: b is 3 x 1 but must have 2 rows, as A is 2 x 2"));
  EXPECT_TRUE(refuses([&] { void(sparse::cg(exec, square, x, x)); },
                      "gabbro::sparse::cg: x is written, so it must not share elements with b"));
  EXPECT_TRUE(refuses(with([](auto& options) { options.rtol = -1; }),
                      "gabbro::sparse::gmres: rtol is -1 but must be 0 or more"));
  EXPECT_TRUE(refuses(with([](auto& options) { options.restart = 0; }),
                      "gabbro::sparse::gmres: restart is 0 but must be 1 or more"));
  EXPECT_TRUE(refuses(
      [&] { void(sparse::cg(exec, square, b, x, {}, sparse::jacobi(exec, csr_of<Exec>(identity<T>(3))))); },
      "gabbro::sparse::cg: M has order 3 but x is 2 x 1"));
  EXPECT_TRUE(refuses(
      [&] {
        void(sparse::solve(exec, sparse::Method::Lsqr, square, b, x, {}, sparse::jacobi(exec, square)));
      },
      "gabbro::sparse::lsqr: it takes no preconditioner; scale the columns of A instead"));
  EXPECT_TRUE(refuses([&] { void(sparse::ilu(exec, square, -1)); },
                      "gabbro::sparse::ilu: level is -1 but must be 0 or more"));
  EXPECT_TRUE(refuses([&] { void(sparse::block_jacobi(exec, square, 0)); },
                      "gabbro::sparse::block_jacobi: block_size is 0 but must be 1 or more"));
  EXPECT_TRUE(refuses(
      [&] {
        void(sparse::lobpcg(exec, sparse::Which::Smallest, square, Vector<Exec, Real<T>>("values", 2), x));
      },
      "gabbro::sparse::lobpcg: values has 2 entries but must have 1"));
}

}  // namespace
}  // namespace gabbro::test
