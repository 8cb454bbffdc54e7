// The largest of some sizes, as a kind of sum.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A sum that keeps its largest term, or a NaN.
struct Largest {
  double size;

  GABBRO_KERNEL Largest operator+(const Largest& x) const {
    return {x.size > size || std::isnan(x.size) ? x.size : size};
  }
  GABBRO_KERNEL double value() const { return size; }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
