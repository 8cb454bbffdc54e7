// A warm call can be captured in a GPU's graph.
#include <runtime.hpp>

#include "stress/calls.hpp"
#include "support/factors.hpp"
#include "support/faults.hpp"

namespace gabbro::test {
namespace {

/// Captures posv once, and replays it on a new system each time.
void expect_replays(int n) {
  const Device exec = two_instances<Device>()[0];
  const auto stream = runtime::stream_of(exec);
  const auto system = [&](int seed) {
    return tame<AnyScalar>(n, n, seed).map([](int i, int j, AnyScalar x) {
      return i == j ? AnyScalar(3) : x;
    });
  };
  const Stored<Device, AnyScalar> a(system(0));
  const Stored<Device, AnyScalar> b(random<AnyScalar>(n, 1));
  const Infos<Device> info;
  const auto solve = [&] { posv(exec, Uplo::Lower, a.view(), b.view(), info.one()); };
  const auto load = [](const Stored<Device, AnyScalar>& to, const Dense<AnyScalar>& from) {
    const auto size = from.entries.size();
    Kokkos::deep_copy(Kokkos::View<AnyScalar*, Device::memory_space>(to.view().data(), size),
                      Kokkos::View<const AnyScalar*, Kokkos::HostSpace>(from.entries.data(), size));
  };
  solve();
  exec.fence();

  const auto graph = runtime::capture(stream, solve);
  ASSERT_NE(graph, nullptr);
  for (int round = 1; round <= 3; ++round) {
    auto matrix = system(round);
    const auto rhs = random<AnyScalar>(n, 1, round);
    if (round == 2) matrix(n - 2, n - 2) = AnyScalar(-1);
    load(a, matrix), load(b, rhs);
    ASSERT_TRUE(runtime::replay(graph, stream));
    const auto x = b.fetch();
    EXPECT_EQ(info.fetch()[0], round == 2 ? n - 1 : 0);
    EXPECT_EQ(x.entries == rhs.entries, round == 2);
    load(a, matrix), load(b, rhs);
    solve();
    EXPECT_TRUE(equal(x, b.fetch()));
  }
  release_workspace(exec);
}

TEST(Graphs, ReplayPosv) { expect_replays(300); }

void expect_every_call_replays(int n, int rounds) {
  const Device exec = two_instances<Device>()[0];
  const auto stream = runtime::stream_of(exec);
  const Operands<Device, AnyScalar> given(n), operands(given.n);
  Kokkos::fence();
  for (const auto& call : every_call<Device, AnyScalar>()) {
    SCOPED_TRACE(call.name);
    operands.reset(exec, given);
    call.queue(exec, operands);
    const auto expected = operands.fetch();
    const auto graph = runtime::capture(stream, [&] { call.queue(exec, operands); });
    ASSERT_NE(graph, nullptr);
    for (int round = 1; round <= rounds; ++round) {
      operands.reset(exec, given);
      ASSERT_TRUE(runtime::replay(graph, stream));
      EXPECT_TRUE(equal(operands.fetch(), expected));
    }
  }
  release_workspace(exec);
}

TEST(Graphs, ReplayEveryCall) { expect_every_call_replays(300, 2); }
TEST(SmallGraphs, ReplayEveryCall) { expect_every_call_replays(20, 1); }

// These fork to a second stream. Its work must be in the graph, and give the same bits whenever it runs.
TEST(Graphs, ReplayTheFactorizationsThatLookAhead) {
  const int n = 3300;
  const Device exec = two_instances<Device>()[0];
  const Stored<Device, AnyScalar> given(random<AnyScalar>(n, n)), a(Dense<AnyScalar>(n, n)),
      tau(Dense<AnyScalar>(n, 1));
  const Ipiv<Device> ipiv(n);
  const Infos<Device> info;
  for (const bool is_lu : {true, false}) {
    const auto factor = [&] {
      lacpy(exec, Uplo::General, given.view(), a.view());
      is_lu ? getrf(exec, a.view(), ipiv.view(), info.one()) : geqrf(exec, a.view(), tau.vector());
    };
    factor();
    const auto expected = a.fetch();
    const auto graph = runtime::capture(runtime::stream_of(exec), factor);
    ASSERT_NE(graph, nullptr);
    laset(exec, Uplo::General, 0, 0, a.view());
    ASSERT_TRUE(runtime::replay(graph, runtime::stream_of(exec)));
    EXPECT_TRUE(equal(a.fetch(), expected));
  }
  release_workspace(exec);
}

// Their teams wait for each other, through exchange buffers that each replay must find empty.
TEST(Graphs, ReplayTheSolversWithPanels) {
  const int n = 600;
  const Device exec = two_instances<Device>()[0];
  const auto stream = runtime::stream_of(exec);
  const Stored<Device, AnyScalar> a(Dense<AnyScalar>(n, n)), factors(Dense<AnyScalar>(n, n)),
      x(Dense<AnyScalar>(n, 3));
  const Ipiv<Device> ipiv(n);
  const Infos<Device> info;
  const auto solve = [&] {
    laset(exec, Uplo::General, 1, 1, x.view());
    lacpy(exec, Uplo::General, a.view(), factors.view());
    gesv(exec, factors.view(), ipiv.view(), x.vector(), info.one());
    lacpy(exec, Uplo::General, a.view(), factors.view());
    sysv(exec, Uplo::Lower, factors.view(), ipiv.view(), Kokkos::subview(x.view(), Kokkos::ALL, 1),
         info.one());
    lacpy(exec, Uplo::General, a.view(), factors.view());
    gels(exec, Op::NoTrans, factors.view(), Kokkos::subview(x.view(), Kokkos::ALL, 2), info.one());
  };
  solve();
  exec.fence();

  const auto graph = runtime::capture(stream, solve);
  ASSERT_NE(graph, nullptr);
  for (int round = 1; round <= 3; ++round) {
    const auto matrix = mirrored(random<AnyScalar>(n, n, round), false);
    copy(exec, Stored<Host, AnyScalar>(matrix).view(), a.view());
    ASSERT_TRUE(runtime::replay(graph, stream));
    EXPECT_TRUE(solves(matrix, x.fetch(), Dense<AnyScalar>(n, 3, AnyScalar(1))));
  }
  release_workspace(exec);
}

TEST(Graphs, KeepTheWorkspaceOfAnInstanceThatHasGone) {
  const auto owners = instances<Device>(20);
  const auto stream = runtime::stream_of(owners[0]);
  const Stored<Device, AnyScalar> a(identity<AnyScalar>(300));
  const Infos<Device> info;
  runtime::Graph graph;
  {
    const Device exec(stream);
    release_workspace(exec);
    potrf(exec, Uplo::Lower, a.view(), info.one());
    exec.fence();
    graph = runtime::capture(stream, [&] { potrf(exec, Uplo::Lower, a.view(), info.one()); });
  }
  ASSERT_NE(graph, nullptr);
  for (std::size_t e = 1; e < owners.size(); ++e) {
    const Device exec(runtime::stream_of(owners[e]));
    EXPECT_EQ(potrf(exec, Uplo::Lower, a.view()), 0);
    release_workspace(exec);
  }
  ASSERT_TRUE(runtime::replay(graph, stream));
  EXPECT_TRUE(equal(a.fetch(), identity<AnyScalar>(300)));
  const Allocations allocations("gabbro::");
  release_workspace(owners[0]);
  EXPECT_LT(allocations.held_bytes(), 0);  // It was still there to be freed.
}

TEST(Large, GraphsReplayAPosvThatSplits) {
  const int n = 9000;
  GABBRO_NEEDS_MEMORY(Device, 1.2 * n * n * sizeof(AnyScalar));
  GABBRO_NEEDS_MEMORY(Host, 3.0 * n * n * sizeof(AnyScalar));
  expect_replays(n);
}

}  // namespace
}  // namespace gabbro::test
