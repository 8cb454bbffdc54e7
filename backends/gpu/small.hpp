// A GPU's tuning constants for the batched eigensolvers and the band solvers, measured on an H200.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

struct GpuSmallTuning {
  /// The threads of a team that is divided into groups of lanes, and the most scratch that it takes.
  static constexpr int lanes = 32, scratch_bytes = 47000;
  /// A group gets more lanes until its team needs no more scratch than this, so that enough teams are
  /// resident.
  static constexpr int preferred_bytes = 22000;

  /// The eigenproblems or SVDs that a group takes turns with.
  static constexpr int problems_per_group = 1;
  /// What a lane computes on at once, and the sum of its elements. The host's is a SIMD register of rows.
  template <class T>
  using Cell = T;
  template <class T>
  GABBRO_KERNEL static T total(const T& cell) {
    return cell;
  }

  /// The teams that reduce a matrix in global memory. The tridiagonal reduction needs more registers.
  static constexpr int reducing_threads(bool is_svd) { return is_svd ? 256 : 128; }
  /// The teams that iterate on it, and those that solve with a wide band.
  static constexpr int iterating_threads = 128, substituting_threads = 256;
  /// The sweeps of the QR iteration that are applied in one pass over the vectors.
  static constexpr int fused_sweeps = 16;
  /// How many matrices take those stages together, at this much workspace each. A multiprocessor needs
  /// several.
  static Index staged_at_once(const Exec& /*exec*/, Index bytes_each) {
    return max<Index>(min(max<Index>((Index{1} << 28) / bytes_each, 1056), (Index{1} << 32) / bytes_each), 1);
  }
  /// Whether a matrix does better with the whole device to itself, one after the other.
  static bool prefers_one_by_one(Index least_extent, Index greatest_extent) {
    return least_extent > 768 || (least_extent > 32 && greatest_extent > 16384);
  }

  /// The tridiagonal systems of a team.
  template <class T>
  static constexpr int tridiagonal_systems = 128 / sizeof(T);
  /// A team that holds whole right-hand sides of one tridiagonal matrix.
  static constexpr int column_threads = 128, column_bytes = 44000;
  /// So many such teams keep the last wave of them short.
  static constexpr int min_column_teams = 8192;
  /// Whether one tridiagonal system is split among threads.
  static bool prefers_partition(Index n, Index right_hand_sides) {
    return n >= 2048 && right_hand_sides <= 256;
  }

  /// Whether narrow bands go through scratch.
  static bool prefers_windows(bool /*is_interleaved*/) { return true; }
  /// The most subdiagonals of a band that is factored without blocks, if it does not go through scratch.
  static constexpr int widest_unblocked = -1;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
