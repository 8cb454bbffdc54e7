// How much workspace a call takes and keeps, and the region that a tool sees of it.
#include <stress/calls.hpp>
#include <support/factors.hpp>
#include <support/faults.hpp>
#include <thread>

namespace gabbro::test {
namespace {

GABBRO_SUITE(Workspace, OneScalar);

/// A cold call must take its bound in one allocation, and use half of that, apart from a few vectors.
template <class Exec, class Queue>
void expect_tight_bound(const Exec& exec, const Queue& queue) {
  release_workspace(exec);
  const Allocations allocations("gabbro::workspace");
  queue();
  exec.fence();
  EXPECT_LE(allocations.count(), 1);
  EXPECT_LE(allocations.bytes(), 2 * detail::workspace_used(exec) + (1 << 16));
}

TYPED_TEST(Workspace, EveryBoundHoldsAndIsWithinTwiceTheUse) {
  GABBRO_CASE;
  std::vector<int> sizes{5, 33, 97, 130, 193, 385, 600};
  if (!std::is_same_v<Exec, Host>) sizes.insert(sizes.end(), {513, 1025, 2100, 2700});
  for (const int n : sizes) {
    const Operands<Exec, T> given(n), operands(n);
    for (const auto& call : every_call<Exec, T>()) {
      SCOPED_TRACE(testing::Message() << call.name << ", n " << n);
      operands.reset(exec, given);
      expect_tight_bound(exec, [&] { call.queue(exec, operands); });
    }
  }
}

TYPED_TEST(Workspace, BoundsHoldForTallAndWideMatrices) {
  GABBRO_CASE;
  using View = Kokkos::View<T**, Kokkos::LayoutLeft, typename Exec::memory_space>;
  const Infos<Exec> info;
  for (const auto& [m, n] : {std::pair(1, 70), {70, 1}, {40000, 70}, {70, 40000}, {1500, 600}, {600, 1500}}) {
    SCOPED_TRACE(testing::Message() << m << " x " << n);
    const View a("A", m, n), b("B", std::max(m, n), 3);
    const Kokkos::View<T*, typename Exec::memory_space> tau("tau", std::min(m, n));
    const Kokkos::View<int*, typename Exec::memory_space> ipiv("ipiv", std::min(m, n));
    const Kokkos::View<Real<T>, typename Exec::memory_space> norm("norm");
    expect_tight_bound(exec, [&] { getrf(exec, a, ipiv, info.one()); });
    expect_tight_bound(exec, [&] { geqrf(exec, a, tau); });
    expect_tight_bound(exec, [&] { gels(exec, Op::NoTrans, a, b, info.one()); });
    for (const Norm kind : {Norm::Max, Norm::One, Norm::Inf})
      expect_tight_bound(exec, [&] { lange(exec, kind, a, norm); });
  }
}

TYPED_TEST(Workspace, BoundsHoldWhereAGpuLooksAhead) {
  GABBRO_CASE;
  if (std::is_same_v<Exec, Host>) GTEST_SKIP() << "the host does not look ahead";
  const Infos<Exec> info;
  for (const auto& [m, n] : {std::pair(3300, 3300), {5000, 4300}, {3300, 7200}, {7200, 7200}, {9000, 600}}) {
    SCOPED_TRACE(testing::Message() << m << " x " << n);
    const Kokkos::View<T**, Kokkos::LayoutLeft, typename Exec::memory_space> by_columns("A", m, n);
    const Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space> by_rows(by_columns.data(), m,
                                                                                      n);
    const Kokkos::View<T*, typename Exec::memory_space> tau("tau", std::min(m, n));
    const Kokkos::View<int*, typename Exec::memory_space> ipiv("ipiv", std::min(m, n));
    expect_tight_bound(exec, [&] { getrf(exec, by_columns, ipiv, info.one()); });
    expect_tight_bound(exec, [&] { getrf(exec, by_rows, ipiv, info.one()); });
    expect_tight_bound(exec, [&] { geqrf(exec, by_columns, tau); });
  }
}

TYPED_TEST(Workspace, BoundsHoldForInterleavedBatches) {
  GABBRO_CASE;
  using View = Kokkos::View<T***, Kokkos::LayoutLeft, typename Exec::memory_space>;
  const int count = 24;
  const Infos<Exec> infos(count);
  for (const int n : {3, 16, 33, 50, 100, 161, 260}) {
    for (const int nrhs : {1, n}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", nrhs " << nrhs);
      const View a("As", count, n, n), b("Bs", count, n, nrhs), c("Cs", count, n, nrhs);
      const Pivots<Exec> pivots(count, n);
      expect_tight_bound(exec, [&] { batched::gemm(exec, Op::NoTrans, Op::NoTrans, 1, a, b, 1, c); });
      expect_tight_bound(exec, [&] { batched::posv(exec, Uplo::Lower, a, b, infos.all()); });
      expect_tight_bound(exec, [&] { batched::gesv_nopiv(exec, a, b, infos.all()); });
      expect_tight_bound(exec, [&] { batched::gesv(exec, a, pivots.all(), b, infos.all()); });
      expect_tight_bound(exec, [&] { batched::getrs(exec, Op::Trans, a, pivots.all(), b); });
      expect_tight_bound(exec, [&] { batched::gels(exec, Op::NoTrans, a, b, infos.all()); });
    }
  }
}

TYPED_TEST(Workspace, StaysWithinAQuarterOfTheLargestNeed) {
  GABBRO_CASE;
  const Kokkos::View<T**, typename Exec::memory_space> a("A", 900, 900);
  const auto flip = [&](int n) {
    const auto block = Kokkos::subview(a, std::pair(0, n), std::pair(0, n));
    transpose(exec, block, block);
  };
  release_workspace(exec);
  const Allocations allocations("gabbro::workspace");
  for (int n = 400; n <= 900; n += 4) {
    flip(n), flip(n / 2);
    ASSERT_LE(allocations.held_bytes(), 1.25 * n * n * sizeof(T)) << n;
    ASSERT_LE(allocations.peak_bytes(), 1.25 * n * n * sizeof(T)) << n;
  }
  EXPECT_LE(allocations.count(), 12);
}

TYPED_TEST(Workspace, AnIdleStreamGivesWayWhenMemoryIsShort) {
  GABBRO_CASE;
  if (std::is_same_v<Exec, Host> && KOKKOS_VERSION < 40000)
    GTEST_SKIP() << "All threads share one workspace.";
  const Stored<Exec, T> a(identity<T>(100));
  const Exec other = some_instances<Exec>(1)[0];
  release_workspace(exec);
  std::thread([&] { transpose(other, a.view(), a.view()), other.fence(); }).join();
  const Allocations allocations("gabbro::workspace", 0, 0);
  transpose(exec, a.view(), a.view());
  EXPECT_EQ(allocations.count(), 2);
  EXPECT_LE(allocations.held_bytes(), 0);
}

TYPED_TEST(Workspace, EachCallIsOneProfilingRegion) {
  GABBRO_CASE;
  static std::string events;
  const Operands<Exec, T> given(20), operands(20);
  for (const auto& call : every_call<Exec, T>()) {
    operands.reset(exec, given), events.clear();
    Kokkos::Tools::Experimental::set_push_region_callback([](const char* name) { events += name; });
    Kokkos::Tools::Experimental::set_pop_region_callback([] { events += ";"; });
    call.queue(exec, operands);
    Kokkos::Tools::Experimental::set_callbacks({});
    const std::string name = call.name;
    for (std::size_t stage = 0; (stage = events.rfind("gabbro::stage::")) != std::string::npos;)
      events.erase(stage, events.find(';', stage) + 1 - stage);  // An eigensolver's or an SVD's lie inside.
    EXPECT_EQ(events, "gabbro::" + name.substr(0, name.find(' ')) + ";");
  }
}

// Enough right-hand sides for the solves to use the vendor's GEMM, which cannot look at info.
TYPED_TEST(Workspace, AFailedFactorizationLeavesManyRightHandSides) {
  GABBRO_CASE;
  const int n = std::is_same_v<Exec, Host> ? 400 : 2700, nrhs = std::is_same_v<Exec, Host> ? 20 : 600;
  const auto b = random<T>(n, nrhs);
  const Ipiv<Exec> ipiv(n);
  for (const bool is_singular : {true, false}) {
    auto matrix = identity<T>(n).map([](int i, int j, T x) { return i + j == 1 ? T(1) : x * Real<T>(2); });
    matrix(n - 1, 0) = matrix(0, n - 1) = T(1);
    if (is_singular) matrix(n - 2, n - 2) = T(0);
    const auto check = [&](const auto& solve) {
      const Stored<Exec, T> a(matrix), x(b);
      EXPECT_EQ(solve(a.view(), x.view()), is_singular ? n - 1 : 0);
      const auto last = [&](const Dense<T>& all) {
        return Dense<T>(n, 1).map([&](int i, int /*j*/, T /*zero*/) { return all(i, nrhs - 1); });
      };
      EXPECT_TRUE(is_singular ? equal(x.fetch(), b) : solves(matrix, last(x.fetch()), last(b)));
    };
    check([&](const auto& a, const auto& x) { return posv(exec, Uplo::Lower, a, x); });
    check([&](const auto& a, const auto& x) { return gesv(exec, a, ipiv.view(), x); });
    check([&](const auto& a, const auto& x) { return sysv(exec, Uplo::Lower, a, ipiv.view(), x); });
  }
}

}  // namespace
}  // namespace gabbro::test
