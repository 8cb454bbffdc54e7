// The coarsest level's matrix is inverted, so that solving with it is one launch.
//
// A pivot that is no more than rounding shows a null vector, as of a Neumann problem. Doubling that diagonal
// entry makes the matrix regular, and leaves it a solver of every consistent system: the unknown then comes
// out as 0.
#include <gabbro/detail/entries/inverse.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A with its rows and columns scaled so that rounding is eps in each.
template <class T>
struct ScaledDense {
  LevelMatrix<T> a;
  const T* weights;
  const int* is_pinned;
  Matrix<T> dense;

  GABBRO_KERNEL Real<T> scale(Index i) const {
    return weights[i] != T(0) ? 1 / std::sqrt(a.magnitudes[i]) : 0;
  }

  GABBRO_KERNEL void operator()(Index place) const {
    const Index i = place % a.rows, j = place / a.rows, k = a.find(i, static_cast<int>(j));
    const T entry = k >= 0 ? a.values[k] * scale(i) * scale(j) : T(0);
    dense(i, j) = i != j ? entry : weights[i] == T(0) ? T(1) : is_pinned[i] != 0 ? entry + entry : entry;
  }
};

template <class T>
std::optional<Index> first_null_pivot(const Context& context, const ScaledDense<T>& factored) {
  const Index n = factored.dense.rows;
  const Real<T> rounding = 4 * static_cast<Real<T>>(n) * std::numeric_limits<Real<T>>::epsilon();
  const FirstFault fault(context);
  const auto faults = fault.notes();
  for_each(
      "gabbro::sparse::amg::coarsest", context, n, GABBRO_LAMBDA(Index i) {
        if (factored.is_pinned[i] == 0 && modulus(factored.dense(i, i)) <= rounding) faults.add(i);
      });
  return fault.row(context);
}

}  // namespace

template <class T>
void invert_coarsest(const Context& context, const LevelMatrix<T>& a, T* weights, T* inverse) {
  const Index n = a.rows;
  Workspace workspace(context);
  int *const is_pinned = workspace.zeroed_counters(n + 1), *const info = is_pinned + n;
  const auto pivots = workspace.matrix<int>(n, 1);
  const ScaledDense<T> scaled{a, weights, is_pinned, workspace.matrix<T>(n, n)};
  for (;;) {
    for_each("gabbro::sparse::amg::coarsest", context, n * n, scaled);
    getrf(context, scaled.dense, pivots, info);
    const auto null = first_null_pivot(context, scaled);
    if (!null) break;
    set_all(context, is_pinned + *null, 1, 1);
  }
  getri(context, scaled.dense, pivots.as_input(), info);
  for_each(
      "gabbro::sparse::amg::coarsest", context, n * n, GABBRO_LAMBDA(Index place) {
        const Index i = place / n, j = place % n;
        inverse[place] = scaled.dense(i, j) * scaled.scale(i) * scaled.scale(j);
      });
  set_all(context, weights, n, T(1));
}

template void invert_coarsest(const Context&, const LevelMatrix<Scalar>&, Scalar*, Scalar*);

}  // namespace gabbro::detail::GABBRO_BACKEND
