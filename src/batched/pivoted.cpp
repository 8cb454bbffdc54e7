// LU with partial pivoting of a batch, by halves.
#include <batched/algorithms.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Brings the columns of A from `next` to `last` up to date with the factored ones from `first` to `next`.
template <class T>
void update(const Context& context, const Batch<T>& a, const Report& report, Index first, Index next,
            Index last) {
  const Index m = a.first.rows;
  const auto a12 = a.block(first, next, next - first, last - next);
  swap_rows(context, a.as_input(), report.pivots.as_input(), first, next, a.block(0, next, m, last - next));
  solve(context, Solve<T>{1, {false, false, false, true}},
        a.block(first, first, next - first, next - first).as_input(), a12);
  multiply(context, Part::All, T(-1), a.block(next, first, m, next - first).as_input(), a12.as_input(), T(1),
           a.block(next, next, m, last - next));
}

/// Factors the columns from `first` to `last`, below the rows that are finished. Swaps rows within those
/// columns only.
template <class T>
void factor_columns(const Context& context, const Batch<T>& a, const Report& report, Index first,
                    Index last) {
  const Index m = a.first.rows;
  const auto panel = a.block(first, first, m, last - first);
  const Report panel_report{report.infos, report.pivots, static_cast<int>(first)};
  if (pivoted_lu_in_teams(context, panel, panel_report) ||
      pivoted_lu_in_lanes(context, Systems<T>{panel, panel_report}) ||
      pivoted_lu_of_panels(context, panel, panel_report))
    return;

  const int grain = last - first > 32 ? 32 : last - first > 16 ? 16 : 8;
  const Index half = first + round_up(ceil_div(last - first, 2), grain);
  factor_columns(context, a, report, first, half);
  update(context, a, report, first, half, last);
  factor_columns(context, a, report, half, last);
  swap_rows(context, a.as_input(), report.pivots.as_input(), half, last, a.block(0, first, m, half - first));
}

}  // namespace

template <class T>
void pivoted_lu(const Context& context, const Batch<T>& a, const Report& report) {
  const Index order = min(a.first.rows, a.first.cols);
  const Index at_once =
      Tuning::matrices_at_once(context.exec, a.first.rows * a.first.cols * static_cast<Index>(sizeof(T)));
  for (Index b = 0; b < a.count; b += at_once) {
    const auto some = a.slice(b, at_once);
    factor_columns(context, some, report.from(b), 0, order);
    if (order < a.first.cols) update(context, some, report.from(b), 0, order, a.first.cols);
  }
}

template void pivoted_lu(const Context&, const Batch<Scalar>&, const Report&);

}  // namespace gabbro::detail::GABBRO_BACKEND
