// Hermitian positive definite systems. Only the `uplo` triangle of A is read or written.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries.hpp>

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
  detail::posv(exec, uplo, a, a.first_cols(0), info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView>
[[nodiscard]] int potrf(const Exec& exec, Uplo uplo, const AView& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("potrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("potrf", "A", Exec, AView, T, 2, 2, "2");
  const auto a = detail::describe(A);
  detail::check_triangle("potrf", uplo, detail::Argument("A", a));
  return detail::posv_and_wait(exec, uplo, a, a.first_cols(0));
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
  detail::potrs(exec, uplo, a, b);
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
  detail::posv(exec, uplo, a, b, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class BView>
[[nodiscard]] int posv(const Exec& exec, Uplo uplo, const AView& A, const BView& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("posv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("posv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("posv", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B);
  detail::check_system("posv", uplo, detail::Argument("A", a), detail::Argument("B", b));
  return detail::posv_and_wait(exec, uplo, a, b);
}

}  // namespace gabbro
