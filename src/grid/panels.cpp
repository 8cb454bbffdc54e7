#include <grid/panels.hpp>
#include <tile/team.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Rows that are neighbours in both of two matrices.
struct Run {
  Index from, to, length;
};

/// A team copies a few columns of one run. The runs travel as the launch's argument.
template <class T>
struct CopyRuns {
  static constexpr int most_runs = 96, width = 16;
  Matrix<const T> from;
  Matrix<T> to;
  int count;
  Run runs[most_runs];

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Run& run = runs[member.league_rank() % count];
    const Index first = Index{member.league_rank() / count} * width;
    auto a = from.block(run.from, first, run.length, width);
    auto b = to.block(run.to, first, run.length, width);
    if (!b.by_columns()) a = a.transposed(), b = b.transposed();
    const auto threads_down =
        static_cast<int>(b.rows <= width ? least(width, Plain::threads) : Plain::threads);
    for (Index j = member.team_rank() / threads_down; j < b.cols; j += Plain::threads / threads_down) {
      for (Index i = member.team_rank() % threads_down; i < b.rows; i += threads_down) b(i, j) = a(i, j);
    }
  }
};

template <class T>
void copy_runs(Station& station, const Matrix<const T>& from, const Matrix<T>& to,
               const std::vector<Run>& runs) {
  if (runs.empty()) return;
  station.compute({reads(from), writes(to)}, [&] {
    for (std::size_t first = 0; first < runs.size(); first += CopyRuns<T>::most_runs) {
      CopyRuns<T> kernel{
          from, to, static_cast<int>(least<std::size_t>(runs.size() - first, CopyRuns<T>::most_runs)), {}};
      std::copy_n(&runs[first], kernel.count, kernel.runs);
      launch<Plain, void>("gabbro::grid::copy_runs", station.exec,
                          kernel.count * pieces(to.cols, kernel.width), kernel);
    }
  });
}

/// The piece of a panel that one place of a line sends to the others.
template <class T>
struct Piece {
  Index rows = 0;
  std::vector<Run> packed, unpacked;
  Matrix<T> room{};
};

/// Sorts the rows that a place's line wants by who holds them.
template <class T>
std::vector<Piece<T>> pieces_for(const Place& place, const Dealing& held, Range rows, const Dealing& wanted) {
  std::vector<Piece<T>> result(held.places);
  Index mine = 0, got = 0;
  for (Index i = rows.begin, length = 0; i < rows.end; i += length) {
    length = least(least(held.end_of_block(i), wanted.end_of_block(i)), rows.end) - i;
    Piece<T>& piece = result[held.owner(i)];
    if (place.holds(wanted, i) || wanted.dimension == held.dimension) {
      if (place.holds(held, i)) piece.packed.push_back({mine, piece.rows, length});
      if (place.holds(wanted, i))
        piece.unpacked.push_back({piece.rows, std::exchange(got, got + length), length});
      piece.rows += length;
    }
    if (place.holds(held, i)) mine += length;
  }
  return result;
}

}  // namespace

template <class T>
Each<Matrix<const T>> spread(PlaceGrid& grid, const Cyclic<const T>& a, Range rows, Range cols) {
  Each<Matrix<const T>> panel;
  Each<std::vector<Message>> messages;
  for (Place& place : grid.places) {
    const auto own = place.part(a, rows, cols);
    if (a.cols.places == 1) {
      panel.push_back(own);
      continue;
    }
    const auto room = take_rows(place.arena, a, own.rows, cols.size());
    step::copy(place.station, own, room);
    messages.push_back({message_of(place, a.cols, a.cols.owner(cols.begin), room)});
    panel.push_back(room.as_input());
  }
  if (a.cols.places > 1) grid.broadcast(a.cols.dimension, messages);
  return panel;
}

template <class T>
Each<Matrix<const T>> realign(PlaceGrid& grid, const Cyclic<const T>& a, const Each<Matrix<const T>>& panel,
                              Range rows, const Dealing& wanted) {
  if (are_aligned(a.rows, wanted)) return panel;
  Each<std::vector<Piece<T>>> pieces;
  Each<std::vector<Message>> messages;
  for (Place& place : grid.places) {
    messages.emplace_back();
    for (auto& piece : pieces.emplace_back(pieces_for<T>(place, a.rows, rows, wanted))) {
      piece.room = take_rows(place.arena, a, piece.rows, panel[place.index].cols);
      copy_runs(place.station, panel[place.index], piece.room, piece.packed);
      messages.back().push_back(
          message_of(place, a.rows, static_cast<int>(messages.back().size()), piece.room));
    }
  }
  if (a.rows.places > 1) grid.broadcast(a.rows.dimension, messages);

  Each<Matrix<const T>> result;
  for (Place& place : grid.places) {
    const auto& all = pieces[place.index];
    const Index count = place.local(wanted, rows).size();
    // On a square grid a single place holds all that a line wants.
    const auto only =
        std::find_if(all.begin(), all.end(), [&](const auto& piece) { return piece.rows == count; });
    if (wanted.dimension != a.rows.dimension && only != all.end()) {
      result.push_back(only->room.as_input());
      continue;
    }
    const auto room = take_rows(place.arena, a, count, panel[place.index].cols);
    for (const auto& piece : all) copy_runs(place.station, piece.room.as_input(), room, piece.unpacked);
    result.push_back(room.as_input());
  }
  return result;
}

using Panel = Each<Matrix<const Scalar>>;
template Panel spread(PlaceGrid&, const Cyclic<const Scalar>&, Range, Range);
template Panel realign(PlaceGrid&, const Cyclic<const Scalar>&, const Panel&, Range, const Dealing&);

}  // namespace gabbro::detail::GABBRO_BACKEND
