// gabbro::offload, with matrices that fit on the device and with ones that do not.
#include "offload.hpp"

#include "support/faults.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Offload, EveryScalar);
GABBRO_SUITE(OffloadMemory, OneScalar);

/// P A = L U.
template <class T>
testing::AssertionResult factors_of(const Dense<T>& a, const Dense<T>& factors,
                                    const std::vector<int>& pivots) {
  const int steps = std::min(a.rows, a.cols);
  auto swapped = a;
  for (int k = 0; k < steps; ++k) {
    if (pivots[k] <= k || pivots[k] > a.rows)
      return testing::AssertionFailure() << "pivot " << k << " is " << pivots[k];
    for (int j = 0; j < a.cols; ++j) std::swap(swapped(k, j), swapped(pivots[k] - 1, j));
  }
  const auto l = factors.leading(a.rows, steps).triangle(Uplo::Lower, T(0), Diag::Unit);
  if (l.largest() > 1.5) return testing::AssertionFailure() << "L has an entry of " << l.largest();
  return near(product(l, factors.leading(steps, a.cols).triangle(Uplo::Upper, T(0))), swapped,
              30 * eps<T> * one_norm(a));
}

TYPED_TEST(Offload, TrsmMatchesTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& size : {std::pair{0, 3}, {5, 0}, {1, 1}, {67, 1}, {50, 131}, {141, 10}}) {
    for (int number = 0; number < TriangularSystem<T>::cases; ++number) {
      SCOPED_TRACE(testing::Message()
                   << "order " << size.first << ", case " << number << ", turn " << (turn += 7));
      const TriangularSystem<T> system(number, size.first, size.second);
      const auto on = setting_at<Exec, T>(turn / 7 + turn / 168, size.first);
      in_memory_at(turn + turn / 28 * 7, [&](auto memory) {
        const Stored<decltype(memory), T> a(system.a, storage_at(turn / 3, 0)),
            b(system.b, storage_at(turn / 3, 1));
        const auto result = offload::trsm(on.instances, system.side, system.uplo, system.op, system.diag,
                                          system.alpha, a.view(), b.view(), on.options);
        EXPECT_FALSE(result.finished_on_host);
        EXPECT_TRUE(agrees(b.fetch(), system.x, size.first));
      });
    }
  }
  const Stored<Host, T> a(Dense<T>(9, 9, poison<T>())), b(Dense<T>(9, 1, poison<T>()));
  offload::trsm(exec, Side::Right, Uplo::Lower, Op::NoTrans, Diag::Unit, 0, a.view(), b.vector());
  EXPECT_TRUE(equal(b.fetch(), Dense<T>(9, 1)));
}

TYPED_TEST(Offload, CholeskyMatchesTheReference) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n : {0, 1, 13, 70, 131}) {
    for (int repeat = 0; repeat < 13; ++repeat) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
      const Uplo uplo = triangles[turn / 4 % 2];
      const DefiniteSystem<T> system(uplo, n, std::array{1, 0, 21}[turn / 5 % 3]);
      const auto on = setting_at<typename TypeParam::Exec, T>(turn, n);
      in_memory_at(turn, [&](auto memory) {
        using Matrix = Stored<decltype(memory), T>;
        const Matrix a(system.a, storage_at(turn / 3)), b(system.b, storage_at(turn / 2));
        const Matrix a2(system.a, storage_at(turn / 3 + 1)), b2(system.b, storage_at(turn));
        for (const auto& result : {offload::posv(on.instances, uplo, a.view(), b.view(), on.options),
                                   offload::potrf(on.instances, uplo, a2.view(), on.options),
                                   offload::potrs(on.instances, uplo, a2.view(), b2.view(), on.options)}) {
          EXPECT_EQ(result.info, 0);
          EXPECT_FALSE(result.finished_on_host);
        }
        for (const Matrix* factor : {&a, &a2}) EXPECT_TRUE(agrees(factor->fetch(), system.factor, n));
        for (const Matrix* x : {&b, &b2}) EXPECT_TRUE(agrees(x->fetch(), system.x, n));
      });
    }
  }
}

