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
/// The swaps whose rows a team can hold.
constexpr Index most_moved = Index{4} * Plain::threads;

/// The swaps from `first` to `last`, which touch no row above `top`.
struct Swaps {
  Matrix<const int> pivots;
  int first, last, top, rows;
  bool undoes;
  PivotRange range;

  KOKKOS_FUNCTION int count() const { return last - first; }
  /// Number i of the 2 count() rows that they touch. Some are listed twice.
  GABBRO_KERNEL int touched(int i) const {
    return i < count() ? first + i : max(pivots(first + i - count(), 0), 1) - 1;
  }
};

/// Where each row from the top on comes from, or else each of those that are touched. A thread follows one
/// back through all the swaps. If a pivot is out of range, every row comes from nowhere.
///
/// The touched rows are listed with their numbers beside them, and in the order of the pivots' values. Memory
/// is then read and written from the top down, which is quicker than at random.
template <class T>
struct TraceRows {
  static constexpr int threads = 128, resident = 1, run = 512;
  struct Scratch {
    alignas(16) int rows[run][2];
    int has_wrong_pivot;
  };
  Swaps swaps;
  bool takes_all;
  Matrix<int> sources;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank(), i = member.league_rank() * threads + rank;
    int from = i >= sources.rows ? nowhere : takes_all ? swaps.top + i : swaps.touched(i);
    const int to = from, turn = i < swaps.count() ? i : i - swaps.count();
    const int own_pivot = takes_all || i >= sources.rows ? 0 : swaps.touched(swaps.count() + turn);
    int place = takes_all ? i : i - turn;
    if (rank == 0) scratch.has_wrong_pivot = 0;
    for (int done = 0; done < swaps.count(); done += run) {
      backend::barrier(member);
      GABBRO_UNROLL
      for (int e = rank; e < run; e += threads) {
        const int k = swaps.undoes ? swaps.first + done + e : swaps.last - 1 - done - e;
        const bool exists = done + e < swaps.count();
        const int pivot = exists ? swaps.pivots(k, 0) : 1;
        if (exists && !is_pivot(pivot, k, swaps.rows, swaps.range))
          Kokkos::atomic_fetch_or(&scratch.has_wrong_pivot, 1);
        scratch.rows[e][0] = exists ? k : INT_MAX, scratch.rows[e][1] = exists ? max(pivot, 1) - 1 : INT_MAX;
      }
      backend::barrier(member);
      for (int start = 0; start < min(swaps.count() - done, run); start += 32) {
        GABBRO_UNROLL
        for (int e = 0; e < 32; ++e) {
          const auto [one, other] = scratch.rows[start + e];
          from = from == one ? other : from == other ? one : from;
          if (!takes_all) place += other < own_pivot + (one < swaps.first + turn ? 1 : 0) ? 1 : 0;
        }
      }
    }
    if (i >= sources.rows) return;
    sources(place, 0) = scratch.has_wrong_pivot != 0 ? nowhere : from - swaps.top;
    if (!takes_all) sources(place, 1) = to - swaps.top;
  }
};

/// Moves the rows that the swaps touch, in place. A team reads all of them in a few columns before it writes
/// any.
template <class T, int Moves>
struct MoveRows {
  static constexpr int threads = Plain::threads, resident = 2,
                       columns = max(Tuning::swapped_columns<T> / Moves, 1);
  Matrix<T> a;  ///< from the top on
  Matrix<int> sources;
  const int* skip;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    const auto part = a.block(0, Index{member.league_rank()} * columns, a.rows, columns);
    if (sources(0, 0) == nowhere) return fill_with_nan(part, member.team_rank(), threads);
    int from[Moves], to[Moves];
    GABBRO_UNROLL
    for (int e = 0; e < Moves; ++e) {
      const int i = e * threads + member.team_rank();
      from[e] = i < sources.rows ? sources(i, 0) : 0, to[e] = i < sources.rows ? sources(i, 1) : 0;
    }
    T x[columns][Moves];
    const auto for_each = [&](const int* rows, const auto& f) {
      GABBRO_UNROLL
      for (int j = 0; j < columns; ++j) {
        GABBRO_UNROLL
        for (int e = 0; e < Moves; ++e) {
          if ((j < part.cols) & (from[e] != to[e])) f(x[j][e], part(rows[e], j));
        }
      }
    };
    for_each(from, [](T& value, const T& element) { value = element; });
    backend::barrier(member);
    for_each(to, [](const T& value, T& element) { element = value; });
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

template <class T>
bool moves_at_once(const Matrix<T>& a, Index swaps) {
  return backend::is_gpu && a.by_columns() && a.rows <= INT_MAX && a.cols >= 128 && swaps > 64 &&
         swaps <= most_moved;
}

template <class T>
Matrix<int> trace(Workspace& workspace, const Swaps& swaps, bool takes_all) {
  using Kernel = TraceRows<T>;
  const auto sources =
      workspace.matrix<int>(takes_all ? swaps.rows - swaps.top : 2 * swaps.count(), takes_all ? 1 : 2);
  launch<Kernel, typename Kernel::Scratch>("gabbro::laswp::trace", workspace.context,
                                           ceil_div(sources.rows, Kernel::threads),
                                           Kernel{swaps, takes_all, sources});
  return sources;
}

template <class T>
void move(const Context& context, const Matrix<T>& a, const Swaps& swaps, const int* skip) {
  Workspace workspace(context);
  const auto sources = trace<T>(workspace, swaps, false);
  const auto run = [&](auto kernel) {
    launch<decltype(kernel), void>("gabbro::laswp::move", context, ceil_div(a.cols, kernel.columns), kernel);
  };
  sources.rows <= 2 * Plain::threads   ? run(MoveRows<T, 2>{a, sources, skip})
  : sources.rows <= 4 * Plain::threads ? run(MoveRows<T, 4>{a, sources, skip})
                                       : run(MoveRows<T, 8>{a, sources, skip});
}

/// Makes all the swaps as one permutation, by way of the workspace.
template <class T>
void permute(const Context& context, const Matrix<T>& a, const Swaps& swaps, const int* skip) {
  Workspace workspace(context);
  const auto sources = trace<T>(workspace, swaps, true);
  const auto buffer = workspace.matrix<T>(a.rows, permuted_columns(a));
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
  if (!moves_at_once(a, swaps) && permutes(a, swaps))
    return matrix_bytes<int>(a.rows) + matrix_bytes<T>(a.rows, permuted_columns(a));
  return moves_at_once(a, min(swaps, most_moved)) ? matrix_bytes<int>(2 * min(swaps, most_moved), 2) : 0;
}

template <class Space, class T>
void laswp(const ContextFor<Space>& context, Matrix<T> a, Index first, Index last, Matrix<const int> pivots,
           bool undoes, const int* skip, PivotRange range) {
  if (a.empty() || first >= last) return;
  const Index top = range == PivotRange::FromDiagonal ? first : 0;
  const auto moved = a.from(top, 0);
  context.reserve(laswp_workspace(moved, last - first));
  if constexpr (backend::is_gpu) {
    const Swaps swaps{pivots,
                      static_cast<int>(first),
                      static_cast<int>(last),
                      static_cast<int>(top),
                      static_cast<int>(a.rows),
                      undoes,
                      range};
    if (moves_at_once(moved, last - first)) return move(context, moved, swaps, skip);
    if (permutes(moved, last - first)) return permute(context, moved, swaps, skip);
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
