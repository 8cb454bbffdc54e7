// Jacobi's methods, for the eigenproblems and SVDs of gabbro::team and gabbro::serial. They need no
// workspace, and keep every digit where values are repeated or nearly so (Demmel and Veselic, 1992).
//
// As in small.hpp, each function expects its operands to be ready, and ends with a barrier.
#pragma once

#include <gabbro/detail/pivots.hpp>
#include <gabbro/detail/small_working.hpp>

namespace gabbro::detail::small {

/// Random matrices take under ten.
inline constexpr int max_sweeps = 60;

/// The rotation [c s; -conj(s) c] that makes [alpha gamma; conj(gamma) beta] diagonal.
template <class T>
struct JacobiRotation {
  using R = Real<T>;
  R c;
  T s;
  R shift;  ///< what alpha loses and beta gains

  KOKKOS_FORCEINLINE_FUNCTION JacobiRotation(R alpha, R beta, const T& gamma) {
    const R delta = (beta - alpha) / 2, off = abs_squared(gamma), radius = std::sqrt(delta * delta + off);
    const R sum = std::fabs(delta) + radius, scale = std::copysign(1 / std::sqrt(sum * sum + off), delta);
    c = sum * std::fabs(scale), s = gamma * scale, shift = 2 * radius * off * scale * std::fabs(scale);
    // For a small angle c rounds to 1 or below, and many such rotations would shrink the columns.
    c += (1 - c * c - abs_squared(s)) / 2;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(T& x, T& y) const {
    const T first = x, second = y;
    x = c * first - conjugate_if(true, s) * second, y = s * first + c * second;
  }
};

/// Diagonalizes a Hermitian matrix in its lower triangle, and rotates the columns of Z along. Returns whether
/// it has converged.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION bool two_sided_jacobi(const Threads& threads, const Matrix<T>& a, Real<T> size,
                                                  const Matrix<T>& z) {
  using R = Real<T>;
  constexpr R unit = roundoff<R>;
  const int n = rows(a);
  const R negligible = abs_squared(unit * unit * size);
  bool has_rotated = true;
  for (int sweep = 0; has_rotated && sweep < max_sweeps; ++sweep) {
    has_rotated = false;
    threads.steps(0, n, [&](int p) {
      threads.steps(p + 1, n, [&](int q) {
        const R alpha = real_part(a(p, p)), beta = real_part(a(q, q));
        const T gamma = conjugate_if(true, a(q, p));
        if (abs_squared(gamma) <= unit * unit * std::fabs(alpha * beta) + negligible) return;
        has_rotated = true;
        const JacobiRotation<T> rotate(alpha, beta, gamma);
        threads.barrier();
        threads.each(0, n, [&](int k) {
          if (k == p || k == q) return;
          T &with_p = k < p ? a(p, k) : a(k, p), &with_q = k < q ? a(q, k) : a(k, q);
          T x = conjugate_if(k < p, with_p), y = conjugate_if(k < q, with_q);
          rotate(x, y);
          with_p = conjugate_if(k < p, x), with_q = conjugate_if(k < q, y);
        });
        threads.each(0, rows(z), [&](int k) { rotate(z(k, p), z(k, q)); });
        threads.once([&] { a(p, p) = alpha - rotate.shift, a(q, q) = beta + rotate.shift, a(q, p) = 0; });
        threads.barrier();
      });
    });
  }
  return !has_rotated;
}

/// Calls f(p, q) for all p != q under n, once for each pair. A team takes disjoint pairs at once, in the
/// rounds of a tournament.
template <class Threads, class F>
KOKKOS_FORCEINLINE_FUNCTION void for_each_pair(const Threads& threads, int n, const F& f) {
  if constexpr (Threads::is_team) {
    const int rounds = round_up(n, 2) - 1;
    for (int round = 0; round < rounds; ++round) {
      threads.each(n % 2, ceil_div(n, 2),
                   [&](int i) { f((round + i) % rounds, i == 0 ? rounds : (round + rounds - i) % rounds); });
      threads.barrier();
    }
  } else {
    threads.steps(0, n, [&](int p) { threads.steps(p + 1, n, [&](int q) { f(p, q); }); });
  }
}

/// The norm at which a column is no more than the rounding error of a matrix of this size.
template <class R>
KOKKOS_FORCEINLINE_FUNCTION R negligible_norm(R size) {
  return roundoff<R> * size;
}

/// Makes the columns of A orthogonal, but for negligible ones, and rotates those of V along (Hestenes, 1958).
/// Returns whether it has converged.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION bool one_sided_jacobi(const Threads& threads, const Matrix<T>& a, Real<T> size,
                                                  const Matrix<T>& v) {
  using R = Real<T>;
  const R tolerance = static_cast<R>(rows(a)) * abs_squared(2 * roundoff<R>);
  const R negligible = abs_squared(negligible_norm(size));
  bool has_rotated = true;
  for (int sweep = 0; has_rotated && sweep < max_sweeps; ++sweep) {
    has_rotated = false;
    for_each_pair(threads, cols(a), [&](int p, int q) {
      R alpha = 0, beta = 0;
      T gamma = 0;
      threads.steps(0, rows(a), [&](int i) {
        alpha += abs_squared(a(i, p)), beta += abs_squared(a(i, q));
        multiply_add(gamma, conjugate_if(true, a(i, p)), a(i, q));
      });
      if (abs_squared(gamma) <= tolerance * alpha * beta || min(alpha, beta) <= negligible) return;
      has_rotated = true;
      const JacobiRotation<T> rotate(alpha, beta, gamma);
      threads.steps(0, rows(a), [&](int i) { rotate(a(i, p), a(i, q)); });
      threads.steps(0, rows(v), [&](int i) { rotate(v(i, p), v(i, q)); });
    });
    has_rotated = any(threads, has_rotated);
  }
  return !has_rotated;
}

