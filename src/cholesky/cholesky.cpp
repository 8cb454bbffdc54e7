// The Cholesky factorization, and the solves that use it.
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/factor.hpp>
#include <tile/product.hpp>

namespace gabbro::detail {
namespace {

/// Left-looking Cholesky of a lower trapezoid in one launch, a column of tiles after another.
template <class T>
struct CholeskyTiles {
  using Shape = Tuning::SolveTile<T>;
  static_assert(Shape::rows % Shape::cols == 0);
  Matrix<T> a;
  Info info;
  int* counters;  ///< The ticket, then the progress of each row of tiles.

  /// How many tiles lie on or under the diagonal in the column of tiles that starts at `col`.
  KOKKOS_FUNCTION int tiles_under(int col) const {
    return static_cast<int>(pieces(a.rows, Shape::rows)) - col / Shape::rows;
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    Tile<Shape> tile(member);
    int place = draw_ticket(tile, counters);
    int col = 0;
    for (; place >= tiles_under(col); col += Shape::cols) place -= tiles_under(col);
    const int i = col / Shape::rows + place;
    const int row = most(i * Shape::rows, col);
    const Progress progress{counters + 1 + i};
    const Progress diagonal_progress{counters + 1 + col / Shape::rows};
    const auto own_rows = a.block(row, 0, (i + 1) * Shape::rows - row, a.cols);
    const auto diagonal_rows = a.block(col, 0, least<Index>(Shape::cols, a.cols - col), a.cols).as_input().conjugate();
    const auto out = own_rows.block(0, col, Shape::rows, Shape::cols);

    // L_ij = (A_ij - sum over k < j of L_ik L_jk^H) L_jj^-H
    tile.start_negated(out, T(1), place == 0 ? 0 : Region::all_diagonals);
    add_product(tile, own_rows.first_cols(col).as_input(), progress, diagonal_rows.first_cols(col), diagonal_progress);
    if (place == 0) {
      cholesky_tile(tile, out, progress.from(col), info.from(col));
    } else {
      const LowerTriangle<T> l{diagonal_rows.from(0, col), Diagonal::Pivots, diagonal_progress.from(col)};
      solve_tile(tile, l, out, progress.from(col));
    }
  }
};

/// A = L L1^H in place, where A is the lower part of some leading columns of a Hermitian matrix and L1
/// is the leading square of L. Factoring whole columns lets the solves under the diagonal fill the
/// device while the diagonal goes pivot by pivot.
template <class T>
void cholesky(const Exec& exec, Matrix<T> a, Info info) {
  using Shape = Tuning::SolveTile<T>;
  if (Tuning::factors_in_one_launch<T>(a.rows, a.cols)) {
    const CholeskyTiles<T> kernel{a, info, Workspace(exec).zeroed_counters(1 + pieces(a.rows, Shape::rows))};
    Index tiles = 0;
    for (int col = 0; col < a.cols; col += Shape::cols) tiles += kernel.tiles_under(col);
    return launch_tiles<Shape>("gabbro::potrf::tiles", exec, tiles, kernel);
  }
  const Index half = round_up(a.cols / 2, Shape::rows);
  const Index rest = a.cols - half;
  const auto l21 = a.block(half, 0, rest, half).as_input();
  const auto l31 = a.from(a.cols, 0).first_cols(half).as_input();
  cholesky(exec, a.first_cols(half), info);
  rank_update(exec, Symmetry::Hermitian, Uplo::Lower, T(-1), l21, T(1), a.block(half, half, rest, rest));
  gemm(exec, T(-1), l31, l21.adjoint(), T(1), a.from(a.cols, half));
  cholesky(exec, a.from(half, half), info.from(half));
}

}  // namespace

template <class Space, class T>
void potrs(const Space& exec, Uplo uplo, Matrix<const T> a, Matrix<T> b, const int* unless) {
  const bool is_lower = uplo == Uplo::Lower;
  trsm(exec, Side::Left, uplo, is_lower ? Op::NoTrans : Op::ConjTrans, Diag::NonUnit, T(1), a, b, unless);
  trsm(exec, Side::Left, uplo, is_lower ? Op::ConjTrans : Op::NoTrans, Diag::NonUnit, T(1), a, b, unless);
}

template <class Space, class T>
void posv(const Space& exec, Uplo uplo, Matrix<T> a, Matrix<T> b, int* info) {
  const Workspace workspace(exec);
  set_to_zero(exec, {info, 1, 1, 1, 1});
  if (a.empty()) return;
  // If A = U^H U, then A^T = L L^H with L = U^T.
  cholesky(exec, uplo == Uplo::Lower ? a : a.transposed(), Info{info});
  potrs(exec, uplo, a.as_input(), b, info);
}

template <class Space, class T>
int posv_and_wait(const Space& exec, Uplo uplo, Matrix<T> a, Matrix<T> b) {
  Workspace workspace(exec);
  posv(exec, uplo, a, b, workspace.info());
  return workspace.wait_for_info();
}

template void potrs(const Exec&, Uplo, Matrix<const Scalar>, Matrix<Scalar>, const int*);
template void posv(const Exec&, Uplo, Matrix<Scalar>, Matrix<Scalar>, int*);
template int posv_and_wait(const Exec&, Uplo, Matrix<Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
