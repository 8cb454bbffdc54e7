// What Gabbro asks of the program's BLACS.
#pragma once

#include <any>
#include <distributed/mpi/ranks.hpp>

namespace gabbro::mpi {

/// A context as this rank sees it. All four are -1 if it is outside, or there is no such context.
struct BlacsPlace {
  int rows = -1, cols = -1, row = -1, col = -1;
};

/// What Gabbro keeps for a context. It hangs on the context's communicator, and so ends with that.
struct BlacsContext {
  MPI_Comm communicator;  ///< The BLACS sends only point-to-point messages there.
  BlacsPlace place;
  Grid made{};
  std::any of_drop_in{};

  /// All the ranks of the context make the first call together.
  const Grid& grid();
};

/// Functions of the C interface. Each is null unless the program was linked with it.
struct Blacs {
  void (*gridinfo)(int context, int* rows, int* cols, int* row, int* col);
  void (*get)(int context, int what, int* value);
  MPI_Comm (*communicator_of)(int handle);

  static Blacs linked();
  bool is_there() const { return gridinfo != nullptr && get != nullptr && communicator_of != nullptr; }

  BlacsPlace place_in(int context) const;

  /// Null on a rank that is outside the context. It sends nothing.
  BlacsContext* find(int context) const;
};

}  // namespace gabbro::mpi
