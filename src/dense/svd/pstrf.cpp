// Cholesky with complete pivoting, of a positive semidefinite matrix (Lucas, LAPACK Working Note 161).
#include <dense/svd/truncated.hpp>
#include <gabbro/detail/entries/svd.hpp>
#include <kernels/grid.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail {
namespace {

/// Factors the columns from `origin` on, in the lower triangle. The rest stays as it is, and stands for A - L
/// L^H.
template <class T>
struct PivotedCholeskyPanel {
  using R = Real<T>;
  static constexpr int threads = Tuning::grid_threads, width = 64;
  using Scratch = typename Grid<threads>::Scratch;

  ExchangeBuffer<PivotCandidate> candidates;
  Matrix<T> a;
  Matrix<int> piv;
  Matrix<R> diagonal;  ///< of what the rest stands for, and beside it the same without its negative elements
  Matrix<T> row;       ///< the conjugate of the pivot's row of the panel
  Advance<R>* advance;
  int origin, end;
  double tolerance;
  bool is_absolute;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    Advance<R> so_far = origin == 0 ? Advance<R>{0, 0} : *advance;
    if (so_far.rank < origin) return;
    Grid<threads> grid(member, scratch, candidates, 4U * origin);
    const Index n = a.rows;
    R root = 1;
    for (int k = origin;; ++k, ++so_far.rank) {
      // The last column is divided by its pivot only now, in the pass that looks for the next.
      const auto left = [&](Index i) {
        if (k == 0) piv(i, 0) = static_cast<int>(i + 1);
        const R now = diagonal(i, 0) =
            k == origin ? real_part(a(i, i)) : diagonal(i, 0) - squared(a(i, k - 1) *= 1 / root);
        return now < 0 ? R(0) : now;
      };
      const auto pivot = grid.update_and_search(diagonal.from(0, 1), k, left,
                                                Matrix<const R>{nullptr, n, 0, 0, 0}, Matrix<const R>());
      if (k == 0) so_far.threshold = static_cast<R>(is_absolute ? tolerance : tolerance * pivot.size);
      if (k == end || !(pivot.size > so_far.threshold)) break;

      root = std::sqrt(static_cast<R>(pivot.size));
      grid.each(0, n, [&](Index i) { swap(k, pivot.row, i, root); });
      grid.barrier();
      const auto column = a.block(0, k, n, 1);
      grid.update_and_search(
          column, k + 1, [&](Index i) { return column(i, 0); }, a.block(0, origin, n, k - origin).as_input(),
          row.first_rows(k - origin).as_input());
    }
    grid.once([&] { *advance = so_far; });
  }

 private:
  /// The share of index i in swapping rows and columns k and p, where k <= p.
  GABBRO_KERNEL void swap(Index k, Index p, Index i, R root) const {
    if (i == k) {
      const int column = piv(p, 0);
      piv(p, 0) = piv(k, 0), piv(k, 0) = column, diagonal(p, 0) = diagonal(k, 0);
      a(p, p) = a(k, k), a(p, k) = conjugate_if(true, a(p, k)), a(k, k) = root;
    } else if (i != p) {
      T &first = i < k ? a(k, i) : a(i, k), &second = i < p ? a(p, i) : a(i, p);
      const bool crosses = i > k && i < p;
      const T moved = conjugate_if(crosses, second);
      second = conjugate_if(crosses, first), first = moved;
      if (i >= origin && i < k) row(i - origin, 0) = conjugate_if(true, moved);
    }
  }
};

template <class R>
struct ReportRank {
  const Advance<R>* advance;
  Index n;
  int *rank, *info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() == 0) *rank = advance->rank, *info = advance->rank < n ? 1 : 0;
  }
};

}  // namespace

template <class Space, class T>
void pstrf(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<int> piv, const Truncation& stop,
           bool is_absolute, int* rank, int* info) {
  using R = Real<T>;
  using Kernel = PivotedCholeskyPanel<T>;
  const Index n = a.rows, steps = min(n, stop.max_rank);
  if (n == 0) return set_to_zero(context, rank), set_to_zero(context, info);
  if (uplo == Uplo::Upper) a = a.transposed();  // If A = U^H U, then A^T = L L^H with L = U^T.
  const int teams = Grid<Kernel::threads>::teams_for(context, n);
  context.reserve(ExchangeBuffer<PivotCandidate>::bytes_for(teams) + matrix_bytes<R>(n, 2) +
                  matrix_bytes<T>(Kernel::width) + matrix_bytes<Advance<R>>(1));
  Workspace workspace(context);
  const bool has_tolerance = stop.tolerance >= 0;
  Kernel panel{
      ExchangeBuffer<PivotCandidate>::in(workspace, teams),
      a,
      piv,
      workspace.matrix<R>(n, 2),
      workspace.matrix<T>(Kernel::width, 1),
      workspace.matrix<Advance<R>>(1, 1).data,
      0,
      0,
      has_tolerance ? stop.tolerance : static_cast<double>(n) * std::numeric_limits<R>::epsilon() / 2,
      has_tolerance && is_absolute};
  do {
    panel.origin = panel.end, panel.end = static_cast<int>(min<Index>(panel.origin + Kernel::width, steps));
    backend::launch_cooperative("gabbro::pstrf::panel", context.exec, teams, panel);
    const auto rest = a.from(panel.origin, panel.origin);
    UpdateTrailing<T>{Part::LowerWithRealDiagonal, rest, rest.as_input(), rest.as_input(), panel.origin,
                      &panel.advance->rank}
        .launch_on(context);
  } while (panel.end < steps);
  launch_plain("gabbro::pstrf::rank", context, 1, ReportRank<R>{panel.advance, n, rank, info});
}

template void pstrf(const Context&, Uplo, Matrix<Scalar>, Matrix<int>, const Truncation&, bool, int*, int*);

}  // namespace gabbro::detail
