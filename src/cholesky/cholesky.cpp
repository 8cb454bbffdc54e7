// The Cholesky factorization, and the solves that use it.
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/steps.hpp>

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
    return pieces(most(least(static_cast<int>(a.cols) - band * Shape::rows, Shape::rows), 0), Shape::cols);
  }
  KOKKOS_FUNCTION int tiles_in(int band) const {
    return tiles_across(band) * (pieces(static_cast<int>(a.rows), Shape::rows) - band);
  }
  KOKKOS_FUNCTION int bands() const { return pieces(static_cast<int>(a.cols), Shape::rows); }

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
void cholesky(const Exec& exec, Matrix<T> a, Info info) {
  const auto in_one_launch = [&](auto shape) {
    using Shape = decltype(shape);
    const CholeskyTiles<Shape> kernel{a, info,
                                      Workspace(exec).zeroed_counters(1 + pieces(a.rows, Shape::rows))};
    Index tiles = 0;
    for (int band = 0; band < kernel.bands(); ++band) tiles += kernel.tiles_in(band);
    launch_tiles<Shape>("gabbro::potrf::tiles", exec,
                        least(tiles, Shape::resident * Tuning::processors(exec)), kernel);
  };
  if (Tuning::factors_in_one_launch(exec, a.rows, a.cols)) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the host has one shape for both
    return Tuning::is_paced_by_pivots<T>(a.rows) ? in_one_launch(Tuning::LoneTile<T>())
                                                 : in_one_launch(Tuning::CholeskyTile<T>());
  }
  const Index half = round_up(a.cols / 2, Tuning::CholeskyTile<T>::rows);
  cholesky(exec, a.first_cols(half), info);
  cholesky_update(exec, a.from(half, 0).first_cols(half).as_input(), a.from(half, half));
  cholesky(exec, a.from(half, half), info.from(half));
}

}  // namespace

template <class Space, class T>
void cholesky_update(const Space& exec, Matrix<const T> l, Matrix<T> a) {
  if (l.empty()) return;
  const auto l1 = l.first_rows(a.cols);
  rank_update(exec, Symmetry::Hermitian, Uplo::Lower, T(-1), l1, T(1), a.first_rows(a.cols));
  gemm(exec, T(-1), l.from(a.cols, 0), l1.adjoint(), T(1), a.from(a.cols, 0));
}

template <class Space, class T>
void cholesky_columns(const Space& exec, Matrix<T> a, Index origin, int* info) {
  const Workspace workspace(exec);
  if (!a.empty()) cholesky(exec, a, Info{info, origin});
}

template <class Space, class T>
void potrs(const Space& exec, Uplo uplo, Matrix<const T> a, Matrix<T> b, const int* unless) {
  const bool is_lower = uplo == Uplo::Lower;
  trsm(exec, Side::Left, uplo, is_lower ? Op::NoTrans : Op::ConjTrans, Diag::NonUnit, T(1), a, b, unless);
  trsm(exec, Side::Left, uplo, is_lower ? Op::ConjTrans : Op::NoTrans, Diag::NonUnit, T(1), a, b, unless);
}

template <class Space, class T>
void posv(const Space& exec, Uplo uplo, Matrix<T> a, Matrix<T> b, int* info) {
  const Workspace workspace(exec);
  set_to_zero(exec, info);
  if (a.empty()) return;
  // If A = U^H U, then A^T = L L^H with L = U^T.
  cholesky(exec, uplo == Uplo::Lower ? a : a.transposed(), Info{info});
  potrs(exec, uplo, a.as_input(), b, info);
}

template void cholesky_update(const Exec&, Matrix<const Scalar>, Matrix<Scalar>);
template void cholesky_columns(const Exec&, Matrix<Scalar>, Index, int*);
template void potrs(const Exec&, Uplo, Matrix<const Scalar>, Matrix<Scalar>, const int*);
template void posv(const Exec&, Uplo, Matrix<Scalar>, Matrix<Scalar>, int*);

}  // namespace gabbro::detail
