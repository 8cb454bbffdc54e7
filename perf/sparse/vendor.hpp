// The GPU vendor's sparse routines and hypre, as peers. They are defined only where a build has them.
#pragma once

#include "../vendor.hpp"

namespace gabbro::tester::vendor {

inline constexpr bool has_sparse = GABBRO_HAS_SPARSE_PEERS != 0, has_hypre = GABBRO_HAS_HYPRE != 0;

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
  /// x := A^-1 b for a triangular A, which is analysed before the call.
  static Call trsv(Uplo uplo, SquareCsr<T> a, const T* b, T* x);
};

/// The set-up of BoomerAMG, with its defaults but for the levels of aggressive coarsening, and CG from x = 0.
Checked boomer_amg(const SquareCsr<double>& a, const double* b, double rtol, int aggressive_levels);

}  // namespace gabbro::tester::vendor
