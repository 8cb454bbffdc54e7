// Solving with a sparse triangle. Each backend takes the rows in the order that suits it.
#pragma once

#include <sparse/formats/structure.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// y := A^-1 x, where y is not x. The rows of A are in order of column, and have their diagonal.
template <class T>
Apply<Exec, T> triangular_solve(const Context& context, Uplo uplo, const Held<T, int>& a);

}  // namespace gabbro::detail::GABBRO_BACKEND
