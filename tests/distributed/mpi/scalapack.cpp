// The same local arrays and descriptors, given to ScaLAPACK and to gabbro::mpi.
#include <scalapack.hpp>

#include "support.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Scalapack, EveryScalar);

/// ScaLAPACK's copy of a matrix, and Gabbro's.
template <class Exec, class T>
struct Twins {
  Shared<Exec, T> ours;
  Dense<T> theirs;
  scalapack::Descriptor descriptor;

  Twins(const mpi::Grid& grid, const scalapack::Context& context, const Dense<T>& a, Blocks blocks)
      : ours(grid, a, blocks, Storage::OddColumns),
        theirs(ours.local.fetch()),
        descriptor(scalapack::descriptor(context.handle(), ours.distribution, theirs.rows)) {}

  scalapack::Matrix<T> for_scalapack() { return {theirs.entries.data(), descriptor}; }
  auto for_gabbro(const mpi::Grid& grid) const {
    auto padded = descriptor;
    padded[8] = static_cast<int>(ours.local.shape().first.col_stride);
    return mpi::from_scalapack<typename Exec::memory_space>(grid, ours.local.shape().first.data,
                                                            padded.data());
  }
  /// The entries are of order 1.
  testing::AssertionResult agree(int terms) const {
    return near(ours.local.fetch(), theirs, 30 * eps<T> * std::sqrt(terms) * std::max(theirs.largest(), 1.0));
  }
};

TYPED_TEST(Scalapack, GivesTheSameLocalArrays) {
  GABBRO_CASE;
  int turn = 0;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order order) {
    const scalapack::Context context(grid, order);
    for (const int n : {5, 53, 110}) {
      for (const Uplo uplo : triangles) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
        const Blocks blocks{8, 8, turn / 2};
        const DefiniteSystem<T> system(uplo, n, 11);
        Twins<Exec, T> a(grid, context, system.a, blocks), b(grid, context, system.b, blocks);
        EXPECT_EQ(mpi::posv(exec, grid, uplo, a.for_gabbro(grid), b.for_gabbro(grid)),
                  scalapack::potrf(uplo, a.for_scalapack()));
        scalapack::potrs(uplo, a.for_scalapack(), b.for_scalapack());
        EXPECT_TRUE(a.agree(n));
        EXPECT_TRUE(b.agree(n));

        const TriangularSystem<T> s(7 * turn, n, 21);
        Twins<Exec, T> t(grid, context, s.a, blocks), x(grid, context, s.b, {5, 6, 1});
        mpi::trsm(exec, grid, s.side, s.uplo, s.op, s.diag, s.alpha, t.for_gabbro(grid), x.for_gabbro(grid));
        scalapack::trsm(s.side, s.uplo, s.op, s.diag, s.alpha, t.for_scalapack(), x.for_scalapack());
        EXPECT_TRUE(x.agree(n));

        Twins<Exec, T> g(grid, context, tame<T>(n, n), {7, 4}), c(grid, context, random<T>(n, 11), {9, 2, 1});
        mpi::gemm(exec, grid, ops[turn % 3], Op::NoTrans, s.alpha, g.for_gabbro(grid), b.for_gabbro(grid),
                  T(2), c.for_gabbro(grid));
        scalapack::gemm(ops[turn % 3], Op::NoTrans, s.alpha, g.for_scalapack(), b.for_scalapack(), T(2),
                        c.for_scalapack());
        EXPECT_TRUE(c.agree(n));
      }
    }
  });
}

}  // namespace
}  // namespace gabbro::test
