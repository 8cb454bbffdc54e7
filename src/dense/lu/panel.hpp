// The steps of a pivoted LU factorization that are no products.
#pragma once

#include <kernels/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A factorization under way.
template <class T>
struct PivotedLu {
  static constexpr int width = Tuning::panel_width<T>;
  Matrix<T> a;
  Matrix<int> pivots;
  int* info;
  ExchangeBuffer<PivotCandidate> candidates;
  ExchangeBuffer<T> rows;  ///< `width` slots for each team
};

/// Factors at most `width` columns from `first` on, below the rows that are finished. Swaps rows within those
/// columns only.
template <class T>
void factor_panel(const Context& context, const PivotedLu<T>& lu, Index first, Index last);

/// On a GPU: makes that panel's swaps in the other columns from `begin` to `end`, and turns its rows into U
/// in those to its right.
template <class T>
void swap_and_solve(const Context& context, const PivotedLu<T>& lu, Index first, Index last, Index begin,
                    Index end);

}  // namespace gabbro::detail::GABBRO_BACKEND
