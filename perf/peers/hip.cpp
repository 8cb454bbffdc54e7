// rocSOLVER as gabbro-tester's peer. No part of the library.
#include <rocsolver/rocsolver.h>

#include <peers/gpu.hpp>

namespace gabbro::tester::vendor {

template <class T>
Checked Peer<T>::potrf(Uplo uplo, Matrix a) {
  return with_infos(1, [=, handle = blas_handle()](int* info) {
    const auto routine = pick<T>(rocsolver_spotrf, rocsolver_dpotrf, rocsolver_cpotrf, rocsolver_zpotrf);
    check(routine(handle, option(uplo), a.rows, native(a.data), a.ld, info));
  });
}

template <class T>
Call Peer<T>::trsm_from_host(Side, Uplo, Op, Diag, T, Matrix, Matrix, int) {
  return {};
}

template <class T>
Call Peer<T>::potrs(Uplo uplo, Matrix a, Matrix b) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_spotrs, rocsolver_dpotrs, rocsolver_cpotrs, rocsolver_zpotrs);
    check(routine(handle, option(uplo), a.rows, b.cols, native(a.data), a.ld, native(b.data), b.ld));
  };
}

template <class T>
Checked Peer<T>::potri(Uplo uplo, Matrix a) {
  return with_infos(1, [=, handle = blas_handle()](int* info) {
    const auto routine = pick<T>(rocsolver_spotri, rocsolver_dpotri, rocsolver_cpotri, rocsolver_zpotri);
    check(routine(handle, option(uplo), a.rows, native(a.data), a.ld, info));
  });
}

template <class T>
Checked Peer<T>::trtri(Uplo uplo, Diag diag, Matrix a) {
  return with_infos(1, [=, handle = blas_handle()](int* info) {
    const auto routine = pick<T>(rocsolver_strtri, rocsolver_dtrtri, rocsolver_ctrtri, rocsolver_ztrtri);
    check(routine(handle, option(uplo), option(diag), a.rows, native(a.data), a.ld, info));
  });
}

template <class T>
Checked Peer<T>::sytrf(Uplo uplo, Matrix a, int* pivots) {
  return with_infos(1, [=, handle = blas_handle()](int* info) {
    const auto routine = pick<T>(rocsolver_ssytrf, rocsolver_dsytrf, rocsolver_csytrf, rocsolver_zsytrf);
    check(routine(handle, option(uplo), a.rows, native(a.data), a.ld, pivots, info));
  });
}

template <class T>
Checked Peer<T>::getrf(Matrix a, int* pivots) {
  return with_infos(1, [=, handle = blas_handle()](int* info) {
    const auto pivoted = pick<T>(rocsolver_sgetrf, rocsolver_dgetrf, rocsolver_cgetrf, rocsolver_zgetrf);
    const auto unpivoted =
        pick<T>(rocsolver_sgetrf_npvt, rocsolver_dgetrf_npvt, rocsolver_cgetrf_npvt, rocsolver_zgetrf_npvt);
    check(pivots != nullptr ? pivoted(handle, a.rows, a.cols, native(a.data), a.ld, pivots, info)
                            : unpivoted(handle, a.rows, a.cols, native(a.data), a.ld, info));
  });
}

template <class T>
Call Peer<T>::getrs(Op op, Matrix a, int* pivots, Matrix b) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sgetrs, rocsolver_dgetrs, rocsolver_cgetrs, rocsolver_zgetrs);
    check(routine(handle, operation(op), a.rows, b.cols, native(a.data), a.ld, pivots, native(b.data), b.ld));
  };
}

template <class T>
Checked Peer<T>::gesv(Matrix a, int* pivots, Matrix b) {
  return both(getrf(a, pivots), getrs(Op::NoTrans, a, pivots, b));
}

template <class T>
Checked Peer<T>::geqrf(Matrix a, T* tau) {
  return {[=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sgeqrf, rocsolver_dgeqrf, rocsolver_cgeqrf, rocsolver_zgeqrf);
    check(routine(handle, a.rows, a.cols, native(a.data), a.ld, native(tau)));
  }};
}

template <class T>
Call Peer<T>::orgqr(Matrix a, T* tau) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sorgqr, rocsolver_dorgqr, rocsolver_cungqr, rocsolver_zungqr);
    check(routine(handle, a.rows, a.cols, a.cols, native(a.data), a.ld, native(tau)));
  };
}

template <class T>
Call Peer<T>::ormqr(Side side, Op op, Matrix a, T* tau, Matrix c) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sormqr, rocsolver_dormqr, rocsolver_cunmqr, rocsolver_zunmqr);
    check(routine(handle, option(side), adjoint_operation<T>(op), c.rows, c.cols, a.cols, native(a.data),
                  a.ld, native(tau), native(c.data), c.ld));
  };
}

