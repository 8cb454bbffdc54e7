// Whether a triangle is singular.
#pragma once

#include <runtime/context.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Queues setting info to 0, or to k if A(k, k) is the first that is exactly zero. A has no more rows than
/// columns.
template <class T>
void find_zero(const Context& context, const Matrix<T>& a, int* info);

}  // namespace gabbro::detail::GABBRO_BACKEND
