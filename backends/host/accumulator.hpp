// The host's accumulator: a tile in the cache, multiplied through a block of SIMD registers.
#pragma once

#include <algorithm>
#include <core/panel.hpp>
#include <host/simd.hpp>

namespace gabbro::detail::on_host::backend {

/// Columns an odd number of cache lines apart fall into different cache sets.
template <class T>
constexpr int pitch(int rows) {
  constexpr int line = 64 / sizeof(T);
  return (pieces(rows, line) | 1) * line;
}

/// The register block: three vectors high, and as wide as the registers allow. Complex products take two
/// sums for each element.
template <class T>
inline constexpr int block_rows = 3 * Pack<T>::size;
template <class T>
inline constexpr int block_cols = (vector_registers == 32 ? 6 : 4) / (is_complex<T> ? 2 : 1);

template <class Shape>
class Accumulator {
  using T = typename Shape::Scalar;
  using Sum = Panel<T, pitch<T>(Shape::rows)>;
  static constexpr int height = block_rows<T>, width = block_cols<T>;
  static_assert(Shape::grain % height == 0 && Shape::strip % width == 0);

 public:
  struct Storage {
    T elements[Sum::pitch * Shape::cols];
  };

  Accumulator(int /*rank*/, Storage& storage) : sum_{storage.elements} {}

  void clear(const Region& region) {
    for (int j = 0; j < region.col_end; ++j) std::fill_n(&sum_(0, j), region.row_end, T(0));
  }

  template <class F>
  void visit(const Region& region, const F& f) const {
    for (int j = region.col_begin; j < region.col_end; ++j) {
      for (int i = most(region.row_begin, j - region.last_diagonal); i < region.row_end; ++i) f(i, j, sum_(i, j));
    }
  }

  template <class F>
  void update(const Region& region, const F& f) {
    visit(region, [&](int i, int j, T& element) { element = f(i, j, element); });
  }

  /// Adds a b^T, over `depth` columns of the panels, to at least the region.
  template <int MostDepth, class Left, class Right>
  void add_product(const Left& a, const Right& b, int depth, const Region& region) {
    // A sliver of `a` stays in the first-level cache while all of `b` goes past it.
    for (int i = region.row_begin / height * height; i < region.row_end; i += height) {
      for (int j = region.col_begin; j < region.col_end && region.meets(i, j, height, width); j += width) {
        add_block(a.from(i, 0), b.from(j, 0), depth, sum_.from(i, j));
      }
    }
  }

 private:
  template <class Left, class Right>
  [[gnu::noinline]] static void add_block(Left a, Right b, int depth, Sum sum) {
    using R = Real<T>;
    constexpr int parts = is_complex<T> ? 2 : 1;
    constexpr int size = Pack<T>::size;
    // Column j of a complex product is a Re(b_j) + i a Im(b_j), and the two terms are summed apart.
    Pack<T> products[width * parts][3] = {};
    for (int k = 0; k < depth; ++k) {
      const Pack<T> x[3] = {Pack<T>::load(&a(0, k)), Pack<T>::load(&a(size, k)), Pack<T>::load(&a(2 * size, k))};
      const R* y = reinterpret_cast<const R*>(&b(0, k));
      for (int j = 0; j < width * parts; ++j) {
        for (int i = 0; i < 3; ++i) products[j][i].parts += x[i].parts * y[j];
      }
    }
    for (int j = 0; j < width; ++j) {
      for (int i = 0; i < 3; ++i) {
        Pack<T> product = products[j * parts][i];
        if constexpr (is_complex<T>) {
          // conj(a) b is the conjugate of a conj(b).
          product.parts += products[2 * j + 1][i].times_i().parts * R(a.conjugated == b.conjugated ? 1 : -1);
          if (a.conjugated) product = product.conjugate();
        }
        Pack<T>{Pack<T>::load(&sum(i * size, j)).parts + product.parts}.store(&sum(i * size, j));
      }
    }
  }

  Sum sum_;
};

}  // namespace gabbro::detail::on_host::backend
