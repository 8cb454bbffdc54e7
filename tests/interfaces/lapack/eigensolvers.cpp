// What LAPACK's own tests do not ask of the eigensolvers: the elements that they touch, and their failures.
#include <gtest/gtest.h>

#include <array>
#include <climits>

#include "lapack.hpp"

namespace {

constexpr double untouched = -7;

/// Two blocks [2 1; 1 2] and [6 1; 1 6] in the lower triangle, whose eigenvalues are 1, 3, 5 and 7.
struct Eigenproblem {
  static constexpr int n = 4, ld = 5, lwork = 200;
  using Square = std::array<double, std::size_t{ld} * n>;

  // A follows the two columns of Z, where more of them would be.
  std::array<double, std::size_t{ld} * 2> z;
  Square a, b;
  std::array<double, n> w;
  std::array<double, lwork> work{};
  std::array<int, lwork> iwork{};
  std::array<int, n> flags{-1, -1, -1, -1};
  int m = -1, info = -1;

  Eigenproblem() {
    z.fill(untouched), a.fill(NAN), b.fill(untouched), w.fill(untouched);
    for (int j = 0; j < n; ++j) {
      for (int i = j; i < n; ++i) {
        a[i + j * ld] = i == j ? 2 + j / 2 * 4 : i / 2 == j / 2 ? 1 : 0;
        b[i + j * ld] = i == j ? 4 : 0;
      }
    }
  }

  void syevd() {
    dsyevd_("V", "L", n, a.data(), ld, w.data(), work.data(), lwork, iwork.data(), lwork, info);
  }
  void syevr(double low, double high) {
    dsyevr_("V", "V", "L", n, a.data(), ld, low, high, 0, 0, 0, m, w.data(), z.data(), ld, flags.data(),
            work.data(), lwork, iwork.data(), lwork, info);
  }
  void sygvx() {
    dsygvx_(1, "V", "I", "L", n, a.data(), ld, b.data(), ld, 0, 0, 2, 3, 0, m, w.data(), z.data(), ld,
            work.data(), lwork, iwork.data(), flags.data(), info);
  }
};

TEST(DropInEigensolvers, ReadATriangleAndWriteTheSquare) {
  Eigenproblem p;
  p.syevd();
  EXPECT_EQ(p.info, 0);
  for (int j = 0; j < p.n; ++j) {
    EXPECT_NEAR(p.w[j], 2 * j + 1, 1e-14);
    for (int i = 0; i < p.n; ++i)
      EXPECT_NEAR(std::abs(p.a[i + j * p.ld]), i / 2 == j / 2 ? M_SQRT1_2 : 0, 1e-14);
    EXPECT_TRUE(std::isnan(p.a[p.n + j * p.ld]));
  }
}

TEST(DropInEigensolvers, WriteOnlyWhatARangeOfValuesHolds) {
  Eigenproblem p;
  p.syevr(4, 6);
  EXPECT_EQ(std::pair(p.info, p.m), std::pair(0, 1));
  EXPECT_NEAR(p.w[0], 5, 1e-14);
  EXPECT_NEAR(p.z[2] * p.z[3], -0.5, 1e-14);
  EXPECT_EQ(std::count(p.w.begin(), p.w.end(), untouched), p.n - 1);
  EXPECT_EQ(std::count(p.z.begin(), p.z.end(), untouched), 2 * p.ld - p.n);
  EXPECT_EQ(p.flags, (std::array{-1, -1, -1, -1}));
  p.syevr(NAN, 6);
  EXPECT_EQ(std::pair(p.info, p.m), std::pair(0, 0));
}

TEST(DropInEigensolvers, FactorBAndReportOneThatIsNotDefinite) {
  Eigenproblem good, bad;
  good.sygvx();
  EXPECT_EQ(std::pair(good.info, good.m), std::pair(0, 2));
  EXPECT_NEAR(good.w[1], 1.25, 1e-14);
  EXPECT_EQ(std::pair(good.b[0], good.b[good.ld]), std::pair(2.0, untouched));
  EXPECT_EQ(good.flags, (std::array{0, 0, -1, -1}));
  bad.b[2 + 2 * bad.ld] = -1;
  bad.sygvx();
  EXPECT_EQ(std::pair(bad.info, bad.m), std::pair(bad.n + 3, 0));
  EXPECT_EQ(bad.z, Eigenproblem().z);
}

TEST(DropInEigensolvers, ReportAnInfOrNaN) {
  for (const double value : {HUGE_VAL, std::nan("")}) {
    Eigenproblem p;
    p.a[3] = value;
    p.syevd();
    EXPECT_EQ(std::pair(p.info, p.a[0]), std::pair(1, 2.0));
    p.syevr(0, 4);
    EXPECT_EQ(std::pair(p.info, p.m), std::pair(1, 0));
    p.sygvx();
    EXPECT_EQ(std::pair(p.info, p.m), std::pair(1, 0));
    EXPECT_EQ(p.z, Eigenproblem().z);
  }
}

// LAPACK's tests call ormtr only with wrong arguments, or from inside the drivers that the drop-in replaces.
TEST(DropInEigensolvers, ApplyTheQThatTheyGenerate) {
  const int n = 300, k = 7;
  for (const char* uplo : {"L", "U"}) {
    std::vector<double> a = System(n).a, d(n), e(n), tau(n), work(n);
    int info = -1;
    dsytrd_(uplo, n, a.data(), n, d.data(), e.data(), tau.data(), work.data(), n, info);
    std::vector<double> q = a, tall(std::size_t{n} * k), wide = tall;
    dorgtr_(uplo, n, q.data(), n, tau.data(), work.data(), n, info);
    for (int j = 0; j < k; ++j) tall[j + j * n] = wide[j + j * k] = 1;
    dormtr_("L", uplo, "N", n, k, a.data(), n, tau.data(), tall.data(), n, work.data(), k, info);
    dormtr_("R", uplo, "T", k, n, a.data(), n, tau.data(), wide.data(), k, work.data(), k, info);
    EXPECT_EQ(info, 0);
    for (int i = 0; i < n * k; ++i) {
      ASSERT_NEAR(tall[i], q[i], 1e-14);
      ASSERT_NEAR(wide[i / n + i % n * k], q[i], 1e-14);
    }
  }
}

TEST(DropInEigensolvers, AnswerAQueryWhoseSizeOverflows) {
  const int n = 40000;
  double work = 0;
  int iwork = 0, info = -1;
  dsyevd_("V", "L", n, nullptr, n, nullptr, &work, 0, &iwork, -1, info);
  EXPECT_EQ(std::tuple(info, work, iwork), std::tuple(0, double{INT_MAX}, 3 + 5 * n));
}

}  // namespace
