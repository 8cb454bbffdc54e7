#include <distributed/mpi/ranks.hpp>
#include <gabbro/detail/require.hpp>
#include <gpu_aware.hpp>

namespace gabbro::mpi {
namespace {

using detail::require;

/// MPI counts in int, and some implementations fail on more bytes than that however they are counted.
constexpr Index longest_message = Index{1} << 30;

/// More than any call has. It is fixed, so that ranks which make different calls still meet.
constexpr std::size_t max_values = 48;

/// MPI comes back with a failure only if the caller's communicator has asked it to.
void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(std::string("gabbro::mpi: MPI failed: ") + text.data());
}

bool is_running() {
  int has_started = 0, has_ended = 0;
  MPI_Initialized(&has_started), MPI_Finalized(&has_ended);
  return has_started != 0 && has_ended == 0;
}

}  // namespace

Ranks::Communicator::~Communicator() {
  if (handle != MPI_COMM_NULL && is_running()) MPI_Comm_free(&handle);
}

Ranks::Ranks(MPI_Comm communicator, int rows, int cols, Order order, Transport transport) {
  const char* const routine = "mpi::Grid";
  require(is_running(), routine, "MPI has not been initialized, or has been finalized");
  require(communicator != MPI_COMM_NULL, routine, "the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  check(MPI_Comm_test_inter(communicator, &joins_two_groups));
  require(joins_two_groups == 0, routine, "the communicator is an intercommunicator");
  check(MPI_Comm_dup(communicator, &all_.handle));
  check(MPI_Comm_rank(all_.handle, &rank_));
  check(MPI_Comm_size(all_.handle, &size_));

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
    check(MPI_Comm_split(all_.handle, coordinates[1 - dimension], coordinates[dimension],
                         &lines_[dimension].handle));
  is_staged = transport == Transport::Staged;
  is_direct = transport == Transport::Direct ||
              (!is_staged && min(backend::mpi_takes_device_pointers() ? 1 : 0) == 1);
}

void Ranks::start_broadcast(int dimension, int root, char* data, Index bytes) {
  if (root != coordinates[dimension]) received_bytes += bytes;
  for (Index done = 0; done < bytes; done += longest_message) {
    check(MPI_Ibcast(data + done, static_cast<int>(std::min(bytes - done, longest_message)), MPI_BYTE, root,
                     lines_[dimension].handle, &requests_.emplace_back(MPI_REQUEST_NULL)));
  }
}

void Ranks::finish_broadcasts() {
  check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
  requests_.clear();
}

int Ranks::min(int value) {
  check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, all_.handle));
  return value;
}

void Ranks::agree(const char* routine, const std::string& complaint) {
  const int first = min(complaint.empty() ? size_ : rank_);
  if (first == size_) return;
  std::array<char, 1024> text{};
  complaint.copy(text.data(), text.size() - 1);
  check(MPI_Bcast(text.data(), text.size(), MPI_CHAR, first, all_.handle));
  require(false, routine, "on rank ", first, ", ", text.data());
}

void Ranks::compare(const char* routine, const detail::SharedValues& values) {
  // The largest of the complements gives the least.
  std::array<std::int64_t, 2 * max_values> bounds{};
  for (std::size_t v = 0; v < max_values; ++v) {
    bounds[2 * v] = v < values.size() ? values[v].second : 0;
    bounds[2 * v + 1] = ~bounds[2 * v];
  }
  check(MPI_Allreduce(MPI_IN_PLACE, bounds.data(), bounds.size(), MPI_INT64_T, MPI_MAX, all_.handle));
  for (std::size_t v = 0; v < values.size(); ++v)
    require(bounds.at(2 * v) == ~bounds[2 * v + 1], routine, values[v].first,
            " is not the same on all ranks");
}

Grid::Grid(MPI_Comm communicator, int rows, int cols, Order order, Transport transport)
    : ranks_(std::make_shared<Ranks>(communicator, rows, cols, order, transport)) {}

int Grid::rows() const { return ranks_->shape[0]; }
int Grid::cols() const { return ranks_->shape[1]; }
int Grid::row() const { return ranks_->coordinates[0]; }
int Grid::col() const { return ranks_->coordinates[1]; }
bool Grid::is_direct() const { return ranks_->is_direct; }
Index Grid::received_bytes() const { return ranks_->received_bytes; }

}  // namespace gabbro::mpi
