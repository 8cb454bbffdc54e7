// The stages of a Hermitian eigensolver: the reduction to a real tridiagonal matrix, and that matrix's
// eigenpairs. A call is queued on exec, and does not wait unless it returns info.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/eig.hpp>

namespace gabbro {

/// Reduces the Hermitian A to the real tridiagonal T = Q^H A Q, in its `uplo` triangle and as LAPACK stores
/// it.
///
/// The real vectors d and e get the n elements of T's diagonal and the n - 1 beside it. The reflectors of Q
/// stand beyond those in A, and `tau` gets n - 1 entries. If A holds an Inf or NaN, all results are NaN.
template <class Exec, class AView, class DView, class EView, class TauView>
void hetrd(const Exec& exec, Uplo uplo, const AView& A, const DView& d, const EView& e, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("hetrd", Exec, T);
  GABBRO_REQUIRE_OUTPUT("hetrd", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("hetrd", "d", Exec, DView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("hetrd", "e", Exec, EView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("hetrd", "tau", Exec, TauView, T, 1, 1, "1");
  const auto a = detail::describe(A), factors = detail::describe(tau);
  const auto diagonal = detail::describe(d), beside = detail::describe(e);
  const detail::Argument matrix("A", a);
  detail::check_triangle("hetrd", uplo, matrix);
  detail::check_length("hetrd", detail::Argument("d", diagonal), a.rows, matrix);
  detail::check_length("hetrd", detail::Argument("e", beside), a.rows - 1, matrix);
  detail::check_length("hetrd", detail::Argument("tau", factors), a.rows - 1, matrix);
  detail::check_overlap("hetrd", {{"A", a, uplo},
                                  {"d", diagonal.first_rows(a.rows)},
                                  {"e", beside.first_rows(a.rows - 1)},
                                  {"tau", factors.first_rows(a.rows - 1)}});
  detail::hetrd(detail::context_for("hetrd", exec), uplo, a, diagonal, beside, factors);
}

/// hetrd's name for real matrices.
template <class Exec, class AView, class... Vectors>
void sytrd(const Exec& exec, Uplo uplo, const AView& A, const Vectors&... vectors) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::sytrd: complex matrices need hetrd");
  gabbro::hetrd(exec, uplo, A, vectors...);
}

/// Overwrites all of hetrd's A with its Q.
template <class Exec, class AView, class TauView>
void ungtr(const Exec& exec, Uplo uplo, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("ungtr", Exec, T);
  GABBRO_REQUIRE_OUTPUT("ungtr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("ungtr", "tau", Exec, TauView, T, 1, 1, "1");
  const auto a = detail::describe(A);
  const auto factors = detail::describe(tau).as_input();
  detail::check_triangle("ungtr", uplo, detail::Argument("A", a));
  detail::check_length("ungtr", detail::Argument("tau", factors), a.rows - 1, detail::Argument("A", a));
  detail::check_overlap("ungtr", {{"A", a}, {"tau", factors.first_rows(a.rows - 1)}});
  detail::orgtr(detail::context_for("ungtr", exec), uplo, a, factors);
}

/// C := op(Q) C, or on the right C op(Q), with hetrd's Q. A is only read.
template <class Exec, class AView, class TauView, class CView>
void unmtr(const Exec& exec, Side side, Uplo uplo, Op op, const AView& A, const TauView& tau,
           const CView& C) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("unmtr", Exec, T);
  GABBRO_REQUIRE_INPUT("unmtr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("unmtr", "tau", Exec, TauView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("unmtr", "C", Exec, CView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input(), factors = detail::describe(tau).as_input();
  const auto c = detail::describe(C);
  const detail::Argument matrix("A", a);
  detail::check_triangle("unmtr", uplo, matrix);
  detail::check_length("unmtr", detail::Argument("tau", factors), a.rows - 1, matrix);
  detail::check_applied("unmtr", side, op, matrix, false, detail::Argument("C", c));
  detail::check_overlap("unmtr",
                        {{"A", a, uplo, Diag::Unit}, {"tau", factors.first_rows(a.rows - 1)}, {"C", c}});
  detail::ormtr(detail::context_for("unmtr", exec), side, uplo, op, a, factors, c);
}

template <class... Arguments>
void orgtr(const Arguments&... arguments) {
  gabbro::ungtr(arguments...);
}
template <class... Arguments>
void ormtr(const Arguments&... arguments) {
  gabbro::unmtr(arguments...);
}

/// Overwrites d with the eigenvalues of the tridiagonal matrix that d and e give, in ascending order, and the
/// square Z with their vectors. e is only read. Z may be complex, so that unmtr can take it.
///
/// `info` becomes 0, or 1 if an element is Inf or NaN. Then d becomes NaN, and Z is left as it was.
template <class Exec, class DView, class EView, class ZView, class InfoView>
void stedc(const Exec& exec, const DView& d, const EView& e, const ZView& Z, const InfoView& info) {
  using T = detail::ScalarOf<ZView>;
  GABBRO_REQUIRE_BUILT("stedc", Exec, T);
  GABBRO_REQUIRE_OUTPUT("stedc", "d", Exec, DView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("stedc", "e", Exec, EView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("stedc", "Z", Exec, ZView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("stedc", "info", Exec, InfoView, int, 0, 0, "0");
  const auto diagonal = detail::describe(d);
  const auto beside = detail::describe(e).as_input();
  const auto z = detail::describe(Z);
  const detail::Argument vectors("Z", z);
  detail::check_tridiagonal("stedc", detail::Argument("d", diagonal), detail::Argument("e", beside),
                            &vectors);
  detail::check_info("stedc", info.data());
  detail::check_overlap(
      "stedc", {{"d", diagonal}, {"e", beside.first_rows(z.rows - 1)}, {"Z", z}, {"info", info.data()}});
  detail::stedc(detail::context_for("stedc", exec), diagonal, beside, z, false, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class DView, class EView, class ZView>
[[nodiscard]] int stedc(const Exec& exec, const DView& d, const EView& e, const ZView& Z) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::stedc(exec, d, e, Z, info); });
}

/// stedc without the vectors. It uses bisection.
template <class Exec, class DView, class EView, class InfoView>
void sterf(const Exec& exec, const DView& d, const EView& e, const InfoView& info) {
  using R = detail::Real<detail::ScalarOf<DView>>;
  using Built = std::conditional_t<detail::is_built_scalar<R>, R, Kokkos::complex<R>>;
  GABBRO_REQUIRE_BUILT("sterf", Exec, Built);
  GABBRO_REQUIRE_OUTPUT("sterf", "d", Exec, DView, R, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("sterf", "e", Exec, EView, R, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sterf", "info", Exec, InfoView, int, 0, 0, "0");
  const auto diagonal = detail::describe(d);
  const auto beside = detail::describe(e).as_input();
  detail::check_tridiagonal("sterf", detail::Argument("d", diagonal), detail::Argument("e", beside), nullptr);
  detail::check_info("sterf", info.data());
  detail::check_overlap(
      "sterf", {{"d", diagonal}, {"e", beside.first_rows(diagonal.rows - 1)}, {"info", info.data()}});
  detail::sterf(detail::context_for("sterf", exec), diagonal, beside, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class DView, class EView>
[[nodiscard]] int sterf(const Exec& exec, const DView& d, const EView& e) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::sterf(exec, d, e, info); });
}

}  // namespace gabbro
