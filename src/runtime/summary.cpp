// What a backend says about itself.
#include <names.hpp>
#include <runtime/context.hpp>

namespace gabbro::detail {

template <class Space>
std::string backend_summary() {
  return std::string(Space::name()) +
         " (architecture: " GABBRO_ARCHITECTURE "; kernels: " + backend::kernels() +
         "; large GEMM: " + (backend::VendorBlas::exists ? GABBRO_VENDOR_BLAS_NAME : "Gabbro's own") + ")";
}

template std::string backend_summary<Exec>();

}  // namespace gabbro::detail
