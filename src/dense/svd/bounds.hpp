// The workspace bounds that these routines need to know of each other.
#pragma once

#include <dense/bounds.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// With so many left and right vectors.
template <class T>
Index gesvd_workspace(const Context& context, const Matrix<const T>& a, Index left, Index right);

template <class T>
Index geqp3_workspace(const Context& context, Index m, Index n);

}  // namespace gabbro::detail::GABBRO_BACKEND
