// The routines of the BLAS and LAPACK that several tests, or files of the tester, share. A file that needs
// another declares it for itself, with GABBRO_LAPACK.
#pragma once

#include "fortran.hpp"

namespace gabbro::lapack {

GABBRO_LAPACK(gemm, gemm)
GABBRO_LAPACK(syrk, syrk)
GABBRO_LAPACK(syrk, herk)
GABBRO_LAPACK(trsm, trsm)
GABBRO_LAPACK(trmm, trmm)
GABBRO_LAPACK(trsv, trsv)
GABBRO_LAPACK(trtri, trtri)
GABBRO_LAPACK(potrf, potrf)
GABBRO_LAPACK(potrs, potrs)
GABBRO_LAPACK(potri, potri)
GABBRO_LAPACK(getrf, getrf)
GABBRO_LAPACK(getrs, getrs)
GABBRO_LAPACK(getri, getri)
GABBRO_LAPACK(sytrf, sytrf)
GABBRO_LAPACK(sytrf, hetrf)
GABBRO_LAPACK(sytrs, sytrs)
GABBRO_LAPACK(sytrs, hetrs)

template <class T>
void gemm(Op op_a, Op op_b, T alpha, ColumnMajor<T> a, ColumnMajor<T> b, T beta, ColumnMajor<T> c) {
  xgemm<T>(op_a, op_b, c.rows, c.cols, a.cols_of(op_a), alpha, a, b, beta, c);
}

template <class T>
void syrk(Uplo uplo, Op op, T alpha, ColumnMajor<T> a, T beta, ColumnMajor<T> c) {
  xsyrk<T>(uplo, op, c.rows, a.cols_of(op), alpha, a, beta, c);
}

template <class T>
void herk(Uplo uplo, Op op, detail::Real<T> alpha, ColumnMajor<T> a, detail::Real<T> beta, ColumnMajor<T> c) {
  xherk<T>(uplo, op, c.rows, a.cols_of(op), alpha, a, beta, c);
}

template <class T>
void trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, ColumnMajor<T> a, ColumnMajor<T> b) {
  xtrsm<T>(side, uplo, op, diag, b.rows, b.cols, alpha, a, b);
}

template <class T>
int potrf(Uplo uplo, ColumnMajor<T> a) {
  return xpotrf<T>(uplo, a.rows, a, info);
}

template <class T>
void potrs(Uplo uplo, ColumnMajor<T> a, ColumnMajor<T> b) {
  xpotrs<T>(uplo, a.rows, b.cols, a, b, info);
}

template <class T>
int getrf(ColumnMajor<T> a, int* pivots) {
  return xgetrf<T>(a.rows, a.cols, a, pivots, info);
}

template <class T>
void getrs(Op op, ColumnMajor<T> a, const int* pivots, ColumnMajor<T> b) {
  xgetrs<T>(op, a.rows, b.cols, a, pivots, b, info);
}

template <class T>
int getri(ColumnMajor<T> a, const int* pivots, std::vector<T>& buffer) {
  return xgetri<T>(a.rows, a, pivots, buffer, info);
}

template <class T>
void trmm(Side side, Uplo uplo, Op op, Diag diag, T alpha, ColumnMajor<T> a, ColumnMajor<T> b) {
  xtrmm<T>(side, uplo, op, diag, b.rows, b.cols, alpha, a, b);
}

template <class T>
void trsv(Uplo uplo, Op op, Diag diag, ColumnMajor<T> a, ColumnMajor<T> x) {
  xtrsv<T>(uplo, op, diag, a.rows, a, x.data, 1);
}

template <class T>
int trtri(Uplo uplo, Diag diag, ColumnMajor<T> a) {
  return xtrtri<T>(uplo, diag, a.rows, a, info);
}

template <class T>
int potri(Uplo uplo, ColumnMajor<T> a) {
  return xpotri<T>(uplo, a.rows, a, info);
}

template <class T>
int sytrf(bool is_hermitian, Uplo uplo, ColumnMajor<T> a, int* pivots, std::vector<T>& buffer) {
  return is_hermitian ? xhetrf<T>(uplo, a.rows, a, pivots, buffer, info)
                      : xsytrf<T>(uplo, a.rows, a, pivots, buffer, info);
}

template <class T>
void sytrs(bool is_hermitian, Uplo uplo, ColumnMajor<T> a, const int* pivots, ColumnMajor<T> b) {
  is_hermitian ? xhetrs<T>(uplo, a.rows, b.cols, a, pivots, b, info)
               : xsytrs<T>(uplo, a.rows, b.cols, a, pivots, b, info);
}

}  // namespace gabbro::lapack
