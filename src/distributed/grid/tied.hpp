// Between the caller's distributed pivots or tau, and a whole copy on each host.
#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// This process' entries.
template <class Value>
std::vector<Value> load(RankGrid& grid, const Tied<const Value>& tied) {
  if (!tied.is_on_host) return grid.ranks[0].device.read(tied.local);
  std::vector<Value> share(tied.local.rows);
  for (Index i = 0; i < tied.local.rows; ++i) share[i] = tied.local(i, 0);
  return share;
}

/// Stores this process' share of all the entries.
template <class Value>
void store(RankGrid& grid, const std::vector<Value>& all, const Tied<Value>& tied) {
  const auto share = tied.share_of(all, grid.ranks[0].coordinates);
  if (!tied.is_on_host) return grid.ranks[0].device.write(share, tied.local);
  for (Index i = 0; i < tied.local.rows; ++i) tied.local(i, 0) = share[i];
}

}  // namespace gabbro::detail::GABBRO_BACKEND