template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION Real<T> column_norm(const Threads& threads, const Matrix<T>& a, int j) {
  Real<T> squares = 0;
  threads.steps(0, rows(a), [&](int i) { squares += abs_squared(a(i, j)); });
  return std::sqrt(squares);
}

/// Sorts the values, and the columns of A and B with them.
template <class Threads, class R, class T>
KOKKOS_FORCEINLINE_FUNCTION void sort(const Threads& threads, bool ascends, const Matrix<R>& values,
                                      const Matrix<T>& a, const Matrix<T>& b) {
  threads.steps(0, rows(values) - 1, [&](int k) {
    const int p = alone(threads).largest(k, rows(values),
                                         [&](int i) { return ascends ? -values(i, 0) : values(i, 0); });
    threads.barrier();
    swap_rows(threads, values, k, p);
    swap_rows(threads, a.transposed().first_rows(values.rows), k, p);
    swap_rows(threads, b.transposed().first_rows(values.rows), k, p);
    threads.barrier();
  });
}

/// Makes column j of U a unit vector that is orthogonal to the others, which are orthonormal or zero. It
/// starts from the axis that they cover least.
template <class Thread, class T>
KOKKOS_FORCEINLINE_FUNCTION void complete(const Thread& thread, const Matrix<T>& u, int j) {
  const int axis = thread.largest(0, rows(u), [&](int i) { return -column_norm(thread, u.transposed(), i); });
  thread.steps(0, rows(u), [&](int i) { u(i, j) = i == axis ? 1 : 0; });
  for (int pass = 0; pass < 2; ++pass) {
    thread.steps(0, cols(u), [&](int k) {
      if (k == j) return;
      T share = 0;
      thread.steps(0, rows(u), [&](int i) { multiply_add(share, conjugate_if(true, u(i, k)), u(i, j)); });
      thread.steps(0, rows(u), [&](int i) { multiply_subtract(u(i, j), share, u(i, k)); });
    });
  }
  const Real<T> scale = 1 / column_norm(thread, u, j);
  thread.steps(0, rows(u), [&](int i) { u(i, j) *= scale; });
}

/// U := the orthogonal columns of A, normalized, and completed where they are negligible or too few. U may be
/// A.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION void normalize(const Threads& threads, const Matrix<T>& a, Real<T> size,
                                           const Matrix<T>& u) {
  bool has_gaps = false;
  threads.each(0, cols(u), [&](int j) {
    const Real<T> norm = j < cols(a) ? column_norm(threads, a, j) : 0;
    // With a margin, since one_sided_jacobi has rounded differently.
    const bool is_kept = norm > negligible_norm(size) * Real<T>(1.01);
    const Real<T> scale = is_kept ? 1 / norm : 0;
    threads.steps(0, rows(u), [&](int i) { u(i, j) = is_kept ? a(i, j) * scale : T(0); });
    has_gaps |= !is_kept;
  });
  threads.barrier();
  if (!any(threads, has_gaps)) return;
  threads.once([&] {
    threads.steps(0, cols(u), [&](int j) {
      if (column_norm(threads, u, j) == 0) complete(alone(threads), u, j);
    });
  });
  threads.barrier();
}

