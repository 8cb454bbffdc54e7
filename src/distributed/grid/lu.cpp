// The right-looking LU factorization of a distributed matrix, with partial pivoting, and the solves that use
// it.
#include <distributed/grid/lu_panel.hpp>
#include <distributed/grid/swaps.hpp>
#include <distributed/grid/tied.hpp>
#include <distributed/grid/triangle.hpp>
#include <distributed/grid/trsm.hpp>
#include <gabbro/detail/pivots.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {
namespace {

/// Factors the panel k and gives it to every grid column. Appends its pivots, counted from 0.
template <class T>
GridPanel<const T> next_panel(RankGrid& grid, const Cyclic<T>& a, Range k, std::vector<int>& pivots) {
  const auto found = lu_panel(grid, a, k);
  Each<Bytes> attached;
  for (const auto& own : found) attached.push_back(bytes_of(own));
  auto l = spread(grid, a.as_input(), {k.begin, a.rows.extent}, k, attached);
  // What a rank sends after it has failed may be any numbers.
  for (const int pivot : grid.read_alike(a.rows.dimension, found[0].as_input()))
    pivots.push_back(static_cast<int>(
        std::clamp(k.begin + pivot - 1, static_cast<Index>(pivots.size()), a.rows.extent - 1)));
  return l;
}

template <class T>
Needs lu_needs(const Cyclic<T>& a) {
  const Index width = min(a.rows.width(), a.cols.width());
  Needs needs = lu_panel_needs(a);
  needs.order = max(a.rows.extent, a.cols.extent);
  needs.step_bytes += spread_bytes<T>(a.rows, a.cols) + Arena::bytes_for<T>(width, width) +
                      PanelSwaps<T>::bytes_for(a.rows, width, a.cols.most_held());
  return needs | swap_needs(a, width);
}

/// P A = L U. Returns the pivots, counted from 0. It waits.
template <class T>
std::vector<int> factor_lu(RankGrid& grid, const Cyclic<T>& a) {
  std::vector<int> pivots;
  Halves halves;
  for (const Range k : common_blocks(a.rows, a.cols)) {
    const auto l = next_panel(grid, a, k, pivots);
    const Range under{k.end, a.rows.extent}, next = common_block(k.end, a.rows, a.cols);
    const auto l11 = share_rows(grid, l, k);
    const PanelSwaps<T> swaps(grid, a.rows, k, pivots);
    grid.catch_up();
    for (const Range cols : halves.of({k.end, a.cols.extent}, next)) {
      GridPanel<const T> u{a.cols, cols, {}, false};  // U12^T
      const auto rows = swaps.apply(a, cols);
      for (Rank& rank : grid.ranks) {
        step::solve(rank.device, Uplo::Lower, Diag::Unit, T(1), l11[rank.index], rows[rank.index]);
        if (rank.holds(a.rows, k.begin))
          step::copy(rank.device, rows[rank.index].as_input(), rank.part(a, k, cols));
        u.parts.push_back(rows[rank.index].as_input().transposed());
      }
      const auto update = [=, &grid, &a](Range some, double from, double to) {  // A22 -= L21 U12
        for (Rank& rank : grid.ranks)
          add_product(rank, T(-1), l.at(rank, under), u.at(rank, some), rank.part(a, under, some), from, to);
      };
      update(cols.before(next.end), 0, 1);
      grid.defer([=](double from, double to) { update(cols.from(next.end), from, to); });
    }
    grid.next_step();
  }
  swap_rows_of_l(grid, a, pivots);
  return pivots;
}

/// getrs.
template <class T>
class LuSolve {
 public:
  LuSolve(Op op, const Cyclic<const T>& a, const Cyclic<T>& b)
      : is_plain_(op == Op::NoTrans),
        b_(b),
        with_l_(Side::Left, Uplo::Lower, op, Diag::Unit, T(1), a, b),
        with_u_(Side::Left, Uplo::Upper, op, Diag::NonUnit, T(1), a, b) {}

  Needs needs() const { return with_l_.needs() | with_u_.needs() | swap_needs(b_, swapped_width(b_.cols)); }

  void run(RankGrid& grid, const std::vector<int>& pivots) const {
    if (b_.empty()) return;
    if (is_plain_) {
      swap_rows(grid, b_, pivots, false), with_l_.run(grid), with_u_.run(grid);
    } else {
      with_u_.run(grid), with_l_.run(grid), swap_rows(grid, b_, pivots, true);
    }
  }

 private:
  bool is_plain_;
  Cyclic<T> b_;
  CyclicSolve<T> with_l_, with_u_;
};

/// The caller's pivots, counted from 0. Throws on all ranks unless getrf could have made them.
std::vector<int> checked_pivots(RankGrid& grid, const Tied<const int>& ipiv) {
  const auto share = load(grid, ipiv);
  std::string complaint;
  for (Index i = 0; i < ipiv.local.rows && complaint.empty(); ++i) {
    const Index row = ipiv.origin + ipiv.global(grid.ranks[0].coordinates, i),
                rows = ipiv.origin + ipiv.axis.extent;
    if (!is_pivot(share[i], static_cast<int>(row), rows))
      complaint = sentence("the pivot of row ", row + 1, " is ", share[i], " but must be from ", row + 1,
                           " to ", rows);
  }
  grid.agree(complaint);
  auto pivots = ipiv.collect(share, grid.network);
  for (int& pivot : pivots) pivot -= static_cast<int>(ipiv.origin) + 1;
  return pivots;
}

}  // namespace

template <class Space, class T>
void grid_getrs(const RankSet<Space>& ranks, Op op, const Cyclic<const T>& a, const Tied<const int>& ipiv,
                const Cyclic<T>& b) {
  if (b.empty()) return;
  const LuSolve<T> solve(op, a, b);
  RankGrid grid(ranks, solve.needs());
  solve.run(grid, checked_pivots(grid, ipiv));
}

template <class Space, class T>
int grid_gesv(const RankSet<Space>& ranks, const Cyclic<T>& a, const Tied<int>& ipiv, const Cyclic<T>& b) {
  if (a.empty()) return 0;
  const LuSolve<T> solve(Op::NoTrans, a.as_input(), b);
  RankGrid grid(ranks, lu_needs(a) | solve.needs());
  const auto pivots = factor_lu(grid, a);
  auto numbers = pivots;
  for (int& pivot : numbers) pivot += static_cast<int>(ipiv.origin) + 1;
  store(grid, numbers, ipiv);
  const int info = first_zero(grid, a.as_input());
  if (info == 0) solve.run(grid, pivots);
  return info;
}

template void grid_getrs(const RankSet<Exec>&, Op, const Cyclic<const Scalar>&, const Tied<const int>&,
                         const Cyclic<Scalar>&);
template int grid_gesv(const RankSet<Exec>&, const Cyclic<Scalar>&, const Tied<int>&, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
