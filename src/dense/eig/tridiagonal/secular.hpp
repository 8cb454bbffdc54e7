// The roots of the secular equation 1 / rho + sum of z_i^2 / (d_i - x) = 0, which are the eigenvalues of
// D + rho z z^T. With d_i^2 and x^2 in place of d_i and x, they are the singular values of a diagonal matrix
// with a multiple of z^T as its first row.
//
// Each step replaces the sum by one with only two poles and takes the root of that, by the "middle way" or
// with a fixed weight at the nearer pole (Li, LAPACK Working Note 89). A bracket makes sure that it ends.
#pragma once

#include <cstring>
#include <dense/eig/lanes.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// a - b, or a^2 - b^2, to a few roundings.
GABBRO_KERNEL double difference(bool of_squares, double a, double b) {
  return (a - b) * (of_squares ? a + b : 1);
}

/// A root as the nearest pole and its difference from that, so that its difference from every pole has all
/// its digits.
struct Root {
  double origin, offset;

  GABBRO_KERNEL double value(bool is_squared) const {
    return is_squared ? std::sqrt(origin * origin + offset) : origin + offset;
  }
  GABBRO_KERNEL double minus(bool is_squared, double pole) const {
    return difference(is_squared, origin, pole) + offset;
  }
};

/// A group of lanes solves for one root together.
struct SecularEquation {
  bool is_squared;
  int count;
  const double *poles,
      *weights;  ///< d, which ascends strictly; and z, without zeros and no longer than sqrt(2)
  double rho;    ///< positive

  /// The one above pole j.
  GABBRO_KERNEL Root root(int j, int lane) const {
    if (count == 1) return {poles[0], rho * weights[0] * weights[0]};
    const bool is_last = j == count - 1;
    // Poles up to `split` are gathered into one of the model's, and the rest into the other.
    const int split = is_last ? j - 1 : j;
    double x = is_last ? rho : difference(is_squared, poles[j + 1], poles[j]) / 2;
    Sums at = evaluate({poles[j], x}, split, lane);

    // From here on x is the distance from the origin, and f is turned so that it rises with x.
    const bool is_nearer_next = !is_last && at.value < 0, is_upper = is_last || is_nearer_next;
    const int origin = is_upper ? split + 1 : split, other = is_upper ? split : split + 1;
    const double sign = is_nearer_next ? -1 : 1,
                 gap = sign * difference(is_squared, poles[other], poles[origin]);
    double low = 0, high = is_last ? 2 * x : x, last_f = 0;
    bool fixes_weight = true;
    for (int step = 0; step < max_steps; ++step) {
      const double f = sign * at.value;
      if (std::fabs(f) <= tolerance * at.size) break;
      (f < 0 ? low : high) = x;
      if (f * last_f > 0 && std::fabs(f) > std::fabs(last_f) / 10) fixes_weight = !fixes_weight;
      last_f = f;

      const double fixed = weights[origin] * weights[origin], to_other = gap - x;
      const double near = fixes_weight ? fixed : x * x * (is_upper ? at.upper_slope : at.lower_slope);
      const double rest =
          max(at.lower_slope + at.upper_slope - near / (x * x), is_upper ? at.lower_slope : at.upper_slope);
      const double far = step == 0 ? weights[other] * weights[other] : to_other * to_other * rest;
      double next = model_root(f + near / x - far / to_other, near, far, gap);
      if (std::fabs(next - x) <= tolerance * x) {
        x = next;
        break;
      }
      if (!(next > low && next < high) || (step > trusted_steps && step % 2 == 0)) next = halfway(low, high);
      if (next == low) break;
      x = next, at = evaluate({poles[origin], sign * x}, split, lane);
    }
    return {poles[origin], sign * x};
  }

 private:
  static constexpr double tolerance = 2 * std::numeric_limits<double>::epsilon();
  /// After the trusted steps every other one halves the numbers in the bracket, of which there are under
  /// 2^64.
  static constexpr int trusted_steps = 16, max_steps = trusted_steps + 2 * 64;

  struct Sums {
    double value, size;  ///< The latter is the sum of the terms' magnitudes.
    double lower_slope, upper_slope;
  };

  GABBRO_KERNEL Sums evaluate(const Root& x, int split, int lane) const {
    double sums[2] = {}, slopes[2] = {};
    GABBRO_UNROLL
    for (int side = 0; side < 2; ++side) {
      // Each side starts with its smallest terms.
      const int terms = side == 0 ? split + 1 : count - split - 1;
      GABBRO_UNROLL_BY_4
      for (int e = lane; e < terms; e += group_size) {
        const int i = side == 0 ? e : count - 1 - e;
        const double ratio = weights[i] * backend::reciprocal(-x.minus(is_squared, poles[i]));
        sums[side] += weights[i] * ratio, slopes[side] += ratio * ratio;
      }
    }
    const double lower = group_sum(sums[0], lane), upper = group_sum(sums[1], lane);
    return {1 / rho + lower + upper, 1 / rho + std::fabs(lower) + std::fabs(upper),
            group_sum(slopes[0], lane), group_sum(slopes[1], lane)};
  }

  /// The least positive root of c - near / x + far / (gap - x), without cancellation.
  GABBRO_KERNEL static double model_root(double c, double near, double far, double gap) {
    const double a = c * gap + near + far, b = near * gap, t = c * gap - near + far;
    const double radical = std::copysign(std::sqrt(t * t + 4 * near * far), gap);
    return a * gap > 0 ? 2 * b / (a + radical) : (a - radical) / (2 * c);
  }

  /// Among the floating-point numbers in their order.
  GABBRO_KERNEL static double halfway(double low, double high) {
    if (low == 0) return high / 256;
    std::uint64_t ends[2];
    memcpy(ends, &low, sizeof(low)), memcpy(ends + 1, &high, sizeof(high));
    ends[0] += (ends[1] - ends[0]) / 2;
    memcpy(&low, ends, sizeof(low));
    return low;
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
