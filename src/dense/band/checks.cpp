// The axes of gabbro::along.
#include <algorithm>
#include <gabbro/detail/require.hpp>
#include <gabbro/lines.hpp>

namespace gabbro::detail {

void order_axes(Extent (&axes)[8], int rank, int axis) {
  require(axis >= 0 && axis < rank, "along", "axis is ", axis, " but must be from 0 to ", rank - 1);
  std::swap(axes[0], axes[axis]);
  std::vector<Extent> others(axes + 1, axes + rank), merged;
  std::sort(others.begin(), others.end(),
            [](const Extent& x, const Extent& y) { return x.stride < y.stride; });
  if (std::any_of(others.begin(), others.end(), [](const Extent& x) { return x.length == 0; }))
    others = {{0, 1}};
  for (const Extent& next : others) {
    if (!merged.empty() && merged.back().length * merged.back().stride == next.stride) {
      merged.back().length *= next.length;
    } else if (next.length != 1) {
      merged.push_back(next);
    }
  }
  require(merged.size() <= 2, "along", "the axes other than ", axis, " merge into ", merged.size(),
          " evenly spaced ones, but at most 2 are possible");
  axes[1] = merged.empty() ? Extent{1, axes[0].length * axes[0].stride} : merged[0];
  axes[2] = merged.size() < 2 ? Extent{1, 0} : merged[1];
}

}  // namespace gabbro::detail
