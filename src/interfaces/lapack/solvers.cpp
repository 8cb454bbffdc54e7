// The square solvers.
#include "symbol.hpp"

#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/inverse.hpp>
#include <gabbro/detail/entries/ldl.hpp>

namespace gabbro::drop_in {
namespace {

using detail::Symmetry;

/// The reference's block size for sytrf and getri.
constexpr Index solver_block = 64;

void potrf(const Call<T>& call, char uplo, int n, T* a, int lda, int& info) {
  call.offload(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, n == 0,
               [&](auto& on, const auto& instances) {
                 const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
                 return detail::offload_posv(instances, {}, as_uplo(uplo), x, x.first_cols(0));
               });
}

void sytrf(const Call<T>& call, Symmetry symmetry, char uplo, int n, T* a, int lda, int* ipiv, T* work,
           int lwork, int& info) {
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}},
           {work, lwork, 7, 1, blocks_of(solver_block, n)}, n == 0, [&](auto& on) {
             const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
             const auto pivots = on.column(ipiv, n);
             int* const failed = on.column(&info, 1).data;
             detail::sytrf(on.context(), symmetry, as_uplo(uplo), x, pivots, failed);
           });
}

void sytrs(const Call<T>& call, Symmetry symmetry, char uplo, int n, int nrhs, const T* a, int lda,
           const int* ipiv, T* b, int ldb, int& info) {
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {8, spans(ldb, n)}},
           n == 0 || nrhs == 0, [&](auto& on) {
             const auto factors = on.in(a, n, n, lda, as_uplo(uplo));
             const auto pivots = on.column(ipiv, n);
             const auto x = on.in_out(b, n, nrhs, ldb);
             detail::sytrs(on.context(), symmetry, as_uplo(uplo), factors, pivots, x);
           });
}

void sysv(const Call<T>& call, Symmetry symmetry, char uplo, int n, int nrhs, T* a, int lda, int* ipiv, T* b,
          int ldb, T* work, int lwork, int& info) {
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {8, spans(ldb, n)}},
           {work, lwork, 10, 1, blocks_of(solver_block, n)}, n == 0, [&](auto& on) {
             const auto factors = on.in_out(a, n, n, lda, as_uplo(uplo)), x = on.in_out(b, n, nrhs, ldb);
             const auto pivots = on.column(ipiv, n);
             int* const failed = on.column(&info, 1).data;
             detail::sysv(on.context(), symmetry, as_uplo(uplo), factors, pivots, x, failed);
           });
}

bool has_nan(const T* a, int n, int lda) {
  const auto* const parts = reinterpret_cast<const R*>(a);
  constexpr Index each = detail::is_complex<T> ? 2 : 1;
  for (Index j = 0; j < n; ++j) {
    const R* const column = parts + each * lda * j;
    if (std::any_of(column, column + each * n, [](R x) { return std::isnan(x); })) return true;
  }
  return false;
}

}  // namespace

GABBRO_SYMBOL(potrf)(Char uplo, Int n, T* a, Int lda, int& info) {
  GABBRO_CALL(n, uplo, n, a, lda, info);
  potrf(call, uplo, n, a, lda, info);
}

GABBRO_SYMBOL(potf2)(Char uplo, Int n, T* a, Int lda, int& info) {
  GABBRO_CALL(n, uplo, n, a, lda, info);
  potrf(call, uplo, n, a, lda, info);
}

GABBRO_SYMBOL(potrs)(Char uplo, Int n, Int nrhs, const T* a, Int lda, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min(n, nrhs), uplo, n, nrhs, a, lda, b, ldb, info);
  call.offload(info,
               {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {7, spans(ldb, n)}},
               n == 0 || nrhs == 0, [&](auto& on, const auto& instances) {
                 return detail::offload_potrs(instances, {}, as_uplo(uplo),
                                              on.in(a, n, n, lda, as_uplo(uplo)), on.in_out(b, n, nrhs, ldb));
               });
}

