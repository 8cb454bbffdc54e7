// What the peers that call cuSOLVER share.
#pragma once

#include <cusolverDn.h>

#include <peers/gpu.hpp>

namespace gabbro::tester::vendor {

inline void check_solver(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw Refusal("cuSOLVER failed with status " + std::to_string(status));
}

inline cusolverDnHandle_t solver() {
  static const cusolverDnHandle_t handle = [] {
    cusolverDnHandle_t made = nullptr;
    check_solver(cusolverDnCreate(&made));
    check_solver(cusolverDnSetStream(made, Exec().cuda_stream()));
    Kokkos::push_finalize_hook([made] { cusolverDnDestroy(made); });
    return made;
  }();
  return handle;
}

template <class T>
cudaDataType data_type() {
  return is_complex<T>    ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F)
         : sizeof(T) == 4 ? CUDA_R_32F
                          : CUDA_R_64F;
}

inline cusolverEigMode_t mode(Job job) {
  return job == Job::Vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}

inline std::shared_ptr<cusolverDnParams> default_params() {
  cusolverDnParams_t made = nullptr;
  check_solver(cusolverDnCreateParams(&made));
  return {made, cusolverDnDestroyParams};
}

}  // namespace gabbro::tester::vendor
