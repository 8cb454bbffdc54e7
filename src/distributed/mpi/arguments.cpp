// Distributions, and the checks that all ranks make together.
#include <distributed/mpi/blacs.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro {
namespace mpi {

using detail::Collective;

Index Distribution::local_rows(const Grid& grid) const {
  return Collective::axis_of(grid, *this, 0).held(grid.row());
}
Index Distribution::local_cols(const Grid& grid) const {
  return Collective::axis_of(grid, *this, 1).held(grid.col());
}
Index Distribution::global_row(const Grid& grid, Index local_row) const {
  return Collective::axis_of(grid, *this, 0).global(grid.row(), local_row);
}
Index Distribution::global_col(const Grid& grid, Index local_col) const {
  return Collective::axis_of(grid, *this, 1).global(grid.col(), local_col);
}

}  // namespace mpi

namespace detail {
namespace {

void check_mpi_distribution(const char* routine, const std::string& name, const mpi::Distribution& a,
                            const mpi::Grid& grid) {
  require(a.rows >= 0 && a.cols >= 0, routine, name, " is ", a.rows, " x ", a.cols,
          " but no extent may be negative");
  require(a.row_block > 0 && a.col_block > 0, routine, name, "'s blocks are ", a.row_block, " x ",
          a.col_block, " but must be at least 1 x 1");
  require(a.first_row >= 0 && a.first_row < grid.rows() && a.first_col >= 0 && a.first_col < grid.cols(),
          routine, name, " starts at place (", a.first_row, ", ", a.first_col, ") but the grid is ",
          grid.rows(), " x ", grid.cols());
}

void check_context(const char* routine, const std::string& name, int context, const mpi::Grid& grid) {
  const auto [rows, cols, row, col] = mpi::Blacs::linked().place_in(context);
  require(row < 0 || (rows == grid.rows() && cols == grid.cols() && row == grid.row() && col == grid.col()),
          routine, "the context of ", name, " has this rank at (", row, ", ", col, ") of ", rows, " x ", cols,
          " but the grid has it at (", grid.row(), ", ", grid.col(), ") of ", grid.rows(), " x ", grid.cols(),
          "; take the grid from mpi::from_scalapack(context)");
}

/// What a process knows of a matrix on a grid, without padding.
using Record = std::array<Index, 12>;

Record record_of(const Collective::OnGrid& a) {
  const CyclicAxis &x = *a.rows, &y = *a.cols;
  return {a.grid->row(), a.grid->col(), x.extent, x.block, x.ranks,  x.source,
          x.offset,      y.extent,      y.block,  y.ranks, y.source, y.offset};
}

/// Checks that the records fill one grid and describe one matrix, whose axes `a` then gets.
std::vector<Coordinates> places_of(const char* routine, const char* name, const std::vector<Record>& records,
                                   const Collective::OnGrid& a) {
  const auto is_inside = [](const Record& record) { return record[0] >= 0; };
  const auto first = std::find_if(records.begin(), records.end(), is_inside);
  require(first != records.end(), routine, "no rank of the call is in the grid of ", name);
  const auto axis_at = [&](int start, int dimension) {
    const Index* const x = first->data() + start;
    return CyclicAxis{x[0], x[1], dimension, static_cast<int>(x[2]), static_cast<int>(x[3]), x[4]};
  };
  *a.rows = axis_at(2, 0), *a.cols = axis_at(7, 1);
  std::vector<Coordinates> places;
  std::vector<int> takers(static_cast<std::size_t>(a.rows->ranks) * a.cols->ranks);
  for (const Record& record : records) {
    places.push_back({static_cast<int>(record[0]), static_cast<int>(record[1])});
    if (!is_inside(record)) continue;
    require(std::equal(record.begin() + 2, record.end(), first->begin() + 2), routine, "the distribution of ",
            name, " is not the same on all ranks");
    ++takers[record[0] * a.cols->ranks + record[1]];
  }
  require(std::all_of(takers.begin(), takers.end(), [](int count) { return count == 1; }), routine,
          "the ranks of the call do not have each place in the grid of ", name, " exactly once");
  return places;
}

}  // namespace

// `longest` keeps products of blocks in range.
CyclicAxis Collective::axis_of(const mpi::Grid& grid, const mpi::Distribution& a, int dimension) {
  const bool is_rows = dimension == 0;
  const Index extent = is_rows ? a.rows : a.cols, block = is_rows ? a.row_block : a.col_block;
  const int ranks = is_rows ? grid.rows() : grid.cols(), source = is_rows ? a.first_row : a.first_col;
  if (extent < 0 || block < 1 || source < 0 || source >= ranks) return {0, 1, dimension, max(ranks, 1)};
  const Index longest = std::max({a.rows, a.cols, Index{1}});
  return {extent, std::min(block, longest), dimension, ranks, source};
}

Collective::Collective(const char* routine, const mpi::Grid& grid, int scalar)
    : routine_(routine), grid_(grid) {
  Index letters = 0;
  for (const char c : std::string(routine)) letters = letters % (Index{1} << 48) * 128 + c;
  values_ = {{"the routine", letters}, {"the scalar type", scalar}};
}

bool Collective::keep_complaint(const std::function<void(const char*)>& check) {
  try {
    if (complaint_.empty()) check(routine_);
  } catch (const Error& error) {
    complaint_ = std::string(error.what()).substr(sentence("gabbro::", routine_, ": ").size());
  }
  return complaint_.empty();
}

Submatrix Collective::cut_of(const mpi::Distribution& a, const std::vector<Submatrix>& cuts) {
  Submatrix whole{1, 1, a.rows, a.cols};
  for (const Submatrix& cut : cuts) whole = {whole.ia + cut.ia - 1, whole.ja + cut.ja - 1, cut.m, cut.n};
  return whole;
}

bool Collective::accepts(const Argument& local, const Description& description, const mpi::Grid& grid) {
  return grid.size() > 0 && keep_complaint([&](const char* routine) {
           const mpi::Distribution& a = description.distribution;
           const std::string name = local.name;
           require(description.descriptor_type == 1, routine, name,
                   "'s descriptor is null or not of type 1, a dense matrix's");
           if (description.context) check_context(routine, name, *description.context, grid);
           check_mpi_distribution(routine, name, a, grid);
           Argument whole = local;
           whole.rows = a.rows, whole.cols = a.cols;
           for (const Submatrix& cut : description.cuts)
             check_submatrix(routine, whole, cut), whole.rows = cut.m, whole.cols = cut.n;
           const Index rows = a.local_rows(grid), cols = a.local_cols(grid);
           if (rows == 0 || cols == 0) return;
           require(local.has_data, routine, name, "'s local array is null but must hold ", rows, " x ", cols);
           check_data(routine, local);
           require(local.rows >= rows && local.cols >= cols, routine, name, "'s local array is ", local.rows,
                   " x ", local.cols, " but must be at least ", rows, " x ", cols);
         });
}

bool Collective::accepts_length(const Argument& vector, Index length) {
  return keep_complaint([&](const char* routine) {
    require(vector.rows >= length, routine, vector.name, " has ", vector.rows, " entries but needs ", length);
    check_data(routine, vector);
  });
}

void Collective::share(const std::string& name, const mpi::Distribution& a, const Submatrix& cut) {
  for (const Index value : {a.rows, a.cols}) values_.emplace_back("the size of " + name, value);
  for (const Index value : {a.row_block, a.col_block})
    values_.emplace_back("the block size of " + name, value);
  for (const Index value : {a.first_row, a.first_col})
    values_.emplace_back("the first place of " + name, value);
  for (const Index value : {cut.ia, cut.ja, cut.m, cut.n})
    values_.emplace_back("the submatrix of " + name, value);
}

Network* Collective::agreed_network(bool is_on_host, const std::function<void(const char*)>& check) {
  if (grid_.size() == 0) return nullptr;
  mpi::Ranks& ranks = grid_.ranks();
  keep_complaint(check);
  ranks.agree(routine_, complaint_);
  ranks.compare(routine_, values_);
  return ranks.for_call(is_on_host);
}

std::vector<Placement> Collective::place(const OnGrid& a, const OnGrid& b) const {
  Network& network = grid_.ranks();
  const auto places_in = [&](const char* name, const OnGrid& x) {
    std::vector<Record> records(network.size());
    records[network.number()] = record_of(x);
    network.merge(records.data(), network.size() * Index{sizeof(Record)});
    return places_of(routine_, name, records, x);
  };
  const auto of_a = places_in("A", a), of_b = places_in("B", b);
  require(a.rows->extent == b.rows->extent && a.cols->extent == b.cols->extent, routine_, "A is ",
          a.rows->extent, " x ", a.cols->extent, " but B is ", b.rows->extent, " x ", b.cols->extent);
  std::vector<Placement> placements(of_a.size());
  std::transform(of_a.begin(), of_a.end(), of_b.begin(), placements.begin(),
                 [](Coordinates x, Coordinates y) {
                   return Placement{x, y};
                 });
  return placements;
}

}  // namespace detail
}  // namespace gabbro
