// Products, solves and factorizations of a batch of dense matrices. batched.hpp describes the arguments.
#pragma once

#include <gabbro/detail/describe_batches.hpp>

namespace gabbro::batched {

/// C := alpha op_a(A) op_b(B) + beta C for each matrix, as gabbro::gemm does. Bs and Cs may be vectors.
template <class Exec, class ABatch, class BBatch, class CBatch, class InfoView = detail::NoInfos>
void gemm(const Exec& exec, Op op_a, Op op_b, detail::ScalarOf<CBatch> alpha, const ABatch& As,
          const BBatch& Bs, detail::ScalarOf<CBatch> beta, const CBatch& Cs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<CBatch>;
  GABBRO_REQUIRE_BUILT("batched::gemm", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gemm", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INPUT("batched::gemm", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gemm", "Cs", Exec, CBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gemm");
  detail::Batched<Exec, T>::gemm(detail::context_for("batched::gemm", exec), op_a, op_b, alpha,
                                 detail::describe_inputs(As), detail::describe_inputs(Bs), beta,
                                 detail::describe_batch(Cs), detail::describe_infos(infos));
}

/// C := alpha op(A) op(A)^H + beta C in the `uplo` triangle of each C, as gabbro::herk does.
template <class Exec, class ABatch, class CBatch, class InfoView = detail::NoInfos>
void herk(const Exec& exec, Uplo uplo, Op op, detail::Real<detail::ScalarOf<CBatch>> alpha, const ABatch& As,
          detail::Real<detail::ScalarOf<CBatch>> beta, const CBatch& Cs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<CBatch>;
  GABBRO_REQUIRE_BUILT("batched::herk", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::herk", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::herk", "Cs", Exec, CBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INFOS("batched::herk");
  detail::Batched<Exec, T>::herk(detail::context_for("batched::herk", exec), uplo, op, T(alpha),
                                 detail::describe_inputs(As), T(beta), detail::describe_batch(Cs),
                                 detail::describe_infos(infos));
}

/// For real matrices, herk by its other name.
template <class Exec, class ABatch, class CBatch, class InfoView = detail::NoInfos>
void syrk(const Exec& exec, Uplo uplo, Op op, detail::Real<detail::ScalarOf<CBatch>> alpha, const ABatch& As,
          detail::Real<detail::ScalarOf<CBatch>> beta, const CBatch& Cs, const InfoView& infos = {}) {
  static_assert(!detail::is_complex<detail::ScalarOf<CBatch>>,
                "gabbro::batched::syrk: the matrices must be real");
  batched::herk(exec, uplo, op, alpha, As, beta, Cs, infos);
}

/// Overwrites each B with the X of op(A) X = alpha B or X op(A) = alpha B, as gabbro::trsm does.
/// The vectors of a rank-2 View are columns on the left side, and rows on the right.
template <class Exec, class ABatch, class BBatch, class InfoView = detail::NoInfos>
void trsm(const Exec& exec, Side side, Uplo uplo, Op op, Diag diag, detail::ScalarOf<BBatch> alpha,
          const ABatch& As, const BBatch& Bs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<BBatch>;
  GABBRO_REQUIRE_BUILT("batched::trsm", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::trsm", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::trsm", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::trsm");
  const bool are_rows = detail::holds_vectors<BBatch> && side == Side::Right;
  detail::Batched<Exec, T>::trsm(
      detail::context_for("batched::trsm", exec), side, uplo, op, diag, alpha, detail::describe_inputs(As),
      detail::describe_batch(Bs).with(are_rows ? Op::Trans : Op::NoTrans), detail::describe_infos(infos));
}

/// Factors each A = L L^H or U^H U in its `uplo` triangle, with the info of gabbro::potrf.
template <class Exec, class ABatch, class InfoView>
void potrf(const Exec& exec, Uplo uplo, const ABatch& As, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::potrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::potrf", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INFOS("batched::potrf");
  detail::Batched<Exec, T>::posv("batched::potrf", detail::context_for("batched::potrf", exec), uplo,
                                 detail::describe_batch(As), {}, detail::describe(infos));
}

/// Overwrites each B with the X of A X = B, where A holds the factor that potrf made with the same `uplo`.
template <class Exec, class ABatch, class BBatch, class InfoView = detail::NoInfos>
void potrs(const Exec& exec, Uplo uplo, const ABatch& As, const BBatch& Bs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<BBatch>;
  GABBRO_REQUIRE_BUILT("batched::potrs", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::potrs", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::potrs", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::potrs");
  detail::Batched<Exec, T>::potrs(detail::context_for("batched::potrs", exec), uplo,
                                  detail::describe_inputs(As), detail::describe_batch(Bs),
                                  detail::describe_infos(infos));
}

/// potrf, then potrs. A B whose info is not 0 is left as it was.
template <class Exec, class ABatch, class BBatch, class InfoView>
void posv(const Exec& exec, Uplo uplo, const ABatch& As, const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::posv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::posv", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::posv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::posv");
  detail::Batched<Exec, T>::posv("batched::posv", detail::context_for("batched::posv", exec), uplo,
                                 detail::describe_batch(As), detail::describe_batch(Bs),
                                 detail::describe(infos));
}

/// Factors each m x n matrix as A = P L U in place, with partial pivoting: U on and above the diagonal, and
/// L, whose unit diagonal is not stored, below it. Row k was swapped with row ipivs(b, k), counted from 1.
///
/// `ipivs` has at least min(m, n) columns. An info is 0, or k if U(k, k), counted from 1, is the first pivot
/// that is exactly zero. The factorization is completed all the same.
template <class Exec, class ABatch, class PivotView, class InfoView>
void getrf(const Exec& exec, const ABatch& As, const PivotView& ipivs, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::getrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::getrf", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::getrf", "ipivs", Exec, PivotView, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::getrf");
  detail::with_steps<int>("batched::getrf", "ipivs", exec, As, ipivs, detail::describe_infos(infos),
                          [&](const auto& context, const auto& pivots) {
                            detail::Batched<Exec, T>::gesv("batched::getrf", context,
                                                           detail::describe_batch(As), pivots, {},
                                                           detail::describe(infos));
                          });
}

/// Overwrites each B with the X of op(A) X = B, where A and `ipivs` are as getrf left them.
template <class Exec, class ABatch, class PivotView, class BBatch, class InfoView = detail::NoInfos>
void getrs(const Exec& exec, Op op, const ABatch& As, const PivotView& ipivs, const BBatch& Bs,
           const InfoView& infos = {}) {
  using T = detail::ScalarOf<BBatch>;
  GABBRO_REQUIRE_BUILT("batched::getrs", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::getrs", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INPUT("batched::getrs", "ipivs", Exec, PivotView, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::getrs", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::getrs");
  detail::with_steps<const int>("batched::getrs", "ipivs", exec, As, ipivs, detail::describe_infos(infos),
                                [&](const auto& context, const auto& pivots) {
                                  detail::Batched<Exec, T>::getrs(
                                      "batched::getrs", context, op, detail::describe_inputs(As), pivots,
                                      detail::describe_batch(Bs), detail::describe_infos(infos));
                                });
}

/// getrf, then getrs. A B whose info is not 0 is left as it was.
template <class Exec, class ABatch, class PivotView, class BBatch, class InfoView>
void gesv(const Exec& exec, const ABatch& As, const PivotView& ipivs, const BBatch& Bs,
          const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::gesv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gesv", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gesv", "ipivs", Exec, PivotView, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gesv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gesv");
  detail::with_steps<int>("batched::gesv", "ipivs", exec, As, ipivs, detail::describe_infos(infos),
                          [&](const auto& context, const auto& pivots) {
                            detail::Batched<Exec, T>::gesv(
                                "batched::gesv", context, detail::describe_batch(As), pivots,
                                detail::describe_batch(Bs), detail::describe(infos));
                          });
}

/// Overwrites the factors that getrf made with the inverse of A. An info is 0, or k if U(k, k) is the first
/// pivot that is exactly zero; those factors are left as they were.
template <class Exec, class ABatch, class PivotView, class InfoView>
void getri(const Exec& exec, const ABatch& As, const PivotView& ipivs, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::getri", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::getri", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INPUT("batched::getri", "ipivs", Exec, PivotView, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::getri");
  detail::with_steps<const int>("batched::getri", "ipivs", exec, As, ipivs, detail::describe_infos(infos),
                                [&](const auto& context, const auto& pivots) {
                                  detail::Batched<Exec, T>::getri(context, detail::describe_batch(As), pivots,
                                                                  detail::describe(infos));
                                });
}

/// getrf without pivoting: A = L U. This is stable only for matrices that need no pivoting, such as
/// diagonally dominant or positive definite ones. Elimination goes on past a zero pivot without dividing by
/// it, as LAPACK's getf2 does.
template <class Exec, class ABatch, class InfoView>
void getrf_nopiv(const Exec& exec, const ABatch& As, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::getrf_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::getrf_nopiv", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INFOS("batched::getrf_nopiv");
  detail::Batched<Exec, T>::gesv("batched::getrf_nopiv", detail::context_for("batched::getrf_nopiv", exec),
                                 detail::describe_batch(As), {}, {}, detail::describe(infos));
}

/// Overwrites each B with the X of op(A) X = B, where A is as getrf_nopiv left it.
template <class Exec, class ABatch, class BBatch, class InfoView = detail::NoInfos>
void getrs_nopiv(const Exec& exec, Op op, const ABatch& As, const BBatch& Bs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<BBatch>;
  GABBRO_REQUIRE_BUILT("batched::getrs_nopiv", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::getrs_nopiv", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::getrs_nopiv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::getrs_nopiv");
  detail::Batched<Exec, T>::getrs("batched::getrs_nopiv", detail::context_for("batched::getrs_nopiv", exec),
                                  op, detail::describe_inputs(As), {}, detail::describe_batch(Bs),
                                  detail::describe_infos(infos));
}

/// getrf_nopiv, then getrs_nopiv. A B whose info is not 0 is left as it was.
template <class Exec, class ABatch, class BBatch, class InfoView>
void gesv_nopiv(const Exec& exec, const ABatch& As, const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::gesv_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gesv_nopiv", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gesv_nopiv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gesv_nopiv");
  detail::Batched<Exec, T>::gesv("batched::gesv_nopiv", detail::context_for("batched::gesv_nopiv", exec),
                                 detail::describe_batch(As), {}, detail::describe_batch(Bs),
                                 detail::describe(infos));
}

/// Factors each m x n matrix A = Q R, as gabbro::geqrf does.
template <class Exec, class ABatch, class TauView, class InfoView = detail::NoInfos>
void geqrf(const Exec& exec, const ABatch& As, const TauView& taus, const InfoView& infos = {}) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::geqrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::geqrf", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::geqrf", "taus", Exec, TauView, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::geqrf");
  detail::with_steps<T>("batched::geqrf", "taus", exec, As, taus, detail::describe_infos(infos),
                        [&](const auto& context, const auto& factors) {
                          detail::BatchedQr<Exec, T>::geqrf(context, detail::describe_batch(As), factors,
                                                            detail::describe_infos(infos));
                        });
}

/// Solves each op(A) X = B as gabbro::gels does, scaling each system on its own. Each B has max(m, n) rows.
/// Where sizes vary and the bounds have m >= n, a wide matrix has wrong extents; where they have m < n, a
/// tall one has.
template <class Exec, class ABatch, class BBatch, class InfoView>
void gels(const Exec& exec, Op op, const ABatch& As, const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::gels", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gels", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gels", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gels");
  detail::BatchedQr<Exec, T>::gels(detail::context_for("batched::gels", exec), op, detail::describe_batch(As),
                                   detail::describe_batch(Bs), detail::describe(infos));
}

}  // namespace gabbro::batched
