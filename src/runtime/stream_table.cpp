#include <algorithm>
#include <runtime/stream_table.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

StreamTable::State StreamTable::find(const Exec& exec) {
  const StreamId id = backend::stream_id(exec);
  std::unique_lock lock(mutex_);
  if (calls_ == 0) Kokkos::push_finalize_hook([this] { entries_.clear(); });
  Entry& entry = entries_[id];
  entry.last_call = ++calls_;
  if (entry.state) return entry.state;

  State state = entry.state = std::make_shared<StreamState<Exec>>();
  const bool is_crowded = entries_.size() > streams_per_device;
  lock.unlock();
  if (is_crowded && !backend::is_capturing(exec)) evict(exec, streams_per_device - 1);
  return state;
}

void StreamTable::erase(const Exec& exec) {
  const StreamId id = backend::stream_id(exec);
  const std::lock_guard lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool matches = entry->first.device == id.device && entry->first.stream == id.stream;
    entry = matches ? entries_.erase(entry) : std::next(entry);
  }
}

bool StreamTable::evict(const Exec& exec, std::size_t kept) {
  const int device = backend::stream_id(exec).device;
  std::vector<State> evicted;
  {
    const std::lock_guard lock(mutex_);
    std::map<std::uint64_t, StreamId> idle;
    for (const auto& [id, entry] : entries_) {
      if (id.device == device && entry.state.use_count() == 1 && !entry.state->is_in_a_graph)
        idle.emplace(entry.last_call, id);
    }
    for (; idle.size() > kept; idle.erase(idle.begin()))
      evicted.push_back(std::move(entries_.extract(idle.begin()->second).mapped().state));
  }
  // Their streams may still be at work, or may be gone, so only the whole device can be waited for.
  if (!evicted.empty()) backend::wait_for_all_streams();
  return !evicted.empty();
}

// Never destroyed, since a program may finalize Kokkos from an exit handler that runs after destructors.
StreamTable& stream_table() {
  static auto* const table = new StreamTable;
  return *table;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
