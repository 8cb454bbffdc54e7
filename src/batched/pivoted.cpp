// LU with partial pivoting of a batch, by halves.
#include <batched/algorithms.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Brings the columns of A from `next` to `last` up to date with the factored ones from `first` to `next`.
template <class T>
void update(const Exec& exec, const Batch<T>& a, const Report& report, Index first, Index next, Index last) {
  const Index m = a.first.rows;
  const auto a12 = a.block(first, next, next - first, last - next);
  swap_rows(exec, a.as_input(), report.pivots.as_input(), first, next, a.block(0, next, m, last - next));
  solve(exec, Solve<T>{1, {false, false, false, true}},
        a.block(first, first, next - first, next - first).as_input(), a12);
  multiply(exec, Part::All, T(-1), a.block(next, first, m, next - first).as_input(), a12.as_input(), T(1),
           a.block(next, next, m, last - next));
}

/// Factors the columns from `first` to `last`, below the rows that are finished. Swaps rows within those
/// columns only.
template <class T>
void factor_columns(const Exec& exec, const Batch<T>& a, const Report& report, Index first, Index last) {
  const Index m = a.first.rows;
  const auto panel = a.block(first, first, m, last - first);
  const Report panel_report{report.infos, report.pivots, static_cast<int>(first)};
  if (pivoted_lu_in_teams(exec, panel, panel_report) ||
      pivoted_lu_in_lanes(exec, Systems<T>{panel, panel_report}) ||
      pivoted_lu_of_panels(exec, panel, panel_report))
    return;

  const int grain = last - first > 32 ? 32 : last - first > 16 ? 16 : 8;
  const Index half = first + round_up(pieces(last - first, 2), grain);
  factor_columns(exec, a, report, first, half);
  update(exec, a, report, first, half, last);
  factor_columns(exec, a, report, half, last);
  swap_rows(exec, a.as_input(), report.pivots.as_input(), half, last, a.block(0, first, m, half - first));
}

}  // namespace

template <class T>
void pivoted_lu(const Exec& exec, const Batch<T>& a, const Report& report) {
  const Index order = least(a.first.rows, a.first.cols);
  const Index at_once =
      Tuning::matrices_at_once(exec, a.first.rows * a.first.cols * static_cast<Index>(sizeof(T)));
  for (Index b = 0; b < a.count; b += at_once) {
    const auto some = a.slice(b, at_once);
    factor_columns(exec, some, report.from(b), 0, order);
    if (order < a.first.cols) update(exec, some, report.from(b), 0, order, a.first.cols);
  }
}

template void pivoted_lu(const Exec&, const Batch<Scalar>&, const Report&);

}  // namespace gabbro::detail::GABBRO_BACKEND
