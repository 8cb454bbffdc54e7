#include <cstring>
#include <distributed/schedule/schedule.hpp>
#include <optional>
#include <runtime/stream_table.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A Stream, and the steps on it that are not known to have finished. Step s has the mark s % Stream::marks.
struct TrackedStream {
  struct Step {
    Accesses accesses;
    HostCopy copy;
  };
  Stream stream;
  std::array<Step, Stream::marks> steps{};
  Index finished = 0, queued = 0;

  TrackedStream(const Exec& exec, bool is_new, bool is_urgent = false) : stream(exec, is_new, is_urgent) {}

  static int mark(Index step) { return static_cast<int>(step % Stream::marks); }
  Step& next() { return steps[mark(queued)]; }
  void end_step() { stream.set(mark(queued++)); }

  /// Waits for the first `count` steps.
  void await(Index count) {
    if (count <= finished) return;
    stream.await(mark(count - 1));
    finished = count;
  }

  /// How many steps must have finished before these accesses. It may be fewer than have.
  Index needed_for(const Accesses& accesses) const {
    for (Index count = queued; count > finished; --count) {
      for (const Access& earlier : steps[mark(count - 1)].accesses) {
        for (const Access& later : accesses) {
          if (earlier.conflicts_with(later)) return count;
        }
      }
    }
    return 0;
  }
};

/// What a DeviceContext needs that is too slow to make for each call.
struct TransferResources {
  /// What the copy engines cannot take goes through these. One fills while the other empties.
  static constexpr Index buffer_bytes = Index{16} << 20, buffers_each_way = 2;
  static constexpr Index max_kept_bytes = Index{1} << 30;

  struct Allocation {
    Memory memory;
    Index bytes = 0;

    template <class Allocate>
    char* hold(Index wanted, const Allocate& allocate) {
      if (wanted > bytes) *this = {}, *this = {allocate(wanted), wanted};
      return memory.get();
    }
  };
  enum Kind { Kernels, Packing, Uploads, Downloads, Unpacking, UrgentKernels };

  std::array<TrackedStream, 6> tracks;
  Memory buffers = allocate_pinned(2 * buffers_each_way * buffer_bytes);
  std::array<Index, 2> buffers_taken{};
  Allocation memory, pinned_memory;
  std::optional<Exec> urgent_instance;  ///< from its first use on
  std::shared_ptr<StreamState<Exec>> urgent_state = std::make_shared<StreamState<Exec>>();

  explicit TransferResources(const Exec& exec)
      : tracks{{{exec, false}, {exec, true}, {exec, true}, {exec, true}, {exec, true}, {exec, true, true}}} {}

  /// The next buffer of a direction, as a dense matrix of the shape of another.
  Bytes buffer_like(const Bytes& a, bool is_upload) {
    const int way = is_upload ? 0 : 1;
    char* const data =
        buffers.get() + (way * buffers_each_way + buffers_taken[way]++ % buffers_each_way) * buffer_bytes;
    return {{data, a.rows, a.cols, a.element, a.column_bytes()}, a.element};
  }
};

DeviceContext::DeviceContext(Schedule& schedule, const Exec& instance)
    : exec(instance), schedule_(schedule), state_(stream_table().find(exec)) {
  const Context context(exec);
  auto& spares = context.state().spare_resources;
  if (spares.empty()) spares.push_back(std::make_shared<TransferResources>(exec));
  resources_ = std::move(spares.back());
  spares.pop_back();
}

DeviceContext::~DeviceContext() {
  for (auto* kept : {&resources_->memory, &resources_->pinned_memory}) {
    if (kept->bytes > TransferResources::max_kept_bytes) *kept = {};
  }
  try {
    Context(exec).state().spare_resources.push_back(std::move(resources_));
  } catch (const std::exception&) {  // It is freed instead.
  }
}

char* DeviceContext::memory(Index bytes) {
  return resources_->memory.hold(bytes, [&](Index wanted) {
    return allocate_in<Exec::memory_space>(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("gabbro::distributed::device")),
        wanted);
  });
}

char* DeviceContext::pinned_memory(Index bytes) {
  return resources_->pinned_memory.hold(bytes, allocate_pinned);
}

Index DeviceContext::memory_bytes() const { return resources_->memory.bytes; }

TrackedStream& DeviceContext::kernel_track() const {
  return resources_
      ->tracks[backend::is_gpu && is_urgent ? TransferResources::UrgentKernels : TransferResources::Kernels];
}

void DeviceContext::with_context(const std::function<void(const Context&)>& f) {
  const Context own(exec);
  if (!backend::is_gpu || !is_urgent) return f(own);
  auto& instance = resources_->urgent_instance;
  if (!instance) instance = kernel_track().stream.instance();
  f(Context(own, *instance, resources_->urgent_state));
}

bool DeviceContext::begin_kernels(const Accesses& accesses) {
  if (schedule_.is_sound()) schedule_.begin(kernel_track(), accesses);
  return schedule_.is_sound();
}

void DeviceContext::end_kernels(const std::exception_ptr& failure) {
  kernel_track().end_step();
  schedule_.fail(failure);
}

