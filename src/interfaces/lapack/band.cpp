// Tridiagonal and band systems. A problem's size is its bandwidth, so that of a tridiagonal one is 1.
#include "symbol.hpp"

#include <gabbro/detail/entries/batched_band.hpp>

namespace gabbro::drop_in {
namespace {

using detail::batch_of_one;

template <class On>
using SpaceOf = std::remove_const_t<decltype(std::decay_t<On>::exec)>;
template <class On>
using Tridiagonals = detail::Tridiagonals<SpaceOf<On>, T>;
template <class On>
using Bands = detail::Bands<SpaceOf<On>, T>;

/// Room for the factors of gbtrf.
bool spans_lu(int ldab, int kl, int ku) { return ldab > Index{2} * kl + ku; }

template <class On, class U>
auto lu_band(On& on, U* ab, int m, int n, int kl, int ku, int ldab) {
  return batch_of_one(on.band(ab, 2 * kl + ku + 1, n, ldab, {kl + ku, m}));
}

template <class On, class U>
auto cholesky_band(On& on, char uplo, U* ab, int n, int kd, int ldab) {
  return batch_of_one(on.band(ab, kd + 1, n, ldab, {is(uplo, "U") ? kd : 0, n}));
}

void pttrs(const Call<T>& call, Rules rules, Uplo uplo, int n, int nrhs, const R* d, const T* e, T* b,
           int ldb, int& info) {
  call.run(info, rules, n == 0 || nrhs == 0, [&](auto& on) {
    const auto beside = batch_of_one(on.in(e, n - 1));
    Tridiagonals<decltype(on)>::pttrs({"pttrs", false}, on.context(), batch_of_one(on.column(d, n)),
                                      uplo == Uplo::Upper ? beside.conjugate() : beside,
                                      batch_of_one(on.in_out(b, n, nrhs, ldb)), {});
  });
}

}  // namespace

GABBRO_SYMBOL(gtsv)(Int n, Int nrhs, T* dl, T* d, T* du, T* b, Int ldb, int& info) {
  GABBRO_CALL(1, n, nrhs, dl, d, du, b, ldb, info);
  call.run(info, {{1, n >= 0}, {2, nrhs >= 0}, {7, spans(ldb, n)}}, n == 0, [&](auto& on) {
    // A partitioned system would not leave LAPACK's U in the diagonals.
    Tridiagonals<decltype(on)>::gtsv({"gtsv", false}, on.context(),
                                     {batch_of_one(on.in_out(dl, n - 1)), batch_of_one(on.in_out(d, n)),
                                      batch_of_one(on.in_out(du, n - 1))},
                                     batch_of_one(on.in_out(b, n, nrhs, ldb)), on.column(&info, 1),
                                     detail::Partition::Never);
  });
}

GABBRO_SYMBOL(gttrf)(Int n, T* dl, T* d, T* du, T* du2, int* ipiv, int& info) {
  GABBRO_CALL(1, n, dl, d, du, du2, ipiv, info);
  call.run(info, {{1, n >= 0}}, n == 0, [&](auto& on) {
    Tridiagonals<decltype(on)>::gttrf(
        {"gttrf", false}, on.context(),
        {batch_of_one(on.in_out(dl, n - 1)), batch_of_one(on.in_out(d, n)),
         batch_of_one(on.in_out(du, n - 1)), batch_of_one(on.in_out(du2, std::max(n - 2, 0)))},
        batch_of_one(on.column(ipiv, n)), on.column(&info, 1));
  });
}

GABBRO_SYMBOL(gttrs)
(Char op, Int n, Int nrhs, const T* dl, const T* d, const T* du, const T* du2, const int* ipiv, T* b, Int ldb,
 int& info) {
  GABBRO_CALL(1, op, n, nrhs, dl, d, du, du2, ipiv, b, ldb, info);
  call.run(info, {{1, is(op, "NTC")}, {2, n >= 0}, {3, nrhs >= 0}, {10, spans(ldb, n)}}, n == 0 || nrhs == 0,
           [&](auto& on) {
             Tridiagonals<decltype(on)>::gttrs(
                 {"gttrs", false}, on.context(), as_op(op),
                 {batch_of_one(on.in(dl, n - 1)), batch_of_one(on.in(d, n)), batch_of_one(on.in(du, n - 1)),
                  batch_of_one(on.in(du2, std::max(n - 2, 0)))},
                 batch_of_one(on.column(ipiv, n)), batch_of_one(on.in_out(b, n, nrhs, ldb)), {});
           });
}

GABBRO_SYMBOL(ptsv)(Int n, Int nrhs, R* d, T* e, T* b, Int ldb, int& info) {
  GABBRO_CALL(1, n, nrhs, d, e, b, ldb, info);
  call.run(info, {{1, n >= 0}, {2, nrhs >= 0}, {6, spans(ldb, n)}}, n == 0, [&](auto& on) {
    Tridiagonals<decltype(on)>::ptsv({"ptsv", false}, on.context(), batch_of_one(on.column_in_out(d, n)),
                                     batch_of_one(on.in_out(e, n - 1)),
                                     batch_of_one(on.in_out(b, n, nrhs, ldb)), on.column(&info, 1));
  });
}

GABBRO_SYMBOL(pttrf)(Int n, R* d, T* e, int& info) {
  GABBRO_CALL(1, n, d, e, info);
  call.run(info, {{1, n >= 0}}, n == 0, [&](auto& on) {
    Tridiagonals<decltype(on)>::ptsv({"pttrf", false}, on.context(), batch_of_one(on.column_in_out(d, n)),
                                     batch_of_one(on.in_out(e, n - 1)), {}, on.column(&info, 1));
  });
}

#if GABBRO_IS_COMPLEX
GABBRO_SYMBOL(pttrs)(Char uplo, Int n, Int nrhs, const R* d, const T* e, T* b, Int ldb, int& info) {
  GABBRO_CALL(1, uplo, n, nrhs, d, e, b, ldb, info);
  pttrs(call, {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {7, spans(ldb, n)}}, as_uplo(uplo), n, nrhs,
        d, e, b, ldb, info);
}
#else
GABBRO_SYMBOL(pttrs)(Int n, Int nrhs, const R* d, const T* e, T* b, Int ldb, int& info) {
  GABBRO_CALL(1, n, nrhs, d, e, b, ldb, info);
  pttrs(call, {{1, n >= 0}, {2, nrhs >= 0}, {6, spans(ldb, n)}}, Uplo::Lower, n, nrhs, d, e, b, ldb, info);
}
#endif

GABBRO_SYMBOL(gbsv)(Int n, Int kl, Int ku, Int nrhs, T* ab, Int ldab, int* ipiv, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min({n, kl, ku}), n, kl, ku, nrhs, ab, ldab, ipiv, b, ldb, info);
  call.run(info,
           {{1, n >= 0},
            {2, kl >= 0},
            {3, ku >= 0},
            {4, nrhs >= 0},
            {6, spans_lu(ldab, kl, ku)},
            {9, spans(ldb, n)}},
           n == 0, [&](auto& on) {
             Bands<decltype(on)>::gbsv({"gbsv", false}, on.context(), {}, kl, ku,
                                       lu_band(on, ab, n, n, kl, ku, ldab), batch_of_one(on.column(ipiv, n)),
                                       batch_of_one(on.in_out(b, n, nrhs, ldb)), on.column(&info, 1));
           });
}

