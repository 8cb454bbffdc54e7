// One thread takes the rows in order, which needs no analysis and reads memory in sequence.
#include <KokkosSparse_CrsMatrix.hpp>
// In version 3.4, this does not include what it needs.
#include <KokkosSparse_trsv.hpp>
#include <sparse/kokkos_kernels.hpp>
#include <sparse/triangle.hpp>

namespace gabbro::detail::on_host {

template <class T>
Apply<Exec, T> triangular_solve(const Exec& /*exec*/, Uplo uplo, const Held<T, int>& a) {
  return [uplo, a, matrix = for_kernels(a)](const Exec& on, const T* x, T* y) {
    on.fence();
    KokkosSparse::trsv(uplo == Uplo::Lower ? "L" : "U", "N", "N", matrix,
                       Kokkos::View<const T**, Kokkos::LayoutLeft, Place>(x, a.rows(), 1),
                       Kokkos::View<T**, Kokkos::LayoutLeft, Place>(y, a.rows(), 1));
  };
}

template Apply<Exec, Scalar> triangular_solve(const Exec&, Uplo, const Held<Scalar, int>&);

}  // namespace gabbro::detail::on_host
