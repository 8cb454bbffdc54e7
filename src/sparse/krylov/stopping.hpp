// Whether x solves a system.
//
// One huge row hides all the others from a norm. So a residual must be small for the system as it is given,
// and also for the one whose rows have unit norm. The second test is made only once the first has passed.
#pragma once

#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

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
