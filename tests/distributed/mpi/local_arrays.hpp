// Local arrays and descriptors, as a ScaLAPACK program has them.
#pragma once

#include <numeric>
#include <scalapack.hpp>
#include <support/orthogonal.hpp>

#include "support.hpp"

namespace gabbro::test {

template <class T>
class LocalArray {
 public:
  /// With `start`, the matrix is a submatrix that has poison above it and to its left.
  LocalArray(int context, const Dense<T>& a, Blocks blocks, int start = 1)
      : LocalArray(mpi::from_scalapack(context), context,
                   placed(a, a.rows + start - 1, a.cols + start - 1, start - 1, start - 1, poison<T>()),
                   blocks, start) {}

  Dense<T> values;
  scalapack::Descriptor descriptor;

  operator scalapack::Matrix() {
    return {values.entries.data(), descriptor, start_};
  }  // NOLINT(google-explicit-constructor)

  /// The entries are of order 1 or more.
  testing::AssertionResult is_near(const Dense<T>& actual, int terms) const {
    return near(actual, values, 30 * eps<T> * std::sqrt(terms) * std::max(values.largest(), 1.0));
  }

 private:
  LocalArray(const mpi::Grid& grid, int context, const Dense<T>& a, Blocks blocks, int start)
      : values(share_of(grid, blocks.of(grid, a), a)),
        descriptor(scalapack::descriptor(context, blocks.of(grid, a), values.rows)),
        start_(start) {}

  int start_;
};

/// Well conditioned, yet with pivots from all over it.
template <class T>
Dense<T> shuffled(int n) {
  std::vector<int> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  std::shuffle(rows.begin(), rows.end(), std::mt19937(1));
  const auto a = tame<T>(n, n);
  return a.map([&](int i, int j, T /*x*/) { return a(rows[i], j); });
}

/// Calls f(its handle) on the ranks of some contexts: by rows, by columns, and backwards without the first
/// rank.
template <class F>
void for_each_context(const F& f) {
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    f(scalapack::Context(grid, grid.rows() % 2 == 0 ? mpi::Order::ColumnMajor : mpi::Order::RowMajor)
          .handle());
  });
  std::vector<int> ranks;
  for (int rank = rank_count() - 1; rank > 0; --rank) ranks.push_back(rank);
  if (ranks.empty()) return;
  const scalapack::Context context(ranks.size() % 2 == 0 ? 2 : 1, ranks);
  EXPECT_EQ(mpi::from_scalapack(context.handle()).size(), this_rank() == 0 ? 0 : rank_count() - 1);
  if (context.handle() >= 0) f(context.handle());
}

}  // namespace gabbro::test
