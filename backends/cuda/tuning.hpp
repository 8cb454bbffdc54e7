// CUDA's tuning constants, measured on an H100 80GB HBM3. gpu/shapes.hpp explains the columns.
#pragma once

#include <common/blas_call.hpp>
#include <cstdint>
#include <gabbro/config.hpp>
#include <gpu/portable_shapes.hpp>
#include <gpu/splitting.hpp>
#include <tuple>

// The instructions in native.hpp came with compute capability 8.0. Of those cards, only the ones built for
// computing have FP64 matrix units.
#if !GABBRO_PORTABLE_KERNELS && \
    (defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100))
#define GABBRO_CUDA_NATIVE 1
#else
#define GABBRO_CUDA_NATIVE 0
#endif

namespace gabbro::detail::on_cuda {

struct Shapes {
  // clang-format off
  //                     tile      patch    strip  depth  stages  resident
  /// Of gemm; of trsm, and of trsm with few right-hand sides; of potrf, and of a potrf that is too small to
  /// fill the device; of a batch, and of a batch of small solves.
  template <class T> using ProductTile = gpu::ByScalar<T,
      gpu::TileShape<T,  128, 64,  32, 32,  16,    16,    3,      2>,
      gpu::TileShape<T,  128, 64,  64, 32,  16,     8,    3,      2>,
      gpu::TileShape<T,   64, 64,  32, 32,   8,     8,    4,      2>,
      gpu::TileShape<T,   64, 64,  32, 32,   8,     8,    2,      2>>;
  template <class T> using SolveTile = gpu::ByScalar<T,
      gpu::TileShape<T,  64, 128,  32, 32,  16,    16,    3,      2>,
      gpu::TileShape<T,  64, 128,  64, 32,  16,     8,    3,      2>,
      gpu::TileShape<T,  32, 128,  32, 16,  16,     8,    4,      2>,
      gpu::TileShape<T,  32, 128,  32, 32,   8,     8,    2,      2>>;
  template <class T> using NarrowTile = gpu::ByWidth<T,
      gpu::TileShape<T,  16, 128,  16, 16,  16,    16,    2,      2>,
      gpu::TileShape<T,   16, 64,  16, 16,   8,     8,    4,      4>>;
  template <class T> using CholeskyTile = gpu::ByScalar<T,
      gpu::TileShape<T,  128, 64,  64, 32,  16,    16,    3,      2>,
      ProductTile<T>, ProductTile<T>, ProductTile<T>>;
  template <class T> using LoneTile = gpu::ByScalar<T,
      gpu::TileShape<T,  128, 64,  32, 32,  16,    16,    3,      1>,
      gpu::TileShape<T,   64, 64,  32, 16,  16,     8,    4,      1>,
      gpu::TileShape<T,   64, 64,  32, 16,  16,     8,    4,      1>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,     8,    2,      1>>;
  template <class T> using BatchTile = gpu::ByScalar<T,
      gpu::TileShape<T,   64, 64,  32, 32,  16,    16,    3,      4>,
      gpu::TileShape<T,   64, 64,  32, 32,   8,     8,    3,      4>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,     8,    3,      2>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,     8,    2,      2>>;
  template <class T> using SmallTile = gpu::ByScalar<T,
      gpu::TileShape<T,   32, 32,  32, 32,   8,     8,    3,     12>,
      gpu::TileShape<T,   32, 32,  32, 32,   8,     8,    3,     12>,
      gpu::TileShape<T,   32, 32,  32, 16,   8,     8,    3,      8>,
      gpu::TileShape<T,   32, 32,  32, 16,   8,     8,    2,      6>>;
  /// Tiles that a batch takes if they save a fifth of the padded area.
  template <class T> using CloserTiles = gpu::ByScalar<T, std::tuple<
      gpu::TileShape<T,   80, 80,  16, 80,  16,     8,    3,      3>,
      gpu::TileShape<T,   48, 48,  16, 48,  16,     8,    3,      5>>, std::tuple<
      gpu::TileShape<T,   80, 80,  16, 80,   8,     8,    3,      3>,
      gpu::TileShape<T,   48, 48,  16, 48,  16,     8,    3,      5>>, std::tuple<>, std::tuple<>>;

