// Keeping an Inf or NaN in a triangle from the elements of its inverse that do not depend on it.
//
// Solving X A = I multiplies all of A by the zeros beyond X's triangle. Whatever is not finite in a row of X
// reaches the element that is solved last, so that element tells which rows to solve again without the zeros.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// X L = I, a team to a row of X. Each element of the row is written by one thread only.
template <class T>
struct RepairInverse {
  static constexpr int threads = min(Plain::threads, 64), resident = 1;
  Batch<const T> triangles;
  bool is_unit;
  Batch<T> inverses;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto order = static_cast<int>(inverses.first.rows);
    const int rank = member.team_rank(), b = member.league_rank() / order, i = member.league_rank() % order;
    const auto x = inverses[b];
    if (x.empty() || std::isfinite(pivot_size(x(i, 0)))) return;
    backend::barrier(member);
    const auto l = triangles[b];
    for (int j = rank; j < order; j += threads) x(i, j) = T(i == j ? 1 : 0);
    for (int k = i; k >= 0; --k) {
      if (!is_unit && k % threads == rank) x(i, k) = Divisor<T>::of(l(k, k))(x(i, k));
      backend::barrier(member);
      const T solved = x(i, k);
      for (int j = rank; j < k; j += threads) multiply_subtract(x(i, j), solved, l(k, j));
    }
  }
};

/// Each X is what a solve has made of X A = I.
template <class T>
void repair_inverses(const Context& context, Uplo uplo, Diag diag, Batch<const T> a, Batch<T> x) {
  if (uplo == Uplo::Upper) a = a.rows_reversed().cols_reversed(), x = x.rows_reversed().cols_reversed();
  launch<RepairInverse<T>, void>("gabbro::trtri::repair", context, x.count * x.first.rows,
                                 RepairInverse<T>{a, diag == Diag::Unit, x});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
