// The checks of the arguments of the SVD and the rank-revealing routines.
#include <gabbro/detail/entries/svd.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {

void check_svd(const char* routine, const Argument& a, const Argument& s, const Argument& u,
               const Argument& vh, Index count) {
  const Index all = min(a.rows, a.cols), thin = count < 0 ? all : count;
  require(thin <= all, routine, "s has ", count, " entries but may have at most ", all, ", as ", a);
  check_length(routine, s, thin, a);
  const auto is_empty = [](const Argument& x) { return x.rows == 0 || x.cols == 0; };
  require(is_empty(u) || (u.rows == a.rows && (u.cols == thin || (count < 0 && u.cols == a.rows))), routine,
          u, " but must be ", a.rows, " x ", thin, count < 0 ? ", square" : "", " or empty, as ", a);
  require(is_empty(vh) || (vh.cols == a.cols && (vh.rows == thin || (count < 0 && vh.rows == a.cols))),
          routine, vh, " but must be ", thin, " x ", a.cols, count < 0 ? ", square" : "", " or empty, as ",
          a);
  check_data(routine, u), check_data(routine, vh);
}

void check_randomized(const char* routine, const Randomized& options) {
  require(options.power_steps >= 0, routine, "power_steps is ", options.power_steps,
          " but must not be negative");
  require(options.oversampling >= 0, routine, "oversampling is ", options.oversampling,
          " but must not be negative");
}

void check_truncation(const char* routine, const Truncation& stop) {
  require(!std::isnan(stop.tolerance), routine, "the tolerance is NaN");
  require(stop.max_rank >= 0, routine, "max_rank is ", stop.max_rank, " but must not be negative");
}

void check_rcond(const char* routine, double rcond) { require(!std::isnan(rcond), routine, "rcond is NaN"); }

}  // namespace gabbro::detail
