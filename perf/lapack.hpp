// The Fortran BLAS and LAPACK, for the tester to time and for the tests to compare with.
#pragma once

#include <cstddef>
#include <gabbro/detail/matrix.hpp>
#include <tuple>
#include <vector>

namespace gabbro::lapack {

inline char letter(Side side) { return side == Side::Left ? 'L' : 'R'; }
inline char letter(Uplo uplo) { return uplo == Uplo::Lower ? 'L' : 'U'; }
inline char letter(Op op) { return op == Op::NoTrans ? 'N' : op == Op::Trans ? 'T' : 'C'; }
inline char letter(Diag diag) { return diag == Diag::Unit ? 'U' : 'N'; }

// Fortran takes everything by address, and then the length of each string.
using Char = const char&;
using Int = const int&;
using Length = std::size_t;
template <class T>
using Gemm = void(Char, Char, Int, Int, Int, const T&, const T*, Int, const T*, Int, const T&, T*, Int,
                  Length, Length);
template <class T, class Factor = T>
using Syrk = void(Char, Char, Int, Int, const Factor&, const T*, Int, const Factor&, T*, Int, Length, Length);
template <class T>
using Trsm = void(Char, Char, Char, Char, Int, Int, const T&, const T*, Int, T*, Int, Length, Length, Length,
                  Length);
template <class T>
using Potrf = void(Char, Int, T*, Int, int&, Length);
template <class T>
using Potrs = void(Char, Int, Int, const T*, Int, T*, Int, int&, Length);
template <class T>
using Getrf = void(Int, Int, T*, Int, int*, int&);
template <class T>
using Getrs = void(Char, Int, Int, const T*, Int, const int*, T*, Int, int&, Length);
template <class T>
using Getri = void(Int, T*, Int, const int*, T*, Int, int&);
template <class T>
using Trsv = void(Char, Char, Char, Int, const T*, Int, T*, Int, Length, Length, Length);
template <class T>
using Trtri = void(Char, Char, Int, T*, Int, int&, Length, Length);
template <class T>
using Sytrf = void(Char, Int, T*, Int, int*, T*, Int, int&, Length);
template <class T>
using Hegst = void(Int, Char, Int, T*, Int, const T*, Int, int&, Length);

using C = Kokkos::complex<float>;
using Z = Kokkos::complex<double>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_DECLARE(Type, name) \
  Type<float> s##name##_;          \
  Type<double> d##name##_;         \
  Type<C> c##name##_;              \
  Type<Z> z##name##_
// NOLINTEND(bugprone-macro-parentheses)
extern "C" {
GABBRO_DECLARE(Gemm, gemm);
GABBRO_DECLARE(Syrk, syrk);
GABBRO_DECLARE(Trsm, trsm);
GABBRO_DECLARE(Potrf, potrf);
GABBRO_DECLARE(Potrs, potrs);
GABBRO_DECLARE(Getrf, getrf);
GABBRO_DECLARE(Getrs, getrs);
GABBRO_DECLARE(Getri, getri);
GABBRO_DECLARE(Trsm, trmm);
GABBRO_DECLARE(Trsv, trsv);
GABBRO_DECLARE(Trtri, trtri);
GABBRO_DECLARE(Potrf, potri);
GABBRO_DECLARE(Sytrf, sytrf);
GABBRO_DECLARE(Getrs, sytrs);
Sytrf<C> chetrf_;
Sytrf<Z> zhetrf_;
Getrs<C> chetrs_;
Getrs<Z> zhetrs_;
Hegst<float> ssygst_;
Hegst<double> dsygst_;
Hegst<C> chegst_;
Hegst<Z> zhegst_;
Syrk<C, float> cherk_;
Syrk<Z, double> zherk_;
}
#undef GABBRO_DECLARE

template <class T, class... Routines>
auto pick(Routines*... sdcz) {
  return std::get<(detail::is_complex<T> ? 2 : 0) + (sizeof(detail::Real<T>) == 8 ? 1 : 0)>(
      std::make_tuple(sdcz...));
}

/// Column-major matrices, as the BLAS and the GPU vendors take them.
template <class T>
struct ColumnMajor {
  T* data;
  int rows, cols, ld;
  Index count = 1;
  T** pointers = nullptr;  ///< to each matrix, on the device

