// The reductions to Hessenberg and bidiagonal form, with which eigenvalue and singular value solvers start.
// A call is queued on exec, and does not wait.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro {

/// Reduces the square matrix A to upper Hessenberg form Q^H A Q in place.
///
/// Only rows and columns ilo to ihi, counted from 1, are reduced: A must be upper triangular outside them, as
/// after balancing. For all of A give 1 and n. Q = H(ilo) ... H(ihi - 1) and H(i) = I - tau(i) v v^H, where v
/// has its 1 in row i + 1 and stands under that in column i. `tau` needs n - 1 entries, and the others of
/// those become 0.
template <class Exec, class AView, class TauView>
void gehrd(const Exec& exec, Index ilo, Index ihi, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gehrd", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gehrd", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gehrd", "tau", Exec, TauView, T, 1, 1, "1");
  const auto a = detail::describe(A);
  const auto factors = detail::describe(tau);
  detail::check_hessenberg("gehrd", ilo, ihi, detail::Argument("A", a), detail::Argument("tau", factors));
  detail::check_overlap("gehrd", {{"A", a}, {"tau", factors.first_rows(a.rows - 1)}});
  detail::gehrd(detail::context_for("gehrd", exec), ilo - 1, ihi, a, factors);
}

/// Overwrites gehrd's A with its Q.
template <class Exec, class AView, class TauView>
void orghr(const Exec& exec, Index ilo, Index ihi, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("orghr", Exec, T);
  GABBRO_REQUIRE_OUTPUT("orghr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("orghr", "tau", Exec, TauView, T, 1, 1, "1");
  const auto a = detail::describe(A);
  const auto factors = detail::describe(tau).as_input();
  detail::check_hessenberg("orghr", ilo, ihi, detail::Argument("A", a), detail::Argument("tau", factors));
  detail::check_overlap("orghr", {{"A", a}, {"tau", factors.first_rows(a.rows - 1)}});
  detail::orghr(detail::context_for("orghr", exec), ilo - 1, ihi, a, factors);
}

/// C := op(Q) C, or on the right C op(Q), with gehrd's Q. A is only read.
template <class Exec, class AView, class TauView, class CView>
void ormhr(const Exec& exec, Side side, Op op, Index ilo, Index ihi, const AView& A, const TauView& tau,
           const CView& C) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("ormhr", Exec, T);
  GABBRO_REQUIRE_INPUT("ormhr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("ormhr", "tau", Exec, TauView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ormhr", "C", Exec, CView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto factors = detail::describe(tau).as_input();
  const auto c = detail::describe(C);
  detail::check_hessenberg("ormhr", ilo, ihi, detail::Argument("A", a), detail::Argument("tau", factors));
  detail::check_applied("ormhr", side, op, detail::Argument("A", a), false, detail::Argument("C", c));
  const auto reflectors = a.block(ilo, ilo - 1, ihi - ilo, ihi - ilo);
  detail::check_overlap(
      "ormhr",
      {{"A", reflectors, Uplo::Lower, Diag::Unit}, {"tau", factors.first_rows(a.rows - 1)}, {"C", c}});
  detail::ormhr(detail::context_for("ormhr", exec), side, op, ilo - 1, ihi, a, factors, c);
}

/// Reduces the m x n matrix A to the real bidiagonal Q^H A P in place: upper if m >= n, and otherwise lower.
///
/// With k = min(m, n), the real vectors d and e get the k elements of the diagonal and the k - 1 beside it,
/// and tauq and taup k entries each. The reflectors of Q stand under the bidiagonal, and the conjugates of
/// those of P to its right.
template <class Exec, class AView, class DView, class EView, class TauqView, class TaupView>
void gebrd(const Exec& exec, const AView& A, const DView& d, const EView& e, const TauqView& tauq,
           const TaupView& taup) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gebrd", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gebrd", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gebrd", "d", Exec, DView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gebrd", "e", Exec, EView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gebrd", "tauq", Exec, TauqView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gebrd", "taup", Exec, TaupView, T, 1, 1, "1");
  const auto a = detail::describe(A);
  const Index k = detail::min(a.rows, a.cols);
  const auto checked = [&](const char* name, const auto& vector, Index spare) {
    const auto column = detail::describe(vector);
    detail::check_length("gebrd", detail::Argument(name, column), k - spare, detail::Argument("A", a));
    return column;
  };
  const auto diagonal = checked("d", d, 0), beside = checked("e", e, 1);
  const auto of_q = checked("tauq", tauq, 0), of_p = checked("taup", taup, 0);
  detail::check_overlap("gebrd", {{"A", a},
                                  {"d", diagonal.first_rows(k)},
                                  {"e", beside.first_rows(k - 1)},
                                  {"tauq", of_q.first_rows(k)},
                                  {"taup", of_p.first_rows(k)}});
  detail::gebrd(detail::context_for("gebrd", exec), a, diagonal, beside, of_q, of_p);
}

