// What LAPACK's own tests do not ask of the tridiagonal and band routines.
#include <gtest/gtest.h>

#include <gabbro/config.hpp>

#include "lapack.hpp"

namespace {

/// Band storage of a diagonally dominant m x n matrix, whose array ends at the last element that is
/// referenced.
struct BandStorage {
  static constexpr double unreferenced = -7;
  int m, fill, rows, diagonal, ld;
  std::vector<double> ab, row_sums;

  /// Of the rows above the `diagonal`, only `above` hold a part of the matrix.
  BandStorage(int height, int n, int below, int above, int fill_rows)
      : m(height),
        fill(fill_rows),
        rows(fill + above + 1 + below),
        diagonal(fill + above),
        ld(rows + 2),
        row_sums(m) {
    for (int e = 0; e < ld * n; ++e) {
      if (!is_referenced(e)) continue;
      ab.resize(e + 1, unreferenced);
      const int offset = e % ld - diagonal;
      if (offset >= -above) row_sums[e / ld + offset] += ab[e] = offset == 0 ? 2.0 * rows : -1;
    }
    ab.shrink_to_fit();
  }

  /// LAPACK clears the rows for fill-in even past the last row of a wide matrix.
  bool is_referenced(int e) const {
    const int i = e / ld + e % ld - diagonal;
    return e % ld < rows && i >= 0 && (i < m || e % ld < fill);
  }
  bool keeps_the_rest() const {
    for (int e = 0; e < static_cast<int>(ab.size()); ++e) {
      if (!is_referenced(e) && ab[e] != unreferenced) return false;
    }
    return true;
  }
};

// A GPU's copies go by strips of 256 columns.
constexpr std::pair<int, int> orders_and_bandwidths[] = {{1, 0}, {3, 5}, {40, 3}, {700, 9}, {600, 270}};

TEST(DropInBands, LeaveTheCornersOfAnLu) {
  for (const auto& [n, kl] : orders_and_bandwidths) {
    const int ku = kl / 2;
    std::vector<int> ipiv(n);
    int info = -1;
    BandStorage a(n, n, kl, ku, kl);
    dgbsv_(n, kl, ku, 1, a.ab.data(), a.ld, ipiv.data(), a.row_sums.data(), n, info);
    EXPECT_TRUE(info == 0 && are_ones(a.row_sums) && a.keeps_the_rest()) << n;
    for (const int m : {n / 2 + 1, 2 * n}) {
      BandStorage oblong(m, n, kl, ku, kl);
      dgbtrf_(m, n, kl, ku, oblong.ab.data(), oblong.ld, ipiv.data(), info);
      EXPECT_TRUE(info == 0 && oblong.keeps_the_rest()) << m << " x " << n;
    }
  }
}

TEST(DropInBands, LeaveTheCornerOfACholeskyFactor) {
  for (const auto& [n, kd] : orders_and_bandwidths) {
    for (const char* uplo : {"L", "U"}) {
      BandStorage a(n, n, *uplo == 'L' ? kd : 0, *uplo == 'U' ? kd : 0, 0);
      std::vector<double> b(n);
      for (int i = 0; i < n; ++i) b[i] = 2 * a.rows - std::min(i, kd) - std::min(n - 1 - i, kd);
      int info = -1;
      dpbsv_(uplo, n, kd, 1, a.ab.data(), a.ld, b.data(), n, info);
      EXPECT_TRUE(info == 0 && are_ones(b) && a.keeps_the_rest()) << uplo << n;
    }
  }
}

TEST(DropInBands, LeaveUInTheDiagonalsOfALongSystem) {
  const int n = 5000;  // A = L U, where U has ones on both of its diagonals, and L has halves under its own.
  std::vector<double> dl(n - 1, 0.5), d(n, 1.5), du(n - 1, 1), b(n, 3);
  d[0] = 1, b[0] = b[n - 1] = 2;
  int info = -1;
  dgtsv_(n, 1, dl.data(), d.data(), du.data(), b.data(), n, info);
  EXPECT_TRUE(info == 0 && are_ones(b) && are_ones(d) && are_ones(du));
}

#if GABBRO_HAS_COMPLEX_DOUBLE
TEST(DropInBands, TakeComplexArraysThatAreAlignedOnlyAsDoubles) {
  // A = [4 -2i; 2i 5], and b = A (1, 1).
  alignas(16) double ab[] = {0, 4, 0, 0, 2, 5, 0, -7, -7}, b[] = {4, -2, 5, 2};
  int info = -1;
  zpbsv_("L", 2, 1, 1, ab + 1, 2, b, 2, info);
  EXPECT_EQ(info, 0);
  EXPECT_EQ(std::vector(ab, ab + 9), (std::vector<double>{0, 2, 0, 0, 1, 2, 0, -7, -7}));
  EXPECT_EQ(std::vector(b, b + 4), (std::vector<double>{1, 0, 1, 0}));
}
#endif

}  // namespace
