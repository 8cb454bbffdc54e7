#include <gabbro/detail/memory.hpp>
#include <runtime/stream_table.hpp>

namespace gabbro::detail {

template <class Space>
ContextFor<Space>::ContextFor(Space instance, const char* routine, mixed::Products mode)
    : exec(std::move(instance)), products(mode), region_(routine), state_(stream_table().find(exec)) {
  state_->mutex.lock();
  if (state_->contexts++ > 0) return;
  state_->stack.is_capturing = backend::is_capturing(exec);
  state_->is_in_a_graph |= state_->stack.is_capturing;
}

template <class Space>
ContextFor<Space>::ContextFor(const ContextFor& whole, Space instance,
                              std::shared_ptr<StreamState<Space>> state)
    : exec(std::move(instance)),
      products(whole.products == mixed::Products::SplitTensorFloat ? mixed::Products::Single
                                                                   : whole.products),
      region_(nullptr),
      state_(std::move(state)) {
  state_->mutex.lock();
  ++state_->contexts;
  state_->stack.is_capturing = whole.state_->stack.is_capturing;
}

template <class Space>
ContextFor<Space>::~ContextFor() {
  if (--state_->contexts == 0) state_->stack.merge(exec);
  state_->mutex.unlock();
}

template <class Space>
void ContextFor<Space>::reserve(Index bytes) const {
  state_->stack.reserve(exec, bytes);
}

template <class Space>
void ContextFor<Space>::await(void* result, std::size_t bytes,
                              const std::function<void(void*)>& queue) const {
  if (state_->result.data() == nullptr) state_->result = allocate_workspace(exec, 16);
  queue(state_->result.data());
  copy_bytes<Kokkos::HostSpace, typename Space::memory_space>(exec, result, state_->result.data(), bytes);
  exec.fence();
}

template <class Space>
void release_workspace(const Space& exec) {
  exec.fence();
  stream_table().erase(exec);
}

template <class Space>
Index workspace_used(const Space& exec) {
  return Context(exec).state().stack.max_used();
}

template class ContextFor<Exec>;
template void release_workspace(const Exec&);
template Index workspace_used(const Exec&);

}  // namespace gabbro::detail
