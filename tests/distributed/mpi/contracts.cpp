// Wrong arguments, failed allocations, and what a call sends and takes.
#include <support/faults.hpp>

#include "support.hpp"

namespace {
std::function<void(std::string_view)> on_sending;
}

// MPI's profiling interface lets a program stand between the library and MPI.
// NOLINTNEXTLINE(readability-identifier-naming): MPI's name
int MPI_Ibcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
               MPI_Request* request) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  if (on_sending && rank == root)
    on_sending({static_cast<const char*>(buffer), static_cast<std::size_t>(count)});
  return PMPI_Ibcast(buffer, count, datatype, root, comm, request);
}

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
  EXPECT_TRUE(refuses_change([](auto& x, Uplo&) { x.distribution.row_block = 2; },
                             last + "A's blocks are 2 x 4 but must be square"));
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

// docs/scaling.md derives these.
TYPED_TEST(MpiContracts, ReceivesAndAllocatesWhatTheManualSays) {
  GABBRO_CASE;
  const Index n = 480, nb = 16, size = sizeof(T);
  const auto given = tame<T>(n, n);
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    const Index p = grid.rows(), q = grid.cols();
    const Shared<Exec, T> a(grid, given, {nb, nb}), b(grid, given, {nb, nb}), c(grid, given, {nb, nb});
    const auto received_in = [&](const auto& call) {
      release_workspace(exec);
      const Allocations buffers("gabbro::distributed::device");
      Index bytes = -grid.received_bytes();
      call();
      EXPECT_LE(buffers.bytes(), 2 * (2 * (n / p + n / q) + 8 * nb) * nb * size);
      bytes += grid.received_bytes();
      MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
      return bytes / size;
    };
    const Index under = n * (n - nb) / 2;
    EXPECT_EQ(received_in([&] { EXPECT_EQ(mpi::potrf(exec, grid, Uplo::Lower, a.matrix()), 0); }),
              (p + q - 2) * under + (p - 1) * (n - nb) * nb);
    EXPECT_EQ(received_in([&] {
                mpi::trsm(exec, grid, Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1, a.matrix(),
                          b.matrix());
              }),
              (q - 1) * (under + n * nb) + (p - 1) * (n - nb) * n);
    const Shared<Exec, T> x(grid, random<T>(n, 4), {nb, nb});
    EXPECT_LE(received_in([&] { mpi::potrs(exec, grid, Uplo::Lower, a.matrix(), x.matrix()); }),
              2 * (p + q) * (p + q) * n * 4);
    EXPECT_EQ(received_in([&] {
                mpi::gemm(exec, grid, Op::NoTrans, Op::NoTrans, 1, a.matrix(), b.matrix(), 0, c.matrix());
              }),
              (p + q - 2) * n * n);
  });
}

TYPED_TEST(MpiContracts, SendsNothingThatAnEarlierCallLeft) {
  GABBRO_CASE;
  const T mark = scalar<T>(12345.678);
  const std::string_view mark_bytes(reinterpret_cast<const char*>(&mark), sizeof(T));
  for_each_grid([&](const mpi::Grid& shape, mpi::Order order) {
    const mpi::Grid grid(MPI_COMM_WORLD, shape.rows(), shape.cols(), order, mpi::Transport::Staged);
    const Shared<Exec, T> marks(grid, Dense<T>(192, 192, mark), {32, 32}),
        product(grid, Dense<T>(192, 192), {32, 32});
    for (const Uplo uplo : triangles) {
      mpi::gemm(exec, grid, Op::Trans, Op::Trans, 1, marks.matrix(), marks.matrix(), 0, product.matrix());
      const DefiniteSystem<T> system(uplo, 61, 3);
      const Shared<Exec, T> a(grid, system.a, {5, 5}), b(grid, system.b, {5, 5});
      int messages = 0, marked = 0;
      on_sending = [&](std::string_view bytes) {
        ++messages, marked += bytes.find(mark_bytes) == std::string_view::npos ? 0 : 1;
      };
      EXPECT_EQ(mpi::posv(exec, grid, uplo, a.matrix(), b.matrix()), 0);
      on_sending = nullptr;
      EXPECT_EQ(messages > 0, rank_count() > 1);
      EXPECT_EQ(marked, 0);
    }
  });
}

// On the host, with two ranks. Rank 0 holds A, and must send all of it to rank 1 as one panel.
TEST(MpiLarge, SendsAPanelOfMoreThanTwoGibibytes) {
  using T = AnyScalar;
  const Index k = 1024, m = (Index{1} << 31) / k / sizeof(T) + 1000;
  const auto grid = one_row();
  int is_short = memory::available_bytes<Host>() < 7.5 * (1 << 30) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &is_short, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (is_short != 0) GTEST_SKIP() << "needs 7.5 GiB of host memory";
  const auto matrix = [&](const mpi::Distribution& d) {
    return mpi::Matrix{Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace>("local", d.local_rows(grid),
                                                                                d.local_cols(grid)),
                       d};
  };
  const auto a = matrix({m, k, m, k}), b = matrix({k, rank_count(), k, 1}),
             c = matrix({m, rank_count(), m, 1});
  for (Index j = 0; j < static_cast<Index>(a.local.extent(1)); ++j) {
    for (Index i = 0; i < m; ++i) a.local(i, j) = scalar<T>(static_cast<double>(i % 7 + j % 2));
  }
  Kokkos::deep_copy(b.local, T(1));
  mpi::gemm(Host(), grid, Op::NoTrans, Op::NoTrans, 1, a, b, 0, c);
  Index wrong = 0;
  for (Index i = 0; i < m; ++i)
    wrong += c.local(i, 0) == scalar<T>(static_cast<double>(i % 7 * k) + 512) ? 0 : 1;
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(grid.received_bytes() > Index{1} << 31, this_rank() > 0);
}

}  // namespace
}  // namespace gabbro::test
