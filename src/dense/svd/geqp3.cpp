// QR with column pivoting (Businger and Golub, 1965), blocked as by Quintana-Orti, Sun and Bischof (1998).
//
// The norms of the columns are downdated, and taken afresh once that has lost half their digits (Drmac and
// Bujanovic, LAPACK Working Note 176). That is done within the panel, from the column as the pending update
// would leave it. That update errs in proportion to what the column was when the panel began, so a norm that
// has fallen since then loses its digits sooner.
#include <dense/eig/lanes.hpp>
#include <dense/reduce/panel_grid.hpp>
#include <dense/svd/bounds.hpp>
#include <dense/svd/truncated.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/svd.hpp>

namespace gabbro::detail {
namespace {

/// Of a column, over the rows that are not finished.
template <class R>
struct ColumnNorm {
  R now, before_panel;
  R reference;  ///< The square of `now` is off by about a rounding of the square of this.
};

template <class T>
GABBRO_KERNEL void trade(T& x, T& y) {
  const T first = x;
  x = y, y = first;
}

/// The 2-norm of element(0) to element(count - 1), by a group of lanes.
template <class Element>
GABBRO_KERNEL auto length_of(Index count, int lane, const Element& element) {
  using R = Real<decltype(element(0))>;
  // A further turn is needed only if the squares overflow or underflow.
  Scale<R> scale(0);
  for (;;) {
    R squares = 0;
    GABBRO_UNROLL_BY_4
    for (Index i = lane; i < count; i += group_size) squares += squared(scale(element(i)));
    squares = group_sum(squares, lane);
    if (is_ordinary(squares) || scale.suits(squares)) return scale.undo(std::sqrt(squares));
    scale = scale.after(squares);
  }
}

/// A group of lanes to a column. A column that must lead has a negative jpvt until it is chosen.
template <class T>
struct StartColumns {
  Matrix<T> a;
  Matrix<int> jpvt;
  bool has_leading;
  ColumnNorm<Real<T>>* norms;
  Advance<Real<T>>* advance;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, static_cast<int>(a.cols), [&](int j, int lane) {
      const auto norm = length_of(a.rows, lane, [&](Index i) { return a(i, j); });
      if (lane != 0) return;
      norms[j] = {norm, norm, norm}, jpvt(j, 0) = has_leading && jpvt(j, 0) != 0 ? -(j + 1) : j + 1;
      if (j == 0) *advance = {0, -1};
    });
  }
};

/// Factors the columns from `origin` on. The rest stays as it is below the finished rows, and stands for A -
/// V F^H.
template <class T>
struct PivotedQrPanel {
  using R = Real<T>;
  static constexpr int threads = PanelGrid<T>::threads;
  struct Scratch {
    typename PanelGrid<T>::Scratch grid;
    PivotCandidate candidates[32];
    int stale_step;
  };

  typename PanelGrid<T>::Buffers buffer;
  Matrix<T> matrix, tau, v, f;
  Matrix<int> jpvt;
  ColumnNorm<R>* norms;
  PivotCandidate* candidates;  ///< of each team
  Advance<R>* advance;
  int origin;
  double tolerance;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    Advance<R> so_far = *advance;
    if (so_far.rank < origin) return;
    PanelGrid<T> grid(member, scratch.grid, buffer);
    const int rank = member.team_rank(), in_grid = member.league_rank() * threads + rank,
              all = member.league_size() * threads;
    if (rank == 0) scratch.stale_step = -1;
    PivotCandidate own{};
    for (int j = origin + in_grid; j < matrix.cols; j += all)
      norms[j].before_panel = norms[j].now, own.raise_to(candidate(j));

