// Products with a triangular or a symmetric matrix. Halving leaves general products, and blocks on the
// diagonal that are small enough to be written out in full.
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

Index half_of(Index order) { return round_up(order / 2, static_cast<int>(Tuning::copied_triangle() / 2)); }

/// C = alpha A B has been taken with the zeros beyond A's triangle, which make a NaN of an Inf or NaN in B.
/// This takes such columns again without them. A's longest row has no such zeros and meets all of B's column,
/// so its element of C is right already, and tells which columns those are.
template <class T>
struct RepairProduct {
  bool is_lower;
  T alpha;
  Matrix<const T> a, b;
  Matrix<T> c;
  Index lanes = ceil_div(a.rows, Tuning::repaired_rows);  ///< to a column

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, lanes * c.cols, [&](Index e) {
      const Index j = e / lanes, longest = is_lower ? c.rows - 1 : 0;
      if (std::isfinite(pivot_size(c(longest, j)))) return;
      for (Index i = e % lanes; i < c.rows; i += lanes) {
        if (i == longest) continue;
        T sum(0);
        for (Index k = is_lower ? 0 : i; k < (is_lower ? i + 1 : c.rows); ++k)
          multiply_add(sum, a(i, k), b(k, j));
        c(i, j) = scaled(alpha, sum);
      }
    });
  }
};

Index triangular_block(Index n) { return min(n, Tuning::copied_triangle()); }
Index symmetric_block(Index n) { return min(n, 4 * Tuning::copied_triangle()); }

/// The columns of B that trmm copies at a time.
template <class T>
Index copied_columns(Index n, Index nrhs) {
  return min<Index>(nrhs, max_copy_bytes / sizeof(T) / triangular_block(n));
}

/// For a block on the diagonal, and for some columns of the rows of B that it multiplies.
template <class T>
struct BlockCopies {
  Matrix<T> a, b;
};

/// B := alpha A B, for a triangular A.
template <class T>
void multiply_triangular(const Context& context, const BlockCopies<T>& copies, Uplo uplo, Diag diag, T alpha,
                         Matrix<const T> a, Matrix<T> b) {
  if (a.rows <= copies.a.rows) {
    const auto full = copies.a.block(0, 0, a.rows, a.rows);
    assign(context, triangle(a, uplo, diag), full);
    for (Index j = 0; j < b.cols; j += copies.b.cols) {
      const auto part = b.block(0, j, b.rows, copies.b.cols),
                 copy = copies.b.block(0, 0, part.rows, part.cols);
      assign(context, whole(part), copy);
      gemm(context, alpha, full.as_input(), copy.as_input(), T(0), part);
      const RepairProduct<T> repair{uplo == Uplo::Lower, alpha, full.as_input(), copy.as_input(), part};
      launch_plain("gabbro::trmm::repair", context, repair.lanes * part.cols, repair);
    }
    return;
  }
  // The half of B that needs the other goes first.
  const Index half = half_of(a.rows);
  const Index first = uplo == Uplo::Lower ? half : 0, second = half - first;
  const auto b1 = uplo == Uplo::Lower ? b.from(half, 0) : b.first_rows(half);
  const auto b2 = uplo == Uplo::Lower ? b.first_rows(half) : b.from(half, 0);
  multiply_triangular(context, copies, uplo, diag, alpha, a.block(first, first, b1.rows, b1.rows), b1);
  gemm(context, alpha, a.block(first, second, b1.rows, b2.rows), b2.as_input(), T(1), b1);
  multiply_triangular(context, copies, uplo, diag, alpha, a.block(second, second, b2.rows, b2.rows), b2);
}

/// C := alpha A B + beta C, given the lower triangle of A.
template <class T>
void multiply_symmetric(const Context& context, const Matrix<T>& buffer, Symmetry symmetry, T alpha,
                        Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c) {
  if (a.rows <= buffer.rows) {
    const auto full = buffer.block(0, 0, a.rows, a.rows);
    assign(context, whole(a), full, Band::of(Uplo::Lower));
    symmetrize(context, symmetry, Uplo::Lower, full);
    return gemm(context, alpha, full.as_input(), b, beta, c);
  }
  const Index half = half_of(a.rows);
  const auto a21 = a.from(half, 0).first_cols(half);
  multiply_symmetric(context, buffer, symmetry, alpha, a.block(0, 0, half, half), b.first_rows(half), beta,
                     c.first_rows(half));
  multiply_symmetric(context, buffer, symmetry, alpha, a.from(half, half), b.from(half, 0), beta,
                     c.from(half, 0));
  gemm(context, alpha, mirrored(symmetry, a21), b.from(half, 0), T(1), c.first_rows(half));
  gemm(context, alpha, a21, b.first_rows(half), T(1), c.from(half, 0));
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::trmm_workspace(Index n, Index nrhs) {
  if (n == 0 || nrhs == 0) return 0;
  const Index order = triangular_block(n);
  return matrix_bytes<T>(order, order) + matrix_bytes<T>(order, copied_columns<T>(n, nrhs));
}

template <class Space, class T>
void trmm(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Diag diag, T alpha,
          Matrix<const T> a, Matrix<T> b) {
  if (b.empty() || alpha == T(0)) return assign(context, constant(b, T(0), T(0)), b);
  a = a.with(op);
  if (op != Op::NoTrans) uplo = other(uplo);
  if (side == Side::Right) a = a.transposed(), uplo = other(uplo), b = b.transposed();
  context.reserve(trmm_workspace<T>(b.rows, b.cols));
  Workspace workspace(context);
  const Index order = triangular_block(b.rows);
  const BlockCopies<T> copies{workspace.matrix<T>(order, order),
                              workspace.matrix_like(b.block(0, 0, order, copied_columns<T>(b.rows, b.cols)))};
  multiply_triangular(context, copies, uplo, diag, alpha, a, b);
}

template <class T>
Index GABBRO_BACKEND::symm_workspace(Index n) {
  return matrix_bytes<T>(symmetric_block(n), symmetric_block(n));
}

template <class Space, class T>
void symm(const ContextFor<Space>& context, Symmetry symmetry, Side side, Uplo uplo, T alpha,
          Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c) {
  if (c.empty() || alpha == T(0)) return add(context, T(0), whole(c), beta, c);
  if (side == Side::Right) a = a.transposed(), uplo = other(uplo), b = b.transposed(), c = c.transposed();
  context.reserve(symm_workspace<T>(a.rows));
  Workspace workspace(context);
  const auto buffer = workspace.matrix<T>(symmetric_block(a.rows), symmetric_block(a.rows));
  multiply_symmetric(context, buffer, symmetry, alpha, uplo == Uplo::Lower ? a : mirrored(symmetry, a), b,
                     beta, c);
}

template Index GABBRO_BACKEND::trmm_workspace<Scalar>(Index, Index);
template Index GABBRO_BACKEND::symm_workspace<Scalar>(Index);
template void trmm(const Context&, Side, Uplo, Op, Diag, Scalar, Matrix<const Scalar>, Matrix<Scalar>);
template void symm(const Context&, Symmetry, Side, Uplo, Scalar, Matrix<const Scalar>, Matrix<const Scalar>,
                   Scalar, Matrix<Scalar>);

}  // namespace gabbro::detail