TYPED_TEST(Offload, LuFactorsAnyShape) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& size :
       {std::pair{0, 4}, {4, 0}, {1, 1}, {1, 30}, {30, 1}, {130, 45}, {45, 130}, {101, 101}}) {
    const auto given = random<T>(size.first, size.second);
    for (int repeat = 0; repeat < 11; ++repeat) {
      SCOPED_TRACE(testing::Message() << given.rows << " x " << given.cols << ", turn " << ++turn);
      const auto on = setting_at<typename TypeParam::Exec, T>(turn, given.rows);
      in_memory_at(turn, [&](auto memory) {
        const Stored<decltype(memory), T> a(given, storage_at(turn / 3));
        const Ipiv<Host> ipiv(std::min(given.rows, given.cols));
        const auto result = offload::getrf(on.instances, a.view(), ipiv.view(), on.options);
        EXPECT_EQ(result.info, 0);
        EXPECT_FALSE(result.finished_on_host);
        EXPECT_TRUE(factors_of(given, a.fetch(), ipiv.fetch()));
      });
    }
  }
}

TYPED_TEST(Offload, LuSolves) {
  using T = typename TypeParam::T;
  const int n = 90;
  const auto given = random<T>(n, n);
  for (int turn = 0; turn < 12; ++turn) {
    SCOPED_TRACE(turn);
    const auto on = setting_at<typename TypeParam::Exec, T>(turn, n);
    const auto rhs = random<T>(n, turn % 2 == 0 ? 23 : 1, 2);
    const Stored<Host, T> a(given, storage_at(turn / 3)), b(rhs, storage_at(turn / 2)),
        b2(rhs, storage_at(turn));
    const Ipiv<Host> ipiv(n);
    EXPECT_EQ(offload::gesv(on.instances, a.view(), ipiv.view(), b.view(), on.options).info, 0);
    offload::getrs(on.instances, ops[turn / 2 % 3], a.view(), ipiv.view(), b2.view(), on.options);
    EXPECT_TRUE(solves(given, b.fetch(), rhs));
    EXPECT_TRUE(solves(given, b2.fetch(), rhs, ops[turn / 2 % 3]));
  }
}

TYPED_TEST(Offload, ReportsTheFirstBadPivotAndLeavesB) {
  using T = typename TypeParam::T;
  const int n = 100;
  const DefiniteSystem<T> system(Uplo::Lower, n, 3);
  int turn = 0;
  for (const int k : {0, 15, 16, 17, 50, 64, 83, 99}) {
    SCOPED_TRACE(k);
    const auto on = setting_at<typename TypeParam::Exec, T>(++turn, n);
    auto indefinite = system.a;
    indefinite(n - 1, n - 1) = T(-1), indefinite(k, k) = k % 2 == 0 ? T(-1) : poison<T>();
    const auto singular =
        random<T>(n, n).map([&](int /*i*/, int j, T x) { return j == k || j == n - 1 ? T(0) : x; });
    const Stored<Host, T> a(indefinite), g(singular), b(system.b);
    const Ipiv<Host> ipiv(n);
    EXPECT_EQ(offload::posv(on.instances, Uplo::Lower, a.view(), b.view(), on.options).info, k + 1);
    EXPECT_EQ(offload::gesv(on.instances, g.view(), ipiv.view(), b.view(), on.options).info, k + 1);
    EXPECT_TRUE(agrees(a.fetch().leading(k, k), system.factor.leading(k, k), n));
    EXPECT_TRUE(factors_of(singular, g.fetch(), ipiv.fetch()));
    EXPECT_TRUE(equal(b.fetch(), system.b));
  }
}

/// Solves that check themselves.
template <class Exec, class T>
std::vector<std::function<offload::Result(const Setting<Exec>&)>> checked_solves(int n) {
  const TriangularSystem<T> t(11, n, 50);
  const DefiniteSystem<T> d(Uplo::Upper, n, 5);
  const auto general = random<T>(n, n);
  return {[=](const Setting<Exec>& on) {
            const Stored<Host, T> a(t.a), b(t.b);
            const auto result = offload::trsm(on.instances, t.side, t.uplo, t.op, t.diag, t.alpha, a.view(),
                                              b.view(), on.options);
            EXPECT_TRUE(agrees(b.fetch(), t.x, n));
            return result;
          },
          [=](const Setting<Exec>& on) {
            const Stored<Host, T> a(d.a), b(d.b);
            const auto result = offload::posv(on.instances, Uplo::Upper, a.view(), b.view(), on.options);
            EXPECT_TRUE(agrees(a.fetch(), d.factor, n));
            EXPECT_TRUE(agrees(b.fetch(), d.x, n));
            return result;
          },
          [=](const Setting<Exec>& on) {
            const Stored<Host, T> a(general), b(d.b);
            const Ipiv<Host> ipiv(n);
            const auto result = offload::gesv(on.instances, a.view(), ipiv.view(), b.view(), on.options);
            EXPECT_TRUE(factors_of(general, a.fetch(), ipiv.fetch()));
            EXPECT_TRUE(solves(general, b.fetch(), d.b));
            return result;
          }};
}

