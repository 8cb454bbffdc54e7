// The Network of an MPI communicator.
#pragma once

#include <gabbro/detail/mpi_collective.hpp>

namespace gabbro::mpi {

class Ranks final : public detail::Network {
 public:
  Ranks(MPI_Comm communicator, int rows, int cols, Order order, Transport transport);

  void start_broadcast(int dimension, int root, char* data, Index bytes) override;
  void finish_broadcasts() override;
  void agree(const char* routine, const std::string& complaint) override;
  int min(int value) override;

  /// Throws on every rank unless all have the same values.
  void compare(const char* routine, const detail::SharedValues& values);

  bool is_staged = false;  ///< even on the host
  bool is_direct = false;
  Index received_bytes = 0;

 private:
  struct Communicator {
    MPI_Comm handle = MPI_COMM_NULL;

    Communicator() = default;
    ~Communicator();
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
  };

  Communicator all_;
  std::array<Communicator, 2> lines_;  ///< the ranks that differ only in that dimension
  int rank_ = 0, size_ = 0;
  std::vector<MPI_Request> requests_;
};

}  // namespace gabbro::mpi