  //                     size  lanes    threads  resident  smallest
  /// Cholesky, unpivoted LU and solves with few right-hand sides, several matrices to a team, through scratch.
  template <class T> using LaneClasses = gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,    2,   1,  1,  256,     6>,
      gpu::SizeClass<T,    4,   1,  1,  128,     6>,
      gpu::SizeClass<T,    6,   1,  1,   64,     8>,
      gpu::SizeClass<T,    8,   2,  2,  128,     6>,
      gpu::SizeClass<T,   12,   4,  2,  128,     6>,
      gpu::SizeClass<T,   16,   4,  2,  128,     4>,
      gpu::SizeClass<T,   20,   4,  4,  128,     5>,
      gpu::SizeClass<T,   24,   4,  4,  128,     4>,
      gpu::SizeClass<T,   32,   8,  4,  128,     4>,
      gpu::SizeClass<T,   40,   8,  4,   64,     6>,
      gpu::SizeClass<T,   48,   8,  4,   64,     4>>, std::tuple<
      gpu::SizeClass<T,    2,   1,  1,  128,     8>,
      gpu::SizeClass<T,    4,   1,  1,   64,     8>,
      gpu::SizeClass<T,    6,   1,  1,   32,     8>,
      gpu::SizeClass<T,    8,   2,  2,   64,     8>,
      gpu::SizeClass<T,   16,   4,  4,  128,     4>,
      gpu::SizeClass<T,   24,   8,  4,  128,     4>,
      gpu::SizeClass<T,   32,   8,  4,   64,     4>>>;
  /// Both factorizations straight from memory: small matrices, and then unpivoted LU and Cholesky in a whole team.
  template <class T> using EightByteDirect = std::tuple<
      gpu::SizeClass<T,   12,   4,  2,   64,    12,          9>,
      gpu::SizeClass<T,   16,   4,  4,   64,    14,         13>,
      gpu::SizeClass<T,   20,   4,  4,   64,    10,         17>,
      gpu::SizeClass<T,   28,   4,  4,   64,     6,         21>,
      gpu::SizeClass<T,   32,   8,  4,   64,     8,         29>>;
  template <class T> using DirectClasses = gpu::ByScalar<T, std::tuple<
      gpu::SizeClass<T,   12,   4,  2,   64,    12,          9>,
      gpu::SizeClass<T,   16,   4,  2,   64,    14,         13>,
      gpu::SizeClass<T,   20,   4,  2,   64,    10,         17>,
      gpu::SizeClass<T,   28,   4,  4,   64,    10,         21>,
      gpu::SizeClass<T,   32,   8,  4,   64,     8,         29>>, EightByteDirect<T>, EightByteDirect<T>, std::tuple<
      gpu::SizeClass<T,    8,   4,  2,   64,    12,          7>,
      gpu::SizeClass<T,   12,   4,  4,   64,    12,          9>,
      gpu::SizeClass<T,   16,   4,  4,   64,     8,         13>,
      gpu::SizeClass<T,   20,   4,  4,   64,     6,         17>,
      gpu::SizeClass<T,   24,   8,  4,   64,     8,         21>,
      gpu::SizeClass<T,   32,   8,  4,   64,     4,         25>>>;
  template <class T> using TeamClasses = gpu::Joined<DirectClasses<T>, gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,   64,   8,  8,   64,     5,         49>,
      gpu::SizeClass<T,   80,  16,  8,  128,     3,         65>,
      gpu::SizeClass<T,  112,  16,  8,  128,     2,         81>,
      gpu::SizeClass<T,  144,  16, 16,  256,     1,        129>>, std::tuple<
      gpu::SizeClass<T,   48,  16,  8,  128,     3,         33>,
      gpu::SizeClass<T,   80,  16, 16,  256,     1,         49>>>>;
  template <class T> using CholeskyClasses = gpu::Joined<DirectClasses<T>, gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,   40,   8,  8,   64,    12,         33>,
      gpu::SizeClass<T,   56,   8,  8,   64,     8,         41>,
      gpu::SizeClass<T,   72,   8,  8,   64,     6,         57>,
      gpu::SizeClass<T,   88,   8,  8,   64,     4,         73>,
      gpu::SizeClass<T,  112,  16,  8,  128,     3,         89>>, std::tuple<
      gpu::SizeClass<T,   40,   8,  8,   64,     8,         33>,
      gpu::SizeClass<T,   48,   8,  8,   64,     6,         41>,
      gpu::SizeClass<T,   64,  16,  8,  128,     3,         49>>>>;
  /// Unpivoted LU of an interleaved batch, with neighbouring matrices in neighbouring threads.
  template <class T> using InterleavedClasses = gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,   32,   4,  4,  128,     2,         25>,
      gpu::SizeClass<T,   48,   8,  4,  256,     1,         33>,
      gpu::SizeClass<T,   64,   8,  8,  256,     1,         49>,
      gpu::SizeClass<T,   96,  16,  8,  256,     1,         65>>, std::tuple<
      gpu::SizeClass<T,   32,   8,  8,  256,     2,         25>,
      gpu::SizeClass<T,   48,  16,  8,  256,     1,         33>>>;
  /// Pivoted LU: several matrices to a team, through scratch and straight from memory; and then one in a whole
  /// team's registers.
  template <class T> using PivotClasses = gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,    2,   1,  1,  256,     6>,
      gpu::SizeClass<T,    4,   1,  1,  128,     6>,
      gpu::SizeClass<T,    6,   1,  1,   64,     8>,
      gpu::SizeClass<T,    9,   1,  1,   32,     8>,
      gpu::SizeClass<T,   12,   4,  1,   64,     8>,
      gpu::SizeClass<T,   16,  16,  1,  128,     6>,
      gpu::SizeClass<T,   24,  32,  1,  128,     5>,
      gpu::SizeClass<T,   32,  32,  1,  128,     4>>, std::tuple<
      gpu::SizeClass<T,    2,   1,  1,  128,     8>,
      gpu::SizeClass<T,    4,   1,  1,   64,     8>,
      gpu::SizeClass<T,    6,   1,  1,   32,     8>,
      gpu::SizeClass<T,    8,   8,  1,  128,     6>,
      gpu::SizeClass<T,   16,  16,  1,  128,     4>,
      gpu::SizeClass<T,   24,  32,  1,  128,     3>,
      gpu::SizeClass<T,   32,  32,  1,   64,     4>>>;
  template <class T> using EightByteRows = std::tuple<
      gpu::SizeClass<T,    8,   8,  1,   64,    18,          7>,
      gpu::SizeClass<T,   10,   4,  1,   64,     8,         10>,
      gpu::SizeClass<T,   12,  16,  1,   64,    18,         11>,
      gpu::SizeClass<T,   14,  16,  1,   64,    16,         13>,
      gpu::SizeClass<T,   16,  16,  1,   64,    14,         15>,
      gpu::SizeClass<T,   18,   8,  1,   64,     6,         17>,
      gpu::SizeClass<T,   20,  32,  1,   64,    14,         19>,
      gpu::SizeClass<T,   24,  32,  1,   64,    12,         21>,
      gpu::SizeClass<T,   28,  32,  1,   64,    12,         25>,
      gpu::SizeClass<T,   32,  32,  1,   64,    10,         29>>;
  template <class T> using PivotRowClasses = gpu::ByScalar<T, std::tuple<
      gpu::SizeClass<T,   12,   4,  1,   64,    12,         10>,
      gpu::SizeClass<T,   16,  16,  1,   64,    20,         13>,
      gpu::SizeClass<T,   24,   8,  1,   64,     8,         17>,
      gpu::SizeClass<T,   32,  32,  1,   64,    16,         25>>, EightByteRows<T>, EightByteRows<T>, std::tuple<
      gpu::SizeClass<T,    8,   8,  1,   64,    12,          7>,
      gpu::SizeClass<T,   12,  16,  1,   64,    10,          9>,
      gpu::SizeClass<T,   16,  16,  1,   64,     8,         13>,
      gpu::SizeClass<T,   24,  32,  1,   64,     6,         17>,
      gpu::SizeClass<T,   32,  32,  1,   64,     5,         25>>>;
  template <class T> using PivotTeamClasses = gpu::ByScalar<T, std::tuple<
      gpu::SizeClass<T,   40,   8,  4,   32,    20,         33>,
      gpu::SizeClass<T,   48,   8,  4,   32,    16,         41>,
      gpu::SizeClass<T,   64,   8,  4,   32,    10,         49>,
      gpu::SizeClass<T,   80,   8,  8,   64,     6,         65>,
      gpu::SizeClass<T,   96,   8,  8,   64,     4,         81>,
      gpu::SizeClass<T,  112,  16,  8,  128,     3,         97>>, std::tuple<
      gpu::SizeClass<T,   24,   8,  4,   32,    28,         21>,
      gpu::SizeClass<T,   40,   8,  4,   32,    12,         33>,
      gpu::SizeClass<T,   48,   8,  4,   32,     8,         41>,
      gpu::SizeClass<T,   56,   8,  4,   32,     8,         49>,
      gpu::SizeClass<T,   64,   8,  8,   64,     5,         57>,
      gpu::SizeClass<T,   72,   8,  8,   64,     4,         65>,
      gpu::SizeClass<T,   80,  16,  8,  128,     3,         73>,
      gpu::SizeClass<T,   96,  16,  8,  128,     3,         81>,
      gpu::SizeClass<T,  112,  16,  8,  128,     2,         97>>, std::tuple<
      gpu::SizeClass<T,   24,   8,  4,   32,    28,         21>,
      gpu::SizeClass<T,   40,   8,  4,   32,    12,         33>,
      gpu::SizeClass<T,   48,   8,  4,   32,     8,         41>,
      gpu::SizeClass<T,   64,   8,  8,   64,     5,         49>,
      gpu::SizeClass<T,   72,   8,  8,   64,     4,         65>,
      gpu::SizeClass<T,   80,  16,  8,  128,     3,         73>,
      gpu::SizeClass<T,   96,  16,  8,  128,     3,         81>>, std::tuple<
      gpu::SizeClass<T,   24,   8,  4,   32,    14,         17>,
      gpu::SizeClass<T,   40,   8,  8,   64,     6,         33>,
      gpu::SizeClass<T,   48,   8,  8,   64,     4,         41>,
      gpu::SizeClass<T,   64,  16,  8,  128,     2,         49>>>;
  /// Solves with a right-hand side to a lane, and GEMMs.
  template <class T> using SolveClasses = gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,    4,   2,  1,  128,     8>,
      gpu::SizeClass<T,    8,   4,  2,  128,     8>,
      gpu::SizeClass<T,   12,   4,  4,  128,     8>,
      gpu::SizeClass<T,   16,   4,  4,  128,     6>,
      gpu::SizeClass<T,   24,   8,  4,  128,     5>,
      gpu::SizeClass<T,   32,   8,  4,   64,     6>>, std::tuple<
      gpu::SizeClass<T,    4,   2,  2,  128,     8>,
      gpu::SizeClass<T,    8,   4,  2,  128,     5>,
      gpu::SizeClass<T,   16,   8,  4,  128,     4>,
      gpu::SizeClass<T,   24,   8,  4,   64,     5>>>;
  template <class T> using ProductClasses = gpu::Joined<SolveClasses<T>, gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,   40,   8,  8,   64,     6>>, std::tuple<>>>;
  /// QR, a column to a lane. The size counts rows.
  template <class T> using QrClasses = gpu::ByWidth<T, std::tuple<
      gpu::SizeClass<T,    8,   1,  8,  128,     6>,
      gpu::SizeClass<T,   16,   1, 16,  128,     5>,
      gpu::SizeClass<T,   32,   1, 32,  128,     3>,
      gpu::SizeClass<T,  384,  12, 32,  384,     1>>, std::tuple<
      gpu::SizeClass<T,    8,   1,  8,  128,     4>,
      gpu::SizeClass<T,   16,   1, 16,  128,     3>,
      gpu::SizeClass<T,  384,  24, 16,  384,     1>>>;
  /// The boxes in which a batch is copied to another layout.
  template <class T> using CopyClass = gpu::SizeClass<T, 16, sizeof(T) <= 8 ? 4 : 8, 4, 256, 4>;