void DeviceContext::copy(TrackedStream& track, const Bytes& from, const Bytes& to) {
  schedule_.begin(track, {Access(from, false), Access(to, true)});
  track.stream.copy(from, to);
  track.end_step();
}

void DeviceContext::copy_on_host(TrackedStream& track, const HostCopy& copy) {
  schedule_.begin(track, {Access(copy.from, false), Access(copy.to, true)});
  track.stream.run(track.next().copy = copy);
  track.end_step();
}

// As a row, a vector of any stride is one copy for the runtime.
void DeviceContext::copy_values(char* values, const Bytes& row, bool is_upload) {
  const Index width = TransferResources::buffer_bytes / row.element;
  for (Index j = 0; j < row.cols; j += width, values += width * row.element) {
    const Bytes there(row.block(0, j, 1, width), row.element),
        buffer = resources_->buffer_like(there, is_upload);
    if (is_upload) {
      schedule_.await(Access(buffer, true));
      std::memcpy(buffer.data, values, buffer.size());
      copy(resources_->tracks[TransferResources::Uploads], buffer, there);
    } else {
      copy(resources_->tracks[TransferResources::Downloads], there, buffer);
      schedule_.await(Access(buffer, false));
      std::memcpy(values, buffer.data, buffer.size());
    }
  }
}

void DeviceContext::fetch(const DeviceContext& other, const Bytes& from, const Bytes& to) {
  if (!schedule_.is_sound() || to.empty()) return;
  TrackedStream& track = resources_->tracks[TransferResources::Uploads];
  schedule_.begin(track, {Access(from, false), Access(to, true)});
  track.stream.copy_from(other.resources_->tracks[TransferResources::Uploads].stream, from, to);
  track.end_step();
}

void DeviceContext::transfer(Bytes host, Bytes device, bool is_upload, Band band) {
  if (!schedule_.is_sound() || device.empty()) return;
  (is_upload ? schedule_.uploaded_bytes : schedule_.downloaded_bytes) += device.size();
  const auto turn = [&](auto how) {
    for (Bytes* a : {&host, &device}) *a = {(a->*how)(), a->element};
  };
  if (device.row_stride < 0) turn(&Bytes::rows_reversed);
  if (device.col_stride < 0) turn(&Bytes::cols_reversed);
  if (device.row_stride != device.element) turn(&Bytes::transposed), band = band.transposed();

  auto& tracks = resources_->tracks;
  if (band.lowest <= -device.cols && band.highest >= device.rows && moves_directly(host))
    return is_upload ? copy(tracks[TransferResources::Uploads], host, device)
                     : copy(tracks[TransferResources::Downloads], device, host);

  const Index height = min(device.rows, TransferResources::buffer_bytes / device.element);
  const Index width = TransferResources::buffer_bytes / device.element / height;
  for (Index j = 0; j < device.cols; j += width) {
    for (Index i = 0; i < device.rows; i += height) {
      const Bytes on_host(host.block(i, j, height, width), host.element);
      const Bytes on_device(device.block(i, j, height, width), host.element);
      const Bytes buffer = resources_->buffer_like(on_device, is_upload);
      const Index lowest = band.lowest - i + j, highest = band.highest - i + j;
      if (is_upload) {
        copy_on_host(tracks[TransferResources::Packing], {on_host, buffer, lowest, highest});
        copy(tracks[TransferResources::Uploads], buffer, on_device);
      } else {
        copy(tracks[TransferResources::Downloads], on_device, buffer);
        copy_on_host(tracks[TransferResources::Unpacking], {buffer, on_host, lowest, highest});
      }
    }
  }
}

Schedule::Schedule(const std::vector<Exec>& instances) {
  for (const Exec& exec : instances) exec.fence();
  try {
    for (const Exec& exec : instances) devices.emplace_back(*this, exec);
  } catch (const std::exception&) {
    devices.clear();
    fail(std::current_exception());
  }
}

Schedule::~Schedule() {
  try {
    finish();
  } catch (const Error&) {  // The device is lost, which the exception under way already says.
  }
  // The last first, so that each finds the same resources next time.
  while (!devices.empty()) devices.pop_back();
}

void Schedule::fail(const std::exception_ptr& failure) {
  if (!failure_) failure_ = failure;
}

std::string Schedule::failure() const {
  try {
    if (failure_) std::rethrow_exception(failure_);
  } catch (const std::exception& error) {
    return error.what();
  }
  return {};
}

void Schedule::begin(TrackedStream& track, const Accesses& accesses) {
  track.await(track.queued + 1 - Stream::marks);  // whose mark this step takes
  for (DeviceContext& device : devices) {
    for (const TrackedStream& other : device.resources_->tracks) {
      const Index needed = &other == &track ? 0 : other.needed_for(accesses);
      if (needed > 0) track.stream.follow(other.stream, TrackedStream::mark(needed - 1));
    }
  }
  track.next().accesses = accesses;
}

void Schedule::await(const Access& access) {
  for (DeviceContext& device : devices) {
    for (TrackedStream& track : device.resources_->tracks) track.await(track.needed_for({access}));
  }
}

void Schedule::finish() {
  for (DeviceContext& device : devices) {
    for (TrackedStream& track : device.resources_->tracks) track.await(track.queued);
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
