// The triangular solve. All of its cases fold into X L^T = alpha B, with L lower triangular.
#include <dense/blas/cases.hpp>
#include <dense/blas/trsv.hpp>
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <kernels/steps.hpp>
#include <runtime/workspace.hpp>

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
  const int* skip;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    Tile<Shape> tile(member);
    const int ticket = draw_ticket(tile, counters);
    const auto tile_rows = static_cast<int>(ceil_div(b.rows, Shape::rows));
    const int i = ticket % tile_rows;
    const int col = ticket / tile_rows * Shape::cols;
    const Progress progress{counters + 1 + i};
    const auto x = b.block(static_cast<Index>(i) * Shape::rows, 0, Shape::rows, b.cols);
    solve_step(tile, alpha, l, diagonal, x, col, progress);
  }
};

template <class T>
void solve(const Context& context, T alpha, Matrix<const T> l, Diagonal diagonal, Matrix<T> b,
           const int* skip) {
  const auto in_one_launch = [&](auto shape) {
    using Shape = decltype(shape);
    const Index tile_rows = ceil_div(b.rows, Shape::rows);
    Workspace workspace(context);
    int* counters = workspace.zeroed_counters(1 + tile_rows);
    launch_tiles<Shape>("gabbro::trsm::tiles", context, tile_rows * ceil_div(b.cols, Shape::cols),
                        SolveTiles<Shape>{alpha, l, diagonal, b, counters, skip});
  };
  // The vendor's GEMM cannot be made to depend on `skip`.
  if (skip != nullptr || Tuning::solves_in_one_launch(context.exec, b.rows, b.cols)) {
    // NOLINTNEXTLINE(bugprone-branch-clone): some backends have one shape for both
    return Tuning::is_narrow<T>(context.exec, b.rows, b.cols) ? in_one_launch(Tuning::NarrowTile<T>())
                                                              : in_one_launch(Tuning::SolveTile<T>());
  }
  const Index half = round_up(b.cols / 2, Tuning::SolveTile<T>::cols);
  const auto b1 = b.first_cols(half);
  const auto b2 = b.from(0, half);
  const auto l21 = l.from(half, 0).first_cols(half);
  solve(context, alpha, l.block(0, 0, half, half), diagonal, b1, skip);
  gemm(context, T(-1), b1.as_input(), l21.transposed(), alpha, b2);  // B2 := alpha B2 - X1 L21^T
  solve(context, T(1), l.from(half, half), diagonal, b2, skip);
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::trsm_workspace(Index n, Index nrhs) {
  if (n == 0 || nrhs == 0) return 0;
  constexpr int rows = min(Tuning::NarrowTile<T>::rows, Tuning::SolveTile<T>::rows);
  return matrix_bytes<int>(max(1 + ceil_div(nrhs, rows), solve_vector_counters<T>(n)));
}

template <class Space, class T>
void trsm(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Diag diag, T alpha,
          Matrix<const T> a, Matrix<T> b, const int* skip) {
  if (b.empty()) return;
  if (alpha == T(0)) return assign(context, constant(b, alpha, alpha), b);

  const auto [l, x] = as_lower_system(side, uplo, op, a, b);
  context.reserve(trsm_workspace<T>(x.rows, x.cols));
  if (x.cols == 1) return solve_vector(context, alpha, l, diag == Diag::Unit, x, skip);
  solve(context, alpha, l, diag == Diag::Unit ? Diagonal::Unit : Diagonal::Stored, x.transposed(), skip);
}

template Index GABBRO_BACKEND::trsm_workspace<Scalar>(Index, Index);
template void trsm(const Context&, Side, Uplo, Op, Diag, Scalar, Matrix<const Scalar>, Matrix<Scalar>,
                   const int*);

}  // namespace gabbro::detail
