// Cholesky factorization of a batch, in tiles.
#include <batched/algorithms.hpp>
#include <kernels/steps.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Left-looking, in one launch. As in lu.cpp, tickets go through all matrices before they go on to the next
/// tile.
template <class T>
struct CholeskyTiles {
  using Shape = Tuning::BatchTile<T>;
  Batch<T> batch;
  Matrix<int> infos;
  int tile_rows;
  int* counters;  ///< The ticket; then, for each matrix, the progress of each row of tiles.

  GABBRO_KERNEL void operator()(const Member& member) const {
    Tile<Shape> tile(member);
    const int ticket = draw_ticket(tile, counters);
    const Index b = ticket % static_cast<int>(batch.count);
    int place = ticket / static_cast<int>(batch.count);
    int j = 0;
    for (; place >= tile_rows - j; ++j) place -= tile_rows - j;
    auto a = batch[b];
    a.data = backend::as_global(a.data);
    if ((j + place) * Shape::rows >= a.rows) return;
    cholesky_step(tile, a, j + place, j * Shape::cols, counters + 1 + b * tile_rows,
                  Info{infos.address(b, 0)});
  }
};

}  // namespace

template <class T>
Index cholesky_workspace(const Batch<T>& a) {
  const bool fits_teams = !a.varies && any_fits(Tuning::CholeskyClasses<T>(), a.first.rows);
  return fits_teams ? 0 : matrix_bytes<int>(1 + a.count * ceil_div(a.first.rows, Tuning::BatchTile<T>::rows));
}

template <class T>
void cholesky(const Context& context, const Batch<T>& a, const Report& report) {
  if (cholesky_in_teams(context, a, report)) return;
  using Shape = Tuning::BatchTile<T>;
  const auto tile_rows = static_cast<int>(ceil_div(a.first.rows, Shape::rows));
  Workspace workspace(context);
  int* counters = workspace.zeroed_counters(1 + a.count * tile_rows);
  if (!a.varies) set_to_zero(context, report.infos);
  launch_tiles<Shape>("gabbro::batched::cholesky::tiles", context, a.count * tile_rows * (tile_rows + 1) / 2,
                      CholeskyTiles<T>{a, report.infos, tile_rows, counters});
}

template Index cholesky_workspace(const Batch<Scalar>&);
template void cholesky(const Context&, const Batch<Scalar>&, const Report&);

}  // namespace gabbro::detail::GABBRO_BACKEND
