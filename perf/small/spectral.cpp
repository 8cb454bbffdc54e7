#include "spectral.hpp"

namespace gabbro::tester::small {

Vectors weighted(const Vectors& x, const Vectors& y) {
  Vectors product("weighted", x.size());
  Kokkos::parallel_for(
      "gabbro-tester::weighted", Range(0, static_cast<Index>(x.size())),
      KOKKOS_LAMBDA(Index e) { product(e) = x(e) * y(e); });
  return product;
}

double extent_of(const Vectors& x) { return distance(x, Vectors("zeros", x.size())); }

double disorder(const Vectors& values, Index n, bool ascend) {
  return largest_of(
      static_cast<Index>(values.size()), KOKKOS_LAMBDA(Index e) {
        const bool is_last = e % n == n - 1;
        const double value = values(e).real(), next = !is_last ? values(e + 1).real() : ascend ? value : 0;
        return (ascend ? value <= next : value >= next) ? 0.0 : HUGE_VAL;
      });
}

}  // namespace gabbro::tester::small
