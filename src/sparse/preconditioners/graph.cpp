#include <algorithm>
#include <numeric>
#include <sparse/preconditioners/graph.hpp>

namespace gabbro::detail {
namespace {

struct RowOfTriangle {
  Index first, end;  ///< of the entries off the diagonal
  Index pivot;

  RowOfTriangle(const Graph& a, Uplo uplo, int i) : first(a.offsets[i]), end(a.offsets[i + 1]) {
    const auto columns = a.columns.begin();
    const Index middle = std::lower_bound(columns + first, columns + end, i) - columns;
    pivot = middle < end && columns[middle] == i ? middle : -1;
    if (uplo == Uplo::Lower) end = middle;
    if (uplo == Uplo::Upper) first = pivot < 0 ? middle : middle + 1;
  }
};

std::vector<int> natural_order(int n, Uplo uplo) {
  std::vector<int> order(n);
  uplo == Uplo::Lower ? std::iota(order.begin(), order.end(), 0) : std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

}  // namespace

Graph levels_of(const Graph& a, Uplo uplo) {
  Graph levels;
  std::vector<int> level(a.rows());
  for (const int i : natural_order(a.rows(), uplo)) {
    const RowOfTriangle row(a, uplo, i);
    for (Index k = row.first; k < row.end; ++k) level[i] = std::max(level[i], level[a.columns[k]] + 1);
    if (level[i] == levels.rows()) levels.offsets.push_back(0);
    ++levels.offsets[level[i] + 1];
  }
  std::partial_sum(levels.offsets.begin(), levels.offsets.end(), levels.offsets.begin());
  levels.columns.resize(a.rows());
  auto next = levels.offsets;
  for (int i = 0; i < a.rows(); ++i) levels.columns[next[level[i]]++] = i;
  return levels;
}

OrderedTriangle ordered_triangle(const Graph& a, Uplo uplo, bool by_levels) {
  const int n = a.rows();
  Graph levels = by_levels ? levels_of(a, uplo) : Graph{{}, natural_order(n, uplo)};
  OrderedTriangle triangle{{}, std::move(levels.columns), {}, {}, std::move(levels.offsets)};
  std::vector<int> position(n);
  for (int p = 0; p < n; ++p) position[triangle.order[p]] = by_levels ? p : triangle.order[p];
  triangle.sources.reserve(n), triangle.pivots.reserve(n), triangle.rows.offsets.reserve(n + std::size_t{1});
  for (const int i : triangle.order) {
    const RowOfTriangle row(a, uplo, i);
    for (Index k = row.first; k < row.end; ++k) triangle.rows.columns.push_back(position[a.columns[k]]);
    triangle.rows.end_row(), triangle.sources.push_back(row.first), triangle.pivots.push_back(row.pivot);
  }
  return triangle;
}

}  // namespace gabbro::detail
