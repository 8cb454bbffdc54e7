#include <algorithm>
#include <offload/job.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Copies would gain the host nothing. A budget asks for them all the same, which lets a machine without a
/// GPU run the code that a GPU does.
std::vector<Exec> worth_using(const std::vector<Exec>& instances, const offload::Options& options) {
  const bool stays = !backend::is_gpu && options.memory_budget == offload::no_budget;
  return stays ? std::vector<Exec>() : instances;
}

/// The size that was had, or 0.
Index take_room(Station& station, Index bytes, Index needed) {
  for (; bytes >= needed; bytes = bytes == needed ? 0 : most(bytes / 2, needed)) {
    try {
      station.room(bytes);
      return bytes;
    } catch (const std::exception&) {  // Free memory may be in pieces, or have just gone to another process.
    }
  }
  return 0;
}

}  // namespace

Job::Job(const std::vector<Exec>& instances, const offload::Options& options, Index order)
    : schedule(worth_using(instances, options)),
      panel_width(options.panel_width > 0 ? least<Index>(options.panel_width, most<Index>(order, 1))
                                          : Tuning::offload_width(order)),
      budget_(static_cast<Index>(least<std::size_t>(options.memory_budget, INT64_MAX))) {
  reserve_workspace(Host(), order);
}

Index Job::allowance(const Station& station, Index wanted) const {
  const auto is_beside = [&](const Station& other) {
    return backend::queue_of(other.exec).device == backend::queue_of(station.exec).device;
  };
  const Index sharers = std::count_if(schedule.stations.begin(), schedule.stations.end(), is_beside);
  const Index bytes = least(wanted, budget_ / sharers);
  if (bytes <= station.room_bytes()) return bytes;
  return least(bytes, station.room_bytes() + spare_bytes(station.exec) / sharers);
}

std::vector<Job::Site> Job::reserve(Index wanted, Index needed) {
  schedule.finish();
  if (schedule.stations.empty() || !is_sound()) return {};
  std::vector<Index> sizes;
  for (const Station& station : schedule.stations) sizes.push_back(allowance(station, wanted));
  needed = least(needed, wanted);
  Index size = wanted;
  for (std::size_t s = 0; s < sizes.size(); ++s) {
    sizes[s] = take_room(schedule.stations[s], sizes[s], needed);
    if (sizes[s] > 0) size = least(size, sizes[s]);
  }
  std::vector<Site> sites;
  for (std::size_t s = 0; s < sizes.size(); ++s) {
    if (sizes[s] > 0) sites.push_back({schedule.stations[s], Arena(schedule.stations[s].room(size), size)});
  }
  if (sites.empty()) schedule.fail(std::make_exception_ptr(std::bad_alloc()));
  return sites;
}

offload::Result Job::result(int info) const {
  return {info, !is_sound(), schedule.uploaded_bytes, schedule.downloaded_bytes};
}

}  // namespace gabbro::detail::GABBRO_BACKEND
