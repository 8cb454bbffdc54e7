# Each route by which an outside project gets Gabbro: it is built by package/build.cmake, and then run.

# What the outside project must share with this build.
set(settings "${CMAKE_CURRENT_BINARY_DIR}/package_settings.cmake")
set(content "")
foreach(name CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS CMAKE_MAKE_PROGRAM CMAKE_BUILD_TYPE
             CMAKE_Fortran_COMPILER CMAKE_PREFIX_PATH BLA_VENDOR GABBRO_VENDOR_BLAS GABBRO_PORTABLE_KERNELS GABBRO_WARNINGS_AS_ERRORS)
  if(DEFINED ${name})
    string(APPEND content "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
  endif()
endforeach()
file(WRITE "${settings}" "${content}")

function(gabbro_add_route route)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/package/${route}")
  gabbro_add_script_test(compile.${route} full package/build.cmake -DROUTE=${route} "-DWORK=${work}"
                         "-DSETTINGS=${settings}" "-DGENERATOR=${CMAKE_GENERATOR}" "-DBUILD_DIR=${PROJECT_BINARY_DIR}"
                         "-DKOKKOS_DIR=${Kokkos_DIR}" -DVERSION=${PROJECT_VERSION} -DJOBS=${GABBRO_TEST_THREADS}
                         -DSPARSE=${gabbro_sparse} -DWITH_MPI=${gabbro_mpi} -DWITH_FORTRAN=${CMAKE_Fortran_COMPILER_LOADED})
  gabbro_add_test(package.${route} full 0 "^Gabbro ${PROJECT_VERSION}\n.*info = 0, x\\(0\\) = 1.000000" "${work}/build/application")
  set_tests_properties(compile.${route} PROPERTIES FIXTURES_SETUP ${route} PROCESSORS ${GABBRO_TEST_THREADS} TIMEOUT 7200)
  set_tests_properties(package.${route} PROPERTIES FIXTURES_REQUIRED ${route})
endfunction()

foreach(route installed archive subdirectory fetched)
  gabbro_add_route(${route})
endforeach()
if(gabbro_sparse)
  gabbro_add_test(package.sparse full 0 "peak temperature" "${CMAKE_CURRENT_BINARY_DIR}/package/installed/build/heat")
  set_tests_properties(package.sparse PROPERTIES FIXTURES_REQUIRED installed)
endif()
if(CMAKE_Fortran_COMPILER_LOADED)
  gabbro_add_test(package.fortran full 0 "first species" "${CMAKE_CURRENT_BINARY_DIR}/package/installed/build/fortran_batch")
  set_tests_properties(package.fortran PROPERTIES FIXTURES_REQUIRED installed)
endif()
if(COMMAND gabbro_add_mpi_test)
  gabbro_add_mpi_test(package full 2 "largest error" "${CMAKE_CURRENT_BINARY_DIR}/package/installed/build/distributed_solve")
  set_tests_properties(mpi.package PROPERTIES FIXTURES_REQUIRED installed)
endif()
set_tests_properties(compile.installed compile.archive PROPERTIES RESOURCE_LOCK build_tree)
