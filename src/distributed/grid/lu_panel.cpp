// The panel of a distributed LU factorization. One rank factors it, unless it is so tall that searching for
// each pivot across the ranks is the quicker way, as HPL does it (Dongarra, Luszczek and Petitet, 2003).
#include <dense/bounds.hpp>
#include <distributed/grid/lu_panel.hpp>
#include <distributed/grid/stack.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A candidate for a pivot. A NaN counts as infinite, and the first row wins a tie.
struct Candidate {
  double size;  ///< or -1, if there is no row
  Index row;

  GABBRO_KERNEL bool beats(const Candidate& other) const {
    return size > other.size || (size == other.size && row < other.row);
  }
};

/// The best of candidate_at(0) to candidate_at(count - 1), for a whole team that has this as its scratch.
struct Tournament {
  Candidate of_threads[Plain::threads];

  template <class F>
  GABBRO_KERNEL Candidate best(const Member& member, Index count, const F& candidate_at) {
    const int rank = member.team_rank();
    Candidate own{-1, 0};
    for (Index i = rank; i < count; i += Plain::threads) {
      if (const Candidate next = candidate_at(i); next.beats(own)) own = next;
    }
    of_threads[rank] = own;
    for (int half = Plain::threads / 2; half > 0; half /= 2) {
      backend::barrier(member);
      if (rank < half && of_threads[rank + half].beats(of_threads[rank]))
        of_threads[rank] = of_threads[rank + half];
    }
    backend::barrier(member);
    return of_threads[0];
  }
};

/// What the ranks tell each other about a column. Each has an entry: its Candidate, that one's row, and from
/// the rank that holds it the row on the diagonal.
template <class T>
struct Proposals {
  static constexpr Index header = sizeof(Candidate) / sizeof(T);
  T* data;
  Index width;

  KOKKOS_FUNCTION static Index length(Index columns) { return header + round_up(2 * columns, header); }
  GABBRO_KERNEL Candidate& candidate(int q) const {
    return *reinterpret_cast<Candidate*>(data + q * length(width));
  }
  GABBRO_KERNEL T* row(int q) const { return data + q * length(width) + header; }
  GABBRO_KERNEL T* diagonal_row(int q) const { return row(q) + width; }
};

/// A rank's share of a panel under way, and the kernels that make step j.
template <class T>
struct PanelShare {
  static constexpr int searched_rows = 8 * Plain::per_team;
  Matrix<T> a;  ///< its rows of the panel
  Matrix<T> u;  ///< the pivots' rows, which every rank keeps
  Matrix<int> pivots;
  Matrix<Candidate> found;  ///< by each team of a search
  Proposals<T> proposals;
  CyclicAxis axis;  ///< of the panel's rows
  int own;

  KOKKOS_FUNCTION Index rows_before(Index i) const { return axis.held(own, i); }
  KOKKOS_FUNCTION Index searches(Index j) const { return ceil_div(a.rows - rows_before(j), searched_rows); }

  GABBRO_KERNEL void search(const Member& member, Index j) const {
    const Index top = rows_before(j) + Index{member.league_rank()} * searched_rows;
    const Candidate best =
        scratch_of<Tournament>(member).best(member, min<Index>(a.rows - top, searched_rows), [&](Index i) {
          const double size = pivot_size(a(top + i, j));
          return Candidate{std::isnan(size) ? HUGE_VAL : size, top + i};
        });
    if (member.team_rank() == 0) found(member.league_rank(), 0) = best;
  }

  /// One team.
  GABBRO_KERNEL void propose(const Member& member, Index j) const {
    const Candidate best =
        scratch_of<Tournament>(member).best(member, searches(j), [&](Index t) { return found(t, 0); });
    const Index i = best.row;
    for (Index c = member.team_rank(); c < a.cols; c += Plain::threads) {
      proposals.row(own)[c] = best.size < 0 ? T(0) : a(i, c);
      proposals.diagonal_row(own)[c] = axis.source == own ? a(j, c) : T(0);
    }
    if (member.team_rank() == 0) proposals.candidate(own) = {best.size, axis.global(own, i)};
  }

