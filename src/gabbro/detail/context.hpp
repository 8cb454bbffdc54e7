// What a public call hands to the precompiled routines.
//
// Those are declared in entries/. They take descriptors whose extents have been checked. One that is given a
// `skip` flag does nothing if, when its turn comes on the instance, the flag is not zero.
#pragma once

#include <Kokkos_Core.hpp>
#include <functional>
#include <gabbro/types.hpp>
#include <memory>
#include <string>

namespace gabbro::detail {

/// The Kokkos Tools region "gabbro::<routine>". A null name opens none.
class ProfilingRegion {
 public:
  explicit ProfilingRegion(const char* routine)
      : is_open_(routine != nullptr && Kokkos::Profiling::profileLibraryLoaded()) {
    if (is_open_) Kokkos::Profiling::pushRegion(std::string("gabbro::") + routine);
  }
  ~ProfilingRegion() {
    if (is_open_) Kokkos::Profiling::popRegion();
  }
  ProfilingRegion(const ProfilingRegion&) = delete;
  ProfilingRegion& operator=(const ProfilingRegion&) = delete;

 private:
  bool is_open_;
};

/// The workspace and the vendor's handle of one stream.
template <class Space>
struct StreamState;

/// All that an algorithm depends on besides its operands. While a Context exists, other host threads wait for
/// its stream. Its own thread may make further ones, as a user's callback in a sparse solve does.
template <class Space>
class ContextFor {
 public:
  explicit ContextFor(Space instance, const char* routine = nullptr,
                      mixed::Products mode = mixed::Products::Single);
  /// For a part of `whole` that runs on another instance. Its GEMMs are too narrow to be worth splitting.
  ContextFor(const ContextFor& whole, Space instance, std::shared_ptr<StreamState<Space>> state);
  ~ContextFor();
  ContextFor(const ContextFor&) = delete;
  ContextFor& operator=(const ContextFor&) = delete;

  const Space exec;
  const mixed::Products products;  ///< how large GEMMs in single precision multiply

  /// Makes sure that this many more bytes of workspace can be taken without an allocation, or throws
  /// OutOfMemory. A driver calls it with its bound before it writes anything.
  void reserve(Index bytes) const;

  /// Calls queue(an address in the instance's memory), waits, and copies up to 16 bytes from there.
  void await(void* result, std::size_t bytes, const std::function<void(void*)>& queue) const;

  StreamState<Space>& state() const { return *state_; }

 private:
  ProfilingRegion region_;
  std::shared_ptr<StreamState<Space>> state_;
};

/// The Context of a public call.
template <class Space>
ContextFor<Space> context_for(const char* routine, const Space& exec) {
  return ContextFor<Space>(exec, routine);
}

/// Waits for the Result that queue(address) has a kernel write.
template <class Result, class Space, class Queue>
Result result_of(const ContextFor<Space>& context, const Queue& queue) {
  Result result{};
  context.await(&result, sizeof(result), [&](void* address) { queue(static_cast<Result*>(address)); });
  return result;
}

/// The same for a public routine, which `queue` calls with a rank-0 View.
template <class Result, class Space, class Queue>
Result awaited(const Space& exec, const Queue& queue) {
  using View = Kokkos::View<Result, typename Space::memory_space, Kokkos::MemoryUnmanaged>;
  return result_of<Result>(ContextFor<Space>(exec), [&](Result* address) { queue(View(address)); });
}

template <class Space>
void release_workspace(const Space& exec);

/// The most bytes that the instance's calls have taken at a time, since its workspace was last released.
template <class Space>
Index workspace_used(const Space& exec);

/// The free memory of the current GPU, or all of the host's.
template <class Space>
double available_bytes();

template <class Space>
std::string backend_summary();

}  // namespace gabbro::detail
