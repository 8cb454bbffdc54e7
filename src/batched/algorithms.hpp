// The batched algorithms, on operands that have been checked and folded into one case.
#pragma once

#include <backend.hpp>
#include <gabbro/detail/batch.hpp>
#include <gabbro/detail/pivots.hpp>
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

/// A factorization, and a solve with its factors unless B is empty.
template <class T>
struct Systems {
  Batch<T> a;
  Report report;
  Solve<T> solve{};
  Batch<T> b{};
};

/// Whether the lanes of a matrix do better to share each right-hand side than to take one each.
template <class T>
bool are_few_sides(const Batch<T>& b) {
  return b.first.cols <= most<Index>(Tuning::few_columns, b.first.rows / 6);
}

// Those that return a bool do nothing, and return false, unless one of their size classes fits.

template <class T>
void multiply(const Exec& exec, Part part, T alpha, const Batch<const T>& a, const Batch<const T>& b, T beta,
              const Batch<T>& c);
template <class T>
bool multiply_in_lanes(const Exec& exec, Part part, T alpha, const Batch<const T>& a, const Batch<const T>& b,
                       T beta, const Batch<T>& c);
template <class T>
bool multiply_interleaved(const Exec& exec, Part part, T alpha, const Batch<const T>& a,
                          const Batch<const T>& b, T beta, const Batch<T>& c);

template <class T>
void solve(const Exec& exec, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b);
template <class T>
bool solve_in_lanes(const Exec& exec, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b,
                    bool starts_as_identity = false);
template <class T>
bool solve_interleaved(const Exec& exec, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b);

template <class T>
void cholesky(const Exec& exec, const Batch<T>& a, const Report& report);
template <class T>
bool cholesky_in_lanes(const Exec& exec, const Systems<T>& systems);
template <class T>
bool cholesky_in_teams(const Exec& exec, const Batch<T>& a, const Report& report);

/// Finishes the first `steps` rows and columns, which must be whole tiles or all of them, and leaves the rest
/// as it is. The infos must have been set.
template <class T>
void lu_in_tiles(const Exec& exec, const Batch<T>& a, const Report& report, Index steps);
template <class T>
void lu(const Exec& exec, const Batch<T>& a, const Report& report);
template <class T>
bool lu_in_lanes(const Exec& exec, const Systems<T>& systems);
template <class T>
bool lu_in_teams(const Exec& exec, const Batch<T>& a, const Report& report, bool as_interleaved);

template <class T>
void pivoted_lu(const Exec& exec, const Batch<T>& a, const Report& report);
template <class T>
bool pivoted_lu_in_lanes(const Exec& exec, const Systems<T>& systems);
template <class T>
bool pivoted_lu_in_teams(const Exec& exec, const Batch<T>& a, const Report& report);
template <class T>
bool pivoted_lu_of_panels(const Exec& exec, const Batch<T>& a, const Report& report);

/// Swaps the rows of each B as the pivots first <= k < last of the same matrix of `factors` say, or undoes
/// that. A pivot outside the range makes all of its B NaN.
template <class T>
void swap_rows(const Exec& exec, const Batch<const T>& factors, const Matrix<const int>& pivots, Index first,
               Index last, const Batch<T>& b, bool undoes = false,
               PivotRange range = PivotRange::FromDiagonal);

/// Sets the info of each LU factorization: to `wrong_pivots`, and then its result becomes NaN, or else to 0
/// or, if it `finds_zeros`, to the first zero on the diagonal.
template <class T>
void screen_factors(const Exec& exec, const Batch<const T>& factors, const Matrix<const int>& pivots,
                    bool finds_zeros, const Batch<T>& results, const Matrix<int>& infos);

/// Overwrites LU factors with the inverse. `transposed` is their transposed solve.
template <class T>
void invert_factors(const Exec& exec, const Solve<T>& transposed, const Batch<T>& a,
                    const Matrix<int>& infos);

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

}  // namespace gabbro::detail::GABBRO_BACKEND
