// Kernels and transfers on several instances, in the order that their matrices demand.
//
// An algorithm is written as if each step had finished before the next. The Schedule notes what each reads
// and writes, puts it on the Stream for its kind, and makes that wait for just the earlier steps that it
// conflicts with. So transfers overlap the computing wherever they can, and no algorithm handles an event.
#pragma once

#include <array>
#include <common/stream.hpp>
#include <deque>
#include <exception>
#include <functional>
#include <gabbro/detail/source.hpp>
#include <runtime/workspace.hpp>
#include <vector>

namespace gabbro::detail::GABBRO_BACKEND {

using Accesses = std::array<Access, 6>;

template <class T>
Access reads(const Matrix<T>& a) {
  return {Bytes(a), false};
}
template <class T>
Access writes(const Matrix<T>& a) {
  return {Bytes(a), true};
}

class Schedule;
struct TrackedStream;

/// An instance with its Streams and its memory.
class DeviceContext {
 public:
  DeviceContext(Schedule& schedule, const Exec& instance);
  ~DeviceContext();
  DeviceContext(const DeviceContext&) = delete;
  DeviceContext& operator=(const DeviceContext&) = delete;

  const Exec exec;

  /// While this is set, a GPU's kernels go to a second stream, whose teams start before those of exec's.
  bool is_urgent = false;

  /// Queues the kernels of launch(a Context). If that throws, the Schedule is no longer sound.
  template <class Launch>
  void compute(const Accesses& accesses, const Launch& launch) {
    if (!begin_kernels(accesses)) return;
    std::exception_ptr failure;
    try {
      const bool was_clear = !has_pending_error();
      with_context(std::cref(launch));
      if (was_clear) throw_pending_error();
    } catch (...) {
      failure = std::current_exception();
    }
    end_kernels(failure);
  }

  // The host's matrix may have any layout. The device's has a unit stride, and runs backwards only where the
  // host's does. These never fail half-way, short of losing the device.
  template <class T, class U>
  void upload(const Matrix<U>& host, const Matrix<T>& device) {
    transfer(Bytes(host), Bytes(device), true, Band());
  }
  template <class T, class U>
  void download(const Matrix<U>& device, const Matrix<T>& host, Uplo part = Uplo::General) {
    transfer(Bytes(host), Bytes(device), false, Band::of(part));
  }
  void transfer(Bytes host, Bytes device, bool is_upload, Band band);

  /// Waits for a column on the device, even if the Schedule is no longer sound.
  template <class T>
  auto read(const Matrix<T>& column) {
    std::vector<std::remove_const_t<T>> values(column.rows);
    copy_values(reinterpret_cast<char*>(values.data()), Bytes(column.transposed()), false);
    return values;
  }
  /// Queues the filling of a column on the device. The values may be dropped at once.
  template <class T>
  void write(const std::vector<T>& values, const Matrix<T>& column) {
    copy_values(reinterpret_cast<char*>(const_cast<T*>(values.data())), Bytes(column.transposed()), true);
  }

  /// Calls f(the Context that kernels now get).
  void with_context(const std::function<void(const Context&)>& f);

  /// Copies dense bytes from another DeviceContext's memory.
  void fetch(const DeviceContext& other, const Bytes& from, const Bytes& to);

  // Memory on the device, and pinned memory on the host. Growing either loses what it held, and may throw.
  char* memory(Index bytes);
  char* pinned_memory(Index bytes);
  Index memory_bytes() const;

 private:
  friend class Schedule;
  TrackedStream& kernel_track() const;
  void copy_values(char* values, const Bytes& row, bool is_upload);
  bool begin_kernels(const Accesses& accesses);
  void end_kernels(const std::exception_ptr& failure);
  void copy(TrackedStream& track, const Bytes& from, const Bytes& to);
  void copy_on_host(TrackedStream& track, const HostCopy& copy);

  Schedule& schedule_;
  std::shared_ptr<StreamState<Exec>> state_;  ///< held so that it is not evicted between two steps
  std::shared_ptr<TransferResources> resources_;
};

class Schedule {
 public:
  /// Waits for the instances, whose queues may still hold the writing of the inputs.
  explicit Schedule(const std::vector<Exec>& instances);
  ~Schedule();
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;

  /// One for each instance. If they could not get their streams and buffers, there are none, and the Schedule
  /// is not sound.
  std::deque<DeviceContext> devices;
  Index uploaded_bytes = 0, downloaded_bytes = 0;

  /// Once a step has failed to start, the earlier ones are finished and the later ones are dropped.
  bool is_sound() const { return !failure_; }
  void fail(const std::exception_ptr& failure);
  std::string failure() const;

  /// Waits until the calling thread may make this access.
  void await(const Access& access);
  /// Waits for everything.
  void finish();

 private:
  friend class DeviceContext;
  void begin(TrackedStream& track, const Accesses& accesses);

  std::shared_ptr<void> device_ = remember_device();
  std::exception_ptr failure_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