template <class Threads, class R>
KOKKOS_FORCEINLINE_FUNCTION int fail(const Threads& threads, const Matrix<R>& values) {
  assign(threads, values, [](int /*i*/, int /*j*/) { return not_a_number<R>(); });
  return 1;
}

/// The eigenvectors of A in its place, for which two-sided Jacobi would need a second matrix. Shifted to be
/// positive definite and well conditioned, A has its eigenvectors as its left singular vectors.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION bool shifted_jacobi(const Threads& threads, const Matrix<T>& a, Real<T> size,
                                                const Matrix<Real<T>>& w) {
  using R = Real<T>;
  R low = size, high = -size;  // of Gershgorin's discs
  threads.steps(0, rows(a), [&](int i) {
    R radius = 0;
    threads.steps(0, rows(a), [&](int j) { radius += i == j ? 0 : std::sqrt(abs_squared(a(i, j))); });
    low = min(low, real_part(a(i, i)) - radius), high = max(high, real_part(a(i, i)) + radius);
  });
  const R shift = size > 0 ? max((high - low) / 4, size / 16) - low : 1;
  threads.barrier();
  threads.each(0, rows(a), [&](int i) { a(i, i) += shift; });
  threads.barrier();
  const bool has_converged = one_sided_jacobi(threads, a, size, Matrix<T>());
  assign(threads, w, [&](int j, int /*col*/) { return column_norm(threads, a, j) - shift; });
  normalize(threads, a, size, a);
  return has_converged;
}

/// A = Z diag(w) Z^H, given the `uplo` triangle. Returns LAPACK's info.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int hermitian_eigenpairs(const Threads& threads, bool has_vectors, Uplo uplo,
                                                     const Matrix<T>& a, const Matrix<Real<T>>& w) {
  const bool is_upper = uplo == Uplo::Upper;
  const auto given = is_upper ? a.transposed() : a;
  const auto element = [&](int i, int j) {
    return i == j ? T(real_part(given(i, i)))
                  : conjugate_if(is_upper == (i > j), given(max(i, j), min(i, j)));
  };
  const auto scale = Normalizer<Real<T>>::of(threads, rows(a), cols(a), element, lower());
  if (!scale.is_finite) return fail(threads, w);

  Working<Threads, T> h(given), z(a.first_rows(has_vectors ? a.rows : 0));
  Working<Threads, Real<T>> values(w);
  assign(
      threads, h.matrix(), [&](int i, int j) { return scale(element(i, j)); }, lower());
  bool has_converged = false;
  if (Threads::is_unrolled || !has_vectors) {
    assign(threads, z.matrix(), [](int i, int j) { return T(i == j ? 1 : 0); });
    has_converged = two_sided_jacobi(threads, h.matrix(), scale.size, z.matrix());
    assign(threads, values.matrix(), [&](int i, int /*j*/) { return real_part(h.matrix()(i, i)); });
  } else if constexpr (!Threads::is_unrolled) {
    // The lower triangle of A now stands in `given`, which is its transpose if the upper one was given.
    assign(
        threads, given, [&](int i, int j) { return conjugate_if(true, given(j, i)); }, Part{-1, 1});
    assign(threads, a, [&](int i, int j) { return conjugate_if(is_upper, a(i, j)); });
    has_converged = shifted_jacobi(threads, a, scale.size, w);
  }
  if (!has_converged) return fail(threads, w);
  sort(threads, true, values.matrix(), z.matrix(), Matrix<T>());
  assign(threads, w, [&](int i, int /*j*/) { return scale.undo(values.matrix()(i, 0)); });
  z.write();
  return 0;
}

