// The precompiled routines that work with Householder reflectors, and the cases that fold into them.
// A tau is a column with an entry for each reflector. Ranges are first <= k < last, counted from 0.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Space, class T>
void geqrf(const ContextFor<Space>& context, Matrix<T> a, Matrix<T> tau);

template <class Space, class T>
void ormqr(const ContextFor<Space>& context, Side side, Op op, Matrix<const T> a, Matrix<const T> tau,
           Matrix<T> c, const int* skip = nullptr);

/// Q may lie where A does, or further right.
template <class Space, class T>
void orgqr(const ContextFor<Space>& context, Matrix<const T> a, Matrix<const T> tau, Matrix<T> q);

template <class Space, class T>
void gels(const ContextFor<Space>& context, Op op, Matrix<T> a, Matrix<T> b, int* info);

template <class Space, class T>
void gehrd(const ContextFor<Space>& context, Index first, Index last, Matrix<T> a, Matrix<T> tau);

template <class Space, class T>
void orghr(const ContextFor<Space>& context, Index first, Index last, Matrix<T> a, Matrix<const T> tau);

template <class Space, class T>
void gebrd(const ContextFor<Space>& context, Matrix<T> a, Matrix<Real<T>> d, Matrix<Real<T>> e,
           Matrix<T> tauq, Matrix<T> taup);

template <class Space, class T>
void conjugate_in_place(const ContextFor<Space>& context, const Matrix<T>& x) {
  if constexpr (is_complex<T>) assign(context, whole(x.conjugate()), x);
}

/// LQ is QR of the transpose, with tau conjugated. QL is QR with rows, columns and tau in reverse.
enum class Factorization { QR, LQ, QL };

template <class T>
Matrix<T> as_qr(Factorization kind, const Matrix<T>& a) {
  return kind == Factorization::QR   ? a
         : kind == Factorization::LQ ? a.transposed()
                                     : a.rows_reversed().cols_reversed();
}
template <class T>
Matrix<T> as_qr_tau(Factorization kind, const Matrix<T>& tau) {
  return kind == Factorization::QR ? tau : kind == Factorization::LQ ? tau.conjugate() : tau.rows_reversed();
}

template <class Space, class T>
void factor_orthogonal(const ContextFor<Space>& context, Factorization kind, Matrix<T> a, Matrix<T> tau) {
  tau = tau.first_rows(min(a.rows, a.cols));
  geqrf(context, as_qr(kind, a), kind == Factorization::QL ? tau.rows_reversed() : tau);
  if (kind == Factorization::LQ) conjugate_in_place(context, tau);
}

template <class Space, class T>
void generate_q(const ContextFor<Space>& context, Factorization kind, Matrix<T> a, Matrix<const T> tau) {
  orgqr(context, as_qr(kind, a).as_input(), as_qr_tau(kind, tau), as_qr(kind, a));
}

template <class Space, class T>
void apply_q(const ContextFor<Space>& context, Factorization kind, Side side, Op op, Matrix<const T> a,
             Matrix<const T> tau, Matrix<T> c) {
  if (kind == Factorization::LQ) side = side == Side::Left ? Side::Right : Side::Left;
  ormqr(context, side, op, as_qr(kind, a), as_qr_tau(kind, tau), as_qr(kind, c));
}

template <class Space, class T>
void ormhr(const ContextFor<Space>& context, Side side, Op op, Index first, Index last, Matrix<const T> a,
           Matrix<const T> tau, Matrix<T> c) {
  const Index order = last - first - 1;
  if (order <= 0) return;
  ormqr(context, side, op, a.block(first + 1, first, order, order), tau.block(first, 0, order, 1),
        side == Side::Left ? c.block(first + 1, 0, order, c.cols) : c.block(0, first + 1, c.rows, order));
}

/// Whether the reflectors of gebrd's Q or P, of this order, start beside the diagonal as those of gehrd do.
/// `k` is the other extent of the matrix that was reduced.
inline bool starts_off_diagonal(Vect vect, Index order, Index k) {
  return vect == Vect::Q ? order < k : order <= k;
}

template <class Space, class T>
void orgbr(const ContextFor<Space>& context, Vect vect, Index k, Matrix<T> a, Matrix<const T> tau) {
  if (vect == Vect::P) a = a.transposed(), tau = tau.conjugate();
  if (starts_off_diagonal(vect, a.rows, k)) return orghr(context, 0, a.rows, a, tau);
  orgqr(context, a.as_input(), tau.first_rows(k), a);
}

template <class Space, class T>
void ormbr(const ContextFor<Space>& context, Vect vect, Side side, Op op, Matrix<const T> a,
           Matrix<const T> tau, Matrix<T> c) {
  if (vect == Vect::P) a = a.adjoint();
  if (starts_off_diagonal(vect, a.rows, a.cols)) return ormhr(context, side, op, 0, a.rows, a, tau, c);
  ormqr(context, side, op, a, tau.first_rows(a.cols), c);
}

/// How op(A) X = B comes down to the QR factorization of A, or of A^T if A is wide. With that F, or its
/// conjugate, as M: either M X = B in the least squares, or M^H X = B with the least norm.
struct LeastSquares {
  bool is_wide, has_least_norm, conjugates;

  LeastSquares(Op op, Index rows, Index cols)
      : is_wide(rows < cols),
        has_least_norm(is_wide == (op == Op::NoTrans)),
        conjugates(is_wide ? op != Op::Trans : op == Op::Trans) {}

  template <class Matrices>
  Matrices factored(const Matrices& a) const {
    return is_wide ? a.transposed() : a;
  }
  template <class Matrices>
  Matrices meant(const Matrices& f) const {
    return conjugates ? f.conjugate() : f;
  }
};

}  // namespace gabbro::detail
