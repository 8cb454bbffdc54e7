// The Fortran symbols of one precision.
#include <interfaces/drop_in/precision.hpp>

#include "call.hpp"

#define GABBRO_PARALLEL_JOIN(letter, name) p##letter##name##_
#define GABBRO_PARALLEL_NAME(letter, name) GABBRO_PARALLEL_JOIN(letter, name)
#define GABBRO_SYMBOL(name) extern "C" void GABBRO_PARALLEL_NAME(GABBRO_PRECISION, name)

/// Given all of the enclosing symbol's arguments, declares its `routine`, and `forward` to pass it on.
#define GABBRO_ROUTINE(...)         \
  static Routine routine(__func__); \
  const auto forward = [&] { routine.pass_on(__VA_ARGS__); }

namespace gabbro::drop_in {
namespace {

using Descriptor = const int*;
using Matrices = const std::vector<detail::Cyclic<T>>&;
using Where = const mpi::BlacsPlace&;
constexpr Intent in = Intent::In, in_out = Intent::InOut;

/// A complex number of Fortran's may be less aligned than a T.
T value_at(const void* address) {
  T value;
  return std::memcpy(static_cast<void*>(&value), address, sizeof(T)), value;
}
double real_at(const void* address) { return detail::real_part(value_at(address)); }
double imaginary_at(const void* address) {
  return detail::is_complex<T> ? static_cast<const R*>(address)[1] : 0;
}
template <class Option>
double number_of(Option option) {
  return static_cast<int>(option);
}

// ScaLAPACK's rules for the alignment of submatrices.

bool starts_a_square_block(const Operand& a) {
  return a.rows.offset() == 0 && a.cols.offset() == 0 && a.rows.block == a.cols.block;
}
bool is_like(const GivenAxis& x, const GivenAxis& y) {
  return x.block == y.block && x.offset() == y.offset();
}
bool has_rows_of(const Operand& a, const Operand& b, Where place) {
  return is_like(a.rows, b.rows) && a.rows.owner(place.rows) == b.rows.owner(place.rows);
}
bool is_system(const Operand& a, const Operand& b, Where place) {
  return starts_a_square_block(a) && has_rows_of(a, b, place);
}

/// Gabbro needs no workspace, but a program must give what ScaLAPACK would need, and learns that from it.
/// query(work, lwork, info) calls ScaLAPACK. Returns whether the call can go on; if not, it has been ended.
template <class Query>
bool has_workspace(const Routine& routine, const Call<T>& call, void* work, int lwork, int& info,
                   const Query& query) {
  if (call.taken() == nullptr) return call.pass_on(), false;
  T needed(1);
  info = 0;
  if (routine.next() != nullptr) query(&needed, -1, info);
  if (info != 0) return false;
  const bool is_enough = lwork == -1 || static_cast<R>(lwork) >= detail::real_part(needed);
  if (call.taken()->grid.ranks().min(is_enough ? 1 : 0) == 0) return call.pass_on(), false;
  std::memcpy(work, &needed, sizeof(T));
  return lwork != -1;
}

}  // namespace

GABBRO_SYMBOL(gemm)
(Char transa, Char transb, Int m, Int n, Int k, const void* alpha, const T* a, Int ia, Int ja,
 Descriptor desca, const T* b, Int ib, Int jb, Descriptor descb, const void* beta, T* c, Int ic, Int jc,
 Descriptor descc) {
  GABBRO_ROUTINE(transa, transb, m, n, k, alpha, a, ia, ja, desca, b, ib, jb, descb, beta, c, ic, jc, descc);
  const Op op_a = as_op(transa), op_b = as_op(transb);
  const bool is_a_plain = op_a == Op::NoTrans, is_b_plain = op_b == Op::NoTrans;
  const Operand x(in, is_a_plain ? m : k, is_a_plain ? k : m, a, ia, ja, desca),
      y(in, is_b_plain ? k : n, is_b_plain ? n : k, b, ib, jb, descb),
      z(value_at(beta) == T(0) ? Intent::Out : in_out, m, n, c, ic, jc, descc);
  const Call<T> call(routine, std::cref(forward),
                     {Family::Pblas,
                      std::min({m, n, k}),
                      {x, y, z},
                      {number_of(op_a), number_of(op_b), real_at(alpha), imaginary_at(alpha), real_at(beta),
                       imaginary_at(beta)}},
                     [&](Where /*place*/) { return is(transa, "NTC") && is(transb, "NTC"); });
  int info = 0;
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_gemm(ranks, value_at(alpha), on[0].as_input().with(op_a), on[1].as_input().with(op_b),
                             value_at(beta), on[2]),
           0;
  });
}

