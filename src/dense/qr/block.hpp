// Several reflectors as one, in the compact WY form (Schreiber and Van Loan, 1989). It is applied by GEMMs,
// so the factor is only read.
#pragma once

#include <runtime/workspace.hpp>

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

  /// What `in` takes for `count` reflectors of length m.
  static Index bytes_for(Index m, Index count) {
    return matrix_bytes<T>(m, count) + matrix_bytes<T>(count, count);
  }
  static Index form_workspace(const Context& context, Index m, Index count);
  static Index apply_workspace(const Context& context, Index m, Index count, Index cols);

  /// From the reflectors under the diagonal of A.
  void form(const Context& context, const Matrix<const T>& a, const Matrix<const T>& tau) const;

  /// op(T) V^H C, in the workspace.
  Matrix<const T> coefficients(Workspace& workspace, Op op, const Matrix<const T>& c) const;

  /// C := op(I - V T V^H) C, with NoTrans or ConjTrans.
  void apply(const Context& context, Op op, Matrix<T> c, const int* skip = nullptr) const;
};

/// The T of a block, from its reflectors' tau and S = V^H V, which is overwritten.
template <class T>
void form_triangle(const Context& context, const Matrix<const T>& tau, const Matrix<T>& s,
                   const Matrix<T>& t);

/// For an m x `count` V and an m x `cols` C.
template <class T>
Index inner_products_workspace(const Context& context, Index m, Index count, Index cols);

/// V^H C, in the workspace. Where C is wider than V, that may be a conjugated view.
template <class T>
Matrix<T> inner_products(Workspace& workspace, Matrix<const T> v, Matrix<const T> c);

}  // namespace gabbro::detail::GABBRO_BACKEND
