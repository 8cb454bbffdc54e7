#include <climits>
#include <gabbro/detail/require.hpp>
#include <sparse/checks.hpp>

namespace gabbro::detail {

void check_array(const char* routine, const char* name, Index length, Index expected) {
  require(length == expected, routine, name, " has ", length, " entries but must have ", expected);
}

void check_shape(const char* routine, Index rows, Index cols, Index height) {
  require(rows >= 0 && cols >= 0, routine, "the matrix is ", rows, " x ", cols,
          " but its extents must not be negative");
  require(height >= 1 && height <= INT_MAX, routine, "height is ", height, " but must be from 1 to ",
          INT_MAX);
}

void check_fits(const char* routine, const char* what, Index count, std::size_t index_bytes) {
  require(index_bytes == 8 || count <= INT_MAX, routine, "the matrix has ", count, " ", what,
          ", which is more than 32-bit indices can count");
}

void check_square(const char* routine, const Pattern& a) {
  require(a.rows == a.cols, routine, "A is ", a.rows, " x ", a.cols, " but must be square");
}

void check_vectors(const char* routine, const Pattern& a, const Argument& x, const Argument& y) {
  require(x.rows == a.cols, routine, x, " but must have ", a.cols, " rows, as A is ", a.rows, " x ", a.cols);
  require(y.rows == a.rows, routine, y, " but must have ", a.rows, " rows, as A is ", a.rows, " x ", a.cols);
  require(x.cols == y.cols, routine, x, " and ", y, ", but they must have as many columns");
  check_data(routine, x), check_data(routine, y);
}

void check_options(const char* routine, const sparse::Options& options) {
  const double rtol = options.rtol.value_or(0);
  require(rtol >= 0, routine, "rtol is ", rtol, " but must be 0 or more");
  require(options.atol >= 0, routine, "atol is ", options.atol, " but must be 0 or more");
  require(options.max_iterations >= 0, routine, "max_iterations is ", options.max_iterations,
          " but must be 0 or more");
  require(options.restart >= 1, routine, "restart is ", options.restart, " but must be 1 or more");
  require(options.shadow_vectors >= 1, routine, "shadow_vectors is ", options.shadow_vectors,
          " but must be 1 or more");
  if (options.scale)
    check_option(routine, "scale", static_cast<int>(*options.scale),
                 static_cast<int>(sparse::Scale::UnitColumn));
}

}  // namespace gabbro::detail
