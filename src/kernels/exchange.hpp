// How the lanes of a CyclicMatrix show each other the pivot's column and row. Each exchange fills l
// and u with the entries of those that belong to this lane's later slots, and returns the pivot.
#pragma once

#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// From register to register, among at most 32 neighbouring threads. Of a Hermitian matrix, only the lower
/// triangle is asked for.
template <bool IsHermitian>
struct LaneExchange {
  template <class Block, class T>
  GABBRO_KERNEL T operator()(const Block& a, const typename Block::Step& step, T* l, T* u) const {
    const auto from = [&]([[maybe_unused]] int r, [[maybe_unused]] int c, int i, int j) {
      if constexpr (Block::lanes == 1) {
        return a.slots[j][i];
      } else {
        return backend::from_lane<Block::lanes>(a.slots[j][i], r + c * Block::row_lanes);
      }
    };
    const T pivot = from(step.r, step.c, step.i, step.j);
    a.for_rows_after(step.i, [&](int i) { l[i] = from(a.lane_row, step.c, i, step.j); });
    a.for_cols_after(step.j, [&](int j) {
      if constexpr (IsHermitian) {
        const int i = j * Block::col_lanes / Block::row_lanes;
        u[j] = conjugate_if(true, from(a.col(j) - i * Block::row_lanes, step.c, i, step.j));
      } else {
        u[j] = from(step.r, a.lane_col, step.i, j);
      }
    });
    return pivot;
  }
};

/// Through scratch, for the `own` one of a team's matrices. Steps use two buffers in turn, so one barrier to
/// a step is enough.
template <class T, int Size, int Matrices, bool IsHermitian>
struct TeamExchange {
  struct Scratch {
    T column[2][Size][Matrices], row[2][Size][Matrices];
  };
  const Member& member;
  Scratch& scratch;
  int own;

  template <class Block>
  GABBRO_KERNEL T operator()(const Block& a, const typename Block::Step& step, T* l, T* u) const {
    auto& column = scratch.column[step.k & 1];
    auto& row = scratch.row[step.k & 1];
    if (a.lane_col == step.c)
      a.for_rows_after(step.i, [&](int i) { column[a.row(i)][own] = a.slots[step.j][i]; });
    if (!IsHermitian && a.lane_row == step.r)
      a.for_cols_after(step.j, [&](int j) { row[a.col(j)][own] = a.slots[j][step.i]; });
    backend::barrier(member);
    const T pivot = (IsHermitian ? column : row)[step.k][own];
    a.for_rows_after(step.i, [&](int i) { l[i] = column[a.row(i)][own]; });
    a.for_cols_after(step.j, [&](int j) {
      u[j] = conjugate_if(IsHermitian, (IsHermitian ? column : row)[a.col(j)][own]);
    });
    return pivot;
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
