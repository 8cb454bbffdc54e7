// Which stream an execution space instance's work is queued on.
#pragma once

#include <thread>
#include <tuple>

namespace gabbro::detail {

/// Calls with equal StreamIds run one after another, and so can share a workspace.
struct StreamId {
  int device = 0;
  const void* stream = nullptr;
  std::thread::id thread{};  ///< Set where one handle means a different stream to each host thread.

  bool operator<(const StreamId& other) const {
    return std::tie(device, stream, thread) < std::tie(other.device, other.stream, other.thread);
  }
};

}  // namespace gabbro::detail
