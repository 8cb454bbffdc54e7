// What the trials of routines on reflectors share.
#pragma once

#include "lapack_reflections.hpp"
#include "reflectors.hpp"
#include "routine.hpp"

namespace gabbro::tester {

/// The tau of one matrix.
template <class T>
struct Tau {
  Taus<T> row;
  std::vector<T> on_host;

  explicit Tau(Index count) : row("tau", 1, std::max<Index>(count, 0)), on_host(row.size()) {}
  auto view() const { return Kokkos::subview(row, 0, Kokkos::ALL); }
  detail::Matrix<T> column() const { return detail::describe(view()); }
  detail::Matrix<T> first(Index count) const {
    return column().first_rows(std::max<Index>(count, 0)).transposed();
  }
  int count() const { return static_cast<int>(row.size()); }
  vendor::Call from_host() const { return vendor::from_host(row, on_host.data()); }
  const T* fetched() {
    return Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(on_host.data(), row.size()), view()),
           on_host.data();
  }
};

/// That a result is the first columns of Q. Orthogonality is measured on the result itself.
template <class T>
double generated_residual(const Reflectors<T>& q, const Batch<T>& result) {
  auto identity = triangle(result, Uplo::Upper, Diag::Unit);
  identity.is_diagonal = true;
  const auto made = whole(result);
  const auto x = made.signs();
  const Index terms = result.first.rows + result.first.cols;
  return std::max(scaled_residual<T>(made * x, q.times(identity * x), terms, 2),
                  scaled_residual<T>(made.with(Op::ConjTrans) * (made * x), x, terms, 2));
}

/// That C has become op(Q) C or C op(Q), where op is NoTrans or the adjoint.
template <class T>
double applied_residual(const Reflectors<T>& q, Side side, bool is_adjoint, const Batch<T>& given,
                        const Batch<T>& result) {
  const Op turn = side == Side::Left ? Op::NoTrans : Op::ConjTrans;
  const auto c = whole(given).with(turn);
  const auto x = c.signs();
  return scaled_residual<T>(whole(result).with(turn) * x, q.times(c * x, is_adjoint == (side == Side::Left)),
                            2 * q.batch.first.rows, c.reach());
}

}  // namespace gabbro::tester
