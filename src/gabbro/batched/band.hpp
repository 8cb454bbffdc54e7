// Batches of tridiagonal and band systems. batched.hpp describes the forms of the arguments, and band.hpp
// how each matrix is stored.
//
// Where sizes vary, `ds` or the columns of `ABs` give each matrix's order. B must have so many rows, and the
// other vectors may be longer than they need to be.
#pragma once

#include <gabbro/detail/describe_batches.hpp>
#include <gabbro/detail/entries/batched_band.hpp>

namespace gabbro::batched {

/// Solves each A X = B with partial pivoting, and overwrites the diagonals with U as LAPACK does. A B whose
/// info is not 0 is left as it was.
template <class Exec, class LowerBatch, class MainBatch, class UpperBatch, class BBatch, class InfoView>
void gtsv(const Exec& exec, const LowerBatch& dls, const MainBatch& ds, const UpperBatch& dus,
          const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::gtsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gtsv", "dls", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gtsv", "ds", Exec, MainBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gtsv", "dus", Exec, UpperBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gtsv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gtsv");
  detail::Tridiagonals<Exec, T>::gtsv(
      {"batched::gtsv", true}, detail::context_for("batched::gtsv", exec),
      {detail::describe_batch(dls), detail::describe_batch(ds), detail::describe_batch(dus)},
      detail::describe_batch(Bs), detail::describe(infos));
}

/// gtsv without pivoting, which is stable for diagonally dominant matrices. The diagonals are only read.
template <class Exec, class LowerBatch, class MainBatch, class UpperBatch, class BBatch, class InfoView>
void gtsv_nopiv(const Exec& exec, const LowerBatch& dls, const MainBatch& ds, const UpperBatch& dus,
                const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::gtsv_nopiv", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gtsv_nopiv", "dls", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gtsv_nopiv", "ds", Exec, MainBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gtsv_nopiv", "dus", Exec, UpperBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gtsv_nopiv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gtsv_nopiv");
  detail::Tridiagonals<Exec, T>::gtsv_nopiv(
      {"batched::gtsv_nopiv", true}, detail::context_for("batched::gtsv_nopiv", exec),
      {detail::describe_inputs(dls), detail::describe_inputs(ds), detail::describe_inputs(dus)},
      detail::describe_batch(Bs), detail::describe(infos));
}

/// Solves each periodic system as gabbro::gtsv_periodic does. All three diagonals have n entries.
template <class Exec, class LowerBatch, class MainBatch, class UpperBatch, class BBatch, class InfoView>
void gtsv_periodic(const Exec& exec, const LowerBatch& dls, const MainBatch& ds, const UpperBatch& dus,
                   const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::gtsv_periodic", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gtsv_periodic", "dls", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gtsv_periodic", "ds", Exec, MainBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gtsv_periodic", "dus", Exec, UpperBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gtsv_periodic", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gtsv_periodic");
  detail::Tridiagonals<Exec, T>::gtsv_periodic(
      {"batched::gtsv_periodic", true}, detail::context_for("batched::gtsv_periodic", exec),
      {detail::describe_inputs(dls), detail::describe_inputs(ds), detail::describe_inputs(dus)},
      detail::describe_batch(Bs), detail::describe(infos));
}

/// Factors each A = P L U as gabbro::gttrf does.
template <class Exec, class LowerBatch, class MainBatch, class UpperBatch, class FillBatch, class PivotBatch,
          class InfoView>
void gttrf(const Exec& exec, const LowerBatch& dls, const MainBatch& ds, const UpperBatch& dus,
           const FillBatch& du2s, const PivotBatch& ipivs, const InfoView& infos) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::gttrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gttrf", "dls", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gttrf", "ds", Exec, MainBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gttrf", "dus", Exec, UpperBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gttrf", "du2s", Exec, FillBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gttrf", "ipivs", Exec, PivotBatch, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gttrf");
  detail::Tridiagonals<Exec, T>::gttrf({"batched::gttrf", true}, detail::context_for("batched::gttrf", exec),
                                       {detail::describe_batch(dls), detail::describe_batch(ds),
                                        detail::describe_batch(dus), detail::describe_batch(du2s)},
                                       detail::describe_batch(ipivs), detail::describe(infos));
}

/// Overwrites each B with the X of op(A) X = B, given what gttrf made.
template <class Exec, class LowerBatch, class MainBatch, class UpperBatch, class FillBatch, class PivotBatch,
          class BBatch, class InfoView = detail::NoInfos>
