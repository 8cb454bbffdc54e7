// Tridiagonal and band systems, in LAPACK's storage.
//
// A tridiagonal matrix of order n is its diagonal d, and the n - 1 entries dl under it and du above it. Those
// and `ipiv` are rank-1 Views, and all but d may be longer than they need to be. B is n x nrhs, a vector, or
// `along(view, axis)`.
//
// A call is queued on exec. One that has no `info`, where the routine can fail, waits and returns it.
#pragma once

#include <gabbro/lines.hpp>

namespace gabbro {

/// Overwrites B with the X of A X = B, by elimination with partial pivoting. `info` becomes 0, or k if U(k,
/// k) is the first that is exactly zero; B is then left as it was.
///
/// The diagonals are overwritten: with U as in LAPACK, unless a GPU splits a system of order 2048 or more
/// among its threads. gttrf gives factors that can be used again.
template <class Exec, class LowerView, class MainView, class UpperView, class BView, class InfoView>
void gtsv(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du, const BView& B,
          const InfoView& info) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("gtsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gtsv", "dl", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gtsv", "d", Exec, MainView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gtsv", "du", Exec, UpperView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gtsv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gtsv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Tridiagonals<Exec, T>::gtsv({"gtsv", false}, detail::context_for("gtsv", exec),
                                      {detail::as_batch(dl), detail::as_batch(d), detail::as_batch(du)},
                                      detail::as_batch(B), detail::as_infos(info));
}

template <class Exec, class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] int gtsv(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du,
                       const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gtsv(exec, dl, d, du, B, info); });
}

/// gtsv without pivoting, which is stable for a diagonally dominant A. The diagonals are only read.
/// A system that a GPU splits is solved as by gtsv, and so meets no zero pivot unless A is singular.
template <class Exec, class LowerView, class MainView, class UpperView, class BView, class InfoView>
void gtsv_nopiv(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du, const BView& B,
                const InfoView& info) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("gtsv_nopiv", Exec, T);
  GABBRO_REQUIRE_INPUT("gtsv_nopiv", "dl", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gtsv_nopiv", "d", Exec, MainView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gtsv_nopiv", "du", Exec, UpperView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gtsv_nopiv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gtsv_nopiv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Tridiagonals<Exec, T>::gtsv_nopiv(
      {"gtsv_nopiv", false}, detail::context_for("gtsv_nopiv", exec),
      {detail::as_batch(dl).as_input(), detail::as_batch(d).as_input(), detail::as_batch(du).as_input()},
      detail::as_batch(B), detail::as_infos(info));
}

template <class Exec, class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] int gtsv_nopiv(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du,
                             const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gtsv_nopiv(exec, dl, d, du, B, info); });
}

/// gtsv for a periodic matrix. dl and du have n entries, and the last of each is a corner: dl(k) is
/// A((k + 1) mod n, k), and du(k) is A(k, (k + 1) mod n). They are only read. `info` is positive if a pivot
/// is exactly zero.
template <class Exec, class LowerView, class MainView, class UpperView, class BView, class InfoView>
void gtsv_periodic(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du,
                   const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("gtsv_periodic", Exec, T);
  GABBRO_REQUIRE_INPUT("gtsv_periodic", "dl", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gtsv_periodic", "d", Exec, MainView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gtsv_periodic", "du", Exec, UpperView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gtsv_periodic", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gtsv_periodic", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Tridiagonals<Exec, T>::gtsv_periodic(
      {"gtsv_periodic", false}, detail::context_for("gtsv_periodic", exec),
      {detail::as_batch(dl).as_input(), detail::as_batch(d).as_input(), detail::as_batch(du).as_input()},
      detail::as_batch(B), detail::as_infos(info));
}

template <class Exec, class LowerView, class MainView, class UpperView, class BView>
[[nodiscard]] int gtsv_periodic(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du,
                                const BView& B) {
  return detail::awaited<int>(exec,
                              [&](const auto& info) { gabbro::gtsv_periodic(exec, dl, d, du, B, info); });
}

/// Factors A = P L U with partial pivoting. dl gets the multipliers, and d, du and du2, which has n - 2
/// entries, the diagonals of U. `info` becomes 0, or k if U(k, k) is the first that is exactly zero.
template <class Exec, class LowerView, class MainView, class UpperView, class FillView, class PivotView,
          class InfoView>
void gttrf(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du, const FillView& du2,
           const PivotView& ipiv, const InfoView& info) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("gttrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gttrf", "dl", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gttrf", "d", Exec, MainView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gttrf", "du", Exec, UpperView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gttrf", "du2", Exec, FillView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gttrf", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gttrf", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Tridiagonals<Exec, T>::gttrf(
      {"gttrf", false}, detail::context_for("gttrf", exec),
      {detail::as_batch(dl), detail::as_batch(d), detail::as_batch(du), detail::as_batch(du2)},
      detail::as_batch(ipiv), detail::as_infos(info));
}

