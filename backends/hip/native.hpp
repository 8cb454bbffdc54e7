// The matrix instructions of CDNA2 and CDNA3, as their reference guides describe them.
#pragma once

#include <common/panel.hpp>

namespace gabbro::detail::on_hip::backend {

/// Multiplies a patch on the matrix unit, which takes a whole wavefront. In every 16 x 16 block, lane l holds
/// row l % 16 of the columns l / 16 + 4 j. Neighbouring lanes are thus neighbours in a column of the matrix.
template <class T>
class WavefrontProduct {
  using R = Real<T>;
  using Block = R __attribute__((ext_vector_type(4)));

 public:
  using Sum = T;
  static constexpr int lanes = 64;

  /// The instruction ignores the mask of active lanes, so a branch around it must be a scalar one.
  GABBRO_KERNEL static int in_every_lane(int value) { return __builtin_amdgcn_readfirstlane(value); }
  GABBRO_KERNEL static int row_of(int lane) { return lane % 16; }
  GABBRO_KERNEL static int col_of(int lane) { return lane / 16; }
  GABBRO_KERNEL static constexpr int col_offset(int j) { return 4 * j; }

  template <int Depth, int Height, int Width, class Left, class Right>
  GABBRO_KERNEL static void add(Sum (&sum)[Height][Width], int lane, const Left& a, const Right& b) {
    static_assert(Depth % 4 == 0 && Width % 4 == 0);
    // The instruction for floats deals out its results in runs of four, which this order undoes.
    const int col = sizeof(R) == 8 ? lane % 16 : lane % 4 * 4 + lane % 16 / 4;
    GABBRO_UNROLL
    for (int step = 0; step < Depth; step += 4) {
      const int k = step + lane / 16;
      T x[Height];
      GABBRO_UNROLL
      for (int i = 0; i < Height; ++i) x[i] = a.value(16 * i + lane % 16, k);
      GABBRO_UNROLL
      for (int j = 0; j < Width; j += 4) {
        const T y = b.value(4 * j + col, k);
        GABBRO_UNROLL
        for (int i = 0; i < Height; ++i) add_block(sum[i] + j, x[i], y);
      }
    }
  }

 private:
  /// c + (16 x 4) (16 x 4)^T. Lane l brings row l % 16 and column l / 16 of each operand.
  GABBRO_KERNEL static Block multiply_blocks(Block c, R a, R b) {
    if constexpr (sizeof(R) == 8) {
      return __builtin_amdgcn_mfma_f64_16x16x4f64(b, a, c, 0, 0, 0);
    } else {
      return __builtin_amdgcn_mfma_f32_16x16x4f32(b, a, c, 0, 0, 0);
    }
  }

  GABBRO_KERNEL static void add_block(Sum* c, const T& a, const T& b) {
    if constexpr (is_complex<T>) {
      Block real{c[0].real(), c[1].real(), c[2].real(), c[3].real()};
      Block imag{c[0].imag(), c[1].imag(), c[2].imag(), c[3].imag()};
      real = multiply_blocks(multiply_blocks(real, a.real(), b.real()), a.imag(), -b.imag());
      imag = multiply_blocks(multiply_blocks(imag, a.real(), b.imag()), a.imag(), b.real());
      GABBRO_UNROLL
      for (int j = 0; j < 4; ++j) c[j] = T(real[j], imag[j]);
    } else {
      const Block sums = multiply_blocks(Block{c[0], c[1], c[2], c[3]}, a, b);
      GABBRO_UNROLL
      for (int j = 0; j < 4; ++j) c[j] = sums[j];
    }
  }
};

}  // namespace gabbro::detail::on_hip::backend
