// The LU factorization, and the solves that use it.
#include <batched/algorithms.hpp>
#include <gabbro/detail/entries.hpp>
#include <lu/panel.hpp>

namespace gabbro::detail {
namespace {

/// A22 -= A21 A12, where A11 is the factored block from `first` to `next` and A22 ends before column `last`.
template <class T>
void eliminate(const Exec& exec, const Matrix<T>& a, Index first, Index next, Index last) {
  gemm(exec, T(-1), a.block(next, first, a.rows, next - first).as_input(),
       a.block(first, next, next - first, last - next).as_input(), T(1),
       a.block(next, next, a.rows, last - next));
}

/// Brings the columns from `next` to `last` up to date with the factored ones from `first` to `next`.
template <class T>
void update(const Exec& exec, const PivotedLu<T>& lu, Index first, Index next, Index last) {
  const auto& a = lu.a;
  laswp(exec, a.block(0, next, a.rows, last - next), first, next, lu.pivots.as_input(), false);
  lu_update(exec, a.block(first, first, a.rows, next - first).as_input(),
            a.block(first, next, a.rows, last - next));
}

/// Factors the columns from `first` to `last`, below the rows that are finished. Swaps rows within those
/// columns only.
template <class T>
void factor_columns(const Exec& exec, const PivotedLu<T>& lu, Index first, Index last) {
  constexpr int width = PivotedLu<T>::width;
  if (last - first <= width) return factor_panel(exec, lu, first, last);
  if (Tuning::sweeps_panels(lu.a.rows - first,
                            last - first)) {  // the fewest launches, if not the least traffic
    for (Index k = first; k < last; k += width) {
      const Index next = least(k + width, last);
      factor_panel(exec, lu, k, next);
      swap_and_solve(exec, lu, k, next, first, last);
      eliminate(exec, lu.a, k, next, last);
    }
    return;
  }
  const Index half = first + round_up(pieces(last - first, 2), width);
  factor_columns(exec, lu, first, half);
  update(exec, lu, first, half, last);
  factor_columns(exec, lu, half, last);
  laswp(exec, lu.a.block(0, first, lu.a.rows, half - first), half, last, lu.pivots.as_input(), false);
}

/// Without pivoting: finishes the first `steps` rows and columns of A, and leaves the rest as it is. As in
/// Cholesky, taking whole rows and columns fills the device while the diagonal goes pivot by pivot.
template <class T>
void factor_border(const Exec& exec, const Matrix<T>& a, Index steps, Report report) {
  if (steps <= Tuning::unpivoted_steps(exec, most(a.rows, a.cols)))
    return lu_in_tiles(exec, Batch<T>{a, 1, 0}, report, steps);
  const Index half = round_up(steps / 2, Tuning::BatchTile<T>::rows);
  factor_border(exec, a, half, report);
  eliminate(exec, a, 0, half, steps);
  gemm(exec, T(-1), a.block(half, 0, steps - half, half).as_input(),
       a.block(0, steps, half, a.cols).as_input(), T(1), a.block(half, steps, steps - half, a.cols));
  report.origin += static_cast<int>(half);
  factor_border(exec, a.from(half, half), steps - half, report);
}

}  // namespace

template <class Space, class T>
void lu_update(const Space& exec, Matrix<const T> l, Matrix<T> b) {
  if (l.empty()) return;
  const auto u = b.first_rows(l.cols);
  trsm(exec, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, T(1), l.first_rows(l.cols), u);
  gemm(exec, T(-1), l.from(l.cols, 0), u.as_input(), T(1), b.from(l.cols, 0));
}

template <class Space, class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernels write info
void getrf_from(const Space& exec, Matrix<T> a, Index first, Matrix<int> pivots, int* info) {
  Workspace workspace(exec);
  const int teams = Tuning::teams_together(exec);
  const PivotedLu<T> lu{a, pivots, info, Mailbox<Bid>::in(exec, workspace, teams),
                        Mailbox<T>::in(exec, workspace, teams * PivotedLu<T>::width)};
  const Index steps = least(a.rows, a.cols), known = least(first, steps);
  laswp(exec, a.from(0, first), 0, known, pivots.as_input(), false);
  lu_update(exec, a.first_cols(known).as_input(), a.from(0, first));
  if (known == steps) return;
  factor_columns(exec, lu, first, steps);
  laswp(exec, a.first_cols(first), first, steps, pivots.as_input(), false);
  update(exec, lu, first, steps, a.cols);
}

template <class Space, class T>
void getrf(const Space& exec, Matrix<T> a, Matrix<int> pivots, int* info) {
  const Workspace workspace(exec);
  set_to_zero(exec, info);
  if (a.empty()) return;
  if (pivots.rows == 0) return factor_border(exec, a, least(a.rows, a.cols), Report{{info, 1, 1, 1, 1}});
  getrf_from(exec, a, 0, pivots, info);
}

template <class Space, class T>
void getrs(const Space& exec, Op op, Matrix<const T> a, Matrix<const int> pivots, Matrix<T> b,
           const int* unless) {
  const Workspace workspace(exec);
  const Index swaps = least(a.rows, pivots.rows);
  if (op == Op::NoTrans) {
    laswp(exec, b, 0, swaps, pivots, false, unless, PivotRange::FromDiagonal);
    trsm(exec, Side::Left, Uplo::Lower, op, Diag::Unit, T(1), a, b, unless);
    trsm(exec, Side::Left, Uplo::Upper, op, Diag::NonUnit, T(1), a, b, unless);
  } else {
    trsm(exec, Side::Left, Uplo::Upper, op, Diag::NonUnit, T(1), a, b, unless);
    trsm(exec, Side::Left, Uplo::Lower, op, Diag::Unit, T(1), a, b, unless);
    laswp(exec, b, 0, swaps, pivots, true, unless, PivotRange::FromDiagonal);
  }
}

template void lu_update(const Exec&, Matrix<const Scalar>, Matrix<Scalar>);
template void getrf_from(const Exec&, Matrix<Scalar>, Index, Matrix<int>, int*);
template void getrf(const Exec&, Matrix<Scalar>, Matrix<int>, int*);
template void getrs(const Exec&, Op, Matrix<const Scalar>, Matrix<const int>, Matrix<Scalar>, const int*);

}  // namespace gabbro::detail
