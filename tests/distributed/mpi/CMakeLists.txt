# The tests of gabbro::mpi. MPIEXEC_EXECUTABLE starts them, and GABBRO_TEST_LAUNCHER does not.

add_executable(gabbro-mpi-tests)
gabbro_add_unit(gabbro-mpi-tests mpi contracts.cpp main.cpp routines.cpp traffic.cpp
                "${PROJECT_SOURCE_DIR}/tests/interfaces/mpi/routines.cpp")
target_link_libraries(gabbro-mpi-tests PRIVATE "${GABBRO_REFERENCE_LAPACK}" "${GABBRO_REFERENCE_BLAS}" gabbro::mpi
                                               gabbro_program GTest::gtest)
gabbro_set_up_test_program(gabbro-mpi-tests)
if(GABBRO_SCALAPACK)
  gabbro_add_unit(gabbro-mpi-tests mpi descriptors.cpp)
  target_link_libraries(gabbro-mpi-tests PRIVATE "${GABBRO_SCALAPACK}" ${CMAKE_DL_LIBS})
else()
  message(STATUS "ScaLAPACK was not found, so the MPI tests compare only with LAPACK. See GABBRO_SCALAPACK.")
endif()

if(NOT MPIEXEC_EXECUTABLE)
  message(STATUS "mpiexec was not found, so the MPI tests are left out. See MPIEXEC_EXECUTABLE.")
  return()
endif()

# Open MPI must be told to run more ranks than there are cores, and to run as root, as in a container.
function(gabbro_place_ranks name ranks)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GABBRO_TEST_LAUNCHER= KOKKOS_NUM_THREADS=1 OMP_NUM_THREADS=1
               OPENBLAS_NUM_THREADS=1 OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
               OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
               OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
  set_property(TEST ${name} APPEND PROPERTY LABELS mpi)
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 900)
endfunction()

function(gabbro_add_mpi_test name size ranks pattern program)
  set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} "${program}" ${MPIEXEC_POSTFLAGS} ${ARGN})
  gabbro_add_test(mpi.${name} ${size} 0 "${pattern}" ${command})
  gabbro_place_ranks(mpi.${name} ${ranks})
endfunction()

foreach(ranks RANGE 1 6)
  gabbro_add_mpi_test(${ranks}_ranks full ${ranks} "PASSED" $<TARGET_FILE:gabbro-mpi-tests> --gtest_filter=-MpiLarge.*)
endforeach()
gabbro_add_mpi_test(large_message large 2 "OK .*MpiLarge" $<TARGET_FILE:gabbro-mpi-tests> --gtest_filter=MpiLarge.*)
if(GABBRO_BUILD_TESTER)
  gabbro_add_mpi_test(tester quick 4 "ok" $<TARGET_FILE:gabbro-tester> --script "${CMAKE_CURRENT_SOURCE_DIR}/tester.txt" --precision ${gabbro_letters}
                      --no-warmup)
endif()
if(TARGET distributed_solve)
  gabbro_add_mpi_test(example quick 2 "largest error" $<TARGET_FILE:distributed_solve>)
endif()
if(TARGET distributed_fortran)
  gabbro_add_mpi_test(fortran_example quick 4 "sum of the errors" $<TARGET_FILE:distributed_fortran>)
endif()
if(TARGET gabbro_scalapack AND GABBRO_SCALAPACK)
  include("${PROJECT_SOURCE_DIR}/tests/interfaces/scalapack/tests.cmake")
endif()
