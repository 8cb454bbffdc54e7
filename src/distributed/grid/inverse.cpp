// The inverse of a distributed positive definite matrix from its Cholesky factor, in one sweep (Bientinesi,
// Gunter and van de Geijn, 2008).
//
// A step finds the next block of rows of X = L^-1, by forward substitution on the identity. It adds their
// share to X^H X, which takes the place of the rows that are done.
#include <distributed/grid/triangle.hpp>

namespace gabbro::detail {
namespace {

/// X1^T, for X1 = L11^-1 (A10, I). A's blocks A10, A11 and A21 become zero.
template <class T>
GridPanel<const T> next_rows_of_inverse(RankGrid& grid, const Cyclic<T>& a, const GridPanel<const T>& l,
                                        Range k) {
  const auto x = pack(grid, a.as_input().transposed(), {0, k.end}, k);
  for (Rank& rank : grid.ranks) {
    if (rank.holds(a.rows, k.begin)) {
      step::fill(rank.device, x.at(rank, k), T(1));
      step::solve(rank.device, Uplo::Lower, Diag::NonUnit, T(1), l.at(rank, k), x.at(rank).transposed());
    }
    step::fill(rank.device, rank.part(a, k, {0, k.begin}));
    step::fill(rank.device, rank.part(a, k, k), T(0), Band::of(Uplo::Lower));
    step::fill(rank.device, rank.part(a, {k.end, a.rows.extent}, k));
  }
  broadcast(grid, x, a.rows, k.begin);
  return x.as_input();
}

}  // namespace

template <class Space, class T>
int grid_potri(const RankSet<Space>& ranks, Uplo uplo, Cyclic<T> a) {
  if (a.empty()) return 0;
  if (uplo == Uplo::Upper) a = a.transposed();
  const Index n = a.rows.extent, width = min(a.rows.width(), a.cols.width());
  RankGrid grid(ranks, {n, pack_bytes<T>(a.rows, width) + pack_bytes<T>(a.cols, width) +
                               realign_bytes<T>(a.cols, width, a.rows)});
  if (const int info = first_zero(grid, a.as_input())) return info;
  for (const Range k : common_blocks(a.rows, a.cols)) {
    const Range done{0, k.end}, next = common_block(k.end, a.rows, a.cols);
    const auto packed = pack(grid, a.as_input(), {k.begin, n}, k);
    broadcast(grid, packed, a.cols, k.begin);
    const auto l = packed.as_input(), x = next_rows_of_inverse(grid, a, l, k);
    const TriangleUpdate<T> add_square{T(1), realign(grid, x, a.rows).conjugate(), x.conjugate(), a};
    const auto substitute = [=, &grid, &a](Range rows, double from, double to) {  // A20 -= L21 X1
      for (Rank& rank : grid.ranks)
        add_product(rank, T(-1), l.at(rank, rows), x.at(rank), rank.part(a, rows, done), from, to);
    };
    grid.catch_up();
    substitute(next, 0, 1);
    grid.defer([=, &grid](double from, double to) {
      substitute({next.end, n}, from, to);
      add_square.in(grid, done, from, to);
    });
    grid.next_step();
  }
  return grid.finish();
}

template int grid_potri(const RankSet<Exec>&, Uplo, Cyclic<Scalar>);

}  // namespace gabbro::detail
