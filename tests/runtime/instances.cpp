// A call uses its instance and nothing else, and gives the same bits each time.
#include <thread>

#include "stress/calls.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Instances, OneScalar);

/// What Kokkos Tools saw while this existed.
class Watch {
 public:
  struct Seen {
    std::vector<std::string> kernels, allocations, frees, copies, fences;
    std::vector<std::uint32_t> devices;
  };
  static inline Seen seen;

  Watch() {
    namespace tools = Kokkos::Tools::Experimental;
    using Space = Kokkos::Profiling::SpaceHandle;
    seen = {};
    tools::set_begin_parallel_for_callback([](const char* name, std::uint32_t device, std::uint64_t* /*id*/) {
      seen.kernels.emplace_back(name);
      seen.devices.push_back(device);
    });
    tools::set_allocate_data_callback([](Space, const char* name, const void*, std::uint64_t bytes) {
      // Kokkos reports an allocation of no bytes for each CUDA team launch that has no level-1 scratch.
      if (bytes > 0) seen.allocations.emplace_back(name);
    });
    tools::set_deallocate_data_callback(
        [](Space, const char* name, const void*, std::uint64_t) { seen.frees.emplace_back(name); });
    tools::set_begin_deep_copy_callback([](Space, const char* name, const void*, Space, const char*,
                                           const void*, std::uint64_t) { seen.copies.emplace_back(name); });
    tools::set_begin_fence_callback([](const char* name, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
      // Kokkos itself fences around each event while a tool is listening.
      if (std::string(name).find("Tool Fence") == std::string::npos) seen.fences.emplace_back(name);
    });
  }
  ~Watch() { Kokkos::Tools::Experimental::set_callbacks({}); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
};

/// A chain of calls that feed each other, on matrices of several tiles. It need not name every routine, since
/// every_call does.
template <class Exec, class T>
class Workload {
 public:
  void run(const Exec& exec) const {
    herk(exec, Uplo::Lower, Op::NoTrans, 1, b_.view(), 1, a_.view());
    posv(exec, Uplo::Lower, a_.view(), b_.view(), infos_.one());
    potrs(exec, Uplo::Lower, a_.view(), b_.view());
    trsm(exec, Side::Right, Uplo::Lower, Op::Trans, Diag::NonUnit, 2, a_.view(), c_.view());
    gemm(exec, Op::Trans, Op::NoTrans, 1, b_.view(), a_.view(), 1, c_.view());
    run_direct_solvers(exec);
    run_reflections(exec);
    for (const auto* batch : {&small_, &large_}) {
      const auto x = batched::variable(batch->views(), orders_, orders_);
      batched::potrf(exec, Uplo::Lower, x, infos_.all());
      batched::getrf_nopiv(exec, batch->views(), infos_.all());
      batched::getrf(exec, batch->views(), pivots_.all(), infos_.all());
      batched::getri(exec, batch->views(), pivots_.all(), infos_.all());
      batched::geqrf(exec, batch->views(), taus_.view());
    }
  }

  std::vector<T> results() const {
    std::vector<T> all;
    for (const auto* stored : {&a_, &b_, &c_, &d_, &e_, &f_, &taus_, &small_, &large_}) {
      for (const auto& matrix : stored->fetch_all())
        all.insert(all.end(), matrix.entries.begin(), matrix.entries.end());
    }
    return all;
  }

 private:
  static constexpr int n = 600, nrhs = 40;

  void run_direct_solvers(const Exec& exec) const {
    const auto ipiv = Kokkos::subview(pivots_.all(), 0, Kokkos::ALL);
    const auto info = infos_.one();
    hesv(exec, Uplo::Upper, d_.view(), ipiv, e_.view(), info);
    inertia(exec, Uplo::Upper, d_.view(), ipiv, counts_);
    lange(exec, Norm::One, d_.view(), norm_);
    gesv(exec, d_.view(), ipiv, e_.vector(), info);
    gecon(exec, Norm::One, d_.view(), norm_, norm_);
    getri(exec, d_.view(), ipiv, info);
    transpose(exec, d_.view(), d_.view());
    getrf_nopiv(exec, e_.view(), info);
    hegst(exec, 2, Uplo::Lower, d_.view(), Kokkos::subview(a_.view(), std::pair(0, 300), std::pair(0, 300)));
    potri(exec, Uplo::Lower, a_.view(), info);
    gemv(exec, Op::Trans, 1, a_.view(), b_.vector(), 0, Kokkos::subview(b_.view(), Kokkos::ALL, 1));
  }

