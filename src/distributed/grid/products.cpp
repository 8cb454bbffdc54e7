// Products of distributed matrices, by SUMMA (van de Geijn and Watts, 1997): C stays, and gets a panel of
// each factor in each step.
#include <distributed/grid/triangle.hpp>

namespace gabbro::detail {

template <class Space, class T>
void grid_gemm(const RankSet<Space>& ranks, T alpha, const Cyclic<const T>& a, const Cyclic<const T>& b,
               T beta, const Cyclic<T>& c) {
  if (c.empty()) return;
  const auto turned = b.transposed();
  RankGrid grid(ranks, {0, bring_bytes<T>(a.rows, a.cols, c.rows) + bring_bytes<T>(b.cols, b.rows, c.cols)});
  scale(grid, beta, c);
  for (const Range k : alpha == T(0) ? std::vector<Range>() : common_blocks(a.cols, b.rows)) {
    const auto left = bring(grid, a, all_of(c.rows), k, c.rows),
               right = bring(grid, turned, all_of(c.cols), k, c.cols);
    grid.defer([=, &grid, &c](double from, double to) {
      for (Rank& rank : grid.ranks)
        add_product(rank, alpha, left.at(rank), right.at(rank), c.parts[rank.index], from, to);
    });
    grid.next_step();
  }
  grid.finish();
}

template <class Space, class T>
void grid_herk(const RankSet<Space>& ranks, Uplo uplo, Real<T> alpha, Cyclic<const T> a, Real<T> beta,
               Cyclic<T> c) {
  const bool has_product = alpha != 0 && !a.empty();
  if (c.empty() || (!has_product && beta == 1)) return;
  if (uplo == Uplo::Upper) a = a.conjugate(), c = c.transposed();
  const Range all = all_of(c.rows);
  RankGrid grid(
      ranks, {0, bring_bytes<T>(a.rows, a.cols, c.rows) + realign_bytes<T>(c.rows, a.cols.width(), c.cols)});
  // The first step scales C, even if its panel has no columns.
  for (const Range k : has_product ? common_blocks(a.cols) : std::vector<Range>{{0, 0}}) {
    const auto down = bring(grid, a, all, k, c.rows);
    const TriangleUpdate<T> update{T(alpha), down, realign(grid, down, c.cols), c,
                                   T(k.begin == 0 ? beta : 1)};
    grid.defer([=, &grid](double from, double to) { update.in(grid, all, from, to); });
    grid.next_step();
  }
  grid.finish();
}

template void grid_gemm(const RankSet<Exec>&, Scalar, const Cyclic<const Scalar>&,
                        const Cyclic<const Scalar>&, Scalar, const Cyclic<Scalar>&);
template void grid_herk(const RankSet<Exec>&, Uplo, Real<Scalar>, Cyclic<const Scalar>, Real<Scalar>,
                        Cyclic<Scalar>);

}  // namespace gabbro::detail
