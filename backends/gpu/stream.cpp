// A Stream is one of the runtime's, and its marks are events.
#include <algorithm>
#include <array>
#include <climits>
#include <common/stream.hpp>
#include <gabbro/detail/distributed.hpp>
#include <streams.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {
namespace {

void check(const char* failure) {
  if (failure != nullptr) throw DeviceFailure(std::string("the device failed: ") + failure);
}

/// A stream or an event.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  ~Owned() {
    if (handle_ != nullptr) runtime::destroy(handle_);
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  template <class... Options>
  Handle create(Options... options) {
    return check(runtime::create(handle_, options...)), handle_;
  }
  Handle get() const { return handle_; }

 private:
  Handle handle_ = nullptr;
};

void run_copy(void* copy) { (*static_cast<HostCopy*>(copy))(); }

}  // namespace

struct Stream::State {
  int device;
  runtime::Stream stream;
  Owned<runtime::Stream> new_stream;
  std::array<Owned<runtime::Event>, marks> events;
};

Stream::Stream(const Exec& exec, bool is_new, bool is_urgent) : state_(std::make_unique<State>()) {
  state_->device = backend::stream_id(exec).device;
  const runtime::OnDevice scope(state_->device);
  state_->stream = is_new ? state_->new_stream.create(is_urgent) : runtime::stream_of(exec);
  for (auto& event : state_->events) event.create();
}

Stream::~Stream() = default;

Exec Stream::instance() const {
  static std::mutex instances;  // Kokkos notes a new one in tables that have no lock.
  const std::lock_guard lock(instances);
  const runtime::OnDevice scope(state_->device);
  return Exec(state_->stream);
}

// An instance's stream may be a device's null or per-thread one, which means that of the current device.

void Stream::set(int mark) {
  const runtime::OnDevice scope(state_->device);
  check(runtime::record(state_->events[mark].get(), state_->stream));
}

void Stream::follow(const Stream& other, int mark) {
  const runtime::OnDevice scope(state_->device);
  check(runtime::follow(other.state_->events[mark].get(), state_->stream));
}

void Stream::await(int mark) const { check(runtime::await(state_->events[mark].get())); }

void Stream::copy(const Bytes& from, const Bytes& to) {
  const runtime::OnDevice scope(state_->device);
  if (from.is_dense() && to.is_dense())
    return check(runtime::copy_bytes(to.data, from.data, to.size(), state_->stream));
  if (std::max(from.col_stride, to.col_stride) <= INT_MAX) {
    return check(runtime::copy_lines(to.data, to.col_stride, from.data, from.col_stride, to.column_bytes(),
                                     to.cols, state_->stream));
  }
  for (Index j = 0; j < to.cols; ++j)
    check(runtime::copy_bytes(to.address(0, j), from.address(0, j), to.column_bytes(), state_->stream));
}

void Stream::copy_from(const Stream& other, const Bytes& from, const Bytes& to) {
  const runtime::OnDevice scope(state_->device);
  check(runtime::copy_between(to.data, state_->device, from.data, other.state_->device, to.size(),
                              state_->stream));
}

void Stream::run(HostCopy& copy) {
  const runtime::OnDevice scope(state_->device);
  check(runtime::call_on_host<run_copy>(&copy, state_->stream));
}

bool moves_directly(const Bytes& a) {
  return a.has_dense_columns() && runtime::is_pinned(a.data) &&
         runtime::is_pinned(a.address(a.rows - 1, a.cols - 1));
}

Memory allocate_pinned(Index bytes) {
  return allocate_in<Kokkos::SharedHostPinnedSpace>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("gabbro::distributed::pinned")), bytes);
}

Index spare_bytes(const Exec& exec) {
  const runtime::OnDevice scope(backend::stream_id(exec).device);
  const auto free = static_cast<Index>(runtime::free_bytes());
  return free - std::clamp(free / 2, Index{64} << 20, Index{1} << 30);
}

bool has_pending_error() { return runtime::has_error(); }
void throw_pending_error() { check(runtime::take_error()); }

std::shared_ptr<void> remember_device() {
  return std::make_shared<runtime::OnDevice>(runtime::current_device());
}

}  // namespace GABBRO_BACKEND

template <class Space>
std::vector<Space> make_instances(int count) {
  const int devices = runtime::device_count(), first = backend::stream_id(Space()).device;
  std::vector<Space> instances;
  for (int i = 0; i < (count > 0 ? count : devices); ++i) {
    const runtime::OnDevice scope((first + i) % devices);
    // Only partition_space makes an instance that owns its stream. It needs another to say on which device.
    Owned<runtime::Stream> stream;
    instances.push_back(
        Kokkos::Experimental::partition_space(Space(stream.create()), std::vector<int>{1})[0]);
  }
  return instances;
}

template <class Space>
Space instance_on(void* stream) {
  return Space(static_cast<runtime::Stream>(stream));
}

template <class Space>
int current_device() {
  if (runtime::device_count() == 0) throw DeviceFailure("there is no GPU, or its driver does not work");
  return runtime::current_device();
}

template <class Space>
int device_count() {
  return runtime::device_count();
}

template <class Space>
std::array<char, 16> device_identity(int device) {
  std::array<char, 16> identity{};
  check(runtime::identify(device, identity));
  return identity;
}

template <class Space>
double available_bytes() {
  return static_cast<double>(runtime::free_bytes());
}

template double available_bytes<Exec>();
template int device_count<Exec>();
template std::array<char, 16> device_identity<Exec>(int);
template std::vector<Exec> make_instances(int);
template Exec instance_on(void*);
template int current_device<Exec>();

}  // namespace gabbro::detail
