// What a team does for one tile of a product, a solve or a Cholesky factorization, of one matrix or of a
// batch.
#pragma once

#include <kernels/factor.hpp>
#include <kernels/product.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The tile of C := alpha A B + beta C that starts at (row, col).
template <class Shape, class T>
GABBRO_KERNEL void product_step(const Member& member, Part part, T alpha, const Matrix<const T>& a,
                                const Matrix<const T>& b, T beta, const Matrix<T>& c, Index row, Index col) {
  const auto out = c.block(row, col, Shape::rows, Shape::cols);
  const bool is_cut = part != Part::All && row < col + Shape::cols;
  const int diagonal = is_cut ? static_cast<int>(row - col) : Region::all_diagonals;
  Tile<Shape> tile(member);
  tile.start_at_zero(out, diagonal);
  add_product(tile, a.block(row, 0, Shape::rows, a.cols), b.transposed().block(col, 0, Shape::cols, a.cols));

  // All of C is read before any is written, so that the reads overlap.
  const auto clean = [&](T x, bool is_diagonal) {
    return is_diagonal && part == Part::LowerWithRealDiagonal ? T(real_part(x)) : x;
  };
  if (beta == T(0)) {
    tile.sum.combine(out, tile.region,
                     [&](const T& /*old*/, T sum, bool /*is_diagonal*/) { return scaled(alpha, sum); });
  } else {
    tile.sum.combine(out, tile.region, [&](const T& old, T sum, bool is_diagonal) {
      return scaled(alpha, sum) + scaled(beta, clean(old, is_diagonal));
    });
  }
  tile.sum.combine(out, tile.region,
                   [&](T& element, T sum, bool is_diagonal) { return element = clean(sum, is_diagonal); });
}

/// X_j = (alpha B_j - sum over k < j of X_k L_jk^T) L_jj^-T, where x is a row of tiles and its tile j starts
/// at `col`.
template <class Shape, class T>
GABBRO_KERNEL void solve_step(Tile<Shape>& tile, T alpha, const Matrix<const T>& l, Diagonal diagonal,
                              const Matrix<T>& x, int col, const Progress& progress) {
  const auto l_rows = l.block(col, 0, Shape::cols, l.cols);
  const auto out = x.block(0, col, Shape::rows, Shape::cols);
  tile.start_negated(out, alpha);
  add_product(tile, x.first_cols(col).as_input(), progress, l_rows.first_cols(col), {});
  solve_tile(tile, LowerTriangle<T>{l_rows.from(0, col), diagonal}, out, progress.from(col));
}

/// L_ij = (A_ij - sum over k < j of L_ik L_jk^H) L_jj^-H, where column j of tiles starts at `col`. There is a
/// counter for the progress of each row of tiles.
template <class Shape, class T>
GABBRO_KERNEL void cholesky_step(Tile<Shape>& tile, const Matrix<T>& a, int i, int col,
                                 int* counters,  // NOLINT(readability-non-const-parameter)
                                 const Info& info) {
  const int row = max(i * Shape::rows, col);
  const Progress progress{counters + i};
  const Progress diagonal_progress{counters + col / Shape::rows};
  const auto own_rows = a.block(row, 0, (i + 1) * Shape::rows - row, a.cols);
  const auto diagonal_rows =
      a.block(col, 0, min<Index>(Shape::cols, a.cols - col), a.cols).as_input().conjugate();
  const auto out = own_rows.block(0, col, Shape::rows, Shape::cols);

  tile.start_negated(out, T(1), row == col ? 0 : Region::all_diagonals);
  add_product(tile, own_rows.first_cols(col).as_input(), progress, diagonal_rows.first_cols(col),
              diagonal_progress);
  if (row == col) {
    cholesky_tile(tile, out, progress.from(col), info.from(col));
  } else {
    const LowerTriangle<T> l{diagonal_rows.from(0, col), Diagonal::Pivots, diagonal_progress.from(col)};
    solve_tile(tile, l, out, progress.from(col));
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
