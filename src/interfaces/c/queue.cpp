// The C interface's statuses, queues and memory, and the life of Kokkos.
#include <algorithm>
#include <common/kokkos_versions.hpp>
#include <cstdio>
#include <cstring>
#include <gabbro/detail/memory.hpp>
#include <gabbro/instances.hpp>
#include <gabbro/workspace.hpp>
#include <interfaces/c/queue.hpp>
#include <map>
#include <mutex>
#include <set>

namespace gabbro::c {
namespace {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

struct NotRunning : Error {
  using Error::Error;
};

thread_local char last_error[512] = "";

struct Process {
  std::mutex mutex;
  bool has_started_kokkos = false;
  std::set<gabbro_queue> queues;
  std::map<void*, std::shared_ptr<void>> allocations;  ///< the Views behind gabbro_allocate
};

// Never destroyed, since a program may finalize from an exit handler.
Process& process() {
  static auto* const one = new Process;
  return *one;
}

void check_pointer(const char* name, const void* pointer) {
  if (pointer == nullptr) throw Error(std::string(name) + " is null");
}

template <std::size_t Which, class Make>
gabbro_status create(const char* routine, gabbro_queue* queue, bool frees_workspace, const Make& make) {
  return guard(routine, [&] {
    check_pointer("the place for the queue", queue);
    *queue = nullptr;
    check_running();
    auto made = std::make_unique<gabbro_queue_state>();
    made->instance.emplace<Which>(make());
    made->frees_workspace = frees_workspace;
    const std::lock_guard lock(process().mutex);
    process().queues.insert(made.get());
    *queue = made.release();
  });
}

template <class To, class From, class Exec>
void copy_and_wait(const Exec& exec, std::size_t bytes, const void* from, void* to) {
  if (bytes > 0) check_pointer("the source", from), check_pointer("the destination", to);
  detail::copy_bytes<To, From>(exec, to, from, bytes);
  exec.fence();
}

template <class Exec>
using MemoryOf = typename std::decay_t<Exec>::memory_space;

}  // namespace

gabbro_status guard(const char* routine, const std::function<void()>& work) noexcept {
  const auto fail = [&](gabbro_status status, const char* reason) {
    // The C++ routine's name would only repeat this one.
    const char* colon = std::strncmp(reason, "gabbro:", 7) == 0 ? std::strstr(reason, ": ") : nullptr;
    std::snprintf(last_error, sizeof(last_error), "%s: %s", routine, colon != nullptr ? colon + 2 : reason);
    return status;
  };
  try {
    work();
    return GABBRO_SUCCESS;
  } catch (const NotRunning& error) {
    return fail(GABBRO_NOT_RUNNING, error.what());
  } catch (const OutOfMemory& error) {
    return fail(GABBRO_OUT_OF_MEMORY, error.what());
  } catch (const DeviceFailure& error) {
    return fail(GABBRO_FAILURE, error.what());
  } catch (const Error& error) {
    return fail(GABBRO_WRONG_ARGUMENT, error.what());
  } catch (const std::exception& error) {
    return fail(GABBRO_FAILURE, error.what());
  } catch (...) {
    return fail(GABBRO_FAILURE, "an unknown exception was thrown");
  }
}

void check_running() {
  if (!Kokkos::is_initialized()) throw NotRunning("Kokkos is not running; see gabbro_initialize");
}

void check(gabbro_queue queue) { check_running(), check_pointer("queue", queue); }

extern "C" {

const char* gabbro_last_error() { return last_error; }

gabbro_status gabbro_initialize() {
  return guard(__func__, [] {
    const std::lock_guard lock(process().mutex);
    if (Kokkos::is_initialized()) return;
    if (process().has_started_kokkos || detail::kokkos_has_finished())
      throw NotRunning("Kokkos has been finalized, and cannot start again");
    std::vector<std::string> words{"gabbro", "--kokkos-disable-warnings"};
    if (const int device = detail::current_device<Device>(); device >= 0)
      words.push_back("--kokkos-device-id=" + std::to_string(device));
    std::vector<char*> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(), [](auto& word) { return word.data(); });
    auto count = static_cast<int>(words.size());
    Kokkos::initialize(count, arguments.data());
    process().has_started_kokkos = true;
  });
}

gabbro_status gabbro_finalize() {
  return guard(__func__, [] {
    const std::lock_guard lock(process().mutex);
    if (const auto count = process().queues.size(); count > 0)
      throw Error("the queues must be destroyed first, and there are still " + std::to_string(count));
    if (process().has_started_kokkos && Kokkos::is_initialized()) Kokkos::finalize();
  });
}

gabbro_status gabbro_queue_create(gabbro_queue* queue) {
  return create<0>(__func__, queue, false, [] { return Device(); });
}

gabbro_status gabbro_queue_create_on_stream(gabbro_queue* queue, void* stream) {
  return create<0>(__func__, queue, true, [&] { return detail::instance_on<Device>(stream); });
}

gabbro_status gabbro_queue_create_on_host(gabbro_queue* queue) {
  return create<1>(__func__, queue, false, [] { return Host(); });
}

gabbro_status gabbro_queue_destroy(gabbro_queue queue) {
  if (queue == nullptr) return GABBRO_SUCCESS;
  return guard(__func__, [&] {
    std::unique_lock lock(process().mutex);
    if (process().queues.erase(queue) == 0) throw Error("queue has been destroyed already, or is none");
    lock.unlock();
    if (!Kokkos::is_initialized()) return;  // An instance cannot be dropped once Kokkos has gone.
    const std::unique_ptr<gabbro_queue_state> owner(queue);
    std::visit([&](const auto& exec) { queue->frees_workspace ? release_workspace(exec) : exec.fence(); },
               queue->instance);
  });
}

gabbro_status gabbro_wait(gabbro_queue queue) {
  return run(__func__, queue, [](const auto& exec) { exec.fence(); });
}

gabbro_status gabbro_release_workspace(gabbro_queue queue) {
  return run(__func__, queue, [](const auto& exec) { release_workspace(exec); });
}

gabbro_status gabbro_allocate(gabbro_queue queue, size_t bytes, void** memory) {
  return run(__func__, queue, [&](const auto& exec) {
    check_pointer("the place for the memory", memory);
    *memory = nullptr;
    exec.fence();
    if (bytes == 0) return;
    try {
      // Kokkos adds a header, and does not check the sum.
      if (bytes > PTRDIFF_MAX) throw std::bad_alloc();
      using Bytes = Kokkos::View<char*, MemoryOf<decltype(exec)>>;
      const auto view = std::make_shared<Bytes>(detail::uninitialized<Bytes>(exec, "gabbro_allocate", bytes));
      exec.fence();
      const std::lock_guard lock(process().mutex);
      process().allocations.emplace(view->data(), view);
      *memory = view->data();
    } catch (const std::exception&) {
      throw OutOfMemory("there is no room for " + std::to_string(bytes) + " bytes");
    }
  });
}

gabbro_status gabbro_free(gabbro_queue queue, void* memory) {
  return run(__func__, queue, [&](const auto& exec) {
    exec.fence();
    const std::lock_guard lock(process().mutex);
    if (memory != nullptr && process().allocations.erase(memory) == 0)
      throw Error("memory has been freed already, or is not from gabbro_allocate");
  });
}

gabbro_status gabbro_upload(gabbro_queue queue, size_t bytes, const void* host, void* memory) {
  return run(__func__, queue, [&](const auto& exec) {
    copy_and_wait<MemoryOf<decltype(exec)>, Kokkos::HostSpace>(exec, bytes, host, memory);
  });
}

gabbro_status gabbro_download(gabbro_queue queue, size_t bytes, const void* memory, void* host) {
  return run(__func__, queue, [&](const auto& exec) {
    copy_and_wait<Kokkos::HostSpace, MemoryOf<decltype(exec)>>(exec, bytes, memory, host);
  });
}

}  // extern "C"
}  // namespace gabbro::c
