// LU with partial pivoting of small matrices.
#include <batched/lanes.hpp>
#include <batched/rows_in_lanes.hpp>
#include <kernels/exchange.hpp>
#include <kernels/grid_reduction.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// In a[column][row], swaps row k with the first row before `end` whose element of column k is largest, and
/// notes that row, counted from `first`. Registers cannot be indexed, so each row is chosen or not. The host
/// has a form of its own for a SIMD register of matrices.
template <int Size>
GABBRO_KERNEL void swap_in_pivots(Scalar (&a)[Size][Size], int k, int end, int first,
                                  unsigned char (*swaps)[Size]) {
  int pivot = k;
  auto best = size_bits(a[k][k]) << 1;  // by which a NaN beats everything, as it does in the other classes
  GABBRO_UNROLL
  for (int i = 0; i < Size; ++i) {
    if (const auto size = size_bits(a[k][i]) << 1; i > k && i < end && size > best) best = size, pivot = i;
  }
  (*swaps)[k - first] = static_cast<unsigned char>(pivot - first);
  GABBRO_UNROLL
  for (int e = 0; e < Size * Size; ++e) {
    const int i = e / Size, j = e % Size;
    if (i <= k) continue;
    const Scalar top = a[j][k], other = a[j][i];
    a[j][k] = choose(i == pivot, other, top), a[j][i] = choose(i == pivot, top, other);
  }
}

struct PivotedLu {
  static constexpr bool is_hermitian = false, pivots = true;

  /// A matrix that varies has been filled up with the identity, in which there is nothing to swap.
  template <class Shape, class A>
  GABBRO_KERNEL static bool factor(const Staged<Shape, A>& a, const Pivoting<Shape>& pivoting) {
    if constexpr (Shape::lanes == 1) {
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
    using Rows = RowsInLanes<T, Shape::lanes, Shape::size>;
    const Matrix<T> staged{a.at(a.corner, a.corner), a.rows, a.cols, A::row_pitch, A::col_pitch};
    // While the matrix is in registers, its place in scratch is free.
    static_assert(sizeof(typename Rows::Scratch) + 16 - sizeof(T) <= A::matrix_pitch * sizeof(T));
    const unsigned to_alignment =
        -(a.member.team_rank() / Shape::lanes * A::matrix_pitch) % (16U / sizeof(T));
    Rows rows(a.member, *reinterpret_cast<typename Rows::Scratch*>(a.square + to_alignment), staged,
              pivoting.side);
    backend::group_barrier(a.member);
    const int info = rows.factor(min(a.rows, a.cols));
    if (pivoting.solves) rows.solve();
    rows.for_steps([&](int k, int swapped, const T& unknown) {
      (*pivoting.swaps)[k] = static_cast<unsigned char>(swapped);
      if (info == 0 && k < pivoting.side.rows) pivoting.side(k, 0) = unknown;
    });
    backend::group_barrier(a.member);
    rows.store(staged);
    return info != 0;
  }

  /// A thread that has whole matrices simply moves their rows.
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
  return pivoted_lu_in_rows(context, systems) ||
         factor_in_lanes<PivotedLu>("gabbro::batched::pivoted_lu::lanes", context, Tuning::PivotClasses<T>(),
                                    systems);
}

template bool pivoted_lu_in_lanes(const Context&, const Systems<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
