// The extreme eigenpairs of a Hermitian operator.
#pragma once

#include <gabbro/detail/sparse_operators.hpp>

namespace gabbro::sparse {

/// As many eigenpairs as X has columns, by LOBPCG, the most extreme first. Waits for exec.
///
/// X comes in as the first guess, or as zeros for a random one, and leaves with orthonormal columns. A and M
/// are as for the solvers; M helps with Which::Smallest if it is near the inverse of a positive definite A.
///
/// The residual is the Frobenius norm of A X - X diag(values). It must come under max(rtol |A|, atol), where
/// |A| is the largest magnitude among the eigenvalues that the iteration has estimated. Unless it is under
/// atol, each pair's own residual must also be under sqrt(rtol) times its eigenvalue, or at the level of
/// rounding.
template <class Exec, class AOperator, class ValueView, class XView,
          class MOperator = detail::NoPreconditioner>
[[nodiscard]] Report lobpcg(const Exec& exec, Which which, AOperator&& A, const ValueView& values,
                            const XView& X, const Options& options = {}, MOperator&& M = {}) {
  using T = detail::ScalarOf<XView>;
  GABBRO_REQUIRE_BUILT("sparse::lobpcg", Exec, T);
  GABBRO_REQUIRE_OUTPUT("sparse::lobpcg", "values", Exec, ValueView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sparse::lobpcg", "X", Exec, XView, T, 1, 2, "1 or 2");
  const Index n = detail::length_of(X);
  return detail::lobpcg(detail::context_for("sparse::lobpcg", exec), which,
                        detail::operator_of<Exec, T>(A, n, n), detail::inverse_of<Exec, T>(M, n),
                        detail::describe(values), detail::describe(X), options);
}

}  // namespace gabbro::sparse