GABBRO_SYMBOL(gbtrf)(Int m, Int n, Int kl, Int ku, T* ab, Int ldab, int* ipiv, int& info) {
  GABBRO_CALL(std::min({m, n, kl, ku}), m, n, kl, ku, ab, ldab, ipiv, info);
  const int steps = std::min(m, n);
  call.run(info, {{1, m >= 0}, {2, n >= 0}, {3, kl >= 0}, {4, ku >= 0}, {6, spans_lu(ldab, kl, ku)}},
           steps == 0, [&](auto& on) {
             Bands<decltype(on)>::gbsv({"gbtrf", false}, on.context(), m, kl, ku,
                                       lu_band(on, ab, m, n, kl, ku, ldab),
                                       batch_of_one(on.column(ipiv, steps)), {}, on.column(&info, 1));
           });
}

GABBRO_SYMBOL(gbtrs)
(Char op, Int n, Int kl, Int ku, Int nrhs, const T* ab, Int ldab, const int* ipiv, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min({n, kl, ku, nrhs}), op, n, kl, ku, nrhs, ab, ldab, ipiv, b, ldb, info);
  call.run(info,
           {{1, is(op, "NTC")},
            {2, n >= 0},
            {3, kl >= 0},
            {4, ku >= 0},
            {5, nrhs >= 0},
            {7, spans_lu(ldab, kl, ku)},
            {10, spans(ldb, n)}},
           n == 0 || nrhs == 0, [&](auto& on) {
             Bands<decltype(on)>::gbtrs({"gbtrs", false}, on.context(), as_op(op), kl, ku,
                                        lu_band(on, ab, n, n, kl, ku, ldab), batch_of_one(on.column(ipiv, n)),
                                        batch_of_one(on.in_out(b, n, nrhs, ldb)), {});
           });
}

GABBRO_SYMBOL(pbsv)(Char uplo, Int n, Int kd, Int nrhs, T* ab, Int ldab, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min(n, kd), uplo, n, kd, nrhs, ab, ldab, b, ldb, info);
  call.run(
      info,
      {{1, is(uplo, "UL")}, {2, n >= 0}, {3, kd >= 0}, {4, nrhs >= 0}, {6, ldab > kd}, {8, spans(ldb, n)}},
      n == 0, [&](auto& on) {
        Bands<decltype(on)>::pbsv({"pbsv", false}, on.context(), as_uplo(uplo),
                                  cholesky_band(on, uplo, ab, n, kd, ldab),
                                  batch_of_one(on.in_out(b, n, nrhs, ldb)), on.column(&info, 1));
      });
}

GABBRO_SYMBOL(pbtrf)(Char uplo, Int n, Int kd, T* ab, Int ldab, int& info) {
  GABBRO_CALL(std::min(n, kd), uplo, n, kd, ab, ldab, info);
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {3, kd >= 0}, {5, ldab > kd}}, n == 0, [&](auto& on) {
    Bands<decltype(on)>::pbsv({"pbtrf", false}, on.context(), as_uplo(uplo),
                              cholesky_band(on, uplo, ab, n, kd, ldab), {}, on.column(&info, 1));
  });
}

GABBRO_SYMBOL(pbtrs)(Char uplo, Int n, Int kd, Int nrhs, const T* ab, Int ldab, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min({n, kd, nrhs}), uplo, n, kd, nrhs, ab, ldab, b, ldb, info);
  call.run(
      info,
      {{1, is(uplo, "UL")}, {2, n >= 0}, {3, kd >= 0}, {4, nrhs >= 0}, {6, ldab > kd}, {8, spans(ldb, n)}},
      n == 0 || nrhs == 0, [&](auto& on) {
        Bands<decltype(on)>::pbtrs({"pbtrs", false}, on.context(), as_uplo(uplo),
                                   cholesky_band(on, uplo, ab, n, kd, ldab),
                                   batch_of_one(on.in_out(b, n, nrhs, ldb)), {});
      });
}

}  // namespace gabbro::drop_in
