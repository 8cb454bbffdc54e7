// The few numbers that an iterative method carries from step to step, for each right-hand side. They never
// leave the device, except for a look at the residual.
#pragma once

#include <kernels/sums.hpp>
#include <sparse/arrays.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// What one run of a method is told.
struct Goal {
  double target;            ///< for the norm of r
  double factor;            ///< that products are multiplied by, to keep them near 1
  double rtol;              ///< LSQR also stops at |A^H r| <= rtol |A| |r|,
  double normal_reduction;  ///< or once |A^H r| has fallen by this factor.
  int breakdowns;           ///< so far. Each gives a method other shadow vectors.
};

/// What every method's scalars begin with. They start as zeros, but for the goal and the place.
struct Scalars : Goal {
  enum Phase { Running, Converged, Broken };
  static constexpr int remembered = 32;

  int column;   ///< of the right-hand side, among those that are solved together
  Index first;  ///< where its entries start in each vector
  Phase phase;
  int steps;
  double a_norm;                 ///< a lower bound, where a method has one
  double residuals[remembered];  ///< of the last steps, in a ring

  GABBRO_KERNEL void stop(Phase why) {
    if (phase == Running) phase = why;
  }

  /// Ends a step.
  GABBRO_KERNEL void record(double residual) {
    residuals[steps++ % remembered] = residual;
    if (residual <= target) stop(Converged);
    if (!is_finite(residual)) stop(Broken);
  }

  /// a / b, or a breakdown.
  template <class T>
  GABBRO_KERNEL T quotient(const T& a, const T& b) {
    const T result = Divisor<T>::of(b)(a);
    if (is_finite(result) && is_finite(b)) return result;
    stop(Broken);
    return T(0);
  }
};

/// Several sums at once.
template <class T, int Count>
struct Several {
  T of[Count];

  GABBRO_KERNEL T& operator[](int e) { return of[e]; }
  GABBRO_KERNEL const T& operator[](int e) const { return of[e]; }
  GABBRO_KERNEL Several operator+(Several x) const {
    add_each(x.of, [&](int e) { return of[e]; });
    return x;
  }
};

/// A sum that keeps the greatest of its terms, or a NaN.
template <class R>
struct Greatest {
  R size;

  GABBRO_KERNEL Greatest operator+(Greatest x) const {
    return x.size > size || std::isnan(x.size) ? x : *this;
  }
};

/// Stands for a sum, or for what follows it, where a sweep has none.
struct Nothing {
  GABBRO_KERNEL Nothing operator+(Nothing /*x*/) const { return {}; }
};

template <class R>
struct CgScalars : Scalars {
  R rho, alpha, beta, residual;

  /// Given r^H M^-1 r.
  GABBRO_KERNEL void turn(R next_rho) { beta = rho == 0 ? 0 : next_rho / rho, rho = next_rho; }
};

/// Of the methods that keep their residuals orthogonal to the Krylov space of a shadow vector.
template <class T>
struct LanczosScalars : Scalars {
  using R = Real<T>;
  static constexpr R negligible = 10 * std::numeric_limits<R>::epsilon();

  T rho, alpha, beta;
  R first_norm, shadow_norm;
  R alignment;  ///< |rho| over the norm of the residual

  /// Entry i of the shadow, which is r unless that has broken down. Adds to the sums for `begin`.
  GABBRO_KERNEL T shadow_of(const T& r, Index i, Index n, Several<T, 3>& sum) const {
    const T shadow = breakdowns == 0 ? r : noise<T>(breakdowns * n + i);
    sum[0] += squared(r), sum[1] += times_conjugate(r, shadow), sum[2] += squared(shadow);
    return shadow;
  }
  GABBRO_KERNEL void begin(const Several<T, 3>& sum) {
    first_norm = std::sqrt(real_part(sum[0])), shadow_norm = std::sqrt(real_part(sum[2]));
    rho = sum[1], alignment = modulus(sum[1]) / first_norm;
  }

  /// Takes the next product with the shadow, and returns it over the last. The process has broken down if
  /// that product is nothing but rounding, or if the residual has grown until the first one is.
  GABBRO_KERNEL T advance(const T& next_rho, R norm) {
    const R next_alignment = modulus(next_rho) / norm;
    if (next_alignment <= negligible * alignment || negligible * norm > first_norm) stop(Broken);
    const T ratio = quotient(next_rho, rho);
    rho = next_rho, alignment = next_alignment;
    return ratio;
  }
};

template <class T>
struct BicgstabScalars : LanczosScalars<T> {
  T omega;

  /// Given t^H r and t^H t. A zero means that the first half of the step has solved it.
  GABBRO_KERNEL void set_omega(const Several<T, 2>& sum) {
    omega = sum[1] == T(0) ? T(0) : this->quotient(sum[0], sum[1]);
  }
  /// Given r^H r and shadow^H r.
  GABBRO_KERNEL void end_step(const Several<T, 2>& sum) {
    const Real<T> norm = std::sqrt(real_part(sum[0]));
    this->record(norm);
    this->beta = this->advance(sum[1], norm) * this->quotient(this->alpha, omega);
  }
};

template <class R>
struct GmresScalars : Scalars {
  R over_norm;  ///< of the newest vector
};

/// The QR factorization of the Hessenberg matrix of GMRES, by rotations, in a matrix with `extra` more
/// columns.
template <class T>
struct Hessenberg {
  static constexpr int again_column = 3, extra = 4;

  Matrix<T> r;
  T *cosines, *sines;
  T* g;      ///< the right-hand side
  T* again;  ///< what a second orthogonalization adds to a column

  KOKKOS_FUNCTION explicit Hessenberg(const Matrix<T>& a)
      : r(a.from(0, extra)),
        cosines(a.address(0, 0)),
        sines(a.address(0, 1)),
        g(a.address(0, 2)),
        again(a.address(0, again_column)) {}

  GABBRO_KERNEL void begin(GmresScalars<Real<T>>& scalars, Real<T> norm) const {
    g[0] = norm, scalars.over_norm = scalars.quotient(Real<T>(1), norm);
  }

  /// Takes in column j, which lies in r and `again` but for the element below the diagonal.
  GABBRO_KERNEL void rotate(GmresScalars<Real<T>>& scalars, Index j, Real<T> below) const {
    T carried = r(0, j) + again[0];
    for (Index i = 0; i < j; ++i) {
      const T next = r(i + 1, j) + again[i + 1];
      r(i, j) = times_conjugate(carried, cosines[i]) + sines[i] * next;
      carried = cosines[i] * next - sines[i] * carried;
    }
    const Real<T> size = std::hypot(modulus(carried), below), over_size = scalars.quotient(Real<T>(1), size);
    if (scalars.phase != Scalars::Running) return;
    r(j, j) = size, cosines[j] = carried * over_size, sines[j] = below * over_size;
    g[j + 1] = -sines[j] * g[j], g[j] = times_conjugate(g[j], cosines[j]);
    scalars.record(modulus(g[j + 1]));
    scalars.over_norm = scalars.quotient(Real<T>(1), below);
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
