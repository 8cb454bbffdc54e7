// What goes to the program's own LAPACK. Each case runs in a new process, which prints its counts as it
// exits.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <fstream>
#include <functional>
#include <gabbro/config.hpp>
#include <string>
#include <thread>

#include "lapack.hpp"

namespace {

/// The counts of a routine whose calls Gabbro took.
std::string served(const std::string& calls) {
  return GABBRO_HAS_GPU != 0 ? "host 0 device " + calls : "host " + calls + " device 0";
}

/// A null threshold is the default.
void expect_log(const char* threshold, const std::string& pattern, const std::function<bool()>& succeeds) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto program = [&] {
    alarm(120);
    setenv("GABBRO_LAPACK_THRESHOLD", threshold != nullptr ? threshold : "", 1);
    setenv("GABBRO_LAPACK_LOG", "/dev/stderr", 1);
    std::exit(succeeds() ? 0 : 1);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), pattern);
}

bool succeeds_in_child(const std::function<bool()>& succeeds) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) alarm(20), std::exit(succeeds() ? 0 : 1);
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST(PassesOn, SmallProblemsByDefault) {
  expect_log(nullptr, "dgesv host 0 device 0 passed 2", [] { return solves(3) && solves(100); });
}

#if GABBRO_HAS_FLOAT
TEST(PassesOn, QueriesAndRoundsTheirAnswersUp) {
  expect_log(nullptr, "sgeqrf host 0 device 0 passed 1", [] {
    const int n = (1 << 24) + 1;
    float work = 0;
    int info = -1;
    sgeqrf_(1, n, nullptr, 1, nullptr, &work, -1, info);
    return info == 0 && work >= 32.0 * n;
  });
}
#endif

TEST(PassesOn, WhatIsUnderTheThresholdWhileThreadsRaceToStartKokkos) {
  expect_log("256", "dgesv " + served("20") + " passed 20", [] {
    std::atomic<int> solved{0};
    std::vector<std::thread> threads;
    for (const int n : {3, 40, 300, 301}) {
      threads.emplace_back([&, n] {
        for (int repeat = 0; repeat < 10; ++repeat) solved += solves(n) ? 1 : 0;
      });
    }
    for (auto& thread : threads) thread.join();
    return solved == 40;
  });
}

TEST(PassesOn, IfKokkosWouldRefuseAVariable) {
  for (const auto& setting : {std::pair("KOKKOS_NUM_THREADS", ""),
                              {"KOKKOS_NUM_THREADS", "0"},
                              {"KOKKOS_DEVICE_ID", "-1"},
                              {"KOKKOS_DISABLE_WARNINGS", "maybe"},
                              {"KOKKOS_MAP_DEVICE_ID_BY", "luck"},
                              {"KOKKOS_DEVICE_ID", GABBRO_HAS_GPU != 0 ? "99" : "first"}}) {
    expect_log("0", setting.first + std::string(".*dgesv host 0 device 0 passed 1"),
               [&] { return setenv(setting.first, setting.second, 1) == 0 && solves(20); });
  }
}

TEST(PassesOn, InTheDestructorOfAnOlderStaticObject) {
  struct Older {
    ~Older() {
      if (!solves(20)) _exit(1);
    }
  };
  expect_log("0", "dgesv " + served("1") + " passed 1", [] {
    static const Older older;
    return solves(20);
  });
}

TEST(PassesOn, InAChildForkedAfterACall) {
  expect_log("0", GABBRO_HAS_GPU != 0 ? "dgesv host 0 device 0 passed 1" : "dgesv",
             [] { return solves(300) && succeeds_in_child([] { return solves(300); }) && solves(300); });
}

TEST(PassesOn, InChildrenForkedDuringACall) {
  expect_log("0", "dgesv host 0 device 0 passed 1", [] {
    if (!solves(20)) return false;
    std::atomic<bool> has_begun{false}, is_done{false};
    std::thread busy([&, ones = std::vector<double>(300 * 300, 1)]() mutable {
      std::vector<double> work(1200);
      std::vector<int> iwork(300);
      double rcond = 0;
      for (int info = 0; !is_done; has_begun = true)
        dgecon_("1", 300, ones.data(), 300, 1, rcond, work.data(), iwork.data(), info);
    });
    while (!has_begun) std::this_thread::yield();
    int solved = 0;
    for (int child = 0; child < 10; ++child) solved += succeeds_in_child([] { return solves(20); }) ? 1 : 0;
    is_done = true;
    busy.join();
    return solved == 10;
  });
}

