// On the host everything has happened when its call returns, so nothing ever waits.
#include <algorithm>
#include <core/host_memory.hpp>
#include <gabbro/detail/spread.hpp>
#include <schedule/line.hpp>

namespace gabbro::detail {
namespace on_host {

struct Line::State {};

Line::Line(const Exec& /*exec*/, bool /*is_new*/) {}
Line::~Line() = default;

void Line::set(int /*mark*/) {}
void Line::follow(const Line& /*other*/, int /*mark*/) {}
void Line::await(int /*mark*/) const {}

void Line::copy(const Bytes& from, const Bytes& to) { HostCopy{from, to, -to.cols, to.rows}(); }
void Line::copy_from(const Line& /*other*/, const Bytes& from, const Bytes& to) { copy(from, to); }
void Line::run(HostCopy& copy) { copy(); }

bool moves_directly(const Bytes& a) { return a.has_dense_columns(); }

Memory allocate_pinned(Index bytes) {
  return allocate_in<Kokkos::HostSpace>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("gabbro::station::pinned")), bytes);
}

Index spare_bytes(const Exec& /*exec*/) {
  return static_cast<Index>(std::clamp(free_host_bytes() / 2, 0.0, 0x1p60));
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

template std::vector<Exec> make_instances(int);
template Exec instance_on(void*);
template int current_device<Exec>();

}  // namespace gabbro::detail
