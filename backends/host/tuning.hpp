// The host's tuning constants, measured on an AMD EPYC with AVX2. gpu/shapes.hpp, gpu/splitting.hpp and
// cuda/tuning.hpp say what each means.
#pragma once

#include <host/accumulator.hpp>
#include <host/launch.hpp>
#include <host/runs.hpp>
#include <host/vendor_blas.hpp>
#include <tuple>

namespace gabbro::detail::on_host {

struct Tuning {
  using Host = Kokkos::DefaultHostExecutionSpace;

  template <class T, int Rows, int Cols>
  struct TileOf {
    using Scalar = T;
    using Cell = backend::Pack<T>;
    static constexpr int rows = Rows, cols = Cols;
    static constexpr int threads = 1, resident = 1;
    static constexpr int depth = sizeof(T) == 16 ? 48 : 96, stages = 1;
    static constexpr int strip = 12, block_row_lanes = 1, block_col_lanes = 1;
    static constexpr int grain = max(strip, backend::block_rows<T>);
  };
  /// A core with AVX-512 has at least 1 MB of second-level cache.
  static constexpr int tile_order = backend::vector_bytes == 64 ? 288 : 192;
  template <class T>
  using ProductTile =
      std::conditional_t<sizeof(T) == 16, TileOf<T, 96, 96>, TileOf<T, tile_order, tile_order>>;
  template <class T>
  using SolveTile = ProductTile<T>;
  template <class T>
  using NarrowTile = TileOf<T, 96, ProductTile<T>::cols>;
  template <class T>
  using CholeskyTile = ProductTile<T>;
  template <class T>
  using LoneTile = ProductTile<T>;
  template <class T>
  using BatchTile = std::conditional_t<sizeof(T) == 16, TileOf<T, 96, 96>, TileOf<T, 144, 144>>;
  template <class T>
  using SmallTile = BatchTile<T>;

  template <class T, int Size>
  struct SizeClass {
    using Scalar = T;
    using Cell = backend::Pack<T>;
    template <class U>
    using Runs = backend::Runs<U>;
    static constexpr int size = Size, smallest = 1, row_lanes = 1, col_lanes = 1;
    static constexpr int lanes = 1, threads = 1, resident = 1, matrices = Cell::size;
    /// How far ahead a batch of small matrices is fetched.
    static constexpr int prefetched_bytes = 8192;
  };
  template <class T>
  using LaneClasses =
      std::tuple<SizeClass<T, 4>, SizeClass<T, 8>, SizeClass<T, 12>, SizeClass<T, 16>, SizeClass<T, 32>>;
  template <class T>
  using TeamClasses = std::tuple<>;
  template <class T>
  using InterleavedClasses = std::tuple<>;
  template <class T>
  using InterleavedProducts = std::tuple<>;
  template <class T>
  using InterleavedSolves = std::tuple<>;
  template <class T>
  using CloserTiles = std::tuple<>;
  template <class T>
  using CholeskyClasses = std::tuple<>;

  template <class T>
  using PivotClasses = LaneClasses<T>;
  template <class T>
  using PivotRowClasses = std::tuple<>;
  template <class T>
  using PivotTeamClasses = std::tuple<>;
  template <class T>
  using SolveClasses =
      std::tuple<SizeClass<T, 4>, SizeClass<T, 8>, SizeClass<T, 16>, SizeClass<T, 32>, SizeClass<T, 64>>;
  template <class T>
  using ProductClasses = std::tuple<SizeClass<T, 4>, SizeClass<T, 8>, SizeClass<T, 12>, SizeClass<T, 16>>;
  template <class T>
  using PanelClasses = std::tuple<>;
  template <class T>
  using QrClasses = std::tuple<>;
  template <class T>
  using CopyClass = SizeClass<T, 32>;

  static constexpr int plain_threads = 1;
  static constexpr int few_columns = 4, summing_residents = 1;
  static constexpr Index max_fused_columns = Index{1} << 60;
  static constexpr bool lanes_share_columns = false, speculates = false, has_register_panels = false;
  static constexpr int repaired_rows = 1 << 30;
  static constexpr Index largest_halved_cholesky = 0, split_depth = 0;
  /// The order from which a mixed-precision solver is the faster.
  static constexpr Index min_mixed_order = 1024;
  /// A BLAS cannot share a small product among threads, nor be trusted with several calls at once. The count
  /// of a batch has no say in this, or a matrix alone would get other bits than among others.
  static bool prefers_own_product(const Host& exec, Index order, Index result_order) {
    return order <= 6 || (backend::threads_of(exec) > 1 && result_order < 1024);
  }

  /// A recursive algorithm passes over its matrices many times, so they should stay in the cache.
  static Index matrices_at_once(const Host& exec, Index bytes_each) {
    return backend::threads_of(exec) *
           round_up(ceil_div(Index{1} << 18, static_cast<int>(min<Index>(bytes_each, 1 << 18))), 8);
  }
  static constexpr int band = 4;
  static constexpr Index min_vendor_volume = 1 << 12;