TEST(PassesOn, ArraysThatOverlapButNotBlocksOfOneMatrix) {
  expect_log("0", "dtrsm " + served("2") + " passed 1", [] {
    std::vector<double> a{2, 0, 4, 6, 0, 2, 8, 10, 12, 14, 0, 0};
    dtrsm_("L", "U", "N", "N", 2, 2, 1, a.data(), 4, &a[2], 4);
    dtrsm_("L", "U", "N", "N", 2, 1, 1, a.data(), 4, &a[8], 4);
    dtrsm_("L", "U", "N", "U", 2, 1, 3, a.data(), 4, a.data(), 4);
    return a == std::vector<double>{6, 0, 2, 3, 0, 2, 4, 5, 6, 7, 0, 0};
  });
}

// A GPU's driver does not survive such a limit.
#if !GABBRO_HAS_GPU && GABBRO_HAS_FLOAT
TEST(PassesOn, IfMemoryIsShort) {
  // OpenBLAS waits for ever if one of its threads cannot get a buffer.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  expect_log("0", "dsgesv runs on the host.*dsgesv host 0 device 0 passed 1", [] {
    const int n = 4500;  // Its copy in float is larger than any heap that malloc has reserved.
    std::vector<double> a(std::size_t{n} * n), b(n), x(n), work(n);
    std::vector<float> swork(a.size() + n);
    std::vector<int> ipiv(n);
    std::fill(b.begin(), b.end(), 2);
    for (std::size_t e = 0; e < a.size(); e += n + 1) a[e] = 2;
    if (setenv("KOKKOS_NUM_THREADS", "1", 1) != 0 || !solves(600)) return false;
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * getpagesize() + (48 << 20);
    const rlimit limit{bytes, bytes};
    int iter = 0, info = -1;
    if (setrlimit(RLIMIT_AS, &limit) == 0)
      dsgesv_(n, 1, a.data(), n, ipiv.data(), b.data(), n, x.data(), n, work.data(), swork.data(), iter,
              info);
    return info == 0 && are_ones(x);
  });
}
#endif

#ifdef _OPENMP
TEST(TakesCalls, FromInsideAParallelRegionFromTheFirstOn) {
  expect_log("0", "dgesv " + served("8") + " passed 0", [] {
    int solved = 0;
#pragma omp parallel for num_threads(4) reduction(+ : solved)
    for (int task = 0; task < 8; ++task) solved += solves(50 * task + 3) ? 1 : 0;
    return solved == 8;
  });
}
#endif

#if defined(__GLIBC__) && defined(__x86_64__)
TEST(TakesCalls, WithTrapsOnAndLeavesThemOn) {
  expect_log("0", "dgecon " + served("[0-9]+") + " passed 0", [] {
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    feenableexcept(traps);
    for (const int n : {3, 20, 300}) {
      System system(n);
      std::vector<double> zeros(std::size_t{1} * n * n), x(n), work(64 * zeros.size());
      double *const a = zeros.data(), *const w = work.data(), rcond = 0;
      int *const ipiv = system.ipiv.data(), info = 0;
#if GABBRO_HAS_FLOAT
      std::vector<float> swork(zeros.size() + n);
      int iter = 0;
      dsgesv_(n, 1, system.a.data(), n, ipiv, a, n, x.data(), n, w, swork.data(), iter, info);
#endif
      dgetrf_(n, n, a, n, ipiv, info);
      dgetri_(n, a, n, ipiv, w, n, info);
      dtrtri_("U", "N", n, a, n, info);
      dpotri_("L", n, a, n, info);
      dgecon_("1", n, a, n, 1, rcond, w, ipiv, info);
      dpotrf_("L", n, a, n, info);
      dsysv_("L", n, 1, a, n, ipiv, x.data(), n, w, n, info);
      dgels_("N", n, n, 1, a, n, x.data(), n, w, 2 * n, info);
    }
    return fegetexcept() == traps && fetestexcept(traps) == 0;
  });
}
#endif

}  // namespace