  void run_reflections(const Exec& exec) const {
    const auto tau = [&](int k) { return Kokkos::subview(taus_.view(), k, Kokkos::ALL); };
    gels(exec, Op::NoTrans, f_.view(), e_.view(), infos_.one());
    gehrd(exec, 1, 300, f_.view(), tau(0));
    orghr(exec, 1, 300, f_.view(), tau(0));
    gebrd(exec, f_.view(), reals_, spare_reals_, tau(1), tau(2));
    ormbr(exec, Vect::P, Side::Left, Op::NoTrans, f_.view(), tau(2), e_.view());
  }

  Stored<Exec, T> a_{tame<T>(n, n).map([](int i, int j, T x) { return i == j ? x + T(1) : x; })};
  Stored<Exec, T> b_{random<T>(n, nrhs)};
  Stored<Exec, T> c_{random<T>(nrhs, n)};
  Stored<Exec, T> d_{random<T>(300, 300)}, e_{random<T>(300, 3)};
  Stored<Exec, T> f_{random<T>(300, 300, 2)}, taus_{Dense<T>(3, 300)};
  Kokkos::View<Real<T>*, typename Exec::memory_space> reals_{"d", 300}, spare_reals_{"e", 300};
  Kokkos::View<Real<T>, typename Exec::memory_space> norm_{"norm"};
  Kokkos::View<Inertia, typename Exec::memory_space> counts_{"counts"};
  Stored<Exec, T> small_{std::vector<Dense<T>>(3, tame<T>(9, 9)), Storage::Interleaved};
  Stored<Exec, T> large_{std::vector<Dense<T>>(3, tame<T>(200, 200)), Storage::Interleaved};
  Kokkos::View<int*, typename Exec::memory_space> orders_ = to_device<Exec>(std::vector{9, 0, 4});
  Pivots<Exec> pivots_{3, 300};
  Infos<Exec> infos_{3};
};

/// Runs `queue` twice, and returns how many kernels it launched the second time, when it may do nothing else.
template <class Exec, class Queue>
std::size_t expect_only_kernels(const Exec& exec, const Queue& queue) {
  queue();
  const Watch watch;
  queue();
  const auto seen = Watch::seen;
  EXPECT_EQ(seen.allocations, std::vector<std::string>());
  EXPECT_EQ(seen.frees, std::vector<std::string>());
  EXPECT_EQ(seen.copies, std::vector<std::string>());
  EXPECT_EQ(seen.fences, std::vector<std::string>());
  for (const auto& name : seen.kernels) EXPECT_EQ(name.rfind("gabbro::", 0), 0U) << name;
  for (const auto device : seen.devices) EXPECT_EQ(device, Kokkos::Tools::Experimental::device_id(exec));
  return seen.kernels.size();
}

TYPED_TEST(Instances, WarmCallsOnlyLaunchKernelsOnTheirInstance) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const Exec exec = two_instances<Exec>()[0];
  const Workload<Exec, T> workload;
  EXPECT_GE(expect_only_kernels(exec, [&] { workload.run(exec); }), 8U);
  const Operands<Exec, T> given(300), operands(given.n);
  Kokkos::fence();
  for (const auto& call : every_call<Exec, T>()) {
    SCOPED_TRACE(call.name);
    operands.reset(exec, given);
    expect_only_kernels(exec, [&] { call.queue(exec, operands); });
  }
  exec.fence();
}