template <class T>
Call Peer<T>::gebrd(Matrix a, Real<T>* d, Real<T>* e, T* tauq, T* taup) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sgebrd, rocsolver_dgebrd, rocsolver_cgebrd, rocsolver_zgebrd);
    check(routine(handle, a.rows, a.cols, native(a.data), a.ld, d, e, native(tauq), native(taup)));
  };
}

template <class T>
Call Peer<T>::geqrf_batched(Matrix a, T* taus) {
  const int steps = std::min(a.rows, a.cols);
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sgeqrf_batched, rocsolver_dgeqrf_batched, rocsolver_cgeqrf_batched,
                                 rocsolver_zgeqrf_batched);
    check(routine(handle, a.rows, a.cols, native(a.pointers), a.ld, native(taus), steps, count_of(a.count)));
  };
}

template <class T>
Checked Peer<T>::potrf_batched(Uplo uplo, Matrix a) {
  return with_infos(a.count, [=, handle = blas_handle()](int* infos) {
    const auto routine = pick<T>(rocsolver_spotrf_batched, rocsolver_dpotrf_batched, rocsolver_cpotrf_batched,
                                 rocsolver_zpotrf_batched);
    check(routine(handle, option(uplo), a.rows, native(a.pointers), a.ld, infos, count_of(a.count)));
  });
}

template <class T>
Call Peer<T>::potrs_batched(Uplo uplo, Matrix a, Matrix b) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_spotrs_batched, rocsolver_dpotrs_batched, rocsolver_cpotrs_batched,
                                 rocsolver_zpotrs_batched);
    check(routine(handle, option(uplo), a.rows, b.cols, native(a.pointers), a.ld, native(b.pointers), b.ld,
                  count_of(a.count)));
  };
}

template <class T>
Checked Peer<T>::getrf_batched(Matrix a, int* pivots) {
  return with_infos(a.count, [=, handle = blas_handle()](int* infos) {
    const auto pivoted = pick<T>(rocsolver_sgetrf_batched, rocsolver_dgetrf_batched, rocsolver_cgetrf_batched,
                                 rocsolver_zgetrf_batched);
    const auto unpivoted = pick<T>(rocsolver_sgetrf_npvt_batched, rocsolver_dgetrf_npvt_batched,
                                   rocsolver_cgetrf_npvt_batched, rocsolver_zgetrf_npvt_batched);
    check(pivots != nullptr
              ? pivoted(handle, a.rows, a.cols, native(a.pointers), a.ld, pivots, std::min(a.rows, a.cols),
                        infos, count_of(a.count))
              : unpivoted(handle, a.rows, a.cols, native(a.pointers), a.ld, infos, count_of(a.count)));
  });
}

template <class T>
Call Peer<T>::getrs_batched(Op op, Matrix a, int* pivots, Matrix b) {
  return [=, handle = blas_handle()] {
    const auto routine = pick<T>(rocsolver_sgetrs_batched, rocsolver_dgetrs_batched, rocsolver_cgetrs_batched,
                                 rocsolver_zgetrs_batched);
    check(routine(handle, operation(op), a.rows, b.cols, native(a.pointers), a.ld, pivots, a.rows,
                  native(b.pointers), b.ld, count_of(a.count)));
  };
}

template <class T>
Checked Peer<T>::getri_batched(Matrix a, int* pivots) {
  return with_infos(a.count, [=, handle = blas_handle()](int* infos) {
    const auto routine = pick<T>(rocsolver_sgetri_batched, rocsolver_dgetri_batched, rocsolver_cgetri_batched,
                                 rocsolver_zgetri_batched);
    check(routine(handle, a.rows, native(a.pointers), a.ld, pivots, a.rows, infos, count_of(a.count)));
  });
}

// rocSOLVER's eigensolvers, their stages and its SVD are not timed.
template <class T>
Checked Peer<T>::eigensolver(const Eigenproblem<T>& /*problem*/, Real<T>* /*w*/) {
  return {};
}

template <class T>
Checked Peer<T>::gesvd(SvdMethod /*method*/, const Svd<T>& /*problem*/) {
  return {};
}

template <class T>
Checked Peer<T>::gesvd_randomized(const Svd<T>& /*problem*/, Index /*k*/, const Randomized& /*sampling*/) {
  return {};
}

template <class T>
Checked Peer<T>::hetrd(Uplo /*uplo*/, Matrix /*a*/, Real<T>* /*d*/, Real<T>* /*e*/, T* /*tau*/) {
  return {};
}

template <class T>
Checked Peer<T>::ungtr(Uplo /*uplo*/, Matrix /*a*/, T* /*tau*/) {
  return {};
}

template <class T>
Checked Peer<T>::unmtr(Side /*side*/, Uplo /*uplo*/, Op /*op*/, Matrix /*a*/, T* /*tau*/, Matrix /*c*/) {
  return {};
}

#define INSTANTIATE(T) template struct Peer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
