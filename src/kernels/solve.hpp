// The tile solve: forward substitution, a strip of columns at a time.
//
// A thread takes a row. A warp on this path pays several cycles for each instruction, which is why the code
// walks with running pointers and avoids branches. The chain of dependences runs at the speed of one
// multiprocessor within a tile, so a solve's tiles are long in that direction.
#pragma once

#include <kernels/order.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// X := X L^-T for the rows begin <= i < end of a strip X. L is the lower triangle of a block at the start
/// of a strip, with these divisors for its diagonal, or with ones. Each thread takes a Cell of rows.
template <class Shape, class Strip, class Triangle, class Divisors>
GABBRO_KERNEL void substitute(int rank, const Strip x, int begin, int end, const Triangle l,
                              Divisors divisors) {
  using T = typename Shape::Scalar;
  using Cell = typename Shape::Cell;
  constexpr int size = Shape::strip;
  constexpr int together = 16 / sizeof(T);
  struct alignas(16) OneLoad {
    T elements[together];
  };
  for_each_index<Shape::threads>(rank, 0, ceil_div(end - begin, cell_size<Cell>), [=](int cell) {
    const auto own = x.from(begin + cell * cell_size<Cell>, 0);
    Cell row[size];
    GABBRO_UNROLL
    for (int k = 0; k < size; ++k) load(row[k], &own(0, k));
    GABBRO_UNROLL
    for (int k = 0; k < size; ++k) {
      if constexpr (!std::is_null_pointer_v<Divisors>)
        row[k] = row[k] * divisors[k].scale * divisors[k].reciprocal;
      GABBRO_UNROLL
      for (int first = (k + 1) / together * together; first < size; first += together) {
        const OneLoad part = *reinterpret_cast<const OneLoad*>(&l(first, k));
        GABBRO_UNROLL
        for (int i = first; i < first + together; ++i) {
          if (i > k) multiply_subtract(row[i], row[k], conjugate_if(l.conjugated, part.elements[i - first]));
        }
      }
    }
    GABBRO_UNROLL
    for (int k = 0; k < size; ++k) store(row[k], &own(0, k));
  });
}

/// The same for the rows of the tile's left panel from `first` on, with the tile's divisors.
template <class Shape, class Triangle>
GABBRO_KERNEL void substitute_rows(Tile<Shape>& tile, int first, const Triangle& l) {
  substitute<Shape>(tile.rank, tile.left(), first, tile.region.row_end, l, tile.scratch.divisors);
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

/// Starts copying the strip of L from column `s` on into `panel`, and its diagonal into the tile's.
template <class Shape, class T, class Strip>
GABBRO_KERNEL void fetch_strip(Tile<Shape>& tile, const LowerTriangle<T>& l, int order, int s,
                               const Strip panel) {
  if constexpr (Shape::threads == 1) {  // Nothing reads what is above the diagonal.
    const auto from = l.matrix;
    for (int k = 0; k < Shape::strip; ++k) {
      int i = s + k + 1;
      for (; i < order; ++i) panel(i, k) = from(i, s + k);
      std::fill(&panel(i, k), &panel(tile.region.col_end, k), T(0));
    }
  } else {
    for_each_address<Shape::threads, Shape::cols, Shape::strip>(
        tile.rank, l.matrix.from(0, s), tile.region.col_end, Shape::strip,
        [=](int i, int k, const T* element) {
          backend::copy_async<1>(&panel(i, k), element, (i < order) & (i > s + k));
        });
  }
  for_each_index<Shape::threads>(tile.rank_from_end(), 0, Shape::strip, [&](int k) {
    backend::copy_async<1>(&tile.scratch.diagonal[k], l.matrix.address(s + k, s + k),
                           s + k < order && l.diagonal != Diagonal::Unit);
  });
  backend::commit_copies();
}

/// Finishes a tile that holds -B by writing the X of X L^T = B to `out`, publishing each strip.
template <class Shape, class T>
GABBRO_KERNEL void solve_tile(Tile<Shape>& tile, const LowerTriangle<T>& l, const Matrix<T>& out,
                              const Progress& progress) {
  constexpr int strip = Shape::strip;
  const auto order = static_cast<int>(out.cols);
  // Strips of L alternate between two halves of the right panel, so that one can be fetched ahead.
  const auto factor = [&](int s) { return tile.right(l.matrix.conjugated).from(0, s % (2 * strip)); };
  int available = l.progress.counter == nullptr ? INT_MAX : 0;
  bool is_fetched = false;

  for (int s = 0; s < order; s += strip) {
    if (!is_fetched) {
      if (s > 0) publish(tile, progress, s);
      if (available <= s) available = wait_for(tile, l.progress, {}, s + 1);
      fetch_strip(tile, l, order, s, factor(s));
    }
    tile.take_columns(s);
    backend::await_copies<0>();
    for_each_index<Shape::threads>(tile.rank_from_end(), 0, strip, [&](int k) {
      const T d = conjugate_if(l.matrix.conjugated, tile.scratch.diagonal[k]);
      const bool is_one = d == T(0) && (l.diagonal != Diagonal::Stored || s + k >= order);
      tile.scratch.divisors[k] = Divisor<T>::of(is_one ? T(1) : d);
    });
    tile.barrier();

    if (is_fetched) publish(tile, progress, s);  // late, where its delay hides behind the substitution
    is_fetched = s + strip < min(order, available);
    if (is_fetched) fetch_strip(tile, l, order, s + strip, factor(s + strip));
    substitute_rows(tile, 0, factor(s).from(s, 0));
    tile.barrier();

    tile.store_strip(tile.left(), out.from(0, s));
    tile.eliminate_strip(factor(s), 0, s + strip);
    tile.barrier();
  }
  publish(tile, progress, order);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
