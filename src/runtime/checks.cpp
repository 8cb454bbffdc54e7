#include <algorithm>
#include <climits>
#include <cstdlib>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {
namespace {

template <class Option>
void require_option(const char* routine, const char* name, Option option, Option last) {
  const int value = static_cast<int>(option);
  require(value >= 0 && option <= last, routine, name, " is ", value,
          ", which is not one of its enumerators");
}

}  // namespace

void check_gemm(const char* routine, Op op_a, Op op_b, const Argument& a, const Argument& b,
                const Argument& c) {
  require_option(routine, "op_a", op_a, Op::ConjTrans);
  require_option(routine, "op_b", op_b, Op::ConjTrans);
  require(a.cols == b.rows, routine, a, " and ", b, ", but their inner extents must agree");
  require(c.rows == a.rows && c.cols == b.cols, routine, c, " but must be ", a.rows, " x ", b.cols, ", as ",
          a, " and ", b);
  for (const Argument& argument : {a, b, c}) check_data(routine, argument);
}

void check_rank_update(const char* routine, Uplo uplo, Op op, const Op* refused, const Argument& a,
                       const Argument& c) {
  require_option(routine, "op", op, Op::ConjTrans);
  const bool plain = op == Op::Trans;
  require(refused == nullptr || op != *refused, routine, "op is ", plain ? "Trans" : "ConjTrans",
          " but must be NoTrans or ", plain ? "ConjTrans" : "Trans", " for complex matrices");
  check_triangle(routine, uplo, c);
  require(a.rows == c.rows, routine, a, " but must have ", c.rows, " rows, as ", c);
  check_data(routine, a);
}

void check_trsm(const char* routine, Side side, Uplo uplo, Op op, Diag diag, const Argument& a,
                const Argument& b) {
  require_option(routine, "side", side, Side::Right);
  require_option(routine, "op", op, Op::ConjTrans);
  require_option(routine, "diag", diag, Diag::Unit);
  if (side == Side::Left) return check_system(routine, uplo, a, b);
  check_triangle(routine, uplo, a);
  require(b.cols == a.rows, routine, b, " but must have ", a.rows, " columns, as ", a, " and on the right");
  check_data(routine, b);
}

void check_triangle(const char* routine, Uplo uplo, const Argument& a) {
  check_trapezoid(routine, uplo, Diag::NonUnit, a);
  require(a.rows == a.cols, routine, a, " but must be square");
}

void check_system(const char* routine, Uplo uplo, const Argument& a, const Argument& b) {
  check_triangle(routine, uplo, a);
  require(b.rows == a.rows, routine, b, " but must have ", a.rows, " rows, as ", a);
  check_data(routine, b);
}

void check_info(const char* routine, const int* info) { check_scalar(routine, "info", info); }

void check_raw_batch(const char* routine, const void* data, Index m, Index n, Index ld, Index count) {
  require(m >= 0 && n >= 0, routine, "the matrices are ", m, " x ", n, " but no extent may be negative");
  require(count >= 0, routine, "count is ", count, " but must not be negative");
  require(ld >= m, routine, "ld is ", ld, " but must be at least m = ", m);
  require(data != nullptr || m == 0 || n == 0 || count == 0, routine, "the pointer to ", count,
          " matrices of ", m, " x ", n, " is null");
}

void check_entries(const char* routine, const Argument& column, Index count) {
  require(column.rows == count, routine, column.name, " has ", column.rows, " entries but the batch has ",
          count, " matrices");
  check_data(routine, column);
}

void check_disjoint(const char* routine, Index m, Index n, Index ld, Index stride, Index count) {
  if (m == 0 || n == 0) return;
  // Matrices may be woven through each other, as the blocks of one larger matrix are.
  const Index span = (n - 1) * ld + m;
  for (Index b = 1, shift = std::abs(stride); b < count && shift < span; ++b, shift += std::abs(stride)) {
    require(shift % ld >= m && (ld - shift % ld >= m || shift / ld + 1 >= n), routine, "stride is ", stride,
            ", so matrices 0 and ", b, " (", m, " x ", n, ", ld = ", ld, ") overlap");
  }
}

