// What the tile pieces and a backend's accumulator say to each other.
#pragma once

#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail {

/// A few columns of a matrix, column-major in team scratch.
template <class T, int Pitch>
struct Panel {
  static constexpr int pitch = Pitch;
  T* data;
  bool conjugated = false;

  /// The element as it is stored.
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int i, int k) const { return data[i + k * Pitch]; }
  /// The element as it is meant.
  KOKKOS_FORCEINLINE_FUNCTION T value(int i, int k) const { return conjugate_if(conjugated, (*this)(i, k)); }
  KOKKOS_FORCEINLINE_FUNCTION Panel from(int i, int k) const { return {data + (i + k * Pitch), conjugated}; }
};

/// What a product writes of its output.
enum class Part { All, Lower, LowerWithRealDiagonal };

/// As the least i - j of the elements that matter: all of them.
inline constexpr int whole_matrix = -(1 << 30);

/// The part of a tile that matters: a rectangle, less the elements (i, j) with j - i > `last_diagonal`.
struct Region {
  static constexpr int all_diagonals = 1 << 20;
  int row_begin, row_end;
  int col_begin, col_end;
  int last_diagonal = all_diagonals;

  /// Whether any of the block that starts at (i, j) matters.
  KOKKOS_FORCEINLINE_FUNCTION bool meets(int i, int j, int height, int width) const {
    return i + height > row_begin && i < row_end && j + width > col_begin && j < col_end &&
           j - (i + height - 1) <= last_diagonal;
  }
};

}  // namespace gabbro::detail
