// The host's tuning constants, measured on an AMD EPYC (Zen 3, AVX2). docs/design.md explains each.
#pragma once

#include <host/accumulator.hpp>
#include <tuple>

#ifndef XR
#define XR 192
#define XC 192
#define XD 96
#endif
namespace gabbro::detail::on_host {

struct Tuning {
  template <class T, int Rows, int Cols>
  struct TileOf {
    using Scalar = T;
    using Cell = backend::Pack<T>;
    static constexpr int rows = Rows, cols = Cols;
    static constexpr int threads = 1, resident = 1;
    static constexpr int depth = sizeof(T) == 16 ? 48 : XD, stages = 1;
    static constexpr int strip = 12, block_row_lanes = 1, block_col_lanes = 1;
    static constexpr int grain = most(strip, backend::block_rows<T>);
  };
  template <class T>
  using ProductTile = std::conditional_t<sizeof(T) == 16, TileOf<T, 96, 96>, TileOf<T, XR, XC>>;
  template <class T>
  using SolveTile = ProductTile<T>;
  template <class T>
  using LuTile = ProductTile<T>;
  template <class T>
  using SmallLuTile = LuTile<T>;
  static bool prefers_small_lu_tiles(Index /*order*/) { return false; }

  template <class T, int Size>
  struct SizeClass {
    using Scalar = T;
    using Cell = backend::Pack<T>;
    static constexpr int size = Size, row_lanes = 1, col_lanes = 1;
    static constexpr int threads = 1, resident = 1, matrices = Cell::size;
    static constexpr int matrix_pitch = 1, row_pitch = matrices, col_pitch = matrices * size;
    static constexpr int elements = col_pitch * size;
  };
  template <class T>
  using SizeClasses = std::tuple<SizeClass<T, 4>, SizeClass<T, 8>, SizeClass<T, 16>, SizeClass<T, 32>>;

  static constexpr int plain_threads = 1;
  static constexpr int band = 4;
  static Index matrices_that_fill(const Kokkos::DefaultHostExecutionSpace& exec) { return Index{4} * exec.concurrency(); }
  template <class T>
  static Index cholesky_teams(const Kokkos::DefaultHostExecutionSpace& exec, Index /*rows*/) { return exec.concurrency(); }
  static constexpr Index least_vendor_volume = 1 << 12;

  // Built for a plain x86-64, the accumulator has a fraction of the speed of a BLAS that looks at the
  // processor when it starts, so that BLAS gets more of the work.
  static constexpr bool is_outrun = backend::vector_bytes == 16 && backend::vector_registers == 16;
  static constexpr Index triangle_leaf = is_outrun ? 2 * 192 : 3072;
  template <class T>
  static bool solves_in_one_launch(Index right_hand_sides, Index order) {
    return order <= triangle_leaf || right_hand_sides < 8;
  }
  template <class T>
  static bool factors_in_one_launch(Index /*rows*/, Index cols) {
    return cols <= triangle_leaf;
  }
};

}  // namespace gabbro::detail::on_host
