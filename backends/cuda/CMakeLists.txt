add_library(gabbro_cuda_settings INTERFACE)
if(GABBRO_VENDOR_BLAS)
  find_package(CUDAToolkit REQUIRED)
endif()

# Compressed, the kernels take a fraction of the room. Kokkos' wrapper does not know that flag, but nvcc also reads
# flags from its environment. This goes before whatever Kokkos itself launches the compiler with.
set(compress "-Xfatbin -compress-all")
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13) # whose drivers can all read this mode
  string(APPEND compress " -compress-mode size")
endif()
get_directory_property(launch RULE_LAUNCH_COMPILE)
if(NOT launch)
  get_property(launch GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
endif()
set_directory_properties(PROPERTIES RULE_LAUNCH_COMPILE
                         "env \"NVCC_PREPEND_FLAGS=$ENV{NVCC_PREPEND_FLAGS} ${compress}\" ${launch}")

set(blas "")
if(GABBRO_VENDOR_BLAS)
  set(blas BLAS cuBLAS ../gpu/vendor_blas.cpp)
  target_link_libraries(gabbro_cuda_settings INTERFACE CUDA::cublas CUDA::cublasLt)
  target_link_libraries(gabbro PRIVATE CUDA::cublas CUDA::cublasLt)
  gabbro_depend_on(CUDAToolkit "${CUDAToolkit_BIN_DIR}/.." CUDA::cublas CUDA::cublasLt)
endif()
gabbro_add_backend(cuda ARCHITECTURE ${gabbro_kokkos_architectures} ${blas})
