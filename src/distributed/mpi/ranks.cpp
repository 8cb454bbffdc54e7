#include <distributed/mpi/ranks.hpp>
#include <gabbro/detail/require.hpp>
#include <gpu_aware.hpp>

namespace gabbro::mpi {
namespace {

using detail::require;

/// MPI counts in int, and some implementations fail on more bytes than that however they are counted.
constexpr Index longest_message = Index{1} << 30;

/// More than any call has. It is fixed, so that ranks which make different calls still meet.
constexpr std::size_t max_values = 64;

/// Calls f(first, count) on the pieces of a message of so many elements.
template <class F>
void for_each_piece(Index count, Index element_bytes, const F& f) {
  const Index longest = longest_message / element_bytes;
  for (Index done = 0; done < count; done += longest)
    f(done, static_cast<int>(std::min(count - done, longest)));
}

bool is_running() {
  int has_started = 0, has_ended = 0;
  MPI_Initialized(&has_started), MPI_Finalized(&has_ended);
  return has_started != 0 && has_ended == 0;
}

}  // namespace

void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(std::string("gabbro::mpi: MPI failed: ") + text.data());
}

Communicator::~Communicator() {
  if (handle != MPI_COMM_NULL && is_running()) MPI_Comm_free(&handle);
}

Ranks::Ranks(MPI_Comm communicator, int rows, int cols, Order order, Transport transport) : order_(order) {
  const char* const routine = "mpi::Grid";
  require(is_running(), routine, "MPI has not been initialized, or has been finalized");
  require(communicator != MPI_COMM_NULL, routine, "the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  check_mpi(MPI_Comm_test_inter(communicator, &joins_two_groups));
  require(joins_two_groups == 0, routine, "the communicator is an intercommunicator");
  check_mpi(MPI_Comm_dup(communicator, &all_.handle));
  check_mpi(MPI_Comm_rank(all_.handle, &rank_));
  check_mpi(MPI_Comm_size(all_.handle, &size_));

  // From here on every rank has the same arguments, and so comes to the same verdict.
  compare(routine, {{"rows", rows},
                    {"cols", cols},
                    {"order", static_cast<int>(order)},
                    {"transport", static_cast<int>(transport)}});
  require(rows > 0 && Index{rows} * cols == size_, routine, "it is ", rows, " x ", cols,
          " but the communicator has ", size_, " ranks");
  detail::check_option(routine, "order", static_cast<int>(order), 1);
  detail::check_option(routine, "transport", static_cast<int>(transport), 2);

  shape = {rows, cols};
  coordinates = order == Order::RowMajor ? std::array{rank_ / cols, rank_ % cols}
                                         : std::array{rank_ % rows, rank_ / rows};
  for (const int dimension : {0, 1})
    check_mpi(MPI_Comm_split(all_.handle, coordinates[1 - dimension], coordinates[dimension],
                             &lines_[dimension].handle));
  is_staged = transport == Transport::Staged;
  is_direct = transport == Transport::Direct ||
              (!is_staged && min(backend::mpi_takes_device_pointers() ? 1 : 0) == 1);
}

int Ranks::rank_of(int process) const {
  return order_ == Order::RowMajor ? process : process / shape[1] + process % shape[1] * shape[0];
}

void Ranks::count_received(Index bytes, int messages) {
  received_bytes += bytes * messages, received_messages += bytes > 0 ? messages : 0;
}

void Ranks::start_broadcast(int dimension, int root, char* data, Index bytes) {
  if (root != coordinates[dimension]) count_received(bytes);
  for_each_piece(bytes, 1, [&](Index first, int count) {
    check_mpi(MPI_Ibcast(data + first, count, MPI_BYTE, root, lines_[dimension].handle, new_request()));
  });
}

void Ranks::start_all_gather(int dimension, char* table, Index bytes) {
  if (bytes * shape[dimension] > longest_message) {
    for (int root = 0; root < shape[dimension]; ++root)
      start_broadcast(dimension, root, table + root * bytes, bytes);
  } else if (bytes > 0) {
    count_received(bytes, shape[dimension] - 1);
    check_mpi(MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, table, static_cast<int>(bytes), MPI_BYTE,
                             lines_[dimension].handle, new_request()));
  }
}

