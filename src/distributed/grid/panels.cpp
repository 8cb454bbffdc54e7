#include <distributed/grid/copies.hpp>
#include <distributed/grid/panels.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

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
    length = common_block(i, held, wanted).before(rows.end).size();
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
GridPanel<T> pack(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols) {
  GridPanel<T> panel{a.rows, rows, {}, a.by_columns};
  for (Rank& rank : grid.ranks) {
    const auto own = rank.part(a, rows, cols);
    step::copy(rank.device, own,
               panel.parts.emplace_back(take_rows(rank.arena, own, a.by_columns, own.rows, cols.size())));
  }
  return panel;
}

template <class T>
void broadcast(RankGrid& grid, const GridPanel<T>& panel, const CyclicAxis& across, Index k,
               const Each<Bytes>& attached) {
  if (across.ranks == 1) return;
  Messages messages;
  for (Rank& rank : grid.ranks) {
    messages.push_back({message_of(rank, across, across.owner(k), panel.at(rank))});
    if (!attached.empty()) messages.back().push_back({across.owner(k), attached[rank.index]});
  }
  grid.broadcast(across.dimension, messages);
}

template <class T>
GridPanel<const T> spread(RankGrid& grid, const Cyclic<const T>& a, Range rows, Range cols,
                          const Each<Bytes>& attached) {
  if (a.cols.ranks > 1) {
    const auto panel = pack(grid, a, rows, cols);
    broadcast(grid, panel, a.cols, cols.begin, attached);
    return panel.as_input();
  }
  GridPanel<const T> panel{a.rows, rows, {}, a.by_columns};
  for (Rank& rank : grid.ranks) panel.parts.push_back(rank.part(a, rows, cols));
  return panel;
}

template <class T>
GridPanel<const T> realign(RankGrid& grid, const GridPanel<const T>& panel, const CyclicAxis& wanted) {
  const CyclicAxis& held = panel.axis;
  if (are_aligned(held, wanted)) return panel;
  const auto buffer_for = [&](Rank& rank, Index rows) {
    return take_rows(rank.arena, panel.at(rank), panel.by_columns, rows, panel.at(rank).cols);
  };
  Each<std::vector<Piece<T>>> pieces;
  Messages messages;
  for (Rank& rank : grid.ranks) {
    auto& own = messages.emplace_back();
    for (auto& piece : pieces.emplace_back(pieces_for<T>(rank, held, panel.rows, wanted))) {
      piece.buffer = buffer_for(rank, piece.rows);
      copy_runs(rank.device, panel.at(rank), piece.buffer, piece.packed);
      own.push_back(message_of(rank, held, static_cast<int>(own.size()), piece.buffer));
    }
  }
  if (held.ranks > 1) grid.broadcast(held.dimension, messages);

  GridPanel<const T> result{wanted, panel.rows, {}, panel.by_columns};
  for (Rank& rank : grid.ranks) {
    const auto& all = pieces[rank.index];
    const Index count = rank.local(wanted, panel.rows).size();
    // On a square grid a single rank holds all that is wanted.
    const auto only =
        std::find_if(all.begin(), all.end(), [&](const auto& piece) { return piece.rows == count; });
    if (wanted.dimension != held.dimension && only != all.end()) {
      result.parts.push_back(only->buffer.as_input());
      continue;
    }
    const auto buffer = buffer_for(rank, count);
    for (const auto& piece : all) copy_runs(rank.device, piece.buffer.as_input(), buffer, piece.unpacked);
    result.parts.push_back(buffer.as_input());
  }
  return result;
}

template <class T>
Each<Matrix<const T>> share_rows(RankGrid& grid, const GridPanel<const T>& panel, Range k) {
  Each<Matrix<const T>> shared;
  Messages messages;
  for (Rank& rank : grid.ranks) {
    const auto own = shared.emplace_back(panel.at(rank, k));
    if (panel.axis.ranks == 1) continue;
    const auto buffer = take_rows(rank.arena, own, panel.by_columns, k.size(), own.cols);
    step::copy(rank.device, own, buffer);
    messages.push_back({message_of(rank, panel.axis, panel.axis.owner(k.begin), buffer)});
    shared.back() = buffer.as_input();
  }
  if (panel.axis.ranks > 1) grid.broadcast_now(panel.axis.dimension, messages);
  return shared;
}

template <class T>
void sum_along(RankGrid& grid, const CyclicAxis& axis, const Each<Matrix<T>>& terms) {
  if (axis.ranks == 1) return;
  Each<Matrix<T>> own, others;  // with a column for each slice, and for each rank's term of one's own slice
  Messages sent(grid.ranks.size()), received(grid.ranks.size());
  const auto column = [](const Matrix<T>& x, int q) { return x.block(0, q, x.rows, 1); };
  for (Rank& rank : grid.ranks) {
    const auto& x = terms[rank.index];
    const Index count = x.rows * x.cols, length = ceil_div(count, axis.ranks);
    step::fill(rank.device, Matrix<T>{x.data + count, length * axis.ranks - count, 1, 1, axis.ranks});
    own.push_back({x.data, length, axis.ranks, 1, length});
    others.push_back(rank.arena.dense<T>(length, axis.ranks));
    for (int q = 0; q < axis.ranks; ++q) {
      if (q == rank.along(axis)) continue;
      sent[rank.index].push_back({grid.neighbour(rank, axis.dimension, q), bytes_of(column(own.back(), q))});
      received[rank.index].push_back(
          {grid.neighbour(rank, axis.dimension, q), bytes_of(column(others.back(), q))});
    }
  }
  grid.exchange(sent, received);
  Each<Bytes> tables;
  for (Rank& rank : grid.ranks) {
    for (int q = 0; q < axis.ranks; ++q) {
      if (q != rank.along(axis))
        step::add(rank.device, T(1), column(others[rank.index], q).as_input(), T(1),
                  column(own[rank.index], rank.along(axis)));
    }
    tables.push_back(bytes_of(own[rank.index]));
  }
  grid.all_gather(axis.dimension, axis.ranks, tables);
}

template GridPanel<Scalar> pack(RankGrid&, const Cyclic<const Scalar>&, Range, Range);
template void broadcast(RankGrid&, const GridPanel<Scalar>&, const CyclicAxis&, Index, const Each<Bytes>&);
template GridPanel<const Scalar> spread(RankGrid&, const Cyclic<const Scalar>&, Range, Range,
                                        const Each<Bytes>&);
template GridPanel<const Scalar> realign(RankGrid&, const GridPanel<const Scalar>&, const CyclicAxis&);
template Each<Matrix<const Scalar>> share_rows(RankGrid&, const GridPanel<const Scalar>&, Range);
template void sum_along(RankGrid&, const CyclicAxis&, const Each<Matrix<Scalar>>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
