// Unpivoted LU of small matrices.
#include <batched/lanes.hpp>
#include <kernels/exchange.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct Lu {
  static constexpr bool is_hermitian = false, pivots = false;

  template <class Shape, class A>
  GABBRO_KERNEL static bool factor(const Staged<Shape, A>& a) {
    using Cell = typename Shape::Cell;
    CyclicMatrix<Cell, Shape::size, Shape::row_lanes, Shape::col_lanes> block(a.member.team_rank());
    a.load_into(block);
    bool is_unusual = false;
    block.factor_lu(
        a.corner, a.corner + min(a.rows, a.cols), LaneExchange<false>(),
        [](int /*k*/, const Divisor<Cell>& /*divisor*/) {},
        [&](int /*k*/, const Cell& /*pivot*/) { is_unusual = true; });
    a.store_from(block);
    return is_unusual;
  }

  GABBRO_KERNEL static bool fails(const Scalar& pivot) { return pivot == Scalar(0); }
};

}  // namespace

template <class T>
bool lu_in_lanes(const Context& context, const Systems<T>& systems) {
  return factor_in_lanes<Lu>("gabbro::batched::lu::lanes", context, Tuning::LaneClasses<T>(), systems);
}

template bool lu_in_lanes(const Context&, const Systems<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
