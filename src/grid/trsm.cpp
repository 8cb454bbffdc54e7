// The triangular solve of dealt matrices. Whichever of A and B is the smaller to move goes to the other.
#include <blas/cases.hpp>
#include <grid/panels.hpp>
#include <grid/trsm.hpp>

namespace gabbro::detail {
namespace {

/// One step of substitution, in rows of the system.
struct Step {
  Range solved, next, later;

  Range unsolved() const {
    return {least(least(solved.begin, next.begin), later.begin), most(most(solved.end, next.end), later.end)};
  }
};

/// From the top if A is lower, and otherwise from the bottom.
std::vector<Step> steps_of(Uplo uplo, const Dealing& x, const Dealing& y) {
  const bool is_lower = uplo == Uplo::Lower;
  auto blocks = common_blocks(x, y);
  if (!is_lower) std::reverse(blocks.begin(), blocks.end());
  blocks.push_back(is_lower ? Range{x.extent, x.extent} : Range{0, 0});
  std::vector<Step> steps;
  for (std::size_t s = 0; s + 1 < blocks.size(); ++s) {
    const Range next = blocks[s + 1];
    const Range later{is_lower ? next.end : 0, is_lower ? x.extent : next.begin};
    steps.push_back({blocks[s], next, later});
  }
  return steps;
}

/// Ends a step, whose update(rows, from, to) takes the solved rows out of a slice of some others.
template <class Update>
void look_ahead(PlaceGrid& grid, const Step& step, const Update& update) {
  grid.catch_up();
  update(step.next, 0, 1);
  grid.defer([update, later = step.later](double from, double to) { update(later, from, to); });
}

/// B := alpha A^-1 B, where A's panels go to B's rows.
template <class T>
void solve_at_b(PlaceGrid& grid, Uplo uplo, Diag diag, T alpha, const Cyclic<const T>& a,
                const Cyclic<T>& b) {
  scale(grid, alpha, b);
  const auto x_columns = b.as_input().transposed();
  for (const Step& s : alpha == T(0) ? std::vector<Step>() : steps_of(uplo, a.cols, b.rows)) {
    const Range k = s.solved, rows = s.unsolved();
    const auto panel = bring(grid, a, rows, k, b.rows);
    const auto rows_of_panel = [=, &b](const Place& place, Range some) {
      const Range local = place.local(b.rows, some);
      return panel[place.index].block(local.begin - place.local(b.rows, rows).begin, 0, local.size(),
                                      k.size());
    };
    for (Place& place : grid.places)
      step::solve(place.station, uplo, diag, T(1), rows_of_panel(place, k), place.part(b, k, all_of(b.cols)));
    if (s.next.size() == 0) break;

    const auto x = spread(grid, x_columns, all_of(b.cols), k);
    look_ahead(grid, s, [=, &grid, &b](Range some, double from, double to) {
      for (Place& place : grid.places)
        add_product(place, T(-1), rows_of_panel(place, some), x[place.index],
                    place.part(b, some, all_of(b.cols)), from, to);
    });
  }
  grid.finish();
}

/// Each place's own copy of the rows of a narrow matrix that it holds along an axis.
template <class T>
Cyclic<T> kept_along(PlaceGrid& grid, const Dealing& rows, const Cyclic<T>& like) {
  const Index width = like.cols.extent;
  Cyclic<T> result{rows, {width, width, 1 - rows.dimension}, {}, like.by_columns};
  for (Place& place : grid.places)
    result.parts.push_back(take_rows(place.kept, like, rows.held(place.along(rows)), width));
  return result;
}

/// The sum of some rows of `terms` over a line of places, at the one that holds those rows and columns of A.
/// The others get room for it. Broadcasts do this in a fixed order, which a reduction need not keep.
template <class T>
Each<Matrix<T>> sum_at_diagonal(PlaceGrid& grid, const Cyclic<const T>& a, const Cyclic<T>& terms, Range k) {
  Each<std::vector<Message>> messages(grid.places.size());
  Each<std::vector<Matrix<T>>> rooms(grid.places.size());
  for (Place& place : grid.places) {
    const auto own = terms.parts[place.index].block(place.local(a.rows, k).begin, 0,
                                                    place.local(a.rows, k).size(), terms.cols.extent);
    for (int q = 0; q < a.cols.places; ++q) {
      const auto room = rooms[place.index].emplace_back(take_rows(place.arena, terms, own.rows, own.cols));
      if (q == place.along(a.cols)) step::copy(place.station, own.as_input(), room);
      if (q != a.cols.owner(k.begin)) messages[place.index].push_back(message_of(place, a.cols, q, room));
    }
  }
  if (a.cols.places > 1) grid.broadcast(a.cols.dimension, messages);
  Each<Matrix<T>> sums;
  for (Place& place : grid.places) {
    const auto sum =
        sums.emplace_back(take_rows(place.arena, terms, place.local(a.cols, k).size(), terms.cols.extent));
    for (int q = 0; q < a.cols.places && place.holds(a.rows, k.begin); ++q)
      step::add(place.station, T(1), rooms[place.index][q].as_input(), T(q == 0 ? 0 : 1), sum);
  }
  return sums;
}

/// The same for a B within one block of columns, which goes to A. Each place keeps what its own columns of A
/// take from the right-hand side, and those terms are added up when their rows are solved.
template <class T>
void solve_at_a(PlaceGrid& grid, Uplo uplo, Diag diag, T alpha, const Cyclic<const T>& a,
                const Cyclic<T>& b) {
  const auto terms = kept_along(grid, a.rows, b), x = kept_along(grid, a.cols, b);
  const auto given = bring(grid, b.as_input(), all_of(b.rows), all_of(b.cols), a.rows);
  for (Place& place : grid.places)
    step::add(place.station, place.along(a.cols) == 0 ? alpha : T(0), given[place.index], T(0),
              terms.parts[place.index]);

  const auto rows_of = [](const Place& place, const Cyclic<T>& kept, Range some) {
    const Range local = place.local(kept.rows, some);
    return kept.parts[place.index].block(local.begin, 0, local.size(), kept.cols.extent);
  };
  for (const Step& s : steps_of(uplo, a.rows, a.cols)) {
    const Range k = s.solved;
    const auto xk = sum_at_diagonal(grid, a, terms, k);
    Each<std::vector<Message>> messages;
    for (Place& place : grid.places) {
      if (place.holds(a.rows, k.begin))
        step::solve(place.station, uplo, diag, T(1), place.part(a, k, k), xk[place.index]);
      messages.push_back({message_of(place, a.rows, a.rows.owner(k.begin), xk[place.index])});
    }
    if (a.rows.places > 1) grid.broadcast(a.rows.dimension, messages);
    for (Place& place : grid.places)
      step::copy(place.station, xk[place.index].as_input(), rows_of(place, x, k));
    look_ahead(grid, s, [=, &grid, &a, &terms](Range some, double from, double to) {
      for (Place& place : grid.places)
        add_product(place, T(-1), place.part(a, some, k), xk[place.index].as_input().transposed(),
                    rows_of(place, terms, some), from, to);
    });
  }
  const auto solution = x.as_input();
  const auto back = realign(grid, solution, solution.parts, all_of(b.rows), b.rows);
  for (Place& place : grid.places) {
    if (place.holds(b.cols, 0)) step::copy(place.station, back[place.index], b.parts[place.index]);
  }
  grid.finish();  // here, since the deferred work refers to `terms`
}

}  // namespace

namespace GABBRO_BACKEND {

template <class T>
DealtSolve<T>::DealtSolve(Side side, Uplo uplo, Op op, Diag diag, T alpha, Cyclic<const T> a, Cyclic<T> b)
    : a_(std::move(a)),
      b_(std::move(b)),
      uplo_(move_to_left(side, uplo, op, a_, b_)),
      diag_(diag),
      alpha_(alpha) {}

template <class T>
bool DealtSolve<T>::moves_b() const {
  const Index width = b_.cols.extent;
  const bool a_would_move = a_.cols.places > 1 || !are_aligned(a_.rows, b_.rows);
  const bool is_narrow =
      width <= least(b_.cols.block, a_.cols.block) && 2 * width * a_.cols.places <= b_.rows.extent;
  return a_would_move && is_narrow && alpha_ != T(0);
}

template <class T>
Needs DealtSolve<T>::needs() const {
  if (is_empty()) return {};
  const Index width = b_.cols.extent, order = most(b_.rows.extent, width);
  if (!moves_b())
    return {order, panel_bytes<T>(a_.rows, a_.cols, b_.rows) + panel_bytes<T>(b_.cols, b_.rows, b_.cols)};
  const auto bytes = [&](Index rows) { return Arena::bytes_for<T>(rows, width); };
  const Index moving =
      panel_bytes<T>(b_.rows, b_.cols, a_.rows) + panel_bytes<T>(a_.cols, {width, width}, b_.rows);
  return {order, moving + (a_.cols.places + 1) * bytes(a_.cols.end_of_block(0)),
          bytes(a_.rows.held(a_.rows.source)) + bytes(a_.cols.held(a_.cols.source))};
}

template <class T>
void DealtSolve<T>::run(PlaceGrid& grid) const {
  if (is_empty()) return;
  (moves_b() ? solve_at_a<T> : solve_at_b<T>)(grid, uplo_, diag_, alpha_, a_, b_);
}

template class DealtSolve<Scalar>;

}  // namespace GABBRO_BACKEND

template <class Space, class T>
void grid_trsm(const Places<Space>& places, Side side, Uplo uplo, Op op, Diag diag, T alpha,
               Cyclic<const T> a, Cyclic<T> b) {
  const DealtSolve<T> solve(side, uplo, op, diag, alpha, std::move(a), std::move(b));
  PlaceGrid grid(places, solve.needs());
  solve.run(grid);
}

template void grid_trsm(const Places<Exec>&, Side, Uplo, Op, Diag, Scalar, Cyclic<const Scalar>,
                        Cyclic<Scalar>);

}  // namespace gabbro::detail
