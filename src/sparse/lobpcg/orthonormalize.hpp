// Orthonormal bases by Householder's reflectors, which a loss of rank cannot harm.
#pragma once

#include <sparse/arrays.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Makes the columns from `first` on orthonormal, and orthogonal to those before, with the same span or a
/// wider.
///
/// The reflectors keep the relative accuracy of tiny entries, except in their pivot rows, which are the
/// first. With `swaps`, row k changes places with row swaps[k] for that purpose.
template <class T>
void orthonormalize(const Context& context, const Matrix<T>& a, Index first, const Index* swaps = nullptr);

/// The swaps that bring the `count` rows of least size to the top, in order. An error there does the least
/// harm to a product with the matrix that has rows of these sizes. Waits.
template <class T>
Array<Index> lightest_rows_first(const Context& context, const Matrix<T>& row_sizes, Index count);

}  // namespace gabbro::detail::GABBRO_BACKEND