    for (int l = 0; l < v.cols; ++l, ++so_far.rank) {
      const int k = origin + l;
      const PivotCandidate best = agree(member, scratch, grid, own);
      const auto p = static_cast<int>(~best.mark);
      if (k == 0 && tolerance >= 0 && std::isfinite(best.size()))
        so_far.threshold = static_cast<R>(tolerance * best.size());
      if (best.size() <= so_far.threshold) break;

      const auto a = matrix.from(k, k);
      const auto old_v = v.block(l, 0, v.rows, l).as_input();
      for (int i = in_grid; i < k; i += all) trade(matrix(i, k), matrix(i, p));
      grid.combine(a.block(0, p - k, a.rows, 1).as_input(), old_v,
                   f.block(p - origin, 0, 1, l).as_input().adjoint(),
                   [&](Index i, const T& x) { buffer.vector.data[i] = x, a(i, p - k) = a(i, 0); });
      const auto u = grid.reflect(0, a.rows, [&](Index i, const T& stored, const T& element) {
        a(i, 0) = stored, v(l + i, l) = element;
      });
      for (int e = in_grid; e < l; e += all) f(p - origin, e) = f(l, e);
      if (grid.is_first()) {
        const int column = jpvt(p, 0);
        jpvt(p, 0) = jpvt(k, 0), jpvt(k, 0) = max(column, -column), norms[p] = norms[k], tau(k, 0) = u.h.tau;
      }

      const auto of_v = grid.multiply_few(old_v.adjoint(), u);
      const auto of_a = grid.multiply(a.from(0, 1).as_input().adjoint(), u, k + 1, k);
      grid.barrier();
      const auto later_f = f.from(l + 1, 0);
      grid.combine(of_a, later_f.first_cols(l).as_input(), of_v,
                   [&](Index j, const T& y) { later_f(j, l) = u.h.tau * y; });
      own = {};
      grid.combine(a.block(0, 1, 1, a.cols).as_input().adjoint(), later_f.first_cols(l + 1).as_input(),
                   v.block(l, 0, 1, l + 1).as_input().adjoint(), [&](Index j, const T& x) {
                     a(0, 1 + j) = conjugate(x);
                     downdate(norms[k + 1 + j], x) ? own.raise_to(candidate(k + 1 + j))
                                                   : void(scratch.stale_step = l);
                   });
      if (scratch.stale_step != l) continue;
      grid.for_own_rows_in_groups(a.cols - 1, [&](Index j, int lane) {
        if (!(norms[k + 1 + j].now < 0)) return;
        const R norm = length_of(a.rows - 1, lane, [&](Index i) {
          T x = a(1 + i, 1 + j);
          for (int e = 0; e <= l; ++e) multiply_subtract(x, v(l + 1 + i, e), conjugate(later_f(j, e)));
          return x;
        });
        if (lane == 0) renew(norms[k + 1 + j], norm), own.raise_to(candidate(k + 1 + j));
      });
    }
    grid.barrier();
    if (grid.is_first()) *advance = so_far;
  }

 private:
  /// The first of equals wins.
  GABBRO_KERNEL PivotCandidate candidate(Index j) const {
    return PivotCandidate::of(jpvt(j, 0) < 0 ? HUGE_VAL : norms[j].now, ~static_cast<unsigned>(j));
  }

  /// The best candidate of all threads, which is also a barrier.
  GABBRO_KERNEL PivotCandidate agree([[maybe_unused]] const backend::CooperativeMember& member,
                                     [[maybe_unused]] Scratch& scratch, [[maybe_unused]] PanelGrid<T>& grid,
                                     PivotCandidate own) const {
    if constexpr (threads > 1) {
      own = best_of_team<threads>(member, own, scratch.candidates);
      if (member.team_rank() == 0) candidates[member.league_rank()] = own;
      grid.barrier();
      for (int team = member.team_rank() % 32; team < member.league_size(); team += 32)
        own.raise_to(candidates[team]);
      own = own.among_lanes(member.team_rank() % 32);
    }
    return own;
  }

  /// Takes an element out of a norm. If too few digits would be left, it makes the norm negative and returns
  /// false.
  GABBRO_KERNEL static bool downdate(ColumnNorm<R>& norm, const T& x) {
    if (norm.now == 0) return true;
    const R left = max(1 - squared(Divisor<R>::of(norm.now)(real_part(x))) -
                           squared(Divisor<R>::of(norm.now)(imaginary_part(x))),
                       R(0));
    const bool is_stale = left * squared(norm.now / norm.reference) <= std::sqrt(epsilon);
    norm.now = is_stale ? -1 : norm.now * std::sqrt(left);
    return !is_stale;
  }

  /// Until a norm has fallen by a factor of 4, it is off by little more than the column itself is.
  GABBRO_KERNEL static void renew(ColumnNorm<R>& norm, R exact) {
    norm.now = exact;
    norm.reference = min(std::sqrt(exact) * std::sqrt(max(exact, norm.before_panel)),
                         exact / (4 * std::sqrt(std::sqrt(epsilon))));
  }

  static constexpr R epsilon = std::numeric_limits<R>::epsilon() / 2;
};

