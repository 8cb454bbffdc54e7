// Grids, and test matrices on them. No test returns early, since the other ranks would wait for it.
#pragma once

#include <gabbro/mpi.hpp>
#include <support/cases.hpp>

namespace gabbro::test {

inline int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}
inline int this_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

/// Calls f(grid, its order) for every shape that the ranks can take.
template <class F>
void for_each_grid(const F& f) {
  for (int rows = 1, turn = 0; rows <= rank_count(); ++rows) {
    if (rank_count() % rows != 0) continue;
    const auto order = rows == 3 ? mpi::Order::ColumnMajor : mpi::Order::RowMajor;
    const auto transport = turn++ % 2 == 0 ? mpi::Transport::Automatic : mpi::Transport::Staged;
    SCOPED_TRACE(testing::Message() << "grid " << rows << " x " << rank_count() / rows << ", rank "
                                    << this_rank());
    f(mpi::Grid(MPI_COMM_WORLD, rows, rank_count() / rows, order, transport), order);
  }
}

struct Blocks {
  int rows, cols;
  int shift = 0;  ///< of the first block, along the rows and twice along the columns

  template <class T>
  mpi::Distribution of(const mpi::Grid& grid, const Dense<T>& a) const {
    return {a.rows, a.cols, rows, cols, shift % grid.rows(), 2 * shift % grid.cols()};
  }
};

/// A rank's share of a matrix, found without Gabbro's index arithmetic.
template <class T>
Dense<T> share_of(const mpi::Grid& grid, const mpi::Distribution& d, const Dense<T>& a) {
  const auto held = [](int extent, Index block, int first, int places, int place) {
    std::vector<int> indices;
    for (int i = 0; i < extent; ++i) {
      if ((first + i / block) % places == place) indices.push_back(i);
    }
    return indices;
  };
  const auto rows = held(a.rows, d.row_block, d.first_row, grid.rows(), grid.row());
  const auto cols = held(a.cols, d.col_block, d.first_col, grid.cols(), grid.col());
  return Dense<T>(static_cast<int>(rows.size()), static_cast<int>(cols.size()))
      .map([&](int i, int j, T /*zero*/) { return a(rows[i], cols[j]); });
}

template <class Exec, class T>
class Shared {
 public:
  Shared(const mpi::Grid& grid, const Dense<T>& a, Blocks blocks, Storage storage = Storage::ColumnMajor)
      : distribution(blocks.of(grid, a)), local(share_of(grid, distribution, a), storage), grid_(grid) {}

  auto matrix() const { return mpi::Matrix{local.view(), distribution}; }

  testing::AssertionResult is_near(const Dense<T>& expected, int terms = 0) const {
    return near(local.fetch(), share_of(grid_, distribution, expected),
                30 * eps<T> * std::sqrt(terms) * expected.largest());
  }

  const mpi::Distribution distribution;
  const Stored<Exec, T> local;

 private:
  mpi::Grid grid_;
};

}  // namespace gabbro::test
