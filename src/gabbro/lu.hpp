// General systems, by LU factorization. `ipiv` is a rank-1 View of int, and `info` a rank-0 one.
// A call is queued on exec, and does not wait unless it returns its result.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/inverse.hpp>
#include <gabbro/detail/entries/lu.hpp>

namespace gabbro {

/// Factors the m x n matrix A = P L U in place, with partial pivoting. L has a unit diagonal, which is not
/// stored.
///
/// Row k was swapped with row ipiv(k), both counted from 1, for the first min(m, n) rows. `info` becomes 0,
/// or k if U(k, k) is the first that is exactly zero; the factorization is completed all the same.
template <class Exec, class AView, class PivotView, class InfoView>
void getrf(const Exec& exec, const AView& A, const PivotView& ipiv, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("getrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("getrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("getrf", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("getrf", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  detail::check_ipiv("getrf", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("getrf", info.data());
  detail::check_overlap(
      "getrf", {{"A", a}, {"ipiv", pivots.first_rows(detail::min(a.rows, a.cols))}, {"info", info.data()}});
  detail::getrf(detail::context_for("getrf", exec), a, pivots, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class PivotView>
[[nodiscard]] int getrf(const Exec& exec, const AView& A, const PivotView& ipiv) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::getrf(exec, A, ipiv, info); });
}

/// Factors A = L U without pivoting, which is stable only for such matrices as diagonally dominant ones.
///
/// `info` becomes 0, or k if U(k, k) is the first that is exactly zero; the column under it is then not
/// divided.
template <class Exec, class AView, class InfoView>
void getrf_nopiv(const Exec& exec, const AView& A, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("getrf_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("getrf_nopiv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("getrf_nopiv", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  detail::check_data("getrf_nopiv", detail::Argument("A", a));
  detail::check_info("getrf_nopiv", info.data());
  detail::check_overlap("getrf_nopiv", {{"A", a}, {"info", info.data()}});
  detail::getrf(detail::context_for("getrf_nopiv", exec), a, {}, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView>
[[nodiscard]] int getrf_nopiv(const Exec& exec, const AView& A) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::getrf_nopiv(exec, A, info); });
}

/// Overwrites B (n x nrhs, or a vector) with the X that solves op(A) X = B, given getrf's A and ipiv.
/// Unless k <= ipiv(k) <= n for every k, all of B becomes NaN.
template <class Exec, class AView, class PivotView, class BView>
void getrs(const Exec& exec, Op op, const AView& A, const PivotView& ipiv, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("getrs", Exec, T);
  GABBRO_REQUIRE_INPUT("getrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("getrs", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("getrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto pivots = detail::describe(ipiv).as_input();
  const auto b = detail::describe(B);
  detail::check_lu_system("getrs", op, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv("getrs", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_overlap("getrs", {{"A", a}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}});
  detail::getrs(detail::context_for("getrs", exec), op, a, pivots, b);
}

/// The same, given getrf_nopiv's A.
template <class Exec, class AView, class BView>
void getrs_nopiv(const Exec& exec, Op op, const AView& A, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("getrs_nopiv", Exec, T);
  GABBRO_REQUIRE_INPUT("getrs_nopiv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("getrs_nopiv", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_lu_system("getrs_nopiv", op, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_overlap("getrs_nopiv", {{"A", a}, {"B", b}});
  detail::getrs(detail::context_for("getrs_nopiv", exec), op, a, {}, b);
}

/// Solves A X = B: getrf, then getrs. `info` is getrf's; unless it is 0, B is left as it was.
template <class Exec, class AView, class PivotView, class BView, class InfoView>
void gesv(const Exec& exec, const AView& A, const PivotView& ipiv, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gesv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gesv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesv", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gesv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gesv", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  const auto b = detail::describe(B);
  detail::check_lu_system("gesv", Op::NoTrans, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv("gesv", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("gesv", info.data());
  detail::check_overlap("gesv",
                        {{"A", a}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}, {"info", info.data()}});
  detail::gesv(detail::context_for("gesv", exec), a, pivots, b, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class PivotView, class BView>
[[nodiscard]] int gesv(const Exec& exec, const AView& A, const PivotView& ipiv, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gesv(exec, A, ipiv, B, info); });
}

/// Overwrites getrf's factors with A^-1. `info` becomes 0, or k if U(k, k) is the first zero; A is then left
/// as it was. Unless k <= ipiv(k) <= n for every k, all of A becomes NaN and info `wrong_pivots`.
template <class Exec, class AView, class PivotView, class InfoView>
void getri(const Exec& exec, const AView& A, const PivotView& ipiv, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("getri", Exec, T);
  GABBRO_REQUIRE_OUTPUT("getri", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("getri", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("getri", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv).as_input();
  detail::check_triangle("getri", Uplo::Lower, detail::Argument("A", a));
  detail::check_ipiv("getri", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("getri", info.data());
  detail::check_overlap("getri", {{"A", a}, {"ipiv", pivots.first_rows(a.rows)}, {"info", info.data()}});
  detail::getri(detail::context_for("getri", exec), a, pivots, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class PivotView>
[[nodiscard]] int getri(const Exec& exec, const AView& A, const PivotView& ipiv) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::getri(exec, A, ipiv, info); });
}

/// Estimates rcond = 1 / (|A| |A^-1|) in Norm::One or Norm::Inf, from getrf's factors.
///
/// `anorm` is that norm of the matrix before it was factored: a number, or the rank-0 View to which lange
/// wrote it. The estimate is never too small, and seldom more than three times too large. It is 0 if A is
/// singular or A^-1 overflows.
template <class Exec, class AView, class Size, class ResultView>
void gecon(const Exec& exec, Norm norm, const AView& A, const Size& anorm, const ResultView& rcond) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gecon", Exec, T);
  GABBRO_REQUIRE_INPUT("gecon", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gecon", "rcond", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_norm("gecon", norm, true);
  detail::check_triangle("gecon", Uplo::Lower, detail::Argument("A", a));
  detail::check_scalar("gecon", "rcond", rcond.data());
  detail::check_overlap("gecon", {{"A", a}, {"rcond", rcond.data()}});
  detail::gecon(detail::context_for("gecon", exec), norm, a,
                detail::norm_argument<Exec, detail::Real<T>>("gecon", anorm), rcond.data());
}

/// The same, but waits for exec and returns rcond.
template <class Exec, class AView, class Size>
[[nodiscard]] auto gecon(const Exec& exec, Norm norm, const AView& A, const Size& anorm) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& rcond) { gabbro::gecon(exec, norm, A, anorm, rcond); });
}

/// Swaps row k of A with row ipiv(k), for k from k1 to k2, or with incx = -1 from k2 down to k1.
///
/// Rows and the entries of ipiv are counted from 1, as in LAPACK. If one of those pivots names no row of A,
/// all of A becomes NaN.
template <class Exec, class AView, class PivotView>
void laswp(const Exec& exec, const AView& A, Index k1, Index k2, const PivotView& ipiv, int incx = 1) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("laswp", Exec, T);
  GABBRO_REQUIRE_OUTPUT("laswp", "A", Exec, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_INPUT("laswp", "ipiv", Exec, PivotView, int, 1, 1, "1");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv).as_input();
  detail::check_swaps("laswp", detail::Argument("A", a), k1, k2, detail::Argument("ipiv", pivots), incx);
  detail::check_overlap("laswp", {{"A", a}, {"ipiv", pivots.first_rows(k2).from(k1 - 1, 0)}});
  detail::laswp(detail::context_for("laswp", exec), a, k1 - 1, k2, pivots, incx < 0);
}

}  // namespace gabbro