  /// The system's BLAS has the faster product, by far if this is built for a plain x86-64. But its threads
  /// and Kokkos' compete for the cores at each handover, which costs more than it gains unless the gap is
  /// that wide.
  static constexpr bool is_plain_x86 = backend::vector_bytes == 16 && backend::vector_registers == 16;
  template <class T>
  static bool suits_vendor(const Host& exec, const BlasGemm<T>& call) {
    const double volume = static_cast<double>(call.m) * call.n * call.k;
    return backend::threads_of(exec) == 1 || volume >= (is_plain_x86 ? 0x1p27 : 0x1p38);
  }
  /// The order up to which a triangle stays away from that BLAS.
  static Index largest_own(const Host& exec) {
    return backend::threads_of(exec) == 1 ? 192 : is_plain_x86 ? 768 : 16384;
  }
  static Index triangle_block(const Host& exec, Index /*rows*/, Index /*cols*/, Index /*depth*/) {
    return largest_own(exec);
  }
  static constexpr Index largest_batched_block = 0;
  static bool solves_in_one_launch(const Host& exec, Index right_hand_sides, Index order) {
    return !backend::VendorBlas::exists || order <= largest_own(exec) || right_hand_sides < 8;
  }
  static bool factors_in_one_launch(const Host& exec, Index /*rows*/, Index cols) {
    return !backend::VendorBlas::exists || cols <= largest_own(exec);
  }

  /// The largest team of this instance. Its concurrency() will not do: in Kokkos 4 that is the default
  /// instance's, which has more threads than a part of it.
  static int max_cooperative_teams(const Host& exec) {
    if (is_in_parallel_region()) return 1;
    const auto any_kernel = [](const Kokkos::TeamPolicy<Host>::member_type& /*team*/) {};
    return Kokkos::TeamPolicy<Host>(exec, 1, 1).team_size_max(any_kernel, Kokkos::ParallelForTag());
  }
  static constexpr int grid_threads = 1, grid_rows = 512, panel_threads = 1;
  template <class T>
  static constexpr int panel_width = 24;
  template <class T>
  static constexpr int lu_width = panel_width<T>;
  template <class T>
  static constexpr int column_block = 1;
  static Index unpivoted_steps(const Host& exec, Index order) {
    return backend::VendorBlas::exists ? largest_own(exec) : order;
  }
  static bool permutes(Index /*swaps*/, Index /*rows*/, Index /*cols*/) { return false; }
  static int unpivoted_residents(Index /*order*/) { return 0; }
  static constexpr int ldl_lanes = 1;
  template <class T>
  static constexpr int ldl_slots = 48;
  template <class T>
  static Index ldl_width(Index /*rows*/) {
    return ldl_slots<T> - 1;
  }
  static Index copied_triangle() { return 96; }
  static Index inverse_block(Index /*order*/) { return 96; }
  static Index standard_block() { return 96; }
  static Index offload_width(Index /*order*/) { return 384; }
  static constexpr Index max_gathered_rows = 8192;

  template <class T>
  static constexpr int streamed_width = 8;
  static Index qr_block(Index /*rows*/, Index cols) {
    return cols > 3000 ? 192 : cols > 128 ? 64 : cols > 32 ? 32 : 0;
  }
  static bool tries_gram(Index /*rows*/, Index /*cols*/) { return false; }
  static bool qr_looks_ahead(Index /*rows*/, Index /*cols*/) { return false; }
  static Index applied_block(Index /*rows*/, Index cols) { return cols > 128 ? 64 : 16; }
  static Index slice_length(const Host& exec, Index m, Index n, Index depth) {
    const Index slices = backend::threads_of(exec) / (ceil_div(m, tile_order) * ceil_div(n, tile_order));
    return slices < 2 ? depth : max<Index>(depth / slices, 256);
  }
  static constexpr int reduction_threads = 1, reduction_depth = 64, columns_together = 1, min_range = 1;

  static Index processors(const Host& exec) { return backend::threads_of(exec); }
  template <class T>
  static bool is_narrow(const Host& exec, Index right_hand_sides, Index /*order*/) {
    return right_hand_sides <= (backend::threads_of(exec) - 1) * Index{SolveTile<T>::rows} / 2;
  }
  template <class T>
  static bool is_paced_by_pivots(Index /*rows*/) {
    return false;
  }
  static bool tries_closer_tiles(Index /*right_hand_sides*/, Index /*order*/) { return false; }
  static bool prefers_small_tiles(Index /*right_hand_sides*/, Index /*order*/) { return false; }

  static constexpr Index few_swapped_columns = 1 << 11;
  template <class T>
  static constexpr int swapped_columns = 8;
  static constexpr int summing_lanes = 1, summing_groups = 1, summing_run = 32;
  static constexpr int streamed_rows = 1;
  static constexpr int max_sparse_teams = 1 << 9;
  static Index sparse_passes(Index /*total*/) { return 4096; }
  template <class T>
  static constexpr int spmv_depth = 1;
  static constexpr int steps_to_first_check = 1, max_steps_between_checks = 1;
  static constexpr int columns_per_lane = 4096, sums_per_lane = 1, position_hints = 4096,
                       levels_in_flight = 1;
  static constexpr int krylov_scratch_bytes = 16, krylov_residents = 1;
};

}  // namespace gabbro::detail::on_host
