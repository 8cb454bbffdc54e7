#include <core/workspace.hpp>
#include <cstdint>
#include <gabbro/detail/entries.hpp>
#include <gabbro/detail/memory.hpp>
#include <map>
#include <set>
#include <tile/team.hpp>
#include <vector>

namespace gabbro::detail {
namespace GABBRO_BACKEND {

using Integers = Kokkos::View<int*, Exec::memory_space>;

struct Workspace::Cache {
  std::recursive_mutex mutex;
  // The last block is the one in use. The outgrown ones stay, since a captured graph may point into them,
  // and since freeing device memory would wait for every instance.
  std::vector<Integers> counters;
  std::vector<std::vector<Integers>> spaces;  ///< a stack, of which the first `spaces_taken` are in use
  std::size_t spaces_taken = 0;
  backend::VendorBlas vendor_blas;
  std::vector<std::shared_ptr<Equipment>> spare_equipment;
  bool is_in_a_graph = false;  ///< which may outlive the instance
};

namespace {

/// Nothing tells Gabbro that an instance has gone, until a new one turns up in its place in memory. Kokkos
/// has then waited for the old one's work, so a stream that has no cache yet can take over what that left.
class Caches {
 public:
  std::shared_ptr<Workspace::Cache> find(const Exec& exec) {
    const Queue queue = backend::queue_of(exec);
    const bool is_capturing = backend::is_capturing(exec);
    const std::lock_guard lock(mutex_);
    if (!freed_at_finalize_) Kokkos::push_finalize_hook([this] { caches_.clear(); });
    freed_at_finalize_ = true;
    note(backend::state_of(exec), queue);
    auto found = caches_.find(queue);
    if (found == caches_.end()) found = caches_.emplace(queue, abandoned_or_new(queue.device)).first;
    found->second->is_in_a_graph |= is_capturing;
    return found->second;
  }

  /// Forgets a stream's cache, for every host thread.
  void erase(const Queue& queue) {
    const std::lock_guard lock(mutex_);
    for (auto entry = caches_.begin(); entry != caches_.end();) {
      const bool matches = entry->first.device == queue.device && entry->first.stream == queue.stream;
      entry = matches ? caches_.erase(entry) : std::next(entry);
    }
  }

 private:
  /// Any other instance that overlaps this one has gone.
  template <class State>
  void note(const State* state, const Queue& queue) {
    const auto address = reinterpret_cast<std::uintptr_t>(state);
    const auto entry = instances_.insert_or_assign(address, queue).first;
    instances_.erase(instances_.lower_bound(address - least<std::uintptr_t>(address, sizeof(State) - 1)),
                     entry);
    instances_.erase(std::next(entry), instances_.lower_bound(address + sizeof(State)));
  }

  std::shared_ptr<Workspace::Cache> abandoned_or_new(int device) {
    std::set<const void*> streams;
    for (const auto& [address, queue] : instances_) {
      if (queue.device == device) streams.insert(queue.stream);
    }
    for (auto entry = caches_.begin(); entry != caches_.end(); ++entry) {
      const auto& [queue, cache] = *entry;
      if (queue.device == device && streams.count(queue.stream) == 0 && !cache->is_in_a_graph)
        return std::move(caches_.extract(entry).mapped());
    }
    return std::make_shared<Workspace::Cache>();
  }

  std::mutex mutex_;
  std::map<std::uintptr_t, Queue> instances_;  ///< those that may still exist, by their addresses
  std::map<Queue, std::shared_ptr<Workspace::Cache>> caches_;
  bool freed_at_finalize_ = false;
};

// Never destroyed, since a program may finalize Kokkos from an exit handler that runs after destructors.
Caches& caches() {
  static auto* const all = new Caches;
  return *all;
}

Integers allocate(const Exec& exec, Index count) {
  try {
    return Integers(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("gabbro::workspace")),
                    count);
  } catch (const std::exception& error) {
    throw OutOfMemory("gabbro: there is no room for " + std::to_string(count * sizeof(int)) +
                      " bytes of workspace: " + error.what());
  }
}

struct Zero {
  Matrix<int> column;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, column.rows, [&](Index i) { column(i, 0) = 0; });
  }
};

/// The last of some blocks, which is first made to hold `count` integers.
int* grown(const Exec& exec, std::vector<Integers>& blocks, Index count) {
  constexpr Index first_size = 4096;
  const Index size = blocks.empty() ? 0 : static_cast<Index>(blocks.back().size());
  if (count > size) blocks.push_back(allocate(exec, most(count, most(2 * size, first_size))));
  return blocks.back().data();
}

}  // namespace

Workspace::Workspace(const Exec& exec) : exec_(exec), cache_(caches().find(exec)), lock_(cache_->mutex) {}

Workspace::~Workspace() { cache_->spaces_taken -= spaces_taken_; }

int* Workspace::zeroed_counters(Index count) {
  int* counters = grown(exec_, cache_->counters, count);
  set_to_zero(exec_, {counters, count, 1, 1, count});
  return counters;
}

void Workspace::reserve_counters(Index count) { grown(exec_, cache_->counters, count); }

void* Workspace::space(Index bytes) {
  if (cache_->spaces.size() == cache_->spaces_taken) cache_->spaces.emplace_back();
  void* const room =
      grown(exec_, cache_->spaces[cache_->spaces_taken], pieces(most<Index>(bytes, 1), sizeof(int)));
  ++cache_->spaces_taken, ++spaces_taken_;
  return room;
}

backend::VendorBlas& Workspace::vendor_blas() { return cache_->vendor_blas; }

std::vector<std::shared_ptr<Equipment>>& Workspace::spare_equipment() { return cache_->spare_equipment; }

void set_to_zero(const Exec& exec, Matrix<int> column) {
  launch_plain("gabbro::zero", exec, column.rows, Zero{column});
}

}  // namespace GABBRO_BACKEND

template <class Space>
void rehearse_and_run(const Space& exec, const std::function<void()>& queue) {
  const Workspace workspace(exec);
  try {
    is_rehearsing = true;
    queue();
    is_rehearsing = false;
  } catch (...) {
    is_rehearsing = false;
    throw;
  }
  queue();
}

template <class Space>
void await_result(const Space& exec, void* result, std::size_t bytes,
                  const std::function<void(void*)>& queue) {
  Workspace workspace(exec);
  auto* const room = static_cast<char*>(workspace.space(16));
  queue(room);
  copy_bytes<Kokkos::HostSpace, typename Space::memory_space>(exec, result, room, bytes);
  exec.fence();
}

template <class Space>
void release_workspace(const Space& exec) {
  exec.fence();
  caches().erase(backend::queue_of(exec));
}

template <class Space>
void reserve_workspace(const Space& exec, Index order) {
  Workspace workspace(exec);
  // trsv has 8 for each row of a square, whose order no memory lets pass 2^20. The others count tiles.
  workspace.reserve_counters(2 + 8 * least(order, Index{1} << 20) + order / 32);
  workspace.space(1), workspace.space(1);  // getrf's mailboxes
}

template void reserve_workspace(const Exec&, Index);
template void rehearse_and_run(const Exec&, const std::function<void()>&);
template void await_result(const Exec&, void*, std::size_t, const std::function<void(void*)>&);
template void release_workspace(const Exec&);

}  // namespace gabbro::detail
