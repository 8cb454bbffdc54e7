// Householder's QR in registers, on a GPU.
#pragma once

#include <kernels/grid_reduction.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// What stands for a GridReduction where a group of lanes has all the rows.
struct Alone {};

/// Size rows of Size columns in a group of as many lanes, a column to a lane. So v^H A and A -= v w^T need no
/// exchange but v itself, which goes through scratch. The groups of a GridReduction hold the other rows.
template <class T, int Size, class AnyMember>
class Square {
  using R = Real<T>;

 public:
  struct alignas(16) Scratch {
    T column[Size], scaled[Size], v[Size];
  };
  using PivotRows = T[2][Size];  ///< one for a team

  /// What a lane knows after a step: of its row, the element to be stored and that of v; and of its column,
  /// the product with v^H. If reflectors are kept, the columns that are finished hold theirs.
  struct Step {
    T stored, v, tau, product;
  };

  GABBRO_KERNEL Square(const AnyMember& member, Scratch& scratch)
      : member_(member), scratch_(scratch), lane_(member.team_rank() % Size) {}

  /// Beyond the edges of A, which may have negative extents, it holds zeros. Lanes go down its columns if
  /// memory is `by_columns`, which all 32 threads of a group must agree on.
  GABBRO_KERNEL void load(const Matrix<T>& a, bool by_columns) {
    for_each(a, 0, by_columns,
             [&](int e, T* element, bool is_inside) { a_[e] = is_inside ? *element : T(0); });
    if (by_columns) turn();
  }
  /// The columns from `first` on. It spoils what is held.
  GABBRO_KERNEL void store(const Matrix<T>& a, int first, bool by_columns) {
    if (by_columns) turn();
    for_each(a, first, by_columns, [&](int e, T* element, bool is_inside) {
      if (is_inside) *element = a_[e];
    });
  }

  /// A -= tau v v^H A, where each lane brings the element of v for the row of its number.
  template <class Sums>
  GABBRO_KERNEL void reflect(Sums& reduction, const T& element, const T& tau, bool has_rows) {
    T* const v = (is_odd_ = !is_odd_) ? scratch_.v : scratch_.scaled;
    v[lane_] = element;
    backend::group_barrier(member_);
    const T product = sum(reduction, has_rows ? dot(v) : T(0));
    if (has_rows) subtract(v, tau * product);
  }

  /// Finishes the first `steps` columns, calling finish(k, Step) for each. The first row here is `offset`, a
  /// multiple of Size, under the diagonal's first. A group that does not `count` has a copy of another's
  /// rows.
  template <bool Keeps, class Sums, class Finish>
  GABBRO_KERNEL void factor(Sums& reduction, PivotRows& pivot_rows, int steps, int offset, bool counts,
                            const Finish& finish) {
    constexpr bool is_alone = std::is_same_v<Sums, Alone>;
    const int row = offset + lane_;
    Scale<R> scale;
    GABBRO_KEEP_LOOP
    for (int k = 0; k < steps; ++k) {
      const T own = share_column<Keeps>(k), x = row > k ? own : T(0);
      T top = offset == 0 ? in_row(k) : T(0), dots;
      if (Keeps && lane_ == k) top = scratch_.column[k];
      if constexpr (is_alone) {
        const std::uint64_t size = Scale<R>::magnitude(largest_part(x));
        scale = Scale<R>::for_largest(static_cast<unsigned>(backend::largest_among<Size>(size, lane_)));
      } else if (offset == 0) {
        pivot_rows[k % 2][lane_] = top;
      }
      R squares;
      for (;; scale = scale.after(squares)) {
        const T scaled = scratch_.scaled[lane_] = scale(x);
        backend::group_barrier(member_);
        const R own_squares = sum_across<1, Size>(squared(scaled), member_.team_rank());
        dots = offset >= 0 ? dot(scratch_.scaled) : T(0);
        if (!is_alone) dots = sum(reduction, !counts ? T(0) : lane_ == k ? T(own_squares) : dots);
        squares = is_alone ? own_squares : backend::from_lane<Size>(real_part(dots), k);
        if (is_alone || scale.suits(squares)) break;
      }
      if (!is_alone) top = pivot_rows[k % 2][lane_];

      const Reflector<T> h(backend::from_lane<Size>(top, k), squares, scale);
      const T v = scratch_.v[lane_] = row == k ? T(1) : h.element(x), product = h.product(top, dots);
      backend::group_barrier(member_);
      if (offset >= 0) subtract(scratch_.v, lane_ > k ? conjugate(h.tau) * product : T(lane_ == k ? -1 : 0));
      finish(k, Step{row < k ? own : row == k ? T(h.beta) : v, v, h.tau, product});
      scale = scale.after(squares);
    }
  }

 private:
  template <class Sums>
  GABBRO_KERNEL static T sum([[maybe_unused]] Sums& reduction, const T& own) {
    if constexpr (std::is_same_v<Sums, Alone>) {
      return own;
    } else {
      return reduction.sum(own);
    }
  }

  template <class F>
  GABBRO_KERNEL void for_each(const Matrix<T>& a, int first, bool is_turned, const F& f) const {
    const auto m = is_turned ? a.transposed() : a;
    const int begin = is_turned ? first : 0;
    const auto end = static_cast<int>(lane_ < m.cols && (is_turned || lane_ >= first) ? m.rows : 0);
    T* element = m.address(0, lane_);
    GABBRO_UNROLL
    for (int e = 0; e < Size; ++e, element += m.row_stride) f(e, element, (e >= begin) & (e < end));
  }

  /// Transposes what is held.
  template <int Distance = Size / 2>
  GABBRO_KERNEL void turn() {
    const bool is_second = (lane_ & Distance) != 0;
    GABBRO_UNROLL
    for (int pair = 0; pair < Size / 2; ++pair) {
      const int e = pair / Distance * 2 * Distance + pair % Distance;
      const T first = a_[e], second = a_[e + Distance];
      const T traded = backend::from_lane<Size>(choose(is_second, first, second), lane_ ^ Distance);
      a_[e] = choose(is_second, traded, first), a_[e + Distance] = choose(is_second, second, traded);
    }
    if constexpr (Distance > 1) turn<Distance / 2>();
  }

  /// Returns this lane's row of column k.
  template <bool Clears>
  GABBRO_KERNEL T share_column(int k) {
    if (lane_ == k) {
      GABBRO_UNROLL
      for (int e = 0; e < Size; ++e) scratch_.column[e] = a_[e], a_[e] = Clears ? T(0) : a_[e];
    }
    backend::group_barrier(member_);
    return scratch_.column[lane_];
  }

  template <int First = 0, int Count = Size>
  GABBRO_KERNEL T in_row([[maybe_unused]] int k) const {
    if constexpr (Count == 1) {
      return a_[First];
    } else {
      return choose((k & Count / 2) != 0, in_row<First + Count / 2, Count / 2>(k),
                    in_row<First, Count / 2>(k));
    }
  }

  GABBRO_KERNEL T dot(const T* x) const {
    T sums[4] = {};
    GABBRO_UNROLL
    for (int e = 0; e < Size; ++e) multiply_add(sums[e % 4], conjugate(x[e]), a_[e]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  GABBRO_KERNEL void subtract(const T* v, const T w) {
    GABBRO_UNROLL
    for (int e = 0; e < Size; ++e) multiply_subtract(a_[e], w, v[e]);
  }

  const AnyMember& member_;
  Scratch& scratch_;
  const int lane_;
  bool is_odd_ = false;
  T a_[Size];
};

}  // namespace gabbro::detail::GABBRO_BACKEND
