#include <batched/conformity.hpp>
#include <gabbro/detail/require.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct ScreenNeeds {
  Conformity::NeededAxis axes[Conformity::max_axes];
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, infos.rows, [&](Index b) {
      const auto extent = [&](int e) { return axes[e].extents.exist() ? axes[e].extents[b] : axes[e].bound; };
      bool fits = true;
      GABBRO_UNROLL
      for (int e = 0; e < Conformity::max_axes; ++e) {
        fits = fits && extent(e) <= axes[e].bound && axes[e].need.is_met(extent(e), extent(0), extent(1));
        if (axes[e].strides.exist()) fits = fits && axes[e].strides[b] >= extent(e ^ 1);
      }
      infos(b, 0) = fits ? 0 : wrong_extents;
    });
  }
};

}  // namespace

void Conformity::add_axes(const Argument& argument, Index count, const NeededAxis& rows,
                          const NeededAxis& cols) {
  if (!first_) {
    first_ = argument, count_ = count;
    constexpr Index largest = INT_MAX / 2;
    require(max(argument.rows, argument.cols) <= largest, routine_, argument, " but no extent may be above ",
            largest);
  }
  is_batched_ ? check_count(routine_, argument, count, *first_, count_) : check_data(routine_, argument);
  const bool is_first = axes_.empty();
  for (const NeededAxis* axis : {&rows, &cols}) {
    const Need& need = axis->need;
    if (!need.is_met(axis->bound, first_->rows, first_->cols)) {
      const Index wanted = need.value(first_->rows, first_->cols);
      throw_error(routine_, argument, " but must have ", need.is_exact ? "" : "at least ", wanted,
                  axis == &rows ? " row" : " column", wanted == 1 ? "" : "s",
                  is_first || need.base == Need::Zero ? "" : sentence(", as ", *first_));
    }
    axes_.push_back(*axis);
    for (const Integers& sizes : {axis->extents, axis->strides}) {
      if (sizes.exist()) also({"the sizes", Matrix<const int>{sizes.data, count, 1, sizes.stride, 0}});
    }
  }
}

Conformity& Conformity::also(const Footprint& footprint) {
  for (const Footprint& earlier : footprints_) check_overlap(routine_, {earlier, footprint});
  footprints_.push_back(footprint);
  return *this;
}

bool Conformity::finish() {
  if (infos_) {
    is_batched_ ? check_entries(routine_, Argument("infos", *infos_), count_)
                : check_info(routine_, infos_->data);
    also({is_batched_ ? "infos" : "info", *infos_});
  }
  if (!varies_) return false;
  check_has_infos(routine_, infos_.has_value());
  ScreenNeeds kernel{{}, *infos_};
  std::copy(axes_.begin(), axes_.end(), kernel.axes);
  launch_plain("gabbro::batched::screen", context_, count_, kernel);
  return true;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
