// The sparse formats. Indices count from 0. Columns may come in any order, and repeated entries add up.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <gabbro/types.hpp>

namespace gabbro::sparse {

/// Compressed rows. Any other KokkosSparse::CrsMatrix with 32-bit or 64-bit indices works as well.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
using Csr = KokkosSparse::CrsMatrix<T, int, Kokkos::Device<Exec, typename Exec::memory_space>, void, Index>;

/// Coordinates: entry k is (row(k), column(k)).
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
struct Coo {
  using value_type = T;
  using memory_space = typename Exec::memory_space;

  Index rows = 0, cols = 0;
  Kokkos::View<int*, memory_space> row, column;
  Kokkos::View<T*, memory_space> values;
};

/// Rows of one length: columns(i, k) and values(i, k) are entry k of row i. A negative column is padding.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
struct Ell {
  using value_type = T;
  using memory_space = typename Exec::memory_space;

  Index rows = 0, cols = 0;
  Kokkos::View<int**, Kokkos::LayoutLeft, memory_space> columns;
  Kokkos::View<T**, Kokkos::LayoutLeft, memory_space> values;
};

/// An Ell for each slice of `height` rows: entry k of row i is at offsets(i / height) + k height + i %
/// height.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
struct SlicedEll {
  using value_type = T;
  using memory_space = typename Exec::memory_space;

  Index rows = 0, cols = 0, height = 32;
  Kokkos::View<Index*, memory_space> offsets;
  Kokkos::View<int*, memory_space> columns;
  Kokkos::View<T*, memory_space> values;
};

}  // namespace gabbro::sparse
