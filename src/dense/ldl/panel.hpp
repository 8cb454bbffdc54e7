// A panel of Bunch and Kaufman's factorization (1977), as in LAPACK's lasyf: only the one or two columns that
// a step looks at are brought up to date.
//
// A is only read. A row stays with its thread and has a label that says where it belongs by now, and a swap
// trades two labels. So teams share nothing but a few flagged values, and need no fences.
#pragma once

#include <dense/ldl/held_row.hpp>
#include <dense/ldl/storage.hpp>
#include <kernels/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The columns from `first` to `last`. A block of order 2 may lie across either edge, so the panel really has
/// those from *begin to *end, which the host cannot know. Column *begin + s is slot s of the buffers.
template <class T>
struct LdlPanel {
  static constexpr int threads = Tuning::grid_threads * Tuning::ldl_lanes, max_slots = Tuning::ldl_slots<T>;

  /// What a search finds in the row of its own column: the element of that column, and of the step's first.
  struct Crossing {
    T own, first;
  };

  bool is_hermitian;
  Numbering numbering;
  Matrix<T> a;
  Matrix<int> pivots;
  int *info, *begin, *end;
  Matrix<T> l, w;     ///< L and L D (conjugated if Hermitian), in the order of A's rows
  Matrix<T> factors;  ///< L and D, as LAPACK stores them
  Matrix<T> x, y;     ///< the step's own column, and that of its rival for the pivot
  Matrix<int> labels;
  ExchangeBuffer<PivotCandidate> candidates;
  ExchangeBuffer<T> rows_of_w;  ///< that of the step's own column, and that of each team's candidate
  ExchangeBuffer<Crossing> crossings;
  int first = 0, last = 0;
};

/// One thread's part of the work.
template <class T>
class LdlWorker {
  using Panel = LdlPanel<T>;
  using Crossing = typename Panel::Crossing;
  using Teams = Grid<Panel::threads, Tuning::ldl_lanes>;
  static constexpr int slot_bits = 8;
  static_assert(Panel::max_slots < 1 << slot_bits);

 public:
  struct Scratch {
    alignas(16) T row_of_w[Panel::max_slots];
    Crossing crossing;
    int row_at[Panel::max_slots];  ///< the row that has each of the panel's labels
    typename Teams::Scratch grid;
  };

  GABBRO_KERNEL LdlWorker(const backend::CooperativeMember& member, Scratch& scratch, const Panel& panel)
      : member_(member), scratch_(scratch), p_(panel) {}

  GABBRO_KERNEL void run() {
    for_own_rows([&](Index i) { p_.labels(i, 0) = static_cast<int>(i); });
    for (int s = rank_; s < Panel::max_slots; s += Panel::threads)
      scratch_.row_at[s] = begin_ + s, scratch_.row_of_w[s] = T(0);
    Block block{};
    for (; k_ < p_.last; k_ += block.order) {
      backend::barrier(member_);
      const Row own = row_at(k_), next = row_at(k_ + 1);
      // The others need only W of the last block, so its divisions can wait until that is on its way.
      const Column x = search<true>(own.index, p_.x, [&] { divide(block); });
      block = choose(x, own, next);
      swap(block);
    }
    divide(block);
    grid_.once([&] { *p_.end = k_; });
  }

 private:
  struct Row {
    int index, label;
  };
  /// A column that is up to date.
  struct Column {
    Crossing crossing;
    double largest;  ///< off the diagonal, or 0 if it has nothing there
    Row where;
  };
  /// A block of D, whose last row is swapped with another.
  struct Block {
    int order;
    Row last, other;
    T d11, d21, d22;
  };

  template <class F>
  GABBRO_KERNEL void for_own_rows(const F& f) const {
    GABBRO_KEEP_LOOP
    for (Index i = rows_.first; i < rows_.end; i += rows_.step) f(i);
  }
  GABBRO_KERNEL T on_diagonal(const T& d) const { return p_.is_hermitian ? T(real_part(d)) : d; }
  GABBRO_KERNEL Row row_at(int label) const { return {scratch_.row_at[label - begin_], label}; }