template <class Exec, class LowerView, class MainView, class UpperView, class FillView, class PivotView>
[[nodiscard]] int gttrf(const Exec& exec, const LowerView& dl, const MainView& d, const UpperView& du,
                        const FillView& du2, const PivotView& ipiv) {
  return detail::awaited<int>(exec,
                              [&](const auto& info) { gabbro::gttrf(exec, dl, d, du, du2, ipiv, info); });
}

/// Overwrites B with the X of op(A) X = B, given what gttrf made. If gttrf could not have made those pivots,
/// all of B becomes NaN.
template <class Exec, class LowerView, class MainView, class UpperView, class FillView, class PivotView,
          class BView>
void gttrs(const Exec& exec, Op op, const LowerView& dl, const MainView& d, const UpperView& du,
           const FillView& du2, const PivotView& ipiv, const BView& B) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("gttrs", Exec, T);
  GABBRO_REQUIRE_INPUT("gttrs", "dl", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gttrs", "d", Exec, MainView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gttrs", "du", Exec, UpperView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gttrs", "du2", Exec, FillView, T, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("gttrs", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gttrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  detail::Tridiagonals<Exec, T>::gttrs({"gttrs", false}, detail::context_for("gttrs", exec), op,
                                       {detail::as_batch(dl).as_input(), detail::as_batch(d).as_input(),
                                        detail::as_batch(du).as_input(), detail::as_batch(du2).as_input()},
                                       detail::as_batch(ipiv).as_input(), detail::as_batch(B), {});
}

/// pttrf, then pttrs unless that failed.
template <class Exec, class MainView, class LowerView, class BView, class InfoView>
void ptsv(const Exec& exec, const MainView& d, const LowerView& e, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("ptsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("ptsv", "d", Exec, MainView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ptsv", "e", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("ptsv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("ptsv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Tridiagonals<Exec, T>::ptsv({"ptsv", false}, detail::context_for("ptsv", exec), detail::as_batch(d),
                                      detail::as_batch(e), detail::as_batch(B), detail::as_infos(info));
}

template <class Exec, class MainView, class LowerView, class BView>
[[nodiscard]] int ptsv(const Exec& exec, const MainView& d, const LowerView& e, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::ptsv(exec, d, e, B, info); });
}

/// Factors a positive definite A = L D L^H. d, which is real, becomes D, and the subdiagonal e that of L.
/// `info` becomes 0, or k if the leading minor of order k is the first that is not positive.
template <class Exec, class MainView, class LowerView, class InfoView>
void pttrf(const Exec& exec, const MainView& d, const LowerView& e, const InfoView& info) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("pttrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("pttrf", "d", Exec, MainView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("pttrf", "e", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("pttrf", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Tridiagonals<Exec, T>::ptsv({"pttrf", false}, detail::context_for("pttrf", exec),
                                      detail::as_batch(d), detail::as_batch(e), {}, detail::as_infos(info));
}

template <class Exec, class MainView, class LowerView>
[[nodiscard]] int pttrf(const Exec& exec, const MainView& d, const LowerView& e) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::pttrf(exec, d, e, info); });
}

