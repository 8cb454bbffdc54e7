#include <cstring>

#include "meshes.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseTriangles, EveryScalar);

TYPED_TEST(SparseTriangles, SolveEveryFormAndIgnoreTheRest) {
  GABBRO_CASE;
  for (const auto& [n, per_row] : {std::pair{0, 1}, {1, 1}, {300, 4}, {300, 40}, {290, 290}}) {
    const auto full = scattered<T>(n, n, per_row).map([size = per_row](int i, int j, T x) {
      return i == j ? scalar<T>(2, 1) : x / static_cast<Real<T>>(size);
    });
    const auto x = random<T>(n, 1);
    for (const Uplo uplo : triangles) {
      for (const Diag diag : {Diag::NonUnit, Diag::Unit}) {
        const auto a = csr_of<Exec>(full.map([&](int i, int j, T entry) {
          const bool is_used = i == j ? diag == Diag::NonUnit : (i > j) == (uplo == Uplo::Lower);
          return is_used || entry == T(0) ? entry : poison<T>();
        }));
        for (const Op op : ops) {
          const auto triangle = sparse::triangle(exec, uplo, op, diag, a);
          const Stored<Exec, T> b(product(full.triangle(uplo, T(0), diag), x, op),
                                  op == Op::Trans ? Storage::Scattered : Storage::ColumnMajor);
          const Stored<Exec, T> y(Dense<T>(n, 1, poison<T>()), Storage::ColumnMajor);
          sparse::trsv(exec, triangle, b.vector(), y.vector());
          EXPECT_TRUE(agrees(y.fetch(), x, n));
          sparse::trsv(exec, triangle, b.vector(), b.vector());
          EXPECT_EQ(b.fetch().entries, y.fetch().entries);
        }
      }
    }
  }
}

TYPED_TEST(SparseTriangles, SolveLongChainsAndWideLevels) {
  GABBRO_CASE;
  for (const Box& box : {Box{20000, 1}, Box{400, 300}, Box{50, 50, 50}}) {
    const Triplets<T> a = poisson<T>(box);
    const auto x = random<T>(a.rows, 1).entries;
    const auto b = on<Exec>(a.map([](int i, int j, T entry) { return j <= i ? entry : T(0); }).times(x));
    sparse::trsv(
        exec, sparse::triangle(exec, Uplo::Lower, Op::NoTrans, Diag::NonUnit, a.template coo<Exec>()), b, b);
    EXPECT_LE(relative_gap(fetched(b), x), 30 * eps<T>);
  }
}

// The solve marks an unknown that has not come yet with these very bits.
TYPED_TEST(SparseTriangles, EndOnANanOfAllOnes) {
  GABBRO_CASE;
  std::vector<T> b(100, T(1));
  std::memset(static_cast<void*>(&b[50]), 0xff, sizeof(T));
  const auto x = on<Exec>(b);
  sparse::trsv(exec,
               sparse::triangle(exec, Uplo::Lower, Op::NoTrans, Diag::Unit, poisson<T>({100, 1}).csr(exec)),
               x, x);
  EXPECT_EQ(fetched(x)[49], T(50));
  EXPECT_TRUE(std::isnan(magnitude(fetched(x)[99])));
}

TYPED_TEST(SparseTriangles, NameAMissingPivot) {
  GABBRO_CASE;
  const auto a = csr_of<Exec>(Dense<T>{{1, 0, 0}, {2, 0, 0}, {0, 1, 0}});
  const auto triangle = sparse::triangle(exec, Uplo::Lower, Op::Trans, Diag::NonUnit, a);
  const auto x = on<Exec, T>({1, 2, 3});
  EXPECT_EQ(triangle.info(), 2);
  EXPECT_TRUE(refuses([&] { sparse::trsv(exec, triangle, x, x); },
                      "gabbro::sparse::trsv: the pivot of the triangle in row 2 is zero or not finite"));
  sparse::trsv(exec, sparse::triangle(exec, Uplo::Lower, Op::NoTrans, Diag::Unit, a), x, x);
  EXPECT_EQ(fetched(x), (std::vector<T>{1, 0, 3}));
  EXPECT_TRUE(
      refuses([&] { static_cast<void>(sparse::triangle(exec, Uplo::General, Op::Trans, Diag::Unit, a)); },
              "gabbro::sparse::triangle: uplo is General but must be Lower or Upper"));
}

}  // namespace
}  // namespace gabbro::test
