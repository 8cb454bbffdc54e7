// Turning the elements of several matrices into Packs, and back.
#pragma once

#include <host/simd.hpp>
#include <utility>

#if defined(__AVX512F__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define GABBRO_HAS_MASKS 1
#include <immintrin.h>
#else
#define GABBRO_HAS_MASKS 0
#endif

namespace gabbro::detail::on_host::backend {

/// Evenly spaced elements of as many matrices as a Pack holds. Matrix z's run starts at planes[z] + start.
template <class U>
struct Runs {
  using T = std::remove_const_t<U>;
  static constexpr int size = Pack<T>::size;

  U* const (&planes)[size];
  Index start, stride;
  int length;
  Index ahead;  ///< from each element to one that is to be prefetched

  /// Calls take(pack) for each place of the runs.
  template <class Take>
  [[gnu::always_inline]] void read(const Take& take) const {
    int done = 0;
    for (; fills_square(done); done += size) {
      const int count = min(length - done, size);
      Pack<T> square[size];
      unrolled<size>([&](auto z) { square[z] = load_first(at(z, done), count); });
      prefetch(done), transpose(square);
      unrolled<size>([&](auto e) {
        if (e < count) take(square[e]);
      });
    }
    for (; done < length; ++done) {
      T values[size];
      unrolled<size>([&](auto z) { values[z] = *at(z, done); });
      if (done % size == 0) prefetch(done);
      take(Pack<T>::load(values));
    }
  }

  /// Writes the Pack that give() returns to each place. A store that misses the cache holds up all later
  /// ones, so this prefetches too.
  template <class Give>
  [[gnu::always_inline]] void write(const Give& give) const {
    int done = 0;
    for (; fills_square(done); done += size) {
      const int count = min(length - done, size);
      Pack<T> square[size];
      unrolled<size>([&](auto e) { square[e] = e < count ? give() : Pack<T>(); });
      prefetch(done), transpose(square);
      unrolled<size>([&](auto z) { store_first(square[z], at(z, done), count); });
    }
    for (; done < length; ++done) {
      T values[size];
      give().store(values);
      if (done % size == 0) prefetch(done);
      unrolled<size>([&](auto z) { *at(z, done) = values[z]; });
    }
  }

 private:
  using Vector = typename VectorOf<Real<T>>::Type;
  static constexpr int parts = vector_bytes / sizeof(Real<T>);

  U* at(int z, int place) const { return planes[z] + (start + place * stride); }
  /// GCC drops a call to any function that only prefetches, a lambda included, unless it is inlined first.
  [[gnu::always_inline]] void prefetch(int place) const {
    for (int z = 0; z < size; ++z) __builtin_prefetch(at(z, place) + ahead);
  }

  /// Neighbouring elements are moved as vectors, and a square of those is transposed in registers.
  /// Only with masks can a vector be cut short.
  bool fills_square(int done) const { return stride == 1 && length - done >= (GABBRO_HAS_MASKS ? 1 : size); }

  /// Swaps the two blocks of order Block that lie off the diagonal of each block of twice that order, and
  /// goes on with larger ones.
  template <int Block = 1>
  [[gnu::always_inline]] static void transpose(Pack<T> (&square)[size]) {
    if constexpr (Block < size) {
      constexpr int width = Block * parts / size;
      unrolled<size / 2>([&](auto pair) {
        Vector& a = square[pair + pair / Block * Block].parts;
        Vector& b = square[pair + pair / Block * Block + Block].parts;
        const Vector evens = alternate<width, 0>(a, b, std::make_index_sequence<parts>());
        b = alternate<width, width>(a, b, std::make_index_sequence<parts>()), a = evens;
      });
      transpose<2 * Block>(square);
    }
  }

  /// Every other Width parts of a and of b in turn, starting at First.
  template <int Width, int First, std::size_t... E>
  [[gnu::always_inline]] static Vector alternate(Vector a, Vector b, std::index_sequence<E...> /*places*/) {
    return Vector{((E & Width) != 0 ? b : a)[(E & ~Width) + First]...};
  }

#if GABBRO_HAS_MASKS
  static __mmask16 mask(int count) { return (1U << count * sizeof(T) / 4) - 1; }
  static Pack<T> load_first(const T* from, int count) {
    return {Vector(_mm512_maskz_loadu_ps(mask(count), from))};
  }
  static void store_first(const Pack<T>& x, T* to, int count) {
    _mm512_mask_storeu_ps(to, mask(count), __m512(x.parts));
  }
#else
  static Pack<T> load_first(const T* from, int /*count*/) { return Pack<T>::load(from); }
  static void store_first(const Pack<T>& x, T* to, int /*count*/) { x.store(to); }
#endif
};

}  // namespace gabbro::detail::on_host::backend