GABBRO_SYMBOL(trsm)
(Char side, Char uplo, Char trans, Char diag, Int m, Int n, const void* alpha, const T* a, Int ia, Int ja,
 Descriptor desca, T* b, Int ib, Int jb, Descriptor descb) {
  GABBRO_ROUTINE(side, uplo, trans, diag, m, n, alpha, a, ia, ja, desca, b, ib, jb, descb);
  const int order = is(side, "L") ? m : n;
  const Call<T> call(routine, std::cref(forward),
                     {Family::Pblas,
                      std::min(m, n),
                      {{in, order, order, a, ia, ja, desca}, {in_out, m, n, b, ib, jb, descb}},
                      {number_of(as_side(side)), number_of(as_uplo(uplo)), number_of(as_op(trans)),
                       number_of(as_diag(diag)), real_at(alpha), imaginary_at(alpha)}},
                     [&](Where /*place*/) {
                       return is(side, "LR") && is(uplo, "UL") && is(trans, "NTC") && is(diag, "NU");
                     });
  int info = 0;
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_trsm(ranks, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag),
                             value_at(alpha), on[0].as_input(), on[1]),
           0;
  });
}

GABBRO_SYMBOL(potrf)(Char uplo, Int n, T* a, Int ia, Int ja, Descriptor desca, int& info) {
  GABBRO_ROUTINE(uplo, n, a, ia, ja, desca, info);
  const Operand x(in_out, n, n, a, ia, ja, desca);
  const Call<T> call(routine, std::cref(forward), {Family::Scalapack, n, {x}, {number_of(as_uplo(uplo))}},
                     [&](Where /*place*/) { return is(uplo, "UL") && starts_a_square_block(x); });
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_posv(ranks, as_uplo(uplo), on[0], {});
  });
}

GABBRO_SYMBOL(potrs)
(Char uplo, Int n, Int nrhs, const T* a, Int ia, Int ja, Descriptor desca, T* b, Int ib, Int jb,
 Descriptor descb, int& info) {
  GABBRO_ROUTINE(uplo, n, nrhs, a, ia, ja, desca, b, ib, jb, descb, info);
  const Operand x(in, n, n, a, ia, ja, desca), y(in_out, n, nrhs, b, ib, jb, descb);
  const Call<T> call(routine, std::cref(forward),
                     {Family::Scalapack, std::min(n, nrhs), {x, y}, {number_of(as_uplo(uplo))}},
                     [&](Where place) { return is(uplo, "UL") && is_system(x, y, place); });
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_potrs(ranks, as_uplo(uplo), on[0].as_input(), on[1]), 0;
  });
}

GABBRO_SYMBOL(posv)
(Char uplo, Int n, Int nrhs, T* a, Int ia, Int ja, Descriptor desca, T* b, Int ib, Int jb, Descriptor descb,
 int& info) {
  GABBRO_ROUTINE(uplo, n, nrhs, a, ia, ja, desca, b, ib, jb, descb, info);
  const Operand x(in_out, n, n, a, ia, ja, desca), y(in_out, n, nrhs, b, ib, jb, descb);
  const Call<T> call(routine, std::cref(forward), {Family::Scalapack, n, {x, y}, {number_of(as_uplo(uplo))}},
                     [&](Where place) { return is(uplo, "UL") && is_system(x, y, place); });
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_posv(ranks, as_uplo(uplo), on[0], on[1]);
  });
}

GABBRO_SYMBOL(potri)(Char uplo, Int n, T* a, Int ia, Int ja, Descriptor desca, int& info) {
  GABBRO_ROUTINE(uplo, n, a, ia, ja, desca, info);
  const Operand x(in_out, n, n, a, ia, ja, desca);
  const Call<T> call(routine, std::cref(forward), {Family::Scalapack, n, {x}, {number_of(as_uplo(uplo))}},
                     [&](Where /*place*/) { return is(uplo, "UL") && starts_a_square_block(x); });
  call.run(info,
           [&](const auto& ranks, Matrices on) { return detail::grid_potri(ranks, as_uplo(uplo), on[0]); });
}

GABBRO_SYMBOL(getrf)(Int m, Int n, T* a, Int ia, Int ja, Descriptor desca, int* ipiv, int& info) {
  GABBRO_ROUTINE(m, n, a, ia, ja, desca, ipiv, info);
  const Operand x(in_out, m, n, a, ia, ja, desca);
  const Call<T> call(routine, std::cref(forward), {Family::Scalapack, std::min(m, n), {x}},
                     [&](Where /*place*/) { return starts_a_square_block(x); });
  auto pivots = call.tied(0, ipiv);
  if (call.run(info, [&](const auto& ranks, Matrices on) {
        return detail::grid_gesv(ranks, on[0], pivots->whole(), {});
      }))
    pivots->store();
}

