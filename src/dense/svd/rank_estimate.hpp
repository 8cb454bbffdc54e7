// The rank of a pivoted triangular factor, by incremental condition estimation (Bischof, 1990).
#pragma once

#include <dense/eig/lanes.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Lowers `rank` to the order of the largest leading block of R whose condition number is estimated to be
/// under 1 / rcond. One team.
///
/// It keeps two unit vectors x, for which |x^H R| is near the largest and the least singular value. When R
/// gains a column, each becomes the best of the form (s x, c), which is an eigenproblem of order 2.
template <class T>
struct EstimateRank {
  static constexpr int threads = EigTuning::threads, resident = 1, groups = threads / group_size;
  struct Scratch {
    T dots[2][2][groups];
  };

  Matrix<T> r;
  double rcond;
  Matrix<T> x;
  int* rank;
  const int* info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int thread = member.team_rank(), most = *info == 0 ? *rank : 0;
    double estimates[2] = {};
    int k = 0;
    for (; k < most; ++k) {
      auto& dots = scratch.dots[k % 2];
      for (int e = 0; e < 2; ++e) {
        T dot(0);
        for (int i = thread; i < k; i += threads) multiply_add(dot, conjugate(x(i, e)), r(i, k));
        dot = group_sum(dot, thread);
        if (thread % group_size == 0) dots[e][thread / group_size] = dot;
      }
      backend::barrier(member);
      for (int e = 0; e < 2; ++e) {
        T dot(0);
        for (const T& part : dots[e]) dot += part;
        const Growth growth = k == 0 ? Growth{size_of(r(0, 0)), 0, 1}
                                     : grow(estimates[e], size_of(dot), size_of(r(k, k)), e == 0);
        const T s = phase_of(dot) * static_cast<Real<T>>(growth.s);
        for (int i = thread; i <= k; i += threads)
          x(i, e) = i < k ? s * x(i, e) : phase_of(r(k, k)) * static_cast<Real<T>>(growth.c);
        estimates[e] = growth.estimate;
      }
      if (!(estimates[1] > 0) || (k > 0 && estimates[1] < rcond * estimates[0])) break;
    }
    backend::barrier(member);
    if (thread == 0) *rank = k;
  }

 private:
  struct Growth {
    double estimate, s, c;
  };

  GABBRO_KERNEL static double size_of(const T& z) {
    return std::hypot(double{real_part(z)}, double{imaginary_part(z)});
  }
  GABBRO_KERNEL static T phase_of(const T& z) {
    return z == T(0) ? T(1) : Divisor<T>::of(T(static_cast<Real<T>>(size_of(z))))(z);
  }

  /// The largest or the least of the root of s^2 estimate^2 + (s alpha + c gamma)^2.
  GABBRO_KERNEL static Growth grow(double estimate, double alpha, double gamma, bool is_largest) {
    const double scale = max(max(estimate, alpha), gamma), e = estimate / scale, a = alpha / scale,
                 g = gamma / scale;
    const double half_gap = (e * e + a * a - g * g) / 2, radius = std::hypot(half_gap, a * g);
    const double largest = std::sqrt(g * g + half_gap + radius);
    // Of the two forms of the first eigenvector, the one without cancellation.
    const double p = half_gap >= 0 ? half_gap + radius : a * g, q = half_gap >= 0 ? a * g : radius - half_gap;
    const double length = std::hypot(p, q), s = length > 0 ? p / length : 1, c = length > 0 ? q / length : 0;
    return is_largest ? Growth{scale * largest, s, c} : Growth{estimate * g / largest, -c, s};
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