// This and the next also show that the watch sees what the test above rules out.
TYPED_TEST(Instances, WorkspaceIsReleasedOnRequestAndComesBack) {
  GABBRO_CASE;
  const Stored<Exec, T> a(identity<T>(10));
  const auto count = [](const auto& names) {
    return std::count(names.begin(), names.end(), "gabbro::workspace");
  };
  release_workspace(exec);
  const Watch watch;
  for (int round = 1; round <= 2; ++round) {
    EXPECT_EQ(potrf(exec, Uplo::Lower, a.view()), 0);
    EXPECT_GT(count(Watch::seen.allocations), count(Watch::seen.frees));
    release_workspace(exec);
    EXPECT_EQ(count(Watch::seen.allocations), count(Watch::seen.frees));
  }
  EXPECT_EQ(Watch::seen.copies.size(), 2U);
}

TYPED_TEST(Instances, ACallThatReturnsItsInfoIsSeenToWait) {
  GABBRO_CASE;
  if (KOKKOS_VERSION < 40000) GTEST_SKIP() << "This Kokkos does not tell a tool of an instance's fence.";
  const Stored<Exec, T> a(identity<T>(10));
  const Watch watch;
  EXPECT_EQ(potrf(exec, Uplo::Lower, a.view()), 0);
  EXPECT_FALSE(Watch::seen.fences.empty());
}

/// Takes its time to write A = 4 I and b = (4, 8, 12, ...).
template <class Matrix, class Vector>
struct SlowFill {
  Matrix a;
  Vector b;
  KOKKOS_FUNCTION void operator()(int i) const {
    using T = typename Vector::value_type;
    double four = i;
    for (int step = 0; step < 20000; ++step) four = four / 2 + 2;
    for (int j = 0; j < a.extent_int(1); ++j) a(i, j) = T(i == j ? static_cast<Real<T>>(four) : 0);
    b(i) = T(static_cast<Real<T>>(four * (i + 1)));
  }
};

TYPED_TEST(Instances, WorkStaysInLineOnAFreshInstance) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 150;
  for (int repeat = 0; repeat < 10; ++repeat) {
    const Exec exec = two_instances<Exec>()[1];
    const Stored<Exec, T> a(Dense<T>(n, n, poison<T>()));
    const Kokkos::View<T*, typename Exec::memory_space> b("b", n);
    const Kokkos::View<T*, Kokkos::HostSpace> x("x", n);
    const Infos<Exec> info;
    Kokkos::fence();
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(exec, 0, n),
                         SlowFill<decltype(a.view()), std::decay_t<decltype(b)>>{a.view(), b});
    posv(exec, Uplo::Upper, a.view(), b, info.one());
    Kokkos::deep_copy(exec, x, b);
    exec.fence();
    for (int i = 0; i < n; ++i) ASSERT_EQ(widen(x(i)).real(), i + 1);
  }
}

TYPED_TEST(Instances, HostThreadsGetTheSameBitsOnTheirOwnInstancesAndOnASharedOne) {
  using Exec = typename TypeParam::Exec;
  using Load = Workload<Exec, typename TypeParam::T>;
  const Load alone;
  alone.run(Exec());
  const auto expected = alone.results();
  const auto instances = two_instances<Exec>();
  for (int repeat = 0; repeat < 6; ++repeat) {
    const std::array<Load, 3> loads;
    std::thread other([&] { loads[0].run(instances[0]); });
    loads[1].run(instances[repeat % 2]);
    other.join();
    loads[2].run(Exec());
    for (const Load& load : loads) ASSERT_TRUE(load.results() == expected);
  }
}

TYPED_TEST(Instances, TwoHostThreadsGetTheSameBitsFromEveryCall) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto instances = two_instances<Exec>();
  const Operands<Exec, T> given(130), first(given.n), second(given.n);
  for (const auto& call : every_call<Exec, T>()) {
    const auto expected = result_of(call, given, first);
    for (const Exec& exec : instances) {
      first.reset(Exec(), given), second.reset(Exec(), given);
      Kokkos::fence();
      std::thread other([&] { call.queue(instances[0], first); });
      call.queue(exec, second);
      other.join();
      ASSERT_TRUE(equal(first.fetch(), expected) && equal(second.fetch(), expected)) << call.name;
    }
  }
}

}  // namespace
}  // namespace gabbro::test
