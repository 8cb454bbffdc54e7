#include <algorithm>
#include <gabbro/detail/reflections.hpp>
#include <numeric>
#include <sparse/orthonormalize.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
void swap_rows(const Exec& exec, const Matrix<T>& a, const Index* swaps, Index count, bool undoes) {
  if (swaps == nullptr) return;
  for_each(
      "gabbro::sparse::swap_rows", exec, a.cols, GABBRO_LAMBDA(Index j) {
        for (Index step = 0; step < count; ++step) {
          const Index k = undoes ? count - 1 - step : step;
          const T held = a(k, j);
          a(k, j) = a(swaps[k], j), a(swaps[k], j) = held;
        }
      });
}

}  // namespace

template <class T>
void orthonormalize(const Exec& exec, const Matrix<T>& a, Index first, const Index* swaps) {
  Workspace workspace(exec);
  const auto factors = workspace.matrix<T>(a.rows, a.cols), tau = workspace.matrix<T>(a.cols, 1);
  const auto rest = a.from(0, first);
  if (rest.empty()) return;
  assign(exec, whole(a), factors);
  swap_rows(exec, factors, swaps, a.cols, false);
  geqrf(exec, factors, tau);
  set_to(exec, rest.first_rows(first), T(0));
  assign(exec, constant(a.from(first, first), T(0), T(1)), a.from(first, first));
  ormqr(exec, Side::Left, Op::NoTrans, factors.as_input(), tau.as_input(), rest);
  swap_rows(exec, rest, swaps, a.cols, true);
}

template <class T>
Array<Index> lightest_rows_first(const Exec& exec, const Matrix<T>& row_sizes, Index count) {
  const std::vector<T> sizes = downloaded(exec, row_sizes.data, row_sizes.rows);
  std::vector<Index> rows(sizes.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::partial_sort(rows.begin(), rows.begin() + count, rows.end(),
                    [&](Index i, Index j) { return real_part(sizes[i]) < real_part(sizes[j]); });
  rows.resize(count);
  // Swap k moves row k, which a later one may want.
  for (Index k = 0; k < count; ++k) std::replace(rows.begin() + k + 1, rows.end(), k, rows[k]);
  return uploaded(exec, rows);
}

template void orthonormalize(const Exec&, const Matrix<Scalar>&, Index, const Index*);
template Array<Index> lightest_rows_first(const Exec&, const Matrix<Scalar>&, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
