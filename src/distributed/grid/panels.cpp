#include <distributed/grid/panels.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Rows that are neighbours in both of two matrices.
struct Run {
  Index from, to, length;
};

/// A team copies a few columns of one run. The runs travel as the launch's argument.
template <class T>
struct CopyRuns {
  static constexpr int max_runs = 96, width = 16;
  Matrix<const T> from;
  Matrix<T> to;
  int count;
  Run runs[max_runs];

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Run& run = runs[member.league_rank() % count];
    const Index first = Index{member.league_rank() / count} * width;
    auto a = from.block(run.from, first, run.length, width);
    auto b = to.block(run.to, first, run.length, width);
    if (!b.by_columns()) a = a.transposed(), b = b.transposed();
    const auto threads_down = static_cast<int>(b.rows <= width ? min(width, Plain::threads) : Plain::threads);
    for (Index j = member.team_rank() / threads_down; j < b.cols; j += Plain::threads / threads_down) {
      for (Index i = member.team_rank() % threads_down; i < b.rows; i += threads_down) b(i, j) = a(i, j);
    }
  }
};

template <class T>
void copy_runs(DeviceContext& device, const Matrix<const T>& from, const Matrix<T>& to,
               const std::vector<Run>& runs) {
  if (runs.empty()) return;
  device.compute({reads(from), writes(to)}, [&](const Context& context) {
    for (std::size_t first = 0; first < runs.size(); first += CopyRuns<T>::max_runs) {
      CopyRuns<T> kernel{
          from, to, static_cast<int>(min<std::size_t>(runs.size() - first, CopyRuns<T>::max_runs)), {}};
      std::copy_n(&runs[first], kernel.count, kernel.runs);
      launch<Plain, void>("gabbro::grid::copy_runs", context, kernel.count * ceil_div(to.cols, kernel.width),
                          kernel);
    }
  });
}

/// The piece of a panel that one rank of a grid row or column sends to the others.
template <class T>
struct Piece {
  Index rows = 0;
  std::vector<Run> packed, unpacked;
  Matrix<T> buffer{};
};

/// Sorts the rows that a rank's grid row or column wants by who holds them.
template <class T>
std::vector<Piece<T>> pieces_for(const Rank& rank, const CyclicAxis& held, Range rows,
                                 const CyclicAxis& wanted) {
  std::vector<Piece<T>> result(held.ranks);
  Index mine = 0, got = 0;
  for (Index i = rows.begin, length = 0; i < rows.end; i += length) {
    length = min(min(held.end_of_block(i), wanted.end_of_block(i)), rows.end) - i;
    Piece<T>& piece = result[held.owner(i)];
    if (rank.holds(wanted, i) || wanted.dimension == held.dimension) {
      if (rank.holds(held, i)) piece.packed.push_back({mine, piece.rows, length});
      if (rank.holds(wanted, i))
        piece.unpacked.push_back({piece.rows, std::exchange(got, got + length), length});
      piece.rows += length;
    }
    if (rank.holds(held, i)) mine += length;
  }
  return result;
}

}  // namespace

template <class T>
Each<Matrix<const T>> spread(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols) {
  Each<Matrix<const T>> panel;
  Each<std::vector<Message>> messages;
  for (Rank& rank : grid.ranks) {
    const auto own = rank.part(a, rows, cols);
    if (a.cols.ranks == 1) {
      panel.push_back(own);
      continue;
    }
    const auto buffer = take_rows(rank.arena, a, own.rows, cols.size());
    step::copy(rank.device, own, buffer);
    messages.push_back({message_of(rank, a.cols, a.cols.owner(cols.begin), buffer)});
    panel.push_back(buffer.as_input());
  }
  if (a.cols.ranks > 1) grid.broadcast(a.cols.dimension, messages);
  return panel;
}

template <class T>
Each<Matrix<const T>> realign(RankGrid& grid, const Cyclic<const T>& a, const Each<Matrix<const T>>& panel,
                              Range rows, const CyclicAxis& wanted) {
  if (are_aligned(a.rows, wanted)) return panel;
  Each<std::vector<Piece<T>>> pieces;
  Each<std::vector<Message>> messages;
  for (Rank& rank : grid.ranks) {
    messages.emplace_back();
    for (auto& piece : pieces.emplace_back(pieces_for<T>(rank, a.rows, rows, wanted))) {
      piece.buffer = take_rows(rank.arena, a, piece.rows, panel[rank.index].cols);
      copy_runs(rank.device, panel[rank.index], piece.buffer, piece.packed);
      messages.back().push_back(
          message_of(rank, a.rows, static_cast<int>(messages.back().size()), piece.buffer));
    }
  }
  if (a.rows.ranks > 1) grid.broadcast(a.rows.dimension, messages);

  Each<Matrix<const T>> result;
  for (Rank& rank : grid.ranks) {
    const auto& all = pieces[rank.index];
    const Index count = rank.local(wanted, rows).size();
    // On a square grid a single rank holds all that is wanted.
    const auto only =
        std::find_if(all.begin(), all.end(), [&](const auto& piece) { return piece.rows == count; });
    if (wanted.dimension != a.rows.dimension && only != all.end()) {
      result.push_back(only->buffer.as_input());
      continue;
    }
    const auto buffer = take_rows(rank.arena, a, count, panel[rank.index].cols);
    for (const auto& piece : all) copy_runs(rank.device, piece.buffer.as_input(), buffer, piece.unpacked);
    result.push_back(buffer.as_input());
  }
  return result;
}

using Panel = Each<Matrix<const Scalar>>;
template Panel spread(RankGrid&, const Cyclic<const Scalar>&, Range, Range);
template Panel realign(RankGrid&, const Cyclic<const Scalar>&, const Panel&, Range, const CyclicAxis&);

}  // namespace gabbro::detail::GABBRO_BACKEND
