// cuSOLVER's batched eigensolvers and SVD, and cuSPARSE's tridiagonal solvers, as gabbro-tester's peers. No
// part of the library.
#include <cusparse.h>

#include <peers/batched.hpp>
#include <peers/cusolver.hpp>

namespace gabbro::tester::vendor {
namespace {

/// The largest extent that cuSOLVER's batched Jacobi routines are made for.
constexpr int jacobi_limit = 32;

/// Runs a routine on at most `longest` matrices at a time, or on fewer if their workspace would not fit.
/// bytes(length) is the workspace query, and solve(first, length, work, its bytes, infos) the routine.
template <class Query, class Solve>
Checked in_parts(Index count, Index longest, const Query& bytes, const Solve& solve) {
  int part = count_of(std::min(count, longest));
  while (part > 1 && static_cast<double>(bytes(part)) > memory::available_bytes<Exec>() / 2) part /= 2;
  const auto rest = static_cast<int>(count % part);
  const std::size_t size = std::max(bytes(part), rest > 0 ? bytes(rest) : 0);
  const Buffer<int> infos("infos", count);
  return {[=, work = uncleared<char>(size)] {
            for (Index b = 0; b < count; b += part)
              check_solver(solve(b, b + part <= count ? part : rest, work.data(), size, infos.data() + b));
          },
          first_failure(infos)};
}

/// The Jacobi routines count their workspace in an int, which so many matrices do not overflow.
template <class T>
Index jacobi_part(const ColumnMajor<T>& a) {
  const Index order = std::max({a.rows, a.cols, 8});
  return (Index{1} << 26) / (order * order);
}

template <class T>
std::size_t bytes_of(int elements) {
  if (elements < 0) throw Refusal("the size of cuSOLVER's workspace overflows");
  return elements * sizeof(T);
}

void check_cusparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw Refusal(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

cusparseHandle_t cusparse() {
  static const cusparseHandle_t handle = [] {
    cusparseHandle_t made = nullptr;
    check_cusparse(cusparseCreate(&made));
    check_cusparse(cusparseSetStream(made, Exec().cuda_stream()));
    Kokkos::push_finalize_hook([made] { cusparseDestroy(made); });
    return made;
  }();
  return handle;
}

/// with(function, last) gives the routine, or its query, the arguments that they share. Neither has an info.
template <class With, class Query, class Routine>
Checked with_buffer(const With& with, Query query, Routine routine) {
  std::size_t bytes = 0;
  check_cusparse(with(query, &bytes));
  return {[=, work = uncleared<char>(bytes)] { check_cusparse(with(routine, work.data())); },
          [] { return 0; }};
}

}  // namespace

template <class T>
Checked SmallPeer<T>::xsyev_batched([[maybe_unused]] Job job, [[maybe_unused]] Uplo uplo,
                                    [[maybe_unused]] ColumnMajor<T> a, [[maybe_unused]] Real<T>* w) {
#if CUSOLVER_VERSION >= 11701
  if (is_empty(a)) return {};
  const auto with = [=, params = default_params()](auto function, Index b, auto... rest) {
    return function(solver(), params.get(), mode(job), option(uplo), a.rows, data_type<T>(), a[b].data, a.ld,
                    data_type<Real<T>>(), w + b * a.rows, data_type<T>(), rest...);
  };
  const auto host_work = std::make_shared<std::vector<char>>();
  const auto bytes = [=](int length) {
    std::size_t on_device = 0, on_host = 0;
    check_solver(with(cusolverDnXsyevBatched_bufferSize, 0, &on_device, &on_host, length));
    host_work->resize(std::max(host_work->size(), on_host));
    return on_device;
  };
  // It asks for half a megabyte for each matrix, however small, and indexes a batch with an int.
  const Index longest = std::clamp<Index>(INT_MAX / (Index{a.ld} * a.cols), 1, 32768);
  return in_parts(a.count, longest, bytes,
                  [=](Index b, int length, char* work, std::size_t size, int* infos) {
                    return with(cusolverDnXsyevBatched, b, work, size, host_work->data(), host_work->size(),
                                infos, length);
                  });
#else
  return {};
#endif
}

template <class T>
Checked SmallPeer<T>::syevj_batched(Job job, Uplo uplo, ColumnMajor<T> a, Real<T>* w) {
  if (is_empty(a) || a.rows > jacobi_limit) return {};
  syevjInfo_t made = nullptr;
  check_solver(cusolverDnCreateSyevjInfo(&made));
  const std::shared_ptr<syevjInfo> params(made, cusolverDnDestroySyevjInfo);
  const auto with = [=](auto function, Index b, int length, auto... rest) {
    return function(solver(), mode(job), option(uplo), a.rows, native(a[b].data), a.ld, w + b * a.rows,
                    rest..., params.get(), length);
  };
  const auto bytes = [=](int length) {
    int size = 0;
    check_solver(with(pick<T>(cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize,
                              cusolverDnCheevjBatched_bufferSize, cusolverDnZheevjBatched_bufferSize),
                      0, length, &size));
    return bytes_of<T>(size);
  };
  const auto solve = [=](Index b, int length, void* work, std::size_t size, int* infos) {
    return with(pick<T>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched, cusolverDnCheevjBatched,
                        cusolverDnZheevjBatched),
                b, length, native(static_cast<T*>(work)), static_cast<int>(size / sizeof(T)), infos);
  };
  return in_parts(a.count, jacobi_part(a), bytes, solve);
}

template <class T>
Checked SmallPeer<T>::gesvdj_batched(Job job, ColumnMajor<T> a, Real<T>* s) {
  const int m = a.rows, n = a.cols;
  if (is_empty(a) || std::max(m, n) > jacobi_limit) return {};
  gesvdjInfo_t made = nullptr;
  check_solver(cusolverDnCreateGesvdjInfo(&made));
  const std::shared_ptr<gesvdjInfo> params(made, cusolverDnDestroyGesvdjInfo);
  // It has no thin form.
  const Buffer<T> u = uncleared<T>(a.count * m * m), v = uncleared<T>(a.count * n * n);
  const auto with = [=](auto function, Index b, int length, auto... rest) {
    return function(solver(), mode(job), m, n, native(a[b].data), a.ld, s + b * std::min(m, n),
                    native(u.data() + b * m * m), m, native(v.data() + b * n * n), n, rest..., params.get(),
                    length);
  };
  const auto bytes = [=](int length) {
    int size = 0;
    check_solver(with(pick<T>(cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize,
                              cusolverDnCgesvdjBatched_bufferSize, cusolverDnZgesvdjBatched_bufferSize),
                      0, length, &size));
    return bytes_of<T>(size);
  };
  const auto solve = [=](Index b, int length, void* work, std::size_t size, int* infos) {
    return with(pick<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched, cusolverDnCgesvdjBatched,
                        cusolverDnZgesvdjBatched),
                b, length, native(static_cast<T*>(work)), static_cast<int>(size / sizeof(T)), infos);
  };
  return in_parts(a.count, jacobi_part(a), bytes, solve);
}

