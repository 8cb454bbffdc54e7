// What one eigenproblem or SVD of a batch works in, whether that lies in scratch or in the workspace.
#pragma once

#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Loops go down a column by whole cells. On the host they so take in some rows above and under those that
/// are meant, in which a reflector and its products hold zeros.
template <class T>
using RowCell = SmallTuning::Cell<T>;
template <class T>
inline constexpr int cell_rows = cell_size<RowCell<T>>;

template <class T>
GABBRO_KERNEL RowCell<T> cell_at(const T* first) {
  RowCell<T> cell;
  load(cell, first);
  return cell;
}

template <class R>
struct alignas(2 * sizeof(R)) Givens {
  R c, s;
};

/// The left or the right side. An eigenproblem has only the left one.
template <class T>
struct Factor {
  Matrix<T> reflectors;  ///< as geqrf stores them, but with their ones
  Matrix<T> vectors;  ///< It has no columns if they are not wanted. In scratch it overwrites the reflectors.
  T* tau;
  Real<T>* rotations;
};

template <class T>
struct Storage {
  Factor<T> left, right;
  T *w, *y, *partial_sums;  ///< for the reduction
  Real<T>*d, *e;
  Real<T>* magnitude;  ///< of the matrix's largest element, as Scale counts it
};

/// Where those lie, for matrices of up to m x n with m >= n.
struct StorageLayout {
  int m, n;
  int left_cols, right_cols;  ///< the most vectors that are wanted
  bool is_svd;
  bool is_staged = false;  ///< whether it lies in the workspace

  template <class T>
  KOKKOS_FUNCTION Index elements() const {
    Index total = 0;
    carve<T>([&](Index count) { return total += count, static_cast<T*>(nullptr); });
    return total;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Storage<T> at(T* memory) const {
    return carve<T>([&](Index count) { return (memory += count) - count; });
  }

  /// The steps of the table of a pass's rotations.
  KOKKOS_FUNCTION int table_steps() const { return n + SmallTuning::fused_sweeps + 64; }

 private:
  template <class T, class Take>
  KOKKOS_FORCEINLINE_FUNCTION Storage<T> carve(const Take& take_elements) const {
    using R = Real<T>;
    // GEMMs want aligned columns. In scratch, an odd distance lets lanes take rows or columns alike.
    const auto take = [&](Index count) { return take_elements(is_staged ? round_up(count, 4) : count); };
    const auto reals = [&](Index count) {
      return reinterpret_cast<R*>(take(is_complex<T> ? ceil_div(count, 2) : count));
    };
    const auto whole = [](int rows) { return round_up(rows, cell_rows<T>); };
    const auto matrix = [&](int rows, int cols) {
      const Index ld = is_staged ? round_up(whole(rows), 4) : SmallTuning::lanes > 1 ? rows | 1 : whole(rows);
      return Matrix<T>{take(ld * cols), rows, cols, 1, ld};
    };
    const auto factor = [&](int rows, int cols, int wanted) {
      const auto reflectors = matrix(rows, is_staged ? cols : max(cols, wanted));
      const auto vectors = is_staged ? matrix(rows, wanted) : reflectors.first_cols(wanted);
      const Index table = wanted == 0 ? 0 : is_staged ? Index{table_steps()} * SmallTuning::fused_sweeps : n;
      return Factor<T>{reflectors, vectors, take(cols), reals(2 * table)};
    };
    // A tridiagonal reduction's first reflector is the identity, and its matrix starts in the next column.
    return {factor(m, is_svd ? n : n + 1, left_cols),
            factor(is_svd ? n : 0, is_svd ? n : 0, right_cols),
            take(is_svd ? 0 : whole(m)),
            take(whole(m)),
            take(is_staged && !is_svd ? Index{ceil_div(n, 32)} * n : 0),
            reals(n + 1),
            reals(n + 2) + 1,
            reals(1)};
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
