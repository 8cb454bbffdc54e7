// Unpivoted LU and Cholesky in registers, which are loaded straight from memory.
#include <batched/algorithms.hpp>
#include <kernels/cyclic.hpp>
#include <kernels/exchange.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The lanes of each matrix read their elements themselves. They are neighbours, unless the matrices are
/// interleaved: then neighbouring threads have neighbouring matrices. A matrix sits at the far end of the
/// diagonal of its size class, as in lanes.hpp.
template <class Shape, bool IsHermitian, bool IsInterleaved>
struct FactorInTeam {
  using T = typename Shape::Scalar;
  using Block = CyclicMatrix<T, Shape::size, Shape::row_lanes, Shape::col_lanes>;
  static constexpr bool shuffles = !IsInterleaved && Shape::lanes <= 32;
  using Exchange = TeamExchange<T, shuffles ? 1 : Shape::size, Shape::matrices, IsHermitian>;
  struct Scratch {
    typename Exchange::Scratch exchange;
    int corner;
  };

  Batch<T> batch;
  Matrix<int> infos;

  /// Calls f(slot, its element's address, whether there is such an element).
  template <class F>
  GABBRO_KERNEL void for_each_element(Block& block, Index b, int corner, const F& f) const {
    const auto a = batch.uniform(min(b, batch.count - 1));
    const auto rows = static_cast<unsigned>(b < batch.count ? a.rows : 0);
    const auto cols = static_cast<unsigned>(a.cols);
    T* column = backend::as_global(a.address(block.row(0) - corner, block.col(0) - corner));
    GABBRO_UNROLL
    for (int j = 0; j < Block::width; ++j, column += Shape::col_lanes * a.col_stride) {
      T* element = column;
      GABBRO_UNROLL
      for (int i = 0; i < Block::height; ++i, element += Shape::row_lanes * a.row_stride) {
        f(block.slots[j][i], element,
          (static_cast<unsigned>(block.row(i) - corner) < rows) &
              (static_cast<unsigned>(block.col(j) - corner) < cols) &
              (!IsHermitian ||
               (Shape::row_lanes * (i + 1) > Shape::col_lanes * j && block.row(i) >= block.col(j))));
      }
    }
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto rank = static_cast<unsigned>(member.team_rank());
    const auto own = static_cast<int>(IsInterleaved ? rank % Shape::matrices : rank / Shape::lanes);
    const unsigned lane = IsInterleaved ? rank / Shape::matrices : rank % Shape::lanes;
    const Index b = static_cast<Index>(member.league_rank()) * Shape::matrices + own;
    const auto corner = static_cast<int>(Shape::size - max(batch.first.rows, batch.first.cols));
    auto& scratch = scratch_of<Scratch>(member);
    if (!shuffles && rank == 0) scratch.corner = corner;

    Block block(lane, shuffles || batch.first.by_columns());
    for_each_element(block, b, corner,
                     [](T& x, const T* element, bool exists) { x = exists ? *element : T(0); });
    int info = 0;
    const auto exchange = [&](const Block& a, const typename Block::Step& step, T* l, T* u) {
      if constexpr (shuffles) {
        return LaneExchange<IsHermitian>()(a, step, l, u);
      } else {
        return Exchange{member, scratch.exchange, own}(a, step, l, u);
      }
    };
    const auto note = [&](int k, bool has_failed) { info = info == 0 && has_failed ? k - corner + 1 : info; };
    if constexpr (IsHermitian) {
      block.factor_cholesky(corner, exchange, [&](int k, Real<T> pivot, Real<T> /*inverse_root*/) {
        note(k, !is_positive(pivot));
      });
      block.for_diagonal([](T& pivot) { pivot = root_of_pivot(pivot); }, corner);
    } else {
      block.factor_lu(
          corner, corner + static_cast<int>(min(batch.first.rows, batch.first.cols)), exchange,
          [](int /*k*/, const Divisor<T>& /*divisor*/) {},
          [&](int k, const T& pivot) { note(k, pivot == T(0)); });
    }
    // With a corner that it cannot know, the compiler works the addresses out again instead of holding them
    // all.
    for_each_element(block, b,
                     shuffles ? backend::from_lane<min(Shape::lanes, 32)>(corner, 0) : scratch.corner,
                     [](const T& x, T* element, bool exists) {
                       if (exists) *element = x;
                     });
    if (lane == 0 && b < batch.count) infos(b, 0) = info;
  }
};

template <bool IsHermitian, bool IsInterleaved, class Classes, class T>
bool factor_in_teams(const char* label, const Context& context, Classes classes, const Batch<T>& a,
                     const Report& report) {
  return !a.varies && with_first_fit(classes, max(a.first.rows, a.first.cols), [&](auto shape) {
    using Shape = decltype(shape);
    using Kernel = FactorInTeam<Shape, IsHermitian, IsInterleaved>;
    launch<Shape, typename Kernel::Scratch>(label, context, ceil_div(a.count, Shape::matrices),
                                            Kernel{a, report.infos});
  });
}

}  // namespace

template <class T>
bool lu_in_teams(const Context& context, const Batch<T>& a, const Report& report, bool as_interleaved) {
  const char* label = "gabbro::batched::lu::teams";
  if (as_interleaved)
    return factor_in_teams<false, true>(label, context, Tuning::InterleavedClasses<T>(), a, report);
  return factor_in_teams<false, false>(label, context, Tuning::TeamClasses<T>(), a, report);
}

template <class T>
bool cholesky_in_teams(const Context& context, const Batch<T>& a, const Report& report) {
  return factor_in_teams<true, false>("gabbro::batched::cholesky::teams", context,
                                      Tuning::CholeskyClasses<T>(), a, report);
}

template bool cholesky_in_teams(const Context&, const Batch<Scalar>&, const Report&);
template bool lu_in_teams(const Context&, const Batch<Scalar>&, const Report&, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
