// Unpivoted LU of a batch: in registers if the matrices are small, and otherwise in tiles.
#include <batched/lu_small.hpp>
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/factor.hpp>
#include <tile/product.hpp>

namespace gabbro::detail {
namespace {

/// Left-looking LU of a whole batch in one launch. Step d finishes the diagonal tile (d, d), then the
/// tiles of L under it and those of U to its right. Tickets go through all matrices before they go on to
/// the next tile, so a large batch never waits and a few large matrices still fill the device.
template <class T>
struct LuTiles {
  using Shape = Tuning::LuTile<T>;
  static constexpr int size = Shape::rows;
  Batch<T> batch;
  Matrix<int> infos;
  int tile_rows, tile_cols;
  int* counters;  ///< The ticket; then, for each matrix, the progress of each row and column of tiles.

  GABBRO_KERNEL void operator()(const Member& member) const {
    Tile<Shape> tile(member);
    const bool is_alone = tile_rows == 1 && tile_cols == 1;
    const int ticket = is_alone ? member.league_rank() : draw_ticket(tile, counters);
    const int b = ticket % static_cast<int>(batch.count);
    int place = ticket / static_cast<int>(batch.count);
    int d = 0;
    for (; place >= tile_rows + tile_cols - 2 * d - 1; ++d) place -= tile_rows + tile_cols - 2 * d - 1;

    // A tile of U is found as one of L is, in the transposed matrix.
    const bool is_u = place >= tile_rows - d;
    const int i = is_u ? place - tile_rows + 2 * d + 1 : d + place;
    auto a = is_u ? batch[b].transposed() : batch[b];
    a.data = backend::as_global(a.data);
    int* l_counters = counters + 1 + static_cast<Index>(b) * (tile_rows + tile_cols);
    int* u_counters = l_counters + tile_rows;
    const Progress progress{is_alone ? nullptr : (is_u ? u_counters : l_counters) + i};
    const Progress diagonal_progress{is_alone ? nullptr : (is_u ? l_counters : u_counters) + d};
    const int col = d * size;
    const auto own_rows = a.block(static_cast<Index>(i) * size, 0, size, a.cols);
    const auto diagonal_cols = a.transposed().block(col, 0, size, a.rows).as_input();
    const auto out = own_rows.block(0, col, size, size);

    // L_id = (A_id - sum over k < d of L_ik U_kd) U_dd^-1
    tile.start_negated(out);
    add_product(tile, own_rows.first_cols(col).as_input(), progress, diagonal_cols.first_cols(col), diagonal_progress);
    if (place == 0) {
      lu_tile(tile, out, progress.from(col), diagonal_progress.from(col), Info{infos.address(b, 0), col});
    } else {
      const LowerTriangle<T> factor{diagonal_cols.from(0, col), is_u ? Diagonal::Unit : Diagonal::Pivots,
                                    diagonal_progress.from(col)};
      solve_tile(tile, factor, out, progress.from(col));
    }
  }
};

template <class T>
void lu_in_tiles(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos) {
  using Shape = Tuning::LuTile<T>;
  const auto tile_rows = static_cast<int>(pieces(batch.first.rows, Shape::rows));
  const auto tile_cols = static_cast<int>(pieces(batch.first.cols, Shape::cols));
  const Index tiles = static_cast<Index>(tile_rows) * tile_cols;
  const Index per_launch = most<Index>(1, Tuning::tiles_per_launch / tiles);
  set_to_zero(exec, infos);
  for (Index first = 0; first < batch.count; first += per_launch) {
    const auto part = batch.slice(first, per_launch);
    int* counters = Workspace(exec).zeroed_counters(1 + part.count * (tile_rows + tile_cols));
    launch_tiles<Shape>("gabbro::batched::getrf_nopiv::tiles", exec, part.count * tiles,
                        LuTiles<T>{part, infos.from(first, 0), tile_rows, tile_cols, counters});
  }
}

}  // namespace

template <class Space, class T>
void getrf_nopiv(const Space& exec, Batch<T> batch, Matrix<int> infos) {
  if (batch.count == 0) return;
  const Workspace workspace(exec);
  if (batch.first.empty()) return set_to_zero(exec, infos);
  if (!lu_in_registers(exec, batch, infos)) lu_in_tiles(exec, batch, infos);
}

template void getrf_nopiv(const Exec&, Batch<Scalar>, Matrix<int>);

}  // namespace gabbro::detail
