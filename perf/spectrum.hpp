// The checks of eigenvalues and eigenvectors. They are relative to a 2-norm, since the row sums of a random
// matrix are sqrt(n) times larger, and would hide a wrong vector in single precision.
#pragma once

#include <functional>

#include "probe.hpp"

namespace gabbro::tester {

/// Real numbers on the host.
using Values = std::vector<double>;
using Operator = std::function<Vectors(const Vectors&)>;

/// The sums of the eigenvalues and of their squares, each eigenvalue divided by `unit`.
struct Moments {
  double unit;
  long double trace = 0, squares = 0;
};

/// A real symmetric tridiagonal matrix, or without e a diagonal one.
struct Tridiagonal {
  Values d, e{};

  Vectors operator*(const Vectors& x) const;
  double norm() const;  ///< the largest row sum of magnitudes, which is at most three times the 2-norm
  Moments moments() const;
};

/// A lower bound on the 2-norm of a Hermitian matrix, from a few steps of the power method.
template <class T>
double spectral_norm(const Meaning<T>& a);

/// Of a Hermitian matrix, in units of its spectral_norm.
template <class T>
Moments moments_of(const Meaning<T>& a);

/// B^-1 x to the last digits, by conjugate gradients. B's condition must be under 10.
Vectors inverse_times(const Operator& b, const Vectors& x);

/// 0 if the values are finite and ascend, and otherwise infinity.
double disorder(const Values& w);

/// Of all the eigenvalues: their order, and the mean error that the trace and the Frobenius norm show, in
/// units of eps times the matrix's norm.
template <class T>
double values_residual(const Moments& of_matrix, const Values& w) {
  Moments found{of_matrix.unit};
  for (const long double value : w)
    found.trace += value / found.unit, found.squares += (value / found.unit) * (value / found.unit);
  const auto error = static_cast<double>(
      std::max(std::abs(found.trace - of_matrix.trace), std::abs(found.squares - of_matrix.squares) / 2));
  return std::max(disorder(w), scaled_error<T>(error, 1, 2 * static_cast<double>(w.size())));
}

/// Of left(Z) = right(Z diag(w)), whose sides have the given norm, of Z^H metric(Z) = I, and of w's order.
template <class T>
double pairs_residual(const Operator& left, const Operator& right, const Operator& metric, double norm,
                      const Values& w, const Meaning<T>& z) {
  const Index n = z.batch.first.rows;
  const auto p = z.signs(), x = z * p;
  return std::max({disorder(w), scaled_residual<T>(left(x), right(z * (Tridiagonal{w} * p)), n, norm),
                   scaled_residual<T>(z.with(Op::ConjTrans) * metric(x), p, 2 * n, 2)});
}

inline Vectors unchanged(const Vectors& x) { return x; }

}  // namespace gabbro::tester
