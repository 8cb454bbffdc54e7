// Matrices that are distributed block-cyclically over a grid of MPI ranks.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/grid.hpp>
#include <gabbro/mpi/grid.hpp>
#include <optional>

namespace gabbro::mpi {

/// The entries of a ScaLAPACK descriptor that say where each element lies.
struct Distribution {
  Index rows = 0, cols = 0;
  Index row_block = 512, col_block = 512;
  int first_row = 0, first_col = 0;  ///< the place that holds element (0, 0)

  // Of this rank. If the distribution is not a valid one they are 0, and the call that gets it says why.
  Index local_rows(const Grid& grid) const;
  Index local_cols(const Grid& grid) const;
  Index global_row(const Grid& grid, Index local_row) const;
  Index global_col(const Grid& grid, Index local_col) const;
};

/// `local` is a rank-2 View, in any layout, of at least local_rows x local_cols.
template <class View>
struct Matrix {
  View local;
  Distribution distribution;

  // For Gabbro's own calls.
  int descriptor_type = 1;
  std::optional<int> context = std::nullopt;
  std::vector<detail::Submatrix> cuts = {};

  /// The m x n matrix that starts at (ia, ja), which count from 1 as in ScaLAPACK. The call that gets it
  /// checks that it fits. `local` and `distribution` are still those of the whole matrix.
  Matrix submatrix(Index ia, Index ja, Index m, Index n) const {
    Matrix result = *this;
    result.cuts.push_back({ia, ja, m, n});
    return result;
  }
};
template <class View>
Matrix(View, Distribution) -> Matrix<View>;

/// An application's local array, in `Memory`, with the nine integers of its ScaLAPACK descriptor. It is used
/// in place. If the descriptor's context is one of the program's BLACS, a call checks that `grid` is the
/// same.
template <class Memory = Kokkos::DefaultExecutionSpace::memory_space, class T, class Integer>
auto from_scalapack(const Grid& grid, T* local, const Integer* descriptor) {
  using View = Kokkos::View<T**, Kokkos::LayoutStride, Memory, Kokkos::MemoryUnmanaged>;
  if (descriptor == nullptr) return Matrix<View>{{}, {}, 0};
  const Distribution distribution{descriptor[2],
                                  descriptor[3],
                                  descriptor[4],
                                  descriptor[5],
                                  static_cast<int>(descriptor[6]),
                                  static_cast<int>(descriptor[7])};
  const auto ld = detail::max<Index>(descriptor[8], 0);
  const Index cols = local == nullptr ? 0 : distribution.local_cols(grid);
  return Matrix<View>{View(local, Kokkos::LayoutStride(ld, 1, cols, ld)), distribution,
                      static_cast<int>(descriptor[0]), static_cast<int>(descriptor[1])};
}

/// The same on the grid of the descriptor's context.
template <class Memory = Kokkos::DefaultExecutionSpace::memory_space, class T, class Integer>
auto from_scalapack(T* local, const Integer* descriptor) {
  return from_scalapack<Memory>(
      descriptor != nullptr ? from_scalapack(static_cast<int>(descriptor[1])) : Grid(), local, descriptor);
}

}  // namespace gabbro::mpi
