// A block is factored by a few teams that keep their multiprocessors to the end, so a GEMM can have the
// others.
//
// They go through it a panel at a time, right-looking. A thread holds some rows of the panel in registers,
// where they stay put and trade labels, as in kernels/labelled.hpp. The teams then share the other columns to
// swap their rows and solve for U. Last, each thread updates its own rows, wherever the swaps have put them.
#include <dense/lu/block.hpp>
#include <dense/lu/proposals.hpp>
#include <dense/lu/swap_and_solve.hpp>
#include <kernels/factor.hpp>
#include <kernels/pivot_keys.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// One thread's part of the work.
template <class T, int Height, class Teams>
class BlockWorker {
  static constexpr int threads = Tuning::panel_threads, width = PivotedLu<T>::width;
  static constexpr int later = Tuning::lu_block<T> - width;  ///< the most columns after a panel

 public:
  struct Scratch {
    alignas(16) T u[later][width];
    SwapAndSolve<T, width> top;  ///< whose L has U in its other half
    Proposal<T> proposals[2][threads / 32];
    typename Teams::Scratch teams;
  };

  GABBRO_KERNEL BlockWorker(const backend::CooperativeMember& member, Scratch& scratch,
                            const PivotedLu<T>& lu, const Matrix<T>& a, int origin)
      : member_(member),
        scratch_(scratch),
        lu_(lu),
        a_(a),
        origin_(origin),
        teams_(member, scratch.teams, lu, origin) {
    const int rows = static_cast<int>(a.rows),
              share = round_up(ceil_div(rows, member.league_size()), 32 * Height);
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) {
      const int place = (rank_ / 32 * Height + h) * 32 + lane_, row = member.league_rank() * share + place;
      labels_[h] = place < share && row < rows ? row : -1;
    }
    groups_ = max(ceil_div(min(share, rows - member.league_rank() * share), 32 * Height), 1);
  }

  GABBRO_KERNEL void run() {
    GABBRO_KEEP_LOOP
    for (int first = 0; first < cols_; first += width) {
      const int steps = min(cols_ - first, width);
      for_each_element(first, [&](T& x, const T* element, int j, int label) {
        x = label >= first && j < steps ? *element : T(0);
      });
      GABBRO_KEEP_LOOP
      for (int k = 0; k < steps; ++k) step(first, k);
      if (rank_ >= steps && rank_ < width) scratch_.top.pivots[rank_] = rank_;
      backend::barrier(member_);
      scratch_.top.trace(rank_);
      teams_.barrier();
      swap_and_solve(first, steps);
      if (first + steps == cols_) return store_panel(first, steps);
      teams_.barrier();
      update(first);
      store_panel(first, steps);
    }
  }

 private:
  /// Calls f(register, address, column, label) on the thread's rows of the columns from `first` on.
  template <class F>
  GABBRO_KERNEL void for_each_element(int first, const F& f) {
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) {
      T* element = a_.address(labels_[h], first);
      GABBRO_UNROLL
      for (int j = 0; j < width; ++j, element += a_.col_stride) f(rows_[h][j], element, j, labels_[h]);
    }
  }

  /// Among the rows from `diagonal` on: in a thread, a group, a team, and all.
  GABBRO_KERNEL const Proposal<T>& find_pivot(int k, int diagonal) {
    auto& proposals = scratch_.proposals[k % 2];
    if (has_rows()) propose(proposals[rank_ / 32], diagonal);
    backend::barrier(member_);
    const Proposal<T>& best = best_of(proposals, groups_, lane_);
    return member_.league_size() == 1 ? best : teams_.agree(best, lane_);
  }

  GABBRO_KERNEL void propose(Proposal<T>& proposal, int diagonal) const {
    PivotCandidate own{};
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) {
      const auto candidate = PivotCandidate::of(pivot_size(rows_[h][0]), mark(h));
      if (labels_[h] >= diagonal) h == 0 ? void(own = candidate) : own.raise_to(candidate);
    }
    if (best_lane(own, lane_) != lane_) return;
    proposal.candidate = own;
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) {
      if (Height > 1 && mark(h) != own.mark) continue;
      GABBRO_UNROLL
      for (int j = 0; j < width; ++j) proposal.row[j] = rows_[h][j];
    }
  }

  GABBRO_KERNEL bool has_rows() const { return rank_ / 32 < groups_; }
  GABBRO_KERNEL unsigned mark(int h) const { return Proposal<T>::mark(labels_[h], member_.league_rank()); }

  GABBRO_KERNEL void step(int first, int k) {
    const Proposal<T>& best = find_pivot(k, first + k);
    if (has_rows()) eliminate(k, first + k, best);
    if (const int j = threads - 1 - rank_; j < width) {
      scratch_.top.l[static_cast<unsigned>(j + k) % width][k] = best.row[j];
      scratch_.top.pivots[k] = best.label() - first;
    }
  }

  /// Shifts each row by one place and puts its multiplier at the end, so all steps are the same code.
  GABBRO_KERNEL void eliminate(int k, int diagonal, const Proposal<T>& best) {
    const int pivot = best.label();
    T u[width], l[Height];
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) u[j] = j == 0 || j < width - k ? best.row[j] : T(0);
    const T inverse = invert(u[0]);
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) l[h] = rows_[h][0] * inverse;
    const auto shift = [&](int open) {
      GABBRO_UNROLL
      for (int h = 0; h < Height; ++h) {
        labels_[h] = labels_[h] == pivot ? diagonal : labels_[h] == diagonal ? pivot : labels_[h];
        GABBRO_UNROLL
        for (int j = 1; j < width; ++j)
          multiply_subtract(rows_[h][j - 1] = rows_[h][j], j < open ? l[h] : T(0), u[j]);
        rows_[h][width - 1] = l[h];
      }
    };
    if (is_ordinary(u[0])) return shift(width);
    // Only here can a multiplier be NaN, which the zeros in u would not keep from the earlier ones.
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) l[h] = quotient(rows_[h][0], u[0]);
    shift(width - k);
  }

  GABBRO_COLD static T quotient(T x, T pivot) { return Divisor<T>::of_pivot(pivot)(x); }

  /// The last team stores the square on the diagonal, and the pivots.
  GABBRO_KERNEL void store_panel(int first, int steps) {
    for_each_element(first + steps - width, [&](const T& x, T* element, int j, int label) {
      if ((label >= first + steps) & (j >= width - steps)) *element = x;
    });
    if (member_.league_rank() < member_.league_size() - 1) return;
    const auto& top = scratch_.top;
    if (const int i = rank_ % width, j = rank_ / width; i < steps && j < steps)
      a_(first + i, first + j) = top.l[j][i];
    if (rank_ < threads - 32) return;
    if (lane_ < steps) lu_.pivots(origin_ + first + lane_, 0) = origin_ + first + top.pivots[lane_] + 1;
    const int zero = first_failure<32>(lane_, lane_ < steps && top.l[lane_][lane_] == T(0) ? lane_ + 1 : 0);
    if (lane_ == 0 && zero > 0) Info{lu_.info, origin_ + first}.fail_at(zero - 1);
  }

  GABBRO_KERNEL void swap_and_solve(int first, int steps) const {
    const int teams = member_.league_size(), groups = teams * (threads / width);
    for (int start = member_.league_rank(); start < cols_ - steps; start += scratch_.top.each * groups)
      scratch_.top.apply(member_, a_.from(first, 0), first, steps, start + rank_ / width * teams, groups);
  }

  /// Subtracts L U from the later columns. The next few are on their way while a thread works on the last.
  GABBRO_KERNEL void update(int first) const {
    constexpr int together = width / Height;
    const int begin = first + width, count = cols_ - begin;
    bool is_open[Height];
    T *elements[Height], next[together][Height];
    GABBRO_UNROLL
    for (int h = 0; h < Height; ++h) {
      is_open[h] = labels_[h] >= begin;
      elements[h] = a_.address(labels_[h], begin);
    }
    const auto for_each = [&](int start, const auto& f) {
      GABBRO_UNROLL
      for (int h = 0; h < Height; ++h) {
        T* element = elements[h] + start * a_.col_stride;
        const int end = is_open[h] ? count - start : 0;
        GABBRO_UNROLL
        for (int e = 0; e < together; ++e, element += a_.col_stride) f(e, h, element, e < end);
      }
    };
    const auto fetch = [&](int start) {
      for_each(start, [&](int e, int h, const T* element, bool is_inside) {
        next[e][h] = is_inside ? *element : T(0);
      });
    };

    load_u(a_.block(first, begin, width, count), [&] { fetch(0); });
    if (!has_rows()) return;
    GABBRO_KEEP_LOOP
    for (int start = 0; start < count; start += together) {
      T x[together][Height];
      for_each(start, [&](int e, int h, T*, bool) { x[e][h] = next[e][h]; });
      fetch(start + together);
      GABBRO_UNROLL
      for (int k = 0; k < width; ++k)
        for_each(start, [&](int e, int h, T*, bool) {
          multiply_subtract(x[e][h], rows_[h][k], scratch_.u[start + e][k]);
        });
      for_each(start, [&](int e, int h, T* element, bool is_inside) {
        if (is_inside) *element = x[e][h];
      });
    }
  }

  template <class F>
  GABBRO_KERNEL void load_u(const Matrix<T>& u, const F& meanwhile) const {
    const int i = rank_ % width;
    GABBRO_UNROLL
    for (int start = 0; start < later; start += threads / width) {
      const int j = start + rank_ / width;
      if (j < u.cols) backend::copy_async<1>(&scratch_.u[j][i], u.address(i, j), true);
    }
    backend::commit_copies();
    meanwhile();
    backend::await_copies<0>();
    backend::barrier(member_);
  }

  const backend::CooperativeMember& member_;
  Scratch& scratch_;
  const PivotedLu<T>& lu_;
  const Matrix<T>& a_;
  const int origin_, cols_ = static_cast<int>(a_.cols), rank_ = member_.team_rank(), lane_ = rank_ % 32;
  Teams teams_;
  int groups_;  ///< of 32 threads, that have rows
  T rows_[Height][width];
  int labels_[Height];  ///< where each of the thread's rows belongs by now, or -1
};

