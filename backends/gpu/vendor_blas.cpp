#include <backend.hpp>
#include <blas.hpp>
#include <cstdint>
#include <gpu/device.hpp>
#include <large_tiles.hpp>

namespace gabbro::detail::GABBRO_BACKEND::backend {

struct VendorBlas::Handle {
  // With a workspace of its own, the library neither allocates during a capture nor lets its results depend
  // on what other streams are doing. This is the size that both vendors ask for.
  static constexpr std::size_t workspace_bytes = std::size_t{32} << 20;
  std::unique_ptr<void, decltype(&runtime::release)> workspace{runtime::try_allocate(workspace_bytes),
                                                               runtime::release};
  blas::Handle library;

  bool open(runtime::Stream stream) {
    return workspace && library.open(stream) && library.confine(workspace.get(), workspace_bytes);
  }
};

template <class T>
bool VendorBlas::gemm(const Exec& exec, const BlasGemm<T>& call, bool in_tensor_float) {
  // A Kokkos built without complex alignment allows addresses that the library does not.
  const auto is_aligned = [](const T* data) {
    return reinterpret_cast<std::uintptr_t>(data) % sizeof(T) == 0;
  };
  if (!is_aligned(call.a.data) || !is_aligned(call.b.data) || !is_aligned(call.c)) return false;

  const runtime::OnDevice scope(stream_id(exec).device);
  if (!handle_) {
    auto handle = std::make_shared<Handle>();
    if (!handle->open(runtime::stream_of(exec))) {
      runtime::forget_error();  // It has been dealt with, and must not surface in the caller's next check.
      return false;
    }
    handle_ = std::move(handle);
  }
  if (blas::gemm_in_large_tiles(handle_->library, runtime::stream_of(exec), call)) return true;
  handle_->library.allow_tensor_float(in_tensor_float);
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

template bool VendorBlas::gemm(const Exec&, const BlasGemm<float>&, bool);
template bool VendorBlas::gemm(const Exec&, const BlasGemm<double>&, bool);
template bool VendorBlas::gemm(const Exec&, const BlasGemm<Kokkos::complex<float>>&, bool);
template bool VendorBlas::gemm(const Exec&, const BlasGemm<Kokkos::complex<double>>&, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
