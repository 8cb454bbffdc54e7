// The right-looking Cholesky factorization of a dealt matrix with square blocks, and the solves that use it.
#include <batched/algorithms.hpp>
#include <grid/panels.hpp>
#include <grid/trsm.hpp>
#include <numeric>

namespace gabbro::detail {
namespace {

/// A place's share of A -= L L^H in the lower triangle. The diagonal crosses its part as a staircase.
template <class T>
class Update {
 public:
  /// `down` and `across` are the rows of L, from `first` on, that go with the place's rows and its columns.
  Update(Place& place, const Cyclic<T>& a, Index first, const Matrix<const T>& down,
         const Matrix<const T>& across)
      : place_(place),
        rows_(a.rows),
        cols_(a.cols),
        part_(a.parts[place.index]),
        down_(down),
        across_(across),
        top_(rows_.held(place.along(rows_), first)),
        left_(cols_.held(place.along(cols_), first)) {}

  /// In the place's columns of a range of whole blocks.
  void in(Range columns) const {
    const Range local = place_.local(cols_, columns);
    if (local.size() == 0) return;
    on_stairs(local);
    under_stairs(local, part_.rows);
  }

 private:
  Index global(Index j) const { return cols_.global(place_.along(cols_), j); }
  Index first_row_from(Index i) const { return rows_.held(place_.along(rows_), i); }
  Matrix<const T> left_factor(Index i, Index count) const {
    return down_.block(i - top_, 0, count, down_.cols);
  }
  Matrix<const T> right_factor(Index j, Index count) const {
    return across_.block(j - left_, 0, count, across_.cols).adjoint();
  }

  /// Halving leaves products that are as large as can be.
  void under_stairs(Range cols, Index bottom) const {
    const Index top = first_row_from(cols_.end_of_block(global(cols.end - 1)));
    step::gemm(place_.station, T(-1), left_factor(top, bottom - top), right_factor(cols.begin, cols.size()),
               T(1), part_.block(top, cols.begin, bottom - top, cols.size()));
    const Index half = cols.begin + (cols.size() + cols_.block - 1) / cols_.block / 2 * cols_.block;
    if (half == cols.begin) return;
    under_stairs({cols.begin, half}, top);
    under_stairs({half, cols.end}, top);
  }

  /// The diagonal blocks that a place holds are evenly spaced, so all the full ones are a batch.
  void on_stairs(Range cols) const {
    const Index size = cols_.block, period = std::lcm<Index>(rows_.places, cols_.places);
    const Index down = period / rows_.places * size, across = period / cols_.places * size;
    Index j = cols.begin;
    while (j < cols.end && !place_.holds(rows_, global(j))) j += size;
    for (Index count = 0; j < cols.end; j += count * across) {
      const Index order = least(size, cols.end - j), i = first_row_from(global(j));
      count = (cols.end - j - order) / across + 1;
      const auto l = left_factor(i, order), r = right_factor(j, order);
      const auto c = part_.block(i, j, order, order);
      place_.station.compute(
          {reads(down_), reads(across_), writes(part_.block(i, j, part_.rows, cols.end - j))}, [&] {
            multiply(place_.station.exec, Part::LowerWithRealDiagonal, T(-1),
                     Batch<const T>{l, count, down * l.row_stride},
                     Batch<const T>{r, count, across * r.col_stride}, T(1),
                     Batch<T>{c, count, down * c.row_stride + across * c.col_stride});
          });
    }
  }

