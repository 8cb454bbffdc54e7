// The checks and the dispatch that gabbro::multi and gabbro::mpi share.
//
// A Call describes its kind of matrix with `matrix` and `tied`, notes with `same` what all ranks must agree
// on, and with run(check, compute) calls check(the routine's name) and then compute(its RankSet).
#pragma once

#include <gabbro/detail/entries/grid.hpp>
#include <gabbro/detail/overlap.hpp>

namespace gabbro::detail::on_grid {

enum class Along { Rows, Columns };

/// Of the parts in this process, each of which counts as a whole.
template <class A, class B>
void check_parts(const char* routine, const char* a_name, const std::vector<Matrix<A>>& a, const char* b_name,
                 const std::vector<Matrix<B>>& b) {
  for (const auto& x : a) {
    for (const auto& y : b) check_overlap(routine, {{a_name, x}, {b_name, y}});
  }
}

/// Pivots are ints.
template <class T>
void check_pivoted(const char* routine, const Cyclic<T>& a, Index origin) {
  const Matrix<T> whole{nullptr, origin + a.rows.extent, 0, 0, 0};
  check_ipiv(routine, Argument("ipiv", whole, false), Argument("A", whole, false));
}

template <class Call, class T, class A, class B, class C>
void gemm(Call&& call, Op op_a, Op op_b, T alpha, const A& given_a, const B& given_b, T beta,
          const C& given_c) {
  const auto a = call.matrix("A", given_a).as_input().with(op_a),
             b = call.matrix("B", given_b).as_input().with(op_b);
  const auto c = call.matrix("C", given_c);
  call.same("op_a", op_a), call.same("op_b", op_b), call.same("alpha", alpha), call.same("beta", beta);
  call.run(
      [&](const char* routine) {
        check_gemm(routine, op_a, op_b, a.argument("op(A)"), b.argument("op(B)"), c.argument("C"));
        if (alpha != T(0))
          check_parts(routine, "A", a.parts, "C", c.parts), check_parts(routine, "B", b.parts, "C", c.parts);
      },
      [&](const auto& ranks) { grid_gemm(ranks, alpha, a, b, beta, c); });
}

template <class T, class Call, class A, class C>
void herk(Call&& call, Uplo uplo, Op op, Real<T> alpha, const A& given_a, Real<T> beta, const C& given_c) {
  const auto a = call.matrix("A", given_a).as_input().with(op);
  const auto c = call.matrix("C", given_c);
  call.same("uplo", uplo), call.same("op", op), call.same("alpha", alpha), call.same("beta", beta);
  call.run(
      [&](const char* routine) {
        const Op refused = Op::Trans;
        check_rank_update(routine, uplo, op, is_complex<T> ? &refused : nullptr, a.argument("op(A)"),
                          c.argument("C"));
        if (alpha != 0) check_parts(routine, "A", a.parts, "C", c.parts);
      },
      [&](const auto& ranks) { grid_herk(ranks, uplo, alpha, a, beta, c); });
}

template <class Call, class T, class A, class B>
void trsm(Call&& call, Side side, Uplo uplo, Op op, Diag diag, T alpha, const A& given_a, const B& given_b) {
  const auto a = call.matrix("A", given_a).as_input();
  const auto b = call.matrix("B", given_b);
  call.same("side", side), call.same("uplo", uplo), call.same("op", op), call.same("diag", diag),
      call.same("alpha", alpha);
  call.run(
      [&](const char* routine) {
        check_trsm(routine, side, uplo, op, diag, a.argument("A"), b.argument("B"));
        if (alpha != T(0)) check_parts(routine, "A", a.parts, "B", b.parts);
      },
      [&](const auto& ranks) { grid_trsm(ranks, side, uplo, op, diag, alpha, a, b); });
}

template <class Call, class A>
int potrf(Call&& call, Uplo uplo, const A& given_a) {
  const auto a = call.matrix("A", given_a);
  call.same("uplo", uplo);
  return call.run([&](const char* routine) { check_triangle(routine, uplo, a.argument("A")); },
                  [&](const auto& ranks) { return grid_posv(ranks, uplo, a, {}); });
}

template <class Call, class A, class B>
void potrs(Call&& call, Uplo uplo, const A& given_a, const B& given_b) {
  const auto a = call.matrix("A", given_a).as_input();
  const auto b = call.matrix("B", given_b);
  call.same("uplo", uplo);
  call.run(
      [&](const char* routine) {
        check_system(routine, uplo, a.argument("A"), b.argument("B"));
        check_parts(routine, "A", a.parts, "B", b.parts);
      },
      [&](const auto& ranks) { grid_potrs(ranks, uplo, a, b); });
}

template <class Call, class A, class B>
int posv(Call&& call, Uplo uplo, const A& given_a, const B& given_b) {
  const auto a = call.matrix("A", given_a), b = call.matrix("B", given_b);
  call.same("uplo", uplo);
  return call.run(
      [&](const char* routine) {
        check_system(routine, uplo, a.argument("A"), b.argument("B"));
        check_parts(routine, "A", a.parts, "B", b.parts);
      },
      [&](const auto& ranks) { return grid_posv(ranks, uplo, a, b); });
}

template <class Call, class A>
int potri(Call&& call, Uplo uplo, const A& given_a) {
  const auto a = call.matrix("A", given_a);
  call.same("uplo", uplo);
  return call.run([&](const char* routine) { check_triangle(routine, uplo, a.argument("A")); },
                  [&](const auto& ranks) { return grid_potri(ranks, uplo, a); });
}

template <class Call, class A, class B>
void hegst(Call&& call, int itype, Uplo uplo, const A& given_a, const B& given_b) {
  const auto a = call.matrix("A", given_a);
  const auto b = call.matrix("B", given_b).as_input();
  call.same("itype", itype), call.same("uplo", uplo);
  call.run(
      [&](const char* routine) {
        check_itype(routine, itype);
        check_triangle(routine, uplo, a.argument("A"));
        check_alike(routine, a.argument("A"), b.argument("B"));
        check_parts(routine, "A", a.parts, "B", b.parts);
      },
      [&](const auto& ranks) { grid_hegst(ranks, itype, uplo, a, b); });
}

template <class Call, class A, class Pivots>
int getrf(Call&& call, const A& given_a, const Pivots& given_ipiv) {
  const auto a = call.matrix("A", given_a);
  const auto ipiv = call.tied("ipiv", given_ipiv, given_a, a, Along::Rows);
  return call.run(
      [&](const char* routine) {
        check_pivoted(routine, a, ipiv.origin);
        check_parts(routine, "A", a.parts, "ipiv", std::vector{ipiv.local});
      },
      [&](const auto& ranks) { return grid_gesv(ranks, a, ipiv, {}); });
}

template <class Call, class A, class Pivots, class B>
void getrs(Call&& call, Op op, const A& given_a, const Pivots& given_ipiv, const B& given_b) {
  const auto a = call.matrix("A", given_a).as_input();
  const auto ipiv = call.tied("ipiv", given_ipiv, given_a, a, Along::Rows).as_input();
  const auto b = call.matrix("B", given_b);
  call.same("op", op);
  call.run(
      [&](const char* routine) {
        check_lu_system(routine, op, a.argument("A"), b.argument("B"));
        check_pivoted(routine, a, ipiv.origin);
        check_parts(routine, "A", a.parts, "B", b.parts),
            check_parts(routine, "ipiv", std::vector{ipiv.local}, "B", b.parts);
      },
      [&](const auto& ranks) { grid_getrs(ranks, op, a, ipiv, b); });
}

template <class Call, class A, class Pivots, class B>
int gesv(Call&& call, const A& given_a, const Pivots& given_ipiv, const B& given_b) {
  const auto a = call.matrix("A", given_a), b = call.matrix("B", given_b);
  const auto ipiv = call.tied("ipiv", given_ipiv, given_a, a, Along::Rows);
  return call.run(
      [&](const char* routine) {
        check_lu_system(routine, Op::NoTrans, a.argument("A"), b.argument("B"));
        check_pivoted(routine, a, ipiv.origin);
        check_parts(routine, "A", a.parts, "B", b.parts);
        check_parts(routine, "A", a.parts, "ipiv", std::vector{ipiv.local}),
            check_parts(routine, "ipiv", std::vector{ipiv.local}, "B", b.parts);
      },
      [&](const auto& ranks) { return grid_gesv(ranks, a, ipiv, b); });
}

template <class Call, class A, class Tau>
void geqrf(Call&& call, const A& given_a, const Tau& given_tau) {
  const auto a = call.matrix("A", given_a);
  const auto tau = call.tied("tau", given_tau, given_a, a, Along::Columns);
  call.run([&](const char* routine) { check_parts(routine, "A", a.parts, "tau", std::vector{tau.local}); },
           [&](const auto& ranks) { grid_geqrf(ranks, a, tau); });
}

template <class Call, class A, class Tau, class C>
void unmqr(Call&& call, Side side, Op op, const A& given_a, const Tau& given_tau, const C& given_c) {
  const auto a = call.matrix("A", given_a).as_input();
  const auto tau = call.tied("tau", given_tau, given_a, a, Along::Columns).as_input();
  const auto c = call.matrix("C", given_c);
  call.same("side", side), call.same("op", op);
  call.run(
      [&](const char* routine) {
        check_applied(routine, side, op, a.argument("A"), false, c.argument("C"));
        check_parts(routine, "A", a.parts, "C", c.parts),
            check_parts(routine, "tau", std::vector{tau.local}, "C", c.parts);
      },
      [&](const auto& ranks) { grid_unmqr(ranks, side, op, a, tau, c); });
}

template <class Call, class A, class B>
int gels(Call&& call, Op op, const A& given_a, const B& given_b) {
  const auto a = call.matrix("A", given_a), b = call.matrix("B", given_b);
  call.same("op", op);
  return call.run(
      [&](const char* routine) {
        check_least_squares(routine, op, a.argument("A"), b.argument("B"));
        check_parts(routine, "A", a.parts, "B", b.parts);
      },
      [&](const auto& ranks) { return grid_gels(ranks, op, a, b); });
}

template <class Call, class A>
auto norm(Call&& call, Norm which, Structure structure, const A& given_a) {
  const auto a = call.matrix("A", given_a).as_input();
  call.same("norm", which), call.same("uplo", structure.uplo), call.same("diag", structure.diag);
  return call.run(
      [&](const char* routine) {
        check_norm(routine, which);
        if (structure.kind == Structure::Trapezoid)
          check_trapezoid(routine, structure.uplo, structure.diag, a.argument("A"));
        if (structure.is_half()) check_triangle(routine, structure.uplo, a.argument("A"));
      },
      [&](const auto& ranks) { return grid_norm(ranks, which, structure, a); });
}

template <class Call, class A, class B>
void redistribute(Call&& call, const A& given_a, const B& given_b) {
  const auto a = call.matrix("A", given_a).as_input();
  const auto b = call.matrix("B", given_b);
  call.run(
      [&](const char* routine) {
        check_alike(routine, a.argument("A"), b.argument("B"));
        check_parts(routine, "A", a.parts, "B", b.parts);
      },
      [&](const auto& ranks) { grid_redistribute(ranks, a, b); });
}

}  // namespace gabbro::detail::on_grid