  /// The orders at which interleaved GEMMs and solves stay where they are, and the matrices to a team.
  template <class T, int Matrices, int Resident> using Patches =
      gpu::Neighbours<gpu::TileShape<T, 16, 16, 16, 16, 8, 8, 2, Resident>, Matrices>;
  template <class T> using WidePatches = gpu::Neighbours<gpu::TileShape<T, 32, 32, 32, 16, 8, 8, 3, 1>, 8>;
  template <class T, int Rows, int Matrices, int Resident> using Columns =
      gpu::SizeClass<T, Rows, Rows, 1, Rows * Matrices, Resident>;
  //              orders                 rows  matrices  resident
  template <class T> using InterleavedProducts = gpu::ByScalar<T, std::tuple<
      gpu::Orders<25,  96,  Patches<T,         16,       1>>>, std::tuple<
      gpu::Orders<13,  16,  Patches<T,          8,       3>>,
      gpu::Orders<21,  48,  Patches<T,          8,       3>>,
      gpu::Orders<49, 192,  WidePatches<T>>>, std::tuple<
      gpu::Orders<25, 160,  Patches<T,          8,       2>>>, std::tuple<
      gpu::Orders<25,  64,  Patches<T,          4,       4>>>>;
  template <class T> using InterleavedSolves = gpu::ByWidth<T, std::tuple<
      gpu::Orders<13,  16,  Columns<T,   16,   16,       3>>,
      gpu::Orders<17,  32,  Columns<T,   32,    8,       2>>,
      gpu::Orders<33,  48,  Columns<T,   16,   16,       3>>,
      gpu::Orders<49, 192,  Columns<T,   32,    8,       2>>>, std::tuple<
      gpu::Orders<13, 256,  Columns<T,   16,    8,       3>>>>;

