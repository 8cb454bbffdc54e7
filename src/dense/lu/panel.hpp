// A pivoted LU factorization under way, and the steps that every way of making one takes.
#pragma once

#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <kernels/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
struct PivotedLu {
  static constexpr int width = Tuning::lu_width<T>;
  Matrix<T> a;
  Matrix<int> pivots;
  int* info;
  ExchangeBuffer<PivotCandidate> candidates;
  ExchangeBuffer<T> rows;  ///< `width` slots for each team

  /// A column takes at most three exchanges between the teams.
  GABBRO_KERNEL static unsigned epoch_before(int column) { return 3U * column; }

  /// Makes the swaps from `first` to `last` in the columns from `begin` to `end`.
  void swap_rows(const Context& context, Index first, Index last, Index begin, Index end) const {
    laswp(context, a.block(0, begin, a.rows, end - begin), first, last, pivots.as_input(), false, nullptr,
          PivotRange::FromDiagonal);
  }
};

/// A22 -= A21 A12 in the columns from `begin` to `end`, where A11 is the factored block from `first` to
/// `last`.
template <class T>
void eliminate(const Context& context, const Matrix<T>& a, Index first, Index last, Index begin, Index end) {
  gemm(context, T(-1), a.block(last, first, a.rows, last - first).as_input(),
       a.block(first, begin, last - first, end - begin).as_input(), T(1),
       a.block(last, begin, a.rows, end - begin));
}

/// Factors at most `width` columns from `first` on where they lie, below the rows that are finished. Swaps
/// rows within those columns only.
template <class T>
void factor_panel(const Context& context, const PivotedLu<T>& lu, Index first, Index last);

}  // namespace gabbro::detail::GABBRO_BACKEND
