// The orthogonal factorizations, least squares and the reductions.
#include <gabbro/detail/entries/eig.hpp>
#include <gabbro/detail/entries/qr.hpp>

#include "symbol.hpp"

namespace gabbro::drop_in {
namespace {

using detail::Factorization;
using std::max, std::min;

/// The ops that LAPACK takes for a Q.
constexpr const char* ops = GABBRO_IS_COMPLEX != 0 ? "NC" : "NT";

/// The reference's block size.
constexpr Index block = 32;

/// A C that is m x n, with Q on one side of it.
struct Applied {
  int order, others;
  Applied(char side, int m, int n) : order(is(side, "L") ? m : n), others(is(side, "L") ? n : m) {}
};

bool is_ilo(int ilo, int n) { return ilo >= 1 && ilo <= max(n, 1); }
bool is_ihi(int ihi, int ilo, int n) { return ihi >= min(ilo, n) && ihi <= n; }
Vect as_vect(char vect) { return is(vect, "Q") ? Vect::Q : Vect::P; }

// NOLINTBEGIN(readability-non-const-parameter): a query writes `work`
void factor(const Call<T>& call, Factorization kind, int m, int n, T* a, int lda, T* tau, T* work, int lwork,
            int& info) {
  const int steps = min(m, n), count = kind == Factorization::LQ ? m : n;
  const Work<T> buffer{work, lwork, 7, steps == 0 ? 1 : count, blocks_of(block, count)};
  call.run(info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}}, buffer, steps == 0, [&](auto& on) {
    const auto x = on.in_out(a, m, n, lda), taus = on.in_out(tau, steps);
    detail::factor_orthogonal(on.context(), kind, x, taus);
  });
}

void generate(const Call<T>& call, Factorization kind, int m, int n, int k, T* a, int lda, const T* tau,
              T* work, int lwork, int& info) {
  const int count = kind == Factorization::LQ ? m : n;
  const Work<T> buffer{work, lwork, 8, count, blocks_of(block, count)};
  call.run(info,
           {{1, m >= 0}, {2, n >= 0 && count == min(m, n)}, {3, k >= 0 && k <= count}, {5, spans(lda, m)}},
           buffer, count == 0, [&](auto& on) {
             const auto x = on.in_out(a, m, n, lda);
             const auto taus = on.in(tau, k);
             detail::generate_q(on.context(), kind, x, taus);
           });
}

void apply(const Call<T>& call, Factorization kind, char side, char op, int m, int n, int k, const T* a,
           int lda, const T* tau, T* c, int ldc, T* work, int lwork, int& info) {
  const Applied q(side, m, n);
  const int rows = kind == Factorization::LQ ? k : q.order, cols = kind == Factorization::LQ ? q.order : k;
  const Work<T> buffer{work, lwork, 12, q.others, blocks_of(block, q.others) + triangular_factor};
  call.run(info,
           {{1, is(side, "LR")},
            {2, is(op, ops)},
            {3, m >= 0},
            {4, n >= 0},
            {5, k >= 0 && k <= q.order},
            {7, spans(lda, rows)},
            {10, spans(ldc, m)}},
           buffer, min({m, n, k}) == 0, [&](auto& on) {
             const auto v = on.in(a, rows, cols, lda), taus = on.in(tau, k);
             const auto x = on.in_out(c, m, n, ldc);
             detail::apply_q(on.context(), kind, as_side(side), as_op(op), v, taus, x);
           });
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_FACTORIZATION(kind, name)                                                                  \
  GABBRO_SYMBOL(ge##name##f)(Int m, Int n, T * a, Int lda, T * tau, T * work, Int lwork, int& info) {     \
    GABBRO_CALL(unless_query(lwork, min(m, n)), m, n, a, lda, tau, work, lwork, info);                    \
    factor(call, Factorization::kind, m, n, a, lda, tau, work, lwork, info);                              \
  }                                                                                                       \
  GABBRO_ORTHOGONAL(g##name)                                                                              \
  (Int m, Int n, Int k, T * a, Int lda, const T* tau, T* work, Int lwork, int& info) {                    \
    GABBRO_CALL(unless_query(lwork, min(m, n)), m, n, k, a, lda, tau, work, lwork, info);                 \
    generate(call, Factorization::kind, m, n, k, a, lda, tau, work, lwork, info);                         \
  }                                                                                                       \
  GABBRO_ORTHOGONAL(m##name)                                                                              \
  (Char side, Char op, Int m, Int n, Int k, const T* a, Int lda, const T* tau, T* c, Int ldc, T* work,    \
   Int lwork, int& info) {                                                                                \
    GABBRO_CALL(unless_query(lwork, min({m, n, k})), side, op, m, n, k, a, lda, tau, c, ldc, work, lwork, \
                info);                                                                                    \
    apply(call, Factorization::kind, side, op, m, n, k, a, lda, tau, c, ldc, work, lwork, info);          \
  }
// NOLINTEND(bugprone-macro-parentheses)
GABBRO_FACTORIZATION(QR, qr)
GABBRO_FACTORIZATION(LQ, lq)
GABBRO_FACTORIZATION(QL, ql)

GABBRO_SYMBOL(gels)
(Char op, Int m, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, min(m, n)), op, m, n, nrhs, a, lda, b, ldb, work, lwork, info);
  const int steps = min(m, n), rows = max(m, n);
  const Work<T> buffer{work, lwork, 10, Index{steps} + max(steps, nrhs),
                       steps + blocks_of(block, max(steps, nrhs))};
  call.run(
      info,
      {{1, is(op, ops)}, {2, m >= 0}, {3, n >= 0}, {4, nrhs >= 0}, {6, spans(lda, m)}, {8, spans(ldb, rows)}},
      buffer, rows == 0 || nrhs == 0, [&](auto& on) {
        const auto factors = on.in_out(a, m, n, lda), x = on.in_out(b, rows, nrhs, ldb);
        int* const failed = on.column(&info, 1).data;
        detail::gels(on.context(), as_op(op), factors, x, failed);
      });
}

GABBRO_SYMBOL(gehrd)(Int n, Int ilo, Int ihi, T* a, Int lda, T* tau, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, ihi - ilo + 1), n, ilo, ihi, a, lda, tau, work, lwork, info);
  const Work<T> buffer{work, lwork, 8, n, blocks_of(block, n) + triangular_factor};
  call.run(info, {{1, n >= 0}, {2, is_ilo(ilo, n)}, {3, is_ihi(ihi, ilo, n)}, {5, spans(lda, n)}}, buffer,
           n <= 1, [&](auto& on) {
             const auto x = on.in_out(a, n, n, lda), taus = on.in_out(tau, n - 1);
             detail::gehrd(on.context(), ilo - 1, ihi, x, taus);
           });
}

