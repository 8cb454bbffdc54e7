// The QR iteration on a symmetric tridiagonal matrix, or on a bidiagonal one (Golub and Reinsch, 1970), by
// one thread. The matrix comes from one whose largest element is between 1/16 and 1/8, so nothing overflows.
#pragma once

#include <batched/spectral/storage.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A sweep writes the element before e, and reads the one after d and the one after e.
template <class R, bool IsSvd, bool IsAlone>
class QrIteration {
 public:
  /// The block that the next sweep takes. Those after it have converged.
  int first = 0, last = -1;

  QrIteration() = default;
  GABBRO_KERNEL QrIteration(R* d, R* e, int n)
      : last(n - 1), d_(d), e_(e), sweeps_left_(sweeps_per_value * n) {
    if constexpr (IsSvd) {
      for (int i = 0; i < n; ++i) floor_ = max(floor_, unit * max(std::fabs(d[i]), std::fabs(e[i])));
    }
  }

  /// It only reads. Returns false if all values have converged, or if the sweeps have run out.
  GABBRO_KERNEL bool find_block() {
    constexpr R tolerance = IsSvd ? 4 * unit : unit;
    while (last > 0 && std::fabs(e_[last - 1]) <=
                           max(tolerance * (std::fabs(d_[last - 1]) + std::fabs(d_[last])), floor_))
      --last;
    if (last <= 0 || sweeps_left_ == 0) return false;
    --sweeps_left_;
    int zero = IsSvd && std::fabs(d_[last]) <= floor_ ? last : -1;
    first = 0;
    GABBRO_UNROLL_BY_4
    for (int i = 0; i < last; ++i) {
      first = std::fabs(e_[i]) <= floor_ ? i + 1 : first;
      if constexpr (IsSvd) zero = std::fabs(d_[i]) <= floor_ ? max(zero, i) : zero;
    }
    has_zero_ = zero >= first;
    return true;
  }

  /// Calls left(i, rotation), and for an SVD right(i, rotation), for columns i and i + 1 of the vectors.
  template <class Left, class Right>
  GABBRO_KERNEL void sweep(const Left& left, const Right& right) {
    if (IsSvd && has_zero_) return sweep_without_shift(left, right);
    start();
    // A lane that waits for others gains nothing from unrolling.
    if constexpr (IsAlone) {
      GABBRO_UNROLL_BY_4
      for (int i = first; i < last; ++i) step(i, left, right);
    } else {
      GABBRO_KEEP_LOOP
      for (int i = first; i < last; ++i) step(i, left, right);
    }
    stop();
  }

  /// The whole iteration, a step to a call, for a thread that takes turns with several. Returns false at its
  /// end.
  template <class Left, class Right>
  GABBRO_KERNEL bool advance(const Left& left, const Right& right) {
    if (next_step_ < 0) {
      if (!find_block()) return false;
      if (IsSvd && has_zero_) return sweep_without_shift(left, right), true;
      start(), next_step_ = first;
    }
    step(next_step_, left, right);
    if (++next_step_ == last) stop(), next_step_ = -1;
    return true;
  }

 private:
  static constexpr R unit = std::numeric_limits<R>::epsilon() / 2, tiny = 64 * std::numeric_limits<R>::min();
  /// LAPACK's bound. About two are needed.
  static constexpr int sweeps_per_value = 30;

  /// The host's root and division can run side by side.
  GABBRO_KERNEL static R inverse_root(R x) {
    if constexpr (backend::is_gpu && sizeof(R) == 4) {
      // The hardware's estimate errs to one side, which hundreds of rotations would add up. Newton's step
      // does not.
      const R estimate = backend::ordinary_inverse_root(x);
      return std::fma(estimate / 2, std::fma(-x * estimate, estimate, R(1)), estimate);
    } else if constexpr (backend::is_gpu) {
      return backend::ordinary_inverse_root(x);
    } else {
      return std::sqrt(x) * (1 / x);
    }
  }

  /// The rotation that takes (f, g) to (r, 0). Two numbers whose squares underflow count as (f, 0).
  GABBRO_KERNEL static Givens<R> clear(R f, R g, R& r) {
    const R squares = f * f + g * g, scale = inverse_root(max(squares, R{tiny}));
    const bool is_tiny = squares < tiny;
    r = is_tiny ? f : squares * scale;
    return {is_tiny ? 1 : f * scale, is_tiny ? 0 : g * scale};
  }

