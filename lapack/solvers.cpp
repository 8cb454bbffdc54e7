// The square solvers.
#include "symbol.hpp"

namespace gabbro::drop_in {
namespace {

using detail::Symmetry;

void potrf(const char* routine, char uplo, int n, T* a, int lda, int& info) {
  call_offloaded(routine, info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, n == 0, n,
                 [&](auto& on, const auto& instances) {
                   const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
                   return detail::offload_posv(instances, {}, as_uplo(uplo), x, x.first_cols(0));
                 });
}

void sytrf(const char* routine, Symmetry symmetry, char uplo, int n, T* a, int lda, int* ipiv, T* work,
           int lwork, int& info) {
  const bool is_query = answers_query(work, lwork, 1);
  call(routine, info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}, {7, lwork >= 1 || is_query}},
       n == 0 || is_query, n, [&](auto& on) {
         detail::sytrf(on.exec, symmetry, as_uplo(uplo), on.in_out(a, n, n, lda, as_uplo(uplo)),
                       on.column(ipiv, n), on.column(&info, 1).data);
       });
}

void sytrs(const char* routine, Symmetry symmetry, char uplo, int n, int nrhs, const T* a, int lda,
           const int* ipiv, T* b, int ldb, int& info) {
  call(routine, info,
       {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {8, spans(ldb, n)}},
       n == 0 || nrhs == 0, std::min(n, nrhs), [&](auto& on) {
         detail::sytrs(on.exec, symmetry, as_uplo(uplo), on.in(a, n, n, lda, as_uplo(uplo)),
                       on.column(ipiv, n), on.in_out(b, n, nrhs, ldb));
       });
}

void sysv(const char* routine, Symmetry symmetry, char uplo, int n, int nrhs, T* a, int lda, int* ipiv, T* b,
          int ldb, T* work, int lwork, int& info) {
  const bool is_query = answers_query(work, lwork, 1);
  call(routine, info,
       {{1, is(uplo, "UL")},
        {2, n >= 0},
        {3, nrhs >= 0},
        {5, spans(lda, n)},
        {8, spans(ldb, n)},
        {10, lwork >= 1 || is_query}},
       n == 0 || is_query, n, [&](auto& on) {
         const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
         const auto pivots = on.column(ipiv, n);
         int* const failed = on.column(&info, 1).data;
         detail::sytrf(on.exec, symmetry, as_uplo(uplo), x, pivots, failed);
         detail::sytrs(on.exec, symmetry, as_uplo(uplo), x.as_input(), pivots.as_input(),
                       on.in_out(b, n, nrhs, ldb), failed);
       });
}

void hegst(const char* routine, int itype, char uplo, int n, T* a, int lda, const T* b, int ldb, int& info) {
  call(routine, info,
       {{1, itype >= 1 && itype <= 3},
        {2, is(uplo, "UL")},
        {3, n >= 0},
        {5, spans(lda, n)},
        {7, spans(ldb, n)}},
       n == 0, n, [&](auto& on) {
         detail::hegst(on.exec, itype, as_uplo(uplo), on.in_out(a, n, n, lda, as_uplo(uplo)),
                       on.in(b, n, n, ldb, as_uplo(uplo)));
       });
}

}  // namespace

GABBRO_SYMBOL(potrf)(Char uplo, Int n, T* a, Int lda, int& info) { potrf("potrf", uplo, n, a, lda, info); }
GABBRO_SYMBOL(potf2)(Char uplo, Int n, T* a, Int lda, int& info) { potrf("potf2", uplo, n, a, lda, info); }

GABBRO_SYMBOL(potrs)(Char uplo, Int n, Int nrhs, const T* a, Int lda, T* b, Int ldb, int& info) {
  call_offloaded("potrs", info,
                 {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {7, spans(ldb, n)}},
                 n == 0 || nrhs == 0, std::min(n, nrhs), [&](auto& on, const auto& instances) {
                   return detail::offload_potrs(instances, {}, as_uplo(uplo),
                                                on.in(a, n, n, lda, as_uplo(uplo)),
                                                on.in_out(b, n, nrhs, ldb));
                 });
}

