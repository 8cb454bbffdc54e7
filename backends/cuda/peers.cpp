// cuBLAS and cuSOLVER as gabbro-tester's peers. No part of the library.
#include <cusolverDn.h>

#include <climits>
#include <cuda/cublas.hpp>
#include <vendor.hpp>

namespace gabbro::tester::vendor {
namespace {

using cublas::check, cublas::native, cublas::pick;

void check_solver(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw std::runtime_error("cuSOLVER failed with status " + std::to_string(status));
}

cublasHandle_t blas() {
  static const cublasHandle_t handle = [] {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made), "tester");
    check(cublasSetStream(made, Exec().cuda_stream()), "tester");
    Kokkos::push_finalize_hook([made] { cublasDestroy(made); });
    return made;
  }();
  return handle;
}

cusolverDnHandle_t solver() {
  static const cusolverDnHandle_t handle = [] {
    cusolverDnHandle_t made = nullptr;
    check_solver(cusolverDnCreate(&made));
    check_solver(cusolverDnSetStream(made, Exec().cuda_stream()));
    Kokkos::push_finalize_hook([made] { cusolverDnDestroy(made); });
    return made;
  }();
  return handle;
}

cublasOperation_t option(Op op) { return cublas::operation(lapack::letter(op)); }
cublasFillMode_t option(Uplo uplo) {
  return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}
cublasSideMode_t option(Side side) { return side == Side::Left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }
cublasDiagType_t option(Diag diag) { return diag == Diag::Unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT; }

template <class T>
using Buffer = Kokkos::View<T*, Exec::memory_space>;

}  // namespace

template <class T>
Call Peer<T>::gemm(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, T beta, Matrix c) {
  return [=, handle = blas()] {
    const auto routine = pick<T>(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm);
    check(routine(handle, option(op_a), option(op_b), c.rows, c.cols, a.cols_of(op_a), native(&alpha),
                  native(a.data), a.ld, native(b.data), b.ld, native(&beta), native(c.data), c.ld),
          "tester");
  };
}

template <class T>
Call Peer<T>::herk(Uplo uplo, Op op, Real<T> alpha, Matrix a, Real<T> beta, Matrix c) {
  return [=, handle = blas()] {
    const auto routine = pick<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk);
    check(routine(handle, option(uplo), option(op), c.rows, a.cols_of(op), &alpha, native(a.data), a.ld,
                  &beta, native(c.data), c.ld),
          "tester");
  };
}

template <class T>
Call Peer<T>::syrk(Uplo uplo, Op op, T alpha, Matrix a, T beta, Matrix c) {
  return [=, handle = blas()] {
    const auto routine = pick<T>(cublasSsyrk, cublasDsyrk, cublasCsyrk, cublasZsyrk);
    check(routine(handle, option(uplo), option(op), c.rows, a.cols_of(op), native(&alpha), native(a.data),
                  a.ld, native(&beta), native(c.data), c.ld),
          "tester");
  };
}

template <class T>
Call Peer<T>::trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b) {
  return [=, handle = blas()] {
    const auto routine = pick<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm);
    check(routine(handle, option(side), option(uplo), option(op), option(diag), b.rows, b.cols,
                  native(&alpha), native(a.data), a.ld, native(b.data), b.ld),
          "tester");
  };
}

template <class T>
Call Peer<T>::potrf(Uplo uplo, Matrix a) {
  const auto query = pick<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
                             cusolverDnCpotrf_bufferSize, cusolverDnZpotrf_bufferSize);
  int size = 0;
  check_solver(query(solver(), option(uplo), a.rows, native(a.data), a.ld, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf);
    check_solver(routine(solver(), option(uplo), a.rows, native(a.data), a.ld, native(work.data()), size,
                         info.data()));
  };
}

template <class T>
Call Peer<T>::potrs(Uplo uplo, Matrix a, Matrix b) {
  return [=, handle = solver(), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSpotrs, cusolverDnDpotrs, cusolverDnCpotrs, cusolverDnZpotrs);
    check_solver(routine(handle, option(uplo), a.rows, b.cols, native(a.data), a.ld, native(b.data), b.ld,
                         info.data()));
  };
}

template <class T>
Call Peer<T>::getrf_nopiv_batched(Matrix a, T** pointers) {
  if (a.rows != a.cols || a.count > INT_MAX) return {};
  return [=, handle = blas(), infos = Buffer<int>("infos", a.count)] {
    const auto routine =
        pick<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched, cublasZgetrfBatched);
    check(routine(handle, a.rows, reinterpret_cast<cublas::Native<T>**>(pointers), a.ld, nullptr,
                  infos.data(), static_cast<int>(a.count)),
          "tester");
  };
}

#define INSTANTIATE(T) template struct Peer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::tester::vendor
