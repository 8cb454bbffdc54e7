// What the algorithms on a grid need of the processes that it spans. gabbro::mpi implements it.
#pragma once

#include <array>
#include <gabbro/types.hpp>
#include <string>

namespace gabbro::detail {

/// A row and a column of a grid.
using Coordinates = std::array<int, 2>;

/// A process' number counts along the rows of the grid. A line is the processes that differ from this one
/// only in `dimension`.
class Network {
 public:
  Coordinates shape{}, coordinates{};
  bool takes_any_pointer = false;  ///< and not only pinned ones on the host

  int size() const { return shape[0] * shape[1]; }
  int number() const { return coordinates[0] * shape[1] + coordinates[1]; }

  /// Within a line, where `root` is a coordinate along that.
  virtual void start_broadcast(int dimension, int root, char* data, Index bytes) = 0;
  /// Within a line, whose processes each fill their own `bytes` of the table.
  virtual void start_all_gather(int dimension, char* table, Index bytes) = 0;
  virtual void start_send(int process, const char* data, Index bytes) = 0;
  virtual void start_receive(int process, char* data, Index bytes) = 0;
  virtual void finish_messages() = 0;

  // All processes call the rest together, on the host's memory.

  /// Throws the same Error on every process if any has a complaint.
  virtual void agree(const char* routine, const std::string& complaint) = 0;
  virtual int min(int value) = 0;
  /// Joins their bytes by a bitwise or. So each can fill its own entries of a table of zeros.
  virtual void merge(void* data, Index bytes) = 0;
  virtual void sum(double* terms, Index count) = 0;

 protected:
  ~Network() = default;
};

}  // namespace gabbro::detail
