// The StreamState of every stream that Gabbro has been called on.
//
// A state belongs to a stream's handle, not to an instance, so nothing has to know when an instance dies.
// Calls on one handle run in order, and can use the same memory with no event between them. That holds too
// when the driver gives a destroyed stream's handle to a new one, which then inherits the state.
#pragma once

#include <map>
#include <runtime/context.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

class StreamTable {
 public:
  using State = std::shared_ptr<StreamState<Exec>>;

  /// A GPU runs at most this many kernels at once. A further stream evicts the least recently used state.
  static constexpr std::size_t streams_per_device = 128;

  State find(const Exec& exec);

  /// Frees the states of the instance's stream, for every host thread.
  void erase(const Exec& exec);

  /// Frees the states on the instance's device that no call or graph is using, until `kept` of those are
  /// left. The least recently used go first. Returns whether any went.
  bool evict(const Exec& exec, std::size_t kept);

 private:
  struct Entry {
    State state;
    std::uint64_t last_call = 0;
  };

  std::mutex mutex_;
  std::map<StreamId, Entry> entries_;
  std::uint64_t calls_ = 0;
};

StreamTable& stream_table();

}  // namespace gabbro::detail::GABBRO_BACKEND
