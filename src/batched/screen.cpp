#include <batched/screen.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct ScreenSizes {
  static constexpr int count = 6;
  Axis axes[count];
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, infos.rows, [&](Index b) {
      Index extents[count];
      bool fits = true;
      GABBRO_UNROLL
      for (int e = 0; e < count; ++e) {
        extents[e] = axes[e].variation.extents.exist() ? axes[e].variation.extents[b] : axes[e].bound;
        fits = fits && extents[e] >= 0 && extents[e] <= axes[e].bound;
      }
      GABBRO_UNROLL
      for (int e = 0; e < count; ++e) {
        if (axes[e].variation.strides.exist()) fits = fits && axes[e].variation.strides[b] >= extents[e ^ 1];
        GABBRO_UNROLL
        for (int other = 0; other < e; ++other)
          fits = fits && (axes[e].letter != axes[other].letter || extents[e] == extents[other]);
      }
      infos(b, 0) = fits ? 0 : wrong_extents;
    });
  }
};

}  // namespace

void screen_sizes(const Context& context, const Axis (&axes)[6], const Matrix<int>& infos) {
  launch_plain("gabbro::batched::screen", context, infos.rows,
               ScreenSizes{{axes[0], axes[1], axes[2], axes[3], axes[4], axes[5]}, infos});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
