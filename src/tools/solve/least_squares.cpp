// Dense least squares and least norms, by QR.
#include <numeric>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

using Pivots = Kokkos::View<int*, Exec::memory_space>;

template <class T>
auto top(const Dense<T>& a, Index rows, Index cols) {
  return Kokkos::subview(a, std::pair<Index, Index>(0, rows), std::pair<Index, Index>(0, cols));
}

/// Given the factors of a scaled A.
template <class T>
bool has_full_rank(const Problem<T>& problem, const Dense<T>& factors, Attempt& attempt) {
  const Index m = factors.extent(0), n = factors.extent(1), rank = std::min(m, n);
  attempt.rcond = trcon(problem.exec, m >= n ? Norm::One : Norm::Inf, m >= n ? Uplo::Upper : Uplo::Lower,
                        Diag::NonUnit, top(factors, rank, rank));
  if (attempt.rcond > rank_threshold<T>(problem.traits)) {
    attempt.rank = rank;
    return true;
  }
  attempt.fail(Status::Singular, rank_deficiency);
  return false;
}

/// The swaps that sort the rows by falling size.
Pivots heaviest_first(const std::vector<double>& sizes) {
  Pivots swaps("swaps", sizes.size());
  const auto on_host = Kokkos::create_mirror_view(swaps);
  std::vector<int> wanted(sizes.size());
  std::iota(wanted.begin(), wanted.end(), 0);
  std::vector<int> row_at = wanted, place_of = wanted;
  std::stable_sort(wanted.begin(), wanted.end(), [&](int i, int j) { return sizes[i] > sizes[j]; });
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    const int place = place_of[wanted[k]];
    on_host(k) = place + 1;
    row_at[place] = row_at[k], place_of[row_at[k]] = place;
  }
  Kokkos::deep_copy(swaps, on_host);
  return swaps;
}

/// Where some rows weigh far more than others, Householder's QR is stable only with its rows and columns
/// pivoted (Powell and Reid, 1969). LU factorizations choose those pivots beforehand. `a` is room for A.
template <class T>
void solve_stiff(Problem<T>& problem, const Dense<T>& a, Attempt& attempt) {
  const Exec& exec = problem.exec;
  const Index m = a.extent(0), n = a.extent(1), count = problem.b.extent(1);
  const Kokkos::View<T**, Kokkos::LayoutStride, Exec::memory_space> transposed(
      a.data(), Kokkos::LayoutStride(n, m, m, 1));
  const Kokkos::View<T*, Exec::memory_space> tau("tau", n);
  geqrf(exec, a, tau);
  if (!has_full_rank(problem, a, attempt)) return;

  const Pivots sorting = heaviest_first(problem.row_sizes), columns("columns", n), rows("rows", n);
  const auto load_sorted = [&] { sparse::to_dense(exec, problem.a, a), laswp(exec, a, 1, m, sorting); };
  load_sorted();
  static_cast<void>(getrf(exec, transposed, columns));
  load_sorted(), laswp(exec, transposed, 1, n, columns);
  static_cast<void>(getrf(exec, a, rows));
  load_sorted(), laswp(exec, transposed, 1, n, columns), laswp(exec, a, 1, n, rows);
  geqrf(exec, a, tau);

  const Dense<T> c("c", m, count);
  lacpy(exec, Uplo::General, problem.b, c);
  laswp(exec, c, 1, m, sorting), laswp(exec, c, 1, n, rows);
  unmqr(exec, Side::Left, Op::ConjTrans, a, tau, c);
  lacpy(exec, Uplo::General, top(c, n, count), problem.x);
  trsm(exec, Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, top(a, n, n), problem.x);
  laswp(exec, problem.x, 1, n, columns, -1);

  // The residual that the factors imply must be the true one, in the light rows too.
  laset(exec, Uplo::General, 0, 0, top(c, n, count));
  unmqr(exec, Side::Left, Op::NoTrans, a, tau, c);
  laswp(exec, c, 1, n, rows, -1), laswp(exec, c, 1, m, sorting, -1);
  geadd(exec, -1, problem.residual(), 1, c);
  if (!(problem.by_unit_rows(c, problem.x, problem.b).backward_error <= worst_backward_error<T>))
    attempt.fail(Status::Breakdown, "rounding in the heavy rows has spoiled the light ones");
}

template <class T>
void solve_plain(Problem<T>& problem, const Scaled<T>& scaled, const Dense<T>& a, Attempt& attempt) {
  const Exec& exec = problem.exec;
  const Index m = a.extent(0), n = a.extent(1), count = problem.b.extent(1);
  const Dense<T> b("b", std::max(m, n), count);
  lacpy(exec, Uplo::General, problem.b, top(b, m, count));
  scaled.apply(top(b, m, count));
  static_cast<void>(gels(exec, Op::NoTrans, a, b));  // A zero in R shows in its condition.
  if (!has_full_rank(problem, a, attempt)) return;
  lacpy(exec, Uplo::General, top(b, n, count), problem.x);
  scaled.undo(problem.x);
}

}  // namespace

template <class T>
void solve_least_squares(Problem<T>& problem, const Scaled<T>& scaled, const Dense<T>& a, Attempt& attempt) {
  problem.traits.is_stiff() ? solve_stiff(problem, a, attempt) : solve_plain(problem, scaled, a, attempt);
  if (attempt.status == Status::Singular) return;
  problem.measure(attempt);
  attempt.history = {lange(problem.exec, Norm::Frobenius, problem.b), attempt.residual.value_or(0)};
  if (!std::isfinite(attempt.history.back())) attempt.fail(Status::Breakdown, "the solution has overflowed");
}

#define INSTANTIATE(T) \
  template void solve_least_squares(Problem<T>&, const Scaled<T>&, const Dense<T>&, Attempt&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
