// The host's accumulator: a tile in the cache, multiplied through a block of SIMD registers.
// gpu/accumulator.hpp says what each member does.
#pragma once

#include <algorithm>
#include <common/panel.hpp>
#include <host/simd.hpp>

namespace gabbro::detail::on_host::backend {

/// Columns an odd number of cache lines apart fall into different cache sets. A spare line at the end lets a
/// vector start at any row.
template <class T>
constexpr int pitch(int rows) {
  constexpr int line = 64 / sizeof(T);
  return ((ceil_div(rows, line) + 1) | 1) * line;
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
  void load(const Matrix<T>& block, const Region& region, const F& f) {
    clear(region);
    combine(block, region, [&](const T& element, T /*sum*/, bool /*is_diagonal*/) { return f(element); });
  }

  template <class F>
  void combine(const Matrix<T> block, const Region region, const F& f) {
    const auto rows = static_cast<int>(block.rows);
    const auto combine_part = [&, sum = sum_](int row_begin, int row_end, Index row_stride) {
      for (int j = 0; j < block.cols; ++j) {
        T* column = block.address(0, j);
        const int diagonal = j - region.last_diagonal;
        for (int i = max(row_begin, diagonal); i < row_end; ++i)
          sum(i, j) = f(column[i * row_stride], sum(i, j), i == diagonal);
      }
    };
    if (block.row_stride == 1) return combine_part(0, rows, 1);
    if (block.row_stride == -1) return combine_part(0, rows, -1);
    // A few rows at a time, so that each line of a row-major block is used up while it is in the cache.
    for (int i = 0; i < rows; i += 8) combine_part(i, min(i + 8, rows), block.row_stride);
  }

  template <class F>
  void visit_columns(int first, int rows, const F& f) const {
    for (int k = 0; k < Shape::strip; ++k) {
      for (int i = 0; i < rows; ++i) f(i, k, sum_(i, first + k));
    }
  }

  template <class F>
  void visit_rows(int first, int cols, const F& f) const {
    for (int j = 0; j < cols; ++j) {
      for (int k = 0; k < Shape::strip; ++k) f(j, k, sum_(first + k, j));
    }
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
  [[gnu::noinline, gnu::flatten]] static void add_block(Left a, Right b, int depth, Sum sum) {
    using R = Real<T>;
    constexpr int parts = is_complex<T> ? 2 : 1;
    constexpr int size = Pack<T>::size;
    // Column j of a complex product is a Re(b_j) + i a Im(b_j), and the two terms are summed apart.
    Pack<T> products[width * parts][3];
    unrolled<3 * width * parts>([&](auto e) { products[e / 3][e % 3] = Pack<T>(); });
    for (int k = 0; k < depth; ++k) {
      Pack<T> x[3];
      unrolled<3>([&](auto i) { x[i] = Pack<T>::load_once(&a(i * size, k)); });
      const R* y = reinterpret_cast<const R*>(&b(0, k));
      unrolled<3 * width * parts>([&](auto e) { products[e / 3][e % 3].parts += x[e % 3].parts * y[e / 3]; });
    }
    unrolled<3 * width>([&](auto e) {
      const int i = e % 3, j = e / 3;
      Pack<T> product = products[j * parts][i];
      if constexpr (is_complex<T>) {
        // conj(a) b is the conjugate of a conj(b).
        product.parts += products[2 * j + 1][i].times_i().parts * R(a.conjugated == b.conjugated ? 1 : -1);
        if (a.conjugated) product = product.conjugate();
      }
      Pack<T>{Pack<T>::load(&sum(i * size, j)).parts + product.parts}.store(&sum(i * size, j));
    });
  }

  Sum sum_;
};

}  // namespace gabbro::detail::on_host::backend
