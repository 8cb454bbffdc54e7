// Matrix products: the general one, and the one that updates only a triangle.
#include <blas/split.hpp>
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/steps.hpp>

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
  const int* unless;

  KOKKOS_FUNCTION Index tile_rows() const { return pieces(c.rows, Shape::rows); }
  KOKKOS_FUNCTION Index tile_cols() const { return pieces(c.cols, Shape::cols); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (unless != nullptr && *unless != 0) return;
    // Teams go through C in bands of a few tile rows, so that those running together share their operands.
    const auto rank = static_cast<Index>(member.league_rank());
    const Index band_start = rank / (Tuning::band * tile_cols()) * Tuning::band;
    const auto band_rows = static_cast<int>(least<Index>(Tuning::band, tile_rows() - band_start));
    const auto place = static_cast<int>(rank - band_start * tile_cols());
    const Index row = (band_start + place % band_rows) * Shape::rows;
    const Index col = static_cast<Index>(place / band_rows) * Shape::cols;
    if (part != Part::All && (col >= row + Shape::rows || col < row / block * block)) return;
    product_step<Shape>(member, part, alpha, a, b, beta, c, row, col);
  }
};

template <class T>
void multiply_tiles(const Exec& exec, Part part, Index block, T alpha, Matrix<const T> a, Matrix<const T> b,
                    T beta, Matrix<T> c, const int* unless = nullptr) {
  if (alpha == T(0) || a.cols == 0) {
    if (beta == T(1)) return;
    alpha = T(0), a = {nullptr, a.rows, 0, 0, 0}, b = {nullptr, 0, b.cols, 0, 0};
  }
  for (; a.cols > longest_product;
       a = a.from(0, longest_product), b = b.from(longest_product, 0), beta = T(1)) {
    multiply_tiles(exec, part, block, alpha, a.first_cols(longest_product), b.first_rows(longest_product),
                   beta, c, unless);
  }
  const ProductTiles<T> kernel{part, block, alpha, beta, a, b, c, unless};
  launch_tiles<Tuning::ProductTile<T>>("gabbro::gemm::tiles", exec, kernel.tile_rows() * kernel.tile_cols(),
                                       kernel);
}

/// C := alpha A B + beta C under the diagonal blocks of a square C, in products as large as can be.
template <class T>
void multiply_under_blocks(const Exec& exec, Index block, T alpha, Matrix<const T> a, Matrix<const T> b,
                           T beta, Matrix<T> c) {
  if (c.rows <= block) return;
  const Index half = (c.rows + block - 1) / block / 2 * block;
  multiply_under_blocks(exec, block, alpha, a.first_rows(half), b.first_cols(half), beta,
                        c.block(0, 0, half, half));
  gemm(exec, alpha, a.from(half, 0), b.first_cols(half), beta, c.from(half, 0).first_cols(half));
  multiply_under_blocks(exec, block, alpha, a.from(half, 0), b.from(0, half), beta, c.from(half, half));
}

/// C := alpha A B + beta C in the lower triangle of a square C.
template <class T>
void multiply_lower(const Exec& exec, Part part, T alpha, Matrix<const T> a, Matrix<const T> b, T beta,
                    Matrix<T> c) {
  const Index wanted = backend::VendorBlas::exists ? Tuning::triangle_block(exec, c.rows) : c.rows;
  const Index block = round_up(wanted, Tuning::ProductTile<T>::rows);
  multiply_tiles(exec, part, block, alpha, a, b, beta, c);
  multiply_under_blocks(exec, block, alpha, a, b, beta, c);
}

}  // namespace

template <class Space, class T>
void gemm(const Space& exec, T alpha, Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c,
          const int* unless) {
  if (c.empty()) return;
  Workspace workspace(exec);
  if constexpr (backend::VendorBlas::exists) {
    // The vendor's GEMM cannot be made to depend on `unless`.
    if (unless == nullptr && alpha != T(0) && a.cols > Tuning::least_vendor_volume / c.rows / c.cols) {
      const auto call = as_blas_gemm(alpha, a, b, beta, c);
      if (call && workspace.vendor_blas().splits_products && multiply_split(exec, alpha, a, b, beta, c))
        return;
      if (call && Tuning::suits_vendor(*call) && workspace.vendor_blas().gemm(exec, *call)) return;
    }
  }
  if (c.by_columns()) {
    multiply_tiles(exec, Part::All, 0, alpha, a, b, beta, c, unless);
  } else {
    multiply_tiles(exec, Part::All, 0, alpha, b.transposed(), a.transposed(), beta, c.transposed(), unless);
  }
}

template <class Space, class T>
void gemm_triangle(const Space& exec, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a,
                   Matrix<const T> b, T beta, Matrix<T> c) {
  if (c.empty()) return;
  const Workspace workspace(exec);
  const Part part = symmetry == Symmetry::Hermitian ? Part::LowerWithRealDiagonal : Part::Lower;
  if (uplo == Uplo::Lower) {
    multiply_lower(exec, part, alpha, a, b, beta, c);
  } else {
    multiply_lower(exec, part, alpha, b.transposed(), a.transposed(), beta, c.transposed());
  }
}

template void gemm(const Exec&, Scalar, Matrix<const Scalar>, Matrix<const Scalar>, Scalar, Matrix<Scalar>,
                   const int*);
template void gemm_triangle(const Exec&, Symmetry, Uplo, Scalar, Matrix<const Scalar>, Matrix<const Scalar>,
                            Scalar, Matrix<Scalar>);

}  // namespace gabbro::detail
