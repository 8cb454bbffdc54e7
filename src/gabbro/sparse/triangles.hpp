// Solving with a sparse triangular matrix.
#pragma once

#include <gabbro/sparse/preconditioners.hpp>

namespace gabbro::sparse {

/// A copy of a triangle, in the order in which its rows can be solved for. info() is 0, or the first row
/// whose diagonal entry is missing, zero or not finite. As a preconditioner, it is a sweep of Gauss-Seidel.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
class Triangle : public Preconditioner<T, Exec> {
 public:
  explicit Triangle(detail::Inverse<Exec, T> inverse) : Preconditioner<T, Exec>(std::move(inverse)) {}
};

/// Analyses op(the `uplo` triangle of A). The values of the other triangle are not used, nor those of a unit
/// diagonal. Waits for exec.
template <class Exec, class AMatrix>
[[nodiscard]] auto triangle(const Exec& exec, Uplo uplo, Op op, Diag diag, const AMatrix& A) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::triangle", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::triangle", "A", Exec, AMatrix, T);
  return Triangle<T, Exec>(detail::triangle(detail::context_for("sparse::triangle", exec), uplo, op, diag,
                                            detail::describe_sparse("sparse::triangle", A)));
}

/// x := L^-1 b, where x may be b. Queued on exec. Throws gabbro::Error unless L.info() is 0.
template <class Exec, class T, class BView, class XView>
void trsv(const Exec& exec, const Triangle<T, Exec>& L, const BView& b, const XView& x) {
  GABBRO_REQUIRE_INPUT("sparse::trsv", "b", Exec, BView, T, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("sparse::trsv", "x", Exec, XView, T, 1, 1, "1");
  detail::precondition("sparse::trsv", detail::context_for("sparse::trsv", exec), L.described(),
                       {"b", detail::describe(b).as_input()}, {"x", detail::describe(x)});
}

}  // namespace gabbro::sparse
