// The instances, budgets and memories that the tests of gabbro::offload go through.
#pragma once

#include <support/cases.hpp>

namespace gabbro::test {

#if GABBRO_HAS_GPU
using Pinned = Kokkos::Device<Host, Kokkos::SharedHostPinnedSpace>;
#else
using Pinned = Host;
#endif

template <class Exec>
struct Setting {
  std::vector<Exec> instances;
  offload::Options options;
};

/// Each instance gets memory for about so many columns of `rows`.
template <class Exec, class T>
Setting<Exec> setting(int count, int rows, int columns, int panel_width) {
  auto list = some_instances<Exec>(count);
  const auto devices = detail::devices_of(list);
  const auto sharers = std::count(devices.begin(), devices.end(), devices[0]);
  return {list, {sharers * ((rows + 8) * (columns * sizeof(T) + sizeof(int)) + 2048), panel_width}};
}

/// Goes through 1 to 4 instances, 5 budgets and 3 widths.
template <class Exec, class T>
Setting<Exec> setting_at(int turn, int rows, int fewest_columns = 12) {
  const int columns[] = {1000, fewest_columns, 150, 40, 77}, widths[] = {16, 0, 37};
  return setting<Exec, T>(1 + turn % 4, rows, columns[turn % 5], widths[turn % 3]);
}

/// Calls f with a value of the type of a pageable or a pinned place for matrices.
template <class F>
void in_memory_at(int turn, const F& f) {
  turn / 7 % 2 == 0 ? f(Host()) : f(Pinned());  // NOLINT(bugprone-branch-clone): one space without a GPU
}

}  // namespace gabbro::test
