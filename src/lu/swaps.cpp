// The row swaps of one matrix.
#include <algorithm>
#include <batched/algorithms.hpp>
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <tile/team.hpp>

namespace gabbro::detail {
namespace {

/// Where each row comes from. A thread follows one row back through all the swaps.
template <class T>
struct TraceRows {
  Matrix<const int> pivots;
  int first, last;
  bool undoes;
  Matrix<int> sources;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, sources.rows, [&](Index i) {
      auto from = static_cast<int>(i);
      GABBRO_UNROLL_BY_4
      for (int turn = 0; turn < last - first; ++turn) {
        const int k = undoes ? first + turn : last - 1 - turn;
        const int named = pivots(k, 0) - 1, row = named >= 0 && named < sources.rows ? named : k;
        from = from == k ? row : from == row ? k : from;
      }
      sources(i, 0) = from;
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
    T x[each];
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) x[e] = a(sources(i, 0), least(j + e, a.cols - 1));
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) out(i, least(j + e, a.cols - 1)) = x[e];
  }
};

/// Makes all the swaps as one permutation, by way of the workspace.
template <class T>
void permute(const Exec& exec, const Matrix<T>& a, int first, int last, const Matrix<const int>& pivots,
             bool undoes, const int* unless) {
  Workspace workspace(exec);
  const auto sources = workspace.matrix<int>(a.rows, 1);
  const auto room =
      workspace.matrix<T>(a.rows, std::clamp<Index>(room_for_copies / sizeof(T) / a.rows, 1, a.cols));
  launch_plain("gabbro::laswp::trace", exec, a.rows, TraceRows<T>{pivots, first, last, undoes, sources});
  for (Index j = 0; j < a.cols; j += room.cols) {
    const auto part = a.block(0, j, a.rows, room.cols);
    const GatherRows<T> kernel{part, sources, room.first_cols(part.cols)};
    launch<Plain, void>("gabbro::laswp::gather", exec, kernel.teams_down() * pieces(part.cols, kernel.each),
                        kernel);
    assign(exec, whole(kernel.out), part, Band(), unless);
  }
}

}  // namespace

template <class Space, class T>
void laswp(const Space& exec, Matrix<T> a, Index first, Index last, Matrix<const int> pivots, bool undoes,
           const int* unless) {
  if (a.empty() || first >= last) return;
  const Workspace workspace(exec);
  if constexpr (backend::is_gpu) {
    if (a.by_columns() && a.rows <= INT_MAX && Tuning::permutes(last - first, a.rows, a.cols))
      return permute(exec, a, static_cast<int>(first), static_cast<int>(last), pivots, undoes, unless);
  }
  Batch<T> batch{a, 1, 0};
  batch.infos = {unless, 0};
  swap_rows(exec, Batch<const T>{{nullptr, last, last, 0, 0}, 1, 0}, pivots.transposed(), first, last, batch,
            undoes);
}

template void laswp(const Exec&, Matrix<Scalar>, Index, Index, Matrix<const int>, bool, const int*);

}  // namespace gabbro::detail
