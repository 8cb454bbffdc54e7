// A grid of MPI ranks, and matrices that are distributed over it block-cyclically.
#pragma once

#include <mpi.h>

#include <gabbro/detail/distributed.hpp>
#include <memory>

namespace gabbro::mpi {

/// How ranks fill a grid, as in BLACS_GRIDINIT.
enum class Order { RowMajor, ColumnMajor };

/// Whether MPI gets device pointers (Direct), or copies in pinned memory (Staged). Automatic asks MPI.
enum class Transport { Automatic, Direct, Staged };

class Ranks;

/// All the ranks of a communicator, as rows x cols places. All make it, and all drop their last copy of it,
/// together. It has communicators of its own, and serves one call at a time.
class Grid {
 public:
  Grid(MPI_Comm communicator, int rows, int cols, Order order = Order::RowMajor,
       Transport transport = Transport::Automatic);

  int rows() const;
  int cols() const;
  int row() const;  ///< of this rank
  int col() const;

  /// Whether MPI is given a GPU's pointers.
  bool is_direct() const;

  /// What this rank has received of matrices so far.
  Index received_bytes() const;

  Ranks& ranks() const { return *ranks_; }  ///< For Gabbro's own calls.

 private:
  std::shared_ptr<Ranks> ranks_;
};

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
  int descriptor_type = 1;
};
template <class View>
Matrix(View, Distribution) -> Matrix<View>;

/// An application's local array, in `Memory`, with the nine integers of its ScaLAPACK descriptor. It is used
/// in place. The descriptor's context is ignored, and `grid` must be the same as that.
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
                      static_cast<int>(descriptor[0])};
}

}  // namespace gabbro::mpi
