// Solvers for matrices that are distributed over MPI ranks as ScaLAPACK does it. Link gabbro::mpi.
//
// Every rank of the grid makes each call, with its own instance and its own local arrays. The other arguments
// are those of the routine of the same name, and it makes the same promises. Every call waits. A wrong
// argument on any rank, or one that differs between ranks, throws the same gabbro::Error on all.
#pragma once

#include <gabbro/detail/mpi_collective.hpp>
#include <gabbro/mpi/grid.hpp>

namespace gabbro::mpi {

/// Factors A = L L^H or A = U^H U in place, and returns the same info on every rank. A's blocks are square.
template <class Exec, class AView>
[[nodiscard]] int potrf(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::potrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::potrf", "A", Exec, AView, T, 2, 2, "2");
  const detail::ProfilingRegion region("mpi::potrf");
  detail::Collective call("mpi::potrf", grid, detail::scalar_number<T>);
  const auto a = call.matrix("A", A);
  call.same("uplo", uplo);
  const auto ranks = call.agree(exec, [&](const char* routine) {
    detail::check_triangle(routine, uplo, a.argument("A"));
    detail::check_square_blocks(routine, A.distribution);
  });
  return detail::grid_posv(ranks, uplo, a, {});
}

/// Overwrites B with the X that solves A X = B, given potrf's factor.
template <class Exec, class AView, class BView>
void potrs(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A, const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::potrs", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::potrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::potrs", "B", Exec, BView, T, 2, 2, "2");
  const detail::ProfilingRegion region("mpi::potrs");
  detail::Collective call("mpi::potrs", grid, detail::scalar_number<T>);
  const auto a = call.matrix("A", A).as_input();
  const auto b = call.matrix("B", B);
  call.same("uplo", uplo);
  const auto ranks = call.agree(exec, [&](const char* routine) {
    detail::check_system(routine, uplo, a.argument("A"), b.argument("B"));
    detail::check_parts(routine, "A", a.parts, "B", b.parts);
  });
  detail::grid_potrs(ranks, uplo, a, b);
}

/// Solves A X = B: potrf, then potrs. Returns info; unless that is 0, B is left as it was.
template <class Exec, class AView, class BView>
[[nodiscard]] int posv(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A,
                       const Matrix<BView>& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::posv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::posv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::posv", "B", Exec, BView, T, 2, 2, "2");
  const detail::ProfilingRegion region("mpi::posv");
  detail::Collective call("mpi::posv", grid, detail::scalar_number<T>);
  const auto a = call.matrix("A", A);
  const auto b = call.matrix("B", B);
  call.same("uplo", uplo);
  const auto ranks = call.agree(exec, [&](const char* routine) {
    detail::check_system(routine, uplo, a.argument("A"), b.argument("B"));
    detail::check_square_blocks(routine, A.distribution);
    detail::check_parts(routine, "A", a.parts, "B", b.parts);
  });
  return detail::grid_posv(ranks, uplo, a, b);
}

/// Overwrites B with the X that solves op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class Exec, class AView, class BView>
void trsm(const Exec& exec, const Grid& grid, Side side, Uplo uplo, Op op, Diag diag,
          detail::ScalarOf<BView> alpha, const Matrix<AView>& A, const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::trsm", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::trsm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::trsm", "B", Exec, BView, T, 2, 2, "2");
  const detail::ProfilingRegion region("mpi::trsm");
  detail::Collective call("mpi::trsm", grid, detail::scalar_number<T>);
  const auto a = call.matrix("A", A).as_input();
  const auto b = call.matrix("B", B);
  call.same("side", side), call.same("uplo", uplo), call.same("op", op), call.same("diag", diag),
      call.same("alpha", alpha);
  const auto ranks = call.agree(exec, [&](const char* routine) {
    detail::check_trsm(routine, side, uplo, op, diag, a.argument("A"), b.argument("B"));
    if (alpha != T(0)) detail::check_parts(routine, "A", a.parts, "B", b.parts);
  });
  detail::grid_trsm(ranks, side, uplo, op, diag, alpha, a, b);
}

/// C := alpha op_a(A) op_b(B) + beta C.
template <class Exec, class AView, class BView, class CView>
void gemm(const Exec& exec, const Grid& grid, Op op_a, Op op_b, detail::ScalarOf<CView> alpha,
          const Matrix<AView>& A, const Matrix<BView>& B, detail::ScalarOf<CView> beta,
          const Matrix<CView>& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("mpi::gemm", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::gemm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("mpi::gemm", "B", Exec, BView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::gemm", "C", Exec, CView, T, 2, 2, "2");
  const detail::ProfilingRegion region("mpi::gemm");
  detail::Collective call("mpi::gemm", grid, detail::scalar_number<T>);
  const auto a = call.matrix("A", A).as_input().with(op_a);
  const auto b = call.matrix("B", B).as_input().with(op_b);
  const auto c = call.matrix("C", C);
  call.same("op_a", op_a), call.same("op_b", op_b), call.same("alpha", alpha), call.same("beta", beta);
  const auto ranks = call.agree(exec, [&](const char* routine) {
    detail::check_gemm(routine, op_a, op_b, a.argument("op(A)"), b.argument("op(B)"), c.argument("C"));
    if (alpha != T(0))
      detail::check_overlap(routine, {{"A", a.parts[0]}, {"B", b.parts[0]}, {"C", c.parts[0]}});
  });
  detail::grid_gemm(ranks, alpha, a, b, beta, c);
}

}  // namespace gabbro::mpi
