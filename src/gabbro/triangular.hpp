// Inverses of triangular matrices. Only the `uplo` triangle of A is used, and with Diag::Unit not its
// diagonal. A call is queued on exec, and does not wait unless it returns its result.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/inverse.hpp>

namespace gabbro {

/// A := A^-1. `info` becomes 0, or k if A(k, k), counted from 1, is the first zero on the diagonal; A is then
/// left as it was.
template <class Exec, class AView, class InfoView>
void trtri(const Exec& exec, Uplo uplo, Diag diag, const AView& A, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("trtri", Exec, T);
  GABBRO_REQUIRE_OUTPUT("trtri", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("trtri", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  detail::check_triangle("trtri", uplo, detail::Argument("A", a));
  detail::check_trapezoid("trtri", uplo, diag, detail::Argument("A", a));
  detail::check_info("trtri", info.data());
  detail::check_overlap("trtri", {{"A", a, uplo, diag}, {"info", info.data()}});
  detail::trtri(detail::context_for("trtri", exec), uplo, diag, a, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView>
[[nodiscard]] int trtri(const Exec& exec, Uplo uplo, Diag diag, const AView& A) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::trtri(exec, uplo, diag, A, info); });
}

/// Writes the inverses of the nb x nb blocks on the diagonal of A side by side into invA, whose rows set nb.
///
/// invA is nb x n, or as much wider as fills its last block. Each inverse is written in full, with its zeros
/// and ones, and a last block that is smaller is filled up with the identity. As in trsm, a zero on the
/// diagonal gives Inf or NaN, in its own block.
template <class Exec, class AView, class InverseView>
void trtri_diag(const Exec& exec, Uplo uplo, Diag diag, const AView& A, const InverseView& invA) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("trtri_diag", Exec, T);
  GABBRO_REQUIRE_INPUT("trtri_diag", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("trtri_diag", "invA", Exec, InverseView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input();
  const auto inverses = detail::describe(invA);
  detail::check_triangle("trtri_diag", uplo, detail::Argument("A", a));
  detail::check_trapezoid("trtri_diag", uplo, diag, detail::Argument("A", a));
  detail::check_block_inverses("trtri_diag", detail::Argument("A", a), detail::Argument("invA", inverses));
  detail::check_overlap("trtri_diag", {{"A", a, uplo, diag}, {"invA", inverses}});
  detail::trtri_diag(detail::context_for("trtri_diag", exec), uplo, diag, a, inverses);
}

}  // namespace gabbro