/// A = U diag(s) W^T for an A that is not wide. U and W may have no rows. Returns LAPACK's info.
template <class Threads, class T>
KOKKOS_FORCEINLINE_FUNCTION int svd(const Threads& threads, const Matrix<T>& a, const Matrix<Real<T>>& s,
                                    const Matrix<T>& u, const Matrix<T>& w) {
  const auto scale = Normalizer<Real<T>>::of(threads, a);
  if (!scale.is_finite) return fail(threads, s);
  Working<Threads, T> columns(a), v(w);
  Working<Threads, Real<T>> values(s);
  assign(threads, columns.matrix(), [&](int i, int j) { return scale(a(i, j)); });
  assign(threads, v.matrix(), [](int i, int j) { return T(i == j ? 1 : 0); });
  if (!one_sided_jacobi(threads, columns.matrix(), scale.size, v.matrix())) return fail(threads, s);
  assign(threads, values.matrix(),
         [&](int j, int /*col*/) { return column_norm(threads, columns.matrix(), j); });
  sort(threads, false, values.matrix(), columns.matrix(), v.matrix());
  assign(threads, s, [&](int i, int /*j*/) { return scale.undo(values.matrix()(i, 0)); });
  assign(threads, w, [&](int i, int j) { return conjugate_if(true, v.matrix()(i, j)); });
  if (!u.empty()) normalize(threads, columns.matrix(), scale.size, u);
  return 0;
}

/// U := U V^H for a unitary V, which rotations of both reduce to a diagonal matrix.
template <class Thread, class T>
KOKKOS_FORCEINLINE_FUNCTION void multiply_by_inverse(const Thread& thread, const Matrix<T>& u,
                                                     const Matrix<T>& v) {
  const int n = rows(v);
  thread.steps(0, n, [&](int p) {
    thread.steps(p + 1, n, [&](int q) {
      const Real<T> squares = abs_squared(v(p, p)) + abs_squared(v(p, q));
      if (squares < min_ordinary<Real<T>>) return;
      const Real<T> scale = 1 / std::sqrt(squares);
      const T c = v(p, p) * scale, s = v(p, q) * scale;
      const auto rotate = [&](T& x, T& y) {
        const T first = x;
        x = conjugate_if(true, c) * first + conjugate_if(true, s) * y, y = c * y - s * first;
      };
      thread.steps(0, n,
                   [&](int i) { rotate(u(i, p), u(i, q)), i >= p ? rotate(v(i, p), v(i, q)) : void(); });
    });
    thread.steps(0, n, [&](int i) { u(i, p) *= conjugate_if(true, v(p, p)); });
  });
}

/// Of an orthogonal matrix of order 2 or 3. Others count as rotations.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_reflection(const Matrix<T>& u) {
  if (is_complex<T> || u.rows < 2 || u.rows > 3) return false;
  const auto minor = [&](int i, int k) { return real_part(u(i, 0) * u(k, 1) - u(k, 0) * u(i, 1)); };
  return u.rows == 2 ? minor(0, 1) < 0
                     : real_part(minor(0, 1) * u(2, 2) + minor(1, 2) * u(0, 2) + minor(2, 0) * u(1, 2)) < 0;
}

/// F = R S, as (U V^H) (V diag(s) V^H). Returns LAPACK's info.
template <class Thread, class T>
KOKKOS_FORCEINLINE_FUNCTION int polar(const Thread& thread, const Matrix<const T>& f, const Matrix<T>& r,
                                      const Matrix<T>& s) {
  const auto scale = Normalizer<Real<T>>::of(thread, f);
  if (!scale.is_finite) return fail(thread, r), fail(thread, s);
  Working<Thread, T> rotation(r), stretch(s);
  const auto u = rotation.matrix(), v = stretch.matrix();
  assign(thread, u, [&](int i, int j) { return scale(f(i, j)); });
  assign(thread, v, [](int i, int j) { return T(i == j ? 1 : 0); });
  if (!one_sided_jacobi(thread, u, scale.size, v)) return fail(thread, r), fail(thread, s);
  // V is a product of rotations, and the sign of a column that is only rounding errors is free.
  const int weakest = thread.largest(0, cols(u), [&](int j) { return -column_norm(thread, u, j); });
  bool is_singular = false;
  thread.steps(0, cols(u),
               [&](int j) { is_singular |= column_norm(thread, u, j) <= 8 * negligible_norm(scale.size); });
  normalize(thread, u, scale.size, u);
  if (is_singular && is_reflection(u))
    assign(thread, u, [&](int i, int j) { return j == weakest ? -u(i, j) : u(i, j); });
  multiply_by_inverse(thread, u, v);
  multiply(thread, T(1), u.as_input().adjoint(), f, T(0), v);
  assign(
      thread, v,
      [&](int i, int j) { return Real<T>(0.5) * v(i, j) + Real<T>(0.5) * conjugate_if(true, v(j, i)); },
      lower());
  assign(
      thread, v, [&](int i, int j) { return conjugate_if(true, v(j, i)); }, Part{-1, 1});
  rotation.write(), stretch.write();
  return 0;
}

}  // namespace gabbro::detail::small
