// The methods for a Hermitian matrix: CG (Hestenes and Stiefel, 1952) and MINRES (Paige and Saunders, 1975).
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// In the notation of Paige and Saunders.
template <class R>
struct MinresScalars : Scalars {
  R alpha, beta, over_beta, ratio;  ///< of Lanczos; ratio is beta over the one before
  R c, s, delta_bar, epsilon, phi_bar;
  R delta, old_epsilon, over_gamma, phi;

  GABBRO_KERNEL void set_beta(R beta_squared) {
    if (!(beta_squared >= 0)) stop(Broken);  // M is not positive definite
    const R next = std::sqrt(beta_squared);
    ratio = next * over_beta, beta = next, over_beta = next > 0 ? 1 / next : 0;
  }

  /// Takes the next column of the tridiagonal matrix into its QR factorization.
  GABBRO_KERNEL void rotate() {
    const R gamma_bar = s * delta_bar - c * alpha;
    delta = c * delta_bar + s * alpha, old_epsilon = epsilon;
    epsilon = s * beta, delta_bar = -c * beta;
    over_gamma = quotient(R(1), std::hypot(gamma_bar, beta));
    c = gamma_bar * over_gamma, s = beta * over_gamma;
    phi = c * phi_bar, phi_bar *= s;
  }
};

}  // namespace

/// Three sweeps to a step, with a diagonal M or none.
template <class T>
void cg(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = CgScalars<R>;
  using Pair = Several<R, 2>;
  T *const x = cycle.task.d, *const r = cycle.task.r, *const p = cycle.vector(), *const q = cycle.vector();
  const T* const diagonal = cycle.task.system.inverse.diagonal;
  const bool is_fused = !cycle.is_preconditioned() || diagonal != nullptr;
  const T* const z = is_fused ? r : q;  // M^-1 r, but for the diagonal

  // Step 0 has alpha = beta = 0, and only sets p.
  for (bool is_first = true; is_first || cycle.continues(); is_first = false) {
    if (!is_first) {
      cycle.template product<State, R>(
          p,
          GABBRO_LAMBDA(const State& /*s*/, Index i, const T& ap, R& sum) {
            sum += real_part(times_conjugate(ap, p[i])), q[i] = ap;
          },
          GABBRO_LAMBDA(State & s, R sum) { s.alpha = s.quotient(s.rho, sum); });
    }
    cycle.template sweep<State, Pair>(
        GABBRO_LAMBDA(const State& s, Index i, Pair& sum) {
          const T next = r[i] - s.alpha * q[i];
          const R weight = diagonal != nullptr ? real_part(diagonal[i - s.first]) : 1;
          r[i] = next, sum[0] += squared(next), sum[1] += weight * squared(next);
        },
        GABBRO_LAMBDA(State & s, const Pair& sum) {
          s.residual = std::sqrt(sum[0]);
          if (is_fused) s.turn(sum[1]);
        });
    if (!is_fused) {
      cycle.precondition(r, q);
      cycle.template sweep<State, R>(
          GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) {
            sum += real_part(times_conjugate(z[i], r[i]));
          },
          GABBRO_LAMBDA(State & s, R sum) { s.turn(sum); });
    }
    cycle.template sweep<State>(
        GABBRO_LAMBDA(const State& s, Index i) {
          const T old_x = x[i], old_p = p[i],
                  new_z = diagonal != nullptr ? diagonal[i - s.first] * z[i] : z[i];
          x[i] = old_x + s.alpha * old_p, p[i] = new_z + s.beta * old_p;
        },
        GABBRO_LAMBDA(State & s) {
          if (!is_first) s.record(s.residual);
          if (s.rho == 0) s.stop(Scalars::Broken);
        });
  }
}

/// It carries the residual along, since its own estimate is in the norm of M^-1.
template <class T>
void minres(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = MinresScalars<R>;
  T *const x = cycle.task.d, *const r = cycle.task.r, *const v = cycle.vector();
  T* const buffer = cycle.buffer_to_precondition();
  T *u = cycle.vector(), *old_u = cycle.vector();  // Lanczos' vectors times beta, before M^-1
  T *w = cycle.vector(), *old_w = cycle.vector();

  const T* z = cycle.precondition(r, buffer);
  cycle.template sweep<State, R>(
      GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) {
        sum += real_part(times_conjugate(z[i], r[i])), u[i] = r[i];
      },
      GABBRO_LAMBDA(State & s, R sum) { s.set_beta(sum), s.phi_bar = s.beta, s.c = -1; });
  cycle.template sweep<State>(GABBRO_LAMBDA(const State& s, Index i) { v[i] = z[i] * s.over_beta; });

  while (cycle.continues()) {
    cycle.template product<State, R>(
        v,
        GABBRO_LAMBDA(const State& s, Index i, const T& av, R& sum) {
          const T next = av - s.ratio * old_u[i];
          sum += real_part(times_conjugate(next, v[i])), old_u[i] = next;
        },
        GABBRO_LAMBDA(State & s, R sum) { s.alpha = sum; });
    cycle.template sweep<State>(
        GABBRO_LAMBDA(const State& s, Index i) { old_u[i] -= s.alpha * s.over_beta * u[i]; });
    std::swap(u, old_u), std::swap(w, old_w);
    z = cycle.precondition(u, buffer);
    cycle.template sweep<State, R>(
        GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) { sum += real_part(times_conjugate(z[i], u[i])); },
        GABBRO_LAMBDA(State & s, R sum) { s.set_beta(sum), s.rotate(); });
    cycle.template sweep<State, R>(
        GABBRO_LAMBDA(const State& s, Index i, R& sum) {
          const T next_w = (v[i] - s.old_epsilon * w[i] - s.delta * old_w[i]) * s.over_gamma;
          const T next_r = s.s * s.s * r[i] - s.phi_bar * s.c * s.over_beta * u[i];
          const T next_x = x[i] + s.phi * next_w, next_v = z[i] * s.over_beta;
          w[i] = next_w, r[i] = next_r, x[i] = next_x, v[i] = next_v, sum += squared(next_r);
        },
        GABBRO_LAMBDA(State & s, R sum) { s.record(std::sqrt(sum)); });
  }
}

template void cg(Cycle<Scalar>&);
template void minres(Cycle<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
