#include <algorithm>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <numeric>
#include <sparse/lobpcg/orthonormalize.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
void swap_rows(const Context& context, const Matrix<T>& a, const Index* swaps, Index count, bool undoes) {
  if (swaps == nullptr) return;
  for_each(
      "gabbro::sparse::swap_rows", context, a.cols, GABBRO_LAMBDA(Index j) {
        for (Index step = 0; step < count; ++step) {
          const Index k = undoes ? count - 1 - step : step;
          const T held = a(k, j);
          a(k, j) = a(swaps[k], j), a(swaps[k], j) = held;
        }
      });
}

}  // namespace

template <class T>
void orthonormalize(const Context& context, const Matrix<T>& a, Index first, const Index* swaps) {
  Workspace workspace(context);
  const auto factors = workspace.matrix<T>(a.rows, a.cols), tau = workspace.matrix<T>(a.cols, 1);
  const auto rest = a.from(0, first);
  if (rest.empty()) return;
  assign(context, whole(a), factors);
  swap_rows(context, factors, swaps, a.cols, false);
  geqrf(context, factors, tau);
  set_to(context, rest.first_rows(first), T(0));
  assign(context, constant(a.from(first, first), T(0), T(1)), a.from(first, first));
  ormqr(context, Side::Left, Op::NoTrans, factors.as_input(), tau.as_input(), rest);
  swap_rows(context, rest, swaps, a.cols, true);
}

template <class T>
Array<Index> lightest_rows_first(const Context& context, const Matrix<T>& row_sizes, Index count) {
  const std::vector<T> sizes = downloaded(context, row_sizes.data, row_sizes.rows);
  std::vector<Index> rows(sizes.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::partial_sort(rows.begin(), rows.begin() + count, rows.end(),
                    [&](Index i, Index j) { return real_part(sizes[i]) < real_part(sizes[j]); });
  rows.resize(count);
  // Swap k moves row k, which a later one may want.
  for (Index k = 0; k < count; ++k) std::replace(rows.begin() + k + 1, rows.end(), k, rows[k]);
  return uploaded(context, rows);
}

template void orthonormalize(const Context&, const Matrix<Scalar>&, Index, const Index*);
template Array<Index> lightest_rows_first(const Context&, const Matrix<Scalar>&, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
