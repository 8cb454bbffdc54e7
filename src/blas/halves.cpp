// Products with a triangular or a symmetric matrix. Halving leaves general products, and blocks on the
// diagonal that are small enough to be written out in full.
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/team.hpp>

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
  Index lanes = backend::is_gpu ? pieces(a.rows, 16) : 1;  ///< to a column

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

/// B := alpha A B, for a triangular A.
template <class T>
void multiply_triangular(const Exec& exec, Uplo uplo, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b) {
  if (a.rows <= Tuning::copied_triangle()) {
    Workspace workspace(exec);
    const auto width = least<Index>(b.cols, room_for_copies / sizeof(T) / a.rows);
    const auto full = workspace.matrix<T>(a.rows, a.rows);
    const auto room = workspace.matrix_like(b.first_cols(width));
    assign(exec, triangle(a, uplo, diag), full);
    for (Index j = 0; j < b.cols; j += width) {
      const auto part = b.block(0, j, b.rows, width);
      const auto copy = room.first_cols(part.cols);
      assign(exec, whole(part), copy);
      gemm(exec, alpha, full.as_input(), copy.as_input(), T(0), part);
      const RepairProduct<T> repair{uplo == Uplo::Lower, alpha, full.as_input(), copy.as_input(), part};
      launch_plain("gabbro::trmm::repair", exec, repair.lanes * part.cols, repair);
    }
    return;
  }
  // The half of B that needs the other goes first.
  const Index half = half_of(a.rows);
  const Index first = uplo == Uplo::Lower ? half : 0, second = half - first;
  const auto b1 = uplo == Uplo::Lower ? b.from(half, 0) : b.first_rows(half);
  const auto b2 = uplo == Uplo::Lower ? b.first_rows(half) : b.from(half, 0);
  multiply_triangular(exec, uplo, diag, alpha, a.block(first, first, b1.rows, b1.rows), b1);
  gemm(exec, alpha, a.block(first, second, b1.rows, b2.rows), b2.as_input(), T(1), b1);
  multiply_triangular(exec, uplo, diag, alpha, a.block(second, second, b2.rows, b2.rows), b2);
}

/// C := alpha A B + beta C, given the lower triangle of A.
template <class T>
void multiply_symmetric(const Exec& exec, Symmetry symmetry, T alpha, Matrix<const T> a, Matrix<const T> b,
                        T beta, Matrix<T> c) {
  if (a.rows <= 4 * Tuning::copied_triangle()) {
    Workspace workspace(exec);
    const auto full = workspace.matrix<T>(a.rows, a.rows);
    assign(exec, whole(a), full, Band::of(Uplo::Lower));
    symmetrize(exec, symmetry, Uplo::Lower, full);
    return gemm(exec, alpha, full.as_input(), b, beta, c);
  }
  const Index half = half_of(a.rows);
  const auto a21 = a.from(half, 0).first_cols(half);
  multiply_symmetric(exec, symmetry, alpha, a.block(0, 0, half, half), b.first_rows(half), beta,
                     c.first_rows(half));
  multiply_symmetric(exec, symmetry, alpha, a.from(half, half), b.from(half, 0), beta, c.from(half, 0));
  gemm(exec, alpha, mirrored(symmetry, a21), b.from(half, 0), T(1), c.first_rows(half));
  gemm(exec, alpha, a21, b.first_rows(half), T(1), c.from(half, 0));
}

}  // namespace

template <class Space, class T>
void trmm(const Space& exec, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a,
          Matrix<T> b) {
  if (b.empty() || alpha == T(0)) return assign(exec, constant(b, T(0), T(0)), b);
  const Workspace workspace(exec);
  a = a.with(op);
  if (op != Op::NoTrans) uplo = other(uplo);
  if (side == Side::Right) a = a.transposed(), uplo = other(uplo), b = b.transposed();
  multiply_triangular(exec, uplo, diag, alpha, a, b);
}

template <class Space, class T>
void symm(const Space& exec, Symmetry symmetry, Side side, Uplo uplo, T alpha, Matrix<const T> a,
          Matrix<const T> b, T beta, Matrix<T> c) {
  if (c.empty() || alpha == T(0)) return add(exec, T(0), whole(c), beta, c);
  const Workspace workspace(exec);
  if (side == Side::Right) a = a.transposed(), uplo = other(uplo), b = b.transposed(), c = c.transposed();
  multiply_symmetric(exec, symmetry, alpha, uplo == Uplo::Lower ? a : mirrored(symmetry, a), b, beta, c);
}

template void trmm(const Exec&, Side, Uplo, Op, Diag, Scalar, Matrix<const Scalar>, Matrix<Scalar>);
template void symm(const Exec&, Symmetry, Side, Uplo, Scalar, Matrix<const Scalar>, Matrix<const Scalar>,
                   Scalar, Matrix<Scalar>);

}  // namespace gabbro::detail
