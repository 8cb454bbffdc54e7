// The triangular solve with one right-hand side, which trsm hands over once it has folded its cases.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// x := alpha L^-1 x.
template <class T>
void solve_vector(const Exec& exec, T alpha, Matrix<const T> l, bool is_unit, Matrix<T> x, const int* unless);

}  // namespace gabbro::detail::GABBRO_BACKEND
