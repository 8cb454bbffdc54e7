// The mixed-precision solvers, whose names have a letter for each precision.
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <gabbro/detail/entries/mixed.hpp>

#include "symbol.hpp"

#if GABBRO_IS_COMPLEX
#define GABBRO_MIXED(name) GABBRO_SYMBOL(c##name)
#define GABBRO_WORK void *work, void *swork, void *rwork
#define GABBRO_WORK_ARGUMENTS work, swork, rwork
#else
#define GABBRO_MIXED(name) GABBRO_SYMBOL(s##name)
#define GABBRO_WORK void *work, void *swork
#define GABBRO_WORK_ARGUMENTS work, swork
#endif

namespace gabbro::drop_in {
namespace {

template <class Stage>
using Solvers = detail::Mixed<std::remove_const_t<decltype(std::decay_t<Stage>::exec)>, T>;

/// LAPACK promises a refined solution a backward error under sqrt(n) eps. Under this order that is less than
/// the rounding of a residual, and nothing is gained, so such systems are solved in double with an `iter` of
/// -1.
constexpr int min_refined = 16;

void report(const mixed::Outcome& outcome, int& iter, int& info) {
  const int for_each_fallback[] = {outcome.iterations, -2, -3, -31};
  iter = for_each_fallback[static_cast<int>(outcome.fallback)];
  info = outcome.info;
}

}  // namespace

GABBRO_MIXED(gesv)
(Int n, Int nrhs, T* a, Int lda, int* ipiv, const T* b, Int ldb, T* x, Int ldx, GABBRO_WORK, int& iter,
 int& info) {
  GABBRO_CALL(n, n, nrhs, a, lda, ipiv, b, ldb, x, ldx, GABBRO_WORK_ARGUMENTS, iter, info);
  iter = 0;
  call.run(info, {{1, n >= 0}, {2, nrhs >= 0}, {4, spans(lda, n)}, {7, spans(ldb, n)}, {9, spans(ldx, n)}},
           n == 0, [&](auto& on) {
             const auto matrix = on.in_out(a, n, n, lda), solution = on.in_out(x, n, nrhs, ldx);
             const auto given = on.in(b, n, nrhs, ldb);
             const auto pivots = on.column(ipiv, n);
             if (n >= min_refined)
               return report(Solvers<decltype(on)>::gesv(on.context(), matrix, pivots, given, solution,
                                                         mixed::Products::Single),
                             iter, info);
             int* const failed = on.column(&info, 1).data;
             detail::assign(on.context(), detail::whole(given), solution);
             detail::gesv(on.context(), matrix, pivots, solution, failed);
             iter = -1;
           });
}

GABBRO_MIXED(posv)
(Char uplo, Int n, Int nrhs, T* a, Int lda, const T* b, Int ldb, T* x, Int ldx, GABBRO_WORK, int& iter,
 int& info) {
  GABBRO_CALL(n, uplo, n, nrhs, a, lda, b, ldb, x, ldx, GABBRO_WORK_ARGUMENTS, iter, info);
  iter = 0;
  call.run(info,
           {{1, is(uplo, "UL")},
            {2, n >= 0},
            {3, nrhs >= 0},
            {5, spans(lda, n)},
            {7, spans(ldb, n)},
            {9, spans(ldx, n)}},
           n == 0, [&](auto& on) {
             const auto matrix = on.in_out(a, n, n, lda, as_uplo(uplo)),
                        solution = on.in_out(x, n, nrhs, ldx);
             const auto given = on.in(b, n, nrhs, ldb);
             if (n >= min_refined)
               return report(Solvers<decltype(on)>::posv(on.context(), as_uplo(uplo), matrix, given, solution,
                                                         mixed::Products::Single),
                             iter, info);
             int* const failed = on.column(&info, 1).data;
             detail::assign(on.context(), detail::whole(given), solution);
             detail::posv(on.context(), as_uplo(uplo), matrix, solution, failed);
             iter = -1;
           });
}

}  // namespace gabbro::drop_in
