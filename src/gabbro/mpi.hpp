// Solvers for matrices that are distributed over MPI ranks as ScaLAPACK does it. Link gabbro::mpi.
//
// Every rank of the grid makes each call, with its own instance and its own local arrays. The other arguments
// are those of the routine of the same name, and it makes the same promises. Every call waits, and returns
// the same on all ranks. A wrong argument on any rank, or one that differs between ranks, throws the same
// gabbro::Error on all. On a rank that is outside the grid, a call does nothing and returns 0.
//
// `ipiv` and `tau` are ScaLAPACK's, in the host's memory or in exec's. ipiv has an entry for each local row
// of the whole matrix, and tau one for each local column. A pivot is a row of the whole matrix, counted
// from 1.
#pragma once

#include <gabbro/detail/mpi_collective.hpp>
#include <gabbro/mpi/matrix.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_REQUIRE_TIED(routine, name, Exec, View, T)                                            \
  GABBRO_REQUIRE_TYPE(routine, name, View, T, 1, 1, "1");                                            \
  static_assert(                                                                                     \
      ::gabbro::detail::ViewTraits<View>::template reachable<Exec> ||                                \
          ::gabbro::detail::ViewTraits<View>::template reachable<Kokkos::DefaultHostExecutionSpace>, \
      "gabbro::" routine ": " name " must be in the host's memory or in exec's")
// NOLINTEND(bugprone-macro-parentheses)

namespace gabbro::mpi {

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
  detail::on_grid::gemm(detail::MpiCall<Exec, T>("mpi::gemm", exec, grid), op_a, op_b, alpha, A, B, beta, C);
}

/// C := alpha op(A) op(A)^H + beta C, in the `uplo` triangle of the Hermitian matrix C.
template <class Exec, class AView, class CView>
void herk(const Exec& exec, const Grid& grid, Uplo uplo, Op op, detail::Real<detail::ScalarOf<CView>> alpha,
          const Matrix<AView>& A, detail::Real<detail::ScalarOf<CView>> beta, const Matrix<CView>& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("mpi::herk", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::herk", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::herk", "C", Exec, CView, T, 2, 2, "2");
  detail::on_grid::herk<T>(detail::MpiCall<Exec, T>("mpi::herk", exec, grid), uplo, op, alpha, A, beta, C);
}

/// Overwrites B with the X that solves op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class Exec, class AView, class BView>
void trsm(const Exec& exec, const Grid& grid, Side side, Uplo uplo, Op op, Diag diag,
          detail::ScalarOf<BView> alpha, const Matrix<AView>& A, const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::trsm", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::trsm", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::trsm", "B", Exec, BView, T, 2, 2, "2");
  detail::on_grid::trsm(detail::MpiCall<Exec, T>("mpi::trsm", exec, grid), side, uplo, op, diag, alpha, A, B);
}

/// Factors A = L L^H or A = U^H U in place, and returns info.
template <class Exec, class AView>
[[nodiscard]] int potrf(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::potrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::potrf", "A", Exec, AView, T, 2, 2, "2");
  return detail::on_grid::potrf(detail::MpiCall<Exec, T>("mpi::potrf", exec, grid), uplo, A);
}

/// Overwrites B with the X that solves A X = B, given potrf's factor.
template <class Exec, class AView, class BView>
void potrs(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A, const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::potrs", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::potrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::potrs", "B", Exec, BView, T, 2, 2, "2");
  detail::on_grid::potrs(detail::MpiCall<Exec, T>("mpi::potrs", exec, grid), uplo, A, B);
}

/// Solves A X = B: potrf, then potrs. Returns info; unless that is 0, B is left as it was.
template <class Exec, class AView, class BView>
[[nodiscard]] int posv(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A,
                       const Matrix<BView>& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::posv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::posv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::posv", "B", Exec, BView, T, 2, 2, "2");
  return detail::on_grid::posv(detail::MpiCall<Exec, T>("mpi::posv", exec, grid), uplo, A, B);
}

/// Overwrites potrf's factor with that triangle of the inverse. Returns info; unless that is 0, A is left as
/// it was.
template <class Exec, class AView>
[[nodiscard]] int potri(const Exec& exec, const Grid& grid, Uplo uplo, const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::potri", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::potri", "A", Exec, AView, T, 2, 2, "2");
  return detail::on_grid::potri(detail::MpiCall<Exec, T>("mpi::potri", exec, grid), uplo, A);
}

