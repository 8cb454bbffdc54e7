// The memory that is kept for an execution space instance between calls.
#pragma once

#include <backend.hpp>
#include <memory>
#include <mutex>
#include <vector>

namespace gabbro::detail::GABBRO_BACKEND {

/// The most workspace that copies take, where a routine can go through its matrices a part at a time.
inline constexpr Index room_for_copies = Index{1} << 28;

struct Equipment;

/// Holds an instance's workspace while a routine queues its kernels, so that two host threads on one
/// instance take turns. A thread may hold it more than once.
class Workspace {
 public:
  explicit Workspace(const Exec& exec);
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// `count` integers that are zero when the next kernel on the instance starts, until they are asked for
  /// again.
  int* zeroed_counters(Index count);
  void reserve_counters(Index count);

  /// Room that nothing else is given while this Workspace exists.
  void* space(Index bytes);

  /// A column-major matrix in such room, whose columns are aligned as vendors like them.
  template <class T>
  Matrix<T> matrix(Index rows, Index cols) {
    const Index ld = cols == 1 ? rows : round_up(rows, 4);
    return {static_cast<T*>(space(ld * cols * static_cast<Index>(sizeof(T)))), rows, cols, 1, ld};
  }
  /// The same in the order of `like`'s elements.
  template <class T>
  Matrix<T> matrix_like(const Matrix<T>& like) {
    return like.by_columns() ? matrix<T>(like.rows, like.cols) : matrix<T>(like.cols, like.rows).transposed();
  }

  backend::VendorBlas& vendor_blas();

  /// What the Stations on this instance have left for the next ones.
  std::vector<std::shared_ptr<Equipment>>& spare_equipment();

  struct Cache;

 private:
  const Exec& exec_;
  std::shared_ptr<Cache> cache_;
  std::unique_lock<std::recursive_mutex> lock_;
  std::size_t spaces_taken_ = 0;
};

/// Queues the zeroing of one column of integers.
void set_to_zero(const Exec& exec, Matrix<int> column);
inline void set_to_zero(const Exec& exec, int* info) { set_to_zero(exec, {info, 1, 1, 1, 1}); }

}  // namespace gabbro::detail::GABBRO_BACKEND
