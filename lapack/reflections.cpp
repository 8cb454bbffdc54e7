// The orthogonal factorizations, least squares and the reductions.
#include <gabbro/detail/reflections.hpp>

#include "symbol.hpp"

#if GABBRO_IS_COMPLEX
#define GABBRO_ORTHOGONAL(name) GABBRO_SYMBOL(un##name)
#define GABBRO_NAME(name) "un" #name
#else
#define GABBRO_ORTHOGONAL(name) GABBRO_SYMBOL(or ##name)
#define GABBRO_NAME(name) "or" #name
#endif

namespace gabbro::drop_in {
namespace {

using detail::Factorization;
using std::max, std::min;

/// The ops that LAPACK takes for a Q.
constexpr const char* ops = GABBRO_IS_COMPLEX != 0 ? "NC" : "NT";

/// What a routine makes of its `lwork`, the argument at a position, where it needs `least`.
struct Work {
  bool is_query;
  Rule rule;

  Work(T* work, int lwork, int position, int least)
      : is_query(answers_query(work, lwork, max(least, 1))),
        rule{position, is_query || spans(lwork, least)} {}
};

/// A C that is m x n, with Q on one side of it.
struct Applied {
  int order, others;
  Applied(char side, int m, int n) : order(is(side, "L") ? m : n), others(is(side, "L") ? n : m) {}
};

bool is_ilo(int ilo, int n) { return ilo >= 1 && ilo <= max(n, 1); }
bool is_ihi(int ihi, int ilo, int n) { return ihi >= min(ilo, n) && ihi <= n; }
Vect as_vect(char vect) { return is(vect, "Q") ? Vect::Q : Vect::P; }

void factor(const char* routine, Factorization kind, int m, int n, T* a, int lda, T* tau, T* work, int lwork,
            int& info) {
  const int steps = min(m, n);
  const Work room(work, lwork, 7, steps == 0 ? 1 : kind == Factorization::LQ ? m : n);
  call(routine, info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}, room.rule}, steps == 0 || room.is_query,
       steps, [&](auto& on) {
         detail::factor_orthogonal(on.exec, kind, on.in_out(a, m, n, lda), on.in_out(tau, steps));
       });
}

void generate(const char* routine, Factorization kind, int m, int n, int k, T* a, int lda, const T* tau,
              T* work, int lwork, int& info) {
  const int count = kind == Factorization::LQ ? m : n;
  const Work room(work, lwork, 8, count);
  call(routine, info,
       {{1, m >= 0},
        {2, n >= 0 && count == min(m, n)},
        {3, k >= 0 && k <= count},
        {5, spans(lda, m)},
        room.rule},
       count == 0 || room.is_query, count,
       [&](auto& on) { detail::generate_q(on.exec, kind, on.in_out(a, m, n, lda), on.in(tau, k)); });
}