/// A := L^-1 A L^-H with itype 1, and A := L^H A L with 2 or 3, where B holds potrf's factor.
template <class Exec, class AView, class BView>
void hegst(const Exec& exec, const Grid& grid, int itype, Uplo uplo, const Matrix<AView>& A,
           const Matrix<BView>& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::hegst", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::hegst", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_INPUT("mpi::hegst", "B", Exec, BView, T, 2, 2, "2");
  detail::on_grid::hegst(detail::MpiCall<Exec, T>("mpi::hegst", exec, grid), itype, uplo, A, B);
}

/// Factors the m x n matrix A = P L U in place, with partial pivoting, and returns info.
template <class Exec, class AView, class PivotView>
[[nodiscard]] int getrf(const Exec& exec, const Grid& grid, const Matrix<AView>& A, const PivotView& ipiv) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::getrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::getrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_TIED("mpi::getrf", "ipiv", Exec, PivotView, int);
  GABBRO_REQUIRE_WRITABLE("mpi::getrf", "ipiv", PivotView);
  return detail::on_grid::getrf(detail::MpiCall<Exec, T>("mpi::getrf", exec, grid), A, ipiv);
}

/// Overwrites B with the X that solves op(A) X = B, given getrf's A and ipiv. It throws if getrf could not
/// have made those pivots.
template <class Exec, class AView, class PivotView, class BView>
void getrs(const Exec& exec, const Grid& grid, Op op, const Matrix<AView>& A, const PivotView& ipiv,
           const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::getrs", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::getrs", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_TIED("mpi::getrs", "ipiv", Exec, PivotView, int);
  GABBRO_REQUIRE_OUTPUT("mpi::getrs", "B", Exec, BView, T, 2, 2, "2");
  detail::on_grid::getrs(detail::MpiCall<Exec, T>("mpi::getrs", exec, grid), op, A, ipiv, B);
}

/// Solves A X = B: getrf, then getrs. Returns info; unless that is 0, B is left as it was.
template <class Exec, class AView, class PivotView, class BView>
[[nodiscard]] int gesv(const Exec& exec, const Grid& grid, const Matrix<AView>& A, const PivotView& ipiv,
                       const Matrix<BView>& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::gesv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::gesv", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_TIED("mpi::gesv", "ipiv", Exec, PivotView, int);
  GABBRO_REQUIRE_WRITABLE("mpi::gesv", "ipiv", PivotView);
  GABBRO_REQUIRE_OUTPUT("mpi::gesv", "B", Exec, BView, T, 2, 2, "2");
  return detail::on_grid::gesv(detail::MpiCall<Exec, T>("mpi::gesv", exec, grid), A, ipiv, B);
}

/// Factors the m x n matrix A = Q R in place, with Q as min(m, n) reflectors.
template <class Exec, class AView, class TauView>
void geqrf(const Exec& exec, const Grid& grid, const Matrix<AView>& A, const TauView& tau) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::geqrf", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::geqrf", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_TIED("mpi::geqrf", "tau", Exec, TauView, T);
  GABBRO_REQUIRE_WRITABLE("mpi::geqrf", "tau", TauView);
  detail::on_grid::geqrf(detail::MpiCall<Exec, T>("mpi::geqrf", exec, grid), A, tau);
}

/// C := op(Q) C, or on the right C op(Q), with geqrf's Q. For fewer reflectors, give a submatrix of A's first
/// columns.
template <class Exec, class AView, class TauView, class CView>
void unmqr(const Exec& exec, const Grid& grid, Side side, Op op, const Matrix<AView>& A, const TauView& tau,
           const Matrix<CView>& C) {
  using T = detail::ScalarOf<CView>;
  GABBRO_REQUIRE_BUILT("mpi::unmqr", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::unmqr", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_TIED("mpi::unmqr", "tau", Exec, TauView, T);
  GABBRO_REQUIRE_OUTPUT("mpi::unmqr", "C", Exec, CView, T, 2, 2, "2");
  detail::on_grid::unmqr(detail::MpiCall<Exec, T>("mpi::unmqr", exec, grid), side, op, A, tau, C);
}

/// Solves op(A) X = B in the least squares, or with the least norm. B has max(m, n) rows. Returns info;
/// unless that is 0, B is left as it was.
template <class Exec, class AView, class BView>
[[nodiscard]] int gels(const Exec& exec, const Grid& grid, Op op, const Matrix<AView>& A,
                       const Matrix<BView>& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::gels", Exec, T);
  GABBRO_REQUIRE_OUTPUT("mpi::gels", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::gels", "B", Exec, BView, T, 2, 2, "2");
  return detail::on_grid::gels(detail::MpiCall<Exec, T>("mpi::gels", exec, grid), op, A, B);
}

/// A norm of a general matrix.
template <class Exec, class AView>
[[nodiscard]] auto lange(const Exec& exec, const Grid& grid, Norm norm, const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::lange", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::lange", "A", Exec, AView, T, 2, 2, "2");
  return detail::on_grid::norm(detail::MpiCall<Exec, T>("mpi::lange", exec, grid), norm, {}, A);
}

/// A norm of the `uplo` triangle or trapezoid of A.
template <class Exec, class AView>
[[nodiscard]] auto lantr(const Exec& exec, const Grid& grid, Norm norm, Uplo uplo, Diag diag,
                         const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::lantr", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::lantr", "A", Exec, AView, T, 2, 2, "2");
  return detail::on_grid::norm(detail::MpiCall<Exec, T>("mpi::lantr", exec, grid), norm,
                               {detail::Structure::Trapezoid, uplo, diag}, A);
}