  ColumnMajor operator[](Index b) const { return {data + b * ld * cols, rows, cols, ld}; }
  int cols_of(Op op) const { return op == Op::NoTrans ? cols : rows; }
};

template <class T>
void gemm(Op op_a, Op op_b, T alpha, ColumnMajor<T> a, ColumnMajor<T> b, T beta, ColumnMajor<T> c) {
  pick<T>(sgemm_, dgemm_, cgemm_, zgemm_)(letter(op_a), letter(op_b), c.rows, c.cols, a.cols_of(op_a), alpha,
                                          a.data, a.ld, b.data, b.ld, beta, c.data, c.ld, 1, 1);
}

template <class T>
void syrk(Uplo uplo, Op op, T alpha, ColumnMajor<T> a, T beta, ColumnMajor<T> c) {
  pick<T>(ssyrk_, dsyrk_, csyrk_, zsyrk_)(letter(uplo), letter(op), c.rows, a.cols_of(op), alpha, a.data,
                                          a.ld, beta, c.data, c.ld, 1, 1);
}

template <class T>
void herk(Uplo uplo, Op op, detail::Real<T> alpha, ColumnMajor<T> a, detail::Real<T> beta, ColumnMajor<T> c) {
  pick<T>(ssyrk_, dsyrk_, cherk_, zherk_)(letter(uplo), letter(op), c.rows, a.cols_of(op), alpha, a.data,
                                          a.ld, beta, c.data, c.ld, 1, 1);
}

template <class T>
void trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, ColumnMajor<T> a, ColumnMajor<T> b) {
  pick<T>(strsm_, dtrsm_, ctrsm_, ztrsm_)(letter(side), letter(uplo), letter(op), letter(diag), b.rows,
                                          b.cols, alpha, a.data, a.ld, b.data, b.ld, 1, 1, 1, 1);
}

template <class T>
int potrf(Uplo uplo, ColumnMajor<T> a) {
  int info = 0;
  pick<T>(spotrf_, dpotrf_, cpotrf_, zpotrf_)(letter(uplo), a.rows, a.data, a.ld, info, 1);
  return info;
}

template <class T>
void potrs(Uplo uplo, ColumnMajor<T> a, ColumnMajor<T> b) {
  int info = 0;
  pick<T>(spotrs_, dpotrs_, cpotrs_, zpotrs_)(letter(uplo), a.rows, b.cols, a.data, a.ld, b.data, b.ld, info,
                                              1);
}

template <class T>
int getrf(ColumnMajor<T> a, int* pivots) {
  int info = 0;
  pick<T>(sgetrf_, dgetrf_, cgetrf_, zgetrf_)(a.rows, a.cols, a.data, a.ld, pivots, info);
  return info;
}

template <class T>
void getrs(Op op, ColumnMajor<T> a, const int* pivots, ColumnMajor<T> b) {
  int info = 0;
  pick<T>(sgetrs_, dgetrs_, cgetrs_, zgetrs_)(letter(op), a.rows, b.cols, a.data, a.ld, pivots, b.data, b.ld,
                                              info, 1);
}

template <class T>
int getri(ColumnMajor<T> a, const int* pivots, std::vector<T>& work) {
  int info = 0;
  pick<T>(sgetri_, dgetri_, cgetri_, zgetri_)(a.rows, a.data, a.ld, pivots, work.data(),
                                              static_cast<int>(work.size()), info);
  return info;
}

template <class T>
void trmm(Side side, Uplo uplo, Op op, Diag diag, T alpha, ColumnMajor<T> a, ColumnMajor<T> b) {
  pick<T>(strmm_, dtrmm_, ctrmm_, ztrmm_)(letter(side), letter(uplo), letter(op), letter(diag), b.rows,
                                          b.cols, alpha, a.data, a.ld, b.data, b.ld, 1, 1, 1, 1);
}

template <class T>
void trsv(Uplo uplo, Op op, Diag diag, ColumnMajor<T> a, ColumnMajor<T> x) {
  pick<T>(strsv_, dtrsv_, ctrsv_, ztrsv_)(letter(uplo), letter(op), letter(diag), a.rows, a.data, a.ld,
                                          x.data, 1, 1, 1, 1);
}

template <class T>
int trtri(Uplo uplo, Diag diag, ColumnMajor<T> a) {
  int info = 0;
  pick<T>(strtri_, dtrtri_, ctrtri_, ztrtri_)(letter(uplo), letter(diag), a.rows, a.data, a.ld, info, 1, 1);
  return info;
}

template <class T>
int potri(Uplo uplo, ColumnMajor<T> a) {
  int info = 0;
  pick<T>(spotri_, dpotri_, cpotri_, zpotri_)(letter(uplo), a.rows, a.data, a.ld, info, 1);
  return info;
}

template <class T>
int sytrf(bool is_hermitian, Uplo uplo, ColumnMajor<T> a, int* pivots, std::vector<T>& work) {
  int info = 0;
  pick<T>(ssytrf_, dsytrf_, is_hermitian ? chetrf_ : csytrf_, is_hermitian ? zhetrf_ : zsytrf_)(
      letter(uplo), a.rows, a.data, a.ld, pivots, work.data(), static_cast<int>(work.size()), info, 1);
  return info;
}

template <class T>
void sytrs(bool is_hermitian, Uplo uplo, ColumnMajor<T> a, const int* pivots, ColumnMajor<T> b) {
  int info = 0;
  pick<T>(ssytrs_, dsytrs_, is_hermitian ? chetrs_ : csytrs_, is_hermitian ? zhetrs_ : zsytrs_)(
      letter(uplo), a.rows, b.cols, a.data, a.ld, pivots, b.data, b.ld, info, 1);
}

template <class T>
void hegst(int itype, Uplo uplo, ColumnMajor<T> a, ColumnMajor<T> b) {
  int info = 0;
  pick<T>(ssygst_, dsygst_, chegst_, zhegst_)(itype, letter(uplo), a.rows, a.data, a.ld, b.data, b.ld, info,
                                              1);
}

}  // namespace gabbro::lapack
