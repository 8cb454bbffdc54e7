// Wrong arguments and failures, on one rank.
#include <support/faults.hpp>

#include "support.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(MpiContracts, OneScalar);

mpi::Grid one_row() { return {MPI_COMM_WORLD, 1, rank_count()}; }
bool is_last() { return this_rank() == rank_count() - 1; }
std::string on_last(const std::string& routine) {
  return "gabbro::mpi::" + routine + ": on rank " + std::to_string(rank_count() - 1) + ", ";
}

TYPED_TEST(MpiContracts, AWrongArgumentOnOneRankThrowsOnAll) {
  GABBRO_CASE;
  const auto grid = one_row();
  const int n = 4 * rank_count();
  const DefiniteSystem<T> system(Uplo::Lower, n, 1);
  const Shared<Exec, T> a(grid, system.a, {4, 4}), c(grid, system.a, {4, 4});
  const auto refuses_change = [&](const auto& change, const std::string& message) {
    auto changed = a.matrix();
    Uplo uplo = Uplo::Lower;
    if (is_last()) change(changed, uplo);
    return refuses([&] { return mpi::potrf(exec, grid, uplo, changed); }, message);
  };
  const std::string last = on_last("potrf"), order = std::to_string(n);
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.distribution.row_block = 0; },
                             last + "A's blocks are 0 x 4 but must be at least 1 x 1"));
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x = x.submatrix(0, 0, 2, 2); },
                             last + "a submatrix of A starts at (0, 0) but ia and ja count from 1"));
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x = x.submatrix(1, 1, 3, 3).submatrix(2, 1, 3, 3); },
                             last + "A is 3 x 3 and has no submatrix of 3 x 3 at (2, 1)"));
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.distribution.rows = 3; },
                             last + "A is 3 x " + order + " but must be square"));
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.distribution.rows = -3; },
                             last + "A is -3 x " + order + " but no extent may be negative"));
  EXPECT_TRUE(
      refuses_change([](auto& x, Uplo&) { x.distribution.first_row = 1; },
                     last + "A starts at place (1, 0) but the grid is 1 x " + std::to_string(rank_count())));
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.local = {}; },
                             last + "A's local array is null but must hold " + order + " x 4"));
  EXPECT_TRUE(
      refuses_change([](auto& x, Uplo&) { x.local = Kokkos::subview(x.local, std::pair(0, 3), Kokkos::ALL); },
                     last + "A's local array is 3 x 4 but must be at least " + order + " x 4"));
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.descriptor_type = 502; },
                             last + "A's descriptor is null or not of type 1, a dense matrix's"));
  EXPECT_THROW(mpi::potrs(exec, grid, Uplo::Lower, a.matrix(), a.matrix()), Error);
  if (rank_count() > 1) {
    EXPECT_TRUE(refuses_change([](auto&, Uplo& uplo) { uplo = Uplo::Upper; },
                               "gabbro::mpi::potrf: uplo is not the same on all ranks"));
    EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.distribution.rows = x.distribution.cols = 3; },
                               "gabbro::mpi::potrf: the size of A is not the same on all ranks"));
    EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x = x.submatrix(2, 2, 3, 3); },
                               "gabbro::mpi::potrf: the submatrix of A is not the same on all ranks"));
    EXPECT_TRUE(refuses(
        [&] {
          mpi::gemm(exec, grid, Op::Trans, Op::Trans, is_last() ? 0 : 1, a.matrix(), a.matrix(), 1,
                    c.matrix());
        },
        "gabbro::mpi::gemm: alpha is not the same on all ranks"));
    EXPECT_THROW(is_last() ? mpi::potrs(exec, grid, Uplo::Lower, a.matrix(), c.matrix())
                           : void(mpi::potrf(exec, grid, Uplo::Lower, a.matrix())),
                 Error);
    EXPECT_TRUE(refuses([] { mpi::Grid(MPI_COMM_WORLD, is_last() ? 7 : 1, rank_count()); },
                        "gabbro::mpi::Grid: rows is not the same on all ranks"));
  }
  EXPECT_TRUE(refuses(
      [] { mpi::Grid(MPI_COMM_WORLD, 7, 1); },
      "gabbro::mpi::Grid: it is 7 x 1 but the communicator has " + std::to_string(rank_count()) + " ranks"));
  EXPECT_TRUE(refuses([] { mpi::Grid(MPI_COMM_NULL, 1, 1); },
                      "gabbro::mpi::Grid: the communicator is MPI_COMM_NULL"));
  EXPECT_TRUE(a.is_near(system.a));
  EXPECT_EQ(mpi::potrf(exec, grid, Uplo::Lower, a.matrix()), 0);
  EXPECT_TRUE(a.is_near(system.factor, n));
}

