// The eigenpairs of a real symmetric tridiagonal matrix, and the SVD of a real bidiagonal one.
#pragma once

#include <gabbro/detail/pivots.hpp>
#include <kernels/reflector.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The power of two that brings a matrix whose largest element has this size to elements under 4.
template <class R>
GABBRO_KERNEL Scale<R> unit_scale(R size) {
  return Scale<R>::for_largest(Scale<R>::magnitude(size));
}

/// Or an upper bidiagonal matrix.
template <class R>
struct Tridiagonal {
  Matrix<R> d, e;
  const R* size = nullptr;  ///< If it is given, d and e have been multiplied by its unit_scale.

  Tridiagonal from(Index k) const { return {d.from(k, 0), e.from(k, 0), size}; }
  Tridiagonal<const R> as_input() const { return {d.as_input(), e.as_input(), size}; }
};

/// The eigenvalues number `first` to `first + count`, counted from 0, and bounds that they are known to keep.
template <class R>
struct Selection {
  int first, count;
  R lowest = -std::numeric_limits<R>::infinity(), highest = std::numeric_limits<R>::infinity();
};

/// A copy that the solvers work on: in double precision, scaled, finite, and with e(n - 1) = 0.
///
/// A bidiagonal matrix becomes Golub and Kahan's tridiagonal one of twice its order. That has a zero diagonal
/// with d and e in turn beside it, and its eigenvalues are the singular values and their negatives.
template <class R>
struct Normalized {
  int n;
  double *d, *e;
  double* size;         ///< of the Tridiagonal
  const R* outer_size;  ///< of the matrix that it was made from, or null
  const int* info;
  bool is_bidiagonal;

  /// If info is 0 but an element is Inf or NaN, info becomes 1. Unless it is then 0, the copy is zero.
  static Normalized of(Workspace& workspace, const Tridiagonal<const R>& given, int* info,
                       bool is_bidiagonal = false);
  static Index bytes_for(Index order) { return matrix_bytes<double>(2 * order + 1); }

  /// Waits for the device if the range is one of values.
  Selection<R> select(const Context& context, const Range& range) const;

  GABBRO_KERNEL double scaled(double x) const {
    return unit_scale(*size)(outer_size != nullptr ? unit_scale(*outer_size)(x) : x);
  }
  /// An eigenvalue of the copy as one of the caller's matrix.
  GABBRO_KERNEL R unscaled(double x, const Selection<R>& wanted) const {
    if (*info != 0) return not_a_number<R>();
    const auto value = static_cast<R>(unit_scale(*size).undo(x));
    return min(max(outer_size != nullptr ? unit_scale(*outer_size).undo(value) : value, wanted.lowest),
               wanted.highest);
  }
};

/// Writes the wanted eigenvalues to w, in ascending order.
template <class R>
void bisect(const Context& context, const Normalized<R>& t, const Selection<R>& wanted, const Matrix<R>& w);

/// Writes all singular values to s, in descending order.
template <class R>
void bisect_singular_values(const Context& context, const Normalized<R>& t, const Matrix<R>& s) {
  bisect(context, t, Selection<R>{t.n / 2, t.n / 2, 0}, s.first_rows(t.n / 2).rows_reversed());
}

/// The vector of the j-th wanted value is column columns[j].
template <class R>
struct SortedVectors {
  Matrix<const R> vectors;
  const int* columns;
};

/// Eigenvectors count as right ones.
template <class R>
struct Vectors {
  SortedVectors<R> right, left;
};

template <class R>
struct DivideAndConquer {
  /// What `solve` takes of the workspace, and the size of the buffer that it borrows.
  static Index bytes_for(Index n, bool is_svd = false, bool has_left = false);
  static Index buffer_bytes(Index n, bool is_svd = false);

  /// Writes the wanted eigenvalues to w in ascending order, or all singular values in descending order.
  static Vectors<R> solve(Workspace& workspace, const Normalized<R>& t, const Selection<R>& wanted,
                          const Matrix<R>& w, void* buffer, bool has_left = false);
};

}  // namespace gabbro::detail::GABBRO_BACKEND