template <class T>
Checked SmallPeer<T>::gtsv2(bool pivots, const Tridiagonals<T>& system) {
  // It takes microseconds for each right-hand side, and so many seconds for a million.
  if (is_empty(system.b) || system.b.rows < 3 || system.b.cols > 16384) return {};
  const auto with = [p = system](auto function, auto last) {
    return function(cusparse(), p.b.rows, p.b.cols, native(p.dl.data), native(p.d.data), native(p.du.data),
                    native(p.b.data), p.b.ld, last);
  };
  if (pivots) {
    return with_buffer(with,
                       pick<T>(cusparseSgtsv2_bufferSizeExt, cusparseDgtsv2_bufferSizeExt,
                               cusparseCgtsv2_bufferSizeExt, cusparseZgtsv2_bufferSizeExt),
                       pick<T>(cusparseSgtsv2, cusparseDgtsv2, cusparseCgtsv2, cusparseZgtsv2));
  }
  return with_buffer(with,
                     pick<T>(cusparseSgtsv2_nopivot_bufferSizeExt, cusparseDgtsv2_nopivot_bufferSizeExt,
                             cusparseCgtsv2_nopivot_bufferSizeExt, cusparseZgtsv2_nopivot_bufferSizeExt),
                     pick<T>(cusparseSgtsv2_nopivot, cusparseDgtsv2_nopivot, cusparseCgtsv2_nopivot,
                             cusparseZgtsv2_nopivot));
}

template <class T>
Checked SmallPeer<T>::gtsv2_strided(const Tridiagonals<T>& systems) {
  if (is_empty(systems.b) || systems.b.rows < 3 || systems.b.cols != 1) return {};
  const auto with = [p = systems](auto function, auto last) {
    return function(cusparse(), p.b.rows, native(p.dl.data), native(p.d.data), native(p.du.data),
                    native(p.b.data), count_of(p.b.count), p.b.ld, last);
  };
  return with_buffer(
      with,
      pick<T>(cusparseSgtsv2StridedBatch_bufferSizeExt, cusparseDgtsv2StridedBatch_bufferSizeExt,
              cusparseCgtsv2StridedBatch_bufferSizeExt, cusparseZgtsv2StridedBatch_bufferSizeExt),
      pick<T>(cusparseSgtsv2StridedBatch, cusparseDgtsv2StridedBatch, cusparseCgtsv2StridedBatch,
              cusparseZgtsv2StridedBatch));
}

template <class T>
Checked SmallPeer<T>::gtsv_interleaved(int algorithm, const Tridiagonals<T>& systems) {
  if (is_empty(systems.b) || systems.b.rows < 3 || systems.b.cols != 1) return {};
  const auto with = [algorithm, p = systems](auto function, auto last) {
    return function(cusparse(), algorithm, p.b.rows, native(p.dl.data), native(p.d.data), native(p.du.data),
                    native(p.b.data), count_of(p.b.count), last);
  };
  return with_buffer(
      with,
      pick<T>(cusparseSgtsvInterleavedBatch_bufferSizeExt, cusparseDgtsvInterleavedBatch_bufferSizeExt,
              cusparseCgtsvInterleavedBatch_bufferSizeExt, cusparseZgtsvInterleavedBatch_bufferSizeExt),
      pick<T>(cusparseSgtsvInterleavedBatch, cusparseDgtsvInterleavedBatch, cusparseCgtsvInterleavedBatch,
              cusparseZgtsvInterleavedBatch));
}

#define INSTANTIATE(T) template struct SmallPeer<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
