# Makes the target gabbro::kokkos_kernels, if a Kokkos Kernels is found that goes with this Kokkos. It serves
# Gabbro's own build and users of the installed package, where `gabbro_kernels_hint` is the one that was built with.
if(TARGET gabbro::kokkos_kernels)
  return()
endif()

set(gabbro_kernels Kokkos::kokkoskernels)
set(gabbro_kernels_version 3.4) # which Debian's package does not state, and so is passed over
if("trilinos_kokkoscore" IN_LIST Kokkos_LIBRARIES)
  set(gabbro_kernels trilinos_kokkoskernels)
  set(gabbro_kernels_version "")
endif()
if(NOT TARGET ${gabbro_kernels})
  if(EXISTS "${gabbro_kernels_hint}/KokkosKernelsConfig.cmake" AND NOT DEFINED KokkosKernels_ROOT)
    find_package(KokkosKernels QUIET PATHS "${gabbro_kernels_hint}" NO_DEFAULT_PATH)
  else()
    find_package(KokkosKernels ${gabbro_kernels_version} QUIET HINTS "${Kokkos_DIR}/../KokkosKernels")
  endif()
endif()
if(TARGET ${gabbro_kernels})
  if(NOT gabbro_kernels_version) # Debian's target would also choose the application's LAPACK.
    get_target_property(gabbro_kernels ${gabbro_kernels} LOCATION)
  endif()
  add_library(gabbro::kokkos_kernels INTERFACE IMPORTED GLOBAL)
  set_target_properties(gabbro::kokkos_kernels PROPERTIES INTERFACE_LINK_LIBRARIES ${gabbro_kernels})
endif()
unset(gabbro_kernels)
unset(gabbro_kernels_version)
