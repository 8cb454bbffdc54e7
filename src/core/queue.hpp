// What an execution space instance's work waits in line on.
#pragma once

#include <thread>
#include <tuple>

namespace gabbro::detail {

/// Calls with equal Queues run one after another, and so can share a workspace.
struct Queue {
  int device = 0;
  const void* stream = nullptr;
  std::thread::id thread{};  ///< Set where one stream handle means a different line to each host thread.

  bool operator<(const Queue& other) const {
    return std::tie(device, stream, thread) < std::tie(other.device, other.stream, other.thread);
  }
};

}  // namespace gabbro::detail
