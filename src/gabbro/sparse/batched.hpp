// Many small sparse systems that share a pattern, with Jacobi's preconditioner. Queued on exec.
//
// A gives the pattern, and its own values are not read. values(s, k) is entry k of system s, in the order in
// which A stores its entries. B(s, i) and X(s, i) are the right-hand side and the solution of system s, and X
// comes in as the first guess. outcomes(s) says how system s has ended. The options and the stopping test are
// those of the solvers for one system, but without `scale` and `monitor`.
//
// A team solves each system by itself, so one that fails does not disturb the others. A row with a zero on
// the diagonal is divided by its 1-norm instead. If an index of A is out of range, every outcome is a
// breakdown and X is left alone.
#pragma once

#include <gabbro/detail/sparse_describe.hpp>

namespace gabbro::detail {

template <class Exec, class AMatrix, class Values, class BView, class XView, class Outcomes>
void solve_systems(const char* routine, const Exec& exec, sparse::Method method, const AMatrix& A,
                   const Values& values, const BView& B, const XView& X, const Outcomes& outcomes,
                   const sparse::Options& options) {
  using T = ScalarOf<XView>;
  GABBRO_REQUIRE_BUILT("sparse::batched", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::batched", "A", Exec, AMatrix, SparseScalar<AMatrix>);
  GABBRO_REQUIRE_INPUT("sparse::batched", "values", Exec, Values, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("sparse::batched", "B", Exec, BView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("sparse::batched", "X", Exec, XView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("sparse::batched", "outcomes", Exec, Outcomes, sparse::Outcome, 1, 1, "1");
  solve_batch<Exec, T>(routine, context_for(routine, exec), method,
                       {describe_sparse(routine, A), describe(values).as_input(), describe(B).as_input(),
                        describe(X), describe(outcomes)},
                       options);
}

}  // namespace gabbro::detail

namespace gabbro::sparse::batched {

/// Conjugate gradients, for Hermitian positive definite systems.
template <class Exec, class AMatrix, class Values, class BView, class XView, class Outcomes>
void cg(const Exec& exec, const AMatrix& A, const Values& values, const BView& B, const XView& X,
        const Outcomes& outcomes, const Options& options = {}) {
  detail::solve_systems("sparse::batched::cg", exec, Method::Cg, A, values, B, X, outcomes, options);
}

/// For any square systems.
template <class Exec, class AMatrix, class Values, class BView, class XView, class Outcomes>
void bicgstab(const Exec& exec, const AMatrix& A, const Values& values, const BView& B, const XView& X,
              const Outcomes& outcomes, const Options& options = {}) {
  detail::solve_systems("sparse::batched::bicgstab", exec, Method::Bicgstab, A, values, B, X, outcomes,
                        options);
}

/// Restarted GMRES, for any square systems.
template <class Exec, class AMatrix, class Values, class BView, class XView, class Outcomes>
void gmres(const Exec& exec, const AMatrix& A, const Values& values, const BView& B, const XView& X,
           const Outcomes& outcomes, const Options& options = {}) {
  detail::solve_systems("sparse::batched::gmres", exec, Method::Gmres, A, values, B, X, outcomes, options);
}

}  // namespace gabbro::sparse::batched
