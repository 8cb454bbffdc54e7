// The row swaps of one matrix.
#include <algorithm>
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <kernels/batch/kernels.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

constexpr int nowhere = -1;

/// Where each row comes from. A thread follows one row back through all the swaps. If a pivot is out of
/// range, every row comes from nowhere.
template <class T>
struct TraceRows {
  Matrix<const int> pivots;
  int first, last;
  bool undoes;
  PivotRange range;
  Matrix<int> sources;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, sources.rows, [&](Index i) {
      auto from = static_cast<int>(i);
      bool are_valid = true;
      GABBRO_UNROLL_BY_4
      for (int turn = 0; turn < last - first; ++turn) {
        const int k = undoes ? first + turn : last - 1 - turn;
        const int pivot = pivots(k, 0), row = max(pivot, 1) - 1;
        are_valid &= is_pivot(pivot, k, sources.rows, range);
        from = from == k ? row : from == row ? k : from;
      }
      sources(i, 0) = are_valid ? from : nowhere;
    });
  }
};

/// Teams that run together take the same few columns, so that each line of those is fetched once.
template <class T>
struct GatherRows {
  static constexpr int each = 4;
  Matrix<T> a;
  Matrix<int> sources;
  Matrix<T> out;

  KOKKOS_FUNCTION Index teams_down() const { return ceil_div(a.rows, Plain::threads); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto down = static_cast<int>(teams_down());
    const Index i = Index{member.league_rank() % down} * Plain::threads + member.team_rank();
    const Index j = Index{member.league_rank() / down} * each;
    if (i >= a.rows) return;
    const int source = sources(i, 0);
    T x[each];
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) x[e] = a(max(source, 0), min(j + e, a.cols - 1));
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e)
      out(i, min(j + e, a.cols - 1)) = source == nowhere ? not_a_number<T>() : x[e];
  }
};

template <class T>
bool permutes(const Matrix<T>& a, Index swaps) {
  return a.by_columns() && a.rows <= INT_MAX && Tuning::permutes(swaps, a.rows, a.cols);
}

template <class T>
Index permuted_columns(const Matrix<T>& a) {
  return std::clamp<Index>(max_copy_bytes / sizeof(T) / a.rows, 1, a.cols);
}

/// Makes all the swaps as one permutation, by way of the workspace.
template <class T>
void permute(const Context& context, const Matrix<T>& a, int first, int last, const Matrix<const int>& pivots,
             bool undoes, const int* skip, PivotRange range) {
  Workspace workspace(context);
  const auto sources = workspace.matrix<int>(a.rows, 1);
  const auto buffer = workspace.matrix<T>(a.rows, permuted_columns(a));
  launch_plain("gabbro::laswp::trace", context, a.rows,
               TraceRows<T>{pivots, first, last, undoes, range, sources});
  for (Index j = 0; j < a.cols; j += buffer.cols) {
    const auto part = a.block(0, j, a.rows, buffer.cols);
    const GatherRows<T> kernel{part, sources, buffer.first_cols(part.cols)};
    launch<Plain, void>("gabbro::laswp::gather", context,
                        kernel.teams_down() * ceil_div(part.cols, kernel.each), kernel);
    assign(context, whole(kernel.out), part, Band(), skip);
  }
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::laswp_workspace(const Matrix<T>& a, Index swaps) {
  return permutes(a, swaps) ? matrix_bytes<int>(a.rows) + matrix_bytes<T>(a.rows, permuted_columns(a)) : 0;
}

template <class Space, class T>
void laswp(const ContextFor<Space>& context, Matrix<T> a, Index first, Index last, Matrix<const int> pivots,
           bool undoes, const int* skip, PivotRange range) {
  if (a.empty() || first >= last) return;
  context.reserve(laswp_workspace(a, last - first));
  if constexpr (backend::is_gpu) {
    if (permutes(a, last - first))
      return permute(context, a, static_cast<int>(first), static_cast<int>(last), pivots, undoes, skip,
                     range);
  }
  Batch<T> batch{a, 1, 0};
  batch.infos = {skip, 0};
  swap_rows(context, Batch<const T>{{nullptr, last, last, 0, 0}, 1, 0}, pivots.transposed(), first, last,
            batch, undoes, range);
}

template Index GABBRO_BACKEND::laswp_workspace(const Matrix<Scalar>&, Index);
template void laswp(const Context&, Matrix<Scalar>, Index, Index, Matrix<const int>, bool, const int*,
                    PivotRange);

}  // namespace gabbro::detail
