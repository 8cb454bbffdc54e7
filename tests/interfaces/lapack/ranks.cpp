// What LAPACK's own tests do not ask of the SVD and the routines that reveal a rank.
#include <gtest/gtest.h>

#include <array>
#include <cfloat>

#include "lapack.hpp"

namespace {

/// A is the 3 x 2 matrix diag(4, second), and each of the two right-hand sides is (4, 1, 1).
struct TallSystem {
  static constexpr int m = 3, n = 2, ld = 4, lwork = 1000;
  static constexpr double padding = -7;
  std::array<double, 8> a, b{4, 1, 1, padding, 4, 1, 1, padding}, other{};
  std::array<double, n> s{};
  std::array<double, lwork> work{};
  std::array<int, lwork> integers{};
  int rank = -1, info = -1;

  explicit TallSystem(double second) : a{4, 0, 0, padding, 0, second, 0, padding} {}

  /// `method` is the last letter of the routine.
  int solve(char method, double rcond, int rows = m) {
    double *const x = b.data(), *const w = work.data();
    if (method == 'd')
      dgelsd_(rows, n, 2, a.data(), ld, x, ld, s.data(), rcond, rank, w, lwork, integers.data(), info);
    if (method == 's') dgelss_(rows, n, 2, a.data(), ld, x, ld, s.data(), rcond, rank, w, lwork, info);
    if (method == 'y') dgelsy_(rows, n, 2, a.data(), ld, x, ld, integers.data(), rcond, rank, w, lwork, info);
    return rank;
  }
  int gesdd(Text job) {
    dgesdd_(job, m, n, a.data(), ld, s.data(), nullptr, 1, other.data(), ld, work.data(), lwork,
            integers.data(), info);
    return info;
  }
};

TEST(DropInRanks, ReadRcondAsEachRoutineOfLapackDoes) {
  EXPECT_EQ(TallSystem(4 * 2.5 * DBL_EPSILON).solve('d', -1), 2);
  EXPECT_EQ(TallSystem(4 * 2.5 * DBL_EPSILON).solve('s', -1), 2);
  EXPECT_EQ(TallSystem(1e-30).solve('d', 0), 1);
  EXPECT_EQ(TallSystem(1e-30).solve('s', -1), 1);
  EXPECT_EQ(TallSystem(1e-30).solve('y', -1), 2);
  EXPECT_EQ(TallSystem(1).solve('d', 2), 2);
  EXPECT_EQ(TallSystem(1).solve('s', 2), 0);
  EXPECT_EQ(TallSystem(1).solve('y', 2), 1);
}

TEST(DropInRanks, SolveEmptyAndZeroSystems) {
  for (const char method : {'d', 's', 'y'}) {
    TallSystem p(0);
    EXPECT_EQ(p.solve(method, 0.1, 0), 0);
    EXPECT_EQ(p.b, TallSystem(0).b);
    p.a[0] = 0, p.rank = -1;
    EXPECT_EQ(p.solve(method, 0.1), 0);
    EXPECT_EQ(std::tuple(p.info, p.b[0], p.b[1], p.b[3]), std::tuple(0, 0.0, 0.0, p.padding));
  }
}

TEST(DropInRanks, NeverHideAnInfOrNaN) {
  for (const double value : {HUGE_VAL, std::nan("")}) {
    for (const char method : {'d', 's', 'y'}) {
      TallSystem in_a(value), in_b(2);
      in_a.solve(method, 0.1);
      EXPECT_EQ(std::pair(in_a.info, std::isnan(in_a.b[0])), std::pair(method == 'y' ? 0 : 1, method == 'y'));
      in_b.b[2] = value;
      EXPECT_EQ(in_b.solve(method, 0.1), 2);
      EXPECT_EQ(std::pair(in_b.info, std::isnan(in_b.b[0])), std::pair(0, true));
      EXPECT_NEAR(in_b.b[5], 0.5, 1e-15);
    }
    for (const char* job : {"N", "O"}) EXPECT_EQ(TallSystem(value).gesdd(job), std::isnan(value) ? -4 : 1);
  }
}

TEST(DropInRanks, OverwriteOnlyTheRowsThatTheRightVectorsNeed) {
  for (const bool solves_too : {false, true}) {
    TallSystem p(8);
    p.a[2] = 3;
    if (solves_too) {
      p.solve('s', -1);
    } else {
      dgesvd_("N", "O", p.m, p.n, p.a.data(), p.ld, p.s.data(), nullptr, 1, nullptr, 1, p.work.data(),
              p.lwork, p.info);
    }
    EXPECT_NEAR(p.s[1], 5, 1e-14);
    const std::array<double, 8> expected{0, 1, 3, 7, 1, 0, 0, 7};
    for (int e = 0; e < 8; ++e) EXPECT_NEAR(std::abs(p.a[e]), expected[e], 1e-15);
  }
}

TEST(DropInRanks, PutLeadingColumnsFirst) {
  TallSystem factored(1), solved(1);
  factored.integers[1] = solved.integers[1] = 1;
  dgeqp3_(factored.m, factored.n, factored.a.data(), factored.ld, factored.integers.data(), factored.s.data(),
          factored.work.data(), factored.lwork, factored.info);
  solved.solve('y', 0.1);
  for (const auto& jpvt : {factored.integers, solved.integers})
    EXPECT_EQ(std::pair(jpvt[0], jpvt[1]), std::pair(2, 1));
}

TEST(DropInRanks, TakePstrfsTolAsAbsoluteFromTheSecondPivot) {
  for (const double tol : {-1.0, 0.5, 1.0, 9.0}) {
    TallSystem p(1);
    dpstrf_("L", p.n, p.a.data(), p.ld, p.integers.data(), p.rank, tol, p.work.data(), p.info);
    EXPECT_EQ(std::tuple(p.rank, p.info, p.a[0]), tol < 1 ? std::tuple(2, 0, 2.0) : std::tuple(1, 1, 2.0));
  }
}

}  // namespace
