// What the batched peers of cuSOLVER and MAGMA share.
#pragma once

#include <peers/gpu.hpp>
#include <small_peers.hpp>
#include <tools/memory.hpp>

namespace gabbro::tester::vendor {

/// Device memory that is not cleared, since some peers ask for gigabytes.
template <class X>
Buffer<X> uncleared(std::size_t size) {
  if (static_cast<double>(size) * sizeof(X) > memory::available_bytes<Exec>())
    throw Refusal("its workspace does not fit in the free memory");
  return Buffer<X>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("work")), size + 1);
}

/// Reads the first info that is not 0.
inline std::function<int()> first_failure(const Buffer<int>& infos) {
  return [infos] {
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), infos);
    for (std::size_t b = 0; b < on_host.size(); ++b) {
      if (on_host(b) != 0) return on_host(b);
    }
    return 0;
  };
}

template <class T>
bool is_empty(const ColumnMajor<T>& a) {
  return a.rows == 0 || a.cols == 0 || a.count == 0;
}

}  // namespace gabbro::tester::vendor
