#include "process.hpp"

#include <pthread.h>

#include <common/kokkos_versions.hpp>
#include <gabbro/detail/distributed.hpp>
#include <thread>

#include "kokkos_variables.hpp"
#include "traps.hpp"

namespace gabbro::drop_in {
namespace {

using Device = Kokkos::DefaultExecutionSpace;

/// False before the library's static objects exist, once Kokkos is finalized, and in most children of a fork.
std::atomic<bool> may_use_kokkos{false};
std::atomic<int> calls_under_way{0};

struct Process {
  std::mutex device;
  std::vector<Kokkos::View<char*, Device::memory_space>> buffers;
};

// Never destroyed, since exit handlers use it.
Process& process() {
  static auto* const one = new Process;
  return *one;
}

/// A child has the parent's locks but not the threads that hold them, nor its thread pool or its GPU.
void after_fork_in_child() {
  const bool is_serial = std::string_view(Device::name()) == "Serial";
  if (calls_under_way > 0 || (Kokkos::is_initialized() && !is_serial)) may_use_kokkos = false;
}

const struct Lifetime {
  Lifetime() { may_use_kokkos = pthread_atfork(nullptr, nullptr, after_fork_in_child) == 0; }
  ~Lifetime() { may_use_kokkos = false; }
} lifetime;

void keeping_device(const std::function<void()>& work) { detail::keeping_device<Device>(work); }

/// Kokkos is left running under a call of another thread, and in a child, where it is the parent's.
void finalize_kokkos() {
  if (may_use_kokkos.exchange(false) && calls_under_way == 0) keeping_device([] { Kokkos::finalize(); });
}

int count_gpus() {
#if GABBRO_HAS_GPU
  if (detail::device_count<Device>() == 0) throw Error("there is no GPU, or its driver does not work");
  return detail::device_count<Device>();
#else
  return 0;
#endif
}

void initialize_kokkos(std::optional<int> turn) {
  if (detail::kokkos_has_finished()) throw Error("the program has finalized Kokkos");
  const int visible = check_kokkos_variables(count_gpus());
  std::fenv_t callers;
  std::feholdexcept(&callers);
  const bool chooses = GABBRO_HAS_GPU != 0 && turn && !is_gpu_chosen();
  std::string program = library.name, quiet = "--kokkos-disable-warnings",
              gpu = "--kokkos-device-id=" + std::to_string(turn.value_or(0) % visible);
  char* arguments[] = {program.data(), quiet.data(), chooses ? gpu.data() : nullptr, nullptr};
  int count = chooses ? 3 : 2;
  Kokkos::initialize(count, arguments);
  std::atexit(finalize_kokkos);
}

/// On a thread of its own, since Kokkos refuses to start inside a parallel region, and changes the OpenMP
/// settings and the current device of the thread that starts it.
void initialize_apart(std::optional<int> turn) {
  std::exception_ptr failure;
  std::thread([&] {
    try {
      initialize_kokkos(turn);
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure) std::rethrow_exception(failure);
}

/// Starts Kokkos, unless the program has.
bool is_kokkos_running(std::optional<int> turn) {
  static const bool has_started = [&] {
    try {
      if (!Kokkos::is_initialized()) initialize_apart(turn);
      Kokkos::push_finalize_hook([] { may_use_kokkos = false, process().buffers.clear(); });
      return true;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: all calls go to the program's own %s: %s\n", library.name, library.replaced,
                   error.what());
      return false;
    }
  }();
  return has_started;
}

struct CallUnderWay {
  CallUnderWay() { ++calls_under_way; }
  ~CallUnderWay() { --calls_under_way; }
};

}  // namespace

bool start_kokkos(std::optional<int> turn) { return may_use_kokkos && is_kokkos_running(turn); }

bool attempt(Routine& routine, const std::function<void()>& work) noexcept {
  const CallUnderWay call;
  if (!start_kokkos()) return false;
  const TrapsHeld traps;
  try {
    keeping_device(work);
    return true;
  } catch (const Overlap&) {
    return false;
  } catch (const DeviceFailure& failure) {
    routine.give_up(failure.what());
  } catch (const Error& error) {
    routine.warn(error.what());
    return false;
  } catch (const std::exception& error) {
    routine.give_up(error.what());
  }
}

DeviceBuffer::DeviceBuffer() : turn_(process().device) {}

/// Small buffers are kept, since allocating would take longer than their problems. Large ones go back.
DeviceBuffer::~DeviceBuffer() {
  std::size_t bytes = 0;
  for (const auto& buffer : process().buffers) bytes += buffer.size();
  if (bytes > std::size_t{1} << 30) process().buffers.clear();
}

void* DeviceBuffer::take(std::size_t bytes) {
  auto& buffers = process().buffers;
  if (buffers.size() == taken_) buffers.emplace_back();
  auto& buffer = buffers[taken_++];
  if (buffer.size() < bytes) {
    buffer = {};
    buffer = std::decay_t<decltype(buffer)>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("gabbro_lapack")), bytes);
  }
  return buffer.data();
}

}  // namespace gabbro::drop_in
