// The Network of an MPI communicator.
#pragma once

#include <gabbro/detail/mpi_collective.hpp>

namespace gabbro::mpi {

/// Throws Error for a failure. MPI comes back with one only if the caller's communicator has asked it to.
void check_mpi(int status);

struct Communicator {
  MPI_Comm handle = MPI_COMM_NULL;

  Communicator() = default;
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
};

/// The first of the values that is not the same on all ranks, or null. They all get the same answer.
const std::string* find_difference(MPI_Comm communicator, const detail::SharedValues& values);

class Ranks final : public detail::Network {
 public:
  Ranks(MPI_Comm communicator, int rows, int cols, Order order, Transport transport);

  void start_broadcast(int dimension, int root, char* data, Index bytes) override;
  void start_all_gather(int dimension, char* table, Index bytes) override;
  void start_send(int process, const char* data, Index bytes) override;
  void start_receive(int process, char* data, Index bytes) override;
  void finish_messages() override;
  void agree(const char* routine, const std::string& complaint) override;
  int min(int value) override;
  void merge(void* data, Index bytes) override;
  void sum(double* terms, Index count) override;

  /// Throws on every rank unless all have the same values.
  void compare(const char* routine, const detail::SharedValues& values) const;

  /// Itself, for a call on this rank's host or on its GPU.
  Network* for_call(bool is_on_host) { return takes_any_pointer = is_on_host ? !is_staged : is_direct, this; }

  MPI_Comm communicator() const { return all_.handle; }

  bool is_staged = false;  ///< even on the host
  bool is_direct = false;
  Index received_bytes = 0, received_messages = 0;
  Index agreements = 0;

 private:
  int rank_of(int process) const;
  void count_received(Index bytes, int messages = 1);
  MPI_Request* new_request() { return &requests_.emplace_back(MPI_REQUEST_NULL); }

  Communicator all_;
  std::array<Communicator, 2> lines_;  ///< the ranks that differ only in that dimension
  Order order_;
  int rank_ = 0, size_ = 0;
  std::vector<MPI_Request> requests_;
};

}  // namespace gabbro::mpi
