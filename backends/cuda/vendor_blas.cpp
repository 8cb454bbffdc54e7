#include <cstdint>
#include <cuda/cublas.hpp>
#include <cuda/vendor_blas.hpp>

namespace gabbro::detail::on_cuda::backend {
namespace {

/// cuBLAS works on the calling thread's current device, which need not be the instance's.
class OnDevice {
 public:
  explicit OnDevice(int device) {
    cudaGetDevice(&previous_);
    cudaSetDevice(device);
  }
  ~OnDevice() { cudaSetDevice(previous_); }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int previous_ = 0;
};

}  // namespace

struct VendorBlas::Handle {
  // With a workspace of its own, cuBLAS neither allocates during a capture nor lets its results depend on
  // what other streams are doing. This is the size that it asks for on Hopper.
  static constexpr std::size_t workspace_bytes = std::size_t{32} << 20;
  void* workspace = nullptr;
  cublasHandle_t blas = nullptr;

  bool open(cudaStream_t stream) {
    return cudaMalloc(&workspace, workspace_bytes) == cudaSuccess &&
           cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS &&
           cublasSetStream(blas, stream) == CUBLAS_STATUS_SUCCESS &&
           cublasSetWorkspace(blas, workspace, workspace_bytes) == CUBLAS_STATUS_SUCCESS;
  }
  ~Handle() {
    if (blas != nullptr) cublasDestroy(blas);
    cudaFree(workspace);
  }
};

template <class T>
bool VendorBlas::gemm(const Kokkos::Cuda& exec, const BlasGemm<T>& call) {
  using cublas::native, cublas::operation;
  const auto& [m, n, k, alpha, a, b, beta, c, ldc] = call;
  // A Kokkos built without complex alignment allows addresses that cuBLAS does not.
  const auto is_aligned = [](const T* data) {
    return reinterpret_cast<std::uintptr_t>(data) % sizeof(T) == 0;
  };
  if (!is_aligned(a.data) || !is_aligned(b.data) || !is_aligned(c)) return false;
  alignas(16) const T scalars[] = {alpha, beta};

  const OnDevice scope(exec.cuda_device());
  if (!handle_) {
    auto handle = std::make_shared<Handle>();
    if (!handle->open(exec.cuda_stream())) {
      cudaGetLastError();  // It has been dealt with, and must not surface in the caller's next check.
      return false;
    }
    handle_ = handle;
  }
  const auto routine = cublas::pick<T>(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm);
  cublas::check(routine(handle_->blas, operation(a.op), operation(b.op), m, n, k, native(&scalars[0]),
                        native(a.data), a.ld, native(b.data), b.ld, native(&scalars[1]), native(c), ldc),
                "gemm");
  return true;
}

template bool VendorBlas::gemm(const Kokkos::Cuda&, const BlasGemm<float>&);
template bool VendorBlas::gemm(const Kokkos::Cuda&, const BlasGemm<double>&);
template bool VendorBlas::gemm(const Kokkos::Cuda&, const BlasGemm<Kokkos::complex<float>>&);
template bool VendorBlas::gemm(const Kokkos::Cuda&, const BlasGemm<Kokkos::complex<double>>&);

}  // namespace gabbro::detail::on_cuda::backend
