#include <numeric>

#include "support.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparsePreconditioners, EveryScalar);

/// Whether m undoes a product with `expected`.
template <class Exec, class T>
testing::AssertionResult inverts(const Exec& exec, const sparse::Preconditioner<T, Exec>& m,
                                 const Dense<T>& expected, Storage storage = Storage::ColumnMajor) {
  const auto x = random<T>(expected.rows, 1);
  const Stored<Exec, T> b(product(expected, x), storage), y(Dense<T>(x.rows, 1, poison<T>()), storage);
  m(exec, b.vector(), y.vector());
  return agrees(y.fetch(), x, x.rows);
}

/// L U of ILU(level), by the textbook's dense elimination.
template <class T>
Dense<T> incomplete_product(Dense<T> a, int level) {
  const int n = a.rows;
  auto levels = Dense<double>(n, n).map(
      [&](int i, int j, double /*zero*/) { return a(i, j) != T(0) || i == j ? 0 : HUGE_VAL; });
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < i; ++k) {
      if (levels(i, k) > level) continue;
      a(i, k) /= a(k, k);
      for (int j = k + 1; j < n; ++j) {
        if (levels(k, j) <= level)
          a(i, j) -= a(i, k) * a(k, j),
              levels(i, j) = std::min(levels(i, j), levels(i, k) + levels(k, j) + 1);
      }
    }
    for (int j = 0; j < n; ++j) a(i, j) = levels(i, j) > level ? T(0) : a(i, j);
  }
  return product(a.triangle(Uplo::Lower, T(0), Diag::Unit), a.triangle(Uplo::Upper, T(0)));
}

template <class T>
Dense<T> dominant(int n) {
  return scattered<T>(n, n, 4).map([](int i, int j, T x) { return i == j ? scalar<T>(5, 1) : x; });
}

TYPED_TEST(SparsePreconditioners, JacobiInvertsTheDiagonalBlocks) {
  GABBRO_CASE;
  for (const int n : {0, 1, 100}) {
    const auto dense = dominant<T>(n);
    const auto a = csr_of<Exec>(dense);
    const auto blocks = [&](int size) {
      return dense.map([&](int i, int j, T x) { return i / size == j / size ? x : T(0); });
    };
    EXPECT_TRUE(inverts(exec, sparse::jacobi(exec, sparse::to_ell(exec, a)), blocks(1), Storage::Scattered));
    for (const int size : {1, 4, 7, 33, 1000})
      EXPECT_TRUE(inverts(exec, sparse::block_jacobi(exec, a, size), blocks(size))) << size;
  }
  const Dense<T> needs_pivots{{0, 2}, {-3, 0}};
  EXPECT_TRUE(inverts(exec, sparse::block_jacobi(exec, csr_of<Exec>(needs_pivots), 2), needs_pivots));
  EXPECT_TRUE(inverts(exec, sparse::Preconditioner<T, Exec>(), identity<T>(3)));
}

TYPED_TEST(SparsePreconditioners, IncompleteFactorsKeepTheirLevelOfFill) {
  GABBRO_CASE;
  for (const int level : {0, 1, 2, INT_MAX}) {
    for (const int n : {0, 1, 90})
      EXPECT_TRUE(inverts(exec, sparse::ilu(exec, csr_of<Exec>(dominant<T>(n)), level),
                          incomplete_product(dominant<T>(n), level)))
          << level;
    const auto grid = grid_matrix<T>(9, 0, 1);
    EXPECT_TRUE(inverts(exec, sparse::ic(exec, csr_of<Exec>(grid), level), incomplete_product(grid, level)))
        << level;
  }
  EXPECT_TRUE(inverts(exec, sparse::ic(exec, csr_of<Exec>(grid_matrix<T>(9)), 0, 0.25),
                      incomplete_product(grid_matrix<T>(9, 0, 1), 0)));
}

// A set-up that is quadratic in the length of a row would take minutes.
TYPED_TEST(SparsePreconditioners, IncompleteFactorsTakeADenseFirstRowAndColumn) {
  GABBRO_CASE;
  const int n = 1 << 18;
  std::vector<int> offsets{0, n}, columns(n);
  std::vector<T> values(n, T(1)), first_column(n, T(1));
  std::iota(columns.begin(), columns.end(), 0);
  values[0] = first_column[0] = T(n);
  for (int i = 1; i < n; ++i) {
    columns.insert(columns.end(), {0, i}), values.insert(values.end(), {T(1), T(4)});
    offsets.push_back(offsets.back() + 2);
  }
  const KokkosSparse::CrsMatrix<T, int, Kokkos::Device<Exec, typename Exec::memory_space>, void, int> arrow(
      "A", n, n, values.size(), on<Exec>(values), on<Exec>(offsets), on<Exec>(columns));

  // The fill that is dropped lies outside the first column, so M has that of A.
  std::vector<T> unit(n);
  unit[0] = 1;
  for (const auto& m : {sparse::ilu(exec, arrow), sparse::ic(exec, arrow)}) {
    const Vector<Exec, T> y("y", n);
    m(exec, on<Exec>(first_column), y);
    EXPECT_TRUE(fetched(y) == unit);
  }
}

TYPED_TEST(SparsePreconditioners, NameTheRowOfAZeroPivot) {
  GABBRO_CASE;
  const auto holed = csr_of<Exec>(Dense<T>{{1, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 0}});
  const auto cancelling = csr_of<Exec>(Dense<T>{{1, 0, 0}, {0, 1, 1}, {0, 1, 1}});
  const auto indefinite = csr_of<Exec>(Dense<T>{{1, 2}, {2, 1}});
  const auto poisoned = csr_of<Exec>(Dense<T>{{1, 0}, {0, std::nan("")}});
  EXPECT_EQ(sparse::jacobi(exec, holed).info(), 3);
  EXPECT_EQ(sparse::ilu(exec, holed).info(), 3);
  EXPECT_EQ(sparse::block_jacobi(exec, holed, 2).info(), 0);
  EXPECT_EQ(sparse::block_jacobi(exec, holed, 3).info(), 3);
  EXPECT_EQ(sparse::ilu(exec, cancelling).info(), 3);
  EXPECT_EQ(sparse::ilu(exec, indefinite).info(), 0);
  EXPECT_EQ(sparse::ic(exec, indefinite).info(), 2);
  for (const auto& m : {sparse::jacobi(exec, poisoned), sparse::block_jacobi(exec, poisoned, 1),
                        sparse::ilu(exec, poisoned), sparse::ic(exec, poisoned)})
    EXPECT_EQ(m.info(), 2);

  const auto b = on<Exec, T>({1, 1, 1, 1}), x = on<Exec, T>({1, 2, 3, 4});
  const auto m = sparse::ilu(exec, holed);
  const auto report = sparse::gmres(exec, holed, b, x, {}, m);
  EXPECT_EQ(report.status, sparse::Status::Breakdown);
  EXPECT_EQ(report.cause, "the pivot of ILU in row 3 is zero or not finite");
  EXPECT_TRUE(refuses([&] { m(exec, b, x); }, "gabbro::sparse::Preconditioner: " + report.cause));
  EXPECT_EQ(fetched(x), (std::vector<T>{1, 2, 3, 4}));
}

}  // namespace
}  // namespace gabbro::test
