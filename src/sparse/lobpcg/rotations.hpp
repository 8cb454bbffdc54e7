// The eigenpairs of a small dense Hermitian matrix.
#pragma once

#include <sparse/arrays.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Queues A = Z diag(values) Z^H, with the values rising or falling. A is overwritten, and need be Hermitian
/// only to rounding.
template <class T>
void diagonalize(const Context& context, const Matrix<T>& a, bool rises, Real<T>* values, const Matrix<T>& z);

}  // namespace gabbro::detail::GABBRO_BACKEND
