// Householder's reductions of one matrix to tridiagonal and bidiagonal form, as in LAPACK's hetd2 and gebd2.
//
// Each update of the trailing matrix waits for the next product with it, so that they share a pass over
// memory.
#pragma once

#include <batched/spectral/storage.hpp>
#include <batched/spectral/whole_team.hpp>
#include <dense/eig/larfg.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Turns x[k] to x[end - 1], which update(i) gives, into the v of a reflector. It ends with a barrier.
template <class Threads, class T, class Update>
GABBRO_KERNEL Larfg<T> make_reflector(const Threads& threads, T* x, int k, int end, const Update& update) {
  Real<T> squares = 0;
  threads.each(k, end, [&](int i) { x[i] = update(i), squares += i > k ? squared(x[i]) : 0; });
  squares = threads.sum(squares);
  threads.barrier();
  const Larfg<T> h(k < end ? x[k] : T(0), squares);
  threads.barrier();
  threads.each(k, end, [&](int i) { x[i] = i == k ? T(1) : x[i] * h.scale; });
  threads.barrier();
  return h;
}

/// y := A conj(x) in the rows and columns from `first` on. The host goes down the columns.
template <class Threads, class T>
GABBRO_KERNEL void multiply_rows(const Threads& threads, const Matrix<T>& a, int first, const T* x, T* y) {
  const auto m = static_cast<int>(a.rows), n = static_cast<int>(a.cols);
  threads.each(first, m, [&](int i) {
    T sum = 0;
    GABBRO_UNROLL_BY_4
    for (int j = first; backend::is_gpu && j < n; ++j) multiply_add(sum, a(i, j), conjugate(x[j]));
    y[i] = sum;
  });
  for (int j = first; !backend::is_gpu && j < n; ++j)
    threads.each(first, m, [&, factor = conjugate(x[j])](int i) { multiply_add(y[i], a(i, j), factor); });
}

/// From row and column `first` on, A -= v w^H + w v^H, and then y := A u.
template <class T>
struct UpdateAndMultiply {
  Matrix<T> a;
  int first;
  const T *v, *w, *u;
  T *y, *partial_sums;

  GABBRO_KERNEL static T updated(T x, const T vi, const T wi, const T vj, const T wj) {
    multiply_subtract(x, vi, conjugate(wj)), multiply_subtract(x, wi, conjugate(vj));
    return x;
  }

  /// The host goes down the columns of all of the square.
  GABBRO_KERNEL void operator()(const OneLane& thread) const {
    const auto n = static_cast<int>(a.rows);
    thread.each(first, n, [&](int i) { y[i] = 0; });
    for (int j = first; j < n; ++j) {
      const T vj = v[j], wj = w[j], uj = u[j];
      thread.each(first, n,
                  [&](int i) { multiply_add(y[i], a(i, j) = updated(a(i, j), v[i], w[i], vj, wj), uj); });
    }
  }

  /// In scratch, a lane goes along a row of it.
  template <int Lanes>
  GABBRO_KERNEL void operator()(const LanesOfTeam<Lanes>& group) const {
    const auto n = static_cast<int>(a.rows);
    group.each(first, n, [&](int i) {
      const T vi = v[i], wi = w[i];
      T sum = 0;
      GABBRO_KEEP_LOOP
      for (int j = first; j < n; ++j) {
        const T uj = u[j];
        multiply_add(sum, a(i, j) = updated(a(i, j), vi, wi, v[j], w[j]), uj);
      }
      y[i] = sum;
    });
  }

