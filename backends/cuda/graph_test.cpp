// A warm call can be captured in a CUDA graph. No part of the library.
#include <support/suites.hpp>

namespace gabbro::test {
namespace {

using T = AnyScalar;

/// Captures posv once, and replays it on a new system each time.
void expect_replays(int n) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const Kokkos::Cuda exec(stream);
    const auto system = [&](int seed) {
      return tame<T>(n, n, seed).map([](int i, int j, T x) { return i == j ? T(3) : x; });
    };
    const Stored<Device, T> a(system(0));
    const Stored<Device, T> b(random<T>(n, 1));
    const Infos<Device> info;
    const auto solve = [&] { posv(exec, Uplo::Lower, a.view(), b.view(), info.one()); };
    const auto load = [&](const Dense<T>& matrix, const Dense<T>& rhs) {
      ASSERT_EQ(cudaMemcpy(a.view().data(), matrix.entries.data(), matrix.entries.size() * sizeof(T),
                           cudaMemcpyDefault),
                cudaSuccess);
      ASSERT_EQ(
          cudaMemcpy(b.view().data(), rhs.entries.data(), rhs.entries.size() * sizeof(T), cudaMemcpyDefault),
          cudaSuccess);
      Kokkos::fence();
    };
    solve();
    exec.fence();

    // In this mode any allocation, wait or use of the default stream fails the capture.
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    solve();
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&replay, graph, 0), cudaSuccess);

    for (int round = 1; round <= 3; ++round) {
      auto matrix = system(round);
      const auto rhs = random<T>(n, 1, round);
      if (round == 2) matrix(n - 2, n - 2) = T(-1);
      load(matrix, rhs);
      ASSERT_EQ(cudaGraphLaunch(replay, stream), cudaSuccess);
      const auto x = b.fetch();
      EXPECT_EQ(info.fetch()[0], round == 2 ? n - 1 : 0);
      EXPECT_EQ(x.entries == rhs.entries, round == 2);
      load(matrix, rhs);
      solve();
      EXPECT_TRUE(equal(x, b.fetch()));
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    release_workspace(exec);
  }
  cudaStreamDestroy(stream);
}

TEST(CudaGraph, ReplaysPosv) { expect_replays(300); }

TEST(CudaGraph, ReplaysAPosvThatIsLargeEnoughToSplit) { expect_replays(8500); }

}  // namespace
}  // namespace gabbro::test
