// Norms: the largest magnitude, the largest sum of a column (One) or a row (Inf), or the root of the sum of
// squares.
//
// With `result`, a rank-0 View of the matrix's real type, a call is queued on exec and does not wait. Without
// it, it waits and returns the norm. That is NaN if an element is, and otherwise infinite only if an element
// or the true norm is. An empty matrix has norm 0.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/helpers.hpp>

namespace gabbro {

/// Of a general matrix, or of a vector as one column.
template <class Exec, class AView, class ResultView>
void lange(const Exec& exec, Norm norm, const AView& A, const ResultView& result) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lange", Exec, T);
  GABBRO_REQUIRE_INPUT("lange", "A", Exec, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("lange", "result", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_data("lange", detail::Argument("A", a));
  detail::check_norm("lange", norm);
  detail::check_scalar("lange", "result", result.data());
  detail::check_overlap("lange", {{"A", a}, {"result", result.data()}});
  detail::lange(detail::context_for("lange", exec), norm, detail::whole(a), result.data());
}

template <class Exec, class AView>
[[nodiscard]] auto lange(const Exec& exec, Norm norm, const AView& A) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& result) { gabbro::lange(exec, norm, A, result); });
}

/// Of the `uplo` triangle or trapezoid of A, with ones on the diagonal if that is Diag::Unit.
template <class Exec, class AView, class ResultView>
void lantr(const Exec& exec, Norm norm, Uplo uplo, Diag diag, const AView& A, const ResultView& result) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lantr", Exec, T);
  GABBRO_REQUIRE_INPUT("lantr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("lantr", "result", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_trapezoid("lantr", uplo, diag, detail::Argument("A", a));
  detail::check_norm("lantr", norm);
  detail::check_scalar("lantr", "result", result.data());
  detail::check_overlap("lantr", {{"A", a, uplo, diag}, {"result", result.data()}});
  detail::lange(detail::context_for("lantr", exec), norm, detail::triangle(a, uplo, diag), result.data());
}

template <class Exec, class AView>
[[nodiscard]] auto lantr(const Exec& exec, Norm norm, Uplo uplo, Diag diag, const AView& A) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& result) { gabbro::lantr(exec, norm, uplo, diag, A, result); });
}

/// Of a Hermitian matrix, given its `uplo` triangle. The diagonal is taken as real.
template <class Exec, class AView, class ResultView>
void lanhe(const Exec& exec, Norm norm, Uplo uplo, const AView& A, const ResultView& result) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lanhe", Exec, T);
  GABBRO_REQUIRE_INPUT("lanhe", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("lanhe", "result", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_triangle("lanhe", uplo, detail::Argument("A", a));
  detail::check_norm("lanhe", norm);
  detail::check_scalar("lanhe", "result", result.data());
  detail::check_overlap("lanhe", {{"A", a, uplo}, {"result", result.data()}});
  detail::lansy(detail::context_for("lanhe", exec), detail::Symmetry::Hermitian, norm, uplo, a,
                result.data());
}

template <class Exec, class AView>
[[nodiscard]] auto lanhe(const Exec& exec, Norm norm, Uplo uplo, const AView& A) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& result) { gabbro::lanhe(exec, norm, uplo, A, result); });
}

/// Of a symmetric matrix, given its `uplo` triangle.
template <class Exec, class AView, class ResultView>
void lansy(const Exec& exec, Norm norm, Uplo uplo, const AView& A, const ResultView& result) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lansy", Exec, T);
  GABBRO_REQUIRE_INPUT("lansy", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("lansy", "result", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_triangle("lansy", uplo, detail::Argument("A", a));
  detail::check_norm("lansy", norm);
  detail::check_scalar("lansy", "result", result.data());
  detail::check_overlap("lansy", {{"A", a, uplo}, {"result", result.data()}});
  detail::lansy(detail::context_for("lansy", exec), detail::Symmetry::Symmetric, norm, uplo, a,
                result.data());
}

template <class Exec, class AView>
[[nodiscard]] auto lansy(const Exec& exec, Norm norm, Uplo uplo, const AView& A) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& result) { gabbro::lansy(exec, norm, uplo, A, result); });
}

}  // namespace gabbro
