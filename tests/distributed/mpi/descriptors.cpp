// The same local arrays and descriptors, given to ScaLAPACK and to gabbro::mpi.
#include "local_arrays.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Scalapack, EveryScalar);

/// ScaLAPACK's copy of a matrix, and Gabbro's.
template <class Exec, class T>
struct Twins {
  LocalArray<T> theirs;
  Stored<Exec, T> ours;
  scalapack::Descriptor padded = theirs.descriptor;
  int start;

  Twins(int context, const Dense<T>& a, Blocks blocks, int first = 1)
      : theirs(context, a, blocks, first), ours(theirs.values, Storage::OddColumns), start(first) {
    padded[8] = static_cast<int>(ours.shape().first.col_stride);
  }

  auto matrix() const {
    return mpi::from_scalapack<typename Exec::memory_space>(ours.shape().first.data, padded.data())
        .submatrix(start, start, padded[2] - start + 1, padded[3] - start + 1);
  }
  testing::AssertionResult agree(int terms) const { return theirs.is_near(ours.fetch(), terms); }
};

TYPED_TEST(Scalapack, GivesTheSameLocalArrays) {
  GABBRO_CASE;
  const scalapack::Routines<T> reference;
  int turn = 0;
  for_each_context([&](int context) {
    const auto grid = mpi::from_scalapack(context);
    for (const int n : {5, 53}) {
      for (const Uplo uplo : triangles) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
        const Blocks blocks{8, 8, turn / 2};
        const int start = 1 + turn % 3 * 8;
        const DefiniteSystem<T> system(uplo, n, 11);
        Twins<Exec, T> a(context, system.a, blocks, start), b(context, system.b, blocks, start);
        EXPECT_EQ(mpi::posv(exec, grid, uplo, a.matrix(), b.matrix()),
                  reference.posv(uplo, a.theirs, b.theirs));
        EXPECT_TRUE(a.agree(n));
        EXPECT_TRUE(b.agree(n));

        Twins<Exec, T> g(context, shuffled<T>(n), blocks, start);
        std::vector<int> ipiv(g.theirs.values.rows + 8), expected = ipiv;
        EXPECT_EQ(mpi::gesv(exec, grid, g.matrix(),
                            Kokkos::View<int*, Kokkos::HostSpace>(ipiv.data(), ipiv.size()), b.matrix()),
                  reference.gesv(g.theirs, expected.data(), b.theirs));
        EXPECT_TRUE(std::equal(ipiv.begin(), ipiv.end() - 8, expected.begin()));
        EXPECT_TRUE(g.agree(n));
        EXPECT_TRUE(b.agree(n));

        Twins<Exec, T> f(context, tame<T>(n + 9, n), {7, 4, turn}, 1 + turn % 5);
        Dense<T> tau(f.theirs.values.cols, 1), their_tau = tau;
        mpi::geqrf(exec, grid, f.matrix(), Kokkos::View<T*, Kokkos::HostSpace>(tau.entries.data(), tau.rows));
        EXPECT_EQ(reference.geqrf(f.theirs, their_tau.entries.data()), 0);
        EXPECT_TRUE(f.agree(n));
        EXPECT_TRUE(agrees(tau, their_tau, n));
      }
    }
  });
}

TYPED_TEST(Scalapack, RefusesAGridThatIsNotTheContexts) {
  GABBRO_CASE;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order order) {
    const scalapack::Context context(
        grid, order == mpi::Order::RowMajor ? mpi::Order::ColumnMajor : mpi::Order::RowMajor);
    const Twins<Exec, T> a(context.handle(), DefiniteSystem<T>(Uplo::Lower, 24, 0).a, {2, 2});
    const auto call = [&] {
      return mpi::potrf(
          exec, grid, Uplo::Lower,
          mpi::from_scalapack<typename Exec::memory_space>(grid, a.ours.shape().first.data, a.padded.data()));
    };
    if (grid.rows() == 1 || grid.cols() == 1) {  // Both orders are then the same.
      EXPECT_EQ(call(), 0);
    } else {
      EXPECT_THROW(call(), Error);
      EXPECT_TRUE(a.agree(0));
    }
  });
}

}  // namespace
}  // namespace gabbro::test
