// A panel in Crout's order: for the host, and for more rows than a device has registers for. A pivot search
// needs every row, so the teams wait for each other in a cooperative launch.
#include <dense/lu/panel.hpp>
#include <kernels/factor.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct PanelInMemory {
  static constexpr int threads = Tuning::grid_threads;
  using Scratch = typename Grid<threads>::Scratch;
  PivotedLu<T> lu;
  Matrix<T> a;
  int origin;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    Grid<threads> grid(member, scratch, lu.candidates, lu.epoch_before(origin));
    for (int k = 0; k < a.cols; ++k) {
      const auto column = a.block(0, k, a.rows, 1);
      const Index p = grid.update_and_search(
                              column, k, [&](Index i) { return column(i, 0); }, a.first_cols(k).as_input(),
                              column.first_rows(k).as_input())
                          .row;
      grid.each(0, a.cols, [&](Index j) {
        const T x = a(p, j);
        a(p, j) = a(k, j), a(k, j) = x;
      });
      grid.barrier();
      const auto divide = Divisor<T>::of_pivot(a(k, k));
      grid.each(k + 1, a.rows, [&](Index i) { a(i, k) = divide(a(i, k)); });
      grid.each(k + 1, a.cols, [&](Index j) {
        for (int s = 0; s < k; ++s) multiply_subtract(a(k, j), a(k, s), a(s, j));
      });
      grid.once([&] {
        lu.pivots(origin + k, 0) = origin + static_cast<int>(p) + 1;
        if (a(k, k) == T(0)) Info{lu.info, origin}.fail_at(k);
      });
      grid.barrier();
    }
  }
};

}  // namespace

template <class T>
void factor_panel(const Context& context, const PivotedLu<T>& lu, Index first, Index last) {
  const auto a = lu.a.block(first, first, lu.a.rows, last - first);
  backend::launch_cooperative("gabbro::lu::panel", context.exec,
                              Grid<Tuning::grid_threads>::teams_for(context, a.rows),
                              PanelInMemory<T>{lu, a, static_cast<int>(first)});
}

template void factor_panel(const Context&, const PivotedLu<Scalar>&, Index, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
