// The sparse routines' checks of their arguments, as far as the host can see those.
#pragma once

#include <gabbro/detail/entries/sparse.hpp>
#include <gabbro/detail/overlap.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {

void check_square(const char* routine, const Pattern& a);

/// y = A x.
void check_vectors(const char* routine, const Pattern& a, const Argument& x, const Argument& y);

/// A callable has none.
template <class T>
Footprint values_of(const Sparse<const T>& a, const char* name = "A") {
  return {name, Matrix<const T>{a.values, a.values != nullptr ? a.size : 0, 1, 1, 0}};
}

void check_options(const char* routine, const sparse::Options& options);

}  // namespace gabbro::detail
