// The product and the triangular solve of dealt matrices, and dealing a host matrix.
#include <blas/cases.hpp>
#include <grid/panels.hpp>

namespace gabbro::detail {
namespace {

Range all_of(const Dealing& axis) { return {0, axis.extent}; }

/// The rows of a block of A, each at the places that hold the same number along another axis.
template <class T>
Each<Matrix<const T>> bring(PlaceGrid& grid, const Cyclic<const T>& a, Range rows, Range cols,
                            const Dealing& wanted) {
  return realign(grid, a, spread(grid, a, rows, cols), rows, wanted);
}

template <class T>
void scale(PlaceGrid& grid, T factor, const Cyclic<T>& c) {
  for (Place& place : grid.places) {
    const auto part = c.parts[place.index];
    place.station.compute({writes(part)}, [&] { add(place.station.exec, T(0), whole(part), factor, part); });
  }
}

/// C += alpha L R^T in some of a place's rows, counted from the first that L has.
template <class T>
void add_product(Place& place, T alpha, const Matrix<const T>& l, const Matrix<const T>& r,
                 const Matrix<T>& c, Range rows) {
  step::gemm(place.station, alpha, l.block(rows.begin, 0, rows.size(), l.cols), r.transposed(), T(1),
             c.block(rows.begin, 0, rows.size(), c.cols));
}

/// The pieces of an extent that lie within a block of both axes.
std::vector<Range> common_blocks(const Dealing& x, const Dealing& y) {
  std::vector<Range> blocks;
  for (Index k = 0; k < x.extent; k = blocks.back().end)
    blocks.push_back({k, least(x.end_of_block(k), y.end_of_block(k))});
  return blocks;
}

/// B := A^-1 B by substitution, from the top if A is lower and otherwise from the bottom.
template <class T>
void substitute(PlaceGrid& grid, Uplo uplo, Diag diag, const Cyclic<const T>& a, const Cyclic<T>& b) {
  const bool is_lower = uplo == Uplo::Lower;
  const auto x_columns = b.as_input().transposed();
  auto blocks = common_blocks(a.cols, b.rows);
  if (!is_lower) std::reverse(blocks.begin(), blocks.end());
  for (std::size_t s = 0; s < blocks.size(); ++s) {
    const Range k = blocks[s], rows = is_lower ? Range{k.begin, b.rows.extent} : Range{0, k.end};
    const Range next = s + 1 < blocks.size() ? blocks[s + 1] : Range{k.begin, k.begin};
    const Range later = is_lower ? Range{most(k.end, next.end), rows.end} : Range{0, next.begin};
    const auto panel = bring(grid, a, rows, k, b.rows);
    const auto rows_of_panel = [=, &b](const Place& place, Range some) {
      const Range local = place.local(b.rows, some);
      return panel[place.index].block(local.begin - place.local(b.rows, rows).begin, 0, local.size(),
                                      k.size());
    };
    for (Place& place : grid.places)
      step::solve(place.station, uplo, diag, T(1), rows_of_panel(place, k), place.part(b, k, all_of(b.cols)));
    if (next.size() == 0) break;

    const auto x = spread(grid, x_columns, all_of(b.cols), k);
    const auto update = [=, &grid, &b](Range some, double from, double to) {
      for (Place& place : grid.places) {
        const auto l = rows_of_panel(place, some);
        add_product(place, T(-1), l, x[place.index], place.part(b, some, all_of(b.cols)),
                    slice_of(l.rows, from, to));
      }
    };
    grid.catch_up();
    update(next, 0, 1);
    grid.defer([=](double from, double to) { update(later, from, to); });
  }
  grid.catch_up();
}

}  // namespace

template <class Space, class T>
void grid_trsm(const Places<Space>& places, Side side, Uplo uplo, Op op, Diag diag, T alpha,
               Cyclic<const T> a, Cyclic<T> b) {
  if (b.rows.extent == 0 || b.cols.extent == 0) return;
  uplo = move_to_left(side, uplo, op, a, b);
  PlaceGrid grid(places, panel_bytes<T>(a.rows, a.cols, b.rows) + panel_bytes<T>(b.cols, b.rows, b.cols));
  scale(grid, alpha, b);
  if (alpha != T(0)) substitute(grid, uplo, diag, a, b);
  grid.finish();
}

template <class Space, class T>
void grid_gemm(const Places<Space>& places, T alpha, const Cyclic<const T>& a, const Cyclic<const T>& b,
               T beta, const Cyclic<T>& c) {
  if (c.rows.extent == 0 || c.cols.extent == 0) return;
  const auto turned = b.transposed();
  PlaceGrid grid(places, panel_bytes<T>(a.rows, a.cols, c.rows) + panel_bytes<T>(b.cols, b.rows, c.cols));
  scale(grid, beta, c);
  for (const Range k : alpha == T(0) ? std::vector<Range>() : common_blocks(a.cols, b.rows)) {
    const auto left = bring(grid, a, all_of(c.rows), k, c.rows),
               right = bring(grid, turned, all_of(c.cols), k, c.cols);
    grid.catch_up();
    grid.defer([=, &grid, &c](double from, double to) {
      for (Place& place : grid.places) {
        const auto part = c.parts[place.index];
        add_product(place, alpha, left[place.index], right[place.index], part, slice_of(part.rows, from, to));
      }
    });
  }
  grid.finish();
}

template <class Space, class T>
void grid_copy(const Places<Space>& places, Matrix<T> host, const Cyclic<T>& a, bool is_upload) {
  if (host.empty()) return;
  if (a.rows.dimension != 0) return grid_copy(places, host.transposed(), a.transposed(), is_upload);
  PlaceGrid grid(places, 0);
  // Blocks go to the places in turn, so that all their links are busy.
  for (const Range rows : common_blocks(a.rows, a.rows)) {
    Place& place = grid.places[a.rows.owner(rows.begin)];
    const auto on_host = host.block(rows.begin, 0, rows.size(), host.cols),
               there = place.part(a, rows, all_of(a.cols));
    is_upload ? place.station.upload(on_host, there) : place.station.download(there, on_host);
  }
  grid.finish();
}

template void grid_trsm(const Places<Exec>&, Side, Uplo, Op, Diag, Scalar, Cyclic<const Scalar>,
                        Cyclic<Scalar>);
template void grid_gemm(const Places<Exec>&, Scalar, const Cyclic<const Scalar>&, const Cyclic<const Scalar>&,
                        Scalar, const Cyclic<Scalar>&);
template void grid_copy(const Places<Exec>&, Matrix<Scalar>, const Cyclic<Scalar>&, bool);

}  // namespace gabbro::detail
