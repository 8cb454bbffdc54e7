// The matrices of the sparse trials, and a check of a solution that does not use the library.
#pragma once

#include <gabbro/sparse.hpp>
#include <tools/memory.hpp>

#include "../routine.hpp"
#include "../wide.hpp"
#include "vendor.hpp"

namespace gabbro::tester {

template <class T>
using Csr = KokkosSparse::CrsMatrix<T, int, Kokkos::Device<Exec, Exec::memory_space>, void, int>;

template <class T>
vendor::SquareCsr<T> for_vendor(const Csr<T>& a) {
  return {a.numRows(), a.nnz(), a.graph.row_map.data(), a.graph.entries.data(), a.values.data()};
}

template <class T>
using SparseVector = Kokkos::View<T*, Kokkos::LayoutLeft, Exec::memory_space>;

template <class T>
SparseVector<T> random_vector(Index n) {
  SparseVector<T> x("x", n);
  generate(Batch<T>{{x.data(), n, 1, 1, n}, 1, n}, MatrixKind(), Role::Plain, 1);
  return x;
}

/// The 5-point or 7-point stencil, on each of several grids that do not touch.
struct Star {
  int side, dimensions;
  Index grids = 1;

  KOKKOS_FUNCTION Index order() const { return Index{side} * side * (dimensions == 3 ? side : 1); }
  KOKKOS_FUNCTION int points() const { return 2 * dimensions + 1; }

  /// Point 0 is i itself, and an odd one comes before it. One outside the grid is -1.
  KOKKOS_FUNCTION Index neighbour(Index i, int point) const {
    if (point == 0) return i;
    const Index stride = point <= 2   ? 1
                         : point <= 4 ? side
                                      : Index{side} * side,
                sign = point % 2 == 1 ? -1 : 1;
    const Index place = i / stride % side + sign;
    return place >= 0 && place < side ? i + sign * stride : -1;
  }
};

template <class T, class Entry>
struct ListEntries {
  Star star;
  Uplo part;
  Entry entry;
  sparse::Coo<T> list;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index i = k / star.points(), j = star.neighbour(i, static_cast<int>(k % star.points()));
    const bool is_kept = j >= 0 && (part == Uplo::General || i == j || (j < i) == (part == Uplo::Lower));
    list.row(k) = static_cast<int>(i), list.column(k) = is_kept ? static_cast<int>(j) : -1;
    if (is_kept) list.values(k) = T(static_cast<Real<T>>(entry(i, j)));
  }
};

/// With entry(i, j) at each point of the stencil that is in this part of the matrix.
template <class T, class Entry>
Csr<T> matrix_of(const Exec& exec, const Star& star, const Entry& entry, Uplo part = Uplo::General) {
  const double entries =
      std::pow(star.side, star.dimensions) * static_cast<double>(star.grids) * star.points();
  memory::require<Exec>(entries * (6 * sizeof(T) + 40));
  if (entries > INT_MAX) throw UsageError("the matrix has more entries than 32-bit indices can count");
  const Index n = star.order() * star.grids, count = n * star.points();
  using List = sparse::Coo<T>;
  const List list{n, n, decltype(List::row)("row", count), decltype(List::column)("column", count),
                  decltype(List::values)("values", count)};
  Kokkos::parallel_for("gabbro-tester::stencil", Range(0, count),
                       ListEntries<T, Entry>{star, part, entry, list});
  return sparse::Assembly<Csr<T>, Exec>(exec, list, sparse::Negative::Skip).matrix();
}

struct Poisson {
  int dimensions;

  KOKKOS_FUNCTION double operator()(Index i, Index j) const { return i == j ? 2 * dimensions : -1; }
};

/// Sums |b - A x|^2 and |b|^2.
template <class T>
struct ResidualSquares {
  vendor::SquareCsr<T> a;
  const T *x, *b;

  KOKKOS_FUNCTION void operator()(Index i, Wide& sums) const {
    Wide rest = widen(b[i]);
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) rest -= widen(a.values[k]) * widen(x[a.columns[k]]);
    sums += Wide(detail::denominator(rest), detail::denominator(widen(b[i])));
  }
};

template <class T>
double relative_residual(const Csr<T>& a, const T* x, const T* b) {
  Wide sums = 0.0;
  Kokkos::parallel_reduce("gabbro-tester::residual", Range(0, a.numRows()),
                          ResidualSquares<T>{for_vendor(a), x, b}, Kokkos::Sum<Wide>(sums));
  return std::sqrt(sums.real() / sums.imag());
}

}  // namespace gabbro::tester
