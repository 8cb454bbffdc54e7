// The lower triangle and the diagonal of a distributed matrix.
#pragma once

#include <distributed/grid/panels.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// C := alpha L R^H + beta C in the lower triangle of a Hermitian C. L goes with C's rows, and R with its
/// columns.
template <class T>
struct TriangleUpdate {
  T alpha;
  GridPanel<const T> l, r;
  Cyclic<T> c;
  T beta = T(1);

  /// In some of C's columns, down to the last of L's rows.
  void in(RankGrid& grid, Range cols) const;
  /// In a slice of columns that reach to that row, between two fractions of their area.
  void in(RankGrid& grid, Range cols, double from, double to) const;
};

/// Returns k if A(k, k) is the first that is exactly zero, counted from 1, or else 0. It waits.
template <class T>
int first_zero(RankGrid& grid, const Cyclic<const T>& a);

}  // namespace gabbro::detail::GABBRO_BACKEND
