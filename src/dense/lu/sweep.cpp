// Right-looking, a slab of columns at a time, and within a slab a block at a time. An update takes the next
// slab's columns first, so that slab can be factored while the rest is updated.
#include <dense/bounds.hpp>
#include <dense/lu/block.hpp>
#include <dense/lu/swap_and_solve.hpp>
#include <dense/lu/sweep.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <runtime/look_ahead.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct TwoTeams {
  static constexpr int threads = 256, resident = 2;
};

/// SwapAndSolve for a block, which lies among the columns of A.
template <class T>
struct FinishRows {
  static constexpr int order = Tuning::lu_block<T>;
  using Top = SwapAndSolve<T, order>;
  static constexpr int threads = TwoTeams::threads,
                       resident = backend::suits<TwoTeams>(sizeof(Top) + scratch_alignment) ? 2 : 1;
  static constexpr int groups = threads / Top::lanes, columns = groups * Top::each;
  Matrix<T> a, l;  ///< from the block's first row down
  Matrix<int> pivots;
  int origin;
  int first, skipped;  ///< the block's first column in A, and how many of the others are left alone

  GABBRO_KERNEL void operator()(const Member& member) const {
    Top& top = scratch_of<Top>(member);
    const int rank = member.team_rank(), steps = static_cast<int>(l.cols);
    for_each_address<threads, order, order>(rank, l, steps, steps, [&](int i, int j, const T* element) {
      backend::copy_async<1>(&top.l[j][i], element, (i < steps) & (j < i));
    });
    backend::commit_copies();
    if (rank < order) top.pivots[rank] = rank < steps ? pivots(origin + rank, 0) - 1 - origin : rank;
    backend::barrier(member);
    top.trace(rank);
    backend::await_copies<0>();
    backend::barrier(member);
    top.apply(member, a, first, steps, skipped + Index{member.league_rank()} * columns + rank / Top::lanes,
              groups);
  }
};

/// Makes the swaps of the factored columns from `first` to `last` in the others from `begin` to `end`. In
/// those to the right, it turns their rows into U.
template <class T>
void finish_rows(const Context& context, const PivotedLu<T>& lu, Index first, Index last, Index begin,
                 Index end) {
  const auto l = lu.a.block(first, first, last - first, last - first);
  if (l.cols <= FinishRows<T>::order) {
    using Kernel = FinishRows<T>;
    const Index left = min(begin, first), skipped = begin > first ? begin - last : 0;
    const Index count = end <= first ? end - begin : end - left - l.cols - skipped;
    return launch<Kernel, typename Kernel::Top>(
        "gabbro::lu::finish_rows", context, ceil_div(count, Kernel::columns),
        Kernel{lu.a.block(first, left, lu.a.rows, end - left), l, lu.pivots, static_cast<int>(first),
               static_cast<int>(first - left), static_cast<int>(skipped)});
  }
  const Index right = max(begin, last);
  if (begin < first) lu.swap_rows(context, first, last, begin, min(end, first));
  if (right >= end) return;
  lu.swap_rows(context, first, last, right, end);
  trsm(context, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, T(1), l.as_input(),
       lu.a.block(first, right, l.rows, end - right));
}

/// A block that lies by rows goes through the workspace.
template <class T>
void factor_slab(const Context& context, const PivotedLu<T>& lu, Index first, Index last) {
  for (Index k = first; k < last; k += Tuning::lu_block<T>) {
    const Index next = min(k + Tuning::lu_block<T>, last);
    const auto block = lu.a.block(k, k, lu.a.rows, next - k);
    Workspace workspace(context);
    const auto by_columns = block.by_columns() ? block : workspace.matrix<T>(block.rows, block.cols);
    if (!block.by_columns()) assign(context, whole(block), by_columns);
    factor_block(context, lu, by_columns, k);
    if (!block.by_columns()) assign(context, whole(by_columns), block);
    finish_rows(context, lu, k, next, first, last);
    eliminate(context, lu.a, k, next, next, last);
  }
}

/// For a sweep over all columns of A: to factor any slab, or to finish the rows of any but the last.
template <class T>
Index slab_workspace(const Matrix<T>& a) {
  const Index width = Tuning::lu_slab<T>(a.rows, a.cols);
  const Index to_copy = a.by_columns() ? 0 : matrix_bytes<T>(a.rows, min<Index>(a.cols, Tuning::lu_block<T>));
  return WorkspaceStack::footprint(
      width == a.cols ? to_copy
                      : std::max({to_copy, trsm_workspace<T>(width, a.cols), laswp_workspace(a, width)}));
}

}  // namespace

template <class T>
bool can_sweep(const Context& context, Index rows) {
  return rows <= tallest_block<T>(context);
}

template <class T>
Index sweep_workspace(const Matrix<T>& a) {
  Index k = 0;  // the last slab's first column
  while (Tuning::lu_slab<T>(a.rows - k, a.cols - k) < a.cols - k)
    k += Tuning::lu_slab<T>(a.rows - k, a.cols - k);
  if (k == 0) return slab_workspace(a);
  const Index group = Tuning::swapped_group(a.cols);
  Index bytes = max(slab_workspace(a), laswp_workspace(a.from(k, 0).first_cols(k % group), a.cols - k));
  for (Index end = group; end <= k; end += group)
    bytes = max(bytes, laswp_workspace(a.from(end, 0).first_cols(group), a.cols - end));
  return slab_workspace(a) + bytes;
}

template <class T>
void sweep(const Context& context, const PivotedLu<T>& lu, Index first, Index last) {
  const auto& a = lu.a;
  const auto slab_end = [&](Index k) { return k + Tuning::lu_slab<T>(a.rows - k, last - k); };
  if (slab_end(first) == last) return factor_slab(context, lu, first, last);

  Workspace workspace(context);
  const LookAhead look_ahead(workspace, slab_workspace(a.block(first, first, a.rows, last - first)));
  // Swaps reach the earlier groups of columns only at the end, when they can be made as one permutation.
  const Index group = Tuning::swapped_group(last - first);
  const auto group_of = [&](Index k) { return k - (k - first) % group; };
  factor_slab(context, lu, first, slab_end(first));
  Index k = first;
  for (Index next = slab_end(k); next < last; k = next, next = slab_end(k)) {
    const Index after = slab_end(next);
    look_ahead.fork(
        [&](const Context& ahead) {
          finish_rows(ahead, lu, k, next, next, after);
          eliminate(ahead, a, k, next, next, after);
          factor_slab(ahead, lu, next, after);
        },
        [&] {
          finish_rows(context, lu, k, next, after, last);
          eliminate(context, a, k, next, after, last);
          finish_rows(context, lu, k, next, group_of(k), k);
        });
  }
  finish_rows(context, lu, k, last, group_of(k), k);
  for (Index end = first + group; end <= k; end += group) lu.swap_rows(context, end, last, end - group, end);
}

template bool can_sweep<Scalar>(const Context&, Index);
template Index sweep_workspace(const Matrix<Scalar>&);
template void sweep(const Context&, const PivotedLu<Scalar>&, Index, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
