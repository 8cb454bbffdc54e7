// A launch for each wave of rows that do not need each other.
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_sptrsv.hpp>
#include <sparse/kokkos_kernels.hpp>
#include <sparse/triangle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Apply<Exec, T> triangular_solve(const Exec& exec, Uplo uplo, const Held<T, int>& a) {
  using Memory = Exec::memory_space;
  using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<std::size_t, int, T, Exec, Memory, Memory>;
  using Algorithm = KokkosSparse::Experimental::SPTRSVAlgorithm;
  constexpr Index longest_for_a_thread = 16;
  const KernelsMatrix<T> matrix = for_kernels(a);
  const bool is_thin = a.described().size <= longest_for_a_thread * a.rows();
  const auto handle = std::make_shared<Handle>();
  handle->create_sptrsv_handle(is_thin ? Algorithm::SEQLVLSCHD_RP : Algorithm::SEQLVLSCHD_TP1, a.rows(),
                               uplo == Uplo::Lower);
  Exec().fence();  // where the handle has cleared its arrays
  KokkosSparse::sptrsv_symbolic(exec, handle.get(), matrix.graph.row_map, matrix.graph.entries);
  exec.fence();
  return [a, matrix, handle](Exec on, const T* x, T* y) {
    set_to(on, as_column(y, a.rows()), T(0));  // It adds to what is there.
    KokkosSparse::sptrsv_solve(on, handle.get(), matrix.graph.row_map, matrix.graph.entries, matrix.values,
                               Kokkos::View<const T*, Place>(x, a.rows()),
                               Kokkos::View<T*, Place>(y, a.rows()));
  };
}

template Apply<Exec, Scalar> triangular_solve(const Exec&, Uplo, const Held<Scalar, int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
