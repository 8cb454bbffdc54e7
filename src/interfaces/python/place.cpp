#include "place.hpp"

#include <pthread.h>

#include <atomic>
#include <common/kokkos_versions.hpp>
#include <gabbro/detail/distributed.hpp>
#include <gabbro/workspace.hpp>
#include <interfaces/drop_in/kokkos_variables.hpp>
#include <map>
#include <mutex>
#if GABBRO_HAS_GPU
#include <gpu/device.hpp>
#include <streams.hpp>
#endif

namespace gabbro::python {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

/// Why Kokkos cannot be used any more, or null.
std::atomic<const char*> obstacle{nullptr};
std::atomic<int> calls_under_way{0};

struct CallUnderWay {
  CallUnderWay() { ++calls_under_way; }
  ~CallUnderWay() { --calls_under_way; }
};

void require_usable() {
  if (const char* const reason = obstacle) throw std::runtime_error(reason);
}

template <class Exec>
class PlaceOn : public Place {
 public:
  explicit PlaceOn(const Exec& exec) : exec_(exec) {
    add<float>(Scalar::Float), add<double>(Scalar::Double), add<Kokkos::complex<float>>(Scalar::ComplexFloat),
        add<Kokkos::complex<double>>(Scalar::ComplexDouble);
  }

  ~PlaceOn() override {
    for (const auto& [object, destroy] : kept_) destroy(object);
    gabbro_queue_destroy(queue_);
  }

  const Operations* operations(Scalar scalar) const override {
    return operations_[static_cast<int>(scalar)].get();
  }

  std::shared_ptr<void> keep(void* object, void (*destroy)(void*)) override {
    const std::lock_guard lock(mutex_);
    kept_[object] = destroy;
    return {object, [this, destroy](void* dropped) {
              const CallUnderWay call;
              if (obstacle != nullptr) return;
              const std::lock_guard turn(mutex_);
              exec_.fence(), kept_.erase(dropped), destroy(dropped);
            }};
  }

 protected:
  void take_turn(const std::function<void()>& work) {
    const CallUnderWay call;
    require_usable();
    const std::lock_guard lock(mutex_);
    work();
  }
  gabbro_queue queue_from(const std::function<gabbro_status(gabbro_queue*)>& create) {
    if (queue_ == nullptr && create(&queue_) != GABBRO_SUCCESS) throw DeviceFailure(gabbro_last_error());
    return queue_;
  }

  const Exec exec_;

 private:
  template <class T>
  void add([[maybe_unused]] Scalar scalar) {
    if constexpr (detail::is_built_scalar<T>)
      operations_[static_cast<int>(scalar)] = make_operations<T>(exec_);
  }

  std::array<std::unique_ptr<Operations>, 4> operations_;
  std::recursive_mutex mutex_;
  gabbro_queue queue_ = nullptr;
  std::map<void*, void (*)(void*)> kept_;
};

class OnHost final : public PlaceOn<Host> {
 public:
  OnHost() : PlaceOn(Host()) {}

  void run(void* /*stream*/, bool /*waits*/, const std::function<void()>& work) override { take_turn(work); }
  gabbro_queue queue() override { return queue_from(gabbro_queue_create_on_host); }

  /// JAX copies what is less aligned than this.
  std::shared_ptr<void> allocate(Index bytes) const override {
    constexpr std::uintptr_t alignment = 64;
    void* const memory = std::malloc(bytes + alignment);
    if (memory == nullptr) throw std::bad_alloc();
    const std::shared_ptr<void> whole(memory, std::free);
    return {whole,
            static_cast<char*>(memory) + (alignment - reinterpret_cast<std::uintptr_t>(memory) % alignment)};
  }
};

#if GABBRO_HAS_GPU
using Gpu = Kokkos::DefaultExecutionSpace;

void check(const char* failure) {
  if (failure != nullptr) throw DeviceFailure(std::string("the device failed: ") + failure);
}

/// Gabbro has one stream of its own, and events order it with the caller's. An instance on each of those
/// would have a workspace of its own, and could outlive its stream.
class OnGpu final : public PlaceOn<Gpu> {
 public:
  OnGpu(int device, runtime::Stream stream) : PlaceOn(Gpu(stream)), device_(device), own_(stream) {
    check(runtime::create(event_));
  }

