// Each source file of the library is compiled once for each backend, into that backend's namespace, and
// once for each scalar. This header gives names to those two choices, and to what depends on Kokkos' version.
#pragma once

#include <Kokkos_Core.hpp>
#include <gabbro/config.hpp>

namespace gabbro::detail {

namespace GABBRO_BACKEND {}
using namespace GABBRO_BACKEND;

#ifdef GABBRO_PRECISION
namespace precision {
using s = float;
using d = double;
using c = Kokkos::complex<float>;
using z = Kokkos::complex<double>;
}  // namespace precision
using Scalar = precision::GABBRO_PRECISION;
#endif

/// Before version 4, all launches on a host execution space share one scratch buffer without a lock.
inline constexpr bool host_launches_may_overlap = KOKKOS_VERSION >= 40000;

}  // namespace gabbro::detail
