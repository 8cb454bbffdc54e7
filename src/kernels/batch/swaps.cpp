// The row swaps that pivots stand for.
#include <kernels/batch/kernels.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A team swaps the rows of some columns of one matrix. It works out where each row comes from over a run of
/// swaps, and then moves them all at once.
template <class T, int Each, bool GoesDown>
struct SwapRows {
  static constexpr int threads = Plain::threads, resident = Each > 4 ? 2 : 4;
  static constexpr int each = Each, longest_run = max(threads / 2, 1);
  struct Scratch {
    int pivots[longest_run];
    int to[2 * longest_run], from[2 * longest_run], moves;
    int has_wrong_pivot;
  };

  Batch<const T> factors;
  Matrix<const int> pivots;
  int first, last;
  Batch<T> batch;
  bool undoes;
  PivotRange range;
  int columns;  ///< to a team

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto parts = static_cast<int>(ceil_div(batch.first.cols, columns));
    const Index b = member.league_rank() / parts;
    auto x = batch[b].block(0, member.league_rank() % parts * Index{columns}, batch.first.rows, columns);
    x.data = backend::as_global(x.data);
    const auto extents = factors[b];
    const auto end = static_cast<int>(min<Index>(last, min(extents.rows, extents.cols)));
    if (x.cols <= 0 || x.rows == 0) return;
    const auto is_valid = [&](int k) { return is_pivot(pivots(b, k), k, x.rows, range); };
    if constexpr (threads == 1) {
      for (Index j = 0; j < x.cols; j += each) {
        for (int turn = first; turn < end; ++turn) {
          const int k = undoes ? first + end - 1 - turn : turn;
          if (!is_valid(k)) return fill_with_nan(x);
          const int row = pivots(b, k) - 1;
          for (Index c = j; row != k && c < min(j + each, x.cols); ++c) std::swap(x(k, c), x(row, c));
        }
      }
    } else {
      auto& scratch = scratch_of<Scratch>(member);
      const int runs = ceil_div(end - first, longest_run);
      for (int turn = 0; turn < runs; ++turn) {
        const int begin = first + (undoes ? runs - 1 - turn : turn) * longest_run;
        const int length = min(end - begin, longest_run);
        const int rank = member.team_rank(), k = begin + rank;
        const bool is_wrong = rank < length && !is_valid(k);
        if (rank < length) scratch.pivots[rank] = is_wrong ? k : pivots(b, k) - 1;
        if (rank == 0) scratch.moves = length, scratch.has_wrong_pivot = 0;
        backend::barrier(member);
        if (is_wrong) Kokkos::atomic_fetch_or(&scratch.has_wrong_pivot, 1);
        trace(rank, scratch, begin, length);
        backend::barrier(member);
        if (scratch.has_wrong_pivot != 0) return fill_with_nan(x, rank, threads);
        move(member, scratch, x);
      }
    }
  }

 private:
  /// Each swap touches two rows, and each of those gets a thread. The run's own rows are listed first.
  GABBRO_KERNEL void trace(int rank, Scratch& scratch, int begin, int length) const {
    if (rank >= 2 * length) return;
    const int to = rank < length ? begin + rank : scratch.pivots[rank - length];
    if (rank >= length && to >= begin && to < begin + length) return;
    int from = to;
    for (int turn = 0; turn < length; ++turn) {
      const int k = undoes ? turn : length - 1 - turn;
      const int row = scratch.pivots[k];
      from = from == begin + k ? row : from == row ? begin + k : from;
    }
    const int place = rank < length ? rank : Kokkos::atomic_fetch_add(&scratch.moves, 1);
    scratch.to[place] = to, scratch.from[place] = from;
  }

  /// A pass takes `each` elements to a thread, all of them read before any is written. They are of one row
  /// if neighbouring threads go down the columns, and otherwise of one column.
  GABBRO_KERNEL void move(const Member& member, const Scratch& scratch, const Matrix<T>& x) const {
    constexpr int own_rows = GoesDown ? 1 : each;
    const int rank = member.team_rank(), moves = scratch.moves;
    int rows = each;  // a power of two, so that the threads come out even
    while (rows < moves) rows *= 2;
    const int cols = threads * each / rows, col_step = GoesDown ? cols / each : 0;
    const int first_col = GoesDown ? rank / rows : rank % cols;
    int to[own_rows], from[own_rows];
    GABBRO_UNROLL
    for (int e = 0; e < own_rows; ++e) {
      const int i = GoesDown ? rank % rows : rank / cols + e * (rows / each);
      to[e] = i < moves ? scratch.to[i] : 0, from[e] = i < moves ? scratch.from[i] : 0;
    }
    const auto width = static_cast<int>(x.cols);
    for (int col = first_col; col - first_col < width; col += cols) {
      T values[each];
      const auto for_each = [&](const int* places, const auto& f) {
        T* column = x.address(0, col);
        GABBRO_UNROLL
        for (int e = 0; e < each; ++e, column += col_step * x.col_stride) {
          if ((col + e * col_step < width) & (to[e % own_rows] != from[e % own_rows]))
            f(values[e], column[places[e % own_rows] * x.row_stride]);
        }
      };
      for_each(from, [](T& value, const T& element) { value = element; });
      backend::barrier(member);
      for_each(to, [](const T& value, T& element) { element = value; });
    }
  }
};