GABBRO_SYMBOL(posv)(Char uplo, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, int& info) {
  call_offloaded("posv", info,
                 {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {7, spans(ldb, n)}},
                 n == 0, n, [&](auto& on, const auto& instances) {
                   return detail::offload_posv(instances, {}, as_uplo(uplo),
                                               on.in_out(a, n, n, lda, as_uplo(uplo)),
                                               on.in_out(b, n, nrhs, ldb));
                 });
}

GABBRO_SYMBOL(potri)(Char uplo, Int n, T* a, Int lda, int& info) {
  call("potri", info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, n == 0, n, [&](auto& on) {
    detail::potri(on.exec, as_uplo(uplo), on.in_out(a, n, n, lda, as_uplo(uplo)), on.column(&info, 1).data);
  });
}

GABBRO_SYMBOL(pocon)
(Char uplo, Int n, const T* a, Int lda, const R& anorm, R& rcond, void* /*work*/, void* /*more_work*/,
 int& info) {
  call("pocon", info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}, {5, !(anorm < 0)}}, false, 1,
       [&](auto& on) {
         detail::pocon(on.exec, as_uplo(uplo), on.in(a, n, n, lda, as_uplo(uplo)), {anorm},
                       on.column(&rcond, 1).data);
       });
}

GABBRO_SYMBOL(getrf)(Int m, Int n, T* a, Int lda, int* ipiv, int& info) {
  const int steps = std::min(m, n);
  call_offloaded("getrf", info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}}, steps == 0, steps,
                 [&](auto& on, const auto& instances) {
                   const auto x = on.in_out(a, m, n, lda);
                   return detail::offload_gesv(instances, {}, x, on.column(ipiv, steps), x.first_cols(0));
                 });
}

