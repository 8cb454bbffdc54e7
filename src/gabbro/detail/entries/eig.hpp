// The precompiled Hermitian eigensolvers and their stages.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro::detail {

/// How the reduction to tridiagonal form is made. Only tests and the tester choose.
enum class Stages { Fastest, One, Two };

/// A x = w x, or with an itype of 1, 2 or 3: A x = w B x, A B x = w x or B A x = w x.
template <class T>
struct Eigenproblem {
  Uplo uplo;
  Matrix<const T> a;
  int itype = 0;
  Matrix<const T> factor{};  ///< of B
  Matrix<T> to_factor{};     ///< the same elements, unless they hold that factor already
  Stages stages = Stages::Fastest;
};

/// Returns the most eigenvalues that the call can write.
Index check_eigenproblem(const char* routine, Job job, const Range& range, Uplo uplo, const Argument& a,
                         const Argument& w, const Argument& z);

void check_tridiagonal(const char* routine, const Argument& d, const Argument& e, const Argument* z);

/// Returns how many eigenvalues lie in the range, and waits only if that is one of values. If w or Z has no
/// room for so many, neither is written, and info becomes wrong_extents. Z may be A, and is written only if
/// info becomes 0.
template <class Space, class T>
Index heevdx(const ContextFor<Space>& context, Job job, const Range& range, Eigenproblem<T> problem,
             Matrix<Real<T>> w, Matrix<T> z, int* info);

template <class Space, class T>
void hetrd(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<Real<T>> d, Matrix<Real<T>> e,
           Matrix<T> tau);

/// d becomes the eigenvalues.
template <class Space, class R>
void sterf(const ContextFor<Space>& context, Matrix<R> d, Matrix<const R> e, int* info);

/// Z also becomes the eigenvectors, or if it `multiplies` Z times those.
template <class Space, class T>
void stedc(const ContextFor<Space>& context, Matrix<Real<T>> d, Matrix<const Real<T>> e, Matrix<T> z,
           bool multiplies, int* info);

/// hetrd of the upper triangle is that of the lower one with rows, columns and vectors in reverse.
template <class T>
Matrix<T> reversed_if_upper(Uplo uplo, const Matrix<T>& a) {
  return uplo == Uplo::Lower || a.empty() ? a : a.rows_reversed().cols_reversed();
}

template <class Space, class T>
void orgtr(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<const T> tau) {
  if (a.empty()) return;
  orghr(context, 0, a.rows, reversed_if_upper(uplo, a), reversed_if_upper(uplo, tau.first_rows(a.rows - 1)));
}

template <class Space, class T>
void ormtr(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Matrix<const T> a,
           Matrix<const T> tau, Matrix<T> c) {
  if (a.empty()) return;
  ormhr(context, side, op, 0, a.rows, reversed_if_upper(uplo, a),
        reversed_if_upper(uplo, tau.first_rows(a.rows - 1)), reversed_if_upper(uplo, c));
}

}  // namespace gabbro::detail
