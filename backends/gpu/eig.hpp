// What a GPU gives the eigensolvers: their tuning constants, measured on an H100 80GB HBM3, and a Fragment.
#pragma once

#include <backend.hpp>
#include <gpu/shapes.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

struct GpuEigTuning {
  /// The threads of a team, and of a group of lanes.
  static constexpr int threads = 256, lanes = 32;

  /// Whether the reduction to tridiagonal form goes by way of a band.
  template <class T>
  static bool prefers_two_stages(const Exec& /*exec*/, Index n, bool has_vectors) {
    return n > (has_vectors ? 2560 : 2304);
  }

  /// The rows and columns that a thread holds of a matrix that is reduced in registers.
  template <int Height, int Width>
  struct Held {
    static constexpr int height = Height, width = Width;
  };

  /// The order of the tiles in which a one-stage panel multiplies by the trailing matrix.
  template <class T>
  static constexpr int symv_tile = sizeof(T) <= 8 ? 128 : 64;
  /// The rows that a group of lanes finishes at a time in that panel.
  static constexpr int panel_rows = 4;
  /// The reflectors that the reduction to a band gathers before it updates the trailing matrix.
  static Index delayed_columns(Index n) { return n <= 6000 ? 256 : 512; }
  /// The fewest blocks of the band that a team chases bulges through, and the scratch that it may keep them
  /// in.
  static constexpr int min_chased_blocks = 1, chase_scratch = 40 * 1024;

  /// The sweeps of the chase that are applied in one pass over the eigenvectors, and those in scratch at a
  /// time.
  template <class T>
  static constexpr int fused_sweeps = is_complex<T> ? 32 : 96;
  template <class T>
  static constexpr int staged_sweeps = is_complex<T> ? 16 : 32;

  /// The eigenvalues that a thread bisects together, and the lanes that share each of `count` eigenvalues.
  static constexpr int bisected_together = 1;
  static int bisecting_lanes(Index count) {
    return count <= 2500 ? 32 : count <= 5000 ? 16 : count <= 12000 ? 8 : 4;
  }
  /// Whether the vectors of a rank-one update are stored by rows, which the tile product loads faster.
  static constexpr bool merges_by_rows = true;
};

namespace backend {

/// The host's, for a single thread.
template <int Width, class T>
void subtract_both_products(Matrix<const T> a, const T* x, T* y, const T* xt, T* yt) = delete;

/// A small matrix in the registers of a group of lanes, as PatchLayout distributes it.
template <class T>
class Fragment {
 public:
  using Sum = typename PatchProduct<T>::Sum;
  static constexpr int rows = 16, cols = 8;

  /// Goes along a column-major matrix, a Fragment at a time. Beyond its edges it reads zeros and writes
  /// nothing.
  class Cursor {
   public:
    GABBRO_KERNEL Cursor(int lane, const Matrix<T>& a)
        : next_(as_global(a.address(lane / 4, lane % 4 * 2))),
          stride_(a.col_stride),
          rows_left_(static_cast<int>(a.rows) - lane / 4),
          cols_left_(static_cast<int>(a.cols) - lane % 4 * 2) {}

    GABBRO_KERNEL void read(Fragment& to) {
      advance([&](int i, int j, T* element, bool is_inside) {
        to.elements_[i][j] = is_inside ? *element : T(0);
      });
    }
    GABBRO_KERNEL void write(const Fragment& from) {
      advance([&](int i, int j, T* element, bool is_inside) {
        if (is_inside) *element = static_cast<T>(from.elements_[i][j]);
      });
    }

   private:
    template <class F>
    GABBRO_KERNEL void advance(const F& f) {
      GABBRO_UNROLL
      for (int j = 0; j < 2; ++j, next_ += stride_) {
        for (int i = 0; i < 2; ++i) f(i, j, next_ + 8 * i, (8 * i < rows_left_) & (j < cols_left_));
      }
      next_ += (cols - 2) * stride_, cols_left_ -= cols;
    }

    T* next_;
    Index stride_;
    int rows_left_, cols_left_;
  };

  /// Adds A B, where B is 8 x 8 and column-major in scratch.
  GABBRO_KERNEL void add_product(int lane, const Fragment& a, const Sum* b) {
    PatchProduct<T>::add(elements_, lane, a.elements_, b);
  }

 private:
  Sum elements_[2][2] = {};
};

}  // namespace backend
}  // namespace gabbro::detail::GABBRO_BACKEND
