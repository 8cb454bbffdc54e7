// The product of distributed matrices, by SUMMA (van de Geijn and Watts, 1997): C stays, and gets a panel of
// A and one of B in each step.
#include <distributed/grid/panels.hpp>

namespace gabbro::detail {

template <class Space, class T>
void grid_gemm(const RankSet<Space>& ranks, T alpha, const Cyclic<const T>& a, const Cyclic<const T>& b,
               T beta, const Cyclic<T>& c) {
  if (c.rows.extent == 0 || c.cols.extent == 0) return;
  const auto turned = b.transposed();
  RankGrid grid(ranks, {0, panel_bytes<T>(a.rows, a.cols, c.rows) + panel_bytes<T>(b.cols, b.rows, c.cols)});
  scale(grid, beta, c);
  for (const Range k : alpha == T(0) ? std::vector<Range>() : common_blocks(a.cols, b.rows)) {
    const auto left = bring(grid, a, all_of(c.rows), k, c.rows),
               right = bring(grid, turned, all_of(c.cols), k, c.cols);
    grid.catch_up();
    grid.defer([=, &grid, &c](double from, double to) {
      for (Rank& rank : grid.ranks)
        add_product(rank, alpha, left[rank.index], right[rank.index], c.parts[rank.index], from, to);
    });
  }
  grid.finish();
}

template void grid_gemm(const RankSet<Exec>&, Scalar, const Cyclic<const Scalar>&,
                        const Cyclic<const Scalar>&, Scalar, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
