// LAPACK's routines that work with reflectors. Each call brings its own workspace.
#pragma once

#include <gabbro/detail/entries/qr.hpp>

#include "lapack.hpp"

namespace gabbro::lapack {

using detail::Factorization;

template <class T>
using Geqrf = void(Int, Int, T*, Int, T*, T*, Int, int&);
template <class T>
using Orgqr = void(Int, Int, Int, T*, Int, const T*, T*, Int, int&);
template <class T>
using Ormqr = void(Char, Char, Int, Int, Int, T*, Int, const T*, T*, Int, T*, Int, int&, Length, Length);
template <class T>
using Gels = void(Char, Int, Int, Int, T*, Int, T*, Int, T*, Int, int&, Length);
template <class T>
using Gehrd = void(Int, Int, Int, T*, Int, T*, T*, Int, int&);
template <class T>
using Gebrd = void(Int, Int, T*, Int, detail::Real<T>*, detail::Real<T>*, T*, T*, T*, Int, int&);
template <class T>
using Orgbr = void(Char, Int, Int, Int, T*, Int, const T*, T*, Int, int&, Length);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_DECLARE(Type, real, complex)                               \
  extern "C" Type<float> s##real##_;                                      \
  extern "C" Type<double> d##real##_;                                     \
  extern "C" Type<C> c##complex##_;                                       \
  extern "C" Type<Z> z##complex##_;                                       \
  template <class T>                                                      \
  Type<T>* real##_for() {                                                 \
    return pick<T>(s##real##_, d##real##_, c##complex##_, z##complex##_); \
  }
// NOLINTEND(bugprone-macro-parentheses)
GABBRO_DECLARE(Geqrf, geqrf, geqrf)
GABBRO_DECLARE(Geqrf, gelqf, gelqf)
GABBRO_DECLARE(Geqrf, geqlf, geqlf)
GABBRO_DECLARE(Orgqr, orgqr, ungqr)
GABBRO_DECLARE(Orgqr, orglq, unglq)
GABBRO_DECLARE(Orgqr, orgql, ungql)
GABBRO_DECLARE(Ormqr, ormqr, unmqr)
GABBRO_DECLARE(Ormqr, ormlq, unmlq)
GABBRO_DECLARE(Ormqr, ormql, unmql)
GABBRO_DECLARE(Gels, gels, gels)
GABBRO_DECLARE(Gehrd, gehrd, gehrd)
GABBRO_DECLARE(Orgqr, orghr, unghr)
GABBRO_DECLARE(Gebrd, gebrd, gebrd)
GABBRO_DECLARE(Orgbr, orgbr, ungbr)
#undef GABBRO_DECLARE

/// Calls routine(work, its size, info), with enough for blocks of 64, and returns info.
template <class T, class Routine>
int with_work(int longest, const Routine& routine) {
  static thread_local std::vector<T> work;
  work.resize(std::max<std::size_t>(work.size(), 128 * static_cast<std::size_t>(longest) + 8192));
  int info = 0;
  routine(work.data(), static_cast<int>(work.size()), info);
  return info;
}

template <class Routine>
Routine* one_of(Factorization kind, Routine* qr, Routine* lq, Routine* ql) {
  return kind == Factorization::QR ? qr : kind == Factorization::LQ ? lq : ql;
}

/// The real routines take no 'C'.
template <class T>
char adjoint_letter(Op op) {
  return op == Op::NoTrans ? 'N' : detail::is_complex<T> ? 'C' : 'T';
}

template <class T>
void factor(Factorization kind, ColumnMajor<T> a, T* tau) {
  with_work<T>(std::max(a.rows, a.cols), [&](T* work, int size, int& info) {
    one_of(kind, geqrf_for<T>(), gelqf_for<T>(), geqlf_for<T>())(a.rows, a.cols, a.data, a.ld, tau, work,
                                                                 size, info);
  });
}

template <class T>
void generate(Factorization kind, ColumnMajor<T> a, const T* tau, int k) {
  with_work<T>(std::max(a.rows, a.cols), [&](T* work, int size, int& info) {
    one_of(kind, orgqr_for<T>(), orglq_for<T>(), orgql_for<T>())(a.rows, a.cols, k, a.data, a.ld, tau, work,
                                                                 size, info);
  });
}

template <class T>
void apply(Factorization kind, Side side, Op op, ColumnMajor<T> a, const T* tau, int k, ColumnMajor<T> c) {
  with_work<T>(std::max(c.rows, c.cols), [&](T* work, int size, int& info) {
    one_of(kind, ormqr_for<T>(), ormlq_for<T>(), ormql_for<T>())(letter(side), adjoint_letter<T>(op), c.rows,
                                                                 c.cols, k, a.data, a.ld, tau, c.data, c.ld,
                                                                 work, size, info, 1, 1);
  });
}

template <class T>
int gels(Op op, ColumnMajor<T> a, ColumnMajor<T> b) {
  return with_work<T>(std::max(std::min(a.rows, a.cols), b.cols), [&](T* work, int size, int& info) {
    gels_for<T>()(adjoint_letter<T>(op), a.rows, a.cols, b.cols, a.data, a.ld, b.data, b.ld, work, size, info,
                  1);
  });
}

template <class T>
void gehrd(int ilo, int ihi, ColumnMajor<T> a, T* tau) {
  with_work<T>(a.rows, [&](T* work, int size, int& info) {
    gehrd_for<T>()(a.rows, ilo, ihi, a.data, a.ld, tau, work, size, info);
  });
}

template <class T>
void orghr(int ilo, int ihi, ColumnMajor<T> a, const T* tau) {
  with_work<T>(a.rows, [&](T* work, int size, int& info) {
    orghr_for<T>()(a.rows, ilo, ihi, a.data, a.ld, tau, work, size, info);
  });
}

template <class T>
void gebrd(ColumnMajor<T> a, detail::Real<T>* d, detail::Real<T>* e, T* tauq, T* taup) {
  with_work<T>(std::max(a.rows, a.cols), [&](T* work, int size, int& info) {
    gebrd_for<T>()(a.rows, a.cols, a.data, a.ld, d, e, tauq, taup, work, size, info);
  });
}

template <class T>
void orgbr(Vect vect, int k, ColumnMajor<T> a, const T* tau) {
  with_work<T>(std::max(a.rows, a.cols), [&](T* work, int size, int& info) {
    orgbr_for<T>()(vect == Vect::Q ? 'Q' : 'P', a.rows, a.cols, k, a.data, a.ld, tau, work, size, info, 1);
  });
}

}  // namespace gabbro::lapack
