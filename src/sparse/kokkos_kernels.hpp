// The types in which Kokkos Kernels is given a matrix.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <sparse/structure.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

using Place = Kokkos::Device<Exec, Exec::memory_space>;

template <class T>
using KernelsMatrix = KokkosSparse::CrsMatrix<T, int, Place, void, std::size_t>;

template <class T>
KernelsMatrix<T> for_kernels(const Held<T, int>& a) {
  using Result = KernelsMatrix<T>;
  const auto size = a.values.size();
  return Result("gabbro::sparse", static_cast<int>(a.rows()), static_cast<int>(a.cols), size,
                typename Result::values_type(a.values.data(), size),
                typename Result::row_map_type(a.offsets.data(), a.offsets.size()),
                typename Result::index_type(a.columns.data(), size));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
