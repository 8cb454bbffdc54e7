// Where a GPU splits a problem, and what it gives to its vendor's GEMM. Measured on an H100 80GB HBM3.
#pragma once

#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail::gpu {

struct Splitting {
  using Device = Kokkos::DefaultExecutionSpace;

  /// A team of a kernel with a thread to an item.
  static constexpr int plain_threads = 256;
  /// The rows of tiles that a GEMM works through together, to share operands in the cache.
  static constexpr int band = 8;
  /// The m n k from which a GEMM goes to the vendor.
  static constexpr Index min_vendor_volume = 1 << 18;

  /// The right-hand sides that a small factorization has in scratch at a time.
  static constexpr int few_columns = 2;
  /// The most right-hand sides that are solved in the same launch as a small factorization.
  static constexpr Index max_fused_columns = Index{2} * few_columns;
  /// Whether lanes share a column in solves and row swaps with few right-hand sides.
  static constexpr bool lanes_share_columns = true;
  /// Whether a block on Cholesky's diagonal is first tried without the branches for unusual pivots.
  static constexpr bool speculates = true;
  /// The rows that a thread takes when trmm repeats a column that is not finite.
  static constexpr int repaired_rows = 16;
  /// The orders at which a batch is not offered to the vendor's GEMM.
  static bool prefers_own_product(const Device& /*exec*/, Index order, Index /*result_order*/) {
    return order < 40 && order != 32;
  }

  /// How much of a batch the pivoted LU halves at a time.
  static Index matrices_at_once(const Device& /*exec*/, Index /*bytes_each*/) { return Index{1} << 40; }
  /// The diagonal blocks of a herk, which one launch of tiles computes while GEMM does the rest.
  static Index triangle_block(const Device& /*exec*/, Index rows, Index cols, Index depth) {
    return rows * cols * depth <= Index{1} << 29 ? cols : 256;
  }
  /// The order under which the other blocks of one size are a batch.
  static constexpr Index largest_batched_block = 2048;
  /// Where the recursions of trsm and potrf stop.
  static bool solves_in_one_launch(const Device& /*exec*/, Index right_hand_sides, Index order) {
    return order <= (right_hand_sides > 5000 ? 1280 : 2560) || right_hand_sides <= 512;
  }
  static bool factors_in_one_launch(const Device& /*exec*/, Index rows, Index cols) {
    return cols <= 1280 || rows <= 8704;
  }

  /// A team of a cooperative launch: for a panel in memory, and in registers.
  static constexpr int grid_threads = 128, panel_threads = 256;
  /// The rows of a panel in memory that are worth another team.
  static constexpr int grid_rows = grid_threads;
  /// Whether a panel of QR is held in registers if it fits, and its columns.
  static constexpr bool has_register_panels = true;
  template <class T>
  static constexpr int panel_width = sizeof(T) <= 8 ? 32 : 16;
  /// The rows that a team of trsv takes.
  template <class T>
  static constexpr int column_block = sizeof(T) <= 8 ? 64 : 32;
  /// The columns of a panel of LU, and of a block.
  template <class T>
  static constexpr int lu_width = panel_width<T> / 2;
  template <class T>
  static constexpr int lu_block = 4 * lu_width<T>;
  /// The columns of the next slab, when so many are left. Unless it is the last, they divide those of the one
  /// before it. A wider slab has a quicker GEMM and fewer passes of swaps, but is harder to hide.
  template <class T>
  static Index lu_slab(Index rows, Index cols) {
    if (cols <= 512 || rows * cols <= Index{1536} * 1536) return cols;
    return cols > 18000 ? 1024 : cols > 7000 ? 512 : cols > 5500 ? 256 : cols > 3000 ? 128 : lu_block<T>;
  }
  /// The teams that a block of LU keeps to if it can, and those that it has work for.
  static constexpr int few_teams = 16;
  static int block_teams(Index rows, Index cols) {
    return static_cast<int>(min<Index>(ceil_div(rows, 128) + cols / 32, few_teams));
  }
  /// The columns of L that take each slab's swaps at once. They are whole slabs.
  static Index swapped_group(Index cols) { return cols <= 4096 ? cols : 2048; }
  /// The rows and columns that one launch of unpivoted LU finishes.
  static Index unpivoted_steps(const Device& /*exec*/, Index order) { return order <= 4096 ? order : 1024; }
  /// Whether row swaps are many enough to be made as one permutation.
  static bool permutes(Index swaps, Index rows, Index cols) {
    return swaps >= (cols >= 512 ? 512 : 2048) && 4 * swaps >= rows;
  }
  /// The teams of unpivoted LU on each multiprocessor, or 0 for a team to each tile.
  static int unpivoted_residents(Index order) { return order <= 2400 ? 1 : order <= 7000 ? 2 : 0; }
  /// The threads that share a row of a panel of sytrf, and the most columns that their registers hold.
  static constexpr int ldl_lanes = 2;
  template <class T>
  static constexpr int ldl_slots = sizeof(T) <= 8 ? 128 : 64;
  /// The columns of such a panel. They are even, which keeps the rest aligned for the vendor's GEMM.
  template <class T>
  static Index ldl_width(Index rows) {
    return rows <= 2048 ? 62 : ldl_slots<T> - 2;
  }
  /// The blocks that go through the workspace: in trmm and sytrs, in an inverse, and in hegst.
  static Index copied_triangle() { return 512; }
  static Index inverse_block(Index order) { return order <= 4096 ? 1024 : 2048; }
  static Index standard_block() { return 2048; }
  /// The columns of a host matrix that are moved and factored at a time.
  static Index offload_width(Index order) { return order <= 2048 ? 512 : 1024; }
  /// The tallest panel of a distributed LU or QR that one rank factors alone. At 25 GB/s, sending it there
  /// and back takes 40 microseconds a column, about what a search for a pivot across the ranks is taken to
  /// cost.
  static constexpr Index max_gathered_rows = 65536;

