// Sums along the rows and the columns of a matrix, in one pass over it.
//
// A launch leaves a partial sum for each line of each tile, and further launches sum those. So the order is
// fixed, and the error grows with the logarithm of the length. A Sum is anything with + whose Sum() is
// nothing.
#pragma once

#include <cstring>
#include <kernels/run.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <int Lanes, class Sum>
GABBRO_KERNEL Sum sum_among(Sum own, [[maybe_unused]] int lane) {
  if constexpr (Lanes > 1) {
    GABBRO_UNROLL
    for (int distance = 1; distance < Lanes; distance *= 2) {
      int words[sizeof(Sum) / 4];
      memcpy(words, &own, sizeof(Sum));
      for (int& word : words) word = backend::from_lane<Lanes>(word, lane ^ distance);
      Sum others;
      memcpy(static_cast<void*>(&others), words, sizeof(Sum));
      own = own + others;
    }
  }
  return own;
}

template <class Sum, int Count, class Term>
GABBRO_KERNEL void add_each(Sum (&sums)[Count], const Term& term) {
  GABBRO_UNROLL
  for (int e = 0; e < Count; ++e) sums[e] = sums[e] + term(e);
}
template <int Count, class Term>
GABBRO_KERNEL auto sum_of(const Term& term) {
  auto sum = term(0);
  GABBRO_UNROLL
  for (int e = 1; e < Count; ++e) sum = sum + term(e);
  return sum;
}

/// Terms `read` a Run of elements, `add_to_rows` what each adds to its row, and `sum_down` what they add to
/// their column. A group of lanes takes `turns` columns. Where what is wanted `is_total`, all of a run goes
/// to its first row.
template <class Terms>
struct SumTiles {
  using Sum = typename Terms::Sum;
  static constexpr int lanes = Tuning::summing_lanes, groups = Tuning::summing_groups;
  static constexpr int threads = lanes * groups;
  static constexpr int resident = sizeof(typename Terms::Element) <= 8 ? Tuning::summing_residents : 1;
  static constexpr int length = Tuning::summing_run, height = lanes * length, width = Terms::turns * groups;
  static constexpr int kept = Terms::is_total ? lanes : height;  ///< the sums of rows that a tile leaves
  struct Scratch {
    Sum rows[groups][kept];
  };

  Terms terms;
  Matrix<Sum> of_rows;  ///< (i, column of tiles), unless it has no data
  Matrix<Sum> of_cols;  ///< (j, row of tiles), likewise
  int tiles_down;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int lane = member.team_rank() % lanes, group = member.team_rank() / lanes;
    const Index tile_row = member.league_rank() % tiles_down, tile_col = member.league_rank() / tiles_down;
    const Index row = tile_row * height, last_col = min(terms.cols(), (tile_col + 1) * width);
    Sum rows[length] = {};
    for (Index j = tile_col * width + group; j < last_col; j += groups) {
      const Run<length> run{row + lane, j, lanes};
      Sum column = Sum();
      if (terms.matters(row, row + height - 1, j)) {
        typename Terms::Element x[length];
        terms.read(run, x);
        if (of_rows.data != nullptr) terms.add_to_rows(run, x, rows);
        if (of_cols.data != nullptr) column = sum_among<lanes>(terms.sum_down(run, x), lane);
      }
      if (of_cols.data != nullptr && lane == 0) of_cols(j, tile_row) = column;
    }
    if (of_rows.data == nullptr) return;

    auto& scratch = scratch_of<Scratch>(member);
    GABBRO_UNROLL
    for (int e = 0; e < kept / lanes; ++e) scratch.rows[group][lane + e * lanes] = rows[e];
    backend::barrier(member);
    for (int i = member.team_rank(); i < kept && tile_row * kept + i < of_rows.rows; i += threads) {
      Sum sum = scratch.rows[0][i];
      for (int g = 1; g < groups; ++g) sum = sum + scratch.rows[g][i];
      of_rows(tile_row * kept + i, tile_col) = sum;
    }
  }
};

/// What Terms have in common whose elements are scalars.
template <class T>
struct TermsOf {
  using Element = T;
  static constexpr int turns = 32;
  [[maybe_unused]] static constexpr bool is_total = false;
  Source<T> a;

