// Householder's reflector for a column of a matrix that has been scaled to a norm near 1.
#pragma once

#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// H = I - tau v v^H with v = (1, scale x) takes (alpha, x) to (beta, 0). Nothing can overflow in such a
/// matrix, and an x whose squares underflow is far below its rounding errors, and so counts as zero.
template <class T>
struct Larfg {
  using R = Real<T>;
  R beta;
  T tau = T(0), scale = T(0);

  /// `squares` is the sum of those of x.
  GABBRO_KERNEL Larfg(const T& alpha, R squares) : beta(real_part(alpha)) {
    if (squares + squared(imaginary_part(alpha)) < min_ordinary<R>) return;
    beta = -std::copysign(std::sqrt(squared(alpha) + squares), real_part(alpha));
    tau = (beta - alpha) * backend::reciprocal(beta);
    scale = is_complex<T> ? conjugate(alpha - beta) * backend::reciprocal(squared(alpha - beta))
                          : T(backend::reciprocal(real_part(alpha - beta)));
  }
};

/// H^H A H = A - v w^H - w v^H. This is an element of w, from those of v and y = A v, and from v^H y.
template <class T>
GABBRO_KERNEL T two_sided(const T& tau, Real<T> v_y, const T& v, const T& y) {
  return tau * y - squared(tau) * v_y / 2 * v;
}

template <class T>
GABBRO_KERNEL Real<T> real_product(const T& x, const T& y) {
  return real_part(conjugate(x) * y);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
