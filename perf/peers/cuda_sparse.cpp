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

/// They stay on the device, so the host never waits for a step.
template <class T>
struct CgScalars {
  T dot, rho, alpha, minus_alpha, beta, one;
};
enum class CgDot { First, Curvature, Residual };

template <class T>
__global__ void take(CgScalars<T>* s, CgDot kind) {
  if (kind == CgDot::First) s->rho = s->dot, s->one = T(1);
  if (kind == CgDot::Curvature) s->alpha = s->rho / s->dot, s->minus_alpha = -s->alpha;
  if (kind == CgDot::Residual) s->beta = s->dot / s->rho, s->rho = s->dot;
}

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
  const Buffer<CgScalars<T>> scalars("scalars", 1);
  blas::Handle handle;
  if (!handle.open(runtime::stream_of(Exec()))) throw Refusal("cuBLAS did not start");
  check(cublasSetPointerMode(handle.get(), CUBLAS_POINTER_MODE_DEVICE));
  return [=, multiply = spmv(a, p.data(), q.data())] {
    CgScalars<T>* const s = scalars.data();
    const auto dot = [&](const T* u, const T* v) {
      check(pick<T>(cublasSdot, cublasDdot, cublasCdotc, cublasZdotc)(handle.get(), n, native(u), 1,
                                                                      native(v), 1, native(&s->dot)));
    };
    const auto axpy = [&](const T* alpha, const T* u, T* v) {
      check(pick<T>(cublasSaxpy, cublasDaxpy, cublasCaxpy, cublasZaxpy)(handle.get(), n, native(alpha),
                                                                        native(u), 1, native(v), 1));
    };
    const auto take_dot = [&](CgDot kind) { take<<<1, 1, 0, runtime::stream_of(Exec())>>>(s, kind); };
    Kokkos::deep_copy(Exec(), Buffer<T>(x, n), T(0));
    Kokkos::deep_copy(Exec(), r, Buffer<const T>(b, n));
    Kokkos::deep_copy(Exec(), p, r);
    dot(r.data(), r.data()), take_dot(CgDot::First);
    for (int step = 0; step < steps; ++step) {
      multiply();
      dot(p.data(), q.data()), take_dot(CgDot::Curvature);
      axpy(&s->alpha, p.data(), x);
      axpy(&s->minus_alpha, q.data(), r.data());
      dot(r.data(), r.data()), take_dot(CgDot::Residual);
      // p := beta p + r, in one pass.
      check(pick<T>(cublasSgeam, cublasDgeam, cublasCgeam, cublasZgeam)(
          handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, 1, native(&s->beta), native(p.data()), n,
          native(&s->one), native(r.data()), n, native(p.data()), n));
    }
  };
}

#define INSTANTIATE(T) template struct SparsePeer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
