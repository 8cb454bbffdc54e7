// What a backend supplies for moving matrices. backends/gpu/stream.cpp and backends/host/stream.cpp implement
// it.
#pragma once

#include <backend.hpp>
#include <common/bytes.hpp>
#include <memory>

namespace gabbro::detail::GABBRO_BACKEND {

/// Work that runs in order, and beside that of other Streams. Once made it allocates nothing, and it throws
/// only if the device is lost.
class Stream {
 public:
  static constexpr int marks = 128;

  /// The instance's own queue, or a new one on its device. The teams of an urgent one go before others that
  /// wait for room.
  Stream(const Exec& exec, bool is_new, bool is_urgent = false);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// An instance that queues here, for as long as the Stream lives.
  Exec instance() const;

  /// Moves one of the marks to the end of what has been queued.
  void set(int mark);
  /// What is queued from now on waits until the other Stream has passed the present place of that mark.
  void follow(const Stream& other, int mark);
  /// The calling thread waits for the same.
  void await(int mark) const;

  /// Both have dense columns, and one on the host is pinned.
  void copy(const Bytes& from, const Bytes& to);
  /// Both are dense, and `from` is on the other Stream's device.
  void copy_from(const Stream& other, const Bytes& from, const Bytes& to);
  /// The copy must outlive its turn.
  void run(HostCopy& copy);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether Stream::copy takes this host matrix as it is.
bool moves_directly(const Bytes& a);

using Memory = std::shared_ptr<char>;
Memory allocate_pinned(Index bytes);

/// What may be taken on an instance's device, leaving enough for the workspace and for loading kernels.
Index spare_bytes(const Exec& exec);

/// Whether the runtime holds an error for this thread. Kokkos does not look for one after a launch.
bool has_pending_error();
void throw_pending_error();

/// Makes the calling thread's current device current again when it is dropped.
std::shared_ptr<void> remember_device();

template <class Space, class Properties>
Memory allocate_in(const Properties& properties, Index bytes) {
  const auto view = std::make_shared<Kokkos::View<char*, Space>>(properties, bytes);
  return {view, view->data()};
}

}  // namespace gabbro::detail::GABBRO_BACKEND
