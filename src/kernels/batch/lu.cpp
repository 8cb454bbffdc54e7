// Unpivoted LU of a batch, in tiles.
#include <kernels/batch/kernels.hpp>
#include <kernels/factor.hpp>
#include <kernels/product.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Left-looking LU of a whole batch in one launch. Step d finishes the diagonal tile (d, d), then the
/// tiles of L under it and those of U to its right.
/// Tickets go through all matrices before they go on to the next tile, so a large batch never waits, and
/// a few large matrices still fill the device. If the teams `AreFew`, each goes on drawing tickets.
template <class T, bool AreFew>
struct LuTiles {
  struct Alone : Tuning::BatchTile<T> {
    [[maybe_unused]] static constexpr int resident = 1;
  };
  using Shape = std::conditional_t<AreFew, Alone, Tuning::BatchTile<T>>;
  static constexpr int size = Shape::rows;
  Batch<T> batch;
  Report report;
  int tile_rows, tile_cols;
  int* counters;  ///< The ticket; then, for each matrix, the progress of each row and column of tiles.
  Index tiles = 0;

  KOKKOS_FUNCTION int tiles_in_step(int d) const { return tile_rows + tile_cols - 2 * d - 1; }

  GABBRO_KERNEL void operator()(const Member& member) const {
    Tile<Shape> tile(member);
    if constexpr (AreFew) {
      for (int ticket = draw_ticket(tile, counters); ticket < tiles; ticket = draw_ticket(tile, counters))
        take(tile, ticket);
    } else {
      take(tile, draw_ticket(tile, counters));
    }
  }

  GABBRO_KERNEL void take(Tile<Shape>& tile, int ticket) const {
    const int b = ticket % static_cast<int>(batch.count);
    int place = ticket / static_cast<int>(batch.count);
    int d = 0;
    for (; place >= tiles_in_step(d); ++d) place -= tiles_in_step(d);
    // A tile of U is found as one of L is, in the transposed matrix.
    const bool is_u = place >= tile_rows - d;
    auto a = is_u ? batch[b].transposed() : batch[b];
    a.data = backend::as_global(a.data);
    const int i = is_u ? place - tile_rows + 2 * d + 1 : d + place;
    if (static_cast<Index>(i) * size < a.rows && d * size < a.cols) finish(tile, b, a, is_u, i, d);
  }

  GABBRO_KERNEL Progress progress_of(int b, bool is_u, int i) const {
    return {counters + 1 + static_cast<Index>(b) * (tile_rows + tile_cols) + (is_u ? tile_rows : 0) + i};
  }

  /// L_id = (A_id - sum over k < d of L_ik U_kd) U_dd^-1
  GABBRO_KERNEL void finish(Tile<Shape>& tile, int b, const Matrix<T>& a, bool is_u, int i, int d) const {
    const int col = d * size;
    const Progress progress = progress_of(b, is_u, i);
    const Progress diagonal_progress = progress_of(b, !is_u, d);
    const auto own_rows = a.block(static_cast<Index>(i) * size, 0, size, a.cols);
    const auto diagonal_cols = a.transposed().block(col, 0, size, a.rows).as_input();
    const auto out = own_rows.block(0, col, size, size);

    tile.start_negated(out);
    add_product(tile, own_rows.first_cols(col).as_input(), progress, diagonal_cols.first_cols(col),
                diagonal_progress);
    if (i == d) {
      lu_tile(tile, out, progress.from(col), diagonal_progress.from(col),
              Info{report.infos.address(b, 0), report.origin + col});
    } else {
      const LowerTriangle<T> factor{diagonal_cols.from(0, col), is_u ? Diagonal::Unit : Diagonal::Pivots,
                                    diagonal_progress.from(col)};
      solve_tile(tile, factor, out, progress.from(col));
    }
  }
};

template <bool AreFew, class T>
void launch_lu(const Context& context, const Batch<T>& a, const Report& report, Index steps, int residents) {
  using Shape = typename LuTiles<T, AreFew>::Shape;
  const auto tile_rows = static_cast<int>(ceil_div(a.first.rows, Shape::rows));
  const auto tile_cols = static_cast<int>(ceil_div(a.first.cols, Shape::cols));
  Workspace workspace(context);
  LuTiles<T, AreFew> kernel{a, report, tile_rows, tile_cols, workspace.zeroed_counters(lu_tile_counters(a))};
  for (int d = 0; d < ceil_div(steps, Shape::rows); ++d) kernel.tiles += a.count * kernel.tiles_in_step(d);
  const Index teams =
      AreFew ? min<Index>(kernel.tiles, residents * Tuning::processors(context.exec)) : kernel.tiles;
  launch_tiles<Shape>("gabbro::lu::tiles", context, teams, kernel);
}

}  // namespace

template <class T>
void lu_in_tiles(const Context& context, const Batch<T>& a, const Report& report, Index steps) {
  if constexpr (backend::is_gpu) {
    const int residents = Tuning::unpivoted_residents(max(a.first.rows, a.first.cols));
    if (a.count == 1 && residents > 0) return launch_lu<true>(context, a, report, steps, residents);
  }
  launch_lu<false>(context, a, report, steps, 0);
}

template void lu_in_tiles(const Context&, const Batch<Scalar>&, const Report&, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
