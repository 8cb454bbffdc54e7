// A program that knows nothing of Kokkos, and is linked to the drop-in as it would be to LAPACK.
#include <gtest/gtest.h>

#include <cstdlib>
#include <gabbro/config.hpp>
#include <string>

#include "lapack.hpp"

namespace {

[[maybe_unused]] const int sends_all_to_gabbro = setenv("GABBRO_LAPACK_THRESHOLD", "0", 1);

std::string reported;

TEST(DropIn, LeavesTheOtherTriangleAndThePadding) {
  const int n = 600, ld = 603;
  for (const char* uplo : {"l", "Upper"}) {
    const auto value = [&](int e, double diagonal) {
      const int i = e % ld, j = e / ld;
      return i == j ? diagonal : i < n && (i > j) == (*uplo == 'l') ? 0 : -7.0;
    };
    std::vector<double> a(std::size_t{ld} * n);
    for (int e = 0; e < ld * n; ++e) a[e] = value(e, 4);
    int info = -1;
    dpotrf_(uplo, n, a.data(), ld, info);
    EXPECT_EQ(info, 0);
    for (int e = 0; e < ld * n; ++e) ASSERT_EQ(a[e], value(e, 2));
  }
}

TEST(DropIn, ReportsANormOrAnEstimateThatIsNotFinite) {
  const auto estimate = [](double corner, double anorm) {
    const double a[] = {1, 0, corner, 1};
    double rcond = -1, work[8];
    int iwork[2], info = -1;
    dgecon_("1", 2, a, 2, anorm, rcond, work, iwork, info);
    return std::to_string(info) + " " + (std::isnan(rcond) ? "NaN" : std::to_string(std::lround(rcond)));
  };
  reported.clear();
  EXPECT_EQ(estimate(0, 1), "0 1");
  EXPECT_EQ(estimate(0, NAN), "-5 NaN");
  EXPECT_EQ(estimate(0, HUGE_VAL), "-5 0");
  EXPECT_EQ(estimate(NAN, 1), "1 NaN");
  EXPECT_EQ(reported, "");
}

TEST(DropIn, NeedsNoWorkspaceToReduceAnEmptyMatrix) {
  double work = 0;
  int info = -1;
  dgebrd_(0, 9, nullptr, 1, nullptr, nullptr, nullptr, nullptr, &work, 1, info);
  EXPECT_EQ(info, 0);
}

// LAPACK's tests of linear equations reach this routine only in passing.
TEST(DropIn, ReducesToStandardFormAndNumbersItsArguments) {
  std::vector<double> a{4, 2, -7, 10};
  const double l[] = {2, 1, -7, 3};
  int info = -1;
  dsygst_(1, "L", 2, a.data(), 2, l, 2, info);
  EXPECT_EQ(info, 0);
  for (int e = 0; e < 4; ++e) EXPECT_NEAR(a[e], (std::vector<double>{1, 0, -7, 1})[e], 1e-15);
  dsygst_(4, "L", 2, a.data(), 2, l, 2, info);
  EXPECT_EQ(std::pair(info, reported), std::pair(-1, std::string("DSYGST 1")));
  dsygst_(2, "L", 2, a.data(), 2, l, 1, info);
  EXPECT_EQ(std::pair(info, reported), std::pair(-7, std::string("DSYGST 7")));
}

#if GABBRO_HAS_COMPLEX_DOUBLE
TEST(DropIn, TakesComplexArraysThatAreAlignedOnlyAsDoubles) {
  alignas(16) double data[] = {0, 4, 0, 0,  2, -7, -7,
                               5, 0, 4, -2, 5, 2};  // A = [4 -2i; 2i 5], and b = A (1, 1)
  int info = -1;
  zposv_("L", 2, 1, data + 1, 2, data + 9, 2, info);
  EXPECT_EQ(info, 0);
  EXPECT_EQ(std::vector(data, data + 13), (std::vector<double>{0, 2, 0, 0, 1, -7, -7, 2, 0, 1, 0, 1, 0}));
}
#endif

}  // namespace

extern "C" void xerbla_(const char* name, const int* position, std::size_t length) {
  reported = std::string(name, length) + " " + std::to_string(*position);
}
