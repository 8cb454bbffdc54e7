// cuSPARSE as gabbro-tester's peer. No part of the library.
#include <cusparse.h>

#include <peers/gpu.hpp>
#include <sparse/vendor.hpp>

namespace gabbro::tester::vendor {
namespace {

void check_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

template <class T>
class Product {
 public:
  Product(const SquareCsr<T>& a, const T* x, T* y) {
    check_sparse(cusparseCreate(&handle_));
    check_sparse(cusparseSetStream(handle_, Exec().cuda_stream()));
    check_sparse(cusparseCreateConstCsr(&a_, a.order, a.order, a.entries, a.offsets, a.columns, a.values,
                                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                        type_));
    check_sparse(cusparseCreateConstDnVec(&x_, a.order, x, type_));
    check_sparse(cusparseCreateDnVec(&y_, a.order, y, type_));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    work_ = Buffer<char>("work", bytes + 1);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, work_.data());
#endif
  }
  ~Product() {
    cusparseDestroyDnVec(y_), cusparseDestroyDnVec(x_), cusparseDestroySpMat(a_), cusparseDestroy(handle_);
  }
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;

  void run() const { call(cusparseSpMV, work_.data()); }

 private:
  template <class Routine, class Last>
  void call(Routine routine, Last last) const {
    const T one(1), zero(0);
    check_sparse(routine(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, type_,
                         CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  cudaDataType type_ = pick<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);
  cusparseHandle_t handle_ = nullptr;
  cusparseConstSpMatDescr_t a_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  Buffer<char> work_;
};

}  // namespace

template <class T>
Call SparsePeer<T>::spmv(SquareCsr<T> a, const T* x, T* y) {
  return [product = std::make_shared<Product<T>>(a, x, y)] { product->run(); };
}

template <class T>
Call SparsePeer<T>::cg(SquareCsr<T> a, const T* b, T* x, int steps) {
  const int n = a.order;
  const Buffer<T> r("r", n), p("p", n), q("q", n);
  return [=, multiply = spmv(a, p.data(), q.data()), handle = blas_handle()] {
    const auto dot = [&](const T* u, const T* v) {
      T sum(0);
      check(pick<T>(cublasSdot, cublasDdot, cublasCdotc, cublasZdotc)(handle, n, native(u), 1, native(v), 1,
                                                                      native(&sum)));
      return sum;
    };
    const auto axpy = [&](T alpha, const T* u, T* v) {
      check(pick<T>(cublasSaxpy, cublasDaxpy, cublasCaxpy, cublasZaxpy)(handle, n, native(&alpha), native(u),
                                                                        1, native(v), 1));
    };
    Kokkos::deep_copy(Exec(), Buffer<T>(x, n), T(0));
    Kokkos::deep_copy(Exec(), r, Buffer<const T>(b, n));
    Kokkos::deep_copy(Exec(), p, r);
    T rho = dot(r.data(), r.data());
    for (int step = 0; step < steps; ++step) {
      multiply();
      const T alpha = rho / dot(p.data(), q.data()), old_rho = rho;
      axpy(alpha, p.data(), x);
      axpy(-alpha, q.data(), r.data());
      rho = dot(r.data(), r.data());
      const T beta = rho / old_rho;
      check(pick<T>(cublasSscal, cublasDscal, cublasCscal, cublasZscal)(handle, n, native(&beta),
                                                                        native(p.data()), 1));
      axpy(T(1), r.data(), p.data());
    }
  };
}

#define INSTANTIATE(T) template struct SparsePeer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