template <class T>
struct ScreenFactors {
  Batch<const T> factors;
  Matrix<const int> pivots;
  bool finds_zeros;
  Batch<T> results;
  Report report;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, factors.count, [&](Index b) {
      const auto u = factors[b];
      int info = 0;
      bool are_valid = true;
      for (auto k = static_cast<int>(u.rows) - 1; k >= 0; --k) {
        are_valid &= is_pivot(pivots(b, k), k, u.rows);
        if (finds_zeros && u(k, k) == T(0)) info = k + 1;
      }
      if (!are_valid && !results.first.empty()) fill_with_nan(results[b]);
      report.finish(b, are_valid ? info : wrong_pivots, factors.varies);
    });
  }
};

}  // namespace

template <class T>
void swap_rows(const Context& context, const Batch<const T>& factors, const Matrix<const int>& pivots,
               Index first, Index last, const Batch<T>& b, bool undoes, PivotRange range) {
  // A few large matrices must be cut finer, to fill the device.
  const bool are_few = b.count * b.first.cols < Tuning::few_swapped_columns;
  const auto run = [&](auto kernel) {
    using Kernel = decltype(kernel);
    kernel = {factors,
              pivots,
              static_cast<int>(first),
              static_cast<int>(last),
              b,
              undoes,
              range,
              are_few ? max(Kernel::each, 8) : 128};
    launch<Kernel, typename Kernel::Scratch>("gabbro::batched::swap_rows", context,
                                             b.count * ceil_div(b.first.cols, kernel.columns), kernel);
  };
  constexpr int each = Tuning::swapped_columns<T>;
  if constexpr (Tuning::lanes_share_columns) {
    // With few columns the tracing takes most of the time, and only more resident teams can hide it.
    if (b.first.cols <= 8) return run(SwapRows<T, 4, true>());
    if (b.first.by_columns()) return run(SwapRows<T, each, true>());
  }
  run(SwapRows<T, each, false>());
}

template <class T>
void screen_factors(const Context& context, const Batch<const T>& factors, const Matrix<const int>& pivots,
                    bool finds_zeros, const Batch<T>& results, const Matrix<int>& infos) {
  launch_plain("gabbro::batched::screen_factors", context, factors.count,
               ScreenFactors<T>{factors, pivots, finds_zeros, results, {infos}});
}

template void swap_rows(const Context&, const Batch<const Scalar>&, const Matrix<const int>&, Index, Index,
                        const Batch<Scalar>&, bool, PivotRange);
template void screen_factors(const Context&, const Batch<const Scalar>&, const Matrix<const int>&, bool,
                             const Batch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
