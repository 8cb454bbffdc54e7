// Copying a batch, and inverting one, which needs a copy.
#include <batched/copy.hpp>
#include <kernels/batch/inverse.hpp>
#include <kernels/batch/staging.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A box at a time goes through scratch, so that both sides are in the order of their own memory.
template <class T>
struct CopyBoxes {
  using Shape = Tuning::CopyClass<T>;
  using Box = Staging<Shape, Shape::size, Shape::size>;
  Batch<const T> from;
  Batch<T> to;
  int lowest;
  bool writes_identity;  ///< instead of `from`
  Box source{from}, target{to};

  KOKKOS_FUNCTION int boxes_down() const { return static_cast<int>(ceil_div(to.first.rows, Shape::size)); }
  KOKKOS_FUNCTION int boxes_deep() const { return static_cast<int>(ceil_div(to.count, Shape::matrices)); }

  KOKKOS_FUNCTION Index boxes() const {
    return ceil_div(to.first.cols, Shape::size) * boxes_down() * boxes_deep();
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<typename Box::Scratch>(member);
    GABBRO_KEEP_LOOP
    for (Index box = member.league_rank(); box < boxes(); box += member.league_size()) {
      move(member, static_cast<int>(box), scratch);
      backend::barrier(member);
    }
  }

  void launch_on(const Context& context, bool leaves_room = false) const {
    launch<Shape, typename Box::Scratch>(
        "gabbro::batched::copy", context,
        leaves_room ? min(boxes(), 2 * Tuning::processors(context.exec)) : boxes(), *this);
  }

 private:
  GABBRO_KERNEL void move(const Member& member, int box, typename Box::Scratch& scratch) const {
    const int rank = member.team_rank();
    const int place = box / boxes_deep();
    const Share share{box % boxes_deep() * Index{Shape::matrices}, place % boxes_down() * Index{Shape::size},
                      place / boxes_down() * Index{Shape::size}, lowest};
    if (share.row + Shape::size - 1 - share.col < lowest) return;
    if (!writes_identity) {
      if (Box::prepare(rank, from, share.matrix, scratch)) backend::barrier(member);
      source.load(rank, from, share, scratch);
      backend::await_copies<0>();
      backend::barrier(member);
    }
    if (Box::prepare(rank, to, share.matrix, scratch)) backend::barrier(member);
    target.store_with(rank, to, share, scratch, 0, writes_identity, [&](const T* near, T* far, int distance) {
      *far = writes_identity ? T(distance == 0 ? 1 : 0) : *near;
    });
  }
};

/// A thread to each column of X, where A^T X = I.
template <class T>
struct RepairInverses {
  Batch<const T> factors;
  Matrix<const int> pivots;
  Batch<T> inverses;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index order = inverses.first.cols;
    for_each_item(member, inverses.count * order, [&](Index e) {
      const Index b = e / order, j = e - b * order;
      const auto x = inverses[b];
      if (j >= x.cols || std::isfinite(pivot_size(x(0, j)))) return;
      solve_for_unit_vector(factors[b].block(0, 0, x.rows, x.rows), pivots.from(b, 0), static_cast<int>(j),
                            x.from(0, j));
    });
  }
};

}  // namespace

template <class T>
void copy(const Context& context, const Batch<const T>& from, const Batch<T>& to, int lowest,
          bool leaves_room) {
  CopyBoxes<T>{from, to, lowest, false}.launch_on(context, leaves_room);
}

/// Solves X A = I, as A^T X^T = I, which keeps the same residual small as LAPACK's getri does.
template <class T>
void invert_factors(const Context& context, const Solve<T>& transposed, const Batch<T>& a,
                    const Matrix<int>& infos) {
  const auto inverses = a.skipping(infos).transposed();
  const bool is_copied = !a.empty() && !solves_in_lanes(inverses, true);
  const Index bytes = a.first.rows * a.first.cols * static_cast<Index>(sizeof(T));
  const Index at_once = is_copied ? std::clamp<Index>(max_copy_bytes / bytes, 1, a.count) : 0;
  if (is_copied) context.reserve(WorkspaceStack::footprint(at_once * bytes));
  screen_factors(context, a.as_input(), transposed.pivots, true, a, infos);
  if (a.empty() || solve_in_lanes(context, transposed, a.as_input(), inverses, true)) return;

  Workspace workspace(context);
  T* const buffer = static_cast<T*>(workspace.take(at_once * bytes));
  for (Index first = 0; first < a.count; first += at_once) {
    const auto factors = packed_like(a.slice(first, at_once), buffer);
    const auto x = inverses.slice(first, at_once);
    copy(context, a.slice(first, at_once).as_input(), factors);
    CopyBoxes<T>{x.as_input(), x, whole_matrix, true}.launch_on(context);
    solve(context, transposed.from(first), factors.as_input(), x);
    launch_plain("gabbro::batched::getri::repair", context, x.count * x.first.cols,
                 RepairInverses<T>{factors.as_input(), transposed.from(first).pivots, x});
  }
}

template void copy(const Context&, const Batch<const Scalar>&, const Batch<Scalar>&, int, bool);
template void invert_factors(const Context&, const Solve<Scalar>&, const Batch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