/// Overwrites the m x n matrix A, which holds gebrd's reflectors, with the first columns of Q or the first
/// rows of P^H. `tau` is tauq or taup.
///
/// For Vect::Q the matrix that was reduced was m x k, and m >= n >= min(m, k). For Vect::P it was k x n, and
/// n >= m >= min(n, k).
template <class Exec, class AView, class TauView>
void orgbr(const Exec& exec, Vect vect, Index k, const AView& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("orgbr", Exec, T);
  GABBRO_REQUIRE_OUTPUT("orgbr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("orgbr", "tau", Exec, TauView, T, 1, 1, "1");
  const auto a = detail::describe(A);
  const auto factors = detail::describe(tau).as_input();
  detail::check_orgbr("orgbr", vect, k, detail::Argument("A", a), detail::Argument("tau", factors));
  const Index count = detail::min(vect == Vect::P ? a.cols : a.rows, k);
  detail::check_overlap("orgbr", {{"A", a}, {"tau", factors.first_rows(count)}});
  detail::orgbr(detail::context_for("orgbr", exec), vect, k, a, factors);
}

/// C := op(Q) C, or on the right C op(Q), or the same with P. A is all of gebrd's, and is only read. `tau` is
/// tauq or taup.
template <class Exec, class AView, class TauView, class CView>
void ormbr(const Exec& exec, Vect vect, Side side, Op op, const AView& A, const TauView& tau,
           const CView& C) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("ormbr", Exec, T);
  GABBRO_REQUIRE_INPUT("ormbr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("ormbr", "tau", Exec, TauView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ormbr", "C", Exec, CView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto factors = detail::describe(tau).as_input();
  const auto c = detail::describe(C);
  detail::check_vect("ormbr", vect);
  detail::check_applied("ormbr", side, op, detail::Argument("A", a), vect == Vect::P,
                        detail::Argument("C", c));
  detail::check_length("ormbr", detail::Argument("tau", factors), detail::min(a.rows, a.cols),
                       detail::Argument("A", a));
  const Index beside = a.rows >= a.cols ? -1 : 1;  // the i - j of the bidiagonal's e
  detail::Band reflectors;
  if (vect == Vect::Q) reflectors.lowest = detail::max<Index>(beside, 0) + 1;
  if (vect == Vect::P) reflectors.highest = detail::min<Index>(beside, 0) - 1;
  detail::check_overlap(
      "ormbr", {{"A", a, reflectors}, {"tau", factors.first_rows(detail::min(a.rows, a.cols))}, {"C", c}});
  detail::ormbr(detail::context_for("ormbr", exec), vect, side, op, a, factors, c);
}

// The same by their names for complex matrices.
template <class... Arguments>
void unghr(const Arguments&... arguments) {
  gabbro::orghr(arguments...);
}
template <class... Arguments>
void unmhr(const Arguments&... arguments) {
  gabbro::ormhr(arguments...);
}
template <class... Arguments>
void ungbr(const Arguments&... arguments) {
  gabbro::orgbr(arguments...);
}
template <class... Arguments>
void unmbr(const Arguments&... arguments) {
  gabbro::ormbr(arguments...);
}

}  // namespace gabbro