/// A norm of a Hermitian matrix, given its `uplo` triangle.
template <class Exec, class AView>
[[nodiscard]] auto lanhe(const Exec& exec, const Grid& grid, Norm norm, Uplo uplo, const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::lanhe", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::lanhe", "A", Exec, AView, T, 2, 2, "2");
  return detail::on_grid::norm(detail::MpiCall<Exec, T>("mpi::lanhe", exec, grid), norm,
                               {detail::Structure::Hermitian, uplo}, A);
}

/// A norm of a symmetric matrix, given its `uplo` triangle.
template <class Exec, class AView>
[[nodiscard]] auto lansy(const Exec& exec, const Grid& grid, Norm norm, Uplo uplo, const Matrix<AView>& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("mpi::lansy", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::lansy", "A", Exec, AView, T, 2, 2, "2");
  return detail::on_grid::norm(detail::MpiCall<Exec, T>("mpi::lansy", exec, grid), norm,
                               {detail::Structure::Symmetric, uplo}, A);
}

/// B := A, where the two may be distributed in any ways.
template <class Exec, class AView, class BView>
void redistribute(const Exec& exec, const Grid& grid, const Matrix<AView>& A, const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::redistribute", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::redistribute", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::redistribute", "B", Exec, BView, T, 2, 2, "2");
  detail::on_grid::redistribute(detail::MpiCall<Exec, T>("mpi::redistribute", exec, grid), A, B);
}

/// The same from one grid to another, as p?gemr2d. Every rank of `all` calls it, and both grids lie within
/// that. A rank that is outside a grid gives any matrix for it.
template <class Exec, class AView, class BView>
void redistribute(const Exec& exec, const Grid& all, const Grid& from, const Matrix<AView>& A, const Grid& to,
                  const Matrix<BView>& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("mpi::redistribute", Exec, T);
  GABBRO_REQUIRE_INPUT("mpi::redistribute", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("mpi::redistribute", "B", Exec, BView, T, 2, 2, "2");
  detail::MpiCall<Exec, T> call("mpi::redistribute", exec, all);
  auto a = call.matrix("A", A, from).as_input();
  auto b = call.matrix("B", B, to);
  call.run([&](const char* routine) { detail::on_grid::check_parts(routine, "A", a.parts, "B", b.parts); },
           [&](const auto& ranks) {
             const auto placements = call.place({&from, &a.rows, &a.cols}, {&to, &b.rows, &b.cols});
             detail::grid_redistribute(ranks, a, b, placements);
           });
}

/// The same, where one of the two grids has all the ranks of the other.
template <class Exec, class AView, class BView>
void redistribute(const Exec& exec, const Grid& from, const Matrix<AView>& A, const Grid& to,
                  const Matrix<BView>& B) {
  mpi::redistribute(exec, from.size() >= to.size() ? from : to, from, A, to, B);
}

/// unmqr's other name.
template <class... Arguments>
void ormqr(const Arguments&... arguments) {
  mpi::unmqr(arguments...);
}

/// herk's name for real matrices.
template <class Exec, class AView, class CView>
void syrk(const Exec& exec, const Grid& grid, Uplo uplo, Op op, detail::Real<detail::ScalarOf<CView>> alpha,
          const Matrix<AView>& A, detail::Real<detail::ScalarOf<CView>> beta, const Matrix<CView>& C) {
  static_assert(!detail::is_complex<detail::ScalarOf<CView>>,
                "gabbro::mpi::syrk: it is for real matrices; complex Hermitian ones need herk");
  mpi::herk(exec, grid, uplo, op, alpha, A, beta, C);
}

/// hegst's name for real matrices.
template <class Exec, class AView, class BView>
void sygst(const Exec& exec, const Grid& grid, int itype, Uplo uplo, const Matrix<AView>& A,
           const Matrix<BView>& B) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>,
                "gabbro::mpi::sygst: it is for real matrices; complex Hermitian ones need hegst");
  mpi::hegst(exec, grid, itype, uplo, A, B);
}

}  // namespace gabbro::mpi
