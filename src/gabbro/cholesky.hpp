// Hermitian positive definite systems. Only the `uplo` triangle of A is read or written.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/inverse.hpp>

namespace gabbro {

/// Factors A = L L^H (Uplo::Lower) or A = U^H U (Uplo::Upper) in place. Queued on exec; does not wait.
///
/// The imaginary part of the diagonal is ignored. `info`, a rank-0 View of int, becomes 0, or k if the
/// leading minor of order k is the first that is not positive (a NaN is not). The leading k - 1 rows and
/// columns then hold their factor, and the rest of the triangle is unspecified.
template <class Exec, class AView, class InfoView>
void potrf(const Exec& exec, Uplo uplo, const AView& A, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("potrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("potrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("potrf", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  detail::check_triangle("potrf", uplo, detail::Argument("A", a));
  detail::check_info("potrf", info.data());
  detail::check_overlap("potrf", {{"A", a, uplo}, {"info", info.data()}});
  detail::posv(detail::context_for("potrf", exec), uplo, a, a.first_cols(0), info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView>
[[nodiscard]] int potrf(const Exec& exec, Uplo uplo, const AView& A) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::potrf(exec, uplo, A, info); });
}

/// LAPACK's name for the unblocked factorization. Here it is potrf.
template <class Exec, class AView, class InfoView>
void potf2(const Exec& exec, Uplo uplo, const AView& A, const InfoView& info) {
  gabbro::potrf(exec, uplo, A, info);
}
template <class Exec, class AView>
[[nodiscard]] int potf2(const Exec& exec, Uplo uplo, const AView& A) {
  return gabbro::potrf(exec, uplo, A);
}

/// Overwrites B with the X that solves A X = B, where A holds the factor that potrf made with the same
/// `uplo`. B is n x nrhs, or a vector. Queued on exec; does not wait.
template <class Exec, class AView, class BView>
void potrs(const Exec& exec, Uplo uplo, const AView& A, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("potrs", Exec, T);
  GABBRO_REQUIRE_INPUT("potrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("potrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_system("potrs", uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_overlap("potrs", {{"A", a, uplo}, {"B", b}});
  detail::potrs(detail::context_for("potrs", exec), uplo, a, b);
}

/// Solves A X = B: potrf, then potrs. Queued on exec; does not wait.
///
/// A becomes its factor and B (n x nrhs, or a vector) becomes X. `info` is potrf's; unless it is 0, B is
/// left as it was.
template <class Exec, class AView, class BView, class InfoView>
void posv(const Exec& exec, Uplo uplo, const AView& A, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("posv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("posv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("posv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("posv", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B);
  detail::check_system("posv", uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_info("posv", info.data());
  detail::check_overlap("posv", {{"A", a, uplo}, {"B", b}, {"info", info.data()}});
  detail::posv(detail::context_for("posv", exec), uplo, a, b, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class BView>
[[nodiscard]] int posv(const Exec& exec, Uplo uplo, const AView& A, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::posv(exec, uplo, A, B, info); });
}

/// Overwrites the factor that potrf made with the `uplo` triangle of A^-1. Queued on exec; does not wait.
///
/// `info` becomes 0, or k if element (k, k) of the factor is the first zero; A is then left as it was.
template <class Exec, class AView, class InfoView>
void potri(const Exec& exec, Uplo uplo, const AView& A, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("potri", Exec, T);
  GABBRO_REQUIRE_OUTPUT("potri", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("potri", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  detail::check_triangle("potri", uplo, detail::Argument("A", a));
  detail::check_info("potri", info.data());
  detail::check_overlap("potri", {{"A", a, uplo}, {"info", info.data()}});
  detail::potri(detail::context_for("potri", exec), uplo, a, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView>
[[nodiscard]] int potri(const Exec& exec, Uplo uplo, const AView& A) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::potri(exec, uplo, A, info); });
}

/// Estimates rcond = 1 / (|A|_1 |A^-1|_1) from the factor that potrf made. Queued on exec; does not wait.
///
/// `anorm` is |A|_1 of the matrix before it was factored: a number, or the rank-0 View to which lanhe wrote
/// it. The estimate is never too small, and seldom more than three times too large. It is 0 if A^-1
/// overflows.
template <class Exec, class AView, class Size, class ResultView>
void pocon(const Exec& exec, Uplo uplo, const AView& A, const Size& anorm, const ResultView& rcond) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("pocon", Exec, T);
  GABBRO_REQUIRE_INPUT("pocon", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("pocon", "rcond", Exec, ResultView, detail::Real<T>, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  detail::check_triangle("pocon", uplo, detail::Argument("A", a));
  detail::check_scalar("pocon", "rcond", rcond.data());
  detail::check_overlap("pocon", {{"A", a, uplo}, {"rcond", rcond.data()}});
  detail::pocon(detail::context_for("pocon", exec), uplo, a,
                detail::norm_argument<Exec, detail::Real<T>>("pocon", anorm), rcond.data());
}

/// The same, but waits for exec and returns rcond.
template <class Exec, class AView, class Size>
[[nodiscard]] auto pocon(const Exec& exec, Uplo uplo, const AView& A, const Size& anorm) {
  return detail::awaited<detail::Real<detail::ScalarOf<AView>>>(
      exec, [&](const auto& rcond) { gabbro::pocon(exec, uplo, A, anorm, rcond); });
}

/// Reduces a generalized Hermitian eigenproblem to a standard one. Queued on exec; does not wait.
///
/// B holds the factor, L or U = L^H, that potrf made with the same `uplo`. With itype 1 (A x = lambda B x),
/// A := L^-1 A L^-H. With itype 2 (A B x = lambda x) or 3 (B A x = lambda x), A := L^H A L.
template <class Exec, class AView, class BView>
void hegst(const Exec& exec, int itype, Uplo uplo, const AView& A, const BView& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("hegst", Exec, T);
  GABBRO_REQUIRE_OUTPUT("hegst", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("hegst", "B", Exec, BView, T, 2, 2, "2");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B).as_input();
  detail::check_itype("hegst", itype);
  detail::check_triangle("hegst", uplo, detail::Argument("A", a));
  detail::check_alike("hegst", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_overlap("hegst", {{"A", a, uplo}, {"B", b, uplo}});
  detail::hegst(detail::context_for("hegst", exec), itype, uplo, a, b);
}

/// hegst's name for real matrices.
template <class Exec, class AView, class BView>
void sygst(const Exec& exec, int itype, Uplo uplo, const AView& A, const BView& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("sygst", Exec, T);
  static_assert(!detail::is_complex<T>, "gabbro::sygst: complex matrices need hegst");
  GABBRO_REQUIRE_OUTPUT("sygst", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("sygst", "B", Exec, BView, T, 2, 2, "2");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B).as_input();
  detail::check_itype("sygst", itype);
  detail::check_triangle("sygst", uplo, detail::Argument("A", a));
  detail::check_alike("sygst", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_overlap("sygst", {{"A", a, uplo}, {"B", b, uplo}});
  detail::hegst(detail::context_for("sygst", exec), itype, uplo, a, b);
}

}  // namespace gabbro
