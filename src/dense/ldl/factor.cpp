// The factorization of a symmetric or Hermitian matrix with the pivots of Bunch and Kaufman (1977). It is
// LAPACK's blocked algorithm, with the rows of each panel shared among the teams of a cooperative launch.
#include <dense/bounds.hpp>
#include <dense/ldl/storage.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/ldl.hpp>
#include <kernels/grid.hpp>

namespace gabbro::detail {
namespace {

/// Factors the columns from `first` to `last`, and one more if a block of order 2 lies across that edge. The
/// host cannot know which, and need not: the rest of A is then updated as if from `last` on, by L W^T.
///
/// Until then only the one or two columns that a step looks at are brought up to date.
template <class T>
struct LdlPanel {
  static constexpr int threads = Tuning::grid_threads;
  using LdlGrid = Grid<threads>;
  using Scratch = typename LdlGrid::Scratch;

  bool is_hermitian;
  Numbering numbering;
  Matrix<T> a;
  Matrix<int> pivots;
  int* info;
  int* resume;     ///< the column at which the panel before this one stopped
  Matrix<T> l, w;  ///< this panel's columns of L and of L D (conjugated if Hermitian), with all its swaps
  Matrix<T> x, y;  ///< the step's own column, and that of its rival for the pivot
  ExchangeBuffer<PivotCandidate> candidates;
  Index first = 0, last = 0;

  /// A block of D, whose last row has been swapped with row `swapped`.
  struct Choice {
    int order;
    Index swapped;
  };

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    LdlGrid grid(member, scratch, candidates, static_cast<unsigned>(3 * first));
    Index k = first == 0 ? 0 : *resume;
    if (k > first) clear(grid, first, 0);
    while (k < last) {
      const Choice choice = choose(grid, k);
      eliminate(grid, k, choice);
      k += choice.order;
      grid.barrier();
    }
    if (k == last) clear(grid, last, last - first);
    if (k > last) grid.each(0, l.cols, [&](Index s) { l(last, s) = w(last, s) = T(0); });
    grid.once([&] { *resume = static_cast<int>(k); });
  }

 private:
  GABBRO_KERNEL T on_diagonal(const T& d) const { return is_hermitian ? T(real_part(d)) : d; }

  GABBRO_KERNEL void clear(LdlGrid& grid, Index row, Index slot) const {
    grid.each(row, a.rows, [&](Index i) { l(i, slot) = w(i, slot) = T(0); });
    if (row == first) grid.barrier();
  }

  /// Brings column j of the whole matrix up to date from row k on. Returns its largest element off the
  /// diagonal.
  GABBRO_KERNEL typename LdlGrid::Pivot update(LdlGrid& grid, Index k, Index j, const Matrix<T>& out) const {
    const auto stored = [&](Index i) {
      const T element = *(i < j ? a.address(j, i) : a.address(i, j));
      return i == j ? on_diagonal(element) : conjugate_if(is_hermitian && i < j, element);
    };
    return grid.update_and_search(out, k, stored, l.first_cols(k - first).as_input(),
                                  w.block(j, 0, 1, k - first).transposed().as_input(), j,
                                  numbering.is_reversed);
  }

  GABBRO_KERNEL Choice choose(LdlGrid& grid, Index k) const {
    constexpr double alpha = 0.6403882032022076;  // (1 + sqrt(17)) / 8, which bounds the growth best
    const auto [column, rival] = update(grid, k, k, x);
    const double diagonal = pivot_size(on_diagonal(x(k, 0)));
    if ((diagonal == 0 && column == 0) || std::isnan(diagonal)) {
      grid.once([&] { *info = *info == 0 ? numbering.number(k) : *info; });
      return {1, k};
    }
    if (diagonal >= alpha * column) return {1, k};
    const double row = max(update(grid, k, rival, y).size, column);
    if (diagonal >= alpha * column * (column / row)) return {1, k};
    return {pivot_size(on_diagonal(y(rival, 0))) >= alpha * row ? 1 : 2, rival};
  }