  GABBRO_KERNEL Block choose(const Column& x, const Row& own, const Row& next) {
    constexpr double alpha = 0.6403882032022076;  // (1 + sqrt(17)) / 8, which bounds the growth best
    const Block unswapped{1, own, own, x.crossing.own, T(0), T(0)};
    const double diagonal = pivot_size(x.crossing.own);
    const bool fails = (diagonal == 0 && x.largest == 0) || std::isnan(diagonal);
    if (fails) grid_.once([&] { *p_.info = *p_.info == 0 ? p_.numbering.number(k_) : *p_.info; });
    if (fails || diagonal >= alpha * x.largest) return unswapped;

    const Column y = search<false>(x.where.index, p_.y, [] {});
    const double largest = max(y.largest, x.largest);
    if (diagonal >= alpha * x.largest * (x.largest / largest)) return unswapped;
    if (pivot_size(y.crossing.own) >= alpha * largest) return {1, own, x.where, y.crossing.own, T(0), T(0)};
    return {2, next, x.where, x.crossing.own, y.crossing.first, y.crossing.own};
  }

  /// Brings column j of A up to date in `out`, and searches the rows that are left. The step's own column
  /// comes with a finish_l(), after which L is complete.
  ///
  /// Its row of W must be sent first. Each team then sends that of its candidate unasked, so the rival's has
  /// arrived by the time that the rival is known.
  template <bool IsOwn, class F>
  GABBRO_KERNEL Column search(int j, const Matrix<T>& out, const F& finish_l) {
    const unsigned epoch = grid_.next_epoch();
    const int team = grid_.team_of(begin_, p_.a.rows, j);
    if (IsOwn && team == member_.league_rank()) send_row_of_w(j, 0, epoch);
    const auto await_row_of_w = [&] {
      for (int s = rank_; s < k_ - begin_; s += Panel::threads)
        scratch_.row_of_w[s] =
            p_.rows_of_w.await((IsOwn ? 0 : 1 + team) * Panel::max_slots + s, IsOwn ? epoch : epoch - 1);
      backend::barrier(member_);
    };
    const auto stored = [&](Index i) {
      return conjugate_if(p_.is_hermitian && i < j, *(i < j ? p_.a.address(j, i) : p_.a.address(i, j)));
    };
    PivotCandidate best{};
    const auto compete = [&](Index i, const T value, int label) {
      out(i, 0) = value;
      if (i == j) {
        p_.crossings.publish(0, {on_diagonal(value), p_.x(i, 0)}, epoch);
      } else if (label >= k_) {
        best.raise_to(PivotCandidate::of(pivot_size(value), mark_of({static_cast<int>(i), label})));
      }
    };
    const auto l = p_.l.first_cols(k_ - begin_).as_input();
    const Matrix<const T> w{scratch_.row_of_w, l.cols, 1, 1, l.cols};
    if constexpr (backend::is_gpu) {
      Index i = rows_.first;
      const T start = i < rows_.end ? stored(i) : T(0);
      const int label = i < rows_.end ? p_.labels(i, 0) : 0;
      finish_l();
      GABBRO_KEEP_LOOP
      for (; IsOwn && held_slots_ < l.cols; ++held_slots_)
        held_.set(held_slots_, i < rows_.end ? l(i, held_slots_) : T(0));
      await_row_of_w();
      const T value = start - held_.times(scratch_.row_of_w, k_ - begin_);
      if (i < rows_.end) compete(i, value, label);
      for (i += rows_.step; i < rows_.end; i += rows_.step)
        compete(i, less_product<64>(stored(i), l.from(i, 0), w), p_.labels(i, 0));
    } else {
      for_own_rows([&](Index i) { out(i, 0) = stored(i); });
      finish_l(), await_row_of_w();
      Teams::subtract_product(rows_, l, w, out);
      for_own_rows([&](Index i) { compete(i, out(i, 0), p_.labels(i, 0)); });
    }
    best = grid_.best_of_all(best, epoch, [&](const PivotCandidate& own) {
      if (IsOwn && own.key() != 0) send_row_of_w(row_of(own.mark).index, 1 + member_.league_rank(), epoch);
      if (rank_ == Panel::threads - 1) scratch_.crossing = p_.crossings.await(0, epoch);
    });
    return {scratch_.crossing, best.size(), row_of(best.mark)};
  }

