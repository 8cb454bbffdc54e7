// Whether x solves a system.
//
// One huge row hides all the others from a norm. So a residual must be small for the system as it is given,
// and also for the one whose rows have unit norm. The second test is made only once the first has passed.
#pragma once

#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The second tests have this much more tolerance, so that they cost no step where the rows are alike.
inline constexpr double slack = 4;

/// An entry of a residual, as it would be if its row had unit norm.
template <class T>
GABBRO_KERNEL Real<T> weighted(const T& entry, const T& row_size) {
  return modulus(entry) / (real_part(row_size) > 0 ? real_part(row_size) : 1);
}

/// Counts the cycles in a row that ended by themselves with no gain, as where rounding allows none.
struct Stalls {
  static constexpr int max_count = 3;

  double best = HUGE_VAL;
  int count = 0;

  /// `gap` is what remains after a cycle that ended in this phase.
  KOKKOS_FUNCTION void note(double gap, Scalars::Phase phase) {
    count = gap < 0.9 * best ? 0 : phase == Scalars::Running ? count : count + 1;
    best = min(best, gap);
  }
  /// Other shadow vectors may get past a breakdown.
  KOKKOS_FUNCTION bool is_broken(Scalars::Phase phase, bool has_shadow) const {
    return phase == Scalars::Broken && count >= (has_shadow ? int{max_count} : 1);
  }
};

/// An excess is how many times its tolerance something is.
struct Verdict {
  double residual = 0, normal_residual = 0;  ///< |b - A x|, and for least squares |A^H (b - A x)|
  double excess = 0;                         ///< of the residual
  double normal_excess = HUGE_VAL;           ///< of A^H r, which a least-squares solution makes zero
  double remainder = 0;                      ///< the norm of the r that is left to solve for
  double gradient = 0;                       ///< for least squares, the root of the norm of A^H times that r

  bool is_solved() const { return excess <= 1 || normal_excess <= 1; }
};

template <class T>
class StoppingTest {
 public:
  /// Takes its vectors from `workspace` as it comes to need them.
  StoppingTest(const Context& context, const System<Exec, T>& system, const sparse::Options& options,
               Workspace& workspace);

  /// Judges the system's x, and sets r to the residual that a correction should remove. Overwrites d.
  Verdict judge(const Matrix<T>& r, const Matrix<T>& d);

  /// For least squares: d has been added to x, and the norm of A has turned out to be at least `a_norm`.
  void note_correction(const Matrix<T>& d, double a_norm);

  bool has_zero_b() const { return b_norm_ == 0; }

 private:
  void measure_rows();
  double weighted_norm(const Matrix<const T>& r);
  void judge_least_squares(Verdict& verdict, const Matrix<T>& r, const Matrix<T>& gradient);

  const Context& context_;
  const System<Exec, T>& system_;
  Workspace& workspace_;
  double rtol_, atol_, b_norm_;

  Matrix<T> sizes_{}, spare_{};  ///< of the rows of A, and as long a vector
  double weighted_b_norm_ = 0;

  Matrix<T> carried_{};  ///< the residual as the corrections have changed it
  double a_norm_ = 0, lightest_row_ = 0;
};

/// The power of two near `size`, whose reciprocal is a number too.
template <class R>
double unit_near(double size) {
  constexpr int widest = std::numeric_limits<R>::max_exponent - 2;
  return size > 0 && std::isfinite(size) ? std::ldexp(1.0, std::clamp(std::ilogb(size), -widest, widest)) : 1;
}

/// y := factor x.
template <class T>
void assign_multiple(const Context& context, double factor, const Matrix<T>& x, const Matrix<T>& y) {
  const T alpha(static_cast<Real<T>>(factor));
  x.data == y.data ? add(context, T(0), whole(x), alpha, y) : add(context, alpha, whole(x), T(0), y);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
