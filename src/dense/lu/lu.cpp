// The LU factorization, and the solves that use it. It is recursive (Toledo, 1997): the columns are halved
// down to panels. A GPU sweeps them instead, if its registers hold all rows of a panel.
#include <dense/blas/guarded.hpp>
#include <dense/bounds.hpp>
#include <dense/lu/sweep.hpp>
#include <kernels/batch/kernels.hpp>

namespace gabbro::detail {
namespace {

/// Brings the columns from `next` to `last` up to date with the factored ones from `first` to `next`.
template <class T>
void update(const Context& context, const PivotedLu<T>& lu, Index first, Index next, Index last) {
  const auto& a = lu.a;
  laswp(context, a.block(0, next, a.rows, last - next), first, next, lu.pivots.as_input(), false);
  lu_update(context, a.block(first, first, a.rows, next - first).as_input(),
            a.block(first, next, a.rows, last - next));
}

template <class T>
Index left_half(Index cols) {
  return round_up(ceil_div(cols, 2), PivotedLu<T>::width);
}

/// Factors the columns from `first` to `last`, below the rows that are finished. Swaps rows within those
/// columns only.
template <class T>
void factor_columns(const Context& context, const PivotedLu<T>& lu, Index first, Index last) {
  if constexpr (backend::is_gpu) {
    if (can_sweep<T>(context, lu.a.rows - first)) return sweep(context, lu, first, last);
  }
  if (last - first <= PivotedLu<T>::width) return factor_panel(context, lu, first, last);
  const Index half = first + left_half<T>(last - first);
  factor_columns(context, lu, first, half);
  update(context, lu, first, half, last);
  factor_columns(context, lu, half, last);
  laswp(context, lu.a.block(0, first, lu.a.rows, half - first), half, last, lu.pivots.as_input(), false);
}

template <class T>
Index columns_workspace([[maybe_unused]] const Context& context, const Matrix<T>& a, Index first,
                        Index last) {
  const Index half = left_half<T>(last - first), to_halve = laswp_workspace(a.first_cols(half), half);
  if constexpr (backend::is_gpu) {
    const Index to_sweep = sweep_workspace(a.block(first, first, a.rows, last - first));
    if (can_sweep<T>(context, a.rows - first)) return to_sweep;
    if (can_sweep<T>(context, a.rows - last)) return max(to_sweep, to_halve);
  }
  return to_halve;
}

/// Without pivoting: finishes the first `steps` rows and columns of A, and leaves the rest as it is. As in
/// Cholesky, taking whole rows and columns fills the device while the diagonal goes pivot by pivot.
template <class T>
void factor_border(const Context& context, const Matrix<T>& a, Index steps, Report report) {
  if (steps <= Tuning::unpivoted_steps(context.exec, max(a.rows, a.cols)))
    return lu_in_tiles(context, Batch<T>{a, 1, 0}, report, steps);
  const Index half = round_up(steps / 2, Tuning::BatchTile<T>::rows);
  factor_border(context, a, half, report);
  eliminate(context, a, 0, half, half, steps);
  gemm(context, T(-1), a.block(half, 0, steps - half, half).as_input(),
       a.block(0, steps, half, a.cols).as_input(), T(1), a.block(half, steps, steps - half, a.cols));
  report.origin += static_cast<int>(half);
  factor_border(context, a.from(half, half), steps - half, report);
}

}  // namespace

template <class Space, class T>
void lu_update(const ContextFor<Space>& context, Matrix<const T> l, Matrix<T> b) {
  if (l.empty()) return;
  const auto u = b.first_rows(l.cols);
  trsm(context, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, T(1), l.first_rows(l.cols), u);
  gemm(context, T(-1), l.from(l.cols, 0), u.as_input(), T(1), b.from(l.cols, 0));
}

template <class T>
Index GABBRO_BACKEND::getrf_workspace(const Context& context, const Matrix<T>& a, Index first) {
  const int teams = Tuning::max_cooperative_teams(context.exec);
  const Index steps = min(a.rows, a.cols), known = min(first, steps);
  return ExchangeBuffer<PivotCandidate>::bytes_for(teams) +
         ExchangeBuffer<T>::bytes_for(teams * PivotedLu<T>::width) +
         std::max({trsm_workspace<T>(steps, a.cols), laswp_workspace(a.from(0, first), known),
                   columns_workspace(context, a, known, steps),
                   laswp_workspace(a.first_cols(max(first, a.cols - steps)), steps - known)});
}

template <class Space, class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernels write info
void getrf_from(const ContextFor<Space>& context, Matrix<T> a, Index first, Matrix<int> pivots, int* info) {
  context.reserve(getrf_workspace(context, a, first));
  Workspace workspace(context);
  const int teams = Tuning::max_cooperative_teams(context.exec);
  const PivotedLu<T> lu{a, pivots, info, ExchangeBuffer<PivotCandidate>::in(workspace, teams),
                        ExchangeBuffer<T>::in(workspace, teams * PivotedLu<T>::width)};
  const Index steps = min(a.rows, a.cols), known = min(first, steps);
  laswp(context, a.from(0, first), 0, known, pivots.as_input(), false);
  lu_update(context, a.first_cols(known).as_input(), a.from(0, first));
  if (known == steps) return;
  factor_columns(context, lu, first, steps);
  laswp(context, a.first_cols(first), first, steps, pivots.as_input(), false);
  update(context, lu, first, steps, a.cols);
}

template <class Space, class T>
void getrf(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> pivots, int* info) {
  if (a.empty()) return set_to_zero(context, info);
  context.reserve(pivots.rows == 0 ? matrix_bytes<int>(lu_tile_counters(Batch<T>{a, 1, 0}))
                                   : getrf_workspace(context, a));
  set_to_zero(context, info);
  if (pivots.rows == 0) return factor_border(context, a, min(a.rows, a.cols), Report{{info, 1, 1, 1, 1}});
  getrf_from(context, a, 0, pivots, info);
}

template <class T>
Index GABBRO_BACKEND::getrs_workspace(const Matrix<T>& b) {
  return max(laswp_workspace(b, b.rows), trsm_workspace<T>(b.rows, b.cols));
}

template <class Space, class T>
void getrs(const ContextFor<Space>& context, Op op, Matrix<const T> a, Matrix<const int> pivots, Matrix<T> b,
           const int* skip) {
  const Index swaps = min(a.rows, pivots.rows);
  context.reserve(swaps > 0 ? getrs_workspace(b) : trsm_workspace<T>(b.rows, b.cols));
  if (op == Op::NoTrans) {
    laswp(context, b, 0, swaps, pivots, false, skip, PivotRange::FromDiagonal);
    trsm(context, Side::Left, Uplo::Lower, op, Diag::Unit, T(1), a, b, skip);
    trsm(context, Side::Left, Uplo::Upper, op, Diag::NonUnit, T(1), a, b, skip);
  } else {
    trsm(context, Side::Left, Uplo::Upper, op, Diag::NonUnit, T(1), a, b, skip);
    trsm(context, Side::Left, Uplo::Lower, op, Diag::Unit, T(1), a, b, skip);
    laswp(context, b, 0, swaps, pivots, true, skip, PivotRange::FromDiagonal);
  }
}

template <class T>
Index GABBRO_BACKEND::gesv_workspace(const Context& context, const Matrix<T>& a, const Matrix<T>& b) {
  const GuardedSolve<T> guarded(context, b);
  return max(getrf_workspace(context, a), guarded.workspace() + getrs_workspace(guarded.part()));
}

template <class Space, class T>
void gesv(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> pivots, Matrix<T> b, int* info) {
  context.reserve(gesv_workspace(context, a, b));
  getrf(context, a, pivots, info);
  GuardedSolve<T>(context, b).run(info, [&](const Matrix<T>& x, const int* skip) {
    getrs(context, Op::NoTrans, a.as_input(), pivots.as_input(), x, skip);
  });
}

template Index GABBRO_BACKEND::getrf_workspace(const Context&, const Matrix<Scalar>&, Index);
template Index GABBRO_BACKEND::getrs_workspace(const Matrix<Scalar>&);
template Index GABBRO_BACKEND::gesv_workspace(const Context&, const Matrix<Scalar>&, const Matrix<Scalar>&);
template void gesv(const Context&, Matrix<Scalar>, Matrix<int>, Matrix<Scalar>, int*);
template void lu_update(const Context&, Matrix<const Scalar>, Matrix<Scalar>);
template void getrf_from(const Context&, Matrix<Scalar>, Index, Matrix<int>, int*);
template void getrf(const Context&, Matrix<Scalar>, Matrix<int>, int*);
template void getrs(const Context&, Op, Matrix<const Scalar>, Matrix<const int>, Matrix<Scalar>, const int*);

}  // namespace gabbro::detail
