// On the host everything has happened when its call returns, so nothing ever waits.
#include <algorithm>
#include <common/host_memory.hpp>
#include <common/stream.hpp>
#include <gabbro/detail/distributed.hpp>

namespace gabbro::detail {
namespace on_host {

struct Stream::State {};

Stream::Stream(const Exec& /*exec*/, bool /*is_new*/, bool /*is_urgent*/) {}
Stream::~Stream() = default;

Exec Stream::instance() const { return {}; }

void Stream::set(int /*mark*/) {}
void Stream::follow(const Stream& /*other*/, int /*mark*/) {}
void Stream::await(int /*mark*/) const {}

void Stream::copy(const Bytes& from, const Bytes& to) { HostCopy{from, to, -to.cols, to.rows}(); }
void Stream::copy_from(const Stream& /*other*/, const Bytes& from, const Bytes& to) { copy(from, to); }
void Stream::run(HostCopy& copy) { copy(); }

bool moves_directly(const Bytes& a) { return a.has_dense_columns(); }

Memory allocate_pinned(Index bytes) {
  return allocate_in<Kokkos::HostSpace>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("gabbro::distributed::pinned")), bytes);
}

Index spare_bytes(const Exec& /*exec*/) {
  return static_cast<Index>(std::clamp(host_memory_bytes() / 2, 0.0, 0x1p60));
}

bool has_pending_error() { return false; }
void throw_pending_error() {}

std::shared_ptr<void> remember_device() { return {}; }

}  // namespace on_host

template <class Space>
std::vector<Space> make_instances(int count) {
  return std::vector<Space>(std::max(count, 1));
}

template <class Space>
Space instance_on(void* stream) {
  if (stream != nullptr) throw Error("this build has no GPU, so stream must be null");
  return {};
}

template <class Space>
int current_device() {
  return -1;
}

template <class Space>
double available_bytes() {
  return host_memory_bytes();
}

template double available_bytes<Exec>();
template std::vector<Exec> make_instances(int);
template Exec instance_on(void*);
template int current_device<Exec>();

}  // namespace gabbro::detail
