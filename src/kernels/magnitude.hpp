// The size of a real or complex number, as Scale counts it.
#pragma once

#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
GABBRO_KERNEL unsigned magnitude_of(const T& x) {
  using Size = Scale<Real<T>>;
  return max(Size::magnitude(real_part(x)), is_complex<T> ? Size::magnitude(imaginary_part(x)) : 0);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