void Ranks::start_send(int process, const char* data, Index bytes) {
  for_each_piece(bytes, 1, [&](Index first, int count) {
    check_mpi(MPI_Isend(data + first, count, MPI_BYTE, rank_of(process), 0, all_.handle, new_request()));
  });
}

void Ranks::start_receive(int process, char* data, Index bytes) {
  count_received(bytes);
  for_each_piece(bytes, 1, [&](Index first, int count) {
    check_mpi(MPI_Irecv(data + first, count, MPI_BYTE, rank_of(process), 0, all_.handle, new_request()));
  });
}

void Ranks::finish_messages() {
  check_mpi(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
  requests_.clear();
}

void Ranks::merge(void* data, Index bytes) {
  for_each_piece(bytes, 1, [&](Index first, int count) {
    check_mpi(
        MPI_Allreduce(MPI_IN_PLACE, static_cast<char*>(data) + first, count, MPI_BYTE, MPI_BOR, all_.handle));
  });
}

// MPI_Allreduce need not give all ranks the same bits.
void Ranks::sum(double* terms, Index count) {
  for_each_piece(count, sizeof(double), [&](Index first, int length) {
    double* const piece = terms + first;
    check_mpi(MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr, length, MPI_DOUBLE,
                         MPI_SUM, 0, all_.handle));
    check_mpi(MPI_Bcast(piece, length, MPI_DOUBLE, 0, all_.handle));
  });
}

int Ranks::min(int value) {
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, all_.handle));
  return value;
}

void Ranks::agree(const char* routine, const std::string& complaint) {
  ++agreements;
  const int first = min(complaint.empty() ? size_ : rank_);
  if (first == size_) return;
  std::array<char, 1024> text{};
  complaint.copy(text.data(), text.size() - 1);
  check_mpi(MPI_Bcast(text.data(), text.size(), MPI_CHAR, first, all_.handle));
  require(false, routine, "on rank ", first, ", ", text.data());
}

const std::string* find_difference(MPI_Comm communicator, const detail::SharedValues& values) {
  // The largest of the complements gives the least.
  std::array<std::int64_t, 2 * max_values> bounds{};
  for (std::size_t v = 0; v < max_values; ++v) {
    bounds[2 * v] = v < values.size() ? values[v].second : 0;
    bounds[2 * v + 1] = ~bounds[2 * v];
  }
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, bounds.data(), bounds.size(), MPI_INT64_T, MPI_MAX, communicator));
  for (std::size_t v = 0; v < values.size(); ++v) {
    if (bounds.at(2 * v) != ~bounds[2 * v + 1]) return &values[v].first;
  }
  return nullptr;
}

void Ranks::compare(const char* routine, const detail::SharedValues& values) const {
  if (const std::string* name = find_difference(all_.handle, values))
    require(false, routine, *name, " is not the same on all ranks");
}

Grid::Grid(MPI_Comm communicator, int rows, int cols, Order order, Transport transport)
    : ranks_(std::make_shared<Ranks>(communicator, rows, cols, order, transport)) {}

int Grid::size() const { return ranks_ ? ranks_->size() : 0; }
int Grid::rows() const { return ranks_ ? ranks_->shape[0] : -1; }
int Grid::cols() const { return ranks_ ? ranks_->shape[1] : -1; }
int Grid::row() const { return ranks_ ? ranks_->coordinates[0] : -1; }
int Grid::col() const { return ranks_ ? ranks_->coordinates[1] : -1; }
bool Grid::is_direct() const { return ranks_ && ranks_->is_direct; }
Index Grid::received_bytes() const { return ranks_ ? ranks_->received_bytes : 0; }
Index Grid::received_messages() const { return ranks_ ? ranks_->received_messages : 0; }

}  // namespace gabbro::mpi