  KOKKOS_FUNCTION Index rows() const { return a.matrix.rows; }
  KOKKOS_FUNCTION Index cols() const { return a.matrix.cols; }
  /// Whether those rows of column j meet what is stored, or the diagonal beside it.
  GABBRO_KERNEL bool matters(Index first, Index last, Index j) const {
    return last - j >= a.stored.lowest - 1 && first - j <= a.stored.highest + 1;
  }
  template <int Count>
  GABBRO_KERNEL void read(const Run<Count>& run, T (&x)[Count]) const {
    run.read(a, x);
  }
};

/// Partial sums as the terms of the next, which may be of another kind.
template <class Partial, class Total = Partial>
struct Partials {
  using Element = Partial;
  using Sum = Total;
  static constexpr int turns = 4;  // They are few, so their time is that of one team.
  static constexpr bool is_total = false;
  Matrix<Partial> a;

  KOKKOS_FUNCTION Index rows() const { return a.rows; }
  KOKKOS_FUNCTION Index cols() const { return a.cols; }
  GABBRO_KERNEL static bool matters(Index /*first*/, Index /*last*/, Index /*j*/) { return true; }
  template <int Count>
  GABBRO_KERNEL void read(const Run<Count>& run, Partial (&x)[Count]) const {
    const auto inside = run.within(a, Band());
    run.for_each(a, [&](int e, const Partial* element) {
      x[e] = Partial();
      if (inside.has(e)) x[e] = *element;
    });
  }
  template <int Count>
  GABBRO_KERNEL static void add_to_rows(const Run<Count>& /*run*/, const Partial (&x)[Count],
                                        Sum (&rows)[Count]) {
    add_each(rows, [&](int e) { return Sum{x[e]}; });
  }
  template <int Count>
  GABBRO_KERNEL static Sum sum_down(const Run<Count>& /*run*/, const Partial (&x)[Count]) {
    return sum_of<Count>([&](int e) { return Sum{x[e]}; });
  }
};

enum class Lines { Rows, Columns, Both };

/// How the tiles of a matrix leave their partial sums: a row of them for each line.
template <class Terms>
struct PartialLayout {
  Index down, across;        ///< tiles
  Index for_rows, for_cols;  ///< the sums that a row, and a column, has
  Index lines;

  PartialLayout(Index rows, Index cols, Lines which)
      : down(ceil_div(rows, SumTiles<Terms>::height)),
        across(ceil_div(cols, SumTiles<Terms>::width)),
        for_rows(which == Lines::Columns ? 0 : across),
        for_cols(which == Lines::Rows ? 0 : down),
        lines(which == Lines::Columns ? cols : min(rows, down * SumTiles<Terms>::kept)) {}

  Index each() const { return for_rows + for_cols; }
  Index bytes() const { return matrix_bytes<typename Terms::Sum>(lines, each()); }
};

/// With Lines::Both, row k and column k of a square count as one line.
template <class Terms>
Matrix<typename Terms::Sum> partial_sums(Workspace& workspace, const Terms& terms, Lines lines) {
  using Kernel = SumTiles<Terms>;
  using Sum = typename Terms::Sum;
  const PartialLayout<Terms> layout(terms.rows(), terms.cols(), lines);
  const auto sums = workspace.matrix<Sum>(layout.lines, layout.each());
  launch<Kernel, typename Kernel::Scratch>(
      "gabbro::sums", workspace.context, layout.down * layout.across,
      Kernel{terms, layout.for_rows > 0 ? sums : Matrix<Sum>(),
             layout.for_cols > 0 ? sums.from(0, layout.for_rows) : Matrix<Sum>(),
             static_cast<int>(layout.down)});
  return sums;
}

template <class Terms>
Index line_sums_workspace(Index rows, Index cols, Lines lines) {
  const PartialLayout<Terms> layout(rows, cols, lines);
  if (layout.each() <= 1) return layout.bytes();
  return layout.bytes() +
         line_sums_workspace<Partials<typename Terms::Sum>>(layout.lines, layout.each(), Lines::Rows);
}

/// The sum of each line of a matrix that is not empty, as a column in the workspace.
template <class Terms>
Matrix<typename Terms::Sum> line_sums(Workspace& workspace, const Terms& terms, Lines lines) {
  auto sums = partial_sums(workspace, terms, lines);
  while (sums.cols > 1) sums = partial_sums(workspace, Partials<typename Terms::Sum>{sums}, Lines::Rows);
  return sums;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
