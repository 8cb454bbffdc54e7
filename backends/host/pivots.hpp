// What the factorizations do with a pivot, for a SIMD register that holds one of each of several matrices.
#pragma once

#include <host/simd.hpp>

namespace gabbro::detail::on_host::backend {

/// For complex elements, each real part stands in both of its places.
template <class T>
Pack<Real<T>> real_part(const Pack<T>& x) {
  return {is_complex<T> ? x.twice(0).parts : x.parts};
}

template <class T>
Pack<T>& operator*=(Pack<T>& x, const Pack<Real<T>>& factor) {
  x.parts *= factor.parts;
  return x;
}

template <class R>
[[gnu::always_inline]] inline bool is_positive(const Pack<R>& pivots) {
  return all_of(pivots.parts > Pack<R>::all(0));
}

template <class R>
Pack<R> positive_or_one(const Pack<R>& pivots) {
  return {pivots.parts > Pack<R>::all(0) ? pivots.parts : Pack<R>::all(1)};
}

template <class R>
Pack<R> square_root(Pack<R> x) {
  for (int e = 0; e < Pack<R>::size; ++e) x.parts[e] = std::sqrt(x.parts[e]);
  return x;
}

template <class R>
Pack<R> inverse_root(const Pack<R>& x) {
  return invert(square_root(x));
}

template <class T>
Pack<T> root_of_pivot(const Pack<T>& pivots) {
  const auto real = real_part(pivots);
  Pack<T> roots{real.parts > Pack<T>::all(0) ? square_root(positive_or_one(real)).parts : real.parts};
  for (int e = 1; is_complex<T> && e < 2 * Pack<T>::size; e += 2) roots.parts[e] = 0;
  return roots;
}

/// In each of the matrices of a[column][row], swaps row k with the first row before `end` whose element of
/// column k is largest, from column `first` on. Notes that row in swaps[matrix][k], with both counted from
/// `first`.
template <class T, int Size>
[[gnu::noinline]] void swap_in_pivots(Pack<T> (&a)[Size][Size], int k, int end, int first,
                                      unsigned char (*swaps)[Size]) {
  const auto size = [&](int i) {
    const Pack<T> magnitudes{denominators(Pack<Real<T>>{a[k][i].parts})};
    return is_complex<T> ? magnitudes.twice(0).parts + magnitudes.twice(1).parts : magnitudes.parts;
  };
  auto best = size(k);
  auto places = Pack<T>::all(static_cast<Real<T>>(k));
  auto place = places;
  for (int i = k + 1; i < end; ++i) {
    const auto candidate = size(i);
    place += Pack<T>::all(1);
    places = candidate > best ? place : places;
    best = candidate > best ? candidate : best;
  }

  // Each matrix's row is blended in and out of whole registers, since single elements would stall the next
  // loads.
  constexpr int count = Pack<T>::size;
  int rows[count];
  decltype(best > place) is_there[count];
  for (int z = 0; z < count; ++z) {
    const Real<T> row = places[is_complex<T> ? 2 * z : z];
    rows[z] = static_cast<int>(row);
    swaps[z][k - first] = static_cast<unsigned char>(rows[z] - first);
    is_there[z] = places == Pack<T>::all(row);
  }
  for (int j = first; j < Size; ++j) {
    const auto old = a[j][k].parts;
    auto gathered = old;
    decltype(best) others[count];
    unrolled<count>([&](auto z) { others[z] = a[j][rows[z]].parts; });
    unrolled<count>([&](auto z) {
      gathered = is_there[z] ? others[z] : gathered;
      a[j][rows[z]].parts = is_there[z] ? old : others[z];
    });
    a[j][k].parts = gathered;
  }
}

}  // namespace gabbro::detail::on_host::backend
