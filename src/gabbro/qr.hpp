// Orthogonal factorizations and least squares. `tau` is a rank-1 View of the matrix's scalar.
// A call is queued on exec, and does not wait unless it returns its result.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro::detail {

/// The elements of A that hold k reflectors.
template <class T>
Footprint reflectors_in(const Matrix<T>& a, Factorization kind, Index k) {
  if (kind == Factorization::QL) return {"A", a.from(0, a.cols - k), Band{-Band::far, a.rows - k - 1}};
  return {"A", (kind == Factorization::LQ ? a.transposed() : a).first_cols(k), Uplo::Lower, Diag::Unit};
}

template <class Exec, class T>
void checked_factor(const char* routine, const Exec& exec, Factorization kind, Matrix<T> a, Matrix<T> tau) {
  check_length(routine, Argument("tau", tau), min(a.rows, a.cols), Argument("A", a));
  check_overlap(routine, {{"A", a}, {"tau", tau.first_rows(min(a.rows, a.cols))}});
  factor_orthogonal(context_for(routine, exec), kind, a, tau);
}

template <class Exec, class T, class Tau>
void checked_generate(const char* routine, const Exec& exec, Factorization kind, Matrix<T> a, Tau tau) {
  check_generated(routine, Argument("A", a), kind == Factorization::LQ);
  check_reflectors(routine, Argument("A", a), Argument("tau", tau));
  check_overlap(routine, {{"A", a}, {"tau", tau.as_input()}});
  generate_q(context_for(routine, exec), kind, a, tau.as_input());
}

template <class Exec, class A, class Tau, class T>
void checked_apply(const char* routine, const Exec& exec, Factorization kind, Side side, Op op, A a, Tau tau,
                   Matrix<T> c) {
  check_applied(routine, side, op, Argument("A", a), kind == Factorization::LQ, Argument("C", c));
  check_reflectors(routine, Argument("A", a), Argument("tau", tau));
  check_overlap(routine, {reflectors_in(a.as_input(), kind, tau.rows), {"tau", tau.as_input()}, {"C", c}});
  apply_q(context_for(routine, exec), kind, side, op, a.as_input(), tau.as_input(), c);
}

}  // namespace gabbro::detail

