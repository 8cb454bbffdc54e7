// The checks that single matrices and batches share.
#pragma once

#include "batches.hpp"

namespace gabbro::tester {

/// The product of some extents, for counting operations.
template <class... Extents>
double volume(Extents... extents) {
  return (static_cast<double>(extents) * ...);
}

inline double lu_multiply_adds(Index m, Index n) {
  const Index order = std::min(m, n);
  return volume(m, n, order) - volume(m + n, order, order) / 2 + volume(order, order, order) / 3;
}

/// On the right side, the transposed equation is checked.
template <class T>
double trsm_residual(const Options& o, T alpha, const Operand<T>& a, const Operand<T>& b) {
  const Op turn = o.side == Side::Left ? Op::NoTrans : Op::Trans;
  const auto t = triangle(a.original(), o.uplo, o.diag).with(o.op_a).with(turn);
  const auto x = whole(b.result()).with(turn);
  const auto p = x.signs();
  const auto given = whole(b.original()).with(turn) * p;
  return scaled_residual<T>(t * (x * p), combine(alpha, given, 0.0, given), a.original().first.rows,
                            t.norm() * x.reach());
}

/// With pivoting the entries grow, and the measure is LAPACK's own.
template <class T>
double lu_residual(const Batch<T>& a, const Batch<T>& factors, const PivotRows& ipivs, bool pivots) {
  const Index m = a.first.rows, n = a.first.cols;
  auto l = triangle(factors, Uplo::Lower, Diag::Unit);
  auto u = triangle(factors, Uplo::Upper);
  l.batch.first.cols = u.batch.first.rows = std::min(m, n);
  const auto given = whole(a);
  const auto x = given.signs();
  return scaled_residual<T>(l * (u * x), swapped(given * x, ipivs), pivots ? m * n : std::max(m, n),
                            given.norm());
}

/// Of A X = B.
template <class T>
double system_residual(const Meaning<T>& a, const Operand<T>& b, Index terms) {
  const auto x = whole(b.result());
  const auto p = x.signs();
  return scaled_residual<T>(a * (x * p), whole(b.original()) * p, terms, a.norm() * x.reach());
}

template <class T>
double getrs_residual(Op op, const Batch<T>& factors, const PivotRows& ipivs, const Operand<T>& b) {
  const auto l = triangle(factors, Uplo::Lower, Diag::Unit).with(op);
  const auto u = triangle(factors, Uplo::Upper).with(op);
  const auto x = whole(b.result());
  const auto p = x.signs();
  const auto left =
      op == Op::NoTrans ? swapped(l * (u * (x * p)), ipivs, true) : u * (l * swapped(x * p, ipivs));
  return scaled_residual<T>(left, whole(b.original()) * p, factors.first.rows,
                            l.norm() * u.norm() * x.reach());
}

template <class T>
double getri_residual(const Batch<T>& factors, const Batch<T>& result, const PivotRows& ipivs) {
  const auto l = triangle(factors, Uplo::Lower, Diag::Unit);
  const auto u = triangle(factors, Uplo::Upper);
  const auto inverse = whole(result);
  const auto x = inverse.signs();
  return scaled_residual<T>(inverse * swapped(l * (u * x), ipivs, true), x, factors.first.rows,
                            inverse.norm() * l.norm() * u.norm());
}

}  // namespace gabbro::tester
