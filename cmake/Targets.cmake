# The settings that Gabbro's targets share.

string(REGEX REPLACE "[;, ]" "" gabbro_letters "${GABBRO_PRECISIONS}")
if(NOT gabbro_letters MATCHES "^[sdcz]+$")
  message(FATAL_ERROR "GABBRO_PRECISIONS is '${GABBRO_PRECISIONS}' but must be made of the letters s, d, c and z")
endif()
string(REGEX MATCHALL "." gabbro_precisions "${gabbro_letters}")
list(REMOVE_DUPLICATES gabbro_precisions)

foreach(device HIP SYCL OPENMPTARGET OPENACC)
  if(Kokkos_ENABLE_${device})
    message(FATAL_ERROR "This Kokkos runs on ${device}. Gabbro has backends for CUDA and the host.")
  endif()
endforeach()

function(gabbro_set_warnings target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Makes the object library gabbro_<backend><suffix> a part of libgabbro.
function(gabbro_add_objects backend suffix)
  set(target gabbro_${backend}${suffix})
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/backends/${backend}"
                                               "${PROJECT_SOURCE_DIR}/backends")
  target_link_libraries(${target} PRIVATE gabbro_headers gabbro_${backend}_settings)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  gabbro_set_warnings(${target})
  target_sources(gabbro PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# Compiles the algorithms for one backend, whose own sources are the other arguments. Its compiler flags
# come from the interface library gabbro_<backend>_settings.
function(gabbro_add_backend backend)
  set(src "${PROJECT_SOURCE_DIR}/src")
  gabbro_add_objects(${backend} "" "${src}/core/workspace.cpp" ${ARGN})
  foreach(letter IN LISTS gabbro_precisions)
    gabbro_add_objects(${backend} _${letter} "${src}/batched/lu_small.cpp" "${src}/batched/lu.cpp"
                       "${src}/blas/gemm.cpp" "${src}/blas/trsm.cpp" "${src}/cholesky/cholesky.cpp")
    target_compile_definitions(gabbro_${backend}_${letter} PRIVATE GABBRO_PRECISION=${letter})
  endforeach()
endfunction()
