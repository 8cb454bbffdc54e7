// The methods for any square matrix that keep only a few vectors: BiCGSTAB (van der Vorst, 1992), TFQMR
// (Freund, 1993) and refinement. M stands on the right, so the residual that they see is that of the system.
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct TfqmrScalars : LanczosScalars<T> {
  T eta, carried;       ///< the latter is theta^2 eta
  Real<T> tau, weight;  ///< the latter is c^2
  T next_rho;
  Real<T> w_norm;

  /// BiCGSTAB goes on converging once its residual is orthogonal to the shadow, but TFQMR stands still.
  GABBRO_KERNEL void end_pair() {
    this->advance(next_rho, w_norm);
    if (this->alignment <= this->negligible * this->shadow_norm) this->stop(Scalars::Broken);
  }
};

/// The first direction is r.
template <class State, class T>
void begin(Cycle<T>& cycle, T* shadow, T* direction) {
  using Sums = Several<T, 3>;
  const T* const r = cycle.task.r;
  const Index n = cycle.n;
  cycle.template sweep<State, Sums>(
      GABBRO_LAMBDA(const State& s, Index i, Sums& sum) {
        direction[i] = r[i], shadow[i] = s.shadow_of(r[i], i - s.first, n, sum);
      },
      GABBRO_LAMBDA(State & s, const Sums& sum) { s.begin(sum); });
}

}  // namespace

template <class T>
void refine(Cycle<T>& cycle) {
  using R = Real<T>;
  T *const x = cycle.task.d, *const r = cycle.vector(), *const buffer = cycle.buffer_to_precondition();
  const T* const b = cycle.task.r;
  for (const T* last = b; cycle.continues(); last = r) {
    const T* const z = cycle.precondition(last, buffer);
    cycle.template sweep<Scalars>(GABBRO_LAMBDA(const Scalars& /*s*/, Index i) { x[i] += z[i]; });
    cycle.template product<Scalars, R>(
        x,
        GABBRO_LAMBDA(const Scalars& /*s*/, Index i, const T& ax, R& sum) {
          sum += squared(r[i] = b[i] - ax);
        },
        GABBRO_LAMBDA(Scalars & s, R sum) { s.record(std::sqrt(sum)); });
  }
}

template <class T>
void bicgstab(Cycle<T>& cycle) {
  using State = BicgstabScalars<T>;
  using Pair = Several<T, 2>;
  T *const x = cycle.task.d, *const r = cycle.task.r, *const shadow = cycle.vector();
  T *const p = cycle.vector(), *const v = cycle.vector(), *const t = cycle.vector();
  T *const buffer_for_y = cycle.buffer_to_precondition(), *const buffer_for_z =
                                                              cycle.buffer_to_precondition();

  begin<State>(cycle, shadow, p);
  while (cycle.continues()) {
    const T* const y = cycle.precondition(p, buffer_for_y);
    cycle.template product<State, T>(
        y,
        GABBRO_LAMBDA(const State& /*s*/, Index i, const T& ay, T& sum) {
          sum += times_conjugate(ay, shadow[i]), v[i] = ay;
        },
        GABBRO_LAMBDA(State & s, const T& sum) { s.alpha = s.quotient(s.rho, sum); });
    cycle.template sweep<State>(GABBRO_LAMBDA(const State& s, Index i) { r[i] -= s.alpha * v[i]; });

    const T* const z = cycle.precondition(r, buffer_for_z);
    cycle.template product<State, Pair>(
        z,
        GABBRO_LAMBDA(const State& /*s*/, Index i, const T& az, Pair& sum) {
          sum[0] += times_conjugate(r[i], az), sum[1] += squared(az), t[i] = az;
        },
        GABBRO_LAMBDA(State & s, const Pair& sum) { s.set_omega(sum); });
    cycle.template sweep<State, Pair>(
        GABBRO_LAMBDA(const State& s, Index i, Pair& sum) {
          const T next_x = x[i] + s.alpha * y[i] + s.omega * z[i], next_r = r[i] - s.omega * t[i];
          sum[0] += squared(next_r), sum[1] += times_conjugate(next_r, shadow[i]), x[i] = next_x,
                                                                                   r[i] = next_r;
        },
        GABBRO_LAMBDA(State & s, const Pair& sum) { s.end_step(sum); });
    cycle.template sweep<State>(
        GABBRO_LAMBDA(const State& s, Index i) { p[i] = r[i] + s.beta * (p[i] - s.omega * v[i]); });
  }
}

/// In Freund's notation. A step is half of his, and so one product. It carries the residual along, since tau
/// only bounds that.
template <class T>
void tfqmr(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = TfqmrScalars<T>;
  using Pair = Several<T, 2>;
  T *const x = cycle.task.d, *const r = cycle.task.r, *const shadow = cycle.vector(),
           *const w = cycle.vector();
  T *const u = cycle.vector(), *const au = cycle.vector(), *const v = cycle.vector();
  T *const d = cycle.vector(), *const buffer = cycle.buffer_to_precondition();

  begin<State>(cycle, shadow, u);
  cycle.template sweep<State>(GABBRO_LAMBDA(const State& /*s*/, Index i) { w[i] = r[i]; });
  for (bool is_even = true; cycle.continues(); is_even = !is_even) {
    const T* const z = cycle.precondition(u, buffer);
    cycle.template product<State, T>(
        z,
        GABBRO_LAMBDA(const State& s, Index i, const T& az, T& sum) {
          if (is_even) sum += times_conjugate(v[i] = az + s.beta * (au[i] + s.beta * v[i]), shadow[i]);
          au[i] = az;
        },
        GABBRO_LAMBDA(State & s, const T& sum) {
          if (s.steps == 0) s.tau = s.first_norm;
          if (is_even) s.alpha = s.quotient(s.rho, sum);
          s.carried = s.quotient(s.carried, s.alpha);
        });
    cycle.template sweep<State, Pair>(
        GABBRO_LAMBDA(const State& s, Index i, Pair& sum) {
          const T next_w = w[i] - s.alpha * au[i], next_d = z[i] + s.carried * d[i];
          sum[0] += squared(next_w), sum[1] += times_conjugate(next_w, shadow[i]), w[i] = next_w,
                                                                                   d[i] = next_d;
        },
        GABBRO_LAMBDA(State & s, const Pair& sum) {
          s.w_norm = std::sqrt(real_part(sum[0])), s.next_rho = sum[1];
          const R theta = s.quotient(s.w_norm, s.tau), c = 1 / std::hypot(R(1), theta);
          s.tau *= theta * c, s.weight = c * c, s.eta = s.weight * s.alpha;
          s.carried = (theta * c) * (theta * c) * s.alpha;
          if (!is_even) s.beta = s.quotient(sum[1], s.rho);
        });
    cycle.template sweep<State, R>(
        GABBRO_LAMBDA(const State& s, Index i, R& sum) {
          const T next_x = x[i] + s.eta * d[i], next_r = r[i] + s.weight * (w[i] - r[i]);
          u[i] = is_even ? u[i] - s.alpha * v[i] : w[i] + s.beta * u[i];
          x[i] = next_x, r[i] = next_r, sum += squared(next_r);
        },
        GABBRO_LAMBDA(State & s, R sum) {
          s.record(std::sqrt(sum));
          if (!is_even) s.end_pair();  // only now, since this step may have converged
        });
  }
}

template void refine(Cycle<Scalar>&);
template void bicgstab(Cycle<Scalar>&);
template void tfqmr(Cycle<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
