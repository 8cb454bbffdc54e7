// LAPACK's routines that work with reflectors. Each call brings its own workspace.
#pragma once

#include <gabbro/detail/entries/qr.hpp>

#include "lapack.hpp"

namespace gabbro::lapack {

using detail::Factorization;

GABBRO_LAPACK(geqrf, geqrf)
GABBRO_LAPACK(gelqf, gelqf)
GABBRO_LAPACK(geqlf, geqlf)
GABBRO_LAPACK(orgqr, ungqr)
GABBRO_LAPACK(orglq, unglq)
GABBRO_LAPACK(orgql, ungql)
GABBRO_LAPACK(ormqr, unmqr)
GABBRO_LAPACK(ormlq, unmlq)
GABBRO_LAPACK(ormql, unmql)
GABBRO_LAPACK(gels, gels)
GABBRO_LAPACK(gehrd, gehrd)
GABBRO_LAPACK(orghr, unghr)
GABBRO_LAPACK(gebrd, gebrd)
GABBRO_LAPACK(orgbr, ungbr)

/// The real routines take no 'C'.
template <class T>
char adjoint_letter(Op op) {
  return op == Op::NoTrans ? 'N' : detail::is_complex<T> ? 'C' : 'T';
}

template <class T>
void factor(Factorization kind, ColumnMajor<T> a, T* tau) {
  auto& buffer = work<T>(std::max(a.rows, a.cols));
  if (kind == Factorization::QR) xgeqrf<T>(a.rows, a.cols, a, tau, buffer, info);
  if (kind == Factorization::LQ) xgelqf<T>(a.rows, a.cols, a, tau, buffer, info);
  if (kind == Factorization::QL) xgeqlf<T>(a.rows, a.cols, a, tau, buffer, info);
}

template <class T>
void generate(Factorization kind, ColumnMajor<T> a, const T* tau, int k) {
  auto& buffer = work<T>(std::max(a.rows, a.cols));
  if (kind == Factorization::QR) xungqr<T>(a.rows, a.cols, k, a, tau, buffer, info);
  if (kind == Factorization::LQ) xunglq<T>(a.rows, a.cols, k, a, tau, buffer, info);
  if (kind == Factorization::QL) xungql<T>(a.rows, a.cols, k, a, tau, buffer, info);
}

template <class T>
void apply(Factorization kind, Side side, Op op, ColumnMajor<T> a, const T* tau, int k, ColumnMajor<T> c) {
  auto& buffer = work<T>(std::max(c.rows, c.cols));
  const char trans = adjoint_letter<T>(op);
  if (kind == Factorization::QR) xunmqr<T>(side, trans, c.rows, c.cols, k, a, tau, c, buffer, info);
  if (kind == Factorization::LQ) xunmlq<T>(side, trans, c.rows, c.cols, k, a, tau, c, buffer, info);
  if (kind == Factorization::QL) xunmql<T>(side, trans, c.rows, c.cols, k, a, tau, c, buffer, info);
}

template <class T>
int gels(Op op, ColumnMajor<T> a, ColumnMajor<T> b) {
  auto& buffer = work<T>(std::max(std::min(a.rows, a.cols), b.cols));
  return xgels<T>(adjoint_letter<T>(op), a.rows, a.cols, b.cols, a, b, buffer, info);
}

template <class T>
void gehrd(int ilo, int ihi, ColumnMajor<T> a, T* tau) {
  xgehrd<T>(a.rows, ilo, ihi, a, tau, work<T>(a.rows), info);
}

template <class T>
void orghr(int ilo, int ihi, ColumnMajor<T> a, const T* tau) {
  xunghr<T>(a.rows, ilo, ihi, a, tau, work<T>(a.rows), info);
}

template <class T>
void gebrd(ColumnMajor<T> a, detail::Real<T>* d, detail::Real<T>* e, T* tauq, T* taup) {
  xgebrd<T>(a.rows, a.cols, a, d, e, tauq, taup, work<T>(std::max(a.rows, a.cols)), info);
}

template <class T>
void orgbr(Vect vect, int k, ColumnMajor<T> a, const T* tau) {
  xungbr<T>(vect == Vect::Q ? 'Q' : 'P', a.rows, a.cols, k, a, tau, work<T>(std::max(a.rows, a.cols)), info);
}

}  // namespace gabbro::lapack
