// The precompiled L D L^T and L D L^H factorizations.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Space, class T>
void sytrf(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a, Matrix<int> pivots,
           int* info);

template <class Space, class T>
void sytrs(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<const T> a,
           Matrix<const int> pivots, Matrix<T> b, const int* skip = nullptr);

template <class Space, class T>
void sysv(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a, Matrix<int> pivots,
          Matrix<T> b, int* info);

template <class Space, class T>
void inertia(const ContextFor<Space>& context, Uplo uplo, Matrix<const T> a, Matrix<const int> pivots,
             Inertia* counts);

}  // namespace gabbro::detail
