// The run-time checks of arguments. Each throws gabbro::Error with the routine, the argument and its value.
#pragma once

#include <gabbro/types.hpp>

namespace gabbro::detail {

/// A matrix argument as an error message speaks of it.
struct Argument {
  const char* name;
  Index rows, cols;
  bool has_data;

  template <class Matrix>
  Argument(const char* argument_name, const Matrix& matrix)
      : name(argument_name), rows(matrix.rows), cols(matrix.cols), has_data(matrix.data != nullptr) {}
};

void check_gemm(Op op_a, Op op_b, const Argument& a, const Argument& b, const Argument& c);

/// For herk and syrk. `refused` is the transposition, if any, that the routine has no meaning for.
void check_rank_update(const char* routine, Uplo uplo, Op op, const Op* refused, const Argument& a,
                       const Argument& c);

void check_trsm(Side side, Uplo uplo, Op op, Diag diag, const Argument& a, const Argument& b);

/// One triangle of a square matrix.
void check_triangle(const char* routine, Uplo uplo, const Argument& a);

/// A X = B, given one triangle of A.
void check_system(const char* routine, Uplo uplo, const Argument& a, const Argument& b);

void check_info(const char* routine, const int* info);

/// The numbers that describe a batch of column-major matrices at `data`.
void check_raw_batch(const char* routine, const void* data, Index m, Index n, Index ld, Index count);

/// Column-major matrices, `stride` apart, that are about to be written.
void check_disjoint(const char* routine, Index m, Index n, Index ld, Index stride, Index count);

void check_infos(const char* routine, const Argument& infos, Index count);

/// A batch of `count` matrices like `first`, with an info for each.
void check_batch(const char* routine, const Argument& first, Index count, const Argument& infos);

}  // namespace gabbro::detail
