// CUDA's tuning constants, measured on an H100 80GB HBM3. docs/design.md explains each.
#pragma once

#include <gpu/shapes.hpp>
#include <tuple>
#include <cstdlib>
#define XENV(name, v) (std::getenv(name) ? std::atoll(std::getenv(name)) : (v))
#ifndef XP
#define XP 128, 64, 64, 32, 16, 8, 3, 2
#endif
#ifndef XRES
#define XRES 4
#define X16 2,128,4
#endif
#ifndef XHINT
#define XHINT
#endif
#ifndef XM
#define XM 32,32,32,16,16,8,2,8
#endif
#ifndef XS
#define XS XP
#endif
#ifndef XL
#define XL 64, 64, 32, 32, 16, 8, 3, 4
#endif

namespace gabbro::detail::on_cuda {

struct Tuning {
  // clang-format off
  //                               tile      patch   strip  depth x stages  resident
  template <class T> using ProductTile = gpu::ByScalar<T,
      gpu::TileShape<T,  128, 64,  32, 32,  16,  16, 3,  2>,
      gpu::TileShape<T,  XP>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,   8, 4,  2>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,   8, 2,  2>>;
  template <class T> using SolveTile = gpu::ByScalar<T, ProductTile<T>, gpu::TileShape<T, XS>, ProductTile<T>, ProductTile<T>>;
  template <class T> using LuTile = gpu::ByScalar<T,
      gpu::TileShape<T,   64, 64,  32, 32,  16,  16, 3,  4>,
      gpu::TileShape<T,  XL>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,   8, 3,  2>,
      gpu::TileShape<T,   64, 64,  32, 16,   8,   8, 2,  2>>;

  template <class T> using SmallLuTile = gpu::ByScalar<T,
      gpu::TileShape<T,   32, 32,  32, 32,  16,  16, 2, 16>,
      gpu::TileShape<T,  XM>,
      gpu::TileShape<T,   32, 32,  32, 16,   8,   8, 2,  8>,
      gpu::TileShape<T,   32, 32,  32, 16,   8,   8, 2,  8>>;

  //                      size  lanes  threads  resident
  template <class T> using RealClasses = std::tuple<
      gpu::SizeClass<T,   2,  1, 1,  256,  4>,
      gpu::SizeClass<T,   4,  1, 1,  128,  6>,
      gpu::SizeClass<T,   8,  2, 2,  128,  6>,
      gpu::SizeClass<T,  12,  4, 2,  128,  6>,
      gpu::SizeClass<T,  16,  4, 2,  128,  4>,
      gpu::SizeClass<T,  24,  4, 4,  128,  4>,
      gpu::SizeClass<T,  32,  8, 4,  128,  4>,
      gpu::SizeClass<T,  48,  8, 4,   64,  4>>;
  template <class T> using ComplexClasses = std::tuple<
      gpu::SizeClass<T,   2,  1, 1,  256,  4>,
      gpu::SizeClass<T,   4,  1, 1,   64,  8>,
      gpu::SizeClass<T,   8,  2, 2,   64,  8>,
      gpu::SizeClass<T,  16,  4, 4,  128,  4>,
      gpu::SizeClass<T,  24,  8, 4,  128,  4>,
      gpu::SizeClass<T,  32,  8, 4,   64,  4>>;
  template <class T> using SizeClasses = std::conditional_t<is_complex<T>, ComplexClasses<T>, RealClasses<T>>;
  // clang-format on

  static constexpr int plain_threads = 256;
  static constexpr int band = 8;
  static Index multiprocessors(const Kokkos::Cuda& exec) { return exec.cuda_device_prop().multiProcessorCount; }
  static Index matrices_that_fill(const Kokkos::Cuda& exec) { return 12 * multiprocessors(exec); }
  /// While the chain of pivots sets the pace, a second team on its multiprocessor only slows it down.
  template <class T>
  static Index cholesky_teams(const Kokkos::Cuda& exec, Index rows) {
    return multiprocessors(exec) * (rows <= XENV("XN", 5000) / (is_complex<T> ? 2 : 1) ? 1 : SolveTile<T>::resident);
  }
  static inline Index least_vendor_volume = XENV("XV", 1 << 18);
  static inline Index triangle_leaf = XENV("XT", 4096);

  static bool prefers_small_lu_tiles(Index order) { return order <= XENV("XLU", 160); }
  template <class T>
  static bool solves_in_one_launch(Index right_hand_sides, Index order) {
    return order <= (right_hand_sides > 4096 ? 1024 : 2048) || right_hand_sides <= 512;
  }
  template <class T>
  static bool factors_in_one_launch(Index rows, Index cols) {
    return cols <= XENV("XC", 2048) || rows <= XENV("XR", 8192);
  }
};

}  // namespace gabbro::detail::on_cuda
