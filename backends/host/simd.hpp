// The host's SIMD registers, as wide as the compiler has been told that they are.
#pragma once

#include <cstring>
#include <gabbro/detail/scalar.hpp>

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

/// Calls f(0), ..., f(Count - 1) with constants, so that arrays which they index stay in registers.
template <int Count, class F>
[[gnu::always_inline]] inline void unrolled(const F& f) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(f);
    f(std::integral_constant<int, Count - 1>());
  }
}

/// Whether a comparison of vectors holds in every place. It halves their number until one is left.
template <int Left = 0, class Truths>
[[gnu::always_inline]] inline bool all_of(const Truths& holds) {
  constexpr int places = sizeof(holds) / sizeof(holds[0]), half = (Left == 0 ? places : Left) / 2;
  if constexpr (half == 0) {
    return holds[0] != 0;
  } else {
    Truths others = holds;
    for (int e = 0; e < places; ++e) others[e] = holds[e ^ half];
    return all_of<half>(holds & others);
  }
}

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
  /// `x` in every place. A literal beside a vector would mean the same, but with 16 floats it crashes
  /// nvcc 13.0.
  static auto all(Real<T> x) { return Pack().parts + x; }
  /// Keeps the compiler from reading it from memory anew for each use.
  static Pack load_once(const T* from) {
    Pack pack = load(from);
#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
    asm("" : "+v"(pack.parts));
#endif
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

/// detail::denominator of each element, in each of its places.
template <class T>
auto denominators(const Pack<T>& x) {
  if constexpr (is_complex<T>) {
    const Pack<T> squares{x.parts * x.parts};
    return squares.twice(0).parts + squares.twice(1).parts;
  } else {
    return x.parts < Pack<T>::all(0) ? -x.parts : x.parts;
  }
}

template <class T>
[[gnu::always_inline]] inline bool is_ordinary(const Pack<T>& x) {
  const auto sizes = denominators(x);
  return all_of((sizes >= Pack<T>::all(min_ordinary<Real<T>>)) &
                (sizes <= Pack<T>::all(max_ordinary<Real<T>>)));
}

template <class T>
Pack<T> invert(const Pack<T>& x) {
  if constexpr (is_complex<T>) {
    return {x.conjugate().parts * (Pack<T>::all(1) / denominators(x))};
  } else {
    return {Pack<T>::all(1) / x.parts};
  }
}

template <class T, class Factor>
Pack<T> operator*(const Pack<T>& a, const Factor& b) {
  if constexpr (is_complex<Factor>) {
    return {a.parts * b.real() + a.times_i().parts * b.imag()};
  } else {
    return {a.parts * b};
  }
}

template <class T>
void load(Pack<T>& cell, const T* from) {
  cell = Pack<T>::load(from);
}
template <class T>
void store(const Pack<T>& cell, T* to) {
  cell.store(to);
}

template <class T>
Pack<T> conjugate_if([[maybe_unused]] bool condition, const Pack<T>& x) {
  if constexpr (is_complex<T>) {
    return condition ? x.conjugate() : x;
  } else {
    return x;
  }
}

template <class T>
void multiply_add(Pack<T>& c, const Pack<T>& a, const Pack<T>& b) {
  c.parts += (a * b).parts;
}
template <class T>
void multiply_subtract(Pack<T>& c, const Pack<T>& a, const Pack<T>& b) {
  c.parts -= (a * b).parts;
}
template <class T>
void multiply_subtract(Pack<T>& c, const Pack<T>& a, const T& b) {
  c.parts -= (a * b).parts;
}

}  // namespace on_host::backend

template <class T>
inline constexpr int cell_size<on_host::backend::Pack<T>> = on_host::backend::Pack<T>::size;

template <class T>
struct Divisor<on_host::backend::Pack<T>> {
  using Pack = on_host::backend::Pack<T>;
  Pack reciprocal, scale;

  static Divisor from_reciprocal(const Pack& inverse) { return {inverse, {Pack::all(1)}}; }

  static Divisor of(const Pack& d) { return of_each(d, Divisor<T>::of); }
  static Divisor of_pivot(const Pack& d) { return of_each(d, Divisor<T>::of_pivot); }

  /// Ordinary elements get the same bits as when all are ordinary, whatever their neighbours are.
  [[gnu::noinline, gnu::cold]] static Divisor of_each(const Pack& pivots, Divisor<T> (*of_one)(const T&)) {
    T d[Pack::size];
    pivots.store(d);
    Divisor all = from_reciprocal(pivots);
    T safe[Pack::size];
    for (int e = 0; e < Pack::size; ++e) safe[e] = is_ordinary(d[e]) ? d[e] : T(1);
    invert(Pack::load(safe)).store(safe);
    constexpr int parts = is_complex<T> ? 2 : 1;
    for (int e = 0; e < Pack::size; ++e) {
      if (is_ordinary(d[e])) continue;
      const auto one = of_one(d[e]);
      safe[e] = one.reciprocal;
      all.scale.parts[parts * e] = all.scale.parts[parts * e + parts - 1] = one.scale;
    }
    all.reciprocal = Pack::load(safe);
    return all;
  }

  Pack operator()(const Pack& x) const { return Pack{x.parts * scale.parts} * reciprocal; }
};

}  // namespace gabbro::detail