template <class Exec>
void release_all(const Setting<Exec>& on) {
  for (const Exec& exec : on.instances) release_workspace(exec);
}

TYPED_TEST(OffloadMemory, SurvivesTheFailureOfEachAllocation) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 100;
  for (const auto& solve : checked_solves<Exec, T>(n)) {
    for (const auto& on : {setting<Exec, T>(1, n, 1000, 16), setting<Exec, T>(2, n, 40, 16)}) {
      int on_host = 0;
      for (int failing = 0, count = 1; failing < count; ++failing) {
        SCOPED_TRACE(testing::Message() << on.instances.size() << " instances, allocation " << failing);
        release_all(on);
        detail::ContextFor(Host()).reserve(1 << 16);  // Without this, a call throws before it starts.
        const Allocations allocations("gabbro::", failing, failing);
        on_host += solve(on).finished_on_host ? 1 : 0;
        count = allocations.count();
      }
      EXPECT_GT(on_host, 0);
    }
  }
}

// A kernel's first launch is where it allocates, but any launch may be the one that fails.
TYPED_TEST(OffloadMemory, GoesOnOnTheHostFromAnyStep) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 60;
  static int launches = 0, failing = 0;
  for (const auto& solve : checked_solves<Exec, T>(n)) {
    for (const auto& on : {setting<Exec, T>(1, n, 1000, 16), setting<Exec, T>(2, n, 32, 16)}) {
      const auto run = [&](int launch) {
        launches = 0, failing = launch;
        Kokkos::Tools::Experimental::set_begin_parallel_for_callback([](const char* label, std::uint32_t,
                                                                        std::uint64_t*) {
          // The host makes some of the row swaps itself.
          const std::string_view name(label);
          if (name.rfind("gabbro::", 0) == 0 && name != "gabbro::batched::swap_rows" && launches++ == failing)
            throw std::bad_alloc();
        });
        const auto result = solve(on);
        Kokkos::Tools::Experimental::set_callbacks({});
        return result;
      };
      EXPECT_FALSE(run(-1).finished_on_host);
      const int count = launches;
      EXPECT_GT(count, 3);
      for (int launch = 0; launch < count; ++launch) EXPECT_TRUE(run(launch).finished_on_host) << launch;
    }
  }
}

TYPED_TEST(OffloadMemory, FinishesOnTheHostWithoutAnyAndRecovers) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 100;
  const auto on = setting<Exec, T>(1, n, 1000, 0);
  for (const auto& solve : checked_solves<Exec, T>(n)) {
    for (const std::size_t budget : {0, 1000}) {
      release_workspace(Host());
      detail::ContextFor(Host()).reserve(1 << 16);
      const Allocations later("gabbro::workspace");
      const auto result = solve({on.instances, {budget}});
      EXPECT_EQ(later.count(), 0);  // So nothing can fail once the host has started writing.
      EXPECT_TRUE(result.finished_on_host);
      EXPECT_EQ(result.uploaded_bytes, 0);
    }
    release_all(on);
    {
      const Allocations none("gabbro::distributed::device", 0, INT_MAX);
      EXPECT_TRUE(solve(on).finished_on_host);
      EXPECT_GT(none.count(), 1);  // It has tried with less.
    }
    EXPECT_FALSE(solve(on).finished_on_host);
    EXPECT_FALSE(solve({on.instances, {}}).finished_on_host);
  }
}

TYPED_TEST(OffloadMemory, KeepsToItsBudgetAndThenAllocatesNothing) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 100;
  const auto on = setting<Exec, T>(1, n, 25, 0);
  for (const auto& solve : checked_solves<Exec, T>(n)) {
    release_all(on);
    {
      const Allocations buffers("gabbro::distributed::device");
      EXPECT_FALSE(solve(on).finished_on_host);
      EXPECT_GT(buffers.bytes(), 0);
      EXPECT_LE(buffers.bytes(), static_cast<Index>(on.options.memory_budget));
    }
    const Allocations warm("gabbro::");
    solve(on);
    EXPECT_EQ(warm.count(), 0);
  }
}

