// One level of divide and conquer's tree, and what its kernels pass to each other.
#pragma once

#include <dense/eig/tridiagonal/secular.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Joins the solved blocks [begin, middle) and [middle, end) of the diagonal.
///
/// A block of a bidiagonal matrix has those columns, but lacks its last row. Its last right vector spans the
/// null space that this leaves. A merge adds the row that the top half lacks.
struct Merge {
  int number, begin, middle, end;

  /// Near the leaves, a merge may have nothing to join.
  GABBRO_KERNEL bool exists() const { return begin < middle && middle < end; }
  GABBRO_KERNEL int size() const { return end - begin; }
};

/// The 2^depth merges of a level, which differ in size by at most one.
struct Level {
  int n, depth;

  KOKKOS_FUNCTION int merges() const { return 1 << depth; }
  KOKKOS_FUNCTION int longest() const { return ceil_div(n, merges()); }
  KOKKOS_FUNCTION int longest_half() const { return ceil_div(longest(), 2); }

  GABBRO_KERNEL Merge operator[](int number) const {
    const auto edge = [&](Index halves) { return static_cast<int>(halves * n >> (depth + 1)); };
    return {number, edge(2 * Index{number}), edge(2 * Index{number} + 1), edge(2 * Index{number} + 2)};
  }
  GABBRO_KERNEL Merge holding(int i) const {
    return (*this)[static_cast<int>((((i + Index{1}) << depth) - 1) / n)];
  }
};

/// (column `kept`, column `dropped`) := those times [c -s; s c].
struct Rotation {
  double c, s;
  int kept, dropped;
};

/// What deflation leaves of a merge.
struct Deflated {
  int poles;
  int in_top, in_bottom;  ///< Of their columns, so many of the first have elements in the top half, and of
                          ///< the last in the bottom.
  int rotations;
  double rho;
  bool has_zero;  ///< whether the least singular value is above 0 only because deflation has made it so
};

/// Arrays of n elements. A merge has the part of each from its `begin` on.
struct Merges {
  bool is_svd;
  const double* e;  ///< of a Normalized matrix
  double* values;   ///< the eigenvalue of each column of the vectors, which are in no order

  double *sorted_values, *sorted_z;
  int* sorted_columns;

  int *survivors, *candidates, *halves;  ///< for deflation's own use
  Rotation* rotations;
  Deflated* deflated;  ///< at the merge's `begin`

  double *poles, *weights, *exact_weights;
  Root* roots;
  int* columns;  ///< of each pole, and later of its root
  int* places;   ///< each pole's place in the product's inner dimension
  int* sources;  ///< the column in each place

  /// The columns of a merge that have a value.
  GABBRO_KERNEL int valued(const Merge& merge) const { return merge.size() - (is_svd ? 1 : 0); }
  GABBRO_KERNEL Deflated of(const Merge& merge) const {
    return merge.exists() ? deflated[merge.begin] : Deflated();
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
