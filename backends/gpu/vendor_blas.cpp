#include <backend.hpp>
#include <blas.hpp>
#include <cstdint>
#include <gpu/device.hpp>
#include <optional>

namespace gabbro::detail::GABBRO_BACKEND::backend {

struct VendorBlas::Handle {
  // With a workspace of its own, the library neither allocates during a capture nor lets its results depend
  // on what other streams are doing. This is the size that both vendors ask for.
  static constexpr std::size_t workspace_bytes = std::size_t{32} << 20;
  std::unique_ptr<void, decltype(&runtime::release)> workspace{runtime::try_allocate(workspace_bytes),
                                                               runtime::release};
  blas::Handle library;
  std::optional<runtime::Stream> stream;  ///< It changes when a new instance takes over an old one's cache.

  bool serves(runtime::Stream wanted) {
    if (stream == wanted) return true;
    const bool is_open = workspace && (stream ? library.use(wanted) : library.open(wanted));
    stream = wanted;
    return is_open && library.confine(workspace.get(), workspace_bytes);
  }
};

template <class T>
bool VendorBlas::gemm(const Exec& exec, const BlasGemm<T>& call) {
  // A Kokkos built without complex alignment allows addresses that the library does not.
  const auto is_aligned = [](const T* data) {
    return reinterpret_cast<std::uintptr_t>(data) % sizeof(T) == 0;
  };
  if (!is_aligned(call.a.data) || !is_aligned(call.b.data) || !is_aligned(call.c)) return false;

  const runtime::OnDevice scope(queue_of(exec).device);
  if (!handle_) handle_ = std::make_shared<Handle>();
  if (!handle_->serves(runtime::stream_of(exec))) {
    handle_.reset();
    runtime::forget_error();  // It has been dealt with, and must not surface in the caller's next check.
    return false;
  }
  if (is_rehearsing) return true;
  handle_->library.allow_tensor_float(allows_tensor_float);
  using blas::native, blas::operation;
  const auto& [m, n, k, alpha, a, b, beta, c, ldc, count, c_stride] = call;
  alignas(16) const T scalars[] = {alpha, beta};
  const auto library = handle_->library.get();
  blas::check(
      count == 1
          ? blas::gemm<T>()(library, operation(a.op), operation(b.op), m, n, k, native(&scalars[0]),
                            native(a.data), a.ld, native(b.data), b.ld, native(&scalars[1]), native(c), ldc)
          : blas::gemm_strided<T>()(library, operation(a.op), operation(b.op), m, n, k, native(&scalars[0]),
                                    native(a.data), a.ld, a.stride, native(b.data), b.ld, b.stride,
                                    native(&scalars[1]), native(c), ldc, c_stride, count),
      "gemm");
  return true;
}

template bool VendorBlas::gemm(const Exec&, const BlasGemm<float>&);
template bool VendorBlas::gemm(const Exec&, const BlasGemm<double>&);
template bool VendorBlas::gemm(const Exec&, const BlasGemm<Kokkos::complex<float>>&);
template bool VendorBlas::gemm(const Exec&, const BlasGemm<Kokkos::complex<double>>&);

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
