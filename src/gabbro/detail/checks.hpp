// The run-time checks of arguments. Each throws gabbro::Error with the routine, the argument and its value.
#pragma once

#include <gabbro/types.hpp>

namespace gabbro::detail {

/// A matrix argument as an error message speaks of it.
struct Argument {
  const char* name;
  Index rows, cols;
  bool has_data;
  int unmet_alignment;  ///< the bytes to which the data should be aligned and are not, or 0

  template <class Matrix>
  Argument(const char* argument_name, const Matrix& matrix, bool needs_data = true)
      : name(argument_name),
        rows(matrix.rows),
        cols(matrix.cols),
        has_data(matrix.data != nullptr || !needs_data),
        unmet_alignment(alignment_unmet_by(matrix.data)) {}

  template <class T>
  static int alignment_unmet_by(const T* data) {
    return reinterpret_cast<std::uintptr_t>(data) % alignof(T) == 0 ? 0 : static_cast<int>(alignof(T));
  }
};

void check_gemm(const char* routine, Op op_a, Op op_b, const Argument& a, const Argument& b,
                const Argument& c);

/// For herk and syrk. `refused` is the transposition, if any, that the routine has no meaning for.
void check_rank_update(const char* routine, Uplo uplo, Op op, const Op* refused, const Argument& a,
                       const Argument& c);

void check_trsm(const char* routine, Side side, Uplo uplo, Op op, Diag diag, const Argument& a,
                const Argument& b);

/// One triangle of a square matrix.
void check_triangle(const char* routine, Uplo uplo, const Argument& a);

/// A X = B, given one triangle of A.
void check_system(const char* routine, Uplo uplo, const Argument& a, const Argument& b);

void check_info(const char* routine, const int* info);

/// The numbers that describe a batch of column-major matrices at `data`.
void check_raw_batch(const char* routine, const void* data, Index m, Index n, Index ld, Index count);

/// A column with an entry for each of `count` matrices.
void check_entries(const char* routine, const Argument& column, Index count);

/// Column-major matrices, `stride` apart, that are about to be written.
void check_disjoint(const char* routine, Index m, Index n, Index ld, Index stride, Index count);

/// A batch that must have as many matrices as the first one of its call.
void check_count(const char* routine, const Argument& a, Index count, const Argument& first,
                 Index first_count);

void check_has_infos(const char* routine, bool has_infos);

void check_pivots(const char* routine, const Argument& ipivs, Index count, Index steps);

/// op(A) X = B, given all of A.
void check_lu_system(const char* routine, Op op, const Argument& a, const Argument& b);

void check_data(const char* routine, const Argument& a);
void check_uplo(const char* routine, Uplo uplo);  ///< General is allowed.
void check_op(const char* routine, Op op);
void check_mirror(const char* routine, Op op);  ///< Trans or ConjTrans
void check_notation(const char* routine, Notation notation);

/// A and B have the same extents.
void check_alike(const char* routine, const Argument& a, const Argument& b);

/// A triangle or a trapezoid.
void check_trapezoid(const char* routine, Uplo uplo, Diag diag, const Argument& a);

void check_norm(const char* routine, Norm norm, bool is_one_or_inf = false);

/// Where a scalar result goes, or comes from.
void check_scalar(const char* routine, const char* name, const void* address);

void check_anorm(const char* routine, double anorm);
void check_itype(const char* routine, int itype);

/// The pivots of one matrix.
void check_ipiv(const char* routine, const Argument& ipiv, const Argument& a);

void check_swaps(const char* routine, const Argument& a, Index k1, Index k2, const Argument& ipiv, int incx);

/// A buffer for the inverses of the diagonal blocks of A, side by side.
void check_block_inverses(const char* routine, const Argument& a, const Argument& inverses);

/// A vector that a routine on A needs at least `count` entries of.
void check_length(const char* routine, const Argument& vector, Index count, const Argument& a);

/// op(A) X = B, where B has room for X too.
void check_least_squares(const char* routine, Op op, const Argument& a, const Argument& b);

/// op(A) X = B, with X apart from B.
void check_solution(const char* routine, Op op, const Argument& a, const Argument& b, const Argument& x);

/// A is to become columns, or rows, of a Q.
void check_generated(const char* routine, const Argument& a, bool is_rows);

/// A holds the reflectors, in its columns or its rows, of a Q that is applied to C.
void check_applied(const char* routine, Side side, Op op, const Argument& a, bool is_rows, const Argument& c);

/// A has room for a reflector for each tau.
void check_reflectors(const char* routine, const Argument& a, const Argument& tau);

void check_hessenberg(const char* routine, Index ilo, Index ihi, const Argument& a, const Argument& tau);

void check_vect(const char* routine, Vect vect);

/// A is to become gebrd's Q or P^H, where `k` is the other extent of the matrix that was reduced.
void check_orgbr(const char* routine, Vect vect, Index k, const Argument& a, const Argument& tau);

void check_option(const char* routine, const char* name, int value, int last);

}  // namespace gabbro::detail
