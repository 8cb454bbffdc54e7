// The Krylov methods of one team, with Jacobi's preconditioner. Each solves A d = r from d = 0, and may
// overwrite r. Its vectors are in the order in which they gain from being in scratch, with r among them.
#pragma once

#include <sparse/batched/team_system.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
struct TeamCg {
  using R = Real<T>;
  using State = CgScalars<R>;
  static constexpr bool has_shadow = false;
  static constexpr int residual = 1;

  static Index vectors() { return 3; }
  static Index small() { return 0; }

  GABBRO_KERNEL void run(const TeamSystem<T, State>& team, T* /*small*/) const {
    using Pair = Several<R, 2>;
    T *const p = team.vectors[0], *const r = team.r, *const q = team.vectors[2], *const x = team.d;
    const T* const weights = team.inverse_diagonal;
    team.template sweep<R>(
        [&](int i, R& sum) { p[i] = weights[i] * r[i], sum += real_part(weights[i]) * squared(r[i]); },
        [&](State& s, R sum) { s.turn(sum); });
    while (team.continues()) {
      team.template sweep<R>(
          [&](int i, R& sum) { sum += real_part(times_conjugate(q[i] = team.product(p, i), p[i])); },
          [&](State& s, R sum) { s.alpha = s.quotient(s.rho, sum); });
      const R alpha = team.scalars().alpha;
      team.template sweep<Pair>(
          [&](int i, Pair& sum) {
            const T next = r[i] - alpha * q[i];
            sum[0] += squared(next), sum[1] += real_part(weights[i]) * squared(next);
            r[i] = next, x[i] += alpha * p[i];
          },
          [&](State& s, const Pair& sum) {
            s.record(std::sqrt(sum[0])), s.turn(sum[1]);
            if (s.rho == 0) s.stop(Scalars::Broken);
          });
      const R beta = team.scalars().beta;
      team.each([&](int i) { p[i] = weights[i] * r[i] + beta * p[i]; });
      backend::barrier(team.member);
    }
  }
};

template <class T>
struct TeamBicgstab {
  using State = BicgstabScalars<T>;
  static constexpr bool has_shadow = true;
  static constexpr int residual = 1;

  static Index vectors() { return 6; }
  static Index small() { return 0; }

  GABBRO_KERNEL void run(const TeamSystem<T, State>& team, T* /*small*/) const {
    using Pair = Several<T, 2>;
    T *const y = team.vectors[0], *const r = team.r, *const p = team.vectors[2], *const v = team.vectors[3];
    T *const t = team.vectors[4], *const shadow = team.vectors[5], *const x = team.d;
    const T* const weights = team.inverse_diagonal;
    team.template sweep<Several<T, 3>>(
        [&](int i, Several<T, 3>& sum) {
          p[i] = r[i], y[i] = weights[i] * r[i],
          shadow[i] = team.scalars().shadow_of(r[i], i, team.a.rows, sum);
        },
        [&](State& s, const Several<T, 3>& sum) { s.begin(sum); });
    while (team.continues()) {
      team.template sweep<T>(
          [&](int i, T& sum) {
            const T own = shadow[i];
            sum += times_conjugate(v[i] = team.product(y, i), own);
          },
          [&](State& s, const T& sum) { s.alpha = s.quotient(s.rho, sum); });
      const T alpha = team.scalars().alpha;
      team.each([&](int i) { y[i] = weights[i] * (r[i] -= alpha * v[i]); });
      backend::barrier(team.member);
      team.template sweep<Pair>(
          [&](int i, Pair& sum) {
            const T ay = team.product(y, i);
            sum[0] += times_conjugate(r[i], ay), sum[1] += squared(ay), t[i] = ay;
          },
          [&](State& s, const Pair& sum) { s.set_omega(sum); });
      const T omega = team.scalars().omega;
      team.template sweep<Pair>(
          [&](int i, Pair& sum) {
            const T next_x = x[i] + alpha * (weights[i] * p[i]) + omega * y[i], next_r = r[i] - omega * t[i];
            sum[0] += squared(next_r), sum[1] += times_conjugate(next_r, shadow[i]);
            x[i] = next_x, r[i] = next_r;
          },
          [&](State& s, const Pair& sum) { s.end_step(sum); });
      const T beta = team.scalars().beta;
      team.each([&](int i) { y[i] = weights[i] * (p[i] = r[i] + beta * (p[i] - omega * v[i])); });
      backend::barrier(team.member);
    }
  }
};

template <class T>
struct TeamGmres {
  using R = Real<T>;
  using State = GmresScalars<R>;
  static constexpr bool has_shadow = false;
  static constexpr int residual = 1, basis = 2;

  int width;  ///< of the basis

  Index vectors() const { return basis + width; }
  Index small() const { return Index{width + 1} * (width + Hessenberg<T>::extra); }

  GABBRO_KERNEL void run(const TeamSystem<T, State>& team, T* small) const {
    const Hessenberg<T> h({small, width + 1, width + Hessenberg<T>::extra, 1, width + 1});
    T *const z = team.vectors[0], *const w = team.r;
    const T* const weights = team.inverse_diagonal;
    team.template sweep<R>([&](int i, R& sum) { sum += squared(w[i]); },
                           [&](State& s, R sum) { h.begin(s, std::sqrt(sum)); });
    for (int j = 0; j < width && team.continues(); ++j) {
      const R over_norm = team.scalars().over_norm;
      T* const v = team.vectors[basis + j];
      team.each([&](int i) { z[i] = weights[i] * (v[i] = w[i] * over_norm); });
      backend::barrier(team.member);
      team.each([&](int i) { w[i] = team.product(z, i); });
      orthogonalize(team, j + 1, h.r.address(0, j));
      orthogonalize(team, j + 1, h.again);
      team.template sweep<R>([&](int i, R& sum) { sum += squared(w[i]); },
                             [&](State& s, R sum) { h.rotate(s, j, std::sqrt(sum)); });
    }

    const int steps = team.scalars().steps;
    for (int j = steps - 1; team.member.team_rank() == 0 && j >= 0; --j) {
      T rest = h.g[j];
      for (int k = j + 1; k < steps; ++k) multiply_subtract(rest, h.r(j, k), h.g[k]);
      h.g[j] = rest / real_part(h.r(j, j));
    }
    backend::barrier(team.member);
    team.each([&](int i) { team.d[i] = weights[i] * combination(team, i, steps, h.g); });
  }

  GABBRO_KERNEL static T combination(const TeamSystem<T, State>& team, int i, int count, const T* shares) {
    T sum(0);
    GABBRO_UNROLL_BY_4
    for (int k = 0; k < count; ++k) multiply_add(sum, team.vectors[basis + k][i], shares[k]);
    return sum;
  }

  /// Classical Gram-Schmidt, of r against `count` vectors of the basis.
  GABBRO_KERNEL static void orthogonalize(const TeamSystem<T, State>& team, int count, T* shares) {
    constexpr int at_once = TeamScratch<T, State>::max_sums;
    using Sums = Several<T, at_once>;
    for (int first = 0; first < count; first += at_once) {
      team.template sweep<Sums>(
          [&](int i, Sums& sum) {
            add_each(sum.of, [&](int e) {
              return first + e < count ? times_conjugate(team.r[i], team.vectors[basis + first + e][i])
                                       : T(0);
            });
          },
          [&](State& /*s*/, const Sums& sum) {
            GABBRO_UNROLL
            for (int e = 0; e < at_once; ++e) {
              if (first + e < count) shares[first + e] = sum[e];
            }
          });
    }
    team.each([&](int i) { team.r[i] -= combination(team, i, count, shares); });
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
