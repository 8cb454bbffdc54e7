// The shapes that HIP gets, and that GABBRO_PORTABLE_KERNELS gives to CUDA so that they are tested.
//
// They are cut for gfx90a from its specification and its compiler's output, not from timings. A team is whole
// wavefronts of 64 threads, and the resident teams share 64 KB of scratch. Copies are synchronous, so a third
// stage would gain nothing. cuda/tuning.hpp says what each shape is for.
#pragma once

#include <gpu/shapes.hpp>
#include <tuple>

namespace gabbro::detail::gpu {

struct PortableShapes {
  // clang-format off
  //                     tile      patch    strip  depth  stages  resident
  template <class T> using ProductTile = ByScalar<T,
      TileShape<T,       128, 64,  32, 32,  16,    16,    2,      2>,
      TileShape<T,       128, 64,  32, 32,   8,     8,    2,      2>,
      TileShape<T,        64, 64,  32, 16,   8,     8,    2,      2>,
      TileShape<T,        64, 64,  32, 16,   8,     4,    2,      2>>;
  template <class T> using SolveTile = ByScalar<T,
      TileShape<T,        64, 64,  32, 16,   8,    16,    2,      2>,
      TileShape<T,        64, 64,  32, 16,   8,     8,    2,      2>,
      TileShape<T,        64, 64,  32, 16,   8,     8,    2,      2>,
      TileShape<T,        64, 64,  32, 16,   8,     8,    2,      1>>;
  template <class T> using CholeskyTile = SolveTile<T>;
  template <class T> using LoneTile = ByWidth<T,
      TileShape<T,        64, 64,  32, 16,   8,     8,    2,      1>, SolveTile<T>>;
  template <class T> using NarrowTile = SolveTile<T>;
  template <class T> using BatchTile = SolveTile<T>;
  template <class T> using SmallTile = SolveTile<T>;
  template <class T> using CloserTiles = std::tuple<>;
  template <class T> using InterleavedProducts = std::tuple<>;
  template <class T> using InterleavedSolves = std::tuple<>;

  //                     size  lanes    threads  resident  smallest
  template <class T> using LaneClasses = ByWidth<T, std::tuple<
      SizeClass<T,         4,   1,  1,   64,     3>,
      SizeClass<T,         8,   2,  2,   64,     5>,
      SizeClass<T,        16,   4,  4,   64,     5>,
      SizeClass<T,        24,   8,  4,   64,     5>>, std::tuple<
      SizeClass<T,         4,   2,  1,   64,     3>,
      SizeClass<T,         8,   4,  2,   64,     4>,
      SizeClass<T,        16,   8,  4,   64,     5>>>;
  template <class T> using TeamClasses = ByWidth<T, std::tuple<
      SizeClass<T,        32,   8,  8,   64,    12,         25>,
      SizeClass<T,        48,   8,  8,   64,     8,         33>,
      SizeClass<T,        64,   8,  8,   64,     8,         49>,
      SizeClass<T,        96,  16, 16,  256,     2,         65>>, std::tuple<
      SizeClass<T,        32,   8,  8,   64,     8,         17>,
      SizeClass<T,        64,  16, 16,  256,     2,         33>>>;
  template <class T> using CholeskyClasses = ByWidth<T, std::tuple<
      SizeClass<T,        48,   8,  8,   64,     8,         25>>, std::tuple<>>;
  template <class T> using InterleavedClasses = ByWidth<T, std::tuple<
      SizeClass<T,        32,   8,  4,  256,     2,         25>,
      SizeClass<T,        48,   8,  8,  256,     2,         33>>, std::tuple<
      SizeClass<T,        32,   8,  8,  256,     2,         17>>>;
  template <class T> using PivotClasses = ByWidth<T, std::tuple<
      SizeClass<T,         4,   1,  1,   64,     3>,
      SizeClass<T,         8,   4,  1,   64,     5>,
      SizeClass<T,        16,  16,  1,   64,     5>,
      SizeClass<T,        32,  32,  1,   64,     3>>, std::tuple<
      SizeClass<T,         8,   8,  1,   64,     4>,
      SizeClass<T,        16,  16,  1,   64,     3>>>;
  template <class T> using PivotRowClasses = ByWidth<T, std::tuple<
      SizeClass<T,        16,  16,  1,   64,     8,          9>,
      SizeClass<T,        32,  32,  1,   64,     6,         17>>, std::tuple<
      SizeClass<T,        16,  16,  1,   64,     6,          9>>>;
  template <class T> using PivotTeamClasses = ByWidth<T, std::tuple<
      SizeClass<T,        48,   8,  8,   64,     8,         33>,
      SizeClass<T,        64,  16,  8,  128,     4,         49>>, std::tuple<
      SizeClass<T,        32,   8,  8,   64,     8,         17>>>;
  template <class T> using SolveClasses = ByWidth<T, std::tuple<
      SizeClass<T,         4,   2,  2,   64,     8>,
      SizeClass<T,         8,   4,  2,   64,     6>,
      SizeClass<T,        16,   8,  4,   64,     6>,
      SizeClass<T,        32,   8,  8,   64,     3>>, std::tuple<
      SizeClass<T,         8,   4,  4,   64,     6>,
      SizeClass<T,        16,   8,  8,   64,     6>>>;
  template <class T> using ProductClasses = SolveClasses<T>;
  template <class T> using QrClasses = ByWidth<T, std::tuple<
      SizeClass<T,        16,   1, 16,   64,     8>,
      SizeClass<T,       256,   8, 32,  256,     1>>, std::tuple<
      SizeClass<T,        16,   1, 16,   64,     4>,
      SizeClass<T,       256,  16, 16,  256,     1>>>;
  template <class T> using CopyClass = SizeClass<T, 16, 8, sizeof(T) <= 8 ? 4 : 8, 256, 3>;

  //                     threads  height  width
  template <class T> using PanelClasses = ByWidth<T, std::tuple<
      PanelClass<T,        512,   1,      32>,
      PanelClass<T,        512,   2,      16>>, std::tuple<
      PanelClass<T,        512,   1,      16>,
      PanelClass<T,        512,   2,       8>>>;
  // clang-format on

  static constexpr int summing_residents = 2;
  static constexpr Index largest_halved_cholesky = 0;
};

}  // namespace gabbro::detail::gpu
