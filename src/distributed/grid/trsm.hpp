#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// trsm on distributed matrices, as one part of a call.
template <class T>
class CyclicSolve {
 public:
  CyclicSolve(Side side, Uplo uplo, Op op, Diag diag, T alpha, Cyclic<const T> a, Cyclic<T> b);

  Needs needs() const;

  /// On a grid that meets those needs. It waits.
  void run(RankGrid& grid) const;

 private:
  bool moves_b() const;

  // The system, as B := alpha A^-1 B.
  Cyclic<const T> a_;
  Cyclic<T> b_;
  Uplo uplo_;
  Diag diag_;
  T alpha_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
