// The QR iteration on a symmetric tridiagonal matrix, or on a bidiagonal one (Golub and Reinsch, 1970), by
// one thread. The matrix comes from one whose largest element is between 1/16 and 1/8, so nothing overflows.
#pragma once

#include <batched/spectral/storage.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class R, bool IsSvd>
class QrIteration {
 public:
  /// The block that the next sweep takes. Those after it have converged.
  int first = 0, last;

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
  GABBRO_KERNEL void sweep(const Left& left, [[maybe_unused]] const Right& right) const {
    if constexpr (IsSvd) {
      has_zero_ ? sweep_without_shift(left, right) : sweep_bidiagonal(left, right);
    } else {
      sweep_tridiagonal(left);
    }
  }

 private:
  static constexpr R unit = std::numeric_limits<R>::epsilon() / 2, tiny = 64 * std::numeric_limits<R>::min();
  /// LAPACK's bound. About two are needed.
  static constexpr int sweeps_per_value = 30;

  /// The host's root and division can run side by side.
  GABBRO_KERNEL static R inverse_root(R x) {
    if constexpr (backend::is_gpu) {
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

  /// The shift is explicit (Ortega and Kaiser, 1963), so that each rotation waits for little more than the
  /// last one's root.
  template <class Rotate>
  GABBRO_KERNEL void sweep_tridiagonal(const Rotate& rotate) const {
    const R shift = shift_of(d_[last - 1], e_[last - 1], d_[last]);
    R p = d_[first] - shift, gamma = p, next_d = d_[first + 1], next_e = e_[first];
    Givens<R> g{1, 0};
    GABBRO_KEEP_LOOP
    for (int i = first; i < last; ++i) {
      const R d = next_d, e = next_e;
      next_d = d_[min(i + 2, last)], next_e = e_[i + 1];
      const R squares = p * p + e * e, scale = inverse_root(squares),
              scaled_p = p * (d - shift) - g.c * e * e;
      if (i > first) e_[i - 1] = g.s * squares * scale;
      g = {p * scale, e * scale}, p = scaled_p * scale;
      d_[i] = gamma + (d - g.c * p), gamma = g.c * p;
      rotate(i, g);
    }
    e_[last - 1] = g.s * p, d_[last] = gamma + shift;
  }

  template <class Left, class Right>
  GABBRO_KERNEL void sweep_bidiagonal(const Left& left, const Right& right) const {
    const R above = last - 1 > first ? e_[last - 2] : 0;
    const R shift = shift_of(squared(d_[last - 1]) + squared(above), d_[last - 1] * e_[last - 1],
                             squared(d_[last]) + squared(e_[last - 1]));
    R d = d_[first], e = e_[first], f = d * d - shift, bulge = d * e;
    GABBRO_KEEP_LOOP
    for (int i = first; i < last; ++i) {
      const R next_d = d_[i + 1], next_e = e_[i + 1];
      R above_diagonal, diagonal;
      const auto v = clear(f, bulge, above_diagonal);
      const auto u = clear(v.c * d + v.s * e, v.s * next_d, diagonal);
      const R x = v.c * e - v.s * d, y = v.c * next_d;
      f = u.c * x + u.s * y, d = u.c * y - u.s * x, bulge = u.s * next_e, e = u.c * next_e;
      if (i > first) e_[i - 1] = above_diagonal;
      d_[i] = diagonal;
      left(i, u), right(i, v);
    }
    e_[last - 1] = f, d_[last] = d;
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

  R *d_, *e_;
  int sweeps_left_;
  R floor_ = IsSvd ? 0 : unit * unit / 16;  ///< An element of this size counts as zero.
  bool has_zero_ = false;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