template <class T, int Height, class Teams>
struct FactorBlock {
  static constexpr int threads = Tuning::panel_threads;
  using Worker = BlockWorker<T, Height, Teams>;
  using Scratch = typename Worker::Scratch;
  PivotedLu<T> lu;
  Matrix<T> a;
  int origin;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    Worker(member, scratch, lu, a, origin).run();
  }
};

constexpr int max_height = 4;

/// With the fewest rows to a thread that let the block keep to a few teams.
template <class T, int Height>
void launch_block(const Context& context, const PivotedLu<T>& lu, const Matrix<T>& a, int origin) {
  const auto needed = static_cast<int>(ceil_div(a.rows, Height * Tuning::panel_threads));
  const auto teams_within = [&](int limit) {
    return max(needed, min(Tuning::block_teams(a.rows, a.cols), limit));
  };
  const int few = min(Tuning::few_teams, Tuning::max_cooperative_teams(context.exec));
  if constexpr (backend::max_cluster_teams > 0) {
    using Kernel = FactorBlock<T, Height, InCluster<T>>;
    if (const int limit = backend::largest_cluster<Kernel>(context.exec); needed <= limit)
      return backend::launch_cluster("gabbro::lu::block", context.exec, teams_within(limit),
                                     Kernel{lu, a, origin});
  }
  if constexpr (Height < max_height) {
    if (backend::max_cluster_teams > 0 || needed > few)
      return launch_block<T, 2 * Height>(context, lu, a, origin);
  }
  if constexpr (Height == max_height || backend::max_cluster_teams == 0) {
    backend::launch_cooperative("gabbro::lu::block", context.exec, teams_within(few),
                                FactorBlock<T, Height, ThroughMemory<T>>{lu, a, origin});
  }
}

}  // namespace

template <class T>
Index tallest_block(const Context& context) {
  return Index{min(Tuning::max_cooperative_teams(context.exec), 1 << Proposal<T>::team_bits)} * max_height *
         Tuning::panel_threads;
}

template <class T>
void factor_block(const Context& context, const PivotedLu<T>& lu, const Matrix<T>& block, Index origin) {
  launch_block<T, 1>(context, lu, block, static_cast<int>(origin));
}

template Index tallest_block<Scalar>(const Context&);
template void factor_block(const Context&, const PivotedLu<Scalar>&, const Matrix<Scalar>&, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