  /// Wilkinson's: the eigenvalue of [a b; b c] that is closer to c.
  GABBRO_KERNEL static R shift_of(R a, R b, R c) {
    const R delta = (a - c) / 2, squares = max(delta * delta + b * b, R{tiny});
    return c - b * b * backend::reciprocal(delta + std::copysign(squares * inverse_root(squares), delta));
  }

  GABBRO_KERNEL void start() {
    R *const d = at_.d = d_ + first, *const e = at_.e = e_ + first;
    if constexpr (IsSvd) {
      const R above = last - 1 > first ? e_[last - 2] : 0;
      const R shift = shift_of(squared(d_[last - 1]) + squared(above), d_[last - 1] * e_[last - 1],
                               squared(d_[last]) + squared(e_[last - 1]));
      chase_ = {d[0], e[0], d[0] * d[0] - shift, d[0] * e[0]};
    } else {
      const R shift = shift_of(d_[last - 1], e_[last - 1], d_[last]);
      chase_ = {shift, d[0] - shift, d[0] - shift, {1, 0}};
    }
    at_.next_d = d[1], at_.next_e = e[IsSvd ? 1 : 0];
  }

  template <class Left, class Right>
  GABBRO_KERNEL void step(int i, const Left& left, [[maybe_unused]] const Right& right) {
    R *const d = at_.d++, *const e = at_.e++;
    const R below = at_.next_d, off = at_.next_e;
    at_.next_d = d[2], at_.next_e = e[IsSvd ? 2 : 1];
    if constexpr (IsSvd) {
      const Bulge b = chase_;
      const auto v = clear(b.f, b.bulge, e[-1]);
      const auto u = clear(v.c * b.d + v.s * b.e, v.s * below, d[0]);
      const R x = v.c * b.e - v.s * b.d, y = v.c * below;
      chase_ = {u.c * y - u.s * x, u.c * off, u.c * x + u.s * y, u.s * off};
      left(i, u), right(i, v);
    } else {
      const Shifted t = chase_;
      const R squares = t.p * t.p + off * off, scale = inverse_root(squares);
      const Givens<R> g{t.p * scale, off * scale};
      const R p = (t.p * (below - t.shift) - t.g.c * (off * off)) * scale, gamma = g.c * p;
      e[-1] = t.g.s * squares * scale, d[0] = t.gamma + (below - gamma);
      chase_ = {t.shift, p, gamma, g};
      left(i, g);
    }
  }

  GABBRO_KERNEL void stop() const {
    if constexpr (IsSvd) {
      at_.e[-1] = chase_.f, at_.d[0] = chase_.d, e_[first - 1] = 0;
    } else {
      at_.e[-1] = chase_.g.s * chase_.p, at_.d[0] = chase_.gamma + chase_.shift;
    }
  }

  /// Takes a zero on the diagonal to the end, where it splits off (Demmel and Kahan, 1990).
  template <class Left, class Right>
  GABBRO_KERNEL void sweep_without_shift(const Left& left, const Right& right) const {
    const auto diagonal = [&](int i) { return std::fabs(d_[i]) <= floor_ ? R(0) : d_[i]; };
    Givens<R> u{1, 0}, v{1, 0};
    GABBRO_KEEP_LOOP
    for (int i = first; i < last; ++i) {
      R r;
      v = clear(diagonal(i) * v.c, e_[i], r);
      if (i > first) e_[i - 1] = u.s * r;
      u = clear(u.c * r, diagonal(i + 1) * v.s, d_[i]);
      left(i, u), right(i, v);
    }
    const R h = diagonal(last) * v.c;
    e_[last - 1] = h * u.s, d_[last] = h * u.c;
  }

  /// A tridiagonal sweep's shift is explicit (Ortega and Kaiser, 1963), so that each rotation waits for
  /// little
  /// more than the last one's root.
  struct Shifted {
    R shift, p, gamma;
    Givens<R> g;
  };
  /// A bidiagonal one has the row at hand, and the two elements that the next rotation makes one.
  struct Bulge {
    R d, e, f, bulge;
  };
  /// Each step reads ahead for the next.
  struct Place {
    R *d, *e;
    R next_d, next_e;
  };

  std::conditional_t<IsSvd, Bulge, Shifted> chase_{};
  Place at_{};
  int next_step_ = -1;
  R *d_ = nullptr, *e_ = nullptr;
  int sweeps_left_ = 0;
  R floor_ = IsSvd ? 0 : unit * unit / 16;  ///< An element of this size counts as zero.
  bool has_zero_ = false;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
