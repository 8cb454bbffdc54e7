// The precompiled BLAS. Each product is C := alpha (the product) + beta C.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Space, class T>
void gemm(const ContextFor<Space>& context, T alpha, Matrix<const T> a, Matrix<const T> b, T beta,
          Matrix<T> c, const int* skip = nullptr);

template <class Space, class T>
void gemv(const ContextFor<Space>& context, T alpha, Matrix<const T> a, Matrix<const T> x, T beta,
          Matrix<T> y);

/// A B, in one triangle of C. If that is Hermitian, its diagonal is taken, and left, real. A lower C may
/// have more rows than columns.
template <class Space, class T>
void gemm_triangle(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a,
                   Matrix<const T> b, T beta, Matrix<T> c);

/// A A^T, or A A^H.
template <class Space, class T>
void rank_update(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a,
                 T beta, Matrix<T> c) {
  gemm_triangle(context, symmetry, uplo, alpha, a, mirrored(symmetry, a), beta, c);
}

/// A B^T + B A^T, or the same with adjoints and the second alpha conjugated.
template <class Space, class T>
void rank_two_update(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, T alpha,
                     Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c) {
  gemm_triangle(context, symmetry, uplo, alpha, a, mirrored(symmetry, b), beta, c);
  gemm_triangle(context, symmetry, uplo, conjugate_if(symmetry == Symmetry::Hermitian, alpha), b,
                mirrored(symmetry, a), T(1), c);
}

template <class Space, class T>
void symm(const ContextFor<Space>& context, Symmetry symmetry, Side side, Uplo uplo, T alpha,
          Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c);

template <class Space, class T>
void trmm(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Diag diag, T alpha,
          Matrix<const T> a, Matrix<T> b);

template <class Space, class T>
void trsm(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Diag diag, T alpha,
          Matrix<const T> a, Matrix<T> b, const int* skip = nullptr);

}  // namespace gabbro::detail
