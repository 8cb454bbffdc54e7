// Factoring small matrices, and solving with them, in one pass over memory.
//
// A team stages Shape::matrices matrices in scratch, and gives each to a group of at most 32 lanes, which
// factors it in registers. A matrix sits at the far end of the diagonal of its size class, so that the steps
// which a smaller one skips are the expensive first ones.
#pragma once

#include <batched/algorithms.hpp>
#include <cstddef>
#include <kernels/batch/substitution.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// One group's matrix in scratch. On the host, that is as many matrices as a Cell holds.
template <class Shape, class A>
struct Staged {
  using T = typename Shape::Scalar;
  const Member& member;
  T* square;  ///< as large as the size class
  int rows, cols, corner;

  GABBRO_KERNEL T* at(int i, int j) const { return square + (i * A::row_pitch + j * A::col_pitch); }

  template <class Block>
  GABBRO_KERNEL void load_into(Block& block) const {
    block.for_each([&](int i, int j, typename Shape::Cell& x) { load(x, at(i, j)); }, corner);
  }
  template <class Block>
  GABBRO_KERNEL void store_from(Block& block) const {
    block.for_each([&](int i, int j, const typename Shape::Cell& x) { store(x, at(i, j)); }, corner);
  }
};

/// What a factorization with pivoting gets besides.
template <class Shape>
struct Pivoting {
  using T = typename Shape::Scalar;
  unsigned char (*swaps)[Shape::size];
  bool solves;     ///< A single right-hand side goes through the elimination, straight from memory.
  Matrix<T> side;  ///< That one, or else no rows.
};

/// A Method says whether it `is_hermitian` and whether it `pivots`. Its factor(staged, ...) returns false if
/// no pivot has failed, and its fails(element of the diagonal) says whether one has.
template <class Shape, class Method>
struct FactorInLanes {
  using T = typename Shape::Scalar;
  using A = Staging<Shape, Shape::size, Shape::size, Method::is_hermitian>;
  using Sides = RightHandSides<Shape, A, Tuning::few_columns, true>;
  static constexpr int together = cell_size<typename Shape::Cell>;

  struct Scratch {
    typename A::Scratch a;
    typename Sides::Swaps swaps;
    int has_failure;
    typename Sides::B::Scratch b;  ///< Last, so that a launch without it can leave it out.
  };

  Batch<T> batch;
  Report report;
  Sides sides;
  A staging{batch};

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank();
    const int group = rank / Shape::lanes;
    const Share share{static_cast<Index>(member.league_rank()) * Shape::matrices, 0, 0,
                      Method::is_hermitian ? 0 : whole_matrix};
    const auto rows = static_cast<int>(batch.first.rows);
    const auto cols = static_cast<int>(batch.first.cols);
    const int corner = Shape::size - max(rows, cols);
    const int origin = corner * (A::row_pitch + A::col_pitch);
    const bool solves = sides.batch.first.cols > 0 && !carries_side(sides.batch);
    auto& scratch = scratch_of<Scratch>(member);

    bool must_wait = A::prepare(rank, batch, share.matrix, scratch.a);
    if (solves) must_wait |= Sides::B::prepare(rank, sides.batch, share.matrix, scratch.b);
    if (rows != cols || share.matrix + Shape::matrices > batch.count) {
      for (int e = rank; e < A::elements; e += Shape::threads) scratch.a.staged[e] = T(0);
      must_wait = true;
    }
    if (must_wait) backend::barrier(member);
    staging.load(rank, batch, share, scratch.a, origin, T(1));
    if (solves) sides.staging.load(rank, sides.batch, Share{share.matrix}, scratch.b);
    if (rank == 0) scratch.has_failure = 0;
    backend::await_copies<0>();
    backend::barrier(member);

    const Staged<Shape, A> staged{member, scratch.a.staged + group * A::matrix_pitch, rows, cols, corner};
    bool may_have_failed = false;
    if constexpr (Method::pivots) {
      const Index b = min(share.matrix + group, batch.count - 1);
      const bool exists = share.matrix + group < batch.count;
      auto side = batch.varies ? sides.batch[b] : sides.batch.uniform(b);
      if (!exists || !carries_side(sides.batch) || side.cols == 0) side.rows = 0;
      may_have_failed = Method::factor(
          staged, Pivoting<Shape>{scratch.swaps + group * together, carries_side(sides.batch), side});
    } else {
      may_have_failed = Method::factor(staged);
    }
    backend::barrier(member);

    staging.store(rank, batch, share, scratch.a, origin);
    for (int z = group * together; z < (group + 1) * together && share.matrix + z < batch.count; ++z) {
      finish(rank % Shape::lanes, share.matrix + z, may_have_failed,
             scratch.a.staged + (origin + z * A::matrix_pitch), scratch.swaps[z], scratch.has_failure);
    }
    if (solves)
      sides.solve(member, share.matrix, scratch.a.staged + origin, scratch.swaps, scratch.b,
                  scratch.has_failure);
  }

  KOKKOS_FUNCTION static bool carries_side(const Batch<T>& b) {
    return Method::pivots && Shape::lanes > 1 && b.first.cols == 1;
  }

 private:
  /// Reports the pivots and the info of matrix b.
  GABBRO_KERNEL void finish(int lane, Index b, bool may_have_failed, const T* a,
                            [[maybe_unused]] const unsigned char* swaps, int& has_failure) const {
    const auto extents = batch.varies ? batch[b] : batch.first;
    const auto steps = static_cast<int>(min(extents.rows, extents.cols));
    if constexpr (Method::pivots) {  // A NaN can spread to the rows that fill up a matrix, and be found
                                     // there.
      for (int k = lane; k < steps; k += Shape::lanes)
        report.swap(b, k, swaps[k] < extents.rows ? swaps[k] : k);
    }
    if (lane != 0) return;
    int info = 0;
    for (int k = steps; may_have_failed && k > 0; --k) {
      if (Method::fails(a[(k - 1) * (A::row_pitch + A::col_pitch)])) info = k;
    }
    report.finish(b, info, batch.varies);
    if (info != 0) Kokkos::atomic_fetch_or(&has_failure, 1);
  }
};

template <class Method, class Classes, class T>
bool factor_in_lanes(const char* label, const Context& context, Classes classes, const Systems<T>& systems) {
  const Batch<T>& a = systems.a;
  return with_first_fit(classes, max(a.first.rows, a.first.cols), [&](auto shape) {
    using Shape = decltype(shape);
    using Kernel = FactorInLanes<Shape, Method>;
    const Spare spare{0, systems.b.first.cols > 0 && !Kernel::carries_side(systems.b)
                             ? 0
                             : sizeof(typename Kernel::Sides::B::Scratch)};
    launch<Shape, typename Kernel::Scratch>(label, context, ceil_div(a.count, Shape::matrices),
                                            Kernel{a, systems.report, {systems.solve, systems.b}}, spare);
  });
}

}  // namespace gabbro::detail::GABBRO_BACKEND
