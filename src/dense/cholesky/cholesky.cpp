// The Cholesky factorization, and the solves that use it. It is recursive (Gustavson, 1997), down to pieces
// that one launch factors as left-looking tiles (Buttari, Langou, Kurzak and Dongarra, 2009).
//
// Only the columns are halved, so most of the work is a few large GEMMs. A small matrix has one team of small
// tiles on each multiprocessor, since the chain of pivots sets its time.
#include <dense/blas/guarded.hpp>
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <kernels/steps.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

/// Left-looking Cholesky of a lower trapezoid in one launch. Tickets go down one band of columns after
/// another. A band is as wide as a tile is high, so that tiles which read the same rows run together.
/// Its diagonal tiles are drawn as early as they can be, or the rest of the band would wait for their pivots.
template <class Shape>
struct CholeskyTiles {
  using T = typename Shape::Scalar;
  static_assert(Shape::rows % Shape::cols == 0);
  Matrix<T> a;
  Info info;
  int* counters;  ///< The ticket, then the progress of each row of tiles.

  KOKKOS_FUNCTION int tiles_across(int band) const {
    return ceil_div(max(min(static_cast<int>(a.cols) - band * Shape::rows, Shape::rows), 0), Shape::cols);
  }
  KOKKOS_FUNCTION int tiles_in(int band) const {
    return tiles_across(band) * (ceil_div(static_cast<int>(a.rows), Shape::rows) - band);
  }
  KOKKOS_FUNCTION int bands() const { return ceil_div(static_cast<int>(a.cols), Shape::rows); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    Tile<Shape> tile(member);
    for (int band = 0, first_ticket = 0;;) {
      const int ticket = draw_ticket(tile, counters);
      for (; band < bands() && ticket >= first_ticket + tiles_in(band) + tiles_across(band + 1); ++band)
        first_ticket += tiles_in(band);
      if (band == bands()) return;
      // The next band's diagonal tiles come after the first two rows of this one.
      const int place = ticket - first_ticket, across = tiles_across(band), early = tiles_across(band + 1);
      const bool is_early = place >= 2 * across && place < 2 * across + early;
      const int own = place < 2 * across + early ? place : place - early;
      const int i = is_early ? band + 1 : band + own / across;
      const int col = (is_early ? band + 1 : band) * Shape::rows + own % across * Shape::cols;
      cholesky_step(tile, a, i, col, counters + 1, info);
    }
  }
};

/// A = L L1^H in place, where A is the lower part of some leading columns of a Hermitian matrix and L1
/// is the leading square of L. Factoring whole columns lets the solves under the diagonal fill the
/// device while the diagonal goes pivot by pivot.
template <class T>
void cholesky(const Context& context, Matrix<T> a, Info info) {
  const auto in_one_launch = [&](auto shape) {
    using Shape = decltype(shape);
    Workspace workspace(context);
    const CholeskyTiles<Shape> kernel{a, info, workspace.zeroed_counters(1 + ceil_div(a.rows, Shape::rows))};
    Index tiles = 0;
    for (int band = 0; band < kernel.bands(); ++band) tiles += kernel.tiles_in(band);
    launch_tiles<Shape>("gabbro::potrf::tiles", context,
                        min(tiles, Shape::resident * Tuning::processors(context.exec)), kernel);
  };
  if (Tuning::factors_in_one_launch(context.exec, a.rows, a.cols)) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the host has one shape for both
    return Tuning::is_paced_by_pivots<T>(a.rows) ? in_one_launch(Tuning::LoneTile<T>())
                                                 : in_one_launch(Tuning::CholeskyTile<T>());
  }
  const Index half = round_up(a.cols / 2, Tuning::CholeskyTile<T>::rows);
  cholesky(context, a.first_cols(half), info);
  cholesky_update(context, a.from(half, 0).first_cols(half).as_input(), a.from(half, half));
  cholesky(context, a.from(half, half), info.from(half));
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::potrf_workspace(Index n) {
  return matrix_bytes<int>(1 + ceil_div(n, min(Tuning::LoneTile<T>::rows, Tuning::CholeskyTile<T>::rows)));
}

template <class Space, class T>
void cholesky_update(const ContextFor<Space>& context, Matrix<const T> l, Matrix<T> a) {
  if (l.empty()) return;
  gemm_triangle(context, Symmetry::Hermitian, Uplo::Lower, T(-1), l, l.first_rows(a.cols).adjoint(), T(1), a);
}

template <class Space, class T>
void cholesky_columns(const ContextFor<Space>& context, Matrix<T> a, Index origin, int* info) {
  if (!a.empty()) cholesky(context, a, Info{info, origin});
}

template <class Space, class T>
void potrs(const ContextFor<Space>& context, Uplo uplo, Matrix<const T> a, Matrix<T> b, const int* skip) {
  const bool is_lower = uplo == Uplo::Lower;
  trsm(context, Side::Left, uplo, is_lower ? Op::NoTrans : Op::ConjTrans, Diag::NonUnit, T(1), a, b, skip);
  trsm(context, Side::Left, uplo, is_lower ? Op::ConjTrans : Op::NoTrans, Diag::NonUnit, T(1), a, b, skip);
}

template <class T>
Index GABBRO_BACKEND::posv_workspace(const Context& context, const Matrix<T>& b) {
  return max(potrf_workspace<T>(b.rows),
             GuardedSolve<T>(context, b).workspace() + trsm_workspace<T>(b.rows, b.cols));
}

template <class Space, class T>
void posv(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<T> b, int* info) {
  context.reserve(max(potrf_workspace<T>(a.rows), posv_workspace(context, b)));
  set_to_zero(context, info);
  if (a.empty()) return;
  // If A = U^H U, then A^T = L L^H with L = U^T.
  cholesky(context, uplo == Uplo::Lower ? a : a.transposed(), Info{info});
  GuardedSolve<T>(context, b).run(info, [&](const Matrix<T>& x, const int* skip) {
    potrs(context, uplo, a.as_input(), x, skip);
  });
}

template Index GABBRO_BACKEND::potrf_workspace<Scalar>(Index);
template void cholesky_update(const Context&, Matrix<const Scalar>, Matrix<Scalar>);
template void cholesky_columns(const Context&, Matrix<Scalar>, Index, int*);
template void potrs(const Context&, Uplo, Matrix<const Scalar>, Matrix<Scalar>, const int*);
template Index GABBRO_BACKEND::posv_workspace(const Context&, const Matrix<Scalar>&);
template void posv(const Context&, Uplo, Matrix<Scalar>, Matrix<Scalar>, int*);

}  // namespace gabbro::detail
