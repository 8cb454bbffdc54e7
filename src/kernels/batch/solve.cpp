// Solves with a batch of factors, in tiles.
#include <kernels/batch/kernels.hpp>
#include <kernels/column.hpp>
#include <kernels/steps.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// X L^T = alpha B. A team goes along one row of tiles by itself, so that what it has solved is still in the
/// cache.
template <class Shape>
struct SolveTiles {
  using T = typename Shape::Scalar;
  T alpha;
  Batch<const T> triangles;
  Diagonal diagonal;
  Batch<T> batch;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto tile_rows = static_cast<int>(ceil_div(batch.first.rows, Shape::rows));
    const Index b = member.league_rank() / tile_rows;
    auto x = batch[b].block(member.league_rank() % tile_rows * Index{Shape::rows}, 0, Shape::rows,
                            batch.first.cols);
    auto l = triangles[b];
    x.data = backend::as_global(x.data), l.data = backend::as_global(l.data);
    if (x.rows <= 0) return;
    Tile<Shape> tile(member);
    for (int col = 0; col < x.cols; col += Shape::cols)
      solve_step(tile, alpha, l, diagonal, x, col, Progress());
  }
};

/// L X = alpha B on the host, for so few columns that a tile would be mostly padding.
template <class T>
struct SolveColumns {
  static constexpr int threads = 1, resident = 1;
  T alpha;
  Batch<const T> triangles;
  bool is_unit;
  Batch<T> batch;

  void operator()(const Member& member) const {
    const auto x = batch[member.league_rank()];
    for (Index j = 0; j < x.cols; ++j) {
      for (Index i = 0; i < x.rows; ++i) x(i, j) = scaled(alpha, x(i, j));
      solve_column(triangles[member.league_rank()], is_unit, x.block(0, j, x.rows, 1));
    }
  }
};

template <class T>
void sweep(const Context& context, T alpha, const Batch<const T>& l, bool is_unit, const Batch<T>& b) {
  if constexpr (!Tuning::lanes_share_columns) {
    if (b.first.cols <= Tuning::few_columns) {
      return launch<SolveColumns<T>, void>("gabbro::batched::solve::columns", context, b.count,
                                           SolveColumns<T>{alpha, l, is_unit, b});
    }
  }
  const auto in_tiles = [&](auto shape) {
    using Shape = decltype(shape);  // L X = B is X^T L^T = B^T.
    launch_tiles<Shape>(
        "gabbro::batched::solve::tiles", context, b.count * ceil_div(b.first.cols, Shape::rows),
        SolveTiles<Shape>{alpha, l, is_unit ? Diagonal::Unit : Diagonal::Stored, b.transposed()});
  };
  if (Tuning::tries_closer_tiles(b.first.cols, b.first.rows) &&
      with_closer_tile(Tuning::CloserTiles<T>(), b.first, in_tiles))
    return;
  // NOLINTNEXTLINE(bugprone-branch-clone): the host has one shape for both
  Tuning::prefers_small_tiles(b.first.cols, b.first.rows) ? in_tiles(Tuning::SmallTile<T>())
                                                          : in_tiles(Tuning::BatchTile<T>());
}

}  // namespace

template <class T>
void solve(const Context& context, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b) {
  if (b.empty() || solve_in_lanes(context, how, a, b)) return;
  const bool has_pivots = how.pivots.data != nullptr;
  if (has_pivots && !how.first.transposed) swap_rows(context, a, how.pivots, 0, b.first.rows, b);
  how.for_each_sweep(a, b, [&](const auto&... operands) { sweep(context, operands...); });
  if (has_pivots && how.first.transposed) swap_rows(context, a, how.pivots, 0, b.first.rows, b, true);
}

template void solve(const Context&, const Solve<Scalar>&, const Batch<const Scalar>&, const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
