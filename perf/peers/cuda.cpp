// cuSOLVER and cuBLAS' batched solvers as gabbro-tester's peers. No part of the library.
#include <cublasXt.h>

#include <peers/batched.hpp>
#include <peers/cusolver.hpp>
#include <tools/memory.hpp>

namespace gabbro::tester::vendor {
namespace {

/// call(work, info), with a workspace of the size that a query has given.
template <class T, class F>
Checked with_workspace(Index size, const F& call) {
  if (size < 0) throw Refusal("the size of cuSOLVER's workspace overflows");
  if (static_cast<double>(size) * sizeof(T) > memory::available_bytes<Exec>())
    throw Refusal("cuSOLVER's workspace does not fit in the free memory");
  const Buffer<int> info("info", 1);
  return {[=, work = Buffer<T>("work", size)] { check_solver(call(work.data(), info.data())); },
          [=] { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), info)(0); }};
}

template <class T>
Checked heevd(const Eigenproblem<T>& p, Real<T>* w) {
  const auto params = default_params();
  const cudaDataType type = data_type<T>(), real = data_type<Real<T>>();
  // The arguments that the routine and its query share, followed by the rest.
  const auto with = [=](auto all, auto some, auto... rest) {
    if (!p.lowest)
      return all(solver(), params.get(), mode(p.job), option(p.uplo), p.a.rows, type, p.a.data, p.a.ld, real,
                 w, type, rest...);
    Real<T> unused = 0;
    std::int64_t found = 0;
    return some(solver(), params.get(), mode(p.job), CUSOLVER_EIG_RANGE_I, option(p.uplo), p.a.rows, type,
                p.a.data, p.a.ld, &unused, &unused, 1, *p.lowest, &found, real, w, type, rest...);
  };
  std::size_t on_device = 0, on_host = 0;
  check_solver(with(cusolverDnXsyevd_bufferSize, cusolverDnXsyevdx_bufferSize, &on_device, &on_host));
  const Kokkos::View<char*, Kokkos::HostSpace> host_work("work", on_host);
  return with_workspace<char>(static_cast<Index>(on_device), [=](char* work, int* info) {
    return with(cusolverDnXsyevd, cusolverDnXsyevdx, work, on_device, host_work.data(), on_host, info);
  });
}

/// cuSOLVER's 64-bit interface has no solver for a pair.
template <class T>
Checked hegvd(const Eigenproblem<T>& p, Real<T>* w) {
  const cusolverEigType_t itype = p.itype == 1   ? CUSOLVER_EIG_TYPE_1
                                  : p.itype == 2 ? CUSOLVER_EIG_TYPE_2
                                                 : CUSOLVER_EIG_TYPE_3;
  const auto with = [=](auto all, auto some, auto... rest) {
    if (!p.lowest)
      return all(solver(), itype, mode(p.job), option(p.uplo), p.a.rows, native(p.a.data), p.a.ld,
                 native(p.b.data), p.b.ld, w, rest...);
    int found = 0;
    return some(solver(), itype, mode(p.job), CUSOLVER_EIG_RANGE_I, option(p.uplo), p.a.rows,
                native(p.a.data), p.a.ld, native(p.b.data), p.b.ld, 0, 0, 1, *p.lowest, &found, w, rest...);
  };
  int size = 0;
  check_solver(with(pick<T>(cusolverDnSsygvd_bufferSize, cusolverDnDsygvd_bufferSize,
                            cusolverDnChegvd_bufferSize, cusolverDnZhegvd_bufferSize),
                    pick<T>(cusolverDnSsygvdx_bufferSize, cusolverDnDsygvdx_bufferSize,
                            cusolverDnChegvdx_bufferSize, cusolverDnZhegvdx_bufferSize),
                    &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    return with(pick<T>(cusolverDnSsygvd, cusolverDnDsygvd, cusolverDnChegvd, cusolverDnZhegvd),
                pick<T>(cusolverDnSsygvdx, cusolverDnDsygvdx, cusolverDnChegvdx, cusolverDnZhegvdx),
                native(work), size, info);
  });
}

/// A routine of the 64-bit interface. with(function, rest...) gives it, or its query, the arguments that they
/// share. Any outputs follow info.
template <class With, class Query, class Routine, class... Outputs>
Checked with_workspaces(const With& with, Query query, Routine routine,
                        const std::shared_ptr<Outputs>&... outputs) {
  std::size_t on_device = 0, on_host = 0;
  check_solver(with(query, &on_device, &on_host));
  const Kokkos::View<char*, Kokkos::HostSpace> host_work("work", on_host);
  return with_workspace<char>(static_cast<Index>(on_device), [=](char* work, int* info) {
    return with(routine, work, on_device, host_work.data(), on_host, info, outputs.get()...);
  });
}

