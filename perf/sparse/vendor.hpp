// The GPU vendor's sparse routines, as peers. They are empty calls where the backend has none.
#pragma once

#include "../vendor.hpp"

namespace gabbro::tester::vendor {

inline constexpr bool has_sparse = GABBRO_HAS_SPARSE_PEERS != 0;

template <class T>
struct SquareCsr {
  int order, entries;
  const int *offsets, *columns;
  const T* values;
};

template <class T>
struct SparsePeer {
  static Call spmv(SquareCsr<T> a, const T* x, T* y);
  /// That many steps from x = 0, as the textbook has them, each operation a call of the vendor's.
  static Call cg(SquareCsr<T> a, const T* b, T* x, int steps);
};

}  // namespace gabbro::tester::vendor
