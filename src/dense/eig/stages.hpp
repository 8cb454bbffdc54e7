// The reductions of a Hermitian matrix to tridiagonal form. Each works on a copy in the workspace, which is
// column-major and has been scaled to a norm near 1.
#pragma once

#include <dense/eig/tridiagonal/tridiagonal.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A = Q T Q^H in the lower triangle. The reflectors are stored as by LAPACK's hetrd, but T goes only to `t`.
template <class T>
void reduce_to_tridiagonal(const Context& context, const Matrix<T>& a, const Tridiagonal<Real<T>>& t,
                           const Matrix<T>& tau);
template <class T>
Index tridiagonal_workspace(const Context& context, Index n);

/// The same, up to the order that fits the device's registers.
template <class T>
void reduce_in_registers(const Context& context, const Matrix<T>& a, const Tridiagonal<Real<T>>& t,
                         const Matrix<T>& tau);
template <class T>
Index largest_in_registers(const Context& context);
template <class T>
Index registers_workspace(const Context& context, Index n);

/// The subdiagonals of the band between the two stages.
inline constexpr int bandwidth = 32;

/// A = Q B Q^H, given both triangles of the square on the left of `a`, which has spare_columns more. B takes
/// the lower band, and under it the reflectors stand as geqrf would leave them in A(bandwidth:, :).
template <class T>
void reduce_to_band(const Context& context, const Matrix<T>& a, const Matrix<T>& tau);
template <class T>
Index spare_columns(Index n);
template <class T>
Index band_workspace(const Context& context, Index n);

/// The reflectors of the chase, in the upper triangle of a square. Sweep s has one for each `bandwidth` rows
/// from row s + 1 on, with its tau in the place of its leading 1.
template <class T>
struct Sweeps {
  Matrix<T> square;

  GABBRO_KERNEL T& operator()(int row, int sweep) const {
    return square(row - sweep - 1, square.rows - 1 - sweep);
  }
};

/// B = Q T Q^H for the lower band of a Hermitian A. Sweeps without data are not kept.
template <class T>
void chase_bulges(const Context& context, const Matrix<const T>& a, const Tridiagonal<Real<T>>& t,
                  const Sweeps<T>& q);
/// B = Q L P^H for a lower triangular band with a real first element. L is lower bidiagonal, and goes to `t`.
template <class T>
void chase_bulges(const Context& context, const Matrix<const T>& a, const Tridiagonal<Real<T>>& t,
                  const Sweeps<T>& q, const Sweeps<T>& p);
template <class T>
Index chase_workspace(const Context& context, Index n, bool is_hermitian);

/// Z := Q Z with that Q. Z is row-major.
template <class T>
void apply_sweeps(const Context& context, const Sweeps<T>& q, const Matrix<T>& z);
template <class T>
Index sweeps_workspace(Index n, Index cols);

}  // namespace gabbro::detail::GABBRO_BACKEND