/// The 64-bit interface takes pivots of that width, and none for a factorization without them.
struct LongPivots {
  Buffer<int> plain;
  Buffer<std::int64_t> wide{"pivots", plain.size()};

  std::int64_t* data() const { return plain.data() != nullptr ? wide.data() : nullptr; }
  void widen() const { convert(plain, wide); }
  void narrow() const { convert(wide, plain); }

 private:
  template <class From, class To>
  static void convert(const Buffer<From>& from, const Buffer<To>& to) {
    const auto given = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), from);
    const auto converted = Kokkos::create_mirror_view(to);
    for (std::size_t k = 0; k < given.size(); ++k) converted(k) = static_cast<To>(given(k));
    Kokkos::deep_copy(to, converted);
  }
};

template <class T>
Checked xgetrf(ColumnMajor<T> a, const LongPivots& pivots) {
  const auto with = [=, params = default_params()](auto function, auto... rest) {
    return function(solver(), params.get(), a.rows, a.cols, data_type<T>(), a.data, a.ld, rest...);
  };
  const auto query = [](auto handle, auto params, auto m, auto n, auto type, auto data, auto ld,
                        auto... sizes) {
    return cusolverDnXgetrf_bufferSize(handle, params, m, n, type, data, ld, type, sizes...);
  };
  const auto routine = [=](auto handle, auto params, auto m, auto n, auto type, auto data, auto ld,
                           auto... rest) {
    return cusolverDnXgetrf(handle, params, m, n, type, data, ld, pivots.data(), type, rest...);
  };
  return with_workspaces(with, query, routine);
}

template <class T>
Call xgetrs(Op op, ColumnMajor<T> a, const LongPivots& pivots, ColumnMajor<T> b) {
  return [=, handle = solver(), params = default_params(), info = Buffer<int>("info", 1)] {
    check_solver(cusolverDnXgetrs(handle, params.get(), operation(op), a.rows, b.cols, data_type<T>(), a.data,
                                  a.ld, pivots.data(), data_type<T>(), b.data, b.ld, info.data()));
  };
}

template <class T>
Checked gesvdj(const Svd<T>& p) {
  gesvdjInfo_t made = nullptr;
  check_solver(cusolverDnCreateGesvdjInfo(&made));
  const std::shared_ptr<gesvdjInfo> params(made, cusolverDnDestroyGesvdjInfo);
  const auto with = [=](auto function, auto... rest) {
    return function(solver(), mode(p.job), 1, p.a.rows, p.a.cols, native(p.a.data), p.a.ld, p.s,
                    native(p.u.data), p.u.ld, native(p.v.data), p.v.ld, rest..., params.get());
  };
  int size = 0;
  check_solver(with(pick<T>(cusolverDnSgesvdj_bufferSize, cusolverDnDgesvdj_bufferSize,
                            cusolverDnCgesvdj_bufferSize, cusolverDnZgesvdj_bufferSize),
                    &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    return with(pick<T>(cusolverDnSgesvdj, cusolverDnDgesvdj, cusolverDnCgesvdj, cusolverDnZgesvdj),
                native(work), size, info);
  });
}

}  // namespace

template <class T>
Checked Peer<T>::potrf(Uplo uplo, Matrix a) {
  const auto with = [=, params = default_params()](auto function, auto... rest) {
    return function(solver(), params.get(), option(uplo), a.rows, data_type<T>(), a.data, a.ld,
                    data_type<T>(), rest...);
  };
  return with_workspaces(with, cusolverDnXpotrf_bufferSize, cusolverDnXpotrf);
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
  return [=, handle = solver(), params = default_params(), info = Buffer<int>("info", 1)] {
    check_solver(cusolverDnXpotrs(handle, params.get(), option(uplo), a.rows, b.cols, data_type<T>(), a.data,
                                  a.ld, data_type<T>(), b.data, b.ld, info.data()));
  };
}

template <class T>
Checked Peer<T>::potri(Uplo uplo, Matrix a) {
  int size = 0;
  check_solver(
      pick<T>(cusolverDnSpotri_bufferSize, cusolverDnDpotri_bufferSize, cusolverDnCpotri_bufferSize,
              cusolverDnZpotri_bufferSize)(solver(), option(uplo), a.rows, native(a.data), a.ld, &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    const auto routine = pick<T>(cusolverDnSpotri, cusolverDnDpotri, cusolverDnCpotri, cusolverDnZpotri);
    return routine(solver(), option(uplo), a.rows, native(a.data), a.ld, native(work), size, info);
  });
}

