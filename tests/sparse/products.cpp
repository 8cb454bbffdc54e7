#include "meshes.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseProducts, EveryScalar);

TYPED_TEST(SparseProducts, AgreeWithTheDenseProduct) {
  GABBRO_CASE;
  for (const auto& [m, k, n, per_row] : {std::array<int, 4>{0, 3, 2, 1},
                                         {3, 0, 2, 1},
                                         {1, 1, 1, 1},
                                         {300, 200, 250, 2},
                                         {90, 400, 700, 9},
                                         {20, 120, 900, 80}}) {
    const auto a = scattered<T>(m, k, per_row), b = scattered<T>(k, n, per_row, 2);
    const auto c =
        sparse::spgemm(exec, csr_of<Exec>(a), sparse::to_ell(exec, csr_of<Exec, T, Index, Index>(b)));
    EXPECT_TRUE(agrees(dense_of(exec, c), product(a, b), k));
    // It is in order, and has no entry that no term falls on.
    const auto canonical = sparse::to_csr(exec, Stored<Exec, T>(product(a, b), Storage::ColumnMajor).view());
    EXPECT_TRUE(fetched(c.graph.entries) == fetched(canonical.graph.entries));
  }
  EXPECT_TRUE(refuses(
      [&] { return sparse::spgemm(exec, csr_of<Exec>(Dense<T>(2, 3)), csr_of<Exec>(Dense<T>(2, 3))); },
      "gabbro::sparse::spgemm: A is 2 x 3 and B is 2 x 3, but B must have a row for each column of A"));
}

TYPED_TEST(SparseProducts, TakeNoMemoryForColumnsThatAreEmpty) {
  GABBRO_CASE;
  Triplets<T> a{2, 2, {0, 0, 1}, {0, 1, 1}, {1, 2, 3}}, b{2, INT_MAX};
  for (int e = 0; e < 5000; ++e) b.add(e % 2, e / 4 * 1000003, T(1));
  const auto c = sparse::spgemm(exec, a.csr(exec), b.csr(exec));
  std::vector<T> expected(2500, T(6));
  EXPECT_EQ(fetched(c.values), expected);
  EXPECT_EQ(fetched(c.graph.entries)[1249], 1249 * 1000003);
}

// A table for each row that is as long as the longest would take terabytes.
TYPED_TEST(SparseProducts, TakeAFewRowsThatAreFull) {
  GABBRO_CASE;
  const Triplets<T> b = poisson<T>({400, 400});
  Triplets<T> a = b;
  for (int j = 0; j < a.cols; ++j) a.add(5, j, T(1)), a.add(j % 3 * 1000, j, T(1));
  const auto x = random<T>(b.rows, 1).entries;
  const auto c = sparse::spgemm(exec, a.csr(exec), b.template coo<Exec>());
  const Vector<Exec, T> y("y", a.rows);
  sparse::spmv(exec, 1, c, on<Exec>(x), 0, y);
  EXPECT_LE(relative_gap(fetched(y), a.times(b.times(x))), 400 * eps<T>);
  EXPECT_LT(c.nnz(), 17 * a.rows);
}

}  // namespace
}  // namespace gabbro::test
