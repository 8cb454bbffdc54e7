// Matrix products: the general one, and the one that updates only a triangle.
#include <dense/blas/split.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <kernels/batch/kernels.hpp>
#include <kernels/steps.hpp>
#include <runtime/look_ahead.hpp>

namespace gabbro::detail {
namespace {

/// C := alpha A B + beta C in one part of C, a tile to a team.
template <class T>
struct ProductTiles {
  using Shape = Tuning::ProductTile<T>;
  Part part;
  Index block;  ///< Of a lower part, only the diagonal blocks of this order are computed.
  T alpha, beta;
  Matrix<const T> a, b;
  Matrix<T> c;
  const int* skip;

  KOKKOS_FUNCTION Index tile_rows() const { return ceil_div(c.rows, Shape::rows); }
  KOKKOS_FUNCTION Index tile_cols() const {
    return ceil_div(part == Part::All ? c.cols : min(c.cols, block), Shape::cols);
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    // Teams go through C in bands of a few tile rows, so that those running together share their operands.
    const auto rank = static_cast<Index>(member.league_rank());
    const Index band_start = rank / (Tuning::band * tile_cols()) * Tuning::band;
    const auto band_rows = static_cast<int>(min<Index>(Tuning::band, tile_rows() - band_start));
    const auto place = static_cast<int>(rank - band_start * tile_cols());
    const Index row = (band_start + place % band_rows) * Shape::rows;
    const Index col = (part == Part::All ? 0 : row - row % block) + Index{place / band_rows} * Shape::cols;
    if (part != Part::All && col >= min(row + Shape::rows, c.cols)) return;
    product_step<Shape>(member, part, alpha, a, b, beta, c, row, col);
  }
};

template <class T>
void multiply_tiles(const Context& context, Part part, Index block, T alpha, Matrix<const T> a,
                    Matrix<const T> b, T beta, Matrix<T> c, const int* skip = nullptr) {
  if (alpha == T(0) || a.cols == 0) {
    if (beta == T(1)) return;
    alpha = T(0), a = {nullptr, a.rows, 0, 0, 0}, b = {nullptr, 0, b.cols, 0, 0};
  }
  for (; a.cols > longest_product;
       a = a.from(0, longest_product), b = b.from(longest_product, 0), beta = T(1)) {
    multiply_tiles(context, part, block, alpha, a.first_cols(longest_product), b.first_rows(longest_product),
                   beta, c, skip);
  }
  const ProductTiles<T> kernel{part, block, alpha, beta, a, b, c, skip};
  launch_tiles<Tuning::ProductTile<T>>("gabbro::gemm::tiles", context,
                                       kernel.tile_rows() * kernel.tile_cols(), kernel);
}

/// C := alpha A B + beta C under the diagonal blocks of C. The products of one size make a batch, and each
/// size is twice the last. Whatever is under C's leading square is one more.
template <class T>
void multiply_under_blocks(const Context& context, Index block, T alpha, Matrix<const T> a, Matrix<const T> b,
                           T beta, Matrix<T> c) {
  const auto one = [&](Index row, Index col, Index rows, Index cols) {
    gemm(context, alpha, a.block(row, 0, rows, a.cols), b.block(0, col, b.rows, cols), beta,
         c.block(row, col, rows, cols));
  };
  one(c.cols, 0, c.rows, c.cols);
  for (Index size = block; size < c.cols; size *= 2) {
    const Index step = 2 * size, batched = size < Tuning::largest_batched_block ? c.cols / step : 0;
    if (batched > 1) {
      multiply(context, Part::All, alpha,
               Batch<const T>{a.block(size, 0, size, a.cols), batched, step * a.row_stride},
               Batch<const T>{b.first_cols(size), batched, step * b.col_stride}, beta,
               Batch<T>{c.block(size, 0, size, size), batched, step * (c.row_stride + c.col_stride)});
    }
    for (Index col = batched > 1 ? batched * step : 0; col + size < c.cols; col += step)
      one(col + size, col, min(size, c.cols - col - size), size);
  }
}

/// C := alpha A B + beta C in the lower part of a C that is not wide.
template <class T>
void multiply_lower(const Context& context, Part part, T alpha, Matrix<const T> a, Matrix<const T> b, T beta,
                    Matrix<T> c) {
  const bool has_vendor = backend::VendorBlas::exists && alpha != T(0) && a.cols > 0;
  const Index wanted = has_vendor ? Tuning::triangle_block(context.exec, c.rows, c.cols, a.cols) : c.cols;
  const Index block = round_up(wanted, Tuning::ProductTile<T>::rows);
  const auto on_diagonal = [&](const Context& where) {
    multiply_tiles(where, part, block, alpha, a.first_rows(c.cols), b, beta, c.first_rows(c.cols));
  };
  const auto under_diagonal = [&] { multiply_under_blocks(context, block, alpha, a, b, beta, c); };
  if (!backend::is_gpu || block >= c.cols) return on_diagonal(context), under_diagonal();
  Workspace workspace(context);
  LookAhead(workspace, 0).fork(on_diagonal, under_diagonal);
}

}  // namespace

template <class Space, class T>
void gemm(const ContextFor<Space>& context, T alpha, Matrix<const T> a, Matrix<const T> b, T beta,
          Matrix<T> c, const int* skip) {
  if (c.empty()) return;
  if constexpr (backend::VendorBlas::exists) {
    // The vendor's GEMM cannot be made to depend on `skip`.
    if (skip == nullptr && alpha != T(0) && a.cols > Tuning::min_vendor_volume / c.rows / c.cols) {
      const auto call = as_blas_gemm(alpha, a, b, beta, c);
      const bool splits = context.products == mixed::Products::SplitTensorFloat;
      const bool rounds = context.products == mixed::Products::TensorFloat;
      if (call && splits && multiply_split(context, alpha, a, b, beta, c)) return;
      if (call && Tuning::suits_vendor(context.exec, *call) &&
          context.state().vendor_blas.gemm(context.exec, *call, rounds))
        return;
    }
  }
  if (c.by_columns()) {
    multiply_tiles(context, Part::All, 0, alpha, a, b, beta, c, skip);
  } else {
    multiply_tiles(context, Part::All, 0, alpha, b.transposed(), a.transposed(), beta, c.transposed(), skip);
  }
}

template <class Space, class T>
void gemm_triangle(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a,
                   Matrix<const T> b, T beta, Matrix<T> c) {
  if (c.empty()) return;
  const Part part = symmetry == Symmetry::Hermitian ? Part::LowerWithRealDiagonal : Part::Lower;
  if (uplo == Uplo::Lower) {
    multiply_lower(context, part, alpha, a, b, beta, c);
  } else {
    multiply_lower(context, part, alpha, b.transposed(), a.transposed(), beta, c.transposed());
  }
}

template void gemm(const Context&, Scalar, Matrix<const Scalar>, Matrix<const Scalar>, Scalar, Matrix<Scalar>,
                   const int*);
template void gemm_triangle(const Context&, Symmetry, Uplo, Scalar, Matrix<const Scalar>,
                            Matrix<const Scalar>, Scalar, Matrix<Scalar>);

}  // namespace gabbro::detail
