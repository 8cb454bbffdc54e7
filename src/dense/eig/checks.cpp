// The eigensolvers' checks of their arguments.
#include <climits>
#include <gabbro/detail/entries/eig.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {

Index check_eigenproblem(const char* routine, Job job, const Range& range, Uplo uplo, const Argument& a,
                         const Argument& w, const Argument& z) {
  check_option(routine, "job", static_cast<int>(job), static_cast<int>(Job::Vectors));
  check_option(routine, "the range's kind", static_cast<int>(range.kind),
               static_cast<int>(Range::Kind::Values));
  check_triangle(routine, uplo, a);
  const bool has_vectors = job == Job::Vectors;
  Index count = a.rows;
  if (range.kind == Range::Kind::Indices) {
    require(range.first >= 1 && range.first <= range.last + 1 && range.last <= a.rows, routine,
            "the range is from ", range.first, " to ", range.last, " but must go upwards within 1 to ",
            a.rows, ", as ", a);
    count = range.last - range.first + 1;
  } else if (range.kind == Range::Kind::Values) {
    require(range.low < range.high, routine, "the range is from ", range.low, " to ", range.high,
            " but its lower bound must be less than its upper one");
    count = min(count, has_vectors ? min(w.rows, z.cols) : w.rows);
  }
  require(w.rows >= count, routine, "w has ", w.rows, " entries but ", count, " eigenvalues are wanted");
  check_data(routine, w);
  if (!has_vectors) return count;
  require(z.rows == a.rows && z.cols >= count, routine, z, " but must be ", a.rows, " x ", count,
          " or wider, as ", a);
  check_data(routine, z);
  return count;
}

void check_tridiagonal(const char* routine, const Argument& d, const Argument& e, const Argument* z) {
  require(d.rows <= INT_MAX / 4, routine, "d has ", d.rows, " entries but may have at most ", INT_MAX / 4);
  require(e.rows >= d.rows - 1, routine, "e has ", e.rows, " entries but needs ", d.rows - 1, ", as d has ",
          d.rows);
  check_data(routine, d), check_data(routine, e);
  if (z == nullptr) return;
  require(z->rows == d.rows && z->cols == d.rows, routine, *z, " but must be ", d.rows, " x ", d.rows,
          ", as d has ", d.rows, " entries");
  check_data(routine, *z);
}

}  // namespace gabbro::detail
