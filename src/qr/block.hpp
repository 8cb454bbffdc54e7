// Several reflectors as one.
#pragma once

#include <core/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// H_1 ... H_k = I - V T V^H, with V and T written out in full in the workspace.
template <class T>
struct Block {
  Matrix<T> v, t;

  /// For `count` reflectors that will be applied to C. Its rows run the way that C's do, as a BLAS needs.
  static Block in(Workspace& workspace, Index count, const Matrix<T>& c) {
    const auto v = workspace.matrix<T>(c.rows, count);
    return {c.row_stride < 0 ? v.rows_reversed() : v, workspace.matrix<T>(count, count)};
  }

  /// From the reflectors under the diagonal of A.
  void form(const Exec& exec, const Matrix<const T>& a, const Matrix<const T>& tau) const;

  /// C := op(I - V T V^H) C, with NoTrans or ConjTrans.
  void apply(const Exec& exec, Op op, Matrix<T> c, const int* unless = nullptr) const;
};

/// V^H C, in the workspace.
template <class T>
Matrix<T> inner_products(const Exec& exec, Workspace& workspace, Matrix<const T> v, Matrix<const T> c);

}  // namespace gabbro::detail::GABBRO_BACKEND