  /// One team. All ranks choose from the same proposals, and so choose alike.
  GABBRO_KERNEL void swap(const Member& member, Index j) const {
    int winner = 0;
    for (int q = 1; q < axis.ranks; ++q) {
      if (proposals.candidate(q).beats(proposals.candidate(winner))) winner = q;
    }
    const Index pivot = proposals.candidate(winner).row;
    const bool is_here =
        winner == own && proposals.candidate(own).size >= 0;  // A failed rank sends anything.
    for (Index c = member.team_rank(); c < a.cols; c += Plain::threads) {
      u(j, c) = proposals.row(winner)[c];
      if (is_here) a(rows_before(pivot), c) = proposals.diagonal_row(axis.source)[c];
    }
    if (member.team_rank() == 0) pivots(j, 0) = static_cast<int>(pivot + 1);
  }

  /// In the columns before `last`. A thread takes a row.
  GABBRO_KERNEL void eliminate(const Member& member, Index j, Index last) const {
    const auto rest = a.from(rows_before(j + 1), 0);
    const auto divide = Divisor<T>::of_pivot(u(j, j));
    for_each_item(member, rest.rows, [&](Index i) {
      const T l = rest(i, j) = divide(rest(i, j));
      for (Index c = j + 1; c < last; ++c) multiply_subtract(rest(i, c), l, u(j, c));
    });
  }
};

enum class Stage { Search, Propose, Swap, Eliminate };

template <class T, Stage Which>
struct PivotStep {
  PanelShare<T> share;
  Index j, last;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if constexpr (Which == Stage::Search) share.search(member, j);
    if constexpr (Which == Stage::Propose) share.propose(member, j);
    if constexpr (Which == Stage::Swap) share.swap(member, j);
    if constexpr (Which == Stage::Eliminate) share.eliminate(member, j, last);
  }
};

/// The columns are halved down to a few (Toledo, 1997). Whole rows of the panel travel with the candidates,
/// so nothing else is sent.
template <class T>
class SharedPanel {
 public:
  SharedPanel(RankGrid& grid, const Cyclic<T>& a, Range k, const Each<Matrix<int>>& pivots)
      : grid_(grid), width_(k.size()) {
    const Range rows{k.begin, a.rows.extent};
    for (Rank& rank : grid.ranks) {
      if (!rank.holds(a.cols, k.begin)) continue;
      const auto own = rank.part(a, rows, k);
      const auto table = rank.arena.dense<T>(Proposals<T>::length(width_) * a.rows.ranks);
      step::fill(rank.device, table);
      tables_.push_back(bytes_of(table));
      shares_.push_back({own,
                         rank.arena.matrix<T>(width_, width_),
                         pivots[rank.index],
                         rank.arena.dense<Candidate>(ceil_div(own.rows, PanelShare<T>::searched_rows)),
                         {table.data, width_},
                         a.rows.part(k.begin, rows.size()),
                         rank.along(a.rows)});
    }
  }

  static Index bytes_for(const CyclicAxis& rows, Index width) {
    return Arena::column_bytes<T>(Proposals<T>::length(width) * rows.ranks) +
           Arena::bytes_for<T>(width, width) +
           Arena::column_bytes<Candidate>(ceil_div(rows.most_held(), PanelShare<T>::searched_rows));
  }

  void factor() const {
    if (shares_.empty()) return;
    factor_columns(0, width_);
    for_each([&](DeviceContext& device, const PanelShare<T>& share) {
      if (share.own == share.axis.source) step::copy(device, share.u.as_input(), share.a.first_rows(width_));
    });
  }

 private:
  static constexpr int leaf_width = backend::is_gpu ? 32 : 4;

  /// The ranks of a process are all in the panel's grid column, or none is.
  template <class F>
  void for_each(const F& f) const {
    for (Rank& rank : grid_.ranks) f(rank.device, shares_[rank.index]);
  }

  void factor_columns(Index first, Index last) const {
    if (last - first <= leaf_width) {
      for (Index j = first; j < last; ++j) factor_column(j, last);
      return;
    }
    const Index half = first + round_up((last - first) / 2, leaf_width);
    factor_columns(first, half);
    for_each([&](DeviceContext& device, const PanelShare<T>& share) {
      const auto u12 = share.u.block(first, half, half - first, last - half);
      const auto rest = share.a.from(share.rows_before(half), 0);
      step::solve(device, Uplo::Lower, Diag::Unit, T(1),
                  share.u.block(first, first, u12.rows, u12.rows).as_input(), u12);
      step::gemm(device, T(-1), rest.block(0, first, rest.rows, u12.rows).as_input(), u12.as_input(), T(1),
                 rest.block(0, half, rest.rows, u12.cols));
    });
    factor_columns(half, last);
  }

