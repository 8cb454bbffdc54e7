// The coarsest level's matrix is inverted, so that solving with it is one launch. The inverse is that of a
// complete orthogonal factorization, which leaves out what is no more than rounding, such as the null space
// of a Neumann problem.
#include <gabbro/detail/entries/svd.hpp>
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Of the rows and the columns, so that rounding is about eps in each.
template <class T>
struct CoarsestScales {
  const T* weights;
  const Real<T>* magnitudes;

  GABBRO_KERNEL T operator()(const T& entry, Index i, Index j) const { return entry * of(i) * of(j); }
  GABBRO_KERNEL Real<T> of(Index i) const { return weights[i] != T(0) ? 1 / std::sqrt(magnitudes[i]) : 0; }
};

}  // namespace

template <class T>
void invert_coarsest(const Context& context, const LevelMatrix<T>& a, T* weights, T* inverse) {
  const Index n = a.rows;
  const CoarsestScales<T> scaled{weights, a.magnitudes};
  Workspace workspace(context);
  const auto dense = workspace.matrix<T>(n, n), solved = workspace.matrix<T>(n, n);
  for_each(
      "gabbro::sparse::amg::coarsest", context, n * n, GABBRO_LAMBDA(Index place) {
        const Index i = place % n, j = place / n, k = a.find(i, static_cast<int>(j));
        dense(i, j) = k >= 0 ? scaled(a.values[k], i, j) : T(0), solved(i, j) = T(i == j ? 1 : 0);
      });
  // The largest singular value is at least the norm over the root of n.
  const double norm = norm_of(context, dense), largest = norm / std::sqrt(n);
  if (norm > 0) {
    const double rounding = std::numeric_limits<Real<T>>::epsilon() * (4 + norm);
    int* const outcome = workspace.zeroed_counters(2);
    gelsy(context, dense.as_input(), solved, workspace.matrix<int>(n, 1), false, min(rounding / largest, 0.5),
          outcome, outcome + 1);
  }
  for_each(
      "gabbro::sparse::amg::coarsest", context, n * n, GABBRO_LAMBDA(Index place) {
        const Index i = place / n, j = place % n;
        inverse[place] = scaled(solved(i, j), i, j);
      });
  set_all(context, weights, n, T(1));
}

template void invert_coarsest(const Context&, const LevelMatrix<Scalar>&, Scalar*, Scalar*);

}  // namespace gabbro::detail::GABBRO_BACKEND