GABBRO_SYMBOL(getrs)
(Char op, Int n, Int nrhs, const T* a, Int lda, const int* ipiv, T* b, Int ldb, int& info) {
  call_offloaded("getrs", info,
                 {{1, is(op, "NTC")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {8, spans(ldb, n)}},
                 n == 0 || nrhs == 0, std::min(n, nrhs), [&](auto& on, const auto& instances) {
                   return detail::offload_getrs(instances, {}, as_op(op), on.in(a, n, n, lda),
                                                on.column(ipiv, n), on.in_out(b, n, nrhs, ldb));
                 });
}

GABBRO_SYMBOL(gesv)(Int n, Int nrhs, T* a, Int lda, int* ipiv, T* b, Int ldb, int& info) {
  call_offloaded("gesv", info, {{1, n >= 0}, {2, nrhs >= 0}, {4, spans(lda, n)}, {7, spans(ldb, n)}}, n == 0,
                 n, [&](auto& on, const auto& instances) {
                   return detail::offload_gesv(instances, {}, on.in_out(a, n, n, lda), on.column(ipiv, n),
                                               on.in_out(b, n, nrhs, ldb));
                 });
}

GABBRO_SYMBOL(getri)(Int n, T* a, Int lda, const int* ipiv, T* work, Int lwork, int& info) {
  const bool is_query = answers_query(work, lwork, std::max(n, 1));
  call("getri", info, {{1, n >= 0}, {3, spans(lda, n)}, {6, spans(lwork, n) || is_query}}, n == 0 || is_query,
       n, [&](auto& on) {
         detail::getri(on.exec, on.in_out(a, n, n, lda), on.column(ipiv, n), on.column(&info, 1).data);
       });
}

GABBRO_SYMBOL(gecon)
(Char norm, Int n, const T* a, Int lda, const R& anorm, R& rcond, void* /*work*/, void* /*more_work*/,
 int& info) {
  call("gecon", info, {{1, is(norm, "1OI")}, {2, n >= 0}, {4, spans(lda, n)}, {5, !(anorm < 0)}}, false, 1,
       [&](auto& on) {
         detail::gecon(on.exec, is(norm, "I") ? Norm::Inf : Norm::One, on.in(a, n, n, lda), {anorm},
                       on.column(&rcond, 1).data);
       });
}

GABBRO_SYMBOL(sytrf)(Char uplo, Int n, T* a, Int lda, int* ipiv, T* work, Int lwork, int& info) {
  sytrf("sytrf", Symmetry::Symmetric, uplo, n, a, lda, ipiv, work, lwork, info);
}
GABBRO_SYMBOL(sytrs)
(Char uplo, Int n, Int nrhs, const T* a, Int lda, const int* ipiv, T* b, Int ldb, int& info) {
  sytrs("sytrs", Symmetry::Symmetric, uplo, n, nrhs, a, lda, ipiv, b, ldb, info);
}
GABBRO_SYMBOL(sysv)
(Char uplo, Int n, Int nrhs, T* a, Int lda, int* ipiv, T* b, Int ldb, T* work, Int lwork, int& info) {
  sysv("sysv", Symmetry::Symmetric, uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info);
}

#if GABBRO_IS_COMPLEX
GABBRO_SYMBOL(hetrf)(Char uplo, Int n, T* a, Int lda, int* ipiv, T* work, Int lwork, int& info) {
  sytrf("hetrf", Symmetry::Hermitian, uplo, n, a, lda, ipiv, work, lwork, info);
}
GABBRO_SYMBOL(hetrs)
(Char uplo, Int n, Int nrhs, const T* a, Int lda, const int* ipiv, T* b, Int ldb, int& info) {
  sytrs("hetrs", Symmetry::Hermitian, uplo, n, nrhs, a, lda, ipiv, b, ldb, info);
}
GABBRO_SYMBOL(hesv)
(Char uplo, Int n, Int nrhs, T* a, Int lda, int* ipiv, T* b, Int ldb, T* work, Int lwork, int& info) {
  sysv("hesv", Symmetry::Hermitian, uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info);
}
GABBRO_SYMBOL(hegst)(Int itype, Char uplo, Int n, T* a, Int lda, const T* b, Int ldb, int& info) {
  hegst("hegst", itype, uplo, n, a, lda, b, ldb, info);
}
#else
GABBRO_SYMBOL(sygst)(Int itype, Char uplo, Int n, T* a, Int lda, const T* b, Int ldb, int& info) {
  hegst("sygst", itype, uplo, n, a, lda, b, ldb, info);
}
#endif

GABBRO_SYMBOL(trtri)(Char uplo, Char diag, Int n, T* a, Int lda, int& info) {
  call("trtri", info, {{1, is(uplo, "UL")}, {2, is(diag, "NU")}, {3, n >= 0}, {5, spans(lda, n)}}, n == 0, n,
       [&](auto& on) {
         detail::trtri(on.exec, as_uplo(uplo), as_diag(diag), on.in_out(a, n, n, lda, as_uplo(uplo)),
                       on.column(&info, 1).data);
       });
}

GABBRO_SYMBOL(trsm)
(Char side, Char uplo, Char op, Char diag, Int m, Int n, const void* alpha, const T* a, Int lda, T* b,
 Int ldb) {
  const int order = is(side, "L") ? m : n;
  int info = 0;
  call_offloaded("trsm", info,
                 {{1, is(side, "LR")},
                  {2, is(uplo, "UL")},
                  {3, is(op, "NTC")},
                  {4, is(diag, "NU")},
                  {5, m >= 0},
                  {6, n >= 0},
                  {9, spans(lda, order)},
                  {11, spans(ldb, m)}},
                 m == 0 || n == 0, std::min(m, n), [&](auto& on, const auto& instances) {
                   T factor;
                   std::memcpy(static_cast<void*>(&factor), alpha, sizeof(T));
                   const int read = factor == T(0) ? 0 : order;
                   return detail::offload_trsm(
                       instances, {}, as_side(side), as_uplo(uplo), as_op(op), as_diag(diag), factor,
                       on.in(a, read, read, lda, as_uplo(uplo)), on.in_out(b, m, n, ldb));
                 });
}

}  // namespace gabbro::drop_in