GABBRO_ORTHOGONAL(ghr)(Int n, Int ilo, Int ihi, T* a, Int lda, const T* tau, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, ihi - ilo + 1), n, ilo, ihi, a, lda, tau, work, lwork, info);
  const Work<T> buffer{work, lwork, 8, ihi - ilo, blocks_of(block, ihi - ilo)};
  call.run(info, {{1, n >= 0}, {2, is_ilo(ilo, n)}, {3, is_ihi(ihi, ilo, n)}, {5, spans(lda, n)}}, buffer,
           n == 0, [&](auto& on) {
             const auto x = on.in_out(a, n, n, lda);
             const auto taus = on.in(tau, n - 1);
             detail::orghr(on.context(), ilo - 1, ihi, x, taus);
           });
}

GABBRO_ORTHOGONAL(mhr)
(Char side, Char op, Int m, Int n, Int ilo, Int ihi, const T* a, Int lda, const T* tau, T* c, Int ldc,
 T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, min({m, n, ihi - ilo})), side, op, m, n, ilo, ihi, a, lda, tau, c, ldc,
              work, lwork, info);
  const Applied q(side, m, n);
  const Work<T> buffer{work, lwork, 13, q.others, blocks_of(block, q.others)};

  call.run(info,
           {{1, is(side, "LR")},
            {2, is(op, ops)},
            {3, m >= 0},
            {4, n >= 0},
            {5, is_ilo(ilo, q.order)},
            {6, is_ihi(ihi, ilo, q.order)},
            {8, spans(lda, q.order)},
            {11, spans(ldc, m)}},
           buffer, min({m, n, ihi - ilo}) <= 0, [&](auto& on) {
             const auto v = on.in(a, ihi, ihi - 1, lda), taus = on.in(tau, ihi - 1);
             const auto x = on.in_out(c, m, n, ldc);
             detail::ormhr(on.context(), as_side(side), as_op(op), ilo - 1, ihi, v, taus, x);
           });
}

GABBRO_HERMITIAN(trd)(Char uplo, Int n, T* a, Int lda, R* d, R* e, T* tau, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), uplo, n, a, lda, d, e, tau, work, lwork, info);
  const Work<T> buffer{work, lwork, 9, 1, blocks_of(block, n)};
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, buffer, n == 0, [&](auto& on) {
    const auto x = on.in_out(a, n, n, lda, as_uplo(uplo)), taus = on.in_out(tau, n - 1);
    const auto diagonal = on.column(d, n), beside = on.column(e, n - 1);
    detail::hetrd(on.context(), as_uplo(uplo), x, diagonal, beside, taus);
  });
}

