// Allocating and copying for an instance: on its device, and from inside a parallel region too.
#pragma once

#include <algorithm>
#include <cstring>
#include <gabbro/detail/parallel_region.hpp>
#include <string>

namespace gabbro::detail {

template <class Space>
inline constexpr bool is_host_memory = Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space>::accessible;

/// Kokkos allocates on the default GPU unless it is given an instance.
template <class View, class Exec, class... Extents>
View uninitialized([[maybe_unused]] const Exec& exec, const std::string& label, Extents... extents) {
  if constexpr (std::is_same_v<typename View::memory_space, typename Exec::memory_space>) {
    return View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), extents...);
  } else {
    return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), extents...);
  }
}

/// In exec's memory. The zeros are queued on exec.
template <class View, class Exec, class... Extents>
View zeroed(const Exec& exec, const std::string& label, Extents... extents) {
  if (std::is_same_v<typename View::memory_space, Kokkos::HostSpace> && is_in_parallel_region()) {
    auto view = uninitialized<View>(exec, label, extents...);
    std::fill_n(view.data(), view.span(), typename View::value_type());
    return view;
  }
  return View(Kokkos::view_alloc(exec, label), extents...);
}

/// Comes after what is queued on exec, and may still be under way at the return.
template <class ToSpace, class FromSpace, class Exec>
void copy_bytes(const Exec& exec, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (is_host_memory<ToSpace> && is_host_memory<FromSpace> && is_in_parallel_region()) {
    exec.fence();
    std::memcpy(to, from, bytes);
  } else {
    Kokkos::deep_copy(exec, Kokkos::View<char*, ToSpace>(static_cast<char*>(to), bytes),
                      Kokkos::View<const char*, FromSpace>(static_cast<const char*>(from), bytes));
  }
}

}  // namespace gabbro::detail
