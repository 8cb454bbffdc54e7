// Unpivoted LU of a batch whose matrices are too large for lanes.
#include <batched/algorithms.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Index lu_workspace(const Batch<T>& a) {
  const bool fits_teams = !a.varies && any_fits(Tuning::TeamClasses<T>(), max(a.first.rows, a.first.cols));
  return fits_teams ? 0 : matrix_bytes<int>(lu_tile_counters(a));
}

template <class T>
void lu(const Context& context, const Batch<T>& a, const Report& report) {
  if (lu_in_teams(context, a, report, false)) return;
  if (!a.varies) set_to_zero(context, report.infos);
  lu_in_tiles(context, a, report, min(a.first.rows, a.first.cols));
}

template Index lu_workspace(const Batch<Scalar>&);
template void lu(const Context&, const Batch<Scalar>&, const Report&);

}  // namespace gabbro::detail::GABBRO_BACKEND
