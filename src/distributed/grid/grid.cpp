#include <distributed/grid/grid.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {

Needs Needs::operator|(const Needs& other) const {
  const auto either = [x = workspace, y = other.workspace](const Context& context) {
    return max(x ? x(context) : 0, y ? y(context) : 0);
  };
  return {max(order, other.order), max(step_bytes, other.step_bytes), max(kept_bytes, other.kept_bytes),
          either};
}

RankGrid::RankGrid(const RankSet<Exec>& given, const Needs& needs)
    : network(given.network), routine_(given.routine), schedule_(given.instances) {
  const Index bytes = Arena::bytes_for<int>(1, 1) + needs.kept_bytes + 2 * needs.step_bytes;
  const bool is_staged = network != nullptr && network->size() > 1 && !network->takes_any_pointer;
  const auto reserve = [&](const Context& context) {
    context.reserve(max(counter_bytes(needs.order), needs.workspace ? needs.workspace(context) : 0));
  };
  try {
    for (DeviceContext& device : schedule_.devices) {
      const Coordinates in_column{static_cast<int>(ranks.size()), 0};
      device.with_context(reserve);
      device.is_urgent = true;
      device.with_context(reserve);
      Arena arena(memory_ = device.memory(bytes), bytes);
      if (is_staged) pinned_twin_ = device.pinned_memory(bytes);
      ranks.push_back({device, ranks.size(), network != nullptr ? network->coordinates : in_column,
                       take_info(device, arena)});
      empty_arenas_.push_back({{arena.split(needs.step_bytes), arena.split(needs.step_bytes)}, arena});
    }
  } catch (const std::exception&) {
    schedule_.fail(std::current_exception());
  }
  require_sound<OutOfMemory>();
  empty_arenas();
}

void RankGrid::empty_arenas() {
  for (Rank& rank : ranks) {
    rank.kept = empty_arenas_[rank.index].kept;
    rank.arena = empty_arenas_[rank.index].steps[steps_ % 2];
  }
}

void RankGrid::agree(const std::string& complaint) {
  if (network != nullptr) return network->agree(routine_, complaint);
  require(complaint.empty(), routine_, complaint);
}

template <class Failure>
void RankGrid::require_sound() {
  try {
    agree(schedule_.is_sound() ? "" : "it cannot go on: " + schedule_.failure());
  } catch (const Error& error) {
    throw Failure(error.what());
  }
}

int RankGrid::neighbour(const Rank& rank, int dimension, int coordinate) const {
  Coordinates place = rank.coordinates;
  place[dimension] = coordinate;
  return place[0] * (network != nullptr ? network->shape[1] : 1) + place[1];
}

Bytes RankGrid::buffer_of(const Bytes& data) const {
  return pinned_twin_ == nullptr || data.empty()
             ? data
             : Bytes::run(pinned_twin_ + (data.data - memory_), data.size());
}

void RankGrid::stage(const Bytes& data, bool is_upload) {
  if (pinned_twin_ != nullptr) ranks[0].device.transfer(buffer_of(data), data, is_upload, Band());
}

char* RankGrid::ready(const Bytes& data, bool is_written) {
  schedule_.await(Access(buffer_of(data), is_written));
  return buffer_of(data).data;
}

void RankGrid::broadcast(int dimension, const Messages& messages) {
  ++broadcasts_;
  broadcast(dimension, messages, true);
}

void RankGrid::broadcast_now(int dimension, const Messages& messages) {
  broadcast(dimension, messages, false);
}

void RankGrid::broadcast(int dimension, const Messages& messages, bool does_slice) {
  if (network == nullptr) {
    for (Rank& rank : ranks) {
      for (std::size_t m = 0; m < messages[rank.index].size(); ++m) {
        const auto& [root, data] = messages[rank.index][m];
        if (root != rank.coordinates[dimension])
          rank.device.fetch(ranks[root].device, messages[root][m].data, data);
      }
    }
    return does_slice ? do_slice() : void();
  }
  const int own = network->coordinates[dimension];
  for (const auto& [root, data] : messages[0]) {
    if (root == own) stage(data, false);
  }
  for (const auto& [root, data] : messages[0])
    network->start_broadcast(dimension, root, ready(data, root != own), data.size());
  if (does_slice) do_slice();
  network->finish_messages();
  for (const auto& [root, data] : messages[0]) {
    if (root != own) stage(data, true);
  }
}

void RankGrid::all_gather(int dimension, int count, const Each<Bytes>& tables) {
  const auto parts = [&](const Bytes& table, int first, int last) {
    const Index each = table.size() / count;
    return Bytes::run(table.data + first * each, (last - first) * each);
  };
  if (network == nullptr) {
    Messages messages(ranks.size());
    for (const Rank& rank : ranks) {
      for (int root = 0; root < count; ++root)
        messages[rank.index].push_back({root, parts(tables[rank.index], root, root + 1)});
    }
    return broadcast_now(dimension, messages);
  }
  const int own = network->coordinates[dimension];
  stage(parts(tables[0], own, own + 1), false);
  network->start_all_gather(dimension, ready(tables[0], true), tables[0].size() / count);
  network->finish_messages();
  stage(parts(tables[0], 0, own), true);
  stage(parts(tables[0], own + 1, count), true);
}

void RankGrid::exchange(const Messages& sent, const Messages& received) {
  if (network == nullptr) {
    for (Rank& rank : ranks) {
      for (const auto& [sender, data] : received[rank.index]) {
        for (const Message& message : sent[sender]) {
          if (message.rank == number(rank)) rank.device.fetch(ranks[sender].device, message.data, data);
        }
      }
    }
    return;
  }
  for (const Message& message : sent[0]) stage(message.data, false);
  for (const auto& [sender, data] : received[0])
    network->start_receive(sender, ready(data, true), data.size());
  for (const auto& [receiver, data] : sent[0]) network->start_send(receiver, ready(data, false), data.size());
  network->finish_messages();
  for (const Message& message : received[0]) stage(message.data, true);
}

std::vector<int> RankGrid::read_alike(int dimension, const Matrix<const int>& column) {
  auto values = ranks[0].device.read(column);
  if (network == nullptr || network->shape[dimension] == 1) return values;
  network->start_broadcast(dimension, 0, reinterpret_cast<char*>(values.data()),
                           column.rows * Index{sizeof(int)});
  network->finish_messages();
  return values;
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

void RankGrid::in_bulk(const std::function<void()>& work) {
  for (Rank& rank : ranks) rank.device.is_urgent = false;
  work();
  for (Rank& rank : ranks) rank.device.is_urgent = true;
}

void RankGrid::defer(std::function<void(double, double)> work) {
  if (backend::is_gpu) return in_bulk([&] { work(0, 1); });
  catch_up();
  deferred_ = std::move(work);
  slices_ = max(broadcasts_, 1), slices_done_ = 0;
}

void RankGrid::next_step() {
  ++steps_, broadcasts_ = 0;
  for (Rank& rank : ranks) rank.arena = empty_arenas_[rank.index].steps[steps_ % 2];
}

int RankGrid::finish() {
  catch_up();
  schedule_.finish();
  require_sound<DeviceFailure>();
  empty_arenas();
  broadcasts_ = 0;
  int info = 0;
  for (Rank& rank : ranks) info = earlier_info(info, rank.device.read(as_matrix(rank.info))[0]);
  if (network == nullptr) return info;
  info = network->min(info == 0 ? INT_MAX : info);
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
