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
};

}  // namespace

template <class T>
Checked magma_solver(const Eigenproblem<T>& problem) {
  const magma_int_t n = problem.a.rows, ld = problem.a.ld, itype = problem.itype;
  if (problem.job == Job::Vectors) require_countable_workspace<magma_int_t>(n);
  start_magma();
  const magma_vec_t job = problem.job == Job::Vectors ? MagmaVec : MagmaNoVec;
  const magma_uplo_t uplo = for_magma(problem.uplo);
  const auto values = std::make_shared<std::vector<Real<T>>>(n + 1);
  const Pinned<T> a{problem.a};

  if (itype == 0) {
    const auto all = pick<T>(magma_ssyevd_gpu, magma_dsyevd_gpu, magma_cheevd_gpu, magma_zheevd_gpu);
    const auto some = pick<T>(magma_ssyevdx_gpu, magma_dsyevdx_gpu, magma_cheevdx_gpu, magma_zheevdx_gpu);
    const auto solve = [=](auto... work) {
      magma_int_t found = 0, info = 0;
      problem.lowest ? some(job, MagmaRangeI, uplo, n, native(problem.a.data), ld, 0, 0, 1, *problem.lowest,
                            &found, values->data(), native(a.data()), ld, for_magma(work)..., &info)
                     : all(job, uplo, n, native(problem.a.data), ld, values->data(), native(a.data()), ld,
                           for_magma(work)..., &info);
      return static_cast<int>(info);
    };
    return with_queried_workspace<T, magma_int_t>(solve, pinned_memory);
  }

  // The solvers for a pair take their matrices on the host.
  const Pinned<T> b{problem.b};
  const auto all = pick<T>(magma_ssygvd, magma_dsygvd, magma_chegvd, magma_zhegvd);
  const auto some = pick<T>(magma_ssygvdx, magma_dsygvdx, magma_chegvdx, magma_zhegvdx);
  const auto solve = [=](auto... work) {
    magma_int_t found = 0, info = 0;
    problem.lowest
        ? some(itype, job, MagmaRangeI, uplo, n, native(a.data()), ld, native(b.data()), problem.b.ld, 0, 0,
               1, *problem.lowest, &found, values->data(), for_magma(work)..., &info)
        : all(itype, job, uplo, n, native(a.data()), ld, native(b.data()), problem.b.ld, values->data(),
              for_magma(work)..., &info);
    return static_cast<int>(info);
  };
  Checked peer = with_queried_workspace<T, magma_int_t>(solve, pinned_memory);
  peer.stage_in = [=] { a.fetch(), b.fetch(); };
  return peer;
}

template <class T>
Checked magma_solver(const PivotedQr<T>& problem) {
  start_magma();
  const magma_int_t m = problem.a.rows, n = problem.a.cols;
  const magma_int_t nb =
      pick<T>(magma_get_sgeqp3_nb, magma_get_dgeqp3_nb, magma_get_cgeqp3_nb, magma_get_zgeqp3_nb)(m, n);
  // geqp3_gpu has no query. This covers its two panels, its norms and its flags.
  const magma_int_t size = 2 * (n + 1) * nb + 4 * n + 512;
  const Buffer<T> work("work", size);
  const Buffer<Real<T>> reals("rwork", 2 * n);
  const auto pivots = std::make_shared<std::vector<magma_int_t>>(n);
  const auto factor = [=](auto routine, auto... rwork) {
    magma_int_t info = 0;
    routine(m, n, native(problem.a.data), problem.a.ld, pivots->data(), native(problem.tau),
            native(work.data()), size, rwork..., &info);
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
  peer.stage_in = [=] { pivots->assign(n, 0); };
  return peer;
}

#define INSTANTIATE(T)                                   \
  template Checked magma_solver(const Eigenproblem<T>&); \
  template Checked magma_solver(const PivotedQr<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
