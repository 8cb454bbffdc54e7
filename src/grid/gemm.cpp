// The product of dealt matrices: C stays, and gets a panel of A and one of B in each step.
#include <grid/panels.hpp>

namespace gabbro::detail {

template <class Space, class T>
void grid_gemm(const Places<Space>& places, T alpha, const Cyclic<const T>& a, const Cyclic<const T>& b,
               T beta, const Cyclic<T>& c) {
  if (c.rows.extent == 0 || c.cols.extent == 0) return;
  const auto turned = b.transposed();
  PlaceGrid grid(places,
                 {0, panel_bytes<T>(a.rows, a.cols, c.rows) + panel_bytes<T>(b.cols, b.rows, c.cols)});
  scale(grid, beta, c);
  for (const Range k : alpha == T(0) ? std::vector<Range>() : common_blocks(a.cols, b.rows)) {
    const auto left = bring(grid, a, all_of(c.rows), k, c.rows),
               right = bring(grid, turned, all_of(c.cols), k, c.cols);
    grid.catch_up();
    grid.defer([=, &grid, &c](double from, double to) {
      for (Place& place : grid.places)
        add_product(place, alpha, left[place.index], right[place.index], c.parts[place.index], from, to);
    });
  }
  grid.finish();
}

template void grid_gemm(const Places<Exec>&, Scalar, const Cyclic<const Scalar>&, const Cyclic<const Scalar>&,
                        Scalar, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
