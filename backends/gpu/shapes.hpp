// The terms in which a GPU backend writes its tuning table.
#pragma once

#include <gabbro/detail/scalar.hpp>
#include <tuple>

namespace gabbro::detail::gpu {

/// A team holds a Rows x Cols tile, and each group of 32 threads a patch of it. Strip columns are finished at
/// a time. Depth columns make one copy into scratch, and Stages copies are under way. Resident teams should
/// fit a multiprocessor, which bounds their registers.
template <class T, int Rows, int Cols, int PatchRows, int PatchCols, int Strip, int Depth, int Stages,
          int Resident>
struct TileShape {
  using Scalar = T;
  using Cell = T;
  static constexpr int rows = Rows, cols = Cols, patch_rows = PatchRows, patch_cols = PatchCols;
  static constexpr int threads = 32 * (Rows / PatchRows) * (Cols / PatchCols), resident = Resident;
  static constexpr int depth = Depth, stages = Stages;
  static constexpr int strip = Strip, grain = Strip, block_row_lanes = 8, block_col_lanes = 4;
};

/// The same Tile of some neighbouring matrices, in one team.
template <class Tile, int Matrices>
struct Neighbours : Tile {
  static constexpr int matrices = Matrices;
  struct Team {
    static constexpr int threads = Matrices * Tile::threads, resident = Tile::resident;
  };
};

/// The orders that a shape takes, if it is not bound to its own size.
template <int Smallest, int Size, class Kernel>
struct Orders {
  using Shape = Kernel;
  static constexpr int smallest = Smallest, size = Size;
};

/// The matrices of orders Smallest to Size, each in the registers of a grid of RowLanes x ColLanes threads.
/// A smaller one is padded at the front, and so skips the expensive first steps.
template <class T, int Size, int RowLanes, int ColLanes, int Threads, int Resident, int Smallest = 1>
struct SizeClass {
  using Scalar = T;
  using Cell = T;
  static constexpr int size = Size, smallest = Smallest, row_lanes = RowLanes, col_lanes = ColLanes;
  static constexpr int lanes = RowLanes * ColLanes, threads = Threads, resident = Resident,
                       matrices = Threads / lanes;
};

/// Up to Threads threads, with Height rows of Width columns each.
template <class T, int Threads, int Height, int Width>
struct PanelClass {
  using Scalar = T;
  static constexpr int size = Threads * Height, smallest = 1, height = Height, width = Width;
  static constexpr int threads = Threads, resident = 1;
};

template <class First, class Second>
using Joined = decltype(std::tuple_cat(First(), Second()));

/// The one of four choices that belongs to T, in LAPACK's order s, d, c, z.
template <class T, class S, class D, class C, class Z>
using ByScalar = std::conditional_t<is_complex<T>, std::conditional_t<sizeof(T) == 8, C, Z>,
                                    std::conditional_t<sizeof(T) == 4, S, D>>;

/// The first choice for scalars of up to 8 bytes, and the second for double complex.
template <class T, class Narrow, class Wide>
using ByWidth = std::conditional_t<sizeof(T) <= 8, Narrow, Wide>;

}  // namespace gabbro::detail::gpu