/// Overwrites B with the X of A X = B, given what pttrf made.
template <class Exec, class MainView, class LowerView, class BView>
void pttrs(const Exec& exec, const MainView& d, const LowerView& e, const BView& B) {
  using T = detail::ScalarOf<LowerView>;
  GABBRO_REQUIRE_BUILT("pttrs", Exec, T);
  GABBRO_REQUIRE_INPUT("pttrs", "d", Exec, MainView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("pttrs", "e", Exec, LowerView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("pttrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  detail::Tridiagonals<Exec, T>::pttrs({"pttrs", false}, detail::context_for("pttrs", exec),
                                       detail::as_batch(d).as_input(), detail::as_batch(e).as_input(),
                                       detail::as_batch(B), {});
}

/// gbtrf, then gbtrs unless that failed.
template <class Exec, class BandView, class PivotView, class BView, class InfoView>
void gbsv(const Exec& exec, Index kl, Index ku, const BandView& AB, const PivotView& ipiv, const BView& B,
          const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gbsv", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gbsv", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gbsv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gbsv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::gbsv({"gbsv", false}, detail::context_for("gbsv", exec), {}, kl, ku,
                               detail::as_batch(AB), detail::as_batch(ipiv), detail::as_batch(B),
                               detail::as_infos(info));
}

template <class Exec, class BandView, class PivotView, class BView>
[[nodiscard]] int gbsv(const Exec& exec, Index kl, Index ku, const BandView& AB, const PivotView& ipiv,
                       const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gbsv(exec, kl, ku, AB, ipiv, B, info); });
}

/// Factors A = P L U with partial pivoting, where A has kl diagonals under the main one and ku above it.
///
/// A(i, j) is AB(kl + ku + i - j, j), so AB has n columns and at least 2 kl + ku + 1 rows. Its first kl rows
/// are only written. `info` becomes 0, or k if U(k, k) is the first that is exactly zero.
template <class Exec, class BandView, class PivotView, class InfoView, class = detail::IfView<BandView>>
void gbtrf(const Exec& exec, Index kl, Index ku, const BandView& AB, const PivotView& ipiv,
           const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbtrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gbtrf", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gbtrf", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gbtrf", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::gbsv({"gbtrf", false}, detail::context_for("gbtrf", exec), {}, kl, ku,
                               detail::as_batch(AB), detail::as_batch(ipiv), {}, detail::as_infos(info));
}

template <class Exec, class BandView, class PivotView>
[[nodiscard]] int gbtrf(const Exec& exec, Index kl, Index ku, const BandView& AB, const PivotView& ipiv) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gbtrf(exec, kl, ku, AB, ipiv, info); });
}

/// The same for an A of m rows.
template <class Exec, class BandView, class PivotView, class InfoView>
void gbtrf(const Exec& exec, Index m, Index kl, Index ku, const BandView& AB, const PivotView& ipiv,
           const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbtrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gbtrf", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gbtrf", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gbtrf", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::gbsv({"gbtrf", false}, detail::context_for("gbtrf", exec), m, kl, ku,
                               detail::as_batch(AB), detail::as_batch(ipiv), {}, detail::as_infos(info));
}

template <class Exec, class BandView, class PivotView>
[[nodiscard]] int gbtrf(const Exec& exec, Index m, Index kl, Index ku, const BandView& AB,
                        const PivotView& ipiv) {
  return detail::awaited<int>(exec,
                              [&](const auto& info) { gabbro::gbtrf(exec, m, kl, ku, AB, ipiv, info); });
}

/// Overwrites B with the X of op(A) X = B, given what gbtrf made. If gbtrf could not have made those pivots,
/// all of B becomes NaN.
template <class Exec, class BandView, class PivotView, class BView>
void gbtrs(const Exec& exec, Op op, Index kl, Index ku, const BandView& AB, const PivotView& ipiv,
           const BView& B) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbtrs", Exec, T);
  GABBRO_REQUIRE_INPUT("gbtrs", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("gbtrs", "ipiv", Exec, PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gbtrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  detail::Bands<Exec, T>::gbtrs({"gbtrs", false}, detail::context_for("gbtrs", exec), op, kl, ku,
                                detail::as_batch(AB).as_input(), detail::as_batch(ipiv).as_input(),
                                detail::as_batch(B), {});
}

/// gbtrf_nopiv, then gbtrs_nopiv unless that failed.
template <class Exec, class BandView, class BView, class InfoView>
void gbsv_nopiv(const Exec& exec, Index kl, Index ku, const BandView& AB, const BView& B,
                const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbsv_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gbsv_nopiv", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gbsv_nopiv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("gbsv_nopiv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::gbsv({"gbsv_nopiv", false}, detail::context_for("gbsv_nopiv", exec), {}, kl, ku,
                               detail::as_batch(AB), {}, detail::as_batch(B), detail::as_infos(info));
}

template <class Exec, class BandView, class BView>
[[nodiscard]] int gbsv_nopiv(const Exec& exec, Index kl, Index ku, const BandView& AB, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gbsv_nopiv(exec, kl, ku, AB, B, info); });
}

