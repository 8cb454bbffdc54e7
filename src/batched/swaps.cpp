// The row swaps that pivots stand for.
#include <batched/algorithms.hpp>
#include <tile/team.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A team swaps the rows of some columns of one matrix. It works out where each row comes from over a run of
/// swaps, and then moves them all at once.
template <class T>
struct SwapRows {
  static constexpr int threads = Plain::threads, resident = 4;
  static constexpr int each = 8, longest_run = most(threads / 2, 1);
  struct Scratch {
    int pivots[longest_run];
    int to[2 * longest_run], from[2 * longest_run];
  };

  Batch<const T> factors;
  Matrix<const int> pivots;
  int first, last;
  Batch<T> batch;
  bool undoes;
  int columns;  ///< to a team

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto parts = static_cast<int>(pieces(batch.first.cols, columns));
    const Index b = member.league_rank() / parts;
    auto x = batch[b].block(0, member.league_rank() % parts * Index{columns}, batch.first.rows, columns);
    x.data = backend::as_global(x.data);
    const auto extents = factors[b];
    const auto end = static_cast<int>(least<Index>(last, least(extents.rows, extents.cols)));
    if (x.cols <= 0 || x.rows == 0) return;
    const auto pivot = [&](int k) {  // One that is out of range must do no harm.
      const int row = pivots(b, k) - 1;
      return row >= 0 && row < x.rows ? row : k;
    };
    if constexpr (threads == 1) {
      for (Index j = 0; j < x.cols; j += each) {
        for (int turn = first; turn < end; ++turn) {
          const int k = undoes ? first + end - 1 - turn : turn;
          const int row = pivot(k);
          for (Index c = j; row != k && c < least(j + each, x.cols); ++c) std::swap(x(k, c), x(row, c));
        }
      }
    } else {
      auto& scratch = scratch_of<Scratch>(member);
      const int runs = pieces(end - first, longest_run);
      for (int turn = 0; turn < runs; ++turn) {
        const int begin = first + (undoes ? runs - 1 - turn : turn) * longest_run;
        const int length = least(end - begin, longest_run);
        if (member.team_rank() < length)
          scratch.pivots[member.team_rank()] = pivot(begin + member.team_rank());
        backend::barrier(member);
        trace(member.team_rank(), scratch, begin, length);
        backend::barrier(member);
        move(member, scratch, length, x);
      }
    }
  }

 private:
  /// Each swap touches two rows, and each of those gets a thread.
  GABBRO_KERNEL void trace(int rank, Scratch& scratch, int begin, int length) const {
    if (rank >= 2 * length) return;
    const int to = rank < length ? begin + rank : scratch.pivots[rank - length];
    int from = to;
    for (int turn = 0; turn < length; ++turn) {
      const int k = undoes ? turn : length - 1 - turn;
      const int row = scratch.pivots[k];
      from = from == begin + k ? row : from == row ? begin + k : from;
    }
    const bool is_taken = rank >= length && to >= begin && to < begin + length;
    scratch.to[rank] = to, scratch.from[rank] = is_taken ? to : from;
  }

  /// A round takes `each` elements to a thread, all of them read before any is written.
  GABBRO_KERNEL void move(const Member& member, const Scratch& scratch, int length,
                          const Matrix<T>& x) const {
    const int rank = member.team_rank();
    int rows = 8;  // a power of two, so that the threads come out even
    while (rows < 2 * length) rows *= 2;
    const int cols = threads * each / rows;
    const bool goes_down = x.by_columns();
    const int first_row = goes_down ? rank % rows : rank / cols;
    const int first_col = goes_down ? rank / rows : rank % cols;
    const int row_step = goes_down ? 0 : rows / each;
    const int col_step = goes_down ? cols / each : 0;
    for (int col = first_col; col - first_col < x.cols; col += cols) {
      T values[each];
      const auto for_each = [&](const auto& f) {
        GABBRO_UNROLL
        for (int e = 0; e < each; ++e) {
          const int i = first_row + e * row_step, j = col + e * col_step;
          if (i < 2 * length && j < x.cols && scratch.to[i] != scratch.from[i]) f(values[e], i, j);
        }
      };
      for_each([&](T& value, int i, int j) { value = x(scratch.from[i], j); });
      backend::barrier(member);
      for_each([&](const T& value, int i, int j) { x(scratch.to[i], j) = value; });
    }
  }
};

}  // namespace

template <class T>
void swap_rows(const Exec& exec, const Batch<const T>& factors, const Matrix<const int>& pivots, Index first,
               Index last, const Batch<T>& b, bool undoes) {
  using Kernel = SwapRows<T>;
  // A few large matrices must be cut finer, to fill the device.
  const int columns = b.count * b.first.cols < (backend::is_gpu ? 1 << 17 : 1 << 11) ? Kernel::each : 128;
  launch<Kernel, typename Kernel::Scratch>(
      "gabbro::batched::swap_rows", exec, b.count * pieces(b.first.cols, columns),
      Kernel{factors, pivots, static_cast<int>(first), static_cast<int>(last), b, undoes, columns});
}

template void swap_rows(const Exec&, const Batch<const Scalar>&, const Matrix<const int>&, Index, Index,
                        const Batch<Scalar>&, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