namespace gabbro {

/// Factors the m x n matrix A = Q R in place. R takes the diagonal, which is real, and what is above it.
///
/// With k = min(m, n), Q = H(1) ... H(k) and H(i) = I - tau(i) v v^H, where v is zero above a 1 in row i, and
/// stands under the diagonal of column i. `tau` needs k entries.
template <class Exec, class AView, class TauView>
void geqrf(const Exec& exec, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("geqrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("geqrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("geqrf", "tau", Exec, TauView, T, 1, 1, "1");
  detail::checked_factor("geqrf", exec, detail::Factorization::QR, detail::describe(A),
                         detail::describe(tau));
}

/// Factors A = L Q likewise. L takes the diagonal and what is under it. Q = H(k)^H ... H(1)^H, and the
/// conjugate of each v stands to the right of the diagonal in its row.
template <class Exec, class AView, class TauView>
void gelqf(const Exec& exec, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gelqf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gelqf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gelqf", "tau", Exec, TauView, T, 1, 1, "1");
  detail::checked_factor("gelqf", exec, detail::Factorization::LQ, detail::describe(A),
                         detail::describe(tau));
}

/// Factors A = Q L likewise. L takes the diagonal that ends in the last element, and what is under it. Q =
/// H(k) ... H(1), and each v stands above that diagonal in one of the last k columns.
template <class Exec, class AView, class TauView>
void geqlf(const Exec& exec, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("geqlf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("geqlf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("geqlf", "tau", Exec, TauView, T, 1, 1, "1");
  detail::checked_factor("geqlf", exec, detail::Factorization::QL, detail::describe(A),
                         detail::describe(tau));
}

/// Overwrites the m x n matrix A, m >= n, with the first n columns of geqrf's Q. There is a reflector for
/// each entry of tau, and they stand in the first columns of A.
template <class Exec, class AView, class TauView>
void orgqr(const Exec& exec, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("orgqr", Exec, T);
  GABBRO_REQUIRE_OUTPUT("orgqr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("orgqr", "tau", Exec, TauView, T, 1, 1, "1");
  detail::checked_generate("orgqr", exec, detail::Factorization::QR, detail::describe(A),
                           detail::describe(tau));
}

/// The same with the first m rows of gelqf's Q, m <= n. The reflectors stand in the first rows.
template <class Exec, class AView, class TauView>
void orglq(const Exec& exec, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("orglq", Exec, T);
  GABBRO_REQUIRE_OUTPUT("orglq", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("orglq", "tau", Exec, TauView, T, 1, 1, "1");
  detail::checked_generate("orglq", exec, detail::Factorization::LQ, detail::describe(A),
                           detail::describe(tau));
}

/// The same with the last n columns of geqlf's Q, m >= n. The reflectors stand in the last columns.
template <class Exec, class AView, class TauView>
void orgql(const Exec& exec, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("orgql", Exec, T);
  GABBRO_REQUIRE_OUTPUT("orgql", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("orgql", "tau", Exec, TauView, T, 1, 1, "1");
  detail::checked_generate("orgql", exec, detail::Factorization::QL, detail::describe(A),
                           detail::describe(tau));
}

/// C := op(Q) C, or on the right C op(Q), with geqrf's Q. There is a reflector for each entry of tau, and
/// they stand in the first columns of A, which is only read. C may be a vector, which is a column.
template <class Exec, class AView, class TauView, class CView>
void ormqr(const Exec& exec, Side side, Op op, const AView& A, const TauView& tau, const CView& C) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("ormqr", Exec, T);
  GABBRO_REQUIRE_INPUT("ormqr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("ormqr", "tau", Exec, TauView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ormqr", "C", Exec, CView, T, 1, 2, "1 or 2");
  detail::checked_apply("ormqr", exec, detail::Factorization::QR, side, op, detail::describe(A),
                        detail::describe(tau), detail::describe(C));
}

/// The same with gelqf's Q, whose reflectors stand in the first rows of A.
template <class Exec, class AView, class TauView, class CView>
void ormlq(const Exec& exec, Side side, Op op, const AView& A, const TauView& tau, const CView& C) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("ormlq", Exec, T);
  GABBRO_REQUIRE_INPUT("ormlq", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("ormlq", "tau", Exec, TauView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ormlq", "C", Exec, CView, T, 1, 2, "1 or 2");
  detail::checked_apply("ormlq", exec, detail::Factorization::LQ, side, op, detail::describe(A),
                        detail::describe(tau), detail::describe(C));
}

/// The same with geqlf's Q, whose reflectors stand in the last columns of A.
template <class Exec, class AView, class TauView, class CView>
void ormql(const Exec& exec, Side side, Op op, const AView& A, const TauView& tau, const CView& C) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("ormql", Exec, T);
  GABBRO_REQUIRE_INPUT("ormql", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("ormql", "tau", Exec, TauView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ormql", "C", Exec, CView, T, 1, 2, "1 or 2");
  detail::checked_apply("ormql", exec, detail::Factorization::QL, side, op, detail::describe(A),
                        detail::describe(tau), detail::describe(C));
}

// The same by their names for complex matrices.
template <class... Arguments>
void ungqr(const Arguments&... arguments) {
  gabbro::orgqr(arguments...);
}
template <class... Arguments>
void unglq(const Arguments&... arguments) {
  gabbro::orglq(arguments...);
}
template <class... Arguments>
void ungql(const Arguments&... arguments) {
  gabbro::orgql(arguments...);
}
template <class... Arguments>
void unmqr(const Arguments&... arguments) {
  gabbro::ormqr(arguments...);
}
template <class... Arguments>
void unmlq(const Arguments&... arguments) {
  gabbro::ormlq(arguments...);
}
template <class... Arguments>
void unmql(const Arguments&... arguments) {
  gabbro::ormql(arguments...);
}

/// Solves op(A) X = B for an m x n matrix A of full rank: in the least squares if op(A) is tall or square,
/// and with the least norm if it is wide.
///
/// B has max(m, n) rows, or is such a vector. Its first rows hold the right-hand sides, and then X; in least
/// squares, the other rows then have the norms of the residuals. A is overwritten by geqrf's factors, or by
/// gelqf's if m < n, after scaling if its largest element is near overflow or underflow.
///
/// `info` becomes 0, or k if element k of the triangle's diagonal is the first that is exactly zero; B is
/// then left as it was. As in LAPACK, a zero A gives X = 0.
template <class Exec, class AView, class BView, class InfoView>
void gels(const Exec& exec, Op op, const AView& A, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gels", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gels", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gels", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gels", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A);
  const auto b = detail::describe(B);
  detail::check_least_squares("gels", op, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_info("gels", info.data());
  detail::check_overlap("gels", {{"A", a}, {"B", b}, {"info", info.data()}});
  detail::gels(detail::context_for("gels", exec), op, a, b, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class BView>
[[nodiscard]] int gels(const Exec& exec, Op op, const AView& A, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gels(exec, op, A, B, info); });
}

}  // namespace gabbro
