#include <core/require.hpp>
#include <grid/grid.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {

PlaceGrid::PlaceGrid(const Places<Exec>& given, const Needs& needs)
    : routine_(given.routine), network_(given.network), schedule_(given.instances) {
  const Index bytes = Arena::bytes_for<int>(1, 1) + needs.kept_bytes + 2 * needs.step_bytes;
  const bool is_alone = network_ == nullptr || (network_->shape[0] == 1 && network_->shape[1] == 1);
  try {
    for (Station& station : schedule_.stations) {
      const std::array<int, 2> in_column{static_cast<int>(places.size()), 0};
      reserve_workspace(station.exec, needs.order);
      Arena arena(room_ = station.room(bytes), bytes);
      if (!is_alone && !network_->takes_any_pointer) pinned_twin_ = station.pinned_room(bytes);
      places.push_back({station, places.size(), network_ != nullptr ? network_->place : in_column,
                        take_info(station, arena)});
      empty_arenas_.push_back({{arena.split(needs.step_bytes), arena.split(needs.step_bytes)}, arena});
    }
  } catch (const std::exception&) {
    schedule_.fail(std::current_exception());
  }
  agree();
  empty_arenas();
}

void PlaceGrid::empty_arenas() {
  for (Place& place : places) {
    place.kept = empty_arenas_[place.index].kept;
    place.arena = empty_arenas_[place.index].steps[steps_ % 2];
  }
}

void PlaceGrid::agree() {
  const std::string complaint = schedule_.is_sound() ? "" : "it cannot go on: " + schedule_.failure();
  if (network_ != nullptr) return network_->agree(routine_, complaint);
  require(schedule_.is_sound(), routine_, complaint);
}

void PlaceGrid::broadcast(int dimension, const Each<std::vector<Message>>& messages) {
  ++broadcasts_;
  if (network_ != nullptr) return broadcast_between_processes(dimension, messages[0]);
  for (Place& place : places) {
    for (std::size_t m = 0; m < messages[place.index].size(); ++m) {
      const auto& [root, data] = messages[place.index][m];
      if (root != place.coordinates[dimension])
        place.station.fetch(places[root].station, messages[root][m].data, data);
    }
  }
  do_slice();
}

void PlaceGrid::broadcast_between_processes(int dimension, const std::vector<Message>& messages) {
  Place& place = places[0];
  const auto is_mine = [&](const Message& message) { return message.root == place.coordinates[dimension]; };
  const auto buffer = [&](const Message& message) {
    return pinned_twin_ == nullptr
               ? message.data
               : Bytes::run(pinned_twin_ + (message.data.data - room_), message.data.size());
  };
  const auto stage = [&](bool is_upload) {
    for (const Message& message : messages) {
      if (pinned_twin_ != nullptr && is_mine(message) != is_upload)
        place.station.transfer(buffer(message), message.data, is_upload, Band());
    }
  };
  stage(false);
  // A GPU needs its slice before this thread waits for the messages. The host's slice holds up this thread.
  if (backend::is_gpu) do_slice();
  for (const Message& message : messages) {
    schedule_.await(Access(buffer(message), !is_mine(message)));
    network_->start_broadcast(dimension, message.root, buffer(message).data, message.data.size());
  }
  if (!backend::is_gpu) do_slice();
  network_->finish_broadcasts();
  stage(true);
}

void PlaceGrid::do_slice() {
  if (slices_done_ == slices_) return;
  const double from = slices_done_++;
  deferred_(from / slices_, (from + 1) / slices_);
}

void PlaceGrid::catch_up() {
  if (slices_done_ < slices_) deferred_(static_cast<double>(slices_done_) / slices_, 1);
  slices_done_ = slices_;
}

void PlaceGrid::defer(std::function<void(double, double)> work) {
  deferred_ = std::move(work);
  slices_ = most(std::exchange(broadcasts_, 0), 1), slices_done_ = 0;
  ++steps_;
  for (Place& place : places) place.arena = empty_arenas_[place.index].steps[steps_ % 2];
}

int PlaceGrid::finish() {
  catch_up();
  schedule_.finish();
  agree();
  empty_arenas();
  broadcasts_ = 0;
  int info = 0;
  for (Place& place : places) info = earlier_info(info, place.station.read(place.info));
  if (network_ == nullptr) return info;
  info = network_->least(info == 0 ? INT_MAX : info);
  return info == INT_MAX ? 0 : info;
}

}  // namespace GABBRO_BACKEND

template <class Space>
std::vector<int> devices_of(const std::vector<Space>& instances) {
  std::vector<int> devices;
  devices.reserve(instances.size());
  for (const Space& exec : instances) devices.push_back(backend::queue_of(exec).device);
  return devices;
}

template <class Space>
void keeping_device(const std::function<void()>& allocate) {
  const auto device = remember_device();
  allocate();
}

template std::vector<int> devices_of(const std::vector<Exec>&);
template void keeping_device<Exec>(const std::function<void()>&);

}  // namespace gabbro::detail