/// gbtrf without pivoting, which is stable for a diagonally dominant A. Nothing fills in, so A(i, j) is
/// AB(ku + i - j, j), and AB needs only kl + ku + 1 rows.
template <class Exec, class BandView, class InfoView>
void gbtrf_nopiv(const Exec& exec, Index kl, Index ku, const BandView& AB, const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbtrf_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("gbtrf_nopiv", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gbtrf_nopiv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::gbsv({"gbtrf_nopiv", false}, detail::context_for("gbtrf_nopiv", exec), {}, kl, ku,
                               detail::as_batch(AB), {}, {}, detail::as_infos(info));
}

template <class Exec, class BandView>
[[nodiscard]] int gbtrf_nopiv(const Exec& exec, Index kl, Index ku, const BandView& AB) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gbtrf_nopiv(exec, kl, ku, AB, info); });
}

/// Overwrites B with the X of op(A) X = B, given what gbtrf_nopiv made.
template <class Exec, class BandView, class BView>
void gbtrs_nopiv(const Exec& exec, Op op, Index kl, Index ku, const BandView& AB, const BView& B) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("gbtrs_nopiv", Exec, T);
  GABBRO_REQUIRE_INPUT("gbtrs_nopiv", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gbtrs_nopiv", "B", Exec, BView, T, 1, 2, "1 or 2");
  detail::Bands<Exec, T>::gbtrs({"gbtrs_nopiv", false}, detail::context_for("gbtrs_nopiv", exec), op, kl, ku,
                                detail::as_batch(AB).as_input(), {}, detail::as_batch(B), {});
}

/// pbtrf, then pbtrs unless that failed.
template <class Exec, class BandView, class BView, class InfoView>
void pbsv(const Exec& exec, Uplo uplo, const BandView& AB, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("pbsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("pbsv", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("pbsv", "B", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("pbsv", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::pbsv({"pbsv", false}, detail::context_for("pbsv", exec), uplo, detail::as_batch(AB),
                               detail::as_batch(B), detail::as_infos(info));
}

template <class Exec, class BandView, class BView>
[[nodiscard]] int pbsv(const Exec& exec, Uplo uplo, const BandView& AB, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::pbsv(exec, uplo, AB, B, info); });
}

/// Factors a positive definite A = L L^H or U^H U. AB has n columns and kd + 1 rows, for kd diagonals on each
/// side. A(i, j) is AB(i - j, j) in the lower triangle, or AB(kd + i - j, j) in the upper one.
/// `info` becomes 0, or k if the leading minor of order k is the first that is not positive.
template <class Exec, class BandView, class InfoView>
void pbtrf(const Exec& exec, Uplo uplo, const BandView& AB, const InfoView& info) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("pbtrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("pbtrf", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("pbtrf", "info", Exec, InfoView, int, 0, 0, "0");
  detail::Bands<Exec, T>::pbsv({"pbtrf", false}, detail::context_for("pbtrf", exec), uplo,
                               detail::as_batch(AB), {}, detail::as_infos(info));
}

template <class Exec, class BandView>
[[nodiscard]] int pbtrf(const Exec& exec, Uplo uplo, const BandView& AB) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::pbtrf(exec, uplo, AB, info); });
}

/// Overwrites B with the X of A X = B, given what pbtrf made with the same `uplo`.
template <class Exec, class BandView, class BView>
void pbtrs(const Exec& exec, Uplo uplo, const BandView& AB, const BView& B) {
  using T = detail::ScalarOf<BandView>;
  GABBRO_REQUIRE_BUILT("pbtrs", Exec, T);
  GABBRO_REQUIRE_INPUT("pbtrs", "AB", Exec, BandView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("pbtrs", "B", Exec, BView, T, 1, 2, "1 or 2");
  detail::Bands<Exec, T>::pbtrs({"pbtrs", false}, detail::context_for("pbtrs", exec), uplo,
                                detail::as_batch(AB).as_input(), detail::as_batch(B), {});
}

}  // namespace gabbro
