// The precompiled Cholesky factorization, and what uses it.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Space, class T>
void potrs(const ContextFor<Space>& context, Uplo uplo, Matrix<const T> a, Matrix<T> b,
           const int* skip = nullptr);

/// With an empty B this is potrf.
template <class Space, class T>
void posv(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<T> b, int* info);

/// A -= L L1^H in a lower trapezoid, where L1 is as many of L's rows as A has columns.
template <class Space, class T>
void cholesky_update(const ContextFor<Space>& context, Matrix<const T> l, Matrix<T> a);

/// Factors a lower trapezoid that starts at column `origin` of its matrix. Sets info only if that is still 0.
template <class Space, class T>
void cholesky_columns(const ContextFor<Space>& context, Matrix<T> a, Index origin, int* info);

template <class Space, class T>
void hegst(const ContextFor<Space>& context, int itype, Uplo uplo, Matrix<T> a, Matrix<const T> b);

}  // namespace gabbro::detail