void check_count(const char* routine, const Argument& a, Index count, const Argument& first,
                 Index first_count) {
  require(count == first_count, routine, a.name, " has ", count, " matrices but ", first.name, " has ",
          first_count);
  check_data(routine, a);
}

void check_has_infos(const char* routine, bool has_infos) {
  require(has_infos, routine, "the sizes vary, so infos is needed to report any that are wrong");
}

void check_pivots(const char* routine, const Argument& ipivs, Index count, Index steps) {
  require(ipivs.rows == count && ipivs.cols >= steps, routine, ipivs, " but must be ", count, " x ", steps,
          " or wider");
  check_data(routine, ipivs);
}

void check_lu_system(const char* routine, Op op, const Argument& a, const Argument& b) {
  require_option(routine, "op", op, Op::ConjTrans);
  check_system(routine, Uplo::Lower, a, b);
}

void check_data(const char* routine, const Argument& a) {
  require(a.has_data || a.rows == 0 || a.cols == 0, routine, a, " but its data pointer is null");
  require(a.unmet_alignment == 0 || a.rows == 0 || a.cols == 0, routine, a,
          " but its data must be aligned to ", a.unmet_alignment, " bytes, as that of a managed View is");
}

void check_uplo(const char* routine, Uplo uplo) { require_option(routine, "uplo", uplo, Uplo::General); }

void check_op(const char* routine, Op op) { require_option(routine, "op", op, Op::ConjTrans); }

void check_mirror(const char* routine, Op op) {
  check_op(routine, op);
  require(op != Op::NoTrans, routine, "op is NoTrans but must be Trans or ConjTrans");
}

void check_notation(const char* routine, Notation notation) {
  require_option(routine, "notation", notation, Notation::NumPy);
}

void check_alike(const char* routine, const Argument& a, const Argument& b) {
  require(a.rows == b.rows && a.cols == b.cols, routine, b, " but must be ", a.rows, " x ", a.cols, ", as ",
          a.name, " is");
  check_data(routine, a), check_data(routine, b);
}

void check_trapezoid(const char* routine, Uplo uplo, Diag diag, const Argument& a) {
  check_uplo(routine, uplo);
  require(uplo != Uplo::General, routine, "uplo is General but must be Lower or Upper");
  require_option(routine, "diag", diag, Diag::Unit);
  check_data(routine, a);
}

void check_norm(const char* routine, Norm norm, bool is_one_or_inf) {
  require_option(routine, "norm", norm, Norm::Frobenius);
  require(!is_one_or_inf || norm == Norm::One || norm == Norm::Inf, routine, "norm is ",
          norm == Norm::Max ? "Max" : "Frobenius", " but must be One or Inf");
}

void check_scalar(const char* routine, const char* name, const void* address) {
  require(address != nullptr, routine, name, " is not allocated");
}

void check_anorm(const char* routine, double anorm) {
  require(!(anorm < 0), routine, "anorm is ", anorm, " but must not be negative");
}

void check_itype(const char* routine, int itype) {
  require(itype >= 1 && itype <= 3, routine, "itype is ", itype, " but must be 1, 2 or 3");
}

void check_ipiv(const char* routine, const Argument& ipiv, const Argument& a) {
  const Index steps = std::min(a.rows, a.cols);
  require(ipiv.rows >= steps, routine, "ipiv has ", ipiv.rows, " entries but needs ", steps, ", as ", a);
  require(a.rows <= INT_MAX, routine, a, " but a pivot is an int, and cannot count that many rows");
  check_data(routine, a), check_data(routine, ipiv);
}

void check_swaps(const char* routine, const Argument& a, Index k1, Index k2, const Argument& ipiv, int incx) {
  require(incx == 1 || incx == -1, routine, "incx is ", incx, " but must be 1 or -1");
  require(k1 >= 1, routine, "k1 is ", k1, " but rows are counted from 1");
  require(k2 <= a.rows && k2 <= INT_MAX, routine, "k2 is ", k2, " but ", a);
  require(k2 <= ipiv.rows, routine, "k2 is ", k2, " but ipiv has ", ipiv.rows, " entries");
  check_data(routine, a), check_data(routine, ipiv);
}

