// What some stored elements stand for, such as a triangle with zeros beyond it and ones on its diagonal.
#pragma once

#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail {

/// The elements (i, j) with lowest <= i - j <= highest.
struct Band {
  static constexpr Index far = Index{1} << 60;
  Index lowest = -far, highest = far;

  static Band none() { return {1, 0}; }
  /// With Diag::Unit, it stops short of the diagonal.
  static Band of(Uplo uplo, Diag diag = Diag::NonUnit) {
    const Index skip = diag == Diag::Unit ? 1 : 0;
    return {uplo == Uplo::Lower ? skip : -far, uplo == Uplo::Upper ? -skip : far};
  }
  Band transposed() const { return {-highest, -lowest}; }
};

template <class T>
struct Source {
  Matrix<const T> matrix;
  Band stored{};                      ///< Nothing else is read.
  T outside = T(0), diagonal = T(0);  ///< where it is not stored
  bool has_real_diagonal = false;

  Source transposed() const {
    return {matrix.transposed(), stored.transposed(), outside, diagonal, has_real_diagonal};
  }
};

template <class T>
Source<std::remove_const_t<T>> triangle(const Matrix<T>& a, Uplo uplo, Diag diag = Diag::NonUnit) {
  using Value = std::remove_const_t<T>;
  return {a.as_input(), Band::of(uplo, diag), Value(0), Value(1)};
}
template <class T>
auto whole(const Matrix<T>& a) {
  return triangle(a, Uplo::General);
}
/// Of the shape of `like`, which is not read.
template <class T>
Source<T> constant(const Matrix<T>& like, T outside, T diagonal) {
  return {like.as_input(), Band::none(), outside, diagonal};
}

/// The same kind of scalar in the other precision.
template <class T, class R = std::conditional_t<sizeof(Real<T>) == 8, float, double>>
using Twin = std::conditional_t<is_complex<T>, Kokkos::complex<R>, R>;

inline Uplo other(Uplo uplo) { return uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower; }

enum class Symmetry { Symmetric, Hermitian };

/// A^T or A^H: what a matrix of this symmetry equals.
template <class T>
Matrix<T> mirrored(Symmetry symmetry, const Matrix<T>& a) {
  return symmetry == Symmetry::Hermitian ? a.adjoint() : a.transposed();
}

/// A number that is known now, or one that will be at an address by the time that it is needed.
template <class R>
struct Number {
  R value;
  const R* address = nullptr;
};

}  // namespace gabbro::detail
