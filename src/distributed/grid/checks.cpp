// The checks of instances, of offloading's options and of distributed matrices.
#include <gabbro/detail/distributed.hpp>
#include <gabbro/detail/entries/grid.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {

void check_instances(const char* routine, std::size_t count) {
  require(count > 0, routine, "the list of instances is empty");
}

void check_instance_count(int count) {
  require(count >= 0, "instances", "count is ", count, " but must not be negative");
}

void check_offload(const char* routine, const offload::Options& options) {
  require(options.panel_width >= 0, routine, "panel_width is ", options.panel_width,
          " but must not be negative");
}

void check_distribution(Index rows, Index cols, int deal, Index block) {
  const char* const routine = "multi::Matrix";
  require(rows >= 0 && cols >= 0, routine, "it is ", rows, " x ", cols, " but no extent may be negative");
  check_option(routine, "deal", deal, 1);
  require(block > 0, routine, "block is ", block, " but must be at least 1");
}

void check_devices(const char* routine, const char* name, const std::vector<int>& of_parts,
                   const std::vector<int>& of_instances) {
  require(of_parts.size() == of_instances.size(), routine, name, " has ", of_parts.size(),
          " parts but there are ", of_instances.size(), " instances");
  for (std::size_t p = 0; p < of_parts.size(); ++p) {
    require(of_parts[p] == of_instances[p], routine, "part ", p, " of ", name, " is on device ", of_parts[p],
            " but instance ", p, " is on device ", of_instances[p]);
  }
}

void check_submatrix(const char* routine, const Argument& a, const Submatrix& part) {
  const auto& [ia, ja, m, n] = part;
  require(ia >= 1 && ja >= 1, routine, "a submatrix of ", a.name, " starts at (", ia, ", ", ja,
          ") but ia and ja count from 1");
  const bool fits = m >= 0 && n >= 0 && ia - 1 <= a.rows - m && ja - 1 <= a.cols - n;
  require(fits, routine, a, " and has no submatrix of ", m, " x ", n, " at (", ia, ", ", ja, ")");
}

void check_part(std::size_t index, std::size_t count) {
  require(index < count, "multi::Matrix", "there is no part ", static_cast<Index>(index), " among its ",
          count);
}

}  // namespace gabbro::detail
