// gabbro::mpi beside the reference LAPACK, on every grid that the ranks can form.
#include "support.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Mpi, EveryScalar);

TYPED_TEST(Mpi, CholeskyMatchesTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    for (const auto& [n, block] : {std::pair{0, 4}, {1, 4}, {14, 1}, {9, 8}, {20, 64}, {101, 7}, {290, 64}}) {
      for (const Uplo uplo : triangles) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
        const DefiniteSystem<T> system(uplo, n, std::array{1, 19, 0, 5, 40}[turn % 5]);
        const Shared<Exec, T> a(grid, system.a, {block, block, turn / 3}, storage_at(turn / 2 + this_rank()));
        const Shared<Exec, T> b(grid, system.b,
                                turn % 3 == 0 ? Blocks{12, 3, turn} : Blocks{block, block, turn / 3});
        if (turn / 2 % 2 == 0) {
          EXPECT_EQ(mpi::posv(exec, grid, uplo, a.matrix(), b.matrix()), 0);
        } else {
          EXPECT_EQ(mpi::potrf(exec, grid, uplo, a.matrix()), 0);
          mpi::potrs(exec, grid, uplo, a.matrix(), b.matrix());
        }
        EXPECT_TRUE(a.is_near(system.factor, n));
        EXPECT_TRUE(b.is_near(system.x, n));
      }
    }
  });
}

TYPED_TEST(Mpi, EveryRankGetsTheFirstBadPivot) {
  GABBRO_CASE;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    for (const int k : {0, 9, 16, 39}) {
      DefiniteSystem<T> system(triangles[k % 2], 40, 2);
      system.a(39, 39) = T(-1), system.a(k, k) = k % 3 == 0 ? poison<T>() : T(-1);
      const Shared<Exec, T> a(grid, system.a, {8, 8}), b(grid, system.b, {8, 8});
      EXPECT_EQ(mpi::posv(exec, grid, triangles[k % 2], a.matrix(), b.matrix()), k + 1);
      EXPECT_TRUE(b.is_near(system.b));
    }
  });
}

TYPED_TEST(Mpi, TrsmMatchesTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    for (int number = 0; number < TriangularSystem<T>::cases; ++number) {
      SCOPED_TRACE(testing::Message() << "case " << number << ", turn " << ++turn);
      const TriangularSystem<T> s(number, std::array{61, 61, 9, 100, 45}[turn % 5],
                                  std::array{1, 40, 5, 17, 2, 7, 30, 3, 1, 4, 20}[turn % 11]);
      const bool is_odd = turn % 7 < 3;
      const Shared<Exec, T> a(grid, s.a, is_odd ? Blocks{9, 20, turn} : Blocks{16, 16}, storage_at(turn / 3));
      const Shared<Exec, T> b(grid, s.b, is_odd ? Blocks{12, 7, 1} : Blocks{16, 16}, storage_at(turn / 5));
      mpi::trsm(exec, grid, s.side, s.uplo, s.op, s.diag, s.alpha, a.matrix(), b.matrix());
      EXPECT_TRUE(b.is_near(s.x, s.a.rows));
    }
  });
}

TYPED_TEST(Mpi, GemmMatchesTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    for (int number = 0; number < 13; ++number) {
      SCOPED_TRACE(++turn);
      const Op op_a = ops[number % 3], op_b = ops[number / 3 % 3];
      const auto [m, n, k] = std::array<std::array<int, 3>, 5>{
          {{300, 31, 50}, {3, 70, 41}, {45, 45, 0}, {53, 1, 29}, {40, 66, 37}}}[turn % 5];
      const T alpha = number == 12 ? T(0) : scalar<T>(0.75, -0.5),
              beta = number % 4 == 3 ? T(0) : scalar<T>(-1.25, 0.25);
      const auto x = op_a == Op::NoTrans ? random<T>(m, k) : random<T>(k, m);
      const auto y = op_b == Op::NoTrans ? random<T>(k, n, 2) : random<T>(n, k, 2);
      auto z = beta == T(0) ? Dense<T>(m, n, poison<T>()) : random<T>(m, n, 3);
      const bool is_odd = turn % 2 == 1;
      const Shared<Exec, T> a(grid, alpha == T(0) ? Dense<T>(x.rows, x.cols, poison<T>()) : x,
                              is_odd ? Blocks{1, 20, turn} : Blocks{8, 8});
      const Shared<Exec, T> b(grid, y, is_odd ? Blocks{12, 7, 1} : Blocks{8, 8}, storage_at(turn / 2));
      const Shared<Exec, T> c(grid, z, is_odd ? Blocks{5, 9, 2} : Blocks{8, 8}, storage_at(turn / 3));
      mpi::gemm(exec, grid, op_a, op_b, alpha, a.matrix(), b.matrix(), beta, c.matrix());
      lapack::gemm(op_a, op_b, alpha, x.raw(), y.raw(), beta, z.raw());
      EXPECT_TRUE(c.is_near(z, k + 1));
    }
  });
}

}  // namespace
}  // namespace gabbro::test
