#include <distributed/grid/grid.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {

RankGrid::RankGrid(const RankSet<Exec>& given, const Needs& needs)
    : routine_(given.routine), network_(given.network), schedule_(given.instances) {
  const Index bytes = Arena::bytes_for<int>(1, 1) + needs.kept_bytes + 2 * needs.step_bytes;
  const bool is_alone = network_ == nullptr || (network_->shape[0] == 1 && network_->shape[1] == 1);
  try {
    for (DeviceContext& device : schedule_.devices) {
      const std::array<int, 2> in_column{static_cast<int>(ranks.size()), 0};
      Context(device.exec).reserve(counter_bytes(needs.order));
      Arena arena(memory_ = device.memory(bytes), bytes);
      if (!is_alone && !network_->takes_any_pointer) pinned_twin_ = device.pinned_memory(bytes);
      ranks.push_back({device, ranks.size(), network_ != nullptr ? network_->coordinates : in_column,
                       take_info(device, arena)});
      empty_arenas_.push_back({{arena.split(needs.step_bytes), arena.split(needs.step_bytes)}, arena});
    }
  } catch (const std::exception&) {
    schedule_.fail(std::current_exception());
  }
  agree();
  empty_arenas();
}

void RankGrid::empty_arenas() {
  for (Rank& rank : ranks) {
    rank.kept = empty_arenas_[rank.index].kept;
    rank.arena = empty_arenas_[rank.index].steps[steps_ % 2];
  }
}

void RankGrid::agree() {
  const std::string complaint = schedule_.is_sound() ? "" : "it cannot go on: " + schedule_.failure();
  if (network_ != nullptr) return network_->agree(routine_, complaint);
  require(schedule_.is_sound(), routine_, complaint);
}

void RankGrid::broadcast(int dimension, const Each<std::vector<Message>>& messages) {
  ++broadcasts_;
  if (network_ != nullptr) return broadcast_between_processes(dimension, messages[0]);
  for (Rank& rank : ranks) {
    for (std::size_t m = 0; m < messages[rank.index].size(); ++m) {
      const auto& [root, data] = messages[rank.index][m];
      if (root != rank.coordinates[dimension])
        rank.device.fetch(ranks[root].device, messages[root][m].data, data);
    }
  }
  do_slice();
}

void RankGrid::broadcast_between_processes(int dimension, const std::vector<Message>& messages) {
  Rank& rank = ranks[0];
  const auto is_mine = [&](const Message& message) { return message.root == rank.coordinates[dimension]; };
  const auto buffer = [&](const Message& message) {
    return pinned_twin_ == nullptr
               ? message.data
               : Bytes::run(pinned_twin_ + (message.data.data - memory_), message.data.size());
  };
  const auto stage = [&](bool is_upload) {
    for (const Message& message : messages) {
      if (pinned_twin_ != nullptr && is_mine(message) != is_upload)
        rank.device.transfer(buffer(message), message.data, is_upload, Band());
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

void RankGrid::do_slice() {
  if (slices_done_ == slices_) return;
  const double from = slices_done_++;
  deferred_(from / slices_, (from + 1) / slices_);
}

void RankGrid::catch_up() {
  if (slices_done_ < slices_) deferred_(static_cast<double>(slices_done_) / slices_, 1);
  slices_done_ = slices_;
}

void RankGrid::defer(std::function<void(double, double)> work) {
  deferred_ = std::move(work);
  slices_ = max(std::exchange(broadcasts_, 0), 1), slices_done_ = 0;
  ++steps_;
  for (Rank& rank : ranks) rank.arena = empty_arenas_[rank.index].steps[steps_ % 2];
}

int RankGrid::finish() {
  catch_up();
  schedule_.finish();
  agree();
  empty_arenas();
  broadcasts_ = 0;
  int info = 0;
  for (Rank& rank : ranks) info = earlier_info(info, rank.device.read(rank.info));
  if (network_ == nullptr) return info;
  info = network_->min(info == 0 ? INT_MAX : info);
  return info == INT_MAX ? 0 : info;
}

}  // namespace GABBRO_BACKEND

template <class Space>
std::vector<int> devices_of(const std::vector<Space>& instances) {
  std::vector<int> devices;
  devices.reserve(instances.size());
  for (const Space& exec : instances) devices.push_back(backend::stream_id(exec).device);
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