  /// The columns of a panel of QR in memory.
  template <class T>
  static constexpr int streamed_width = panel_width<T> / 2;
  /// Whether a panel is first tried by its Gram matrix. A short one is seldom conditioned well enough.
  static bool tries_gram(Index rows, Index cols) { return cols >= 12 && rows >= 4 * cols; }
  /// The reflectors in a block when factoring, or 0 for single panels; and when applying Q.
  static Index qr_block(Index rows, Index cols) {
    const Index size = rows * cols >> 20;
    return cols <= 512 || size < 8 ? 0 : size < 12 ? 128 : size < 100 ? 256 : 512;
  }
  /// Whether the next block, which is then no single panel, is factored beside the update.
  static bool qr_looks_ahead(Index rows, Index cols) { return min(rows, cols) >= 3200; }
  static Index applied_block(Index /*rows*/, Index /*cols*/) { return 256; }
  /// The rows in a slice of V^H C, which is then a batch of GEMMs that fills the device.
  static Index slice_length(const Device& /*exec*/, Index m, Index n, Index depth) {
    const Index slices = 264 / (ceil_div(m, 64) * ceil_div(n, 64));
    return depth <= 32768 || slices < 3 ? depth : round_up(max<Index>(depth / slices, 256), 32);
  }
  /// For gehrd and gebrd: a team; the vectors that a panel gathers before an update; the columns that a
  /// group of lanes reads at once; and the fewest that it sums.
  static constexpr int reduction_threads = 256, reduction_depth = 64, columns_together = 4, min_range = 16;

  /// Whether trsm takes NarrowTile.
  template <class T>
  static bool is_narrow(const Device& /*exec*/, Index right_hand_sides, Index order) {
    return right_hand_sides <= 64 || right_hand_sides * order <= (is_complex<T> ? 1 << 18 : 1 << 20);
  }
  /// Whether potrf takes LoneTile. A second team on the multiprocessor would only slow the chain of pivots
  /// down.
  template <class T>
  static bool is_paced_by_pivots(Index rows) {
    return rows <= (is_complex<T> ? 3200 : 5120);
  }
  /// Whether a batch's trsm may take one of CloserTiles, and otherwise whether it takes SmallTile.
  static bool tries_closer_tiles(Index right_hand_sides, Index order) {
    return order <= 96 && right_hand_sides > 32;
  }
  static bool prefers_small_tiles(Index right_hand_sides, Index order) {
    return order <= 96 && (right_hand_sides <= 32 || (right_hand_sides > 64 && right_hand_sides <= 96));
  }

  /// The columns of all of a batch's B under which row swaps are cut finer, to fill the device.
  static constexpr Index few_swapped_columns = 1 << 17;
  /// The columns that a thread swaps at a time.
  template <class T>
  static constexpr int swapped_columns = sizeof(T) <= 8 ? 16 : 8;
  /// A team of norms and gemv has this many groups of lanes, and each lane a run of this length.
  static constexpr int summing_lanes = 32, summing_groups = 4, summing_run = 8;
  /// The rows that a thread of a panel of QR in memory loads at once.
  static constexpr int streamed_rows = 2;
  /// The most teams of a sparse sweep, and the entries that a thread of an SpMV loads at once.
  static constexpr int max_sparse_teams = 1 << 14;
  template <class T>
  static constexpr int spmv_depth = sizeof(T) <= 8 ? 6 : 4;
  /// The passes that a team of a sparse sweep makes, of so many in all. A short vector wants all of the GPU
  /// at once, and a long one few sums to gather.
  static Index sparse_passes(Index total) { return min<Index>(max<Index>(total / 1024, 1), 8); }
  /// The steps that a sparse solver queues before the host first checks convergence, and the most between two
  /// checks.
  static constexpr int steps_to_first_check = 4, max_steps_between_checks = 32;
  /// The scratch that a thread of a sparse matrix product has: for column indices, and for sums. An odd
  /// number keeps neighbouring rows on different banks.
  static constexpr int columns_per_lane = 16, sums_per_lane = 7;
  /// A team's table that finds a column in a row of the product. Only a team of one thread can have more than
  /// one.
  static constexpr int position_hints = 1;
  /// The levels of a sparse triangular solve that have teams at a time. Those beyond the first load their
  /// rows meanwhile, and more would only crowd the cache with their polling.
  static constexpr int levels_in_flight = 8;
  /// The scratch in which a team of a batched Krylov method keeps its vectors, and the teams that should
  /// fit a multiprocessor.
  static constexpr int krylov_scratch_bytes = 40 * 1024, krylov_residents = 4;
};

}  // namespace gabbro::detail::gpu
