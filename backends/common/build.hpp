// Each source file of the library is compiled once for each backend, into that backend's namespace, and
// once for each scalar. This header gives names to those two choices.
#pragma once

#include <common/kokkos_versions.hpp>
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

}  // namespace gabbro::detail
