// The peers for batches of eigenproblems and SVDs, and for tridiagonal and band systems. Only CUDA has them.
//
// Each function allocates what its routine needs. Its call is empty if the routine does not take the shape.
#pragma once

#include "vendor.hpp"

namespace gabbro::tester::vendor {

inline constexpr bool has_small_peers = GABBRO_HAS_SMALL_PEERS != 0;

/// As cuSPARSE stores them: each diagonal has n entries, and the first of dl and the last of du are zero.
template <class T>
struct Tridiagonals {
  ColumnMajor<T> dl, d, du, b;
};

/// The values of one matrix follow those of the one before it.
template <class T>
struct SmallPeer {
  static Checked xsyev_batched(Job job, Uplo uplo, ColumnMajor<T> a, Real<T>* w);
  static Checked syevj_batched(Job job, Uplo uplo, ColumnMajor<T> a, Real<T>* w);
  static Checked gesvdj_batched(Job job, ColumnMajor<T> a, Real<T>* s);
  static Checked gtsv2(bool pivots, const Tridiagonals<T>& system);
  static Checked gtsv2_strided(const Tridiagonals<T>& systems);
  /// The entries are interleaved. Algorithm 0 does not pivot, 1 does, and 2 is a QR factorization.
  static Checked gtsv_interleaved(int algorithm, const Tridiagonals<T>& systems);
};

template <class T>
struct MagmaBatched {
  static Checked gesvj(Job job, ColumnMajor<T> a, Real<T>* s);
  static Checked gbsv(int kl, int ku, ColumnMajor<T> ab, ColumnMajor<T> b);
};

}  // namespace gabbro::tester::vendor
