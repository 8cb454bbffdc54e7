// What the batched QR routines come down to.
#pragma once

#include <batched/algorithms.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

enum class Reflect {
  Factor,   ///< C = Q R, where C is A itself
  Project,  ///< C := Q^H C
  Expand,   ///< C := Q C, where C counts as zero under its row for the last reflector
};

template <class T>
struct Reflection {
  Reflect what;
  Batch<const T> a;  ///< If it is conjugated, so is tau.
  Matrix<T> taus;    ///< a row for each matrix
  Batch<T> c;
};

template <class T>
void reflect(const Context& context, const Reflection<T>& all);

}  // namespace gabbro::detail::GABBRO_BACKEND
