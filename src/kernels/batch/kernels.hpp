// The kernels on batches that dense routines use too. Their operands have been checked and folded into one
// case.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <gabbro/detail/pivots.hpp>
#include <runtime/workspace.hpp>
#include <tuple>

namespace gabbro::detail::GABBRO_BACKEND {

/// Substitution with one triangle of A, or of A^T: the lower one forwards, or the upper one backwards.
struct Sweep {
  bool transposed = false, backward = false, conjugated = false, is_unit = false;
};

/// B := alpha times what one or two sweeps make of it. trsm, potrs and getrs are all this.
template <class T>
struct Solve {
  int sweeps = 0;
  Sweep first{}, second{};
  T alpha = T(1);
  Matrix<const int>
      pivots{};  ///< If there are any, B's rows are swapped first, or for A^T last and in reverse.

  Solve from(Index b) const { return {sweeps, first, second, alpha, pivots.from(b, 0)}; }

  /// Calls f(alpha, L, is_unit, X) for each sweep, as L X = alpha B. An upper triangle, read backwards, is a
  /// lower one.
  template <class F>
  void for_each_sweep(const Batch<const T>& a, const Batch<T>& b, const F& f) const {
    for (int turn = 0; turn < sweeps; ++turn) {
      const Sweep& sweep = turn == 0 ? first : second;
      auto l = sweep.transposed ? a.transposed() : a;
      if (sweep.conjugated) l = l.conjugate();
      f(turn == 0 ? alpha : T(1), sweep.backward ? l.rows_reversed().cols_reversed() : l, sweep.is_unit,
        sweep.backward ? b.rows_reversed() : b);
    }
  }

  /// The least i - j of the elements of A that are read.
  KOKKOS_FORCEINLINE_FUNCTION int lowest() const {
    if (first.transposed != first.backward || second.transposed != second.backward) return whole_matrix;
    return sweeps == 1 && first.is_unit ? 1 : 0;
  }
};

/// Where a factorization reports. It may be of a block that starts `origin` places down a larger diagonal.
struct Report {
  Matrix<int> infos, pivots{};
  int origin = 0;

  Report from(Index b) const { return {infos.from(b, 0), pivots.from(b, 0), origin}; }

  KOKKOS_FORCEINLINE_FUNCTION void swap(Index b, int k, int row) const {
    pivots(b, origin + k) = origin + row + 1;
  }

  /// An earlier block has set the info already, and so has the screening of a batch that varies.
  KOKKOS_FORCEINLINE_FUNCTION void finish(Index b, int info, bool varies) const {
    if (origin == 0 && !varies) {
      infos(b, 0) = info;
    } else if (info != 0 && infos(b, 0) == 0) {
      infos(b, 0) = origin + info;
    }
  }
};

/// Calls launch(shape) with the first of some size classes, in ascending order, that fits an order.
template <class... Shapes, class Launch>
bool with_first_fit(std::tuple<Shapes...> /*classes*/, [[maybe_unused]] Index order,
                    [[maybe_unused]] const Launch& launch) {
  return ((order >= Shapes::smallest && order <= Shapes::size && (launch(Shapes()), true)) || ...);
}

/// Calls launch(shape) with the first of some tiles that covers a matrix with a fifth less than BatchTile
/// does.
template <class... Shapes, class T, class Launch>
bool with_closer_tile(std::tuple<Shapes...> /*tiles*/, const Matrix<T>& a,
                      [[maybe_unused]] const Launch& launch) {
  [[maybe_unused]] const auto cover = [&](auto shape) {
    return round_up(a.rows, decltype(shape)::rows) * round_up(a.cols, decltype(shape)::cols);
  };
  return ((5 * cover(Shapes()) <= 4 * cover(Tuning::BatchTile<T>()) && (launch(Shapes()), true)) || ...);
}

template <class... Shapes>
bool any_fits(std::tuple<Shapes...> classes, Index order) {
  return with_first_fit(classes, order, [](auto /*shape*/) {});
}

/// Whether the lanes of a matrix do better to share each right-hand side than to take one each.
template <class T>
bool are_few_sides(const Batch<T>& b) {
  return b.first.cols <= max<Index>(Tuning::few_columns, b.first.rows / 6);
}

/// The extent by which C = A B gets its size class.
template <class T>
Index product_order(const Batch<const T>& a, const Batch<T>& c) {
  return max(max(c.first.rows, c.first.cols), a.first.cols);
}

/// Whether solve_in_lanes has a size class in which lanes share each right-hand side.
template <class T>
bool shares_sides(const Batch<T>& b, bool starts_as_identity) {
  return Tuning::lanes_share_columns && !starts_as_identity && are_few_sides(b) &&
         any_fits(Tuning::LaneClasses<T>(), b.first.rows);
}

template <class T>
bool solves_in_lanes(const Batch<T>& b, bool starts_as_identity = false) {
  // One team goes through all of a matrix's columns. Very many, of only a few matrices, are better shared out
  // in tiles.
  if (b.first.cols > 256 && b.first.cols > b.count) return false;
  return shares_sides(b, starts_as_identity) || any_fits(Tuning::SolveClasses<T>(), b.first.rows);
}

// Those that return a bool do nothing, and return false, unless one of their size classes fits.

template <class T>
void multiply(const Context& context, Part part, T alpha, const Batch<const T>& a, const Batch<const T>& b,
              T beta, const Batch<T>& c);
/// A GPU vendor picks its kernel by the count of a batch too, so with it the bits of one product depend on
/// that.
template <class T>
void multiply_without_vendor(const Context& context, Part part, T alpha, const Batch<const T>& a,
                             const Batch<const T>& b, T beta, const Batch<T>& c);
template <class T>
bool multiply_in_lanes(const Context& context, Part part, T alpha, const Batch<const T>& a,
                       const Batch<const T>& b, T beta, const Batch<T>& c);

template <class T>
void solve(const Context& context, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b);
template <class T>
bool solve_in_lanes(const Context& context, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b,
                    bool starts_as_identity = false);

/// For each matrix, the progress of each row and column of tiles; and a ticket.
template <class T>
Index lu_tile_counters(const Batch<T>& a) {
  constexpr int size = Tuning::BatchTile<T>::rows;
  return 1 + a.count * (ceil_div(a.first.rows, size) + ceil_div(a.first.cols, size));
}
/// Finishes the first `steps` rows and columns, which must be whole tiles or all of them, and leaves the rest
/// as it is. The infos must have been set.
template <class T>
void lu_in_tiles(const Context& context, const Batch<T>& a, const Report& report, Index steps);

/// Swaps the rows of each B as the pivots first <= k < last of the same matrix of `factors` say, or undoes
/// that. A pivot outside the range makes all of its B NaN.
template <class T>
void swap_rows(const Context& context, const Batch<const T>& factors, const Matrix<const int>& pivots,
               Index first, Index last, const Batch<T>& b, bool undoes = false,
               PivotRange range = PivotRange::FromDiagonal);

/// Sets the info of each LU factorization: to `wrong_pivots`, and then its result becomes NaN, or else to 0
/// or, if it `finds_zeros`, to the first zero on the diagonal.
template <class T>
void screen_factors(const Context& context, const Batch<const T>& factors, const Matrix<const int>& pivots,
                    bool finds_zeros, const Batch<T>& results, const Matrix<int>& infos);

}  // namespace gabbro::detail::GABBRO_BACKEND