  GABBRO_KERNEL void send_row_of_w(int j, int place, unsigned epoch) const {
    for (int s = rank_; s < k_ - begin_; s += Panel::threads)
      p_.rows_of_w.publish(place * Panel::max_slots + s, p_.w(j, s), epoch);
  }

  /// Of equal candidates LAPACK takes the first, which in an upper triangle is the last here. A row that has
  /// been swapped and is still a candidate comes from the panel, so its slot names it.
  GABBRO_KERNEL unsigned mark_of(const Row& row) const {
    return (static_cast<unsigned>(row.label) << slot_bits |
            (row.index == row.label ? 0 : 1 + row.index - begin_)) ^
           flip_;
  }
  GABBRO_KERNEL Row row_of(unsigned mark) const {
    const auto label = static_cast<int>((mark ^ flip_) >> slot_bits),
               slot = static_cast<int>((mark ^ flip_) % (1 << slot_bits));
    return {slot == 0 ? label : begin_ + slot - 1, label};
  }

  /// Trades the labels of the block's two rows, and keeps its columns of W.
  GABBRO_KERNEL void swap(const Block& block) const {
    const auto &last = block.last, &other = block.other;
    if (rank_ == 0 && other.label - begin_ < Panel::max_slots)
      scratch_.row_at[other.label - begin_] = last.index;
    const bool is_rivals = block.order == 1 && other.index != last.index;
    for_own_rows([&](Index i) {
      const T u = is_rivals ? p_.y(i, 0) : p_.x(i, 0), v = block.order == 2 ? p_.y(i, 0) : T(0);
      if (i == last.index || i == other.index) p_.labels(i, 0) = i == last.index ? other.label : last.label;
      p_.w(i, k_ - begin_) = conjugate_if(p_.is_hermitian, u);
      if (block.order == 2) p_.w(i, k_ - begin_ + 1) = conjugate_if(p_.is_hermitian, v);
    });
  }

  /// L = W D^-1 for the block that ends before column k.
  GABBRO_KERNEL void divide(const Block& block) const {
    const int k = k_ - block.order, slot = k - begin_;
    const auto undivided = [&](Index i, int j) { return conjugate_if(p_.is_hermitian, p_.w(i, slot + j)); };
    const auto keep = [&](Index i, int label, int j, const T& multiplier) {
      p_.l(i, slot + j) = label >= k_ ? multiplier : T(0);
      if (label >= k_) p_.factors(label, slot + j) = multiplier;
    };
    if (block.order == 1) {
      const auto by_d = quick_divisor(block.d11 == T(0) ? T(1) : block.d11);
      for_own_rows([&](Index i) { keep(i, p_.labels(i, 0), 0, by_d(undivided(i, 0))); });
    } else if (block.order == 2) {
      const BlockOfTwo<T> by_d(p_.is_hermitian, block.d11, block.d21, block.d22);
      for_own_rows([&](Index i) {
        const T u = undivided(i, 0), v = undivided(i, 1);
        const int label = p_.labels(i, 0);
        keep(i, label, 0, by_d.x(u, v)), keep(i, label, 1, by_d.y(u, v));
      });
    }
    if (block.order == 0 || member_.league_rank() > 0 || rank_ < Panel::threads - 1) return;
    const auto d = p_.factors.from(k, slot);
    const int pivot = p_.numbering.number(block.other.label);
    d(0, 0) = block.d11, p_.pivots(k, 0) = p_.pivots(k_ - 1, 0) = block.order == 1 ? pivot : -pivot;
    if (block.order == 2) d(1, 0) = block.d21, d(1, 1) = block.d22;
  }

  const backend::CooperativeMember& member_;
  Scratch& scratch_;
  const Panel& p_;
  Teams grid_{member_, scratch_.grid, p_.candidates, 3U * p_.first};
  const int rank_ = member_.team_rank(), begin_ = p_.first == 0 ? 0 : *p_.begin;
  const unsigned flip_ = p_.numbering.is_reversed ? 0 : ~0U;
  const typename Teams::Rows rows_ = grid_.own(begin_, p_.a.rows);
  HeldRow<T, Panel::max_slots, Tuning::ldl_lanes> held_{rank_};  ///< of L, for the first of those rows
  int held_slots_ = 0;
  int k_ = begin_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
