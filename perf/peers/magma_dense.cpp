// MAGMA's factorizations of one matrix as gabbro-tester's peers. No part of the library.
#include <peers/batched.hpp>
#include <peers/magma.hpp>

namespace gabbro::tester::vendor {
namespace {

/// What MAGMA's expert routines take from their caller, so that it is not made inside the timed call.
struct Queues {
  magma_queue_t queues[2] = {};
  magma_event_t events[2] = {};

  Queues() {
    magma_device_t device = 0;
    magma_getdevice(&device);
    for (int e = 0; e < 2; ++e) magma_queue_create(device, queues + e), magma_event_create(events + e);
  }
  ~Queues() {
    for (int e = 0; e < 2; ++e) magma_event_destroy(events[e]), magma_queue_destroy(queues[e]);
  }
  Queues(const Queues&) = delete;
  Queues& operator=(const Queues&) = delete;
};

/// routine(info, rest...) gives an expert routine its own arguments, and then its workspaces, events and
/// queues.
template <class Routine>
Checked with_queues(const Routine& routine) {
  const auto on = std::make_shared<Queues>();
  const auto call = [=](void* host, magma_int_t* host_bytes, void* device, magma_int_t* device_bytes) {
    magma_int_t info = 0;
    routine(&info, host, host_bytes, device, device_bytes, on->events, on->queues);
    for (const auto& queue : on->queues) magma_queue_sync(queue);
    return static_cast<int>(info);
  };
  magma_int_t host_bytes = -1, device_bytes = -1;
  call(nullptr, &host_bytes, nullptr, &device_bytes);
  if (host_bytes < 0 || device_bytes < 0) throw Refusal("the size of MAGMA's workspace overflows");
  return returning_info([=, host = pinned_memory(host_bytes + 1), device = uncleared<char>(device_bytes)] {
    magma_int_t bytes[] = {host_bytes, device_bytes};
    return call(host.get(), bytes, device.data(), bytes + 1);
  });
}

magma_mode_t mode_of(MagmaForm form) { return form == MagmaForm::Native ? MagmaNative : MagmaHybrid; }

}  // namespace

// The block sizes are those that MAGMA's plain routines give to the expert ones.

template <class T>
Checked Magma<T>::potrf(MagmaForm form, Uplo uplo, Matrix a) {
  if (is_empty(a)) return {};
  start_magma();
  const magma_int_t nb =
      pick<T>(magma_get_spotrf_nb, magma_get_dpotrf_nb, magma_get_cpotrf_nb, magma_get_zpotrf_nb)(a.rows);
  return with_queues([=](magma_int_t* info, auto... rest) {
    pick<T>(magma_spotrf_expert_gpu_work, magma_dpotrf_expert_gpu_work, magma_cpotrf_expert_gpu_work,
            magma_zpotrf_expert_gpu_work)(for_magma(uplo), a.rows, native(a.data), a.ld, info, mode_of(form),
                                          nb, 128, rest...);
  });
}

template <class T>
Checked Magma<T>::getrf(MagmaForm form, Matrix a, int* pivots) {
  // The native form takes a small matrix as one panel, and fails if that is wide.
  if (is_empty(a) || (form == MagmaForm::Native && a.cols > a.rows)) return {};
  start_magma();
  const auto block =
      form == MagmaForm::Native
          ? pick<T>(magma_get_sgetrf_native_nb, magma_get_dgetrf_native_nb, magma_get_cgetrf_native_nb,
                    magma_get_zgetrf_native_nb)
          : pick<T>(magma_get_sgetrf_nb, magma_get_dgetrf_nb, magma_get_cgetrf_nb, magma_get_zgetrf_nb);
  const FromHost<int> found{Buffer<int>(pivots, std::min(a.rows, a.cols))};
  Checked peer = with_queues([=, nb = block(a.rows, a.cols)](magma_int_t* info, auto... rest) {
    pick<T>(magma_sgetrf_expert_gpu_work, magma_dgetrf_expert_gpu_work, magma_cgetrf_expert_gpu_work,
            magma_zgetrf_expert_gpu_work)(a.rows, a.cols, native(a.data), a.ld, found.on_host.data(), info,
                                          mode_of(form), nb, 32, rest...);
  });
  peer.stage_out = found;
  return peer;
}

/// MAGMA has no native form, and its expert routine does not store R as LAPACK does.
template <class T>
Checked Magma<T>::geqrf(MagmaForm form, Matrix a, T* tau) {
  if (is_empty(a) || form == MagmaForm::Native) return {};
  start_magma();
  const FromHost<T> found{Buffer<T>(tau, std::min(a.rows, a.cols))};
  Checked peer = returning_info([=] {
    magma_int_t info = 0;
    pick<T>(magma_sgeqrf2_gpu, magma_dgeqrf2_gpu, magma_cgeqrf2_gpu, magma_zgeqrf2_gpu)(
        a.rows, a.cols, native(a.data), a.ld, native(found.on_host.data()), &info);
    return static_cast<int>(info);
  });
  peer.stage_out = found;
  return peer;
}

/// It inverts the blocks on the diagonal, of order 128, and writes to another matrix.
template <class T>
Checked Magma<T>::trsm(MagmaForm form, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b) {
  if (is_empty(b) || form == MagmaForm::Hybrid) return {};
  const magma_int_t length = (a.rows + 127) / 128 * 128 * 128;
  const Buffer<T> inverses("inverses", length), x("x", std::size_t{1} * b.ld * b.cols);
  Checked peer{[=, on = queue()] {
    pick<T>(magmablas_strsm_work, magmablas_dtrsm_work, magmablas_ctrsm_work, magmablas_ztrsm_work)(
        side == Side::Left ? MagmaLeft : MagmaRight, for_magma(uplo), for_magma(op),
        diag == Diag::Unit ? MagmaUnit : MagmaNonUnit, b.rows, b.cols, *native(&alpha), native(a.data), a.ld,
        native(b.data), b.ld, native(x.data()), b.ld, 1, native(inverses.data()), length, on);
  }};
  peer.stage_out = [=] { Kokkos::deep_copy(Buffer<T>(b.data, x.size()), x); };
  return peer;
}

template <class T>
Checked Magma<T>::hetrf(MagmaForm form, Uplo uplo, Matrix a, int* pivots) {
  if (is_empty(a) || form == MagmaForm::Native) return {};
  start_magma();
  const FromHost<int> found{Buffer<int>(pivots, a.rows)};
  return returning_info([=] {
           magma_int_t info = 0;
           pick<T>(magma_ssytrf_gpu, magma_dsytrf_gpu, magma_chetrf_gpu, magma_zhetrf_gpu)(
               for_magma(uplo), a.rows, native(a.data), a.ld, found.on_host.data(), &info);
           return static_cast<int>(info);
         })
      .then(found);
}

#define INSTANTIATE(T) template struct Magma<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