TYPED_TEST(MpiContracts, AFailureOnOneRankThrowsOnAll) {
  GABBRO_CASE;
  const auto grid = one_row();
  const DefiniteSystem<T> system(Uplo::Lower, 60, 1);
  const Shared<Exec, T> a(grid, system.a, {4, 4}), other(grid, system.a, {4, 4});
  const std::string message = on_last("potrf") + "it cannot go on: " + std::bad_alloc().what();
  release_workspace(exec);
  {
    const Allocations allocations("gabbro::distributed::device", 0, is_last() ? INT_MAX : -1);
    EXPECT_TRUE(refuses([&] { return mpi::potrf(exec, grid, Uplo::Lower, a.matrix()); }, message));
  }
  EXPECT_TRUE(a.is_near(system.a));

  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) {
        if (is_last() && std::string_view(label) == "gabbro::potrf::tiles") throw std::bad_alloc();
      });
  EXPECT_TRUE(refuses([&] { return mpi::potrf(exec, grid, Uplo::Lower, other.matrix()); }, message));
  Kokkos::Tools::Experimental::set_callbacks({});
  EXPECT_EQ(mpi::potrf(exec, grid, Uplo::Lower, a.matrix()), 0);
  EXPECT_TRUE(a.is_near(system.factor, 60));
}

TYPED_TEST(MpiContracts, WrongPivotsOnOneRankThrowOnAll) {
  GABBRO_CASE;
  const auto grid = one_row();
  const auto rhs = random<T>(9, 2);
  const Shared<Exec, T> a(grid, random<T>(9, 9), {2, 2}), b(grid, rhs, {2, 2});
  const Kokkos::View<int*, Kokkos::HostSpace> ipiv("ipiv", 9);
  EXPECT_TRUE(refuses(
      [&] {
        return mpi::getrf(exec, grid, a.matrix(), Kokkos::subview(ipiv, std::pair(0, is_last() ? 8 : 9)));
      },
      on_last("getrf") + "ipiv has 8 entries but needs 9"));
  EXPECT_EQ(mpi::getrf(exec, grid, a.matrix(), ipiv), 0);
  if (is_last()) ipiv(4) = 4;
  EXPECT_TRUE(refuses([&] { mpi::getrs(exec, grid, Op::NoTrans, a.matrix(), ipiv, b.matrix()); },
                      on_last("getrs") + "the pivot of row 5 is 4 but must be from 5 to 9"));
  EXPECT_TRUE(b.is_near(rhs));
}

// The last rank fails at its first allocation, or at a launch somewhere in the call.
TYPED_TEST(MpiContracts, AFailureAnywhereEndsTheCallOnAll) {
  GABBRO_CASE;
  static int launches = 0;
  const auto given = mirrored(tame<T>(40, 40), true);
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    const Kokkos::View<int*, Kokkos::HostSpace> ipiv("ipiv", 40);
    const Shared<Exec, T> b(grid, given, {4, 4});
    using Matrix = decltype(b.matrix());
    const std::vector<std::function<int(const Matrix&)>> calls{
        [&](const Matrix& a) { return mpi::gesv(exec, grid, a, ipiv, b.matrix()); },
        [&](const Matrix& a) { return mpi::gels(exec, grid, Op::NoTrans, a, b.matrix()); },
        [&](const Matrix& a) { return mpi::potri(exec, grid, Uplo::Lower, a); },
        [&](const Matrix& a) { return mpi::hegst(exec, grid, 2, Uplo::Lower, a, b.matrix()), 0; },
        [&](const Matrix& a) {
          return mpi::redistribute(exec, grid, b.matrix().submatrix(2, 2, 39, 39), a.submatrix(1, 1, 39, 39)),
                 0;
        }};
    for (const auto& call : calls) {
      const Shared<Exec, T> a(grid, given, {4, 4});
      release_workspace(exec);
      {
        const Allocations allocations("gabbro::distributed::device", 0, is_last() ? INT_MAX : -1);
        EXPECT_THROW(call(a.matrix()), OutOfMemory);
      }
      EXPECT_TRUE(a.is_near(given));
      for (const int failing : {2, 9, 30}) {
        if (&call == &calls.back() && failing > 2) break;  // It may have no more launches.
        const Shared<Exec, T> spoilt(grid, given, {4, 4});
        launches = is_last() ? failing : -1;
        Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
            [](const char* label, std::uint32_t, std::uint64_t*) {
              if (std::string_view(label).substr(0, 8) == "gabbro::" && --launches == 0)
                throw std::bad_alloc();
            });
        EXPECT_THROW(call(spoilt.matrix()), Error);
        Kokkos::Tools::Experimental::set_callbacks({});
      }
    }
  });
}

TYPED_TEST(MpiContracts, WorksOnAnyCommunicatorAndLeavesItsMessages) {
  GABBRO_CASE;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, this_rank() % 2, -this_rank(), &half);
  int size = 0, rank = 0, received = 0;
  MPI_Comm_size(half, &size), MPI_Comm_rank(half, &rank);
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &pending);

  const mpi::Grid grid(half, size, 1);
  const int n = 30 + 11 * (this_rank() % 2);
  const DefiniteSystem<T> system(Uplo::Upper, n, 1);
  const Shared<Exec, T> a(grid, system.a, {4, 4, 1});
  EXPECT_EQ(mpi::potrf(exec, grid, Uplo::Upper, a.matrix()), 0);
  EXPECT_TRUE(a.is_near(system.factor, n));
  EXPECT_EQ(a.distribution.local_rows(grid), a.local.shape().first.rows);
  EXPECT_EQ(a.distribution.global_row(grid, 5), 4 * ((rank + size - 1) % size + size) + 1);

  MPI_Send(&n, 1, MPI_INT, (rank + 1) % size, 0, half);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, n);
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace gabbro::test
