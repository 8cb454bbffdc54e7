// Each function of gabbro_mpi.h gives the bits that its C++ routine does, on a submatrix.
#include <gabbro_mpi.h>

#include <distributed/mpi/support.hpp>
#include <support/orthogonal.hpp>

namespace gabbro::test {
namespace {

#if GABBRO_HAS_COMPLEX_DOUBLE
using Value = Kokkos::complex<double>;
using Given = gabbro_complex_double;
#define GABBRO_P(real_name, complex_name) gabbro_pz##complex_name
#elif GABBRO_HAS_DOUBLE
using Value = double;
using Given = double;
#define GABBRO_P(real_name, complex_name) gabbro_pd##real_name
#endif

#ifdef GABBRO_P
constexpr int extent = 30, first_row = 3, first_col = 6;

/// A matrix twice: for C, and for C++.
struct Pair {
  Shared<Device, Value> c, cxx;
  std::array<int, 9> descriptor;

  Pair(const mpi::Grid& grid, const Dense<Value>& a)
      : c(grid, framed(a), {4, 4}),
        cxx(grid, framed(a), {4, 4}),
        descriptor{
            1, -1, 40, 40, 4, 4, 0, 0, static_cast<int>(std::max<Index>(c.local.shape().first.rows, 1))} {}
  ~Pair() { EXPECT_TRUE(equal(c.local.fetch(), cxx.local.fetch())); }
  Pair(const Pair&) = delete;
  Pair& operator=(const Pair&) = delete;

  static Dense<Value> framed(const Dense<Value>& a) {
    return placed(a, 40, 40, first_row - 1, first_col - 1);
  }
  Given* data() const { return reinterpret_cast<Given*>(c.local.shape().first.data); }
  auto part(int m = extent, int n = extent) const {
    return cxx.matrix().submatrix(first_row, first_col, m, n);
  }
};
#define GABBRO_AT(x) (x).data(), first_row, first_col, (x).descriptor.data()

class MpiFromC : public testing::Test {
 protected:
  MpiFromC() {
    EXPECT_EQ(gabbro_queue_create(&queue), GABBRO_SUCCESS);
    EXPECT_EQ(gabbro_grid_create(&on, MPI_COMM_WORLD, 'C', grid.rows(), grid.cols()), GABBRO_SUCCESS);
  }
  ~MpiFromC() override { gabbro_grid_destroy(on), gabbro_queue_destroy(queue); }

