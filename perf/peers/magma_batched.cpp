// MAGMA's batched SVD and band solver as gabbro-tester's peers. No part of the library.
#include <peers/batched.hpp>
#include <peers/magma.hpp>

namespace gabbro::tester::vendor {
namespace {

/// A queue on the tester's stream, so that its fence waits for MAGMA.
magma_queue_t queue() {
  start_magma();
  static const magma_queue_t kept = [] {
    magma_device_t device = 0;
    magma_getdevice(&device);
    magma_queue_t made = nullptr;
    magma_queue_create_from_cuda(device, Exec().cuda_stream(), nullptr, nullptr, &made);
    Kokkos::push_finalize_hook([made] { magma_queue_destroy(made); });
    return made;
  }();
  return kept;
}

void check_magma(magma_int_t status) {
  if (status != 0) throw Refusal("MAGMA failed with status " + std::to_string(status));
}

/// The addresses, on the device, of `count` arrays that lie `stride` elements apart.
template <class X>
class Pointers {
 public:
  Pointers(const Buffer<X>& entries, Index stride, Index count)
      : entries_(entries), addresses_("pointers", count) {
    const auto on_host = Kokkos::create_mirror_view(addresses_);
    for (Index b = 0; b < count; ++b)
      on_host(b) = reinterpret_cast<std::uintptr_t>(entries.data() + b * stride);
    Kokkos::deep_copy(addresses_, on_host);
  }
  Pointers(Index stride, Index count) : Pointers(uncleared<X>(stride * count), stride, count) {}

  X** get() const { return reinterpret_cast<X**>(addresses_.data()); }

 private:
  Buffer<X> entries_;
  Buffer<std::uintptr_t> addresses_;
};

}  // namespace

template <class T>
Checked MagmaBatched<T>::gesvj(Job job, ColumnMajor<T> a, Real<T>* s) {
  if (is_empty(a)) return {};
  const Index k = std::min(a.rows, a.cols);
  const magma_vec_t wanted = job == Job::Vectors ? MagmaSomeVec : MagmaNoVec;
  const Pointers<Real<T>> values(Buffer<Real<T>>(s, k * a.count), k, a.count);
  const Pointers<T> u(a.rows * k, a.count), v(a.cols * k, a.count);
  const Buffer<int> infos("infos", a.count);
  const auto call = [=](void* work, std::int64_t bytes) {
    check_magma(pick<T>(magma_sgesvj_expert_batched, magma_dgesvj_expert_batched, magma_cgesvj_expert_batched,
                        magma_zgesvj_expert_batched)(
        wanted, wanted, a.rows, a.cols, native(a.pointers), a.ld, values.get(), native(u.get()), a.rows,
        native(v.get()), a.cols, infos.data(), work, &bytes, count_of(a.count), queue()));
    return bytes;
  };
  const std::int64_t bytes = call(nullptr, -1);
  return {[=, work = uncleared<char>(bytes)] { call(work.data(), bytes); }, first_failure(infos)};
}

template <class T>
Checked MagmaBatched<T>::gbsv(int kl, int ku, ColumnMajor<T> ab, ColumnMajor<T> b) {
  if (is_empty(b)) return {};
  const Pointers<int> pivots(b.rows, b.count);
  const Buffer<int> infos("infos", b.count);
  const auto call = [=](void* work, magma_int_t bytes) {
    check_magma(pick<T>(magma_sgbsv_batched_work, magma_dgbsv_batched_work, magma_cgbsv_batched_work,
                        magma_zgbsv_batched_work)(b.rows, kl, ku, b.cols, native(ab.pointers), ab.ld,
                                                  pivots.get(), native(b.pointers), b.ld, infos.data(), work,
                                                  &bytes, count_of(b.count), queue()));
    return bytes;
  };
  const magma_int_t bytes = call(nullptr, -1);
  return {[=, work = uncleared<char>(bytes)] { call(work.data(), bytes); }, first_failure(infos)};
}

#define INSTANTIATE(T) template struct MagmaBatched<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
