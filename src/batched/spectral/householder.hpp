// Householder's reductions of one matrix to tridiagonal and bidiagonal form, as in LAPACK's hetd2 and gebd2.
//
// Each update of the trailing matrix waits for the next product with it, so that they share a pass over
// memory.
#pragma once

#include <batched/spectral/storage.hpp>
#include <batched/spectral/whole_team.hpp>
#include <dense/eig/larfg.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Calls f(first row) for each cell that has some of these rows.
template <class T, class Threads, class F>
GABBRO_KERNEL void each_cell(const Threads& threads, int top, int bottom, const F& f) {
  threads.each(top / cell_rows<T>, ceil_div(bottom, cell_rows<T>), [&](int cell) { f(cell * cell_rows<T>); });
}

/// Zeroes the rest of the last cell of each column.
template <class T>
GABBRO_KERNEL void clear_under(const Matrix<T>& a, int m, int cols) {
  for (int i = m; i % cell_rows<T> != 0; ++i) {
    for (int j = 0; j < cols; ++j) a(i, j) = 0;
  }
}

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
  for (int i = k; k < end && i % cell_rows<T> != 0; --i) x[i - 1] = 0;
  threads.barrier();
  return h;
}

/// y := A conj(x) in the rows and columns from `first` on.
template <class Threads, class T>
GABBRO_KERNEL void multiply_rows(const Threads& threads, const Matrix<T>& a, int first, const T* x, T* y) {
  each_cell<T>(threads, first, static_cast<int>(a.rows), [&](int i) {
    RowCell<T> sum{};
    GABBRO_UNROLL_BY_4
    for (int j = first; j < static_cast<int>(a.cols); ++j)
      multiply_subtract(sum, cell_at(a.address(i, j)), T(-conjugate(x[j])));
    store(sum, y + i);
  });
}

/// From row and column `first` on, A -= v w^H + w v^H, and then y := A u.
template <class T>
struct UpdateAndMultiply {
  Matrix<T> a;
  int first;
  const T *v, *w, *u;
  T *y, *partial_sums;

  GABBRO_KERNEL static RowCell<T> updated(RowCell<T> x, const RowCell<T> vi, const RowCell<T> wi, const T vj,
                                          const T wj) {
    multiply_subtract(x, vi, conjugate(wj)), multiply_subtract(x, wi, conjugate(vj));
    return x;
  }

