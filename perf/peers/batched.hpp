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

/// The addresses, on the device, of `count` arrays that lie `stride` elements apart.
template <class X>
class Pointers {
 public:
  Pointers(const Buffer<X>& entries, Index stride, Index count)
      : entries_(entries), addresses_("pointers", count) {
    const auto on_host = Kokkos::create_mirror_view(addresses_);
    for (Index b = 0; b < count; ++b)
      on_host(b) = reinterpret_cast<std::uintptr_t>(entries.data() + b * stride);
    Kokkos::deep_copy(addresses_, on_host);
  }
  Pointers(Index stride, Index count) : Pointers(uncleared<X>(stride * count), stride, count) {}

  X** get() const { return reinterpret_cast<X**>(addresses_.data()); }

 private:
  Buffer<X> entries_;
  Buffer<std::uintptr_t> addresses_;
};

template <class T>
bool is_empty(const ColumnMajor<T>& a) {
  return a.rows == 0 || a.cols == 0 || a.count == 0;
}

}  // namespace gabbro::tester::vendor
