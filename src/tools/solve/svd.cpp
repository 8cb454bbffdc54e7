// What the dense SVD gives: least squares of any rank, and the largest singular triplets.
#include <gabbro/detail/require.hpp>

#include "problem.hpp"

namespace gabbro::solve {
namespace {

template <class T>
using SingularValues = Kokkos::View<detail::Real<T>*, Exec::memory_space>;

template <class View>
std::vector<double> leading_values(const View& s, Index count) {
  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), s);
  return {values.data(), values.data() + count};
}

template <class View>
auto leading_block(const View& a, Index rows, Index cols) {
  return Kokkos::subview(a, std::pair<Index, Index>(0, rows), std::pair<Index, Index>(0, cols));
}

/// Whether one of A's singular values has few digits left only because other rows or columns are far larger.
/// A cannot be scaled for the solve, since that would change the least residual or the least norm. `a` is
/// overwritten.
template <class T>
bool has_hidden_value(const Problem<T>& problem, const std::vector<double>& values, const Dense<T>& a) {
  const double threshold = rank_threshold<T>(problem.traits);
  const double few_digits = std::max(threshold, eps<T> / std::cbrt(eps<T>));
  if (values.empty() || values.back() >= few_digits * values[0]) return false;

  const SingularValues<T> s("scaled values", values.size());
  sparse::to_dense(problem.exec, Scaled<T>(problem, {Scaling::UnitRow, Scaling::UnitColumn}).a, a);
  if (gesvd(problem.exec, a, s) != 0) return true;
  const std::vector<double> scaled = leading_values(s, s.extent(0));
  for (std::size_t k = 1; k < values.size(); ++k) {
    const double share = values[k] / values[0];
    if (share <= few_digits && scaled[k] / scaled[0] > 1e3 * std::max(share, threshold)) return true;
  }
  return false;
}

/// The Frobenius norm of A X - Y diag(s).
template <class T>
double triplet_residual(const Exec& exec, const sparse::Csr<T>& a, const Dense<T>& x, const Dense<T>& y,
                        const std::vector<double>& s) {
  const Dense<T> r("r", y.extent(0), y.extent(1));
  sparse::spmv(exec, 1, a, x, 0, r);
  for (std::size_t j = 0; j < s.size(); ++j) {
    const auto column = [&](const Dense<T>& view) -> Dense<T> {
      return Kokkos::subview(view, Kokkos::ALL, std::make_pair(j, j + 1));
    };
    geadd(exec, static_cast<detail::Real<T>>(-s[j]), column(y), 1, column(r));
  }
  return lange(exec, Norm::Frobenius, r);
}

}  // namespace

template <class T>
void solve_by_svd(Problem<T>& problem, Attempt& attempt) {
  const Exec& exec = problem.exec;
  const Index m = problem.traits.rows, n = problem.traits.cols, count = problem.b.extent(1);
  const Kokkos::Timer timer;
  const Dense<T> a("A", m, n), b("b", std::max(m, n), count);
  const SingularValues<T> s("singular values", std::min(m, n));
  sparse::to_dense(exec, problem.a, a);
  lacpy(exec, Uplo::General, problem.b, leading_block(b, m, count));
  attempt.setup_seconds = timer.seconds();

  const Ranked found = gelsd(exec, a, b, s, rank_threshold<T>(problem.traits));
  lacpy(exec, Uplo::General, leading_block(b, n, count), problem.x);
  const std::vector<double> values = leading_values(s, s.extent(0));
  attempt.rank = found.rank;
  if (found.rank > 0) attempt.rcond = values[found.rank - 1] / values[0];
  problem.measure(attempt);
  if (found.rank < m) attempt.backward_error.reset();  // The least residual need not be small.
  attempt.history = {lange(exec, Norm::Frobenius, problem.b), attempt.residual.value_or(0)};

  if (found.info != 0 || !std::isfinite(attempt.history.back())) {
    attempt.fail(Status::Breakdown, "the solution has overflowed");
  } else if (has_hidden_value(problem, values, a)) {
    const std::string cause = "the largest rows or columns of A hide the others from the SVD";
    if (problem.options.solver) {
      attempt.notes.push_back(cause);
    } else {
      attempt.fail(Status::Breakdown, cause + "; scale them, or accept that with --solver SVD");
    }
  }
  attempt.solve_seconds = timer.seconds() - attempt.setup_seconds;
}

template <class T>
void find_singular_triplets(Problem<T>& problem, Attempt& attempt) {
  const Exec& exec = problem.exec;
  const Options& options = problem.options;
  const Index m = problem.traits.rows, n = problem.traits.cols, side = std::min(m, n),
              count = options.triplets.value_or(1);
  const Kokkos::Timer timer;
  const Dense<T> a("A", m, n), u("U", m, side), vh("VH", side, n);
  const SingularValues<T> s("singular values", side);
  sparse::to_dense(exec, problem.a, a);
  attempt.setup_seconds = timer.seconds();

  const int info = gesvd(exec, a, s, u, vh);
  problem.left = Dense<T>("U", m, count), problem.x = Dense<T>("V", n, count);
  lacpy(exec, Uplo::General, leading_block(u, m, count), problem.left);
  transpose(exec, leading_block(vh, count, n), problem.x, Op::ConjTrans);
  std::vector<double> values = leading_values(s, side);
  const double zero = rank_threshold<T>(problem.traits) * values[0];
  const Index rank = std::count_if(values.begin(), values.end(), [&](double value) { return value > zero; });
  values.resize(count);

  const auto adjoint = sparse::transpose(exec, problem.a, Op::ConjTrans);
  const double residual = std::hypot(triplet_residual<T>(exec, problem.a, problem.x, problem.left, values),
                                     triplet_residual<T>(exec, adjoint, problem.left, problem.x, values));
  attempt.solve_seconds = timer.seconds() - attempt.setup_seconds;
  if (info != 0 || !std::isfinite(residual))
    return attempt.fail(Status::Breakdown, "the singular values overflow");

  const double backward_error = residual == 0 ? 0 : residual / lange(exec, Norm::Frobenius, problem.a.values);
  attempt.residual = residual, attempt.backward_error = backward_error, attempt.history = {residual};
  if (!(backward_error <= worst_backward_error<T>))
    return attempt.fail(Status::Breakdown, "the backward error is large");
  if (options.has_tolerance() && !(residual <= options.atol || backward_error <= options.rtol))
    return attempt.fail(Status::Breakdown, "rounding keeps the residual above the tolerance");
  if (rank < count)
    attempt.notes.push_back(
        detail::sentence("the values from number ", rank + 1, " on cannot be told from zero"));
  attempt.rank = rank, attempt.singular_values = std::move(values);
}

#define INSTANTIATE(T)                               \
  template void solve_by_svd(Problem<T>&, Attempt&); \
  template void find_singular_triplets(Problem<T>&, Attempt&);
GABBRO_FOR_REAL(INSTANTIATE)
GABBRO_FOR_COMPLEX(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::solve
