#include <gabbro/config.hpp>
#include <gabbro/detail/context.hpp>
#include <gabbro/version.hpp>

namespace gabbro {

std::string build_summary() {
  const auto kokkos = [](int unit) { return std::to_string(KOKKOS_VERSION / unit % 100); };
  std::string text = "Gabbro " GABBRO_VERSION_STRING "\n";
  text += "Kokkos: " + kokkos(10000) + '.' + kokkos(100) + '.' + kokkos(1) + '\n';
  text += "Precisions: " GABBRO_PRECISION_LETTERS "\n";
  text += "Backend: " + detail::backend_summary<Kokkos::DefaultExecutionSpace>() + '\n';
  if (GABBRO_HAS_GPU)
    text += "Host backend: " + detail::backend_summary<Kokkos::DefaultHostExecutionSpace>() + '\n';
  return text;
}

}  // namespace gabbro
