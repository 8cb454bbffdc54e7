// Distributing a host matrix to the instances of one process, and gathering it again.
#include <distributed/grid/grid.hpp>

namespace gabbro::detail {

template <class Space, class T>
void grid_copy(const RankSet<Space>& ranks, Matrix<T> host, const Cyclic<T>& a, bool is_upload) {
  if (host.empty()) return;
  if (a.rows.dimension != 0) return grid_copy(ranks, host.transposed(), a.transposed(), is_upload);
  RankGrid grid(ranks, {});
  // Blocks go to the ranks in turn, so that all their links are busy.
  for (const Range rows : common_blocks(a.rows)) {
    Rank& rank = grid.ranks[a.rows.owner(rows.begin)];
    const auto on_host = host.block(rows.begin, 0, rows.size(), host.cols),
               there = rank.part(a, rows, all_of(a.cols));
    is_upload ? rank.device.upload(on_host, there) : rank.device.download(there, on_host);
  }
  grid.finish();
}

template void grid_copy(const RankSet<Exec>&, Matrix<Scalar>, const Cyclic<Scalar>&, bool);

}  // namespace gabbro::detail
