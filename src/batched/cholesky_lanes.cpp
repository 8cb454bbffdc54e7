// Cholesky factorization of small matrices.
#include <batched/lanes.hpp>
#include <kernels/exchange.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct Cholesky {
  static constexpr bool is_hermitian = true, pivots = false;

  // The upper triangle of the scratch holds whatever was there. Nothing in the lower one depends on it.
  template <class Shape, class A>
  GABBRO_KERNEL static bool factor(const Staged<Shape, A>& a) {
    using Cell = typename Shape::Cell;
    CyclicMatrix<Cell, Shape::size, Shape::row_lanes, Shape::col_lanes> block(a.member.team_rank());
    a.load_into(block);
    bool has_failed = false;
    block.factor_cholesky(a.corner, LaneExchange<true>(),
                          [&](int /*k*/, const auto& pivot, const auto& /*inverse_root*/) {
                            has_failed |= !is_positive(pivot);
                          });
    block.for_diagonal([](Cell& pivot) { pivot = root_of_pivot(pivot); }, a.corner);
    a.store_from(block);
    return has_failed;
  }

  GABBRO_KERNEL static bool fails(const Scalar& root) { return !is_positive(real_part(root)); }
};

}  // namespace

template <class T>
bool cholesky_in_lanes(const Context& context, const Systems<T>& systems) {
  return factor_in_lanes<Cholesky>("gabbro::batched::cholesky::lanes", context, Tuning::LaneClasses<T>(),
                                   systems);
}

template bool cholesky_in_lanes(const Context&, const Systems<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
