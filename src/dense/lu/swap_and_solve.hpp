// On a GPU: what a factored panel or block does to the top of other columns. Its swaps are made in all of
// them, and in those to its right its rows become U.
#pragma once

#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// In a team's scratch, for up to Order pivots. Rows count from the first pivot's.
template <class T, int Order>
struct SwapAndSolve {
  /// A group of this many lanes takes a few columns.
  static constexpr int lanes = min(Order, 32), each = 2;

  T l[Order][Order + 1];  ///< by columns, which the padding puts on different banks
  alignas(16) int pivots[Order];
  int sources[2][Order];  ///< what the swaps bring to row i, and to the row of pivot i

  /// For 2 Order threads, once all can read the pivots. Those beyond the last step must swap nothing.
  GABBRO_KERNEL void trace(int rank) {
    if (rank >= 2 * Order) return;
    int from = rank < Order ? rank : pivots[rank - Order];
    GABBRO_UNROLL
    for (int k = Order - 1; k >= 0; --k) from = from == k ? pivots[k] : from == pivots[k] ? k : from;
    sources[rank / Order][rank % Order] = from;
  }

  /// For a whole team, once all can read the rest. A's columns from `first` to `first + steps` are the
  /// factored ones. Of the others, the group of lanes takes number `start` and number `start + stride`.
  template <class AnyMember>
  GABBRO_KERNEL void apply(const AnyMember& member, const Matrix<T>& a, int first, int steps, Index start,
                           int stride) const {
    constexpr int height = Order / lanes;
    const auto lane = static_cast<int>(static_cast<unsigned>(member.team_rank()) % lanes);
    T top[each][height], below[each][height];
    const auto for_each = [&](const auto& f) {
      GABBRO_UNROLL
      for (int e = 0; e < each; ++e) {
        const Index other = start + e * stride, j = other < first ? other : other + steps;
        GABBRO_UNROLL
        for (int h = 0; h < height; ++h)
          f(e, h, h * lanes + lane, j, (h * lanes + lane < steps) & (j < a.cols));
      }
    };
    for_each([&](int e, int h, int i, Index j, bool is_inside) {
      top[e][h] = is_inside ? a(sources[0][i], j) : T(0),
      below[e][h] = is_inside ? a(sources[1][i], j) : T(0);
    });
    backend::group_barrier(member);
    for_each([&](int e, int h, int i, Index j, bool is_inside) {
      if (is_inside & (pivots[i] >= steps)) a(pivots[i], j) = below[e][h];
      if (is_inside & (j < first)) a(i, j) = top[e][h];
    });
    GABBRO_UNROLL
    for (int k = 0; k < Order - 1; ++k) {
      GABBRO_UNROLL
      for (int e = 0; e < each; ++e) {
        const T solved = backend::from_lane<lanes>(top[e][k / lanes], k % lanes);
        GABBRO_UNROLL
        for (int h = k / lanes; h < height; ++h) {
          if (h * lanes + lane > k) multiply_subtract(top[e][h], l[k][h * lanes + lane], solved);
        }
      }
    }
    for_each([&](int e, int h, int i, Index j, bool is_inside) {
      if (is_inside & (j > first)) a(i, j) = top[e][h];
    });
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
