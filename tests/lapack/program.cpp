// A program that knows nothing of Kokkos, and is linked to the drop-in as it would be to LAPACK.
#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/config.hpp>
#include <string>
#include <thread>
#include <vector>

using Int = const int&;
extern "C" {
void dgesv_(Int n, Int nrhs, double* a, Int lda, int* ipiv, double* b, Int ldb, int& info);
void dpotrf_(const char* uplo, Int n, double* a, Int lda, int& info);
void dgetri_(Int n, double* a, Int lda, const int* ipiv, double* work, Int lwork, int& info);
void dsysv_(const char* uplo, Int n, Int nrhs, double* a, Int lda, int* ipiv, double* b, Int ldb,
            double* work, Int lwork, int& info);
void dsygst_(Int itype, const char* uplo, Int n, double* a, Int lda, const double* b, Int ldb, int& info);
void zposv_(const char* uplo, Int n, Int nrhs, void* a, Int lda, void* b, Int ldb, int& info);
}

namespace {

std::string reported;

/// Solves a system whose solution is all ones, and returns the largest error.
double solve_for_ones(int n) {
  std::vector<double> a(static_cast<std::size_t>(n) * n), b(n);
  for (int e = 0; e < n * n; ++e) b[e % n] += a[e] = (e % n == (e / n + 1) % n ? n : 0) + std::sin(e);
  std::vector<int> ipiv(n);
  int info = -1;
  dgesv_(n, 1, a.data(), n, ipiv.data(), b.data(), n, info);
  double error = info == 0 ? 0 : HUGE_VAL;
  for (const double x : b) error = std::isnan(x) ? HUGE_VAL : std::max(error, std::abs(x - 1));
  return error;
}

// This comes first, so that the threads also race to start Kokkos.
TEST(DropIn, TakesCallsFromSeveralThreadsOnBothSidesOfTheThreshold) {
  std::vector<std::thread> threads;
  for (const int n : {3, 40, 300, 301}) {
    threads.emplace_back([n] {
      for (int repeat = 0; repeat < 6000 / n; ++repeat) ASSERT_LT(solve_for_ones(n), 1e-12);
    });
  }
  for (auto& thread : threads) thread.join();
}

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

TEST(DropIn, AnswersWorkspaceQueriesWithoutTouchingTheMatrix) {
  double work = 0;
  int info = -1;
  dgetri_(70, nullptr, 70, nullptr, &work, -1, info);
  EXPECT_EQ(std::pair(info, work), std::pair(0, 70.0));
  dsysv_("U", 70, 1, nullptr, 70, nullptr, nullptr, 70, &work, -1, info);
  EXPECT_EQ(std::pair(info, work), std::pair(0, 1.0));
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
