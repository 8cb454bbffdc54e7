// The checks of what is made of reflectors.
#pragma once

#include "residuals.hpp"

namespace gabbro::tester {

/// A row for each matrix.
template <class T>
using Taus = Kokkos::View<T**, Kokkos::LayoutRight, Exec::memory_space>;

/// H_1 ... H_k, whose vectors have their 1 `shift` rows under the diagonal of each matrix.
template <class T>
struct Reflectors {
  Batch<T> batch;
  detail::Matrix<T> taus;
  Index shift = 0;

  Vectors times(const Vectors& x, bool is_adjoint = false) const;

  /// The scaled residual of Q^H Q = I.
  double orthogonality() const {
    const auto x = whole(batch).with(Op::Trans).signs();
    return scaled_residual<T>(times(times(x), true), x, batch.first.rows + taus.cols, 2);
  }
};

/// A x, where A is the elements with lowest <= i - j <= highest of each matrix.
template <class T>
Vectors band_times(const Batch<T>& batch, Index lowest, Index highest, const Vectors& x);

/// Of A = Q R, and of Q's orthogonality.
template <class T>
double qr_residual(const Batch<T>& a, const Reflectors<T>& q) {
  const auto given = whole(a);
  const auto x = given.signs();
  const auto product = q.times(band_times(q.batch, -a.first.cols, 0, x));
  return std::max(scaled_residual<T>(product, given * x, std::max(a.first.rows, a.first.cols), given.norm()),
                  q.orthogonality());
}

/// Of the normal equations if M is tall, and otherwise of M X = B. X and B are the first rows of these.
template <class T>
double gels_residual(const Meaning<T>& m, const Batch<T>& solutions, const Batch<T>& given) {
  const Index rows = m.batch.first.rows, cols = m.batch.first.cols;
  const auto x = whole(solutions.block(0, 0, cols, given.first.cols)),
             b = whole(given.block(0, 0, rows, given.first.cols));
  const auto p = x.signs();
  const auto left = m * (x * p), right = b * p;
  const double size = m.norm() * x.reach() + b.reach();
  if (rows <= cols) return scaled_residual<T>(left, right, cols, size);
  const auto adjoint = m.with(Op::ConjTrans);
  const auto r = combine(1 / size, left, -1 / size, right), none = combine(0.0, x * p, 0.0, x * p);
  return scaled_residual<T>(adjoint * r, none, rows, adjoint.norm());
}

inline double qr_multiply_adds(Index m, Index n) { return 2 * lu_multiply_adds(m, n); }

}  // namespace gabbro::tester
