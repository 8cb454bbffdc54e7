// Products in single precision on matrix units that take fewer digits.
#pragma once

#include <runtime/context.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// C := alpha A B + beta C as three of the vendor's products in TF32, which together keep nearly all digits.
/// Does nothing, and returns false, unless that is the faster way. The BLAS must be able to express it.
template <class T>
bool multiply_split(const Context& context, T alpha, const Matrix<const T>& a, const Matrix<const T>& b,
                    T beta, const Matrix<T>& c);

}  // namespace gabbro::detail::GABBRO_BACKEND
