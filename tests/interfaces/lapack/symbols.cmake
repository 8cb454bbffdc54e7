# The drop-in must export only LAPACK's names, and ask the BLAS for nothing but GEMM, which cannot lead back to it.
execute_process(COMMAND "${NM}" -D --defined-only "${DROP_IN}" OUTPUT_VARIABLE exported COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[0-9a-f]+ T [sdcz][a-z0-9]+_\n" "" others "${exported}")
if(others OR NOT exported MATCHES "getrf_" OR exported MATCHES "gemm_")
  message(FATAL_ERROR "The drop-in exports:\n${exported}")
endif()

execute_process(COMMAND "${NM}" --undefined-only -D "${DROP_IN}" ${SHARED_GABBRO} OUTPUT_VARIABLE needed COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [a-z][a-z0-9]+_\n" fortran "${needed}")
list(FILTER fortran EXCLUDE REGEX "^ ([sdcz]gemm|xerbla)_")
if(fortran)
  message(FATAL_ERROR "The drop-in calls:\n${fortran}")
endif()

if(NOT DROP_IN MATCHES "\\.so$" OR NOT EXISTS "${DROP_IN}.0")
  message(FATAL_ERROR "${DROP_IN} must end in .so, for nvcc_wrapper to keep its place, and have a link that ends in .so.0")
endif()
