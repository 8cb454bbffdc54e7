// Factorizations that reveal a rank, and least squares where A may lack full rank.
//
// `rank` and `info` are rank-0 Views of int. A call that has them is queued on exec, and one without them
// waits and returns them.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/svd.hpp>

namespace gabbro::detail {

template <class Exec, class AView, class PivotView, class TauView>
void pivoted_qr(const Exec& exec, const AView& A, const PivotView& jpvt, const TauView& tau,
                const Truncation& stop, int* rank) {
  using T = ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("geqp3", Exec, T);
  GABBRO_REQUIRE_OUTPUT("geqp3", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("geqp3", "jpvt", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("geqp3", "tau", Exec, TauView, T, 1, 1, "1");
  const auto a = describe(A), factors = describe(tau);
  const auto pivots = describe(jpvt);
  const Index steps = min(a.rows, a.cols);
  check_length("geqp3", Argument("jpvt", pivots), a.cols, Argument("A", a));
  check_length("geqp3", Argument("tau", factors), steps, Argument("A", a));
  check_truncation("geqp3", stop);
  check_overlap(
      "geqp3",
      {{"A", a}, {"jpvt", pivots.first_rows(a.cols)}, {"tau", factors.first_rows(steps)}, {"rank", rank}});
  geqp3(context_for("geqp3", exec), a, pivots, false, factors, stop, rank);
}

}  // namespace gabbro::detail

namespace gabbro {

/// Factors the m x n matrix A P = Q R, each time taking the column of largest remaining norm. Q and R are
/// stored as by geqrf. Column j of A P is column jpvt(j) of A, counted from 1. Unlike LAPACK's, `jpvt` is
/// only written.
template <class Exec, class AView, class PivotView, class TauView>
void geqp3(const Exec& exec, const AView& A, const PivotView& jpvt, const TauView& tau) {
  detail::pivoted_qr(exec, A, jpvt, tau, {}, nullptr);
}

/// The same, but stops after `rank` columns, at a cost in proportion. The rest of A then holds what Q^H
/// leaves of it, and the rest of tau is 0. The tolerance is a share of the first column's norm, and by
/// default there is none.
template <class Exec, class AView, class PivotView, class TauView, class RankView>
void geqp3(const Exec& exec, const AView& A, const PivotView& jpvt, const TauView& tau,
           const Truncation& stop, const RankView& rank) {
  GABBRO_REQUIRE_OUTPUT("geqp3", "rank", Exec, RankView, int, 0, 0, "0");
  detail::check_scalar("geqp3", "rank", rank.data());
  detail::pivoted_qr(exec, A, jpvt, tau, stop, rank.data());
}

template <class Exec, class AView, class PivotView, class TauView>
[[nodiscard]] int geqp3(const Exec& exec, const AView& A, const PivotView& jpvt, const TauView& tau,
                        const Truncation& stop) {
  return detail::awaited<int>(exec, [&](const auto& rank) { gabbro::geqp3(exec, A, jpvt, tau, stop, rank); });
}

/// Factors the positive semidefinite P^T A P = L L^H or U^H U in its `uplo` triangle, each time taking the
/// largest remaining element of the diagonal. Row j of P^T A is row piv(j) of A, counted from 1.
///
/// It stops after `rank` steps, at a cost in proportion, and the rest of the triangle then holds the Schur
/// complement. The tolerance is a share of the largest element of A's diagonal, and by default n roundings. A
/// NaN there stops it too. `info` becomes 0 if the rank is n, and otherwise 1.
template <class Exec, class AView, class PivotView, class RankView, class InfoView>
void pstrf(const Exec& exec, Uplo uplo, const AView& A, const PivotView& piv, const Truncation& stop,
           const RankView& rank, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("pstrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("pstrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("pstrf", "piv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("pstrf", "rank", Exec, RankView, int, 0, 0, "0");
  GABBRO_REQUIRE_OUTPUT("pstrf", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(piv);
  detail::check_triangle("pstrf", uplo, detail::Argument("A", a));
  detail::check_length("pstrf", detail::Argument("piv", pivots), a.rows, detail::Argument("A", a));
  detail::check_truncation("pstrf", stop);
  detail::check_scalar("pstrf", "rank", rank.data()), detail::check_info("pstrf", info.data());
  detail::check_overlap(
      "pstrf",
      {{"A", a, uplo}, {"piv", pivots.first_rows(a.rows)}, {"rank", rank.data()}, {"info", info.data()}});
  detail::pstrf(detail::context_for("pstrf", exec), uplo, a, pivots, stop, false, rank.data(), info.data());
}

template <class Exec, class AView, class PivotView>
[[nodiscard]] Ranked pstrf(const Exec& exec, Uplo uplo, const AView& A, const PivotView& piv,
                           const Truncation& stop = {}) {
  return detail::awaited_rank(
      exec, [&](const auto& rank, const auto& info) { gabbro::pstrf(exec, uplo, A, piv, stop, rank, info); });
}

/// Finds the X of least norm among those that minimize |A X - B|, by the SVD. A is m x n, and is only read.
///
/// B has max(m, n) rows. Its first m hold the right-hand sides, and its first n become X. If the rank is n,
/// the rows under X have the norm of the residual. s gets the singular values, of which those up to `rcond`
/// times the largest count as 0. A negative `rcond` stands for max(m, n) times the machine epsilon. `info`
/// becomes 0, or 1 if A or B holds an Inf or NaN; B is then left as it was.
template <class Exec, class AView, class BView, class SView, class RankView, class InfoView>
void gelsd(const Exec& exec, const AView& A, const BView& B, const SView& s, double rcond,
           const RankView& rank, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gelsd", Exec, T);
  GABBRO_REQUIRE_INPUT("gelsd", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gelsd", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gelsd", "s", Exec, SView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gelsd", "rank", Exec, RankView, int, 0, 0, "0");
  GABBRO_REQUIRE_OUTPUT("gelsd", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  const auto values = detail::describe(s);
  const Index count = detail::min(a.rows, a.cols);
  detail::check_least_squares("gelsd", Op::NoTrans, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_length("gelsd", detail::Argument("s", values), count, detail::Argument("A", a));
  detail::check_rcond("gelsd", rcond);
  detail::check_scalar("gelsd", "rank", rank.data()), detail::check_info("gelsd", info.data());
  detail::check_overlap(
      "gelsd",
      {{"A", a}, {"B", b}, {"s", values.first_rows(count)}, {"rank", rank.data()}, {"info", info.data()}});
  detail::gelsd(detail::context_for("gelsd", exec), a, b, values, rcond, detail::Matrix<T>(), rank.data(),
                info.data());
}

template <class Exec, class AView, class BView, class SView>
[[nodiscard]] Ranked gelsd(const Exec& exec, const AView& A, const BView& B, const SView& s,
                           double rcond = -1) {
  return detail::awaited_rank(
      exec, [&](const auto& rank, const auto& info) { gabbro::gelsd(exec, A, B, s, rcond, rank, info); });
}

/// gelsd's problem by a pivoted QR factorization, whose column order goes to `jpvt`. The rank is the order of
/// the largest leading block of R whose condition number is estimated to be under 1 / rcond.
template <class Exec, class AView, class BView, class PivotView, class RankView, class InfoView>
void gelsy(const Exec& exec, const AView& A, const BView& B, const PivotView& jpvt, double rcond,
           const RankView& rank, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gelsy", Exec, T);
  GABBRO_REQUIRE_INPUT("gelsy", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gelsy", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gelsy", "jpvt", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gelsy", "rank", Exec, RankView, int, 0, 0, "0");
  GABBRO_REQUIRE_OUTPUT("gelsy", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  const auto pivots = detail::describe(jpvt);
  detail::check_least_squares("gelsy", Op::NoTrans, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_length("gelsy", detail::Argument("jpvt", pivots), a.cols, detail::Argument("A", a));
  detail::check_rcond("gelsy", rcond);
  detail::check_scalar("gelsy", "rank", rank.data()), detail::check_info("gelsy", info.data());
  detail::check_overlap("gelsy", {{"A", a},
                                  {"B", b},
                                  {"jpvt", pivots.first_rows(a.cols)},
                                  {"rank", rank.data()},
                                  {"info", info.data()}});
  detail::gelsy(detail::context_for("gelsy", exec), a, b, pivots, false, rcond, rank.data(), info.data());
}

template <class Exec, class AView, class BView, class PivotView>
[[nodiscard]] Ranked gelsy(const Exec& exec, const AView& A, const BView& B, const PivotView& jpvt,
                           double rcond = -1) {
  return detail::awaited_rank(
      exec, [&](const auto& rank, const auto& info) { gabbro::gelsy(exec, A, B, jpvt, rcond, rank, info); });
}

/// Estimates rcond = 1 / (|A| |A^-1|) of a triangular A, in the One or Inf norm. After gels, A can be the R
/// that it left, and a tiny rcond then says that the solution cannot be trusted.
template <class Exec, class AView, class ResultView>
void trcon(const Exec& exec, Norm norm, Uplo uplo, Diag diag, const AView& A, const ResultView& rcond) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("trcon", Exec, T);
  GABBRO_REQUIRE_INPUT("trcon", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("trcon", "rcond", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_norm("trcon", norm, true);
  detail::check_trapezoid("trcon", uplo, diag, detail::Argument("A", a));
  detail::check_triangle("trcon", uplo, detail::Argument("A", a));
  detail::check_scalar("trcon", "rcond", rcond.data());
  detail::check_overlap("trcon", {{"A", a, uplo, diag}, {"rcond", rcond.data()}});
  detail::trcon(detail::context_for("trcon", exec), norm, uplo, diag, a, rcond.data());
}

template <class Exec, class AView>
[[nodiscard]] auto trcon(const Exec& exec, Norm norm, Uplo uplo, Diag diag, const AView& A) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& rcond) { gabbro::trcon(exec, norm, uplo, diag, A, rcond); });
}

}  // namespace gabbro
