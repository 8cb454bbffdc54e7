// The factorization of a symmetric or Hermitian matrix, right-looking: a panel, its swaps, and then L W^T is
// subtracted from the rest.
#include <dense/bounds.hpp>
#include <dense/ldl/panel.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/ldl.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct FactorLdlPanel {
  static constexpr int threads = LdlPanel<T>::threads;
  using Scratch = typename LdlWorker<T>::Scratch;
  LdlPanel<T> panel;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    LdlWorker<T>(member, scratch, panel).run();
  }
};

/// Makes a panel's swaps, and stores its factors. Whatever is swapped into the rest of A, L or W comes from
/// the panel's own columns or rows, so nothing is overwritten before it is read. A team takes some rows of a
/// slot.
template <class T>
struct StoreLdlPanel {
  LdlPanel<T> panel;
  int teams_down = static_cast<int>(ceil_div(panel.a.rows - panel.first, Plain::per_team));

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto &a = panel.a, &l = panel.l, &w = panel.w;
    const int begin = panel.first == 0 ? 0 : *panel.begin, end = *panel.end;
    const int slot = member.league_rank() / teams_down, j = begin + slot;
    const int col = j < end ? panel.labels(j, 0) : 0;
    const Index top = begin + Index{member.league_rank() % teams_down} * Plain::per_team;
    for (Index i = top + member.team_rank(); i < min(top + Plain::per_team, a.rows); i += Plain::threads) {
      const int row = panel.labels(i, 0);
      if (j < end && i >= j) {
        if (min(row, col) >= end)
          a(max(row, col), min(row, col)) = conjugate_if(panel.is_hermitian && row < col, a(i, j));
        a(i, j) = panel.factors(i, slot);
      }
      if (j < end && i < end && row >= end) l(row, slot) = l(i, slot), w(row, slot) = w(i, slot);
      // The update takes every slot, and starts at `last` even if that column is finished.
      if (j >= end || i < end) l(i, slot) = w(i, slot) = T(0);
    }
  }
};

/// A block of order 2 may need the last.
template <class T>
Index panel_slots(Index n) {
  return min(Tuning::ldl_width<T>(n), n) + 1;
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::sytrf_workspace(const Context& context, Index n) {
  const int teams = Grid<LdlPanel<T>::threads>::teams_for(context, n);
  return matrix_bytes<int>(2) + 3 * matrix_bytes<T>(n, panel_slots<T>(n)) + 2 * matrix_bytes<T>(n) +
         matrix_bytes<int>(n) + ExchangeBuffer<PivotCandidate>::bytes_for(teams) +
         ExchangeBuffer<T>::bytes_for((1 + teams) * LdlPanel<T>::max_slots) +
         ExchangeBuffer<typename LdlPanel<T>::Crossing>::bytes_for(1);
}

template <class Space, class T>
void sytrf(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a, Matrix<int> pivots,
           int* info) {
  using Panel = LdlPanel<T>;
  context.reserve(sytrf_workspace<T>(context, a.rows));
  Workspace workspace(context);
  set_to_zero(context, info);
  const Index n = a.rows, slots = panel_slots<T>(n);
  if (n == 0) return;
  const bool is_reversed = uplo == Uplo::Upper;
  // The workspace runs the same way as A, or the vendor could not multiply them.
  const auto along = [&](const auto& x) { return is_reversed ? x.rows_reversed() : x; };
  const auto columns = [&](Index count) { return along(workspace.matrix<T>(n, count)); };
  const int teams = Grid<Panel::threads>::teams_for(context, n);
  int* const edges = workspace.matrix<int>(2, 1).data;
  Panel panel{symmetry == Symmetry::Hermitian,
              {is_reversed, n},
              forwards(uplo, a),
              along(pivots.first_rows(n)),
              info,
              edges,
              edges + 1,
              columns(slots),
              columns(slots),
              columns(slots),
              columns(1),
              columns(1),
              workspace.matrix<int>(n, 1),
              ExchangeBuffer<PivotCandidate>::in(workspace, teams),
              ExchangeBuffer<T>::in(workspace, (1 + teams) * Panel::max_slots),
              ExchangeBuffer<typename Panel::Crossing>::in(workspace, 1)};
  for (; panel.last < n; std::swap(panel.begin, panel.end)) {
    const Index first = panel.first = panel.last, last = min(first + Tuning::ldl_width<T>(n - first), n);
    panel.last = static_cast<int>(last), panel.l.cols = panel.w.cols = last - first + 1;
    backend::launch_cooperative("gabbro::ldl::panel", context.exec,
                                Grid<Panel::threads>::teams_for(context, n - first),
                                FactorLdlPanel<T>{panel});
    const StoreLdlPanel<T> store{panel};
    launch<Plain, void>("gabbro::ldl::store", context, store.teams_down * panel.l.cols, store);
    gemm_triangle(context, symmetry, Uplo::Lower, T(-1), panel.l.from(last, 0).as_input(),
                  panel.w.from(last, 0).transposed().as_input(), T(1), panel.a.from(last, last));
  }
}

template Index GABBRO_BACKEND::sytrf_workspace<Scalar>(const Context&, Index);
template void sytrf(const Context&, Symmetry, Uplo, Matrix<Scalar>, Matrix<int>, int*);

}  // namespace gabbro::detail