void gttrs(const Exec& exec, Op op, const LowerBatch& dls, const MainBatch& ds, const UpperBatch& dus,
           const FillBatch& du2s, const PivotBatch& ipivs, const BBatch& Bs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::gttrs", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gttrs", "dls", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gttrs", "ds", Exec, MainBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gttrs", "dus", Exec, UpperBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gttrs", "du2s", Exec, FillBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::gttrs", "ipivs", Exec, PivotBatch, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gttrs", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gttrs");
  detail::Tridiagonals<Exec, T>::gttrs(
      {"batched::gttrs", true}, detail::context_for("batched::gttrs", exec), op,
      {detail::describe_inputs(dls), detail::describe_inputs(ds), detail::describe_inputs(dus),
       detail::describe_inputs(du2s)},
      detail::describe_inputs(ipivs), detail::describe_batch(Bs), detail::describe_infos(infos));
}

/// pttrf, then pttrs. A B whose info is not 0 is left as it was.
template <class Exec, class MainBatch, class LowerBatch, class BBatch, class InfoView>
void ptsv(const Exec& exec, const MainBatch& ds, const LowerBatch& es, const BBatch& Bs,
          const InfoView& infos) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::ptsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::ptsv", "ds", Exec, MainBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::ptsv", "es", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::ptsv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::ptsv");
  detail::Tridiagonals<Exec, T>::ptsv({"batched::ptsv", true}, detail::context_for("batched::ptsv", exec),
                                      detail::describe_batch(ds), detail::describe_batch(es),
                                      detail::describe_batch(Bs), detail::describe(infos));
}

/// Factors each A = L D L^H as gabbro::pttrf does.
template <class Exec, class MainBatch, class LowerBatch, class InfoView>
void pttrf(const Exec& exec, const MainBatch& ds, const LowerBatch& es, const InfoView& infos) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::pttrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::pttrf", "ds", Exec, MainBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::pttrf", "es", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::pttrf");
  detail::Tridiagonals<Exec, T>::ptsv({"batched::pttrf", true}, detail::context_for("batched::pttrf", exec),
                                      detail::describe_batch(ds), detail::describe_batch(es), {},
                                      detail::describe(infos));
}

/// Overwrites each B with the X of A X = B, given what pttrf made.
template <class Exec, class MainBatch, class LowerBatch, class BBatch, class InfoView = detail::NoInfos>
void pttrs(const Exec& exec, const MainBatch& ds, const LowerBatch& es, const BBatch& Bs,
           const InfoView& infos = {}) {
  using T = detail::ScalarOf<LowerBatch>;
  GABBRO_REQUIRE_BUILT("batched::pttrs", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::pttrs", "ds", Exec, MainBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INPUT("batched::pttrs", "es", Exec, LowerBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::pttrs", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::pttrs");
  detail::Tridiagonals<Exec, T>::pttrs({"batched::pttrs", true}, detail::context_for("batched::pttrs", exec),
                                       detail::describe_inputs(ds), detail::describe_inputs(es),
                                       detail::describe_batch(Bs), detail::describe_infos(infos));
}

/// gbtrf, then gbtrs. A B whose info is not 0 is left as it was.
template <class Exec, class BandBatch, class PivotBatch, class BBatch, class InfoView>
void gbsv(const Exec& exec, Index kl, Index ku, const BandBatch& ABs, const PivotBatch& ipivs,
          const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::gbsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gbsv", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gbsv", "ipivs", Exec, PivotBatch, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gbsv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gbsv");
  detail::Bands<Exec, T>::gbsv({"batched::gbsv", true}, detail::context_for("batched::gbsv", exec), {}, kl,
                               ku, detail::describe_batch(ABs), detail::describe_batch(ipivs),
                               detail::describe_batch(Bs), detail::describe(infos));
}

/// Factors each square A = P L U as gabbro::gbtrf does. All have the same kl and ku.
template <class Exec, class BandBatch, class PivotBatch, class InfoView>
void gbtrf(const Exec& exec, Index kl, Index ku, const BandBatch& ABs, const PivotBatch& ipivs,
           const InfoView& infos) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::gbtrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gbtrf", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gbtrf", "ipivs", Exec, PivotBatch, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gbtrf");
  detail::Bands<Exec, T>::gbsv({"batched::gbtrf", true}, detail::context_for("batched::gbtrf", exec), {}, kl,
                               ku, detail::describe_batch(ABs), detail::describe_batch(ipivs), {},
                               detail::describe(infos));
}

