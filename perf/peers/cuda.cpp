// cuSOLVER and cuBLAS' batched solvers as gabbro-tester's peers. No part of the library.
#include <cublasXt.h>
#include <cusolverDn.h>

#include <peers/gpu.hpp>

namespace gabbro::tester::vendor {
namespace {

void check_solver(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw std::runtime_error("cuSOLVER failed with status " + std::to_string(status));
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

}  // namespace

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
Call Peer<T>::trsm_from_host(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b, int block) {
  cublasXtHandle_t made = nullptr;
  check(cublasXtCreate(&made));
  const std::shared_ptr<cublasXtContext> handle(made, cublasXtDestroy);
  int device = Exec().cuda_device();
  check(cublasXtDeviceSelect(made, 1, &device));
  check(cublasXtSetBlockDim(made, block));
  return [=] {
    const auto routine = pick<T>(cublasXtStrsm, cublasXtDtrsm, cublasXtCtrsm, cublasXtZtrsm);
    check(routine(handle.get(), option(side), option(uplo), operation(op), option(diag), b.rows, b.cols,
                  native(&alpha), native(a.data), a.ld, native(b.data), b.ld));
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
Call Peer<T>::potri(Uplo uplo, Matrix a) {
  int size = 0;
  check_solver(
      pick<T>(cusolverDnSpotri_bufferSize, cusolverDnDpotri_bufferSize, cusolverDnCpotri_bufferSize,
              cusolverDnZpotri_bufferSize)(solver(), option(uplo), a.rows, native(a.data), a.ld, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSpotri, cusolverDnDpotri, cusolverDnCpotri, cusolverDnZpotri);
    check_solver(routine(solver(), option(uplo), a.rows, native(a.data), a.ld, native(work.data()), size,
                         info.data()));
  };
}

template <class T>
Call Peer<T>::getrf(Matrix a, int* pivots) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize, cusolverDnCgetrf_bufferSize,
                       cusolverDnZgetrf_bufferSize)(solver(), a.rows, a.cols, native(a.data), a.ld, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf);
    check_solver(
        routine(solver(), a.rows, a.cols, native(a.data), a.ld, native(work.data()), pivots, info.data()));
  };
}

template <class T>
Call Peer<T>::sytrf(Uplo uplo, Matrix a, int* pivots) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSsytrf_bufferSize, cusolverDnDsytrf_bufferSize, cusolverDnCsytrf_bufferSize,
                       cusolverDnZsytrf_bufferSize)(solver(), a.rows, native(a.data), a.ld, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSsytrf, cusolverDnDsytrf, cusolverDnCsytrf, cusolverDnZsytrf);
    check_solver(routine(solver(), option(uplo), a.rows, native(a.data), a.ld, pivots, native(work.data()),
                         size, info.data()));
  };
}

template <class T>
Call Peer<T>::getrs(Op op, Matrix a, int* pivots, Matrix b) {
  return [=, handle = solver(), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSgetrs, cusolverDnDgetrs, cusolverDnCgetrs, cusolverDnZgetrs);
    check_solver(routine(handle, operation(op), a.rows, b.cols, native(a.data), a.ld, pivots, native(b.data),
                         b.ld, info.data()));
  };
}

template <class T>
Call Peer<T>::trtri(Uplo uplo, Diag diag, Matrix a) {
  const cudaDataType type = is_complex<T>    ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F)
                            : sizeof(T) == 4 ? CUDA_R_32F
                                             : CUDA_R_64F;
  std::size_t on_device = 0, on_host = 0;
  check_solver(cusolverDnXtrtri_bufferSize(solver(), option(uplo), option(diag), a.rows, type, a.data, a.ld,
                                           &on_device, &on_host));
  return
      [=, work = Buffer<char>("work", on_device),
       host_work = Kokkos::View<char*, Kokkos::HostSpace>("work", on_host), info = Buffer<int>("info", 1)] {
        check_solver(cusolverDnXtrtri(solver(), option(uplo), option(diag), a.rows, type, a.data, a.ld,
                                      work.data(), on_device, host_work.data(), on_host, info.data()));
      };
}

template <class T>
Call Peer<T>::geqrf(Matrix a, T* tau) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSgeqrf_bufferSize, cusolverDnDgeqrf_bufferSize, cusolverDnCgeqrf_bufferSize,
                       cusolverDnZgeqrf_bufferSize)(solver(), a.rows, a.cols, native(a.data), a.ld, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSgeqrf, cusolverDnDgeqrf, cusolverDnCgeqrf, cusolverDnZgeqrf);
    check_solver(routine(solver(), a.rows, a.cols, native(a.data), a.ld, native(tau), native(work.data()),
                         size, info.data()));
  };
}

template <class T>
Call Peer<T>::orgqr(Matrix a, T* tau) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSorgqr_bufferSize, cusolverDnDorgqr_bufferSize, cusolverDnCungqr_bufferSize,
                       cusolverDnZungqr_bufferSize)(solver(), a.rows, a.cols, a.cols, native(a.data), a.ld,
                                                    native(tau), &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSorgqr, cusolverDnDorgqr, cusolverDnCungqr, cusolverDnZungqr);
    check_solver(routine(solver(), a.rows, a.cols, a.cols, native(a.data), a.ld, native(tau),
                         native(work.data()), size, info.data()));
  };
}

