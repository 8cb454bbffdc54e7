// What a drop-in keeps for the whole process: Kokkos, and buffers on the device.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>

#include "routine.hpp"

namespace gabbro::drop_in {

/// Arrays of one call share elements, so its result depends on the order of LAPACK's own operations.
class Overlap : public Error {
 public:
  Overlap() : Error("its arrays overlap") {}
};

/// Starts Kokkos, unless it runs or cannot. With a `turn`, and unless the environment chooses a GPU, it takes
/// that one of them, counted round.
bool start_kokkos(std::optional<int> turn = {});

/// Runs `work` with Kokkos started and traps held, and keeps the caller's current GPU. Returns false, with
/// the caller's inputs whole, if Kokkos cannot run or `work` throws an Error other than DeviceFailure.
bool attempt(Routine& routine, const std::function<void()>& work) noexcept;

/// One call's turn on the device, and its memory there.
class DeviceBuffer {
 public:
  DeviceBuffer();
  ~DeviceBuffer();
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  void* take(std::size_t bytes);

 private:
  std::unique_lock<std::mutex> turn_;
  std::size_t taken_ = 0;
};

}  // namespace gabbro::drop_in
