// Matrix products and triangular solves. Every call is queued on exec and does not wait.
// An output must not share elements with an input.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/blas.hpp>

namespace gabbro {

/// C := alpha op_a(A) op_b(B) + beta C.
///
/// op_a(A) is m x k, op_b(B) is k x n and C is m x n. B and C may be vectors, which count as columns.
/// If alpha is 0, A and B are not read. If beta is 0, C is not read.
template <class Exec, class AView, class BView, class CView>
void gemm(const Exec& exec, Op op_a, Op op_b, detail::ScalarOf<CView> alpha, const AView& A, const BView& B,
          detail::ScalarOf<CView> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("gemm", Exec, T);
  GABBRO_REQUIRE_INPUT("gemm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("gemm", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gemm", "C", Exec, CView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input().with(op_a);
  const auto b = detail::describe(B).as_input().with(op_b);
  const auto c = detail::describe(C);
  detail::check_gemm("gemm", op_a, op_b, detail::Argument("op(A)", a), detail::Argument("op(B)", b),
                     detail::Argument("C", c));
  if (alpha != T(0)) detail::check_overlap("gemm", {{"A", a}, {"B", b}, {"C", c}});
  detail::gemm(detail::context_for("gemm", exec), alpha, a, b, beta, c);
}

/// C := alpha op(A) op(A)^H + beta C, in the `uplo` triangle of the Hermitian matrix C.
///
/// op(A) is n x k and C is n x n. For complex matrices op is NoTrans or ConjTrans, and the diagonal of C
/// is taken, and left, real. If alpha is 0, A is not read. If beta is 0, C is not read.
template <class Exec, class AView, class CView>
void herk(const Exec& exec, Uplo uplo, Op op, detail::Real<detail::ScalarOf<CView>> alpha, const AView& A,
          detail::Real<detail::ScalarOf<CView>> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("herk", Exec, T);
  GABBRO_REQUIRE_INPUT("herk", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("herk", "C", Exec, CView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input().with(op);
  const auto c = detail::describe(C);
  const Op refused = Op::Trans;
  detail::check_rank_update("herk", uplo, op, detail::is_complex<T> ? &refused : nullptr,
                            detail::Argument("op(A)", a), detail::Argument("C", c));
  if (alpha != 0) detail::check_overlap("herk", {{"A", a}, {"C", c, uplo}});
  detail::rank_update(detail::context_for("herk", exec), detail::Symmetry::Hermitian, uplo, T(alpha), a,
                      T(beta), c);
}

/// C := alpha op(A) op(A)^T + beta C, in the `uplo` triangle of the symmetric matrix C.
///
/// op(A) is n x k and C is n x n. For complex matrices op is NoTrans or Trans; for real ones this is herk.
/// If alpha is 0, A is not read. If beta is 0, C is not read.
template <class Exec, class AView, class CView>
void syrk(const Exec& exec, Uplo uplo, Op op, detail::ScalarOf<CView> alpha, const AView& A,
          detail::ScalarOf<CView> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("syrk", Exec, T);
  GABBRO_REQUIRE_INPUT("syrk", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("syrk", "C", Exec, CView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input().with(op);
  const auto c = detail::describe(C);
  const Op refused = Op::ConjTrans;
  detail::check_rank_update("syrk", uplo, op, detail::is_complex<T> ? &refused : nullptr,
                            detail::Argument("op(A)", a), detail::Argument("C", c));
  if (alpha != T(0)) detail::check_overlap("syrk", {{"A", a}, {"C", c, uplo}});
  detail::rank_update(detail::context_for("syrk", exec), detail::Symmetry::Symmetric, uplo, alpha, a, beta,
                      c);
}

/// Overwrites B with the X that solves op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
///
/// A is square and only its `uplo` triangle is read; with Diag::Unit its diagonal is taken as ones and
/// not read. B may be a vector: a column on the left side, a row on the right. If alpha is 0, B becomes 0
/// and neither matrix is read. As in the BLAS, a zero on the diagonal gives Inf or NaN, not an error.
template <class Exec, class AView, class BView>
void trsm(const Exec& exec, Side side, Uplo uplo, Op op, Diag diag, detail::ScalarOf<BView> alpha,
          const AView& A, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("trsm", Exec, T);
  GABBRO_REQUIRE_INPUT("trsm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("trsm", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const bool is_row = detail::ViewTraits<BView>::rank == 1 && side == Side::Right;
  const auto b = is_row ? detail::describe(B).transposed() : detail::describe(B);
  detail::check_trsm("trsm", side, uplo, op, diag, detail::Argument("A", a), detail::Argument("B", b));
  if (alpha != T(0)) detail::check_overlap("trsm", {{"A", a, uplo, diag}, {"B", b}});
  detail::trsm(detail::context_for("trsm", exec), side, uplo, op, diag, alpha, a, b);
}

/// y := alpha op(A) x + beta y.
///
/// op(A) is m x n, and x and y are vectors of n and m. If alpha is 0, A and x are not read. If beta is 0, y
/// is not read. Unlike the BLAS, n = 0 still scales y, as gemm does.
template <class Exec, class AView, class XView, class YView>
void gemv(const Exec& exec, Op op, detail::ScalarOf<YView> alpha, const AView& A, const XView& x,
          detail::ScalarOf<YView> beta, const YView& y) {
  using T = detail::ScalarOf<YView>;
  GABBRO_REQUIRE_BUILT("gemv", Exec, T);
  GABBRO_REQUIRE_INPUT("gemv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("gemv", "x", Exec, XView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gemv", "y", Exec, YView, T, 1, 1, "1");
  const auto a = detail::describe(A).as_input().with(op);
  const auto in = detail::describe(x).as_input();
  const auto out = detail::describe(y);
  detail::check_op("gemv", op);
  detail::check_gemm("gemv", op, op, detail::Argument("op(A)", a), detail::Argument("x", in),
                     detail::Argument("y", out));
  if (alpha != T(0)) detail::check_overlap("gemv", {{"A", a}, {"x", in}, {"y", out}});
  detail::gemv(detail::context_for("gemv", exec), alpha, a, in, beta, out);
}

/// C := alpha A B + beta C (Side::Left) or alpha B A + beta C (Side::Right), for a Hermitian A.
///
/// Only the `uplo` triangle of A is read, and its diagonal is taken as real. B and C are m x n. If alpha is
/// 0, A and B are not read. If beta is 0, C is not read.
template <class Exec, class AView, class BView, class CView>
void hemm(const Exec& exec, Side side, Uplo uplo, detail::ScalarOf<CView> alpha, const AView& A,
          const BView& B, detail::ScalarOf<CView> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("hemm", Exec, T);
  GABBRO_REQUIRE_INPUT("hemm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("hemm", "B", Exec, BView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("hemm", "C", Exec, CView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B).as_input();
  const auto c = detail::describe(C);
  detail::check_trsm("hemm", side, uplo, Op::NoTrans, Diag::NonUnit, detail::Argument("A", a),
                     detail::Argument("B", b));
  detail::check_alike("hemm", detail::Argument("B", b), detail::Argument("C", c));
  if (alpha != T(0)) detail::check_overlap("hemm", {{"A", a, uplo}, {"B", b}, {"C", c}});
  detail::symm(detail::context_for("hemm", exec), detail::Symmetry::Hermitian, side, uplo, alpha, a, b, beta,
               c);
}

/// The same for a symmetric A.
template <class Exec, class AView, class BView, class CView>
void symm(const Exec& exec, Side side, Uplo uplo, detail::ScalarOf<CView> alpha, const AView& A,
          const BView& B, detail::ScalarOf<CView> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("symm", Exec, T);
  GABBRO_REQUIRE_INPUT("symm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("symm", "B", Exec, BView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("symm", "C", Exec, CView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B).as_input();
  const auto c = detail::describe(C);
  detail::check_trsm("symm", side, uplo, Op::NoTrans, Diag::NonUnit, detail::Argument("A", a),
                     detail::Argument("B", b));
  detail::check_alike("symm", detail::Argument("B", b), detail::Argument("C", c));
  if (alpha != T(0)) detail::check_overlap("symm", {{"A", a, uplo}, {"B", b}, {"C", c}});
  detail::symm(detail::context_for("symm", exec), detail::Symmetry::Symmetric, side, uplo, alpha, a, b, beta,
               c);
}

/// C := alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, in the `uplo` triangle of C.
///
/// op(A) and op(B) are n x k. Everything else is as in herk.
template <class Exec, class AView, class BView, class CView>
void her2k(const Exec& exec, Uplo uplo, Op op, detail::ScalarOf<CView> alpha, const AView& A, const BView& B,
           detail::Real<detail::ScalarOf<CView>> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("her2k", Exec, T);
  GABBRO_REQUIRE_INPUT("her2k", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("her2k", "B", Exec, BView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("her2k", "C", Exec, CView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input().with(op);
  const auto b = detail::describe(B).as_input().with(op);
  const auto c = detail::describe(C);
  const Op refused = Op::Trans;
  detail::check_rank_update("her2k", uplo, op, detail::is_complex<T> ? &refused : nullptr,
                            detail::Argument("op(A)", a), detail::Argument("C", c));
  detail::check_alike("her2k", detail::Argument("op(A)", a), detail::Argument("op(B)", b));
  if (alpha != T(0)) detail::check_overlap("her2k", {{"A", a}, {"B", b}, {"C", c, uplo}});
  detail::rank_two_update(detail::context_for("her2k", exec), detail::Symmetry::Hermitian, uplo, alpha, a, b,
                          T(beta), c);
}

/// C := alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, in the `uplo` triangle of C.
///
/// op(A) and op(B) are n x k. Everything else is as in syrk.
template <class Exec, class AView, class BView, class CView>
void syr2k(const Exec& exec, Uplo uplo, Op op, detail::ScalarOf<CView> alpha, const AView& A, const BView& B,
           detail::ScalarOf<CView> beta, const CView& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("syr2k", Exec, T);
  GABBRO_REQUIRE_INPUT("syr2k", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("syr2k", "B", Exec, BView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("syr2k", "C", Exec, CView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input().with(op);
  const auto b = detail::describe(B).as_input().with(op);
  const auto c = detail::describe(C);
  const Op refused = Op::ConjTrans;
  detail::check_rank_update("syr2k", uplo, op, detail::is_complex<T> ? &refused : nullptr,
                            detail::Argument("op(A)", a), detail::Argument("C", c));
  detail::check_alike("syr2k", detail::Argument("op(A)", a), detail::Argument("op(B)", b));
  if (alpha != T(0)) detail::check_overlap("syr2k", {{"A", a}, {"B", b}, {"C", c, uplo}});
  detail::rank_two_update(detail::context_for("syr2k", exec), detail::Symmetry::Symmetric, uplo, alpha, a, b,
                          T(beta), c);
}

/// Overwrites the vector x with the solution of op(A) y = x. A is as in trsm.
template <class Exec, class AView, class XView>
void trsv(const Exec& exec, Uplo uplo, Op op, Diag diag, const AView& A, const XView& x) {
  using T = detail::ScalarOf<XView>;
  GABBRO_REQUIRE_BUILT("trsv", Exec, T);
  GABBRO_REQUIRE_INPUT("trsv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("trsv", "x", Exec, XView, T, 1, 1, "1");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(x);
  detail::check_trsm("trsv", Side::Left, uplo, op, diag, detail::Argument("A", a), detail::Argument("x", b));
  detail::check_overlap("trsv", {{"A", a, uplo, diag}, {"x", b}});
  detail::trsm(detail::context_for("trsv", exec), Side::Left, uplo, op, diag, T(1), a, b);
}

/// B := alpha op(A) B (Side::Left) or alpha B op(A) (Side::Right). The arguments are as in trsm.
template <class Exec, class AView, class BView>
void trmm(const Exec& exec, Side side, Uplo uplo, Op op, Diag diag, detail::ScalarOf<BView> alpha,
          const AView& A, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("trmm", Exec, T);
  GABBRO_REQUIRE_INPUT("trmm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("trmm", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const bool is_row = detail::ViewTraits<BView>::rank == 1 && side == Side::Right;
  const auto b = is_row ? detail::describe(B).transposed() : detail::describe(B);
  detail::check_trsm("trmm", side, uplo, op, diag, detail::Argument("A", a), detail::Argument("B", b));
  if (alpha != T(0)) detail::check_overlap("trmm", {{"A", a, uplo, diag}, {"B", b}});
  detail::trmm(detail::context_for("trmm", exec), side, uplo, op, diag, alpha, a, b);
}

}  // namespace gabbro