  GABBRO_KERNEL void eliminate(const LdlGrid& grid, Index k, const Choice& choice) const {
    const Index end = k + choice.order - 1, p = choice.swapped, slot = k - first;
    const auto keep = [&](Index i, int j, const T& multiplier, const T& undivided) {
      a(i, k + j) = l(i, slot + j) = multiplier;
      w(i, slot + j) = conjugate_if(is_hermitian, undivided);
    };
    // What has not been updated yet moves from row and column `end` to row and column p.
    const auto for_rows = [&](const auto& f) {
      grid.each(end + 1, a.rows, [&](Index i) {
        if (p != end && i < p) a(p, i) = conjugate_if(is_hermitian, a(i, end));
        if (p != end && i > p) a(i, p) = a(i, end);
        f(i, i == p ? end : i);
      });
    };
    if (p != end) grid.each(0, slot, [&](Index s) { l(p, s) = l(end, s), w(p, s) = w(end, s); });
    grid.once([&] {
      if (p != end) a(p, p) = a(end, end);
      pivots(k, 0) = pivots(end, 0) = choice.order == 1 ? numbering.number(p) : -numbering.number(p);
    });

    if (choice.order == 1) {
      const T* const column = p == k ? x.data : y.data;
      const T d = on_diagonal(column[p * x.row_stride]);
      const auto divide = Divisor<T>::of_pivot(d);
      for_rows([&](Index i, Index from) {
        keep(i, 0, divide(column[from * x.row_stride]), column[from * x.row_stride]);
      });
      grid.once([&] { a(k, k) = d; });
    } else {
      const T d11 = on_diagonal(x(k, 0)), d21 = x(p, 0), d22 = on_diagonal(y(p, 0));
      const BlockOfTwo<T> block(is_hermitian, d11, d21, d22);
      for_rows([&](Index i, Index from) {
        const T u = x(from, 0), v = y(from, 0);
        keep(i, 0, block.x(u, v), u), keep(i, 1, block.y(u, v), v);
      });
      grid.once([&] { a(k, k) = d11, a(end, k) = d21, a(end, end) = d22; });
    }
  }
};

/// Of L and of W. A block of order 2 may need the last.
Index panel_columns(Index n) { return min(Tuning::ldl_width(n), n) + 1; }

}  // namespace

template <class T>
Index GABBRO_BACKEND::sytrf_workspace(const Context& context, Index n) {
  return matrix_bytes<int>(1) + 2 * matrix_bytes<T>(n, panel_columns(n)) + 2 * matrix_bytes<T>(n) +
         ExchangeBuffer<PivotCandidate>::bytes_for(Tuning::max_cooperative_teams(context.exec));
}

template <class Space, class T>
void sytrf(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a, Matrix<int> pivots,
           int* info) {
  context.reserve(sytrf_workspace<T>(context, a.rows));
  Workspace workspace(context);
  set_to_zero(context, info);
  const Index n = a.rows;
  if (n == 0) return;
  const bool is_reversed = uplo == Uplo::Upper;
  // The workspace runs the same way as A, or the vendor could not multiply them.
  const auto along = [&](const auto& x) { return is_reversed ? x.rows_reversed() : x; };
  const auto columns = [&](Index count) { return along(workspace.matrix<T>(n, count)); };
  const Index slots = panel_columns(n);
  LdlPanel<T> panel{
      symmetry == Symmetry::Hermitian,
      {is_reversed, n},
      forwards(uplo, a),
      along(pivots.first_rows(n)),
      info,
      workspace.matrix<int>(1, 1).data,
      columns(slots),
      columns(slots),
      columns(1),
      columns(1),
      ExchangeBuffer<PivotCandidate>::in(workspace, Tuning::max_cooperative_teams(context.exec))};
  while (panel.last < n) {
    const Index first = panel.first = panel.last;
    const Index last = panel.last = min(first + Tuning::ldl_width(n - first), n);
    panel.l.cols = panel.w.cols = last - first + 1;
    backend::launch_cooperative("gabbro::ldl::panel", context.exec,
                                LdlPanel<T>::LdlGrid::teams_for(context, n - first), panel);
    gemm_triangle(context, symmetry, Uplo::Lower, T(-1), panel.l.from(last, 0).as_input(),
                  panel.w.from(last, 0).transposed().as_input(), T(1), panel.a.from(last, last));
  }
}

template Index GABBRO_BACKEND::sytrf_workspace<Scalar>(const Context&, Index);
template void sytrf(const Context&, Symmetry, Uplo, Matrix<Scalar>, Matrix<int>, int*);

}  // namespace gabbro::detail
