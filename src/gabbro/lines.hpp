// Right-hand sides that run along one axis of a View of any rank, for the routines of band.hpp.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/batched_band.hpp>

namespace gabbro {

/// Made by `along`.
template <class View>
struct Lines {
  detail::Batch<detail::Native<typename View::value_type>> batch;
};

/// Each line of a View along this axis, counted from 0, as a right-hand side. The other axes must merge into
/// two evenly spaced ones, as they do in any View of rank 3 and in any contiguous View.
template <class View>
Lines<View> along(const View& view, int axis) {
  constexpr int rank = detail::ViewTraits<View>::rank;
  static_assert(rank >= 1, "gabbro::along: the argument must be a Kokkos::View of rank 1 or more");
  detail::Extent axes[8] = {};
  for (int k = 0; k < rank; ++k)
    axes[k] = {static_cast<Index>(view.extent(k)), static_cast<Index>(view.stride(k))};
  detail::order_axes(axes, rank, axis);
  return {{{detail::native(view.data()), axes[0].length, axes[1].length, axes[0].stride, axes[1].stride},
           axes[2].length,
           axes[2].stride}};
}

namespace detail {

template <class View>
struct ViewTraits<Lines<View>, false> : ViewTraits<View> {
  static constexpr int rank = 2;
};

template <class View>
auto as_batch(const View& view) {
  return batch_of_one(describe(view));
}
template <class View>
auto as_batch(const Lines<View>& lines) {
  return lines.batch;
}

template <class View>
Matrix<int> as_infos(const View& info) {
  return {info.data(), 1, 1, 1, 1};
}

template <class View>
using IfView = std::enable_if_t<!std::is_integral_v<View>>;

}  // namespace detail
}  // namespace gabbro
