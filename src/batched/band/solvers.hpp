// The tridiagonal and band algorithms, on operands that have been checked.
//
// The first batch of each gives the orders, and leaves out the matrices that it skips. If it has one matrix,
// that serves all of B's.
#pragma once

#include <gabbro/detail/entries/batched_band.hpp>
#include <gabbro/detail/small_band.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

using small::BandShape;

/// The matrix that belongs to B's number b.
template <class T>
GABBRO_KERNEL Index matrix_for(const Batch<T>& a, Index b) {
  return a.count == 1 ? 0 : b;
}

/// What a kernel that factors a tridiagonal matrix and solves with it does.
struct Elimination {
  bool pivots, stores_u;
};

template <class T>
Index eliminate_and_solve_workspace(Index n, const Batch<T>& b);
/// If it `stores_u`, B has at most one column for each matrix.
template <class T>
void eliminate_and_solve(const Context& context, Elimination how, const DiagonalBatches<T>& a,
                         const Batch<T>& b, const Matrix<int>& infos);

/// Without `pivots`, it stores L and U all the same, and says that it has swapped nothing.
template <class T>
void tridiagonal_lu(const Context& context, bool pivots, const DiagonalBatches<T>& a, const Batch<int>& ipiv,
                    const Matrix<int>& infos);
template <class T>
void tridiagonal_ldl(const Context& context, const Batch<Real<T>>& d, const Batch<T>& e,
                     const Matrix<int>& infos);

template <class T>
void solve_with_lu(const Context& context, Op op, const DiagonalBatches<const T>& a,
                   const Batch<const int>& ipiv, const Batch<T>& b);
template <class T>
void solve_with_ldl(const Context& context, const Batch<const Real<T>>& d, const Batch<const T>& e,
                    const Batch<T>& b);

/// Whether there are enough columns to each of `matrices`, and short enough ones, to hold them whole in
/// scratch.
template <class T>
bool suits_whole_columns(Index matrices, const Batch<T>& b);
template <class T>
void solve_whole_columns(const Context& context, const DiagonalBatches<const T>& a,
                         const Batch<const int>& ipiv, const Batch<T>& b);
template <class T>
void solve_whole_columns(const Context& context, const Batch<const Real<T>>& d, const Batch<const T>& e,
                         const Batch<T>& b);

/// A batch of band matrices, and their pivots if the shape has any.
template <class T>
struct BandBatch {
  using Int = std::conditional_t<std::is_const_v<T>, const int, int>;
  Batch<T> ab;
  Batch<Int> ipiv;
  BandShape shape;
  bool is_hermitian = false;
  Index extra_rows = 0;  ///< m - n

  BandBatch<const T> as_input() const { return {ab.as_input(), ipiv.as_input(), shape, is_hermitian}; }

  GABBRO_KERNEL Matrix<T> operator[](Index b) const {
    if (b >= ab.count || ab.skips(b)) return {};
    const auto own = ab[b];
    return shape.matrix(own, own.cols + extra_rows);
  }
  GABBRO_KERNEL Matrix<Int> pivots(Index b) const {
    return shape.pivots && b < ab.count ? ipiv[b] : Matrix<Int>();
  }
};

template <class T>
Index factor_bands_workspace(const BandBatch<T>& a);
template <class T>
void factor_bands(const Context& context, const BandBatch<T>& a, const Matrix<int>& infos);

template <class T>
Index factor_wide_bands_workspace(const BandBatch<T>& a);
template <class T>
void factor_wide_bands(const Context& context, const BandBatch<T>& a, const Matrix<int>& infos);

/// If B `is_folded`, its rows are taken in the order of small::Sides.
template <class T>
void solve_with_bands(const Context& context, Op op, const BandBatch<const T>& a, const Batch<T>& b,
                      bool is_folded = false);

/// Makes each B NaN whose pivots `shape` could not have given, and sets its info if there is one.
template <class T>
void screen_pivots(const Context& context, const BandShape& shape, const Batch<const int>& ipiv,
                   const Batch<T>& b, const Infos& infos);

}  // namespace gabbro::detail::GABBRO_BACKEND
