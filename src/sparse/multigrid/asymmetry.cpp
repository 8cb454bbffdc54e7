// How far a level is from Hermitian, as convection makes it.
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The 1-norm of a row of A - A^H, over the diagonal entry. A row of the identity, as for a boundary
/// condition, changes no other eigenvalue, and so its column does not count.
template <class T>
GABBRO_KERNEL Real<T> asymmetry(const LevelMatrix<T>& a, Index i) {
  const Span row = a[i];
  Real<T> sum = 0, pivot = 0, others = 0;
  for (Index k = row.first; k < row.end; ++k) {
    const int j = a.columns[k];
    const Index mirror = a.find(j, static_cast<int>(i));
    const T reflected = mirror >= 0 ? conjugate(a.values[mirror]) : T(0);
    bool counts = reflected != T(0);
    for (Index l = a[j].first; !counts && l < a[j].end; ++l)
      counts = a.columns[l] != j && a.values[l] != T(0);
    if (counts) sum += pivot_size(a.values[k] - reflected);
    (j == i ? pivot : others) += pivot_size(a.values[k]);
  }
  return others > 0 ? sum / pivot : 0;
}

}  // namespace

template <class T>
bool is_skewed(const Context& context, const LevelMatrix<T>& a) {
  // Convection is spread over regions, so a sample of the rows shows it.
  const Index stride = std::clamp<Index>(a.rows / 1024, 1, 64);
  const FirstFault skewed(context);
  const auto notes = skewed.notes();
  for_each(
      "gabbro::sparse::amg::asymmetry", context, a.rows / stride, GABBRO_LAMBDA(Index sample) {
        const Index i = sample * stride + static_cast<Index>(hashed(sample) % stride);
        if (asymmetry(a, i) > 0.2F) notes.add(i);
      });
  return skewed.row(context).has_value();
}

/// Upwind differences have an asymmetry of up to 2. With the full step of Jacobi to smooth the prolongator,
/// GMRES then stalls, so the step shrinks to a fifth. These shares did best on flows with cell Peclet numbers
/// up to 1000.
template <class T>
const T* tempered_weights(Workspace& workspace, const LevelMatrix<T>& a, const T* weights) {
  using R = Real<T>;
  T* const tempered = workspace.matrix<T>(a.rows, 1).data;
  for_each(
      "gabbro::sparse::amg::asymmetry", workspace.context, a.rows,
      GABBRO_LAMBDA(Index i) { tempered[i] = weights[i] * max(R(0.2), 1 - R(0.4) * asymmetry(a, i)); });
  return tempered;
}

template bool is_skewed(const Context&, const LevelMatrix<Scalar>&);
template const Scalar* tempered_weights(Workspace&, const LevelMatrix<Scalar>&, const Scalar*);

}  // namespace gabbro::detail::GABBRO_BACKEND