GABBRO_SYMBOL(getrs)
(Char trans, Int n, Int nrhs, const T* a, Int ia, Int ja, Descriptor desca, const int* ipiv, T* b, Int ib,
 Int jb, Descriptor descb, int& info) {
  GABBRO_ROUTINE(trans, n, nrhs, a, ia, ja, desca, ipiv, b, ib, jb, descb, info);
  const Operand x(in, n, n, a, ia, ja, desca), y(in_out, n, nrhs, b, ib, jb, descb);
  const Call<T> call(routine, std::cref(forward),
                     {Family::Scalapack, std::min(n, nrhs), {x, y}, {number_of(as_op(trans))}},
                     [&](Where place) { return is(trans, "NTC") && is_system(x, y, place); });
  auto pivots = call.tied(0, ipiv);
  if (pivots) pivots->load();
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_getrs(ranks, as_op(trans), on[0].as_input(), pivots->whole().as_input(), on[1]), 0;
  });
}

GABBRO_SYMBOL(gesv)
(Int n, Int nrhs, T* a, Int ia, Int ja, Descriptor desca, int* ipiv, T* b, Int ib, Int jb, Descriptor descb,
 int& info) {
  GABBRO_ROUTINE(n, nrhs, a, ia, ja, desca, ipiv, b, ib, jb, descb, info);
  const Operand x(in_out, n, n, a, ia, ja, desca), y(in_out, n, nrhs, b, ib, jb, descb);
  const Call<T> call(routine, std::cref(forward), {Family::Scalapack, n, {x, y}},
                     [&](Where place) { return is_system(x, y, place); });
  auto pivots = call.tied(0, ipiv);
  if (call.run(info, [&](const auto& ranks, Matrices on) {
        return detail::grid_gesv(ranks, on[0], pivots->whole(), on[1]);
      }))
    pivots->store();
}

GABBRO_SYMBOL(geqrf)
(Int m, Int n, T* a, Int ia, Int ja, Descriptor desca, T* tau, void* work, Int lwork, int& info) {
  GABBRO_ROUTINE(m, n, a, ia, ja, desca, tau, work, lwork, info);
  const Call<T> call(
      routine, std::cref(forward),
      {Family::Scalapack, std::min(m, n), {{in_out, m, n, a, ia, ja, desca}}, {lwork == -1 ? 1.0 : 0.0}},
      [](Where /*place*/) { return true; });
  const auto query = [&](T* answer, Int length, int& status) {
    routine.ask(m, n, a, ia, ja, desca, tau, answer, length, status);
  };
  if (!has_workspace(routine, call, work, lwork, info, query)) return;
  auto factors = call.tied(1, tau);
  if (call.run(info, [&](const auto& ranks, Matrices on) {
        return detail::grid_geqrf(ranks, on[0], factors->whole()), 0;
      }))
    factors->store();
}

GABBRO_SYMBOL(gels)
(Char trans, Int m, Int n, Int nrhs, T* a, Int ia, Int ja, Descriptor desca, T* b, Int ib, Int jb,
 Descriptor descb, void* work, Int lwork, int& info) {
  GABBRO_ROUTINE(trans, m, n, nrhs, a, ia, ja, desca, b, ib, jb, descb, work, lwork, info);
  const Operand x(in_out, m, n, a, ia, ja, desca), y(in_out, std::max(m, n), nrhs, b, ib, jb, descb);
  const Call<T> call(
      routine, std::cref(forward),
      {Family::Scalapack, std::min(m, n), {x, y}, {number_of(as_op(trans)), lwork == -1 ? 1.0 : 0.0}},
      [&](Where place) {
        return is(trans, detail::is_complex<T> ? "NC" : "NT") &&
               (m >= n ? has_rows_of(x, y, place) : is_like(x.cols, y.rows));
      });
  const auto query = [&](T* answer, Int length, int& status) {
    routine.ask(trans, m, n, nrhs, a, ia, ja, desca, b, ib, jb, descb, answer, length, status);
  };
  if (!has_workspace(routine, call, work, lwork, info, query)) return;
  call.run(info, [&](const auto& ranks, Matrices on) {
    return detail::grid_gels(ranks, as_op(trans), on[0], on[1]);
  });
}

// In ScaLAPACK 2.2.1, p?lacon reads an estimate that p?gerfs and p?porfs have not set. They then depend on
// what earlier calls left on each rank's stack, and hang if that differs. So this sets it, and passes on.
#if GABBRO_IS_COMPLEX
#define GABBRO_SIGNS(...)
#else
#define GABBRO_SIGNS(...) __VA_ARGS__,
#endif
GABBRO_SYMBOL(lacon)
(const int* n, void* v, const int* iv, const int* jv, Descriptor descv, void* x, const int* ix, const int* jx,
 Descriptor descx, GABBRO_SIGNS(void* isgn) R* est, const int* kase) {
  static Routine routine(__func__);
  routine.passes_on(0);  // which finds the program's own
  if (routine.next() == nullptr) routine.give_up("the program has no ScaLAPACK");
  if (*kase == 0) *est = 0;
  routine.ask(n, v, iv, jv, descv, x, ix, jx, descx, GABBRO_SIGNS(isgn) est, kase);
}

}  // namespace gabbro::drop_in
