// Every routine under strain: without memory, after bad numbers, beside others, and for a long time.
#include <atomic>
#include <support/faults.hpp>
#include <thread>

#include "calls.hpp"
#include "draws.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Endurance, OneScalar);
GABBRO_SUITE(WideOffsets, OneScalar);

TYPED_TEST(Endurance, ALackOfMemoryLeavesTheInputsAndTheNextCall) {
  GABBRO_CASE;
  const Operands<Exec, T> given(splitting_order<Exec>), operands(given.n);
  const auto inputs = given.fetch();
  int failures = 0;
  for (const auto& call : every_call<Exec, T>()) {
    const auto expected = result_of(call, given, operands);
    for (int failing = 0, trials = 1; failing < trials; ++failing) {
      SCOPED_TRACE(testing::Message() << call.name << ", allocation " << failing);
      operands.reset(exec, given);
      release_workspace(exec);
      try {
        const Allocations allocations("gabbro::", failing, INT_MAX);
        call.queue(exec, operands);
      } catch (const OutOfMemory& error) {
        EXPECT_EQ(std::string(error.what()).rfind("gabbro: there is no room for ", 0), 0U) << error.what();
        ASSERT_TRUE(equal(operands.fetch(), inputs));
        call.queue(exec, operands);
        ++trials, ++failures;
      }
      ASSERT_TRUE(equal(operands.fetch(), expected));
    }
  }
  EXPECT_GT(failures, 30);
}

TYPED_TEST(Endurance, NanAndInfReturnAndLeaveNoTrace) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Operands<Exec, T> given(5 + draw.order(120)), operands(given.n);
    auto spoiled = given.given();
    for (int count = draw.from(1, 12); count > 0; --count) {
      const double value = draw.one_of(std::array<double, 3>{std::nan(""), HUGE_VAL, -HUGE_VAL});
      const int row = draw.from(0, spoiled.rows - 1);
      spoiled(row, draw.from(0, spoiled.cols - 1)) = scalar<T>(value);
    }
    for (const auto& call : every_call<Exec, T>()) {
      const auto expected = result_of(call, given, operands);
      operands.reset(exec, given), operands.store(spoiled);
      call.queue(exec, operands);
      ASSERT_TRUE(equal(result_of(call, given, operands), expected)) << call.name;
    }
  });
}

template <class Table, class Count>
struct CountDifferences {
  Table actual, expected;
  Count differences;
  KOKKOS_FUNCTION void operator()(int e) const {
    const int i = e % actual.extent_int(0), j = e / actual.extent_int(0);
    if (!(actual(i, j) == expected(i, j))) Kokkos::atomic_add(&differences(), 1);
  }
};

/// Each thread takes about a millisecond.
template <class Sink>
struct Occupy {
  Sink sink;
  KOKKOS_FUNCTION void operator()(int i) const {
    double two = i;
    for (int step = 0; step < 20000; ++step) two = two / 2 + 1;
    if (two != 2) sink() = 1;
  }
};

TYPED_TEST(Endurance, TeamsThatWaitGiveTheSameBitsOnABusyDevice) {
  GABBRO_CASE;
  using Count = Kokkos::View<int, typename Exec::memory_space>;
  using Light = Kokkos::RangePolicy<Exec, Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  constexpr bool is_gpu = !std::is_same_v<Exec, Host>;
  const int repeats = setting("GABBRO_TEST_REPEATS", is_gpu ? 100 : 4);
  const auto on = some_instances<Exec>(4);
  const Operands<Exec, T> given(is_gpu ? 1100 : 210), expected(given.n);
  const std::array<Operands<Exec, T>, 3> buffers{Operands<Exec, T>(given.n), Operands<Exec, T>(given.n),
                                                 Operands<Exec, T>(given.n)};
  const Count differences("differences");
  const auto compare = [&](const Exec& instance, const Operands<Exec, T>& operands) {
    Kokkos::parallel_for(
        Light(instance, 0, static_cast<int>(operands.table().size())),
        CountDifferences<decltype(given.table()), Count>{operands.table(), expected.table(), differences});
  };
  for (const auto& call : every_call<Exec, T>()) {
    if (call.waits == Waits::Never) continue;
    const int calls = call.waits == Waits::Once ? repeats : detail::ceil_div(repeats, given.n / 64);
    result_of(call, given, expected);
    compare(exec, expected);  // Kokkos sets up a kernel at its first launch, without a lock.
    std::atomic<std::size_t> finished = 0;
    std::vector<std::thread> threads;
    for (std::size_t t = 0; t < buffers.size(); ++t) {
      threads.emplace_back([&, t] {
        for (int repeat = 0; repeat < calls; ++repeat) {
          buffers[t].reset(on[t], given);
          call.queue(on[t], buffers[t]);
          compare(on[t], buffers[t]);
        }
        on[t].fence();
        ++finished;
      });
    }
    while (is_gpu && finished < buffers.size()) {
      Kokkos::parallel_for(Light(on[3], 0, exec.concurrency() / 4 * 3), Occupy<Count>{differences});
      on[3].fence();
    }
    for (auto& thread : threads) thread.join();
    ASSERT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), differences)(), 0) << call.name;
  }
}

