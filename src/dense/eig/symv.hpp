// One tile of the product of a Hermitian matrix and a vector. A tile under the diagonal is read once, and
// serves for its mirror image too.
#pragma once

#include <dense/eig/lanes.hpp>
#include <dense/eig/larfg.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// -A u as parts that add up to it. Row i has one from each tile of its row, and one from each of its column.
template <class T>
struct TiledSymv {
  using R = Real<T>;
  static constexpr int size = EigTuning::symv_tile<T>, threads = EigTuning::threads,
                       groups = threads / group_size;
  struct Scratch {
    T rows[2][groups][size];
  };

  Matrix<const T> a;  ///< its lower triangle, with a real diagonal
  const T* u;         ///< filled up with zeros to whole tiles
  Matrix<T> parts;    ///< likewise, with tiles() + 1 columns

  KOKKOS_FUNCTION int tiles() const { return static_cast<int>(ceil_div(a.rows, size)); }

  /// Tile (i, j), by a team, which takes its two buffers in turn. Returns this thread's share of u^H A u.
  GABBRO_KERNEL R multiply(const backend::CooperativeMember& member, T (&buffer)[groups][size], int i,
                           int j) const {
    const auto tile = a.block(Index{i} * size, Index{j} * size, size, size);
    const T *row_u = u + i * size, *col_u = u + j * size;
    T *of_rows = parts.address(Index{i} * size, j), *of_cols = parts.address(Index{j} * size, i + 1);
    R form = 0;
    if constexpr (threads == 1) {
      std::fill_n(of_rows, size, T(0)), std::fill_n(of_cols, size, T(0));
      // Only the matrix's last columns can be fewer than four, and they have no rows under them.
      for (Index col = 0; col < tile.cols; col += 4) {
        const Index row = i == j ? min(col + 4, tile.rows) : 0;
        backend::subtract_both_products<4>(tile.from(row, col), col_u + col, of_rows + row, row_u + row,
                                           of_cols + col);
        for (Index q = col; q < row; ++q) {
          for (Index p = col; p < row; ++p)
            multiply_subtract(of_rows[p], conjugate_if(p < q, tile(max(p, q), min(p, q))), col_u[q]);
        }
      }
      for (int e = 0; e < size; ++e)
        form -= real_product(row_u[e], of_rows[e]) + real_product(col_u[e], of_cols[e]);
    } else {
      // A group takes a few columns, and reads all of them before it uses any.
      constexpr int height = size / 32, width = size / groups;
      const int rank = member.team_rank(), lane = rank % 32, first = rank / 32 * width;
      const int rows = static_cast<int>(tile.rows) - lane, diagonal = i == j ? first - lane : -size;
      T elements[width][height], own_u[height], row_sums[height] = {}, col_sums[width] = {};
      const T* column = tile.address(lane, first);
      GABBRO_UNROLL
      for (int c = 0; c < width; ++c, column += tile.col_stride) {
        GABBRO_UNROLL
        for (int e = 0; e < height; ++e)
          elements[c][e] = ((32 * e < rows) & (32 * e >= diagonal + c)) ? column[32 * e] : T(0);
      }
      GABBRO_UNROLL
      for (int e = 0; e < height; ++e) own_u[e] = row_u[lane + 32 * e];
      GABBRO_UNROLL
      for (int c = 0; c < width; ++c) {
        const T factor = col_u[first + c];
        GABBRO_UNROLL
        for (int e = 0; e < height; ++e) {
          multiply_subtract(row_sums[e], elements[c][e], factor);
          if (32 * e != diagonal + c) multiply_subtract(col_sums[c], conjugate(elements[c][e]), own_u[e]);
        }
      }
      const T col_sum = scattered_sum<width>(col_sums, lane);
      if (lane < width) of_cols[first + lane] = col_sum, form -= real_product(col_u[first + lane], col_sum);
      GABBRO_UNROLL
      for (int e = 0; e < height; ++e)
        buffer[rank / 32][lane + 32 * e] = row_sums[e], form -= real_product(own_u[e], row_sums[e]);
      backend::barrier(member);
      if (rank < size) {
        T sum(0);
        for (const auto& of_group : buffer) sum += of_group[rank];
        of_rows[rank] = sum;
      }
    }
    return form;
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