void apply(const char* routine, Factorization kind, char side, char op, int m, int n, int k, const T* a,
           int lda, const T* tau, T* c, int ldc, T* work, int lwork, int& info) {
  const Applied q(side, m, n);
  const int rows = kind == Factorization::LQ ? k : q.order, cols = kind == Factorization::LQ ? q.order : k;
  const Work room(work, lwork, 12, q.others);
  call(routine, info,
       {{1, is(side, "LR")},
        {2, is(op, ops)},
        {3, m >= 0},
        {4, n >= 0},
        {5, k >= 0 && k <= q.order},
        {7, spans(lda, rows)},
        {10, spans(ldc, m)},
        room.rule},
       min({m, n, k}) == 0 || room.is_query, min({m, n, k}), [&](auto& on) {
         detail::apply_q(on.exec, kind, as_side(side), as_op(op), on.in(a, rows, cols, lda), on.in(tau, k),
                         on.in_out(c, m, n, ldc));
       });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_FACTORIZATION(kind, name)                                                                  \
  GABBRO_SYMBOL(ge##name##f)(Int m, Int n, T * a, Int lda, T * tau, T * work, Int lwork, int& info) {     \
    factor("ge" #name "f", Factorization::kind, m, n, a, lda, tau, work, lwork, info);                    \
  }                                                                                                       \
  GABBRO_ORTHOGONAL(g##name)                                                                              \
  (Int m, Int n, Int k, T * a, Int lda, const T* tau, T* work, Int lwork, int& info) {                    \
    generate(GABBRO_NAME(g##name), Factorization::kind, m, n, k, a, lda, tau, work, lwork, info);         \
  }                                                                                                       \
  GABBRO_ORTHOGONAL(m##name)                                                                              \
  (Char side, Char op, Int m, Int n, Int k, const T* a, Int lda, const T* tau, T* c, Int ldc, T* work,    \
   Int lwork, int& info) {                                                                                \
    apply(GABBRO_NAME(m##name), Factorization::kind, side, op, m, n, k, a, lda, tau, c, ldc, work, lwork, \
          info);                                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
GABBRO_FACTORIZATION(QR, qr)
GABBRO_FACTORIZATION(LQ, lq)
GABBRO_FACTORIZATION(QL, ql)

GABBRO_SYMBOL(gels)
(Char op, Int m, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, T* work, Int lwork, int& info) {
  const int steps = min(m, n), rows = max(m, n);
  const Work room(work, lwork, 10, steps + max(steps, nrhs));
  call("gels", info,
       {{1, is(op, ops)},
        {2, m >= 0},
        {3, n >= 0},
        {4, nrhs >= 0},
        {6, spans(lda, m)},
        {8, spans(ldb, rows)},
        room.rule},
       rows == 0 || nrhs == 0 || room.is_query, steps, [&](auto& on) {
         detail::gels(on.exec, as_op(op), on.in_out(a, m, n, lda), on.in_out(b, rows, nrhs, ldb),
                      on.column(&info, 1).data);
       });
}

GABBRO_SYMBOL(gehrd)(Int n, Int ilo, Int ihi, T* a, Int lda, T* tau, T* work, Int lwork, int& info) {
  const Work room(work, lwork, 8, n);
  call("gehrd", info,
       {{1, n >= 0}, {2, is_ilo(ilo, n)}, {3, is_ihi(ihi, ilo, n)}, {5, spans(lda, n)}, room.rule},
       n <= 1 || room.is_query, ihi - ilo + 1, [&](auto& on) {
         detail::gehrd(on.exec, ilo - 1, ihi, on.in_out(a, n, n, lda), on.in_out(tau, n - 1));
       });
}

GABBRO_ORTHOGONAL(ghr)(Int n, Int ilo, Int ihi, T* a, Int lda, const T* tau, T* work, Int lwork, int& info) {
  const Work room(work, lwork, 8, ihi - ilo);
  call(GABBRO_NAME(ghr), info,
       {{1, n >= 0}, {2, is_ilo(ilo, n)}, {3, is_ihi(ihi, ilo, n)}, {5, spans(lda, n)}, room.rule},
       n == 0 || room.is_query, ihi - ilo + 1,
       [&](auto& on) { detail::orghr(on.exec, ilo - 1, ihi, on.in_out(a, n, n, lda), on.in(tau, n - 1)); });
}

GABBRO_ORTHOGONAL(mhr)
(Char side, Char op, Int m, Int n, Int ilo, Int ihi, const T* a, Int lda, const T* tau, T* c, Int ldc,
 T* work, Int lwork, int& info) {
  const Applied q(side, m, n);
  const Work room(work, lwork, 13, q.others);
  const int size = min({m, n, ihi - ilo});
  call(GABBRO_NAME(mhr), info,
       {{1, is(side, "LR")},
        {2, is(op, ops)},
        {3, m >= 0},
        {4, n >= 0},
        {5, is_ilo(ilo, q.order)},
        {6, is_ihi(ihi, ilo, q.order)},
        {8, spans(lda, q.order)},
        {11, spans(ldc, m)},
        room.rule},
       size <= 0 || room.is_query, size, [&](auto& on) {
         detail::ormhr(on.exec, as_side(side), as_op(op), ilo - 1, ihi, on.in(a, ihi, ihi - 1, lda),
                       on.in(tau, ihi - 1), on.in_out(c, m, n, ldc));
       });
}

GABBRO_SYMBOL(gebrd)
(Int m, Int n, T* a, Int lda, R* d, R* e, T* tauq, T* taup, T* work, Int lwork, int& info) {
  const int steps = min(m, n);
  const Work room(work, lwork, 10, max(m, n));
  call("gebrd", info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}, room.rule}, steps == 0 || room.is_query,
       steps, [&](auto& on) {
         detail::gebrd(on.exec, on.in_out(a, m, n, lda), on.column(d, steps), on.column(e, steps - 1),
                       on.in_out(tauq, steps), on.in_out(taup, steps));
       });
}

GABBRO_ORTHOGONAL(gbr)
(Char vect, Int m, Int n, Int k, T* a, Int lda, const T* tau, T* work, Int lwork, int& info) {
  const int order = is(vect, "Q") ? m : n, count = is(vect, "Q") ? n : m;
  const Work room(work, lwork, 9, min(m, n));
  call(GABBRO_NAME(gbr), info,
       {{1, is(vect, "QP")},
        {2, m >= 0},
        {3, n >= 0 && count <= order && count >= min(order, k)},
        {4, k >= 0},
        {6, spans(lda, m)},
        room.rule},
       count == 0 || room.is_query, count, [&](auto& on) {
         const int reflectors = detail::starts_off_diagonal(as_vect(vect), order, k) ? order - 1 : k;
         detail::orgbr(on.exec, as_vect(vect), k, on.in_out(a, m, n, lda), on.in(tau, reflectors));
       });
}

// A has only the columns, or the rows, that hold reflectors.
GABBRO_ORTHOGONAL(mbr)
(Char vect, Char side, Char op, Int m, Int n, Int k, const T* a, Int lda, const T* tau, T* c, Int ldc,
 T* work, Int lwork, int& info) {
  const Applied q(side, m, n);
  const bool is_q = is(vect, "Q");
  const int count = min(q.order, k), rows = is_q ? q.order : count, size = min({m, n, k});
  const Work room(work, lwork, 13, q.others);
  call(GABBRO_NAME(mbr), info,
       {{1, is(vect, "QP")},
        {2, is(side, "LR")},
        {3, is(op, ops)},
        {4, m >= 0},
        {5, n >= 0},
        {6, k >= 0},
        {8, spans(lda, rows)},
        {11, spans(ldc, m)},
        room.rule},
       size == 0 || room.is_query, size, [&](auto& on) {
         auto reduced = on.in(a, rows, is_q ? count : q.order, lda);
         (is_q ? reduced.cols : reduced.rows) = k;
         const int reflectors = detail::starts_off_diagonal(as_vect(vect), q.order, k) ? q.order - 1 : k;
         detail::ormbr(on.exec, as_vect(vect), as_side(side), as_op(op), reduced, on.in(tau, reflectors),
                       on.in_out(c, m, n, ldc));
       });
}

}  // namespace gabbro::drop_in
