// The extreme eigenpairs of a Hermitian operator.
#pragma once

#include <gabbro/detail/sparse_operators.hpp>

namespace gabbro::detail {

template <class Exec, class ValueView, class XView, class M>
sparse::Report eigenpairs(const Exec& exec, sparse::Which which, const Pencil<Exec, ScalarOf<XView>>& pencil,
                          const ValueView& values, const XView& X, const sparse::Options& options, M& m) {
  using T = ScalarOf<XView>;
  GABBRO_REQUIRE_BUILT("sparse::lobpcg", Exec, T);
  GABBRO_REQUIRE_OUTPUT("sparse::lobpcg", "values", Exec, ValueView, Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sparse::lobpcg", "X", Exec, XView, T, 1, 2, "1 or 2");
  return detail::lobpcg(context_for("sparse::lobpcg", exec), which, pencil,
                        inverse_of<Exec, T>(m, length_of(X)), describe(values), describe(X), options);
}

}  // namespace gabbro::detail

namespace gabbro::sparse {

/// As many eigenpairs as X has columns, by LOBPCG, the most extreme first. Waits for exec.
///
/// X comes in as the first guess, or as zeros for a random one, and leaves with orthonormal columns. A and M
/// are as for the solvers; M helps with Which::Smallest if it is near the inverse of a positive definite A.
///
/// The residual is the Frobenius norm of A X - X diag(values). It must come under max(rtol |A|, atol), where
/// |A| is the largest magnitude among the eigenvalues that the iteration has estimated. Unless it is under
/// atol, each pair's own residual must also be under sqrt(rtol) times its eigenvalue, or at the level of
/// rounding. A pair that has converged adds no more vectors to the search.
template <class Exec, class AOperator, class ValueView, class XView,
          class MOperator = detail::NoPreconditioner>
[[nodiscard]] Report lobpcg(const Exec& exec, Which which, AOperator&& A, const ValueView& values,
                            const XView& X, const Options& options = {}, MOperator&& M = {}) {
  using T = detail::ScalarOf<XView>;
  const Index n = detail::length_of(X);
  return detail::eigenpairs(exec, which, {detail::operator_of<Exec, T>(A, n, n), {}}, values, X, options, M);
}

/// The same for A x = w B x, where B is Hermitian and positive definite, and a matrix or a callable. X leaves
/// with X^H B X = I. The residual is that of A X - B X diag(values), and the tolerances that are relative to
/// an eigenvalue are multiplied by the norm of B x.
template <class Exec, class AOperator, class BOperator, class ValueView, class XView,
          class MOperator = detail::NoPreconditioner,
          class = std::enable_if_t<!Kokkos::is_view<std::decay_t<BOperator>>::value>>
[[nodiscard]] Report lobpcg(const Exec& exec, Which which, AOperator&& A, BOperator&& B,
                            const ValueView& values, const XView& X, const Options& options = {},
                            MOperator&& M = {}) {
  using T = detail::ScalarOf<XView>;
  const Index n = detail::length_of(X);
  return detail::eigenpairs(exec, which,
                            {detail::operator_of<Exec, T>(A, n, n), detail::operator_of<Exec, T>(B, n, n)},
                            values, X, options, M);
}

}  // namespace gabbro::sparse