GABBRO_ORTHOGONAL(gtr)(Char uplo, Int n, T* a, Int lda, const T* tau, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, n), uplo, n, a, lda, tau, work, lwork, info);
  const Work<T> buffer{work, lwork, 7, Index{n} - 1, blocks_of(block, Index{n} - 1)};
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, buffer, n == 0, [&](auto& on) {
    const auto x = on.triangle_to_square(a, n, lda, as_uplo(uplo), [&] { return n; });
    const auto taus = on.in(tau, n - 1);
    detail::orgtr(on.context(), as_uplo(uplo), x, taus);
  });
}

GABBRO_ORTHOGONAL(mtr)
(Char side, Char uplo, Char op, Int m, Int n, const T* a, Int lda, const T* tau, T* c, Int ldc, T* work,
 Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, min(m, n)), side, uplo, op, m, n, a, lda, tau, c, ldc, work, lwork, info);
  const Applied q(side, m, n);
  const Work<T> buffer{work, lwork, 12, q.others, blocks_of(block, q.others) + triangular_factor};
  call.run(info,
           {{1, is(side, "LR")},
            {2, is(uplo, "UL")},
            {3, is(op, ops)},
            {4, m >= 0},
            {5, n >= 0},
            {7, spans(lda, q.order)},
            {10, spans(ldc, m)}},
           buffer, q.others == 0 || q.order <= 1, [&](auto& on) {
             const auto v = on.in(a, q.order, q.order, lda, as_uplo(uplo)), taus = on.in(tau, q.order - 1);
             const auto x = on.in_out(c, m, n, ldc);
             detail::ormtr(on.context(), as_side(side), as_uplo(uplo), as_op(op), v, taus, x);
           });
}

GABBRO_SYMBOL(gebrd)
(Int m, Int n, T* a, Int lda, R* d, R* e, T* tauq, T* taup, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, min(m, n)), m, n, a, lda, d, e, tauq, taup, work, lwork, info);
  const int steps = min(m, n);
  const Work<T> buffer{work, lwork, 10, steps == 0 ? 1 : max(m, n), blocks_of(block, Index{m} + n)};
  call.run(info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}}, buffer, steps == 0, [&](auto& on) {
    const auto x = on.in_out(a, m, n, lda), of_q = on.in_out(tauq, steps), of_p = on.in_out(taup, steps);
    const auto diagonal = on.column(d, steps), beside = on.column(e, steps - 1);
    detail::gebrd(on.context(), x, diagonal, beside, of_q, of_p);
  });
}

GABBRO_ORTHOGONAL(gbr)
(Char vect, Int m, Int n, Int k, T* a, Int lda, const T* tau, T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, min(m, n)), vect, m, n, k, a, lda, tau, work, lwork, info);
  const int order = is(vect, "Q") ? m : n, count = is(vect, "Q") ? n : m;
  const Work<T> buffer{work, lwork, 9, min(m, n), blocks_of(block, count)};
  call.run(info,
           {{1, is(vect, "QP")},
            {2, m >= 0},
            {3, n >= 0 && count <= order && count >= min(order, k)},
            {4, k >= 0},
            {6, spans(lda, m)}},
           buffer, count == 0, [&](auto& on) {
             const int reflectors = detail::starts_off_diagonal(as_vect(vect), order, k) ? order - 1 : k;
             const auto x = on.in_out(a, m, n, lda);
             const auto taus = on.in(tau, reflectors);
             detail::orgbr(on.context(), as_vect(vect), k, x, taus);
           });
}

// A has only the columns, or the rows, that hold reflectors.
GABBRO_ORTHOGONAL(mbr)
(Char vect, Char side, Char op, Int m, Int n, Int k, const T* a, Int lda, const T* tau, T* c, Int ldc,
 T* work, Int lwork, int& info) {
  GABBRO_CALL(unless_query(lwork, min({m, n, k})), vect, side, op, m, n, k, a, lda, tau, c, ldc, work, lwork,
              info);
  const Applied q(side, m, n);
  const bool is_q = is(vect, "Q");
  const int count = min(q.order, k), rows = is_q ? q.order : count;
  const Work<T> buffer{work, lwork, 13, q.others, blocks_of(block, q.others)};
  call.run(info,
           {{1, is(vect, "QP")},
            {2, is(side, "LR")},
            {3, is(op, ops)},
            {4, m >= 0},
            {5, n >= 0},
            {6, k >= 0},
            {8, spans(lda, rows)},
            {11, spans(ldc, m)}},
           buffer, min({m, n, k}) == 0, [&](auto& on) {
             auto reduced = on.in(a, rows, is_q ? count : q.order, lda);
             (is_q ? reduced.cols : reduced.rows) = k;
             const int reflectors = detail::starts_off_diagonal(as_vect(vect), q.order, k) ? q.order - 1 : k;
             const auto taus = on.in(tau, reflectors);
             const auto x = on.in_out(c, m, n, ldc);
             detail::ormbr(on.context(), as_vect(vect), as_side(side), as_op(op), reduced, taus, x);
           });
}

}  // namespace gabbro::drop_in
