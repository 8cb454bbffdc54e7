// The C interface's grids.
#include <distributed/mpi/ranks.hpp>
#include <interfaces/mpi/grid.hpp>

namespace gabbro::c {
namespace {

template <class Make>
gabbro_status create_grid(const char* routine, gabbro_grid* grid, const Make& make) {
  return guard(routine, [&] {
    if (grid != nullptr) *grid = nullptr;
    mpi::Grid made = make();  // first, since the other ranks wait for this one
    if (grid == nullptr) throw Error("the place for the grid is null");
    *grid = new gabbro_grid_state{std::move(made)};
  });
}

/// Another letter becomes an Order that the Grid refuses on all ranks.
mpi::Order as_order(char order) {
  return order == 'R' || order == 'r'   ? mpi::Order::RowMajor
         : order == 'C' || order == 'c' ? mpi::Order::ColumnMajor
                                        : static_cast<mpi::Order>(-1);
}

}  // namespace

const mpi::Grid& grid_of(const char* name, gabbro_grid grid) {
  if (grid == nullptr) throw Error(std::string(name) + " is null");
  return grid->grid;
}

gabbro_status guard_together(const char* routine, gabbro_grid grid,
                             const std::function<void()>& work) noexcept {
  return guard(routine, [&] {
    if (grid_of("grid", grid).size() == 0) return work();
    mpi::Ranks& ranks = grid->grid.ranks();
    const Index before = ranks.agreements;
    try {
      work();
    } catch (const std::exception& error) {
      if (ranks.agreements == before) ranks.agree(routine, error.what());
      throw;
    }
  });
}

extern "C" {

gabbro_status gabbro_grid_create(gabbro_grid* grid, MPI_Comm communicator, char order, int rows, int cols) {
  return create_grid(__func__, grid, [&] { return mpi::Grid(communicator, rows, cols, as_order(order)); });
}

gabbro_status gabbro_grid_create_fortran(gabbro_grid* grid, int communicator, char order, int rows,
                                         int cols) {
  return create_grid(__func__, grid,
                     [&] { return mpi::Grid(MPI_Comm_f2c(communicator), rows, cols, as_order(order)); });
}

gabbro_status gabbro_grid_from_blacs(gabbro_grid* grid, int context) {
  return create_grid(__func__, grid, [&] { return mpi::from_scalapack(context); });
}

gabbro_status gabbro_grid_info(gabbro_grid grid, int* rows, int* cols, int* row, int* col) {
  return guard(__func__, [&] {
    const mpi::Grid& given = grid_of("grid", grid);
    if (rows == nullptr || cols == nullptr || row == nullptr || col == nullptr)
      throw Error("a place for a result is null");
    *rows = given.rows(), *cols = given.cols(), *row = given.row(), *col = given.col();
  });
}

gabbro_status gabbro_grid_destroy(gabbro_grid grid) {
  return guard(__func__, [&] { delete grid; });
}

}  // extern "C"
}  // namespace gabbro::c
