// How gels keeps clear of overflow and underflow.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The power of two by which gels multiplies a matrix whose largest element has this size. As in LAPACK, it
/// goes only as far as the edge of the ordinary range: any further, and the smallest elements would be lost.
template <class R>
KOKKOS_INLINE_FUNCTION R scaling_for(R size) {
  size = min(size, R{Divisor<R>::largest});  // The size of a finite complex number may be infinite.
  R factor = 1;
  while (size * factor >= 2 * max_ordinary<R>) factor /= 2;
  while (size > 0 && size * factor < min_ordinary<R>) factor *= 2;
  return factor;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
