// Solvers for matrices that are distributed over several devices in one process.
//
// `instances` is a list with an execution space instance for each part of the matrices, on that part's
// device. The other arguments are those of the routine of the same name, and it makes the same promises. The
// operands of a call may be distributed in different ways, and `ipiv` and `tau` are host Views. Every call
// waits, and leaves the current device as it was.
#pragma once

#include <gabbro/detail/grid_calls.hpp>
#include <gabbro/multi/matrix.hpp>
#include <gabbro/offload.hpp>

namespace gabbro::detail {

/// A Call of detail/grid_calls.hpp.
template <class Exec>
class MultiCall {
  ProfilingRegion region_;

 public:
  const RankSet<Exec> ranks;

  template <class Instances>
  MultiCall(const char* routine, const Instances& instances)
      : region_(routine), ranks{routine, listed(routine, instances)} {
    static_assert(std::is_same_v<ExecOf<Instances>, Exec>,
                  "gabbro::multi: the instances must be of the matrix's execution space");
  }

  template <class T>
  Cyclic<T> matrix(const char* name, const multi::Matrix<T, Exec>& a) const {
    return a.describe(ranks, name);
  }

  template <class View, class Given, class T>
  auto tied(const char* name, const View& vector, const Given& /*matrix*/, const Cyclic<T>& a,
            on_grid::Along /*along*/) const {
    const auto column = describe(vector);
    const Index count = min(a.rows.extent, a.cols.extent);
    check_length(ranks.routine, Argument(name, column), count, a.argument("A"));
    return Tied<Native<typename View::value_type>>{column.first_rows(count), CyclicAxis::whole(count, 0)};
  }

  template <class Value>
  void same(const char* /*name*/, const Value& /*value*/) const {}

  template <class Check, class Compute>
  auto run(const Check& check, const Compute& compute) const {
    return check(ranks.routine), compute(ranks);
  }
};

}  // namespace gabbro::detail

