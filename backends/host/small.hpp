// The host's tuning constants for the batched eigensolvers and the band solvers. gpu/small.hpp explains them.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::on_host {

struct SmallTuning {
  static constexpr int lanes = 1, problems_per_group = 4, scratch_bytes = 200000;
  static constexpr int preferred_bytes = scratch_bytes;

  template <class T>
  using Cell = backend::Pack<T>;
  template <class T>
  static T total(const Cell<T>& cell) {
    T parts[Cell<T>::size];
    cell.store(parts);
    for (int count = Cell<T>::size / 2; count > 0; count /= 2) {
      for (int e = 0; e < count; ++e) parts[e] += parts[e + count];
    }
    return parts[0];
  }

  static constexpr int reducing_threads(bool /*is_svd*/) { return 1; }
  static constexpr int substituting_threads = 1, iterating_threads = 1, iterating_residents = 1,
                       fused_sweeps = 0;
  static Index staged_at_once(const Exec& exec, Index bytes_each) {
    return Tuning::matrices_at_once(exec, bytes_each);
  }
  static bool prefers_one_by_one(Index least_extent, Index /*greatest_extent*/) { return least_extent > 256; }

  /// They lie side by side, so that one SIMD instruction serves several.
  template <class T>
  static constexpr int tridiagonal_systems = 8;
  static constexpr int column_threads = 1, column_residents = 1, column_bytes = 44000, min_column_teams = 256;
  /// It takes ten times the arithmetic.
  static bool prefers_partition(Index /*n*/, Index /*right_hand_sides*/) { return false; }

  /// In place, each element of an interleaved band would take a cache line of its own.
  static bool prefers_windows(bool is_interleaved) { return is_interleaved; }
  static constexpr int widest_unblocked = 64;
};

}  // namespace gabbro::detail::on_host
