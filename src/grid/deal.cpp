// Dealing a host matrix to the instances of one process, and gathering it again.
#include <grid/grid.hpp>

namespace gabbro::detail {

template <class Space, class T>
void grid_copy(const Places<Space>& places, Matrix<T> host, const Cyclic<T>& a, bool is_upload) {
  if (host.empty()) return;
  if (a.rows.dimension != 0) return grid_copy(places, host.transposed(), a.transposed(), is_upload);
  PlaceGrid grid(places, {});
  // Blocks go to the places in turn, so that all their links are busy.
  for (const Range rows : common_blocks(a.rows, a.rows)) {
    Place& place = grid.places[a.rows.owner(rows.begin)];
    const auto on_host = host.block(rows.begin, 0, rows.size(), host.cols),
               there = place.part(a, rows, all_of(a.cols));
    is_upload ? place.station.upload(on_host, there) : place.station.download(there, on_host);
  }
  grid.finish();
}

template void grid_copy(const Places<Exec>&, Matrix<Scalar>, const Cyclic<Scalar>&, bool);

}  // namespace gabbro::detail
