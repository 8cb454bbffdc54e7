// LU with partial pivoting of small matrices.
#include <batched/lanes.hpp>
#include <kernels/exchange.hpp>
#include <kernels/labelled.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct PivotedLu {
  static constexpr bool is_hermitian = false, pivots = true;

  /// Where a lane's row and the next lane's are neighbours in memory, staging would only cost instructions.
  template <class Shape, class T>
  static bool can_skip_staging(const Batch<T>& batch) {
    return Shape::lanes >= 16 && !batch.varies && batch.first.row_stride == 1;
  }

  /// A matrix that varies has been filled up with the identity, in which there is nothing to swap.
  template <class Shape, class A>
  GABBRO_KERNEL static bool factor(const Staged<Shape, A>& a, const Pivoting<Shape>& pivoting) {
    if constexpr (Shape::threads == 1) {
      return move_rows(a, pivoting.swaps);
    } else {
      return trade_labels(a, pivoting);
    }
  }

  GABBRO_KERNEL static bool fails(const Scalar& pivot) { return pivot == Scalar(0); }

 private:
  template <class Shape, class A>
  GABBRO_KERNEL static bool trade_labels(const Staged<Shape, A>& a, const Pivoting<Shape>& pivoting) {
    using T = typename Shape::Scalar;
    constexpr int height = ceil_div(Shape::size, Shape::lanes);
    using Rows = LabelledRows<T, height, Shape::size>;
    const auto rank = static_cast<unsigned>(a.member.team_rank());
    const auto lane = static_cast<int>(rank % Shape::lanes);
    const Matrix<T> staged{a.at(a.corner, a.corner), a.rows, a.cols, A::row_pitch, A::col_pitch};
    const bool is_staged = Shape::lanes < 16 || pivoting.is_staged;
    Rows rows(a.rows, a.cols, lane, Shape::lanes);
    is_staged ? rows.load(staged, pivoting.side) : rows.load(pivoting.in_memory, pivoting.side);
    backend::group_barrier(a.member);

    // While the matrix is in registers, its place in scratch is free.
    static_assert(sizeof(typename Rows::Scratch) + 16 - sizeof(T) <= A::matrix_pitch * sizeof(T));
    const unsigned to_alignment = -(rank / Shape::lanes * A::matrix_pitch) % (16 / sizeof(T));
    auto& scratch = *reinterpret_cast<typename Rows::Scratch*>(a.square + to_alignment);
    const LaneSearch<Shape::lanes> search{a.member, lane};
    rows.factor(search, scratch);
    if (!is_staged && pivoting.exists) rows.store(pivoting.in_memory);
    if (pivoting.solves) rows.solve(search, scratch);

    int info = 0;
    for (int k = lane; k < min(a.rows, a.cols); k += Shape::lanes) {
      (*pivoting.swaps)[k] = static_cast<unsigned char>(rows.step(scratch, k).swapped());
      if (rows.step(scratch, k).has_failed()) info = k + 1;
    }
    const bool has_failed = first_failure<Shape::lanes>(lane, info) != 0;
    for (int k = lane; !has_failed && k < pivoting.side.rows; k += Shape::lanes)
      pivoting.side(k, 0) = rows.step(scratch, k).side;
    backend::group_barrier(a.member);
    if (is_staged || has_failed || pivoting.needs_factors) rows.store(staged);
    return has_failed;
  }

  /// One thread's matrices are in its cache, where rows can be indexed and so simply moved.
  template <class Shape, class A>
  GABBRO_KERNEL static bool move_rows(const Staged<Shape, A>& a, unsigned char (*swaps)[Shape::size]) {
    using Cell = typename Shape::Cell;
    CyclicMatrix<Cell, Shape::size, 1, 1> block(0);
    a.load_into(block);
    const auto swap_and_exchange = [&](auto& matrix, const auto& step, Cell* l, Cell* u) {
      swap_in_pivots(matrix.slots, step.k, a.corner + a.rows, a.corner, swaps);
      return LaneExchange<false>()(matrix, step, l, u);
    };
    bool is_unusual = false;
    block.factor_lu(
        a.corner, a.corner + min(a.rows, a.cols), swap_and_exchange,
        [](int /*k*/, const Divisor<Cell>& /*divisor*/) {},
        [&](int /*k*/, const Cell& /*pivot*/) { is_unusual = true; });
    a.store_from(block);
    return is_unusual;
  }
};

}  // namespace

template <class T>
bool pivoted_lu_in_lanes(const Context& context, const Systems<T>& systems) {
  return factor_in_lanes<PivotedLu>("gabbro::batched::pivoted_lu::lanes", context, Tuning::PivotClasses<T>(),
                                    systems);
}

template bool pivoted_lu_in_lanes(const Context&, const Systems<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