void check_block_inverses(const char* routine, const Argument& a, const Argument& inverses) {
  const Index block = inverses.rows;
  require(a.rows == 0 ||
              (block > 0 && inverses.cols >= a.rows && inverses.cols <= (a.rows + block - 1) / block * block),
          routine, inverses, " but must be nb x ", a.rows, ", or as much wider as fills its last block, as ",
          a);
  check_data(routine, inverses);
}

void check_length(const char* routine, const Argument& vector, Index count, const Argument& a) {
  require(vector.rows >= count, routine, vector.name, " has ", vector.rows, " entries but needs ", count,
          ", as ", a);
  check_data(routine, a), check_data(routine, vector);
}

void check_least_squares(const char* routine, Op op, const Argument& a, const Argument& b) {
  check_op(routine, op);
  require(b.rows == std::max(a.rows, a.cols), routine, b, " but must have ", std::max(a.rows, a.cols),
          " rows, as ", a);
  check_data(routine, a), check_data(routine, b);
}

void check_solution(const char* routine, Op op, const Argument& a, const Argument& b, const Argument& x) {
  check_op(routine, op);
  const Index rows = op == Op::NoTrans ? a.rows : a.cols, cols = op == Op::NoTrans ? a.cols : a.rows;
  require(b.rows == rows, routine, b, " but must have ", rows, " rows, as ", a);
  require(x.rows == cols && x.cols == b.cols, routine, x, " but must be ", cols, " x ", b.cols, ", as ", a,
          " and ", b);
  for (const Argument& argument : {a, b, x}) check_data(routine, argument);
}

void check_generated(const char* routine, const Argument& a, bool is_rows) {
  require(is_rows ? a.rows <= a.cols : a.cols <= a.rows, routine, a, " but must not have more ",
          is_rows ? "rows than columns" : "columns than rows");
}

void check_applied(const char* routine, Side side, Op op, const Argument& a, bool is_rows,
                   const Argument& c) {
  require_option(routine, "side", side, Side::Right);
  check_op(routine, op);
  const Index order = is_rows ? a.cols : a.rows;
  require((side == Side::Left ? c.rows : c.cols) == order, routine, c, " but must have ", order,
          side == Side::Left ? " rows" : " columns", ", as ", a);
  check_data(routine, a), check_data(routine, c);
}

void check_reflectors(const char* routine, const Argument& a, const Argument& tau) {
  require(tau.rows <= std::min(a.rows, a.cols), routine, "tau has ", tau.rows,
          " entries but there are at most ", std::min(a.rows, a.cols), " reflectors, as ", a);
  check_data(routine, a), check_data(routine, tau);
}

void check_hessenberg(const char* routine, Index ilo, Index ihi, const Argument& a, const Argument& tau) {
  check_triangle(routine, Uplo::Lower, a);
  const Index last = std::max<Index>(a.rows, 1), least = std::min(ilo, a.rows);
  require(ilo >= 1 && ilo <= last, routine, "ilo is ", ilo, " but must be from 1 to ", last, ", as ", a);
  require(ihi >= least && ihi <= a.rows, routine, "ihi is ", ihi, " but must be from ", least, " to ", a.rows,
          ", as ", a);
  check_length(routine, tau, a.rows - 1, a);
}

void check_vect(const char* routine, Vect vect) { require_option(routine, "vect", vect, Vect::P); }

void check_orgbr(const char* routine, Vect vect, Index k, const Argument& a, const Argument& tau) {
  check_vect(routine, vect);
  require(k >= 0, routine, "k is ", k, " but must not be negative");
  const bool is_rows = vect == Vect::P;
  check_generated(routine, a, is_rows);
  const Index count = std::min(is_rows ? a.cols : a.rows, k);
  require((is_rows ? a.rows : a.cols) >= count, routine, a, " but must have at least ", count,
          is_rows ? " rows" : " columns", ", as k is ", k);
  check_length(routine, tau, count, a);
}

void check_option(const char* routine, const char* name, int value, int last) {
  require_option(routine, name, value, last);
}

}  // namespace gabbro::detail
