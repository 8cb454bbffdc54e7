// MAGMA's Hermitian eigensolvers and pivoted QR as gabbro-tester's peers. No part of the library.
#include <peers/magma.hpp>

namespace gabbro::tester::vendor {
namespace {

/// A pinned matrix with the shape of one on the device.
template <class T>
struct Pinned {
  ColumnMajor<T> source;
  HostMemory memory = pinned_memory(size() * sizeof(T));

  std::size_t size() const { return static_cast<std::size_t>(source.ld) * source.cols; }
  T* data() const { return static_cast<T*>(memory.get()); }
  void fetch() const {
    Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(data(), size()), Buffer<T>(source.data, size()));
  }
  void put_back() const {
    Kokkos::deep_copy(Buffer<T>(source.data, size()), Kokkos::View<T*, Kokkos::HostSpace>(data(), size()));
  }
};

}  // namespace

template <class T>
Checked Magma<T>::eigensolver(MagmaForm form, const Eigenproblem<T>& problem, Real<T>* w) {
  if (problem.a.rows == 0 || form == MagmaForm::Native) return {};
  const magma_int_t n = problem.a.rows, ld = problem.a.ld, itype = problem.itype;
  if (problem.job == Job::Vectors) require_countable_workspace<magma_int_t>(n);
  start_magma();
  const magma_vec_t job = problem.job == Job::Vectors ? MagmaVec : MagmaNoVec;
  const magma_uplo_t uplo = for_magma(problem.uplo);
  const FromHost<Real<T>> values{Buffer<Real<T>>(w, n)};
  const Pinned<T> a{problem.a};

  if (itype == 0) {
    const auto all = pick<T>(magma_ssyevd_gpu, magma_dsyevd_gpu, magma_cheevd_gpu, magma_zheevd_gpu);
    const auto some = pick<T>(magma_ssyevdx_gpu, magma_dsyevdx_gpu, magma_cheevdx_gpu, magma_zheevdx_gpu);
    const auto solve = [=](auto... work) {
      magma_int_t found = 0, info = 0;
      problem.lowest ? some(job, MagmaRangeI, uplo, n, native(problem.a.data), ld, 0, 0, 1, *problem.lowest,
                            &found, values.on_host.data(), native(a.data()), ld, for_magma(work)..., &info)
                     : all(job, uplo, n, native(problem.a.data), ld, values.on_host.data(), native(a.data()),
                           ld, for_magma(work)..., &info);
      return static_cast<int>(info);
    };
    return with_queried_workspace<T, magma_int_t>(solve, pinned_memory).then(values);
  }

  // The solvers for a pair take their matrices on the host.
  const Pinned<T> b{problem.b};
  const auto all = pick<T>(magma_ssygvd, magma_dsygvd, magma_chegvd, magma_zhegvd);
  const auto some = pick<T>(magma_ssygvdx, magma_dsygvdx, magma_chegvdx, magma_zhegvdx);
  const auto solve = [=](auto... work) {
    magma_int_t found = 0, info = 0;
    problem.lowest
        ? some(itype, job, MagmaRangeI, uplo, n, native(a.data()), ld, native(b.data()), problem.b.ld, 0, 0,
               1, *problem.lowest, &found, values.on_host.data(), for_magma(work)..., &info)
        : all(itype, job, uplo, n, native(a.data()), ld, native(b.data()), problem.b.ld,
              values.on_host.data(), for_magma(work)..., &info);
    return static_cast<int>(info);
  };
  Checked peer = with_queried_workspace<T, magma_int_t>(solve, pinned_memory);
  peer.stage_in = [=] { a.fetch(), b.fetch(); };
  return peer.then(values).then([=] { a.put_back(); });
}

template <class T>
Checked Magma<T>::geqp3(MagmaForm form, Matrix a, int* pivots, T* tau) {
  if (form == MagmaForm::Native) return {};
  start_magma();
  const magma_int_t m = a.rows, n = a.cols;
  const magma_int_t nb =
      pick<T>(magma_get_sgeqp3_nb, magma_get_dgeqp3_nb, magma_get_cgeqp3_nb, magma_get_zgeqp3_nb)(m, n);
  // geqp3_gpu has no query. This covers its two panels, its norms and its flags.
  const magma_int_t size = 2 * (n + 1) * nb + 4 * n + 512;
  const Buffer<T> work("work", size);
  const Buffer<Real<T>> reals("rwork", 2 * n);
  const FromHost<int> found{Buffer<int>(pivots, n)};
  const auto factor = [=](auto routine, auto... rwork) {
    magma_int_t info = 0;
    routine(m, n, native(a.data), a.ld, found.on_host.data(), native(tau), native(work.data()), size,
            rwork..., &info);
    return static_cast<int>(info);
  };
  Checked peer = returning_info([factor, reals] {
    const auto routine = pick<T>(magma_sgeqp3_gpu, magma_dgeqp3_gpu, magma_cgeqp3_gpu, magma_zgeqp3_gpu);
    if constexpr (is_complex<T>) {
      return factor(routine, reals.data());
    } else {
      return factor(routine);
    }
  });
  peer.stage_in = [=] { Kokkos::deep_copy(found.on_host, 0); };
  return peer.then(found);
}

#define INSTANTIATE(T)                                                                 \
  template Checked Magma<T>::eigensolver(MagmaForm, const Eigenproblem<T>&, Real<T>*); \
  template Checked Magma<T>::geqp3(MagmaForm, ColumnMajor<T>, int*, T*);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