  Place& place_;
  Dealing rows_, cols_;
  Matrix<T> part_;
  Matrix<const T> down_, across_;
  Index top_, left_;
};

/// Factors the block of columns k.
template <class T>
void factor_panel(PlaceGrid& grid, const Cyclic<T>& a, Range k) {
  const Index n = a.rows.extent;
  // A place that holds the whole panel does it in one launch.
  const Index end = a.rows.places == 1 ? n : k.end;
  for (Place& place : grid.places) {
    if (place.holds(a.rows, k.begin) && place.holds(a.cols, k.begin))
      step::cholesky_columns(place.station, place.part(a, {k.begin, end}, k), k.begin, place.info);
  }
  if (end == n) return;
  const auto diagonal = spread(grid, a.as_input().transposed(), k, k);  // L11^T
  for (Place& place : grid.places) {                                    // L21 := A21 L11^-H, transposed
    step::solve(place.station, Uplo::Lower, Diag::NonUnit, T(1), diagonal[place.index].adjoint(),
                place.part(a, {end, n}, k).transposed());
  }
}

template <class T>
Needs cholesky_needs(const Cyclic<T>& a) {
  const Index n = a.rows.extent, size = least(a.cols.block, n);
  return {n, Arena::bytes_for<T>(size, size) + panel_bytes<T>(a.rows, a.cols, a.cols)};
}

template <class T>
int cholesky(PlaceGrid& grid, const Cyclic<T>& a) {
  const Index n = a.rows.extent, size = least(a.cols.block, n);
  const auto factors = a.as_input();
  for (Range k{0, size}; k.size() > 0; k = {k.end, a.cols.end_of_block(k.end)}) {
    factor_panel(grid, a, k);
    if (k.end == n) break;
    const Range under{k.end, n};
    const auto down = spread(grid, factors, under, k), across = realign(grid, factors, down, under, a.cols);
    const auto update = [=, &grid, &a](Range columns) {
      for (Place& place : grid.places)
        Update<T>(place, a, k.end, down[place.index], across[place.index]).in(columns);
    };
    const Index next = a.cols.end_of_block(k.end);
    grid.catch_up();
    update({k.end, next});
    grid.defer([=](double from, double to) {
      // Slices of a triangle, with equal areas.
      const auto column = [&](double area) {
        const double blocks =
            (1 - std::sqrt(1 - area)) * static_cast<double>(n - next) / static_cast<double>(size);
        return area == 1 ? n : least<Index>(next + std::llround(blocks) * size, n);
      };
      update({column(from), column(to)});
    });
  }
  return grid.finish();
}

/// The forward solve with a Cholesky factor, and the backward one.
template <class T>
std::array<DealtSolve<T>, 2> solves(Uplo uplo, const Cyclic<const T>& a, const Cyclic<T>& b) {
  const auto with = [&](bool is_adjoint) {
    return DealtSolve<T>(Side::Left, uplo, is_adjoint ? Op::ConjTrans : Op::NoTrans, Diag::NonUnit, T(1), a,
                         b);
  };
  return {with(uplo == Uplo::Upper), with(uplo == Uplo::Lower)};
}

}  // namespace

template <class Space, class T>
void grid_potrs(const Places<Space>& places, Uplo uplo, const Cyclic<const T>& a, const Cyclic<T>& b) {
  const auto [forward, backward] = solves(uplo, a, b);
  PlaceGrid grid(places, forward.needs() | backward.needs());
  forward.run(grid);
  backward.run(grid);
}

template <class Space, class T>
int grid_posv(const Places<Space>& places, Uplo uplo, const Cyclic<T>& a, const Cyclic<T>& b) {
  if (a.rows.extent == 0) return 0;
  const auto lower = uplo == Uplo::Lower ? a : a.transposed();
  const auto [forward, backward] = solves(uplo, a.as_input(), b);
  PlaceGrid grid(places, cholesky_needs(lower) | forward.needs() | backward.needs());
  const int info = cholesky(grid, lower);
  if (info == 0) forward.run(grid), backward.run(grid);
  return info;
}

template void grid_potrs(const Places<Exec>&, Uplo, const Cyclic<const Scalar>&, const Cyclic<Scalar>&);
template int grid_posv(const Places<Exec>&, Uplo, const Cyclic<Scalar>&, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