// Each of these crosses the link in several pieces, while kernels run.
TYPED_TEST(OffloadMemory, MovesLargeMatricesOnceAndRepeatably) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 2600, width = 1000;
  const auto given = tame<T>(n, n).poisoned(Uplo::Lower);
  const Stored<Exec, T> resident(given);
  ASSERT_EQ(potrf(Exec(), Uplo::Lower, resident.view()), 0);
  const auto expected = resident.fetch();
  for (const auto& on : {setting<Exec, T>(1, n, n, width), setting<Exec, T>(3, n, n / 5, 0)}) {
    const Stored<Host, T> pageable(given);
    const Stored<Pinned, T> pinned(given);
    const auto result = offload::potrf(on.instances, Uplo::Lower, pageable.view(), on.options);
    EXPECT_EQ(offload::potrf(on.instances, Uplo::Lower, pinned.view(), on.options).info, 0);
    EXPECT_TRUE(agrees(pageable.fetch(), expected, n));
    EXPECT_TRUE(equal(pinned.fetch(), pageable.fetch()));
    if (on.instances.size() > 1) continue;
    const Index panels = (2600 * 1000 + 1600 * 1000 + 600 * 600) * Index{sizeof(T)};
    EXPECT_EQ(std::pair(result.uploaded_bytes, result.downloaded_bytes), std::pair(panels, panels));
  }
}

#if GABBRO_HAS_GPU
TEST(OffloadLarge, MakesDoWithTheMemoryThatIsFree) {
  using T = AnyScalar;
  const int n = 5000;
  const auto given = tame<T>(n, n).poisoned(Uplo::Lower);
  const Stored<Host, T> first(given), second(given);
  const auto whole = offload::potrf(Device(), Uplo::Lower, first.view());
  const auto all_but = [](double bytes) {
    release_workspace(Device());
    return Kokkos::View<char*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("others")),
                               static_cast<std::size_t>(memory::available_bytes<Device>() - bytes));
  };
  {
    const auto taken = all_but(1.5 * n * n * sizeof(T));
    const auto in_slabs = offload::potrf(Device(), Uplo::Lower, second.view());
    EXPECT_FALSE(in_slabs.finished_on_host);
    EXPECT_GT(in_slabs.uploaded_bytes, whole.uploaded_bytes);
    EXPECT_TRUE(agrees(second.fetch(), first.fetch(), n));
  }
  const auto taken = all_but(16 << 20);
  for (const auto& solve : checked_solves<Device, T>(100))
    EXPECT_TRUE(solve({{Device()}, {}}).finished_on_host);
}
#endif

TYPED_TEST(OffloadMemory, RefusesWrongArguments) {
  GABBRO_CASE;
  const Kokkos::View<T**, Kokkos::HostSpace> a("A", 4, 4), b("B", 5, 2);
  const Kokkos::View<int*, Kokkos::HostSpace> ipiv("ipiv", 3);
  EXPECT_TRUE(refuses([&] { return offload::potrf(exec, Uplo::Lower, b); },
                      "gabbro::offload::potrf: A is 5 x 2 but must be square"));
  EXPECT_TRUE(refuses([&] { return offload::posv(exec, Uplo::Lower, a, b); },
                      "gabbro::offload::posv: B is 5 x 2 but must have 4 rows, as A is 4 x 4"));
  EXPECT_THROW(offload::potrs(exec, Uplo::Lower, a, b), Error);
  EXPECT_THROW(offload::trsm(exec, Side::Right, Uplo::Lower, Op::Trans, Diag::Unit, 1, a, b), Error);
  EXPECT_THROW(offload::getrs(exec, Op::Trans, a, ipiv, a), Error);
  EXPECT_THROW(std::ignore = offload::getrf(exec, a, ipiv), Error);
  EXPECT_THROW(std::ignore = offload::gesv(exec, a, ipiv, a), Error);
  EXPECT_TRUE(refuses([&] { return offload::potrf(std::vector<Exec>(), Uplo::Lower, a); },
                      "gabbro::offload::potrf: the list of instances is empty"));
  EXPECT_TRUE(refuses(
      [&] {
        return offload::potrf(std::array{exec}, Uplo::Lower, a, {1000, -1});
      },
      "gabbro::offload::potrf: panel_width is -1 but must not be negative"));
  EXPECT_TRUE(
      refuses([] { instances<Exec>(-2); }, "gabbro::instances: count is -2 but must not be negative"));
}

}  // namespace
}  // namespace gabbro::test
