#include <cstddef>
#include <host/vendor_blas.hpp>
#include <tuple>

// The last two arguments are the lengths of the two strings, which Fortran passes unseen.
template <class T>
using Gemm = void(const char*, const char*, const int*, const int*, const int*, const T*, const T*,
                  const int*, const T*, const int*, const T*, T*, const int*, std::size_t, std::size_t);

extern "C" {
Gemm<float> sgemm_;
Gemm<double> dgemm_;
Gemm<Kokkos::complex<float>> cgemm_;
Gemm<Kokkos::complex<double>> zgemm_;
}

namespace gabbro::detail::on_host::backend {

using Host = Kokkos::DefaultHostExecutionSpace;

template <class T>
bool VendorBlas::gemm(const Host& /*exec*/, const BlasGemm<T>& call, bool /*in_tensor_float*/) {
  const auto& [m, n, k, alpha, a, b, beta, c, ldc, count, c_stride] = call;
  for (int e = 0; e < count; ++e) {
    std::get<Gemm<T>*>(std::make_tuple(sgemm_, dgemm_, cgemm_, zgemm_))(
        &a.op, &b.op, &m, &n, &k, &alpha, a.data + e * a.stride, &a.ld, b.data + e * b.stride, &b.ld, &beta,
        c + e * c_stride, &ldc, 1, 1);
  }
  return true;
}

template bool VendorBlas::gemm(const Host&, const BlasGemm<float>&, bool);
template bool VendorBlas::gemm(const Host&, const BlasGemm<double>&, bool);
template bool VendorBlas::gemm(const Host&, const BlasGemm<Kokkos::complex<float>>&, bool);
template bool VendorBlas::gemm(const Host&, const BlasGemm<Kokkos::complex<double>>&, bool);

}  // namespace gabbro::detail::on_host::backend
