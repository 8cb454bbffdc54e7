// Iterative solvers of A x = b. They iterate to a tolerance, and so wait for exec.
//
// x comes in as the first guess. A is a sparse matrix, used where it lies. A and the preconditioner M may
// also be any callable f(exec, x, y) or f(x, y), which queues y := A x or y := M^-1 x on exec. It gets
// contiguous rank-1 Views, and may be called for a few steps after the iteration has ended on the device. The
// stopping test estimates the rows of a callable A from three products with random vectors.
//
// b and x may be matrices. Each column is then solved for as if it were alone, and up to eight at a time
// share each pass over A.
//
// Convergence is reported only if the true residual of the returned x meets the tolerance. After a breakdown,
// x is as finite as it came.
#pragma once

#include <gabbro/detail/sparse_operators.hpp>

namespace gabbro::detail {

template <class Exec, class A, class BView, class XView, class M>
auto system_of(A& a, const BView& b, const XView& x, M& m) {
  using T = ScalarOf<XView>;
  GABBRO_REQUIRE_BUILT("sparse's solvers", Exec, T);
  GABBRO_REQUIRE_INPUT("sparse's solvers", "b", Exec, BView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("sparse's solvers", "x", Exec, XView, T, 1, 2, "1 or 2");
  return System<Exec, T>{operator_of<Exec, T>(a, length_of(b), length_of(x)),
                         {},
                         inverse_of<Exec, T>(m, length_of(x)),
                         describe(b).as_input(),
                         describe(x)};
}

template <class XView>
auto report_for(std::vector<sparse::Report> reports) {
  if constexpr (ViewTraits<XView>::rank == 2) {
    return reports;
  } else {
    return std::move(reports[0]);
  }
}

}  // namespace gabbro::detail

namespace gabbro::sparse {

/// A Report, or for an X of rank 2 a std::vector with one for each column.
template <class XView>
using ReportFor = decltype(detail::report_for<XView>({}));

/// With a method that is chosen at run time.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> solve(const Exec& exec, Method method, AOperator&& A, const BView& b,
                                     const XView& x, const Options& options = {}, MOperator&& M = {}) {
  return detail::report_for<XView>(detail::solve(exec, method, detail::system_of<Exec>(A, b, x, M), options));
}

/// Conjugate gradients. A and M are Hermitian and positive definite.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> cg(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                  const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Cg, A, b, x, options, M);
}

/// A is Hermitian, and may be indefinite. M is Hermitian and positive definite.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> minres(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                      const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Minres, A, b, x, options, M);
}

/// For any square A. A step has two products.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> bicgstab(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                        const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Bicgstab, A, b, x, options, M);
}

/// Restarted flexible GMRES, for any square A. M may change from step to step, as an inner solver does.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> gmres(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                     const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Gmres, A, b, x, options, M);
}

/// IDR(s), for any square A.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> idr(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                   const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Idr, A, b, x, options, M);
}

/// Transpose-free QMR, for any square A.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> tfqmr(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                     const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Tfqmr, A, b, x, options, M);
}

/// Iterative refinement: x += M^-1 (b - A x), where M is an inner solver or a factorization of something near
/// A.
template <class Exec, class AOperator, class BView, class XView, class MOperator = detail::NoPreconditioner>
[[nodiscard]] ReportFor<XView> refine(const Exec& exec, AOperator&& A, const BView& b, const XView& x,
                                      const Options& options = {}, MOperator&& M = {}) {
  return sparse::solve(exec, Method::Refinement, A, b, x, options, M);
}

/// The x that makes |b - A x| least, for an A of any shape; from x = 0, the shortest such x. It has also
/// converged once |A^H r| <= rtol |A| |r| for the residual r, if the entries of A^H r are also that small
/// beside those of |A^H| |r|. It keeps a copy of A^H while it runs.
template <class Exec, class AMatrix, class BView, class XView>
[[nodiscard]] ReportFor<XView> lsqr(const Exec& exec, const AMatrix& A, const BView& b, const XView& x,
                                    const Options& options = {}) {
  static_assert(detail::SparseTraits<AMatrix>::is_sparse,
                "gabbro::sparse::lsqr: a callable A must be followed by one for A^H");
  return sparse::solve(exec, Method::Lsqr, A, b, x, options);
}

/// The same, given A^H too.
template <class Exec, class AOperator, class AHOperator, class BView, class XView,
          class = std::enable_if_t<!Kokkos::is_view<std::decay_t<AHOperator>>::value>>
[[nodiscard]] ReportFor<XView> lsqr(const Exec& exec, AOperator&& A, AHOperator&& AH, const BView& b,
                                    const XView& x, const Options& options = {}) {
  const detail::NoPreconditioner none;
  auto system = detail::system_of<Exec>(A, b, x, none);
  system.adjoint = detail::operator_of<Exec, detail::ScalarOf<XView>>(AH, system.x.rows, system.b.rows);
  return detail::report_for<XView>(detail::solve(exec, Method::Lsqr, std::move(system), options));
}

}  // namespace gabbro::sparse
