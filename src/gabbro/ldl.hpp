// Hermitian and symmetric indefinite systems. Only the `uplo` triangle of A is read or written.
// A call is queued on exec, and does not wait unless it returns its result.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/ldl.hpp>

namespace gabbro {

/// Factors A = L D L^H (Uplo::Lower) or U D U^H (Uplo::Upper) in place, with Bunch and Kaufman's pivoting.
///
/// The factors and ipiv are stored as LAPACK stores them: D has blocks of order 1 and 2, and both pivots of a
/// block of order 2 are negative. The imaginary part of the diagonal is ignored. `info` becomes 0, or k if
/// D(k, k) is the first met that is exactly zero or a NaN; the factorization is completed all the same.
template <class Exec, class AView, class PivotView, class InfoView>
void hetrf(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("hetrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("hetrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("hetrf", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("hetrf", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  detail::check_triangle("hetrf", uplo, detail::Argument("A", a));
  detail::check_ipiv("hetrf", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("hetrf", info.data());
  detail::check_overlap("hetrf",
                        {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"info", info.data()}});
  detail::sytrf(detail::context_for("hetrf", exec), detail::Symmetry::Hermitian, uplo, a, pivots,
                info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class PivotView>
[[nodiscard]] int hetrf(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::hetrf(exec, uplo, A, ipiv, info); });
}

/// Overwrites B (n x nrhs, or a vector) with the X that solves A X = B, given hetrf's A and ipiv.
/// If hetrf could not have made those pivots, all of B becomes NaN.
template <class Exec, class AView, class PivotView, class BView>
void hetrs(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("hetrs", Exec, T);
  GABBRO_REQUIRE_INPUT("hetrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("hetrs", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("hetrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto pivots = detail::describe(ipiv).as_input();
  const auto b = detail::describe(B);
  detail::check_system("hetrs", uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv("hetrs", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_overlap("hetrs", {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}});
  detail::sytrs(detail::context_for("hetrs", exec), detail::Symmetry::Hermitian, uplo, a, pivots, b);
}

/// Solves A X = B: hetrf, then hetrs. `info` is hetrf's; unless it is 0, B is left as it was.
template <class Exec, class AView, class PivotView, class BView, class InfoView>
void hesv(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const BView& B,
          const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("hesv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("hesv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("hesv", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("hesv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("hesv", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  const auto b = detail::describe(B);
  detail::check_system("hesv", uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv("hesv", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("hesv", info.data());
  detail::check_overlap(
      "hesv", {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}, {"info", info.data()}});
  detail::sysv(detail::context_for("hesv", exec), detail::Symmetry::Hermitian, uplo, a, pivots, b,
               info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class PivotView, class BView>
[[nodiscard]] int hesv(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::hesv(exec, uplo, A, ipiv, B, info); });
}

/// The same for a symmetric A = L D L^T or U D U^T. For real matrices these are the routines above.
template <class Exec, class AView, class PivotView, class InfoView>
void sytrf(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("sytrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("sytrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("sytrf", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sytrf", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  detail::check_triangle("sytrf", uplo, detail::Argument("A", a));
  detail::check_ipiv("sytrf", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("sytrf", info.data());
  detail::check_overlap("sytrf",
                        {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"info", info.data()}});
  detail::sytrf(detail::context_for("sytrf", exec), detail::Symmetry::Symmetric, uplo, a, pivots,
                info.data());
}

template <class Exec, class AView, class PivotView>
[[nodiscard]] int sytrf(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::sytrf(exec, uplo, A, ipiv, info); });
}

template <class Exec, class AView, class PivotView, class BView>
void sytrs(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("sytrs", Exec, T);
  GABBRO_REQUIRE_INPUT("sytrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("sytrs", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sytrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto pivots = detail::describe(ipiv).as_input();
  const auto b = detail::describe(B);
  detail::check_system("sytrs", uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv("sytrs", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_overlap("sytrs", {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}});
  detail::sytrs(detail::context_for("sytrs", exec), detail::Symmetry::Symmetric, uplo, a, pivots, b);
}

template <class Exec, class AView, class PivotView, class BView, class InfoView>
void sysv(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const BView& B,
          const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("sysv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("sysv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("sysv", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sysv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("sysv", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  const auto b = detail::describe(B);
  detail::check_system("sysv", uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv("sysv", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_info("sysv", info.data());
  detail::check_overlap(
      "sysv", {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}, {"info", info.data()}});
  detail::sysv(detail::context_for("sysv", exec), detail::Symmetry::Symmetric, uplo, a, pivots, b,
               info.data());
}

template <class Exec, class AView, class PivotView, class BView>
[[nodiscard]] int sysv(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::sysv(exec, uplo, A, ipiv, B, info); });
}

/// Counts the positive, negative and zero eigenvalues of a Hermitian or real symmetric matrix, given hetrf's
/// A and ipiv. `counts` is a rank-0 View of Inertia. Only an exact zero in D counts as zero, and a NaN as
/// nothing. If hetrf could not have made those pivots, each count is `wrong_pivots`.
template <class Exec, class AView, class PivotView, class CountsView>
void inertia(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv, const CountsView& counts) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("inertia", Exec, T);
  GABBRO_REQUIRE_INPUT("inertia", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("inertia", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("inertia", "counts", Exec, CountsView, Inertia, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  const auto pivots = detail::describe(ipiv).as_input();
  detail::check_triangle("inertia", uplo, detail::Argument("A", a));
  detail::check_ipiv("inertia", detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_scalar("inertia", "counts", counts.data());
  detail::check_overlap("inertia",
                        {{"A", a, uplo}, {"ipiv", pivots.first_rows(a.rows)}, {"counts", counts.data()}});
  detail::inertia(detail::context_for("inertia", exec), uplo, a, pivots, counts.data());
}

/// The same, but waits for exec and returns the counts.
template <class Exec, class AView, class PivotView>
[[nodiscard]] Inertia inertia(const Exec& exec, Uplo uplo, const AView& A, const PivotView& ipiv) {
  return detail::awaited<Inertia>(exec,
                                  [&](const auto& counts) { gabbro::inertia(exec, uplo, A, ipiv, counts); });
}

}  // namespace gabbro