template <class T>
Checked Peer<T>::getrf(Matrix a, int* pivots) {
  const LongPivots wide{Buffer<int>(pivots, pivots != nullptr ? std::min(a.rows, a.cols) : 0)};
  Checked peer = xgetrf(a, wide);
  peer.stage_out = [wide] { wide.narrow(); };
  return peer;
}

template <class T>
Checked Peer<T>::sytrf(Uplo uplo, Matrix a, int* pivots) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSsytrf_bufferSize, cusolverDnDsytrf_bufferSize, cusolverDnCsytrf_bufferSize,
                       cusolverDnZsytrf_bufferSize)(solver(), a.rows, native(a.data), a.ld, &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    const auto routine = pick<T>(cusolverDnSsytrf, cusolverDnDsytrf, cusolverDnCsytrf, cusolverDnZsytrf);
    return routine(solver(), option(uplo), a.rows, native(a.data), a.ld, pivots, native(work), size, info);
  });
}

template <class T>
Call Peer<T>::getrs(Op op, Matrix a, int* pivots, Matrix b) {
  const LongPivots wide{Buffer<int>(pivots, a.rows)};
  wide.widen();
  return xgetrs(op, a, wide, b);
}

template <class T>
Checked Peer<T>::gesv(Matrix a, int* pivots, Matrix b) {
  const LongPivots wide{Buffer<int>(pivots, a.rows)};
  return both(xgetrf(a, wide), xgetrs(Op::NoTrans, a, wide, b));
}

template <class T>
Checked Peer<T>::trtri(Uplo uplo, Diag diag, Matrix a) {
  const auto with = [=](auto function, auto... rest) {
    return function(solver(), option(uplo), option(diag), a.rows, data_type<T>(), a.data, a.ld, rest...);
  };
  return with_workspaces(with, cusolverDnXtrtri_bufferSize, cusolverDnXtrtri);
}

template <class T>
Checked Peer<T>::geqrf(Matrix a, T* tau) {
  const auto with = [=, params = default_params()](auto function, auto... rest) {
    const cudaDataType type = data_type<T>();
    return function(solver(), params.get(), a.rows, a.cols, type, a.data, a.ld, type, tau, type, rest...);
  };
  return with_workspaces(with, cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf);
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
  if (a.rows < a.cols || a.cols == 0) return {};  // cuSOLVER aborts on an empty matrix.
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
Checked Peer<T>::eigensolver(const Eigenproblem<T>& problem, Real<T>* w) {
  return problem.itype == 0 ? vendor::heevd(problem, w) : vendor::hegvd(problem, w);
}

template <class T>
Checked Peer<T>::gesvd(SvdMethod method, const Svd<T>& problem) {
  if (method == SvdMethod::Jacobi) return gesvdj(problem);
  const auto with_job = [p = problem, params = default_params()](auto job, auto second) {
    return [=](auto function, auto... rest) {
      const cudaDataType type = data_type<T>();
      return function(solver(), params.get(), job, second, p.a.rows, p.a.cols, type, p.a.data, p.a.ld,
                      data_type<Real<T>>(), p.s, type, p.u.data, p.u.ld, type, p.v.data, p.v.ld, type,
                      rest...);
    };
  };
  if (method == SvdMethod::Polar) {
    const auto perturbation = std::make_shared<double>(0);
    return with_workspaces(with_job(mode(problem.job), 1), cusolverDnXgesvdp_bufferSize, cusolverDnXgesvdp,
                           perturbation);
  }
  if (problem.a.rows < problem.a.cols) return {};
  const signed char letter = problem.job == Job::Vectors ? 'S' : 'N';
  return with_workspaces(with_job(letter, letter), cusolverDnXgesvd_bufferSize, cusolverDnXgesvd);
}

template <class T>
Checked Peer<T>::gesvd_randomized(const Svd<T>& problem, Index k, const Randomized& sampling) {
  const auto with = [k, sampling, p = problem, params = default_params()](auto function, auto... rest) {
    const cudaDataType type = data_type<T>();
    return function(solver(), params.get(), 'S', 'S', p.a.rows, p.a.cols, k, sampling.oversampling,
                    sampling.power_steps, type, p.a.data, p.a.ld, data_type<Real<T>>(), p.s, type, p.u.data,
                    p.u.ld, type, p.v.data, p.v.ld, type, rest...);
  };
  return with_workspaces(with, cusolverDnXgesvdr_bufferSize, cusolverDnXgesvdr);
}

template <class T>
Checked Peer<T>::hetrd(Uplo uplo, Matrix a, Real<T>* d, Real<T>* e, T* tau) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSsytrd_bufferSize, cusolverDnDsytrd_bufferSize, cusolverDnChetrd_bufferSize,
                       cusolverDnZhetrd_bufferSize)(solver(), option(uplo), a.rows, native(a.data), a.ld, d,
                                                    e, native(tau), &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    const auto routine = pick<T>(cusolverDnSsytrd, cusolverDnDsytrd, cusolverDnChetrd, cusolverDnZhetrd);
    return routine(solver(), option(uplo), a.rows, native(a.data), a.ld, d, e, native(tau), native(work),
                   size, info);
  });
}

