// The precompiled forming of each Q of a batch. Its arguments have been checked.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <gabbro/detail/context.hpp>

namespace gabbro::detail {

/// Q, which holds leading columns of the identity, becomes those of batched::geqrf's Q. `taus` has a row for
/// each matrix.
template <class Space, class T>
void batched_orgqr(const ContextFor<Space>& context, Batch<const T> a, Matrix<T> taus, Batch<T> q);

}  // namespace gabbro::detail
