#include <gabbro/detail/memory.hpp>
#include <gabbro/detail/require.hpp>
#include <runtime/stream_table.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Returns none, and why, if there is too little memory.
DeviceBytes try_allocating(const Exec& exec, Index bytes, std::string& failure) {
  try {
    return uninitialized<DeviceBytes>(exec, "gabbro::workspace", bytes);
  } catch (const std::exception& error) {
    failure = error.what();
    return {};
  }
}

}  // namespace

DeviceBytes allocate_workspace(const Exec& exec, Index bytes) {
  std::string failure;
  DeviceBytes memory = try_allocating(exec, bytes, failure);
  if (memory.data() == nullptr && stream_table().evict(exec, 0))
    memory = try_allocating(exec, bytes, failure);
  if (memory.data() == nullptr)
    throw OutOfMemory(sentence("gabbro: there is no room for ", bytes, " bytes of workspace: ", failure));
  return memory;
}

void WorkspaceStack::reserve(const Exec& exec, Index bytes) {
  const std::size_t block = block_for(bytes);
  if (const Index size = size_of(block); bytes > size) {
    if (is_capturing)
      throw Error("gabbro: this call needs more workspace; run it on the instance once before capturing it");
    free_from(exec, block);
    // A fifth to spare keeps a series of slowly growing calls from allocating each time.
    std::string ignored;
    DeviceBytes memory;
    if (size > 0 && bytes < size + size / 5) memory = try_allocating(exec, size + size / 5, ignored);
    blocks_.push_back({memory.data() != nullptr ? memory : allocate_workspace(exec, bytes)});
  }
  max_reserved_ = max(max_reserved_, top_.total + bytes);
}

void* WorkspaceStack::take(const Exec& exec, Index bytes) {
  bytes = footprint(bytes);
  reserve(exec, bytes);
  const std::size_t block = block_for(bytes);
  const Index offset = block == top_.block ? top_.offset : 0;
  top_ = {block, offset + bytes, top_.total + bytes};
  max_used_ = max(max_used_, top_.total);
  blocks_[block].is_in_a_graph |= is_capturing;
  return blocks_[block].memory.data() + offset;
}

void WorkspaceStack::merge(const Exec& exec) noexcept {
  if (blocks_.size() <= 1) return;
  try {
    const Index bytes = max(max_reserved_, size_of(0));
    free_from(exec, 0);
    blocks_.push_back({uninitialized<DeviceBytes>(exec, "gabbro::workspace", bytes)});
  } catch (const std::exception&) {  // The next call allocates what it needs.
  }
}

/// Freeing comes before allocating, so that a need which fits the device is never refused.
void WorkspaceStack::free_from(const Exec& exec, std::size_t first) {
  if (first < blocks_.size()) exec.fence();
  for (; first < blocks_.size(); blocks_.pop_back()) {
    if (blocks_.back().is_in_a_graph) kept_for_graphs_.push_back(blocks_.back());
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