  /// Global memory is spared the upper triangle. Each 32 lanes take 32 rows of the lower one, and leave their
  /// part of each column's product for a second pass.
  template <int MaxThreads>
  GABBRO_KERNEL void operator()(const ThreadsOfTeam<MaxThreads>& threads) const {
    constexpr int width = sizeof(T) <= 8 ? 8 : 4;
    const int n = static_cast<int>(a.rows), lane = threads.rank % 32, groups = threads.size / 32,
              strips = ceil_div(n, 32);
    // The longest strips come first, and the groups take turns in both directions.
    for (int turn = 0; turn * groups < strips; ++turn) {
      const int strip =
          strips - 1 - turn * groups - (turn % 2 == 0 ? threads.rank / 32 : groups - 1 - threads.rank / 32);
      if (strip < first / 32) continue;
      const int i = 32 * strip + lane, row = min(i, n - 1), end = i < n ? i + 1 : 0;
      const T vi = v[row], wi = w[row], ui = u[row];
      T sum = 0;
      for (int left = first; left < min(32 * strip + 32, n); left += width) {
        T* const start = a.address(i, left);
        T x[width];
        GABBRO_UNROLL
        for (int e = 0; e < width; ++e) x[e] = left + e < end ? start[e * a.col_stride] : T(0);
        GABBRO_UNROLL
        for (int e = 0; e < width; ++e) {
          if (left + e >= end) continue;
          x[e] = updated(x[e], vi, wi, v[left + e], w[left + e]);
          multiply_add(sum, x[e], u[left + e]);
        }
        GABBRO_UNROLL
        for (int e = 0; e < width; ++e) {
          if (left + e < end) start[e * a.col_stride] = x[e];
          x[e] = left + e + 1 < end ? conjugate(x[e]) * ui : T(0);
        }
        const T total = scattered_sum<width>(x, lane);
        if (lane < width && left + lane < n) partial_sums[Index{strip} * n + left + lane] = total;
      }
      if (i < n) y[i] = sum;
    }
    threads.barrier();
    threads.each(first, n, [&](int j) {
      T sum = y[j];
      for (int strip = j / 32; strip < strips; ++strip) sum += partial_sums[Index{strip} * n + j];
      y[j] = sum;
    });
  }
};

/// Of the Hermitian matrix of order n that starts in the second column of the left reflectors.
template <class Threads, class T>
GABBRO_KERNEL void tridiagonalize(const Threads& threads, const Storage<T>& own, int n) {
  const auto a = own.left.reflectors.from(0, 1).first_rows(n);
  T *const w = own.w, *const y = own.y;
  threads.each(0, n, [&](int i) { a(i, -1) = w[i] = 0; });
  threads.once([&] { own.left.tau[0] = 0; });
  threads.barrier();
  for (int k = 0, steps = threads.team_maximum(n); k < steps; ++k) {
    T *const v = a.address(0, k - 1), *const u = a.address(0, k);
    const T vk = k < n ? conjugate(v[k]) : T(0), wk = k < n ? conjugate(w[k]) : T(0);
    const auto updated = [&](int i) { return u[i] - v[i] * wk - w[i] * vk; };
    const auto h = make_reflector(threads, u, k + 1, n, updated);
    if (k < n)
      threads.once([&] { own.d[k] = real_part(updated(k)), own.e[k] = h.beta, own.left.tau[k + 1] = h.tau; });
    UpdateAndMultiply<T>{a, k + 1, v, w, u, y, own.partial_sums}(threads);
    Real<T> u_y = 0;
    threads.each(k + 1, n, [&](int i) { u_y += real_product(u[i], y[i]); });
    u_y = threads.sum(u_y);
    threads.barrier();
    threads.each(k + 1, n, [&](int i) { w[i] = two_sided(h.tau, u_y, u[i], y[i]); });
    threads.barrier();
  }
}

