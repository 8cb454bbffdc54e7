// The host's SIMD registers, as wide as the compiler has been told that they are.
#pragma once

#include <core/scalar.hpp>
#include <cstring>

namespace gabbro::detail {
namespace on_host::backend {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64, vector_registers = 32;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32, vector_registers = 16;
#elif defined(__x86_64__)
inline constexpr int vector_bytes = 16, vector_registers = 16;
#else
inline constexpr int vector_bytes = 16, vector_registers = 32;
#endif

template <class R>
struct VectorOf;
template <>
struct VectorOf<float> {
  using Type = float __attribute__((vector_size(vector_bytes), may_alias));
};
template <>
struct VectorOf<double> {
  using Type = double __attribute__((vector_size(vector_bytes), may_alias));
};

/// The same element of neighbouring matrices of a batch, so that one instruction serves them all.
/// Complex elements lie as they do in memory, with their two parts side by side.
template <class T>
struct Pack {
  static constexpr int size = vector_bytes / sizeof(T);
  typename VectorOf<Real<T>>::Type parts;

  static Pack load(const T* from) {
    Pack pack;
    std::memcpy(&pack.parts, from, sizeof(Pack));
    return pack;
  }
  void store(T* to) const { std::memcpy(static_cast<void*>(to), &parts, sizeof(Pack)); }

  Pack conjugate() const {
    Pack mirrored = *this;
    for (int e = 1; e < 2 * size; e += 2) mirrored.parts[e] = -parts[e];
    return mirrored;
  }
  /// i times each complex element.
  Pack times_i() const {
    Pack turned;
    for (int e = 0; e < 2 * size; e += 2) turned.parts[e] = -parts[e + 1], turned.parts[e + 1] = parts[e];
    return turned;
  }
  /// The real (0) or imaginary (1) part of each complex element, in both of its places.
  Pack twice(int part) const {
    Pack doubled;
    for (int e = 0; e < 2 * size; ++e) doubled.parts[e] = parts[e - e % 2 + part];
    return doubled;
  }
};

template <class T>
Pack<T> operator*(const Pack<T>& a, const Pack<T>& b) {
  if constexpr (is_complex<T>) {
    return {a.twice(0).parts * b.parts + a.twice(1).parts * b.times_i().parts};
  } else {
    return {a.parts * b.parts};
  }
}

/// Whether any element may be zero.
template <class T>
bool has_zero(const Pack<T>& x) {
  constexpr int parts = is_complex<T> ? 2 : 1;
  bool found = false;
  for (int e = 0; e < parts * Pack<T>::size; e += parts) found |= x.parts[e] == 0;
  return found;
}

template <class T>
void multiply_subtract(Pack<T>& c, const Pack<T>& a, const Pack<T>& b) {
  c.parts -= (a * b).parts;
}

}  // namespace on_host::backend

template <class T>
struct Divisor<on_host::backend::Pack<T>> {
  using Pack = on_host::backend::Pack<T>;
  Pack reciprocal, scale;

  static Divisor of_pivot(const Pack& pivots) {
    Divisor all;
    if constexpr (is_complex<T>) {
      for (int e = 0; e < 2 * Pack::size; e += 2) {
        const auto one = Divisor<T>::of_pivot(T(pivots.parts[e], pivots.parts[e + 1]));
        all.reciprocal.parts[e] = one.reciprocal.real(), all.reciprocal.parts[e + 1] = one.reciprocal.imag();
        all.scale.parts[e] = all.scale.parts[e + 1] = one.scale;
      }
    } else {
      const auto ones = Pack{}.parts + 1;
      const auto d = pivots.parts == 0 ? ones : pivots.parts;
      all.scale.parts = (d < 0 ? -d : d) < Divisor<T>::smallest_normal ? ones * Divisor<T>::boost : ones;
      all.reciprocal.parts = ones / (d * all.scale.parts);
    }
    return all;
  }

  Pack operator()(const Pack& x) const { return Pack{x.parts * scale.parts} * reciprocal; }
};

}  // namespace gabbro::detail