template <class T>
Call Peer<T>::ormqr(Side side, Op op, Matrix a, T* tau, Matrix c) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSormqr_bufferSize, cusolverDnDormqr_bufferSize, cusolverDnCunmqr_bufferSize,
                       cusolverDnZunmqr_bufferSize)(solver(), option(side), adjoint_operation<T>(op), c.rows,
                                                    c.cols, a.cols, native(a.data), a.ld, native(tau),
                                                    native(c.data), c.ld, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSormqr, cusolverDnDormqr, cusolverDnCunmqr, cusolverDnZunmqr);
    check_solver(routine(solver(), option(side), adjoint_operation<T>(op), c.rows, c.cols, a.cols,
                         native(a.data), a.ld, native(tau), native(c.data), c.ld, native(work.data()), size,
                         info.data()));
  };
}

template <class T>
Call Peer<T>::gebrd(Matrix a, Real<T>* d, Real<T>* e, T* tauq, T* taup) {
  if (a.rows < a.cols) return {};
  int size = 0;
  check_solver(pick<T>(cusolverDnSgebrd_bufferSize, cusolverDnDgebrd_bufferSize, cusolverDnCgebrd_bufferSize,
                       cusolverDnZgebrd_bufferSize)(solver(), a.rows, a.cols, &size));
  return [=, work = Buffer<T>("work", size), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSgebrd, cusolverDnDgebrd, cusolverDnCgebrd, cusolverDnZgebrd);
    check_solver(routine(solver(), a.rows, a.cols, native(a.data), a.ld, d, e, native(tauq), native(taup),
                         native(work.data()), size, info.data()));
  };
}

template <class T>
Call Peer<T>::geqrf_batched(Matrix a) {
  const auto taus =
      std::make_shared<Operand<T>>(a.count, std::min(a.rows, a.cols), 1, Layout::ColumnMajor, 1);
  return [=, handle = blas_handle(), pointers = taus->pointers(), keep = taus] {
    const auto routine =
        pick<T>(cublasSgeqrfBatched, cublasDgeqrfBatched, cublasCgeqrfBatched, cublasZgeqrfBatched);
    int info = 0;
    check(routine(handle, a.rows, a.cols, native(a.pointers), a.ld, native(pointers), &info,
                  count_of(a.count)));
  };
}

template <class T>
Call Peer<T>::potrf_batched(Uplo uplo, Matrix a) {
  return [=, handle = solver(), infos = Buffer<int>("infos", a.count)] {
    const auto routine = pick<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched, cusolverDnCpotrfBatched,
                                 cusolverDnZpotrfBatched);
    check_solver(
        routine(handle, option(uplo), a.rows, native(a.pointers), a.ld, infos.data(), count_of(a.count)));
  };
}

template <class T>
Call Peer<T>::potrs_batched(Uplo uplo, Matrix a, Matrix b) {
  if (b.cols != 1) return {};
  return [=, handle = solver(), info = Buffer<int>("info", 1)] {
    const auto routine = pick<T>(cusolverDnSpotrsBatched, cusolverDnDpotrsBatched, cusolverDnCpotrsBatched,
                                 cusolverDnZpotrsBatched);
    check_solver(routine(handle, option(uplo), a.rows, 1, native(a.pointers), a.ld, native(b.pointers), b.ld,
                         info.data(), count_of(a.count)));
  };
}

template <class T>
Call Peer<T>::getrf_batched(Matrix a, int* pivots) {
  if (a.rows != a.cols) return {};
  return [=, handle = blas_handle(), infos = Buffer<int>("infos", a.count)] {
    const auto routine =
        pick<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched, cublasZgetrfBatched);
    check(routine(handle, a.rows, native(a.pointers), a.ld, pivots, infos.data(), count_of(a.count)));
  };
}

template <class T>
Call Peer<T>::getrs_batched(Op op, Matrix a, int* pivots, Matrix b) {
  return [=, handle = blas_handle()] {
    const auto routine =
        pick<T>(cublasSgetrsBatched, cublasDgetrsBatched, cublasCgetrsBatched, cublasZgetrsBatched);
    int info = 0;
    check(routine(handle, operation(op), a.rows, b.cols, native(a.pointers), a.ld, pivots, native(b.pointers),
                  b.ld, &info, count_of(a.count)));
  };
}

/// cuBLAS writes the inverses elsewhere.
template <class T>
Call Peer<T>::getri_batched(Matrix a, int* pivots) {
  const auto out = std::make_shared<Operand<T>>(a.count, a.rows, a.cols, Layout::ColumnMajor, 1);
  return [=, handle = blas_handle(), infos = Buffer<int>("infos", a.count), c = out->as_batch(), keep = out] {
    const auto routine =
        pick<T>(cublasSgetriBatched, cublasDgetriBatched, cublasCgetriBatched, cublasZgetriBatched);
    check(routine(handle, a.rows, native(a.pointers), a.ld, pivots, native(c.pointers), c.ld, infos.data(),
                  count_of(a.count)));
  };
}

#define INSTANTIATE(T) template struct Peer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
