// LU with partial pivoting of small column-major matrices, with one right-hand side or none. Each lane reads
// and writes a few whole rows, straight from memory.
#include <batched/algorithms.hpp>
#include <batched/rows_in_lanes.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class Shape>
struct PivotedLuInRows {
  using T = typename Shape::Scalar;
  using Rows = RowsInLanes<T, Shape::lanes, Shape::size>;
  /// An odd multiple of 16 bytes, so that the matrices of a warp start in different banks.
  struct OfMatrix {
    typename Rows::Scratch rows;
    typename Rows::Trade trade;
    char padding[(sizeof(rows) + sizeof(trade)) % 32 + 16];
  };
  struct Scratch {
    OfMatrix matrices[Shape::matrices];
  };

  Batch<T> batch, sides;
  Report report;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto group = static_cast<unsigned>(member.team_rank()) / Shape::lanes;
    const Index own = Index{member.league_rank()} * Shape::matrices + group, b = min(own, batch.count - 1);
    const bool solves = sides.first.cols > 0;
    auto& scratch = scratch_of<Scratch>(member).matrices[group];
    // Lanes beyond the batch have no rows, but take part in the exchanges.
    const Matrix<T> a{backend::as_global(batch.uniform(b).data), own == b ? batch.first.rows : 0,
                      batch.first.cols, 1, batch.first.col_stride};
    const auto side = solves ? sides.uniform(b) : Matrix<T>{};

    Rows rows(member, scratch.rows, a, side);
    const int info = rows.factor(static_cast<int>(a.cols));
    rows.store_in_order(a, scratch.trade);
    if (solves) rows.solve();
    rows.for_steps([&](int k, int swapped, const T& unknown) {
      report.swap(b, k, swapped);
      if (solves && info == 0) side(k, 0) = unknown;
      if (k == 0) report.finish(b, info, false);
    });
  }
};

}  // namespace

template <class T>
bool pivoted_lu_in_rows(const Context& context, const Systems<T>& systems) {
  const Batch<T>&a = systems.a, &b = systems.b;
  if (a.varies || b.varies || a.first.row_stride != 1 || a.first.rows != a.first.cols || b.first.cols > 1)
    return false;
  return with_first_fit(Tuning::PivotRowClasses<T>(), a.first.rows, [&](auto shape) {
    using Shape = decltype(shape);
    using Kernel = PivotedLuInRows<Shape>;
    launch<Shape, typename Kernel::Scratch>("gabbro::batched::pivoted_lu::rows", context,
                                            ceil_div(a.count, Shape::matrices), Kernel{a, b, systems.report});
  });
}

template bool pivoted_lu_in_rows(const Context&, const Systems<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
