// Algebraic multigrid by smoothed aggregation.
#pragma once

#include <gabbro/sparse/preconditioners.hpp>

namespace gabbro::sparse {

/// One multigrid cycle. It is Hermitian and positive definite where A is, and so serves CG. info() is 0, or
/// the first row of A that has a zero on the diagonal or an entry that is not finite.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
class Multigrid : public Preconditioner<T, Exec> {
 public:
  explicit Multigrid(detail::Inverse<Exec, T> inverse) : Preconditioner<T, Exec>(std::move(inverse)) {}

  AmgSummary summary() const { return this->described().summary; }
};

/// For an A that nearly annihilates the vectors which are 1 in one unknown of every node and 0 in the others,
/// as that of a diffusion problem does. Waits for exec.
template <class Exec, class AMatrix>
[[nodiscard]] auto amg(const Exec& exec, const AMatrix& A, const AmgOptions& options = {}) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::amg", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::amg", "A", Exec, AMatrix, T);
  return Multigrid<T, Exec>(detail::amg<Exec, T>(detail::context_for("sparse::amg", exec),
                                                 detail::describe_sparse("sparse::amg", A), options, {}));
}

/// The same where those near-null vectors are the columns of `modes`, such as the rigid-body modes of
/// elasticity.
template <class Exec, class AMatrix, class ModeView>
[[nodiscard]] auto amg(const Exec& exec, const AMatrix& A, const AmgOptions& options, const ModeView& modes) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::amg", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::amg", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_INPUT("sparse::amg", "modes", Exec, ModeView, T, 1, 2, "1 or 2");
  return Multigrid<T, Exec>(detail::amg<Exec, T>(detail::context_for("sparse::amg", exec),
                                                 detail::describe_sparse("sparse::amg", A), options,
                                                 detail::describe(modes).as_input()));
}

}  // namespace gabbro::sparse