  //                     threads  height  width
  /// The panels of a pivoted LU that is too large for a team.
  template <class T> using PanelClasses = gpu::ByWidth<T, std::tuple<
      gpu::PanelClass<T,   512,   1,      32>,
      gpu::PanelClass<T,   512,   2,      16>>, std::tuple<
      gpu::PanelClass<T,   512,   1,      16>,
      gpu::PanelClass<T,   512,   2,       8>>>;
  // clang-format on

  /// The teams of norms and gemv that should fit a multiprocessor.
  static constexpr int summing_residents = 6;
  /// Up to here an interleaved Cholesky is recursive, and so needs no copy.
  static constexpr Index largest_halved_cholesky = 160;
};

struct Tuning : std::conditional_t<GABBRO_PORTABLE_KERNELS != 0, gpu::PortableShapes, Shapes>,
                gpu::Splitting {
  /// Unless all columns start on 16-byte boundaries, cuBLAS has a slower kernel than a full wave of tiles.
  template <class T>
  static bool suits_vendor(const Kokkos::Cuda& /*exec*/, const BlasGemm<T>& call) {
    const auto is_aligned = [](const T* data, int ld) {
      return (reinterpret_cast<std::uintptr_t>(data) | ld * sizeof(T)) % 16 == 0;
    };
    return GABBRO_CUDA_NATIVE == 0 || !std::is_same_v<T, double> ||
           Index{call.m} * call.n * call.count < 1 << 21 ||
           (is_aligned(call.a.data, call.a.ld) && is_aligned(call.b.data, call.b.ld) &&
            is_aligned(call.c, call.ldc));
  }

  /// The columns that split TF32 takes at a time, or 0 without TF32. A GEMM with any extent under a quarter
  /// of that is not split.
  static constexpr Index split_depth = GABBRO_CUDA_NATIVE != 0 ? 2048 : 0;
  /// The order from which a mixed-precision solver is the faster. Beside an FP64 matrix unit, only TF32
  /// gains.
  static constexpr Index min_mixed_order = GABBRO_CUDA_NATIVE == 0       ? 1024
                                           : GABBRO_HAS_VENDOR_BLAS != 0 ? 24000
                                                                         : INT64_MAX;

  static Index processors(const Kokkos::Cuda& exec) { return exec.cuda_device_prop().multiProcessorCount; }
  static int max_cooperative_teams(const Kokkos::Cuda& exec) {
    return exec.cuda_device_prop().cooperativeLaunch != 0 ? static_cast<int>(processors(exec)) : 1;
  }
};

}  // namespace gabbro::detail::on_cuda
