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

/// A matrix and two vectors as cuSPARSE describes them.
template <class T>
struct Described {
  Described(const SquareCsr<T>& matrix, const T* input, T* output) {
    check_sparse(cusparseCreate(&handle));
    check_sparse(cusparseSetStream(handle, Exec().cuda_stream()));
    check_sparse(cusparseCreateCsr(&a, matrix.order, matrix.order, matrix.entries,
                                   const_cast<int*>(matrix.offsets), const_cast<int*>(matrix.columns),
                                   const_cast<T*>(matrix.values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, type));
    check_sparse(cusparseCreateConstDnVec(&x, matrix.order, input, type));
    check_sparse(cusparseCreateDnVec(&y, matrix.order, output, type));
  }
  ~Described() {
    cusparseDestroyDnVec(y), cusparseDestroyDnVec(x), cusparseDestroySpMat(a), cusparseDestroy(handle);
  }
  Described(const Described&) = delete;
  Described& operator=(const Described&) = delete;

  cudaDataType type = pick<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t a = nullptr;
  cusparseConstDnVecDescr_t x = nullptr;
  cusparseDnVecDescr_t y = nullptr;
};

template <class T>
class Product {
 public:
  Product(const SquareCsr<T>& a, const T* x, T* y) : on_(a, x, y) {
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    work_ = Buffer<char>("work", bytes + 1);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, work_.data());
#endif
  }

  void run() const { call(cusparseSpMV, work_.data()); }

 private:
  template <class Routine, class Last>
  void call(Routine routine, Last last) const {
    const T one(1), zero(0);
    check_sparse(routine(on_.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, on_.a, on_.x, &zero, on_.y,
                         on_.type, CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  Described<T> on_;
  Buffer<char> work_;
};

template <class T>
class TriangularSolve {
 public:
  TriangularSolve(Uplo uplo, const SquareCsr<T>& a, const T* b, T* x) : on_(a, b, x) {
    cusparseFillMode_t fill = uplo == Uplo::Lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
    check_sparse(cusparseSpMatSetAttribute(on_.a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof(fill)));
    check_sparse(cusparseSpSV_createDescr(&analysis_));
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    work_ = Buffer<char>("work", bytes + 1);
    call(cusparseSpSV_analysis, work_.data());
  }
  ~TriangularSolve() { cusparseSpSV_destroyDescr(analysis_); }

  void run() const { call(cusparseSpSV_solve); }

 private:
  template <class Routine, class... Last>
  void call(Routine routine, Last... last) const {
    const T one(1);
    check_sparse(routine(on_.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, on_.a, on_.x, on_.y, on_.type,
                         CUSPARSE_SPSV_ALG_DEFAULT, analysis_, last...));
  }

  Described<T> on_;
  cusparseSpSVDescr_t analysis_ = nullptr;
  Buffer<char> work_;
};

}  // namespace

template <class T>
Call SparsePeer<T>::spmv(SquareCsr<T> a, const T* x, T* y) {
  return [product = std::make_shared<Product<T>>(a, x, y)] { product->run(); };
}

template <class T>
Call SparsePeer<T>::trsv(Uplo uplo, SquareCsr<T> a, const T* b, T* x) {
  return [solve = std::make_shared<TriangularSolve<T>>(uplo, a, b, x)] { solve->run(); };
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
