// What the algorithms on a grid need of the processes that it spans. gabbro::mpi implements it.
#pragma once

#include <array>
#include <gabbro/types.hpp>
#include <string>

namespace gabbro::detail {

class Network {
 public:
  std::array<int, 2> shape{}, coordinates{};
  bool takes_any_pointer = false;  ///< and not only pinned ones on the host

  /// Among the processes that differ from this one only in `dimension`, where `root` is a coordinate along
  /// that.
  virtual void start_broadcast(int dimension, int root, char* data, Index bytes) = 0;
  virtual void finish_broadcasts() = 0;

  /// Throws the same Error on every process if any has a complaint.
  virtual void agree(const char* routine, const std::string& complaint) = 0;
  virtual int min(int value) = 0;

 protected:
  ~Network() = default;
};

}  // namespace gabbro::detail
