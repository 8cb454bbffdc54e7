// The tile solve: forward substitution, a strip of columns at a time.
#pragma once

#include <tile/order.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// x := x L^-T for one row x, whose elements are `step` apart. L is the lower triangle of a Size x Size
/// block, whose element (i, k) is l(i, k), and divide(k, value) divides by its diagonal.
template <int Size, class T, class Triangle, class Divide>
GABBRO_KERNEL void substitute(T* x, int step, const Triangle& l, const Divide& divide) {
  T row[Size];
  GABBRO_UNROLL
  for (int k = 0; k < Size; ++k) row[k] = x[k * step];
  GABBRO_UNROLL
  for (int k = 0; k < Size; ++k) {
    const T solved = divide(k, row[k]);
    x[k * step] = solved;
    GABBRO_UNROLL
    for (int i = k + 1; i < Size; ++i) multiply_subtract(row[i], solved, l.value(i, k));
  }
}

/// Solves the rows of the left panel from `first` on against the block `l` and the tile's divisors.
template <class Shape, class Triangle>
GABBRO_KERNEL void substitute_rows(Tile<Shape>& tile, int first, const Triangle& l) {
  const auto strip = tile.left();
  const auto* divisors = tile.scratch.divisors;
  const int end = tile.region.row_end;
  GABBRO_INDEPENDENT
  for (int i = first + tile.rank; i < end; i += Shape::threads) {
    substitute<Shape::strip>(&strip(i, 0), strip.pitch, l, [=](int k, auto value) { return divisors[k](value); });
  }
}

enum class Diagonal {
  Unit,    ///< ones, and not read
  Stored,  ///< as it is
  Pivots   ///< of an LU factorization, which does not divide by a zero
};

/// The triangle that a tile is solved against. Another team may still be finishing its columns.
template <class T>
struct LowerTriangle {
  Matrix<const T> matrix;
  Diagonal diagonal;
  Progress progress{};
};

/// Finishes a tile that holds -B by writing the X of X L^T = B to `out`, publishing each strip.
template <class Shape, class T>
GABBRO_KERNEL void solve_tile(Tile<Shape>& tile, const LowerTriangle<T>& l, const Matrix<T>& out,
                              const Progress& progress) {
  constexpr int strip = Shape::strip;
  const auto order = static_cast<int>(out.cols);
  const auto factor = tile.right(l.matrix.conjugated);
  const int first_diagonal = l.diagonal == Diagonal::Unit ? 1 : 0;
  int available = l.progress.counter == nullptr ? INT_MAX : 0;

  for (int s = 0; s < order; s += strip) {
    if (available <= s) available = wait_for(tile, l.progress, {}, s + 1);
    for_each_element<Shape::threads, Shape::cols, strip>(
        tile.rank, tile.region.col_end, strip, l.matrix.by_columns(), [&](int i, int k) {
          const bool is_stored = i < order && i >= s + k + first_diagonal;
          backend::copy_async<1>(&factor(i, k), l.matrix.address(i, s + k), is_stored ? 1 : 0);
        });
    backend::commit_copies();
    for (int k = tile.rank; k < strip; k += Shape::threads) {
      const bool is_stored = s + k < order && l.diagonal != Diagonal::Unit;
      const T d = is_stored ? conjugate_if(l.matrix.conjugated, l.matrix(s + k, s + k)) : T(1);
      tile.scratch.divisors[k] = Divisor<T>::of(l.diagonal == Diagonal::Pivots && d == T(0) ? T(1) : d);
    }
    tile.take_columns(s);
    backend::await_copies<0>();
    tile.barrier();

    substitute_rows(tile, 0, factor.from(s, 0));
    tile.barrier();

    tile.store_strip(tile.left(), out.from(0, s), [](int /*i*/, int /*k*/) { return true; });
    tile.eliminate_strip(factor, 0, s + strip);
    tile.barrier();
    publish(tile, progress, s + strip);
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