  void factor_column(Index j, Index last) const {
    const auto compute = [&](const auto& launches) {
      for (Rank& rank : grid_.ranks) {
        const PanelShare<T>& share = shares_[rank.index];
        rank.device.compute({writes(share.a), writes(share.u), writes(share.pivots), writes(share.found),
                             Access(tables_[rank.index], true)},
                            [&](const Context& context) { launches(context, share); });
      }
    };
    compute([&](const Context& context, const PanelShare<T>& share) {
      launch<Plain, Tournament>("gabbro::grid::search", context, share.searches(j),
                                PivotStep<T, Stage::Search>{share, j, last});
      launch<Plain, Tournament>("gabbro::grid::propose", context, 1,
                                PivotStep<T, Stage::Propose>{share, j, last});
    });
    grid_.all_gather(shares_[0].axis.dimension, shares_[0].axis.ranks, tables_);
    compute([&](const Context& context, const PanelShare<T>& share) {
      launch<Plain, void>("gabbro::grid::swap", context, 1, PivotStep<T, Stage::Swap>{share, j, last});
      launch_plain("gabbro::grid::eliminate", context, share.a.rows - share.rows_before(j + 1),
                   PivotStep<T, Stage::Eliminate>{share, j, last});
    });
  }

  RankGrid& grid_;
  Index width_;
  Each<PanelShare<T>> shares_;
  Each<Bytes> tables_;
};

}  // namespace

template <class T>
Each<Matrix<int>> lu_panel(RankGrid& grid, const Cyclic<T>& a, Range k) {
  const Range rows{k.begin, a.rows.extent};
  Each<Matrix<int>> pivots;
  Each<Bytes> results;
  Each<Matrix<T>> pieces;
  for (Rank& rank : grid.ranks) {
    results.push_back(bytes_of(pivots.emplace_back(rank.arena.dense<int>(k.size()))));
    pieces.push_back(rank.part(a, rows, k));
  }
  if (a.rows.ranks > 1 && rows.size() > Tuning::max_gathered_rows)
    return SharedPanel<T>(grid, a, k, pivots).factor(), pivots;

  Stack stack(a.rows);
  for (Index i = rows.begin; i < rows.end; i = a.rows.end_of_block(i))
    stack.add(a.rows.owner(i), a.rows.end_of_block(i) - i);
  factor_stacked<T>(grid, a, k, stack, pieces, results, [&](Rank& root, const Matrix<T>& panel) {
    const auto own = pivots[root.index];
    root.device.compute({writes(panel), writes(own), writes(as_matrix(root.info))},
                        [&](const Context& context) { getrf_from(context, panel, 0, own, root.info); });
  });
  return pivots;
}

template <class T>
Needs lu_panel_needs(const Cyclic<T>& a) {
  const Index width = min(a.rows.width(), a.cols.width()), m = a.rows.extent;
  const bool is_stacked = a.rows.ranks > 1;
  const Index tallest = is_stacked ? min(m, Tuning::max_gathered_rows) : m;
  const auto workspace = [=, steps = common_blocks(a.rows, a.cols),
                          by_columns = is_stacked || a.parts[0].by_columns()](const Context& context) {
    Index bytes = 0;
    for (const Range k : steps) {
      const Index rows = min(m - k.begin, tallest);
      bytes = max(bytes, getrf_workspace(context, by_columns ? shape<T>(rows, k.size())
                                                             : shape<T>(k.size(), rows).transposed()));
    }
    return bytes;
  };
  const Index bytes =
      max(stack_bytes<T>(a.rows, tallest, width), tallest < m ? SharedPanel<T>::bytes_for(a.rows, width) : 0);
  return {0, Arena::column_bytes<int>(width) + bytes, 0, workspace};
}

template Each<Matrix<int>> lu_panel(RankGrid&, const Cyclic<Scalar>&, Range);
template Needs lu_panel_needs(const Cyclic<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
