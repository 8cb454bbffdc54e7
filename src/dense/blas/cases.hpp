// Folding the cases of a triangular solve into one.
#pragma once

#include <gabbro/detail/source.hpp>
#include <utility>

namespace gabbro::detail {

/// Makes op(A) X = B, or X op(A) = B, into A X = B, and returns which triangle that A has.
template <class A, class B>
Uplo move_to_left(Side side, Uplo uplo, Op op, A& a, B& b) {
  a = a.with(op);
  if (side == Side::Right) a = a.transposed(), b = b.transposed();
  return (op == Op::NoTrans) == (side == Side::Left) ? uplo : other(uplo);
}

/// The L and B of the same system as L X = B. An upper triangle, read backwards, is a lower one.
template <class T>
std::pair<Matrix<const T>, Matrix<T>> as_lower_system(Side side, Uplo uplo, Op op, Matrix<const T> a,
                                                      Matrix<T> b) {
  if (move_to_left(side, uplo, op, a, b) == Uplo::Lower) return {a, b};
  return {a.rows_reversed().cols_reversed(), b.rows_reversed()};
}

}  // namespace gabbro::detail
