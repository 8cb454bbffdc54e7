#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct KeepRow {
  using Scratch = char;
  using Single = typename KeptMatrix<T>::Single;

  Rows rows;
  const T *values, *weights;
  T* full;
  Single* single;

  GABBRO_KERNEL void operator()(const Lane& lane, Scratch& /*scratch*/) const {
    if (!lane.has_item) return;
    const Span row = rows[lane.item];
    const T weight = weights != nullptr ? weights[lane.item] : T(1);
    for (Index k = row.first + lane.rank; k < row.end; k += lane.count) {
      if (full != nullptr) full[k] = weight * values[k];
      if (single != nullptr) single[k] = rounded_to<Single>(weight * values[k]);
    }
  }
};

}  // namespace

template <class T>
void KeptMatrix<T>::keep(const Context& context, const T* values, const T* weights) const {
  if (values == full.data() && weights == nullptr) return;
  for_each_group("gabbro::sparse::amg::keep", context, pattern.rows, lanes_for(pattern.mean_length() / 2),
                 KeepRow<T>{pattern.view(), values, weights, full.data(), single.data()});
}

template struct KeptMatrix<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
