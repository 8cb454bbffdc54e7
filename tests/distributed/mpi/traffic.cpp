// What a call sends, and the buffers that it takes for that.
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

GABBRO_SUITE(MpiTraffic, OneScalar);

// docs/scaling.md derives these.
TYPED_TEST(MpiTraffic, ReceivesAndAllocatesWhatTheManualSays) {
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

// docs/scaling.md derives these too.
TYPED_TEST(MpiTraffic, LuAndQrReceiveWhatTheManualSays) {
  GABBRO_CASE;
  const Index n = 768, nb = 16, steps = n / nb;
  const auto given = random<T>(n, n);
  const Kokkos::View<int*, Kokkos::HostSpace> ipiv("ipiv", n);
  const Kokkos::View<T*, Kokkos::HostSpace> tau("tau", n);
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    const Index p = grid.rows(), q = grid.cols();
    const auto received_in = [&](const auto& call) {
      const Shared<Exec, T> a(grid, given, {nb, nb});
      const Index bytes = grid.received_bytes(), messages = grid.received_messages();
      call(a.matrix());
      return std::array{(grid.received_bytes() - bytes) / Index{sizeof(T)},
                        grid.received_messages() - messages};
    };
    const auto expect_in_all = [&](std::array<Index, 2> received, double elements, Index messages) {
      MPI_Allreduce(MPI_IN_PLACE, received.data(), 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
      EXPECT_NEAR(static_cast<double>(received[0]), elements, 0.06 * elements);
      EXPECT_NEAR(static_cast<double>(received[1]), static_cast<double>(messages),
                  0.15 * static_cast<double>(messages));
    };
    const auto square = static_cast<double>(n * n),
               others = static_cast<double>(p - 1) / static_cast<double>(p);
    const Index parts = std::is_same_v<Exec, Host> ? 1 : 2;

    const auto of_lu = received_in([&](const auto& a) { EXPECT_EQ(mpi::getrf(exec, grid, a, ipiv), 0); });
    const double two_dimensional = (static_cast<double>(p + q - 2) / 2 + 2 * others) * square;
    EXPECT_LE(static_cast<double>(of_lu[0] * p * q), 1.2 * two_dimensional);
    expect_in_all(of_lu, two_dimensional,
                  steps * (2 * p * (q - 1) + (p - 1) * (3 + p + q * (2 + parts * (p + 1)))));

    const auto of_qr = received_in([&](const auto& a) { mpi::geqrf(exec, grid, a, tau); });
    const auto of_t = static_cast<double>((p * q - 1) * n * nb);
    expect_in_all(of_qr,
                  (static_cast<double>(q - 1) / 2 + static_cast<double>(p - 1) + others) * square + of_t,
                  steps * (2 * p * (q - 1) + (p - 1) * (3 + 2 * p * (1 + parts * q))));
  });
}

TYPED_TEST(MpiTraffic, SendsNothingThatAnEarlierCallLeft) {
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
  const mpi::Grid grid(MPI_COMM_WORLD, 1, rank_count());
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
