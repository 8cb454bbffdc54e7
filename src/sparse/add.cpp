// Sums of sparse matrices, by Kokkos Kernels.
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_spadd.hpp>
#include <sparse/checks.hpp>
#include <sparse/kokkos_kernels.hpp>

namespace gabbro::detail {

template <class Space, class T>
void SparseSums<Space, T>::add(const char* routine, const Space& exec, T alpha, const Input& a, T beta,
                               const Input& b, const Wanted<T>& result) {
  require(a.rows == b.rows && a.cols == b.cols, routine, "A is ", a.rows, " x ", a.cols, " and B is ", b.rows,
          " x ", b.cols, ", but they must have the same extents");
  check_pattern(routine, "B", exec, b);
  const auto first = Held<T, int>::of(routine, exec, Op::NoTrans, a);
  const auto second = Held<T, int>::of(routine, exec, Op::NoTrans, b);
  // A term whose factor is zero is not read.
  if (alpha == T(0)) set_to(exec, as_column(first.values.data(), first.described().size), T(0));
  if (beta == T(0)) set_to(exec, as_column(second.values.data(), second.described().size), T(0));
  if (a.rows == 0) return SparseMatrices<Space, T>::convert(routine, exec, Op::NoTrans, a, result);

  const Workspace turn(exec);
  using Memory = typename Space::memory_space;
  KokkosKernels::Experimental::KokkosKernelsHandle<std::size_t, int, T, Space, Memory, Memory> handle;
  handle.create_spadd_handle(true);
  const KernelsMatrix<T> x = for_kernels(first), y = for_kernels(second);
  KernelsMatrix<T> sum;
#if KOKKOSKERNELS_VERSION >= 40300
  KokkosSparse::spadd_symbolic(exec, &handle, x, y, sum);
  KokkosSparse::spadd_numeric(exec, &handle, alpha, x, beta, y, sum);
#else
  exec.fence();
  KokkosSparse::spadd_symbolic(&handle, x, y, sum);
  KokkosSparse::spadd_numeric(&handle, alpha, x, beta, y, sum);
  Space().fence();
#endif
  const Input described{{Format::Csr, a.rows, a.cols, static_cast<Index>(sum.values.size()), 1,
                         Indices::at(sum.graph.row_map.data()), Indices::at(sum.graph.entries.data())},
                        sum.values.data()};
  SparseMatrices<Space, T>::convert(routine, exec, Op::NoTrans, described, result);
}

template <class Space, class T>
Real<T> SparseSums<Space, T>::distance(const Space& exec, const Input& a, const Input& b) {
  Held<T, int> difference;
  add("sparse::distance", exec, T(1), a, T(-1), b, difference.wanted("sparse::distance"));
  return static_cast<Real<T>>(
      norm_of(exec, as_column(difference.values.data(), difference.described().size)));
}

template struct SparseSums<Exec, Scalar>;

}  // namespace gabbro::detail
