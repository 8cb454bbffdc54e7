#include <schedule/schedule.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A Line, and the steps on it that are not known to have finished. Step s has the mark s % Line::marks.
struct Track {
  struct Step {
    Accesses accesses;
    HostCopy copy;
  };
  Line line;
  std::array<Step, Line::marks> steps{};
  Index finished = 0, queued = 0;

  Track(const Exec& exec, bool is_new) : line(exec, is_new) {}

  static int mark(Index step) { return static_cast<int>(step % Line::marks); }
  Step& next() { return steps[mark(queued)]; }
  void end_step() { line.set(mark(queued++)); }

  /// Waits for the first `count` steps.
  void await(Index count) {
    if (count <= finished) return;
    line.await(mark(count - 1));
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

/// What a Station needs that is too slow to make for each call.
struct Equipment {
  /// What the copy engines cannot take goes through these. One fills while the other empties.
  static constexpr Index buffer_bytes = Index{16} << 20, buffers_each_way = 2;
  static constexpr Index most_kept_bytes = Index{1} << 30;

  struct Room {
    Memory memory;
    Index bytes = 0;

    template <class Allocate>
    char* hold(Index wanted, const Allocate& allocate) {
      if (wanted > bytes) *this = {}, *this = {allocate(wanted), wanted};
      return memory.get();
    }
  };
  enum Kind { Kernels, Packing, Uploads, Downloads, Unpacking };

  const void* stream;  ///< of the kernels' track
  std::array<Track, 5> tracks;
  Memory buffers = allocate_pinned(2 * buffers_each_way * buffer_bytes);
  std::array<Index, 2> buffers_taken{};
  Room room, pinned_room;

  explicit Equipment(const Exec& exec)
      : stream(backend::queue_of(exec).stream),
        tracks{{{exec, false}, {exec, true}, {exec, true}, {exec, true}, {exec, true}}} {}

  /// The next buffer of a direction, as a dense matrix of the shape of another.
  Bytes buffer_like(const Bytes& a, bool is_upload) {
    const int way = is_upload ? 0 : 1;
    char* const data =
        buffers.get() + (way * buffers_each_way + buffers_taken[way]++ % buffers_each_way) * buffer_bytes;
    return {{data, a.rows, a.cols, a.element, a.column_bytes()}, a.element};
  }
};

Station::Station(Schedule& schedule, const Exec& instance) : exec(instance), schedule_(schedule) {
  Workspace workspace(exec);
  auto& spares = workspace.spare_equipment();
  if (!spares.empty() && spares.back()->stream != backend::queue_of(exec).stream)
    spares.clear();  // They were left by an instance that has gone.
  if (spares.empty()) spares.push_back(std::make_shared<Equipment>(exec));
  equipment_ = std::move(spares.back());
  spares.pop_back();
}

Station::~Station() {
  for (auto* kept : {&equipment_->room, &equipment_->pinned_room}) {
    if (kept->bytes > Equipment::most_kept_bytes) *kept = {};
  }
  try {
    Workspace(exec).spare_equipment().push_back(std::move(equipment_));
  } catch (const std::exception&) {  // It is freed instead.
  }
}

char* Station::room(Index bytes) {
  return equipment_->room.hold(bytes, [&](Index wanted) {
    return allocate_in<Exec::memory_space>(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("gabbro::station::room")), wanted);
  });
}

char* Station::pinned_room(Index bytes) { return equipment_->pinned_room.hold(bytes, allocate_pinned); }

Index Station::room_bytes() const { return equipment_->room.bytes; }

bool Station::begin_kernels(const Accesses& accesses) {
  if (schedule_.is_sound()) schedule_.begin(equipment_->tracks[Equipment::Kernels], accesses);
  return schedule_.is_sound();
}

void Station::end_kernels(const std::exception_ptr& failure) {
  equipment_->tracks[Equipment::Kernels].end_step();
  schedule_.fail(failure);
}

void Station::copy(Track& track, const Bytes& from, const Bytes& to) {
  schedule_.begin(track, {Access(from, false), Access(to, true)});
  track.line.copy(from, to);
  track.end_step();
}

void Station::copy_on_host(Track& track, const HostCopy& copy) {
  schedule_.begin(track, {Access(copy.from, false), Access(copy.to, true)});
  track.line.run(track.next().copy = copy);
  track.end_step();
}

int Station::read(const int* number) {
  const Bytes from(Matrix<const int>{number, 1, 1, 1, 1}), to = equipment_->buffer_like(from, false);
  copy(equipment_->tracks[Equipment::Downloads], from, to);
  schedule_.await(Access(to, false));
  return *reinterpret_cast<const int*>(to.data);
}

void Station::fetch(const Station& other, const Bytes& from, const Bytes& to) {
  if (!schedule_.is_sound() || to.empty()) return;
  Track& track = equipment_->tracks[Equipment::Uploads];
  schedule_.begin(track, {Access(from, false), Access(to, true)});
  track.line.copy_from(other.equipment_->tracks[Equipment::Uploads].line, from, to);
  track.end_step();
}

void Station::transfer(Bytes host, Bytes device, bool is_upload, Band band) {
  if (!schedule_.is_sound() || device.empty()) return;
  (is_upload ? schedule_.uploaded_bytes : schedule_.downloaded_bytes) += device.size();
  const auto turn = [&](auto how) {
    for (Bytes* a : {&host, &device}) *a = {(a->*how)(), a->element};
  };
  if (device.row_stride < 0) turn(&Bytes::rows_reversed);
  if (device.col_stride < 0) turn(&Bytes::cols_reversed);
  if (device.row_stride != device.element) turn(&Bytes::transposed), band = band.transposed();

  auto& tracks = equipment_->tracks;
  if (band.lowest <= -device.cols && band.highest >= device.rows && moves_directly(host))
    return is_upload ? copy(tracks[Equipment::Uploads], host, device)
                     : copy(tracks[Equipment::Downloads], device, host);

  const Index height = least(device.rows, Equipment::buffer_bytes / device.element);
  const Index width = Equipment::buffer_bytes / device.element / height;
  for (Index j = 0; j < device.cols; j += width) {
    for (Index i = 0; i < device.rows; i += height) {
      const Bytes on_host(host.block(i, j, height, width), host.element);
      const Bytes on_device(device.block(i, j, height, width), host.element);
      const Bytes buffer = equipment_->buffer_like(on_device, is_upload);
      const Index lowest = band.lowest - i + j, highest = band.highest - i + j;
      if (is_upload) {
        copy_on_host(tracks[Equipment::Packing], {on_host, buffer, lowest, highest});
        copy(tracks[Equipment::Uploads], buffer, on_device);
      } else {
        copy(tracks[Equipment::Downloads], on_device, buffer);
        copy_on_host(tracks[Equipment::Unpacking], {buffer, on_host, lowest, highest});
      }
    }
  }
}

Schedule::Schedule(const std::vector<Exec>& instances) {
  for (const Exec& exec : instances) exec.fence();
  try {
    for (const Exec& exec : instances) stations.emplace_back(*this, exec);
  } catch (const std::exception&) {
    stations.clear();
    fail(std::current_exception());
  }
}

Schedule::~Schedule() {
  try {
    finish();
  } catch (const Error&) {  // The device is lost, which the exception under way already says.
  }
  // The last first, so that each finds the same equipment next time.
  while (!stations.empty()) stations.pop_back();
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

void Schedule::begin(Track& track, const Accesses& accesses) {
  track.await(track.queued + 1 - Line::marks);  // whose mark this step takes
  for (Station& station : stations) {
    for (const Track& other : station.equipment_->tracks) {
      const Index needed = &other == &track ? 0 : other.needed_for(accesses);
      if (needed > 0) track.line.follow(other.line, Track::mark(needed - 1));
    }
  }
  track.next().accesses = accesses;
}

void Schedule::await(const Access& access) {
  for (Station& station : stations) {
    for (Track& track : station.equipment_->tracks) track.await(track.needed_for({access}));
  }
}

void Schedule::finish() {
  for (Station& station : stations) {
    for (Track& track : station.equipment_->tracks) track.await(track.queued);
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
