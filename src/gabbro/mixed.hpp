// Solvers that factor in single precision and refine the solution to double, for double and double complex.
//
// They iterate to a tolerance, and so wait for exec. B is only read, and X gets the solution; either may be a
// vector. If refinement succeeds, A is left as it was. If not, the system is solved in double precision, A
// holds that solver's factors, and the Outcome has its info and the reason. X means nothing unless that info
// is 0.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/mixed.hpp>

#define GABBRO_REQUIRE_MIXED(routine)                                                     \
  static_assert(sizeof(detail::Real<T>) == 8 && detail::is_built_scalar<detail::Twin<T>>, \
                "gabbro::mixed::" routine                                                 \
                ": the scalar must be double or Kokkos::complex<double>, and its "        \
                "single precision be among the GABBRO_PRECISIONS of this build too")

namespace gabbro::mixed {

/// Solves A X = B by LU. `ipiv` gets the pivots of the last factorization.
template <class Exec, class AView, class PivotView, class BView, class XView>
[[nodiscard]] Outcome gesv(const Exec& exec, const AView& A, const PivotView& ipiv, const BView& B,
                           const XView& X, Products products = Products::Fastest) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mixed::gesv", Exec, T);
  GABBRO_REQUIRE_MIXED("gesv");
  GABBRO_REQUIRE_OUTPUT("mixed::gesv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mixed::gesv", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("mixed::gesv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("mixed::gesv", "X", Exec, XView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B).as_input();
  const auto x = detail::describe(X);
  const auto pivots = detail::describe(ipiv);
  detail::check_triangle("mixed::gesv", Uplo::Lower, detail::Argument("A", a));
  detail::check_ipiv("mixed::gesv", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_solution("mixed::gesv", Op::NoTrans, detail::Argument("A", a), detail::Argument("B", b),
                         detail::Argument("X", x));
  detail::check_option("mixed::gesv", "products", static_cast<int>(products), 3);
  detail::check_overlap("mixed::gesv", {{"A", a}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}, {"X", x}});
  return detail::Mixed<Exec, T>::gesv(detail::context_for("mixed::gesv", exec), a, pivots, b, x, products);
}

/// Solves A X = B by Cholesky, given the `uplo` triangle of a positive definite A.
template <class Exec, class AView, class BView, class XView>
[[nodiscard]] Outcome posv(const Exec& exec, Uplo uplo, const AView& A, const BView& B, const XView& X,
                           Products products = Products::Fastest) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mixed::posv", Exec, T);
  GABBRO_REQUIRE_MIXED("posv");
  GABBRO_REQUIRE_OUTPUT("mixed::posv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("mixed::posv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("mixed::posv", "X", Exec, XView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B).as_input();
  const auto x = detail::describe(X);
  detail::check_triangle("mixed::posv", uplo, detail::Argument("A", a));
  detail::check_solution("mixed::posv", Op::NoTrans, detail::Argument("A", a), detail::Argument("B", b),
                         detail::Argument("X", x));
  detail::check_option("mixed::posv", "products", static_cast<int>(products), 3);
  detail::check_overlap("mixed::posv", {{"A", a, uplo}, {"B", b}, {"X", x}});
  return detail::Mixed<Exec, T>::posv(detail::context_for("mixed::posv", exec), uplo, a, b, x, products);
}

/// Solves op(A) X = B as gabbro::gels does, except that B has the rows of op(A) and X as many as that has
/// columns. The residual is refined along with X, so it may be large.
template <class Exec, class AView, class BView, class XView>
[[nodiscard]] Outcome gels(const Exec& exec, Op op, const AView& A, const BView& B, const XView& X,
                           Products products = Products::Fastest) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mixed::gels", Exec, T);
  GABBRO_REQUIRE_MIXED("gels");
  GABBRO_REQUIRE_OUTPUT("mixed::gels", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("mixed::gels", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("mixed::gels", "X", Exec, XView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B).as_input();
  const auto x = detail::describe(X);
  detail::check_solution("mixed::gels", op, detail::Argument("A", a), detail::Argument("B", b),
                         detail::Argument("X", x));
  detail::check_option("mixed::gels", "products", static_cast<int>(products), 3);
  detail::check_overlap("mixed::gels", {{"A", a}, {"B", b}, {"X", x}});
  return detail::Mixed<Exec, T>::gels(detail::context_for("mixed::gels", exec), op, a, b, x, products);
}

}  // namespace gabbro::mixed

#undef GABBRO_REQUIRE_MIXED
