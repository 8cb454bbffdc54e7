// Residuals in O(n^2): both sides of an equation are applied to a vector of random signs. A wrong entry
// shows at full size, and a check costs little even where the product itself would take minutes.
#pragma once

#include "operand.hpp"

namespace gabbro::tester {

/// A vector for each matrix of a batch, one after another.
using Vectors = Kokkos::View<Kokkos::complex<double>*, Exec::memory_space>;

/// The matrix that some stored entries stand for.
template <class T>
struct Meaning {
  enum class Mirror { None, Symmetric, Hermitian };
  Batch<T> batch;
  Uplo uplo = Uplo::General;
  Diag diag = Diag::NonUnit;
  Mirror mirror = Mirror::None;
  bool is_diagonal = false;

  Meaning with(Op op) const {
    Meaning turned = *this;
    turned.batch.first = batch.first.with(op);
    if (op != Op::NoTrans && uplo != Uplo::General)
      turned.uplo = uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower;
    return turned;
  }

  Vectors signs() const;  ///< that this can be applied to
  Vectors operator*(const Vectors& x) const;
  double norm() const;                     ///< the largest row sum of magnitudes
  double norm(Norm which) const;           ///< as LAPACK defines it, of a single matrix
  Vectors row_squares(double unit) const;  ///< each row's sum of |entry / unit|^2, of a single matrix
  /// The largest magnitude times the root of the number of columns: how large this * signs() may well get.
  double reach() const;
};

template <class T>
Meaning<T> whole(const Batch<T>& batch) {
  return {batch};
}
template <class T>
Meaning<T> triangle(const Batch<T>& batch, Uplo uplo, Diag diag = Diag::NonUnit) {
  return {batch, uplo, diag};
}
template <class T>
Meaning<T> symmetric(const Batch<T>& batch, Uplo uplo, bool is_hermitian) {
  return {batch, uplo, Diag::NonUnit,
          is_hermitian ? Meaning<T>::Mirror::Hermitian : Meaning<T>::Mirror::Symmetric};
}

/// The L of L L^H, whichever triangle is stored.
template <class T>
Meaning<T> cholesky_factor(const Batch<T>& batch, Uplo uplo) {
  return triangle(batch, uplo).with(uplo == Uplo::Lower ? Op::NoTrans : Op::ConjTrans);
}

/// alpha x + beta y.
Vectors combine(Kokkos::complex<double> alpha, const Vectors& x, Kokkos::complex<double> beta,
                const Vectors& y);

/// The largest magnitude in x - y, or infinity if one is not a number.
double distance(const Vectors& x, const Vectors& y);

/// An error in units of sqrt(terms) eps scale, where `terms` is the length of the routine's sums.
template <class T>
double scaled_error(double error, Index terms, double scale) {
  const double eps = std::numeric_limits<Real<T>>::epsilon() / 2;
  return error == 0 ? 0 : error / scale / (std::sqrt(static_cast<double>(std::max<Index>(terms, 1))) * eps);
}
template <class T>
double scaled_residual(const Vectors& x, const Vectors& y, Index terms, double scale) {
  return scaled_error<T>(distance(x, y), terms, scale);
}

}  // namespace gabbro::tester
