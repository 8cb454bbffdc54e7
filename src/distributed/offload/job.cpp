#include <algorithm>
#include <distributed/offload/job.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Copies would gain the host nothing. A budget asks for them all the same, which lets a machine without a
/// GPU run the code that a GPU does.
std::vector<Exec> worth_using(const std::vector<Exec>& instances, const offload::Options& options) {
  const bool stays = !backend::is_gpu && options.memory_budget == offload::no_budget;
  return stays ? std::vector<Exec>() : instances;
}

/// The size that was had, or 0.
Index take_memory(DeviceContext& device, Index bytes, Index needed) {
  for (; bytes >= needed; bytes = bytes == needed ? 0 : max(bytes / 2, needed)) {
    try {
      device.memory(bytes);
      return bytes;
    } catch (const std::exception&) {  // Free memory may be in pieces, or have just gone to another process.
    }
  }
  return 0;
}

}  // namespace

Job::Job(const std::vector<Exec>& instances, const offload::Options& options, Index order)
    : schedule(worth_using(instances, options)),
      panel_width(options.panel_width > 0 ? min<Index>(options.panel_width, max<Index>(order, 1))
                                          : Tuning::offload_width(order)),
      budget_(static_cast<Index>(min<std::size_t>(options.memory_budget, INT64_MAX))) {
  host_context().reserve(counter_bytes(order));
}

Index Job::allowance(const DeviceContext& device, Index wanted) const {
  const auto is_beside = [&](const DeviceContext& other) {
    return backend::stream_id(other.exec).device == backend::stream_id(device.exec).device;
  };
  const Index sharers = std::count_if(schedule.devices.begin(), schedule.devices.end(), is_beside);
  const Index bytes = min(wanted, budget_ / sharers);
  if (bytes <= device.memory_bytes()) return bytes;
  const Index free = device.memory_bytes() + spare_bytes(device.exec) / sharers;
  return min(bytes, free - min(set_aside, free / 2));
}

bool Job::fits(Index bytes) const {
  return std::all_of(schedule.devices.begin(), schedule.devices.end(),
                     [&](const DeviceContext& device) { return allowance(device, bytes) == bytes; });
}

std::vector<Job::Site> Job::reserve(Index wanted, Index needed) {
  schedule.finish();
  if (schedule.devices.empty() || !is_sound()) return {};
  std::vector<Index> sizes;
  for (const DeviceContext& device : schedule.devices) sizes.push_back(allowance(device, wanted));
  needed = min(needed, wanted);
  Index size = wanted;
  for (std::size_t s = 0; s < sizes.size(); ++s) {
    sizes[s] = take_memory(schedule.devices[s], sizes[s], needed);
    if (sizes[s] > 0) size = min(size, sizes[s]);
  }
  std::vector<Site> sites;
  for (std::size_t s = 0; s < sizes.size(); ++s) {
    if (sizes[s] > 0) sites.push_back({schedule.devices[s], Arena(schedule.devices[s].memory(size), size)});
  }
  if (sites.empty()) schedule.fail(std::make_exception_ptr(std::bad_alloc()));
  return sites;
}

offload::Result Job::result(int info) const {
  return {info, !is_sound(), schedule.uploaded_bytes, schedule.downloaded_bytes};
}

}  // namespace gabbro::detail::GABBRO_BACKEND
