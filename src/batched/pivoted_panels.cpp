// LU with partial pivoting of narrow matrices: the panels of larger ones.
#include <batched/algorithms.hpp>
#include <gabbro/detail/small.hpp>
#include <kernels/labelled.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A panel in the registers of a team, which has no more threads than the rows need.
template <class Shape>
struct PanelInRegisters {
  using T = typename Shape::Scalar;
  using Rows = LabelledRows<T, Shape::height, Shape::width>;
  struct Scratch {
    typename Rows::Scratch rows;
    std::uint64_t keys[32];
  };

  Batch<T> batch;
  Report report;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank();
    const Index b = member.league_rank();
    auto a = batch[b];
    if (a.empty()) return;
    a.data = backend::as_global(a.data);
    auto& scratch = scratch_of<Scratch>(member);

    Rows rows(static_cast<int>(a.rows), static_cast<int>(a.cols), rank, member.team_size());
    rows.load(a);
    rows.factor(TeamSearch{member, scratch.keys}, scratch.rows);
    rows.store(a);
    if (rank >= 32) return;
    const bool is_step = rank < min(a.rows, a.cols);
    if (is_step) report.swap(b, rank, rows.step(scratch.rows, rank).swapped());
    const int info =
        first_failure<32>(rank, is_step && rows.step(scratch.rows, rank).has_failed() ? rank + 1 : 0);
    if (rank == 0) report.finish(b, info, batch.varies);
  }
};

/// A panel of any height, where it lies, as gabbro::team does it.
template <class T>
struct PanelInMemory {
  static constexpr int width = 8;
  Batch<T> batch;
  Report report;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const Index b = member.league_rank();
    const Team<Member> team(member);
    const int info = small::lu(team, batch[b], [&](int k, int row) { report.swap(b, k, row); });
    team.once([&] { report.finish(b, info, batch.varies); });
  }
};

}  // namespace

template <class T>
bool pivoted_lu_of_panels(const Context& context, const Batch<T>& a, const Report& report) {
  bool is_narrow = false;
  const bool is_short = with_first_fit(Tuning::PanelClasses<T>(), a.first.rows, [&](auto shape) {
    using Shape = decltype(shape);
    is_narrow = a.first.cols <= Shape::width;
    if (!is_narrow) return;
    const int threads = round_up(ceil_div(static_cast<int>(a.first.rows), Shape::height), 32);
    launch<Shape, typename PanelInRegisters<Shape>::Scratch>("gabbro::batched::pivoted_lu::panel", context,
                                                             a.count, PanelInRegisters<Shape>{a, report},
                                                             Spare{Shape::threads - threads});
  });
  if (is_short) return is_narrow;
  if (a.first.cols > PanelInMemory<T>::width) return false;
  launch<Plain, void>("gabbro::batched::pivoted_lu::tall_panel", context, a.count,
                      PanelInMemory<T>{a, report});
  return true;
}

template bool pivoted_lu_of_panels(const Context&, const Batch<Scalar>&, const Report&);

}  // namespace gabbro::detail::GABBRO_BACKEND
