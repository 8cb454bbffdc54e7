// How an algorithm takes workspace, and states how much it will take.
#pragma once

#include <runtime/context.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The most workspace that copies take, where a routine can go through its matrices a part at a time.
inline constexpr Index max_copy_bytes = Index{1} << 28;

/// The leading dimension of a matrix in the workspace, whose columns are aligned as vendors like them.
constexpr Index padded(Index extent) { return extent < 4 ? extent : round_up(extent, 4); }

/// The most that a matrix of up to these extents takes, in either layout. Bounds are sums of these.
template <class T>
constexpr Index matrix_bytes(Index rows, Index cols = 1) {
  return WorkspaceStack::footprint(padded(rows) * padded(cols) * static_cast<Index>(sizeof(T)));
}

/// Queues the zeroing of one column of integers.
void set_to_zero(const Context& context, Matrix<int> column);
inline void set_to_zero(const Context& context, int* info) { set_to_zero(context, {info, 1, 1, 1, 1}); }

/// A frame of the stream's stack. What it takes is given back when it is destroyed. That is safe although
/// kernels are still queued, since whatever reuses the memory is queued behind them.
class Workspace {
 public:
  explicit Workspace(const Context& owner) : context(owner), start_(stack().top()) {}
  ~Workspace() { stack().pop_to(start_); }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const Context& context;

  void* take(Index bytes) { return stack().take(context.exec, bytes); }

  /// Column-major.
  template <class T>
  Matrix<T> matrix(Index rows, Index cols) {
    const Index ld = cols == 1 ? rows : padded(rows);
    return {static_cast<T*>(take(ld * cols * static_cast<Index>(sizeof(T)))), rows, cols, 1, ld};
  }
  /// In the layout of `like`.
  template <class T>
  Matrix<T> matrix_like(const Matrix<T>& like) {
    return like.by_columns() ? matrix<T>(like.rows, like.cols) : matrix<T>(like.cols, like.rows).transposed();
  }

  /// Integers that are zero when the next kernel starts.
  int* zeroed_counters(Index count) {
    const auto counters = matrix<int>(count, 1);
    set_to_zero(context, counters);
    return counters.data;
  }

 private:
  WorkspaceStack& stack() const { return context.state().stack; }

  WorkspaceStack::Position start_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
