// One offloaded call: its Stations and the memory that it gets on them.
#pragma once

#include <gabbro/detail/spread.hpp>
#include <schedule/steps.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

using Host = Kokkos::DefaultHostExecutionSpace;

/// An algorithm writes a part of the caller's matrices only when that part is final, and notes how far it has
/// come. So when memory fails, wherever that is, the host can go on from there.
class Job {
 public:
  /// `order` is the largest extent of the matrices.
  Job(const std::vector<Exec>& instances, const offload::Options& options, Index order);

  Schedule schedule;
  const Index panel_width;

  struct Site {
    Station& station;
    Arena arena;
  };

  /// Finds equal rooms of up to `wanted` bytes, on the Stations that can have the `needed` ones. If there are
  /// none, the rest of the call is the host's. Earlier rooms are given up.
  std::vector<Site> reserve(Index wanted, Index needed);

  /// Whether the steps that have been queued so far will all run.
  bool is_sound() const { return schedule.is_sound(); }

  offload::Result result(int info) const;

 private:
  /// The budget, or the free memory, of a Station's device is shared by the Stations there.
  Index allowance(const Station& station, Index wanted) const;

  Index budget_;
};

/// The op(A) X = alpha B of trsm. It waits.
template <class T>
void solve(Job& job, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b);

}  // namespace gabbro::detail::GABBRO_BACKEND
