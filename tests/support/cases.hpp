// The cases of a triangular solve, for the tests that take them all in turn.
#pragma once

#include "factors.hpp"

namespace gabbro::test {

/// A is poisoned wherever it must not be read, and X is the reference's answer.
template <class T>
struct TriangularSystem {
  static constexpr int cases = 24;
  Side side;
  Uplo uplo;
  Diag diag;
  Op op;
  T alpha = scalar<T>(0.75, -0.5);
  Dense<T> a, b, x;

  TriangularSystem(int number, int order, int nrhs)
      : side(number % 2 == 0 ? Side::Left : Side::Right),
        uplo(triangles[number / 2 % 2]),
        diag(number / 4 % 2 == 0 ? Diag::NonUnit : Diag::Unit),
        op(ops[number / 8 % 3]),
        a(tame<T>(order, order).poisoned(uplo, diag)),
        b(side == Side::Left ? random<T>(order, nrhs, 2) : random<T>(nrhs, order, 2)),
        x(b) {
    lapack::trsm(side, uplo, op, diag, alpha, a.raw(), x.raw());
  }
};

/// A positive definite system, with the reference's factor and solution.
template <class T>
struct DefiniteSystem {
  Dense<T> a, b, factor, x;

  DefiniteSystem(Uplo uplo, int order, int nrhs)
      : a(mirrored(tame<T>(order, order), true).poisoned(uplo)),
        b(random<T>(order, nrhs, 2)),
        factor(a),
        x(b) {
    EXPECT_EQ(lapack::potrf(uplo, factor.raw()), 0);
    lapack::potrs(uplo, factor.raw(), x.raw());
  }
};

}  // namespace gabbro::test
