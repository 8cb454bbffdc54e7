// The precompiled LU factorization. Pivots are a column, and one without rows means that there is no
// pivoting.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/pivots.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Space, class T>
void getrf(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> pivots, int* info);

/// Eliminates in B with the columns of a unit lower trapezoid. B's rows have been swapped already.
template <class Space, class T>
void lu_update(const ContextFor<Space>& context, Matrix<const T> l, Matrix<T> b);

/// getrf, when it has been done for the columns before `first`. Sets info only if that is still 0.
template <class Space, class T>
void getrf_from(const ContextFor<Space>& context, Matrix<T> a, Index first, Matrix<int> pivots, int* info);

template <class Space, class T>
void getrs(const ContextFor<Space>& context, Op op, Matrix<const T> a, Matrix<const int> pivots, Matrix<T> b,
           const int* skip = nullptr);

template <class Space, class T>
void gesv(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> pivots, Matrix<T> b, int* info);

/// The swaps first <= k < last, counted from 0. A pivot outside the range makes all of A NaN.
template <class Space, class T>
void laswp(const ContextFor<Space>& context, Matrix<T> a, Index first, Index last, Matrix<const int> pivots,
           bool undoes, const int* skip = nullptr, PivotRange range = PivotRange::AnyRow);

}  // namespace gabbro::detail
