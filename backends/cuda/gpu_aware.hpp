// Whether the running MPI takes pointers to this GPU's memory. The standard has no way to ask.
#pragma once

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <cstdlib>
#include <string_view>

namespace gabbro::mpi::backend {

inline bool mpi_takes_device_pointers() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT  // Open MPI
  return MPIX_Query_cuda_support() != 0;
#elif defined(MPIX_GPU_SUPPORT_CUDA) && !defined(CRAY_MPICH_VERSION)  // MPICH
  int is_supported = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_supported) == MPI_SUCCESS && is_supported != 0;
#elif defined(CRAY_MPICH_VERSION)
  const char* setting = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return setting != nullptr && std::string_view(setting) == "1";
#else
  return false;
#endif
}

}  // namespace gabbro::mpi::backend
