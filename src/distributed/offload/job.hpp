// One offloaded call: its DeviceContexts and the memory that it gets on them.
#pragma once

#include <distributed/schedule/steps.hpp>
#include <gabbro/detail/distributed.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

using Host = Kokkos::DefaultHostExecutionSpace;

/// For the work that is left to the host.
inline ContextFor<Host> host_context() { return ContextFor<Host>(Host()); }

/// An algorithm writes a part of the caller's matrices only when that part is final, and notes how far it has
/// come. So when memory fails, wherever that is, the host can go on from there.
class Job {
 public:
  /// `order` is the largest extent of the matrices.
  Job(const std::vector<Exec>& instances, const offload::Options& options, Index order);

  Schedule schedule;
  const Index panel_width;
  /// What buffers leave of a device's free memory for a workspace that grows with the rows, up to half of it.
  Index set_aside = 0;

  struct Site {
    DeviceContext& device;
    Arena arena;
  };

  /// Finds equal buffers of up to `wanted` bytes, on the DeviceContexts that can have the `needed` ones. If
  /// there are none, the rest of the call is the host's. Earlier buffers are given up.
  std::vector<Site> reserve(Index wanted, Index needed);

  /// Whether every DeviceContext is likely to get so many bytes.
  bool fits(Index bytes) const;

  /// Whether the steps that have been queued so far will all run.
  bool is_sound() const { return schedule.is_sound(); }

  offload::Result result(int info) const;

 private:
  /// The budget, or the free memory, of a DeviceContext's device is shared by the DeviceContexts there.
  Index allowance(const DeviceContext& device, Index wanted) const;

  Index budget_;
};

/// The op(A) X = alpha B of trsm. It waits.
template <class T>
void solve(Job& job, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b);

}  // namespace gabbro::detail::GABBRO_BACKEND
