// A grid of MPI ranks.
#pragma once

#include <mpi.h>

#include <gabbro/types.hpp>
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

  /// A grid that this rank is outside of.
  Grid() = default;

  /// The ranks of the grid, or 0 on a rank that is outside it. There the next four are -1, as in the BLACS.
  int size() const;
  int rows() const;
  int cols() const;
  int row() const;  ///< of this rank
  int col() const;

  /// Whether MPI is given a GPU's pointers.
  bool is_direct() const;

  /// What this rank has received of matrices so far.
  Index received_bytes() const;
  Index received_messages() const;

  Ranks& ranks() const { return *ranks_; }  ///< For Gabbro's own calls.

 private:
  std::shared_ptr<Ranks> ranks_;
};

/// The grid of a BLACS context, in whatever order or mapping that was made. The first call for a context is
/// made by all of its ranks together, and the grid is then kept for as long as the context. A rank that is
/// outside the context may call it too, or not. The program must link the BLACS.
Grid from_scalapack(int context);

}  // namespace gabbro::mpi
