// The triangular solve. All of its cases fold into X L^T = alpha B, with L lower triangular.
#include <blas/cases.hpp>
#include <blas/trsv.hpp>
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/steps.hpp>

namespace gabbro::detail {
namespace {

/// X L^T = alpha B in one launch, a column of tiles after another. Rows of tiles are independent.
template <class Shape>
struct SolveTiles {
  using T = typename Shape::Scalar;
  T alpha;
  Matrix<const T> l;
  Diagonal diagonal;
  Matrix<T> b;
  int* counters;  ///< The ticket, then the progress of each row of tiles.
  const int* unless;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (unless != nullptr && *unless != 0) return;
    Tile<Shape> tile(member);
    const int ticket = draw_ticket(tile, counters);
    const auto tile_rows = static_cast<int>(pieces(b.rows, Shape::rows));
    const int i = ticket % tile_rows;
    const int col = ticket / tile_rows * Shape::cols;
    const Progress progress{counters + 1 + i};
    const auto x = b.block(static_cast<Index>(i) * Shape::rows, 0, Shape::rows, b.cols);
    solve_step(tile, alpha, l, diagonal, x, col, progress);
  }
};

template <class T>
void solve(const Exec& exec, T alpha, Matrix<const T> l, Diagonal diagonal, Matrix<T> b, const int* unless) {
  const auto in_one_launch = [&](auto shape) {
    using Shape = decltype(shape);
    const Index tile_rows = pieces(b.rows, Shape::rows);
    int* counters = Workspace(exec).zeroed_counters(1 + tile_rows);
    launch_tiles<Shape>("gabbro::trsm::tiles", exec, tile_rows * pieces(b.cols, Shape::cols),
                        SolveTiles<Shape>{alpha, l, diagonal, b, counters, unless});
  };
  // The vendor's GEMM cannot be made to depend on `unless`.
  if (unless != nullptr || Tuning::solves_in_one_launch(exec, b.rows, b.cols)) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the host has one shape for both
    return Tuning::is_narrow<T>(b.rows, b.cols) ? in_one_launch(Tuning::NarrowTile<T>())
                                                : in_one_launch(Tuning::SolveTile<T>());
  }
  const Index half = round_up(b.cols / 2, Tuning::SolveTile<T>::cols);
  const auto b1 = b.first_cols(half);
  const auto b2 = b.from(0, half);
  const auto l21 = l.from(half, 0).first_cols(half);
  solve(exec, alpha, l.block(0, 0, half, half), diagonal, b1, unless);
  gemm(exec, T(-1), b1.as_input(), l21.transposed(), alpha, b2);  // B2 := alpha B2 - X1 L21^T
  solve(exec, T(1), l.from(half, half), diagonal, b2, unless);
}

}  // namespace

template <class Space, class T>
void trsm(const Space& exec, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b,
          const int* unless) {
  if (b.empty()) return;
  const Workspace workspace(exec);
  if (alpha == T(0)) return assign(exec, constant(b, alpha, alpha), b);

  const auto [l, x] = as_lower_system(side, uplo, op, a, b);
  if (x.cols == 1) return solve_vector(exec, alpha, l, diag == Diag::Unit, x, unless);
  solve(exec, alpha, l, diag == Diag::Unit ? Diagonal::Unit : Diagonal::Stored, x.transposed(), unless);
}

template void trsm(const Exec&, Side, Uplo, Op, Diag, Scalar, Matrix<const Scalar>, Matrix<Scalar>,
                   const int*);

}  // namespace gabbro::detail
