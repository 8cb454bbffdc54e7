// The tester makes and checks every scalar as a double complex one, with plain kernels of its own.
#pragma once

#include <cmath>

#include "operand.hpp"

namespace gabbro::tester {

using Wide = Kokkos::complex<double>;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

template <class T>
KOKKOS_FUNCTION Wide widen(const T& x) {
  if constexpr (is_complex<T>) {
    return {x.real(), x.imag()};
  } else {
    return {x, 0};
  }
}

template <class T>
KOKKOS_FUNCTION T narrow(const Wide& x) {
  if constexpr (is_complex<T>) {
    return {static_cast<Real<T>>(x.real()), static_cast<Real<T>>(x.imag())};
  } else {
    return static_cast<T>(x.real());
  }
}

/// A number in (0, 1) that depends on nothing but the arguments.
KOKKOS_INLINE_FUNCTION double uniform(Index position, int seed) {
  auto bits = static_cast<std::uint64_t>(position) * 64 + static_cast<std::uint64_t>(seed) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29U) * 0x9E3779B97F4A7C15ULL;
  return (static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52;
}

/// Calls f(b, i, j) on each element of a batch.
template <class T, class F>
void for_each_entry(const Batch<T>& batch, const F& f) {
  const Index rows = batch.first.rows;
  const Index cols = batch.first.cols;
  Kokkos::parallel_for(
      "gabbro-tester::entries", Range(0, batch.count * rows * cols),
      KOKKOS_LAMBDA(Index e) { f(e / (rows * cols), e % rows, e / rows % cols); });
}

}  // namespace gabbro::tester