template <class T>
Checked Peer<T>::ungtr(Uplo uplo, Matrix a, T* tau) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSorgtr_bufferSize, cusolverDnDorgtr_bufferSize, cusolverDnCungtr_bufferSize,
                       cusolverDnZungtr_bufferSize)(solver(), option(uplo), a.rows, native(a.data), a.ld,
                                                    native(tau), &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    const auto routine = pick<T>(cusolverDnSorgtr, cusolverDnDorgtr, cusolverDnCungtr, cusolverDnZungtr);
    return routine(solver(), option(uplo), a.rows, native(a.data), a.ld, native(tau), native(work), size,
                   info);
  });
}

template <class T>
Checked Peer<T>::unmtr(Side side, Uplo uplo, Op op, Matrix a, T* tau, Matrix c) {
  int size = 0;
  check_solver(pick<T>(cusolverDnSormtr_bufferSize, cusolverDnDormtr_bufferSize, cusolverDnCunmtr_bufferSize,
                       cusolverDnZunmtr_bufferSize)(solver(), option(side), option(uplo),
                                                    adjoint_operation<T>(op), c.rows, c.cols, native(a.data),
                                                    a.ld, native(tau), native(c.data), c.ld, &size));
  return with_workspace<T>(size, [=](T* work, int* info) {
    const auto routine = pick<T>(cusolverDnSormtr, cusolverDnDormtr, cusolverDnCunmtr, cusolverDnZunmtr);
    return routine(solver(), option(side), option(uplo), adjoint_operation<T>(op), c.rows, c.cols,
                   native(a.data), a.ld, native(tau), native(c.data), c.ld, native(work), size, info);
  });
}

template <class T>
Call Peer<T>::geqrf_batched(Matrix a, T* taus) {
  const Index steps = std::min(a.rows, a.cols);
  return
      [=, handle = blas_handle(), pointers = Pointers<T>(Buffer<T>(taus, steps * a.count), steps, a.count)] {
        const auto routine =
            pick<T>(cublasSgeqrfBatched, cublasDgeqrfBatched, cublasCgeqrfBatched, cublasZgeqrfBatched);
        int info = 0;
        check(routine(handle, a.rows, a.cols, native(a.pointers), a.ld, native(pointers.get()), &info,
                      count_of(a.count)));
      };
}

template <class T>
Checked Peer<T>::potrf_batched(Uplo uplo, Matrix a) {
  return with_infos(a.count, [=, handle = solver()](int* infos) {
    const auto routine = pick<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched, cusolverDnCpotrfBatched,
                                 cusolverDnZpotrfBatched);
    check_solver(routine(handle, option(uplo), a.rows, native(a.pointers), a.ld, infos, count_of(a.count)));
  });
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
Checked Peer<T>::getrf_batched(Matrix a, int* pivots) {
  if (a.rows != a.cols) return {};
  return with_infos(a.count, [=, handle = blas_handle()](int* infos) {
    const auto routine =
        pick<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched, cublasZgetrfBatched);
    check(routine(handle, a.rows, native(a.pointers), a.ld, pivots, infos, count_of(a.count)));
  });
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
Checked Peer<T>::getri_batched(Matrix a, int* pivots) {
  const Index size = Index{a.ld} * a.cols;
  const Buffer<T> inverses("inverses", size * a.count);
  Checked peer = with_infos(
      a.count, [=, handle = blas_handle(), out = Pointers<T>(inverses, size, a.count)](int* infos) {
        const auto routine =
            pick<T>(cublasSgetriBatched, cublasDgetriBatched, cublasCgetriBatched, cublasZgetriBatched);
        check(routine(handle, a.rows, native(a.pointers), a.ld, pivots, native(out.get()), a.ld, infos,
                      count_of(a.count)));
      });
  peer.stage_out = [=] { Kokkos::deep_copy(Buffer<T>(a.data, inverses.size()), inverses); };
  return peer;
}

#define INSTANTIATE(T) template struct Peer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