  const Device exec{};
  const int rows = rank_count() % 2 == 0 ? 2 : 1;
  const mpi::Grid grid{MPI_COMM_WORLD, rows, rank_count() / rows, mpi::Order::ColumnMajor};
  gabbro_queue queue = nullptr;
  gabbro_grid on = nullptr;
};

TEST_F(MpiFromC, MultipliesAndSolves) {
  const Pair a(grid, mirrored(tame<Value>(extent, extent), true)), b(grid, random<Value>(extent, extent)),
      c(grid, random<Value>(extent, extent, 2));
  const Given alpha = 2, beta = -1;
  const double real_alpha = 3, real_beta = 0.5;
  int info = -1;
  EXPECT_EQ(GABBRO_P(gemm, gemm)(queue, on, 'C', 'n', 7, 9, 11, &alpha, GABBRO_AT(a), GABBRO_AT(b), &beta,
                                 GABBRO_AT(c)),
            0);
  mpi::gemm(exec, grid, Op::ConjTrans, Op::NoTrans, 2, a.part(11, 7), b.part(11, 9), -1, c.part(7, 9));
  EXPECT_EQ(
      GABBRO_P(syrk, herk)(queue, on, 'U', 'C', 9, 5, &real_alpha, GABBRO_AT(b), &real_beta, GABBRO_AT(c)),
      0);
  mpi::herk(exec, grid, Uplo::Upper, Op::ConjTrans, 3, b.part(5, 9), 0.5, c.part(9, 9));
  EXPECT_EQ(GABBRO_P(trsm, trsm)(queue, on, 'R', 'L', 'T', 'U', 7, 9, &alpha, GABBRO_AT(a), GABBRO_AT(c)), 0);
  mpi::trsm(exec, grid, Side::Right, Uplo::Lower, Op::Trans, Diag::Unit, 2, a.part(9, 9), c.part(7, 9));
  EXPECT_EQ(GABBRO_P(posv, posv)(queue, on, 'L', extent, 4, GABBRO_AT(a), GABBRO_AT(c), &info), 0);
  EXPECT_EQ(mpi::posv(exec, grid, Uplo::Lower, a.part(), c.part(extent, 4)), info);
  EXPECT_EQ(GABBRO_P(potrs, potrs)(queue, on, 'L', extent, 6, GABBRO_AT(a), GABBRO_AT(c)), 0);
  mpi::potrs(exec, grid, Uplo::Lower, a.part(), c.part(extent, 6));
  EXPECT_EQ(GABBRO_P(sygst, hegst)(queue, on, 2, 'L', extent, GABBRO_AT(b), GABBRO_AT(a)), 0);
  mpi::hegst(exec, grid, 2, Uplo::Lower, b.part(), a.part());
  EXPECT_EQ(GABBRO_P(potri, potri)(queue, on, 'L', extent, GABBRO_AT(a), &info), 0);
  EXPECT_EQ(mpi::potri(exec, grid, Uplo::Lower, a.part()), info);
  EXPECT_EQ(GABBRO_P(potrf, potrf)(queue, on, 'U', extent, GABBRO_AT(b), &info), 0);
  EXPECT_EQ(mpi::potrf(exec, grid, Uplo::Upper, b.part()), info);
  EXPECT_GT(info, 0);
}

TEST_F(MpiFromC, FactorsWithPivotsAndReflectors) {
  const Pair a(grid, random<Value>(extent, extent)), b(grid, random<Value>(extent, extent, 2));
  const Kokkos::View<int*, Device::memory_space> ipiv("ipiv", 40), our_ipiv("ipiv", 40);
  const Kokkos::View<Value*, Device::memory_space> tau("tau", 40), our_tau("tau", 40);
  int info = -1;
  EXPECT_EQ(GABBRO_P(gesv, gesv)(queue, on, extent, 3, GABBRO_AT(a), ipiv.data(), GABBRO_AT(b), &info), 0);
  EXPECT_EQ(mpi::gesv(exec, grid, a.part(), our_ipiv, b.part(extent, 3)), info);
  EXPECT_EQ(GABBRO_P(getrs, getrs)(queue, on, 'T', extent, 5, GABBRO_AT(a), ipiv.data(), GABBRO_AT(b)), 0);
  mpi::getrs(exec, grid, Op::Trans, a.part(), our_ipiv, b.part(extent, 5));
  EXPECT_EQ(GABBRO_P(getrf, getrf)(queue, on, 20, 25, GABBRO_AT(b), ipiv.data(), &info), 0);
  EXPECT_EQ(mpi::getrf(exec, grid, b.part(20, 25), our_ipiv), info);
  EXPECT_EQ(GABBRO_P(geqrf, geqrf)(queue, on, extent, 12, GABBRO_AT(a), reinterpret_cast<Given*>(tau.data())),
            0);
  mpi::geqrf(exec, grid, a.part(extent, 12), our_tau);
  EXPECT_EQ(GABBRO_P(ormqr, unmqr)(queue, on, 'R', 'C', 8, extent, 10, GABBRO_AT(a),
                                   reinterpret_cast<Given*>(tau.data()), GABBRO_AT(b)),
            0);
  mpi::unmqr(exec, grid, Side::Right, Op::ConjTrans, a.part(extent, 10), our_tau, b.part(8, extent));
  EXPECT_EQ(GABBRO_P(gels, gels)(queue, on, 'N', 14, 22, 2, GABBRO_AT(a), GABBRO_AT(b), &info), 0);
  EXPECT_EQ(mpi::gels(exec, grid, Op::NoTrans, a.part(14, 22), b.part(22, 2)), info);
}

TEST_F(MpiFromC, MeasuresAndCopies) {
  const Pair a(grid, random<Value>(extent, extent)), b(grid, Dense<Value>(extent, extent));
  double norm = 0;
  EXPECT_EQ(GABBRO_P(lange, lange)(queue, on, 'I', 9, 17, GABBRO_AT(a), &norm), 0);
  EXPECT_EQ(norm, mpi::lange(exec, grid, Norm::Inf, a.part(9, 17)));
  EXPECT_EQ(GABBRO_P(lantr, lantr)(queue, on, '1', 'U', 'U', 9, 17, GABBRO_AT(a), &norm), 0);
  EXPECT_EQ(norm, mpi::lantr(exec, grid, Norm::One, Uplo::Upper, Diag::Unit, a.part(9, 17)));
  EXPECT_EQ(GABBRO_P(lansy, lansy)(queue, on, 'F', 'L', 9, GABBRO_AT(a), &norm), 0);
  EXPECT_EQ(norm, mpi::lansy(exec, grid, Norm::Frobenius, Uplo::Lower, a.part(9, 9)));
  EXPECT_EQ(GABBRO_P(lansy, lanhe)(queue, on, 'F', 'U', 9, GABBRO_AT(a), &norm), 0);
  EXPECT_EQ(norm, mpi::lanhe(exec, grid, Norm::Frobenius, Uplo::Upper, a.part(9, 9)));
  EXPECT_EQ(GABBRO_P(gemr2d, gemr2d)(queue, on, 9, 17, on, GABBRO_AT(a), on, GABBRO_AT(b)), 0);
  mpi::redistribute(exec, grid, a.part(9, 17), b.part(9, 17));
}

TEST_F(MpiFromC, GivesAllRanksTheStatusOfOne) {
  const Pair a(grid, tame<Value>(extent, extent));
  const bool is_last = this_rank() == rank_count() - 1;
  const std::string start = ": on rank " + std::to_string(rank_count() - 1) + ", ";
  const auto says = [&](const std::string& reason) {
    return std::string(gabbro_last_error()).find(start + reason) != std::string::npos;
  };
  int info = 0;
  EXPECT_EQ(GABBRO_P(potrf, potrf)(queue, on, is_last ? 'X' : 'L', extent, GABBRO_AT(a), &info),
            GABBRO_WRONG_ARGUMENT);
  EXPECT_TRUE(says("uplo is 'X' but must be one of LU")) << gabbro_last_error();
  EXPECT_EQ(GABBRO_P(potrf, potrf)(is_last ? nullptr : queue, on, 'L', extent, GABBRO_AT(a), &info),
            GABBRO_WRONG_ARGUMENT);
  EXPECT_EQ(GABBRO_P(potrf, potrf)(queue, on, 'L', extent, GABBRO_AT(a), is_last ? nullptr : &info),
            GABBRO_WRONG_ARGUMENT);
  EXPECT_TRUE(says("info is null")) << gabbro_last_error();
  EXPECT_EQ(GABBRO_P(potrf, potrf)(queue, on, 'L', is_last ? 39 : extent, GABBRO_AT(a), &info),
            GABBRO_WRONG_ARGUMENT);
  EXPECT_TRUE(says("A is 40 x 40 and has no submatrix of 39 x 39 at (3, 6)")) << gabbro_last_error();
}

#undef GABBRO_AT
#undef GABBRO_P
#endif

}  // namespace
}  // namespace gabbro::test
