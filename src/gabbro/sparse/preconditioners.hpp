// Preconditioners. Making one waits for exec, and allocates; it keeps no reference to A.
#pragma once

#include <gabbro/detail/sparse_describe.hpp>

namespace gabbro::sparse {

/// An approximate inverse, or if it is made from nothing the identity. Copies share their memory.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
class Preconditioner {
 public:
  Preconditioner() = default;
  explicit Preconditioner(detail::Inverse<Exec, T> inverse)
      : inverse_(std::make_shared<detail::Inverse<Exec, T>>(std::move(inverse))) {}
  Preconditioner(const Preconditioner&) = default;
  Preconditioner& operator=(const Preconditioner&) = default;

  /// 0, or the first row, counted from 1, whose pivot is zero or not finite, or for `ic` not positive. A
  /// solver that is then given this reports a breakdown with that row, and leaves x alone.
  Index info() const { return inverse_->failed_row; }

  /// y := M^-1 x, queued on exec. Throws gabbro::Error unless info() is 0.
  template <class XView, class YView>
  void operator()(const Exec& exec, const XView& x, const YView& y) const {
    GABBRO_REQUIRE_INPUT("sparse::Preconditioner", "x", Exec, XView, T, 1, 1, "1");
    GABBRO_REQUIRE_OUTPUT("sparse::Preconditioner", "y", Exec, YView, T, 1, 1, "1");
    detail::precondition("sparse::Preconditioner", detail::context_for("sparse::Preconditioner", exec),
                         *inverse_, {"x", detail::describe(x).as_input()}, {"y", detail::describe(y)});
  }

  /// Takes the values of an A that is stored with the same indices as the one that this was made from, and
  /// keeps all that was found from those. The copies of this change with it, and so may info(). Waits for
  /// exec.
  template <class AMatrix>
  void update(const Exec& exec, const AMatrix& A) {
    const char* const routine = "sparse::Preconditioner::update";
    GABBRO_REQUIRE_SPARSE("sparse::Preconditioner::update", "A", Exec, AMatrix, T);
    if (inverse_->update)
      inverse_->update(detail::context_for(routine, exec), detail::describe_sparse(routine, A), *inverse_);
  }

  const detail::Inverse<Exec, T>& described() const { return *inverse_; }

 private:
  std::shared_ptr<detail::Inverse<Exec, T>> inverse_ = std::make_shared<detail::Inverse<Exec, T>>();
};

/// The diagonal of A.
template <class Exec, class AMatrix>
[[nodiscard]] auto jacobi(const Exec& exec, const AMatrix& A) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::jacobi", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::jacobi", "A", Exec, AMatrix, T);
  return Preconditioner<T, Exec>(detail::jacobi(detail::context_for("sparse::jacobi", exec),
                                                detail::describe_sparse("sparse::jacobi", A)));
}

/// The diagonal blocks of A, each factored with pivoting. The last may be smaller.
template <class Exec, class AMatrix>
[[nodiscard]] auto block_jacobi(const Exec& exec, const AMatrix& A, Index block_size) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::block_jacobi", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::block_jacobi", "A", Exec, AMatrix, T);
  return Preconditioner<T, Exec>(detail::block_jacobi(detail::context_for("sparse::block_jacobi", exec),
                                                      detail::describe_sparse("sparse::block_jacobi", A),
                                                      block_size));
}

/// Incomplete LU, without pivoting, with the fill up to a level. It factors A + shift diag(A).
template <class Exec, class AMatrix>
[[nodiscard]] auto ilu(const Exec& exec, const AMatrix& A, int level = 0, double shift = 0) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::ilu", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::ilu", "A", Exec, AMatrix, T);
  return Preconditioner<T, Exec>(detail::incomplete(detail::context_for("sparse::ilu", exec),
                                                    detail::describe_sparse("sparse::ilu", A), level, shift,
                                                    false));
}

/// Incomplete Cholesky, as L D L^H, of a Hermitian A that has both its triangles. It can fail even where A is
/// positive definite; a shift such as 0.01 then helps.
template <class Exec, class AMatrix>
[[nodiscard]] auto ic(const Exec& exec, const AMatrix& A, int level = 0, double shift = 0) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::ic", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::ic", "A", Exec, AMatrix, T);
  return Preconditioner<T, Exec>(detail::incomplete(
      detail::context_for("sparse::ic", exec), detail::describe_sparse("sparse::ic", A), level, shift, true));
}

}  // namespace gabbro::sparse
