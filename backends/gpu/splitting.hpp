// Where a GPU splits a problem, and what it gives to its vendor's GEMM. Measured on an H100 80GB HBM3.
#pragma once

#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail::gpu {

struct Splitting {
  using Device = Kokkos::DefaultExecutionSpace;

  static constexpr int plain_threads = 256;
  static constexpr int band = 8;
  static constexpr Index least_vendor_volume = 1 << 18;

  static constexpr int few_columns = 2;
  static bool prefers_own_product(Index order) { return order < 40 && order != 32; }

  static Index matrices_at_once(const Device& /*exec*/, Index /*bytes_each*/) { return Index{1} << 40; }
  static Index triangle_block(const Device& /*exec*/, Index order) { return order <= 4096 ? order : 2048; }
  static bool solves_in_one_launch(const Device& /*exec*/, Index right_hand_sides, Index order) {
    return order <= (right_hand_sides > 5000 ? 1280 : 2560) || right_hand_sides <= 512;
  }
  static bool factors_in_one_launch(const Device& /*exec*/, Index rows, Index cols) {
    return cols <= 1280 || rows <= 8704;
  }

  static constexpr int grid_threads = 128, panel_threads = 256;
  template <class T>
  static constexpr int panel_width = sizeof(T) <= 8 ? 32 : 16;
  template <class T>
  static constexpr int column_block = sizeof(T) <= 8 ? 64 : 32;
  static bool sweeps_panels(Index rows, Index cols) { return cols <= 512 || rows * cols <= 1 << 22; }
  static Index unpivoted_steps(const Device& /*exec*/, Index order) { return order <= 4096 ? order : 1024; }
  static bool permutes(Index swaps, Index rows, Index cols) {
    return cols >= 512 && swaps >= 512 && 4 * swaps >= rows;
  }
  static int unpivoted_residents(Index order) { return order <= 2400 ? 1 : order <= 7000 ? 2 : 0; }
  static Index ldl_width(Index rows) { return rows <= 2048 ? 30 : 62; }
  static Index copied_triangle() { return 512; }
  static Index inverse_block(Index order) { return order <= 4096 ? 1024 : 2048; }
  static Index standard_block() { return 2048; }
  static Index offload_width(Index order) { return order <= 2048 ? 512 : 1024; }

  template <class T>
  static constexpr int streamed_width = panel_width<T> / 2;
  static Index qr_block(Index rows, Index cols) {
    const Index size = rows * cols >> 20;
    return cols <= 512 || size < 4 ? 0 : size < 12 ? 128 : size < 100 ? 256 : 512;
  }
  static Index applied_block(Index /*rows*/, Index /*cols*/) { return 256; }
  static Index slice_length(const Device& /*exec*/, Index m, Index n, Index depth) {
    const Index slices = 264 / (pieces(m, 64) * pieces(n, 64));
    return depth <= 32768 || slices < 3 ? depth : round_up(most<Index>(depth / slices, 256), 32);
  }
  static constexpr int reduction_threads = 256, reduction_depth = 64, columns_together = 4, least_range = 16;

  template <class T>
  static bool is_narrow(Index right_hand_sides, Index order) {
    return right_hand_sides <= 64 || right_hand_sides * order <= (is_complex<T> ? 1 << 18 : 1 << 20);
  }
  /// Then a second team on the multiprocessor would only slow the chain of pivots down.
  template <class T>
  static bool is_paced_by_pivots(Index rows) {
    return rows <= (is_complex<T> ? 3200 : 5120);
  }
  static bool tries_closer_tiles(Index right_hand_sides, Index order) {
    return order <= 96 && right_hand_sides > 32;
  }
  static bool prefers_small_tiles(Index right_hand_sides, Index order) {
    return order <= 96 && (right_hand_sides <= 32 || (right_hand_sides > 64 && right_hand_sides <= 96));
  }
};

}  // namespace gabbro::detail::gpu