  void run(void* stream, bool waits, const std::function<void()>& work) override {
    take_turn([&] {
      const runtime::OnDevice scope(device_);
      const auto callers = static_cast<runtime::Stream>(stream);
      order(callers, own_);
      try {
        work();
      } catch (...) {
        order(own_, callers);
        throw;
      }
      order(own_, callers);
      if (waits) check(runtime::await(event_));
    });
  }

  gabbro_queue queue() override {
    return queue_from([&](gabbro_queue* made) { return gabbro_queue_create_on_stream(made, own_); });
  }

  std::shared_ptr<void> allocate(Index bytes) const override {
    const runtime::OnDevice scope(device_);
    void* const memory = runtime::try_allocate(std::max<Index>(bytes, 1));
    if (memory == nullptr) throw(runtime::forget_error(), std::bad_alloc());
    return {memory, runtime::release};
  }

 private:
  void order(runtime::Stream first, runtime::Stream second) const {
    check(runtime::record(event_, first)), check(runtime::follow(event_, second));
  }

  int device_;
  runtime::Stream own_;
  runtime::Event event_{};
};
#endif

// Never destroyed, since an exit handler uses it. Python's lock guards it.
std::map<int, std::unique_ptr<Place>>& places() {
  static auto* const all = new std::map<int, std::unique_ptr<Place>>;
  return *all;
}

void end_places() {
  obstacle = "Kokkos has been finalized";
  places().clear();
}

/// Kokkos is left running under a call of a daemon thread, and in a child, where it is the parent's.
void finalize_kokkos() {
  if (obstacle.exchange("the process is ending") == nullptr && calls_under_way == 0) Kokkos::finalize();
}

/// A child has the parent's locks but not the threads that hold them, nor its thread pool or its GPU.
void after_fork_in_child() {
  if (calls_under_way > 0 || std::string_view(Kokkos::DefaultExecutionSpace::name()) != "Serial")
    obstacle =
        "Gabbro was in use when this process was forked, and cannot run in the child; start it with 'spawn' "
        "or 'forkserver'";
}

void start_kokkos([[maybe_unused]] int device) {
  if (detail::kokkos_has_finished()) throw std::runtime_error("Kokkos has been finalized");
  if (!Kokkos::is_initialized()) {
    std::string program = "python", quiet = "--kokkos-disable-warnings", gpu;
#if GABBRO_HAS_GPU
    if (runtime::device_count() == 0)
      throw std::runtime_error(
          "this Gabbro is built for a GPU, but there is none, or its driver does not work");
    drop_in::check_kokkos_variables(runtime::device_count());
    const runtime::OnDevice scope(device == on_host ? runtime::current_device() : device);
    if (std::getenv("KOKKOS_VISIBLE_DEVICES") == nullptr)
      gpu = "--kokkos-device-id=" + std::to_string(runtime::current_device());
#else
    drop_in::check_kokkos_variables(0);
#endif
    char* arguments[] = {program.data(), quiet.data(), gpu.empty() ? nullptr : gpu.data(), nullptr};
    int count = gpu.empty() ? 2 : 3;
    Kokkos::initialize(count, arguments);
    std::atexit(finalize_kokkos);
  }
  Kokkos::push_finalize_hook(end_places);
  pthread_atfork(nullptr, nullptr, after_fork_in_child);
}

std::unique_ptr<Place> make_place([[maybe_unused]] int device) {
#if GABBRO_HAS_GPU
  if (device != on_host) {
    const runtime::OnDevice scope(device);
    runtime::Stream stream{};
    check(runtime::create(stream));
    return std::make_unique<OnGpu>(device, stream);
  }
#endif
  return std::make_unique<OnHost>();
}

}  // namespace

int gpu_device_type() {
#if GABBRO_HAS_GPU
  return runtime::dlpack_device_type;
#else
  return 0;
#endif
}

Place& Place::at(int device) {
  require_usable();
  if (const auto found = places().find(device); found != places().end()) return *found->second;
  [[maybe_unused]] static const bool has_started = (start_kokkos(device), true);
  return *places().emplace(device, make_place(device)).first->second;
}

}  // namespace gabbro::python