GABBRO_SYMBOL(posv)(Char uplo, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, int& info) {
  GABBRO_CALL(n, uplo, n, nrhs, a, lda, b, ldb, info);
  call.offload(
      info, {{1, is(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {7, spans(ldb, n)}},
      n == 0, [&](auto& on, const auto& instances) {
        return detail::offload_posv(instances, {}, as_uplo(uplo), on.in_out(a, n, n, lda, as_uplo(uplo)),
                                    on.in_out(b, n, nrhs, ldb));
      });
}

GABBRO_SYMBOL(potri)(Char uplo, Int n, T* a, Int lda, int& info) {
  GABBRO_CALL(n, uplo, n, a, lda, info);
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, n == 0, [&](auto& on) {
    const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
    int* const failed = on.column(&info, 1).data;
    detail::potri(on.context(), as_uplo(uplo), x, failed);
  });
}

GABBRO_SYMBOL(pocon)
(Char uplo, Int n, const T* a, Int lda, const R& anorm, R& rcond, void* work, void* more_work, int& info) {
  GABBRO_CALL(1, uplo, n, a, lda, anorm, rcond, work, more_work, info);
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}, {5, !std::isless(anorm, 0)}}, false,
           [&](auto& on) {
             detail::pocon(on.context(), as_uplo(uplo), on.in(a, n, n, lda, as_uplo(uplo)), {anorm},
                           on.column(&rcond, 1).data);
           });
}

GABBRO_SYMBOL(getrf)(Int m, Int n, T* a, Int lda, int* ipiv, int& info) {
  GABBRO_CALL(std::min(m, n), m, n, a, lda, ipiv, info);
  const int steps = std::min(m, n);
  call.offload(info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}}, steps == 0,
               [&](auto& on, const auto& instances) {
                 const auto x = on.in_out(a, m, n, lda);
                 return detail::offload_gesv(instances, {}, x, on.column(ipiv, steps), x.first_cols(0));
               });
}

GABBRO_SYMBOL(getrs)
(Char op, Int n, Int nrhs, const T* a, Int lda, const int* ipiv, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min(n, nrhs), op, n, nrhs, a, lda, ipiv, b, ldb, info);
  call.offload(info,
               {{1, is(op, "NTC")}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, n)}, {8, spans(ldb, n)}},
               n == 0 || nrhs == 0, [&](auto& on, const auto& instances) {
                 return detail::offload_getrs(instances, {}, as_op(op), on.in(a, n, n, lda),
                                              on.column(ipiv, n), on.in_out(b, n, nrhs, ldb));
               });
}

GABBRO_SYMBOL(gesv)(Int n, Int nrhs, T* a, Int lda, int* ipiv, T* b, Int ldb, int& info) {
  GABBRO_CALL(n, n, nrhs, a, lda, ipiv, b, ldb, info);
  call.offload(info, {{1, n >= 0}, {2, nrhs >= 0}, {4, spans(lda, n)}, {7, spans(ldb, n)}}, n == 0,
               [&](auto& on, const auto& instances) {
                 return detail::offload_gesv(instances, {}, on.in_out(a, n, n, lda), on.column(ipiv, n),
                                             on.in_out(b, n, nrhs, ldb));
               });
}

GABBRO_SYMBOL(getri)(Int n, T* a, Int lda, const int* ipiv, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), n, a, lda, ipiv, work, lwork, info);
  call.run(info, {{1, n >= 0}, {3, spans(lda, n)}}, {work, lwork, 6, n, blocks_of(solver_block, n)}, n == 0,
           [&](auto& on) {
             const auto x = on.in_out(a, n, n, lda);
             const auto pivots = on.column(ipiv, n);
             int* const failed = on.column(&info, 1).data;
             detail::getri(on.context(), x, pivots, failed);
           });
}

GABBRO_SYMBOL(gecon)
(Char norm, Int n, const T* a, Int lda, const R& anorm, R& rcond, void* work, void* more_work, int& info) {
  GABBRO_CALL(1, norm, n, a, lda, anorm, rcond, work, more_work, info);
  const bool is_served =
      call.run(info, {{1, is(norm, "1OI")}, {2, n >= 0}, {4, spans(lda, n)}, {5, !std::isless(anorm, 0)}},
               false, [&](auto& on) {
                 detail::gecon(on.context(), is(norm, "I") ? Norm::Inf : Norm::One, on.in(a, n, n, lda),
                               {anorm}, on.column(&rcond, 1).data);
               });
  if (!is_served || info != 0 || n == 0 || anorm == 0) return;
  // As in LAPACK 3.12, neither case goes to xerbla_.
  if (!std::isfinite(anorm)) {
    info = -5, rcond = std::isnan(anorm) ? anorm : 0;
  } else if (rcond == 0 && has_nan(a, n, lda)) {
    info = 1, rcond = std::numeric_limits<R>::quiet_NaN();
  } else if (!std::isfinite(rcond)) {
    info = 1;
  }
}