/// Overwrites each B with the X of op(A) X = B, given what gbtrf made.
template <class Exec, class BandBatch, class PivotBatch, class BBatch, class InfoView = detail::NoInfos>
void gbtrs(const Exec& exec, Op op, Index kl, Index ku, const BandBatch& ABs, const PivotBatch& ipivs,
           const BBatch& Bs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::gbtrs", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gbtrs", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INPUT("batched::gbtrs", "ipivs", Exec, PivotBatch, int, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gbtrs", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gbtrs");
  detail::Bands<Exec, T>::gbtrs({"batched::gbtrs", true}, detail::context_for("batched::gbtrs", exec), op, kl,
                                ku, detail::describe_inputs(ABs), detail::describe_inputs(ipivs),
                                detail::describe_batch(Bs), detail::describe_infos(infos));
}

/// gbtrf_nopiv, then gbtrs_nopiv. A B whose info is not 0 is left as it was.
template <class Exec, class BandBatch, class BBatch, class InfoView>
void gbsv_nopiv(const Exec& exec, Index kl, Index ku, const BandBatch& ABs, const BBatch& Bs,
                const InfoView& infos) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::gbsv_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gbsv_nopiv", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gbsv_nopiv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gbsv_nopiv");
  detail::Bands<Exec, T>::gbsv(
      {"batched::gbsv_nopiv", true}, detail::context_for("batched::gbsv_nopiv", exec), {}, kl, ku,
      detail::describe_batch(ABs), {}, detail::describe_batch(Bs), detail::describe(infos));
}

/// Factors each A = L U as gabbro::gbtrf_nopiv does.
template <class Exec, class BandBatch, class InfoView>
void gbtrf_nopiv(const Exec& exec, Index kl, Index ku, const BandBatch& ABs, const InfoView& infos) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::gbtrf_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::gbtrf_nopiv", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INFOS("batched::gbtrf_nopiv");
  detail::Bands<Exec, T>::gbsv({"batched::gbtrf_nopiv", true},
                               detail::context_for("batched::gbtrf_nopiv", exec), {}, kl, ku,
                               detail::describe_batch(ABs), {}, {}, detail::describe(infos));
}

/// Overwrites each B with the X of op(A) X = B, given what gbtrf_nopiv made.
template <class Exec, class BandBatch, class BBatch, class InfoView = detail::NoInfos>
void gbtrs_nopiv(const Exec& exec, Op op, Index kl, Index ku, const BandBatch& ABs, const BBatch& Bs,
                 const InfoView& infos = {}) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::gbtrs_nopiv", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gbtrs_nopiv", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gbtrs_nopiv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::gbtrs_nopiv");
  detail::Bands<Exec, T>::gbtrs(
      {"batched::gbtrs_nopiv", true}, detail::context_for("batched::gbtrs_nopiv", exec), op, kl, ku,
      detail::describe_inputs(ABs), {}, detail::describe_batch(Bs), detail::describe_infos(infos));
}

/// pbtrf, then pbtrs. A B whose info is not 0 is left as it was.
template <class Exec, class BandBatch, class BBatch, class InfoView>
void pbsv(const Exec& exec, Uplo uplo, const BandBatch& ABs, const BBatch& Bs, const InfoView& infos) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::pbsv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::pbsv", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::pbsv", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::pbsv");
  detail::Bands<Exec, T>::pbsv({"batched::pbsv", true}, detail::context_for("batched::pbsv", exec), uplo,
                               detail::describe_batch(ABs), detail::describe_batch(Bs),
                               detail::describe(infos));
}

/// Factors each A = L L^H or U^H U as gabbro::pbtrf does.
template <class Exec, class BandBatch, class InfoView>
void pbtrf(const Exec& exec, Uplo uplo, const BandBatch& ABs, const InfoView& infos) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::pbtrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::pbtrf", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INFOS("batched::pbtrf");
  detail::Bands<Exec, T>::pbsv({"batched::pbtrf", true}, detail::context_for("batched::pbtrf", exec), uplo,
                               detail::describe_batch(ABs), {}, detail::describe(infos));
}

/// Overwrites each B with the X of A X = B, given what pbtrf made with the same `uplo`.
template <class Exec, class BandBatch, class BBatch, class InfoView = detail::NoInfos>
void pbtrs(const Exec& exec, Uplo uplo, const BandBatch& ABs, const BBatch& Bs, const InfoView& infos = {}) {
  using T = detail::ScalarOf<BandBatch>;
  GABBRO_REQUIRE_BUILT("batched::pbtrs", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::pbtrs", "ABs", Exec, BandBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::pbtrs", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::pbtrs");
  detail::Bands<Exec, T>::pbtrs({"batched::pbtrs", true}, detail::context_for("batched::pbtrs", exec), uplo,
                                detail::describe_inputs(ABs), detail::describe_batch(Bs),
                                detail::describe_infos(infos));
}

}  // namespace gabbro::batched
