// LSQR, in the notation of Paige and Saunders (1982). u and v are kept as they come, not divided by their
// norms.
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class R>
struct LsqrScalars : Scalars {
  R alpha, over_alpha, beta, over_beta;
  R rho_bar, phi_bar, c;
  R step, turn;  ///< phi / rho and theta / rho
  double normal_target;

  GABBRO_KERNEL void set_alpha(R square) {
    alpha = std::sqrt(square), over_alpha = alpha > 0 ? 1 / alpha : 0;
  }
  GABBRO_KERNEL void set_beta(R square) {
    beta = std::sqrt(square), over_beta = beta > 0 ? 1 / beta : 0;
    if (alpha > 0) a_norm = max<double>(a_norm, std::hypot(alpha, beta));
  }

  GABBRO_KERNEL void rotate() {
    const R over_rho = quotient(R(1), std::hypot(rho_bar, beta)), s = beta * over_rho;
    c = rho_bar * over_rho;
    step = c * phi_bar * over_rho, turn = s * alpha * over_rho;
    rho_bar = -c * alpha, phi_bar *= s;
  }
};

}  // namespace

template <class T>
void lsqr(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = LsqrScalars<R>;
  T *const x = cycle.task.d, *const u = cycle.task.r, *const v = cycle.vector(), *const w = cycle.vector();

  // Step 0 starts the bidiagonalization from v = 0, and leaves x alone.
  for (bool is_first = true; is_first || cycle.continues(); is_first = false) {
    cycle.template product<State, R>(
        v,
        GABBRO_LAMBDA(const State& s, Index i, const T& av, R& sum) {
          const T next = is_first ? u[i] : av * s.over_alpha - s.alpha * s.over_beta * u[i];
          u[i] = next, sum += squared(next);
        },
        GABBRO_LAMBDA(State & s, R sum) { s.set_beta(sum); });
    cycle.template product<State, R>(
        u,
        GABBRO_LAMBDA(const State& s, Index i, const T& ahu, R& sum) {
          const T next = ahu * s.over_beta - s.beta * s.over_alpha * v[i];
          v[i] = next, sum += squared(next);
        },
        GABBRO_LAMBDA(State & s, R sum) {
          s.set_alpha(sum);
          if (is_first)
            s.rho_bar = s.alpha, s.phi_bar = s.beta, s.normal_target = s.normal_reduction * s.alpha * s.beta;
          if (!is_first) s.rotate();
        },
        Op::ConjTrans);
    cycle.template sweep<State>(
        GABBRO_LAMBDA(const State& s, Index i) {
          const T old_x = x[i], old_w = w[i], new_v = v[i];
          x[i] = old_x + s.step * old_w, w[i] = new_v * s.over_alpha - s.turn * old_w;
        },
        GABBRO_LAMBDA(State & s) {
          if (is_first) return;
          s.record(s.phi_bar);
          const double slope = s.alpha * std::fabs(s.c);  // |A^H r| / |r|
          if (slope <= s.rtol * s.a_norm || slope * s.phi_bar <= s.normal_target) s.stop(Scalars::Converged);
        });
  }
}

template void lsqr(Cycle<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
