// The row swaps of one matrix.
#include <algorithm>
#include <batched/algorithms.hpp>
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/team.hpp>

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
        const int pivot = pivots(k, 0), row = most(pivot, 1) - 1;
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

  KOKKOS_FUNCTION Index teams_down() const { return pieces(a.rows, Plain::threads); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto down = static_cast<int>(teams_down());
    const Index i = Index{member.league_rank() % down} * Plain::threads + member.team_rank();
    const Index j = Index{member.league_rank() / down} * each;
    if (i >= a.rows) return;
    const int source = sources(i, 0);
    T x[each];
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) x[e] = a(most(source, 0), least(j + e, a.cols - 1));
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e)
      out(i, least(j + e, a.cols - 1)) = source == nowhere ? not_a_number<T>() : x[e];
  }
};

/// Makes all the swaps as one permutation, by way of the workspace.
template <class T>
void permute(const Exec& exec, const Matrix<T>& a, int first, int last, const Matrix<const int>& pivots,
             bool undoes, const int* unless, PivotRange range) {
  Workspace workspace(exec);
  const auto sources = workspace.matrix<int>(a.rows, 1);
  const auto room =
      workspace.matrix<T>(a.rows, std::clamp<Index>(room_for_copies / sizeof(T) / a.rows, 1, a.cols));
  launch_plain("gabbro::laswp::trace", exec, a.rows,
               TraceRows<T>{pivots, first, last, undoes, range, sources});
  for (Index j = 0; j < a.cols; j += room.cols) {
    const auto part = a.block(0, j, a.rows, room.cols);
    const GatherRows<T> kernel{part, sources, room.first_cols(part.cols)};
    launch<Plain, void>("gabbro::laswp::gather", exec, kernel.teams_down() * pieces(part.cols, kernel.each),
                        kernel);
    assign(exec, whole(kernel.out), part, Band(), unless);
  }
}

/// One team.
template <class T>
struct ScreenPivots {
  Matrix<const int> pivots;
  Matrix<T> result;
  int* info;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    int wrong = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(member, static_cast<int>(pivots.rows)),
        [&](int k, int& sum) { sum += is_pivot(pivots(k, 0), k, pivots.rows) ? 0 : 1; }, wrong);
    if (wrong == 0) return;
    fill_with_nan(result, member.team_rank(), member.team_size());
    if (member.team_rank() == 0) *info = wrong_pivots;
  }
};

}  // namespace

template <class Space, class T>
void laswp(const Space& exec, Matrix<T> a, Index first, Index last, Matrix<const int> pivots, bool undoes,
           const int* unless, PivotRange range) {
  if (a.empty() || first >= last) return;
  const Workspace workspace(exec);
  if constexpr (backend::is_gpu) {
    if (a.by_columns() && a.rows <= INT_MAX && Tuning::permutes(last - first, a.rows, a.cols))
      return permute(exec, a, static_cast<int>(first), static_cast<int>(last), pivots, undoes, unless, range);
  }
  Batch<T> batch{a, 1, 0};
  batch.infos = {unless, 0};
  swap_rows(exec, Batch<const T>{{nullptr, last, last, 0, 0}, 1, 0}, pivots.transposed(), first, last, batch,
            undoes, range);
}

template <class Space, class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes info
void screen_pivots(const Space& exec, Matrix<const int> pivots, Matrix<T> result, int* info) {
  const Workspace workspace(exec);
  launch<Plain, void>("gabbro::screen_pivots", exec, 1, ScreenPivots<T>{pivots, result, info});
}

template void laswp(const Exec&, Matrix<Scalar>, Index, Index, Matrix<const int>, bool, const int*,
                    PivotRange);
template void screen_pivots(const Exec&, Matrix<const int>, Matrix<Scalar>, int*);

}  // namespace gabbro::detail
