// The precompiled inverses and condition estimates.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Space, class T>
void trtri(const ContextFor<Space>& context, Uplo uplo, Diag diag, Matrix<T> a, int* info);

template <class Space, class T>
void trtri_diag(const ContextFor<Space>& context, Uplo uplo, Diag diag, Matrix<const T> a,
                Matrix<T> inverses);

template <class Space, class T>
void potri(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, int* info);

template <class Space, class T>
void getri(const ContextFor<Space>& context, Matrix<T> a, Matrix<const int> pivots, int* info);

template <class Space, class T>
void gecon(const ContextFor<Space>& context, Norm norm, Matrix<const T> a, Number<Real<T>> size,
           Real<T>* result);

template <class Space, class T>
void pocon(const ContextFor<Space>& context, Uplo uplo, Matrix<const T> a, Number<Real<T>> size,
           Real<T>* result);

}  // namespace gabbro::detail