/// Brings forward the leading columns for which there were no steps left. One team.
template <class T>
struct MoveLeading {
  Matrix<T> a;
  Matrix<int> jpvt;
  const int* rank;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for (int next = *rank, j = next; j < a.cols; ++j) {
      if (jpvt(j, 0) > 0) continue;
      for (Index i = member.team_rank(); i < a.rows; i += Plain::threads) trade(a(i, j), a(i, next));
      backend::barrier(member);
      if (member.team_rank() == 0) trade(jpvt(j, 0), jpvt(next, 0));
      ++next;
    }
  }
};

template <class R>
struct FinishPivots {
  Matrix<int> jpvt;
  const Advance<R>* advance;
  int* rank;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, jpvt.rows, [&](Index j) { jpvt(j, 0) = max(jpvt(j, 0), -jpvt(j, 0)); });
    if (rank != nullptr && member.league_rank() == 0 && member.team_rank() == 0) *rank = advance->rank;
  }
};

constexpr int pivoted_qr_width = 32;

}  // namespace

template <class T>
Index GABBRO_BACKEND::geqp3_workspace(const Context& context, Index m, Index n) {
  const auto width = min<Index>(pivoted_qr_width, min(m, n));
  return PanelGrid<T>::Buffers::bytes_for(context, max(m, n)) + matrix_bytes<T>(m, width) +
         matrix_bytes<T>(n, width) + matrix_bytes<ColumnNorm<Real<T>>>(n) +
         matrix_bytes<PivotCandidate>(max_reducing_teams(context)) + matrix_bytes<Advance<Real<T>>>(1);
}

template <class Space, class T>
void geqp3(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> jpvt, bool has_leading, Matrix<T> tau,
           const Truncation& stop, int* rank) {
  using R = Real<T>;
  const Index m = a.rows, n = a.cols, steps = min(min(m, n), stop.max_rank),
              width = min<Index>(pivoted_qr_width, min(m, n));
  if (n == 0) return rank != nullptr ? set_to_zero(context, rank) : void();
  context.reserve(geqp3_workspace<T>(context, m, n));
  Workspace workspace(context);
  typename PanelGrid<T>::Buffers buffer(workspace, max(m, n));
  const auto all_v = workspace.matrix<T>(m, width), all_f = workspace.matrix<T>(n, width);
  auto* const norms = workspace.matrix<ColumnNorm<R>>(n, 1).data;
  auto* const candidates = workspace.matrix<PivotCandidate>(max_reducing_teams(context), 1).data;
  auto* const advance = workspace.matrix<Advance<R>>(1, 1).data;

  tau = tau.first_rows(min(m, n)), jpvt = jpvt.first_rows(n);
  assign(context, constant(tau, T(0), T(0)), tau);
  launch_groups("gabbro::geqp3::norms", context, n, StartColumns<T>{a, jpvt, has_leading, norms, advance});
  for (Index k = 0; k < steps; k += width) {
    const auto rest = a.from(k, k), v = all_v.block(0, 0, m - k, min(width, steps - k)),
               f = all_f.block(0, 0, n - k, v.cols);
    const auto origin = static_cast<int>(k);
    backend::launch_cooperative("gabbro::geqp3::panel", context.exec, PanelGrid<T>::teams_for(context, rest),
                                PivotedQrPanel<T>{buffer.for_launch(), a, tau, v, f, jpvt, norms, candidates,
                                                  advance, origin, stop.tolerance});
    UpdateTrailing<T>{Part::All, rest, v.as_input(), f.as_input(), origin, &advance->rank}.launch_on(context);
  }
  if (has_leading && steps < n)
    launch<Plain, void>("gabbro::geqp3::leading", context, 1, MoveLeading<T>{a, jpvt, &advance->rank});
  launch_plain("gabbro::geqp3::finish", context, n, FinishPivots<R>{jpvt, advance, rank});
}

template Index GABBRO_BACKEND::geqp3_workspace<Scalar>(const Context&, Index, Index);
template void geqp3(const Context&, Matrix<Scalar>, Matrix<int>, bool, Matrix<Scalar>, const Truncation&,
                    int*);

}  // namespace gabbro::detail