TYPED_TEST(Endurance, WorkspaceDoesNotGrowWithTheCalls) {
  GABBRO_CASE;
  const Operands<Exec, T> given(5), operands(5);
  const auto calls = every_call<Exec, T>();
  for (const auto& call : calls) result_of(call, given, operands);
  const Allocations allocations("gabbro::");
  for (std::size_t turn = 0; turn < 100'000; ++turn) {
    operands.reset(exec, given);
    calls[turn % calls.size()].queue(exec, operands);
  }
  exec.fence();
  EXPECT_EQ(allocations.count(), 0);
}

TYPED_TEST(Endurance, WorkspaceDoesNotGrowWithShortLivedThreadsAndInstances) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const Stored<Exec, T> a(identity<T>(40));
  const auto call = [&] { EXPECT_EQ(potrf(instances<Exec>(1)[0], Uplo::Lower, a.view()), 0); };
  const Allocations allocations("gabbro::");
  for (int turn = 0; turn < 1000; ++turn) call();
  for (int turn = 0; turn < 1000; ++turn) std::thread(call).join();
  // A new stream or thread soon gets the handle of one that has gone, and with it the workspace.
  EXPECT_LT(allocations.count(), 40);
}

// Each instance is dropped with its work still queued, and a later one may find its workspace and its BLAS.
TYPED_TEST(Endurance, ShortLivedInstancesGiveTheSameBits) {
  GABBRO_CASE;
  const Operands<Exec, T> given(splitting_order<Exec>), first(given.n), second(given.n);
  for (const auto& call : every_call<Exec, T>()) {
    const auto expected = result_of(call, given, first);
    first.reset(exec, given), second.reset(exec, given);
    exec.fence();
    call.queue(instances<Exec>(1)[0], first);
    call.queue(instances<Exec>(1)[0], second);
    Kokkos::fence();
    ASSERT_TRUE(equal(first.fetch(), expected) && equal(second.fetch(), expected)) << call.name;
  }
}

TYPED_TEST(Endurance, ShortLivedInstancesOffload) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto a = positive_definite<T>(150);
  auto expected = a;
  ASSERT_EQ(lapack::potrf(Uplo::Lower, expected.raw()), 0);
  for (int turn = 0; turn < 12; ++turn) {
    const Stored<Host, T> factor(a);
    ASSERT_EQ(offload::potrf(instances<Exec>(1)[0], Uplo::Lower, factor.view()).info, 0);
    ASSERT_TRUE(agrees(factor.fetch(), expected, a.rows));
  }
}

// Only the elements of the operands are touched, so a host need not commit the rest.
TYPED_TEST(WideOffsets, Pass2To31InEveryRoutine) {
  GABBRO_CASE;
  const int n = splitting_order<Exec>;
  const Index ld = (Index{1} << 31) / (n - n / 10) / 4 * 4;
  GABBRO_NEEDS_MEMORY(Exec, 1.1 * static_cast<double>(ld) * n * sizeof(T));
  const Operands<Exec, T> given(n), packed(n), spread(n, ld);
  for (const auto& call : every_call<Exec, T>()) {
    // A random matrix's condition magnifies the roundings, should the layout change the order of a sum.
    EXPECT_TRUE(agrees(result_of(call, given, spread), result_of(call, given, packed), n * n)) << call.name;
  }
  release_workspace(exec);
}

#if GABBRO_HAS_GPU
/// All of the device's free memory, in as many pieces as that takes.
std::vector<Kokkos::View<char*>> all_that_is_free() {
  std::vector<Kokkos::View<char*>> pieces;
  for (auto bytes = static_cast<std::size_t>(memory::available_bytes<Device>()); bytes >= 1024;) {
    try {
      pieces.emplace_back(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("others")), bytes);
    } catch (const std::exception&) {
      bytes /= 2;
    }
  }
  return pieces;
}

TEST(Large, AFullDeviceLeavesTheInputsAndTheNextCall) {
  const Device exec;
  const Operands<Device, AnyScalar> given(splitting_order<Device>), operands(given.n);
  const auto inputs = given.fetch();
  int failures = 0;
  for (const auto& call : every_call<Device, AnyScalar>()) {
    SCOPED_TRACE(call.name);
    const auto expected = result_of(call, given, operands);
    operands.reset(exec, given);
    release_workspace(exec);
    try {
      const auto taken = all_that_is_free();
      call.queue(exec, operands);
      exec.fence();
    } catch (const OutOfMemory&) {
      ASSERT_TRUE(equal(operands.fetch(), inputs));
      call.queue(exec, operands);
      ++failures;
    }
    // A product that the vendor had no memory for is rounded differently.
    EXPECT_TRUE(agrees(operands.fetch(), expected, given.n * given.n));
  }
  EXPECT_GT(failures, 20);
}
#endif

}  // namespace
}  // namespace gabbro::test
