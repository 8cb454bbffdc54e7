// Distributions, and the checks that all ranks make together.
#include <distributed/mpi/ranks.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro {
namespace {

/// An empty one stands in for an axis that is not valid. `longest` keeps products of blocks in range.
detail::CyclicAxis axis_of(const mpi::Grid& grid, const mpi::Distribution& a, int dimension) {
  const bool is_rows = dimension == 0;
  const Index extent = is_rows ? a.rows : a.cols, block = is_rows ? a.row_block : a.col_block;
  const int ranks = is_rows ? grid.rows() : grid.cols(), source = is_rows ? a.first_row : a.first_col;
  if (extent < 0 || block < 1 || source < 0 || source >= ranks) return {0, 1, dimension, ranks};
  const Index longest = std::max({a.rows, a.cols, Index{1}});
  return {extent, std::min(block, longest), dimension, ranks, source};
}

}  // namespace

namespace mpi {

Index Distribution::local_rows(const Grid& grid) const { return axis_of(grid, *this, 0).held(grid.row()); }
Index Distribution::local_cols(const Grid& grid) const { return axis_of(grid, *this, 1).held(grid.col()); }
Index Distribution::global_row(const Grid& grid, Index local_row) const {
  return axis_of(grid, *this, 0).global(grid.row(), local_row);
}
Index Distribution::global_col(const Grid& grid, Index local_col) const {
  return axis_of(grid, *this, 1).global(grid.col(), local_col);
}

}  // namespace mpi

namespace detail {

Collective::Collective(const char* routine, const mpi::Grid& grid, int scalar)
    : routine_(routine), grid_(grid) {
  Index letters = 0;
  for (const char c : std::string(routine)) letters = letters % (Index{1} << 48) * 128 + c;
  values_ = {{"the routine", letters}, {"the scalar type", scalar}};
}

void Collective::keep_complaint(const std::function<void(const char*)>& check) {
  try {
    if (complaint_.empty()) check(routine_);
  } catch (const Error& error) {
    complaint_ = std::string(error.what()).substr(sentence("gabbro::", routine_, ": ").size());
  }
}

std::pair<CyclicAxis, CyclicAxis> Collective::axes(const Argument& local,
                                                   const mpi::Distribution& distribution,
                                                   int descriptor_type) {
  const mpi::Distribution& a = distribution;
  const std::string name = local.name;
  const Index rows = a.local_rows(grid_), cols = a.local_cols(grid_);
  keep_complaint([&](const char* routine) {
    require(descriptor_type == 1, routine, name, "'s descriptor is null or not of type 1, a dense matrix's");
    require(a.rows >= 0 && a.cols >= 0, routine, name, " is ", a.rows, " x ", a.cols,
            " but no extent may be negative");
    require(a.row_block > 0 && a.col_block > 0, routine, name, "'s blocks are ", a.row_block, " x ",
            a.col_block, " but must be at least 1 x 1");
    require(a.first_row >= 0 && a.first_row < grid_.rows() && a.first_col >= 0 && a.first_col < grid_.cols(),
            routine, name, " starts at place (", a.first_row, ", ", a.first_col, ") but the grid is ",
            grid_.rows(), " x ", grid_.cols());
    if (rows == 0 || cols == 0) return;
    require(local.has_data, routine, name, "'s local array is null but must hold ", rows, " x ", cols);
    check_data(routine, local);
    require(local.rows >= rows && local.cols >= cols, routine, name, "'s local array is ", local.rows, " x ",
            local.cols, " but must be at least ", rows, " x ", cols);
  });
  for (const Index value : {a.rows, a.cols}) values_.emplace_back("the size of " + name, value);
  for (const Index value : {a.row_block, a.col_block})
    values_.emplace_back("the block size of " + name, value);
  for (const Index value : {a.first_row, a.first_col})
    values_.emplace_back("the first place of " + name, value);
  return {axis_of(grid_, a, 0), axis_of(grid_, a, 1)};
}

Network* Collective::agreed_network(bool is_on_host, const std::function<void(const char*)>& check) {
  mpi::Ranks& ranks = grid_.ranks();
  keep_complaint(check);
  ranks.agree(routine_, complaint_);
  ranks.compare(routine_, values_);
  ranks.takes_any_pointer = is_on_host ? !ranks.is_staged : ranks.is_direct;
  return &ranks;
}

void check_square_blocks(const char* routine, const mpi::Distribution& a) {
  require(a.row_block == a.col_block, routine, "A's blocks are ", a.row_block, " x ", a.col_block,
          " but must be square");
}

}  // namespace detail
}  // namespace gabbro