/// For each left <= j < right, with x the rows from `top` on of column j: x := updated(j), and then
/// x -= tau u u^H x. In scratch a lane takes a column, and in global memory 32 lanes do.
template <class Threads, class T, class Updated>
GABBRO_KERNEL void reflect_columns(const Threads& threads, const Matrix<T>& a, int top, int left, int right,
                                   const T* u, const T tau, const Updated& updated) {
  constexpr int lanes = is_whole_team<Threads> ? 32 : 1, together = is_whole_team<Threads> ? 4
                                                                    : backend::is_gpu      ? 2
                                                                                           : 1;
  const int m = static_cast<int>(a.rows), first = top + threads.rank % lanes;
  GABBRO_KEEP_LOOP
  for (int j = left + threads.rank / lanes; j < right; j += threads.size / lanes) {
    T* const column = a.address(0, j);
    const auto element = updated(j);
    T product = 0;
    GABBRO_UNROLL_BY_4
    for (int i = first; i < m; i += lanes) multiply_add(product, conjugate(u[i]), element(i, column[i]));
    product = tau * sum_across<1, lanes>(product, threads.rank);
    GABBRO_INDEPENDENT
    for (int i = first; i < m; i += together * lanes) {
      T x[together];
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        const int row = together == 1 ? i : min(i + e * lanes, m - 1);
        x[e] = e == 0 || i + e * lanes < m ? element(row, column[row]) - u[row] * product : T(0);
      }
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        if (e == 0 || i + e * lanes < m) column[i + e * lanes] = x[e];
      }
    }
  }
}

/// A = Q B W^T, for the m x n matrix in the left reflectors. W's first reflector is the identity.
template <class Threads, class T>
GABBRO_KERNEL void bidiagonalize(const Threads& threads, const Storage<T>& own, int m, int n) {
  const auto a = own.left.reflectors.first_rows(m), p = own.right.reflectors;
  T* const y = own.y;
  threads.each(0, m, [&](int i) { y[i] = 0; });
  threads.each(0, n, [&](int j) { p(j, 0) = 0; });
  threads.once([&] { own.right.tau[0] = 0; });
  threads.barrier();
  T last_tau = 0;  // A -= conj(last_tau) y v^T is still to be done.
  for (int k = 0, steps = threads.team_maximum(n); k < steps; ++k) {
    T *const u = a.address(0, k), *const v = p.address(0, k), *const next = p.address(0, k + 1);
    const auto updated = [&](int j) {
      return [y, factor = j < n ? conjugate(last_tau) * v[j] : T(0)](int i, const T& x) {
        return x - y[i] * factor;
      };
    };
    const int end = k < n ? m : 0;
    const auto left =
        make_reflector(threads, u, k, end, [u, first = updated(k)](int i) { return first(i, u[i]); });
    reflect_columns(threads, a, k, k + 1, n, u, conjugate(left.tau), updated);
    threads.barrier();
    const auto right = make_reflector(threads, next, k + 1, n, [&](int j) { return a(k, j); });
    threads.once([&] {
      if (k < n) own.d[k] = left.beta, own.e[k] = right.beta, own.left.tau[k] = left.tau;
      if (k + 1 < n) own.right.tau[k + 1] = right.tau;
    });
    multiply_rows(threads, a.first_rows(end).first_cols(n), k + 1, next, y);
    last_tau = right.tau;
    threads.barrier();
  }
}

/// Overwrites `count` reflectors of m rows with the first `cols` columns of their product, as ung2r does.
template <class Threads, class T>
GABBRO_KERNEL void form_in_place(const Threads& threads, const Factor<T>& factor, int m, int count,
                                 int cols) {
  const auto q = factor.reflectors.first_rows(m);
  if (cols == 0) count = 0;
  for_each_in(threads, 0, m, count, cols, 32, [&](int i, int j) { q(i, j) = i == j ? 1 : 0; });
  threads.barrier();
  for (int k = threads.team_maximum(count) - 1; k >= 0; --k) {
    T* const u = q.address(0, k);
    const T tau = k < count ? factor.tau[k] : T(0);
    reflect_columns(threads, q, k, k + 1, tau == T(0) ? 0 : cols, u, tau,
                    [](int /*j*/) { return [](int /*i*/, const T& x) { return x; }; });
    threads.barrier();
    threads.each(0, k < count ? m : 0, [&](int i) {
      u[i] = i < k ? T(0) : i == k ? T(1) - tau : -tau * u[i];
    });
    threads.barrier();
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