GABBRO_SYMBOL(sytrf)(Char uplo, Int n, T* a, Int lda, int* ipiv, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), uplo, n, a, lda, ipiv, work, lwork, info);
  sytrf(call, Symmetry::Symmetric, uplo, n, a, lda, ipiv, work, lwork, info);
}
GABBRO_SYMBOL(sytrs)
(Char uplo, Int n, Int nrhs, const T* a, Int lda, const int* ipiv, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min(n, nrhs), uplo, n, nrhs, a, lda, ipiv, b, ldb, info);
  sytrs(call, Symmetry::Symmetric, uplo, n, nrhs, a, lda, ipiv, b, ldb, info);
}
GABBRO_SYMBOL(sysv)
(Char uplo, Int n, Int nrhs, T* a, Int lda, int* ipiv, T* b, Int ldb, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info);
  sysv(call, Symmetry::Symmetric, uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info);
}

#if GABBRO_IS_COMPLEX
GABBRO_SYMBOL(hetrf)(Char uplo, Int n, T* a, Int lda, int* ipiv, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), uplo, n, a, lda, ipiv, work, lwork, info);
  sytrf(call, Symmetry::Hermitian, uplo, n, a, lda, ipiv, work, lwork, info);
}
GABBRO_SYMBOL(hetrs)
(Char uplo, Int n, Int nrhs, const T* a, Int lda, const int* ipiv, T* b, Int ldb, int& info) {
  GABBRO_CALL(std::min(n, nrhs), uplo, n, nrhs, a, lda, ipiv, b, ldb, info);
  sytrs(call, Symmetry::Hermitian, uplo, n, nrhs, a, lda, ipiv, b, ldb, info);
}
GABBRO_SYMBOL(hesv)
(Char uplo, Int n, Int nrhs, T* a, Int lda, int* ipiv, T* b, Int ldb, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info);
  sysv(call, Symmetry::Hermitian, uplo, n, nrhs, a, lda, ipiv, b, ldb, work, lwork, info);
}
#endif

GABBRO_HERMITIAN(gst)(Int itype, Char uplo, Int n, T* a, Int lda, const T* b, Int ldb, int& info) {
  GABBRO_CALL(n, itype, uplo, n, a, lda, b, ldb, info);
  call.run(info,
           {{1, itype >= 1 && itype <= 3},
            {2, is(uplo, "UL")},
            {3, n >= 0},
            {5, spans(lda, n)},
            {7, spans(ldb, n)}},
           n == 0, [&](auto& on) {
             const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
             const auto factor = on.in(b, n, n, ldb, as_uplo(uplo));
             detail::hegst(on.context(), itype, as_uplo(uplo), x, factor);
           });
}

GABBRO_SYMBOL(trtri)(Char uplo, Char diag, Int n, T* a, Int lda, int& info) {
  GABBRO_CALL(n, uplo, diag, n, a, lda, info);
  call.run(info, {{1, is(uplo, "UL")}, {2, is(diag, "NU")}, {3, n >= 0}, {5, spans(lda, n)}}, n == 0,
           [&](auto& on) {
             const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
             int* const failed = on.column(&info, 1).data;
             detail::trtri(on.context(), as_uplo(uplo), as_diag(diag), x, failed);
           });
}

GABBRO_SYMBOL(trsm)
(Char side, Char uplo, Char op, Char diag, Int m, Int n, const void* alpha, const T* a, Int lda, T* b,
 Int ldb) {
  GABBRO_CALL(std::min(m, n), side, uplo, op, diag, m, n, alpha, a, lda, b, ldb);
  const int order = is(side, "L") ? m : n;
  int info = 0;
  call.offload(info,
               {{1, is(side, "LR")},
                {2, is(uplo, "UL")},
                {3, is(op, "NTC")},
                {4, is(diag, "NU")},
                {5, m >= 0},
                {6, n >= 0},
                {9, spans(lda, order)},
                {11, spans(ldb, m)}},
               m == 0 || n == 0, [&](auto& on, const auto& instances) {
                 T factor;
                 std::memcpy(static_cast<void*>(&factor), alpha, sizeof(T));
                 const int read = factor == T(0) ? 0 : order;
                 return detail::offload_trsm(instances, {}, as_side(side), as_uplo(uplo), as_op(op),
                                             as_diag(diag), factor, on.in(a, read, read, lda, as_uplo(uplo)),
                                             on.in_out(b, m, n, ldb));
               });
}

}  // namespace gabbro::drop_in
