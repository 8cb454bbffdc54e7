#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A rank sums each of its rows in so many pieces, side by side.
inline int row_pieces(Index length) { return static_cast<int>(min<Index>(length / 64 + 1, 32)); }

inline Needs norm_needs(const CyclicAxis& rows, const CyclicAxis& cols) {
  const auto bytes = [](const CyclicAxis& down, const CyclicAxis& across) {
    return Arena::column_bytes<double>(down.most_held() * row_pieces(across.most_held()));
  };
  return {0, max(bytes(rows, cols), bytes(cols, rows))};
}

/// The norm of a distributed matrix, as one part of a call. It waits.
template <class T>
double norm_of(RankGrid& grid, Norm norm, Structure structure, const Cyclic<const T>& a);

}  // namespace gabbro::detail::GABBRO_BACKEND
