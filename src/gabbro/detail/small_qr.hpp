// Householder's QR factorization and least squares, for gabbro::team and gabbro::serial.
//
// As in small.hpp, each function expects its operands to be ready, and ends with a barrier.
#pragma once

#include <gabbro/detail/small_jacobi.hpp>
#include <gabbro/rank_types.hpp>

namespace gabbro::detail::small {

/// The tau of the Hermitian reflector whose v lies under A(k, k).
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION T hermitian_tau(const Threads& threads, const Matrix<T>& a, int k) {
  Real<T> squares = 1;
  threads.steps(k + 1, rows(a), [&](int i) { squares += abs_squared(a(i, k)); });
  return T(2 / squares);
}

/// Clears the column under A(k, k), stores v there, and returns tau. LAPACK's reflector makes A(k, k) real. A
/// Hermitian one keeps its phase instead, and so its tau need not be stored.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION T make_reflector(const Threads& threads, bool is_hermitian, const Matrix<T>& a,
                                             int k) {
  using R = Real<T>;
  const auto scale = Normalizer<R>::of(
      threads, rows(a), 1, [&](int i, int /*j*/) { return a(i, k); }, Part{1, k});
  const T alpha = scale(a(k, k));
  R squares = 0;
  threads.steps(k + 1, rows(a), [&](int i) { squares += abs_squared(scale(a(i, k))); });
  threads.barrier();
  if (squares == 0 && alpha == T(is_hermitian ? 0 : real_part(alpha))) return T(is_hermitian ? 2 : 0);

  const R norm = std::sqrt(abs_squared(alpha) + squares);
  const bool has_phase = is_complex<T> && is_hermitian && abs_squared(alpha) > min_ordinary<R>;
  const T beta =
      has_phase ? alpha * (-norm / std::sqrt(abs_squared(alpha))) : T(-std::copysign(norm, real_part(alpha)));
  const auto divide = Divisor<T>::of(alpha - beta);
  threads.each(k, rows(a), [&](int i) { a(i, k) = i == k ? scale.undo(beta) : divide(scale(a(i, k))); });
  threads.barrier();
  return is_hermitian ? hermitian_tau(threads, a, k) : (beta - alpha) / real_part(beta);
}

/// C := (I - tau v v^H) C in the columns from `first` on, where v lies under A(k, k).
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void reflect(const Threads& threads, const Matrix<T>& a, int k, const T& tau,
                                         const Matrix<T>& c, int first = 0) {
  threads.each(first, cols(c), [&](int j) {
    T product = c(k, j);
    threads.steps(k + 1, rows(a),
                  [&](int i) { multiply_add(product, conjugate_if(true, value(a, i, k)), c(i, j)); });
    product *= tau, c(k, j) -= product;
    threads.steps(k + 1, rows(a), [&](int i) { multiply_subtract(c(i, j), value(a, i, k), product); });
  });
  threads.barrier();
}

/// A = Q R. Without a place for tau, the reflectors are Hermitian.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void qr(const Threads& threads, const Matrix<T>& a, const Matrix<T>& taus = {}) {
  threads.steps(0, min(rows(a), cols(a)), [&](int k) {
    const T tau = make_reflector(threads, taus.rows == 0, a, k);
    if (taus.rows > 0) threads.once([&] { taus(k, 0) = tau; });
    reflect(threads, a, k, conjugate_if(true, tau), a, k + 1);
  });
}

/// B := Q^H B, for Hermitian reflectors.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void project(const Threads& threads, const Matrix<T>& a, const Matrix<T>& b) {
  threads.steps(0, cols(a), [&](int k) { reflect(threads, a, k, hermitian_tau(threads, a, k), b); });
}

/// The X of least norm for F^T X = B, given the QR factorization of F.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void least_norm(const Threads& threads, const Matrix<T>& f, const Matrix<T>& b) {
  solve(threads, f.first_rows(f.cols).as_input().transposed(), true, false, b.first_rows(f.cols));
  assign(threads, b.first_rows(f.rows), [&](int i, int j) { return i < cols(f) ? b(i, j) : T(0); });
  threads.steps(0, rows(f), [&](int turn) {
    const int k = rows(f) - 1 - turn;
    if (k < cols(f)) reflect(threads, f.conjugate(), k, hermitian_tau(threads, f, k), b);
  });
}

/// LAPACK's gels, of a matrix that may be described as conjugated. Returns its info.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int least_squares(const Threads& threads, Matrix<T> a, const Matrix<T>& b) {
  if (const auto scale = Normalizer<Real<T>>::of(threads, a); scale.is_finite && scale.size == 0) {
    assign(threads, b, [](int /*i*/, int /*j*/) { return T(0); });
    return 0;
  }
  if (a.conjugated) assign(threads, a, [&](int i, int j) { return value(a, i, j); }), a = a.conjugate();
  const bool is_wide = a.rows < a.cols;
  const auto f = is_wide ? a.transposed() : a;
  qr(threads, f);
  int info = 0;
  threads.steps(0, cols(f), [&](int k) { info = info == 0 && f(k, k) == T(0) ? k + 1 : info; });
  if (info == 0 && is_wide) {
    least_norm(threads, f, b);
  } else if (info == 0) {
    project(threads, f, b);
    solve(threads, f.first_rows(f.cols).as_input(), false, false, b.first_rows(f.cols));
  }
  threads.barrier();
  return info;
}

/// LAPACK's gelsd. Rotating the equations until they are orthogonal gives diag(s) V^H X = U^H B, whose
/// leading rows are then a system of full rank.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION Ranked truncated_least_squares(const Threads& threads, const Matrix<T>& a,
                                                           const Matrix<T>& b, const Matrix<Real<T>>& s,
                                                           Real<T> rcond) {
  const auto scale = Normalizer<Real<T>>::of(threads, a);
  if (!scale.is_finite) return {0, fail(threads, s)};
  assign(threads, a, [&](int i, int j) { return scale(a(i, j)); });
  const auto equations = a.first_rows(s.rows).transposed(), sides = b.first_rows(s.rows).transposed();
  if (a.rows > a.cols) {
    qr(threads, a);
    project(threads, a, b);
    assign(
        threads, a, [](int /*i*/, int /*j*/) { return T(0); }, lower(true));
  }
  if (!one_sided_jacobi(threads, equations, scale.size, sides)) return {0, fail(threads, s)};
  assign(threads, s, [&](int j, int /*col*/) { return column_norm(threads, equations, j); });
  sort(threads, false, s, equations, sides);
  int rank = 0;
  threads.steps(0, rows(s),
                [&](int k) { rank += s(k, 0) > max(rcond * s(0, 0), negligible_norm(scale.size)) ? 1 : 0; });
  threads.barrier();
  assign(threads, s, [&](int i, int /*j*/) { return scale.undo(s(i, 0)); });
  const auto kept = equations.first_cols(rank);
  assign(threads, kept, [&](int i, int j) { return scale.undo(kept(i, j)); });
  qr(threads, kept);
  least_norm(threads, kept, b);
  return {rank, 0};
}

}  // namespace gabbro::detail::small