  /// On all of the square, a lane along each row.
  template <class Threads>
  GABBRO_KERNEL void operator()(const Threads& threads) const {
    const auto n = static_cast<int>(a.rows);
    each_cell<T>(threads, first, n, [&](int i) {
      const auto vi = cell_at(v + i), wi = cell_at(w + i);
      RowCell<T> sum{};
      T* element = a.address(i, first);
      GABBRO_KEEP_LOOP
      for (int j = first; j < n; ++j, element += a.col_stride) {
        const auto x = updated(cell_at(element), vi, wi, v[j], w[j]);
        multiply_subtract(sum, x, T(-u[j])), store(x, element);
      }
      store(sum, y + i);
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
      const int i = 32 * strip + lane, row = min(max(i, first), n - 1), end = i < n ? i + 1 : 0,
                right = min(32 * strip + 32, n);
      const T vi = v[row], wi = w[row], ui = u[row];
      // For the columns at hand, the first lanes hold v, the next ones w, and the others u.
      const T* const vector = lane < width ? v : lane < 2 * width ? w : u;
      T sum = 0;
      GABBRO_KEEP_LOOP
      for (int left = first; left < right; left += width) {
        T* const start = a.address(i, left);
        const T held = vector[min(left + lane % width, n - 1)];
        T x[width];
        GABBRO_UNROLL
        for (int e = 0; e < width; ++e) x[e] = left + e < end ? start[e * a.col_stride] : T(0);
        if (const int ahead = left + 2 * width + lane / 4; lane < 4 * width && ahead < right)
          EigTuning::prefetch(a.address(min(32 * strip + lane % 4 * 8, n - 1), ahead));
        GABBRO_UNROLL
        for (int e = 0; e < width; ++e) {
          const T element = updated(x[e], vi, wi, of_lane(held, e), of_lane(held, width + e)),
                  uj = of_lane(held, 2 * width + e);
          if (left + e < end) start[e * a.col_stride] = element, multiply_add(sum, element, uj);
          // The upper triangle may hold NaN.
          x[e] = choose(left + e + 1 < end, T(conjugate(element) * ui), T(0));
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
  threads.each(0, round_up(n, cell_rows<T>), [&](int i) { a(i, -1) = w[i] = 0; });
  clear_under(a, n, n);
  threads.once([&] { own.left.tau[0] = 0; });
  threads.barrier();
  for (int k = 0, steps = threads.team_maximum(n); k < steps; ++k) {
    T *const v = a.address(0, k - 1), *const u = a.address(0, k);
    const T vk = k < n ? conjugate(v[k]) : T(0), wk = k < n ? conjugate(w[k]) : T(0);
    const auto updated = [&](int i) { return u[i] - v[i] * wk - w[i] * vk; };
    const Real<T> diagonal = k < n ? real_part(updated(k)) : 0;
    const auto h = make_reflector(threads, u, k + 1, n, updated);
    if (k < n) threads.once([&] { own.d[k] = diagonal, own.e[k] = h.beta, own.left.tau[k + 1] = h.tau; });
    UpdateAndMultiply<T>{a, k + 1, v, w, u, y, own.partial_sums}(threads);
    Real<T> u_y = 0;
    threads.each(k + 1, n, [&](int i) { u_y += real_product(u[i], y[i]); });
    u_y = threads.sum(u_y);
    threads.barrier();
    threads.each(k + 1, n, [&](int i) { w[i] = two_sided(h.tau, u_y, u[i], y[i]); });
    threads.barrier();
  }
}

/// For each left <= j < right, with x the rows from `top` on of column j: update(j) changes x, and then
/// x -= tau u u^H x. In scratch a lane takes a column, and in global memory 32 lanes do.
template <class Threads, class T, class Update>
GABBRO_KERNEL void reflect_columns(const Threads& threads, const Matrix<T>& a, int top, int left, int right,
                                   const T* u, const T tau, const Update& update) {
  constexpr int lanes = is_whole_team<Threads> ? 32 : 1, step = lanes * cell_rows<T>;
  constexpr int together = is_whole_team<Threads> ? 4 : backend::is_gpu ? 2 : 1;
  const int m = static_cast<int>(a.rows), first = top / cell_rows<T> * cell_rows<T> + threads.rank % lanes;
  GABBRO_KEEP_LOOP
  for (int j = left + threads.rank / lanes; j < right; j += threads.size / lanes) {
    T* const column = a.address(0, j);
    const auto element = [column, change = update(j)](int i) { return change(i, cell_at(column + i)); };
    RowCell<T> sum{};
    GABBRO_UNROLL_BY_4
    for (int i = first; i < m; i += step) multiply_add(sum, conjugate_if(true, cell_at(u + i)), element(i));
    const T product = tau * sum_across<1, lanes>(SmallTuning::total(sum), threads.rank);
    GABBRO_KEEP_LOOP
    for (int i = first; i < m; i += together * step) {
      RowCell<T> x[together] = {};
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        if (e == 0 || i + e * step < m)
          x[e] = element(i + e * step), multiply_subtract(x[e], cell_at(u + i + e * step), product);
      }
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        if (e == 0 || i + e * step < m) store(x[e], column + i + e * step);
      }
    }
  }
}

/// A = Q B W^T, for the m x n matrix in the left reflectors. W's first reflector is the identity.
template <class Threads, class T>
GABBRO_KERNEL void bidiagonalize(const Threads& threads, const Storage<T>& own, int m, int n) {
  const auto a = own.left.reflectors.first_rows(m), p = own.right.reflectors;
  T* const y = own.y;
  threads.each(0, round_up(m, cell_rows<T>), [&](int i) { y[i] = 0; });
  clear_under(a, m, n), clear_under(p, n, n);
  threads.each(0, n, [&](int j) { p(j, 0) = 0; });
  threads.once([&] { own.right.tau[0] = 0; });
  threads.barrier();
  T last_tau = 0;  // A -= conj(last_tau) y v^T is still to be done.
  for (int k = 0, steps = threads.team_maximum(n); k < steps; ++k) {
    T *const u = a.address(0, k), *const v = p.address(0, k), *const next = p.address(0, k + 1);
    const auto factor = [&](int j) { return j < n ? conjugate(last_tau) * v[j] : T(0); };
    const auto update = [&](int j) {
      return [y, own_factor = factor(j)](int i, RowCell<T> x) {
        return multiply_subtract(x, cell_at(y + i), own_factor), x;
      };
    };
    const int end = k < n ? m : 0;
    const auto left =
        make_reflector(threads, u, k, end, [u, y, first = factor(k)](int i) { return u[i] - y[i] * first; });
    reflect_columns(threads, a, k, k + 1, n, u, conjugate(left.tau), update);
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
  for_each_in(threads, 0, round_up(m, cell_rows<T>), count, cols, 32,
              [&](int i, int j) { q(i, j) = i == j ? 1 : 0; });
  threads.barrier();
  for (int k = threads.team_maximum(count) - 1; k >= 0; --k) {
    T* const u = q.address(0, k);
    const T tau = k < count ? factor.tau[k] : T(0);
    reflect_columns(threads, q, k, k + 1, tau == T(0) ? 0 : cols, u, tau,
                    [](int /*j*/) { return [](int /*i*/, const RowCell<T>& x) { return x; }; });
    threads.barrier();
    threads.each(0, k < count ? m : 0, [&](int i) {
      u[i] = i < k ? T(0) : i == k ? T(1) - tau : -tau * u[i];
    });
    threads.barrier();
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