namespace gabbro::multi {

/// Copies a host View of the same extents, or a vector as one column, into B.
template <class Instances, class AView, class T, class Exec>
void scatter(const Instances& instances, const AView& A, const Matrix<T, Exec>& B) {
  GABBRO_REQUIRE_ON_HOST("multi::scatter", "A", AView, T, 1, 2, "1 or 2");
  const detail::MultiCall<Exec> call("multi::scatter", instances);
  const auto& ranks = call.ranks;
  const auto a = detail::describe(A);
  const auto b = B.describe(ranks, "B");
  detail::check_alike(ranks.routine, detail::Argument("A", a), b.argument("B"));
  for (const auto& part : b.parts) detail::check_overlap(ranks.routine, {{"A", a.as_input()}, {"B", part}});
  detail::grid_copy(ranks, {const_cast<T*>(a.data), a.rows, a.cols, a.row_stride, a.col_stride}, b, true);
}

/// Copies A into a host View.
template <class Instances, class T, class Exec, class BView>
void gather(const Instances& instances, const Matrix<T, Exec>& A, const BView& B) {
  GABBRO_REQUIRE_WRITTEN_ON_HOST("multi::gather", "B", BView, T, 1, 2, "1 or 2");
  const detail::MultiCall<Exec> call("multi::gather", instances);
  const auto& ranks = call.ranks;
  const auto a = A.describe(ranks, "A");
  const auto b = detail::describe(B);
  detail::check_alike(ranks.routine, a.argument("A"), detail::Argument("B", b));
  for (const auto& part : a.parts) detail::check_overlap(ranks.routine, {{"A", part.as_input()}, {"B", b}});
  detail::grid_copy(ranks, b, a, false);
}

/// C := alpha op_a(A) op_b(B) + beta C.
template <class Instances, class T, class Exec>
void gemm(const Instances& instances, Op op_a, Op op_b, typename Matrix<T, Exec>::Scalar alpha,
          const Matrix<T, Exec>& A, const Matrix<T, Exec>& B, typename Matrix<T, Exec>::Scalar beta,
          const Matrix<T, Exec>& C) {
  detail::on_grid::gemm(detail::MultiCall<Exec>("multi::gemm", instances), op_a, op_b, alpha, A, B, beta, C);
}

/// C := alpha op(A) op(A)^H + beta C, in the `uplo` triangle of the Hermitian matrix C.
template <class Instances, class T, class Exec>
void herk(const Instances& instances, Uplo uplo, Op op, detail::Real<T> alpha, const Matrix<T, Exec>& A,
          detail::Real<T> beta, const Matrix<T, Exec>& C) {
  detail::on_grid::herk<T>(detail::MultiCall<Exec>("multi::herk", instances), uplo, op, alpha, A, beta, C);
}

/// Overwrites B with the X that solves op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class Instances, class T, class Exec>
void trsm(const Instances& instances, Side side, Uplo uplo, Op op, Diag diag,
          typename Matrix<T, Exec>::Scalar alpha, const Matrix<T, Exec>& A, const Matrix<T, Exec>& B) {
  detail::on_grid::trsm(detail::MultiCall<Exec>("multi::trsm", instances), side, uplo, op, diag, alpha, A, B);
}

/// Factors A = L L^H or A = U^H U in place, and returns info.
template <class Instances, class T, class Exec>
[[nodiscard]] int potrf(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A) {
  return detail::on_grid::potrf(detail::MultiCall<Exec>("multi::potrf", instances), uplo, A);
}

/// Overwrites B with the X that solves A X = B, given potrf's factor.
template <class Instances, class T, class Exec>
void potrs(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A, const Matrix<T, Exec>& B) {
  detail::on_grid::potrs(detail::MultiCall<Exec>("multi::potrs", instances), uplo, A, B);
}

/// Solves A X = B: potrf, then potrs. Returns info; unless that is 0, B is left as it was.
template <class Instances, class T, class Exec>
[[nodiscard]] int posv(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A,
                       const Matrix<T, Exec>& B) {
  return detail::on_grid::posv(detail::MultiCall<Exec>("multi::posv", instances), uplo, A, B);
}

/// Overwrites potrf's factor with that triangle of the inverse. Returns info; unless that is 0, A is left as
/// it was.
template <class Instances, class T, class Exec>
[[nodiscard]] int potri(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A) {
  return detail::on_grid::potri(detail::MultiCall<Exec>("multi::potri", instances), uplo, A);
}

/// A := L^-1 A L^-H with itype 1, and A := L^H A L with 2 or 3, where B holds potrf's factor.
template <class Instances, class T, class Exec>
void hegst(const Instances& instances, int itype, Uplo uplo, const Matrix<T, Exec>& A,
           const Matrix<T, Exec>& B) {
  detail::on_grid::hegst(detail::MultiCall<Exec>("multi::hegst", instances), itype, uplo, A, B);
}

/// Factors the m x n matrix A = P L U in place, with partial pivoting, and returns info.
template <class Instances, class T, class Exec, class PivotView>
[[nodiscard]] int getrf(const Instances& instances, const Matrix<T, Exec>& A, const PivotView& ipiv) {
  GABBRO_REQUIRE_WRITTEN_ON_HOST("multi::getrf", "ipiv", PivotView, int, 1, 1, "1");
  return detail::on_grid::getrf(detail::MultiCall<Exec>("multi::getrf", instances), A, ipiv);
}

/// Overwrites B with the X that solves op(A) X = B, given getrf's A and ipiv. It throws if getrf could not
/// have made those pivots.
template <class Instances, class T, class Exec, class PivotView>
void getrs(const Instances& instances, Op op, const Matrix<T, Exec>& A, const PivotView& ipiv,
           const Matrix<T, Exec>& B) {
  GABBRO_REQUIRE_ON_HOST("multi::getrs", "ipiv", PivotView, int, 1, 1, "1");
  detail::on_grid::getrs(detail::MultiCall<Exec>("multi::getrs", instances), op, A, ipiv, B);
}

/// Solves A X = B: getrf, then getrs. Returns info; unless that is 0, B is left as it was.
template <class Instances, class T, class Exec, class PivotView>
[[nodiscard]] int gesv(const Instances& instances, const Matrix<T, Exec>& A, const PivotView& ipiv,
                       const Matrix<T, Exec>& B) {
  GABBRO_REQUIRE_WRITTEN_ON_HOST("multi::gesv", "ipiv", PivotView, int, 1, 1, "1");
  return detail::on_grid::gesv(detail::MultiCall<Exec>("multi::gesv", instances), A, ipiv, B);
}

/// Factors the m x n matrix A = Q R in place, with Q as min(m, n) reflectors.
template <class Instances, class T, class Exec, class TauView>
void geqrf(const Instances& instances, const Matrix<T, Exec>& A, const TauView& tau) {
  GABBRO_REQUIRE_WRITTEN_ON_HOST("multi::geqrf", "tau", TauView, T, 1, 1, "1");
  detail::on_grid::geqrf(detail::MultiCall<Exec>("multi::geqrf", instances), A, tau);
}

/// C := op(Q) C, or on the right C op(Q), with geqrf's Q. For fewer reflectors, give a submatrix of A's first
/// columns.
template <class Instances, class T, class Exec, class TauView>
void unmqr(const Instances& instances, Side side, Op op, const Matrix<T, Exec>& A, const TauView& tau,
           const Matrix<T, Exec>& C) {
  GABBRO_REQUIRE_ON_HOST("multi::unmqr", "tau", TauView, T, 1, 1, "1");
  detail::on_grid::unmqr(detail::MultiCall<Exec>("multi::unmqr", instances), side, op, A, tau, C);
}

/// Solves op(A) X = B in the least squares, or with the least norm. B has max(m, n) rows. Returns info;
/// unless that is 0, B is left as it was.
template <class Instances, class T, class Exec>
[[nodiscard]] int gels(const Instances& instances, Op op, const Matrix<T, Exec>& A,
                       const Matrix<T, Exec>& B) {
  return detail::on_grid::gels(detail::MultiCall<Exec>("multi::gels", instances), op, A, B);
}

/// A norm of a general matrix.
template <class Instances, class T, class Exec>
[[nodiscard]] auto lange(const Instances& instances, Norm norm, const Matrix<T, Exec>& A) {
  return detail::on_grid::norm(detail::MultiCall<Exec>("multi::lange", instances), norm, {}, A);
}

/// A norm of the `uplo` triangle or trapezoid of A.
template <class Instances, class T, class Exec>
[[nodiscard]] auto lantr(const Instances& instances, Norm norm, Uplo uplo, Diag diag,
                         const Matrix<T, Exec>& A) {
  return detail::on_grid::norm(detail::MultiCall<Exec>("multi::lantr", instances), norm,
                               {detail::Structure::Trapezoid, uplo, diag}, A);
}

/// A norm of a Hermitian matrix, given its `uplo` triangle.
template <class Instances, class T, class Exec>
[[nodiscard]] auto lanhe(const Instances& instances, Norm norm, Uplo uplo, const Matrix<T, Exec>& A) {
  return detail::on_grid::norm(detail::MultiCall<Exec>("multi::lanhe", instances), norm,
                               {detail::Structure::Hermitian, uplo}, A);
}

/// A norm of a symmetric matrix, given its `uplo` triangle.
template <class Instances, class T, class Exec>
[[nodiscard]] auto lansy(const Instances& instances, Norm norm, Uplo uplo, const Matrix<T, Exec>& A) {
  return detail::on_grid::norm(detail::MultiCall<Exec>("multi::lansy", instances), norm,
                               {detail::Structure::Symmetric, uplo}, A);
}

/// B := A, where the two may be distributed in any ways.
template <class Instances, class T, class Exec>
void redistribute(const Instances& instances, const Matrix<T, Exec>& A, const Matrix<T, Exec>& B) {
  detail::on_grid::redistribute(detail::MultiCall<Exec>("multi::redistribute", instances), A, B);
}

/// unmqr's other name.
template <class... Arguments>
void ormqr(const Arguments&... arguments) {
  multi::unmqr(arguments...);
}

/// herk's name for real matrices.
template <class Instances, class T, class Exec>
void syrk(const Instances& instances, Uplo uplo, Op op, detail::Real<T> alpha, const Matrix<T, Exec>& A,
          detail::Real<T> beta, const Matrix<T, Exec>& C) {
  static_assert(!detail::is_complex<T>,
                "gabbro::multi::syrk: it is for real matrices; complex Hermitian ones need herk");
  multi::herk(instances, uplo, op, alpha, A, beta, C);
}

/// hegst's name for real matrices.
template <class Instances, class T, class Exec>
void sygst(const Instances& instances, int itype, Uplo uplo, const Matrix<T, Exec>& A,
           const Matrix<T, Exec>& B) {
  static_assert(!detail::is_complex<T>,
                "gabbro::multi::sygst: it is for real matrices; complex Hermitian ones need hegst");
  multi::hegst(instances, itype, uplo, A, B);
}

}  // namespace gabbro::multi
